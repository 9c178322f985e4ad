//! Which stages are done, when each began, and whether the cluster has lost what it had.
//!
//! Health checks keep replacing a broken cluster's Machines, so no first install takes a clock from one.

use jiff::{SignedDuration, Timestamp};

use super::tree::{Member, Part, Tree};
use super::{ESSENTIAL_ADDONS, FIRST_CONTROL_PLANE, NETWORK, REMAINING_ADDONS, REMAINING_NODES};
use crate::facts::capi::{Pool, Total};
use crate::facts::store::Coverage;
use crate::facts::{Condition, Kind, Object, Status};
use crate::platforms::{Assessment, Current, DELETION, StageProgress, UPGRADE, View};

/// A node that turns not Ready this long after it joined had been Ready in between.
const SETTLED: SignedDuration = SignedDuration::from_mins(10);
/// Nodes that turned Ready later than this after initialisation are replacements, or have flapped.
const FIRST_INSTALL: SignedDuration = SignedDuration::from_hours(3);
/// Conditions that one event moves are written this close together.
const TOGETHER: SignedDuration = SignedDuration::from_mins(1);

/// What one snapshot, and memory, say about whether the cluster ever worked.
#[derive(Clone, Copy, PartialEq)]
pub enum Past {
    Worked,
    NeverWorked,
    /// The old conditions do not tell.
    Unclear,
}

pub fn past(view: &View, tree: &Tree) -> Past {
    match tree.object.conditions.get("Available") {
        _ if view.was_ready => Past::Worked,
        _ if !tree.is_initialized() => Past::NeverWorked,
        Some(available) if available.is_true() || outage(tree).is_some() => Past::Worked,
        Some(available) if available.is_false() => Past::NeverWorked,
        _ => Past::Unclear,
    }
}

/// `Available` is False from creation until the cluster first works, so a later time means that it did.
fn outage(tree: &Tree) -> Option<Timestamp> {
    let since = tree.object.conditions.when_false("Available")?.since?;
    (since > tree.initialized_at()?).then_some(since)
}

pub fn assess(view: &View, tree: &Tree, out: &mut Assessment) {
    let past = past(view, tree);
    let lost: Vec<_> = tree.members.iter().filter_map(|member| lost_since(member, past)).collect();
    let first_node = has_ready_control_plane(view, tree);
    let complete = [
        Some(tree.cluster.infrastructure_ready || tree.is_initialized()),
        Some(tree.is_initialized()),
        both(first_node, addons_done(view, tree, ESSENTIAL_ADDONS)),
        both(pools_full(view, tree), Some(lost.is_empty())),
        addons_done(view, tree, REMAINING_ADDONS),
    ];
    let starts = first_install_starts(tree);
    out.stages = progress(complete, starts);

    if tree.object.deleted.is_some() {
        return add(out, Current { stage: DELETION, started: tree.object.deleted, progressed: None });
    }
    let rolling = tree.object.conditions.when_true("RollingOut").is_some() || tree.pools().any(is_rolling);
    if rolling && (past == Past::Worked || past == Past::Unclear && first_node == Some(true)) {
        out.stages.iter_mut().for_each(|stage| stage.complete = Some(true));
        return add(out, upgrade(view, tree));
    }

    if let Some(index) = complete.iter().position(|done| *done == Some(false)) {
        let stage = out.stages[index].name;
        let usual = starts[..=index].iter().rev().find_map(|start| *start);
        let started = match stage {
            REMAINING_NODES => nodes_clock(view, tree, past, usual),
            ESSENTIAL_ADDONS | REMAINING_ADDONS if first_node != Some(false) => {
                addons_clock(tree, stage, usual)
            }
            _ => usual,
        };
        out.current = Some(Current { stage, started, progressed: resumed(tree.object) });
    }

    let stage = out.current.map(|current| current.stage);
    let outage = outage(tree);
    // A scale-up ends `Available` too. It differs from a repair in that no Machine was marked unhealthy.
    let scaling = stage == Some(REMAINING_NODES)
        && !outage.is_some_and(|since| is_remediating(view, tree, Some(since)));
    let cut_off = tree.lost_connection().filter(|_| past == Past::Worked);
    let unavailable = outage.is_some() && !scaling || past == Past::Worked && first_node == Some(false);
    out.degraded = !lost.is_empty() || cut_off.is_some() || unavailable;
    if out.degraded {
        let since = lost.into_iter().flatten().chain(cut_off.and_then(|probe| probe.since)).min();
        out.degraded_since = since.or(outage);
    }
}

fn add(out: &mut Assessment, current: Current) {
    out.stages.push(StageProgress {
        name: current.stage,
        complete: Some(false),
        started: None,
        finished: None,
    });
    out.current = Some(current);
}

fn both(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(false) || other == Some(false) { Some(false) } else { one.and(other) }
}

/// When each stage begins in a first install, as far as the conditions show.
fn first_install_starts(tree: &Tree) -> [Option<Timestamp>; 5] {
    let plane = tree.members.iter().filter(|member| member.machine.control_plane);
    [
        tree.object.created,
        tree.object.conditions.true_since("InfrastructureReady"),
        tree.initialized_at(),
        plane.filter_map(Member::ready_since).min(),
        tree.members.iter().filter_map(Member::ready_since).max(),
    ]
}

/// Each stage ends where the next begins. Times that have moved since the install are left out.
fn progress(complete: [Option<bool>; 5], mut starts: [Option<Timestamp>; 5]) -> Vec<StageProgress> {
    let initialized = starts[2];
    starts[1] = starts[1].filter(|built| initialized.is_none_or(|at| *built <= at));
    for start in &mut starts[3..] {
        *start = start.filter(|ready| initialized.is_some_and(|at| ready.duration_since(at) < FIRST_INSTALL));
    }
    let names = [NETWORK, FIRST_CONTROL_PLANE, ESSENTIAL_ADDONS, REMAINING_NODES, REMAINING_ADDONS];
    let stage = |(index, name): (usize, &'static str)| {
        // With no addons the last stage is done from the start, which would show as progress.
        let complete = if complete[..index].contains(&Some(false)) { Some(false) } else { complete[index] };
        let finished = starts.get(index + 1).copied().flatten().filter(|end| Some(*end) >= starts[index]);
        let done = complete == Some(true);
        StageProgress {
            name,
            complete,
            started: starts[index].filter(|_| done),
            finished: finished.filter(|_| done),
        }
    };
    names.into_iter().enumerate().map(stage).collect()
}

fn is_true(tree: &Tree, names: &[&str]) -> Option<bool> {
    names.iter().find_map(|name| tree.object.conditions.get(name)).map(Condition::is_true)
}

fn is_listed(view: &View, tree: &Tree, kind: Kind) -> bool {
    matches!(
        view.coverage(kind, &tree.object.key.namespace),
        Coverage::Complete | Coverage::NotInstalled | Coverage::Stale
    )
}

fn has_ready_control_plane(view: &View, tree: &Tree) -> Option<bool> {
    let mut plane = tree.members.iter().filter(|member| member.machine.control_plane).peekable();
    if plane.peek().is_some() {
        return Some(plane.any(Member::is_ready));
    }
    if let Some((_, pool)) = tree.control_plane {
        return Some(pool.ready > 0);
    }
    // A hosted control plane has no Machines.
    let said = is_true(tree, &["ControlPlaneAvailable", "ControlPlaneReady", "Available", "Ready"]);
    let counted = tree.cluster.control_plane_total.filter(|total| total.desired_replicas > 0);
    let seen = is_listed(view, tree, Kind::Machine).then(|| tree.members.iter().any(Member::is_ready));
    counted.map(|total| total.ready_replicas > 0).or(said).or(seen)
}

fn pools_full(view: &View, tree: &Tree) -> Option<bool> {
    let full = |total: Total| total.ready_replicas >= total.desired_replicas;
    let plane = match tree.control_plane {
        Some(_) => Some(true),
        None => tree
            .cluster
            .control_plane_total
            .map(full)
            .or(is_true(tree, &["ControlPlaneAvailable", "ControlPlaneReady"])),
    };
    // Only the Cluster's own total counts machine pools.
    let workers = match tree.cluster.worker_total {
        _ if !tree.deployments.is_empty() => Some(true),
        Some(total) => Some(full(total)),
        None if is_listed(view, tree, Kind::MachineDeployment) => Some(true),
        // Whoever saved the Machines would have saved their deployments.
        None if !view.settings.live && !tree.members.is_empty() => {
            Some(tree.members.iter().all(Member::is_ready))
        }
        None => is_true(tree, &["WorkersAvailable"]),
    };
    both(Some(tree.short_pools().next().is_none()), both(plane.or(workers), workers))
}

fn addons_done(view: &View, tree: &Tree, stage: &str) -> Option<bool> {
    let hidden = |kind| matches!(view.coverage(kind, &tree.object.key.namespace), Coverage::Unreadable(_));
    let done = tree.awaited_addons(stage).next().is_none();
    both(Some(done), (!hidden(Kind::HelmRelease) && !hidden(Kind::Manifests)).then_some(true))
}

/// `Some` if the Machine had a working node and has lost it or its server, with the time where that is known.
fn lost_since(member: &Member, past: Past) -> Option<Option<Timestamp>> {
    if member.machine.node.is_none() || member.object.deleted.is_some() {
        return None;
    }
    if let Some((_, condition)) = member.deleted_server() {
        return Some(condition.since);
    }
    let node = member.node_condition().filter(|_| !member.is_ready())?;
    let silent = matches!(&*node.reason, "NodeDeleted" | "NodeNotFound" | "NodeReadyUnknown")
        || ["stopped posting", "Ready is Unknown"].iter().any(|words| node.message.contains(words));
    let joined = member.machine.phase_since.or(member.object.created);
    let relapsed = node.status == Status::False
        && past != Past::NeverWorked
        && node.since.zip(joined).is_some_and(|(since, joined)| since.duration_since(joined) > SETTLED);
    (silent || relapsed).then_some(node.since)
}

pub fn is_rolling((object, pool): Part<Pool>) -> bool {
    let conditions = &object.conditions;
    let other_version =
        ![&pool.version, &pool.running_version].contains(&&"".into()) && pool.version != pool.running_version;
    conditions.when_true("RollingOut").is_some()
        || conditions.when_false("MachinesSpecUpToDate").is_some()
        || conditions.old && pool.up_to_date.is_some_and(|count| count < pool.existing)
        || other_version && object.key.kind == Kind::KubeadmControlPlane
}

/// An upgrade takes longer the larger the cluster is, so its budget is for time without a new Ready Machine.
fn upgrade(view: &View, tree: &Tree) -> Current {
    let name = &tree.object.key.name;
    let sets = view.members(Kind::MachineSet, name, Some(&tree.object.key.namespace));
    let began = |(object, _): Part<Pool>| {
        let own =
            |set: &&&Object| set.pool().is_some_and(|set| set.deployment.as_ref() == Some(&object.key.name));
        // With one MachineSet, the new one has yet to be made.
        let newest = sets
            .iter()
            .filter(own)
            .filter_map(|set| set.created)
            .max()
            .filter(|_| sets.iter().filter(own).count() > 1);
        let conditions = &object.conditions;
        conditions
            .true_since("RollingOut")
            .or(conditions.when_false("MachinesSpecUpToDate").and_then(|it| it.since))
            .or(newest)
    };
    let started = tree
        .object
        .conditions
        .true_since("RollingOut")
        .or_else(|| tree.pools().filter(|it| is_rolling(*it)).filter_map(began).min());
    let fresh = tree.members.iter().filter(|member| started.is_some() && member.object.created >= started);
    let progressed = fresh.filter_map(Member::ready_since).max().max(resumed(tree.object));
    Current { stage: UPGRADE, started, progressed }
}

/// When a pause ended. The condition is also written at creation, and when Cluster API first gains it.
fn resumed(cluster: &Object) -> Option<Timestamp> {
    let since = cluster.conditions.when_false("Paused")?.since?;
    let written_with =
        |other: Option<Timestamp>| other.is_some_and(|at| since.duration_since(at).abs() < TOGETHER);
    let deleting = cluster.conditions.get("Deleting").and_then(|condition| condition.since);
    (!written_with(cluster.created) && !written_with(deleting)).then_some(since)
}

/// Whether a health check has been replacing Machines, at or after `since` if that is given.
pub fn is_remediating(view: &View, tree: &Tree, since: Option<Timestamp>) -> bool {
    let marked = |member: &Member| member.object.conditions.when_false("HealthCheckSucceeded").is_some();
    let gone = tree.short_pools().flat_map(|(pool, _)| {
        view.notes_of_the_gone(&crate::facts::Key::new(
            Kind::Machine,
            &pool.key.namespace,
            &format!("{}-", pool.key.name),
        ))
    });
    let mut notes = gone.flat_map(|(_, notes)| &notes.errors);
    tree.members.iter().any(marked)
        || notes.any(|note| note.text.starts_with("MachineMarkedUnhealthy") && note.last >= since)
        || since.is_none() && tree.short_pools().any(|(_, pool)| pool.remediated)
}

/// A scale-up of a working cluster needs a clock of its own: when the first pool fell short.
fn nodes_clock(view: &View, tree: &Tree, past: Past, usual: Option<Timestamp>) -> Option<Timestamp> {
    if past == Past::NeverWorked || past == Past::Unclear && is_remediating(view, tree, None) {
        return usual;
    }
    let fell_short = |(object, _): Part<Pool>| {
        let telling = |it: &&Condition| {
            matches!(&*it.name, "Available" | "Ready" | "MachinesReady" | "ScalingUp" | "Resized")
        };
        let said =
            object.conditions.iter().filter(telling).filter(|it| it.is_abnormal()).filter_map(|it| it.since);
        let waiting = tree.members_of(object).filter(|member| member.machine.node.is_none());
        let unseen =
            object.created.filter(|_| object.conditions.iter().next().is_none() && past == Past::Unclear);
        said.chain(waiting.filter_map(|member| member.object.created)).min().or(unseen)
    };
    tree.short_pools()
        .filter_map(fell_short)
        .min()
        .or(outage(tree))
        .map(|since| since.max(usual.unwrap_or(since)))
}

/// An addon that is added or changed later has not been waiting since the install.
fn addons_clock(tree: &Tree, stage: &str, usual: Option<Timestamp>) -> Option<Timestamp> {
    let began = tree.awaited_addons(stage).filter_map(|(object, addon)| match object.deleted {
        Some(deleted) => Some(deleted),
        None if addon.has_revision => addon.attempt_started,
        None => object.created.or(usual),
    });
    began.min().map(|since| since.max(usual.unwrap_or(since)))
}
