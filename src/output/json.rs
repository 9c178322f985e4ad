//! The report as JSON, for `explain --output json` and the API.

use jiff::Timestamp;
use serde::Serialize;

use crate::core::alerts::incidents::Incident;
use crate::core::report::{Report, SourceHealth, Subject, TextFinding};
use crate::history::past::Timeline;

#[derive(Serialize)]
struct Document<'a> {
    now: Timestamp,
    subjects: Vec<&'a Subject>,
    findings: &'a [TextFinding],
    sources: &'a [SourceHealth],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    timelines: &'a [Timeline],
}

impl<'a> Document<'a> {
    fn of(subjects: Vec<&'a Subject>, report: &'a Report, now: Timestamp) -> Self {
        Self { now, subjects, findings: &report.findings.list, sources: &report.sources, timelines: &[] }
    }
}

#[derive(Serialize)]
struct Incidents<'a> {
    now: Timestamp,
    incidents: &'a [Incident],
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

pub fn render(report: &Report, now: Timestamp) -> String {
    render_with_timelines(report, &[], now)
}

pub fn render_with_timelines(report: &Report, timelines: &[Timeline], now: Timestamp) -> String {
    pretty(&Document { timelines, ..Document::of(report.worst_first(), report, now) })
}

/// The report with only these of its subjects.
pub fn render_only(subjects: Vec<&Subject>, report: &Report, now: Timestamp) -> String {
    pretty(&Document::of(subjects, report, now))
}

pub fn render_incidents(incidents: &[Incident], now: Timestamp) -> String {
    pretty(&Incidents { now, incidents })
}
