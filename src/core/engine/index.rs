//! Which subjects to judge again when a topic changes, or when a time comes.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;

use crate::core::facts::Key;
use crate::core::facts::store::Topic;

/// Stands for a subject's key, which is several times larger, in each entry of the index.
type WatcherId = u32;

/// What one subject waits for.
struct Watcher {
    key: Key,
    /// Sorted, and each once.
    topics: Box<[Topic]>,
    wake: Option<Timestamp>,
    /// This process has published a verdict of its own on the subject.
    judged: bool,
}

#[derive(Default)]
pub struct Index {
    ids: HashMap<Key, WatcherId>,
    watchers: HashMap<WatcherId, Watcher>,
    readers: BTreeSet<(Topic, WatcherId)>,
    timers: BTreeSet<(Timestamp, WatcherId)>,
    /// The ids of watchers that have left. With those in use, they make up all from 0.
    free_ids: Vec<WatcherId>,
}

impl Index {
    /// Replaces what `key` waits for, after a judgement that gave no verdict. With no topics, it leaves the index.
    pub fn watch(&mut self, key: &Key, topics: Vec<Topic>) {
        self.replace(key, topics, None, false);
    }

    /// Replaces what `key` waits for, after a judgement whose verdict is published.
    pub fn watch_judged(&mut self, key: &Key, topics: Vec<Topic>, wake: Option<Timestamp>) {
        self.replace(key, topics, wake, true);
    }

    fn replace(&mut self, key: &Key, mut topics: Vec<Topic>, wake: Option<Timestamp>, judged: bool) {
        topics.sort_unstable();
        topics.dedup();
        let id = *self
            .ids
            .entry(key.clone())
            .or_insert_with(|| self.free_ids.pop().unwrap_or(self.watchers.len() as WatcherId));
        let (old_topics, old_wake, was_judged) = match self.watchers.remove(&id) {
            Some(old) => (old.topics, old.wake, old.judged),
            None => (Box::default(), None, false),
        };

        for topic in missing_from(&topics, &old_topics) {
            self.readers.remove(&(topic, id));
        }
        for topic in missing_from(&old_topics, &topics) {
            self.readers.insert((topic, id));
        }
        if let Some(time) = old_wake {
            self.timers.remove(&(time, id));
        }
        if let Some(time) = wake {
            self.timers.insert((time, id));
        }

        if topics.is_empty() {
            self.ids.remove(key);
            self.free_ids.push(id);
        } else {
            let watcher =
                Watcher { key: key.clone(), topics: topics.into(), wake, judged: judged || was_judged };
            self.watchers.insert(id, watcher);
        }
    }

    /// False for a subject whose verdict, if it has one, comes from the state file.
    pub fn has_judged(&self, key: &Key) -> bool {
        self.ids.get(key).and_then(|id| self.watchers.get(id)).is_some_and(|watcher| watcher.judged)
    }

    /// The subjects whose last judgement read this topic.
    pub fn readers(&self, topic: Topic) -> impl Iterator<Item = &Key> {
        let entries = self.readers.range((topic, WatcherId::MIN)..=(topic, WatcherId::MAX));
        entries.filter_map(|(_, id)| self.key_of(*id))
    }

    /// The subjects whose time to be judged again has come.
    pub fn due(&self, now: Timestamp) -> Vec<Key> {
        let entries = self.timers.range(..=(now, WatcherId::MAX));
        entries.filter_map(|(_, id)| self.key_of(*id)).cloned().collect()
    }

    fn key_of(&self, id: WatcherId) -> Option<&Key> {
        self.watchers.get(&id).map(|watcher| &watcher.key)
    }
}

/// Those of `topics` that the list `sorted` lacks.
fn missing_from(sorted: &[Topic], topics: &[Topic]) -> impl Iterator<Item = Topic> {
    topics.iter().copied().filter(|topic| sorted.binary_search(topic).is_err())
}
