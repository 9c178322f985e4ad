//! A subject's entries in words, for its page and for the terminal.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;

use crate::core::report::Report;
use crate::history::History;
use crate::history::entry::{Ending, Entry, Event, Outcome};
use crate::history::past::{self, Timeline};
use crate::output::short_duration;

/// The timelines of all that answers to a name as a person has typed it, each with its estimate.
pub fn named(history: &History, report: &Report, name: &str, now: Timestamp) -> Result<Vec<Timeline>> {
    let without_namespace = name.split_once('/').map(|(_, name)| name);
    let mut timelines = Vec::new();
    for stored_name in [name].into_iter().chain(without_namespace) {
        timelines.extend(
            history.read(|journal| {
                past::timelines(journal, stored_name, |identity| identity.answers_to(name))
            })?,
        );
    }
    let summary = history.summary();
    for timeline in timelines.iter_mut().filter(|timeline| !timeline.gone) {
        let mut subjects = report.subjects.values().map(|published| &published.subject);
        let subject = subjects.find(|subject| subject.identity.is_same_subject(&timeline.about.identity));
        timeline.usual_seconds_left = subject.and_then(|subject| summary.usual_seconds_left(subject, now));
    }
    Ok(timelines)
}

/// In lower case it is a CSS class.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Done,
    Failed,
    Quiet,
}

#[derive(Serialize)]
pub struct Line<'a> {
    /// In UTC. It begins with "by" if the moment itself was not seen.
    pub time: String,
    pub text: String,
    pub error: &'a str,
    pub tone: Tone,
}

/// A line for each entry, but for the start of a stage whose end follows.
pub fn lines(timeline: &Timeline) -> Vec<Line<'_>> {
    let entries = &timeline.entries;
    let has_ended = |index: usize| {
        let mut of_operation =
            entries[index..].iter().take_while(|later| later.event != Event::OperationBegan);
        of_operation.any(|later| later.event == Event::StageEnded && later.stage == entries[index].stage)
    };
    let is_shown = |(index, entry): &(usize, &Entry)| {
        let is_whole_operation = entry.operation.is_some_and(|operation| operation.as_str() == entry.stage);
        match entry.event {
            Event::StageBegan => !is_whole_operation && !has_ended(*index),
            Event::StageEnded => !is_whole_operation,
            _ => true,
        }
    };
    entries.iter().enumerate().filter(is_shown).map(|(_, entry)| line(entry)).collect()
}

fn line(entry: &Entry) -> Line<'_> {
    let Entry { stage, cause, impact, .. } = entry;
    let operation = entry.operation.map_or("operation", |operation| operation.as_str());
    let after =
        entry.seconds.map(|seconds| format!(" after {}", short_duration(seconds))).unwrap_or_default();
    let in_stage = if stage.is_empty() { String::new() } else { format!(" in {stage}") };
    let (text, tone) = match entry.event {
        Event::OperationBegan => (format!("The {operation} began."), Tone::Quiet),
        Event::OperationEnded => match entry.outcome {
            Some(Outcome::Succeeded) => (format!("The {operation} succeeded{after}."), Tone::Done),
            Some(Outcome::Failed) => (format!("The {operation} failed{in_stage}{after}."), Tone::Failed),
            _ => (format!("The {operation} was abandoned{in_stage}{after}."), Tone::Failed),
        },
        Event::StageBegan => (format!("Stage {stage} began."), Tone::Quiet),
        Event::StageEnded => (format!("Stage {stage} ended{after}."), Tone::Quiet),
        Event::IncidentBegan => (format!("An incident began{in_stage}: {cause} ({impact})."), Tone::Failed),
        Event::CauseChanged => (format!("The incident is now {cause} ({impact})."), Tone::Failed),
        Event::IncidentEnded => {
            let (how, tone) = match entry.ending {
                Some(Ending::Recovered) => ("it recovered", Tone::Done),
                Some(Ending::Deleted) => ("it was deleted", Tone::Quiet),
                Some(Ending::Paused) => ("it was paused", Tone::Quiet),
                Some(Ending::Ignored) => ("it is ignored", Tone::Quiet),
                Some(Ending::Unseen) | None => ("it is no longer watched", Tone::Quiet),
            };
            (format!("The incident ended{after}: {how}."), tone)
        }
        Event::Paused => ("It was paused.".to_owned(), Tone::Quiet),
        Event::Resumed => ("The pause ended.".to_owned(), Tone::Quiet),
        Event::Gone => ("It is gone.".to_owned(), Tone::Quiet),
    };
    let by = if entry.at.is_some() { "" } else { "by " };
    let error = if entry.event == Event::IncidentEnded { "" } else { &entry.message };
    Line { time: format!("{by}{}", entry.time().strftime("%Y-%m-%d %H:%M:%S")), text, error, tone }
}

/// The sentence on how long the rest usually takes. It is in whole minutes, as it is no promise.
pub fn estimate(seconds: i64) -> String {
    format!(
        "The rest usually takes about {} here.",
        short_duration((seconds.saturating_add(30) / 60).max(1) * 60)
    )
}
