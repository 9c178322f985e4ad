//! When the current stage began, for a cluster that may be far older than what it is doing now.
//!
//! Health checks keep replacing a broken cluster's Machines, so no first install takes a clock from one.

use jiff::{SignedDuration, Timestamp};

use super::REMAINING_NODES;
use super::history::{self, Past};
use super::stages::is_rolling;
use super::tree::{Member, Part, Tree};
use crate::core::facts::{Key, Object};
use crate::core::judgement::{Current, Stage, UPGRADE, View};
use crate::platforms::capi::facts::capi::Pool;
use crate::platforms::capi::kinds;

/// Conditions that one event moves are written this close together.
const TOGETHER: SignedDuration = SignedDuration::from_mins(1);

/// A pool's conditions that turn abnormal when it falls short.
const SHORT: &[&str] = &["Available", "Ready", "MachinesReady", "ScalingUp", "Resized"];

/// A stage of a first install. `usual` is when it would begin in one, here and below.
pub fn install(tree: &Tree, stage: Stage, usual: Option<Timestamp>) -> Current {
    Current {
        stage,
        started: usual,
        progressed: resumed(tree.object),
        after_last_stage: false,
        overdue: false,
    }
}

/// A scale-up of a working cluster has a clock of its own: when the first pool fell short.
pub fn nodes(view: &View, tree: &Tree, past: Past, usual: Option<Timestamp>) -> Current {
    let current = install(tree, REMAINING_NODES, usual);
    if past == Past::NeverWorked || past == Past::Unclear && history::is_remediating(view, tree) {
        return current;
    }
    let fell_short = |(pool, _): Part<Pool>| {
        let said = pool.conditions.iter().filter(|it| SHORT.contains(&it.name.as_str()) && it.is_abnormal());
        let waiting = tree.members_of(pool).filter(|member| member.machine.node.is_none());
        let unseen =
            pool.created.filter(|_| pool.conditions.iter().next().is_none() && past == Past::Unclear);
        let times = said.map(|it| it.since()).chain(waiting.map(|member| member.object.created));
        times.flatten().min().or(unseen)
    };
    let short_since = tree.short_pools().filter_map(fell_short).min().or(history::outage(tree));
    let started = short_since.and(short_since.max(usual));

    // An autoscaler can keep a pool short for hours, with no Machine waiting for long.
    let longest_waiting =
        tree.members.iter().filter(|it| !it.is_ready()).filter_map(|it| it.object.created).min();
    let grew = last_new_node(tree, started).filter(|_| past == Past::Worked);
    let grew = grew.map(|grew| longest_waiting.map_or(grew, |created| created.min(grew)));
    Current { started, progressed: current.progressed.max(grew), ..current }
}

/// An addon that is added or changed later has not been waiting since the install.
pub fn addons(tree: &Tree, stage: Stage, usual: Option<Timestamp>) -> Current {
    let began = tree.awaited_addons(stage).filter_map(|(object, addon)| match object.deleted {
        Some(deleted) => Some(deleted),
        None if addon.has_revision => addon.attempt_started,
        None => object.created.or(usual),
    });
    let began = began.min();
    install(tree, stage, began.and(began.max(usual)))
}

/// An upgrade takes longer the larger the cluster is, so its budget is for time without a new Ready Machine.
pub fn upgrade(view: &View, tree: &Tree) -> Current {
    let rolling = || tree.pools().filter(|pool| is_rolling(*pool));
    let started = (tree.object.conditions.true_since("RollingOut"))
        .or_else(|| rolling().filter_map(|(pool, _)| rolling_since(view, tree, pool)).min());
    Current {
        stage: UPGRADE,
        started,
        progressed: last_new_node(tree, started).max(resumed(tree.object)),
        after_last_stage: false,
        overdue: false,
    }
}

fn rolling_since(view: &View, tree: &Tree, pool: &Object) -> Option<Timestamp> {
    let Key { namespace, name, .. } = &tree.object.key;
    let mut sets = view.members(kinds::MACHINE_SET, name, Some(namespace));
    sets.retain(|set| set.pool().is_some_and(|set| set.deployment.as_ref() == Some(&pool.key.name)));
    // With one MachineSet, the new one has yet to be made.
    let newest_set = sets.iter().filter_map(|set| set.created).max().filter(|_| sets.len() > 1);
    let out_of_date = pool.conditions.when_false("MachinesSpecUpToDate").and_then(|it| it.since());
    pool.conditions.true_since("RollingOut").or(out_of_date).or(newest_set)
}

/// When a Machine that was made since `start` last became Ready.
fn last_new_node(tree: &Tree, start: Option<Timestamp>) -> Option<Timestamp> {
    let new = tree.members.iter().filter(|member| start.is_some() && member.object.created >= start);
    new.filter_map(Member::ready_since).max()
}

/// When a pause ended. The condition is also written at creation, and when Cluster API first gains it.
fn resumed(cluster: &Object) -> Option<Timestamp> {
    let since = cluster.conditions.when_false("Paused")?.since()?;
    let written_with =
        |other: Option<Timestamp>| other.is_some_and(|at| since.duration_since(at).abs() < TOGETHER);
    let deleting = cluster.conditions.get("Deleting").and_then(|condition| condition.since());
    (!written_with(cluster.created) && !written_with(deleting)).then_some(since)
}
