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

use super::Caas;
use super::task::{self, Failure, TaskResult};
use crate::core::causes::redact;
use crate::core::facts::{Key, Object, Str, bounded, head, utc};
use crate::platforms::caas::kinds;

/// No more of a line is read.
pub const LINE_CAP: usize = 1 << 20;
const MAX_HOSTS: usize = 32;
const TAIL_LINES: usize = 8;
const TAIL_WIDTH: usize = 1000;
/// The kubelet answers with these in place of a log that it has thrown away.
const LOST: &[&str] = &["unable to retrieve container logs", "failed to try resolving symlinks"];

/// An event's `stdout` comes before its result, so it shows a failure even in a line that was cut.
static CUT_FAILURE: Lazy<Regex> = Lazy::new(|| {
    Regex::new(
        r#""stdout": ?"[^"]*?(?:fatal|failed): \[([^\] ]+)|"event": ?"runner_on_(?:failed|unreachable)""#,
    )
    .expect("a valid pattern")
});

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub pod: Str,
    /// The last command was `ansible-galaxy`.
    pub installing: bool,
    /// Ansible has started.
    pub playing: bool,
    pub began: Option<Timestamp>,
    /// The last one that started.
    pub task: Option<Str>,
    /// The last one that was not ignored. Until the recap it may be one that was rescued.
    pub failure: Option<Failure>,
    /// The playbook has ended, so `failure` is what ended it.
    pub recapped: bool,
    /// What the last command printed at its end, or an error of Ansible's own.
    pub complaint: String,
    /// No more will be added.
    pub complete: bool,
    /// Why the last attempt to read failed. The rest is then from earlier ones.
    pub unreadable: Option<String>,
    pub link: Option<String>,
}

impl Run {
    pub fn log_key(namespace: &str, pod: &str, container: &str) -> Key {
        Key::new(kinds::JOB_LOG, namespace, &format!("{pod}.{container}"))
    }

    pub fn into_object(self, key: Key, job: &str) -> Object {
        Object::outside(key, Some(job.into()), Caas::Run(self))
    }
}

#[derive(Deserialize)]
struct Event<'a> {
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
    failures: Option<BTreeMap<Str, IgnoredAny>>,
    dark: Option<BTreeMap<Str, IgnoredAny>>,
}

fn read<'a, T: Deserialize<'a> + Default>(raw: Option<&'a RawValue>) -> T {
    raw.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}

/// The host, which may be empty, if an event that cannot be parsed was a failure.
pub fn cut_failure(line: &str) -> Option<Str> {
    let found = CUT_FAILURE.captures(head(line, 16 << 10))?;
    Some(task::name(found.get(1).map_or("", |host| host.as_str())))
}

/// Reads one container's log, a line at a time.
#[derive(Default)]
pub struct RunParser {
    run: Run,
    /// The last of each host, oldest first.
    failures: VecDeque<Failure>,
    tail: VecDeque<String>,
}

impl RunParser {
    pub fn line(&mut self, line: &str) {
        let line = head(line, LINE_CAP).trim();
        if !line.starts_with('{') {
            return self.plain(line);
        }
        match serde_json::from_str(line) {
            Ok(event) => self.event(event),
            Err(_) => self.cut_event(line),
        }
    }

    pub fn snapshot(&self, pod: &str, complete: bool) -> Run {
        let lines: Vec<_> = self.tail.iter().map(String::as_str).collect();
        let is_error =
            |line: &&str| ["ERROR!", "[ERROR]", "error:", "fatal:"].iter().any(|it| line.starts_with(it));
        // git gives the reason in the lines before its own verdict.
        let start = if self.run.installing { lines.iter().position(is_error).unwrap_or(0) } else { 0 };
        let lost =
            !self.run.playing && matches!(lines[..], [only] if LOST.iter().any(|it| only.starts_with(it)));
        Run {
            pod: pod.into(),
            failure: self.failures.back().cloned(),
            complaint: if lost { String::new() } else { bounded(&lines[start..].join(" ")) },
            unreadable: lost.then(|| "the node no longer has it".to_owned()),
            complete,
            ..self.run.clone()
        }
    }

    fn plain(&mut self, line: &str) {
        // A trace may hold credentials, so none is kept.
        if line.starts_with('+') && line.trim_start_matches('+').starts_with(' ') {
            if !self.run.playing {
                self.run.installing = line.contains("ansible-galaxy ");
                self.tail.clear();
            }
        } else if !self.run.playing {
            self.remember(line);
        }
    }

    fn remember(&mut self, text: &str) {
        let text = redact::without_colour(head(text, TAIL_WIDTH));
        let text = text.trim();
        if !text.is_empty() && !text.starts_with("Cloning into ") {
            if self.tail.len() == TAIL_LINES {
                self.tail.pop_front();
            }
            self.tail.push_back(text.to_owned());
        }
    }

    fn event(&mut self, event: Event) {
        if !self.run.playing {
            // A log that has lost its start does not say when the playbook began.
            let is_first = event.counter.is_none_or(|counter| counter <= 10);
            self.run.began = event.created.as_deref().and_then(utc).filter(|_| is_first);
            (self.run.playing, self.run.installing) = (true, false);
            self.tail.clear();
        }
        match event.event.as_str() {
            "playbook_on_task_start" | "playbook_on_handler_task_start" => {
                self.run.task = read::<TaskData>(event.event_data).task.as_deref().map(task::name);
                self.tail.clear();
            }
            kind @ ("runner_on_failed" | "runner_on_unreachable") => {
                let data: TaskData = read(event.event_data);
                if data.ignore_errors != true {
                    self.fail(Failure {
                        task: data
                            .task
                            .as_deref()
                            .map(task::name)
                            .or(self.run.task.clone())
                            .unwrap_or_default(),
                        host: task::name(&data.host.unwrap_or_default()),
                        message: data.res.unwrap_or_default().message(),
                        unreachable: kind == "runner_on_unreachable",
                    });
                }
            }
            "playbook_on_stats" => {
                let Recap { failures, dark } = read(event.event_data);
                let lost: BTreeMap<_, _> = failures.into_iter().chain(dark).flatten().collect();
                let is_lost = |host: &Str| lost.contains_key(host) || host.is_empty() && !lost.is_empty();
                self.failures.retain(|failure| is_lost(&failure.host));
                self.run.recapped = true;
            }
            "error" | "verbose" => self.message(&read::<String>(event.stdout)),
            _ => {}
        }
    }

    /// Only an error's first sentence is kept: what follows quotes the playbook or its variables.
    fn message(&mut self, stdout: &str) {
        let text = redact::without_colour(head(stdout, TAIL_WIDTH));
        let first = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        if self.tail.is_empty() && (first.starts_with("ERROR!") || first.starts_with("[ERROR]")) {
            self.remember(first);
        }
    }

    /// Skipping a failure in silence would leave the blame with an earlier one that was rescued.
    fn cut_event(&mut self, line: &str) {
        if let Some(host) = cut_failure(line) {
            self.fail(Failure {
                task: self.run.task.clone().unwrap_or_default(),
                host,
                ..Failure::default()
            });
        }
    }

    fn fail(&mut self, failure: Failure) {
        self.failures.retain(|earlier| earlier.host != failure.host);
        if self.failures.len() == MAX_HOSTS {
            self.failures.pop_front();
        }
        self.failures.push_back(failure);
    }
}
