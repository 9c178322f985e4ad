//! Every query, on a real Prometheus that has scraped the demo until one of its clusters has been made.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::dashboard::{committed, headings, overrides};
use super::grafana::{Grafana, Page, Series, start_demo};
use crate::alerts::pack::{Pack, RULES};
use crate::support::prometheus::Prometheus;

/// The subject of the demo that has something for every panel.
const TELESCOPE: &str = "?var-platform=magnum&var-subject_namespace=magnum-system&var-subject=telescope";

fn check_table(page: &Page, panel: &Value, name: &str) {
    let table = page.table(panel["title"].as_str().unwrap());
    for (_, title) in headings(panel) {
        assert!(table.column(title).iter().any(|cell| !["", "-"].contains(cell)), "{name}: {title} is empty");
    }
    for (field, mappings) in overrides(panel, "mappings") {
        for cell in table.rows.iter().map(|row| &row[field]).filter(|cell| *cell != "-") {
            assert!(mappings[0]["options"][cell].is_object(), "{name}: {field} has no words for {cell}");
        }
    }
}

fn check_graph(page: &Page, panel: &Value, name: &str) {
    let plotted = page.plotted(panel);
    let names: BTreeSet<_> = plotted.iter().map(|(name, _)| name.as_str()).collect();
    assert!(
        names.len() == plotted.len() && !names.contains(""),
        "{name}: the legend is unclear: {plotted:?}"
    );
    if panel["fieldConfig"]["defaults"]["mappings"][0].is_object() {
        let words = &panel["fieldConfig"]["defaults"]["mappings"][0]["options"];
        for value in plotted.iter().flat_map(|(_, values)| values) {
            assert!(words[value.to_string()].is_object(), "{name}: no words for {value}");
        }
    }
}

#[test]
fn every_query_gives_what_its_panel_expects() {
    let (_demo, address) = start_demo();
    let targets = json!([{"targets": [address], "labels": {"cluster": "north"}}]);
    let pack = Pack::with(json!({"alerts": {"interval": "1s", "wait": {"cause": "10s"}}}));
    let job = json!({"job_name": "stagewatch", "static_configs": targets});
    let prometheus = Prometheus::with_rules(json!([job]), &pack.path(RULES));
    let made = r#"sum(increase(stagewatch_operation_duration_seconds_count{operation="create"}[1h])) > 0"#;
    let (grafana, all) = (Grafana::after(30, 1, prometheus).until(made), committed());
    for uid in all.iter().map(|dashboard| dashboard.uid()) {
        let choice = if uid == "stagewatch-subject" { TELESCOPE } else { "" };
        let page = grafana.open(&all, &format!("/d/{uid}{choice}"));
        assert!(page.options.values().all(|options| !options.is_empty()), "{uid}: {:?}", page.options);
        for panel in page.dashboard.panels() {
            let (name, result) = (&format!("{uid} {}", panel["title"]), page.results(panel).concat());
            let is_finite = |series: &Series| series.values.iter().all(|value| value.is_finite());
            assert!(!result.is_empty() && result.iter().all(is_finite), "{name}: {result:?}");
            match panel["type"].as_str().unwrap() {
                "table" => check_table(&page, panel, name),
                "stat" => assert!(page.stat(panel["title"].as_str().unwrap()) >= 0.0, "{name}"),
                _ => check_graph(&page, panel, name),
            }
        }
    }
    assert!(grafana.open(&all, "/d/stagewatch-fleet").marks().len() > 5);
    assert_eq!(
        grafana.open(&all, &format!("/d/stagewatch-subject{TELESCOPE}")).marks(),
        ["ProvisioningQuotaExceeded"]
    );
}
