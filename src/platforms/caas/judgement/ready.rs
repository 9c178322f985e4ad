//! A Ready Cluster with no update waiting. It is in the stage `reconcile` while a handler keeps failing on it.

use jiff::Timestamp;

use super::appliance::Appliance;
use super::{errors, goal, operator};
use crate::core::causes::codes::UNKNOWN;
use crate::core::judgement::controllers::{self, LONGEST_RETRY};
use crate::core::judgement::{
    Current, FailingRun, Finding, Milestone, Observations, Progress, RECONCILE, View,
};
use crate::core::scrub::before_quoted_object;
use crate::platforms::caas::controllers::CAAS_OPERATOR;
use crate::platforms::caas::facts::cluster::Handler;
use crate::platforms::caas::facts::happened_since;

/// The stage `reconcile` and what explains it. `None` if the operator is not failing on the Cluster.
pub fn failing_reconcile(appliance: &Appliance) -> Option<(Progress, Observations)> {
    let last_success = || appliance.view.error_log(appliance.key()).and_then(|log| log.succeeded);
    let ((failing_since, finding), fresh_start) = match &appliance.cluster.handler {
        Some(handler) => (from_annotation(appliance, handler)?, handler.started),
        None => (from_log(appliance)?, last_success()),
    };
    // The operator wrote the heartbeat when it marked the Cluster Ready, which was a success.
    let failing_since = failing_since.map(|since| since.max(appliance.cluster.heartbeat.unwrap_or(since)));

    let mut observations = Observations::default();
    if !finding.is_error() {
        observations.missing.extend(controllers::missing_log(appliance.view, CAAS_OPERATOR));
    }
    observations.findings.extend(operator::down(appliance.view));
    observations.findings.push(finding.since(failing_since));
    let milestone = Milestone { reached: 0, goal: goal::of_reconcile(fresh_start) };
    let current = Some(Current::reconcile(failing_since));
    Some((Progress { current, milestone, ..Progress::default() }, observations))
}

/// kopf drops its record of a handler when that succeeds, so the record's start is that of an unbroken run of errors.
fn from_annotation(appliance: &Appliance, handler: &Handler) -> Option<(Option<Timestamp>, Finding)> {
    let finding = match appliance.handler_finding() {
        Some(error) if appliance.view.catalogue.is_noise(&error.evidence.message) => return None,
        Some(error) => error,
        // Some exceptions, such as a timeout, have no text.
        None if handler.message.is_empty() && handler.failed_tries > 0 => Finding::new(
            UNKNOWN,
            appliance.key(),
            "A handler of azimuth-caas-operator keeps failing, and gives no reason.",
        ),
        None => return None,
    };
    Some((handler.started, finding))
}

/// A timer leaves no annotation, so only the log shows that it fails.
fn from_log(appliance: &Appliance) -> Option<(Option<Timestamp>, Finding)> {
    let view = appliance.view;
    let since_ready =
        || appliance.logged_errors().filter(|error| happened_since(error.last, appliance.cluster.heartbeat));
    let run = FailingRun::of(since_ready())?;
    if !run.goes_on(view) && !is_silenced_by_outage(view) {
        return None;
    }
    let newest = since_ready().max_by_key(|error| error.last)?;
    Some((
        Some(run.start),
        errors::from_outside_cloud(view, appliance.key(), before_quoted_object(&newest.text)),
    ))
}

/// An incident does not end while the operator is down, or before it has had time to try again.
fn is_silenced_by_outage(view: &View) -> bool {
    let was_stuck = view.earlier.is_some_and(|earlier| earlier.stage.as_deref() == Some(RECONCILE.name()));
    let has_just_returned =
        || operator::up_since(view).is_some_and(|since| !view.has_passed(since, LONGEST_RETRY));
    was_stuck && (operator::is_up(view) == Some(false) || has_just_returned())
}
