//! Sets the files of a bundle apart from the others, as only its index says what they are.

use std::collections::BTreeMap;

pub const FOLDER: &str = "stagewatch-bundle";
pub const INDEX: &str = "bundle.json";

/// By the path of each bundle's folder, its files by their paths inside it.
#[derive(Default)]
pub struct Gathered(pub BTreeMap<String, BTreeMap<String, String>>);

impl Gathered {
    /// A folder that was renamed is known from its index on, which comes first in an archive and by name.
    pub fn folder_of<'a>(&self, path: &'a str, text: &str) -> Option<&'a str> {
        let is_index = || crate::core::facts::head(text, 200).contains("\"stagewatch_bundle\"");
        let by_index = path.strip_suffix(INDEX).filter(|_| is_index());
        let mut folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]);
        let is_named = |folder: &str| folder.rsplit('/').nth(1) == Some(FOLDER);
        by_index.or_else(|| folders.find(|folder| self.0.contains_key(*folder) || is_named(folder)))
    }

    pub fn add(&mut self, folder: &str, path: &str, text: String) {
        self.0.entry(folder.to_owned()).or_default().insert(path[folder.len()..].to_owned(), text);
    }
}
