//! Causes that appear only in CAPO's log, read through the API server from a stand-in kubelet.

use serde_json::json;

use crate::support::api::Api;
use crate::support::capi::{Cluster, Step};
use crate::support::controller::Capo;
use crate::support::lab::Lab;
use crate::support::paths::fixture;
use crate::support::poll::throughout;
use crate::support::stagewatch::Stagewatch;

const BAD_CREDENTIALS: &str = "stuck network credentials_invalid";
const NO_IMAGE: &str = "stuck first_control_plane image_not_found";
const NO_FLAVOR: &str = "stuck remaining_nodes flavor_not_found";

#[test]
fn the_log_is_followed_across_a_container_restart_and_a_replaced_pod() {
    let lab = Lab::with_cluster_api();
    let mut capo = Capo::deploy(&lab.api);
    let [demo, ..] = recorded_clusters(&lab.api);
    Cluster::new("chemistry", "demo-2").apply(&lab.api);
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"definite_after": "1s"}));
    let server = stagewatch.serve();
    capo.wait_until_followed();
    assert_eq!(server.metrics().verdict("demo"), "progressing network");

    capo.log(&fixture("logs/wrong-secret.log"));
    server.wait_for_verdict("demo", BAD_CREDENTIALS);

    capo.restart_container();
    capo.log(&fixture("logs/image-missing.log"));
    server.wait_for_verdict("lens", NO_IMAGE);

    capo.replace_pod();
    capo.log(&fixture("logs/flavor-missing.log"));
    server.wait_for_verdict("asr", NO_FLAVOR);

    let metrics = server.wait_for_source("controller_logs", true);
    assert_eq!([metrics.verdict("demo"), metrics.verdict("lens")], [BAD_CREDENTIALS, NO_IMAGE]);
    assert_eq!(metrics.verdict("demo-2"), "progressing network", "no line is about this cluster");

    demo.at(Step::FirstControlPlane).apply(&lab.api);
    server.wait_for_verdict("demo", "progressing first_control_plane");
}

#[test]
fn a_cause_from_the_log_is_the_same_after_a_restart_with_no_state_file() {
    let lab = Lab::with_cluster_api();
    let capo = Capo::deploy(&lab.api);
    recorded_clusters(&lab.api);
    capo.log(&fixture("logs/wrong-secret.log"));
    capo.restart_container();
    capo.log(&fixture("logs/image-missing.log"));

    let config = json!({"definite_after": "1s", "kubernetes": {"logs": {"enabled": false}}});
    let without_logs = Stagewatch::new(&lab.kubeconfig, config);
    let server = without_logs.serve();
    throughout(2, || assert_eq!(server.metrics().verdict("demo"), "progressing network"));
    assert_eq!(capo.log_requests().len(), 0);

    let config = json!({"definite_after": "1s", "kubernetes": {"logs": {"backlog": "10m"}}});
    let stagewatch = Stagewatch::new(&lab.kubeconfig, config);
    let server = stagewatch.serve();
    server.wait_for_verdict("demo", BAD_CREDENTIALS);
    let before = server.wait_for_verdict("lens", NO_IMAGE);
    drop(server);

    // The very first scrape, since one without the cause would resolve the alert.
    let after = stagewatch.serve().metrics();
    for subject in ["demo", "lens"] {
        for name in ["cause_info", "cause_evidence_info", "stage_started_timestamp_seconds"] {
            let [before, after] = [&before, &after].map(|metrics| {
                metrics.one(name, &[("subject", subject)]).map(|sample| (&sample.labels, sample.value))
            });
            assert_eq!(after, before, "{name} of {subject}");
        }
    }

    for request in capo.log_requests() {
        let bounded = match request.query.get("sinceSeconds") {
            Some(seconds) => seconds == "600" && request.query.contains_key("tailLines"),
            None => request.query.contains_key("sinceTime"),
        };
        assert!(bounded, "{request:#?}");
    }
}

/// The clusters that the fixtures are about. Their objects show no error.
fn recorded_clusters(api: &Api) -> [Cluster; 3] {
    let mut lens = Cluster::new("optics", "lens").at(Step::FirstControlPlane);
    lens.control_plane_machine = "lens-control-plane-hwgcp".into();
    let mut asr = Cluster::new("speech", "asr").at(Step::RemainingNodes);
    asr.worker_machine = "asr-md-0-cq9jn-5fgkg".into();
    [Cluster::new("biology", "demo"), lens, asr].map(|cluster| cluster.apply(api))
}
