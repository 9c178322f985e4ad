//! A Cluster whose create or update has no Job yet. It waits for the operator, and perhaps for a Lease.

use std::time::Duration;

use jiff::Timestamp;

use super::appliance::Appliance;
use super::{errors, goal, operator, stages, terminal};
use crate::core::causes::codes::UNKNOWN;
use crate::core::facts::Key;
use crate::core::judgement::{Basis, Finding, Milestone, Observations, Progress, controllers};
use crate::platforms::caas::codes::{JOB_NOT_SCHEDULED, LEASE_FAILED};
use crate::platforms::caas::controllers::CAAS_OPERATOR;
use crate::platforms::caas::facts::phases;
use crate::platforms::caas::kinds;
use crate::platforms::openstack::facts::Lease;

/// How `status.error` begins after a create or update Job has failed.
const JOB_ERROR: &str = "Failed to ";

/// Assesses a Cluster that is still to get its Job.
pub fn assess(appliance: &Appliance) -> (Progress, Observations) {
    let is_update = appliance.is_in(phases::CONFIGURING) || appliance.has_pending_update();
    let lease = lease_of(appliance);
    // An update runs on a reservation that has started, so it can be judged without the Lease.
    let may_be_booked = appliance.cluster.lease.is_some() && !is_update;
    let missing_leases = if may_be_booked { appliance.require_all(kinds::CAAS_LEASE) } else { None };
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
    let booked_for = if is_update { None } else { lease.and_then(|(_, lease)| lease.starts) };
    let milestone = Milestone { reached: 0, goal: goal::of_booking(booked_for) };
    let progress = Progress { milestone, ..stages::before_job(wait_began) };

    let is_not_due = wait_began.is_some_and(|due| !appliance.view.has_passed(due, Duration::ZERO));
    if is_not_due && booked_for.is_some() {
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
    errors::from_outside_cloud(appliance.view, appliance.key(), error).evidence.code == LEASE_FAILED
}

/// The Lease's phase `Error`, with its own reason or else the Cluster's.
fn failed_lease(appliance: &Appliance, key: &Key, lease: &Lease) -> Finding {
    let reported = if appliance.cluster.error.starts_with(JOB_ERROR) { "" } else { &appliance.cluster.error };
    match [lease.error.as_str(), reported].into_iter().find(|text| !text.is_empty()) {
        Some(reason) => errors::from_outside_cloud(appliance.view, key, reason).or_code(LEASE_FAILED),
        None => Finding::new(LEASE_FAILED, key, "The Lease is in the phase Error."),
    }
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
        return Some(failed_lease(appliance, lease_key, lease));
    }
    if !appliance.is_in(phases::FAILED) {
        return None;
    }
    // The operator marks a Cluster Failed only for a Job or for its Lease, whatever the Lease's words.
    let about_lease = |error: &&str| is_about_lease(appliance, error);
    let handler_error = appliance.handler_error().filter(about_lease);
    let reason = if status_error.is_empty() { handler_error? } else { status_error };
    if appliance.cluster.lease.is_none() && handler_error.is_none() && !about_lease(&reason) {
        return None;
    }
    Some(errors::from_outside_cloud(appliance.view, appliance.key(), reason).or_code(LEASE_FAILED))
}

fn explain_missing_job(appliance: &Appliance, lease: Option<(&Key, &Lease)>) -> Observations {
    let handler_error = appliance.handler_finding().map(|error| error.or_code(JOB_NOT_SCHEDULED));
    let mut findings = Vec::new();
    match lease {
        Some((key, lease)) if lease.has_failed() => findings.push(failed_lease(appliance, key, lease)),
        Some((key, lease)) if !lease.is_active() => {
            let phase = if lease.phase.is_empty() { "it has no phase" } else { lease.phase.as_str() };
            let message = format!("The Lease is not active: {phase}.");
            findings.push(Finding::new(LEASE_FAILED, key, message).routine().basis(Basis::State));
        }
        _ => {}
    }
    // A Lease that was read says more than the handler's complaint about it, which may be out of date.
    let is_news = |error: &Finding| lease.is_none() || error.evidence.code != LEASE_FAILED;
    findings.extend(handler_error.filter(is_news));
    if findings.is_empty() {
        return explain_silent_operator(appliance);
    }
    Observations { findings, ..Observations::default() }
}

/// There is no Job, and the operator does not say why. It is blamed only if it is known to be running.
fn explain_silent_operator(appliance: &Appliance) -> Observations {
    let message = if appliance.has_pending_update() {
        "An update was asked for. azimuth-caas-operator has made no Job for it, and gives no reason."
    } else if appliance.cluster.has_finalizer {
        "azimuth-caas-operator has made no Job, and gives no reason."
    } else {
        "azimuth-caas-operator has never seen this Cluster: it has no finalizer."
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
