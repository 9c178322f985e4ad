//! What sources tell the engine.

use std::collections::HashSet;

use crate::core::facts::store::Coverage;
use crate::core::facts::{Fact, Key, Kind, Object, Str, Workload};

#[derive(Debug)]
pub enum Update {
    Facts(Vec<Fact>),
    Gone(Key),
    /// The end of a full list, with all that it held. An empty namespace stands for all.
    Listed {
        kind: Kind,
        namespace: Str,
        keys: HashSet<Key>,
    },
    Coverage {
        kind: Kind,
        namespace: Str,
        coverage: Coverage,
    },
    Health {
        source: Str,
        part: Str,
        status: Status,
    },
    Workload {
        cluster: Key,
        workload: Workload,
    },
}

impl Update {
    pub fn objects(objects: impl IntoIterator<Item = Object>) -> Self {
        Self::Facts(objects.into_iter().map(|object| Fact::Object(Box::new(object))).collect())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Loading,
    Up,
    /// What is wrong, and what to do about it.
    Down(String),
    /// This part is no longer read.
    Retired,
}
