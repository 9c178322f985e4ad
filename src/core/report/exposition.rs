//! Samples as lines of Prometheus's text format.

use std::collections::HashSet;
use std::fmt::Write;
use std::hash::{BuildHasher, RandomState};

use jiff::Timestamp;

use super::metric::{QUOTA_LABELS, SUBJECT_LABELS};
use super::{Diagnosis, Metric, Sample, State, Subject, metrics, quota_labels, seconds_between};
use crate::core::causes::redact;
use crate::core::facts::quota::Quotas;

pub type Span = std::ops::Range<u32>;

/// Lines of exposition, grouped by metric. A line is the metric's name, the shared labels, and its own end.
#[derive(Debug, PartialEq)]
pub struct Encoded {
    /// Never empty: a subject has a platform, and a quota has a service.
    pub shared_labels: Box<str>,
    ends: Box<str>,
    /// Where each metric's lines lie in `ends`.
    spans: Box<[(Metric, Span)]>,
}

impl Encoded {
    pub fn spans(&self) -> impl Iterator<Item = (Metric, Span)> {
        self.spans.iter().cloned()
    }

    pub fn write(&self, out: &mut String, name: &str, span: Span) {
        let ends = &self.ends[span.start as usize..span.end as usize];
        let mut start = 0;
        for last in memchr::memchr_iter(b'\n', ends.as_bytes()) {
            out.push_str(name);
            out.push('{');
            out.push_str(&self.shared_labels);
            out.push_str(&ends[start..=last]);
            start = last + 1;
        }
    }
}

pub fn seconds(at: Timestamp) -> f64 {
    at.as_second() as f64
}

pub fn stage_label(subject: &Subject) -> &str {
    subject.stage.as_deref().unwrap_or("none")
}

/// All that does not change with time alone.
fn standing_samples(subject: &Subject, with_message: bool) -> Vec<Sample> {
    let identity = &subject.identity;
    let mut samples = vec![Sample::new(
        metrics::SUBJECT_INFO,
        [&identity.project_id, &identity.version, &identity.resource_name],
        1,
    )];
    samples.extend(
        State::ALL.map(|state| Sample::new(metrics::SUBJECT_STATE, [state.as_str()], state == subject.state)),
    );
    if subject.state != State::Unknown {
        samples.push(Sample::new(metrics::SUBJECT_PROGRESS, [], subject.progress()));
    }
    for stage in &subject.stages {
        let name = [stage.name.as_str()];
        samples.extend(stage.complete.map(|complete| Sample::new(metrics::STAGE_COMPLETE, name, complete)));
        samples.extend(match (stage.started, stage.finished) {
            (Some(started), _) if subject.stage.as_ref() == Some(&stage.name) => {
                Some(Sample::new(metrics::STAGE_STARTED, name, seconds(started)))
            }
            (Some(started), Some(finished)) => {
                Some(Sample::new(metrics::STAGE_DURATION, name, seconds_between(started, finished) as f64))
            }
            _ => None,
        });
    }
    if let Some(cause) = subject.cause.as_ref().filter(|_| subject.alerting) {
        let message = if with_message { redact::label(&cause.message) } else { String::new() };
        samples.push(Sample::new(
            metrics::CAUSE_INFO,
            [stage_label(subject), cause.code.as_str(), &cause.scope],
            1,
        ));
        samples.push(Sample::new(
            metrics::CAUSE_EVIDENCE,
            [cause.code.as_str(), &cause.object, &cause.detail, &message],
            1,
        ));
        samples.extend(
            cause
                .since
                .or(subject.stuck_since)
                .map(|since| Sample::new(metrics::CAUSE_SINCE, [], seconds(since))),
        );
    }
    samples
}

pub(super) fn encode(subject: &Subject, with_message: bool) -> Encoded {
    let identity = &subject.identity;
    let values = [&identity.platform, &identity.namespace, &identity.name, &identity.id];
    let shared = labels(SUBJECT_LABELS.into_iter().zip(values.map(|value| value.as_str())));
    let standing = standing_samples(subject, with_message);
    // Alerts fire on these.
    let quiet = subject.ignored || subject.state == State::Paused;
    let own = subject
        .samples
        .iter()
        .filter(|it| !quiet || ![metrics::QUOTA_SHORTFALL, metrics::UPGRADE_SHORTFALL].contains(&it.metric));
    pack(&shared, 0, standing.iter().chain(own).collect(), subject.cause.as_ref())
}

pub(super) fn encode_quotas(quotas: &Quotas) -> Encoded {
    let mut samples = Vec::new();
    for quota in &quotas.entries {
        let values = [
            (metrics::QUOTA_LIMIT, Some(quota.limit.map_or(f64::INFINITY, |limit| limit as f64))),
            (metrics::QUOTA_USED, quota.used.map(|used| used as f64)),
            (metrics::QUOTA_HEADROOM, quota.headroom()),
        ];
        let labels = quota_labels(quotas, &quota.resource);
        samples.extend(
            values.into_iter().filter_map(|(metric, value)| Some(Sample::new(metric, labels, value?))),
        );
    }
    // All but the resource.
    let count = QUOTA_LABELS.len() - 1;
    let shared = labels(QUOTA_LABELS.into_iter().zip(quota_labels(quotas, "")));
    pack(&shared, count, samples.iter().collect(), None)
}

/// `shared` holds the labels that begin each line, which include the first `skipped` of each sample's own.
fn pack(shared: &str, skipped: usize, mut samples: Vec<&Sample>, cause: Option<&Diagnosis>) -> Encoded {
    samples.sort_by_key(|sample| sample.metric);
    let (mut ends, mut spans) = (String::with_capacity(128 * samples.len()), Vec::new());
    let (mut seen, hasher) = (HashSet::with_capacity(samples.len()), RandomState::new());
    for family in samples.chunk_by(|one, other| one.metric == other.metric) {
        let (metric, start) = (family[0].metric, ends.len() as u32);
        let cause = cause.filter(|_| metric == metrics::CAUSE_EVIDENCE);
        for sample in family {
            let begin = ends.len();
            for (name, value) in metric.declaration().labels.iter().zip(&sample.labels).skip(skipped) {
                label(&mut ends, (name, value));
            }
            // An object can list one condition twice, and a scrape may not hold one series twice.
            if !seen.insert((metric.declaration().order, hasher.hash_one(&ends[begin..]))) {
                ends.truncate(begin);
                continue;
            }
            if let Some(cause) = cause {
                cause.values.iter().for_each(|(name, value)| label(&mut ends, (name, value)));
            }
            close(&mut ends, "}", sample.value);
        }
        spans.push((metric, start..ends.len() as u32));
    }
    // Copies of the right size: shrinking in place would leave holes in the heap.
    Encoded { shared_labels: shared.into(), ends: ends.as_str().into(), spans: spans.as_slice().into() }
}

fn own_labels(sample: &Sample) -> impl Iterator<Item = (&str, &str)> {
    sample.metric.declaration().labels.iter().copied().zip(sample.labels.iter().map(|value| value.as_str()))
}

/// With no comma at either end.
fn labels<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut out = String::new();
    pairs.for_each(|pair| label(&mut out, pair));
    out.trim_start_matches(',').to_owned()
}

/// Writes `,name="value"`. To Prometheus an empty label is an absent one.
fn label(out: &mut String, (name, value): (&str, &str)) {
    if value.is_empty() {
        return;
    }
    out.push(',');
    out.push_str(name);
    out.push_str("=\"");
    if memchr::memchr3(b'\\', b'"', b'\n', value.as_bytes()).is_some() {
        out.push_str(&value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"));
    } else {
        out.push_str(value);
    }
    out.push('"');
}

fn close(out: &mut String, brace: &str, value: f64) {
    out.push_str(brace);
    match value {
        0.0 => out.push_str(" 0\n"),
        1.0 => out.push_str(" 1\n"),
        f64::INFINITY => out.push_str(" +Inf\n"),
        value => writeln!(out, " {value}").unwrap_or_default(),
    }
}

/// A line that is not kept.
pub fn line(shared: &str, sample: &Sample) -> String {
    let own = labels(own_labels(sample));
    let comma = if shared.is_empty() || own.is_empty() { "" } else { "," };
    let (open, brace) = if shared.is_empty() && own.is_empty() { ("", "") } else { ("{", "}") };
    let mut out = [sample.metric.declaration().name, open, shared, comma, &own].concat();
    close(&mut out, brace, sample.value);
    out
}
