//! A scrape, parsed. Names are given without the prefix `stagewatch_`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

static SAMPLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(\w+)(?:\{(.*)\})? (\S+)$").unwrap());
static LABEL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(\w+)=("(?:[^"\\]|\\.)*")"#).unwrap());

pub type Labels<'a> = [(&'a str, &'a str)];

#[derive(Debug)]
pub struct Sample {
    pub name: String,
    pub labels: BTreeMap<String, String>,
    pub value: f64,
}

impl Sample {
    /// Empty if absent, as in Prometheus.
    pub fn label(&self, name: &str) -> &str {
        self.labels.get(name).map_or("", String::as_str)
    }

    fn parse(line: &str) -> Self {
        let parts = SAMPLE.captures(line).unwrap_or_else(|| panic!("not a sample: {line}"));
        // The three escapes of a label's value are also JSON's.
        let labels = LABEL
            .captures_iter(parts.get(2).map_or("", |labels| labels.as_str()))
            .map(|label| (label[1].to_owned(), serde_json::from_str(&label[2]).unwrap()))
            .collect();
        let name = parts[1].strip_prefix("stagewatch_").unwrap_or(&parts[1]).to_owned();
        Self { name, labels, value: parts[3].parse().unwrap() }
    }
}

pub struct Metrics {
    pub text: String,
    pub samples: Vec<Sample>,
}

impl Metrics {
    /// Panics at a malformed line or a repeated series, so every scrape of every test checks for both.
    pub fn parse(text: String) -> Self {
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let samples: Vec<_> = lines.map(Sample::parse).collect();
        let mut series = BTreeSet::new();
        for sample in &samples {
            assert!(series.insert((&sample.name, &sample.labels)), "repeated series: {sample:?}");
        }
        Self { text, samples }
    }

    pub fn select(&self, name: &str, labels: &Labels) -> Vec<&Sample> {
        let has_labels = |sample: &Sample| labels.iter().all(|(label, value)| sample.label(label) == *value);
        self.samples.iter().filter(|sample| sample.name == name && has_labels(sample)).collect()
    }

    #[track_caller]
    pub fn one(&self, name: &str, labels: &Labels) -> Option<&Sample> {
        let found = self.select(name, labels);
        assert!(found.len() <= 1, "several series match: {found:#?}");
        found.first().copied()
    }

    #[track_caller]
    pub fn value(&self, name: &str, labels: &Labels) -> Option<f64> {
        self.one(name, labels).map(|sample| sample.value)
    }

    /// The values of `label` on those of a subject's series that are 1, such as its finished stages.
    pub fn set(&self, name: &str, subject: &str, label: &str) -> BTreeSet<&str> {
        let samples = self.select(name, &[("subject", subject)]).into_iter();
        samples.filter(|sample| sample.value == 1.0).map(|sample| sample.label(label)).collect()
    }

    /// A subject's state, current stage and cause, such as `stuck network quota_exceeded`.
    /// A part that has no series is left out, so the verdict on an absent subject is empty.
    pub fn verdict(&self, subject: &str) -> String {
        let stage = self.one("stage_started_timestamp_seconds", &[("subject", subject)]);
        let mut words = Vec::from_iter(self.set("subject_state", subject, "state"));
        words.extend(stage.map(|sample| sample.label("stage")));
        words.extend(self.set("cause_info", subject, "cause"));
        words.join(" ")
    }

    pub fn source_up(&self, source: &str) -> Option<bool> {
        self.value("source_up", &[("source", source)]).map(|value| value == 1.0)
    }
}

impl fmt::Debug for Metrics {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut own = self.text.lines().filter(|line| line.starts_with("stagewatch_"));
        own.try_for_each(|line| writeln!(out, "{line}"))
    }
}
