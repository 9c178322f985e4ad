//! Evidence from inside a workload cluster.

use std::io;

use serde_json::{Value, json};

use crate::support::capi::{ADDON_NAMESPACE, Cluster, Step, warning};
use crate::support::kubeconfig::{Kubeconfig, MOCK_TOKEN};
use crate::support::lab::Lab;
use crate::support::mock::{Mock, Reply, Request};
use crate::support::poll::{throughout, until};
use crate::support::stagewatch::Stagewatch;

pub const STALLED: &str = "stuck remaining_addons addon_stalled";

pub fn config() -> Value {
    let workload = json!({"enabled": true, "allowed_networks": ["127.0.0.1/32"], "interval": "1s"});
    // That stage's clock starts no earlier than its addons were created, which cannot be backdated.
    json!({"kubernetes": {"workload": workload}, "budgets": {"capi": {"remaining_addons": "1s"}}})
}

/// Answers as a cluster with nothing in it.
pub fn empty_cluster(_: &Request, reply: &mut Reply) -> io::Result<()> {
    reply.json(200, &json!({"apiVersion": "v1", "kind": "List", "metadata": {}, "items": []}))
}

#[test]
fn a_pending_claim_in_the_workload_cluster_is_the_cause_until_it_is_bound() {
    let lab = Lab::with_cluster_api();
    let cluster = Cluster::new("team-a", "demo").at(Step::RemainingAddons).apply(&lab.api);
    // The lab plays the workload cluster too.
    lab.api.apply(&cluster.kubeconfig_secret(&lab.kubeconfig));
    let mut claim = pending_claim(ADDON_NAMESPACE, "storage-loki-0");
    let event = warning(&claim, "ProvisioningFailed", "storageclass.storage.k8s.io \"fast\" not found");
    lab.api.apply_all(&[claim.clone(), event, pending_claim("tenant-app", "not-an-addon")]);

    let stagewatch = Stagewatch::new(&lab.kubeconfig, config());
    let server = stagewatch.serve();
    let metrics = server.wait_for_verdict("demo", "stuck remaining_addons addon_volume_pending");
    assert_eq!(metrics.source_up("workload_clusters"), Some(true));
    let report = server.report();
    let cause = report.subject("demo")["cause"].to_string();
    assert!(cause.contains("storage-loki-0") && cause.contains("fast"), "{cause}");
    assert!(!report.0.to_string().contains("not-an-addon"), "{report:#?}");

    let explained = stagewatch.explain(&[]);
    assert!(explained.stdout.contains("addon_volume_pending"), "{explained:#?}");
    assert_eq!(stagewatch.gather().report.verdict("demo"), "stuck remaining_addons addon_volume_pending");

    claim["status"]["phase"] = json!("Bound");
    lab.api.apply(&claim);
    server.wait_for_verdict("demo", STALLED);
}

#[test]
fn a_workload_cluster_is_read_only_if_that_is_enabled_and_it_is_overdue_in_a_stage_that_needs_it() {
    let lab = Lab::with_cluster_api();
    let (wanted, unwanted) = (Mock::start(empty_cluster), Mock::start(empty_cluster));
    for (cluster, workload) in [
        (Cluster::new("team-a", "overdue").at(Step::RemainingAddons), &wanted),
        (Cluster::new("team-a", "on-time").at(Step::RemainingNodes), &unwanted),
        (Cluster::new("team-a", "too-early").at(Step::FirstControlPlane).overdue(), &unwanted),
        (Cluster::new("team-a", "finished").at(Step::Ready).overdue(), &unwanted),
    ] {
        lab.api.apply(&cluster.kubeconfig_secret(&Kubeconfig::for_mock(&workload.url())));
        cluster.apply(&lab.api);
    }

    let mut disabled = config();
    disabled["kubernetes"]["workload"].as_object_mut().unwrap().remove("enabled");
    let stagewatch = Stagewatch::new(&lab.kubeconfig, disabled);
    let server = stagewatch.serve();
    server.wait_for_verdict("overdue", STALLED);
    throughout(2, || assert_eq!(wanted.connections(), 0));
    assert!(server.report().subject("overdue")["missing_evidence"].to_string().contains("workload"));
    drop(server);

    let stagewatch = Stagewatch::new(&lab.kubeconfig, config());
    let server = stagewatch.serve();
    assert!(server.metrics().verdict("too-early").starts_with("stuck first_control_plane"));
    let rounds = || wanted.requests().iter().filter(|request| request.path == "/api/v1/nodes").count();
    until("three rounds of reading", rounds, |rounds| *rounds >= 3);
    assert_eq!(unwanted.connections(), 0);
    for request in wanted.requests() {
        assert_eq!(request.method, "GET");
        assert_eq!(request.headers["authorization"], format!("Bearer {MOCK_TOKEN}"));
        let in_namespace = |name: &&str| request.path.starts_with(&format!("/api/v1/namespaces/{name}/"));
        let ours = ["kube-system", "tigera-operator", ADDON_NAMESPACE].iter().any(in_namespace);
        assert!(ours || request.path == "/api/v1/nodes", "{request:#?}");
    }
}

fn pending_claim(namespace: &str, name: &str) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "PersistentVolumeClaim",
        "metadata": {"namespace": namespace, "name": name},
        "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}},
        "status": {"phase": "Pending"},
    })
}
