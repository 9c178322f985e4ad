//! A Cluster that is being deleted. The operator makes remove Jobs until one succeeds, so no failure is final.

use super::appliance::Appliance;
use super::job::AnsibleJob;
use super::stages::{self, Position, StageTimes};
use super::{PLATFORM, evidence, failure, operator};
use crate::core::causes::codes::{DELETION_BLOCKED, UNKNOWN};
use crate::core::judgement::{Current, DELETION, Finding, Observations, Progress, Rank, StageProgress};
use crate::platforms::caas::codes::HOST_UNREACHABLE;
use crate::platforms::caas::{kinds, placeholders};

pub fn assess(appliance: &Appliance) -> (Progress, Observations) {
    let install_job = appliance.install_job();
    let newest_removal = appliance.remove_jobs().next();
    let is_removed = newest_removal.as_ref().is_some_and(AnsibleJob::has_succeeded);

    let mut observations = Observations::default();
    observations.missing.extend(appliance.require_all(kinds::JOB));
    if appliance.object.paused {
        observations.symptom(appliance.key(), "It is paused, so the operator will not remove its servers.");
    }
    if let Some(removal) = &newest_removal {
        observations.missing.extend(appliance.require_all(kinds::JOB_POD));
        observations.merge(removal.describe());
    }
    match &newest_removal {
        Some(removal) if removal.is_running() => observations.merge(observe_running(removal)),
        _ => observations.findings.extend(operator::down(appliance.view)),
    }

    let last_failure = if is_removed { None } else { explain_last_failure(appliance) };
    match last_failure {
        Some(explanation) => observations.merge(explanation),
        None => {
            observations.findings.push(explain_wait(appliance, install_job.as_ref(), newest_removal.as_ref()))
        }
    }
    (progress(appliance, install_job.as_ref()), observations)
}

fn progress(appliance: &Appliance, install_job: Option<&AnsibleJob>) -> Progress {
    let was_installed = install_job.is_some_and(AnsibleJob::has_succeeded);
    let position = if was_installed { Position::Done } else { Position::Unknown };
    let started = appliance.object.deleted;
    let mut stages = stages::list(position, StageTimes::default());
    stages.push(StageProgress { stage: DELETION, complete: Some(false), started, finished: None });
    Progress { stages, current: Some(Current::new(DELETION, started)), ..Progress::default() }
}

fn observe_running(removal: &AnsibleJob) -> Observations {
    Observations {
        activity: removal.activity().unwrap_or_default(),
        findings: Vec::from_iter(failure::start_blocker(removal)),
        symptoms: Vec::from_iter(operator::down_as_symptom(removal.view)),
        ..evidence::request(removal)
    }
}

/// The last failed removal stands while the next Job runs, or the cause would come and go with each try.
fn explain_last_failure(appliance: &Appliance) -> Option<Observations> {
    let reported = appliance.reported_failure();
    if let Some(removal) = appliance.remove_jobs().find(AnsibleJob::has_failed) {
        let finding = as_blocked_deletion(failure::of_job(&removal, reported.as_ref())?);
        let findings = vec![with_steps_leading_to(&removal, finding)];
        return Some(Observations { findings, ..evidence::request(&removal) });
    }
    let finding = match reported {
        Some(reported) => as_blocked_deletion(failure::of_task(appliance.view, appliance.key(), &reported)),
        None => Finding::new(DELETION_BLOCKED, appliance.key(), appliance.removal_error()?),
    };
    Some(Observations { findings: vec![finding], ..Observations::default() })
}

/// What a deletion waits for when no failed removal explains it.
fn explain_wait(
    appliance: &Appliance,
    install_job: Option<&AnsibleJob>,
    removal: Option<&AnsibleJob>,
) -> Finding {
    let handler_error = appliance.handler_error();
    if let Some(removal) = removal
        && removal.is_running()
    {
        return match failure::of_job(removal, None) {
            Some(fault) => as_blocked_deletion(fault),
            None => failure::unexplained_wait(removal),
        };
    }
    if let Some(install_job) = install_job
        && install_job.is_running()
        && removal.is_none()
    {
        let message = "The deletion waits for this Job to end.";
        return Finding::new(DELETION_BLOCKED, install_job.key(), message).routine();
    }
    if let Some(error) = handler_error {
        return Finding::new(DELETION_BLOCKED, appliance.key(), error);
    }
    let message = if removal.is_some_and(AnsibleJob::has_succeeded) {
        "Its remove Job succeeded, but a finalizer remains."
    } else {
        "The operator has made no remove Job."
    };
    Finding::new(UNKNOWN, appliance.key(), message).routine()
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

/// A failed removal is `deletion_blocked`, unless the task's own words give a reason, such as the cloud's.
fn as_blocked_deletion(mut finding: Finding) -> Finding {
    let code = finding.evidence.code;
    if PLATFORM.precedence.contains(&Rank::Cause(code)) || code == HOST_UNREACHABLE {
        finding.evidence.code = DELETION_BLOCKED;
    }
    finding
}
