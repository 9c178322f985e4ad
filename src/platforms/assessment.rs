//! What a platform tells the engine about one subject. Text in here is not yet redacted.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::causes::steps::{Values, shell_word};
use crate::facts::object::Tags;
use crate::facts::{Key, Kind, Str};
use crate::report::{Identity, Observation, QuotaLine, Sample};

#[derive(Debug, Default)]
pub struct Assessment {
    pub identity: Identity,
    pub tags: Tags,
    pub stages: Vec<StageProgress>,
    /// `None` when no stage is known to be undone.
    pub current: Option<Current>,
    /// `current` is no stage, but a wait after the last one. The subject is ready until that is overdue.
    pub afterwards: bool,
    /// Something has given up waiting for the stage, so it is overdue whatever its clock says.
    pub overdue: bool,
    /// Completes "Now in ...".
    pub activity: String,
    /// The subject's own definition expects this stage to outlast its default budget. A setting still wins.
    pub longer_budget: Option<(&'static str, Duration)>,
    /// Saved text gives no time for the trouble, and the moment of reading it is not one.
    pub undated: bool,
    pub paused: bool,
    pub degraded: bool,
    pub degraded_since: Option<Timestamp>,
    /// What it is building may be the replacement for something lost. If it was degraded, it stays so.
    pub may_be_repair: bool,
    pub milestone: Milestone,
    pub findings: Vec<Finding>,
    pub symptoms: Vec<Observation>,
    pub missing: Vec<String>,
    pub wishes: Vec<Wish>,
    /// For the next steps of any cause.
    pub values: Values,
    pub samples: Vec<Sample>,
    pub quotas: Vec<QuotaLine>,
}

impl Assessment {
    pub fn symptom(&mut self, object: impl ToString, message: impl Into<String>) {
        self.symptoms.push(Observation { object: object.to_string(), message: message.into() });
    }

    pub fn set(&mut self, placeholder: &str, value: &str) {
        set(&mut self.values, placeholder, value);
    }
}

fn set(values: &mut Values, placeholder: &str, value: &str) {
    if !value.is_empty() {
        values.insert(placeholder.to_owned(), shell_word(value));
    }
}

#[derive(Clone, Copy, Debug)]
pub struct StageProgress {
    pub name: &'static str,
    pub complete: Option<bool>,
    pub started: Option<Timestamp>,
    pub finished: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug)]
pub struct Current {
    pub stage: &'static str,
    /// `None` if the objects do not say. The clock then starts when the stage is first seen.
    pub started: Option<Timestamp>,
    /// For a stage whose budget is for time without progress.
    pub progressed: Option<Timestamp>,
}

/// A rough count of what has been built. Remembered evidence is dropped when it rises, or when the goal changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Milestone {
    pub reached: u32,
    pub goal: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub code: Str,
    pub object: String,
    pub detail: String,
    pub message: String,
    pub since: Option<Timestamp>,
    /// Nothing will try again.
    pub terminal: bool,
    /// What it is shared through, where the platform knows better than the catalogue.
    pub scope: String,
    pub chain: Vec<Observation>,
    pub values: Values,
}

/// A candidate for the root cause.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Finding {
    pub evidence: Evidence,
    /// A retry or an expiry can erase it while the fault goes on, so it is worth remembering.
    pub erasable: bool,
    pub later_stage: bool,
    /// It is often harmless, so nothing short of an overdue stage makes it the cause.
    pub only_overdue: bool,
    /// It says no more than that the stage is not done, so it is not worth listing as a symptom.
    pub routine: bool,
}

impl Finding {
    pub fn new(code: &str, object: &Key, message: impl Into<String>) -> Self {
        let evidence = Evidence {
            code: code.into(),
            object: object.to_string(),
            message: message.into(),
            ..Evidence::default()
        };
        let finding = Self { evidence, ..Self::default() };
        match object.kind.resource() {
            Some(_) => finding.with("object_ref", &format!("{}/{}", object.kind.qualified(), object.name)),
            None => finding,
        }
    }

    pub fn with(mut self, placeholder: &str, value: &str) -> Self {
        set(&mut self.evidence.values, placeholder, value);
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

    /// For evidence on an object that the subject's own kubeconfig does not reach.
    pub fn elsewhere(mut self) -> Self {
        self.evidence.values.remove("object_ref");
        self
    }
}

/// Evidence that is fetched only on request.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Want {
    Workload {
        cluster: Key,
        namespaces: Vec<Str>,
    },
    /// This project's quotas, before those of others.
    Quotas {
        project: Str,
    },
    /// The key's namespace is the project that the server must belong to.
    Server {
        server: Key,
        console: bool,
    },
    Credential(Credential),
    /// A call from this host, which may name itself by any of these.
    Boot {
        host: Key,
        names: Vec<Str>,
    },
    /// What was read of other containers of this Job is kept too.
    JobLogs {
        job: Key,
        containers: Vec<JobContainer>,
    },
    /// ARA's record of this Job.
    Playbook {
        job: Key,
        made: Option<Timestamp>,
        ended: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobContainer {
    pub pod: Str,
    pub name: Str,
    pub ended: bool,
}

/// An entry of the `clouds.yaml` in a cluster's Secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Credential {
    pub namespace: Str,
    pub secret: Str,
    pub cloud: Str,
    /// Empty unless it overrides the entry's.
    pub region: Str,
}

impl Credential {
    pub fn key(&self) -> Key {
        Key::new(
            Kind::Credential,
            &self.namespace,
            &format!("{}/{}/{}", self.secret, self.cloud, self.region),
        )
    }
}

/// Evidence that would help if the subject turns out to be in trouble.
#[derive(Clone, Debug)]
pub struct Wish {
    pub want: Option<Want>,
    /// It has not been tried yet.
    pub pending: bool,
    /// What to list under missing evidence.
    pub missing: Option<String>,
    /// It is wanted also while the subject is within its budget.
    pub always: bool,
}

impl Want {
    pub fn is_for_workload(&self, key: &Key) -> bool {
        matches!(self, Want::Workload { cluster, .. } if cluster == key)
    }
}
