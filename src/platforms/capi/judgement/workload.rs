//! Evidence from inside the workload cluster. Only the addons' namespaces count: a tenant's own pods are not ours.

use super::machine::is_cni_message;
use super::stages::{ESSENTIAL_ADDONS, REMAINING_ADDONS, REMAINING_NODES};
use super::tree::ClusterTree;
use super::{chain, nodes};
use crate::core::causes::ErrorSource;
use crate::core::facts::native::{Node, Pod, Request};
use crate::core::facts::{Kind, Object, Outcome, Str, Workload};
use crate::core::judgement::{
    EvidenceRequest, Finding, Observations, OptionalEvidence, Stage, View, WorkloadRequest,
};
use crate::platforms::capi::codes::{
    ADDON_LOADBALANCER_PENDING, ADDON_STALLED, ADDON_VOLUME_PENDING, CLOUD_CONTROLLER_NOT_READY,
    CNI_NOT_READY,
};
use crate::platforms::capi::facts::addon::Addon;
use crate::platforms::capi::{kinds, placeholders};

const SYSTEM_NAMESPACE: &str = "kube-system";
/// Calico's operator makes its pods here, not in its own namespace.
const CALICO_NAMESPACE: &str = "calico-system";

/// Words in the names of a CNI's pods.
const CNI_PODS: &[&str] = &["calico", "tigera", "cilium", "flannel"];
/// Words in the names of the cloud controller manager's pods.
const CLOUD_CONTROLLER_PODS: &[&str] = &["cloud-controller-manager"];

pub fn explain(view: &View, tree: &ClusterTree, stage: Option<Stage>) -> Observations {
    let Some(stage @ (ESSENTIAL_ADDONS | REMAINING_NODES | REMAINING_ADDONS)) = stage else {
        return Observations::default();
    };
    if nodes::is_cut_off(view, tree) {
        return Observations::default();
    }
    let workload = view.workload(&tree.object.key);
    let findings = match workload {
        None => Vec::new(),
        Some(workload) if stage == REMAINING_ADDONS => of_addons(view, tree, workload),
        Some(workload) => objects_of(workload, kinds::NODE)
            .filter_map(|node| of_node(tree, workload, stage, node))
            .collect(),
    };
    Observations {
        findings: findings
            .into_iter()
            .map(|finding| chain::below_cluster(tree, finding.elsewhere()))
            .collect(),
        optional_evidence: vec![optional_evidence(view, tree, stage, workload)],
        ..Observations::default()
    }
}

fn optional_evidence(
    view: &View,
    tree: &ClusterTree,
    stage: Stage,
    workload: Option<&Workload>,
) -> OptionalEvidence {
    const DESCRIPTION: &str = "the workload cluster's Nodes, pods, claims and Services";
    let is_live = view.settings.is_live();
    let can_be_fetched = is_live && view.settings.workload_evidence;
    let request = if can_be_fetched {
        let (cluster, namespaces) = (tree.object.key.clone(), namespaces_to_read(tree, stage));
        Some(EvidenceRequest::new(WorkloadRequest { cluster, namespaces }))
    } else {
        None
    };
    let missing = match workload {
        Some(workload) => workload.error.as_ref().map(|error| format!("{DESCRIPTION}: {error}")),
        None if is_live && !can_be_fetched => {
            Some(format!("{DESCRIPTION}: kubernetes.workload.enabled is off"))
        }
        None => Some(DESCRIPTION.to_owned()),
    };
    OptionalEvidence { request, pending: can_be_fetched && workload.is_none(), missing, always: false }
}

fn namespaces_to_read(tree: &ClusterTree, stage: Stage) -> Vec<Str> {
    let mut namespaces: Vec<Str> = tree
        .addons
        .iter()
        .filter(|(_, addon)| !addon.is_deployed() || addon.is_cloud_controller())
        .map(|(_, addon)| addon.target_namespace.clone())
        .filter(|namespace| !namespace.is_empty())
        .collect();
    namespaces.push(SYSTEM_NAMESPACE.into());
    if stage != REMAINING_ADDONS {
        namespaces.push(CALICO_NAMESPACE.into());
    }
    namespaces.sort();
    namespaces.dedup();
    namespaces
}

fn objects_of(workload: &Workload, kind: Kind) -> impl Iterator<Item = &Object> {
    workload.objects.iter().filter(move |object| object.key.kind == kind)
}

/// What keeps a pod from running. `None` for any other object.
fn pod_problem(object: &Object) -> Option<String> {
    let pod = object.body::<Pod>()?;
    if pod.phase == "Succeeded" {
        return None;
    }
    let unscheduled =
        || object.conditions.when_false("PodScheduled").map(|condition| condition.text().to_owned());
    pod.trouble().or_else(unscheduled)
}

/// A pod whose name has one of the words, with what keeps it from running.
fn broken_pod<'a>(workload: &'a Workload, words: &[&str]) -> Option<(&'a Object, String)> {
    objects_of(workload, kinds::POD)
        .filter(|pod| words.iter().any(|word| pod.key.name.contains(word)))
        .filter_map(|pod| Some((pod, pod_problem(pod)?)))
        // A container that crashes says more than a pod that waits for a Ready node.
        .min_by_key(|(_, problem)| !problem.starts_with("container"))
}

/// Why a Node is not that of a ready Machine: it lacks its CNI, or the cloud controller manager has not adopted it.
fn of_node(tree: &ClusterTree, workload: &Workload, stage: Stage, node: &Object) -> Option<Finding> {
    let has_ready_machine = tree
        .machines
        .iter()
        .any(|machine| machine.is_ready() && machine.body.node.as_ref() == Some(&node.key.name));
    if has_ready_machine {
        return None;
    }
    let ready = node.conditions.get("Ready")?;
    let is_uninitialized = node.body::<Node>().is_some_and(|node| node.uninitialized);
    let (code, pod_words, symptom) = if ready.is_true() && is_uninitialized {
        let symptom = "The Node is Ready, but still tainted as uninitialized.";
        (CLOUD_CONTROLLER_NOT_READY, CLOUD_CONTROLLER_PODS, symptom)
    } else if !ready.is_true() && stage == ESSENTIAL_ADDONS && is_cni_message(&ready.message) {
        (CNI_NOT_READY, CNI_PODS, ready.text())
    } else {
        return None;
    };
    let finding = match broken_pod(workload, pod_words) {
        Some((pod, problem)) => {
            Finding::new(code, &pod.key, format!("{problem}. On Node {}: {symptom}", node.key.name))
                .with(placeholders::TARGET_NAMESPACE, &pod.key.namespace)
        }
        None => Finding::new(code, &node.key, symptom)
            .with(placeholders::TARGET_NAMESPACE, cloud_controller_namespace(tree)),
    };
    Some(finding.since(ready.since()).erasable())
}

fn cloud_controller_namespace<'a>(tree: &ClusterTree<'a>) -> &'a str {
    match tree.addons.iter().find(|(_, addon)| addon.is_cloud_controller()) {
        Some((_, addon)) => &addon.target_namespace,
        None => SYSTEM_NAMESPACE,
    }
}

/// What is waiting or broken in the namespaces of the addons that are not deployed.
fn of_addons(view: &View, tree: &ClusterTree, workload: &Workload) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (_, addon) in tree.awaited_addons(REMAINING_ADDONS) {
        let objects = workload.objects.iter().filter(|object| object.key.namespace == addon.target_namespace);
        findings.extend(objects.filter_map(|object| of_addon_object(view, workload, addon, object)));
    }
    findings
}

fn of_addon_object(view: &View, workload: &Workload, addon: &Addon, object: &Object) -> Option<Finding> {
    let finding = if object.body::<Request>().is_some_and(|request| request.pending) {
        of_pending_request(view, workload, object)
    } else {
        Finding::new(ADDON_STALLED, &object.key, pod_problem(object)?).detail(&addon.release)
    };
    let finding = finding.with(placeholders::RELEASE, &addon.release);
    Some(finding.with(placeholders::TARGET_NAMESPACE, &addon.target_namespace))
}

/// A claim or Service that waits. The cloud's refusal, if its Event quotes one, is the cause. A timeout is not, as it
/// may be the cluster's own network that is broken.
fn of_pending_request(view: &View, workload: &Workload, object: &Object) -> Finding {
    let (code, message_without_event) = if object.key.kind == kinds::SERVICE {
        (ADDON_LOADBALANCER_PENDING, "The Service has no address.")
    } else {
        (ADDON_VOLUME_PENDING, "The claim is Pending.")
    };
    let warnings = workload
        .occurrences
        .iter()
        .filter(|event| event.about == object.key && event.outcome == Outcome::Error);
    // An Event with no time is taken only if there is no other.
    let Some(event) = warnings.max_by_key(|event| event.last) else {
        return Finding::new(code, &object.key, message_without_event).since(object.created);
    };
    let finding = match view.catalogue.classify(&event.text, ErrorSource::Cloud) {
        Some((cause, detail)) if cause.definite => {
            Finding::new(cause.code, &object.key, &event.text).detail(&detail)
        }
        _ => Finding::new(code, &object.key, &event.text),
    };
    finding.since(event.first)
}
