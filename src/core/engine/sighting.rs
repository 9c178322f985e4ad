//! What the engine tells the history: each judgement of a subject, and each subject that has gone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;

use super::Engine;
use crate::core::facts::{Key, Str};
use crate::core::judgement::{Current, Operation, StageProgress};
use crate::core::report::Published;

/// The last sighting of each subject that has been judged since they were last taken.
pub type Sightings = BTreeMap<Key, Sighting>;

pub enum Sighting {
    Judged(Arc<Published>, Box<Course>),
    /// Too little could be read to judge it.
    Blind,
    /// Its top object has been deleted.
    Gone,
    /// Its top object is still there, but has become a part of another subject, or of none.
    Withdrawn,
}

/// What the subject's own objects say of its course. A verdict fills in the times that they lack, and this does not.
#[derive(Clone, Default)]
pub struct Course {
    pub uid: Str,
    pub created: Option<Timestamp>,
    pub stages: Vec<StageProgress>,
    pub current: Option<Current>,
    pub operation: Option<Operation>,
    pub is_in_use: bool,
    /// How many machines are asked for.
    pub size: Option<u32>,
}

#[derive(Default)]
pub(super) struct Lookout {
    pub sightings: Sightings,
    /// The subjects that the history knew before this start.
    pub expected: BTreeSet<Key>,
}

impl Engine {
    /// Keeps sightings from now on. Those of the `known` subjects that went while nothing watched are reported too.
    pub fn keep_sightings(&mut self, known: BTreeSet<Key>) {
        self.dirty.extend(known.iter().chain(self.memories.keys()).cloned());
        self.lookout = Some(Lookout { sightings: Sightings::new(), expected: known });
    }

    pub fn take_sightings(&mut self) -> Sightings {
        self.lookout.as_mut().map(|lookout| std::mem::take(&mut lookout.sightings)).unwrap_or_default()
    }

    pub(super) fn is_expected(&self, key: &Key) -> bool {
        self.lookout.as_ref().is_some_and(|lookout| lookout.expected.contains(key))
    }

    pub(super) fn sight(&mut self, key: &Key, sighting: Sighting) {
        let Some(lookout) = &mut self.lookout else { return };
        if !matches!(sighting, Sighting::Blind) {
            lookout.expected.remove(key);
        }
        lookout.sightings.insert(key.clone(), sighting);
    }
}
