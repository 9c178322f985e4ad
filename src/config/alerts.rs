//! The `alerts` and `alertmanager` sections, by which `serve` decides the alerts and `generate` writes the pack.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use once_cell::sync::Lazy;
use regex::Regex;
use serde::Deserialize;
use url::Url;

use crate::core::alerts::names;
use crate::core::causes::{Catalogue, Severity, redact};
use crate::core::judgement::Impact;
use crate::core::report::metric::QUOTA_LABELS;
use crate::core::report::metrics;
use crate::core::settings::{List, Span};

/// Stands for the site's name in a URL or a context.
pub const SITE: &str = "{site}";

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
    let matcher = r#"\s*[a-zA-Z_][[:word:]]*\s*(?:=|!=|=~|!~)\s*"(?:[^"\\`\n]|\\.)*"\s*"#;
    Regex::new(&format!("^{matcher}(?:,{matcher})*$")).expect("a valid pattern")
});

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alerts {
    pub selector: String,
    pub site_label: String,
    pub labels: BTreeMap<String, String>,
    /// For each label to pass on to the alerts about a subject, the key of the Kubernetes label that gives it.
    pub subject_labels: BTreeMap<String, String>,
    /// By a cause's code, an impact, or the name of an alert.
    pub severities: BTreeMap<String, Severity>,
    pub info_severity: String,
    pub disabled: List<String>,
    /// The platforms that the pack is for. Empty for all.
    pub platforms: List<String>,
    pub context: String,
    /// For the PrometheusRule and the AlertmanagerConfig, which their operator picks by label.
    pub object_labels: BTreeMap<String, String>,
    pub stagewatch_url: String,
    pub grafana_url: String,
    pub runbook_url: Option<String>,
    pub interval: Span,
    pub wait: Waits,
    pub bridge: Span,
    pub hold: Span,
    pub forget_after: Span,
    pub long_stuck_after: Span,
    pub paused_after: Span,
    pub certificate_warning: Span,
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
            subject_labels: BTreeMap::new(),
            severities: BTreeMap::new(),
            info_severity: Severity::Info.as_str().to_owned(),
            disabled: List::default(),
            platforms: List::default(),
            context: String::new(),
            object_labels: BTreeMap::new(),
            stagewatch_url: "http://localhost:19473".to_owned(),
            grafana_url: "http://localhost:3000".to_owned(),
            runbook_url: None,
            interval: Span::seconds(30),
            wait: Waits::default(),
            bridge: Span::seconds(75),
            hold: Span::minutes(6 * 60),
            long_stuck_after: Span::minutes(7 * 24 * 60),
            forget_after: Span::minutes(30 * 24 * 60),
            paused_after: Span::minutes(24 * 60),
            certificate_warning: Span::minutes(30 * 24 * 60),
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
    pub username: Option<String>,
    pub password_file: Option<String>,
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

fn check_label(key: &str, name: &str, reserved: &[&str]) -> Result<()> {
    if !is_label_name(name) || reserved.contains(&name) {
        bail!("{key}: `{name}` is not a label name, or is one that the pack sets itself");
    }
    Ok(())
}

/// The names that a label of the site's may not have: any such label, and one that is passed on from a subject.
pub fn reserved_labels() -> (Vec<&'static str>, Vec<&'static str>) {
    let for_any: Vec<_> = OWN_LABELS.iter().chain(&QUOTA_LABELS).copied().collect();
    let of_samples = [metrics::ALERT, metrics::ALERT_TEXT, metrics::ALERT_ENDING]
        .map(|metric| metric.declaration().labels);
    // A target label of the same name would displace it.
    let of_targets = ["namespace", "pod", "service", "endpoint", "container"];
    let for_passed = [&for_any[..], &of_samples.concat(), &of_targets].concat();
    (for_any, for_passed)
}

fn check_url(key: &str, text: &str) -> Result<()> {
    let plain = !text.contains(|char: char| char.is_whitespace() || "{}\"`<>".contains(char));
    match Url::parse(text) {
        Ok(url) if plain && ["http", "https"].contains(&url.scheme()) => Ok(()),
        _ => bail!("{key}: give an http or https URL"),
    }
}

impl Alerts {
    fn check_labels(&self) -> Result<()> {
        let (for_any, mut for_passed) = reserved_labels();
        for name in self.labels.keys() {
            check_label("alerts.labels", name, &for_any)?;
        }
        if !self.site_label.is_empty() {
            check_label("alerts.site_label", &self.site_label, &for_any)?;
        }
        for_passed.push(&self.site_label);
        self.subject_labels
            .keys()
            .try_for_each(|name| check_label("alerts.subject_labels", name, &for_passed))
    }

    /// Checks the keys that name a cause, an alert or a platform.
    pub(super) fn check_names(&self, catalogue: &Catalogue) -> Result<()> {
        let is_impact = |key: &str| {
            [Impact::Outage, Impact::Reduced, Impact::Blocked].iter().any(|impact| impact.as_str() == key)
        };
        for key in self.severities.keys().map(String::as_str) {
            let is_cause = catalogue.iter().any(|cause| cause.code.as_str() == key);
            if !is_cause && !is_impact(key) && !names::WITH_OWN_SEVERITY.contains(&key) {
                bail!(
                    "alerts.severities: `{}` is not a cause's code, an impact, or one of {}",
                    redact::clean(key),
                    names::WITH_OWN_SEVERITY.join(", ")
                );
            }
        }
        for name in self.disabled.iter().map(String::as_str) {
            let is_of_cause = catalogue.iter().any(|cause| names::of_cause(cause.code) == name);
            let is_other = names::WITH_OWN_SEVERITY.contains(&name)
                || [names::DEGRADED, names::STUCK_CRITICAL].contains(&name);
            if !is_of_cause && !is_other {
                bail!("alerts.disabled: no alert is named `{}`", redact::clean(name));
            }
        }
        let registry = catalogue.registry();
        if let Some(name) = self.platforms.iter().find(|name| registry.platform(name).is_none()) {
            let known: Vec<_> = registry.platforms().map(|platform| platform.name).collect();
            bail!("alerts.platforms: `{}`: expected one of: {}", redact::clean(name), known.join(", "));
        }
        Ok(())
    }

    pub(super) fn check(&self, alertmanager: &Alertmanager) -> Result<()> {
        if !SELECTOR.is_match(&self.selector) {
            bail!(r#"alerts.selector: give label matchers without braces, such as job="stagewatch""#);
        }
        self.check_labels()?;
        let with_site = |key: &str, text: &str| {
            if self.site_label.is_empty() && text.contains(SITE) {
                bail!("{key}: {SITE} needs alerts.site_label");
            }
            Ok(text.replace(SITE, "site"))
        };
        let urls = [
            ("alerts.stagewatch_url", Some(&self.stagewatch_url)),
            ("alerts.grafana_url", Some(&self.grafana_url)),
            ("alerts.runbook_url", self.runbook_url.as_ref()),
        ];
        for (key, url) in urls {
            if let Some(url) = url {
                check_url(key, &with_site(key, url)?)?;
            }
        }
        let context = with_site("alerts.context", &self.context)?;
        if !context.chars().all(|char| char.is_ascii_alphanumeric() || "-_./:@".contains(char)) {
            bail!("alerts.context: give the name of a context, which may hold {SITE}");
        }
        if !is_label_name(&self.info_severity) || ["critical", "warning"].contains(&&*self.info_severity) {
            bail!("alerts.info_severity: give one word other than critical and warning");
        }
        if alertmanager
            .email
            .as_ref()
            .is_some_and(|email| email.username.is_some() != email.password_file.is_some())
        {
            bail!("alertmanager.email: give username and password_file together");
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
            ("alerts.forget_after", self.forget_after),
            ("alerts.widespread_window", self.widespread_window),
            ("alertmanager.group_interval", alertmanager.group_interval),
        ];
        match spans.iter().find(|(_, span)| span.0.as_secs() == 0) {
            Some((key, _)) => bail!("{key}: must be a second or more"),
            None => Ok(()),
        }
    }
}
