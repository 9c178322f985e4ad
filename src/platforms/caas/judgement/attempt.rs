//! One Job, with the evidence on its newest try. The pod and its log are deleted at the Job's deadline, so what was
//! read of them, their Events and ARA's record may be all that is left.

use std::time::Duration;

use jiff::Timestamp;

use crate::core::facts::store::ErrorLog;
use crate::core::facts::{Condition, Key, Object};
use crate::core::judgement::{Draft, EvidenceRequest, OptionalEvidence, View};
use crate::core::report::Sample;
use crate::platforms::caas::facts::job::{Container, RUN, pod_prefix};
use crate::platforms::caas::facts::{Job, Pod, Run};
use crate::platforms::caas::requests::{JobContainer, JobLogsRequest, PlaybookRequest};
use crate::platforms::caas::settings::CaasSettings;
use crate::platforms::caas::{kinds, metrics, placeholders};

/// A pod that ended longer than this before the deadline was followed by another.
const RETRY_GAP: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub struct Try<'a> {
    pub object: &'a Object,
    pub pod: &'a Pod,
}

impl<'a> Try<'a> {
    pub fn run(self) -> Option<&'a Container> {
        self.pod.containers.iter().find(|it| it.name == RUN && it.has_started())
    }

    pub fn failed_container(self) -> Option<&'a Container> {
        self.pod.containers.iter().find(|it| it.has_failed())
    }

    pub fn last_started(self) -> Option<&'a Container> {
        self.pod.containers.iter().rfind(|it| it.has_started())
    }

    /// The container whose log matters.
    fn speaker(self) -> Option<&'a Container> {
        self.failed_container().or(self.run())
    }
}

pub struct Attempt<'a> {
    pub view: &'a View<'a>,
    pub object: &'a Object,
    pub job: &'a Job,
    /// `None` if it has gone, or is yet to be made.
    pub newest: Option<Try<'a>>,
    /// The one before it.
    pub earlier: Option<Try<'a>>,
}

impl<'a> Attempt<'a> {
    pub fn new(view: &'a View<'a>, object: &'a Object) -> Option<Self> {
        let pods = view.members(kinds::JOB_POD, &object.key.name, Some(&object.key.namespace));
        let mut tries: Vec<_> =
            pods.into_iter().filter_map(|object| Some(Try { object, pod: object.job_pod()? })).collect();
        // Times are in whole seconds, and a retry follows a failure.
        tries.sort_by_key(|it| (it.object.created, !it.pod.failed));
        let mut attempt = Self { view, object, job: object.job()?, newest: None, earlier: None };
        attempt.newest = tries.pop_if(|last| !attempt.outlived(*last));
        attempt.earlier = tries.pop();
        Some(attempt)
    }

    /// Whether the deadline ended a later try than this one.
    fn outlived(&self, pod: Try) -> bool {
        let ended = pod.failed_container().and_then(|it| it.finished?.checked_add(RETRY_GAP).ok());
        let evicted = pod.pod.failed && pod.failed_container().is_none() && pod.object.deleted.is_none();
        self.timed_out() && (evicted || ended.is_some_and(|ended| Some(ended) < self.deadline()))
    }

    fn condition(&self, names: [&str; 2]) -> Option<&'a Condition> {
        names.into_iter().find_map(|name| self.object.conditions.when_true(name))
    }

    /// The second of each pair comes first, and stands alone while pods are still terminating.
    pub fn failure(&self) -> Option<&'a Condition> {
        self.condition(["Failed", "FailureTarget"])
    }

    pub fn success(&self) -> Option<&'a Condition> {
        self.condition(["Complete", "SuccessCriteriaMet"])
    }

    pub fn is_running(&self) -> bool {
        self.failure().is_none() && self.success().is_none()
    }

    pub fn timed_out(&self) -> bool {
        self.failure().is_some_and(|condition| condition.reason == "DeadlineExceeded")
    }

    pub fn deadline(&self) -> Option<Timestamp> {
        self.job.started?.checked_add(self.job.time_limit?).ok()
    }

    pub fn is_retry(&self) -> bool {
        self.earlier.is_some() || self.job.attempts > 1
    }

    /// A saved log does not say which namespace it is from.
    fn namespaces(&self) -> [&'a str; 2] {
        [&self.object.key.namespace, ""]
    }

    fn fetched(&self, pod: Try, container: &str) -> Option<&'a Run> {
        let find = |namespace| self.view.get(&Run::log_key(namespace, &pod.object.key.name, container));
        self.namespaces().into_iter().find_map(find)?.run()
    }

    pub fn is_log_awaited(&self, pod: Try, container: &str) -> bool {
        CaasSettings::of(self.view.settings).job_logs && self.fetched(pod, container).is_none()
    }

    pub fn log_of(&self, pod: Try, container: &str) -> Option<&'a Run> {
        self.fetched(pod, container).filter(|log| log.unreadable.is_none() || log.playing)
    }

    fn is_of_newest_try(&self, run: &Run) -> bool {
        match self.newest {
            Some(newest) => run.pod == newest.object.key.name,
            None => self.view.get(&Key::new(kinds::JOB_POD, &self.object.key.namespace, &run.pod)).is_none(),
        }
    }

    /// That of the newest try's container `run`.
    pub fn log(&self) -> Option<&'a Run> {
        if let Some(newest) = self.newest {
            return self.log_of(newest, RUN);
        }
        let of_job = |namespace| self.view.members(kinds::JOB_LOG, &self.object.key.name, Some(namespace));
        let logs = self.namespaces().into_iter().flat_map(of_job);
        let runs = logs.filter(|log| log.key.name.rsplit('.').next() == Some(RUN)).filter_map(Object::run);
        let readable =
            runs.filter(|run| self.is_of_newest_try(run) && (run.unreadable.is_none() || run.playing));
        readable.max_by_key(|run| (!run.recapped, run.began))
    }

    fn ara_record(&self) -> Option<&'a Run> {
        self.view.get(&Key { kind: kinds::PLAYBOOK, ..self.object.key.clone() })?.run()
    }

    pub fn playbook(&self) -> Option<&'a Run> {
        self.ara_record().filter(|run| run.playing && self.is_of_newest_try(run))
    }

    /// The fullest record of the playbook. A log that can no longer be read may be behind ARA.
    pub fn record(&self) -> Option<&'a Run> {
        let log = self.log().filter(|log| log.playing);
        let is_whole = |log: &&Run| log.recapped || log.unreadable.is_none() && self.newest.is_some();
        log.filter(is_whole).or(self.playbook()).or(log)
    }

    pub fn task(&self) -> Option<&'a str> {
        self.record()?.task.as_deref()
    }

    /// The Events of the newest pod that has gone.
    pub fn traces(&self) -> Option<(&'a Key, &'a ErrorLog)> {
        let prefix = Key::new(kinds::JOB_POD, &self.object.key.namespace, &pod_prefix(&self.object.key.name));
        let gone = self.view.orphaned_errors(&prefix).into_iter();
        gone.filter(|(_, notes)| notes.latest() >= self.object.created)
            .max_by_key(|(_, notes)| notes.latest())
    }

    /// Asks for its logs and for ARA's record. What was fetched is kept for as long as it is asked for.
    pub fn wish(&self, out: &mut Draft) {
        let mut containers = Vec::new();
        let mut pending = false;
        for pod in self.newest.into_iter().chain(self.earlier) {
            let Some(container) = pod.speaker() else { continue };
            let (name, ended) = (container.name.clone(), !container.running);
            let log = self.fetched(pod, &name);
            pending |= CaasSettings::of(self.view.settings).job_logs
                && log.is_none_or(|log| ended && !log.complete && log.unreadable.is_none());
            let what = format!("the log of the container {name} of the pod {}", pod.object.key.name);
            let is_newest = self.newest.is_some_and(|newest| newest.object.key == pod.object.key);
            out.observations.missing.extend(match log.map(|log| &log.unreadable) {
                Some(Some(why)) if is_newest => Some(format!("{what}: {why}")),
                None if is_newest => Some(what),
                _ => None,
            });
            containers.push(JobContainer { pod: pod.object.key.name.clone(), name, ended });
        }
        if CaasSettings::of(self.view.settings).job_logs {
            let want = EvidenceRequest::new(JobLogsRequest { job: self.object.key.clone(), containers });
            out.observations.optional_evidence.push(OptionalEvidence {
                request: Some(want),
                pending,
                missing: None,
                always: true,
            });
        }
        let is_lost = self.newest.is_none() && self.failure().is_some();
        if is_lost && self.record().is_none() {
            out.observations
                .missing
                .push(format!("the log of the Job {}: its pod has gone", self.object.key.name));
        }
        if is_lost || self.newest.is_some_and(|newest| newest.run().is_some()) {
            out.observations.optional_evidence.push(self.wish_for_playbook());
        }
    }

    fn wish_for_playbook(&self) -> OptionalEvidence {
        let (asked, record) = (CaasSettings::of(self.view.settings).ara, self.ara_record());
        let missing = match record.and_then(|run| run.unreadable.as_ref()) {
            Some(why) => Some(format!("ARA's record of the playbook: {why}")),
            None if !asked
                && self.view.settings.is_live()
                && self.record().is_none()
                && !self.is_running() =>
            {
                Some("ARA's record of the playbook: caas.ara.url is not set".to_owned())
            }
            None => None,
        };
        let want = EvidenceRequest::new(PlaybookRequest {
            job: self.object.key.clone(),
            made: self.object.created,
            ended: !self.is_running(),
        });
        OptionalEvidence {
            request: asked.then_some(want),
            pending: asked && record.is_none(),
            missing,
            always: true,
        }
    }

    /// Its names for the next steps, and its gauges.
    pub fn describe(&self, out: &mut Draft) {
        out.observations.set(placeholders::JOB_NAME, &self.object.key.name);
        out.observations
            .set(placeholders::LINK, self.playbook().and_then(|run| run.link.as_deref()).unwrap_or_default());
        if let Some(newest) = self.newest {
            out.observations.set(placeholders::POD_NAME, &newest.object.key.name);
            out.observations
                .set(placeholders::CONTAINER_NAME, newest.last_started().map_or("", |it| &it.name));
        }
        let seen = u32::from(self.newest.is_some()) + u32::from(self.earlier.is_some());
        let attempts = self.job.attempts.max(seen);
        out.observations.samples.push(Sample::new(
            metrics::JOB_ATTEMPTS,
            [self.job.action.as_str()],
            attempts,
        ));
        if let Some(deadline) = self.deadline().filter(|_| self.is_running()) {
            out.observations.samples.push(Sample::new(
                metrics::JOB_DEADLINE,
                [],
                deadline.as_second() as f64,
            ));
        }
    }

    /// What its newest try is doing, or was doing when it was stopped.
    pub fn activity(&self) -> Option<String> {
        let container = || Some(format!("the container {}", self.newest?.last_started()?.name));
        match self.task() {
            Some(task) => Some(format!("the task '{task}'")),
            None if self.log().is_some_and(|log| log.installing) => Some("ansible-galaxy install".to_owned()),
            None => container(),
        }
    }
}
