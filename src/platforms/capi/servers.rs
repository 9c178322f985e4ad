//! Why a Machine has no server.
//!
//! From CAPO 0.11 everything above the OpenStackServer goes on saying `WaitingForBootstrapData`, whatever is wrong.

use super::errors::{self, Dated};
use super::tree::{Member, Part, Tree};
use super::{NETWORK, REMAINING_ADDONS};
use crate::causes::UNKNOWN;
use crate::facts::capo::Server;
use crate::facts::{Key, Kind, Object};
use crate::platforms::{Assessment, DELETION, Finding, View};

const SERVER_ERROR: &str = "server_error";

pub fn assess(view: &View, tree: &Tree, stage: Option<&str>, out: &mut Assessment) {
    if stage == Some(NETWORK) {
        return;
    }
    let Key { namespace, name, .. } = &tree.object.key;
    let checks = view.members(Kind::MachineHealthCheck, name, Some(namespace));
    for member in &tree.members {
        let awaited = tree.members_of_stage(stage).any(|other| std::ptr::eq(other, member));
        let replaced =
            checks.iter().filter_map(|it| it.health_check()).any(|check| check.covers(member.machine));
        // A refused or broken server is final from 0.11 on, which is when the OpenStackServer came.
        let is_final = |(object, server): &Part<Server>| {
            object.key.kind == Kind::OpenStackServer && server.state == "ERROR"
        };
        let terminal = member.below.iter().any(is_final)
            && !replaced
            && member.object.deleted.or(tree.object.deleted).is_none();
        for mut finding in of_member(view, tree, member) {
            if matches!(stage, None | Some(REMAINING_ADDONS)) && !out.degraded {
                out.symptom(finding.evidence.object, finding.evidence.message);
                continue;
            }
            finding.later_stage = !awaited && !out.degraded;
            finding.evidence.terminal = terminal && finding.evidence.code != UNKNOWN;
            out.findings.push(tree.place(member, finding.erasable()));
        }
    }
    match stage {
        Some(DELETION) => out.findings.extend(left_behind(view, tree)),
        _ => out.findings.extend(tree.pools().flat_map(|(pool, _)| of_predecessors(view, tree, pool, stage))),
    }
}

fn of_member(view: &View, tree: &Tree, member: &Member) -> Vec<Finding> {
    if tree.object.deleted.is_none()
        && let Some((object, condition)) = member.deleted_server()
    {
        return vec![Finding::new("server_missing", &object.key, condition.text()).since(condition.since)];
    }
    let deleted = tree.object.deleted.or(member.object.deleted);
    let mut errors = Vec::new();
    for part @ (object, _) in member.below.iter().rev() {
        errors.extend(
            shown(view, *part, member).into_iter().filter(|error| deleted.is_none() || error.last >= deleted),
        );
        if deleted.is_some() || !member.has_server() {
            errors.extend(errors::noted(
                &object.key,
                view.notes(&object.key),
                deleted.or(tree.object.created),
            ));
        }
    }
    errors.retain(|error| deleted.is_some() || error.code() != "deletion_blocked");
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
        let mut error = errors::shown(view, key, text, condition.since);
        if error.code() == UNKNOWN && matches!(reason, "InstanceStateError" | "InstanceCreateFailed") {
            error.finding.evidence.code = SERVER_ERROR.into();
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

/// The errors of Machines that have been replaced, while their pool still cannot make a server. The name is
/// the only link: the pool's, then at most two generated parts.
fn of_predecessors<'a>(view: &View, tree: &Tree<'a>, pool: &'a Object, stage: Option<&str>) -> Vec<Finding> {
    if tree.members_of(pool).all(Member::has_server) {
        return Vec::new();
    }
    let succeeded =
        tree.members_of(pool).filter(|member| member.has_server()).filter_map(|it| it.object.created).max();
    let prefix = format!("{}-", pool.key.name);
    let generated = |name: &str| {
        let parts: Vec<_> = name[prefix.len()..].split('-').collect();
        parts.len() <= 2 && parts.iter().all(|part| part.len() >= 5)
    };
    let gone = [Kind::OpenStackServer, Kind::OpenStackMachine]
        .into_iter()
        .flat_map(|kind| view.notes_of_the_gone(&Key::new(kind, &pool.key.namespace, &prefix)))
        .filter(|(key, _)| generated(&key.name));
    let errors =
        gone.flat_map(|(key, notes)| errors::noted(key, Some(notes), succeeded.max(tree.object.created)));
    let errors =
        errors.filter(|error| !matches!(error.code(), UNKNOWN | "deletion_blocked" | "server_missing"));
    let later_stage = !tree.members_of_stage(stage).any(|member| member.belongs_to(pool));
    let found = errors::latest(view, errors.collect()).into_iter();
    found.map(|finding| tree.below_cluster(Finding { later_stage, ..finding.elsewhere() })).collect()
}

/// In a deletion, servers whose Machines have gone, and the bastion.
fn left_behind(view: &View, tree: &Tree) -> Vec<Finding> {
    let Key { namespace, name, .. } = &tree.object.key;
    let owned = |object: &&Object| {
        tree.members.iter().flat_map(|it| &it.below).any(|(other, _)| other.key == object.key)
    };
    let all =
        [Kind::OpenStackServer, Kind::OpenStackMachine].map(|kind| view.members(kind, name, Some(namespace)));
    let errors =
        |object: &Object| errors::noted(&object.key, view.notes(&object.key), tree.object.deleted).collect();
    let findings =
        all.into_iter().flatten().filter(|it| !owned(it)).flat_map(|it| errors::latest(view, errors(it)));
    findings.map(|finding| tree.below_cluster(finding)).collect()
}
