//! What is remembered of a subject, because retries erase evidence and reset times. It is stored in the state
//! file, so a field may be added with a default but never renamed.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::facts::{Object, Str};
use crate::platforms::{Current, Evidence, Milestone};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub uid: Str,
    pub was_ready: bool,
    pub degraded_since: Option<Timestamp>,
    pub stage: Option<StageMemory>,
    pub fault: Option<Fault>,
    /// When each stage of the first install began and ended.
    pub finished: BTreeMap<Str, (Timestamp, Timestamp)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageMemory {
    pub name: Str,
    pub started: Timestamp,
    /// The highest that was reached.
    pub milestone: Milestone,
    /// When a definite fault was mended. The budget starts again there, or the repair would raise a new alert.
    pub mended: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub evidence: Evidence,
    /// It was the cause, and stays so until the subject progresses even if its evidence goes.
    pub held: bool,
    /// It made the subject alarming, and waiting would not have cured it.
    pub definite: bool,
}

impl Memory {
    /// A new object under an old name is another subject.
    pub fn is_about(&self, root: &Object) -> bool {
        self.uid.is_empty() || root.tags().is_none_or(|tags| tags.uid == self.uid)
    }

    /// Follows the subject into its current stage, and returns whether it has progressed.
    pub fn enter(&mut self, current: Option<Current>, milestone: Milestone, now: Timestamp) -> bool {
        let earlier = self.stage.take();
        let same = |earlier: &&StageMemory| current.is_some_and(|current| earlier.name == current.stage);
        let Some(mut stage) = earlier.as_ref().filter(same).cloned() else {
            self.stage = current.map(|current| StageMemory {
                name: current.stage.into(),
                started: current.started.unwrap_or(now),
                milestone,
                mended: None,
            });
            return earlier.is_some() || current.is_some();
        };
        let started = current.and_then(|current| current.started);
        let progressed =
            milestone.goal != stage.milestone.goal || milestone.reached > stage.milestone.reached;
        if progressed {
            stage.milestone = milestone;
            stage.started = started.unwrap_or(stage.started);
        }
        // Without progress a later time means only that a retry has reset it.
        stage.started = stage.started.min(started.unwrap_or(stage.started));
        self.stage = Some(stage);
        progressed
    }
}
