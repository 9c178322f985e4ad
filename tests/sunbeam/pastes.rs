//! Tables and plain text, as they are pasted into bug reports.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::cloud::{Cloud, NAME, assert_has, explain_paste};
use crate::support::cases::Case;
use crate::support::metrics::Metrics;
use crate::support::paths::fixture;
use crate::support::report::Report;

fn pasted(text: &str) -> Report {
    Report::parse(&explain_paste(text, "json").stdout)
}

fn squeezed(text: &str) -> String {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
}

#[test]
fn a_report_of_five_commands_is_stuck_for_an_unknown_time_also_with_its_spaces_squeezed() {
    let text = fixture("sunbeam/report.txt");
    let report = pasted(&text);
    assert_eq!(report.verdict(NAME), "stuck control_plane hook_failed");
    assert_eq!(report.subject(NAME), pasted(&squeezed(&text)).subject(NAME));
    assert_has(&report.subject(NAME)["missing_evidence"], "the machine model");
    assert_has(&explain_paste(&text, "text").stdout, "in control_plane for an unknown time");

    let metrics = Metrics::parse(explain_paste(&text, "prometheus").stdout);
    assert_eq!(
        metrics.set("stage_complete", NAME, "stage"),
        BTreeSet::from(["cluster", "kubernetes", "storage"])
    );
    assert_eq!(metrics.value("stage_complete", &[("stage", "hypervisor")]), None);
    assert_eq!(metrics.value("stuck_seconds", &[]), None);
    assert_eq!(metrics.set("sunbeam_plan_locked", NAME, "plan"), BTreeSet::from(["demo-setup"]));
    assert_eq!(metrics.set("sunbeam_member_status", NAME, "node_name"), BTreeSet::from(["node1"]));
    assert_eq!(metrics.value("sunbeam_ceph_osds", &[("state", "up")]), Some(2.0));
    let gateway = [("feature", "gateway"), ("status", "disabled")];
    assert_eq!(metrics.value("sunbeam_kubernetes_feature_status", &gateway), Some(1.0));
}

#[test]
fn each_text_shows_its_own_fault() {
    for (old, new, expected) in [
        ("ONLINE ", "UNREAC…", "stuck cluster member_offline"),
        ("enabled, L2 mode", "Failed to deploy MetalLB", "stuck kubernetes load_balancer_unavailable"),
        ("1 pool(s) have no replicas configured", "1 osds down", "stuck storage ceph_unhealthy"),
        ("│ active  │ active  │", "│ active  │ error   │", "stuck storage hook_failed"),
        (
            "error     idle   10.1.0.12            hook failed",
            "waiting   idle   10.1.0.12            busy",
            "progressing control_plane",
        ),
    ] {
        assert_eq!(pasted(&fixture("sunbeam/report.txt").replace(old, new)).verdict(NAME), expected);
    }
}

#[test]
fn a_stage_that_a_paste_does_not_show_is_not_a_failed_stage() {
    let rows = "Unit Workload Agent Address Ports Message\nnova/0* active idle 10.1.0.1\n\
        cinder/0* blocked idle 10.1.0.2 (storage-backend) integration missing\n";
    assert_eq!(pasted(rows).verdict("sunbeam"), "unknown");
    assert_eq!(explain_paste(rows, "text").code, Some(2));
    let blocked = format!("{rows}glance/0* blocked idle 10.1.0.3 (amqp) integration missing\n");
    assert_eq!(pasted(&blocked).verdict("sunbeam"), "stuck control_plane integration_missing");
}

#[test]
fn a_juju_model_that_is_not_sunbeams_is_no_subject() {
    let table = "Model Controller Cloud/Region Version\nopenstack maas maas/default 3.6.8\n\n\
        Unit Workload Agent Machine Public address Ports Message\nkeystone/0* error idle 0 192.0.2.1 hook failed\n";
    assert_has(&explain_paste(table, "text").stderr, "no subject");
}

#[test]
fn a_report_that_is_cut_short_anywhere_is_judged_or_refused() {
    let text = fixture("sunbeam/report.txt");
    for end in (0..text.len()).step_by(797).map(|end| text.floor_char_boundary(end)) {
        let finished = explain_paste(&text[..end], "text");
        assert!(
            matches!(finished.code, Some(0..=2)) && !finished.stderr.contains("panicked"),
            "{finished:?}"
        );
    }
}

fn unit_rows(units: &Value, indent: &str, rows: &mut Vec<Vec<String>>) {
    for (name, unit) in units.as_object().into_iter().flatten() {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        rows.push(vec![
            format!("{indent}{name}{}", if unit["leader"] == true { "*" } else { "" }),
            text(&unit["workload-status"]["current"]),
            text(&unit["juju-status"]["current"]),
            text(&unit["machine"]),
            text(unit.get("public-address").unwrap_or(&unit["address"])),
            String::new(),
            text(&unit["workload-status"]["message"]),
        ]);
        unit_rows(&unit["subordinates"], "  ", rows);
    }
}

/// The tables that `juju status` prints for this JSON.
fn tables(status: &Value) -> String {
    let (about, applications) = (&status["model"], status["applications"].as_object().unwrap());
    let [name, cloud] = ["name", "cloud"].map(|key| about[key].as_str().unwrap());
    let mut text = format!(
        "Model  Controller  Cloud/Region  Version\n{name}  sunbeam-controller  {cloud}/default  3.6.8\n\n"
    );
    text += "App  Version  Status  Scale  Charm\n";
    let headings = ["Unit", "Workload", "Agent", "Machine", "Address", "Ports", "Message"];
    let mut rows = vec![headings.map(str::to_owned).to_vec()];
    for (name, application) in applications {
        text += &format!(
            "{name}    active  {}  {name}\n",
            application["units"].as_object().map_or(0, |it| it.len())
        );
        unit_rows(&application["units"], "", &mut rows);
    }
    if about["type"] == "caas" {
        rows.iter_mut().for_each(|row| drop(row.remove(3)));
    }
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap() + 2;
    for row in &rows {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column)));
        text += &format!("\n{}", cells.collect::<String>().trim_end());
    }
    text
}

#[track_caller]
fn assert_same_units(models: &[Value], form: fn(&str) -> String) {
    let units = |text: String| {
        let scrape = explain_paste(&text, "prometheus").stdout;
        scrape
            .lines()
            .filter(|line| line.starts_with("stagewatch_sunbeam_unit"))
            .map(str::to_owned)
            .collect::<BTreeSet<_>>()
    };
    let expected = units(models.iter().map(Value::to_string).collect());
    assert!(!expected.is_empty());
    assert_eq!(units(models.iter().map(|model| form(&tables(model)) + "\n").collect()), expected);
}

#[test]
fn a_subordinate_and_a_lost_unit_are_the_same_in_a_squeezed_table() {
    let mut cloud = Cloud::ready();
    let lost =
        serde_json::json!({"workload-status": {"current": "unknown"}, "juju-status": {"current": "lost"}});
    cloud.set("cinder-volume/0", "active", "", 5)["subordinates"]["cinder-volume-ceph/0"] = lost;
    assert_same_units(&[cloud.machines, cloud.control_plane], squeezed);
}

#[test]
fn the_juju_files_of_every_case_give_the_same_units_and_statuses_as_tables() {
    let models = |case: &Case| {
        let input = case.input();
        let read = |model| fs::read(input.join(format!("juju-status-{model}.json"))).ok();
        let files = ["openstack-machines", "openstack"].into_iter().filter_map(read);
        files.map(|json| serde_json::from_slice(&json).unwrap()).collect::<Vec<Value>>()
    };
    let cases: Vec<_> =
        Case::of_platform("sunbeam").iter().map(models).filter(|models| !models.is_empty()).collect();
    assert!(!cases.is_empty());
    cases.iter().for_each(|models| assert_same_units(models, str::to_owned));
}

#[test]
fn yaml_from_a_terminal_may_have_spaces_after_its_lines_and_a_status_in_lower_case() {
    let text = "k8s-plan: locked  \n$ sunbeam cluster list -f yaml\nnode1:  \n  status: online  \n  roles: [control]  \n";
    let metrics = Metrics::parse(explain_paste(text, "prometheus").stdout);
    assert_eq!(metrics.value("sunbeam_plan_locked", &[("plan", "k8s-plan")]), Some(1.0));
    assert_eq!(metrics.value("sunbeam_member_status", &[("status", "ONLINE")]), Some(1.0));
}
