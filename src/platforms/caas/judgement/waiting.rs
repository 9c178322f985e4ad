//! A Cluster with no Job yet. It waits for the operator, and perhaps for a Lease.

use std::time::Duration;

use jiff::Timestamp;

use super::stages::{self, JobStage, Position};
use super::{Appliance, PLATFORM, install, operator};
use crate::core::causes::ErrorSource;
use crate::core::causes::codes::UNKNOWN;
use crate::core::facts::Key;
use crate::core::judgement::{Draft, Finding, controllers};
use crate::platforms::caas::codes::{JOB_NOT_SCHEDULED, LEASE_FAILED};
use crate::platforms::caas::controllers::CAAS_OPERATOR;
use crate::platforms::caas::facts::Lease;
use crate::platforms::caas::kinds;

fn lease<'a>(appliance: &Appliance<'a>) -> Option<(&'a Key, &'a Lease)> {
    let name = appliance.cluster.lease.as_ref()?;
    let object = appliance.view.get(&Key::new(kinds::CAAS_LEASE, &appliance.object.key.namespace, name))?;
    Some((&object.key, object.lease()?))
}

fn is_about_lease(appliance: &Appliance, text: &str) -> bool {
    let told = appliance.view.catalogue.classify(text, ErrorSource::Platform(PLATFORM.name));
    told.is_some_and(|(cause, _)| cause.code == LEASE_FAILED)
}

/// A booking is not late before it starts.
pub fn start(appliance: &Appliance) -> Option<Timestamp> {
    appliance.object.created.max(lease(appliance).and_then(|(_, lease)| lease.starts))
}

/// Returns whether the reservation was refused, which nothing tries again.
pub fn lease_refused(appliance: &Appliance, out: &mut Draft) -> bool {
    let (key, error) = (&appliance.object.key, appliance.cluster.error.as_str());
    // A Lease can go wrong long after the Job has run.
    let has_run = appliance.is_in("Configuring") || error.starts_with("Failed to ");
    let mut finding = match lease(appliance) {
        _ if has_run => return false,
        Some((key, lease)) if lease.phase == "Error" => {
            let said = [lease.error.as_str(), error].into_iter().find(|text| !text.is_empty());
            Finding::new(LEASE_FAILED, key, said.unwrap_or("The Lease is in the phase Error."))
        }
        _ if !appliance.is_in("Failed") => return false,
        _ if is_about_lease(appliance, error) => Finding::new(LEASE_FAILED, key, error),
        _ => match appliance.complaint().filter(|text| is_about_lease(appliance, text)) {
            Some(complaint) => {
                Finding::new(LEASE_FAILED, key, if error.is_empty() { complaint } else { error })
            }
            None => return false,
        },
    };
    finding.evidence.terminal = true;
    out.observations.findings.push(finding);
    let started = start(appliance).filter(|at| *at <= appliance.view.now).or(appliance.object.created);
    stages::place(Position::In(JobStage::Scheduled), [started, None, None, None], out);
    true
}

pub fn for_job(appliance: &Appliance, out: &mut Draft) {
    let (view, key) = (appliance.view, &appliance.object.key);
    let is_update = appliance.is_in("Configuring");
    let lease = lease(appliance).filter(|_| !is_update);
    let needs_lease = appliance.cluster.lease.is_some() && !is_update;
    if needs_lease && !appliance.has_all(kinds::CAAS_LEASE, out) && lease.is_none() {
        // It may be a booking for next week.
        let is_past_lease = appliance.complaint().is_some_and(|text| !is_about_lease(appliance, text));
        if !is_past_lease && operator::down(view).is_none() {
            return stages::place(Position::Unknown, Default::default(), out);
        }
    }
    let handler = appliance.cluster.handler.as_ref();
    let started = if is_update { handler.and_then(|it| it.started) } else { start(appliance) };
    stages::place(Position::In(JobStage::Scheduled), [started, None, None, None], out);
    out.milestone.goal = install::goal(lease.and_then(|(_, lease)| lease.starts));
    if started.is_some_and(|at| !view.has_passed(at, Duration::ZERO)) && lease.is_some() {
        out.observations.activity = "the wait for its booking to start".to_owned();
        return;
    }

    out.observations.findings.extend(operator::down(view));
    let finding = match (lease, appliance.complaint()) {
        (Some((key, lease)), _) if lease.phase != "Active" => {
            let phase = if lease.phase.is_empty() { "it has no phase" } else { &lease.phase };
            Finding::new(LEASE_FAILED, key, format!("The Lease is not active: {phase}.")).routine()
        }
        (None, Some(complaint)) if is_about_lease(appliance, complaint) => {
            Finding::new(LEASE_FAILED, key, complaint)
        }
        (_, Some(complaint)) => Finding::new(JOB_NOT_SCHEDULED, key, complaint),
        (_, None) => silence(appliance, out).routine(),
    };
    out.observations.findings.push(finding);
}

/// No Job, and no word from the operator on why.
fn silence(appliance: &Appliance, out: &mut Draft) -> Finding {
    let message = match appliance.cluster.adopted {
        true => "The operator has made no Job, and gives no reason.",
        false => "The operator has never seen this Cluster: it has no finalizer.",
    };
    let is_up = operator::is_up(appliance.view);
    if is_up.is_none() {
        out.observations.missing.push(format!("the Deployment {}", CAAS_OPERATOR.name()));
    }
    out.observations.missing.extend(controllers::missing_log(appliance.view, CAAS_OPERATOR));
    Finding::new(
        if is_up == Some(true) { JOB_NOT_SCHEDULED } else { UNKNOWN },
        &appliance.object.key,
        message,
    )
}
