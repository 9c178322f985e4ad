//! The facts that are known now, and the topics by which a judgement notices that they changed.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::objects::Objects;
use super::{Key, Kind, Object, Origin, Str, Workload, kinds};
use crate::core::causes::Code;

/// Something that a judgement can read, as a hash. A collision costs only a needless judgement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Topic(u64);

impl Topic {
    fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }

    /// An object, and what was said about it.
    pub fn object(key: &Key) -> Self {
        Self::of((0u8, key))
    }

    pub fn members(kind: Kind, of: &str, namespace: Option<&str>) -> Self {
        Self::of((1u8, kind, of, namespace))
    }

    pub fn coverage(kind: Kind) -> Self {
        Self::of((2u8, kind))
    }

    /// Any object of a kind.
    pub fn all(kind: Kind) -> Self {
        Self::of((9u8, kind))
    }

    pub fn workload(cluster: &str) -> Self {
        Self::of((3u8, cluster))
    }

    /// What was said about any object of a kind in a namespace.
    pub fn notes(kind: Kind, namespace: &str) -> Self {
        Self::of((4u8, kind, namespace))
    }
}

/// How far the stored objects of a kind can be taken for all that exist. Bundles hold these names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coverage {
    /// Nothing has offered this kind: no file held it, or its source is off.
    #[default]
    Unseen,
    Complete,
    /// The API server does not have this kind.
    NotInstalled,
    /// Being listed, or listed once and unreadable now. Verdicts that rest on it stand as they are.
    Stale,
    /// Never read, for this reason.
    Unreadable(String),
}

/// The repeats of one kind of error about one object, folded together.
#[derive(Clone, Debug, PartialEq)]
pub struct ErrorRecord {
    pub code: Option<Code>,
    pub detail: Str,
    pub text: String,
    pub origin: Origin,
    pub first: Option<Timestamp>,
    pub last: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ErrorLog {
    /// At most one for each cause.
    pub errors: Vec<ErrorRecord>,
    pub progressed: Option<Timestamp>,
    /// The first progress since the last success.
    pub first_tried: Option<Timestamp>,
    pub succeeded: Option<Timestamp>,
}

impl ErrorLog {
    /// When anything was last said.
    pub fn latest(&self) -> Option<Timestamp> {
        self.errors.iter().map(|note| note.last).chain([self.progressed, self.succeeded]).max().flatten()
    }
}

#[derive(Default)]
pub struct Store {
    objects: Objects,
    notes: BTreeMap<Key, ErrorLog>,
    /// By kind and namespace, where the empty namespace stands for all. Logs are under `kinds::CONTROLLER`.
    coverage: BTreeMap<(Kind, Str), Coverage>,
    workloads: HashMap<Key, Workload>,
    changed: Vec<Topic>,
    notes_after_sweep: usize,
}

impl Store {
    /// The topics that changed since the last call.
    pub fn take_changes(&mut self) -> Vec<Topic> {
        std::mem::take(&mut self.changed)
    }

    pub fn get(&self, key: &Key) -> Option<&Object> {
        self.objects.get(key)
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Object> {
        self.objects.of_kind(kind)
    }

    pub fn members(&self, kind: Kind, of: &str, namespace: Option<&str>) -> Vec<&Object> {
        self.objects.members(kind, of, namespace)
    }

    pub fn put(&mut self, object: Object) {
        self.remove(&object.key);
        self.touch(&object);
        self.objects.insert(object);
    }

    pub fn remove(&mut self, key: &Key) {
        if let Some(object) = self.objects.remove(key) {
            self.touch(&object);
        }
    }

    fn touch(&mut self, object: &Object) {
        let Key { kind, namespace, .. } = &object.key;
        self.changed.extend([Topic::object(&object.key), Topic::all(*kind)]);
        if let Some(of) = &object.member_of {
            self.changed
                .extend([Some(namespace.as_str()), None].map(|within| Topic::members(*kind, of, within)));
        }
    }

    pub fn coverage(&self, kind: Kind, namespace: &str) -> &Coverage {
        let find = |namespace: &str| self.coverage.get(&(kind, namespace.into()));
        find(namespace).or_else(|| find("")).unwrap_or(&Coverage::Unseen)
    }

    pub fn coverages(&self) -> impl Iterator<Item = (Kind, &str, &Coverage)> {
        self.coverage.iter().map(|((kind, namespace), coverage)| (*kind, namespace.as_str(), coverage))
    }

    pub fn set_coverage(&mut self, kind: Kind, namespace: &str, coverage: Coverage) {
        if self.coverage.insert((kind, namespace.into()), coverage.clone()) != Some(coverage) {
            self.changed.push(Topic::coverage(kind));
        }
    }

    pub fn error_log(&self, key: &Key) -> Option<&ErrorLog> {
        self.notes.get(key)
    }

    /// ErrorLog about objects whose names begin with that of `prefix`, whether or not they still exist.
    pub fn notes_from<'a>(&'a self, prefix: &Key) -> impl Iterator<Item = (&'a Key, &'a ErrorLog)> + use<'a> {
        let prefix = prefix.clone();
        self.notes.range(prefix.clone()..).take_while(move |(key, _)| {
            key.kind == prefix.kind
                && key.namespace == prefix.namespace
                && key.name.starts_with(prefix.name.as_str())
        })
    }

    pub fn notes_mut(&mut self, key: &Key) -> &mut ErrorLog {
        self.changed.push(Topic::object(key));
        if self.get(key).is_none() {
            self.changed.push(Topic::notes(key.kind, &key.namespace));
        }
        self.notes.entry(key.clone()).or_default()
    }

    /// How many more objects have notes than after the last `forget_notes`.
    pub fn notes_since_sweep(&self) -> usize {
        self.notes.len().saturating_sub(self.notes_after_sweep)
    }

    /// Forgets what was said about objects that are gone, oldest first, until `keep` of them are left and none
    /// is from before `cutoff`.
    pub fn forget_notes(&mut self, cutoff: Timestamp, keep: usize) {
        let mut orphans: Vec<_> = (self.notes.iter())
            .filter(|(key, _)| key.kind != kinds::CONTROLLER && self.get(key).is_none())
            .map(|(key, notes)| (notes.latest(), key.clone()))
            .collect();
        orphans.sort();
        let excess = orphans.len().saturating_sub(keep);
        for (index, (last, key)) in orphans.into_iter().enumerate() {
            if index < excess || last < Some(cutoff) {
                self.changed.push(Topic::notes(key.kind, &key.namespace));
                self.notes.remove(&key);
            }
        }
        self.notes_after_sweep = self.notes.len();
    }

    pub fn workload(&self, cluster: &Key) -> Option<&Workload> {
        self.workloads.get(cluster)
    }

    pub fn set_workload(&mut self, cluster: Key, workload: Option<Workload>) {
        self.changed.push(Topic::workload(&cluster.name));
        match workload {
            Some(workload) => self.workloads.insert(cluster, workload),
            None => self.workloads.remove(&cluster),
        };
    }
}
