//! The health of each source, from that of its parts: a source is up while none of them is down.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::Status;
use crate::core::causes::redact;
use crate::core::facts::Str;
use crate::core::report::SourceHealth;

const MAX_ERRORS_SHOWN: usize = 5;

#[derive(Default)]
struct Source {
    parts: BTreeMap<Str, Status>,
    /// When all its parts were last up.
    last_success: Option<Timestamp>,
}

impl Source {
    /// The errors of the parts that are down, each once.
    fn errors(&self) -> Vec<&str> {
        let mut errors: Vec<&str> = Vec::new();
        for status in self.parts.values() {
            if let Status::Down(error) = status
                && !errors.contains(&error.as_str())
            {
                errors.push(error);
            }
        }
        errors
    }

    /// `None` for a source that has yet to answer for the first time, which is neither up nor down.
    fn health(&self, name: &Str) -> Option<SourceHealth> {
        let mut errors = self.errors();
        let up = errors.is_empty();
        if up && self.last_success.is_none() {
            return None;
        }
        errors.truncate(MAX_ERRORS_SHOWN);
        let error = if up { None } else { Some(errors.join("; ")) };
        Some(SourceHealth { name: name.clone(), up, error, last_success: self.last_success })
    }
}

#[derive(Default)]
pub struct Health {
    sources: BTreeMap<Str, Source>,
    changed: bool,
}

impl Health {
    /// Sets the status of one part of the source `name`, and logs a new error or a recovery.
    pub fn set(&mut self, name: Str, part: Str, status: Status, now: Timestamp) {
        let source = self.sources.entry(name.clone()).or_default();
        let was_down = !source.errors().is_empty();
        match status {
            Status::Down(error) => {
                let error = redact::clean(&error);
                if !source.errors().contains(&error.as_str()) {
                    tracing::warn!(source = name.as_str(), "{error}");
                }
                source.parts.insert(part, Status::Down(error));
            }
            Status::Loading | Status::Up => {
                source.parts.insert(part, status);
            }
            Status::Retired => {
                source.parts.remove(&part);
            }
        }
        if source.parts.is_empty() {
            self.sources.remove(&name);
        } else if source.parts.values().all(|status| *status == Status::Up) {
            source.last_success = Some(now);
            if was_down {
                tracing::info!(source = name.as_str(), "the source is up again");
            }
        }
        self.changed = true;
    }

    pub fn is_loading(&self) -> bool {
        let mut parts = self.sources.values().flat_map(|source| source.parts.values());
        parts.any(|status| *status == Status::Loading)
    }

    /// Marks the parts that are still loading as down.
    pub fn stop_waiting(&mut self) {
        for status in self.sources.values_mut().flat_map(|source| source.parts.values_mut()) {
            if *status == Status::Loading {
                *status = Status::Down("it has not finished loading".to_owned());
                self.changed = true;
            }
        }
    }

    /// The health of all sources, if any status has been set since the last call.
    pub fn take_changed(&mut self) -> Option<Vec<SourceHealth>> {
        if !std::mem::take(&mut self.changed) {
            return None;
        }
        Some(self.sources.iter().filter_map(|(name, source)| source.health(name)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_listed_from_its_first_answer_and_a_new_part_does_not_hide_it() {
        let mut health = Health::default();
        let mut after = |part: &str, status| {
            health.set("logs".into(), part.into(), status, Timestamp::UNIX_EPOCH);
            health.take_changed().unwrap().iter().map(|source| source.up).collect::<Vec<_>>()
        };
        assert!(after("one", Status::Loading).is_empty());
        assert_eq!(after("one", Status::Up), [true]);
        assert_eq!(after("two", Status::Loading), [true]);
        assert_eq!(after("two", Status::Down("refused".into())), [false]);
    }
}
