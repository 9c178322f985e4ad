//! Saved files, folders and archives. Nothing here touches the network.

pub mod documents;
pub mod expansion;
pub mod follow;
pub mod gathered;
mod reader;
pub mod review;

pub use reader::{FileReader, FileReaders, SavedFile};
pub mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;
use serde_json::Value;

use super::malformed;
use crate::core::causes::redact;
use crate::core::engine::{Status, Update};
use crate::core::facts::store::Coverage;
use crate::core::facts::{self, Controller, Fact, Key, Kind, Object, Workload, kinds};
use documents::Content;
use gathered::Gathered;

pub const SOURCE: &str = "files";
const MAX_WARNINGS: usize = 200;

/// Turns files into updates.
pub struct Loader {
    readers: FileReaders,
    pub now: Timestamp,
    facts: Vec<Fact>,
    seen: BTreeSet<Kind>,
    logs: BTreeSet<Controller>,
    workloads: BTreeMap<String, Workload>,
    /// Whether the files show that a kind's CRD is installed, where they say.
    crds: BTreeMap<Kind, bool>,
    pub gathered: Gathered,
    /// What was skipped, each with the name of its file.
    pub warnings: Vec<String>,
}

/// Fails only for a path that was named and cannot be opened.
pub fn load(readers: FileReaders, paths: &[PathBuf], now: Timestamp) -> Result<Loader> {
    let mut loader = Loader::new(readers, now);
    for path in paths {
        walk::visit(readers, path, &mut |name, content| match content {
            Ok(text) => match loader.gathered.folder_of(name, &text) {
                Some(folder) => loader.gathered.add(folder, name, text),
                None => loader.add(name, &text),
            },
            Err(error) => loader.warn(name, &error),
        })?;
    }
    loader.review();
    Ok(loader)
}

/// `CLUSTER` in `workload/CLUSTER/pods.yaml`.
pub fn workload_of(name: &str) -> Option<&str> {
    let mut parts = name.rsplit('/').skip(1);
    parts.next().filter(|_| parts.next() == Some("workload"))
}

impl Loader {
    pub fn new(readers: FileReaders, now: Timestamp) -> Self {
        Self {
            readers,
            now,
            facts: Vec::new(),
            seen: BTreeSet::new(),
            logs: BTreeSet::new(),
            workloads: BTreeMap::new(),
            crds: BTreeMap::new(),
            gathered: Gathered::default(),
            warnings: Vec::new(),
        }
    }

    pub fn keep(&mut self, objects: impl IntoIterator<Item = Object>) {
        self.facts.extend(objects.into_iter().map(Fact::from));
    }

    /// The files hold all objects of this kind, even if that is none.
    pub fn mark_listed(&mut self, kind: Kind) {
        self.seen.insert(kind);
    }

    /// Where the files disagree, the CRD counts as installed.
    pub fn note_crd(&mut self, kind: Kind, is_installed: bool) {
        *self.crds.entry(kind).or_default() |= is_installed;
    }

    fn telling_name<'a>(&self, path: &'a str) -> &'a str {
        let telling = self.readers.iter().find_map(|reader| reader.telling_name(path));
        telling.or(path.rsplit('/').next()).unwrap_or(path)
    }

    pub fn warn(&mut self, name: &str, what: &str) {
        let warning = match self.warnings.len() {
            ..MAX_WARNINGS => format!("{}: {}", redact::printable(name), redact::clean(what)),
            _ => format!("more was skipped; only the first {MAX_WARNINGS} warnings are shown"),
        };
        // A foreign file may have the same fault in each of a thousand items.
        if self.warnings.last() != Some(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn add(&mut self, name: &str, text: &str) {
        let text = redact::without_colour(text);
        let (readers, file_name) = (self.readers, self.telling_name(name));
        let file = SavedFile { path: name, name: file_name, text: &text };
        if file_name.ends_with(".stderr") {
            if readers.iter().any(|reader| reader.read_failure(self, &file)) {
                return;
            }
            let said = facts::head(text.trim(), 500);
            match workload_of(name) {
                Some(cluster) => {
                    self.workloads.entry(cluster.to_owned()).or_default().error = Some(said.to_owned())
                }
                None => {
                    self.warn(name, &format!("the command failed: {said}"));
                }
            }
            return;
        }
        if readers.iter().any(|reader| reader.read_text(self, &file)) {
            return;
        }
        match documents::recognise(&text) {
            Content::Documents(documents) => {
                for document in documents {
                    match document {
                        Ok(document) => self.document(name, document, None),
                        Err(error) => self.warn(name, &format!("skipped a document: {error}")),
                    }
                }
            }
            Content::Log => self.log(file_name, &text),
            Content::Empty if readers.iter().any(|reader| reader.may_be_empty(name)) => {}
            Content::Empty if Controller::named(file_name).is_some() => self.log(file_name, ""),
            Content::Empty => self.warn(name, "it is empty"),
            Content::Unusable(advice) => self.warn(name, advice),
        }
    }

    fn log(&mut self, file_name: &str, text: &str) {
        let by_content =
            || Controller::find(|spec| spec.log.signature.is_some_and(|signature| text.contains(signature)));
        let controller = Controller::named(file_name).or_else(by_content);
        self.facts.extend(facts::logs::read(text, controller, self.now));
        self.logs.extend(controller);
    }

    /// The items of a typed list, such as the API's own `MachineList`, may not say what they are.
    pub fn document(&mut self, name: &str, mut document: Value, inherited: Option<(&str, &str)>) {
        if let Value::Array(items) = document {
            return items.into_iter().for_each(|item| self.document(name, item, inherited));
        }
        let (readers, item_kind) = (self.readers, inherited.map(|(_, kind)| kind));
        if readers.iter().any(|reader| reader.read_document(self, name, &mut document, item_kind)) {
            return;
        }
        let field = |key: &str| document.get(key).and_then(Value::as_str).map(str::to_owned);
        let own = field("apiVersion").zip(field("kind"));
        let Some((version, kind)) =
            own.or(inherited.map(|(version, kind)| (version.to_owned(), kind.to_owned())))
        else {
            return self.warn(name, "skipped a document that has no apiVersion and kind");
        };
        if let Some(item_kind) = kind.strip_suffix("List") {
            return self.list(name, document["items"].take(), &version, item_kind);
        }
        let Some(kind) = Kind::find(&version, &kind) else {
            if review::is_misspelt(&kind) {
                self.warn(name, &format!("skipped an object, as `{}` is not a kind", facts::head(&kind, 64)));
            }
            return;
        };
        if let Value::Object(fields) = &mut document {
            fields.insert("apiVersion".to_owned(), version.into());
        }
        let json = crate::core::text::without_nulls(document).to_string();
        let kind = if workload_of(name).is_none() { narrowed(kind, json.as_bytes()) } else { kind };
        match (kind.parse(json.as_bytes()), workload_of(name)) {
            (Err(error), _) => self.warn(name, &malformed(kind, json.as_bytes(), &error)),
            (Ok(fact), None) => {
                self.seen.insert(kind);
                self.facts.extend(fact);
            }
            (Ok(fact), Some(cluster)) => {
                let workload = self.workloads.entry(cluster.to_owned()).or_default();
                fact.into_iter().for_each(|fact| workload.add(fact));
            }
        }
    }

    fn list(&mut self, name: &str, items: Value, version: &str, item_kind: &str) {
        let items = match items {
            Value::Array(items) => items,
            Value::Null => Vec::new(),
            _ => return self.warn(name, "skipped a list whose `items` is not a list"),
        };
        if workload_of(name).is_none() {
            for reader in self.readers {
                reader.note_list(self, name, &items, item_kind);
            }
        }
        match workload_of(name) {
            Some(cluster) => drop(self.workloads.entry(cluster.to_owned()).or_default()),
            // kubectl does not say what an empty list is of. Only the file's name can.
            None if items.is_empty() && item_kind.is_empty() => {
                self.seen.extend(hinted_kind(self.telling_name(name)))
            }
            None => self.seen.extend(Kind::find(version, item_kind)),
        }
        let inherited = Some((version, item_kind)).filter(|_| !item_kind.is_empty());
        items.into_iter().for_each(|item| self.document(name, item, inherited));
    }

    pub fn has_facts(&self) -> bool {
        !self.facts.is_empty()
    }

    pub fn into_facts(self) -> Vec<Fact> {
        self.facts
    }

    pub fn into_updates(self) -> Vec<Update> {
        let complete = |kind, namespace: &str| Update::Coverage {
            kind,
            namespace: namespace.into(),
            coverage: Coverage::Complete,
        };
        let mut updates = vec![Update::Facts(self.facts)];
        for (kind, is_installed) in self.crds {
            if !is_installed && !self.seen.contains(&kind) {
                updates.push(Update::Coverage {
                    kind,
                    namespace: "".into(),
                    coverage: Coverage::NotInstalled,
                });
            }
        }
        updates.extend(self.seen.into_iter().map(|kind| complete(kind, "")));
        updates
            .extend(self.logs.into_iter().map(|controller| complete(kinds::CONTROLLER, controller.name())));
        for (cluster, mut workload) in self.workloads {
            workload.objects.sort_by(|one, other| one.key.cmp(&other.key));
            if let Some(kind) = Kind::with_workload() {
                updates.push(Update::Workload { cluster: Key::new(kind, "", &cluster), workload });
            }
        }
        updates.push(Update::Health { source: SOURCE.into(), part: "".into(), status: Status::Up });
        updates
    }
}

/// Live, a subset such as some of all Pods has a watch of its own. In a file its objects lie among the others.
fn narrowed(kind: Kind, json: &[u8]) -> Kind {
    kind.subsets().into_iter().find(|subset| matches!(subset.parse(json), Ok(Some(_)))).unwrap_or(kind)
}

/// The kind with the longest hint that is in the file's name.
fn hinted_kind(file_name: &str) -> Option<Kind> {
    let hinted = Kind::all().into_iter().filter_map(|kind| Some((kind.spec().file_hint?, kind)));
    hinted
        .filter(|(hint, _)| file_name.contains(hint))
        .max_by_key(|(hint, _)| hint.len())
        .map(|(_, kind)| kind)
}
