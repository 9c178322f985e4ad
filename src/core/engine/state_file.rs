//! The memory on disk. `docs/configuration.md` describes the format.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::memory::Memory;
use super::{Engine, snapshot};
use crate::core::facts::{Key, Object};
use crate::core::registry::Registry;
use crate::core::report::Subject;
use crate::core::settings::Settings;

const VERSION: u64 = 1;

/// The content of a state file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Saved {
    version: u64,
    subjects: Vec<SavedSubject>,
    /// Each platform's stored facts, by their key.
    #[serde(flatten)]
    facts: Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedSubject {
    key: Key,
    memory: Memory,
    /// The verdict of an open incident, which stands if the next start cannot read the subject.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    incident: Option<Subject>,
}

impl Default for Saved {
    fn default() -> Self {
        Self { version: VERSION, subjects: Vec::new(), facts: Map::new() }
    }
}

/// The version of a file that a later release wrote. `None` for any other content.
fn later_format(bytes: &[u8]) -> Option<u64> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }
    let Header { version } = serde_json::from_slice(bytes).ok()?;
    if version > VERSION { Some(version) } else { None }
}

impl Saved {
    /// An error is the end of a sentence that begins with the file's name.
    pub fn parse(bytes: &[u8], registry: &Registry) -> Result<Self, String> {
        if let Some(version) = later_format(bytes) {
            return Err(format!("is of the later format {version}"));
        }
        match serde_json::from_slice::<Self>(bytes) {
            Ok(saved) if saved.objects(registry, &Settings::default()).is_ok() => Ok(saved),
            _ => Err("is damaged".to_owned()),
        }
    }

    /// The platforms' stored facts, as objects.
    fn objects(&self, registry: &Registry, settings: &Settings) -> serde_json::Result<Vec<Object>> {
        let mut objects = Vec::new();
        for stored in registry.stored_facts() {
            if let Some(saved) = self.facts.get(stored.key) {
                objects.extend((stored.restore)(saved, settings)?);
            }
        }
        Ok(objects)
    }

    /// Drops the subjects whose top object is a Kubernetes object in another namespace. An empty list keeps all.
    pub fn keep_namespaces(&mut self, namespaces: &[String]) {
        if namespaces.is_empty() {
            return;
        }
        self.subjects.retain(|SavedSubject { key, .. }| {
            key.kind.resource().is_none() || namespaces.iter().any(|namespace| key.namespace == namespace)
        });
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
    /// The file and what it held. `None` if the file must be left as it is, and so cannot be written either.
    pub fn open(path: &Path, registry: &Registry, now: Timestamp) -> Option<(Self, Saved)> {
        match read(path, registry, now) {
            Ok(saved) => Some((Self { path: path.to_owned() }, saved)),
            Err(problem) => {
                tracing::warn!("state file {} {problem}; memory will not survive a restart", path.display());
                None
            }
        }
    }

    pub fn write(&self, saved: &Saved) -> Result<()> {
        self.replace_content(saved)
            .with_context(|| format!("state file {} cannot be written", self.path.display()))
    }

    /// Writes beside the file and renames, so that a crash leaves the old content or the new. The temporary file has
    /// a fixed name, which keeps crashes from littering the folder.
    fn replace_content(&self, saved: &Saved) -> io::Result<()> {
        if let Some(folder) = self.path.parent()
            && !folder.as_os_str().is_empty()
        {
            fs::create_dir_all(folder)?;
        }
        let temporary = self.path.with_added_extension("new");
        let mut file = fs::File::create(&temporary)?;
        file.write_all(&serde_json::to_vec(saved)?)?;
        file.sync_all()?;
        fs::rename(temporary, &self.path)
    }
}

/// A missing file counts as empty, and so does a damaged one once it has been set aside. An error is the end of a
/// sentence that begins with the file's name.
fn read(path: &Path, registry: &Registry, now: Timestamp) -> Result<Saved, String> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Saved::default()),
        Err(error) => return Err(format!("cannot be read ({error})")),
    };
    if let Some(version) = later_format(&bytes) {
        return Err(format!("is of the later format {version} and is left untouched"));
    }
    if let Ok(saved) = Saved::parse(&bytes, registry) {
        return Ok(saved);
    }
    let aside = path.with_added_extension(format!("unreadable-{}", now.as_millisecond()));
    fs::rename(path, &aside).map_err(|error| format!("is damaged and cannot be set aside ({error})"))?;
    tracing::warn!("state file {} is damaged; it was set aside as {}", path.display(), aside.display());
    Ok(Saved::default())
}

impl Engine {
    pub fn restore(&mut self, saved: Saved) {
        // `Saved::parse` has refused a file whose facts cannot be read.
        for object in saved.objects(self.registry(), &self.settings).unwrap_or_default() {
            self.put_object(object);
        }
        for SavedSubject { key, memory, incident } in saved.subjects {
            if let Some(subject) = incident {
                self.publish(&key, subject);
            }
            self.dirty.insert(key.clone());
            self.memories.insert(key, memory);
        }
    }

    /// What the state file should hold at present.
    pub fn saved(&self) -> Saved {
        let report = snapshot(&self.report);
        let mut saved = Saved::default();
        for (key, memory) in &self.memories {
            let subject = report.subjects.get(key).map(|published| &published.subject);
            let incident = subject.filter(|subject| subject.state.is_alarming()).cloned();
            saved.subjects.push(SavedSubject { key: key.clone(), memory: memory.clone(), incident });
        }
        for stored in self.registry().stored_facts() {
            if let Some(facts) = (stored.save)(&self.store) {
                saved.facts.insert(stored.key.to_owned(), facts);
            }
        }
        saved
    }
}
