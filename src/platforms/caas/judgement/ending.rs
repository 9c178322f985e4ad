//! Why a Job's newest try cannot start, or why it ended badly.

use super::PLATFORM;
use super::attempt::{Attempt, Try};
use super::stages::JobStage;
use crate::core::causes::codes::UNKNOWN;
use crate::core::causes::{Code, ErrorSource};
use crate::core::facts::Key;
use crate::core::facts::store::{ErrorLog, ErrorRecord};
use crate::core::judgement::{Evidence, Finding, View};
use crate::core::report::Observation;
use crate::platforms::caas::codes::{
    ANSIBLE_TASK_FAILED, CLONE_FAILED, DEPENDENCIES_FAILED, HOST_UNREACHABLE, IMAGE_PULL_FAILED,
    JOB_NOT_SCHEDULED, JOB_TIMED_OUT, LEASE_FAILED, POD_UNSCHEDULABLE, SECRET_MISSING,
};
use crate::platforms::caas::facts::Run;
use crate::platforms::caas::facts::job::{CLONE, Container, RUN};
use crate::platforms::caas::facts::task::Failure;
use crate::platforms::caas::placeholders;

const PULL_FAILURES: &[&str] = &["ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull"];
/// What keeps a pod from running, the latest step first. A task may quote the same words about other pods.
const OBSTACLES: &[Code] = &[IMAGE_PULL_FAILED, SECRET_MISSING, POD_UNSCHEDULABLE];
const TASK_FAILED_EXIT: i64 = 2;
const UNREACHABLE_EXIT: i64 = 4;

/// A failed task, under the cause that its message tells. Its name tells nothing: any task may call the cloud.
pub fn of_task(view: &View, object: &Key, failure: &Failure) -> Finding {
    let Failure { task, host, message, unreachable } = failure;
    let is_about_the_job =
        |code: Code| OBSTACLES.contains(&code) || [LEASE_FAILED, JOB_NOT_SCHEDULED].contains(&code);
    let told = view.catalogue.classify(message, ErrorSource::Platform(PLATFORM.name));
    let (code, detail) = match told.filter(|(cause, _)| !is_about_the_job(cause.code)) {
        _ if *unreachable => (HOST_UNREACHABLE, host.clone()),
        Some((cause, detail)) => (cause.code, detail),
        None => (ANSIBLE_TASK_FAILED, task.clone()),
    };
    let place = if matches!(host.as_str(), "" | "localhost") { String::new() } else { format!(" on {host}") };
    let message = match message.as_str() {
        "" => format!("Task '{task}' failed{place}. Its result is hidden, or too large to read."),
        message => format!("Task '{task}' failed{place}: {message}"),
    };
    Finding::new(code, object, message).detail(&detail)
}

fn of_note(pod: &Key, notes: &ErrorLog, codes: &[Code]) -> Option<Finding> {
    let told = |code: &Code| notes.errors.iter().find(|note| note.code == Some(*code));
    let note = codes.iter().find_map(told)?;
    let finding = Finding::new(note.code?, pod, &note.text).detail(&note.detail).since(note.first);
    Some(if finding.evidence.code == SECRET_MISSING {
        finding.with(placeholders::SECRET, &note.detail)
    } else {
        finding
    })
}

fn exit_of(container: &Container) -> String {
    let reason = match container.reason.as_str() {
        "" | "Error" => String::new(),
        reason => format!(" ({reason})"),
    };
    format!(
        "The container {} exited with code {}{reason}",
        container.name,
        container.exit_code.unwrap_or_default()
    )
}

/// The failure that ended the playbook. Without a recap, only the exit code shows that there was one.
fn fatal(run: &Run, exit_code: Option<i64>) -> Option<&Failure> {
    let ended_by_it = |failure: &&Failure| {
        let code = if failure.unreachable { UNREACHABLE_EXIT } else { TASK_FAILED_EXIT };
        let is_last = run.complete || run.task.as_ref() == Some(&failure.task);
        run.recapped || exit_code == Some(code) && run.complaint.is_empty() && is_last
    };
    run.failure.as_ref().filter(ended_by_it)
}

impl<'a> Attempt<'a> {
    /// The Job controller could not make a pod.
    pub fn refusal(&self) -> Option<&'a ErrorRecord> {
        let notes = self.view.error_log(&self.object.key)?;
        notes.errors.iter().find(|note| note.code == Some(JOB_NOT_SCHEDULED))
    }

    /// The verdict on this Job from when there was more to judge by.
    pub fn recalled(&self) -> Option<(JobStage, &'a Evidence)> {
        let (stage, evidence) = self.view.recalled.as_ref()?;
        let is_of_this_job =
            evidence.values.get(placeholders::JOB_NAME).is_some_and(|name| self.object.key.name == name);
        let stage = JobStage::ALL.into_iter().find(|known| known.name().name() == stage)?;
        (evidence.terminal && is_of_this_job).then_some((stage, evidence))
    }

    /// What keeps its newest pod from running, or kept it until the deadline.
    pub fn obstacle(&self) -> Option<Finding> {
        let Some(Try { object, pod }) = self.newest else {
            let refused = |note: &ErrorRecord| {
                Finding::new(JOB_NOT_SCHEDULED, &self.object.key, &note.text).since(note.first)
            };
            return match self.traces().filter(|_| self.failure().is_some()) {
                Some((_, notes)) if notes.progressed.is_some() => None,
                Some((pod, notes)) => of_note(pod, notes, OBSTACLES).map(Finding::elsewhere),
                None => self.refusal().map(refused),
            };
        };
        if !pod.has_node {
            let refused = object.conditions.when_false("PodScheduled")?;
            return Some(Finding::new(POD_UNSCHEDULABLE, &object.key, refused.text()).since(refused.since()));
        }
        let next = pod.containers.iter().find(|container| container.exit_code != Some(0));
        match next {
            Some(it) if PULL_FAILURES.contains(&it.reason.as_str()) => {
                let message = format!("container {}: {}: {}", it.name, it.reason, it.message);
                Some(Finding::new(IMAGE_PULL_FAILED, &object.key, message))
            }
            // Volumes are mounted before any container starts.
            _ if pod.containers.iter().any(Container::has_started) => None,
            _ => of_note(&object.key, self.view.error_log(&object.key)?, &[SECRET_MISSING]),
        }
    }

    /// Why a pod failed. `record` is of its playbook, and `reported` is the operator's guess.
    pub fn end_of(&self, pod: Try, record: Option<&Run>, reported: Option<&Failure>) -> Option<Finding> {
        let key = &pod.object.key;
        let was_stopped = pod.pod.failed && !pod.pod.verdict.is_empty();
        if was_stopped && record.is_none_or(|run| !run.recapped) {
            return Some(Finding::new(UNKNOWN, key, &pod.pod.verdict));
        }
        let container = pod.failed_container()?;
        let log = self.log_of(pod, &container.name);
        let failure = match record {
            Some(run) => fatal(run, container.exit_code),
            None => {
                reported.filter(|_| container.name == RUN && container.exit_code == Some(TASK_FAILED_EXIT))
            }
        };
        let finding = match failure {
            Some(failure) => {
                let fuller = reported.filter(|it| failure.message.is_empty() && it.task == failure.task);
                of_task(self.view, key, fuller.unwrap_or(failure))
            }
            None => {
                let code = match container.name.as_str() {
                    _ if container.reason == "OOMKilled" || pod.object.deleted.is_some() => UNKNOWN,
                    CLONE => CLONE_FAILED,
                    RUN if record.is_none() && log.is_some_and(|log| log.installing) => DEPENDENCIES_FAILED,
                    _ => UNKNOWN,
                };
                let said = log.map(|log| log.complaint.as_str()).filter(|it| !it.is_empty());
                let task =
                    record.and_then(|run| run.task.as_ref()).map(|task| format!(" in the task '{task}'"));
                let exit = exit_of(container) + &task.unwrap_or_default();
                Finding::new(
                    code,
                    key,
                    said.map_or_else(|| format!("{exit}."), |said| format!("{exit}: {said}")),
                )
            }
        };
        Some(finding.since(container.finished))
    }

    fn timeout(&self) -> Finding {
        let limit = self.job.time_limit.map(|limit| format!(" of {}", humantime::format_duration(limit)));
        let doing = self.activity().map(|activity| format!(", in {activity}"));
        let message = format!(
            "The Job was stopped at its deadline{}{}.",
            limit.unwrap_or_default(),
            doing.unwrap_or_default()
        );
        Finding::new(JOB_TIMED_OUT, &self.object.key, message).detail(self.task().unwrap_or_default())
    }

    fn has_a_log(&self) -> bool {
        let of_failed = self.newest.and_then(|pod| self.log_of(pod, &pod.failed_container()?.name));
        of_failed.or(self.log()).or(self.playbook()).is_some()
    }

    /// Why the Job failed.
    fn end(&self, reported: Option<&Failure>) -> Finding {
        if let Some((_, evidence)) = self.recalled().filter(|_| !self.has_a_log()) {
            let finding = Finding { evidence: evidence.clone(), ..Finding::default() };
            let is_gone = self.newest.is_none() && evidence.object.starts_with("Pod/");
            return if is_gone { finding.elsewhere() } else { finding };
        }
        let record = self.record();
        let ended_by_itself = |pod: &Try| {
            !self.timed_out()
                || pod
                    .failed_container()
                    .is_some_and(|it| it.finished.is_some() && it.finished < self.deadline())
        };
        let of_pod = || self.end_of(self.newest.filter(ended_by_itself)?, record, reported);
        let of_record = || match record {
            Some(run) => fatal(run, None),
            None => reported.filter(|_| !self.timed_out()),
        };
        let unexplained = || match self.failure().filter(|_| !self.timed_out()) {
            Some(condition) => Finding::new(UNKNOWN, &self.object.key, condition.text()),
            None => self.timeout(),
        };
        (self.obstacle().filter(|_| record.is_none()).or_else(of_pod))
            .or_else(|| Some(of_task(self.view, &self.object.key, of_record()?)))
            .unwrap_or_else(unexplained)
    }

    /// What is wrong with its newest try, if anything is.
    pub fn trouble(&self, reported: Option<&Failure>) -> Option<Finding> {
        let Some(failure) = self.failure() else {
            let between_tries = self
                .refusal()
                .filter(|_| self.job.active == 0 && self.newest.is_some_and(|it| it.pod.failed));
            let refused =
                between_tries.map(|note| Finding::new(JOB_NOT_SCHEDULED, &self.object.key, &note.text));
            return refused
                .or_else(|| self.obstacle())
                .or_else(|| self.end_of(self.newest?, self.record(), None));
        };
        let mut finding = self.end(reported).with(placeholders::JOB_NAME, &self.object.key.name);
        let (evidence, job) = (&mut finding.evidence, self.object.key.to_string());
        evidence.since = evidence.since.or(failure.since());
        if evidence.chain.is_empty() && evidence.object != job {
            evidence.chain.push(Observation { object: job, message: failure.text().to_owned() });
        }
        Some(finding)
    }

    /// Why the try before the newest failed.
    pub fn earlier_failure(&self) -> Option<Evidence> {
        let earlier = self.earlier?;
        Some(self.end_of(earlier, self.log_of(earlier, RUN).filter(|log| log.playing), None)?.evidence)
    }

    /// For a Job that is only slow.
    pub fn unexplained_wait(&self) -> Finding {
        let (key, message) = match (self.newest, self.activity()) {
            (Some(pod), Some(activity)) => (&pod.object.key, format!("It is still in {activity}.")),
            (Some(pod), None) => {
                let notes = self.view.error_log(&pod.object.key).into_iter().flat_map(|notes| &notes.errors);
                let warning = notes.max_by_key(|note| note.last).map(|note| format!(" {}", note.text));
                (&pod.object.key, format!("No container has started.{}", warning.unwrap_or_default()))
            }
            (None, _) => (&self.object.key, "The Job has not finished.".to_owned()),
        };
        Finding::new(UNKNOWN, key, message).routine()
    }
}
