//! The history on a real API server, against what was done and what a real Prometheus makes of it.

use serde_json::{Value, json};

use crate::alerts::pack::{Pack, RULES};
use crate::support::capi::{Cluster, STAGES, Step};
use crate::support::lab::Lab;
use crate::support::poll::until;
use crate::support::ports::Ports;
use crate::support::process::{Finished, Process};
use crate::support::prometheus::{Prometheus, assert_promtool_accepts};
use crate::support::stagewatch::{Server, Stagewatch};

fn ask(stagewatch: &Stagewatch, server: &Server, arguments: &[&str]) -> Finished {
    Process::spawn(
        stagewatch.bare_command().args(arguments).args(["--server", &format!("http://{}", server.address)]),
    )
    .wait()
}

/// The one value of a query, or `None`.
fn value(prometheus: &Prometheus, query: &str) -> Option<f64> {
    prometheus.ask("query", &[("query", query)])["result"][0]["value"][1].as_str()?.parse().ok()
}

#[test]
fn twenty_clusters_and_a_kill_leave_the_journal_the_report_and_prometheus_agreed() {
    let lab = Lab::with_cluster_api();
    Cluster::new("team-a", "old").at(Step::Ready).apply(&lab.api);
    let config = json!({"definite_after": "1s", "state_file": "state.json"});
    let [stagewatch, replica] = [(); 2].map(|()| Stagewatch::new(&lab.kubeconfig, config.clone()));
    let ports = Ports::reserve();
    let address = format!("127.0.0.1:{}", ports.first);
    let (server, steady) = (stagewatch.serve_at(&address), replica.serve());
    let pack = Pack::with(json!({"alerts": {"interval": "2s"}}));
    let job = json!({"job_name": "stagewatch", "static_configs": [{"targets": [address, steady.address]}]});
    let prometheus = Prometheus::with_rules(json!([job]), &pack.path(RULES));
    until("both replicas to be scraped", || value(&prometheus, "sum(up)"), |up| *up == Some(2.0));

    let mut clusters: Vec<_> =
        (0..20).map(|number| Cluster::new("team-a", &format!("c{number:02}"))).collect();
    for (number, cluster) in clusters.iter_mut().enumerate() {
        *cluster =
            if number < 14 { cluster.clone() } else { cluster.clone().over_network_quota() }.apply(&lab.api);
    }
    for (number, cluster) in clusters.iter().enumerate() {
        let verdict = if number < 14 { "progressing network" } else { "stuck network quota_exceeded" };
        for server in [&server, &steady] {
            server.wait_for_verdict(&cluster.name, verdict);
        }
    }
    let finish = |number: usize| {
        let cluster = &clusters[number];
        if number < 17 {
            cluster.clone().at(Step::Ready).apply(&lab.api);
        } else {
            lab.api.delete(&cluster.object());
            steady.wait_for_verdict(&cluster.name, "deleting deletion");
            lab.api.remove_finalizers(&cluster.object());
        }
    };
    let counted = |server: &Server, wanted: [f64; 2]| {
        server.wait_for(&format!("{wanted:?} creates"), |metrics| {
            let count = |outcome| {
                metrics.value(
                    "operations_total",
                    &[("platform", "capi"), ("operation", "create"), ("outcome", outcome)],
                )
            };
            ["succeeded", "abandoned"].map(count) == wanted.map(Some)
        })
    };
    // Of each kind, some end before the kill, some while it is down, and some after.
    [0, 1, 2, 3, 14, 17].into_iter().for_each(finish);
    counted(&server, [5.0, 1.0]);
    let log_before_kill = server.log();
    drop(server);
    [4, 5, 6, 7, 15, 18].into_iter().for_each(finish);
    let server = stagewatch.serve_at(&address);
    [8, 9, 10, 11, 12, 13, 16, 19].into_iter().for_each(finish);
    assert_promtool_accepts(&counted(&server, [17.0, 3.0]).text);

    let history: Value = until(
        "the last deletion",
        || serde_json::from_str(&server.text("/api/v1/history")).unwrap(),
        |history: &Value| {
            history["entries"].as_array().unwrap().iter().filter(|entry| entry["event"] == "gone").count()
                == 3
        },
    );
    for (number, cluster) in clusters.iter().enumerate() {
        let of = |list: &str, field: &str| -> Vec<Value> {
            let own = history[list]
                .as_array()
                .unwrap()
                .iter()
                .filter(|item| item["name"] == cluster.name && item["operation"] != "deletion");
            own.map(|item| item[field].clone()).filter(|value| !value.is_null()).collect()
        };
        let (outcome, endings) = match number {
            0..14 => ("succeeded", vec![]),
            14..17 => ("succeeded", vec!["recovered"]),
            _ => ("abandoned", vec!["deleted"]),
        };
        assert_eq!(
            (of("entries", "outcome"), json!(of("incidents", "ending"))),
            (vec![json!(outcome)], json!(endings)),
            "{}",
            cluster.name
        );
    }
    assert!(log_before_kill.contains(
        r#"operation ended platform="capi" subject="team-a/c17" operation="create" outcome="abandoned""#
    ));

    let from_server: Value =
        serde_json::from_str(&ask(&stagewatch, &server, &["report", "-o", "json"]).stdout).unwrap();
    let creates = &from_server["operations"][0];
    let figures =
        ["operation", "total", "succeeded", "abandoned", "success_rate", "timed"].map(|name| &creates[name]);
    assert_eq!(
        json!(figures),
        json!(["create", 20, 17, 3, 0.85, 12]),
        "the five that became ready unseen have no time"
    );
    assert_eq!(
        (&from_server["causes"][0]["cause"], &from_server["causes"][0]["incidents"]),
        (&json!("quota_exceeded"), &json!(6))
    );

    // `increase` extrapolates by up to a scrape at each end.
    for (series, done) in [
        (r#"stagewatch_operations_total{platform="capi", operation="create", outcome="succeeded"}"#, 17.0),
        (r#"stagewatch_operations_total{platform="capi", operation="create", outcome="abandoned"}"#, 3.0),
        (r#"stagewatch_operations_total{platform="capi", operation="deletion", outcome="succeeded"}"#, 3.0),
        (r#"stagewatch_incidents_total{cause="quota_exceeded"}"#, 6.0),
    ] {
        let agree = format!("count(round(increase({series}[1h])) == {done})");
        until(&agree, || value(&prometheus, &agree), |replicas| *replicas == Some(2.0));
    }
    until(
        "the success rate",
        || value(&prometheus, r#"round(stagewatch:operation_success:ratio_7d{operation="create"}, 0.01)"#),
        |rate| *rate == Some(0.85),
    );
    assert!(value(&prometheus, "stagewatch:time_to_ready_seconds:p95_7d").unwrap() > 0.0);

    let page = server.text("/subjects/capi/team-a/c17");
    assert!(
        page.contains("The create was abandoned in network") && page.contains("Quota exceeded for resources"),
        "{page}"
    );
    let gone = ask(&stagewatch, &server, &["explain", "c18"]);
    assert!(gone.stdout.starts_with("GONE") && gone.stdout.contains("it was deleted"), "{}", gone.stdout);
    assert_eq!(gone.code, Some(2));
    let healed = ask(&stagewatch, &server, &["explain", "team-a/c14"]);
    assert!(
        healed.stdout.starts_with("READY") && healed.stdout.contains("it recovered"),
        "{}",
        healed.stdout
    );
    assert_eq!(healed.code, Some(0));

    drop(server);
    let from_file: Value = serde_json::from_str(
        &Process::spawn(stagewatch.command("report").args(["-o", "json"])).wait().stdout,
    )
    .unwrap();
    assert_eq!(
        (&from_file["operations"], &from_file["stages"]),
        (&from_server["operations"], &from_server["stages"])
    );
}

#[test]
fn a_subject_that_went_while_both_stagewatch_and_its_state_file_were_away_is_still_closed() {
    let lab = Lab::with_cluster_api();
    let stagewatch =
        Stagewatch::new(&lab.kubeconfig, json!({"definite_after": "1s", "state_file": "state.json"}));
    let server = stagewatch.serve();
    let no_history = ask(&stagewatch, &server, &["report"]);
    assert!(
        no_history.code == Some(2) && no_history.stderr.contains("there is no history"),
        "{}",
        no_history.stderr
    );

    let cluster = Cluster::new("team-a", "demo").over_network_quota().apply(&lab.api);
    until("the incident", || server.text("/history"), |page| page.contains("quota_exceeded"));
    server.stop();
    std::fs::remove_file(stagewatch.path("state.json")).unwrap();
    lab.api.delete(&cluster.object());
    lab.api.remove_finalizers(&cluster.object());

    let server = stagewatch.serve();
    until(
        "its end",
        || server.text("/api/v1/history?ending=deleted"),
        |history| history.contains(r#""incidents_in_all": 1"#),
    );
}

#[test]
fn the_history_begins_on_an_empty_fleet_so_a_cluster_made_while_stagewatch_is_down_counts() {
    let lab = Lab::with_cluster_api();
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"state_file": "state.json"}));
    let server = stagewatch.serve();
    until(
        "its beginning",
        || server.text("/api/v1/history"),
        |history| history.contains(r#""history_begins": ""#),
    );
    server.stop();
    Cluster::new("team-a", "first").at(Step::Ready).apply(&lab.api);

    let server = stagewatch.serve();
    until("the create", || server.text("/api/v1/report"), |report| report.contains(r#""succeeded": 1"#));
}

#[test]
fn a_report_says_that_the_journal_is_damaged_and_the_configured_objective_is_still_exported() {
    let history = json!({"objective": {"target": 0.95, "within": "30m"}});
    let lab = Lab::with_cluster_api();
    let stagewatch =
        Stagewatch::new(&lab.kubeconfig, json!({"state_file": "state.json", "history": history}));
    std::fs::write(stagewatch.path("state.json.history"), "not a database, though long enough for a header")
        .unwrap();
    let server = stagewatch.serve();
    until(
        "the objective",
        || server.text("/metrics"),
        |scrape| scrape.contains("\nstagewatch_objective_target_ratio 0.95\n"),
    );
    let warnings = ask(&stagewatch, &server, &["report"]).stderr;
    assert!(warnings.contains("warning: the history is not whole: the journal "), "{warnings}");
}

#[test]
fn wait_prints_each_stage_and_ends_at_ready_at_trouble_or_at_its_limit() {
    let lab = Lab::with_cluster_api();
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"definite_after": "1s"}));
    let server = stagewatch.serve();
    let url = format!("http://{}", server.address);
    for (prefix, source) in [("own", ["--config", "config.yaml"]), ("asked", ["--server", &url])] {
        let wait = |name: &str, limit| {
            Process::spawn(stagewatch.bare_command().args(["explain", name, "--wait", limit]).args(source))
        };
        let has_printed = |process: &Process, text: &str| {
            until(text, || process.stdout(), |printed| printed.contains(text))
        };
        let [fine, broken, slow] =
            ["fine", "broken", "slow"].map(|name| Cluster::new("team-a", &format!("{prefix}-{name}")));

        let mut waiting = wait(&fine.name, "1h");
        has_printed(&waiting, "to appear");
        for (stage, step) in STAGES.iter().zip(&Step::ALL[1..]) {
            assert_eq!(waiting.exit_status(), None);
            fine.clone().at(*step).apply(&lab.api);
            has_printed(&waiting, &format!("Stage {stage} ended"));
        }
        let ready = waiting.wait();
        assert_eq!((ready.code, ready.stdout.matches("\nStage ").count()), (Some(0), 5), "{}", ready.stdout);

        let waiting = wait(&broken.name, "1h");
        broken.over_network_quota().apply(&lab.api);
        let stuck = waiting.wait();
        assert!(stuck.code == Some(1) && stuck.stdout.contains("quota_exceeded"), "{}", stuck.stdout);

        let slow = slow.at(Step::FirstControlPlane).apply(&lab.api);
        server.wait_for_verdict(&slow.name, "progressing first_control_plane");
        let late = wait(&slow.name, "1s").wait();
        assert!(
            late.code == Some(2)
                && late.stdout.contains("PROGRESSING")
                && late.stderr.contains("time to wait is over")
        );

        let waiting = wait(&slow.name, "1h");
        has_printed(&waiting, "Stage network ended");
        lab.api.delete(&slow.object());
        lab.api.remove_finalizers(&slow.object());
        let deleted = waiting.wait();
        assert!(deleted.code == Some(2) && deleted.stderr.contains("was deleted"), "{}", deleted.stderr);
    }
}
