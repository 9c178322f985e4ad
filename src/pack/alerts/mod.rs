//! The rule file: recording rules that settle what the incidents are, then the alerts on them.
//!
//! All are in one group, so that each rule sees the results of those above it in the same evaluation.

mod causes;
mod fleet;
mod records;
mod text;

use std::collections::BTreeMap;

use serde::Serialize;

pub use causes::{DEGRADED, escalates, name_of};

use super::duration;
use crate::config::{Alerts, Config};
use crate::core::causes::{Catalogue, Severity};
use crate::core::settings::Span;
use records::Queries;

/// On every alert of the pack, for routes and silences.
pub const ORIGIN: (&str, &str) = ("origin", "stagewatch");
pub const CONTROLLER_UNAVAILABLE: &str = "ControllerUnavailable";
pub const QUOTA_ALERTS: [&str; 2] = ["QuotaUsedUp", "QuotaNearlyUsed"];

/// The text fields are Prometheus templates.
struct Alert {
    name: String,
    expr: String,
    wait: Span,
    severity: Severity,
    owner: String,
    /// Those that the expression does not bring.
    labels: Vec<(&'static str, String)>,
    summary: String,
    description: String,
    next_steps: String,
    ignore: Option<String>,
    /// A dashboard's uid, and its query.
    dashboard: String,
    /// A path of the status page.
    page: String,
}

#[derive(Default, Serialize)]
struct Rule {
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alert: Option<String>,
    expr: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#for: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    annotations: BTreeMap<&'static str, String>,
}

#[derive(Serialize)]
struct Group {
    name: &'static str,
    interval: String,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
pub struct RuleFile {
    groups: [Group; 1],
}

/// What the manual and the runbooks say of an alert.
pub struct Outline {
    pub name: String,
    pub severity: Severity,
    pub wait: Span,
}

fn all(queries: &Queries, catalogue: &Catalogue) -> Vec<Alert> {
    causes::alerts(queries, catalogue).into_iter().chain(fleet::alerts(queries, catalogue)).collect()
}

/// In the order of the names.
pub fn outlines(config: &Config, catalogue: &Catalogue) -> Vec<Outline> {
    let mut alerts = all(&Queries::new(&config.alerts), catalogue);
    alerts.sort_by(|one, other| one.name.cmp(&other.name));
    alerts.into_iter().map(|Alert { name, severity, wait, .. }| Outline { name, severity, wait }).collect()
}

pub fn rule_file(config: &Config, catalogue: &Catalogue) -> RuleFile {
    let queries = Queries::new(&config.alerts);
    let records = queries.records(catalogue).into_iter();
    let mut rules: Vec<_> =
        records.map(|(name, expr)| Rule { record: Some(name), expr, ..Rule::default() }).collect();
    rules.extend(all(&queries, catalogue).into_iter().map(|alert| rule(&config.alerts, alert)));
    RuleFile { groups: [Group { name: "stagewatch", interval: duration(config.alerts.interval), rules }] }
}

fn rule(settings: &Alerts, alert: Alert) -> Rule {
    let base = |url: &str| url.trim_end_matches('/').to_owned();
    let runbook = match &settings.runbook_url {
        Some(url) => format!("{}/{}.md", base(url), alert.name),
        None => format!("{}/runbooks/{}", base(&settings.stagewatch_url), alert.name),
    };
    // A subject's or a project's dashboard would otherwise mix the sites.
    let site = match settings.site_label.as_str() {
        label if label.is_empty() || !alert.dashboard.contains('?') => String::new(),
        label => format!("{{{{ with $labels.{label} }}}}&var-site={{{{ urlquery . }}}}{{{{ end }}}}"),
    };
    let own = [
        ("severity", alert.severity.as_str().to_owned()),
        ("owner", alert.owner),
        (ORIGIN.0, ORIGIN.1.to_owned()),
    ];
    let own = own.into_iter().chain(alert.labels).map(|(name, value)| (name.to_owned(), value));
    let annotations = [
        ("summary", alert.summary),
        ("description", alert.description),
        ("next_steps", alert.next_steps),
        ("runbook_url", runbook),
        ("dashboard_url", format!("{}/d/{}{site}", base(&settings.grafana_url), alert.dashboard)),
        ("status_url", format!("{}/{}", base(&settings.stagewatch_url), alert.page)),
    ];
    Rule {
        record: None,
        alert: Some(alert.name),
        expr: alert.expr,
        r#for: Some(duration(alert.wait)),
        labels: settings.labels.clone().into_iter().chain(own).collect(),
        annotations: annotations.into_iter().chain(alert.ignore.map(|text| ("ignore", text))).collect(),
    }
}
