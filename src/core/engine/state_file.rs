//! The memory on disk. `docs/configuration.md` describes the format.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Engine;
use super::memory::Memory;
use crate::core::facts::{Key, Object};
use crate::core::registry::Registry;
use crate::core::report::Subject;
use crate::core::settings::Settings;

const VERSION: u64 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Saved {
    version: u64,
    subjects: Vec<Entry>,
    /// Each platform's stored facts, by their key.
    #[serde(flatten)]
    facts: Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    key: Key,
    memory: Memory,
    /// An open incident, which stands if the next start cannot read the subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    incident: Option<Subject>,
}

impl Default for Saved {
    fn default() -> Self {
        Self { version: VERSION, subjects: Vec::new(), facts: Map::new() }
    }
}

fn later_format(bytes: &[u8]) -> Option<u64> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    Some(serde_json::from_slice::<Header>(bytes).ok()?.version).filter(|version| *version > VERSION)
}

impl Saved {
    /// The error follows the file's name in a sentence.
    pub fn parse(bytes: &[u8], registry: &Registry) -> Result<Self, String> {
        if let Some(version) = later_format(bytes) {
            return Err(format!("is of the later format {version}"));
        }
        match serde_json::from_slice::<Self>(bytes) {
            Ok(saved) if saved.objects(registry, &Settings::default()).is_ok() => Ok(saved),
            _ => Err("is damaged".to_owned()),
        }
    }

    fn objects(&self, registry: &Registry, settings: &Settings) -> serde_json::Result<Vec<Object>> {
        let mut objects = Vec::new();
        for stored in registry.stored_facts() {
            if let Some(saved) = self.facts.get(stored.key) {
                objects.extend((stored.restore)(saved, settings)?);
            }
        }
        Ok(objects)
    }

    /// An empty list stands for all.
    pub fn keep_namespaces(&mut self, namespaces: &[String]) {
        let is_kept =
            |key: &Key| key.kind.resource().is_none() || namespaces.iter().any(|it| key.namespace == it);
        self.subjects.retain(|entry| namespaces.is_empty() || is_kept(&entry.key));
    }

    /// Keeps only the stored facts that belong in a bundle's copy of the state.
    pub fn trim_for_bundle(&mut self, registry: &Registry) {
        self.facts.retain(|key, _| {
            registry.stored_facts().any(|stored| stored.key == key && stored.in_bundle_state)
        });
    }
}

pub struct StateFile {
    path: PathBuf,
}

impl StateFile {
    /// The file and what it held. `None` if it must be left as it is, and so cannot be written either.
    pub fn open(path: &Path, registry: &Registry, now: Timestamp) -> Option<(Self, Saved)> {
        let (file, shown) = (Self { path: path.to_owned() }, path.display());
        let bytes = match std::fs::read(path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Some((file, Saved::default())),
            Err(error) => {
                tracing::warn!(
                    "state file {shown} cannot be read ({error}); memory will not survive a restart"
                );
                return None;
            }
        };
        if let Some(version) = later_format(&bytes) {
            tracing::warn!(
                "state file {shown} is of the later format {version} and is left untouched; memory will not survive a restart"
            );
            return None;
        }
        if let Ok(saved) = Saved::parse(&bytes, registry) {
            return Some((file, saved));
        }
        let aside = path.with_added_extension(format!("unreadable-{}", now.as_millisecond()));
        match std::fs::rename(path, &aside) {
            Ok(()) => {
                tracing::warn!("state file {shown} is damaged; it was set aside as {}", aside.display());
                Some((file, Saved::default()))
            }
            Err(error) => {
                tracing::warn!(
                    "state file {shown} is damaged and cannot be set aside ({error}); memory will not survive a restart"
                );
                None
            }
        }
    }

    /// Writes beside the file and renames, so that a crash leaves the old one or the new one. The fixed name
    /// keeps crashes from littering the folder.
    pub fn write(&self, saved: &Saved) -> Result<()> {
        let attempt = || -> std::io::Result<()> {
            if let Some(folder) = self.path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
                std::fs::create_dir_all(folder)?;
            }
            let draft = self.path.with_added_extension("new");
            let mut file = std::fs::File::create(&draft)?;
            file.write_all(&serde_json::to_vec(saved)?)?;
            file.sync_all()?;
            std::fs::rename(draft, &self.path)
        };
        attempt().with_context(|| format!("state file {} cannot be written", self.path.display()))
    }
}

impl Engine {
    pub fn restore(&mut self, saved: Saved) {
        // `Saved::parse` has refused a file whose facts cannot be read.
        for object in saved.objects(self.registry(), &self.settings).unwrap_or_default() {
            self.put(object);
        }
        for Entry { key, memory, incident } in saved.subjects {
            if let Some(subject) = incident {
                self.publish(&key, subject);
            }
            self.dirty.insert(key.clone());
            self.memories.insert(key, memory);
        }
    }

    pub fn saved(&self) -> Saved {
        let report = super::snapshot(&self.report);
        let entry = |(key, memory): (&Key, &Memory)| Entry {
            key: key.clone(),
            memory: memory.clone(),
            incident: report
                .subjects
                .get(key)
                .map(|it| &it.subject)
                .filter(|it| it.state.is_alarming())
                .cloned(),
        };
        let stored = self.registry().stored_facts();
        let facts =
            stored.filter_map(|stored| Some((stored.key.to_owned(), (stored.save)(&self.store)?))).collect();
        Saved { version: VERSION, facts, subjects: self.memories.iter().map(entry).collect() }
    }
}
