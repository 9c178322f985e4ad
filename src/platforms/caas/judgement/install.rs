//! A Cluster that is being created or updated, or is ready.

use jiff::Timestamp;

use super::appliance::Appliance;
use super::job::AnsibleJob;
use super::stages::{self, ANSIBLE, JOB_SCHEDULED, Position, StageTimes};
use super::{evidence, failure, goal, operator, terminal, waiting};
use crate::core::causes::codes::UNKNOWN;
use crate::core::judgement::{Current, Finding, Milestone, Observations, Progress, Stage};
use crate::platforms::caas::codes::JOB_NOT_SCHEDULED;
use crate::platforms::caas::facts::job::Action;
use crate::platforms::caas::facts::phases;
use crate::platforms::caas::kinds;

pub fn assess(appliance: &Appliance) -> (Progress, Observations) {
    let (progress, observations) = match appliance.install_job() {
        job if appliance.is_in(phases::READY) => ready(appliance, job.as_ref()),
        Some(job) if !is_of_earlier_operation(appliance, &job) => with_job(appliance, &job),
        _ => without_job(appliance),
    };
    (Progress { paused: appliance.object.paused, ..progress }, observations)
}

/// The phase can change to `Configuring` before the Job of that update is seen.
fn is_of_earlier_operation(appliance: &Appliance, job: &AnsibleJob) -> bool {
    let operator_has_moved_on = job.status.action == Action::Create || job.status.acknowledged;
    appliance.is_in(phases::CONFIGURING) && job.has_succeeded() && operator_has_moved_on
}

/// When the wait for a Job's first pod began. For a create Job, that includes the wait for the Job itself.
fn first_wait_began(appliance: &Appliance, job: &AnsibleJob) -> Option<Timestamp> {
    if job.status.action != Action::Create {
        return job.object.created;
    }
    let job_was_due = waiting::job_due_at(appliance)?;
    Some(job.object.created.map_or(job_was_due, |created| created.min(job_was_due)))
}

fn ready(appliance: &Appliance, job: Option<&AnsibleJob>) -> (Progress, Observations) {
    let (times, mut observations) = match job {
        Some(job) => (StageTimes::of(job, first_wait_began(appliance, job)), job.describe()),
        None => (StageTimes::default(), Observations::default()),
    };
    if appliance.cluster.handler.is_some() {
        observations.symptoms.extend(appliance.handler_symptom());
    }
    (stages::progress(Position::Done, times), observations)
}

fn without_job(appliance: &Appliance) -> (Progress, Observations) {
    let missing_jobs = appliance.require_all(kinds::JOB);
    let (progress, explanation) = if let Some(refusal) = waiting::refused_lease(appliance) {
        refusal
    } else if appliance.is_in(phases::FAILED) {
        failed_without_job(appliance)
    } else if missing_jobs.is_none() || appliance.is_in(phases::NONE) {
        waiting::assess(appliance)
    } else {
        // The phase says that there is a Job, but Jobs were not read.
        let symptoms = Vec::from_iter(appliance.handler_symptom());
        (stages::unknown(), Observations { symptoms, ..Observations::default() })
    };
    let mut observations = Observations { missing: Vec::from_iter(missing_jobs), ..Observations::default() };
    observations.merge(explanation);
    (progress, observations)
}

/// The operator's report is all that is left of the Job.
fn failed_without_job(appliance: &Appliance) -> (Progress, Observations) {
    let finding = match appliance.reported_failure() {
        Some(reported) => failure::of_task(appliance.view, appliance.key(), &reported),
        None => Finding::new(UNKNOWN, appliance.key(), &appliance.cluster.error),
    };
    let progress = stages::progress(Position::In(ANSIBLE), StageTimes::default());
    (progress, Observations { findings: vec![terminal(finding)], ..Observations::default() })
}

fn with_job(appliance: &Appliance, job: &AnsibleJob) -> (Progress, Observations) {
    let missing_jobs = appliance.require_all(kinds::JOB);
    let missing_pods = appliance.require_all(kinds::JOB_POD);
    let stage = stages::of_job(job, missing_pods.is_none());

    let mut observations = job.describe();
    observations.missing.extend(missing_jobs.into_iter().chain(missing_pods));
    if job.has_succeeded() {
        observations.merge(explain_after_success(appliance));
    } else {
        observations.merge(evidence::request(job));
        observations.merge(explain_job(appliance, job, stage));
    }
    (job_progress(appliance, job, stage), observations)
}

fn job_progress(appliance: &Appliance, job: &AnsibleJob, stage: Option<Stage>) -> Progress {
    let times = StageTimes::of(job, first_wait_began(appliance, job));
    // After the Job's success, the operator gets a fresh default budget in which to mark the Cluster Ready.
    let (progressed, longer_budget) = match job.success() {
        Some(success) if !appliance.is_in(phases::FAILED) => (success.since(), None),
        // A cluster type with a long timeout is expected to take long.
        _ => (None, job.status.time_limit.map(|limit| (ANSIBLE, limit / 4 * 3))),
    };
    let current = stage.map(|stage| {
        let (stage_began, _) = times.span(stage);
        let has_lost_its_pod = job.pod.is_none() && !job.is_running();
        let started = if has_lost_its_pod { stage_began.or(job.status.started) } else { stage_began };
        Current { progressed, ..Current::new(stage, started) }
    });
    // The Job's counters can lag behind its pods, so a second pod counts as progress by itself.
    let reached = job.status.attempts.saturating_add(u32::from(job.previous_pod.is_some()));
    Progress {
        stages: stages::list(stage.map_or(Position::Unknown, Position::In), times),
        current,
        milestone: Milestone { reached, goal: goal::of_job(&job.key().name) },
        longer_budget,
        ..Progress::default()
    }
}

/// Explains a Job that is running or has failed.
fn explain_job(appliance: &Appliance, job: &AnsibleJob, stage: Option<Stage>) -> Observations {
    let fault = failure::of_job(job, appliance.reported_failure().as_ref());
    let mut observations = Observations::default();

    if let Some(previous) = failure::of_previous_pod(job) {
        let has_recurred = fault.as_ref().is_some_and(|fault| fault.evidence.message == previous.message);
        if !has_recurred {
            observations.symptom(&previous.object, format!("An earlier try failed. {}", previous.message));
        }
    }
    if job.is_running() {
        if let Some(activity) = job.activity()
            && fault.is_none()
        {
            observations.activity = activity;
        }
        observations.symptoms.extend(operator::down_as_symptom(appliance.view));
        observations.symptoms.extend(appliance.handler_symptom());
    }

    observations.findings.push(match fault {
        Some(fault) if job.has_failed() => terminal(fault),
        Some(fault) => fault,
        None if stage == Some(JOB_SCHEDULED) && job.pod.is_none() => {
            Finding::new(JOB_NOT_SCHEDULED, job.key(), "The Job has no pod.").routine()
        }
        None => failure::unexplained_wait(job),
    });
    observations
}

/// Explains a Cluster that is not Ready although its Job has succeeded.
fn explain_after_success(appliance: &Appliance) -> Observations {
    let mut observations = Observations::default();
    if appliance.is_in(phases::FAILED) {
        let message =
            "Its Job succeeded, but the operator has marked it Failed, as it may between two tries.";
        observations.findings.push(terminal(Finding::new(UNKNOWN, appliance.key(), message)));
    } else {
        let message = "Its Job succeeded, but the operator has not marked it Ready.";
        observations.findings.extend(operator::down(appliance.view));
        observations.findings.push(Finding::new(UNKNOWN, appliance.key(), message).routine());
        observations.symptoms.extend(appliance.handler_symptom());
    }
    observations
}
