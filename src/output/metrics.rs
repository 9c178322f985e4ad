//! A scrape. It joins the lines that were encoded when each subject changed, and writes only the running clocks.
//! It is made a piece at a time, and never held whole.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use prometheus::proto::Counter;
use rustix::time::{ClockId, clock_gettime};

use crate::core::report::exposition::{Span, line, seconds, stage_label};
use crate::core::report::{
    Metric, Published, PublishedQuotas, Report, Sample, Subject, alert_lines, metrics, seconds_between,
};

pub const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

const PIECE: usize = 128 << 10;
/// How many subjects are fetched into the processor's cache together. A large fleet does not fit there, and the waits
/// for memory overlap only if nothing else is done between them.
const BATCH: usize = 32;

pub fn render(report: &Report, now: Timestamp) -> String {
    Scrape::new(report, now).collect()
}

enum Lines {
    Subject(u32, Span),
    Quotas(u32, Span),
    /// An index into `Scrape::fresh`.
    Fresh(u32),
}

pub struct Scrape {
    subjects: Vec<Arc<Published>>,
    quotas: Vec<Arc<PublishedQuotas>>,
    /// The lines that are made for each scrape.
    fresh: Vec<String>,
    /// What is yet to be written. One pass over the fleet finds it all, as a pass for each metric would miss the
    /// processor's cache at every subject.
    pending: Box<dyn Iterator<Item = (Metric, Lines)> + Send>,
    last: Option<Metric>,
}

impl Scrape {
    pub fn new(report: &Report, now: Timestamp) -> Self {
        let (mut families, mut fresh) = (BTreeMap::<Metric, Vec<Lines>>::new(), Vec::new());
        let mut add = |metric: Metric, lines| families.entry(metric).or_default().push(lines);
        let mut make = |line: String| {
            fresh.push(line);
            Lines::Fresh(fresh.len() as u32 - 1)
        };
        let all: Vec<_> = report.subjects.values().collect();
        let (mut subjects, mut troubled) = (Vec::with_capacity(all.len()), Vec::new());
        for batch in all.chunks(BATCH) {
            batch.iter().for_each(|published| touch(published));
            batch.iter().for_each(|published| published.encoded.touch_spans());
            for &published in batch {
                let (index, Published { subject, encoded }) = (subjects.len() as u32, &**published);
                encoded.spans().for_each(|(metric, span)| add(metric, Lines::Subject(index, span)));
                running_clocks(subject, now)
                    .for_each(|sample| add(sample.metric, make(line(&encoded.shared_labels, &sample))));
                if subject.state.is_alarming() || subject.alert.is_some() {
                    troubled.push(&**published);
                }
                subjects.push(published.clone());
            }
        }
        alert_lines(&troubled, &report.policy).into_iter().for_each(|(metric, line)| add(metric, make(line)));
        for (index, published) in (0..).zip(report.quotas.values()) {
            published.encoded.spans().for_each(|(metric, span)| add(metric, Lines::Quotas(index, span)));
        }
        fleet_samples(report)
            .iter()
            .chain(report.samples.iter())
            .for_each(|sample| add(sample.metric, make(line("", sample))));

        Self {
            subjects,
            quotas: report.quotas.values().cloned().collect(),
            fresh,
            pending: Box::new(
                families
                    .into_iter()
                    .flat_map(|(metric, family)| family.into_iter().map(move |lines| (metric, lines))),
            ),
            last: None,
        }
    }

    fn write(&mut self, out: &mut String, metric: Metric, lines: Lines) {
        let name = metric.declaration().name;
        if self.last.replace(metric) != Some(metric) {
            metric.declaration().write_header(out);
        }
        match lines {
            Lines::Subject(index, span) => self.subjects[index as usize].encoded.write(out, name, span),
            Lines::Quotas(index, span) => self.quotas[index as usize].encoded.write(out, name, span),
            Lines::Fresh(index) => out.push_str(&self.fresh[index as usize]),
        }
    }
}

impl Iterator for Scrape {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let mut out = String::with_capacity(PIECE + PIECE / 2);
        let mut batch = Vec::with_capacity(BATCH);
        while out.len() < PIECE {
            batch.extend(self.pending.by_ref().take(BATCH));
            if batch.is_empty() {
                break;
            }
            for (_, lines) in &batch {
                if let Lines::Subject(index, span) = lines {
                    self.subjects[*index as usize].encoded.touch(span);
                }
            }
            batch.drain(..).for_each(|(metric, lines)| self.write(&mut out, metric, lines));
        }
        if out.is_empty() { None } else { Some(out) }
    }
}

/// Brings what [`Scrape::new`] reads of a subject into the processor's cache.
fn touch(published: &Arc<Published>) {
    let Subject { state, stage, stuck_since, alert, .. } = &published.subject;
    black_box((
        Arc::strong_count(published),
        *state,
        stage.is_some(),
        stuck_since.is_some(),
        alert.is_some(),
    ));
}

/// CPU, memory and file descriptors of this process.
pub fn process() -> String {
    let mut families = prometheus::gather();
    // The crate counts CPU time in whole seconds, which hides all of a light load.
    let cpu = families.iter_mut().filter(|family| family.name() == "process_cpu_seconds_total");
    for metric in cpu.flat_map(|family| family.mut_metric()) {
        let used = clock_gettime(ClockId::ProcessCPUTime);
        let mut counter = Counter::default();
        counter.set_value(Duration::try_from(used).unwrap_or_default().as_millis() as f64 / 1000.0);
        metric.set_counter(counter);
    }
    prometheus::TextEncoder::new().encode_to_string(&families).unwrap_or_default()
}

fn fleet_samples(report: &Report) -> Vec<Sample> {
    let mut samples = vec![Sample::new(metrics::BUILD_INFO, [env!("CARGO_PKG_VERSION")], 1)];
    for source in &report.sources {
        samples.push(Sample::new(metrics::SOURCE_UP, [&source.name], source.up));
        samples.extend(
            source
                .last_success
                .map(|at| Sample::new(metrics::SOURCE_LAST_SUCCESS, [&source.name], seconds(at))),
        );
    }
    samples
}

fn running_clocks(subject: &Subject, now: Timestamp) -> impl Iterator<Item = Sample> {
    let started = subject.stage.as_ref().and_then(|_| subject.current_stage()?.started);
    [(metrics::STAGE_DURATION, started), (metrics::STUCK, subject.stuck_since)].into_iter().filter_map(
        move |(metric, since)| {
            Some(Sample::new(metric, [stage_label(subject)], seconds_between(since?, now) as f64))
        },
    )
}
