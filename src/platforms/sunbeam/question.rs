//! What a tool of a node is asked, which is how a bundle tells its answers apart.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::kinds;
use crate::clients::Sink;
use crate::clients::recording::Recording;
use crate::core::facts::{Key, Str};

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

impl Question {
    /// Keeps the answer for a bundle, if one is being gathered.
    pub fn record(&self, sink: &Sink, answer: &str) {
        sink.recorder.record(|recording| {
            let key = Key::new(kinds::SUNBEAM_PART, "", &serde_json::json!(self).to_string());
            recording.answers.insert(key, answer.to_owned());
        });
    }

    pub fn recorded(recording: &Recording) -> BTreeMap<Question, &str> {
        let answers = recording.answers.iter().filter(|(key, _)| key.kind == kinds::SUNBEAM_PART);
        answers
            .filter_map(|(key, answer)| Some((serde_json::from_str(&key.name).ok()?, answer.as_str())))
            .collect()
    }
}
