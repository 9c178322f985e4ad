//! An operation that is under way, and the stages that it goes through.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Look, seconds_from};
use crate::core::causes::Owner;
use crate::core::facts::Str;
use crate::core::judgement::{Operation, StageProgress};
use crate::core::report::State;
use crate::history::entry::{Entry, Event, Outcome};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenOperation {
    pub kind: Operation,
    pub began: Option<Timestamp>,
    /// The version and the size that it is to bring.
    goal: (Str, Option<u32>),
    /// It has had its outcome, and goes on after a flap.
    pub is_counted: bool,
    /// Its time then says nothing of how long provisioning takes.
    pub was_paused: bool,
    /// It deploys something on a spare, which is ready again, too, if the request is taken back.
    pub(super) puts_to_use: bool,
    pub stage: Option<OpenStage>,
    /// Each stage ends once, even if the subject falls back into it.
    finished: BTreeSet<Str>,
    cause: Str,
    /// The tenant, only if every cause that held it up was the tenant's.
    pub owner: Option<Owner>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenStage {
    pub name: Str,
    pub began: Option<Timestamp>,
    /// The last cause that held it up with an error, and not just by being slow.
    error: Str,
    was_paused: bool,
}

fn goal(look: Look) -> (Str, Option<u32>) {
    (look.subject.identity.version.clone(), look.course.size)
}

impl OpenOperation {
    pub(super) fn new(kind: Operation, began: Option<Timestamp>, look: Look) -> Self {
        Self {
            kind,
            began,
            goal: goal(look),
            is_counted: false,
            was_paused: false,
            puts_to_use: false,
            stage: None,
            finished: BTreeSet::new(),
            cause: Str::default(),
            owner: None,
        }
    }

    pub(super) fn has_goal(&self, look: Look) -> bool {
        self.goal == goal(look)
    }

    pub(super) fn follow(&mut self, look: Look, entries: &mut Vec<Entry>) {
        let Look { subject, course, .. } = look;
        self.goal = goal(look);
        self.puts_to_use |= course.operation == Some(Operation::Create);
        self.was_paused |= subject.state == State::Paused;
        // The stage of a degraded subject says only which step of an install would bring back what it has lost.
        if self.kind != Operation::Repair {
            self.end_stages(look, entries);
            self.begin_stage(look, entries);
        }
        let cause = subject.cause.as_ref();
        if let Some(cause) = cause {
            self.cause = cause.code.as_str().into();
            if self.owner != Some(Owner::Operator) {
                self.owner = Some(cause.owner);
            }
        }
        if let Some(stage) = &mut self.stage {
            stage.was_paused |= subject.state == State::Paused;
            if let Some(error) = cause.filter(|cause| cause.basis.is_error()) {
                stage.error = error.code.as_str().into();
            }
        }
    }

    /// When the objects say that a stage began and ended, unless those are the times of an earlier operation.
    fn stated_times(&self, progress: &StageProgress) -> Option<(Timestamp, Timestamp)> {
        seconds_from(self.began, progress.started)?;
        progress.started.zip(progress.finished)
    }

    /// When the objects say that the last stage ended.
    pub(super) fn stated_end(&self, look: Look) -> Option<Timestamp> {
        let last = look
            .course
            .stages
            .last()
            .filter(|_| look.changed_at.is_none() && look.subject.state == State::Ready)?;
        self.stated_times(last).map(|(_, finished)| finished)
    }

    /// Ends the stages that are done: the open one, and those that came and went between two sightings.
    fn end_stages(&mut self, Look { subject, course, now, changed_at }: Look, entries: &mut Vec<Entry>) {
        for progress in course.stages.iter().filter(|progress| progress.complete == Some(true)) {
            let name = progress.stage.name();
            let open = self.stage.take_if(|open| open.name == name);
            let (began, ended) = match (self.stated_times(progress), &open) {
                (Some((began, ended)), _) => (Some(began), Some(ended)),
                (None, Some(open)) => (open.began, changed_at),
                (None, None) => continue,
            };
            let stage = open.unwrap_or(OpenStage {
                name: name.into(),
                began,
                error: Str::default(),
                was_paused: false,
            });
            self.end_stage(OpenStage { began, ..stage }, ended, now, entries);
        }
        // The stage of an upgrade or a deletion is listed only while it lasts.
        let is_listed = |name: &str| course.stages.iter().any(|progress| progress.stage.name() == name);
        if let Some(open) = self.stage.take_if(|open| subject.stage.as_ref() != Some(&open.name))
            && !is_listed(&open.name)
        {
            self.end_stage(open, changed_at, now, entries);
        }
    }

    fn end_stage(
        &mut self,
        stage: OpenStage,
        at: Option<Timestamp>,
        now: Timestamp,
        entries: &mut Vec<Entry>,
    ) {
        if self.finished.insert(stage.name.clone()) {
            entries.push(Entry {
                operation: Some(self.kind),
                seconds: if stage.was_paused { None } else { seconds_from(stage.began, at) },
                stage: stage.name,
                cause: stage.error,
                ..Entry::new(Event::StageEnded, at, now)
            });
        }
    }

    fn begin_stage(&mut self, Look { subject, course, now, changed_at }: Look, entries: &mut Vec<Entry>) {
        let Some(name) =
            subject.stage.as_ref().filter(|name| self.stage.is_none() && !self.finished.contains(*name))
        else {
            return;
        };
        // A platform dates a stage whose start it cannot tell from an earlier stage, which does for a budget only.
        let is_first =
            self.finished.is_empty() && course.stages.first().is_some_and(|first| first.stage.name() == name);
        let is_only = self.finished.is_empty() && self.kind != Operation::Create;
        let began = changed_at.or(if is_first || is_only { self.began } else { None });
        entries.push(Entry {
            operation: Some(self.kind),
            stage: name.clone(),
            ..Entry::new(Event::StageBegan, began, now)
        });
        self.stage = Some(OpenStage { name: name.clone(), began, error: Str::default(), was_paused: false });
    }

    pub(super) fn end(
        &mut self,
        outcome: Outcome,
        at: Option<Timestamp>,
        now: Timestamp,
        entries: &mut Vec<Entry>,
    ) {
        let stage = self.stage.take();
        if std::mem::replace(&mut self.is_counted, true) {
            return;
        }
        let mut reached = Str::default();
        match stage {
            Some(stage) if outcome == Outcome::Succeeded => self.end_stage(stage, at, now, entries),
            Some(stage) => reached = stage.name,
            None => {}
        }
        entries.push(Entry {
            operation: Some(self.kind),
            outcome: Some(outcome),
            seconds: if self.was_paused { None } else { seconds_from(self.began, at) },
            stage: reached,
            cause: self.cause.clone(),
            owner: self.owner.map(Owner::as_str).unwrap_or_default().into(),
            ..Entry::new(Event::OperationEnded, at, now)
        });
    }
}
