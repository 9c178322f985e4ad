//! A Cluster that is being created or updated, or is ready.

use jiff::Timestamp;

use super::appliance::Appliance;
use super::job::AnsibleJob;
use super::stages::{self, ANSIBLE, JOB_SCHEDULED, Position, StageTimes};
use super::{errors, evidence, failure, goal, operator, ready, terminal, waiting};
use crate::core::causes::codes::UNKNOWN;
use crate::core::judgement::{Current, Finding, Milestone, Observations, Progress, Stage};
use crate::platforms::caas::codes::JOB_NOT_SCHEDULED;
use crate::platforms::caas::facts::job::Action;
use crate::platforms::caas::facts::operator_log::is_polling;
use crate::platforms::caas::facts::phases;
use crate::platforms::caas::kinds;

pub fn assess(appliance: &Appliance) -> (Progress, Observations) {
    let (progress, observations) = match appliance.install_job() {
        Some(job) if job.is_running() && appliance.has_pending_update() => with_job(appliance, &job),
        job if update_awaits_job(appliance, job.as_ref()) => waiting::assess(appliance),
        job if appliance.is_in(phases::READY) => when_ready(appliance, job.as_ref()),
        Some(job) if !is_of_earlier_operation(appliance, &job) => with_job(appliance, &job),
        _ => without_job(appliance),
    };
    (Progress { paused: appliance.object.paused, ..progress }, observations)
}

/// Whether an update was asked for that has no Job yet. The phase and the `newest` Job are then those of an earlier
/// operation.
fn update_awaits_job(appliance: &Appliance, newest: Option<&AnsibleJob>) -> bool {
    let handler = appliance.cluster.handler.as_ref();
    let is_of_this_update =
        |job: &AnsibleJob| match (job.object.created, handler.and_then(|handler| handler.started)) {
            _ if job.status.action != Action::Update => false,
            // A Job's time is in whole seconds.
            (Some(made), Some(started)) if made.as_second() >= started.as_second() => true,
            _ => !job.status.acknowledged,
        };
    // kopf starts on an update only when it has finished with the create.
    let is_being_created = appliance.is_in(phases::NONE) || appliance.is_in(phases::CREATING);
    let is_polling_job = handler.is_some_and(|handler| is_polling(&handler.message));
    appliance.has_pending_update()
        && !is_being_created
        && !is_polling_job
        && !newest.is_some_and(is_of_this_update)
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

fn when_ready(appliance: &Appliance, job: Option<&AnsibleJob>) -> (Progress, Observations) {
    let (times, mut observations) = match job {
        Some(job) => (StageTimes::of(job, first_wait_began(appliance, job)), job.describe()),
        None => (StageTimes::default(), Observations::default()),
    };
    let mut progress = stages::progress(Position::Done, times);
    if let Some((reconcile, explanation)) = ready::failing_reconcile(appliance) {
        progress = Progress { stages: progress.stages, ..reconcile };
        observations.merge(explanation);
    }
    (progress, observations)
}

fn without_job(appliance: &Appliance) -> (Progress, Observations) {
    let missing_jobs = appliance.require_all(kinds::JOB);
    let (progress, explanation) = if let Some(refusal) = waiting::refused_lease(appliance) {
        refusal
    } else if appliance.is_in(phases::FAILED) {
        // The phase is Failed between a Job's tries too, with the error of the last.
        if appliance.view.require(kinds::JOB, &appliance.key().namespace) {
            appliance.view.keep_verdict();
        }
        failed_without_job(appliance)
    } else if missing_jobs.is_none() || appliance.is_in(phases::NONE) {
        waiting::assess(appliance)
    } else {
        // The phase says that there is a Job, but Jobs were not read.
        (stages::unknown(), operator_trouble(appliance))
    };
    let mut observations = Observations { missing: Vec::from_iter(missing_jobs), ..Observations::default() };
    observations.merge(explanation);
    (progress, observations)
}

/// The operator's report is all that is left of the Job.
fn failed_without_job(appliance: &Appliance) -> (Progress, Observations) {
    let finding = match appliance.reported_failure() {
        Some(reported) => failure::of_task(appliance.view, appliance.key(), &reported),
        None if appliance.cluster.error.is_empty() => Finding::new(
            UNKNOWN,
            appliance.key(),
            "azimuth-caas-operator has marked it Failed, and gives no reason.",
        ),
        None => errors::from_playbook(appliance.view, appliance.key(), &appliance.cluster.error),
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
        observations.merge(failure::earlier_try(previous, fault.as_ref()));
    }
    if job.is_running() {
        if let Some(activity) = job.activity()
            && fault.is_none()
        {
            observations.activity = activity;
        }
        observations.symptoms.extend(operator::down_as_symptom(appliance.view));
    }

    observations.findings.push(match fault {
        Some(fault) if job.has_failed() => terminal(fault),
        Some(fault) => fault,
        None if stage == Some(JOB_SCHEDULED) && job.pod.is_none() => {
            Finding::new(JOB_NOT_SCHEDULED, job.key(), "The Job has no pod.").routine()
        }
        None => failure::unexplained_wait(job),
    });
    if job.is_running() {
        observations.merge(operator_trouble(appliance));
    } else if !job.blocks_operator() {
        observations.merge(errors::only_listed(appliance.handler_finding()));
    }
    observations
}

/// What is wrong with an operator that should be following a Job of this Cluster.
fn operator_trouble(appliance: &Appliance) -> Observations {
    Observations {
        findings: Vec::from_iter(appliance.handler_finding()),
        symptoms: Vec::from_iter(appliance.lost_heartbeat()),
        ..Observations::default()
    }
}

/// Explains a Cluster that is not Ready although its Job has succeeded.
fn explain_after_success(appliance: &Appliance) -> Observations {
    let mut observations = Observations::default();
    if appliance.is_in(phases::FAILED) {
        let message =
            "Its Job succeeded, but azimuth-caas-operator has marked it Failed, as it may between two tries.";
        observations.findings.push(terminal(Finding::new(UNKNOWN, appliance.key(), message)));
    } else {
        let message = "Its Job succeeded, but azimuth-caas-operator has not marked it Ready.";
        observations.findings.extend(operator::down(appliance.view));
        observations.merge(operator_trouble(appliance));
        observations.findings.push(Finding::new(UNKNOWN, appliance.key(), message).routine());
    }
    observations
}
