//! What Prometheus scrapes over time and what must fire, put to `promtool test rules`. Times are in minutes.

use std::collections::BTreeMap;
use std::fs;
use std::ops::RangeInclusive;
use std::process::Command;

use serde_json::{Value, json};

use super::pack::{Pack, RULES};

const STEPS_PER_MINUTE: f64 = 2.0;

/// Samples, one to a line as in the exposition, without the prefix `stagewatch_`.
pub type Scrape = String;

pub struct Story {
    steps: usize,
    series: BTreeMap<String, BTreeMap<usize, String>>,
    queries: Vec<Value>,
    alerts: Vec<Value>,
}

fn step(minute: f64) -> usize {
    (minute * STEPS_PER_MINUTE) as usize
}

fn time(step: usize) -> String {
    format!("{}s", step as f64 / STEPS_PER_MINUTE * 60.0)
}

impl Story {
    pub fn lasting(minutes: f64) -> Self {
        Self { steps: step(minutes), series: BTreeMap::new(), queries: Vec::new(), alerts: Vec::new() }
    }

    /// One stagewatch that is a target throughout. `None` is a failed scrape.
    pub fn scraping(self, scrape: impl Fn(f64) -> Option<Scrape>) -> Self {
        self.replica("a", 0.0..=f64::MAX, scrape)
    }

    pub fn replica(
        self,
        name: &str,
        listed: RangeInclusive<f64>,
        scrape: impl Fn(f64) -> Option<Scrape>,
    ) -> Self {
        self.target(&format!(r#"job="stagewatch",instance="{name}""#), listed, scrape)
    }

    pub fn target(
        mut self,
        labels: &str,
        listed: RangeInclusive<f64>,
        scrape: impl Fn(f64) -> Option<Scrape>,
    ) -> Self {
        for step in step(*listed.start())..=step(*listed.end()).min(self.steps) {
            let scraped = scrape(step as f64 / STEPS_PER_MINUTE);
            let mut add =
                |series, value: &str| self.series.entry(series).or_default().insert(step, value.to_owned());
            add(format!("up{{{labels}}}"), if scraped.is_some() { "1" } else { "0" });
            for line in scraped.iter().flat_map(|text| text.lines()).filter(|line| !line.is_empty()) {
                let (series, value) = line.rsplit_once(' ').unwrap();
                let (name, own) = series.split_once('{').unwrap_or((series, "}"));
                add(format!("stagewatch_{name}{{{labels},{own}"), value);
            }
        }
        self
    }

    /// Exactly these fire at every evaluation in `period`. Each is an alert's name and its subject, if it has one.
    pub fn firing(mut self, period: RangeInclusive<f64>, alerts: &[&str]) -> Self {
        let mut counts = BTreeMap::new();
        for alert in alerts {
            let labels = match alert.split_once(' ') {
                Some((name, subject)) => format!(r#"{{alertname="{name}",subject="{subject}"}}"#),
                None => format!(r#"{{alertname="{alert}"}}"#),
            };
            *counts.entry(labels).or_insert(0) += 1;
        }
        let samples: Vec<_> =
            counts.iter().map(|(labels, count)| json!({"labels": labels, "value": count})).collect();
        assert!(step(*period.end()) <= self.steps && !period.is_empty(), "{period:?} is not in the story");
        let query = r#"count by (alertname, subject) (ALERTS{alertstate="firing"})"#;
        let steps = step(*period.start())..=step(*period.end());
        self.queries.extend(
            steps.map(|step| json!({"expr": query, "eval_time": time(step), "exp_samples": samples})),
        );
        self
    }

    pub fn quiet(self, period: RangeInclusive<f64>) -> Self {
        self.firing(period, &[])
    }

    /// All the alerts of this name that fire then, each as its labels and its annotations.
    pub fn saying(
        mut self,
        minute: f64,
        name: &str,
        alerts: impl IntoIterator<Item = (Value, Value)>,
    ) -> Self {
        let expected = |(labels, annotations)| json!({"exp_labels": labels, "exp_annotations": annotations});
        let alerts: Vec<_> = alerts.into_iter().map(expected).collect();
        self.alerts.push(json!({"eval_time": time(step(minute)), "alertname": name, "exp_alerts": alerts}));
        self
    }

    #[track_caller]
    pub fn check(self, pack: &Pack) {
        let input = |(series, samples): (&String, &BTreeMap<usize, String>)| {
            let value = |step: usize| match samples.get(&step) {
                Some(value) => value.as_str(),
                // As Prometheus marks a series that a scrape no longer has.
                None if step > 0 && samples.contains_key(&(step - 1)) => "stale",
                None => "_",
            };
            json!({"series": series, "values": (0..=self.steps).map(value).collect::<Vec<_>>().join(" ")})
        };
        let test = json!({
            "interval": time(1),
            "input_series": self.series.iter().map(input).collect::<Vec<_>>(),
            "promql_expr_test": self.queries,
            "alert_rule_test": self.alerts,
        });
        let file = json!({"rule_files": [RULES], "evaluation_interval": time(1), "tests": [test]});
        fs::write(pack.path("test.json"), file.to_string()).unwrap();
        let output =
            Command::new("promtool").args(["test", "rules"]).arg(pack.path("test.json")).output().unwrap();
        let said = [output.stdout, output.stderr].concat();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
    }
}

/// A subject, as the samples that the rules read.
#[derive(Clone)]
pub struct Subject {
    pub platform: String,
    pub namespace: String,
    pub name: String,
    pub stage: String,
    pub cause: String,
    pub scope: String,
    pub state: &'static str,
    pub project: String,
    /// The minute of its first evidence, and of its last progress. It may be negative.
    pub since: f64,
    pub evidence: BTreeMap<String, String>,
}

impl Subject {
    pub fn new(name: &str, cause: &str) -> Self {
        Self {
            platform: "capi".into(),
            namespace: "team".into(),
            name: name.into(),
            stage: "network".into(),
            cause: cause.into(),
            scope: format!("subject/{name}"),
            state: "stuck",
            project: String::new(),
            since: -10.0,
            evidence: BTreeMap::new(),
        }
    }

    pub fn with(mut self, label: &str, value: &str) -> Self {
        self.evidence.insert(label.into(), value.into());
        self
    }

    fn identity(&self) -> String {
        let Self { platform, namespace, name, .. } = self;
        format!("platform={platform:?},subject_namespace={namespace:?},subject={name:?}")
    }

    /// With no cause.
    pub fn in_state(&self, current: &str) -> Scrape {
        let identity = self.identity();
        let line =
            |state| format!("subject_state{{{identity},state={state:?}}} {}\n", u8::from(state == current));
        let states = ["ready", "stuck", "degraded", "unknown"].map(line).concat();
        format!("{states}subject_info{{{identity},project_id={:?}}} 1\n", self.project)
    }

    pub fn ready(&self) -> Scrape {
        self.in_state("ready")
    }

    pub fn failing(&self, minute: f64) -> Scrape {
        let (Self { stage, cause, scope, since, .. }, identity) = (self, self.identity());
        let evidence: String =
            self.evidence.iter().map(|(name, value)| format!(",{name}={value:?}")).collect();
        self.in_state(self.state)
            + &format!("cause_info{{{identity},stage={stage:?},cause={cause:?},scope={scope:?}}} 1\n")
            + &format!("cause_evidence_info{{{identity},cause={cause:?}{evidence}}} 1\n")
            + &format!("cause_since_timestamp_seconds{{{identity}}} {}\n", since * 60.0)
            + &format!("stuck_seconds{{{identity},stage={stage:?}}} {}\n", (minute - since) * 60.0)
    }

    /// Ready outside `period`.
    pub fn failing_in(&self, period: RangeInclusive<f64>, minute: f64) -> Scrape {
        if period.contains(&minute) { self.failing(minute) } else { self.ready() }
    }

    /// Those of an alert about it.
    pub fn labels(&self, severity: &str, owner: &str) -> Value {
        json!({
            "origin": "stagewatch", "severity": severity, "owner": owner, "cause": self.cause, "scope": self.scope,
            "platform": self.platform, "subject_namespace": self.namespace, "subject": self.name, "stage": self.stage,
        })
    }
}
