//! Stores what the sources send, and marks the subjects that must be judged again because of it.

use std::collections::HashSet;

use jiff::Timestamp;

use super::{Engine, Update, error_log};
use crate::core::facts::{Fact, Key, Kind, Object, Workload};
use crate::core::settings::Mode;

impl Engine {
    pub fn apply(&mut self, update: Update, now: Timestamp) {
        match update {
            Update::Facts(facts) => {
                for fact in facts {
                    self.add_fact(fact, now);
                }
            }
            Update::Gone(key) => self.remove_object(&key),
            Update::Listed { kind, namespace, keys } => self.remove_unlisted(kind, &namespace, &keys),
            Update::Coverage { kind, namespace, coverage } => {
                self.fleet_changed |= *self.store.coverage(kind, &namespace) != coverage;
                self.store.set_coverage(kind, &namespace, coverage);
            }
            Update::Health { source, part, status } => self.health.set(source, part, status, now),
            Update::SavedFiles { skipped } => {
                self.change_report(|report| report.skipped_in_files = Some(skipped))
            }
            Update::Workload { cluster, workload } => self.put_workload(cluster, workload),
        }
        for topic in self.store.take_changes() {
            self.dirty.extend(self.index.readers(topic).cloned());
            self.surveys.notice_change(topic);
        }
    }

    fn add_fact(&mut self, fact: Fact, now: Timestamp) {
        match fact {
            Fact::Object(object) => self.put_object(*object),
            Fact::Occurrence(occurrence) => {
                error_log::record(&mut self.store, &self.catalogue, occurrence, now)
            }
        }
    }

    pub(super) fn put_object(&mut self, object: Object) {
        if let Some(implied_kind) = object.key.kind.spec().implies {
            self.put_object(Object::marker(Key::new(implied_kind, "", ""), None));
        }
        let stored = self.store.get(&object.key);
        // A new subject has read nothing yet, so no change in the store would mark it.
        if stored.is_none() && self.may_be_subject(&object) {
            self.dirty.insert(object.key.clone());
        }
        if stored.is_none()
            && let Some(parent) = self.registry().parents().find(|parent| parent.kind == object.key.kind)
        {
            self.dirty.insert(Key { kind: parent.makes, ..object.key.clone() });
        }
        if stored != Some(&object) {
            self.object_changed(&object.key, Some(&object));
            self.store.put(object);
        }
    }

    fn may_be_subject(&self, object: &Object) -> bool {
        self.registry().root(object.key.kind).is_some_and(|(_, root)| (root.may_be_subject)(object))
    }

    fn remove_object(&mut self, key: &Key) {
        self.object_changed(key, None);
        self.store.remove(key);
    }

    /// Removes the objects that a fresh list lacks, which were deleted while nobody watched. An empty namespace
    /// stands for all.
    fn remove_unlisted(&mut self, kind: Kind, namespace: &str, listed: &HashSet<Key>) {
        let unlisted: Vec<Key> = self
            .store
            .of_kind(kind)
            .map(|object| &object.key)
            .filter(|key| namespace.is_empty() || key.namespace == namespace)
            .filter(|key| !listed.contains(key))
            .cloned()
            .collect();
        for key in unlisted {
            self.remove_object(&key);
        }
    }

    fn put_workload(&mut self, cluster: Key, mut workload: Workload) {
        // A live source may answer after the request has ended, and nothing would then remove its answer.
        if self.settings.mode == Mode::Live && !self.requests.include_workload(&cluster) {
            return;
        }
        // A read that failed leaves the objects of the last one that worked.
        if workload.error.is_some()
            && let Some(stored) = self.store.workload(&cluster)
        {
            workload.objects = stored.objects.clone();
            workload.occurrences = stored.occurrences.clone();
        }
        self.store.set_workload(cluster, Some(workload));
    }
}
