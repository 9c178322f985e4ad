//! The controllers that drive the current stage: whether they run, and whether their logs and Events were read.

use super::stages::{ESSENTIAL_ADDONS, FIRST_CONTROL_PLANE, REMAINING_ADDONS, REMAINING_NODES};
use super::tree::ClusterTree;
use crate::core::facts::native::Deployment;
use crate::core::facts::store::Coverage;
use crate::core::facts::{Controller, Key, Kind};
use crate::core::judgement::{DELETION, Observations, Stage, UPGRADE, View, controllers};
use crate::core::report::Observation;
use crate::platforms::capi::controllers::{
    ADDON_PROVIDER, CAPI, CAPO, KUBEADM_BOOTSTRAP, KUBEADM_CONTROL_PLANE,
};
use crate::platforms::capi::{kinds, placeholders};

pub fn explain(view: &View, tree: &ClusterTree, stage: Option<Stage>) -> Observations {
    let drivers = stage.map(|stage| drivers(tree, stage)).unwrap_or_default();
    let findings = drivers.iter().flat_map(|driver| controllers::findings(view, *driver)).collect();
    let mut observations = Observations { findings, ..Observations::default() };

    let main_driver = drivers.first().copied().unwrap_or(CAPI);
    let (namespace, name) = controllers::address(view, main_driver);
    observations.set(placeholders::CONTROLLER, name);
    observations.set(placeholders::CONTROLLER_NAMESPACE, namespace);
    observations.missing.extend(controllers::missing_log(view, main_driver));
    observations.missing.extend(missing_kind(view, tree, kinds::EVENT, "Events"));
    observations.missing.extend(missing_kind(view, tree, kinds::DEPLOYMENT, "the controllers' Deployments"));
    observations
}

/// The controllers that a stage waits for. The one whose log says most about it comes first.
fn drivers(tree: &ClusterTree, stage: Stage) -> Vec<Controller> {
    let installs_addons = matches!(stage, ESSENTIAL_ADDONS | REMAINING_ADDONS);
    let makes_nodes = matches!(stage, FIRST_CONTROL_PLANE | REMAINING_NODES | UPGRADE);
    let uses_kubeadm = tree.control_plane.is_some();
    let candidates = [
        (CAPO, tree.is_on_openstack() && !installs_addons),
        (ADDON_PROVIDER, installs_addons && tree.awaited_addons(stage).next().is_some()),
        (CAPI, true),
        (KUBEADM_CONTROL_PLANE, uses_kubeadm && (makes_nodes || stage == DELETION)),
        (KUBEADM_BOOTSTRAP, uses_kubeadm && makes_nodes),
    ];
    candidates.into_iter().filter(|(_, drives)| *drives).map(|(controller, _)| controller).collect()
}

/// What to list under missing evidence, if the objects of this kind have not all been read.
fn missing_kind(view: &View, tree: &ClusterTree, kind: Kind, description: &str) -> Option<String> {
    match view.coverage(kind, tree.namespace()) {
        Coverage::Complete => None,
        Coverage::Unreadable(reason) => Some(format!("{description}: {reason}")),
        _ => Some(description.to_owned()),
    }
}

/// The cluster's autoscaler cannot start before its API answers, and looks like the fault to anyone who lists pods.
pub fn stopped_autoscaler(view: &View, tree: &ClusterTree) -> Option<Observation> {
    let key = Key::new(kinds::DEPLOYMENT, tree.namespace(), &format!("{}-autoscaler", tree.name()));
    let autoscaler = view.get(&key)?.body::<Deployment>()?;
    if autoscaler.wanted == 0 || autoscaler.available > 0 {
        return None;
    }
    let message = "The autoscaler cannot run until the cluster's API answers. It is never the cause.";
    Some(Observation { object: key.to_string(), message: message.to_owned() })
}
