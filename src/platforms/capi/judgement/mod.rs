//! Cluster API, with OpenStack or any other infrastructure.
//!
//! ```text
//! Cluster -> OpenStackCluster
//!         -> KubeadmControlPlane, MachineDeployment -> Machine -> OpenStackMachine -> OpenStackServer
//!         -> HelmRelease, Manifests
//! ```

mod addons;
mod clocks;
mod demand;
mod errors;
mod gauges;
mod history;
mod infrastructure;
mod nodes;
mod overlap;
mod servers;
mod stages;
mod tree;
mod workload;

use std::time::Duration;

use super::codes::{
    ADDON_FAILED, ADDON_LOADBALANCER_PENDING, ADDON_STALLED, ADDON_VOLUME_PENDING, API_SERVER_UNREACHABLE,
    BOOTSTRAP_FAILED, CIDR_OVERLAP, CLOUD_CONTROLLER_NOT_READY, CLUSTER_RESOURCE_MISSING, CNI_NOT_READY,
    DRAIN_BLOCKED, MAGNUM_STATUS_STALE, NODE_NOT_JOINED, NODE_NOT_READY, SERVER_ERROR, SERVER_MISSING,
    SPEC_REJECTED,
};
use super::controllers::{ADDON_PROVIDER, CAPI, CAPO, KUBEADM_BOOTSTRAP, KUBEADM_CONTROL_PLANE};
use super::{kinds, placeholders};
use crate::core::causes::codes::{CONTROLLER_DOWN, CRD_MISSING, DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Controller, Key, Object};
use crate::core::judgement::{
    Assessment, DELETION, Draft, Finding, Milestone, Observations, Platform, Rank, Root, Stage, UPGRADE,
    View, controllers,
};
use crate::core::report::Identity;
use crate::platforms::magnum::facts::Record;
use tree::Tree;

const NETWORK: Stage = Stage::new("network");
const FIRST_CONTROL_PLANE: Stage = Stage::new("first_control_plane");
const ESSENTIAL_ADDONS: Stage = Stage::new("essential_addons");
const REMAINING_NODES: Stage = Stage::new("remaining_nodes");
const REMAINING_ADDONS: Stage = Stage::new("remaining_addons");

pub const STAGES: [(Stage, Duration); 7] = [
    (NETWORK, Duration::from_mins(15)),
    (FIRST_CONTROL_PLANE, Duration::from_mins(20)),
    (ESSENTIAL_ADDONS, Duration::from_mins(15)),
    (REMAINING_NODES, Duration::from_mins(30)),
    (REMAINING_ADDONS, Duration::from_mins(15)),
    (UPGRADE, Duration::from_mins(30)),
    (DELETION, Duration::from_mins(30)),
];

pub const PLATFORM: Platform = Platform {
    name: "capi",
    title: "Cluster API",
    ignore: "A crash-looping autoscaler, Pending addons and WaitingFor conditions all follow from the cause.",
    roots: &[Root::new(kinds::CLUSTER, |view, object| assess(view, object).map(Assessment::from))],
    stages: &STAGES,
    precedence: &[
        Rank::Cause(CRD_MISSING),
        Rank::Cause(CONTROLLER_DOWN),
        Rank::Unlisted,
        Rank::Cause(CIDR_OVERLAP),
        Rank::Cause(CNI_NOT_READY),
        Rank::Cause(CLOUD_CONTROLLER_NOT_READY),
        Rank::Cause(ADDON_VOLUME_PENDING),
        Rank::Cause(ADDON_LOADBALANCER_PENDING),
        Rank::Cause(SPEC_REJECTED),
        Rank::Cause(ADDON_FAILED),
        Rank::Cause(SERVER_MISSING),
        Rank::Cause(DRAIN_BLOCKED),
        Rank::Cause(SERVER_ERROR),
        Rank::Cause(BOOTSTRAP_FAILED),
        Rank::Cause(API_SERVER_UNREACHABLE),
        Rank::Cause(NODE_NOT_JOINED),
        Rank::Cause(NODE_NOT_READY),
        Rank::LaterStage,
        Rank::Cause(ADDON_STALLED),
        Rank::Cause(DELETION_BLOCKED),
        Rank::Cause(CLUSTER_RESOURCE_MISSING),
        Rank::Cause(MAGNUM_STATUS_STALE),
        Rank::Cause(UNKNOWN),
    ],
};

fn assess(view: &View, cluster: &Object) -> Option<Draft> {
    if crate::platforms::magnum::judgement::claims(view, cluster) {
        None
    } else {
        assess_cluster(view, cluster, None)
    }
}

/// `magnum` is the Magnum cluster that it belongs to, if any.
pub fn assess_cluster(view: &View, cluster: &Object, magnum: Option<&Record>) -> Option<Draft> {
    let tree = Tree::read(view, cluster)?;
    let Key { namespace, name, .. } = &cluster.key;
    let mut out = Draft {
        identity: Identity {
            platform: PLATFORM.name.into(),
            namespace: namespace.clone(),
            name: name.clone(),
            version: tree.version().into(),
            resource_name: name.clone(),
            ..Identity::default()
        },
        tags: tree.cluster.tags.clone(),
        observations: Observations {
            samples: gauges::samples(view, &tree),
            missing: tree.unreadable.clone(),
            ..Observations::default()
        },
        ..Draft::default()
    };
    stages::assess(view, &tree, &mut out);
    let stage = out.current.map(|current| current.stage);
    out.paused = is_paused(&tree, stage);
    infrastructure::assess(view, &tree, stage, &mut out);
    if stage == Some(NETWORK)
        && out.observations.findings.iter().all(|it| it.routine || it.evidence.code == UNKNOWN)
    {
        out.observations.findings.extend(
            magnum.and_then(|record| crate::platforms::magnum::judgement::quoted_error(view, record)),
        );
    }
    if stage.is_some() || out.degraded {
        out.milestone = milestone(&tree);
        explain(view, &tree, stage, &mut out);
    }
    demand::assess(view, &tree, magnum, &mut out);
    Some(out)
}

/// Gathers the candidates for the cause of a cluster that is not ready.
fn explain(view: &View, tree: &Tree, stage: Option<Stage>, out: &mut Draft) {
    let drivers = drivers(tree, stage);
    out.observations
        .findings
        .extend(drivers.iter().flat_map(|controller| controllers::findings(view, *controller)));
    errors::of_cluster_api(view, tree, stage, out);
    servers::assess(view, tree, stage, out);
    workload::assess(view, tree, stage, out);
    nodes::assess(view, tree, stage, out);
    addons::assess(view, tree, stage, out);
    overlap::assess(view, tree, stage, out);
    out.observations.findings.push(fallback(tree, stage));
    autoscaler(view, tree, out);

    let speaker = *drivers.first().unwrap_or(&CAPI);
    let (namespace, name) = controllers::address(view, speaker);
    out.observations.set(placeholders::CONTROLLER, name);
    out.observations.set(placeholders::CONTROLLER_NAMESPACE, namespace);
    out.observations.set(placeholders::RESOURCE_NAME, &tree.object.key.name);
    out.observations.set(placeholders::RESOURCE_NAMESPACE, &tree.object.key.namespace);
    out.observations.missing.extend(controllers::missing_log(view, speaker));
    for (kind, what) in [(kinds::EVENT, "Events"), (kinds::DEPLOYMENT, "the controllers' Deployments")] {
        match view.coverage(kind, &tree.object.key.namespace) {
            Coverage::Complete => {}
            Coverage::Unreadable(why) => out.observations.missing.push(format!("{what}: {why}")),
            _ => out.observations.missing.push(what.to_owned()),
        }
    }
}

/// The controllers that a stage waits for, the one with most to say about it first.
fn drivers(tree: &Tree, stage: Option<Stage>) -> Vec<Controller> {
    let Some(stage) = stage else { return Vec::new() };
    let addon_stage = matches!(stage, ESSENTIAL_ADDONS | REMAINING_ADDONS);
    let node_stage = matches!(stage, FIRST_CONTROL_PLANE | REMAINING_NODES | UPGRADE);
    let kubeadm = tree.control_plane.is_some();
    let candidates = [
        (CAPO, tree.on_openstack() && !addon_stage),
        (ADDON_PROVIDER, addon_stage && tree.awaited_addons(stage).next().is_some()),
        (CAPI, true),
        (KUBEADM_CONTROL_PLANE, kubeadm && (node_stage || stage == DELETION)),
        (KUBEADM_BOOTSTRAP, kubeadm && node_stage),
    ];
    candidates.into_iter().filter_map(|(controller, drives)| drives.then_some(controller)).collect()
}

/// The Cluster is paused, or all that its stage waits for is.
fn is_paused(tree: &Tree, stage: Option<Stage>) -> bool {
    let awaited: Vec<bool> = match stage {
        Some(NETWORK) => tree.infrastructure.iter().map(|(object, _)| object.paused).collect(),
        Some(FIRST_CONTROL_PLANE) => tree.control_plane.iter().map(|(object, _)| object.paused).collect(),
        Some(REMAINING_NODES) => tree.short_pools().map(|(object, _)| object.paused).collect(),
        Some(UPGRADE) => {
            tree.pools().filter(|pool| stages::is_rolling(*pool)).map(|(it, _)| it.paused).collect()
        }
        Some(stage @ (ESSENTIAL_ADDONS | REMAINING_ADDONS)) => {
            tree.awaited_addons(stage).map(|(it, _)| it.paused).collect()
        }
        _ => Vec::new(),
    };
    let said = tree.object.conditions.when_true("Paused").is_some();
    tree.object.paused || said || (!awaited.is_empty() && awaited.iter().all(|paused| *paused))
}

fn milestone(tree: &Tree) -> Milestone {
    let count = |items: usize| u32::try_from(items).unwrap_or(u32::MAX);
    let live =
        || tree.members.iter().filter(|it| it.object.deleted.is_none() && it.deleted_server().is_none());
    let steps = live()
        .flat_map(|it| [it.has_server(), it.machine.node.is_some(), it.is_ready()])
        .filter(|done| *done);
    let deployed = tree.addons.iter().filter(|(_, addon)| addon.is_deployed());
    let built = tree.infrastructure.map_or(0, |(_, it)| it.built.count());
    match tree.object.deleted {
        Some(_) => Milestone { reached: 0, goal: count(tree.members.len()) },
        None => Milestone {
            reached: built + count(steps.count() + deployed.count()),
            goal: tree.pools().fold(0, |sum, (_, pool)| sum.saturating_add(pool.wanted)),
        },
    }
}

/// The deepest object that is not ready, for when nothing better is known.
fn fallback(tree: &Tree, stage: Option<Stage>) -> Finding {
    let member =
        tree.members_of_stage(stage).find(|member| !member.is_ready() || member.object.deleted.is_some());
    let infrastructure = tree.infrastructure.filter(|_| matches!(stage, Some(NETWORK | DELETION)));
    let pool = tree.short_pools().next().filter(|_| stage != Some(NETWORK));
    let deepest = member.map(|it| it.deepest()).or(infrastructure.map(|it| it.0)).or(pool.map(|it| it.0));
    let object = deepest.unwrap_or(tree.object);
    let message = match (stage, infrastructure.filter(|_| member.is_none())) {
        (Some(DELETION), _) => match tree.object.conditions.when_true("Deleting") {
            Some(deleting) => format!("It is still there. The Cluster says: {}", deleting.text()),
            None => "It is still there, and no error was seen.".to_owned(),
        },
        (_, Some((_, infrastructure))) => infrastructure::next_step(infrastructure),
        _ => tree::complaint(object).unwrap_or_else(|| "It is not ready, and no error was seen.".to_owned()),
    };
    let code = if stage == Some(DELETION) { DELETION_BLOCKED } else { UNKNOWN };
    let finding = Finding::new(code, &object.key, message).routine();
    match member {
        Some(member) => tree.place(member, finding),
        None => tree.below_cluster(finding),
    }
}

/// It cannot start before the cluster's API answers, and looks like the fault to anyone who lists pods.
fn autoscaler(view: &View, tree: &Tree, out: &mut Draft) {
    let Key { namespace, name, .. } = &tree.object.key;
    let key = Key::new(kinds::DEPLOYMENT, namespace, &format!("{name}-autoscaler"));
    if view.get(&key).and_then(Object::deployment).is_some_and(|it| it.wanted > 0 && it.available == 0) {
        out.observations.symptom(
            key,
            "The autoscaler cannot run until the cluster's API answers. It is never the cause.",
        );
    }
}
