//! What sources tell the engine.

use std::collections::HashSet;

use crate::core::facts::store::Coverage;
use crate::core::facts::{Fact, Key, Kind, Object, Str, Workload};

#[derive(Clone, Debug)]
pub enum Update {
    Facts(Vec<Fact>),
    /// The object with this key was deleted.
    Gone(Key),
    /// The end of a full list, with the keys of all the objects that it held. An empty namespace stands for all.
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
    /// The status of one part of a source, such as the watch of one kind.
    Health {
        source: Str,
        part: Str,
        status: Status,
    },
    /// The facts are from saved files, of which this could not be read.
    SavedFiles {
        skipped: Vec<String>,
    },
    /// What was read from inside a workload cluster.
    Workload {
        cluster: Key,
        workload: Workload,
    },
}

impl Update {
    pub fn objects(objects: impl IntoIterator<Item = Object>) -> Self {
        Self::Facts(objects.into_iter().map(Fact::from).collect())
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
