//! What the sources read, before it becomes facts. Only `gather` looks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::facts::{Controller, Key, Kind, Str};

/// Nothing in here has been redacted.
pub enum Seen<'a> {
    Object { kind: Kind, version: &'a str, json: &'a str },
    Workload { cluster: &'a Key, objects: &'a [(Kind, String)] },
    ControllerLine { controller: Controller, pod: &'a Key, line: &'a str },
    JobLine { log: &'a Key, line: &'a str },
    Server { key: &'a Key, server: &'a Value, console: Option<&'a str> },
    Sunbeam { question: Question, answer: &'a str },
}

pub type Witness = Arc<dyn Fn(Seen) + Send + Sync>;

/// What a tool of a Sunbeam node was asked. Bundles hold these names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    JujuModels,
    JujuStatus(Str),
    K8sStatus,
    Pods,
    CephStatus,
    MicrocephStatus,
    Services,
    Journal(Str),
    /// A path below `/1.0/`.
    Clusterd(String),
}
