//! What the journal holds. All its text comes from verdicts, and so has been redacted.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::core::facts::Str;
use crate::core::judgement::Operation;
use crate::core::report::{Identity, Subject};

/// Declares an enum whose variants are stored and published under their names in snake case.
macro_rules! declare_words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, EnumString, IntoStaticStr, VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub fn as_str(self) -> &'static str {
                self.into()
            }
        }
    };
}

declare_words! {
    Event {
        OperationBegan,
        OperationEnded,
        StageBegan,
        StageEnded,
        IncidentBegan,
        CauseChanged,
        IncidentEnded,
        Paused,
        Resumed,
        Gone,
    }
}

declare_words! {
    /// How an operation ended.
    Outcome {
        Succeeded,
        /// Nothing will try again.
        Failed,
        /// The subject was deleted, or the request taken back, before it was done.
        Abandoned,
    }
}

declare_words! {
    /// How an incident ended.
    Ending {
        Recovered,
        Deleted,
        Paused,
        Ignored,
        /// The subject is no longer watched, or has become a part of another.
        Unseen,
    }
}

/// The subject that an entry is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    #[serde(flatten)]
    pub identity: Identity,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub project_name: Str,
}

impl About {
    /// A cloud that cannot be read takes a subject's project from its verdict, but not from its history.
    pub fn update(&mut self, subject: &Subject) {
        let known_project = std::mem::take(&mut self.identity.project_id);
        self.identity = subject.identity.clone();
        if self.identity.project_id.is_empty() {
            self.identity.project_id = known_project;
        }
        if !subject.project_name.is_empty() {
            self.project_name = subject.project_name.clone();
        }
    }

    /// The project's name or id. Where there is no project, the namespace is the tenant.
    pub fn project(&self) -> &str {
        let known = [&self.project_name, &self.identity.project_id, &self.identity.namespace];
        known.into_iter().find(|name| !name.is_empty()).map_or("", Str::as_str)
    }
}

/// One thing that happened to a subject. A text that does not apply is empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub event: Event,
    /// When stagewatch learnt of it.
    pub recorded: Timestamp,
    /// When it happened. `None` if that was not seen, and the objects do not say.
    pub at: Option<Timestamp>,
    /// How long what has ended lasted, if that was seen.
    pub seconds: Option<i64>,
    pub operation: Option<Operation>,
    pub outcome: Option<Outcome>,
    pub ending: Option<Ending>,
    pub stage: Str,
    /// Of an incident, its cause; of an operation, the last cause that held it up; of a stage, the last error that did.
    pub cause: Str,
    pub owner: Str,
    pub impact: Str,
    pub message: String,
    /// Of an incident that has ended, how many of its seconds each cause took.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub causes: BTreeMap<Str, i64>,
}

impl Entry {
    pub fn new(event: Event, at: Option<Timestamp>, recorded: Timestamp) -> Self {
        Self {
            event,
            recorded,
            at,
            seconds: None,
            operation: None,
            outcome: None,
            ending: None,
            stage: Str::default(),
            cause: Str::default(),
            owner: Str::default(),
            impact: Str::default(),
            message: String::new(),
            causes: BTreeMap::new(),
        }
    }

    /// When it happened, or else a time by which it had.
    pub fn time(&self) -> Timestamp {
        self.at.unwrap_or(self.recorded)
    }

    pub fn log(&self, about: &About) {
        let given = |text: &'_ str| if text.is_empty() { None } else { Some(text.to_owned()) };
        tracing::info!(
            platform = about.identity.platform.as_str(),
            subject = about.identity.title(),
            operation = self.operation.map(Operation::as_str),
            outcome = self.outcome.map(Outcome::as_str),
            ending = self.ending.map(Ending::as_str),
            stage = given(&self.stage),
            cause = given(&self.cause),
            impact = given(&self.impact),
            seconds = self.seconds,
            error = given(&self.message),
            "{}",
            self.event.as_str().replace('_', " ")
        );
    }
}
