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

use super::controllers::{self, CONTROLLER_DOWN, CRD_MISSING};
use super::{Assessment, DELETION, Finding, LATER_STAGE, Milestone, Platform, TOLD_BY_TEXT, UPGRADE, View};
use crate::causes::UNKNOWN;
use crate::facts::magnum::Record;
use crate::facts::store::Coverage;
use crate::facts::{Controller, Key, Kind, Object};
use crate::report::Identity;
use tree::Tree;

const NETWORK: &str = "network";
const FIRST_CONTROL_PLANE: &str = "first_control_plane";
const ESSENTIAL_ADDONS: &str = "essential_addons";
const REMAINING_NODES: &str = "remaining_nodes";
const REMAINING_ADDONS: &str = "remaining_addons";

pub const STAGES: [(&str, u64); 7] = [
    (NETWORK, 15),
    (FIRST_CONTROL_PLANE, 20),
    (ESSENTIAL_ADDONS, 15),
    (REMAINING_NODES, 30),
    (REMAINING_ADDONS, 15),
    (UPGRADE, 30),
    (DELETION, 30),
];

pub const PLATFORM: Platform = Platform {
    name: "capi",
    title: "Cluster API",
    ignore: "A crash-looping autoscaler, Pending addons and WaitingFor conditions all follow from the cause.",
    root: Kind::Cluster,
    stages: &STAGES,
    precedence: &[
        CRD_MISSING,
        CONTROLLER_DOWN,
        TOLD_BY_TEXT,
        "cidr_overlap",
        "cni_not_ready",
        "cloud_controller_not_ready",
        "addon_volume_pending",
        "addon_loadbalancer_pending",
        "spec_rejected",
        "addon_failed",
        "server_missing",
        "drain_blocked",
        "server_error",
        super::cloud::servers::BOOTSTRAP_FAILED,
        "api_server_unreachable",
        "node_not_joined",
        "node_not_ready",
        LATER_STAGE,
        "addon_stalled",
        "deletion_blocked",
        "cluster_resource_missing",
        "magnum_status_stale",
        UNKNOWN,
    ],
    assess,
};

fn assess(view: &View, cluster: &Object) -> Option<Assessment> {
    if super::magnum::claims(view, cluster) { None } else { assess_cluster(view, cluster, None) }
}

/// `magnum` is the Magnum cluster that it belongs to, if any.
pub fn assess_cluster(view: &View, cluster: &Object, magnum: Option<&Record>) -> Option<Assessment> {
    let tree = Tree::read(view, cluster)?;
    let Key { namespace, name, .. } = &cluster.key;
    let mut out = Assessment {
        identity: Identity {
            platform: PLATFORM.name.into(),
            namespace: namespace.clone(),
            name: name.clone(),
            version: tree.version().into(),
            resource_name: name.clone(),
            ..Identity::default()
        },
        tags: tree.cluster.tags.clone(),
        samples: gauges::samples(view, &tree),
        missing: tree.unreadable.clone(),
        ..Assessment::default()
    };
    stages::assess(view, &tree, &mut out);
    let stage = out.current.map(|current| current.stage);
    out.paused = is_paused(&tree, stage);
    infrastructure::assess(view, &tree, stage, &mut out);
    if stage == Some(NETWORK) && out.findings.iter().all(|it| it.routine || it.evidence.code == UNKNOWN) {
        out.findings.extend(magnum.and_then(|record| super::magnum::quoted_error(view, record)));
    }
    if stage.is_some() || out.degraded {
        out.milestone = milestone(&tree);
        explain(view, &tree, stage, &mut out);
    }
    demand::assess(view, &tree, magnum, &mut out);
    Some(out)
}

/// Gathers the candidates for the cause of a cluster that is not ready.
fn explain(view: &View, tree: &Tree, stage: Option<&'static str>, out: &mut Assessment) {
    let drivers = drivers(tree, stage);
    out.findings.extend(drivers.iter().flat_map(|controller| controllers::findings(view, *controller)));
    errors::of_cluster_api(view, tree, stage, out);
    servers::assess(view, tree, stage, out);
    workload::assess(view, tree, stage, out);
    nodes::assess(view, tree, stage, out);
    addons::assess(view, tree, stage, out);
    overlap::assess(view, tree, stage, out);
    out.findings.push(fallback(tree, stage));
    autoscaler(view, tree, out);

    let speaker = *drivers.first().unwrap_or(&Controller::Capi);
    let (namespace, name) = controllers::address(view, speaker);
    out.set("controller", name);
    out.set("controller_namespace", namespace);
    out.set("resource_name", &tree.object.key.name);
    out.set("resource_namespace", &tree.object.key.namespace);
    out.missing.extend(controllers::missing_log(view, speaker));
    for (kind, what) in [(Kind::Event, "Events"), (Kind::Deployment, "the controllers' Deployments")] {
        match view.coverage(kind, &tree.object.key.namespace) {
            Coverage::Complete => {}
            Coverage::Unreadable(why) => out.missing.push(format!("{what}: {why}")),
            _ => out.missing.push(what.to_owned()),
        }
    }
}

/// The controllers that a stage waits for, the one with most to say about it first.
fn drivers(tree: &Tree, stage: Option<&str>) -> Vec<Controller> {
    let Some(stage) = stage else { return Vec::new() };
    let addon_stage = matches!(stage, ESSENTIAL_ADDONS | REMAINING_ADDONS);
    let node_stage = matches!(stage, FIRST_CONTROL_PLANE | REMAINING_NODES | UPGRADE);
    let kubeadm = tree.control_plane.is_some();
    let candidates = [
        (Controller::Capo, tree.on_openstack() && !addon_stage),
        (Controller::AddonProvider, addon_stage && tree.awaited_addons(stage).next().is_some()),
        (Controller::Capi, true),
        (Controller::KubeadmControlPlane, kubeadm && (node_stage || stage == DELETION)),
        (Controller::KubeadmBootstrap, kubeadm && node_stage),
    ];
    candidates.into_iter().filter_map(|(controller, drives)| drives.then_some(controller)).collect()
}

/// The Cluster is paused, or all that its stage waits for is.
fn is_paused(tree: &Tree, stage: Option<&str>) -> bool {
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
fn fallback(tree: &Tree, stage: Option<&str>) -> Finding {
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
    let code = if stage == Some(DELETION) { "deletion_blocked" } else { UNKNOWN };
    let finding = Finding::new(code, &object.key, message).routine();
    match member {
        Some(member) => tree.place(member, finding),
        None => tree.below_cluster(finding),
    }
}

/// It cannot start before the cluster's API answers, and looks like the fault to anyone who lists pods.
fn autoscaler(view: &View, tree: &Tree, out: &mut Assessment) {
    let Key { namespace, name, .. } = &tree.object.key;
    let key = Key::new(Kind::Deployment, namespace, &format!("{name}-autoscaler"));
    if view.get(&key).and_then(Object::deployment).is_some_and(|it| it.wanted > 0 && it.available == 0) {
        out.symptom(key, "The autoscaler cannot run until the cluster's API answers. It is never the cause.");
    }
}
