//! Finding the CRDs: whenever they are installed, and in whichever version is served.

use serde_json::json;

use crate::support::capi::{Cluster, STAGES, Step};
use crate::support::crds;
use crate::support::lab::Lab;
use crate::support::stagewatch::Stagewatch;

#[test]
fn crds_that_are_installed_after_the_start_are_picked_up() {
    let lab = Lab::start();
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"kubernetes": {"discovery_interval": "1s"}}));
    let server = stagewatch.serve();
    assert_eq!(server.metrics().source_up("kubernetes"), Some(true), "an absent CRD is no fault");

    crds::install(&lab.api, &crds::cluster_api("v1beta2"));
    let mut bare = Cluster::new("team-a", "bare").at(Step::Ready);
    bare.has_addons = false;
    bare.apply(&lab.api);
    server.wait_for_verdict("bare", "ready");

    crds::install(&lab.api, &crds::addons());
    Cluster::new("team-a", "with-addons").at(Step::RemainingAddons).apply(&lab.api);
    let metrics = server.wait_for_verdict("with-addons", "progressing remaining_addons");
    assert_eq!(metrics.verdict("bare"), "ready");
}

#[test]
fn every_stage_is_told_where_only_v1beta1_is_served() {
    let lab = Lab::start();
    crds::install(&lab.api, &[crds::cluster_api("v1beta1"), crds::addons()].concat());
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"definite_after": "1s"}));
    let server = stagewatch.serve();

    let mut cluster = Cluster::new("team-a", "old").over_network_quota();
    cluster.version = "v1beta1";
    cluster = cluster.apply(&lab.api);
    server.wait_for_verdict("old", "stuck network quota_exceeded");

    for (step, stage) in Step::ALL.into_iter().zip(STAGES).skip(1) {
        cluster = cluster.at(step).apply(&lab.api);
        server.wait_for_verdict("old", &format!("progressing {stage}"));
    }
    cluster.at(Step::Ready).apply(&lab.api);
    let metrics = server.wait_for_verdict("old", "ready");
    assert_eq!(metrics.source_up("kubernetes"), Some(true));
}
