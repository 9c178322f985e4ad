//! A Cluster that is being deleted. The operator makes remove Jobs until one succeeds, so no failure is final.
//!
//! The last failure stands between two Jobs and while the next one runs, or the cause would come and go with each
//! try. It gives way when that Job gets further, or when a later error has lasted.

use std::time::Duration;

use jiff::Timestamp;

use super::appliance::{Appliance, REMOVAL_RETRY};
use super::job::{AnsibleJob, JobPod};
use super::stages::{self, Position, StageTimes};
use super::{errors, evidence, failure, operator, start};
use crate::core::causes::Code;
use crate::core::causes::codes::{DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::times::latest;
use crate::core::judgement::{Current, DELETION, Finding, Observations, Progress, StageProgress};
use crate::platforms::caas::codes::{
    ANSIBLE_TASK_FAILED, CLOUD_REQUEST_REFUSED, DEPENDENCIES_FAILED, HOST_UNREACHABLE, JOB_TIMED_OUT,
    LEASE_FAILED,
};
use crate::platforms::caas::{kinds, placeholders};

/// How long a later error must last to replace the last failure.
const LASTING: Duration = Duration::from_mins(2);

/// The causes that are `deletion_blocked` in a deletion, as they say no more than that, or their steps are for an
/// install.
const BLOCKED_DELETION: &[Code] = &[
    UNKNOWN,
    ANSIBLE_TASK_FAILED,
    CLOUD_REQUEST_REFUSED,
    DEPENDENCIES_FAILED,
    HOST_UNREACHABLE,
    JOB_TIMED_OUT,
    LEASE_FAILED,
];

/// The last removal that failed.
struct LastFailure<'a> {
    /// `None` if only the operator's report is left.
    job: Option<AnsibleJob<'a>>,
    finding: Finding,
}

pub fn assess(appliance: &Appliance) -> (Progress, Observations) {
    let mut observations = Observations::default();
    observations.missing.extend(appliance.require_all(kinds::JOB));
    if appliance.object.paused {
        observations
            .symptom(appliance.key(), "It is paused, so azimuth-caas-operator will not remove its servers.");
    }
    let removal = appliance.remove_jobs().next();
    if let Some(removal) = &removal {
        observations.missing.extend(appliance.require_all(kinds::JOB_POD));
        observations.merge(removal.describe());
    }

    let (progressed, explanation) = match &removal {
        Some(removal) if removal.is_running() => during_removal(appliance, removal),
        Some(removal) if removal.has_succeeded() => after_removal(appliance, removal),
        _ => (None, between_removals(appliance, removal.as_ref())),
    };
    observations.merge(explanation);
    (progress(appliance, progressed), observations)
}

fn progress(appliance: &Appliance, progressed: Option<Timestamp>) -> Progress {
    let was_installed = appliance.install_job().is_some_and(|job| job.has_succeeded());
    let position = if was_installed { Position::Done } else { Position::Unknown };
    let started = appliance.object.deleted;
    let mut stages = stages::list(position, StageTimes::default());
    stages.push(StageProgress { stage: DELETION, complete: Some(false), started, finished: None });
    let current = Current { progressed, ..Current::new(DELETION, started) };
    Progress { stages, current: Some(current), ..Progress::default() }
}

/// Explains a deletion whose remove Job is running. Also returns when that Job got further than any before it.
fn during_removal(appliance: &Appliance, removal: &AnsibleJob) -> (Option<Timestamp>, Observations) {
    let mut observations = Observations {
        activity: removal.activity().unwrap_or_default(),
        symptoms: Vec::from_iter(operator::down_as_symptom(removal.view)),
        ..evidence::request(removal)
    };
    let last_failure = last_failure(appliance);
    let first_made = if last_failure.is_none() { removal.object.created } else { None };
    let tries = removal.previous_pod.into_iter().chain(removal.pod);
    let first_run = tries.filter_map(JobPod::run_container).find_map(|container| container.started);

    let mut progressed = None;
    match last_failure {
        Some(last) if first_run.is_none() || !last.came_before_run() => {
            let has_had_time =
                removal.object.created.is_some_and(|made| removal.view.has_passed(made, LASTING));
            let blocker = if has_had_time { start::blocker(removal) } else { None };
            observations.merge(last.unless_replaced_by(blocker.map(as_blocked_deletion)));
            observations.merge(errors::only_listed(own_handler_error(appliance)));
        }
        _ => {
            progressed = latest(first_made, first_run);
            let fault = failure::of_job(removal, None).map(as_blocked_deletion);
            observations.findings.push(fault.unwrap_or_else(|| failure::unexplained_wait(removal)));
            observations.findings.extend(own_handler_error(appliance));
        }
    }
    (progressed, observations)
}

/// Explains a Cluster that is still there after its remove Job has succeeded. Also returns when that was.
fn after_removal(appliance: &Appliance, removal: &AnsibleJob) -> (Option<Timestamp>, Observations) {
    let mut findings = Vec::from_iter(operator::down(appliance.view));
    findings.push(own_handler_error(appliance).unwrap_or_else(|| {
        Finding::new(UNKNOWN, appliance.key(), "Its remove Job succeeded, but a finalizer remains.").routine()
    }));
    let succeeded = removal.success().and_then(|condition| condition.since());
    (succeeded, Observations { findings, ..Observations::default() })
}

/// Explains a deletion that has no remove Job yet, or whose newest has failed.
fn between_removals(appliance: &Appliance, failed_removal: Option<&AnsibleJob>) -> Observations {
    let mut observations =
        Observations { findings: Vec::from_iter(operator::down(appliance.view)), ..Observations::default() };
    let handler_error = own_handler_error(appliance);
    let Some(last) = last_failure(appliance) else {
        observations.findings.push(handler_error.unwrap_or_else(|| explain_wait(appliance)));
        return observations;
    };
    if failed_removal.is_some_and(AnsibleJob::blocks_operator) {
        // The handler's error is then only its failure to read that Job's log.
        observations.merge(last.unless_replaced_by(None));
        return observations;
    }
    // Once the operator has noted the failure, an error of its own is what keeps the next Job from being made.
    let was_noted = failed_removal.is_none_or(|removal| removal.status.acknowledged);
    let is_new = |error: &Finding| {
        error.evidence.since.is_some_and(|since| !appliance.view.has_passed(since, LASTING))
    };
    match handler_error {
        Some(error) if was_noted && !is_new(&error) => {
            observations.merge(last.unless_replaced_by(Some(error)))
        }
        error => {
            observations.merge(last.unless_replaced_by(None));
            observations.merge(errors::only_listed(error));
        }
    }
    observations
}

/// The handler's error, unless that only reports a failed remove Job.
fn own_handler_error(appliance: &Appliance) -> Option<Finding> {
    let error = appliance.handler_finding()?;
    if error.evidence.message.starts_with(REMOVAL_RETRY) { None } else { Some(as_blocked_deletion(error)) }
}

/// What a deletion waits for when it has had no remove Job, and the operator gives no error.
fn explain_wait(appliance: &Appliance) -> Finding {
    if let Some(job) = appliance.blocking_job() {
        let message =
            "This Job failed without ever having a pod, so azimuth-caas-operator takes it for unfinished.";
        return Finding::new(DELETION_BLOCKED, job.key(), message);
    }
    match appliance.install_job() {
        Some(job) if job.is_running() => {
            Finding::new(DELETION_BLOCKED, job.key(), "The deletion waits for this Job to end.").routine()
        }
        _ => {
            Finding::new(UNKNOWN, appliance.key(), "azimuth-caas-operator has made no remove Job.").routine()
        }
    }
}

fn last_failure<'a>(appliance: &Appliance<'a>) -> Option<LastFailure<'a>> {
    let (view, key) = (appliance.view, appliance.key());
    let reported = appliance.reported_failure();
    let job = appliance.remove_jobs().find(AnsibleJob::has_failed);
    let finding = match (&job, &reported) {
        (Some(job), _) => with_steps_leading_to(job, failure::of_job(job, reported.as_ref())?),
        (None, Some(reported)) => failure::of_task(view, key, reported),
        (None, None) => errors::from_playbook(view, key, appliance.removal_error()?),
    };
    Some(LastFailure { job, finding: as_blocked_deletion(finding) })
}

impl LastFailure<'_> {
    /// Whether the removal failed before its container `run` started.
    fn came_before_run(&self) -> bool {
        errors::BEFORE_START.contains(&self.finding.evidence.code)
            || self.job.as_ref().is_some_and(AnsibleJob::stopped_before_run)
    }

    /// The failure as the finding or, if there is a `later` error, as history beside that.
    fn unless_replaced_by(self, later: Option<Finding>) -> Observations {
        let Some(later) = later else {
            let requests = self.job.as_ref().map(evidence::request).unwrap_or_default();
            return Observations { findings: vec![self.finding], ..requests };
        };
        let mut observations = failure::earlier_try(self.finding.evidence, Some(&later));
        observations.findings.push(later);
        observations
    }
}

/// Points the next steps at the Job that failed, not at the one that is running.
fn with_steps_leading_to(removal: &AnsibleJob, finding: Finding) -> Finding {
    let finding = finding.with(placeholders::LINK, removal.ara_link());
    if let Some(pod) = removal.pod
        && let Some(container) = pod.last_started_container()
    {
        return finding
            .with(placeholders::POD_NAME, &pod.key().name)
            .with(placeholders::CONTAINER_NAME, &container.name);
    }
    finding
}

fn as_blocked_deletion(mut finding: Finding) -> Finding {
    if BLOCKED_DELETION.contains(&finding.evidence.code) {
        finding.evidence.code = DELETION_BLOCKED;
    }
    finding
}
