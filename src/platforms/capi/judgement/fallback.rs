//! The finding for when nothing better is known: the deepest object that is not ready.

use super::stages::NETWORK;
use super::tree::ClusterTree;
use super::{chain, infrastructure};
use crate::core::causes::codes::{DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::Object;
use crate::core::judgement::{DELETION, Finding, Stage};

pub fn finding(tree: &ClusterTree, stage: Option<Stage>) -> Finding {
    let unfinished = |object: &Object| {
        if stage == Some(DELETION) { still_there(tree, object) } else { not_ready(object) }
    };
    let mut machines = tree.awaited_machines(stage);
    if let Some(machine) = machines.find(|machine| !machine.is_ready() || machine.is_deleting()) {
        return chain::below_machine(tree, machine, unfinished(machine.deepest_unfinished()));
    }
    let finding = match (stage, tree.infrastructure) {
        (Some(NETWORK), Some((object, body))) => {
            Finding::new(UNKNOWN, &object.key, infrastructure::how_far_it_came(body)).routine()
        }
        (Some(NETWORK), None) => not_ready(tree.object),
        (Some(DELETION), Some((object, _))) => still_there(tree, object),
        _ => unfinished(tree.short_pools().next().map_or(tree.object, |(pool, _)| pool)),
    };
    chain::below_cluster(tree, finding)
}

fn not_ready(object: &Object) -> Finding {
    let message =
        chain::own_words(object).unwrap_or_else(|| "It is not ready, and no error was seen.".to_owned());
    Finding::new(UNKNOWN, &object.key, message).routine()
}

fn still_there(tree: &ClusterTree, object: &Object) -> Finding {
    let message = match tree.object.conditions.when_true("Deleting") {
        Some(deleting) => format!("It is still there. The Cluster says: {}", deleting.text()),
        None => "It is still there, and no error was seen.".to_owned(),
    };
    Finding::new(DELETION_BLOCKED, &object.key, message).routine()
}
