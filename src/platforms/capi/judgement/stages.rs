//! Which stages are done, which is the current one, and whether the cluster is degraded.

use jiff::{SignedDuration, Timestamp};

use super::history::{self, Loss, Past};
use super::tree::{Member, Part, Tree};
use super::{ESSENTIAL_ADDONS, FIRST_CONTROL_PLANE, NETWORK, REMAINING_ADDONS, REMAINING_NODES, clocks};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Condition, Kind};
use crate::core::judgement::{Current, DELETION, Draft, Stage, StageProgress, View};
use crate::platforms::capi::facts::capi::{Pool, Total};
use crate::platforms::capi::kinds;

/// Nodes that turned Ready later than this after initialisation are replacements, or have flapped.
const FIRST_INSTALL: SignedDuration = SignedDuration::from_hours(3);

pub fn assess(view: &View, tree: &Tree, out: &mut Draft) {
    let past = history::past(view, tree);
    let mut losses: Vec<_> = tree.members.iter().filter_map(|member| history::lost(member, past)).collect();
    let first_node = has_ready_control_plane(view, tree);
    let full = pools_full(view, tree);
    let complete = [
        Some(tree.cluster.infrastructure_ready || tree.is_initialized()),
        Some(tree.is_initialized()),
        both(first_node, addons_done(view, tree, ESSENTIAL_ADDONS)),
        both(full, Some(losses.is_empty())),
        addons_done(view, tree, REMAINING_ADDONS),
    ];
    let starts = first_install_starts(tree);
    out.stages = progress(complete, starts);

    if tree.object.deleted.is_some() {
        return add(
            out,
            Current {
                stage: DELETION,
                started: tree.object.deleted,
                progressed: None,
                after_last_stage: false,
                overdue: false,
            },
        );
    }
    let rolling = tree.object.conditions.when_true("RollingOut").is_some() || tree.pools().any(is_rolling);
    if rolling && (past == Past::Worked || past == Past::Unclear && first_node == Some(true)) {
        out.stages.iter_mut().for_each(|stage| stage.complete = Some(true));
        return add(out, clocks::upgrade(view, tree));
    }

    out.current = complete.iter().position(|done| *done == Some(false)).map(|index| {
        let usual = starts[..=index].iter().rev().find_map(|start| *start);
        match out.stages[index].stage {
            REMAINING_NODES => clocks::nodes(view, tree, past, usual),
            stage @ (ESSENTIAL_ADDONS | REMAINING_ADDONS) if first_node != Some(false) => {
                clocks::addons(tree, stage, usual)
            }
            stage => clocks::install(tree, stage, usual),
        }
    });

    let short = full == Some(false);
    let outage = history::outage(tree).filter(|_| past == Past::Worked);
    if past == Past::Worked {
        losses.extend(tree.lost_connection().map(|probe| Loss { since: probe.since() }));
        // A scale-up ends `Available` too, and loses nothing.
        let unavailable = outage.is_some_and(|since| !short || history::is_repair(view, tree, since));
        losses.extend((unavailable || first_node == Some(false)).then_some(Loss { since: None }));
    }
    out.degraded = !losses.is_empty();
    out.degraded_since =
        losses.iter().filter_map(|loss| loss.since).min().or(outage).filter(|_| out.degraded);
    out.may_be_repair = short;
}

fn add(out: &mut Draft, current: Current) {
    out.stages.push(StageProgress {
        stage: current.stage,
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
    let stage = |(index, name): (usize, Stage)| {
        // With no addons the last stage is done from the start, which would show as progress.
        let complete = if complete[..index].contains(&Some(false)) { Some(false) } else { complete[index] };
        let finished = starts.get(index + 1).copied().flatten().filter(|end| Some(*end) >= starts[index]);
        let done = complete == Some(true);
        StageProgress {
            stage: name,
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
    let seen = is_listed(view, tree, kinds::MACHINE).then(|| tree.members.iter().any(Member::is_ready));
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
        None if is_listed(view, tree, kinds::MACHINE_DEPLOYMENT) => Some(true),
        // Whoever saved the Machines would have saved their deployments.
        None if !view.settings.is_live() && !tree.members.is_empty() => {
            Some(tree.members.iter().all(Member::is_ready))
        }
        None => is_true(tree, &["WorkersAvailable"]),
    };
    both(Some(tree.short_pools().next().is_none()), both(plane.or(workers), workers))
}

fn addons_done(view: &View, tree: &Tree, stage: Stage) -> Option<bool> {
    let hidden = |kind| matches!(view.coverage(kind, &tree.object.key.namespace), Coverage::Unreadable(_));
    let done = tree.awaited_addons(stage).next().is_none();
    both(Some(done), (!hidden(kinds::HELM_RELEASE) && !hidden(kinds::MANIFESTS)).then_some(true))
}

pub fn is_rolling((object, pool): Part<Pool>) -> bool {
    let conditions = &object.conditions;
    let versions_known = !pool.version.is_empty() && !pool.running_version.is_empty();
    let other_version = versions_known && pool.version != pool.running_version;
    conditions.when_true("RollingOut").is_some()
        || conditions.when_false("MachinesSpecUpToDate").is_some()
        || conditions.old && pool.up_to_date.is_some_and(|count| count < pool.existing)
        || other_version && object.key.kind == kinds::KUBEADM_CONTROL_PLANE
}
