//! Finding the CRDs: whenever they are installed, and in whichever version is served.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::support::capi::{Cluster, STAGES, Step};
use crate::support::crds;
use crate::support::kubeconfig::Kubeconfig;
use crate::support::lab::Lab;
use crate::support::mock::{Mock, Reply, Request};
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

/// Kubernetes 1.34 answers 429 while it fills a kind's watch cache, which it begins at the first request.
#[test]
fn a_watch_that_is_told_to_retry_does_not_put_an_outage_in_the_first_scrape() {
    let lab = Lab::with_cluster_api();
    Cluster::new("team-a", "demo").at(Step::Ready).apply(&lab.api);
    let (api, filling) = (Arc::clone(&lab.api), AtomicBool::new(true));
    let front = Mock::start(move |request: &Request, reply: &mut Reply| {
        let is_watch = request.path.ends_with("/clusters") && request.flag("watch");
        if is_watch && filling.swap(false, Ordering::SeqCst) {
            return reply.head(429, &[("Retry-After", "1")]);
        }
        reply.relay(request, &api)
    });

    let stagewatch = Stagewatch::new(&Kubeconfig::for_mock(&front.url()), json!({}));
    let server = stagewatch.serve();
    let first = server.metrics();
    server.wait_for_verdict("demo", "ready");
    let log = server.log();
    assert!(!log.contains("WARN"), "{log}");
    assert_eq!((first.source_up("kubernetes"), first.verdict("demo").as_str()), (Some(true), "ready"));
}
