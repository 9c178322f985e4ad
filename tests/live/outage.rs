//! Blindness neither raises nor resolves an incident.

use std::fs;

use serde_json::json;

use crate::support::capi::{Cluster, Step};
use crate::support::lab::Lab;
use crate::support::poll::{throughout, until};
use crate::support::stagewatch::{Server, Stagewatch};

const STUCK: &str = "stuck network quota_exceeded";

#[test]
fn verdicts_stand_while_the_api_server_is_dead_and_catch_up_when_it_is_back() {
    let lab = Lab::with_cluster_api();
    let starved = Cluster::new("team-a", "starved").over_network_quota().apply(&lab.api);
    let fine = Cluster::new("team-a", "fine").at(Step::Ready).apply(&lab.api);
    let config = json!({"definite_after": "1s", "budgets": {"capi": {"first_control_plane": "15s"}}});
    let stagewatch = Stagewatch::new(&lab.kubeconfig, config);
    let server = stagewatch.serve();
    server.wait_for_verdict("starved", STUCK);
    Cluster::new("team-a", "moving").at(Step::FirstControlPlane).apply(&lab.api);
    server.wait_for_verdict("moving", "progressing first_control_plane");

    lab.kill_api_server();
    server.wait_for_source("kubernetes", false);
    // Longer than the budget of `moving`, which may well be making progress unseen.
    throughout(16, || {
        assert_incident_stands(&server);
        assert_eq!(server.metrics().verdict("fine"), "ready");
        assert_eq!(server.metrics().verdict("moving"), "progressing first_control_plane");
    });

    lab.restart_api_server();
    starved.at(Step::EssentialAddons).apply(&lab.api);
    lab.api.remove_finalizers(&fine.object());
    lab.api.delete(&fine.object());
    server.wait_for_source("kubernetes", true);
    server.wait_for_verdict("starved", "progressing essential_addons");
    server.wait_for_verdict("fine", "");
    server.wait_for("the overdue cluster to be stuck", |metrics| {
        metrics.verdict("moving").starts_with("stuck")
    });
}

#[test]
fn a_state_file_carries_an_incident_over_restarts_during_an_outage() {
    let lab = Lab::with_cluster_api();
    let starved = Cluster::new("team-a", "starved").over_network_quota().apply(&lab.api);
    Cluster::new("team-a", "fine").at(Step::Ready).apply(&lab.api);
    let stagewatch =
        Stagewatch::new(&lab.kubeconfig, json!({"definite_after": "1s", "state_file": "state.json"}));
    let state = stagewatch.path("state.json");

    let server = stagewatch.serve();
    let before = server.wait_for_verdict("starved", STUCK);
    let saved = || fs::read_to_string(&state).unwrap_or_default();
    until("the verdict to be saved", saved, |saved| saved.contains("quota_exceeded"));
    lab.kill_api_server();
    // Killed, so it is the periodic write that the next one reads.
    drop(server);

    let server = stagewatch.serve();
    throughout(2, || assert_incident_stands(&server));
    assert_eq!(server.stop().code, Some(0));

    // A run that never saw the API server must pass on what it was given.
    let server = stagewatch.serve();
    assert_incident_stands(&server);
    let after = server.metrics();
    for name in ["cause_info", "cause_evidence_info", "stage_started_timestamp_seconds"] {
        let [before, after] = [&before, &after].map(|metrics| metrics.one(name, &[]).unwrap());
        assert_eq!((&after.labels, after.value), (&before.labels, before.value));
    }

    lab.restart_api_server();
    starved.at(Step::FirstControlPlane).apply(&lab.api);
    server.wait_for_verdict("starved", "progressing first_control_plane");
    server.wait_for_verdict("fine", "ready");
}

#[track_caller]
fn assert_incident_stands(server: &Server) {
    let metrics = server.metrics();
    assert_eq!(metrics.source_up("kubernetes"), Some(false));
    assert_eq!(metrics.verdict("starved"), STUCK);
    assert_eq!(metrics.select("cause_info", &[]).len(), 1);
}
