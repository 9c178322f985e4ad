//! The HTTP server and the process around it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::support::capi::Cluster;
use crate::support::controller::Capo;
use crate::support::lab::Lab;
use crate::support::metrics::Metrics;
use crate::support::stagewatch::Stagewatch;

/// After this long Kubernetes kills a pod that it has asked to stop.
const GRACE_PERIOD: Duration = Duration::from_secs(30);
const STUCK: &str = "stuck network quota_exceeded";

#[test]
fn a_scrape_is_compressed_only_when_gzip_is_offered() {
    let stagewatch = Stagewatch::without_credentials(json!({}));
    let server = stagewatch.serve();

    let plain = server.request("/metrics").send().unwrap();
    assert_eq!(plain.headers().get("content-encoding"), None);
    assert!(plain.headers()["content-type"].to_str().unwrap().starts_with("text/plain; version=0.0.4"));
    let plain = Metrics::parse(plain.text().unwrap());

    let packed = server.request("/metrics").header("Accept-Encoding", "br, gzip").send().unwrap();
    assert_eq!(packed.headers()["content-encoding"], "gzip");
    let mut text = String::new();
    GzDecoder::new(packed).read_to_string(&mut text).unwrap();
    let unpacked = Metrics::parse(text);
    assert_eq!(unpacked.source_up("kubernetes"), Some(false));
    assert_eq!(unpacked.samples.len(), plain.samples.len());
}

#[test]
fn every_line_of_the_log_is_json_when_that_is_asked_for() {
    let stagewatch = Stagewatch::without_credentials(json!({"log": {"format": "json"}}));
    let log = stagewatch.serve().stop().stderr;
    assert!(log.contains("KUBECONFIG"), "{log}");
    for line in log.lines() {
        assert!(serde_json::from_str::<Value>(line).is_ok_and(|line| line["level"].is_string()), "{line}");
    }
}

#[test]
fn sigterm_saves_the_state_and_exits_0_without_waiting_for_watches_logs_or_clients() {
    let lab = Lab::with_cluster_api();
    let capo = Capo::deploy(&lab.api);
    let stagewatch =
        Stagewatch::new(&lab.kubeconfig, json!({"definite_after": "1s", "state_file": "state.json"}));
    let server = stagewatch.serve();
    capo.wait_until_followed();
    let mut stalled_client = TcpStream::connect(&server.address).unwrap();
    stalled_client.write_all(b"GET /metrics HTTP/1.1\r\n").unwrap();
    Cluster::new("team-a", "last-minute").over_network_quota().apply(&lab.api);
    server.wait_for_verdict("last-minute", STUCK);

    let signalled = Instant::now();
    let stopped = server.stop();
    assert!(signalled.elapsed() < GRACE_PERIOD);
    assert_eq!(stopped.code, Some(0), "{stopped:#?}");

    lab.kill_api_server();
    assert_eq!(stagewatch.serve().metrics().verdict("last-minute"), STUCK);
}
