//! Whether a cluster ever worked, and whether it has lost what it had. No field says either.

use jiff::{SignedDuration, Timestamp};

use super::nodes::is_cni_message;
use super::tree::{Member, Tree};
use crate::core::facts::Key;
use crate::core::judgement::View;
use crate::platforms::capi::kinds;

/// A node that turns not Ready this long after it joined had been Ready in between.
const SETTLED: SignedDuration = SignedDuration::from_mins(10);
/// How long a health check waits for a new Machine's node, by default.
const STARTUP_LIMIT: SignedDuration = SignedDuration::from_mins(10);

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
        Some(_) if awaits_first_node(tree) => Past::NeverWorked,
        Some(available) if available.is_true() || outage(tree).is_some() => Past::Worked,
        Some(available) if available.is_false() => Past::NeverWorked,
        _ => Past::Unclear,
    }
}

/// `Available` does not ask for a Ready node, so it can be True before there is a CNI if no worker is required.
fn awaits_first_node(tree: &Tree) -> bool {
    let never_ready = |member: &Member| {
        let lacks_network = member.node_condition().is_some_and(|it| is_cni_message(&it.message));
        member.machine.node.is_none() || lacks_network && !has_relapsed(member)
    };
    tree.members.iter().any(|member| member.machine.control_plane) && tree.members.iter().all(never_ready)
}

/// `Available` is False from creation until the cluster first works, so a later time means that it did.
pub fn outage(tree: &Tree) -> Option<Timestamp> {
    let since = tree.object.conditions.when_false("Available")?.since()?;
    (since > tree.initialized_at()?).then_some(since)
}

/// Something that worked and no longer does.
#[derive(Clone, Copy)]
pub struct Loss {
    pub since: Option<Timestamp>,
}

/// The Machine had a working node, and has lost it or its server.
pub fn lost(member: &Member, past: Past) -> Option<Loss> {
    if member.machine.node.is_none() || member.object.deleted.is_some() {
        return None;
    }
    if let Some((_, condition)) = member.deleted_server() {
        return Some(Loss { since: condition.since() });
    }
    let node = member.node_condition().filter(|_| !member.is_ready())?;
    let silent = matches!(&*node.reason, "NodeDeleted" | "NodeNotFound" | "NodeReadyUnknown")
        || ["stopped posting", "Ready is Unknown"].iter().any(|words| node.message.contains(words));
    (silent || past != Past::NeverWorked && has_relapsed(member)).then_some(Loss { since: node.since() })
}

/// For a node that is not Ready.
fn has_relapsed(member: &Member) -> bool {
    let joined = member.machine.phase_since.or(member.object.created);
    let since = member.node_condition().and_then(|condition| condition.since());
    since.zip(joined).is_some_and(|(since, joined)| since.duration_since(joined) > SETTLED)
}

/// Whether a health check has been replacing Machines.
pub fn is_remediating(view: &View, tree: &Tree) -> bool {
    tree.members.iter().any(is_marked)
        || markings(view, tree).any(|at| Some(at) >= tree.object.created)
        || tree.short_pools().any(|(_, pool)| pool.remediated)
}

/// Whether an outage began with a node that broke, rather than with a scale-up whose Machines never started.
pub fn is_repair(view: &View, tree: &Tree, outage: Timestamp) -> bool {
    tree.members.iter().any(|member| is_marked(member) && member.machine.node.is_some())
        || markings(view, tree).any(|at| at >= outage && at.duration_since(outage) < STARTUP_LIMIT)
}

fn is_marked(member: &Member) -> bool {
    member.object.conditions.when_false("HealthCheckSucceeded").is_some()
}

/// When Machines that have since gone were marked unhealthy.
fn markings(view: &View, tree: &Tree) -> impl Iterator<Item = Timestamp> {
    let gone = tree.short_pools().flat_map(|(pool, _)| {
        view.orphaned_errors(&Key::new(kinds::MACHINE, &pool.key.namespace, &format!("{}-", pool.key.name)))
    });
    let notes = gone.flat_map(|(_, notes)| &notes.errors);
    notes.filter(|note| note.text.starts_with("MachineMarkedUnhealthy")).filter_map(|note| note.last)
}
