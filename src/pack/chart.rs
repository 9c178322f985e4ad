//! The pack as the Helm chart holds it, with a blank such as `@@selector@@` wherever a setting goes.
//!
//! The ordinary generators run on a configuration of sentinels, which are then turned into blanks, so the chart's
//! templates need to know no rule and no panel.

use anyhow::Result;
use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::{NOTICE, alertmanager, alerts, dashboards, duration};
use crate::config::{Config, Email, PagerDuty, Slack};
use crate::core::causes::Catalogue;
use crate::core::settings::Span;

const FOLDER: &str = "deploy/helm/stagewatch/pack";

/// Each length of time is one bit of a multiple of this, so a sum of them and a constant can be taken apart.
const UNIT: u64 = 1_000_000_007;
const RATIO: f64 = 7654.321;
const PROJECTS: u32 = 9_182_736;

fn spans(config: &mut Config) -> [(&'static str, &mut Span); 14] {
    let (alerts, alertmanager) = (&mut config.alerts, &mut config.alertmanager);
    [
        ("interval", &mut alerts.interval),
        ("wait.cause", &mut alerts.wait.cause),
        ("wait.unknown", &mut alerts.wait.unknown),
        ("wait.controller", &mut alerts.wait.controller),
        ("wait.shortfall", &mut alerts.wait.shortfall),
        ("wait.quota", &mut alerts.wait.quota),
        ("wait.source", &mut alerts.wait.source),
        ("bridge", &mut alerts.bridge),
        ("hold", &mut alerts.hold),
        ("long_stuck_after", &mut alerts.long_stuck_after),
        ("stale_after", &mut alerts.stale_after),
        ("widespread_window", &mut alerts.widespread_window),
        ("group_wait", &mut alertmanager.group_wait),
        ("group_interval", &mut alertmanager.group_interval),
    ]
}

fn texts(config: &mut Config) -> [(&'static str, &mut String); 4] {
    let alerts = &mut config.alerts;
    [
        ("selector", &mut alerts.selector),
        ("site_label", &mut alerts.site_label),
        ("stagewatch_url", &mut alerts.stagewatch_url),
        ("grafana_url", &mut alerts.grafana_url),
    ]
}

fn blank(name: &str) -> String {
    format!("@@{name}@@")
}

fn defaults() -> Value {
    let (mut config, mut all) = (Config::default(), Map::new());
    all.extend(spans(&mut config).map(|(name, span)| (name.to_owned(), duration(*span).into())));
    all.extend(texts(&mut config).map(|(name, text)| (name.to_owned(), text.as_str().into())));
    all.insert("quota_warning_ratio".to_owned(), config.alerts.quota_warning_ratio.into());
    all.insert("widespread_projects".to_owned(), config.alerts.widespread_projects.into());
    all.into()
}

fn sentinels() -> Config {
    let mut config = Config::default();
    for (bit, (_, span)) in spans(&mut config).into_iter().enumerate() {
        *span = Span::seconds(UNIT << bit);
    }
    for (name, text) in texts(&mut config) {
        *text = blank(name);
    }
    config.alerts.runbook_url = Some(blank("runbook_url"));
    config.alerts.quota_warning_ratio = RATIO;
    config.alerts.widespread_projects = PROJECTS;
    let receivers = &mut config.alertmanager;
    receivers.slack = Some(Slack { url_file: String::new(), channel: blank("slack.channel") });
    receivers.pagerduty = Some(PagerDuty { routing_key_file: String::new() });
    receivers.webhook_url = Some(blank("webhook_url"));
    receivers.email = Some(Email {
        smarthost: blank("email.smarthost"),
        from: blank("email.from"),
        operator: blank("email.operator"),
        tenant: blank("email.tenant"),
    });
    config
}

/// A length of time becomes `@@duration:A+B@@` or `@@seconds:A+300@@`, by how it was written.
fn with_blanks(text: &str) -> Result<String> {
    let names = spans(&mut Config::default()).map(|(name, _)| name);
    let time = |found: &Captures| {
        let size = [("d", 86_400), ("h", 3600), ("m", 60)].into_iter().find(|(unit, _)| *unit == &found[2]);
        let seconds = found[1].parse().unwrap_or(0u64).saturating_mul(size.map_or(1, |(_, size)| size));
        let (bits, rest) = (seconds / UNIT, seconds % UNIT);
        if bits == 0 || bits >> names.len() != 0 {
            return found[0].to_owned();
        }
        let named = names.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1);
        let terms = named.map(|(_, name)| name.to_string()).chain((rest > 0).then(|| rest.to_string()));
        let form = if found[2].is_empty() { "seconds" } else { "duration" };
        blank(&format!("{form}:{}", terms.collect::<Vec<_>>().join("+")))
    };
    let text = Regex::new(r"(\d{8,})([dhms]?)\b")?.replace_all(text, time);
    let text = Regex::new(r"(@@runbook_url@@/\w+)\.md")?.replace_all(&text, "$1@@runbook_suffix@@");
    Ok(text
        .replace(&RATIO.to_string(), &blank("quota_warning_ratio"))
        .replace(&format!("{:.0}", RATIO * 100.0), &blank("quota_warning_percent"))
        .replace(&PROJECTS.to_string(), &blank("widespread_projects")))
}

/// JSON that is broken into lines only `depth` levels down: small, yet a diff shows which rule or panel changed.
fn lines(value: &Value, depth: usize) -> String {
    let join = |items: Vec<String>| items.join(",\n");
    match value {
        Value::Array(items) if depth > 0 => {
            format!("[\n{}\n]", join(items.iter().map(|item| lines(item, depth - 1)).collect()))
        }
        Value::Object(fields) if depth > 0 => {
            let field = |(name, value)| format!("{}:{}", json!(name), lines(value, depth - 1));
            format!("{{\n{}\n}}", join(fields.iter().map(field).collect()))
        }
        other => other.to_string(),
    }
}

/// Each file's path and content.
pub fn files(catalogue: &Catalogue) -> Result<Vec<(String, String)>> {
    let config = sentinels();
    // Slack and e-mail each take the other's share when that is not set.
    let (mut slack, mut email) = (config.clone(), config.clone());
    (slack.alertmanager.email, email.alertmanager.slack) = (None, None);
    let spec = alertmanager::object_spec;
    let routing = json!({"both": spec(&config), "slack": spec(&slack), "email": spec(&email)});
    let mut parts = vec![
        ("defaults.json".to_owned(), lines(&defaults(), 1)),
        ("rules.json.in".to_owned(), lines(&serde_json::to_value(alerts::rule_file(&config, catalogue))?, 4)),
        ("alertmanager.json.in".to_owned(), lines(&routing, 3)),
    ];
    for (name, text) in dashboards::files(&config, catalogue) {
        if name.ends_with(".json") {
            parts.push((format!("{name}.in"), lines(&serde_json::from_str(&text)?, 2)));
        }
    }
    parts.push(("README".to_owned(), NOTICE.to_owned()));
    parts
        .into_iter()
        .map(|(name, text)| Ok((format!("{FOLDER}/{name}"), with_blanks(&text)? + "\n")))
        .collect()
}
