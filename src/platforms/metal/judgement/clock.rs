//! When a host's provisioning began. Each lap of a failing deploy resets the host's own times.

use jiff::{SignedDuration, Timestamp};

use super::errors;
use super::host::PROVISIONING;
use crate::core::facts::Object;
use crate::core::judgement::View;
use crate::platforms::metal::facts::host::Host;

/// A deploy that begins this soon after a deprovisioning is another lap of the same attempt.
const SAME_ATTEMPT: SignedDuration = SignedDuration::from_mins(10);
/// A host that changed this long after its inspection had been lying idle.
const IDLE: SignedDuration = SignedDuration::from_hours(24);

pub fn provisioning(
    view: &View,
    object: &Object,
    host: &Host,
    machine: Option<&Object>,
) -> Option<Timestamp> {
    let history = host.history;
    let inspected = history.inspect.end.or(history.register.end);
    // A Machine that has had a Node, or is going, is no sign of when this deploy was asked for.
    let is_waiting =
        |it: &&Object| it.deleted.is_none() && it.openshift_machine().is_some_and(|it| it.node.is_none());
    let claimed = machine.filter(is_waiting).and_then(|it| it.created);
    let first_error = errors::events(view, object, host, Some(PROVISIONING))
        .filter(|note| errors::is_of_deploy(note))
        .filter_map(|note| note.first)
        .min();
    let is_looping = host.failed_deploys > 0 || first_error.is_some() || follows_deprovisioning(host);
    let was_idle = host.updated.zip(inspected).is_some_and(|(at, end)| at.duration_since(end) > IDLE);
    let started = match &*host.state {
        "deprovisioning" if !host.wanted => history.deprovision.start,
        _ if is_looping && host.wanted => {
            let first_try = view.error_log(&object.key).and_then(|notes| notes.first_tried);
            let own = first_try.filter(|at| Some(*at) >= object.created);
            [claimed, first_error, own].into_iter().flatten().min().or(history.provision.start)
        }
        "provisioning" => history.provision.start,
        "deprovisioning" => history.deprovision.start,
        "preparing" | "match profile" if !was_idle => claimed.max(inspected),
        _ if host.error_count > 0 => claimed.max(inspected),
        // An old spare that was just claimed, or given new firmware settings, has no time of its own.
        _ => claimed.or(host.updated),
    };
    started.map(|at| at.max(inspected.unwrap_or(at)))
}

fn follows_deprovisioning(host: &Host) -> bool {
    let times = host.history.deprovision.end.zip(host.history.provision.start);
    times.is_some_and(|(end, start)| start.duration_since(end).abs() < SAME_ATTEMPT)
}
