//! The page on the health of the sources and of the controllers.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::Page;
use crate::clients::kube;
use crate::core::report::{Report, SourceHealth, metrics, seconds_between};
use crate::output::short_duration;

/// The order of the fields sorts the controllers that are down first.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct ControllerHealth<'a> {
    up: bool,
    name: &'a str,
}

pub fn page(report: &Report, now: Timestamp) -> Page {
    let mut sources: Vec<_> = report.sources.iter().collect();
    // Sources that are down come first, then those that are still loading.
    sources.sort_by_key(|source| (source.up, source.last_success.is_some()));
    let rows: Value = sources.into_iter().map(|source| source_row(source, now)).collect();
    let is_unread = |source: &SourceHealth| {
        !source.up && [kube::OBJECTS, kube::DEPLOYMENTS].contains(&source.name.as_str())
    };
    let are_controllers_unread = report.sources.iter().any(is_unread);
    Page::new(
        "health.html",
        json!({"sources": rows, "controllers": controllers(report), "are_controllers_unread": are_controllers_unread}),
    )
}

/// The names of the sources and controllers that are down, for the notices at the top of a page.
pub fn outages(report: &Report) -> Value {
    let sources: Vec<_> =
        report.sources.iter().filter(|source| !source.up).map(|source| &source.name).collect();
    let controllers: Vec<_> = controllers(report)
        .into_iter()
        .filter(|controller| !controller.up)
        .map(|controller| controller.name)
        .collect();
    json!({"sources": sources, "controllers": controllers})
}

fn source_row(source: &SourceHealth, now: Timestamp) -> Value {
    let status = if !source.up {
        "down"
    } else if source.last_success.is_none() {
        "loading"
    } else {
        "up"
    };
    let age = source.last_success.map(|time| short_duration(seconds_between(time, now)));
    json!({"name": source.name, "status": status, "error": source.error, "age": age})
}

/// The report has controllers only as samples of `controller_up`, whose first label is the name.
fn controllers(report: &Report) -> BTreeSet<ControllerHealth<'_>> {
    let mut controllers = BTreeSet::new();
    for sample in report.samples.iter() {
        if sample.metric == metrics::CONTROLLER_UP
            && let Some(name) = sample.labels.first()
        {
            controllers.insert(ControllerHealth { up: sample.value > 0.0, name: name.as_str() });
        }
    }
    controllers
}
