//! What a job's container did, folded from its log into a few fields, so that a log of any length costs the same.
//!
//! The log of `run` is a shell trace and galaxy's plain text, then ansible-runner's events, one JSON object a line.

use std::collections::{BTreeMap, VecDeque};

use jiff::Timestamp;
use once_cell::sync::Lazy;
use regex::Regex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::task::{self, TaskFailure, TaskResult};
use crate::core::causes::redact;
use crate::core::facts::{Body, Key, Object, Str, bounded, head, utc};
use crate::core::text::pattern;
use crate::platforms::caas::kinds;

/// The rest of a longer line is not read.
pub const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_FAILED_HOSTS: usize = 32;
/// How much is kept of the end of a command's output.
const TAIL_LINES: usize = 8;
const TAIL_LINE_BYTES: usize = 1000;
/// A log whose first event has a higher counter than this has lost its start.
const MAX_FIRST_COUNTER: u64 = 10;
/// The kubelet answers with one of these in place of a log that it has thrown away.
const LOG_DISCARDED: &[&str] = &["unable to retrieve container logs", "failed to try resolving symlinks"];
/// How the errors of ansible-galaxy, and of the git that it calls, begin.
const GALAXY_ERRORS: &[&str] = &["ERROR!", "[ERROR]", "error:", "fatal:"];

/// An event's `stdout` comes before its result, so it shows a failure even in a line that was cut.
static TRUNCATED_FAILURE: Lazy<Regex> = Lazy::new(|| {
    pattern(r#""stdout": ?"[^"]*?(?:fatal|failed): \[([^\] ]+)|"event": ?"runner_on_(?:failed|unreachable)""#)
});

/// What one container's log, or ARA's record of one playbook, shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub pod: Str,
    /// The last command was `ansible-galaxy`.
    pub in_galaxy_install: bool,
    /// Ansible has started.
    pub has_playbook: bool,
    /// When the playbook started.
    pub started: Option<Timestamp>,
    /// The last task that started.
    pub task: Option<Str>,
    /// The last failure that was not ignored. Until the recap it may be one that was rescued.
    pub failure: Option<TaskFailure>,
    /// The playbook has ended, so `failure` is what ended it.
    pub has_recap: bool,
    /// What the last command printed at its end, or an error of Ansible's own.
    pub error_output: String,
    /// The log has been read to its end, and will not grow.
    pub complete: bool,
    /// Why the last attempt to read failed. The other fields are then from earlier attempts.
    pub unreadable: Option<String>,
    /// The playbook's page in ARA.
    pub link: Option<String>,
}

impl Body for Run {}

impl Run {
    /// The key under which a container's log is kept.
    pub fn log_key(namespace: &str, pod: &str, container: &str) -> Key {
        Key::new(kinds::JOB_LOG, namespace, &format!("{pod}.{container}"))
    }

    /// The container's name in a key that [`Run::log_key`] made.
    pub fn container_in(log_key: &Key) -> &str {
        log_key.name.rsplit('.').next().unwrap_or_default()
    }

    /// The key under which ARA's record of a Job is kept.
    pub fn ara_key(job: &Key) -> Key {
        Key { kind: kinds::PLAYBOOK, ..job.clone() }
    }

    /// A log that has become unreadable is still of use if it was read as far as the playbook.
    pub fn is_usable(&self) -> bool {
        self.unreadable.is_none() || self.has_playbook
    }

    pub fn into_object(self, key: Key, job: &str) -> Object {
        Object::outside(key, Some(job.into()), self)
    }
}

#[derive(Deserialize)]
struct RunnerEvent<'a> {
    event: Str,
    counter: Option<u64>,
    created: Option<Str>,
    #[serde(borrow)]
    stdout: Option<&'a RawValue>,
    #[serde(borrow)]
    event_data: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TaskData {
    task: Option<String>,
    host: Option<Str>,
    ignore_errors: serde_json::Value,
    res: Option<TaskResult>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Recap {
    /// The hosts that failed.
    failures: Option<BTreeMap<Str, IgnoredAny>>,
    /// The hosts that were unreachable.
    dark: Option<BTreeMap<Str, IgnoredAny>>,
}

fn parse_or_default<'a, T: Deserialize<'a> + Default>(raw: Option<&'a RawValue>) -> T {
    raw.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}

/// Whether a line is a command that `set -x` printed. Such a line may hold credentials.
pub fn is_shell_trace(line: &str) -> bool {
    line.starts_with('+') && line.trim_start_matches('+').starts_with(' ')
}

/// If an event that cannot be parsed was a failure, the host that failed. Its name is empty if it does not show.
pub fn host_of_truncated_failure(line: &str) -> Option<Str> {
    let captures = TRUNCATED_FAILURE.captures(head(line, 16 << 10))?;
    Some(task::bounded_name(captures.get(1).map_or("", |host| host.as_str())))
}

/// Reads one container's log, a line at a time.
#[derive(Default)]
pub struct RunParser {
    run: Run,
    /// The last failure of each host, oldest first.
    failures: VecDeque<TaskFailure>,
    /// The end of the last command's output, or Ansible's own error.
    tail: VecDeque<String>,
}

impl RunParser {
    pub fn line(&mut self, line: &str) {
        let line = head(line, MAX_LINE_BYTES).trim();
        if !line.starts_with('{') {
            return self.plain_text(line);
        }
        match serde_json::from_str(line) {
            Ok(event) => self.event(event),
            Err(_) => self.truncated_event(line),
        }
    }

    /// What the lines so far show. `complete` says that there will be no more.
    pub fn snapshot(&self, pod: &str, complete: bool) -> Run {
        let (error_output, unreadable) = if self.was_discarded() {
            (String::new(), Some("the node no longer has it".to_owned()))
        } else {
            (self.error_output(), None)
        };
        let failure = self.failures.back().cloned();
        Run { pod: pod.into(), failure, error_output, unreadable, complete, ..self.run.clone() }
    }

    fn was_discarded(&self) -> bool {
        let is_kubelet_notice = |line: &String| LOG_DISCARDED.iter().any(|notice| line.starts_with(notice));
        !self.run.has_playbook && self.tail.len() == 1 && self.tail.iter().all(is_kubelet_notice)
    }

    fn error_output(&self) -> String {
        let lines: Vec<_> = self.tail.iter().map(String::as_str).collect();
        let is_error = |line: &&str| GALAXY_ERRORS.iter().any(|start| line.starts_with(start));
        // galaxy lists its progress before its error. git, in `clone`, gives the reason before its `fatal:`.
        let start = if self.run.in_galaxy_install { lines.iter().position(is_error).unwrap_or(0) } else { 0 };
        bounded(&lines[start..].join(" "))
    }

    fn plain_text(&mut self, line: &str) {
        if self.run.has_playbook {
            return;
        }
        if is_shell_trace(line) {
            self.run.in_galaxy_install = line.contains("ansible-galaxy ");
            self.tail.clear();
        } else {
            self.add_to_tail(line);
        }
    }

    fn add_to_tail(&mut self, line: &str) {
        let line = redact::without_colour(head(line, TAIL_LINE_BYTES));
        let line = line.trim();
        if line.is_empty() || line.starts_with("Cloning into ") {
            return;
        }
        if self.tail.len() == TAIL_LINES {
            self.tail.pop_front();
        }
        self.tail.push_back(line.to_owned());
    }

    fn event(&mut self, event: RunnerEvent) {
        if !self.run.has_playbook {
            self.start_playbook(&event);
        }
        match event.event.as_str() {
            "playbook_on_task_start" | "playbook_on_handler_task_start" => {
                let data: TaskData = parse_or_default(event.event_data);
                self.run.task = data.task.as_deref().map(task::bounded_name);
                self.tail.clear();
            }
            name @ ("runner_on_failed" | "runner_on_unreachable") => {
                self.failed_task(parse_or_default(event.event_data), name == "runner_on_unreachable");
            }
            "playbook_on_stats" => self.recap(parse_or_default(event.event_data)),
            "error" | "verbose" => self.ansible_output(&parse_or_default::<String>(event.stdout)),
            _ => {}
        }
    }

    fn start_playbook(&mut self, first_event: &RunnerEvent) {
        let has_lost_its_start = first_event.counter.is_some_and(|counter| counter > MAX_FIRST_COUNTER);
        if !has_lost_its_start {
            self.run.started = first_event.created.as_deref().and_then(utc);
        }
        self.run.has_playbook = true;
        self.run.in_galaxy_install = false;
        self.tail.clear();
    }

    fn failed_task(&mut self, data: TaskData, unreachable: bool) {
        if data.ignore_errors == true {
            return;
        }
        let task_name = data.task.as_deref().map(task::bounded_name).or(self.run.task.clone());
        self.add_failure(TaskFailure {
            task: task_name.unwrap_or_default(),
            host: task::bounded_name(&data.host.unwrap_or_default()),
            message: data.res.unwrap_or_default().message(),
            unreachable,
        });
    }

    /// Drops the failures that were rescued: those on hosts that the recap does not count as failed.
    fn recap(&mut self, Recap { failures, dark }: Recap) {
        let failed_hosts: BTreeMap<_, _> = failures.into_iter().chain(dark).flatten().collect();
        self.failures.retain(|failure| {
            let may_be_any_host = failure.host.is_empty();
            failed_hosts.contains_key(&failure.host) || (may_be_any_host && !failed_hosts.is_empty())
        });
        self.run.has_recap = true;
    }

    /// Only the first line of Ansible's own error is kept: what follows quotes the playbook or its variables.
    fn ansible_output(&mut self, stdout: &str) {
        let text = redact::without_colour(head(stdout, TAIL_LINE_BYTES));
        let first_line = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        if self.tail.is_empty() && (first_line.starts_with("ERROR!") || first_line.starts_with("[ERROR]")) {
            self.add_to_tail(first_line);
        }
    }

    /// Skipping a failure in silence would leave the blame with an earlier one that was rescued.
    fn truncated_event(&mut self, line: &str) {
        if let Some(host) = host_of_truncated_failure(line) {
            let task = self.run.task.clone().unwrap_or_default();
            self.add_failure(TaskFailure { task, host, ..TaskFailure::default() });
        }
    }

    fn add_failure(&mut self, failure: TaskFailure) {
        self.failures.retain(|earlier| earlier.host != failure.host);
        if self.failures.len() == MAX_FAILED_HOSTS {
            self.failures.pop_front();
        }
        self.failures.push_back(failure);
    }
}
