//! Every query, on a real Prometheus that has scraped the demo for half a minute.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::dashboard::{committed, items, overrides};
use super::grafana::{Grafana, Page, start_demo};
use crate::support::prometheus::Prometheus;

/// The subject of the demo that has something for every panel.
const TELESCOPE: &str = "?var-platform=magnum&var-subject_namespace=magnum-system&var-subject=telescope";

fn check_table(page: &Page, panel: &Value, name: &str) {
    let table = page.table(panel["title"].as_str().unwrap());
    assert_eq!(table.rows.len(), page.results(panel)[0].len(), "{name}: a later query adds rows");
    assert_eq!(table.rows.iter().collect::<BTreeSet<_>>().len(), table.rows.len(), "{name}: rows look alike");
    // Only Magnum's subjects have an id.
    for title in table.fields.keys().filter(|title| *title != "ID") {
        assert!(table.column(title).iter().any(|cell| !cell.is_empty()), "{name}: {title} is empty");
    }
    for (title, mappings) in overrides(panel, "mappings").into_iter().filter(|it| it.1[0]["type"] == "value")
    {
        for cell in table.rows.iter().filter_map(|row| row.get(&table.fields[title])) {
            assert!(mappings[0]["options"][cell].is_object(), "{name}: {title} has no words for {cell}");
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
    if panel["type"] == "state-timeline" {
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
    let prometheus = Prometheus::with_jobs(json!([{"job_name": "stagewatch", "static_configs": targets}]));
    let (grafana, all) = (Grafana::after(30, 1, prometheus), committed());
    for uid in all.iter().map(|dashboard| dashboard.uid()) {
        let choice = if uid == "stagewatch-subject" { TELESCOPE } else { "" };
        let page = grafana.open(&all, &format!("/d/{uid}{choice}"));
        assert!(page.options.values().all(|options| !options.is_empty()), "{uid}: {:?}", page.options);
        for panel in page.dashboard.panels() {
            let name = &format!("{uid} {}", panel["title"]);
            for (target, result) in items(&panel["targets"]).iter().zip(page.results(panel)) {
                assert!(!result.is_empty(), "{name}: no data for {}", target["expr"]);
                assert!(
                    result.iter().flat_map(|it| &it.values).all(|it| it.is_finite()),
                    "{name}: {result:?}"
                );
            }
            match panel["type"].as_str().unwrap() {
                "table" => check_table(&page, panel, name),
                "stat" => assert!(page.stat(panel["title"].as_str().unwrap()) >= 0.0, "{name}"),
                _ => check_graph(&page, panel, name),
            }
        }
    }
}
