//! The health of each source, from that of its parts: a source is up while none of them is down.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::Status;
use crate::core::causes::redact;
use crate::core::facts::Str;
use crate::core::report::SourceHealth;

#[derive(Default)]
struct Source {
    parts: BTreeMap<Str, Status>,
    last_success: Option<Timestamp>,
}

#[derive(Default)]
pub struct Health {
    sources: BTreeMap<Str, Source>,
    changed: bool,
}

impl Source {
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
}

impl Health {
    pub fn set(&mut self, name: Str, part: Str, status: Status, now: Timestamp) {
        let source = self.sources.entry(name.clone()).or_default();
        let was_down = !source.errors().is_empty();
        let status = match status {
            Status::Down(error) => Status::Down(redact::clean(&error)),
            other => other,
        };
        if let Status::Down(error) = &status
            && !source.errors().contains(&error.as_str())
        {
            tracing::warn!(source = name.as_str(), "{error}");
        }
        match status {
            Status::Retired => source.parts.remove(&part),
            status => source.parts.insert(part, status),
        };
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
        self.sources
            .values()
            .flat_map(|source| source.parts.values())
            .any(|status| *status == Status::Loading)
    }

    /// Takes what has not loaded by now for down.
    pub fn stop_waiting(&mut self) {
        for status in self.sources.values_mut().flat_map(|source| source.parts.values_mut()) {
            if *status == Status::Loading {
                *status = Status::Down("it has not finished loading".to_owned());
                self.changed = true;
            }
        }
    }

    pub fn take_changed(&mut self) -> Option<Vec<SourceHealth>> {
        let one = |(name, source): (&Str, &Source)| {
            let errors = source.errors();
            let error = (!errors.is_empty()).then(|| errors[..errors.len().min(5)].join("; "));
            SourceHealth { name: name.clone(), up: error.is_none(), error, last_success: source.last_success }
        };
        // One that has yet to answer for the first time is neither up nor down.
        let is_known =
            |(_, source): &(&Str, &Source)| source.last_success.is_some() || !source.errors().is_empty();
        std::mem::take(&mut self.changed).then(|| self.sources.iter().filter(is_known).map(one).collect())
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
