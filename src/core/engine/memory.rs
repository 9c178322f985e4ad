//! What is remembered of a subject, because retries erase evidence and reset times.
//!
//! The memory is stored in the state file. A field may be added with a default, but its stored name never changes.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::core::causes::Code;
use crate::core::facts::times::earliest;
use crate::core::facts::{Object, Str};
use crate::core::judgement::{Assessment, Current, Evidence, Finding, Health, Milestone, Progress};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// The UID of the subject's top object. Empty if it has none.
    pub uid: Str,
    pub was_ready: bool,
    pub paused: bool,
    /// The last verdict did without some of the subject's objects, so their lack is no reason to keep that verdict.
    pub partly_read: bool,
    pub degraded_since: Option<Timestamp>,
    /// The stage that the subject was in at the last judgement.
    pub stage: Option<StageMemory>,
    #[serde(rename = "fault")]
    pub finding: Option<RememberedFinding>,
    #[serde(rename = "restart")]
    pub budget_restart: Option<BudgetRestart>,
    /// When each stage of the first install began and ended.
    pub finished: BTreeMap<Str, (Timestamp, Timestamp)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageMemory {
    pub name: Str,
    pub started: Timestamp,
    /// The highest milestone that was reached in this stage.
    pub milestone: Milestone,
}

/// The last root cause, or definite evidence that may become the root cause.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RememberedFinding {
    pub evidence: Evidence,
    /// False for definite evidence that has not lasted long enough yet.
    pub was_cause: bool,
    /// The finding stays the cause until the subject progresses, even if a retry erases its evidence.
    #[serde(rename = "held")]
    pub outlives_evidence: bool,
    /// The milestone when the finding was last seen. Progress counts from here, not from the highest of the stage,
    /// as an upgrade rises and falls with each Machine.
    pub milestone: Milestone,
}

/// The budget starts again when a cause goes away or a pause ends. The time lost would otherwise raise a new alert.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BudgetRestart {
    pub at: Timestamp,
    /// The cause that went away. If it comes back, it was not fixed, and it gets no new budget.
    #[serde(rename = "mended")]
    pub cleared_cause: Option<Code>,
}

impl Memory {
    /// False for a new object under an old name, which is another subject.
    pub fn is_about(&self, top_object: &Object) -> bool {
        self.uid.is_empty() || top_object.tags().is_none_or(|tags| tags.uid == self.uid)
    }

    /// The stage of the last verdict, and the evidence for the cause that held it up.
    pub fn last_cause(&self) -> Option<(Str, Evidence)> {
        let cause = self.finding.as_ref().filter(|finding| finding.was_cause)?;
        let stage = self.stage.as_ref()?;
        Some((stage.name.clone(), cause.evidence.clone()))
    }

    pub fn stage_started(&self) -> Option<Timestamp> {
        self.stage.as_ref().map(|stage| stage.started)
    }

    pub fn budget_restarted(&self) -> Option<Timestamp> {
        self.budget_restart.as_ref().map(|restart| restart.at)
    }

    /// Catches up with an assessment, and gives its findings back the times that retries have reset. Returns the
    /// cause that still stands although its evidence has been erased.
    pub fn update(&mut self, assessment: &mut Assessment, now: Timestamp) -> Option<Finding> {
        let progress = &assessment.progress;
        self.uid = assessment.tags.uid.clone();
        self.update_pause(progress.paused, now);

        let remembered_stage = self.stage.as_ref().map(|stage| stage.name.as_str());
        let stage_changed = remembered_stage != progress.stage().map(|stage| stage.name());
        self.stage = progress.current.map(|current| self.updated_stage(current, progress.milestone, now));

        self.degraded_since = match progress.health {
            Health::Degraded { since } => earliest(self.degraded_since, since).or(Some(now)),
            Health::MaybeRepairing => self.degraded_since,
            Health::Intact => None,
        };
        if progress.current.is_none() && !progress.is_degraded() {
            self.finding = None;
            self.budget_restart = None;
        }

        let remembered = self.finding.take()?;
        let findings = &mut assessment.observations.findings;
        let is_seen_again = findings.iter().any(|finding| finding.evidence.code == remembered.evidence.code);
        if is_seen_again && !stage_changed {
            backdate(findings, &remembered.evidence);
            return None;
        }
        self.keep_or_clear(remembered, progress, stage_changed, now)
    }

    fn update_pause(&mut self, paused: bool, now: Timestamp) {
        if paused {
            // The clock is read afresh from the objects when the pause ends.
            self.stage = None;
            self.finding = None;
        } else if self.paused {
            self.budget_restart = Some(BudgetRestart { at: now, cleared_cause: None });
        }
        self.paused = paused;
    }

    fn updated_stage(&self, current: Current, milestone: Milestone, now: Timestamp) -> StageMemory {
        let name = Str::from(current.stage.name());
        let Some(earlier) = self.stage.as_ref().filter(|earlier| earlier.name == name) else {
            return StageMemory { name, started: current.started.unwrap_or(now), milestone };
        };
        let started = current.started.unwrap_or(earlier.started);
        if is_progress(milestone, earlier.milestone) {
            StageMemory { name, started, milestone }
        } else {
            // Without progress, a later start means only that a retry has reset the time.
            StageMemory { name, started: started.min(earlier.started), milestone: earlier.milestone }
        }
    }

    /// Decides what becomes of a remembered finding that the stage does not show any more. Returns it if it is
    /// still the cause.
    fn keep_or_clear(
        &mut self,
        remembered: RememberedFinding,
        progress: &Progress,
        stage_changed: bool,
        now: Timestamp,
    ) -> Option<Finding> {
        let has_progressed = stage_changed || is_progress(progress.milestone, remembered.milestone);
        if !has_progressed && remembered.outlives_evidence {
            let evidence = remembered.evidence.clone();
            self.finding = Some(remembered);
            return Some(Finding { evidence, erasable: true, ..Finding::default() });
        }
        if !has_progressed && !remembered.was_cause {
            // If the definite evidence shows again, it counts from when it was first seen.
            self.finding = Some(remembered);
            return None;
        }
        // While something is still lost, one cause giving way to another is no repair.
        if remembered.was_cause && !progress.is_degraded() {
            let cleared_cause = if stage_changed { None } else { Some(remembered.evidence.code) };
            self.budget_restart = Some(BudgetRestart { at: now, cleared_cause });
        }
        None
    }
}

fn is_progress(milestone: Milestone, earlier: Milestone) -> bool {
    milestone.goal != earlier.goal || milestone.reached > earlier.reached
}

/// Dates the findings of a remembered cause from when that cause was first seen. One that has no time gets none.
fn backdate(findings: &mut [Finding], remembered: &Evidence) {
    for Finding { evidence, .. } in findings {
        if evidence.code == remembered.code && evidence.since.is_some() {
            evidence.since = earliest(evidence.since, remembered.since);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::core::causes::codes::CRD_MISSING;

    #[test]
    fn a_memory_is_read_and_written_under_the_names_of_state_file_1() {
        let stored = json!({
            "fault": {"was_cause": true, "held": true},
            "restart": {"at": "2026-03-02T10:00:00Z", "mended": "crd_missing"},
        });
        let memory: Memory = serde_json::from_value(stored.clone()).unwrap();
        assert!(memory.finding.as_ref().unwrap().outlives_evidence);
        assert_eq!(memory.budget_restart.as_ref().unwrap().cleared_cause, Some(CRD_MISSING));

        let written = serde_json::to_value(&memory).unwrap();
        assert_eq!(written["fault"]["held"], true);
        assert_eq!(written["restart"], stored["restart"]);
    }
}
