//! The health of the sources and of the controllers.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::Page;
use crate::output::span;
use crate::report::{Metric, Report, SourceHealth, seconds_between};

/// Whether each is up, and its name. Those that are down come first.
fn controllers(report: &Report) -> BTreeSet<(bool, &str)> {
    let samples = report.samples.iter().filter(|sample| sample.metric == Metric::ControllerUp);
    samples.filter_map(|sample| Some((sample.value > 0.0, sample.labels.first()?.as_str()))).collect()
}

/// The names of what is down, which every page has to admit.
pub fn down(report: &Report) -> Value {
    let sources: Vec<_> = report.sources.iter().filter(|it| !it.up).map(|it| &it.name).collect();
    let controllers: Vec<_> = controllers(report).into_iter().filter(|it| !it.0).map(|it| it.1).collect();
    json!({"sources": sources, "controllers": controllers})
}

pub fn page(report: &Report, now: Timestamp) -> Page {
    let mut sources: Vec<_> = report.sources.iter().collect();
    sources.sort_by_key(|it| (it.up, it.last_success.is_some()));
    let source = |it: &SourceHealth| {
        let status = match (it.up, it.last_success) {
            (false, _) => "down",
            (true, None) => "loading",
            (true, Some(_)) => "up",
        };
        let age = it.last_success.map(|at| span(seconds_between(at, now)));
        json!({"name": it.name, "status": status, "error": it.error, "age": age})
    };
    let sources: Value = sources.into_iter().map(source).collect();
    Page::new("health.html", json!({"sources": sources, "controllers": controllers(report)}))
}
