//! A candidate for the root cause, and the evidence for it. Text in here is not yet redacted.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::core::causes::{Code, Placeholder, Values, placeholders};
use crate::core::facts::Key;
use crate::core::report::Observation;

/// What shows a cause. It is stored in the state file, so a field may be added with a default but never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub code: Code,
    /// The object that holds the evidence, as `Kind/name`.
    pub object: String,
    /// A word that narrows the cause, such as the resource whose quota is used up.
    pub detail: String,
    pub message: String,
    pub since: Option<Timestamp>,
    /// Nothing will try again.
    pub terminal: bool,
    /// The label `scope`, where the platform knows better than the catalogue.
    pub scope: String,
    /// The objects above the one that holds the evidence, from the top, and what each says.
    pub chain: Vec<Observation>,
    /// For the placeholders of the cause's next steps.
    pub values: Values,
}

/// A candidate for the root cause.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    pub evidence: Evidence,
    /// A retry or an expiry can erase the evidence while the fault goes on, so it is worth remembering.
    pub erasable: bool,
    /// The evidence belongs to a later stage than the current one.
    pub later_stage: bool,
    /// The finding is often harmless, so nothing short of an overdue stage makes it the cause.
    pub only_overdue: bool,
    /// The finding says no more than that the stage is not done, so it is not worth listing as a symptom.
    pub routine: bool,
}

impl Finding {
    pub fn new(code: Code, object: &Key, message: impl Into<String>) -> Self {
        let evidence =
            Evidence { code, object: object.to_string(), message: message.into(), ..Evidence::default() };
        let finding = Self { evidence, ..Self::default() };
        if object.kind.resource().is_none() {
            return finding;
        }
        finding.with(placeholders::OBJECT_REF, &format!("{}/{}", object.kind.qualified(), object.name))
    }

    /// Gives a placeholder of the next steps its value.
    pub fn with(mut self, placeholder: Placeholder, value: &str) -> Self {
        self.evidence.values.set(placeholder, value);
        self
    }

    pub fn since(mut self, since: Option<Timestamp>) -> Self {
        self.evidence.since = since;
        self
    }

    pub fn detail(mut self, detail: &str) -> Self {
        detail.clone_into(&mut self.evidence.detail);
        self
    }

    pub fn erasable(self) -> Self {
        Self { erasable: true, ..self }
    }

    pub fn routine(self) -> Self {
        Self { routine: true, ..self }
    }

    /// Drops the reference for kubectl, for evidence on an object that the subject's own kubeconfig does not reach.
    pub fn elsewhere(mut self) -> Self {
        self.evidence.values.remove(placeholders::OBJECT_REF);
        self
    }
}
