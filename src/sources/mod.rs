//! Where facts come from. Each source reports its own health, and none ever writes to what it reads.

pub mod ara;
pub mod beat;
pub mod boot_callback;
pub mod files;
pub mod kube;
pub mod openstack;
mod seen;
pub mod sunbeam;
mod tasks;

use std::collections::{BTreeSet, HashSet};

use tokio::sync::mpsc;

pub use seen::{Question, Seen, Witness};
pub use tasks::Task;

use crate::facts::store::Coverage;
use crate::facts::{Fact, Key, Kind, Object, Str, Workload};

/// What the judgements ask for now.
pub type Wants = tokio::sync::watch::Receiver<BTreeSet<crate::platforms::Want>>;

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

/// The sources' end of the queue to the engine. It is short, so a fast source waits rather than fills memory.
#[derive(Clone)]
pub struct Sink {
    queue: mpsc::Sender<Update>,
    witness: Option<Witness>,
}

impl Sink {
    pub fn channel(witness: Option<Witness>) -> (Self, mpsc::Receiver<Update>) {
        let (queue, receiver) = mpsc::channel(64);
        (Self { queue, witness }, receiver)
    }

    /// Another queue, for a source that looks at its parts' updates before it passes them on.
    pub fn side_channel(&self) -> (Self, mpsc::Receiver<Update>) {
        Self::channel(self.witness.clone())
    }

    pub fn is_witnessed(&self) -> bool {
        self.witness.is_some()
    }

    pub fn show(&self, seen: Seen) {
        if let Some(witness) = &self.witness {
            witness(seen);
        }
    }

    /// The engine goes only at shutdown, when nothing is lost by dropping an update.
    pub async fn send(&self, update: Update) {
        let _ = self.queue.send(update).await;
    }

    /// These are now all the objects of a kind in a namespace.
    pub async fn replace(&self, kind: Kind, namespace: &str, objects: Vec<Object>) {
        let keys = objects.iter().map(|object| object.key.clone()).collect();
        self.send(Update::objects(objects)).await;
        self.send(Update::Listed { kind, namespace: namespace.into(), keys }).await;
    }

    pub async fn health(&self, source: &str, part: &str, status: Status) {
        self.send(Update::Health { source: source.into(), part: part.into(), status }).await;
    }

    pub async fn coverage(&self, kind: Kind, namespace: &str, coverage: Coverage) {
        self.send(Update::Coverage { kind, namespace: namespace.into(), coverage }).await;
    }
}

/// Names a malformed object, and says what is wrong with it.
pub fn malformed(kind: Kind, json: &[u8], error: &str) -> String {
    let name = crate::facts::identify(kind, json).map_or_else(
        || "with no name".to_owned(),
        |key| {
            if key.namespace.is_empty() { key.name.into() } else { format!("{}/{}", key.namespace, key.name) }
        },
    );
    crate::causes::redact::clean(&format!("skipped {} {name}: {error}", kind.name()))
}
