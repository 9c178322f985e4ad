//! Which subjects to judge again when a topic changes, or when a time comes.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;

use crate::core::facts::Key;
use crate::core::facts::store::Topic;

struct Watcher {
    key: Key,
    topics: Box<[Topic]>,
    wake: Option<Timestamp>,
    judged: bool,
}

#[derive(Default)]
pub struct Index {
    ids: HashMap<Key, u64>,
    watchers: HashMap<u64, Watcher>,
    readers: BTreeSet<(Topic, u64)>,
    timers: BTreeSet<(Timestamp, u64)>,
    next_id: u64,
}

impl Index {
    /// Replaces what `key` waits for. `judged` says that a verdict came of reading it.
    pub fn watch(&mut self, key: &Key, mut topics: Vec<Topic>, wake: Option<Timestamp>, judged: bool) {
        topics.sort_unstable();
        topics.dedup();
        self.next_id += 1;
        let id = *self.ids.entry(key.clone()).or_insert(self.next_id);
        let (old, old_wake, was_judged) =
            self.watchers.remove(&id).map(|it| (it.topics, it.wake, it.judged)).unwrap_or_default();
        for topic in old.iter().filter(|topic| topics.binary_search(topic).is_err()) {
            self.readers.remove(&(*topic, id));
        }
        self.readers.extend(
            topics.iter().filter(|topic| old.binary_search(topic).is_err()).map(|topic| (*topic, id)),
        );
        if let Some(at) = old_wake {
            self.timers.remove(&(at, id));
        }
        self.timers.extend(wake.map(|at| (at, id)));
        if topics.is_empty() {
            self.ids.remove(key);
        } else {
            self.watchers.insert(
                id,
                Watcher { key: key.clone(), topics: topics.into(), wake, judged: judged || was_judged },
            );
        }
    }

    /// False for a subject whose verdict, if it has one, comes from the state file.
    pub fn has_judged(&self, key: &Key) -> bool {
        self.ids.get(key).and_then(|id| self.watchers.get(id)).is_some_and(|watcher| watcher.judged)
    }

    pub fn readers(&self, topic: Topic) -> impl Iterator<Item = &Key> {
        self.readers
            .range((topic, 0)..=(topic, u64::MAX))
            .filter_map(|(_, id)| Some(&self.watchers.get(id)?.key))
    }

    pub fn due(&self, now: Timestamp) -> Vec<Key> {
        let due = self.timers.range(..=(now, u64::MAX));
        due.filter_map(|(_, id)| Some(self.watchers.get(id)?.key.clone())).collect()
    }
}
