//! One cluster from creation to deletion, as `/metrics` shows it.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::capi::{Cluster, STAGES, Step, warning};
use crate::support::controller::Capo;
use crate::support::lab::Lab;
use crate::support::metrics::Metrics;
use crate::support::prometheus::assert_promtool_accepts;
use crate::support::stagewatch::{Server, Stagewatch};

const DEMO: (&str, &str) = ("subject", "demo");
const PORT_QUOTA: &str = "Failed to create port demo-0: Expected HTTP response code [201 202] when accessing \
    [POST https://cloud.example:9696/v2.0/ports], but got 409 instead: {\"NeutronError\": {\"type\": \
    \"OverQuota\", \"message\": \"Quota exceeded for resources: ['port'].\", \"detail\": \"\"}}";

#[test]
fn a_cluster_goes_through_every_stage_and_two_quota_failures_and_is_deleted() {
    let lab = Lab::with_cluster_api();
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"definite_after": "1s"}));
    let server = stagewatch.serve();
    assert_eq!(server.metrics().source_up("kubernetes"), Some(true));
    assert!(server.report().subjects().is_empty());

    let mut cluster = Cluster::new("team-a", "demo").apply(&lab.api);
    let metrics = expect_progress(&server, Step::Network);
    let identity = [DEMO, ("platform", "capi"), ("subject_namespace", "team-a")];
    assert_eq!(metrics.value("subject_info", &identity), Some(1.0));

    cluster = cluster.over_network_quota().apply(&lab.api);
    let metrics = expect_quota_failure(&server, "network", "OpenStackCluster/demo", "network");
    let condition = [DEMO, ("kind", "Cluster"), ("condition", "InfrastructureReady"), ("status", "False")];
    assert_eq!(metrics.value("condition", &condition), Some(1.0));

    for step in [Step::FirstControlPlane, Step::EssentialAddons, Step::RemainingNodes] {
        cluster = cluster.at(step).apply(&lab.api);
        expect_progress(&server, step);
    }

    // A port quota shows in no condition, and its Event outlives the failure.
    lab.api.apply(&warning(&cluster.worker_server(), "Failedcreateport", PORT_QUOTA));
    let object = format!("OpenStackServer/{}", cluster.worker_machine);
    expect_quota_failure(&server, "remaining_nodes", &object, "port");

    cluster = cluster.at(Step::RemainingAddons).apply(&lab.api);
    expect_progress(&server, Step::RemainingAddons);

    cluster = cluster.at(Step::Ready).apply(&lab.api);
    let metrics = server.wait_for_verdict("demo", "ready");
    assert_stages_done(&metrics, STAGES.len());
    let took = cluster.reached_at(Step::RemainingAddons) - cluster.reached_at(Step::RemainingNodes);
    assert_eq!(metrics.value("stage_duration_seconds", &[DEMO, ("stage", "remaining_nodes")]), Some(took));
    assert_promtool_accepts(&metrics.text);

    lab.api.delete(&cluster.object());
    server.wait_for_verdict("demo", "deleting deletion");

    lab.api.remove_finalizers(&cluster.object());
    server.wait_for("every series of the cluster to go", |metrics| {
        metrics.samples.iter().all(|sample| sample.label("subject").is_empty())
    });
    assert!(server.report().subjects().is_empty());
}

#[test]
fn a_quiet_cluster_becomes_stuck_when_its_budget_ends_and_a_controller_that_is_down_takes_the_blame() {
    let lab = Lab::with_cluster_api();
    let capo = Capo::deploy(&lab.api);
    Cluster::new("team-a", "fine").at(Step::Ready).apply(&lab.api);
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"budgets": {"capi": {"network": "3s"}}}));
    let server = stagewatch.serve();

    Cluster::new("team-a", "demo").apply(&lab.api);
    let metrics = server.wait_for_verdict("demo", "stuck network unknown");
    assert_eq!(
        metrics.value("stage_budget_seconds", &[("platform", "capi"), ("stage", "network")]),
        Some(3.0)
    );
    assert!(metrics.value("stage_duration_seconds", &[DEMO, ("stage", "network")]).unwrap() >= 3.0);
    assert_eq!(metrics.value("controller_up", &[]), Some(1.0));

    capo.set_available(false);
    let metrics = server.wait_for_verdict("demo", "stuck network controller_down");
    let controller = metrics.one("controller_up", &[]).unwrap();
    assert_eq!(controller.value, 0.0);
    assert_eq!(metrics.one("cause_info", &[DEMO]).unwrap().label("scope"), controller.label("scope"));
    assert_eq!(metrics.verdict("fine"), "ready");
}

#[track_caller]
fn expect_progress(server: &Server, step: Step) -> Metrics {
    let done = step as usize;
    let metrics = server.wait_for_verdict("demo", &format!("progressing {}", STAGES[done]));
    assert_stages_done(&metrics, done);
    metrics
}

#[track_caller]
fn assert_stages_done(metrics: &Metrics, done: usize) {
    assert_eq!(metrics.set("stage_complete", "demo", "stage"), BTreeSet::from_iter(STAGES[..done].to_vec()));
    assert_eq!(metrics.value("subject_progress_ratio", &[DEMO]), Some(done as f64 / STAGES.len() as f64));
    assert_eq!(metrics.value("stuck_seconds", &[DEMO]), None);
    assert_eq!(metrics.value("cause_evidence_info", &[DEMO]), None);
}

#[track_caller]
fn expect_quota_failure(server: &Server, stage: &str, object: &str, resource: &str) -> Metrics {
    let metrics = server.wait_for_verdict("demo", &format!("stuck {stage} quota_exceeded"));
    assert_eq!(metrics.value("cause_info", &[DEMO, ("stage", stage)]), Some(1.0));
    assert!(metrics.value("stuck_seconds", &[DEMO, ("stage", stage)]).is_some());
    let evidence = metrics.one("cause_evidence_info", &[DEMO]).unwrap();
    assert_eq!((evidence.label("object"), evidence.label("detail")), (object, resource));
    assert!(evidence.label("message").contains("Quota exceeded"), "{evidence:?}");
    assert_promtool_accepts(&metrics.text);
    metrics
}
