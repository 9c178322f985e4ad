//! A pack generated from a site's own configuration.

use std::fs;

use serde_json::json;

use super::pack::{ALERTMANAGER, Pack};
use super::story::{Story, Subject};
use crate::support::process::Process;
use crate::support::stagewatch::Stagewatch;

const CAUSES: &str = r#"
causes:
  - code: image_retired
    meaning: The site has retired this {{ image }}.
    owner: tenant
    next_steps:
      - {say: List the others, run: "docker images --format '{{.Tag}}' {resource_name}"}
      - {say: Only on Magnum, only: [magnum]}
  - {code: node_not_ready, severity: info}
"#;

fn pack() -> Pack {
    let stagewatch = Stagewatch::without_credentials(json!({
        "causes": {"extra_files": ["causes.yaml"]},
        "alerts": {
            "selector": r#"job="provisioning", tier!~"test|dev""#,
            "site_label": "site",
            "labels": {"team": "cloud"},
            "stagewatch_url": "https://stagewatch.example/",
            "grafana_url": "https://grafana.example/sub",
            "runbook_url": "https://docs.example/runbooks/",
        },
    }));
    fs::write(stagewatch.path("causes.yaml"), CAUSES).unwrap();
    Pack::of(stagewatch)
}

#[test]
fn a_sites_cause_alerts_once_for_each_site_with_its_own_evidence_labels_and_links() {
    let at = |site: &str| Subject::new("a", "image_retired").with("resource_name", site);
    let subject = "var-platform=capi&var-subject_namespace=team&var-subject=a";
    let alert = |site| {
        let mut labels = at(site).labels("warning", "tenant");
        (labels["site"], labels["team"]) = (json!(site), json!("cloud"));
        let annotations = json!({
            "summary": "team/a is stuck in stage network: image_retired",
            "description": "team/a (capi) has been stuck in stage network for 11m 0s. The site has retired this {{ image }}.",
            "next_steps": format!("1. List the others\n   docker images --format '{{{{.Tag}}}}' {site}\n"),
            "runbook_url": "https://docs.example/runbooks/ProvisioningImageRetired.md",
            "dashboard_url": format!("https://grafana.example/sub/d/stagewatch-subject?{subject}&var-site={site}"),
            "status_url": "https://stagewatch.example/subjects/capi/team/a",
        });
        (labels, annotations)
    };
    let pack = pack().keeping_annotations(&[
        "summary",
        "description",
        "next_steps",
        "runbook_url",
        "status_url",
        "dashboard_url",
    ]);
    Story::lasting(1.0)
        .target(r#"job="provisioning",site="east""#, 0.0..=1.0, |minute| Some(at("east").failing(minute)))
        .target(r#"job="provisioning",site="west""#, 0.0..=1.0, |minute| Some(at("west").failing(minute)))
        .target(r#"job="provisioning",site="lab",tier="dev""#, 0.0..=1.0, |minute| {
            Some(at("lab").failing(minute))
        })
        .scraping(|minute| Some(at("unselected").failing(minute)))
        .saying(1.0, "ProvisioningImageRetired", ["east", "west"].map(alert))
        .check(&pack);
    assert!(pack.text("docs/runbooks/ProvisioningImageRetired.md").contains("'{{.Tag}}' RESOURCE_NAME"));
    let routing = pack.yaml(ALERTMANAGER);
    assert_eq!(routing["route"]["routes"][0]["group_by"], json!(["site", "scope", "cause"]));
    assert_eq!(routing["inhibit_rules"][0]["equal"], json!(["site", "scope"]));
}

#[test]
fn one_sites_exporter_does_not_speak_for_another_and_a_severity_that_the_site_set_is_kept() {
    let subject = Subject { state: "degraded", ..Subject::new("a", "node_not_ready") };
    Story::lasting(12.0)
        .target(r#"job="provisioning",site="east""#, 0.0..=1.0, |minute| Some(subject.failing(minute)))
        .target(r#"job="provisioning",site="west""#, 0.0..=12.0, |_| Some(subject.ready()))
        .firing(0.5..=11.0, &["ProvisioningNodeNotReady a"])
        .firing(11.5..=12.0, &["ProvisioningNodeNotReady a", "StagewatchAbsent"])
        .check(&pack());
}

#[test]
fn a_cause_that_the_rules_do_not_know_still_alerts_and_so_does_a_pack_with_no_site_label() {
    let subject = Subject::new("a", "image_retired");
    Story::lasting(2.0)
        .scraping(|minute| Some(subject.failing(minute)))
        .firing(2.0..=2.0, &["ProvisioningStuck a"])
        .check(&Pack::with(json!({"alerts": {"site_label": ""}})));
}

#[test]
fn settings_that_would_break_the_rules_are_refused() {
    for (alerts, complaint) in [
        (json!({"selector": r#"{job="a"}"#}), "alerts.selector"),
        (json!({"labels": {"resource": "a"}}), "alerts.labels: `resource`"),
        (json!({"site_label": "cloud"}), "alerts.site_label: `cloud`"),
        (json!({"grafana_url": "https://grafana.example/{{"}), "alerts.grafana_url"),
        (json!({"interval": "5m"}), "alerts.interval"),
    ] {
        let stagewatch = Stagewatch::without_credentials(json!({"alerts": alerts}));
        let finished = Process::spawn(stagewatch.command("generate").args(["--out", "."])).wait();
        assert!(finished.code == Some(2) && finished.stderr.contains(complaint), "{finished:#?}");
    }
}
