//! Saved files, folders and archives. Nothing here touches the network.

mod documents;
mod empty_list;
mod expansion;
pub mod follow;
pub mod gathered;
mod installs;
pub mod pasted;
mod reader;
mod review;
mod search;
mod undeclared;
mod unpack;
pub mod walk;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;
use serde_json::Value;

use super::malformed;
use crate::core::causes::{Catalogue, redact};
use crate::core::engine::{Status, Update};
use crate::core::facts::store::Coverage;
use crate::core::facts::{self, Controller, Fact, Key, Kind, Object, Str, Workload, kinds};
use crate::core::text::without_nulls;
use crate::core::texts::Text;
use documents::Content;
use gathered::Gathered;
use installs::Installs;
pub use reader::{FileReader, FileReaders, SavedFile};
use search::Reading;
use walk::FileText;
use warnings::Warnings;

pub const SOURCE: &str = "files";

/// Turns files into updates.
pub struct Loader {
    readers: FileReaders,
    pub now: Timestamp,
    facts: Vec<Fact>,
    /// The kinds of which the files hold all objects.
    listed: BTreeSet<Kind>,
    /// The controllers whose logs are among the files.
    logs: BTreeSet<Controller>,
    /// What was saved from inside each workload cluster, by the cluster's name.
    workloads: BTreeMap<String, Workload>,
    /// Whether the files show that a kind's CRD is installed, where they say.
    crds: BTreeMap<Kind, bool>,
    undeclared: undeclared::Waiting,
    /// The errors in each text file.
    texts: Vec<Object>,
    /// The paths of those in which no line looks like an error. A cause may still know one of their lines.
    plain_texts: BTreeSet<Str>,
    pub gathered: Gathered,
    pub installs: Installs,
    warnings: Warnings,
}

/// Reads all files under the paths. Fails only for a path that was named and cannot be opened.
pub fn load(readers: FileReaders, paths: &[PathBuf], now: Timestamp) -> Result<Loader> {
    load_some(readers, paths, now, &|_| true)
}

/// As [`load`], but only for the files whose names are wanted.
pub fn load_some(
    readers: FileReaders,
    paths: &[PathBuf],
    now: Timestamp,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Result<Loader> {
    let mut loader = Loader::new(readers, now);
    for path in paths {
        walk::visit(readers, path, &mut |name, content| match content {
            _ if !is_wanted(name) => {}
            Ok(FileText { text, lines_before }) => match loader.gathered.folder_of(name, &text) {
                Some(folder) => loader.gathered.add(folder, name, text),
                None => loader.add_end(name, &text, lines_before),
            },
            Err(error) => loader.warn(name, &error),
        })?;
    }
    loader.review();
    Ok(loader)
}

/// The workload cluster that a file was saved from: `CLUSTER` in `workload/CLUSTER/pods.yaml`.
pub fn workload_of(path: &str) -> Option<&str> {
    let mut folders = path.rsplit('/').skip(1);
    match (folders.next(), folders.next()) {
        (Some(cluster), Some("workload")) => Some(cluster),
        _ => None,
    }
}

impl Loader {
    pub fn new(readers: FileReaders, now: Timestamp) -> Self {
        Self {
            readers,
            now,
            facts: Vec::new(),
            listed: BTreeSet::new(),
            logs: BTreeSet::new(),
            workloads: BTreeMap::new(),
            crds: BTreeMap::new(),
            undeclared: undeclared::Waiting::default(),
            texts: Vec::new(),
            plain_texts: BTreeSet::new(),
            gathered: Gathered::default(),
            installs: Installs::default(),
            warnings: Warnings::default(),
        }
    }

    pub fn keep(&mut self, objects: impl IntoIterator<Item = Object>) {
        self.facts.extend(objects.into_iter().map(Fact::from));
    }

    /// Records that the files hold all objects of this kind, even if that is none.
    pub fn mark_listed(&mut self, kind: Kind) {
        self.listed.insert(kind);
    }

    /// Records whether a kind's CRD is installed. Where the files disagree, the CRD counts as installed.
    pub fn note_crd(&mut self, kind: Kind, is_installed: bool) {
        *self.crds.entry(kind).or_default() |= is_installed;
    }

    /// The name that says what a file holds: the last part of its path, unless a reader knows better.
    fn file_name<'a>(&self, path: &'a str) -> &'a str {
        let from_layout = self.readers.iter().find_map(|reader| reader.telling_name(path));
        from_layout.or(path.rsplit('/').next()).unwrap_or(path)
    }

    pub fn warn(&mut self, path: &str, message: &str) {
        self.warnings.add(path, message);
    }

    /// What was skipped, each with the name of its file.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lines()
    }

    /// Warns of each file that has neither an error nor a line that a cause knows.
    pub fn warn_of_plain_texts(&mut self, catalogue: &Catalogue) {
        for object in self.texts.iter().filter(|object| self.plain_texts.contains(&object.key.name)) {
            if !object.body::<Text>().is_some_and(|text| text.shows_known_cause(catalogue)) {
                let message = "skipped, as it has no error, and is neither Kubernetes objects nor a table";
                self.warnings.add(&object.key.name, message);
            }
        }
    }

    /// Reads one file. The platforms' readers are offered it first.
    pub fn add(&mut self, path: &str, text: &str) {
        self.add_end(path, text, 0);
    }

    /// Reads the end of a file, before which so many lines were left out.
    fn add_end(&mut self, path: &str, text: &str, lines_before: usize) {
        let text = redact::without_colour(text);
        let readers = self.readers;
        let file = SavedFile { path, name: self.file_name(path), text: &text, lines_before };
        if file.name.ends_with(".stderr") {
            self.search(&file, Reading::Documents);
            return self.add_failed_command(&file);
        }
        if readers.iter().any(|reader| reader.read_text(self, &file)) {
            self.search(&file, Reading::ByPlatform);
            return;
        }
        let is_gathered =
            walk::in_sosreport(path).is_some() || readers.iter().any(|reader| reader.is_gathered(path));
        match documents::recognise(&text) {
            Content::Documents(documents) => self.add_documents(&file, documents),
            Content::Log => {
                let is_of_controller = self.add_log(file.name, &text);
                self.search(&file, if is_of_controller { Reading::ControllerLog } else { Reading::None });
            }
            Content::Empty if Controller::named(file.name).is_some() => {
                self.add_log(file.name, "");
            }
            Content::Empty if is_gathered => {}
            Content::Empty => self.warn(path, "it is empty"),
            Content::Other => {
                if !self.search(&file, Reading::None) && !is_gathered {
                    self.plain_texts.insert(path.into());
                }
            }
        }
    }

    /// In a paste, prose and logs stand between the documents. They are searched for errors, as any other text is.
    fn add_documents(&mut self, file: &SavedFile, mut documents: Vec<Result<Value, String>>) {
        let is_whole = |document: &Result<Value, String>| match document {
            Ok(document) => {
                document.is_array() || document.get("kind").is_some() || document.get("uuid").is_some()
            }
            Err(_) => false,
        };
        let is_named_as_document = [".json", ".yaml", ".yml"].iter().any(|end| file.name.ends_with(end));
        let is_paste = !is_named_as_document && !documents.iter().all(is_whole);
        let has_errors = self.search(file, if is_paste { Reading::None } else { Reading::Documents });
        if is_paste && has_errors && !file.text.contains("apiVersion") {
            // What no reader knows is a part of an error, such as the body of an answer, and deserves no warning.
            let readers = self.readers;
            for mut document in documents.extract_if(.., |document| !is_whole(document)).flatten() {
                readers.iter().any(|reader| reader.read_document(self, file.path, &mut document, None));
            }
        }
        for document in documents {
            match document {
                Ok(document) => self.document(file.path, document, None),
                Err(error) => self.warn(file.path, &format!("skipped a document: {error}")),
            }
        }
    }

    /// Reads what a command printed when it failed.
    fn add_failed_command(&mut self, file: &SavedFile) {
        let readers = self.readers;
        if readers.iter().any(|reader| reader.read_failure(self, file)) {
            return;
        }
        let error = facts::head(file.text.trim(), 500);
        match workload_of(file.path) {
            Some(cluster) => self.workload(cluster).error = Some(error.to_owned()),
            None => self.warn(file.path, &format!("the command failed: {error}")),
        }
    }

    /// The evidence from inside a workload cluster, which starts empty.
    fn workload(&mut self, cluster: &str) -> &mut Workload {
        self.workloads.entry(cluster.to_owned()).or_default()
    }

    /// Returns whether the log is that of a controller: a known one, or one that reconciles objects.
    pub fn add_log(&mut self, file_name: &str, text: &str) -> bool {
        let by_content =
            || Controller::find(|spec| spec.log.signature.is_some_and(|signature| text.contains(signature)));
        let controller = Controller::named(file_name).or_else(by_content);
        if !self.undeclared.hold_log(controller, text) {
            self.facts.extend(facts::logs::read(text, controller, self.now));
        }
        self.logs.extend(controller);
        controller.is_some() || ["controllerKind", "reconciler kind"].iter().any(|key| text.contains(key))
    }

    /// Reads one JSON or YAML document. `inherited` is the API version and kind for an item of a typed list, such as
    /// the API's own `MachineList`, whose items may not say what they are.
    pub fn document(&mut self, path: &str, mut document: Value, inherited: Option<(&str, &str)>) {
        if let Value::Array(items) = document {
            for item in items {
                self.document(path, item, inherited);
            }
            return;
        }
        let readers = self.readers;
        let item_kind = inherited.map(|(_, kind)| kind);
        if readers.iter().any(|reader| reader.read_document(self, path, &mut document, item_kind)) {
            return;
        }
        let declared = document["apiVersion"].as_str().zip(document["kind"].as_str());
        let Some((version, kind_name)) = declared.or(inherited) else {
            return self.warn(path, "skipped a document that has no apiVersion and kind");
        };
        let (version, kind_name) = (version.to_owned(), kind_name.to_owned());
        let kind = Kind::find(&version, &kind_name).filter(|kind| !kind.is_discovered());
        if let Some(item_kind) = kind_name.strip_suffix("List") {
            self.add_list(path, document["items"].take(), &version, item_kind);
        } else if kind == Some(kinds::EVENT) && workload_of(path).is_none() {
            if let Some(event) = self.undeclared.hold_event(path, document) {
                self.add_object(path, event, &version, kinds::EVENT);
            }
        } else if let Some(kind) = kind {
            self.add_object(path, document, &version, kind);
        } else if review::is_misspelt(&kind_name) {
            self.warn(
                path,
                &format!("skipped an object, as `{}` is not a kind", facts::head(&kind_name, 64)),
            );
        } else {
            self.undeclared.add_object(path, version, kind_name, document);
        }
    }

    fn add_object(&mut self, path: &str, mut document: Value, version: &str, kind: Kind) {
        if let Value::Object(fields) = &mut document {
            fields.insert("apiVersion".to_owned(), version.into());
        }
        let json = without_nulls(document).to_string();
        let cluster = workload_of(path);
        let kind = if cluster.is_none() { narrowed(kind, json.as_bytes()) } else { kind };
        let fact = match kind.parse_version(version, json.as_bytes()) {
            Ok(fact) => fact,
            Err(error) => return self.warn(path, &malformed(kind, json.as_bytes(), &error)),
        };
        if let Some(cluster) = cluster {
            let workload = self.workload(cluster);
            if let Some(fact) = fact {
                workload.add(fact);
            }
        } else {
            self.listed.insert(kind);
            self.facts.extend(fact);
        }
    }

    /// `item_kind` is empty for kubectl's `List`, which may mix kinds.
    fn add_list(&mut self, path: &str, items: Value, version: &str, item_kind: &str) {
        let items = match items {
            Value::Array(items) => items,
            Value::Null => Vec::new(),
            _ => return self.warn(path, "skipped a list whose `items` is not a list"),
        };
        if let Some(cluster) = workload_of(path) {
            // Even an empty list shows that the workload cluster was read.
            self.workload(cluster);
        } else {
            for reader in self.readers {
                reader.note_list(self, path, &items, item_kind);
            }
            let kind = if items.is_empty() && item_kind.is_empty() {
                empty_list::kind_of(self.file_name(path))
            } else {
                Kind::find(version, item_kind).filter(|kind| !kind.is_discovered())
            };
            self.listed.extend(kind);
        }
        let inherited = if item_kind.is_empty() { None } else { Some((version, item_kind)) };
        for item in items {
            self.document(path, item, inherited);
        }
    }

    pub fn has_facts(&self) -> bool {
        !self.facts.is_empty()
    }

    pub fn into_facts(mut self) -> Vec<Fact> {
        self.read_undeclared();
        self.facts
    }

    pub fn into_updates(mut self) -> Vec<Update> {
        self.read_undeclared();
        let coverage = |kind, namespace: &str, coverage| Update::Coverage {
            kind,
            namespace: namespace.into(),
            coverage,
        };
        let mut updates = vec![Update::Facts(self.facts), Update::objects(self.texts)];
        for (kind, is_installed) in self.crds {
            if !is_installed && !self.listed.contains(&kind) {
                updates.push(coverage(kind, "", Coverage::NotInstalled));
            }
        }
        for kind in self.listed {
            updates.push(coverage(kind, "", Coverage::Complete));
        }
        for controller in self.logs {
            updates.push(coverage(kinds::CONTROLLER, controller.name(), Coverage::Complete));
        }
        for (cluster, mut workload) in self.workloads {
            workload.objects.sort_by(|one, other| one.key.cmp(&other.key));
            if let Some(kind) = Kind::with_workload() {
                updates.push(Update::Workload { cluster: Key::new(kind, "", &cluster), workload });
            }
        }
        updates.push(source_is_up());
        updates
    }
}

fn source_is_up() -> Update {
    Update::Health { source: SOURCE.into(), part: "".into(), status: Status::Up }
}

/// The subset of `kind` that an object belongs to, or else `kind`. Live, a subset such as the pods of certain Jobs
/// has a watch of its own, but in a file its objects lie among the others.
fn narrowed(kind: Kind, json: &[u8]) -> Kind {
    kind.subsets().into_iter().find(|subset| matches!(subset.parse(json), Ok(Some(_)))).unwrap_or(kind)
}
