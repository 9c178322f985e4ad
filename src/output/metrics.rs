//! A scrape. It joins the lines that were encoded when each subject changed, and writes only the running clocks.
//! It is made a piece at a time, and never held whole.

use std::sync::Arc;

use jiff::Timestamp;

use crate::report::exposition::{line, seconds, stage_label};
use crate::report::metric::Declaration;
use crate::report::{Metric, Published, PublishedQuotas, Report, Sample, Subject, seconds_between};

pub const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

const PIECE: usize = 128 << 10;

pub fn render(report: &Report, now: Timestamp) -> String {
    Scrape::new(report, now).collect()
}

pub struct Scrape {
    subjects: Vec<Arc<Published>>,
    quotas: Vec<Arc<PublishedQuotas>>,
    fleet: Vec<Sample>,
    now: Timestamp,
    /// The metric that is being written, the next subject or project in it, and whether it has its heading.
    place: (usize, usize, bool),
}

impl Scrape {
    pub fn new(report: &Report, now: Timestamp) -> Self {
        Self {
            subjects: report.subjects.values().cloned().collect(),
            quotas: report.quotas.values().cloned().collect(),
            fleet: fleet_samples(report).into_iter().chain(report.samples.iter().cloned()).collect(),
            now,
            place: (0, 0, false),
        }
    }

    /// Returns false after the last subject or project, which the fleet's own samples follow.
    fn write(&self, out: &mut String, metric: Metric, index: usize) -> bool {
        if metric.declaration().of_subject {
            let Some(published) = self.subjects.get(index) else { return false };
            published.encoded.write(out, metric);
            if let Some(clock) = running_clock(metric, &published.subject, self.now) {
                line(out, &published.encoded.shared_labels, &clock);
            }
        } else if let Some(published) = self.quotas.get(index) {
            published.encoded.write(out, metric);
        } else {
            self.fleet
                .iter()
                .filter(|sample| sample.metric == metric)
                .for_each(|sample| line(out, "", sample));
            return false;
        }
        true
    }
}

impl Iterator for Scrape {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let mut out = String::with_capacity(PIECE + PIECE / 2);
        while let Some(metric) = Metric::ALL.get(self.place.0).filter(|_| out.len() < PIECE) {
            let ((number, index, headed), start) = (self.place, out.len());
            let has_more = self.write(&mut out, *metric, index);
            let has_lines = out.len() > start;
            if has_lines && !headed {
                let Declaration { name, help, .. } = metric.declaration();
                out.insert_str(start, &format!("# HELP {name} {help}\n# TYPE {name} gauge\n"));
            }
            self.place =
                if has_more { (number, index + 1, headed || has_lines) } else { (number + 1, 0, false) };
        }
        Some(out).filter(|out| !out.is_empty())
    }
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

fn running_clock(metric: Metric, subject: &Subject, now: Timestamp) -> Option<Sample> {
    let since = match metric {
        Metric::StageDuration => subject.current_stage()?.started?,
        Metric::Stuck => subject.stuck_since?,
        _ => return None,
    };
    Some(Sample::new(metric, [stage_label(subject)], seconds_between(since, now) as f64))
}
