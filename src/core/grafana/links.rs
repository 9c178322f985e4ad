//! Links to the other dashboards, the runbooks and the status page. Those within Grafana have no host, so they work
//! wherever it is served.

use serde_json::{Value, json};

use super::{Context, Dashboard};
use crate::core::report::metric::SUBJECT_LABELS;

fn link(title: &str, url: String) -> Value {
    let outside = !url.starts_with('/');
    json!({
        "type": "link", "title": title, "url": url, "targetBlank": outside,
        "icon": if outside { "external link" } else { "dashboard" },
        "tooltip": "", "tags": [], "asDropdown": false, "includeVars": false, "keepTime": false,
    })
}

/// A label of the table's row that was clicked. It is empty if no row has that label.
fn cell(label: &str) -> String {
    format!("${{__data.fields.{label}:percentencode}}")
}

fn stagewatch(context: &Context, path: &str) -> String {
    format!("{}/{path}", context.settings.stagewatch_url.trim_end_matches('/'))
}

pub fn dashboard(context: &Context, to: &Dashboard) -> Value {
    let site = context.site_label().map_or("", |_| "&${site:queryparam}");
    link(to.title, format!("/d/stagewatch-{}?${{datasource:queryparam}}{site}", to.name))
}

pub fn status(context: &Context) -> Value {
    link("Status page", stagewatch(context, ""))
}

/// To a dashboard whose variables are set from the row's labels of the same names.
fn from_row(context: &Context, title: &str, name: &str, labels: &[&str]) -> Value {
    let variables = context.site_label().map(|label| ("site", label)).into_iter();
    let variables = variables.chain(labels.iter().map(|label| (*label, *label)));
    let query: String = variables.map(|(name, label)| format!("&var-{name}={}", cell(label))).collect();
    link(title, format!("/d/stagewatch-{name}?${{datasource:queryparam}}&${{__url_time_range}}{query}"))
}

pub fn subject(context: &Context) -> Value {
    from_row(context, "Show this subject", super::SUBJECT, &SUBJECT_LABELS)
}

pub fn project(context: &Context) -> Value {
    from_row(context, "Show this project's quotas", super::QUOTA, &["project_id"])
}

pub fn runbook(context: &Context) -> Value {
    link("Open the runbook", stagewatch(context, &format!("runbooks/{}", cell("cause"))))
}

/// For the column whose own value is the namespace, or `-`.
pub fn status_of_subject(context: &Context) -> Value {
    let path = format!("subjects/{}/${{__value.raw:percentencode}}/{}", cell("platform"), cell("subject"));
    link("Open the status page", stagewatch(context, &path))
}
