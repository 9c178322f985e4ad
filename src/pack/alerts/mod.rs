//! The rule file. The exporter has decided each alert and written its text. The recording rules, which are internal,
//! merge replicas and hold an alert while nothing can see whether it is over, and the alerting rules relay them.

mod controllers;
mod objectives;
mod queries;
mod quotas;
mod records;
mod sight;
mod subjects;

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::settings::{self, Link, Settings, Time};
use crate::core::alerts::wording::{Text, step};
use crate::core::causes::{Catalogue, Code, Severity};
use queries::Queries;

/// On every alert of the pack, for routes and silences.
pub const ORIGIN: (&str, &str) = ("origin", "stagewatch");
/// The rule whose labels tell `doctor` how the pack was generated.
pub const PACK_INFO: &str = "stagewatch:pack:info";
/// Mimir's default limit.
const MAX_RULES_IN_GROUP: usize = 20;

/// The text fields are Prometheus templates.
#[derive(Default)]
pub struct Alert {
    pub name: String,
    /// The cause whose alert it is.
    pub cause: Option<Code>,
    /// The platforms that it can be about. Empty for all.
    pub platforms: Vec<String>,
    /// Their sum is its `for`.
    pub wait: Vec<Time>,
    /// What it is unless the site sets another. `None` if the exporter decides that for each subject.
    pub severity: Option<Severity>,
    expr: String,
    /// Those that the expression does not bring. An empty one drops a label that carries text.
    labels: Vec<(&'static str, String)>,
    summary: String,
    /// The other annotations that are text.
    texts: Vec<(&'static str, String)>,
    /// The name of a runbook, if it is not the alert's own.
    runbook: Option<&'static str>,
    /// A dashboard's uid, and its query.
    dashboard: String,
    /// A path of the status page.
    page: String,
}

impl Alert {
    /// An alert for the operator whose words are in the rule. Each step is a sentence, and a command or nothing.
    fn worded(name: &str, summary: &str, description: &str, steps: &[(&str, &str)]) -> Self {
        let steps: Vec<_> = steps.iter().map(|(text, command)| step(text, command)).collect();
        let Text { summary, description, next_steps, .. } =
            Text::new(summary.to_owned(), description, &steps);
        Self {
            name: name.to_owned(),
            summary,
            texts: vec![("description", description), ("next_steps", next_steps)],
            dashboard: "stagewatch-health".to_owned(),
            ..Self::default()
        }
    }

    fn firing(self, expr: String, wait: Time) -> Self {
        Self { expr, wait: vec![wait], ..self }
    }

    fn labelled(mut self, settings: Settings, usual: Severity, labels: &[(&'static str, &str)]) -> Self {
        self.severity = Some(usual);
        self.labels
            .extend([("severity", settings.severity(&self.name, usual)), ("owner", "operator".to_owned())]);
        self.labels.extend(labels.iter().map(|(name, value)| (*name, (*value).to_owned())));
        self
    }
}

/// A recording rule's name and expression.
type Record = (String, String);

/// Rules that are evaluated together and in order, so that each sees the results of those before it.
struct Section {
    name: String,
    records: Vec<Record>,
    alerts: Vec<Alert>,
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
    #[serde(skip_serializing_if = "BTreeMap::is_empty", serialize_with = "on_one_line")]
    labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    annotations: BTreeMap<&'static str, String>,
}

fn on_one_line<S: Serializer>(labels: &BTreeMap<String, String>, serializer: S) -> Result<S::Ok, S::Error> {
    serde_saphyr::FlowMap(labels).serialize(serializer)
}

#[derive(Serialize)]
struct Group {
    name: String,
    interval: String,
    rules: Vec<Rule>,
}

#[derive(Serialize)]
pub struct RuleFile {
    groups: Vec<Group>,
}

fn sections(settings: Settings, catalogue: &Catalogue) -> Vec<Section> {
    let queries = Queries::new(settings);
    let (controller_records, controller_alert) = controllers::rules(&queries);
    let mut alerts = subjects::of_incidents(&queries);
    // Here it fires before the alerts that it mutes, whatever the offsets between the groups.
    alerts.push(controller_alert);
    let records = [records::of_subjects(&queries), controller_records].concat();
    let mut sections = vec![
        Section { name: "stagewatch".to_owned(), records, alerts },
        sight::section(&queries, catalogue.registry()),
        quotas::section(&queries),
        objectives::section(&queries),
    ];
    let mut alerts = subjects::of_single_subjects(&queries, catalogue).into_iter().peekable();
    for number in 1.. {
        if alerts.peek().is_none() {
            break;
        }
        let alerts = alerts.by_ref().take(MAX_RULES_IN_GROUP).collect();
        sections.push(Section { name: format!("stagewatch-subjects-{number}"), records: Vec::new(), alerts });
    }
    sections
}

/// Every alert, also those that the site has left out, in the order of the names.
pub fn all(settings: Settings, catalogue: &Catalogue) -> Vec<Alert> {
    let mut alerts: Vec<_> =
        sections(settings, catalogue).into_iter().flat_map(|section| section.alerts).collect();
    alerts.sort_by(|one, other| one.name.cmp(&other.name));
    alerts.dedup_by(|later, earlier| later.name == earlier.name);
    alerts
}

pub fn is_wanted(settings: Settings, alert: &Alert) -> bool {
    settings.is_for_any(&alert.platforms) && !settings.config.alerts.disabled.contains(&alert.name)
}

pub fn rule_file(settings: Settings, catalogue: &Catalogue) -> RuleFile {
    let group = |Section { name, records, alerts }| {
        let records =
            records.into_iter().map(|(name, expr)| Rule { record: Some(name), expr, ..Rule::default() });
        let wanted = alerts.into_iter().filter(|alert| is_wanted(settings, alert));
        let rules = records.chain(wanted.map(|alert| rule(settings, alert))).collect();
        Group { name, interval: settings.duration(&[settings::INTERVAL]), rules }
    };
    let mut groups: Vec<_> = sections(settings, catalogue).into_iter().map(group).collect();
    groups[0].rules.insert(0, pack_info(settings));
    groups.retain(|group| !group.rules.is_empty());
    RuleFile { groups }
}

fn pack_info(settings: Settings) -> Rule {
    let own = [
        ("version", env!("CARGO_PKG_VERSION").to_owned()),
        ("selector", settings.selector()),
        ("site_label", settings.site_label()),
        ("runbook_suffix", settings.runbook_suffix()),
    ];
    let labels = own.into_iter().chain(Link::ALL.map(|link| (link.key(), settings.url(link))));
    Rule {
        record: Some(PACK_INFO.to_owned()),
        expr: "vector(1)".to_owned(),
        labels: labels.map(|(name, value)| (name.to_owned(), value)).collect(),
        ..Rule::default()
    }
}

fn rule(settings: Settings, alert: Alert) -> Rule {
    let with_site = |text: &str| match settings.site() {
        Some(site) => format!("{{{{with {site}}}}}{text}{{{{end}}}}"),
        None => String::new(),
    };
    let has_query = alert.dashboard.contains('?') || alert.dashboard.starts_with("{{");
    let site_variable =
        with_site(if has_query { "&var-site={{urlquery .}}" } else { "?var-site={{urlquery .}}" });
    let runbook = alert.runbook.unwrap_or(&alert.name);
    let links = [
        ("summary", with_site("[{{.}}] ") + &alert.summary),
        ("runbook_url", format!("{}/{runbook}{}", settings.link(Link::Runbooks), settings.runbook_suffix())),
        ("dashboard_url", format!("{}/d/{}{site_variable}", settings.link(Link::Grafana), alert.dashboard)),
        ("status_url", format!("{}/{}", settings.link(Link::Status), alert.page)),
    ];
    let own = alert.labels.into_iter().chain([(ORIGIN.0, ORIGIN.1.to_owned())]);
    let mut labels = settings.config.alerts.labels.clone();
    labels.extend(own.map(|(name, value)| (name.to_owned(), value)));
    Rule {
        record: None,
        expr: alert.expr,
        r#for: Some(settings.duration(&alert.wait)),
        labels,
        annotations: links.into_iter().chain(alert.texts).collect(),
        alert: Some(alert.name),
    }
}
