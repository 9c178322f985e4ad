//! The facts that are known now, and the topics by which a judgement notices that they changed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::objects::Objects;
use super::{Key, Kind, Object, ObjectRef, Origin, Str, Workload, kinds, times};
use crate::core::causes::Code;

/// Something that a judgement can read, as a hash. A collision costs only a needless judgement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Topic(u32);

/// What a [`Topic`] is the hash of.
#[derive(Hash)]
enum TopicName<'a> {
    Object(&'a Key),
    Members(Kind, &'a str, Option<&'a str>),
    Coverage(Kind),
    All(Kind),
    Workload(&'a str),
    OrphanedErrors(Kind, &'a str, &'a str),
    KnownAs(Kind, &'a str),
    KindNamed(&'a str),
    OwnedBy(&'a ObjectRef, &'a str),
    DiscoveredMembers(&'a str, &'a str),
}

impl Topic {
    fn named(name: TopicName) -> Self {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        Self(hasher.finish() as u32)
    }

    /// An object, and its error log.
    pub fn object(key: &Key) -> Self {
        Self::named(TopicName::Object(key))
    }

    pub fn members(kind: Kind, of: &str, namespace: Option<&str>) -> Self {
        Self::named(TopicName::Members(kind, of, namespace))
    }

    pub fn coverage(kind: Kind) -> Self {
        Self::named(TopicName::Coverage(kind))
    }

    /// The coverage of any kind of this name, including one that has yet to be registered.
    pub fn kind_named(name: &str) -> Self {
        Self::named(TopicName::KindNamed(name))
    }

    /// The objects in a namespace that name this owner.
    pub fn owned_by(owner: &ObjectRef, namespace: &str) -> Self {
        Self::named(TopicName::OwnedBy(owner, namespace))
    }

    /// The members of `of` in a namespace, of all kinds that were registered at run time.
    pub fn discovered_members(of: &str, namespace: &str) -> Self {
        Self::named(TopicName::DiscoveredMembers(of, namespace))
    }

    /// Any object of a kind.
    pub fn all(kind: Kind) -> Self {
        Self::named(TopicName::All(kind))
    }

    /// What was read from inside the workload clusters of this name.
    pub fn workload(cluster: &str) -> Self {
        Self::named(TopicName::Workload(cluster))
    }

    /// The objects of a kind that have this alias.
    pub fn known_as(kind: Kind, alias: &str) -> Self {
        Self::named(TopicName::KnownAs(kind, alias))
    }

    /// The error logs of objects that are not in the store, and whose names begin as that of `prefix` does up to its
    /// last dash.
    pub fn orphaned_errors(prefix: &Key) -> Self {
        let end = prefix.name.rfind('-').unwrap_or(0);
        Self::named(TopicName::OrphanedErrors(prefix.kind, &prefix.namespace, &prefix.name[..end]))
    }

    /// Each topic of [`Topic::orphaned_errors`] that takes in this key.
    fn covering_orphan(key: &Key) -> impl Iterator<Item = Self> {
        let ends = key.name.match_indices('-').map(|(dash, _)| dash).chain([0]);
        ends.map(|end| Self::named(TopicName::OrphanedErrors(key.kind, &key.namespace, &key.name[..end])))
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
    /// `None` for errors that match no cause of the catalogue.
    pub code: Option<Code>,
    pub detail: Str,
    /// The text of the latest repeat.
    pub text: String,
    pub origin: Origin,
    pub first: Option<Timestamp>,
    pub last: Option<Timestamp>,
    /// When its unbroken run began: it has come back since then with no success, and no gap longer than a retry.
    pub failing_since: Option<Timestamp>,
    /// The start and end of the last few runs before that one. A repeat that arrives late may join them up.
    pub earlier_runs: Vec<(Timestamp, Timestamp)>,
}

/// What Events and logs have said about one object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ErrorLog {
    /// The errors since the last success, with one record for each known cause, and the last few unknown ones.
    pub errors: Vec<ErrorRecord>,
    /// When a step last worked.
    pub progressed: Option<Timestamp>,
    /// When a step first worked since the last success.
    pub first_tried: Option<Timestamp>,
    /// When a whole reconcile last worked.
    pub succeeded: Option<Timestamp>,
}

impl ErrorLog {
    /// The time of the latest error, progress or success.
    pub fn latest(&self) -> Option<Timestamp> {
        let last_error = self.errors.iter().filter_map(|error| error.last).max();
        times::latest(last_error, times::latest(self.progressed, self.succeeded))
    }
}

#[derive(Default)]
pub struct Store {
    objects: Objects,
    /// The keys of objects, under each of their [`lookup_topics`].
    lookups: BTreeSet<(Topic, Key)>,
    /// An error log can come before its object, and outlive it.
    error_logs: BTreeMap<Key, ErrorLog>,
    /// By kind and namespace, where the empty namespace stands for all. Logs are under `kinds::CONTROLLER`.
    coverage: BTreeMap<(Kind, Str), Coverage>,
    workloads: HashMap<Key, Workload>,
    changed: Vec<Topic>,
    /// How many error logs the last call of [`Store::forget_orphaned_errors`] left.
    error_logs_after_sweep: usize,
}

/// The topics under which a judgement finds an object, beside its key and the subject that it is a member of.
fn lookup_topics(object: &Object) -> Vec<Topic> {
    let Key { kind, namespace, .. } = &object.key;
    let mut topics: Vec<_> = object.owners().iter().map(|owner| Topic::owned_by(owner, namespace)).collect();
    topics.extend(object.aliases().iter().map(|alias| Topic::known_as(*kind, alias)));
    if kind.is_discovered()
        && let Some(of) = &object.member_of
    {
        topics.push(Topic::discovered_members(of, namespace));
    }
    topics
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

    pub fn owned_by(&self, owner: &ObjectRef, namespace: &str) -> Vec<&Object> {
        let candidates = self.filed_under(Topic::owned_by(owner, namespace));
        candidates
            .filter(|object| object.key.namespace == namespace && object.owners().contains(owner))
            .collect()
    }

    pub fn discovered_members(&self, of: &str, namespace: &str) -> Vec<&Object> {
        let candidates = self.filed_under(Topic::discovered_members(of, namespace));
        candidates
            .filter(|object| object.key.namespace == namespace && object.member_of.as_deref() == Some(of))
            .collect()
    }

    pub fn known_as(&self, kind: Kind, alias: &str) -> Vec<&Object> {
        let candidates = self.filed_under(Topic::known_as(kind, alias));
        candidates
            .filter(|object| object.key.kind == kind && object.aliases().contains(&alias.into()))
            .collect()
    }

    /// A topic is a hash, so the caller must check that each of these objects is one that it asked for.
    fn filed_under(&self, topic: Topic) -> impl Iterator<Item = &Object> {
        let from_first = self.lookups.range((topic, Key::new(Kind::FIRST, "", ""))..);
        from_first.take_while(move |(under, _)| *under == topic).filter_map(|(_, key)| self.get(key))
    }

    pub fn put(&mut self, object: Object) {
        self.remove(&object.key);
        self.mark_changed(&object);
        for topic in lookup_topics(&object) {
            self.changed.push(topic);
            self.lookups.insert((topic, object.key.clone()));
        }
        self.objects.insert(object);
    }

    pub fn remove(&mut self, key: &Key) {
        let Some(object) = self.objects.remove(key) else { return };
        self.mark_changed(&object);
        for topic in lookup_topics(&object) {
            self.changed.push(topic);
            self.lookups.remove(&(topic, key.clone()));
        }
    }

    fn mark_changed(&mut self, object: &Object) {
        let Key { kind, namespace, .. } = &object.key;
        self.changed.extend([Topic::object(&object.key), Topic::all(*kind)]);
        if let Some(of) = &object.member_of {
            self.changed.push(Topic::members(*kind, of, Some(namespace)));
            self.changed.push(Topic::members(*kind, of, None));
        }
    }

    /// The coverage of a kind in this namespace, or else in all namespaces.
    pub fn coverage(&self, kind: Kind, namespace: &str) -> &Coverage {
        let find = |namespace: &str| self.coverage.get(&(kind, namespace.into()));
        find(namespace).or_else(|| find("")).unwrap_or(&Coverage::Unseen)
    }

    pub fn coverages(&self) -> impl Iterator<Item = (Kind, &str, &Coverage)> {
        self.coverage.iter().map(|((kind, namespace), coverage)| (*kind, namespace.as_str(), coverage))
    }

    pub fn set_coverage(&mut self, kind: Kind, namespace: &str, coverage: Coverage) {
        let earlier = self.coverage.insert((kind, namespace.into()), coverage.clone());
        if earlier != Some(coverage) {
            self.changed.extend([Topic::coverage(kind), Topic::kind_named(kind.name())]);
        }
    }

    pub fn error_log(&self, key: &Key) -> Option<&ErrorLog> {
        self.error_logs.get(key)
    }

    /// The error logs of objects whose names begin with that of `prefix`, whether or not the objects still exist.
    pub fn error_logs_by_prefix<'a>(
        &'a self,
        prefix: &Key,
    ) -> impl Iterator<Item = (&'a Key, &'a ErrorLog)> + use<'a> {
        let prefix = prefix.clone();
        self.error_logs.range(prefix.clone()..).take_while(move |(key, _)| {
            key.kind == prefix.kind
                && key.namespace == prefix.namespace
                && key.name.starts_with(prefix.name.as_str())
        })
    }

    /// The object's error log, which is made if there is none, and counts as changed.
    pub fn error_log_mut(&mut self, key: &Key) -> &mut ErrorLog {
        self.changed.push(Topic::object(key));
        if self.get(key).is_none() {
            self.changed.extend(Topic::covering_orphan(key));
        }
        self.error_logs.entry(key.clone()).or_default()
    }

    /// How many error logs have been added since the last call of [`Store::forget_orphaned_errors`].
    pub fn error_logs_since_sweep(&self) -> usize {
        self.error_logs.len().saturating_sub(self.error_logs_after_sweep)
    }

    /// Forgets the error logs of objects that are gone, oldest first, until at most `keep` of them are left and none
    /// is from before `cutoff`. A log that has no time is always forgotten.
    pub fn forget_orphaned_errors(&mut self, cutoff: Timestamp, keep: usize) {
        // A controller's log is filed under a key that never has an object.
        let is_orphan = |key: &Key| key.kind != kinds::CONTROLLER && self.get(key).is_none();
        let orphans = self.error_logs.iter().filter(|(key, _)| is_orphan(key));
        let mut orphans: Vec<_> = orphans.map(|(key, log)| (log.latest(), key.clone())).collect();
        // Logs with no time sort first, as the oldest.
        orphans.sort();
        let excess = orphans.len().saturating_sub(keep);
        for (index, (latest, key)) in orphans.into_iter().enumerate() {
            if index < excess || latest.is_none_or(|latest| latest < cutoff) {
                self.changed.extend(Topic::covering_orphan(&key));
                self.error_logs.remove(&key);
            }
        }
        self.error_logs_after_sweep = self.error_logs.len();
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
