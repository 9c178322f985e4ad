//! A Cluster with no Job yet. It waits for the operator, and perhaps for a Lease.

use std::time::Duration;

use jiff::Timestamp;

use super::appliance::Appliance;
use super::{PLATFORM, goal, operator, stages, terminal};
use crate::core::causes::ErrorSource;
use crate::core::causes::codes::UNKNOWN;
use crate::core::facts::Key;
use crate::core::judgement::{Finding, Milestone, Observations, Progress, controllers};
use crate::platforms::caas::codes::{JOB_NOT_SCHEDULED, LEASE_FAILED};
use crate::platforms::caas::controllers::CAAS_OPERATOR;
use crate::platforms::caas::facts::{Lease, phases};
use crate::platforms::caas::kinds;

/// How `status.error` begins after a create or update Job has failed.
const JOB_ERROR: &str = "Failed to ";

/// Assesses a Cluster that is still to get its Job.
pub fn assess(appliance: &Appliance) -> (Progress, Observations) {
    // An update runs on the reservation that the Cluster already has.
    let is_update = appliance.is_in(phases::CONFIGURING);
    let needs_lease = appliance.cluster.lease.is_some() && !is_update;
    let (lease, missing_leases) = if needs_lease {
        (lease_of(appliance), appliance.require_all(kinds::CAAS_LEASE))
    } else {
        (None, None)
    };
    let lease_is_unread = missing_leases.is_some() && lease.is_none();
    let mut observations =
        Observations { missing: Vec::from_iter(missing_leases), ..Observations::default() };
    if lease_is_unread && may_be_future_booking(appliance) {
        return (stages::unknown(), observations);
    }

    let wait_began = if is_update {
        appliance.cluster.handler.as_ref().and_then(|handler| handler.started)
    } else {
        job_due_at(appliance)
    };
    let milestone =
        Milestone { reached: 0, goal: goal::of_booking(lease.and_then(|(_, lease)| lease.starts)) };
    let progress = Progress { milestone, ..stages::before_job(wait_began) };

    let is_not_due = wait_began.is_some_and(|due| !appliance.view.has_passed(due, Duration::ZERO));
    if is_not_due && lease.is_some() {
        observations.activity = "the wait for its booking to start".to_owned();
    } else {
        observations.findings.extend(operator::down(appliance.view));
        observations.merge(explain_missing_job(appliance, lease));
    }
    (progress, observations)
}

/// When the create Job could first be made: once the Cluster exists and its Lease, if it has one, has started.
pub fn job_due_at(appliance: &Appliance) -> Option<Timestamp> {
    let lease_starts = lease_of(appliance).and_then(|(_, lease)| lease.starts);
    appliance.object.created.into_iter().chain(lease_starts).max()
}

/// Assesses a Cluster whose reservation was refused, which nothing tries again. `None` for any other Cluster.
pub fn refused_lease(appliance: &Appliance) -> Option<(Progress, Observations)> {
    let finding = terminal(lease_refusal(appliance)?);
    let wait_began = match job_due_at(appliance) {
        Some(due) if due <= appliance.view.now => Some(due),
        // A booking can be refused before it starts.
        _ => appliance.object.created,
    };
    Some((
        stages::before_job(wait_began),
        Observations { findings: vec![finding], ..Observations::default() },
    ))
}

fn lease_of<'a>(appliance: &Appliance<'a>) -> Option<(&'a Key, &'a Lease)> {
    let name = appliance.cluster.lease.as_ref()?;
    let object = appliance.view.get(&Key::new(kinds::CAAS_LEASE, &appliance.key().namespace, name))?;
    Some((&object.key, object.body()?))
}

fn is_about_lease(appliance: &Appliance, error: &str) -> bool {
    let classified = appliance.view.catalogue.classify(error, ErrorSource::Platform(PLATFORM.name));
    classified.is_some_and(|(cause, _)| cause.code == LEASE_FAILED)
}

/// A Lease that was not read may be a booking for next week, unless something else is plainly wrong.
fn may_be_future_booking(appliance: &Appliance) -> bool {
    let has_other_error = appliance.handler_error().is_some_and(|error| !is_about_lease(appliance, error));
    !has_other_error && operator::down(appliance.view).is_none()
}

fn lease_refusal(appliance: &Appliance) -> Option<Finding> {
    let lease = lease_of(appliance);
    let status_error = appliance.cluster.error.as_str();
    // A Lease can go wrong long after the Job has run, and is then not what holds the Cluster up.
    if appliance.is_in(phases::CONFIGURING) || status_error.starts_with(JOB_ERROR) {
        return None;
    }
    if let Some((lease_key, lease)) = lease
        && lease.has_failed()
    {
        let reason = [lease.error.as_str(), status_error].into_iter().find(|text| !text.is_empty());
        let message = reason.unwrap_or("The Lease is in the phase Error.");
        return Some(Finding::new(LEASE_FAILED, lease_key, message));
    }
    if !appliance.is_in(phases::FAILED) {
        return None;
    }
    if is_about_lease(appliance, status_error) {
        return Some(Finding::new(LEASE_FAILED, appliance.key(), status_error));
    }
    let handler_error = appliance.handler_error().filter(|error| is_about_lease(appliance, error))?;
    let message = if status_error.is_empty() { handler_error } else { status_error };
    Some(Finding::new(LEASE_FAILED, appliance.key(), message))
}

fn explain_missing_job(appliance: &Appliance, lease: Option<(&Key, &Lease)>) -> Observations {
    let finding = match (lease, appliance.handler_error()) {
        (Some((lease_key, lease)), _) if !lease.is_active() => {
            let phase = if lease.phase.is_empty() { "it has no phase" } else { lease.phase.as_str() };
            Finding::new(LEASE_FAILED, lease_key, format!("The Lease is not active: {phase}.")).routine()
        }
        (None, Some(error)) if is_about_lease(appliance, error) => {
            Finding::new(LEASE_FAILED, appliance.key(), error)
        }
        (_, Some(error)) => Finding::new(JOB_NOT_SCHEDULED, appliance.key(), error),
        (_, None) => return explain_silent_operator(appliance),
    };
    Observations { findings: vec![finding], ..Observations::default() }
}

/// There is no Job, and the operator does not say why. It is blamed only if it is known to be running.
fn explain_silent_operator(appliance: &Appliance) -> Observations {
    let message = if appliance.cluster.has_finalizer {
        "The operator has made no Job, and gives no reason."
    } else {
        "The operator has never seen this Cluster: it has no finalizer."
    };
    let is_up = operator::is_up(appliance.view);
    let code = if is_up == Some(true) { JOB_NOT_SCHEDULED } else { UNKNOWN };

    let mut observations = Observations::default();
    observations.findings.push(Finding::new(code, appliance.key(), message).routine());
    if is_up.is_none() {
        observations.missing.push(format!("the Deployment {}", CAAS_OPERATOR.name()));
    }
    observations.missing.extend(controllers::missing_log(appliance.view, CAAS_OPERATOR));
    observations
}
