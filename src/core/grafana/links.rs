//! Links to the other dashboards, the runbooks and the status page. Those within Grafana have no host, so they work
//! wherever it is served.

use serde_json::{Value, json};

use super::{Context, Dashboard, FLEET, HISTORY};
use crate::core::report::metric::SUBJECT_LABELS;

/// Labels that tables keep for their links, since a link cannot choose between two forms: the cause or else `.`, the
/// namespace or else `-`, and the id or else the name.
pub const RUNBOOK: &str = "runbook";
pub const PAGE_NAMESPACE: &str = "page_namespace";
pub const PAGE_NAME: &str = "page_name";

fn link(title: &str, url: String) -> Value {
    let outside = !url.starts_with('/');
    json!({
        "type": "link", "title": title, "url": url, "targetBlank": outside,
        "icon": if outside { "external link" } else { "dashboard" },
        "tooltip": "", "tags": [], "asDropdown": false, "includeVars": false, "keepTime": !outside,
    })
}

/// A label of the table's row that was clicked. It is empty if no row has that label.
fn cell(label: &str) -> String {
    format!("${{__data.fields.{label}:percentencode}}")
}

fn stagewatch(context: &Context, path: &str) -> String {
    format!("{}/{path}", context.settings.stagewatch_url.trim_end_matches('/'))
}

/// The variables that every dashboard has.
fn shared_variables(context: &Context) -> String {
    format!("${{datasource:queryparam}}{}", context.site_label().map_or("", |_| "&${site:queryparam}"))
}

/// For the top of a dashboard that has these variables. Those that the other filters by in the same way go along.
pub fn dashboard(context: &Context, to: &Dashboard, variables: &[&str]) -> Value {
    let is_kept = |name: &&str| variables.contains(name) && [FLEET, HISTORY].contains(&to.name);
    let kept: String = ["platform", "subject_namespace"]
        .into_iter()
        .filter(is_kept)
        .map(|name| format!("&${{{name}:queryparam}}"))
        .collect();
    link(to.title, format!("/d/stagewatch-{}?{}{kept}", to.name, shared_variables(context)))
}

/// For a tile. `query` is empty, or begins with `&`.
pub fn to(context: &Context, name: &str, title: &str, query: &str) -> Value {
    link(title, format!("/d/stagewatch-{name}?{}&${{__url_time_range}}{query}", shared_variables(context)))
}

/// `path` may have a query.
pub fn status(context: &Context, title: &str, path: &str) -> Value {
    link(title, stagewatch(context, path))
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
    link("Open the runbook", stagewatch(context, &format!("runbooks/{}", cell(RUNBOOK))))
}

pub fn status_of_subject(context: &Context) -> Value {
    let path = format!("subjects/{}/{}/{}", cell("platform"), cell(PAGE_NAMESPACE), cell(PAGE_NAME));
    link("Open the status page", stagewatch(context, &path))
}
