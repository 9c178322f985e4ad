//! What is known of one subject between two sightings, and the rules for when its operations begin and end.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Look;
use super::incident::OpenIncident;
use super::operation::OpenOperation;
use crate::core::engine::Course;
use crate::core::facts::{Key, Str};
use crate::core::judgement::{DELETION, Operation, UPGRADE};
use crate::core::report::State;
use crate::history::entry::{About, Ending, Entry, Event, Outcome};

/// An operation that starts again this soon after its end, with the same goal, is the same one. A rollout pauses
/// between the control plane and the workers, for one.
const FLAP: SignedDuration = SignedDuration::from_mins(5);

/// What most subjects lack is boxed. It is stored in the journal. A field may be added with a default, but its stored name never changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub id: i64,
    pub key: Key,
    pub about: About,
    pub(super) uid: Str,
    /// How many machines were asked for when it was last ready.
    size: Option<u32>,
    paused: bool,
    pub operation: Option<Box<OpenOperation>>,
    last: Option<Box<EndedOperation>>,
    pub incident: Option<Box<OpenIncident>>,
    last_incident_ended: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct EndedOperation {
    operation: Box<OpenOperation>,
    ended: Timestamp,
    /// The subject has been in the state `failed` ever since.
    is_still_failed: bool,
}

impl Track {
    /// The track of a subject that the journal has not seen before. `is_new` if it was made under the journal's watch.
    pub(super) fn first(id: i64, key: &Key, look: Look, is_new: bool, entries: &mut Vec<Entry>) -> Self {
        let Look { subject, course, now, .. } = look;
        let mut track = Self {
            id,
            key: key.clone(),
            about: About::default(),
            uid: course.uid.clone(),
            size: None,
            paused: subject.state == State::Paused,
            operation: None,
            last: None,
            incident: None,
            last_incident_ended: None,
        };
        let asked = track.asked(look);
        if subject.state == State::Failed && !is_new {
            // It failed before the journal's time.
            track.last = asked.map(|kind| {
                Box::new(EndedOperation {
                    operation: Box::new(OpenOperation::new(kind, None, look)),
                    ended: now,
                    is_still_failed: true,
                })
            });
        // A cluster that is moved here arrives paused, with a new creation time, and is no create.
        } else if !track.paused && (is_new || (!subject.has_worked && asked.is_none())) {
            track.begin(Operation::Create, create_began(course), look, entries);
        }
        track
    }

    /// A new object under an old name is another subject.
    pub(super) fn is_replaced_by(&self, course: &Course) -> bool {
        !self.uid.is_empty() && !course.uid.is_empty() && self.uid != course.uid
    }

    pub(super) fn follow(&mut self, look: Look, entries: &mut Vec<Entry>) {
        let Look { subject, course, now, changed_at } = look;
        self.about.update(subject);
        if !course.uid.is_empty() {
            self.uid = course.uid.clone();
        }
        let had_incident = self.incident.is_some();
        if let Some(ending) = self.incident.as_ref().and_then(|incident| incident.ending(subject)) {
            self.end_incident(ending, changed_at, now, entries);
        }
        let is_paused = subject.state == State::Paused;
        if std::mem::replace(&mut self.paused, is_paused) != is_paused {
            entries.push(Entry::new(if is_paused { Event::Paused } else { Event::Resumed }, changed_at, now));
        }

        self.begin_operation(look, had_incident, entries);
        if let Some(operation) = &mut self.operation {
            operation.follow(look, entries);
        }
        match &mut self.incident {
            Some(incident) => incident.follow(look, entries),
            None => {
                self.incident = OpenIncident::begin(look, self.last_incident_ended, entries).map(Box::new)
            }
        }
        if let Some(outcome) = self.outcome(look) {
            let stated_end = self.operation.as_ref().and_then(|operation| operation.stated_end(look));
            self.end_operation(outcome, stated_end.or(changed_at), now, entries);
        }
        if subject.state == State::Ready {
            self.size = course.size;
        }
        if let Some(last) = &mut self.last {
            last.is_still_failed &= subject.state == State::Failed;
        }
    }

    /// The subject has been deleted.
    pub(super) fn end(&mut self, at: Option<Timestamp>, now: Timestamp) -> Vec<Entry> {
        let mut entries = Vec::new();
        if let Some(ending) = self.incident.as_deref().map(OpenIncident::ending_by_deletion) {
            self.end_incident(ending, at, now, &mut entries);
        }
        let latest = self.operation.as_ref().or(self.last.as_ref().map(|last| &last.operation));
        if latest.is_some_and(|operation| operation.kind == Operation::Deletion) {
            self.end_operation(Outcome::Succeeded, at, now, &mut entries);
        // A paused cluster that vanishes has been moved.
        } else if !self.paused {
            self.end_operation(Outcome::Abandoned, at, now, &mut entries);
            let unseen_deletion = Entry::new(Event::OperationEnded, at, now);
            entries.push(Entry {
                operation: Some(Operation::Deletion),
                outcome: Some(Outcome::Succeeded),
                ..unseen_deletion
            });
        }
        self.operation = None;
        entries.push(Entry::new(Event::Gone, at, now));
        entries
    }

    /// The subject is no longer watched, so its operation has no outcome.
    pub(super) fn lose(&mut self, now: Timestamp) -> Vec<Entry> {
        let mut entries = Vec::new();
        self.end_incident(Ending::Unseen, None, now, &mut entries);
        entries
    }

    /// The operation that a subject which has been ready is in. A loss that heals before it deserves an alert is none.
    fn asked(&self, Look { subject, course, .. }: Look) -> Option<Operation> {
        match subject.stage.as_deref() {
            Some(stage) if stage == DELETION.name() => Some(Operation::Deletion),
            _ if matches!(subject.state, State::Ready | State::Paused) => None,
            _ if subject.state == State::Degraded => subject.alerting.then_some(Operation::Repair),
            Some(stage) if stage == UPGRADE.name() => Some(Operation::Upgrade),
            _ if course.operation.is_some() => course.operation,
            _ => matches!((self.size, course.size), (Some(was), Some(is)) if was != is)
                .then_some(Operation::Scale),
        }
    }

    /// An operation goes on until it has an outcome, whatever else is asked meanwhile. Only a deletion cuts it short.
    fn begin_operation(&mut self, look: Look, had_incident: bool, entries: &mut Vec<Entry>) {
        let Look { subject, course, now, changed_at } = look;
        let Some(kind) = self.asked(look) else { return };
        let stated_start = match kind {
            Operation::Repair => subject.stuck_since,
            _ => course.current.and_then(|current| current.started),
        };
        if let Some(open) = &self.operation {
            if kind != Operation::Deletion || open.kind == Operation::Deletion {
                return;
            }
            let finished_unseen =
                open.kind == Operation::Create && changed_at.is_none() && !had_incident && course.is_in_use;
            if finished_unseen {
                self.end_operation(Outcome::Succeeded, None, now, entries);
            } else {
                self.end_operation(Outcome::Abandoned, changed_at.or(stated_start), now, entries);
            }
        }
        if let Some(last) = self.last.as_ref().filter(|last| last.operation.kind == kind) {
            if last.is_still_failed && subject.state == State::Failed {
                return;
            }
            if now.duration_since(last.ended) < FLAP && last.operation.has_goal(look) {
                self.operation = Some(last.operation.clone());
                return;
            }
        }
        // An object can keep the time of an earlier operation.
        let stated_start = stated_start.filter(|start| {
            self.last.as_ref().is_none_or(|last| start.as_second() >= last.ended.as_second())
        });
        let began = if kind == Operation::Repair { stated_start } else { changed_at.or(stated_start) };
        self.begin(kind, began, look, entries);
    }

    fn begin(&mut self, kind: Operation, began: Option<Timestamp>, look: Look, entries: &mut Vec<Entry>) {
        entries.push(Entry { operation: Some(kind), ..Entry::new(Event::OperationBegan, began, look.now) });
        self.operation = Some(Box::new(OpenOperation::new(kind, began, look)));
    }

    fn outcome(&self, Look { subject, course, .. }: Look) -> Option<Outcome> {
        let operation = self.operation.as_ref()?;
        match subject.state {
            State::Failed => Some(Outcome::Failed),
            State::Ready => {
                let is_scaled_back =
                    operation.kind == Operation::Scale && course.size.is_some() && course.size == self.size;
                let is_taken_back = is_scaled_back || (operation.puts_to_use && !course.is_in_use);
                Some(if is_taken_back { Outcome::Abandoned } else { Outcome::Succeeded })
            }
            State::Paused => None,
            // A host outlives the deletion of what was deployed on it.
            _ if operation.kind == Operation::Deletion
                && subject.stage.as_deref() != Some(DELETION.name()) =>
            {
                Some(Outcome::Succeeded)
            }
            _ => None,
        }
    }

    fn end_operation(
        &mut self,
        outcome: Outcome,
        at: Option<Timestamp>,
        now: Timestamp,
        entries: &mut Vec<Entry>,
    ) {
        let Some(mut operation) = self.operation.take() else { return };
        operation.end(outcome, at, now, entries);
        self.last = Some(Box::new(EndedOperation {
            operation,
            ended: now,
            is_still_failed: outcome == Outcome::Failed,
        }));
    }

    fn end_incident(
        &mut self,
        ending: Ending,
        at: Option<Timestamp>,
        now: Timestamp,
        entries: &mut Vec<Entry>,
    ) {
        if let Some(incident) = self.incident.take() {
            entries.push(Entry { ending: Some(ending), ..incident.summary(at, now) });
            self.last_incident_ended = Some(now);
        }
    }
}

/// When the first stage began, or else when the top object was made.
fn create_began(course: &Course) -> Option<Timestamp> {
    let first = course.stages.first();
    let while_current =
        course.current.filter(|current| first.is_some_and(|first| first.stage == current.stage));
    first
        .and_then(|first| first.started)
        .or(while_current.and_then(|current| current.started))
        .or(course.created)
}
