//! One subject's trouble, from when it deserves an alert to when it is over, through any changes of its cause.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Look, seconds_from};
use crate::core::causes::{Code, Owner, UNKNOWN};
use crate::core::facts::Str;
use crate::core::judgement::{DELETION, Impact};
use crate::core::report::{Diagnosis, State, Subject};
use crate::history::entry::{Ending, Entry, Event};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenIncident {
    pub began: Option<Timestamp>,
    stage: Str,
    /// The worst so far.
    impact: Impact,
    /// Each cause that it has had. The last is the present one.
    causes: Vec<HeldBy>,
    /// When the present cause took over.
    cause_since: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct HeldBy {
    cause: Code,
    owner: Owner,
    message: String,
    /// Up to the last change of cause.
    seconds: i64,
}

impl HeldBy {
    fn new(diagnosis: &Diagnosis) -> Self {
        Self { cause: diagnosis.code, owner: diagnosis.owner, message: diagnosis.message.clone(), seconds: 0 }
    }
}

fn is_being_deleted(subject: &Subject) -> bool {
    subject.stage.as_deref() == Some(DELETION.name())
}

impl OpenIncident {
    /// `None` unless the subject deserves an alert. An incident is dated from its evidence, but not from before the
    /// end of the `previous` one.
    pub(super) fn begin(look: Look, previous: Option<Timestamp>, entries: &mut Vec<Entry>) -> Option<Self> {
        let Look { subject, now, changed_at, .. } = look;
        let diagnosis = subject.cause.as_ref().filter(|_| subject.alerting)?;
        let stated = diagnosis.since.or(subject.stuck_since);
        let began = stated.map(|stated| stated.max(previous.unwrap_or(stated)).min(now)).or(changed_at);
        let incident = Self {
            began,
            stage: subject.stage.clone().unwrap_or_default(),
            impact: diagnosis.impact,
            causes: vec![HeldBy::new(diagnosis)],
            cause_since: began.unwrap_or(now),
        };
        entries.push(incident.entry(&incident.causes[0], Entry::new(Event::IncidentBegan, began, now)));
        Some(incident)
    }

    /// A cause that the incident has had before makes no entry, so that two which take turns cannot fill the journal.
    pub(super) fn follow(&mut self, Look { subject, now, changed_at, .. }: Look, entries: &mut Vec<Entry>) {
        let Some(diagnosis) = &subject.cause else { return };
        let has_worsened = diagnosis.impact < self.impact;
        self.impact = self.impact.min(diagnosis.impact);
        let position = self.causes.iter().position(|held| held.cause == diagnosis.code);
        if position.is_none() || has_worsened {
            entries
                .push(self.entry(&HeldBy::new(diagnosis), Entry::new(Event::CauseChanged, changed_at, now)));
        }
        if position != self.causes.len().checked_sub(1) {
            self.causes = self.causes_until(now);
            let present =
                position.map_or_else(|| HeldBy::new(diagnosis), |position| self.causes.remove(position));
            self.causes.push(present);
            self.cause_since = now;
        }
    }

    /// How it has ended, if it has.
    pub(super) fn ending(&self, subject: &Subject) -> Option<Ending> {
        match subject.state {
            _ if subject.ignored => Some(Ending::Ignored),
            State::Paused => Some(Ending::Paused),
            _ if is_being_deleted(subject) && self.stage != DELETION.name() => Some(Ending::Deleted),
            state if state.is_alarming() => None,
            _ => Some(Ending::Recovered),
        }
    }

    /// A deletion that was stuck recovers by going on.
    pub(super) fn ending_by_deletion(&self) -> Ending {
        if self.stage == DELETION.name() { Ending::Recovered } else { Ending::Deleted }
    }

    /// The entry for its end at this time, under the known cause that held it longest.
    pub fn summary(&self, end: Option<Timestamp>, now: Timestamp) -> Entry {
        let causes = self.causes_until(end.unwrap_or(now));
        let mut entry =
            Entry { seconds: seconds_from(self.began, end), ..Entry::new(Event::IncidentEnded, end, now) };
        if entry.seconds.is_some() {
            entry.causes = causes.iter().map(|held| (held.cause.as_str().into(), held.seconds)).collect();
        }
        match causes.iter().max_by_key(|held| (held.cause != UNKNOWN, held.seconds)) {
            Some(longest) => self.entry(longest, entry),
            None => entry,
        }
    }

    fn causes_until(&self, end: Timestamp) -> Vec<HeldBy> {
        let mut causes = self.causes.clone();
        if let Some(present) = causes.last_mut() {
            present.seconds += seconds_from(Some(self.cause_since), Some(end)).unwrap_or(0);
        }
        causes
    }

    fn entry(&self, held: &HeldBy, entry: Entry) -> Entry {
        Entry {
            stage: self.stage.clone(),
            cause: held.cause.as_str().into(),
            owner: held.owner.as_str().into(),
            impact: self.impact.as_str().into(),
            message: held.message.clone(),
            ..entry
        }
    }
}
