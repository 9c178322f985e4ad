//! Addons that failed or do not finish.

use super::tree::{Part, Tree};
use super::{ESSENTIAL_ADDONS, REMAINING_ADDONS};
use crate::core::judgement::{DELETION, Draft, Finding, Stage, UPGRADE, View};
use crate::platforms::capi::codes::{ADDON_FAILED, ADDON_STALLED, CLOUD_CONTROLLER_NOT_READY, CNI_NOT_READY};
use crate::platforms::capi::facts::addon::Addon;
use crate::platforms::capi::placeholders;

pub fn assess(view: &View, tree: &Tree, stage: Option<Stage>, out: &mut Draft) {
    let awaited: Vec<_> = match stage {
        Some(stage @ (ESSENTIAL_ADDONS | REMAINING_ADDONS)) => tree.awaited_addons(stage).collect(),
        Some(UPGRADE) => tree.awaited_addons(ESSENTIAL_ADDONS).collect(),
        Some(DELETION) => return,
        _ => Vec::new(),
    };
    let mut waiting = 0;
    for part @ (object, addon) in tree.awaited_addons(REMAINING_ADDONS) {
        let failure =
            (addon.phase == "Failed").then(|| addon.failure.as_deref().unwrap_or("Its phase is Failed."));
        if !awaited.iter().any(|(other, _)| other.key == object.key) {
            match failure {
                Some(failure) => {
                    out.observations.symptom(&object.key, format!("It will stop a later stage: {failure}"))
                }
                None => waiting += 1,
            }
            continue;
        }
        let mut finding = match failure {
            Some(failure) => Finding::new(ADDON_FAILED, &object.key, failure),
            None => stalled(view, part),
        };
        finding.evidence.terminal = failure.is_some();
        let finding = finding.detail(&addon.release).with(placeholders::RELEASE, &addon.release);
        out.observations
            .findings
            .push(tree.below_cluster(finding.with(placeholders::TARGET_NAMESPACE, &addon.target_namespace)));
    }
    if waiting > 0 {
        out.observations.symptom("Addons", format!("{waiting} not yet deployed. They wait for this stage."));
    }

    // Nodes lack their network or their provider ID because the addon that brings it failed.
    let failed =
        |prefix: &str| awaited.iter().any(|(_, it)| it.phase == "Failed" && it.release.starts_with(prefix));
    out.observations.findings.retain(|finding| match finding.evidence.code {
        CNI_NOT_READY => !failed("cni-"),
        CLOUD_CONTROLLER_NOT_READY => !failed("ccm-") && !failed("cloud-config"),
        _ => true,
    });
}

fn stalled(view: &View, (object, addon): Part<Addon>) -> Finding {
    // "cluster 'x' is not ready" is ordinary waiting, and lingers during the first attempt.
    let telling = |text: &&str| !(text.contains("cluster '") && text.contains("is not ready"));
    let logged = view
        .error_log(&object.key)
        .into_iter()
        .flat_map(|notes| &notes.errors)
        .map(|note| note.text.as_str());
    let error = addon.attempt_error.as_deref().into_iter().chain(logged).find(telling);
    match error {
        Some(error) => {
            Finding::new(ADDON_STALLED, &object.key, format!("Its phase is {}: {error}", addon.phase))
        }
        None => Finding::new(ADDON_STALLED, &object.key, format!("Its phase is {}.", addon.phase)).routine(),
    }
}
