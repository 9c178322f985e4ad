//! Evidence from inside the workload cluster. Only the addons' namespaces count: a tenant's own pods are not ours.

use super::nodes::{is_cni_message, is_cut_off};
use super::tree::Tree;
use super::{ESSENTIAL_ADDONS, REMAINING_ADDONS, REMAINING_NODES};
use crate::core::causes::ErrorSource;
use crate::core::facts::{Kind, Object, Outcome, Str, Workload};
use crate::core::judgement::{
    Draft, EvidenceRequest, Finding, OptionalEvidence, Stage, View, WorkloadRequest,
};
use crate::platforms::capi::codes::{
    ADDON_LOADBALANCER_PENDING, ADDON_STALLED, ADDON_VOLUME_PENDING, CLOUD_CONTROLLER_NOT_READY,
    CNI_NOT_READY,
};
use crate::platforms::capi::{kinds, placeholders};

const SYSTEM: &str = "kube-system";
/// Calico's operator makes its pods here, not in its own namespace.
const CALICO: &str = "calico-system";

const CNI_PODS: &[&str] = &["calico", "tigera", "cilium", "flannel"];
const CCM_PODS: &[&str] = &["cloud-controller-manager"];

pub fn assess(view: &View, tree: &Tree, stage: Option<Stage>, out: &mut Draft) {
    let Some(stage @ (ESSENTIAL_ADDONS | REMAINING_NODES | REMAINING_ADDONS)) = stage else { return };
    if is_cut_off(view, tree) {
        return;
    }
    let workload = view.workload(&tree.object.key);
    out.observations.optional_evidence.push(wish(view, tree, stage, workload));
    let Some(workload) = workload else { return };
    let findings = match stage {
        REMAINING_ADDONS => of_addons(view, tree, workload),
        _ => of_nodes(tree, workload, stage),
    };
    out.observations
        .findings
        .extend(findings.into_iter().map(|finding| tree.below_cluster(finding.elsewhere())));
}

fn wish(view: &View, tree: &Tree, stage: Stage, workload: Option<&Workload>) -> OptionalEvidence {
    let settings = view.settings;
    let targets = tree.addons.iter().filter(|(_, it)| !it.is_deployed() || it.release.starts_with("ccm-"));
    let mut namespaces: Vec<Str> = targets.map(|(_, addon)| addon.target_namespace.clone()).collect();
    namespaces.push(SYSTEM.into());
    namespaces.extend((stage != REMAINING_ADDONS).then(|| CALICO.into()));
    namespaces.retain(|namespace| !namespace.is_empty());
    namespaces.sort();
    namespaces.dedup();
    let fetched = settings.is_live() && settings.workload_evidence;
    let what = "the workload cluster's Nodes, pods, claims and Services";
    OptionalEvidence {
        request: fetched
            .then(|| EvidenceRequest::new(WorkloadRequest { cluster: tree.object.key.clone(), namespaces })),
        always: false,
        pending: fetched && workload.is_none(),
        missing: match workload {
            Some(workload) => workload.error.as_ref().map(|error| format!("{what}: {error}")),
            None if settings.is_live() && !fetched => {
                Some(format!("{what}: kubernetes.workload.enabled is off"))
            }
            None => Some(what.to_owned()),
        },
    }
}

fn all(workload: &Workload, kind: Kind) -> impl Iterator<Item = &Object> {
    workload.objects.iter().filter(move |object| object.key.kind == kind)
}

/// What keeps a pod from running.
fn trouble(pod: &Object) -> Option<String> {
    let unplaced = || pod.conditions.when_false("PodScheduled").map(|condition| condition.text().to_owned());
    pod.pod().filter(|pod| pod.phase != "Succeeded")?.trouble().or_else(unplaced)
}

fn broken_pod<'a>(workload: &'a Workload, words: &[&str]) -> Option<(&'a Object, String)> {
    let named = all(workload, kinds::POD).filter(|pod| words.iter().any(|word| pod.key.name.contains(word)));
    // A pod that crashes says more than one that waits for a Ready node.
    named.filter_map(|pod| Some((pod, trouble(pod)?))).min_by_key(|(_, why)| !why.starts_with("container"))
}

fn of_nodes(tree: &Tree, workload: &Workload, stage: Stage) -> Vec<Finding> {
    let matched = |node: &Object| {
        tree.members.iter().any(|it| it.is_ready() && it.machine.node.as_ref() == Some(&node.key.name))
    };
    let mut findings = Vec::new();
    for node in all(workload, kinds::NODE).filter(|node| !matched(node)) {
        let Some(ready) = node.conditions.get("Ready") else { continue };
        let (code, pods, symptom) = if ready.is_true() {
            if !node.node().is_some_and(|node| node.uninitialized) {
                continue;
            }
            (CLOUD_CONTROLLER_NOT_READY, CCM_PODS, "The Node is Ready, but still tainted as uninitialized.")
        } else if stage == ESSENTIAL_ADDONS && is_cni_message(&ready.message) {
            (CNI_NOT_READY, CNI_PODS, ready.text())
        } else {
            continue;
        };
        let ccm = tree.addons.iter().find(|(_, addon)| addon.release.starts_with("ccm-"));
        let finding = match broken_pod(workload, pods) {
            Some((pod, why)) => {
                Finding::new(code, &pod.key, format!("{why}. On Node {}: {symptom}", node.key.name))
                    .with(placeholders::TARGET_NAMESPACE, &pod.key.namespace)
            }
            None => Finding::new(code, &node.key, symptom).with(
                placeholders::TARGET_NAMESPACE,
                ccm.map_or(SYSTEM, |(_, addon)| &addon.target_namespace),
            ),
        };
        findings.push(finding.since(ready.since()).erasable());
    }
    findings
}

fn of_addons(view: &View, tree: &Tree, workload: &Workload) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (_, addon) in tree.awaited_addons(REMAINING_ADDONS) {
        for object in workload.objects.iter().filter(|object| object.key.namespace == addon.target_namespace)
        {
            let finding = match object.request() {
                Some(request) if request.pending => Some(pending(view, workload, object)),
                _ => trouble(object)
                    .map(|why| Finding::new(ADDON_STALLED, &object.key, why).detail(&addon.release)),
            };
            findings.extend(finding.map(|it| {
                it.with(placeholders::RELEASE, &addon.release)
                    .with(placeholders::TARGET_NAMESPACE, &addon.target_namespace)
            }));
        }
    }
    findings
}

/// A claim or Service that waits. The cloud's refusal, if its Event quotes one, is the cause; a timeout is not,
/// as it may be the cluster's own network that is broken.
fn pending(view: &View, workload: &Workload, object: &Object) -> Finding {
    let (code, silent) = match object.key.kind {
        kind if kind == kinds::SERVICE => (ADDON_LOADBALANCER_PENDING, "The Service has no address."),
        _ => (ADDON_VOLUME_PENDING, "The claim is Pending."),
    };
    let events =
        workload.occurrences.iter().filter(|it| it.about == object.key && it.outcome == Outcome::Error);
    let Some(event) = events.max_by_key(|event| event.last) else {
        return Finding::new(code, &object.key, silent).since(object.created);
    };
    let finding =
        match view.catalogue.classify(&event.text, ErrorSource::Cloud).filter(|(cause, _)| cause.definite) {
            Some((cause, detail)) => Finding::new(cause.code, &object.key, &event.text).detail(&detail),
            None => Finding::new(code, &object.key, &event.text),
        };
    finding.since(event.first)
}
