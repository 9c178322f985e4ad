//! What is remembered of a subject, because retries erase evidence and reset times. It is stored in the state
//! file, so a field may be added with a default but never renamed.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::core::causes::Code;
use crate::core::facts::{Object, Str};
use crate::core::judgement::{Assessment, Current, Evidence, Finding, Health, Milestone};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub uid: Str,
    pub was_ready: bool,
    pub paused: bool,
    /// Its last verdict did without some of its objects. Their lack is then no reason to keep that verdict.
    pub partly_read: bool,
    pub degraded_since: Option<Timestamp>,
    pub stage: Option<StageMemory>,
    pub fault: Option<Fault>,
    pub restart: Option<Restart>,
    /// When each stage of the first install began and ended.
    pub finished: BTreeMap<Str, (Timestamp, Timestamp)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageMemory {
    pub name: Str,
    pub started: Timestamp,
    /// The highest that was reached.
    pub milestone: Milestone,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fault {
    pub evidence: Evidence,
    /// False for definite evidence that has not lasted long enough yet.
    pub was_cause: bool,
    /// It stays the cause until the subject progresses, even if its evidence goes.
    pub held: bool,
    /// Progress counts from here, not from the stage's best: an upgrade rises and falls with each Machine.
    pub milestone: Milestone,
}

/// A cause went away, or a pause ended. The budget starts again, or the time lost would raise a new alert.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Restart {
    pub at: Timestamp,
    /// The cause that went. If it comes back, it was not mended and gets no new budget.
    pub mended: Option<Code>,
}

fn is_beyond(milestone: Milestone, earlier: Milestone) -> bool {
    milestone.goal != earlier.goal || milestone.reached > earlier.reached
}

impl Memory {
    /// A new object under an old name is another subject.
    pub fn is_about(&self, root: &Object) -> bool {
        self.uid.is_empty() || root.tags().is_none_or(|tags| tags.uid == self.uid)
    }

    /// With the stage that it held up.
    pub fn last_cause(&self) -> Option<(Str, Evidence)> {
        let fault = self.fault.as_ref().filter(|fault| fault.was_cause)?;
        Some((self.stage.as_ref()?.name.clone(), fault.evidence.clone()))
    }

    /// Catches up with an assessment, and gives its findings the times that retries have reset. Returns the cause
    /// that still holds although its evidence has been erased.
    pub fn follow(&mut self, seen: &mut Assessment, now: Timestamp) -> Option<Finding> {
        self.uid = seen.tags.uid.clone();
        self.follow_pause(seen.progress.paused, now);
        let moved =
            self.stage.as_ref().map(|it| it.name.as_str()) != seen.progress.current.map(|it| it.stage.name());
        self.stage =
            seen.progress.current.map(|current| self.stage_after(current, seen.progress.milestone, now));
        self.degraded_since = match seen.progress.health {
            Health::Degraded { since } => self.degraded_since.into_iter().chain(since).min().or(Some(now)),
            Health::MaybeRepairing => self.degraded_since,
            Health::Intact => None,
        };
        if seen.progress.current.is_none() && !seen.progress.is_degraded() {
            (self.fault, self.restart) = (None, None);
        }
        self.follow_fault(seen, moved, now)
    }

    fn follow_pause(&mut self, paused: bool, now: Timestamp) {
        if paused {
            // The clock is read afresh from the objects when the pause ends.
            (self.stage, self.fault) = (None, None);
        } else if self.paused {
            self.restart = Some(Restart { at: now, mended: None });
        }
        self.paused = paused;
    }

    fn stage_after(&self, current: Current, milestone: Milestone, now: Timestamp) -> StageMemory {
        let name = current.stage.name().into();
        let Some(earlier) = self.stage.as_ref().filter(|earlier| earlier.name == current.stage.name()) else {
            return StageMemory { name, started: current.started.unwrap_or(now), milestone };
        };
        let started = current.started.unwrap_or(earlier.started);
        match is_beyond(milestone, earlier.milestone) {
            true => StageMemory { name, started, milestone },
            // Without progress a later time means only that a retry has reset it.
            false => StageMemory { name, started: started.min(earlier.started), ..*earlier },
        }
    }

    fn follow_fault(&mut self, seen: &mut Assessment, moved: bool, now: Timestamp) -> Option<Finding> {
        let fault = self.fault.take()?;
        let Evidence { code, since: first_seen, .. } = &fault.evidence;
        let mut again =
            seen.observations.findings.iter_mut().filter(|it| it.evidence.code == *code).peekable();
        if !moved && again.peek().is_some() {
            for since in again.filter_map(|finding| finding.evidence.since.as_mut()) {
                *since = first_seen.map_or(*since, |first| first.min(*since));
            }
            return None;
        }
        let progressed = moved || is_beyond(seen.progress.milestone, fault.milestone);
        if !progressed && (fault.held || !fault.was_cause) {
            let held = fault.held.then(|| fault.evidence.clone());
            self.fault = Some(fault);
            return held.map(|evidence| Finding { evidence, erasable: true, ..Finding::default() });
        }
        // While something is still lost, one cause giving way to another is no repair.
        if fault.was_cause && !seen.progress.is_degraded() {
            self.restart = Some(Restart { at: now, mended: (!moved).then_some(*code) });
        }
        None
    }
}
