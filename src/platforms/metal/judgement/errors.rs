//! What a host and its operator say is wrong. Each retry clears the host's error, and leaves it in an Event.

use super::host::{INSPECTION, PLATFORM, PROVISIONING, REGISTRATION};
use super::told;
use crate::core::causes::codes::{CONTROLLER_DOWN, DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::store::ErrorRecord;
use crate::core::facts::{Object, Origin};
use crate::core::judgement::{DELETION, Draft, Finding, Stage, View, controllers};
use crate::platforms::metal::controllers::BAREMETAL_OPERATOR;
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::placeholders;

/// Errors after which baremetal-operator waits for the host to be edited.
const FINAL_ERRORS: &[&str] =
    &["Unknown BMC type", "Validation error with BMC credentials", "failed to parse BMC address"];
const HARMLESS: &str = "Continuing with hard poweroff";

/// An Event's text begins with its reason.
pub fn is_of_deploy(note: &ErrorRecord) -> bool {
    note.text.starts_with("Provisioning")
}

/// The error Events that still count. One of a step that has since succeeded is history.
pub fn events<'a>(
    view: &View<'a>,
    object: &'a Object,
    host: &'a Host,
    stage: Option<Stage>,
) -> impl Iterator<Item = &'a ErrorRecord> + use<'a> {
    let is_retrying = host.error_count > 0;
    let is_current = move |note: &&ErrorRecord| {
        let begins = |reason| note.text.starts_with(reason);
        if stage == Some(DELETION) {
            note.last >= object.deleted
        } else if is_of_deploy(note) {
            // Each lap resets the count of errors.
            stage == Some(PROVISIONING) && (host.wanted || note.last >= host.history.deprovision.start)
        } else if begins("Preparation") {
            is_retrying && host.state == "preparing"
        } else if begins("Inspection") {
            is_retrying && stage == Some(INSPECTION)
        } else if begins("Registration") || begins("BMCCredential") {
            is_retrying && stage == Some(REGISTRATION)
        } else {
            is_retrying
        }
    };
    let notes = view.error_log(&object.key).into_iter().flat_map(|notes| &notes.errors);
    notes
        .filter(|note| note.origin == Origin::Event && !note.text.contains(HARMLESS))
        .filter(move |note| note.last >= object.created)
        .filter(is_current)
}

pub fn is_faulty(host: &Host) -> bool {
    !host.error_type.is_empty() && !host.error.contains(HARMLESS)
}

/// The error that the host shows now. That of the retry limit only hides the real one.
pub fn shown(view: &View, object: &Object, host: &Host) -> Option<Finding> {
    let is_telling = !host.error.is_empty() && !host.hit_retry_limit() && !host.error.contains(HARMLESS);
    is_telling
        .then(|| told(view, PLATFORM.name, &object.key, &format!("{}: {}", host.error_type, host.error)))
}

/// The host's own error or, between retries, that of its newest Event.
pub fn of_host(view: &View, object: &Object, host: &Host, stage: Option<Stage>) -> Option<Finding> {
    let key = &object.key;
    let events = || events(view, object, host, stage);
    let remembered = || {
        let note = events().max_by_key(|note| note.last)?;
        Some(Finding::new(note.code.unwrap_or(UNKNOWN), key, &note.text).detail(&note.detail))
    };
    let limit = || host.hit_retry_limit().then(|| Finding::new(UNKNOWN, key, &host.error));
    let finding = shown(view, object, host).or_else(remembered).or_else(limit)?;

    let same = events().filter(|note| note.code == Some(finding.evidence.code));
    // A host with no stage left has no other time to date its fault from.
    let since = same.filter_map(|note| note.first).min().or(host.updated.filter(|_| stage.is_none()));
    let gave_up = host.hit_retry_limit() || FINAL_ERRORS.iter().any(|words| host.error.contains(words));
    let mut finding = finding.since(since).erasable();
    finding.evidence.terminal = gave_up && stage != Some(DELETION);
    Some(finding)
}

/// When Ironic is down the operator writes nothing to the host, and says so only in its log.
pub fn of_operator(view: &View, object: &Object, host: &Host, stage: Option<Stage>, out: &mut Draft) {
    let (key, controller) = (&object.key, BAREMETAL_OPERATOR);
    let mut notes = view.error_log(key).into_iter().flat_map(|notes| &notes.errors);
    let waiting = notes.find(|note| note.origin == Origin::Log && note.last >= host.updated);
    out.observations
        .findings
        .extend(waiting.map(|note| told(view, PLATFORM.name, key, &note.text).since(note.first).erasable()));
    if stage.is_some() {
        out.observations
            .findings
            .extend(controllers::findings(view, controller).filter(|it| it.evidence.code == CONTROLLER_DOWN));
    }
    let (code, message) = match stage {
        Some(DELETION) => {
            (DELETION_BLOCKED, format!("Its finalizer is still there, in the state `{}`.", host.state))
        }
        _ if !host.has_status && waiting.is_none() => {
            (CONTROLLER_DOWN, "It has no status: no operator has looked at it.".to_owned())
        }
        Some(PROVISIONING) if host.wanted && !host.online => {
            (UNKNOWN, "It is wanted, but spec.online is false, so it is not deployed.".to_owned())
        }
        _ => (UNKNOWN, format!("It is in the state `{}`, with no error on record.", host.state)),
    };
    out.observations.findings.push(Finding::new(code, key, message).routine());
    name_operator(view, &key.namespace, out);
    out.observations.missing.extend(controllers::missing_log(view, controller));
}

/// Where its Deployment was not seen, the hosts' namespace tells OpenShift's from upstream's.
pub fn name_operator(view: &View, hosts_namespace: &str, out: &mut Draft) {
    let controller = BAREMETAL_OPERATOR;
    let (namespace, name) = match controllers::address(view, controller) {
        (namespace, _)
            if namespace == controller.default_namespace() && hosts_namespace == super::MACHINE_API =>
        {
            (super::MACHINE_API, "metal3-baremetal-operator")
        }
        (namespace, name) if name == controller.name() => {
            (namespace, "baremetal-operator-controller-manager")
        }
        found => found,
    };
    out.observations.set(placeholders::CONTROLLER, name);
    out.observations.set(placeholders::CONTROLLER_NAMESPACE, namespace);
}
