//! What a platform tells the engine about one subject. Text in here is not yet redacted.
//!
//! A judgement builds it from values that its parts return: one [`Progress`], and any number of [`Observations`],
//! which only ever add to each other.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{Finding, OptionalEvidence, RECONCILE, Stage};
use crate::core::causes::{Placeholder, Values};
use crate::core::facts::object::Tags;
use crate::core::report::{Identity, Observation, QuotaLine, Sample};

#[derive(Debug, Default)]
pub struct Assessment {
    pub identity: Identity,
    pub tags: Tags,
    pub progress: Progress,
    pub observations: Observations,
}

/// How far a subject has come.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub stages: Vec<StageProgress>,
    /// `None` when no stage is known to be undone.
    pub current: Option<Current>,
    pub health: Health,
    /// The subject's objects show that it was in use before its present trouble or operation.
    pub has_worked: bool,
    /// What is being done to a subject that has been ready, where neither its stage nor its size shows that.
    pub operation: Option<Operation>,
    /// `None` if nothing is lost, or if the objects do not say how much.
    pub loss: Option<Loss>,
    pub milestone: Milestone,
    pub paused: bool,
    /// `None` if the objects do not say.
    pub paused_since: Option<Timestamp>,
    /// The pause is a way to keep the subject in store, and may last.
    pub parked: bool,
    /// When the first of the certificates that it needs expires.
    pub certificates_expire: Option<Timestamp>,
    /// Saved text gives no time for the trouble, and the moment of reading it is not one.
    pub undated: bool,
    /// The subject's own definition expects this stage to outlast its default budget. A setting still wins.
    pub longer_budget: Option<(Stage, Duration)>,
}

impl Progress {
    pub fn stage(&self) -> Option<Stage> {
        self.current.map(|current| current.stage)
    }

    pub fn is_degraded(&self) -> bool {
        matches!(self.health, Health::Degraded { .. })
    }
}

/// One piece of work on a subject, from its start to its outcome.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Operation {
    Create,
    Upgrade,
    Scale,
    Repair,
    Deletion,
}

impl Operation {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// What a subject in trouble has lost, the worst first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Impact {
    /// A working subject has lost its API, its quorum or all its capacity.
    Outage,
    /// It has lost a part.
    Reduced,
    /// Nothing is lost, but an operation cannot go on.
    #[default]
    Blocked,
}

impl Impact {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    pub impact: Impact,
    /// Such as "1 of 7 workers, 3 of 3 control plane".
    pub counts: String,
}

/// Whether a subject has lost something that once worked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Health {
    #[default]
    Intact,
    /// What it is building may be the replacement for something lost. If it was degraded, it stays so.
    MaybeRepairing,
    Degraded {
        /// `None` if the objects do not say. The clock then starts when the loss is first seen.
        since: Option<Timestamp>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct StageProgress {
    pub stage: Stage,
    /// `None` where the evidence does not show it.
    pub complete: Option<bool>,
    pub started: Option<Timestamp>,
    pub finished: Option<Timestamp>,
}

impl StageProgress {
    /// A stage whose times are not known.
    pub fn untimed(stage: Stage, complete: Option<bool>) -> Self {
        Self { stage, complete, started: None, finished: None }
    }
}

/// The stage that a subject is in.
#[derive(Clone, Copy, Debug)]
pub struct Current {
    pub stage: Stage,
    /// `None` if the objects do not say. The clock then starts when the stage is first seen.
    pub started: Option<Timestamp>,
    /// For a stage whose budget is for time without progress.
    pub progressed: Option<Timestamp>,
    /// It is no stage, but a wait after the last one. The subject is ready until that wait is overdue.
    pub after_last_stage: bool,
    /// Something has given up waiting for the stage, so it is overdue whatever its clock says.
    pub overdue: bool,
}

impl Current {
    pub fn new(stage: Stage, started: Option<Timestamp>) -> Self {
        Self { stage, started, progressed: None, after_last_stage: false, overdue: false }
    }

    /// For a working subject on which its controller has been failing since this time.
    pub fn reconcile(failing_since: Option<Timestamp>) -> Self {
        Self { after_last_stage: true, ..Self::new(RECONCILE, failing_since) }
    }
}

/// A rough count of what has been built. Remembered evidence is dropped when it rises, or when the goal changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Milestone {
    pub reached: u32,
    pub goal: u32,
}

/// What one part of a judgement has found.
#[derive(Debug, Default)]
#[must_use]
pub struct Observations {
    /// Of findings that rank alike, the first becomes the cause.
    pub findings: Vec<Finding>,
    pub symptoms: Vec<Observation>,
    /// Errors that a retry or a later error has overtaken, or that follow from a finding. They are listed, and are never the cause.
    pub earlier_errors: Vec<Observation>,
    /// Evidence that was not available.
    pub missing: Vec<String>,
    pub optional_evidence: Vec<OptionalEvidence>,
    /// What is odd about the input, and weakens the verdict.
    pub warnings: Vec<String>,
    /// For the next steps of any cause.
    pub values: Values,
    pub samples: Vec<Sample>,
    pub quotas: Vec<QuotaLine>,
    /// Completes "Now in ...".
    pub activity: String,
}

impl Observations {
    /// Adds `later` after what is here. Where both have a value or an activity, that of `later` wins.
    pub fn merge(&mut self, later: Observations) {
        self.findings.extend(later.findings);
        self.symptoms.extend(later.symptoms);
        self.earlier_errors.extend(later.earlier_errors);
        self.missing.extend(later.missing);
        self.optional_evidence.extend(later.optional_evidence);
        self.warnings.extend(later.warnings);
        self.values.extend(later.values);
        self.samples.extend(later.samples);
        self.quotas.extend(later.quotas);
        if !later.activity.is_empty() {
            self.activity = later.activity;
        }
    }

    /// Keeps these findings from being the cause. They are listed among the errors or the symptoms.
    pub fn only_list(&mut self, is_no_cause: impl Fn(&Finding) -> bool) {
        for finding in self.findings.extract_if(.., |finding| is_no_cause(finding)) {
            if finding.routine {
                continue;
            }
            let list = if finding.is_error() { &mut self.earlier_errors } else { &mut self.symptoms };
            list.push(Observation { object: finding.evidence.object, message: finding.evidence.message });
        }
    }

    pub fn symptom(&mut self, object: impl ToString, message: impl Into<String>) {
        self.symptoms.push(Observation { object: object.to_string(), message: message.into() });
    }

    pub fn set(&mut self, placeholder: Placeholder, value: &str) {
        self.values.set(placeholder, value);
    }
}
