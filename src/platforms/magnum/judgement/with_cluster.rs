//! A Magnum cluster whose Cluster exists. Its stages and causes are the Cluster's, unless Magnum's status shows
//! something that the Cluster does not.

use jiff::Timestamp;

use super::status::MagnumCluster;
use super::{CLUSTER_RESOURCE, STATUS_UPDATE};
use crate::core::causes::codes::UNKNOWN;
use crate::core::judgement::{
    Current, DELETION, Finding, Health, Observations, Progress, Stage, StageProgress, UPGRADE, View,
};
use crate::platforms::capi::judgement::stages::NETWORK;
use crate::platforms::capi::judgement::{self as capi, ClusterTree, Hints};
use crate::platforms::magnum::codes::MAGNUM_STATUS_STALE;
use crate::platforms::magnum::facts::Record;

/// How Magnum's status stands to what the Cluster shows.
#[derive(Clone, Copy)]
enum Standing {
    /// The status adds no stage to the Cluster's.
    FollowsCluster,
    /// Magnum is deleting the cluster, and has not asked for the Cluster to be deleted.
    DeletionNotBegun,
    /// An update failed before it changed the Cluster.
    UpdateFailed,
    /// The Cluster is done, and Magnum has yet to say so.
    StatusLags,
}

pub fn assess(view: &View, magnum: MagnumCluster, tree: &ClusterTree) -> (Progress, Observations) {
    let of_cluster = capi::progress(view, tree);
    let hints = Hints { project: magnum.project(), network_error: network_error(view, magnum, &of_cluster) };
    let in_cluster = capi::inspect(view, tree, &of_cluster, hints).observations;

    let standing = standing(magnum, tree, &of_cluster);
    let findings = findings(view, magnum, standing, in_cluster.findings);
    (progress(view, magnum, tree, standing, of_cluster), Observations { findings, ..in_cluster })
}

/// While the network is being built, `status_reason` quotes the last Event, which may have expired since.
fn network_error(view: &View, magnum: MagnumCluster, of_cluster: &Progress) -> Option<Finding> {
    if of_cluster.stage() == Some(NETWORK) && magnum.record.status == "CREATE_IN_PROGRESS" {
        magnum.known_reason(view)
    } else {
        None
    }
}

fn standing(magnum: MagnumCluster, tree: &ClusterTree, of_cluster: &Progress) -> Standing {
    let status = &magnum.record.status;
    let cluster_is_done = of_cluster.current.is_none()
        && !of_cluster.is_degraded()
        && of_cluster.stages.iter().all(|stage| stage.complete == Some(true));
    if magnum.is_deleting() && tree.object.deleted.is_none() {
        Standing::DeletionNotBegun
    } else if cluster_is_done && status == "UPDATE_FAILED" {
        Standing::UpdateFailed
    } else if cluster_is_done && status.ends_with("_IN_PROGRESS") {
        Standing::StatusLags
    } else {
        Standing::FollowsCluster
    }
}

fn progress(
    view: &View,
    magnum: MagnumCluster,
    tree: &ClusterTree,
    standing: Standing,
    of_cluster: Progress,
) -> Progress {
    let mut stages = vec![StageProgress {
        stage: CLUSTER_RESOURCE,
        complete: Some(true),
        started: magnum.record.created,
        finished: tree.object.created,
    }];
    stages.extend(&of_cluster.stages);
    let own_operation = |stage: Stage, stages| {
        let (stages, current) = magnum.operation(stage, stages);
        (stages, Some(current), Health::Intact)
    };
    let (stages, current, health) = match standing {
        Standing::FollowsCluster => (stages, of_cluster.current, of_cluster.health),
        Standing::DeletionNotBegun => own_operation(DELETION, stages),
        Standing::UpdateFailed => own_operation(UPGRADE, stages),
        Standing::StatusLags => {
            let wait = Current::new(STATUS_UPDATE, lag_start(view, magnum.record, &stages));
            (stages, Some(Current { after_last_stage: true, ..wait }), of_cluster.health)
        }
    };
    Progress { stages, current, health, ..of_cluster }
}

/// Since when Magnum's status has lagged. Live, that is `None`: the engine sees the moment itself.
fn lag_start(view: &View, record: &Record, stages: &[StageProgress]) -> Option<Timestamp> {
    if view.settings.is_live() {
        return None;
    }
    let install_finished = stages.iter().filter_map(|stage| stage.finished).max();
    if record.status.starts_with("CREATE_") {
        return install_finished;
    }
    // A saved update may have only just begun.
    [install_finished, record.updated].into_iter().flatten().max()
}

fn findings(
    view: &View,
    magnum: MagnumCluster,
    standing: Standing,
    in_cluster: Vec<Finding>,
) -> Vec<Finding> {
    let mut findings = match standing {
        Standing::FollowsCluster | Standing::UpdateFailed => in_cluster,
        // No fault in the Cluster explains why Magnum has not asked for its deletion.
        Standing::DeletionNotBegun => {
            let message = "Magnum is deleting it, but its Cluster is not being deleted.";
            vec![magnum.finding(UNKNOWN, message).routine()]
        }
        // A Cluster that is done has no findings.
        Standing::StatusLags => {
            let message = format!("Every stage is done, but Magnum still says {}.", magnum.record.status);
            vec![magnum.finding(MAGNUM_STATUS_STALE, &message).routine()]
        }
    };
    findings.extend(magnum.failure(view));
    findings
}
