//! Addons that have failed or do not finish.

use super::chain;
use super::stages::{ESSENTIAL_ADDONS, REMAINING_ADDONS};
use super::tree::{ClusterTree, Part};
use crate::core::judgement::{DELETION, Finding, Observations, Stage, UPGRADE, View};
use crate::platforms::capi::codes::{ADDON_FAILED, ADDON_STALLED, CLOUD_CONTROLLER_NOT_READY, CNI_NOT_READY};
use crate::platforms::capi::facts::addon::Addon;
use crate::platforms::capi::placeholders;

/// An addon that holds the current stage up is a finding. Any other that is not deployed is a symptom.
pub fn explain(view: &View, tree: &ClusterTree, stage: Option<Stage>) -> Observations {
    let mut observations = Observations::default();
    if stage == Some(DELETION) {
        return observations;
    }
    let blocking = blocking_addons(tree, stage);
    let mut waiting = 0;
    for (object, addon) in tree.awaited_addons(REMAINING_ADDONS) {
        if blocking.iter().any(|(other, _)| other.key == object.key) {
            observations.findings.push(chain::below_cluster(tree, finding(view, (object, addon))));
        } else if let Some(failure) = failure(addon) {
            observations.symptom(&object.key, format!("It will stop a later stage: {failure}"));
        } else {
            waiting += 1;
        }
    }
    if waiting > 0 {
        observations.symptom("Addons", format!("{waiting} not yet deployed. They wait for this stage."));
    }
    observations
}

/// Leaves out the findings that nodes lack their CNI or their provider ID, if the addon that brings it has failed.
pub fn without_effects_of_failed_addons(
    tree: &ClusterTree,
    stage: Option<Stage>,
    mut findings: Vec<Finding>,
) -> Vec<Finding> {
    let blocking = blocking_addons(tree, stage);
    let has_failed = |prefix: &str| {
        blocking.iter().any(|(_, addon)| addon.has_failed() && addon.release.starts_with(prefix))
    };
    findings.retain(|finding| match finding.evidence.code {
        CNI_NOT_READY => !has_failed("cni-"),
        CLOUD_CONTROLLER_NOT_READY => !has_failed("ccm-") && !has_failed("cloud-config"),
        _ => true,
    });
    findings
}

/// The addons that hold a stage up.
fn blocking_addons<'a>(tree: &ClusterTree<'a>, stage: Option<Stage>) -> Vec<Part<'a, Addon>> {
    match stage {
        Some(ESSENTIAL_ADDONS | UPGRADE) => tree.awaited_addons(ESSENTIAL_ADDONS).collect(),
        Some(REMAINING_ADDONS) => tree.awaited_addons(REMAINING_ADDONS).collect(),
        _ => Vec::new(),
    }
}

fn failure(addon: &Addon) -> Option<&str> {
    if addon.has_failed() { Some(addon.failure.as_deref().unwrap_or("Its phase is Failed.")) } else { None }
}

fn finding(view: &View, (object, addon): Part<Addon>) -> Finding {
    let mut finding = match failure(addon) {
        Some(failure) => Finding::new(ADDON_FAILED, &object.key, failure),
        None => stalled(view, (object, addon)),
    };
    finding.evidence.terminal = addon.has_failed();
    finding
        .detail(&addon.release)
        .with(placeholders::RELEASE, &addon.release)
        .with(placeholders::TARGET_NAMESPACE, &addon.target_namespace)
}

fn stalled(view: &View, (object, addon): Part<Addon>) -> Finding {
    let logged = view.error_log(&object.key).into_iter().flat_map(|log| &log.errors);
    let mut errors = addon.attempt_error.iter().chain(logged.map(|error| &error.text));
    let phase = &addon.phase;
    match errors.find(|error| !is_waiting_for_cluster(error)) {
        Some(error) => Finding::new(ADDON_STALLED, &object.key, format!("Its phase is {phase}: {error}")),
        None => Finding::new(ADDON_STALLED, &object.key, format!("Its phase is {phase}.")).routine(),
    }
}

/// "cluster 'x' is not ready" is ordinary waiting, and lingers during the first attempt.
fn is_waiting_for_cluster(error: &str) -> bool {
    error.contains("cluster '") && error.contains("is not ready")
}
