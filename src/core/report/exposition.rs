//! Samples as lines of Prometheus's text format.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;

use jiff::Timestamp;

use super::metric::{QUOTA_LABELS, SUBJECT_LABELS};
use super::{
    Identity, Metric, Sample, Stage, State, Subject, alert_samples, metrics, quota_labels, seconds_between,
};
use crate::core::alerts::Policy;
use crate::core::causes::redact;
use crate::core::facts::quota::Quotas;

const CACHE_LINE: usize = 64;

/// Where the lines of one metric lie in an [`Encoded`], in bytes.
pub type Span = std::ops::Range<u32>;

/// Lines of exposition, grouped by metric. To save memory a line is kept without its start, which is the metric's
/// name and the labels that all the lines share.
#[derive(Debug, PartialEq)]
pub struct Encoded {
    /// Never empty: a subject has a platform, and a quota has a service.
    pub shared_labels: Box<str>,
    /// The rest of each line: its own labels, its value and a newline.
    line_ends: Box<str>,
    spans: Box<[(Metric, Span)]>,
}

impl Encoded {
    /// The metrics that have lines here, in the order of a scrape.
    pub fn spans(&self) -> impl Iterator<Item = (Metric, Span)> {
        self.spans.iter().cloned()
    }

    /// Brings what [`Encoded::spans`] reads into the processor's cache.
    pub fn touch_spans(&self) {
        for (_, span) in self.spans.iter().step_by(CACHE_LINE / size_of::<(Metric, Span)>()) {
            black_box(span.start);
        }
    }

    /// Brings what [`Encoded::write`] reads into the processor's cache.
    pub fn touch(&self, span: &Span) {
        let line_ends = &self.line_ends.as_bytes()[span.start as usize..span.end as usize];
        for bytes in [self.shared_labels.as_bytes(), line_ends] {
            for byte in bytes.iter().step_by(CACHE_LINE).chain(bytes.last()) {
                black_box(*byte);
            }
        }
    }

    /// Appends the whole lines of the metric that has this name and span.
    pub fn write(&self, out: &mut String, name: &str, span: Span) {
        let line_ends = &self.line_ends[span.start as usize..span.end as usize];
        let mut start = 0;
        for newline in memchr::memchr_iter(b'\n', line_ends.as_bytes()) {
            out.push_str(name);
            out.push('{');
            out.push_str(&self.shared_labels);
            out.push_str(&line_ends[start..=newline]);
            start = newline + 1;
        }
    }
}

/// A time as the value of a gauge.
pub fn seconds(time: Timestamp) -> f64 {
    time.as_second() as f64
}

pub fn stage_label(subject: &Subject) -> &str {
    subject.stage.as_deref().unwrap_or("none")
}

/// The samples of a verdict that do not change with time alone. The others are made at each scrape.
fn verdict_samples(subject: &Subject, with_message: bool) -> Vec<Sample> {
    let Identity { project_id, version, resource_name, .. } = &subject.identity;
    let mut samples = vec![Sample::new(metrics::SUBJECT_INFO, [project_id, version, resource_name], 1)];
    samples.extend(
        State::ALL.map(|state| Sample::new(metrics::SUBJECT_STATE, [state.as_str()], state == subject.state)),
    );
    if subject.state != State::Unknown {
        samples.push(Sample::new(metrics::SUBJECT_PROGRESS, [], subject.progress()));
    }
    for stage in &subject.stages {
        if let Some(complete) = stage.complete {
            samples.push(Sample::new(metrics::STAGE_COMPLETE, [&stage.name], complete));
        }
        samples.extend(stage_time_sample(subject, stage));
    }
    if subject.alerting
        && let Some(cause) = &subject.cause
    {
        let code = cause.code.as_str();
        let message = if with_message { redact::label(&cause.message) } else { String::new() };
        samples.push(Sample::new(metrics::CAUSE_INFO, [stage_label(subject), code, &cause.scope], 1));
        samples.push(Sample::new(metrics::CAUSE_EVIDENCE, [code, &cause.object, &cause.detail, &message], 1));
        if let Some(since) = cause.since.or(subject.stuck_since) {
            samples.push(Sample::new(metrics::CAUSE_SINCE, [], seconds(since)));
        }
    }
    samples
}

/// When the current stage began, or how long a finished one took.
fn stage_time_sample(subject: &Subject, stage: &Stage) -> Option<Sample> {
    let started = stage.started?;
    if subject.stage.as_ref() == Some(&stage.name) {
        return Some(Sample::new(metrics::STAGE_STARTED, [&stage.name], seconds(started)));
    }
    let duration = seconds_between(started, stage.finished?);
    Some(Sample::new(metrics::STAGE_DURATION, [&stage.name], duration as f64))
}

pub(super) fn encode(subject: &Subject, policy: &Policy) -> Encoded {
    let Identity { platform, namespace, name, id, .. } = &subject.identity;
    let values = [platform, namespace, name, id].map(|value| value.as_str());
    let shared_labels = join_labels(SUBJECT_LABELS.into_iter().zip(values));

    // Alerts fire on a shortfall, so it is left out for a subject that must raise none.
    let is_silenced = subject.ignored || subject.state == State::Paused;
    let of_platform = subject.samples.iter().filter(|sample| !(is_silenced && is_shortfall(sample.metric)));
    let mut of_verdict = verdict_samples(subject, policy.with_message);
    of_verdict.extend(alert_samples::of_subject(subject, policy));
    encode_samples(&shared_labels, 0, of_verdict.iter().chain(of_platform).collect(), Some(subject))
}

fn is_shortfall(metric: Metric) -> bool {
    [metrics::QUOTA_SHORTFALL, metrics::UPGRADE_SHORTFALL].contains(&metric)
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
        for (metric, value) in values {
            if let Some(value) = value {
                samples.push(Sample::new(metric, labels, value));
            }
        }
    }
    // The lines share every label but the last, which is the resource.
    let shared_count = QUOTA_LABELS.len() - 1;
    let shared_labels = join_labels(QUOTA_LABELS.into_iter().zip(quota_labels(quotas, "")));
    encode_samples(&shared_labels, shared_count, samples.iter().collect(), None)
}

/// `shared_labels` begin each line, and stand for the first `shared_count` of each sample's own labels. The values of the
/// subject's cause become more labels of its evidence, and the labels that the site passes on of its shortfalls.
fn encode_samples(
    shared_labels: &str,
    shared_count: usize,
    mut samples: Vec<&Sample>,
    subject: Option<&Subject>,
) -> Encoded {
    samples.sort_by_key(|sample| sample.metric);
    let mut line_ends = String::with_capacity(128 * samples.len());
    let mut spans = Vec::new();
    let mut written_series = HashSet::with_capacity(samples.len());
    let hasher = RandomState::new();
    for family in samples.chunk_by(|one, other| one.metric == other.metric) {
        let metric = family[0].metric;
        let family_start = line_ends.len() as u32;
        for sample in family {
            let line_start = line_ends.len();
            for (name, value) in own_labels(sample).skip(shared_count) {
                write_label(&mut line_ends, name, value);
            }
            // An object can list one condition twice, and a scrape may not hold one series twice.
            let series = (metric.declaration().order, hasher.hash_one(&line_ends[line_start..]));
            if !written_series.insert(series) {
                line_ends.truncate(line_start);
                continue;
            }
            if let Some(subject) = subject {
                write_further_labels(&mut line_ends, metric, subject);
            }
            line_ends.push('}');
            write_value(&mut line_ends, sample.value);
        }
        spans.push((metric, family_start..line_ends.len() as u32));
    }
    // These are copies of the right size: shrinking in place would leave holes in the heap.
    Encoded {
        shared_labels: shared_labels.into(),
        line_ends: line_ends.as_str().into(),
        spans: spans.as_slice().into(),
    }
}

fn write_further_labels(out: &mut String, metric: Metric, subject: &Subject) {
    if metric == metrics::CAUSE_EVIDENCE
        && let Some(cause) = &subject.cause
    {
        cause.values.iter().for_each(|(name, value)| write_label(out, name, value));
    } else if is_shortfall(metric) {
        subject.labels.iter().for_each(|(name, value)| write_label(out, name, value));
    }
}

/// Labels that have been joined already, and some more.
pub(super) fn with_labels(joined: &str, more: &BTreeMap<String, String>) -> String {
    let mut out = joined.to_owned();
    more.iter().for_each(|(name, value)| write_label(&mut out, name, value));
    out
}

/// The names and values of a sample's labels.
fn own_labels(sample: &Sample) -> impl Iterator<Item = (&str, &str)> {
    let names = sample.metric.declaration().labels.iter().copied();
    names.zip(sample.labels.iter().map(|value| value.as_str()))
}

/// Labels with commas between them, and none at either end.
fn join_labels<'a>(labels: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut out = String::new();
    for (name, value) in labels {
        write_label(&mut out, name, value);
    }
    out.trim_start_matches(',').to_owned()
}

/// Writes `,name="value"`. An empty label is left out, since to Prometheus it is an absent one.
fn write_label(out: &mut String, name: &str, value: &str) {
    if value.is_empty() {
        return;
    }
    out.push(',');
    out.push_str(name);
    out.push_str("=\"");
    let needs_escapes = memchr::memchr3(b'\\', b'"', b'\n', value.as_bytes()).is_some();
    if needs_escapes {
        out.push_str(&value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"));
    } else {
        out.push_str(value);
    }
    out.push('"');
}

/// Ends a line with its value. Most values are 0 or 1, which need no formatting.
fn write_value(out: &mut String, value: f64) {
    match value {
        0.0 => out.push_str(" 0\n"),
        1.0 => out.push_str(" 1\n"),
        f64::INFINITY => out.push_str(" +Inf\n"),
        value => writeln!(out, " {value}").unwrap_or_default(),
    }
}

/// The whole line of a sample that is made at each scrape.
pub fn line(shared_labels: &str, sample: &Sample) -> String {
    line_with_suffix("", shared_labels, sample)
}

/// For a part of a histogram, such as `_sum`.
pub fn line_with_suffix(suffix: &str, shared_labels: &str, sample: &Sample) -> String {
    let name = sample.metric.declaration().name;
    let own_labels = join_labels(own_labels(sample));
    let mut out = match (shared_labels, own_labels.as_str()) {
        ("", "") => [name, suffix].concat(),
        (labels, "") | ("", labels) => [name, suffix, "{", labels, "}"].concat(),
        (shared, own) => [name, suffix, "{", shared, ",", own, "}"].concat(),
    };
    write_value(&mut out, sample.value);
    out
}
