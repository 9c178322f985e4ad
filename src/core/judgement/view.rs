//! A judgement's window on the facts. It records what was read, so that the engine knows when to judge again.

use std::cell::RefCell;
use std::time::Duration;

use jiff::Timestamp;

use super::Evidence;
use crate::core::causes::Catalogue;
use crate::core::facts::store::{Coverage, ErrorLog, Store, Topic};
use crate::core::facts::{Key, Kind, Object, Str, Workload};
use crate::core::report::Subject;
use crate::core::settings::Settings;

#[derive(Debug, Default)]
pub struct Reads {
    pub topics: Vec<Topic>,
    pub wake: Option<Timestamp>,
    /// Some of the subject's own objects are out of date.
    pub stale: bool,
    /// Some of them have never been read.
    pub unreadable: bool,
}

pub struct View<'a> {
    store: &'a Store,
    pub catalogue: &'a Catalogue,
    pub settings: &'a Settings,
    pub now: Timestamp,
    /// The engine has seen this subject ready.
    pub was_ready: bool,
    /// The stage and the cause of its last verdict.
    pub recalled: Option<(Str, Evidence)>,
    /// The verdict that was published last.
    pub earlier: Option<&'a Subject>,
    reads: RefCell<Reads>,
}

impl<'a> View<'a> {
    pub fn new(store: &'a Store, catalogue: &'a Catalogue, settings: &'a Settings, now: Timestamp) -> Self {
        Self {
            store,
            catalogue,
            settings,
            now,
            was_ready: false,
            earlier: None,
            recalled: None,
            reads: RefCell::default(),
        }
    }

    pub fn into_reads(self) -> Reads {
        self.reads.into_inner()
    }

    fn read(&self, topic: Topic) {
        self.reads.borrow_mut().topics.push(topic);
    }

    /// Whether `wait` has gone by since `start`. If not, the subject is judged again when it has.
    pub fn has_passed(&self, start: Timestamp, wait: Duration) -> bool {
        let Ok(moment) = start.checked_add(wait) else { return false };
        if moment > self.now {
            let wake = &mut self.reads.borrow_mut().wake;
            *wake = Some(wake.map_or(moment, |earlier| earlier.min(moment)));
        }
        moment <= self.now
    }

    pub fn get(&self, key: &Key) -> Option<&'a Object> {
        self.read(Topic::object(key));
        self.store.get(key)
    }

    /// In the order of their names. With no namespace, from all.
    pub fn members(&self, kind: Kind, of: &str, namespace: Option<&str>) -> Vec<&'a Object> {
        self.read(Topic::members(kind, of, namespace));
        self.store.members(kind, of, namespace)
    }

    /// The subject is then judged again at every change to the kind, so this is for kinds that have few objects.
    pub fn all(&self, kind: Kind) -> Vec<&'a Object> {
        self.read(Topic::all(kind));
        self.store.of_kind(kind).collect()
    }

    pub fn error_log(&self, key: &Key) -> Option<&'a ErrorLog> {
        self.read(Topic::object(key));
        self.store.error_log(key)
    }

    /// ErrorLog about objects that are gone and whose names begin with that of `prefix`.
    pub fn orphaned_errors(&self, prefix: &Key) -> Vec<(&'a Key, &'a ErrorLog)> {
        self.read(Topic::notes(prefix.kind, &prefix.namespace));
        self.store.notes_from(prefix).filter(|(key, _)| self.get(key).is_none()).collect()
    }

    /// For evidence whose loss does not put the verdict in doubt.
    pub fn coverage(&self, kind: Kind, namespace: &str) -> &'a Coverage {
        self.read(Topic::coverage(kind));
        self.store.coverage(kind, namespace)
    }

    /// For the subject's own objects: while they are stale, its verdict stands as it was.
    pub fn rely_on(&self, kind: Kind, namespace: &str) -> &'a Coverage {
        let coverage = self.coverage(kind, namespace);
        let mut reads = self.reads.borrow_mut();
        reads.stale |= *coverage == Coverage::Stale;
        reads.unreadable |= matches!(coverage, Coverage::Unreadable(_));
        coverage
    }

    /// What the earlier verdict rests on cannot be read, so it stands.
    pub fn keep_verdict(&self) {
        self.reads.borrow_mut().stale = true;
    }

    /// Saved files give only the cluster's name, which will do if no other cluster has it.
    pub fn workload(&self, cluster: &Key) -> Option<&'a Workload> {
        self.read(Topic::workload(&cluster.name));
        self.store.workload(cluster).or_else(|| {
            let saved = self.store.workload(&Key::new(cluster.kind, "", &cluster.name))?;
            let namesakes = self.store.of_kind(cluster.kind).filter(|other| other.key.name == cluster.name);
            (namesakes.count() == 1).then_some(saved)
        })
    }
}
