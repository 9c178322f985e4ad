//! What tests may see of the engine's bookkeeping.

use jiff::Timestamp;

use super::Engine;
use crate::core::facts::Key;

impl Engine {
    /// The subjects whose facts have changed since they were judged.
    pub fn subjects_to_judge(&self) -> impl Iterator<Item = &Key> {
        self.dirty.iter()
    }

    /// The subjects that wait for a moment which has come by `now`.
    pub fn subjects_due(&self, now: Timestamp) -> Vec<Key> {
        self.index.due(now)
    }

    pub fn remembers_nothing(&self) -> bool {
        self.memories.is_empty()
    }
}
