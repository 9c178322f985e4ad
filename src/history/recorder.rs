//! Keeps the history: takes the engine's sightings on a thread of its own, writes the journal, and publishes what a
//! scrape needs. A journal that cannot be written stops nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use super::journal::{Head, Journal, Location, Reader};
use super::tracker::{Changes, Track, Tracker};
use super::{History, Summary, objective};
use crate::config;
use crate::core::causes::{Catalogue, redact};
use crate::core::engine::Sightings;
use crate::core::facts::Key;
use crate::core::judgement::{DELETION, Operation, RECONCILE, UPGRADE};
use crate::core::report::exposition::line;
use crate::core::report::{Sample, metrics};

const MIB: i64 = 1 << 20;
/// The head is written again after a cut, and its new pages come before its old ones are free.
const ROOM_FOR_HEAD: i64 = MIB / 8;
const DEFAULT_FILE_MIB: u32 = 256;
const DEFAULT_MEMORY_MIB: u32 = 16;
/// How often a write that failed is tried again.
const TICK: Duration = Duration::from_secs(2);
const OBJECTIVE_INTERVAL: SignedDuration = SignedDuration::from_secs(15);
/// How often the journal notes that stagewatch still runs, and is cut to its bounds.
const HEARTBEAT: SignedDuration = SignedDuration::from_mins(1);
/// A subject that was made this long before the last heartbeat may not have been seen by then.
const LAG_OF_SOURCES: SignedDuration = SignedDuration::from_mins(10);
/// How long after a start a subject of an earlier run may still turn up.
const AWAIT_SUBJECTS: Duration = Duration::from_hours(24);
/// The most entries that wait for a journal that cannot be written.
const MAX_BACKLOG: usize = 10_000;

pub struct Recorder {
    journal: Journal,
    head: Head,
    tracker: Tracker,
    unwritten: Changes,
    settings: config::History,
    catalogue: Arc<Catalogue>,
    history: History,
    /// Why the configured file is not used.
    open_problem: Option<String>,
    write_problem: Option<String>,
    objective: Vec<Sample>,
    objective_judged: Option<Timestamp>,
    last_bounded: Option<Timestamp>,
}

impl Recorder {
    /// Falls back to a journal in memory, with a warning, if the file cannot be used.
    pub fn open(
        file: Option<Location>,
        settings: &config::History,
        catalogue: Arc<Catalogue>,
    ) -> Result<Self> {
        let mut open_problem = None;
        let mut journal = None;
        if let Some(location) = file {
            let name = location.name();
            match Journal::open(location) {
                Ok(opened) => journal = Some(opened),
                Err(error) => {
                    let problem = format!("{name} cannot be used, and is left as it is: {}", reason(&error));
                    tracing::warn!("{problem}; until the next start, history is kept in memory");
                    open_problem = Some(problem);
                }
            }
        }
        let journal = journal.map_or_else(|| Journal::open(Location::in_memory()), Ok)?;
        let stored = Reader::open(&journal.location)?;
        let mut head = stored.head()?;
        head.totals.start_series(&catalogue);
        let recently = head.watched_until.and_then(|until| until.checked_sub(LAG_OF_SOURCES).ok());
        let new_since = head.begins.map(|begins| recently.map_or(begins, |recently| recently.max(begins)));
        let mut recorder = Self {
            tracker: Tracker::new(stored.tracks()?, head.next_subject, new_since),
            history: History::new(journal.location.clone()),
            journal,
            head,
            unwritten: Changes::default(),
            settings: settings.clone(),
            catalogue,
            open_problem,
            write_problem: None,
            objective: Vec::new(),
            objective_judged: None,
            last_bounded: None,
        };
        recorder.publish();
        Ok(recorder)
    }

    pub fn history(&self) -> History {
        self.history.clone()
    }

    pub fn known_subjects(&self) -> BTreeSet<Key> {
        self.tracker.tracks().map(|track| track.key.clone()).collect()
    }

    /// Records until the engine stops sending.
    pub fn run(mut self, sightings: Receiver<(Sightings, Timestamp)>) {
        let (started, mut last_tick) = (Instant::now(), Instant::now());
        loop {
            match sightings.recv_timeout(TICK) {
                Ok((sightings, now)) => {
                    let has_changed = self.take(sightings, now, true);
                    if has_changed && self.write_problem.is_none() {
                        self.write(now);
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self.write(Timestamp::now()),
            }
            if last_tick.elapsed() >= TICK {
                last_tick = Instant::now();
                if started.elapsed() >= AWAIT_SUBJECTS {
                    let changes = self.tracker.stop_awaiting(Timestamp::now());
                    self.keep(changes, true);
                }
                self.tick(Timestamp::now());
            }
        }
    }

    /// Follows the sightings, and returns whether there is anything new to write.
    pub fn take(&mut self, sightings: Sightings, now: Timestamp, logs: bool) -> bool {
        self.head.begins.get_or_insert(now);
        let changes = self.tracker.take(sightings, now);
        let has_changed = !changes.is_empty() || self.head.watched_until.is_none();
        self.keep(changes, logs);
        has_changed
    }

    fn keep(&mut self, changes: Changes, logs: bool) {
        for (id, (track, _)) in &changes.subjects {
            self.head.next_subject = self.head.next_subject.max(id + 1);
            if self.head.totals.add_platform(&track.about.identity.platform) {
                self.head.totals.start_series(&self.catalogue);
            }
        }
        for (id, entry) in &changes.entries {
            let about = &changes.subjects[id].0.about;
            self.head.totals.count(&about.identity.platform, entry);
            if logs {
                entry.log(about);
            }
        }
        self.unwritten.add(changes);
    }

    /// Writes what is due, and judges the objective.
    pub fn tick(&mut self, now: Timestamp) {
        if self.head.begins.is_none() {
            return;
        }
        if is_due(self.head.watched_until, HEARTBEAT, now) || !self.unwritten.is_empty() {
            self.write(now);
        }
        if let Some(objective) = &self.settings.objective
            && is_due(self.objective_judged, OBJECTIVE_INTERVAL, now)
        {
            self.objective_judged = Some(now);
            let judge = |journal| objective::samples(objective, &journal, self.tracker.tracks(), now);
            let samples = Reader::open(&self.journal.location).and_then(judge).unwrap_or_default();
            if samples != self.objective {
                self.objective = samples;
                self.publish();
            }
        }
    }

    /// The counters are published after the write, so that a crash takes back nothing that a scrape has seen.
    pub fn write(&mut self, now: Timestamp) {
        if self.head.begins.is_none() {
            return;
        }
        match self.try_write(now) {
            Ok(()) => {
                if self.write_problem.take().is_some() {
                    tracing::info!("{} is written again", self.journal.location.name());
                }
            }
            Err(error) => {
                let problem =
                    format!("{} cannot be written: {}", self.journal.location.name(), reason(&error));
                if self.write_problem.is_none() {
                    tracing::warn!("{problem}; the newest {MAX_BACKLOG} entries wait in memory until it can");
                }
                self.write_problem = Some(problem);
                let entries = &mut self.unwritten.entries;
                entries.drain(..entries.len().saturating_sub(MAX_BACKLOG));
                let with_entries: BTreeSet<_> = entries.iter().map(|(id, _)| *id).collect();
                if self.unwritten.subjects.len() > 2 * MAX_BACKLOG {
                    self.unwritten.subjects.retain(|id, (_, is_gone)| !*is_gone || with_entries.contains(id));
                }
            }
        }
        self.publish();
    }

    fn try_write(&mut self, now: Timestamp) -> Result<()> {
        self.head.watched_until = Some(now);
        self.journal.write(&self.unwritten, &self.head)?;
        self.unwritten = Changes::default();
        // Dropping what is too old reads every subject, so it is done in batches. The size is checked at each write.
        let is_age_due = is_due(self.last_bounded, HEARTBEAT, now);
        let oldest = if is_age_due { now.checked_sub(self.settings.retention.0)? } else { Timestamp::MIN };
        let usual_mib = if matches!(self.journal.location, Location::File(_)) {
            DEFAULT_FILE_MIB
        } else {
            DEFAULT_MEMORY_MIB
        };
        let max_bytes = i64::from(self.settings.max_size_mib.unwrap_or(usual_mib)) * MIB - ROOM_FOR_HEAD;
        if let Some(cut_until) = self.journal.bound(oldest, max_bytes)? {
            self.head.begins = Some(cut_until.max(oldest));
            self.journal.write(&self.unwritten, &self.head)?;
        }
        if is_age_due {
            self.last_bounded = Some(now);
        }
        Ok(())
    }

    fn publish(&mut self) {
        let problem = self.open_problem.clone().or(self.write_problem.clone());
        let mut gauges = self.objective.clone();
        gauges.push(Sample::new(metrics::JOURNAL_UP, [], problem.is_none()));
        gauges.sort_by_key(|sample| sample.metric);
        let mut scrape = self.head.totals.render();
        for family in gauges.chunk_by(|one, other| one.metric == other.metric) {
            family[0].metric.declaration().write_header(&mut scrape);
            scrape.extend(family.iter().map(|sample| line("", sample)));
        }
        let estimate = |track: &Track| Some((track.about.identity.scope(), self.estimate(track)?));
        let estimates: BTreeMap<_, _> = self.tracker.tracks().filter_map(estimate).collect();
        let summary = Arc::new(Summary { scrape, estimates, problem });
        *self.history.summary.write().unwrap_or_else(PoisonError::into_inner) = summary;
    }

    /// From the usual times of the subject's stage and of those after it. A later stage that has no usual time is one
    /// that subjects here pass through at once.
    fn estimate(&self, track: &Track) -> Option<super::Estimate> {
        let (operation, platform) = (track.operation.as_ref()?, track.about.identity.platform.as_str());
        let stage = operation.stage.as_ref().filter(|_| track.incident.is_none())?;
        let usual = |stage: &str| self.head.totals.usual_seconds(platform, operation.kind, stage);
        let stages = self.catalogue.registry().platform(platform)?.stages.iter().map(|(stage, _)| *stage);
        let later = stages.skip_while(|listed| listed.name() != stage.name).skip(1);
        let is_part = |stage: &_| {
            operation.kind != Operation::Deletion && ![UPGRADE, RECONCILE, DELETION].contains(stage)
        };
        Some(super::Estimate {
            stage_began: stage.began,
            stage_seconds: usual(&stage.name)?,
            later_seconds: later.filter(is_part).filter_map(|later| usual(later.name())).sum(),
        })
    }
}

/// Also after the clock was set back.
fn is_due(last: Option<Timestamp>, interval: SignedDuration, now: Timestamp) -> bool {
    last.is_none_or(|last| now.duration_since(last).abs() >= interval)
}

/// SQLite's errors repeat themselves down their chain.
pub fn reason(error: &anyhow::Error) -> String {
    redact::clean(&error.to_string())
}
