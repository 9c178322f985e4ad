//! A Cluster that is being created or updated, or is ready.

use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;

use super::attempt::Attempt;
use super::stages::{self, JobStage, Position};
use super::{Appliance, ending, operator, waiting};
use crate::core::causes::codes::UNKNOWN;
use crate::core::judgement::{Draft, Finding};
use crate::platforms::caas::codes::JOB_NOT_SCHEDULED;
use crate::platforms::caas::facts::job::Action;
use crate::platforms::caas::kinds;

pub fn assess(appliance: &Appliance, out: &mut Draft) {
    let newest = appliance.attempts(false).next();
    if appliance.is_in("Ready") {
        return ready(appliance, newest.as_ref(), out);
    }
    // The phase can change before the Job of the update is seen.
    let is_superseded = |attempt: &Attempt| {
        let is_over = attempt.job.action == Action::Create || attempt.job.acknowledged;
        appliance.is_in("Configuring") && attempt.success().is_some() && is_over
    };
    match newest.filter(|attempt| !is_superseded(attempt)) {
        Some(attempt) => with_job(appliance, &attempt, out),
        None => without_job(appliance, out),
    }
}

/// A new goal starts the clock again, and ends what was remembered of the last.
pub fn goal(of: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    hasher.finish() as u32
}

fn origin(appliance: &Appliance, attempt: &Attempt) -> Option<Timestamp> {
    match attempt.job.action {
        Action::Create => waiting::start(appliance).min(attempt.object.created.or(Some(Timestamp::MAX))),
        _ => attempt.object.created,
    }
}

fn ready(appliance: &Appliance, newest: Option<&Attempt>, out: &mut Draft) {
    let times = newest.map(|attempt| attempt.times(origin(appliance, attempt)));
    stages::place(Position::Done, times.unwrap_or_default(), out);
    newest.inspect(|attempt| attempt.describe(out));
    if appliance.cluster.handler.is_some() {
        appliance.note_operator_trouble(out);
    }
}

fn without_job(appliance: &Appliance, out: &mut Draft) {
    let jobs_known = appliance.has_all(kinds::JOB, out);
    if waiting::lease_refused(appliance, out) {
        return;
    }
    if appliance.is_in("Failed") {
        let key = &appliance.object.key;
        let told = appliance.reported_failure().map(|failure| ending::of_task(appliance.view, key, &failure));
        let mut finding = told.unwrap_or_else(|| Finding::new(UNKNOWN, key, &appliance.cluster.error));
        finding.evidence.terminal = true;
        out.observations.findings.push(finding);
        stages::place(Position::In(JobStage::Ansible), Default::default(), out);
    } else if jobs_known || appliance.is_in("") {
        waiting::for_job(appliance, out);
    } else {
        stages::place(Position::Unknown, Default::default(), out);
        appliance.note_operator_trouble(out);
    }
}

fn with_job(appliance: &Appliance, attempt: &Attempt, out: &mut Draft) {
    appliance.has_all(kinds::JOB, out);
    let pods_known = appliance.has_all(kinds::JOB_POD, out);
    let stage = attempt.stage(pods_known);
    let times = attempt.times(origin(appliance, attempt));
    stages::place(stage.map_or(Position::Unknown, Position::In), times, out);
    if let Some(current) = out.current.as_mut().filter(|_| attempt.newest.is_none() && !attempt.is_running())
    {
        current.started = current.started.or(attempt.job.started);
    }
    out.milestone.goal = goal(&attempt.object.key.name);
    out.milestone.reached = attempt.job.attempts.saturating_add(attempt.earlier.is_some().into());
    // A type with a long timeout is expected to take long.
    out.longer_budget = attempt.job.time_limit.map(|limit| (JobStage::Ansible.name(), limit / 4 * 3));
    attempt.describe(out);

    if attempt.success().is_some() {
        return succeeded(appliance, attempt, out);
    }
    attempt.wish(out);
    let mut trouble = attempt.trouble(appliance.reported_failure().as_ref());
    if let Some(earlier) = attempt.earlier_failure()
        && trouble.as_ref().is_none_or(|it| it.evidence.message != earlier.message)
    {
        out.observations.symptom(&earlier.object, format!("An earlier try failed. {}", earlier.message));
    }
    if let Some(finding) = trouble.as_mut().filter(|_| attempt.failure().is_some()) {
        finding.evidence.terminal = true;
    }
    if attempt.is_running() {
        out.observations.activity = attempt.activity().filter(|_| trouble.is_none()).unwrap_or_default();
        out.observations.symptoms.extend(operator::down(appliance.view).map(operator::as_symptom));
        appliance.note_operator_trouble(out);
    }
    let has_no_pod = stage == Some(JobStage::Scheduled) && attempt.newest.is_none();
    out.observations.findings.push(trouble.unwrap_or_else(|| match has_no_pod {
        true => Finding::new(JOB_NOT_SCHEDULED, &attempt.object.key, "The Job has no pod.").routine(),
        false => attempt.unexplained_wait(),
    }));
}

/// The Cluster is not ready until the operator has said so.
fn succeeded(appliance: &Appliance, attempt: &Attempt, out: &mut Draft) {
    let key = &appliance.object.key;
    if appliance.is_in("Failed") {
        let message =
            "Its Job succeeded, but the operator has marked it Failed, as it may between two tries.";
        let mut finding = Finding::new(UNKNOWN, key, message);
        finding.evidence.terminal = true;
        return out.observations.findings.push(finding);
    }
    if let Some(current) = &mut out.current {
        current.progressed = attempt.success().and_then(|condition| condition.since());
    }
    out.longer_budget = None;
    out.observations.findings.extend(operator::down(appliance.view));
    out.observations.findings.push(
        Finding::new(UNKNOWN, key, "Its Job succeeded, but the operator has not marked it Ready.").routine(),
    );
    appliance.note_operator_trouble(out);
}
