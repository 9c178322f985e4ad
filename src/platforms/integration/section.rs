//! A platform's own sections of the configuration.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use config::{ConfigError, Map, Value};
use serde::de::DeserializeOwned;

pub trait Section: Any + Debug + Send + Sync {
    /// The error names the key in full.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// The paths that, if relative and written in the file, are taken from the file's folder.
    fn paths(&mut self) -> Vec<&mut PathBuf> {
        Vec::new()
    }
}

type Parsed = Result<Arc<dyn Section>, ConfigError>;

pub struct SectionSpec {
    /// Its key at the top of the configuration.
    pub key: &'static str,
    pub position: u16,
    /// Its keys that verdicts depend on, which travel in a bundle. None may hold a secret or name anything to contact.
    pub bundled_keys: &'static [&'static str],
    parse: fn(&str, Option<Value>) -> Parsed,
}

impl SectionSpec {
    pub const fn new<T: Section + Default + DeserializeOwned>(key: &'static str, position: u16) -> Self {
        Self { key, position, bundled_keys: &[], parse: parse::<T> }
    }

    pub const fn with_bundled_keys(self, bundled_keys: &'static [&'static str]) -> Self {
        Self { bundled_keys, ..self }
    }
}

fn parse<T: Section + Default + DeserializeOwned>(key: &str, value: Option<Value>) -> Parsed {
    // Read as a table with one key, so that an error names the section too.
    let table = Value::from(Map::from_iter(value.map(|value| (key.to_owned(), value))));
    let mut parsed: BTreeMap<String, T> = table.try_deserialize()?;
    Ok(Arc::new(parsed.remove(key).unwrap_or_default()))
}

/// Each section, by its key.
#[derive(Clone, Debug, Default)]
pub struct Sections(BTreeMap<&'static str, Arc<dyn Section>>);

impl Sections {
    /// Takes the sections out of the top of a configuration. One that is absent has its defaults.
    pub fn take_from(table: &mut Map<String, Value>, specs: &[&SectionSpec]) -> Result<Self, ConfigError> {
        let sections =
            specs.iter().map(|spec| Ok((spec.key, (spec.parse)(spec.key, table.remove(spec.key))?)));
        sections.collect::<Result<_, _>>().map(Self)
    }

    /// The section of this type, or its defaults.
    pub fn get<T: Section + Clone + Default>(&self) -> T {
        let found = self.0.values().find_map(|section| (&**section as &dyn Any).downcast_ref::<T>());
        found.cloned().unwrap_or_default()
    }

    pub fn check(&self) -> Result<()> {
        self.0.values().try_for_each(|section| section.check())
    }

    /// Only while the configuration is being read: a section that has been shared cannot be changed.
    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.0.values_mut().filter_map(Arc::get_mut).flat_map(|section| section.paths())
    }

    /// Replaces one section with that of `other`.
    pub fn adopt(&mut self, key: &'static str, other: &Sections) {
        self.0.extend(other.0.get(key).map(|section| (key, section.clone())));
    }
}
