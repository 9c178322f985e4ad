//! An Azimuth cluster that has no Cluster: not yet, not any more, or none that can be seen.

use std::time::Duration;

use super::{AzimuthCluster, lease, operator};
use crate::core::causes::codes::UNKNOWN;
use crate::core::facts::Key;
use crate::core::facts::store::Coverage;
use crate::core::facts::times::latest;
use crate::core::judgement::{
    Assessment, Current, DELETION, Health, Observations, Progress, StageProgress, View,
};
use crate::core::report::Identity;
use crate::platforms::azimuth::codes::CLUSTER_RESOURCE_MISSING;
use crate::platforms::azimuth::kinds;
use crate::platforms::capi::judgement::PLATFORM;
use crate::platforms::capi::judgement::stages::{CLUSTER_RESOURCE, INSTALL};
use crate::platforms::openstack::judgement::CloudProject;

pub fn assess(view: &View, azimuth: AzimuthCluster) -> Assessment {
    let Key { namespace, name, .. } = &azimuth.object.key;
    let (progress, observations) = if !is_known_absent(view, azimuth) {
        unjudged("the Clusters of Cluster API")
    } else if azimuth.object.deleted.is_some() {
        deletion(view, azimuth)
    } else if azimuth.body.installed_template.is_some() {
        loss(view, azimuth)
    } else {
        creation(view, azimuth)
    };
    let (project, _) = CloudProject::of_namespace(view, namespace, None);
    let identity = Identity {
        platform: PLATFORM.name.into(),
        namespace: namespace.clone(),
        name: name.clone(),
        project_id: project.map(|project| project.id).unwrap_or_default(),
        version: azimuth.body.version.clone(),
        resource_name: name.clone(),
        ..Identity::default()
    };
    let progress = Progress { paused: azimuth.object.paused, ..progress };
    Assessment { identity, tags: azimuth.body.tags.clone(), progress, observations }
}

fn is_known_absent(view: &View, azimuth: AzimuthCluster) -> bool {
    match view.rely_on(kinds::CLUSTER, &azimuth.object.key.namespace) {
        Coverage::Complete | Coverage::NotInstalled => true,
        // Saved files may hold the Azimuth cluster alone, which then has to show that the operator came no further.
        Coverage::Unseen => {
            let has_been_held_up = azimuth.body.handler.is_some() || lease::refusal(view, azimuth).is_some();
            has_been_held_up && azimuth.body.installed_template.is_none()
        }
        _ => false,
    }
}

fn install_stages(complete: Option<bool>) -> Vec<StageProgress> {
    let stages = [CLUSTER_RESOURCE].into_iter().chain(INSTALL);
    stages.map(|stage| StageProgress::untimed(stage, complete)).collect()
}

fn in_stage(current: Current) -> Progress {
    Progress { stages: install_stages(Some(false)), current: Some(current), ..Progress::default() }
}

fn unjudged(missing: &str) -> (Progress, Observations) {
    let observations = Observations { missing: vec![missing.to_owned()], ..Observations::default() };
    (Progress { stages: install_stages(None), ..Progress::default() }, observations)
}

fn deletion(view: &View, azimuth: AzimuthCluster) -> (Progress, Observations) {
    let mut progress = in_stage(Current::new(DELETION, azimuth.object.deleted));
    progress.stages.push(StageProgress::untimed(DELETION, Some(false)));
    let silence = "Its Cluster is gone, but Azimuth is still deleting it.";
    (progress, operator::explain(view, azimuth, UNKNOWN, silence))
}

/// The Helm release was installed, so there was a Cluster.
fn loss(view: &View, azimuth: AzimuthCluster) -> (Progress, Observations) {
    let progress = Progress {
        health: Health::Degraded { since: None },
        ..in_stage(Current::new(CLUSTER_RESOURCE, None))
    };
    let silence =
        "azimuth-capi-operator has installed its Helm release, but there is no Cluster of that name.";
    (progress, operator::explain(view, azimuth, CLUSTER_RESOURCE_MISSING, silence))
}

fn creation(view: &View, azimuth: AzimuthCluster) -> (Progress, Observations) {
    let created = azimuth.object.created;
    let silence = "azimuth-capi-operator has made no Cluster, and gives no reason.";
    let mut observations = operator::explain(view, azimuth, CLUSTER_RESOURCE_MISSING, silence);
    if let Some(mut refusal) = lease::refusal(view, azimuth) {
        refusal.evidence.terminal = true;
        observations.findings = vec![refusal];
        return (in_stage(Current::new(CLUSTER_RESOURCE, created)), observations);
    }
    if lease::may_be_future_booking(view, azimuth) {
        return unjudged("its Lease, which may be a booking for later");
    }

    let booking_starts = lease::start(view, azimuth);
    if booking_starts.is_some_and(|start| !view.has_passed(start, Duration::ZERO)) {
        observations.findings.clear();
        observations.activity = "the wait for its booking to start".to_owned();
    }
    (in_stage(Current::new(CLUSTER_RESOURCE, latest(created, booking_starts))), observations)
}
