//! Why a Machine has no server.
//!
//! From CAPO 0.11 everything above the OpenStackServer goes on saying `WaitingForBootstrapData`, whatever is wrong.

use jiff::Timestamp;

use super::errors::{self, Dated};
use super::history::{Past, past};
use super::tree::{Member, Part, Tree};
use super::{NETWORK, REMAINING_ADDONS};
use crate::core::causes::codes::{DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::{Key, Object};
use crate::core::judgement::{DELETION, Draft, Finding, Stage, View};
use crate::platforms::capi::codes::{SERVER_ERROR, SERVER_MISSING};
use crate::platforms::capi::facts::capo::Server;
use crate::platforms::capi::kinds;

pub fn assess(view: &View, tree: &Tree, stage: Option<Stage>, out: &mut Draft) {
    if stage == Some(NETWORK) {
        return;
    }
    let mut unexplained = Vec::new();
    for member in &tree.members {
        let findings = of_member(view, tree, member);
        if !member.has_server() && findings.iter().all(|finding| finding.evidence.code == UNKNOWN) {
            unexplained.push(member);
        }
        // Credentials can die under a Machine that needs nothing more from the cloud.
        let working = member.is_ready() && member.object.deleted.or(tree.object.deleted).is_none();
        let harmless = !out.degraded && (working || matches!(stage, None | Some(REMAINING_ADDONS)));
        for mut finding in findings {
            if harmless {
                out.observations.symptom(finding.evidence.object, finding.evidence.message);
                continue;
            }
            finding.later_stage = !member.is_awaited_in(stage) && !out.degraded;
            finding.evidence.terminal = finding.evidence.code != UNKNOWN && is_final(view, tree, member);
            out.observations.findings.push(tree.place(member, finding.erasable()));
        }
    }
    if stage == Some(DELETION) {
        return out.observations.findings.extend(left_behind(view, tree));
    }
    // On a working cluster, what stopped an earlier scale-up says nothing about this one.
    let began = out.current.and_then(|it| it.started).filter(|_| past(view, tree) == Past::Worked);
    for (pool, _) in tree.pools() {
        let Some(member) = unexplained.iter().find(|member| member.belongs_to(pool)) else { continue };
        let later_stage = !member.is_awaited_in(stage);
        let found = of_predecessors(view, tree, pool, began).into_iter();
        out.observations
            .findings
            .extend(found.map(|it| tree.below_cluster(Finding { later_stage, ..it.elsewhere() })));
    }
}

/// From 0.11 on, which is when the OpenStackServer came, only a new Machine tries a refused or broken server again.
fn is_final(view: &View, tree: &Tree, member: &Member) -> bool {
    let Key { namespace, name, .. } = &tree.object.key;
    let broken = |(object, server): &Part<Server>| {
        object.key.kind == kinds::OPENSTACK_SERVER && server.state == "ERROR"
    };
    let checks = view.members(kinds::MACHINE_HEALTH_CHECK, name, Some(namespace));
    let replaced = checks.iter().filter_map(|it| it.health_check()).any(|check| check.covers(member.machine));
    member.below.iter().any(broken) && !replaced && member.object.deleted.or(tree.object.deleted).is_none()
}

fn of_member(view: &View, tree: &Tree, member: &Member) -> Vec<Finding> {
    if tree.object.deleted.is_none()
        && let Some((object, condition)) = member.deleted_server()
    {
        return vec![Finding::new(SERVER_MISSING, &object.key, condition.text()).since(condition.since())];
    }
    let going = tree.object.deleted.or(member.object.deleted);
    // Why a Machine that is being replaced got no server still explains its pool.
    let from = tree.object.deleted.or(member.object.deleted.filter(|_| member.has_server()));
    let mut errors = Vec::new();
    for part @ (object, _) in member.below.iter().rev() {
        errors.extend(shown(view, *part, member).into_iter().filter(|error| error.last >= from));
        if going.is_some() || !member.has_server() {
            errors.extend(errors::noted(
                &object.key,
                view.error_log(&object.key),
                from.or(tree.object.created),
            ));
        }
    }
    errors.retain(|error| going.is_some() || error.code() != DELETION_BLOCKED);
    errors::latest(view, errors)
}

/// The errors in the status of an OpenStackMachine or OpenStackServer.
fn shown(view: &View, (object, server): Part<Server>, member: &Member) -> Vec<Dated> {
    let key = &object.key;
    let mut errors = Vec::new();
    for condition in object.conditions.iter().filter(|it| it.is_false() && it.is_abnormal()) {
        let reason = condition.reason.as_str();
        if reason.starts_with("Waiting") || reason == "InstanceNotReady" {
            continue;
        }
        let text = match &*condition.message {
            "" if reason == "InstanceStateError" => "The server is in ERROR state.",
            "" => continue,
            message => message,
        };
        let mut error = errors::shown(view, key, text, condition.since());
        if error.code() == UNKNOWN && matches!(reason, "InstanceStateError" | "InstanceCreateFailed") {
            error.finding.evidence.code = SERVER_ERROR;
        }
        errors.push(error);
    }
    if errors.is_empty() && !member.has_server() {
        errors.extend(server.failure.iter().map(|text| errors::shown(view, key, text, None)));
    }
    if server.state == "ERROR" && errors.iter().all(|error| error.code() == UNKNOWN) {
        errors.push(errors::shown(view, key, "The server is in ERROR state.", None));
    }
    errors
}

/// The errors of Machines that have been replaced, for a pool whose new Machine has no server and no error yet.
/// The name is the only link: the pool's, then at most two generated parts.
fn of_predecessors<'a>(
    view: &View,
    tree: &Tree<'a>,
    pool: &'a Object,
    from: Option<Timestamp>,
) -> Vec<Finding> {
    let succeeded =
        tree.members_of(pool).filter(|member| member.has_server()).filter_map(|it| it.object.created).max();
    let prefix = format!("{}-", pool.key.name);
    let generated = |name: &str| {
        let parts: Vec<_> = name[prefix.len()..].split('-').collect();
        parts.len() <= 2 && parts.iter().all(|part| part.len() >= 5)
    };
    let gone = [kinds::OPENSTACK_SERVER, kinds::OPENSTACK_MACHINE]
        .into_iter()
        .flat_map(|kind| view.orphaned_errors(&Key::new(kind, &pool.key.namespace, &prefix)))
        .filter(|(key, _)| generated(&key.name));
    let from = from.max(succeeded).max(tree.object.created);
    let errors = gone.flat_map(|(key, notes)| errors::noted(key, Some(notes), from));
    let errors = errors.filter(|error| !matches!(error.code(), UNKNOWN | DELETION_BLOCKED | SERVER_MISSING));
    errors::latest(view, errors.collect())
}

/// In a deletion, servers whose Machines have gone, and the bastion.
fn left_behind(view: &View, tree: &Tree) -> Vec<Finding> {
    let Key { namespace, name, .. } = &tree.object.key;
    let owned = |object: &&Object| {
        tree.members.iter().flat_map(|it| &it.below).any(|(other, _)| other.key == object.key)
    };
    let all = [kinds::OPENSTACK_SERVER, kinds::OPENSTACK_MACHINE]
        .map(|kind| view.members(kind, name, Some(namespace)));
    let errors = |object: &Object| {
        errors::noted(&object.key, view.error_log(&object.key), tree.object.deleted).collect()
    };
    let findings =
        all.into_iter().flatten().filter(|it| !owned(it)).flat_map(|it| errors::latest(view, errors(it)));
    findings.map(|finding| tree.below_cluster(finding)).collect()
}
