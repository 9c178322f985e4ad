//! An Azimuth cluster whose Cluster exists. Its stages and causes are the Cluster's, unless a change or a deletion has
//! not got past the operator.

use super::{AzimuthCluster, operator};
use crate::core::causes::codes::UNKNOWN;
use crate::core::facts::Key;
use crate::core::judgement::{
    Assessment, Current, DELETION, Finding, Health, Progress, RECONCILE, StageProgress, UPGRADE, View,
};
use crate::platforms::azimuth::kinds;
use crate::platforms::capi::judgement::stages::CLUSTER_RESOURCE;

pub fn assess(view: &View, azimuth: AzimuthCluster, mut assessment: Assessment) -> Assessment {
    let Assessment { tags, progress, observations, .. } = &mut assessment;
    let Key { namespace, name, .. } = &azimuth.object.key;
    let cluster_created =
        view.get(&Key::new(kinds::CLUSTER, namespace, name)).and_then(|cluster| cluster.created);
    let first_stage = StageProgress {
        stage: CLUSTER_RESOURCE,
        complete: Some(true),
        started: azimuth.object.created,
        // A restore makes the two objects in any order.
        finished: if cluster_created >= azimuth.object.created { cluster_created } else { None },
    };
    progress.stages.insert(0, first_stage);
    // An annotation that was put on the Azimuth cluster goes on counting. The Cluster's own come first, and so win.
    tags.settings.0 = [&tags.settings.0[..], &azimuth.body.tags.settings.0[..]].concat().into();

    if azimuth.object.paused || progress.stage() == Some(DELETION) {
        return assessment;
    }
    if azimuth.object.deleted.is_some() {
        // No fault in the Cluster explains why the operator has not asked for its deletion.
        observations.findings.clear();
        let silence = "Azimuth is deleting it, but its Cluster is not being deleted.";
        observations.merge(operator::explain(view, azimuth, UNKNOWN, silence));
        enter(progress, Current::new(DELETION, azimuth.object.deleted));
        progress.health = Health::Intact;
    } else if !is_working(progress) {
        // Helm may have made only a part of a new cluster. A working one does not break because a change is held up.
        let later_stage = progress.has_worked || progress.is_degraded() || view.was_ready;
        let error = operator::error(view, azimuth);
        observations.findings.extend(error.map(|error| Finding { later_stage, ..error }));
    } else if let Some(wait) = unfinished_change(view, azimuth) {
        let silence =
            format!("azimuth-capi-operator has not applied the ClusterTemplate {}.", azimuth.body.template);
        observations.merge(operator::explain(view, azimuth, UNKNOWN, &silence));
        progress.has_worked = true;
        if wait.stage == UPGRADE {
            enter(progress, wait);
        } else if progress.current.is_none() {
            progress.current = Some(wait);
        }
    }
    assessment
}

/// Whether the Cluster has finished every stage, and has lost nothing.
fn is_working(progress: &Progress) -> bool {
    matches!(progress.stage(), None | Some(RECONCILE))
        && !progress.is_degraded()
        && progress.stages.iter().all(|stage| stage.complete == Some(true))
}

/// The wait for a change that has not reached the Helm release.
fn unfinished_change(view: &View, azimuth: AzimuthCluster) -> Option<Current> {
    let started = azimuth.body.handler.as_ref().and_then(|handler| handler.started);
    if azimuth.body.awaits_upgrade() {
        Some(Current::new(UPGRADE, started))
    } else if operator::error(view, azimuth).is_some() {
        Some(Current::reconcile(started))
    } else {
        None
    }
}

/// Appends a stage that only the Azimuth cluster shows, in place of any upgrade, and makes it the current one.
fn enter(progress: &mut Progress, current: Current) {
    progress.stages.retain(|listed| listed.stage != UPGRADE);
    progress.stages.push(StageProgress::untimed(current.stage, Some(false)));
    progress.current = Some(current);
}
