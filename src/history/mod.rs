//! What has happened to each subject, kept beyond its life: the journal, and the metrics and reports that are made
//! from it.
//!
//! ```text
//! engine -> sightings -> tracker -> entries -> journal -> timelines, incidents, report
//!                                           -> totals  -> scrape
//! ```

pub mod entry;
pub mod invented;
mod journal;
mod objective;
pub mod past;
mod recorder;
pub mod report;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod totals;
mod tracker;

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Result, anyhow};
use jiff::Timestamp;

use crate::core::causes::redact;
use crate::core::report::{State, Subject, seconds_between};
use crate::core::settings::Span;
pub use journal::{Location, Reader};
pub use recorder::Recorder;

/// How far back a report or a list looks, unless it is told.
pub const USUAL_PERIOD: &str = "30d";

/// The history, for those who read it.
#[derive(Clone)]
pub struct History {
    location: Location,
    summary: Arc<RwLock<Arc<Summary>>>,
}

/// What can be read without the journal, so that a scrape never waits for a disk.
#[derive(Default)]
pub struct Summary {
    /// The history's lines of a scrape.
    pub scrape: String,
    /// By the scope of each subject that is under way.
    estimates: BTreeMap<String, Estimate>,
    /// Why the journal's file is not written.
    pub problem: Option<String>,
}

/// The usual times of a subject's stage, and of the stages after it.
struct Estimate {
    stage_began: Option<Timestamp>,
    stage_seconds: i64,
    later_seconds: i64,
}

impl Summary {
    /// How long the rest usually takes here. `None` for a subject that is not under way, with too little history, and
    /// in a last stage that already runs longer than usual.
    pub fn usual_seconds_left(&self, subject: &Subject, now: Timestamp) -> Option<i64> {
        if !matches!(subject.state, State::Progressing | State::Deleting) {
            return None;
        }
        let estimate = self.estimates.get(&subject.identity.scope())?;
        let began = estimate.stage_began.or_else(|| subject.current_stage()?.started)?;
        let left = (estimate.stage_seconds - seconds_between(began, now)).max(0) + estimate.later_seconds;
        if left > 0 { Some(left) } else { None }
    }
}

impl History {
    /// The history in a journal that this process does not write.
    pub fn new(location: Location) -> Self {
        Self { location, summary: Arc::default() }
    }

    pub fn summary(&self) -> Arc<Summary> {
        self.summary.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether it outlives the process.
    pub fn is_kept_on_disk(&self) -> bool {
        matches!(self.location, Location::File(_))
    }

    /// Reads the journal as it is now. An error names it.
    pub fn read<T>(&self, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let result = Reader::open(&self.location).and_then(|journal| read(&journal));
        result
            .map_err(|error| anyhow!("{} cannot be read: {}", self.location.name(), recorder::reason(&error)))
    }
}

/// The start of a period that is given as a length of time before `now`, as a date, or as a moment.
pub fn period_start(text: &str, now: Timestamp) -> Result<Timestamp> {
    let by_length = text.parse().ok().and_then(|length: Span| now.checked_sub(length.0).ok());
    let by_date = || format!("{text}T00:00:00Z").parse().ok();
    by_length.or_else(|| text.parse().ok()).or_else(by_date).ok_or_else(|| {
        anyhow!(
            "`{}` is neither a length of time such as 30d, nor a date such as 2026-03-01",
            redact::clean(text)
        )
    })
}
