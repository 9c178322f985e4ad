//! From an object in the API server to a firing alert, through the shipped rules.

use serde_json::{Value, json};

use crate::support::capi::{Cluster, Step};
use crate::support::lab::Lab;
use crate::support::poll::{eventually, throughout, until};
use crate::support::prometheus::{Prometheus, assert_promtool_accepts};
use crate::support::stagewatch::Stagewatch;

#[test]
fn prometheus_fires_an_alert_that_names_the_stage_and_the_cause_until_the_cluster_moves_on() {
    let lab = Lab::with_cluster_api();
    Cluster::new("team-a", "fine").at(Step::Ready).apply(&lab.api);
    let starved = Cluster::new("team-b", "starved").over_network_quota().apply(&lab.api);
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"definite_after": "1s"}));
    let server = stagewatch.serve();
    let prometheus = Prometheus::scraping(&server.address);

    let alert = wait_for_alert(&prometheus, "cause", "quota_exceeded");
    let labels = ["platform", "subject_namespace", "subject", "stage"].map(|label| &alert["labels"][label]);
    assert_eq!(labels, ["capi", "team-b", "starved", "network"]);
    assert!(!alert["annotations"].to_string().contains("error expanding template"), "{alert:#}");
    assert_promtool_accepts(&server.metrics().text);

    // Until the first scrape the exporter counts as absent, and that alert takes a moment to clear.
    until("one alert for one incident", || prometheus.firing(), |alerts| alerts.len() == 1);
    until(
        "every rule to evaluate",
        || prometheus.rules(),
        |rules| rules.iter().all(|rule| rule["health"] == "ok"),
    );

    lab.kill_api_server();
    wait_for_alert(&prometheus, "source", "kubernetes");
    // Longer than the rules look back.
    throughout(6, || assert!(prometheus.firing().iter().any(|firing| firing["labels"] == alert["labels"])));

    lab.restart_api_server();
    starved.at(Step::FirstControlPlane).apply(&lab.api);
    until("the alerts to resolve", || prometheus.firing(), Vec::is_empty);
}

#[track_caller]
fn wait_for_alert(prometheus: &Prometheus, label: &str, value: &str) -> Value {
    eventually(&format!("an alert with {label}={value}"), || {
        let firing = prometheus.firing();
        firing.iter().find(|alert| alert["labels"][label] == value).cloned().ok_or(format!("{firing:#?}"))
    })
}
