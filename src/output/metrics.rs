//! The text exposition. A subject's samples are encoded once for each change; a scrape joins those bytes and
//! writes only the running clocks.

use std::collections::HashSet;
use std::fmt::Write;

use jiff::Timestamp;

use crate::causes::redact;
use crate::facts::cloud::Quotas;
use crate::report::metric::SUBJECT_LABELS;
use crate::report::{
    Diagnosis, Encoded, Metric, Report, Sample, State, Subject, quota_labels, seconds_between,
};

pub const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

/// `with_message` must be the same in every call for one report, as the encoded samples are kept.
pub fn render(report: &Report, now: Timestamp, with_message: bool) -> String {
    let subjects: Vec<_> = (report.subjects.values())
        .map(|it| (&it.subject, it.encoded.get_or_init(|| encode(&it.subject, with_message))))
        .collect();
    let quotas: Vec<_> =
        report.quotas.values().map(|it| it.encoded.get_or_init(|| encode_quotas(&it.quotas))).collect();
    let size: usize = subjects.iter().map(|(_, encoded)| encoded.text.len() + 400).sum();
    let mut out =
        String::with_capacity(size + quotas.iter().map(|encoded| encoded.text.len()).sum::<usize>() + 16_384);
    let fleet = fleet_samples(report);
    for metric in Metric::ALL.iter().copied() {
        let declaration = metric.declaration();
        let before = out.len();
        let _ = writeln!(out, "# HELP {0} {1}\n# TYPE {0} gauge", declaration.name, declaration.help);
        let empty = out.len();
        if declaration.of_subject {
            for (subject, encoded) in &subjects {
                out.push_str(lines_of(encoded, metric));
                if let Some(clock) = running_clock(metric, subject, now) {
                    line(&mut out, &encoded.subject_labels, &clock, []);
                }
            }
        } else {
            out.extend(quotas.iter().map(|encoded| lines_of(encoded, metric)));
            for sample in fleet.iter().chain(report.samples.iter()).filter(|sample| sample.metric == metric) {
                line(&mut out, "", sample, []);
            }
        }
        if out.len() == empty {
            out.truncate(before);
        }
    }
    out
}

fn lines_of(encoded: &Encoded, metric: Metric) -> &str {
    let span = encoded.spans.iter().find(|(other, _)| *other == metric);
    span.map_or("", |(_, span)| &encoded.text[span.start as usize..span.end as usize])
}

/// CPU, memory and file descriptors of this process.
pub fn process() -> String {
    prometheus::TextEncoder::new().encode_to_string(&prometheus::gather()).unwrap_or_default()
}

fn fleet_samples(report: &Report) -> Vec<Sample> {
    let mut samples = vec![Sample::new(Metric::BuildInfo, [env!("CARGO_PKG_VERSION")], 1)];
    for source in &report.sources {
        samples.push(Sample::new(Metric::SourceUp, [&source.name], source.up));
        samples.extend(
            source.last_success.map(|at| Sample::new(Metric::SourceLastSuccess, [&source.name], seconds(at))),
        );
    }
    samples
}

fn seconds(at: Timestamp) -> f64 {
    at.as_second() as f64
}

fn stage_label(subject: &Subject) -> &str {
    subject.stage.as_deref().unwrap_or("none")
}

fn running_clock(metric: Metric, subject: &Subject, now: Timestamp) -> Option<Sample> {
    let since = match metric {
        Metric::StageDuration => subject.current_stage()?.started?,
        Metric::Stuck => subject.stuck_since?,
        _ => return None,
    };
    Some(Sample::new(metric, [stage_label(subject)], seconds_between(since, now) as f64))
}

/// All that does not change with time alone.
fn standing_samples(subject: &Subject, with_message: bool) -> Vec<Sample> {
    let identity = &subject.identity;
    let mut samples = vec![Sample::new(
        Metric::SubjectInfo,
        [&identity.project_id, &identity.version, &identity.resource_name],
        1,
    )];
    samples.extend(
        State::ALL.map(|state| Sample::new(Metric::SubjectState, [state.as_str()], state == subject.state)),
    );
    if subject.state != State::Unknown {
        samples.push(Sample::new(Metric::SubjectProgress, [], subject.progress()));
    }
    for stage in &subject.stages {
        let name = [stage.name.as_str()];
        samples.extend(stage.complete.map(|complete| Sample::new(Metric::StageComplete, name, complete)));
        samples.extend(match (stage.started, stage.finished) {
            (Some(started), _) if subject.stage.as_ref() == Some(&stage.name) => {
                Some(Sample::new(Metric::StageStarted, name, seconds(started)))
            }
            (Some(started), Some(finished)) => {
                Some(Sample::new(Metric::StageDuration, name, seconds_between(started, finished) as f64))
            }
            _ => None,
        });
    }
    if let Some(cause) = subject.cause.as_ref().filter(|_| subject.alerting) {
        let message = if with_message { redact::label(&cause.message) } else { String::new() };
        samples.push(Sample::new(Metric::CauseInfo, [stage_label(subject), &cause.code, &cause.scope], 1));
        samples.push(Sample::new(
            Metric::CauseEvidence,
            [&cause.code, &cause.object, &cause.detail, &message],
            1,
        ));
        samples.extend(
            cause
                .since
                .or(subject.stuck_since)
                .map(|since| Sample::new(Metric::CauseSince, [], seconds(since))),
        );
    }
    samples
}

fn encode(subject: &Subject, with_message: bool) -> Encoded {
    let identity = &subject.identity;
    let mut subject_labels = String::new();
    for (name, value) in
        SUBJECT_LABELS.iter().zip([&identity.platform, &identity.namespace, &identity.name, &identity.id])
    {
        label(&mut subject_labels, name, value);
    }
    let standing = standing_samples(subject, with_message);
    // Alerts fire on these.
    let quiet = subject.ignored || subject.state == State::Paused;
    let own = subject
        .samples
        .iter()
        .filter(|it| !quiet || !matches!(it.metric, Metric::QuotaShortfall | Metric::UpgradeShortfall));
    pack(subject_labels, standing.iter().chain(own).collect(), subject.cause.as_ref())
}

fn encode_quotas(quotas: &Quotas) -> Encoded {
    let mut samples = Vec::new();
    for quota in &quotas.entries {
        let values = [
            (Metric::QuotaLimit, Some(quota.limit.map_or(f64::INFINITY, |limit| limit as f64))),
            (Metric::QuotaUsed, quota.used.map(|used| used as f64)),
            (Metric::QuotaHeadroom, quota.headroom()),
        ];
        let labels = quota_labels(quotas, &quota.resource);
        samples.extend(
            values.into_iter().filter_map(|(metric, value)| Some(Sample::new(metric, labels, value?))),
        );
    }
    pack(String::new(), samples.iter().collect(), None)
}

fn pack(subject_labels: String, mut samples: Vec<&Sample>, cause: Option<&Diagnosis>) -> Encoded {
    samples.sort_by_key(|sample| sample.metric);
    // An object can list one condition twice, and a scrape may not hold one series twice.
    let mut seen = HashSet::new();
    samples.retain(|sample| seen.insert((sample.metric, &sample.labels)));

    let (mut text, mut spans) = (String::new(), Vec::new());
    for family in samples.chunk_by(|one, other| one.metric == other.metric) {
        let (metric, start) = (family[0].metric, text.len() as u32);
        let cause = cause.filter(|_| metric == Metric::CauseEvidence);
        for sample in family {
            let values = cause.into_iter().flat_map(|cause| &cause.values);
            line(
                &mut text,
                &subject_labels,
                sample,
                values.map(|(name, value)| (name.as_str(), value.as_str())),
            );
        }
        spans.push((metric, start..text.len() as u32));
    }
    Encoded { subject_labels: subject_labels.into(), text: text.into(), spans: spans.into() }
}

/// Writes `name="value",`. To Prometheus an empty label is an absent one.
fn label(out: &mut String, name: &str, value: &str) {
    if value.is_empty() {
        return;
    }
    out.extend([name, "=\""]);
    if value.contains(['\\', '"', '\n']) {
        out.push_str(&value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"));
    } else {
        out.push_str(value);
    }
    out.push_str("\",");
}

fn line<'a>(
    out: &mut String,
    first_labels: &str,
    sample: &Sample,
    last_labels: impl IntoIterator<Item = (&'a str, &'a str)>,
) {
    let declaration = sample.metric.declaration();
    out.extend([declaration.name, "{", first_labels]);
    declaration.labels.iter().zip(&sample.labels).for_each(|(name, value)| label(out, name, value));
    last_labels.into_iter().for_each(|(name, value)| label(out, name, value));
    let close = if out.pop() == Some(',') { "}" } else { "" };
    let _ = match sample.value {
        f64::INFINITY => writeln!(out, "{close} +Inf"),
        value => writeln!(out, "{close} {value}"),
    };
}
