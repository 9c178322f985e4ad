//! A Magnum cluster that has no Cluster: not yet, not any more, or none that can be seen. Magnum's word is all there is.

use super::status::MagnumCluster;
use super::{CLUSTER_RESOURCE, ownership};
use crate::core::facts::store::Coverage;
use crate::core::judgement::{
    Current, DELETION, Finding, Health, Observations, Progress, StageProgress, View,
};
use crate::platforms::capi::judgement::stages::INSTALL;
use crate::platforms::magnum::codes::{CLUSTER_RESOURCE_MISSING, MAGNUM_STATUS_STALE};
use crate::platforms::magnum::kinds;
use crate::platforms::openstack::judgement::{Demand, check_quotas};

pub fn assess(view: &View, magnum: MagnumCluster) -> (Progress, Observations) {
    view.rely_on(kinds::MAGNUM_CLUSTER, &magnum.record.cloud);
    let namespace = ownership::expected_namespace(magnum.record);
    let clusters_are_listed = *view.rely_on(kinds::CLUSTER, &namespace) == Coverage::Complete;
    let is_known_absent = clusters_are_listed || magnum.record.stack_id.is_empty();

    let mut observations = Observations::default();
    if !is_known_absent {
        observations
            .missing
            .push(format!("the Clusters of the management cluster, in the namespace {namespace}"));
    }
    let findings = match magnum.failure(view) {
        // After a failure, the Cluster is missing because of it.
        Some(failure) => vec![failure],
        None if is_known_absent => explain_absence(view, magnum, &namespace),
        None => return (Progress { stages: install_stages(None), ..Progress::default() }, observations),
    };
    let project = magnum.project().map(|project| project.look_up(view));
    observations.merge(check_quotas(view, project.as_ref(), Demand::default(), findings));
    (progress(magnum), observations)
}

fn install_stages(complete: Option<bool>) -> Vec<StageProgress> {
    [CLUSTER_RESOURCE]
        .into_iter()
        .chain(INSTALL)
        .map(|stage| StageProgress::untimed(stage, complete))
        .collect()
}

/// Magnum says that the cluster is built, so it had a Cluster and has lost it.
fn has_lost_cluster(magnum: MagnumCluster) -> bool {
    magnum.record.status.ends_with("_COMPLETE")
}

fn progress(magnum: MagnumCluster) -> Progress {
    let stages = install_stages(Some(false));
    if magnum.is_deleting() {
        let (stages, current) = magnum.operation(DELETION, stages);
        return Progress { stages, current: Some(current), ..Progress::default() };
    }
    let current = Some(Current::new(CLUSTER_RESOURCE, magnum.record.created));
    let health = if has_lost_cluster(magnum) { Health::Degraded { since: None } } else { Health::Intact };
    Progress { stages, current, health, ..Progress::default() }
}

fn explain_absence(view: &View, magnum: MagnumCluster, namespace: &str) -> Vec<Finding> {
    if magnum.is_deleting() {
        let message = "Its Cluster is gone, but Magnum is still deleting it.";
        return vec![magnum.finding(MAGNUM_STATUS_STALE, message).routine()];
    }
    let mut findings = Vec::new();
    if !has_lost_cluster(magnum) {
        findings.extend(magnum.known_reason(view));
    }
    let message = match magnum.record.stack_id.as_str() {
        "" => "Magnum has not chosen a name for its Cluster.".to_owned(),
        name => format!("There is no Cluster named {name} in the namespace {namespace}."),
    };
    findings.push(magnum.finding(CLUSTER_RESOURCE_MISSING, &message).routine());
    findings
}
