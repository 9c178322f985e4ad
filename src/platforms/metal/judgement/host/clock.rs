//! When a host's provisioning began. Each retry of a failing deploy resets the host's own times.

use jiff::{SignedDuration, Timestamp};

use super::errors;
use crate::core::judgement::View;
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::facts::openshift::Machine;
use crate::platforms::metal::judgement::stages::PROVISIONING;
use crate::platforms::metal::judgement::times::{earliest, is_since, latest};
use crate::platforms::metal::judgement::typed::Typed;

/// A deploy that begins this soon after a deprovisioning is a retry.
const RETRY_WITHIN: SignedDuration = SignedDuration::from_mins(10);
/// A host that changed this long after its inspection had been lying idle.
const IDLE_AFTER: SignedDuration = SignedDuration::from_hours(24);

pub fn provisioning_started(
    view: &View,
    host: Typed<Host>,
    machine: Option<Typed<Machine>>,
) -> Option<Timestamp> {
    let history = host.history;
    let inspected = history.inspect.end.or(history.register.end);
    let claimed = machine.and_then(claimed_at);
    let first_error = first_deploy_error(view, host);
    let is_retrying = host.failed_deploys > 0 || first_error.is_some() || follows_deprovisioning(&host);
    let was_idle = host
        .updated
        .zip(inspected)
        .is_some_and(|(updated, inspected)| updated.duration_since(inspected) > IDLE_AFTER);

    let started = match host.state.as_str() {
        _ if is_retrying && host.deploy_requested => {
            earliest([claimed, first_error, first_deploy(view, host)]).or(history.provision.start)
        }
        "provisioning" => history.provision.start,
        "deprovisioning" => history.deprovision.start,
        "preparing" | "match profile" if !was_idle => latest([claimed, inspected]),
        _ if host.error_count > 0 => latest([claimed, inspected]),
        // An old spare that was just claimed, or given new firmware settings, has no time of its own.
        _ => claimed.or(host.updated),
    }?;
    // Provisioning cannot have begun before the inspection ended.
    latest([Some(started), inspected])
}

/// When a Machine asked for this deploy. One that has had a Node, or is being deleted, does not show that.
fn claimed_at(machine: Typed<Machine>) -> Option<Timestamp> {
    if machine.is_deleting() || machine.node.is_some() { None } else { machine.object.created }
}

fn first_deploy_error(view: &View, host: Typed<Host>) -> Option<Timestamp> {
    let events = errors::current_events(view, host, Some(PROVISIONING));
    earliest(events.into_iter().filter(|event| errors::is_about_deploy(event)).map(|event| event.first))
}

/// When the first deploy since the last success began, unless that was of an earlier host with this name.
fn first_deploy(view: &View, host: Typed<Host>) -> Option<Timestamp> {
    let first_tried = view.error_log(host.key())?.first_tried;
    if is_since(first_tried, host.object.created) { first_tried } else { None }
}

fn follows_deprovisioning(host: &Host) -> bool {
    match (host.history.deprovision.end, host.history.provision.start) {
        (Some(deprovisioned), Some(started)) => started.duration_since(deprovisioned).abs() < RETRY_WITHIN,
        _ => false,
    }
}
