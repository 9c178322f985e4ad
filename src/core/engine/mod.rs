//! Holds the facts and the memory, judges again what changed, and publishes the report.
//!
//! Nothing here but `state_file` does I/O or reads a clock.

pub mod diagnosis;
pub mod fleet;
pub mod health;
pub mod index;
#[cfg(test)]
mod inspect;
pub mod memory;
pub mod notes;
pub mod settings;
pub mod state_file;
mod update;
pub mod verdict;

pub use update::{Status, Update};

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, RwLock, RwLockWriteGuard};

use jiff::Timestamp;

use super::causes::{Catalogue, Code};
use super::facts::store::{Coverage, Store};
use super::facts::{Fact, Key, Kind, Object};
use super::judgement::{EvidenceRequest, EvidenceRequests, Root, View, WorkloadRequest};
use super::registry::Registry;
use super::report::{Published, Report, State, Subject};
use super::settings::{Mode, Settings};
use health::Health;
use index::Index;
use memory::Memory;

pub type SharedReport = Arc<RwLock<Report>>;

/// A copy that shares its subjects, so that no reader holds the lock for long.
pub fn snapshot(report: &SharedReport) -> Report {
    report.read().unwrap_or_else(|poisoned| poisoned.into_inner()).clone()
}

pub struct Engine {
    catalogue: Arc<Catalogue>,
    settings: Settings,

    store: Store,
    health: Health,
    index: Index,
    dirty: BTreeSet<Key>,
    memories: BTreeMap<Key, Memory>,
    wants: BTreeMap<Key, Vec<EvidenceRequest>>,
    /// Subjects that want something which has not been tried yet.
    waiting: BTreeSet<Key>,
    /// Whether anything other than an ordinary object changed.
    fleet_changed: bool,
    wants_changed: bool,
    memory_changed: bool,
    report: SharedReport,
}

impl Engine {
    pub fn new(settings: Settings, catalogue: Arc<Catalogue>) -> Self {
        Self {
            catalogue,
            settings,

            store: Store::default(),
            health: Health::default(),
            index: Index::default(),
            dirty: BTreeSet::new(),
            memories: BTreeMap::new(),
            wants: BTreeMap::new(),
            waiting: BTreeSet::new(),
            fleet_changed: true,
            wants_changed: false,
            memory_changed: false,
            report: SharedReport::default(),
        }
    }

    pub fn report(&self) -> SharedReport {
        self.report.clone()
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn registry(&self) -> &'static Registry {
        self.catalogue.registry()
    }

    fn published(&self) -> RwLockWriteGuard<'_, Report> {
        self.report.write().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn apply(&mut self, update: Update, now: Timestamp) {
        match update {
            Update::Facts(facts) => {
                for fact in facts {
                    match fact {
                        Fact::Object(object) => self.put(*object),
                        Fact::Occurrence(remark) => {
                            notes::fold(&mut self.store, &self.catalogue, remark, now)
                        }
                    }
                }
            }
            Update::Gone(key) => self.remove(&key),
            Update::Listed { kind, namespace, keys } => self.keep_only(kind, &namespace, &keys),
            Update::Coverage { kind, namespace, coverage } => {
                self.store.set_coverage(kind, &namespace, coverage)
            }
            Update::Health { source, part, status } => self.health.set(source, part, status, now),
            Update::Workload { cluster, mut workload } => {
                if let Some(earlier) = self.store.workload(&cluster).filter(|_| workload.error.is_some()) {
                    (workload.objects, workload.occurrences) =
                        (earlier.objects.clone(), earlier.occurrences.clone());
                }
                if self.settings.mode != Mode::Live
                    || self.wants.values().flatten().any(|it| is_for_workload(it, &cluster))
                {
                    self.store.set_workload(cluster, Some(workload));
                }
            }
        }
        for topic in self.store.take_changes() {
            self.dirty.extend(self.index.readers(topic).cloned());
        }
    }

    fn put(&mut self, object: Object) {
        if let Some(root) = object.key.kind.spec().implies {
            self.put(Object::marker(Key::new(root, "", ""), None));
        }
        let earlier = self.store.get(&object.key);
        if earlier.is_none()
            && self
                .catalogue
                .registry()
                .root(object.key.kind)
                .is_some_and(|(_, root)| (root.may_be_subject)(&object))
        {
            self.dirty.insert(object.key.clone());
        }
        if earlier != Some(&object) {
            self.publish_fact(&object.key, Some(&object));
            self.store.put(object);
        }
    }

    fn remove(&mut self, key: &Key) {
        self.publish_fact(key, None);
        self.store.remove(key);
    }

    /// After a fresh list: what it did not hold was deleted while nobody watched.
    fn keep_only(&mut self, kind: Kind, namespace: &str, keys: &HashSet<Key>) {
        let within = |key: &&Key| namespace.is_empty() || key.namespace == namespace;
        let stored = self.store.of_kind(kind).map(|object| &object.key).filter(within);
        for key in stored.filter(|key| !keys.contains(key)).cloned().collect::<Vec<_>>() {
            self.remove(&key);
        }
    }

    /// Judges every subject whose facts changed or whose time has come.
    pub fn judge(&mut self, now: Timestamp) {
        self.dirty.extend(self.index.due(now));
        for key in std::mem::take(&mut self.dirty) {
            self.judge_one(&key, now);
        }
        if std::mem::take(&mut self.fleet_changed) {
            let samples = Arc::new(self.fleet_samples(now));
            self.published().samples = samples;
        }
        if let Some(sources) = self.health.take_changed() {
            self.published().sources = sources;
        }
    }

    fn judge_one(&mut self, key: &Key, now: Timestamp) {
        let Some((platform, Root { assess, .. })) = self.catalogue.registry().root(key.kind) else { return };
        let remembered = self.memories.get(key);
        let earlier = self.published().subjects.get(key).cloned();
        let mut view = View::new(&self.store, &self.catalogue, &self.settings, now);
        let listed =
            matches!(view.coverage(key.kind, &key.namespace), Coverage::Complete | Coverage::NotInstalled);
        let root = view.get(key);
        let mut memory =
            remembered.filter(|it| root.is_none_or(|root| it.is_about(root))).cloned().unwrap_or_default();
        view.was_ready = memory.was_ready;
        view.earlier = earlier.as_ref().map(|published| &published.subject);
        view.recalled = memory.last_cause();
        let assessment = root.and_then(|root| assess(&view, root));
        let verdict = assessment.map(|it| verdict::reach(&view, platform, it, &mut memory));
        let reads = view.into_reads();

        let newly_unreadable = reads.unreadable && !memory.partly_read;
        memory.partly_read = reads.unreadable;
        let restored_incident =
            !self.index.has_judged(key) && earlier.as_ref().is_some_and(|it| it.subject.state.is_alarming());
        let known = earlier.is_some() || remembered.is_some();
        let blind = match verdict {
            Some(_) => reads.stale || newly_unreadable && restored_incident,
            None => root.is_none() && !listed && known,
        };
        if blind {
            self.index.watch(key, reads.topics, None, false);
            if let (Some(verdict), None) = (verdict, earlier) {
                self.publish(key, Subject { identity: verdict.subject.identity, ..Subject::default() });
            }
            return;
        }
        let Some(verdict) = verdict else {
            self.index.watch(key, if root.is_some() { reads.topics } else { Vec::new() }, None, false);
            self.memory_changed |= self.memories.remove(key).is_some();
            self.set_wants(key, Vec::new(), false);
            self.published().subjects.remove(key);
            return;
        };
        self.index.watch(key, reads.topics, reads.wake, true);
        self.memory_changed |= remembered != Some(&memory);
        self.memories.insert(key.clone(), memory);
        self.set_wants(key, verdict.wants, verdict.waiting);
        let fresh = Published::new(verdict.subject, self.settings.message_label);
        if earlier.as_deref() != Some(&fresh) {
            let was = earlier.map(|it| (it.subject.state, it.subject.cause.as_ref().map(|cause| cause.code)));
            self.memory_changed |=
                fresh.subject.state.is_alarming() || was.as_ref().is_some_and(|was| was.0.is_alarming());
            self.log_change(was, &fresh.subject);
            self.published().subjects.insert(key.clone(), Arc::new(fresh));
        }
    }

    fn log_change(&self, was: Option<(State, Option<Code>)>, subject: &Subject) {
        let cause = subject.cause.as_ref().map(|cause| cause.code);
        let alarming =
            subject.state.is_alarming() || was.as_ref().is_some_and(|(state, _)| state.is_alarming());
        if alarming && was != Some((subject.state, cause)) && self.published().loaded {
            let (platform, stage) = (subject.identity.platform.as_str(), subject.stage.as_deref());
            let (name, state) = (subject.identity.title(), subject.state.as_str());
            tracing::info!(
                platform,
                subject = name,
                state,
                stage,
                cause = cause.map(Code::as_str),
                "verdict changed"
            );
        }
    }

    fn publish(&mut self, key: &Key, subject: Subject) {
        let published = Arc::new(Published::new(subject, self.settings.message_label));
        self.published().subjects.insert(key.clone(), published);
    }

    fn set_wants(&mut self, key: &Key, wants: Vec<EvidenceRequest>, waiting: bool) {
        let earlier = self.wants.remove(key).unwrap_or_default();
        self.wants_changed |= earlier != wants;
        for want in earlier {
            let Some(WorkloadRequest { cluster, .. }) = want.get() else { continue };
            if !wants.iter().any(|want| is_for_workload(want, cluster)) {
                self.store.set_workload(cluster.clone(), None);
            }
        }
        if !wants.is_empty() {
            self.wants.insert(key.clone(), wants);
        }
        if waiting {
            self.waiting.insert(key.clone());
        } else {
            self.waiting.remove(key);
        }
    }

    /// All that is requested, if that has changed since the last call.
    pub fn take_requests(&mut self) -> Option<EvidenceRequests> {
        if std::mem::take(&mut self.wants_changed) { Some(self.wants()) } else { None }
    }

    /// Whether a source has yet to load or fail.
    pub fn is_loading(&self) -> bool {
        self.health.is_loading()
    }

    /// Takes the sources that have not loaded by now for down.
    pub fn stop_waiting_for_sources(&mut self) {
        self.health.stop_waiting();
    }

    /// Whether a verdict waits for evidence that has not been tried yet.
    pub fn awaits_evidence(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn mark_loaded(&mut self) {
        self.published().loaded = true;
    }

    /// Forgets the old errors of objects that are gone.
    pub fn sweep(&mut self, now: Timestamp) {
        notes::sweep(&mut self.store, now);
    }

    /// Whether the state file is out of date.
    pub fn has_unsaved_memory(&self) -> bool {
        self.memory_changed
    }

    pub fn mark_memory_saved(&mut self) {
        self.memory_changed = false;
    }

    fn wants(&self) -> EvidenceRequests {
        EvidenceRequests(self.wants.values().flatten().cloned().collect())
    }

    /// The verdicts on a fixed set of facts.
    pub fn judge_once(mut self, updates: Vec<Update>, now: Timestamp) -> Report {
        updates.into_iter().for_each(|update| self.apply(update, now));
        self.judge(now);
        Report { loaded: true, ..snapshot(&self.report) }
    }
}

fn is_for_workload(request: &EvidenceRequest, cluster: &Key) -> bool {
    request.get::<WorkloadRequest>().is_some_and(|request| request.cluster == *cluster)
}
