//! The counters and histograms. They are stored with the entries that they count, so a restart does not reset them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::entry::{Entry, Event, Outcome};
use crate::core::causes::Catalogue;
use crate::core::facts::Str;
use crate::core::judgement::Operation;
use crate::core::report::exposition::{line, line_with_suffix};
use crate::core::report::{Metric, Sample, metrics};

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

/// The upper bounds of each histogram's buckets. They are a part of the journal's format.
fn bounds(metric: Metric) -> &'static [i64] {
    if metric == metrics::FINISHED_STAGE_DURATION {
        &[
            15,
            30,
            MINUTE,
            2 * MINUTE,
            5 * MINUTE,
            10 * MINUTE,
            15 * MINUTE,
            20 * MINUTE,
            30 * MINUTE,
            HOUR,
            2 * HOUR,
        ]
    } else if metric == metrics::OPERATION_DURATION {
        &[
            MINUTE,
            2 * MINUTE,
            5 * MINUTE,
            10 * MINUTE,
            15 * MINUTE,
            20 * MINUTE,
            30 * MINUTE,
            45 * MINUTE,
            HOUR,
            2 * HOUR,
            4 * HOUR,
        ]
    } else {
        &[5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR, DAY, 3 * DAY, 7 * DAY]
    }
}

/// How many of a stage's latest times make its usual time, and how few will do.
const RECENT: usize = 50;
const ENOUGH: usize = 5;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Series {
    /// A counter's value, or a histogram's sum.
    sum: i64,
    /// Of a histogram: how many values are at or under each bound, and then how many there are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    buckets: Vec<i64>,
}

/// Label values are joined by slashes, which none of them holds.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Totals {
    /// By the metric's name, and by its label values.
    series: BTreeMap<Str, BTreeMap<String, Series>>,
    /// The platforms that have had a subject.
    platforms: BTreeSet<Str>,
    /// The latest times of each platform's, operation's and stage's runs that no error held up.
    recent: BTreeMap<String, VecDeque<i64>>,
}

impl Totals {
    fn series(&mut self, metric: Metric, labels: &[&str]) -> &mut Series {
        self.series.entry(metric.declaration().name.into()).or_default().entry(labels.join("/")).or_default()
    }

    /// `increase()` does not count a series' first value, so each series is there, at 0, before it can rise. Only the
    /// platforms in use have more than their operations.
    pub fn start_series(&mut self, catalogue: &Catalogue) {
        for platform in catalogue.registry().platforms() {
            let name = platform.name;
            for operation in Operation::VARIANTS {
                for outcome in Outcome::VARIANTS {
                    self.series(metrics::OPERATIONS, &[name, operation.as_str(), outcome.as_str()]);
                }
            }
            if !self.platforms.contains(name) {
                continue;
            }
            for operation in Operation::VARIANTS {
                self.series(metrics::OPERATION_DURATION, &[name, operation.as_str()]);
            }
            for (stage, _) in platform.stages {
                self.series(metrics::FINISHED_STAGE_DURATION, &[name, stage.name()]);
            }
            self.series(metrics::INCIDENT_DURATION, &[name]);
            for cause in catalogue.iter().filter(|cause| cause.occurs_on(name)) {
                self.series(metrics::INCIDENTS, &[name, cause.code.as_str()]);
                self.series(metrics::TIME_LOST, &[name, cause.code.as_str()]);
            }
        }
    }

    /// Whether the platform is new here.
    pub fn add_platform(&mut self, platform: &Str) -> bool {
        self.platforms.insert(platform.clone())
    }

    pub fn count(&mut self, platform: &str, entry: &Entry) {
        let operation = entry.operation.map_or("", Operation::as_str);
        match (entry.event, entry.outcome) {
            (Event::OperationEnded, Some(outcome)) => {
                self.series(metrics::OPERATIONS, &[platform, operation, outcome.as_str()]).sum += 1;
                if outcome == Outcome::Succeeded {
                    self.observe(metrics::OPERATION_DURATION, &[platform, operation], entry.seconds);
                }
            }
            (Event::StageEnded, _) => {
                self.observe(metrics::FINISHED_STAGE_DURATION, &[platform, &entry.stage], entry.seconds);
                if let Some(seconds) = entry.seconds.filter(|_| entry.cause.is_empty()) {
                    let recent =
                        self.recent.entry([platform, operation, &entry.stage].join("/")).or_default();
                    recent.push_front(seconds);
                    recent.truncate(RECENT);
                }
            }
            (Event::IncidentEnded, _) => {
                self.series(metrics::INCIDENTS, &[platform, &entry.cause]).sum += 1;
                self.observe(metrics::INCIDENT_DURATION, &[platform], entry.seconds);
                for (cause, seconds) in &entry.causes {
                    self.series(metrics::TIME_LOST, &[platform, cause]).sum += seconds;
                }
            }
            _ => {}
        }
    }

    fn observe(&mut self, metric: Metric, labels: &[&str], seconds: Option<i64>) {
        let Some(seconds) = seconds else { return };
        let (series, bounds) = (self.series(metric, labels), bounds(metric));
        series.sum += seconds;
        series.buckets.resize(bounds.len() + 1, 0);
        series.buckets[bounds.partition_point(|bound| *bound < seconds)..]
            .iter_mut()
            .for_each(|count| *count += 1);
    }

    /// The median time of a stage, once it has been seen often enough.
    pub fn usual_seconds(&self, platform: &str, operation: Operation, stage: &str) -> Option<i64> {
        let recent = self.recent.get(&[platform, operation.as_str(), stage].join("/"))?;
        let mut sorted = Vec::from_iter(recent.iter().copied());
        sorted.sort_unstable();
        if sorted.len() < ENOUGH { None } else { Some(sorted[sorted.len() / 2]) }
    }

    /// The lines of a scrape.
    pub fn render(&self) -> String {
        let mut out = String::new();
        for &metric in metrics::HISTORY {
            let Some(family) = self.series.get(metric.declaration().name) else { continue };
            metric.declaration().write_header(&mut out);
            for (labels, series) in family {
                let sample = |value: i64| Sample {
                    metric,
                    labels: labels.split('/').map(Str::from).collect(),
                    value: value as f64,
                };
                if metric.declaration().kind == "counter" {
                    out += &line("", &sample(series.sum));
                    continue;
                }
                let bucket = |index: usize| sample(series.buckets.get(index).copied().unwrap_or(0));
                let limits = bounds(metric).iter().map(i64::to_string).chain(["+Inf".to_owned()]);
                for (index, limit) in limits.enumerate() {
                    out += &line_with_suffix("_bucket", &format!("le=\"{limit}\""), &bucket(index));
                }
                out += &line_with_suffix("_sum", "", &sample(series.sum));
                out += &line_with_suffix("_count", "", &bucket(bounds(metric).len()));
            }
        }
        out
    }
}
