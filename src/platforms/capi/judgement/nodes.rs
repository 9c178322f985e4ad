//! Why a running server is not a Ready node, as far as the management cluster shows it.

use std::time::Duration;

use super::tree::{Member, Tree};
use super::{ESSENTIAL_ADDONS, FIRST_CONTROL_PLANE, NETWORK, history};
use crate::core::facts::store::ErrorRecord;
use crate::core::judgement::{DELETION, Draft, Finding, Stage, View};
use crate::platforms::capi::codes::{
    API_SERVER_UNREACHABLE, CNI_NOT_READY, DRAIN_BLOCKED, NODE_NOT_JOINED, NODE_NOT_READY,
};

/// Cluster API logs a failed connection twice a minute, and nothing for a good one.
const RECONNECT: Duration = Duration::from_secs(300);
/// An ordinary drain is over within this time, which is also the charts' limit for one.
const DRAIN: Duration = Duration::from_mins(5);

pub fn is_cni_message(text: &str) -> bool {
    ["NetworkPluginNotReady", "cni plugin not initialized", "cni config uninitialized"]
        .iter()
        .any(|it| text.contains(it))
}

pub fn assess(view: &View, tree: &Tree, stage: Option<Stage>, out: &mut Draft) {
    if matches!(stage, Some(NETWORK | DELETION)) {
        return;
    }
    if stage == Some(FIRST_CONTROL_PLANE) || is_cut_off(view, tree) {
        // What the Machines say of their nodes is stale now.
        out.observations.findings.extend(unreachable(view, tree, stage));
    } else {
        for member in tree.members_of_stage(stage) {
            let finding = match member.object.deleted {
                Some(deleted) => draining(member).filter(|_| view.has_passed(deleted, DRAIN)),
                None => of_member(tree, member, stage),
            };
            out.observations.findings.extend(finding.map(|finding| tree.place(member, finding)));
        }
    }
    if history::is_remediating(view, tree) {
        out.observations.symptom(
            "MachineHealthCheck",
            "Machines are being replaced. That follows from the fault, and hides it at each turn.",
        );
    }
}

fn failed_connection<'a>(view: &View<'a>, tree: &Tree) -> Option<&'a ErrorRecord> {
    let objects = [tree.object].into_iter().chain(tree.control_plane.map(|(object, _)| object));
    let notes = objects.filter_map(|object| view.error_log(&object.key)).flat_map(|notes| &notes.errors);
    let failures = notes.filter(|note| note.code == Some(API_SERVER_UNREACHABLE));
    failures.filter(|note| note.last >= tree.object.created).max_by_key(|note| note.last)
}

/// Before Cluster API 1.9 there is no probe, and only the log tells, or that no Node can be inspected.
pub fn is_cut_off(view: &View, tree: &Tree) -> bool {
    let last_contact = tree.members.iter().filter_map(Member::ready_since).max().max(tree.initialized_at());
    let logged = || {
        let last = failed_connection(view, tree).and_then(|note| note.last);
        last > last_contact && last.is_some_and(|last| !view.has_passed(last, RECONNECT))
    };
    tree.lost_connection().is_some() || tree.object.conditions.old && (sees_no_node(tree) || logged())
}

fn sees_no_node(tree: &Tree) -> bool {
    let mut joined = tree.members.iter().filter(|member| member.machine.node.is_some()).peekable();
    let unseen =
        |member: &Member| member.node_condition().is_some_and(|it| it.reason == "NodeInspectionFailed");
    joined.peek().is_some() && joined.all(unseen)
}

fn unreachable(view: &View, tree: &Tree, stage: Option<Stage>) -> Option<Finding> {
    let starting = stage == Some(FIRST_CONTROL_PLANE);
    let running = tree.members.iter().find(|member| member.machine.control_plane && member.has_server());
    if starting && running.is_none() {
        return None;
    }
    let probe = tree.lost_connection();
    let message = match (failed_connection(view, tree), probe) {
        (Some(note), _) => note.text.as_str(),
        (None, Some(probe)) => probe.text(),
        (None, None) if starting => "The server is running, but the control plane has never answered.",
        (None, None) => "Cluster API cannot read any of the cluster's Nodes.",
    };
    let object = running.filter(|_| starting).map_or(tree.object, |member| member.object);
    let finding = Finding::new(API_SERVER_UNREACHABLE, &object.key, message)
        .since(probe.and_then(|probe| probe.since()));
    let finding = Finding { erasable: starting, routine: starting, ..finding };
    Some(match running {
        Some(member) => tree.place(member, finding),
        None => finding,
    })
}

fn draining(member: &Member) -> Option<Finding> {
    let conditions = &member.object.conditions;
    let new = conditions
        .when_true("Deleting")
        .filter(|it| matches!(&*it.reason, "DrainingNode" | "WaitingForVolumeDetach"));
    let blocked = new
        .or(conditions.when_false("DrainingSucceeded"))
        .or(conditions.when_false("VolumeDetachSucceeded"))?;
    Some(Finding::new(DRAIN_BLOCKED, &member.object.key, blocked.text()).since(member.object.deleted))
}

fn of_member(tree: &Tree, member: &Member, stage: Option<Stage>) -> Option<Finding> {
    let key = &member.object.key;
    if member.is_ready() || !member.has_server() || member.deleted_server().is_some() {
        return None;
    }
    let node = member.node_condition();
    let Some(node) = node.filter(|_| member.machine.node.is_some()) else {
        let said = node.map(|it| &*it.message).filter(|message| !message.is_empty());
        let message = said.unwrap_or("Its server is running, but no Node has been matched to it.");
        return Some(Finding::new(NODE_NOT_JOINED, key, message).erasable().routine());
    };
    // The old condition does not quote the kubelet. A node that reports, and is not Ready like all the others,
    // lacks its network.
    let all_unready = member.object.conditions.old
        && !node.message.contains("Unknown")
        && node.reason == "NodeConditionsFailed"
        && !tree.members.iter().any(Member::is_ready);
    let cni = stage == Some(ESSENTIAL_ADDONS) && (is_cni_message(&node.message) || all_unready);
    let finding =
        Finding::new(if cni { CNI_NOT_READY } else { NODE_NOT_READY }, key, node.text()).since(node.since());
    Some(Finding { routine: is_cni_message(&node.message) || all_unready, ..finding.erasable() })
}
