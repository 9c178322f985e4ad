//! Queries name only the metrics and labels that the binary exports. A misspelt label is no error to Prometheus.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use super::dashboard::committed;
use super::grafana::start_demo;
use crate::support::http::plain_client;
use crate::support::poll::until;

/// What Prometheus adds to each series, or a site does.
const TARGET_LABELS: [&str; 3] = ["job", "instance", "cluster"];
/// The demo shows the first only on the metrics of its one Magnum cluster, and has no incident across projects.
const OPTIONAL_LABELS: [&str; 3] = ["subject_id", "incident", "incident_severity"];

/// The labels of each metric in a scrape of the demo.
fn exported() -> BTreeMap<String, BTreeSet<String>> {
    let (_demo, address) = start_demo();
    let get = || plain_client().get(format!("http://{address}/metrics")).send().unwrap().text().unwrap();
    let scrape = until("the objective to be judged", get, |scrape| scrape.contains("stagewatch_objective_"));
    let label = Regex::new(r#"(\w+)="(?:[^"\\]|\\.)*""#).unwrap();
    let mut metrics = BTreeMap::<_, BTreeSet<_>>::new();
    for line in scrape.lines().filter(|line| !line.starts_with('#')) {
        let labels = metrics.entry(line.split(['{', ' ']).next().unwrap().to_owned()).or_default();
        labels.extend(label.captures_iter(line).map(|found| found[1].to_owned()));
        // A scrape leaves out the empty namespace of a subject that is not in Kubernetes.
        if labels.contains("subject") {
            labels.insert("subject_namespace".to_owned());
        }
    }
    metrics.insert("up".to_owned(), BTreeSet::new());
    metrics
}

#[test]
fn every_metric_is_exported_with_the_labels_that_select_group_or_join_it() {
    let exported = exported();
    let selector = Regex::new(r"([\w:]+)\{(job[^}]*)}").unwrap();
    let matcher = Regex::new(r#"(\w+)[=!]~?=?""#).unwrap();
    let grouping = Regex::new(r"\b(?:by|on|group_left) \(([^)]*)\)").unwrap();
    // The first argument of `count_values`, and the second of `label_replace` and `label_join`.
    let made = Regex::new(r#"[(,] ?"(\w+)","#).unwrap();
    for query in committed().iter().flat_map(|dashboard| dashboard.queries()) {
        let mut available: BTreeSet<_> =
            made.captures_iter(query).map(|found| found.extract::<1>().1[0]).collect();
        let anywhere = |label: &str| TARGET_LABELS.contains(&label) || OPTIONAL_LABELS.contains(&label);
        for (_, [metric, matchers]) in selector.captures_iter(query).map(|found| found.extract()) {
            let labels = exported.get(metric).unwrap_or_else(|| panic!("{metric} is not exported"));
            for (_, [label]) in matcher.captures_iter(matchers).map(|found| found.extract()) {
                assert!(labels.contains(label) || anywhere(label), "{metric} has no {label}");
            }
            available.extend(labels.iter().map(String::as_str));
        }
        for (_, [labels]) in grouping.captures_iter(query).map(|found| found.extract()) {
            for label in labels.split(", ").filter(|label| !label.is_empty()) {
                assert!(available.contains(label) || anywhere(label), "nothing has {label} in {query}");
            }
        }
    }
}
