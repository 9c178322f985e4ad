//! What Ironic knows of a node: as evidence for a host, or as a subject where there are no hosts.

use jiff::{SignedDuration, Timestamp};

use super::PLATFORM;
use crate::core::causes::codes::UNKNOWN;
use crate::core::facts::Key;
use crate::core::facts::store::Coverage;
use crate::core::facts::times::is_after;
use crate::core::judgement::{
    Assessment, Current, DELETION, Finding, Health, Observations, Operation, Progress, StageProgress, View,
    word,
};
use crate::core::report::{Identity, Observation, Sample};
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::facts::ironic::Node;
use crate::platforms::metal::judgement::causes;
use crate::platforms::metal::judgement::stages::{self, INSPECTION, PROVISIONING, REGISTRATION};
use crate::platforms::metal::judgement::typed::Typed;
use crate::platforms::metal::{codes, kinds, metrics, placeholders};

/// A node that is booted for cleaning this long after its stage began has been booted for it before.
const FIRST_BOOT_WITHIN: SignedDuration = SignedDuration::from_mins(10);

/// Finds a host's node by name first, because its id changes when Ironic loses its database. What an unreachable
/// Ironic last said is not used.
pub fn node_of_host<'a>(view: &View<'a>, host: Typed<Host>) -> Option<Typed<'a, Node>> {
    let Key { namespace, name, .. } = host.key();
    let by_name = |name: &str| view.members(kinds::IRONIC_NODE, name, None).into_iter().next();
    let by_id = || view.get(&Key::new(kinds::IRONIC_NODE, "", &host.ironic_id));
    let node = by_name(&format!("{namespace}~{name}")).or_else(by_id).or_else(|| by_name(name))?;
    if *view.coverage(kinds::IRONIC_NODE, "") == Coverage::Stale {
        return None;
    }
    Typed::of(node)
}

/// The host's own error, followed by what its node in Ironic adds to it.
pub fn explain_host(
    view: &View,
    host: Typed<Host>,
    node: Option<Typed<Node>>,
    host_error: Option<Finding>,
    current: Option<Current>,
) -> Observations {
    let Some(node) = node else {
        let mut observations =
            Observations { findings: Vec::from_iter(host_error), ..Observations::default() };
        if !host.ironic_id.is_empty() && *view.coverage(kinds::IRONIC_NODE, "") != Coverage::Complete {
            observations.missing.push("Ironic's view of the node".to_owned());
        }
        return observations;
    };
    let node_finding = finding(view, node, host_error.as_ref(), current.and_then(|current| current.started))
        .map(|finding| causes::below(host.key(), &host.state, finding));
    let host_error = host_error.map(|finding| finding.with(placeholders::IRONIC_NODE, &node.key().name));
    Observations {
        findings: host_error.into_iter().chain(node_finding).collect(),
        missing: Vec::from_iter(hidden_error(&node)),
        symptoms: Vec::from_iter(manual_maintenance(&node)),
        ..Observations::default()
    }
}

/// Assesses a node that has no BareMetalHost.
pub fn assess(view: &View, node: Typed<Node>) -> Assessment {
    let (namespace, name) = node.host_name().unwrap_or(("", &node.name));
    let identity = Identity {
        platform: PLATFORM.name.into(),
        namespace: namespace.into(),
        name: name.into(),
        ..Identity::default()
    };
    let progress = progress(node);

    let info = Sample::new(metrics::HOST_INFO, [word(&node.state.replace(' ', "_")), "", ""], 1);
    let mut observations = Observations { samples: vec![info], ..Observations::default() };
    if progress.current.is_some() || progress.is_degraded() {
        observations.merge(explain_node(view, node));
    }
    Assessment { identity, progress, observations, ..Assessment::default() }
}

fn progress(node: Typed<Node>) -> Progress {
    let first_undone = match node.state.as_str() {
        "enroll" | "verifying" => Some(REGISTRATION),
        "inspecting" | "inspect wait" | "inspect failed" => Some(INSPECTION),
        "cleaning" | "clean wait" | "clean failed" => Some(PROVISIONING),
        "deploying" | "wait call-back" | "deploy failed" => Some(PROVISIONING),
        "adopting" | "adopt failed" => Some(PROVISIONING),
        // Idle, deployed, or in a state that is no part of an install.
        _ => None,
    };
    let completed = stages::completed(&stages::OF_HOST, first_undone);
    let mut stages =
        stages::OF_HOST.map(|stage| StageProgress::untimed(stage, Some(completed.contains(&stage)))).to_vec();

    // In Ironic, `error` is the state of a node whose deletion failed.
    let is_deleting = matches!(node.state.as_str(), "deleting" | "error");
    if is_deleting {
        stages.push(StageProgress::untimed(DELETION, Some(false)));
    }
    let stage = if is_deleting { Some(DELETION) } else { first_undone };
    // Ironic does nothing unasked, so a node that was only enrolled is parked.
    let is_parked = node.state == "enroll" && node.error.is_empty();
    Progress {
        stages,
        current: stage.map(|stage| Current::new(stage, node.state_since.or(node.object.created))),
        health: if stage.is_none() && node.has_fault() {
            Health::Degraded { since: None }
        } else {
            Health::Intact
        },
        has_worked: node.state == "active",
        operation: if matches!(node.state.as_str(), "deploying" | "wait call-back") {
            Some(Operation::Create)
        } else {
            None
        },
        paused: is_parked || node.is_in_manual_maintenance(),
        parked: true,
        ..Progress::default()
    }
}

fn explain_node(view: &View, node: Typed<Node>) -> Observations {
    // baremetal-operator retries the nodes that it made. Nothing retries any other.
    let is_terminal = node.has_failed() && node.host_name().is_none();
    let finding = finding(view, node, None, None).map(|mut finding| {
        finding.evidence.terminal = is_terminal;
        finding
    });
    let error = if node.is_error_hidden { "and Ironic hides its error" } else { "with no error" };
    let message = format!("It is in the state `{}`, {error}.", node.state);
    let fallback = on_node(Finding::new(UNKNOWN, node.key(), message).routine(), node);
    Observations {
        findings: finding.into_iter().chain([fallback]).collect(),
        missing: Vec::from_iter(hidden_error(&node)),
        symptoms: Vec::from_iter(manual_maintenance(&node)),
        ..Observations::default()
    }
}

/// The node's error. With none, and none on its host, a wait for the ramdisk is the finding.
fn finding(
    view: &View,
    node: Typed<Node>,
    host_error: Option<&Finding>,
    stage_started: Option<Timestamp>,
) -> Option<Finding> {
    let finding = match error_text(&node) {
        Some(text) => causes::error(view, &PLATFORM, node.key(), &text),
        None if node.has_failed() && !host_error.is_some_and(Finding::is_error) => failed_without_error(node),
        None if node.waits_for_ramdisk() && host_error.is_none() => wait_for_ramdisk(node, stage_started),
        None => return None,
    };
    let since = match host_error {
        Some(error) if error.evidence.code == finding.evidence.code => error.evidence.since,
        _ if node.has_failed() => node.state_since,
        _ => None,
    };
    Some(on_node(finding.since(since).erasable(), node))
}

/// What a wait for the ramdisk suggests. Ironic is in the same state before the ramdisk calls back and while it works.
fn wait_for_ramdisk(node: Typed<Node>, stage_started: Option<Timestamp>) -> Finding {
    let Node { state, clean_step, last_heartbeat, last_power_change, .. } = node.body;
    let is_cleaning = state == "clean wait";
    let is_running = (last_power_change.is_some() && is_after(*last_heartbeat, *last_power_change))
        || (is_cleaning && !clean_step.is_empty());
    let is_cleaning_again = is_cleaning
        && stage_started.zip(*last_power_change).is_some_and(|(started, booted)| {
            booted.duration_since(started) > FIRST_BOOT_WITHIN && is_after(*last_heartbeat, Some(started))
        });
    let step = if clean_step.is_empty() { String::new() } else { format!(", at the step {clean_step}") };
    let (code, message) = if is_cleaning_again {
        let message = format!(
            "Its ramdisk calls back, yet it has been booted again and is still in `{state}`{step}. \
             baremetal-operator starts a failed cleaning again with no error."
        );
        (codes::CLEANING_FAILED, message)
    } else if is_running {
        (UNKNOWN, format!("Its ramdisk has called back, and it is still in `{state}`{step}."))
    } else {
        (
            codes::HOST_NO_CALLBACK,
            format!("Ironic has powered it on, and is in `{state}` until its ramdisk calls back."),
        )
    };
    Finding::new(code, node.key(), message).routine()
}

fn hidden_error(node: &Node) -> Option<String> {
    let missing = "the node's last_error, which Ironic shows only to its owner and to a reader with `system_scope: all`";
    if node.is_error_hidden { Some(missing.to_owned()) } else { None }
}

fn error_text(node: &Node) -> Option<String> {
    let Node { state, error, fault, maintenance_reason, .. } = node;
    if node.has_fault() {
        Some(format!("{fault}: {maintenance_reason} {error}"))
    } else if error.is_empty() {
        None
    } else if node.has_failed() {
        Some(format!("{state}: {error}"))
    } else {
        Some(error.clone())
    }
}

/// The state still names the step that failed.
fn failed_without_error(node: Typed<Node>) -> Finding {
    let code = match node.state.as_str() {
        "inspect failed" => codes::INSPECTION_FAILED,
        "clean failed" => codes::CLEANING_FAILED,
        "deploy failed" => codes::DEPLOY_FAILED,
        _ => UNKNOWN,
    };
    Finding::new(code, node.key(), format!("The node is in the state `{}`.", node.state))
}

fn manual_maintenance(node: &Node) -> Option<Observation> {
    if !node.is_in_manual_maintenance() {
        return None;
    }
    let message = format!("Somebody put it in maintenance. {}", node.maintenance_reason);
    Some(Observation { object: title(node), message })
}

/// Shows the node by its name, and gives the next steps its UUID.
fn on_node(mut finding: Finding, node: Typed<Node>) -> Finding {
    finding.evidence.object = title(&node);
    finding.with(placeholders::IRONIC_NODE, &node.key().name)
}

fn title(node: &Node) -> String {
    format!("IronicNode/{}", node.name)
}
