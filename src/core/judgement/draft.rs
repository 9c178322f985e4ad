//! An assessment that is filled in place, for the platforms that do not yet return theirs in parts.

use std::time::Duration;

use jiff::Timestamp;

use super::{Assessment, Current, Health, Milestone, Observations, Progress, Stage, StageProgress};
use crate::core::facts::object::Tags;
use crate::core::report::Identity;

#[derive(Debug, Default)]
#[allow(dead_code)]
pub struct Draft {
    pub identity: Identity,
    pub tags: Tags,
    pub stages: Vec<StageProgress>,
    pub current: Option<Current>,
    pub afterwards: bool,
    pub overdue: bool,
    pub longer_budget: Option<(Stage, Duration)>,
    pub undated: bool,
    pub paused: bool,
    pub degraded: bool,
    pub degraded_since: Option<Timestamp>,
    pub may_be_repair: bool,
    pub milestone: Milestone,
    pub observations: Observations,
}

impl From<Draft> for Assessment {
    fn from(draft: Draft) -> Self {
        let Draft { identity, tags, stages, longer_budget, undated, paused, milestone, observations, .. } =
            draft;
        let health = if draft.degraded {
            Health::Degraded { since: draft.degraded_since }
        } else if draft.may_be_repair {
            Health::MaybeRepairing
        } else {
            Health::Intact
        };
        let current = draft.current.map(|current| Current {
            after_last_stage: draft.afterwards,
            overdue: draft.overdue,
            ..current
        });
        Self {
            identity,
            tags,
            progress: Progress { stages, current, health, milestone, paused, undated, longer_budget },
            observations,
        }
    }
}
