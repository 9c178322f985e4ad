//! The `alerts` and `alertmanager` sections, from which `generate` writes the pack.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use once_cell::sync::Lazy;
use regex::Regex;
use serde::Deserialize;
use url::Url;

use crate::core::report::metric::QUOTA_LABELS;
use crate::core::settings::Span;

/// The labels that the pack sets itself, or tells its alerts apart by.
const OWN_LABELS: &[&str] = &[
    "alertname",
    "severity",
    "owner",
    "origin",
    "platform",
    "cause",
    "scope",
    "stage",
    "subject",
    "subject_namespace",
    "subject_id",
    "job",
    "instance",
    "state",
    "source",
    "upstream",
    "project",
    "controller",
    "controller_namespace",
];

static SELECTOR: Lazy<Regex> = Lazy::new(|| {
    let matcher = r#"\s*[a-zA-Z_]\w*\s*(?:=|!=|=~|!~)\s*"(?:[^"\\`\n]|\\.)*"\s*"#;
    Regex::new(&format!("^{matcher}(?:,{matcher})*$")).expect("a valid pattern")
});

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alerts {
    pub selector: String,
    pub site_label: String,
    pub labels: BTreeMap<String, String>,
    /// For the PrometheusRule and the AlertmanagerConfig, which their operator picks by label.
    pub object_labels: BTreeMap<String, String>,
    pub stagewatch_url: String,
    pub grafana_url: String,
    pub runbook_url: Option<String>,
    pub interval: Span,
    pub wait: Waits,
    pub bridge: Span,
    pub hold: Span,
    pub long_stuck_after: Span,
    pub stale_after: Span,
    pub quota_warning_ratio: f64,
    pub widespread_projects: u32,
    pub widespread_window: Span,
}

impl Default for Alerts {
    fn default() -> Self {
        Self {
            selector: r#"job=~".*stagewatch.*""#.to_owned(),
            site_label: "cluster".to_owned(),
            labels: BTreeMap::new(),
            object_labels: BTreeMap::new(),
            stagewatch_url: "http://localhost:19473".to_owned(),
            grafana_url: "http://localhost:3000".to_owned(),
            runbook_url: None,
            interval: Span::seconds(30),
            wait: Waits::default(),
            bridge: Span::seconds(75),
            hold: Span::minutes(6 * 60),
            long_stuck_after: Span::minutes(7 * 24 * 60),
            stale_after: Span::minutes(15),
            quota_warning_ratio: 0.9,
            widespread_projects: 3,
            widespread_window: Span::minutes(10),
        }
    }
}

/// The `for` of each kind of alert.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Waits {
    pub cause: Span,
    pub unknown: Span,
    pub controller: Span,
    pub shortfall: Span,
    pub quota: Span,
    pub source: Span,
}

impl Default for Waits {
    fn default() -> Self {
        Self {
            cause: Span::seconds(30),
            unknown: Span::minutes(2),
            controller: Span::minutes(3),
            shortfall: Span::minutes(5),
            quota: Span::minutes(15),
            source: Span::minutes(10),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alertmanager {
    pub group_wait: Span,
    pub group_interval: Span,
    pub slack: Option<Slack>,
    pub email: Option<Email>,
    pub pagerduty: Option<PagerDuty>,
    pub webhook_url: Option<String>,
    /// Whether to write examples where no receiver is set.
    pub example_receivers: bool,
}

impl Default for Alertmanager {
    fn default() -> Self {
        Self {
            group_wait: Span::seconds(30),
            group_interval: Span::minutes(5),
            slack: None,
            email: None,
            pagerduty: None,
            webhook_url: None,
            example_receivers: true,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slack {
    pub url_file: String,
    pub channel: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Email {
    pub smarthost: String,
    pub from: String,
    pub operator: String,
    /// Whoever answers tenants.
    pub tenant: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PagerDuty {
    pub routing_key_file: String,
}

fn is_label_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn check_label(key: &str, name: &str) -> Result<()> {
    let is_reserved = OWN_LABELS.iter().chain(&QUOTA_LABELS).any(|own| *own == name);
    if !is_label_name(name) || is_reserved {
        bail!("{key}: `{name}` is not a label name, or is one that the pack sets itself");
    }
    Ok(())
}

fn check_url(key: &str, text: &str) -> Result<()> {
    let plain = !text.contains(|char: char| char.is_whitespace() || "{}\"`<>".contains(char));
    match Url::parse(text) {
        Ok(url) if plain && ["http", "https"].contains(&url.scheme()) => Ok(()),
        _ => bail!("{key}: give an http or https URL"),
    }
}

impl Alerts {
    pub(super) fn check(&self, alertmanager: &Alertmanager) -> Result<()> {
        if !SELECTOR.is_match(&self.selector) {
            bail!(r#"alerts.selector: give label matchers without braces, such as job="stagewatch""#);
        }
        for name in self.labels.keys() {
            check_label("alerts.labels", name)?;
        }
        if !self.site_label.is_empty() {
            check_label("alerts.site_label", &self.site_label)?;
        }
        check_url("alerts.stagewatch_url", &self.stagewatch_url)?;
        check_url("alerts.grafana_url", &self.grafana_url)?;
        if let Some(url) = &self.runbook_url {
            check_url("alerts.runbook_url", url)?;
        }
        if let Some(url) = &alertmanager.webhook_url {
            check_url("alertmanager.webhook_url", url)?;
        }
        if !(self.quota_warning_ratio > 0.0 && self.quota_warning_ratio < 1.0) {
            bail!("alerts.quota_warning_ratio: give a number between 0 and 1");
        }
        if self.widespread_projects < 2 {
            bail!("alerts.widespread_projects: give 2 or more");
        }
        // The rules remember through their own last result, which Prometheus keeps for five minutes.
        if !(1..=120).contains(&self.interval.0.as_secs()) {
            bail!("alerts.interval: give a time from 1s to 2m");
        }
        let spans = [
            ("alerts.bridge", self.bridge),
            ("alerts.hold", self.hold),
            ("alerts.widespread_window", self.widespread_window),
            ("alertmanager.group_interval", alertmanager.group_interval),
        ];
        match spans.iter().find(|(_, span)| span.0.as_secs() == 0) {
            Some((key, _)) => bail!("{key}: must be a second or more"),
            None => Ok(()),
        }
    }
}
