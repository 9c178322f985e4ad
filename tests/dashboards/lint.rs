//! dashboard-linter's rules for Prometheus. Units are in `structure`, and `demo` shows that the PromQL parses.

use std::collections::BTreeMap;
use std::fs;

use regex::Regex;
use serde_json::{Value, json};

use super::dashboard::{committed, each_panel, generated, items, queries, text};
use crate::support::paths::in_repository;

#[test]
fn one_variable_chooses_the_data_source_of_every_panel_query_and_variable() {
    for dashboard in committed() {
        let sources: Vec<_> = dashboard.variables().iter().filter(|it| it["type"] == "datasource").collect();
        let expected = json!({"type": "datasource", "name": "datasource", "label": "Data source", "query": "prometheus"});
        assert_eq!(sources, [&expected]);
        let targets = dashboard.panels().iter().flat_map(|panel| items(&panel["targets"]));
        for user in dashboard.panels().iter().chain(targets).chain(dashboard.query_variables()) {
            assert_eq!(user["datasource"]["uid"], "${datasource}", "{user}");
        }
    }
}

#[test]
fn dashboards_are_not_editable_and_keep_their_variables_when_the_time_range_changes() {
    for dashboard in committed() {
        assert_eq!(dashboard.0["editable"], false, "{}", dashboard.uid());
        assert!(dashboard.query_variables().all(|variable| variable["refresh"] == 1), "{}", dashboard.uid());
    }
}

#[test]
fn every_panel_has_a_title_a_description_and_a_query() {
    each_panel(|name, panel| {
        assert!(!text(&panel["title"]).is_empty() && text(&panel["description"]).ends_with('.'), "{name}");
        assert!(queries(panel).next().is_some(), "{name}");
    });
}

#[test]
fn counters_are_read_only_by_how_much_they_rise() {
    let rate = Regex::new(concat!(
        r"\brate\(\w+_total\{[^}]*}\[\$__rate_interval]\)|\bincrease\(\w+_total\{[^}]*}\[\$__range]\)",
        r"|\w+_total\{[^}]*} - \w+_total\{[^}]*} offset \$__interval",
    ))
    .unwrap();
    each_panel(|name, panel| {
        for rest in queries(panel).map(|query| rate.replace_all(query, "")) {
            assert!(!rest.contains("_total") && !rest.contains("rate("), "{name}: {rest}");
        }
    });
}

#[test]
fn only_the_rules_on_job_instance_and_reloading_are_waived_and_each_has_a_reason() {
    let file = fs::read_to_string(in_repository("dashboards/.lint")).unwrap();
    let file: BTreeMap<String, BTreeMap<String, Value>> = serde_saphyr::from_str(&file).unwrap();
    let rules: Vec<_> = file.values().flat_map(BTreeMap::keys).collect();
    assert_eq!(
        rules,
        [
            "target-instance-rule",
            "target-job-rule",
            "template-instance-rule",
            "template-job-rule",
            "template-on-time-change-reload-rule"
        ]
    );
    assert!(file["exclusions"].values().all(|waiver| !text(&waiver["reason"]).is_empty()));
}

#[test]
fn in_place_of_a_job_variable_every_selector_has_the_configured_matchers() {
    let metric = Regex::new(r#"\b(?:stagewatch_\w+|process_\w+|up)\{(team="ops"[,}])?"#).unwrap();
    for dashboard in generated(json!({"selector": r#"team="ops""#})) {
        for query in dashboard.queries() {
            let selected: Vec<_> = metric.captures_iter(query).map(|found| found.get(1).is_some()).collect();
            assert!(!selected.is_empty() && !selected.contains(&false), "{query}");
        }
    }
}
