//! Saved files, folders and archives. Nothing here touches the network.

mod caas;
mod documents;
mod expansion;
pub mod follow;
pub mod gathered;
mod layout;
mod metal;
mod review;
mod sunbeam;
pub mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;
use serde_json::Value;

use super::{Status, Update, malformed};
use crate::causes::redact;
use crate::facts::logs::LogParser;
use crate::facts::store::Coverage;
use crate::facts::{self, Controller, Fact, Key, Kind, Workload, magnum};
use documents::Content;
use gathered::Gathered;

pub const SOURCE: &str = "files";
const MAX_WARNINGS: usize = 200;

/// Turns files into updates.
pub struct Loader {
    now: Timestamp,
    facts: Vec<Fact>,
    seen: BTreeSet<Kind>,
    logs: BTreeSet<Controller>,
    workloads: BTreeMap<String, Workload>,
    caas_crd: caas::Crd,
    pub gathered: Gathered,
    /// What was skipped, each with the name of its file.
    pub warnings: Vec<String>,
}

/// Fails only for a path that was named and cannot be opened.
pub fn load(paths: &[PathBuf], now: Timestamp) -> Result<Loader> {
    let mut loader = Loader::new(now);
    for path in paths {
        walk::visit(path, &mut |name, content| match content {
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
fn workload_of(name: &str) -> Option<&str> {
    let mut parts = name.rsplit('/').skip(1);
    parts.next().filter(|_| parts.next() == Some("workload"))
}

impl Loader {
    pub fn new(now: Timestamp) -> Self {
        Self {
            now,
            facts: Vec::new(),
            seen: BTreeSet::new(),
            logs: BTreeSet::new(),
            workloads: BTreeMap::new(),
            caas_crd: caas::Crd::default(),
            gathered: Gathered::default(),
            warnings: Vec::new(),
        }
    }

    fn warn(&mut self, name: &str, what: &str) {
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
        let file_name = layout::log_name(name);
        if file_name.ends_with(".stderr") {
            if self.sunbeam_failure(file_name, &text) {
                return;
            }
            let said = facts::head(text.trim(), 500);
            match workload_of(name) {
                Some(cluster) => {
                    self.workloads.entry(cluster.to_owned()).or_default().error = Some(said.to_owned())
                }
                None => {
                    self.note_failed_command(said);
                    self.warn(name, &format!("the command failed: {said}"));
                }
            }
            return;
        }
        if self.job_log(name, file_name, &text) {
            return;
        }
        if self.metal_text(name, &text) || self.sunbeam_text(file_name, &text) {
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
            Content::Empty if name.contains("log-bundle") => {}
            Content::Empty if Controller::named(file_name).is_some() => self.log(file_name, ""),
            Content::Empty => self.warn(name, "it is empty"),
            Content::Unusable(advice) => self.warn(name, advice),
        }
    }

    fn log(&mut self, file_name: &str, text: &str) {
        let by_content = || text.contains(r#"controllerKind="OpenStack"#).then_some(Controller::Capo);
        let controller = Controller::named(file_name).or_else(by_content);
        let (mut parser, mut remarks) = (LogParser::new(controller), Vec::new());
        text.lines().for_each(|line| parser.line(line, self.now, &mut remarks));
        self.facts.extend(remarks.into_iter().map(Fact::Remark));
        self.logs.extend(controller);
    }

    /// The items of a typed list, such as the API's own `MachineList`, may not say what they are.
    pub fn document(&mut self, name: &str, mut document: Value, inherited: Option<(&str, &str)>) {
        if let Value::Array(items) = document {
            return items.into_iter().for_each(|item| self.document(name, item, inherited));
        }
        if document["clusters"].is_array() && document.get("apiVersion").is_none() {
            return self.document(name, document["clusters"].take(), None);
        }
        if self.metal_document(name, &mut document)
            || self.sunbeam_document(name, &document, inherited.map(|(_, kind)| kind))
        {
            return;
        }
        if magnum::is_record(&document) {
            return match magnum::Record::parse("", &document) {
                Ok(record) => self.facts.push(Fact::Object(Box::new(record.into_object()))),
                Err(error) => self.warn(name, &error),
            };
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
        let json = crate::text::without_nulls(document).to_string();
        let kind = if workload_of(name).is_none() { caas::narrowed(kind, json.as_bytes()) } else { kind };
        match (facts::parse(kind, json.as_bytes()), workload_of(name)) {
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
            self.note_list(name, &items, item_kind);
        }
        match workload_of(name) {
            Some(cluster) => drop(self.workloads.entry(cluster.to_owned()).or_default()),
            // kubectl does not say what an empty list is of. Only the file's name can.
            None if items.is_empty() && item_kind.is_empty() => {
                let hints =
                    [("event", Kind::Event), ("node", Kind::Node), ("csr", Kind::CertificateSigningRequest)];
                let hinted = hints.into_iter().find(|(hint, _)| layout::log_name(name).contains(hint));
                self.seen.insert(hinted.map_or(Kind::Cluster, |(_, kind)| kind));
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
        let lacks_caas = self.lacks_caas_crd();
        let mut updates = vec![Update::Facts(self.facts)];
        if lacks_caas {
            let coverage = Coverage::NotInstalled;
            updates.push(Update::Coverage { kind: Kind::CaasCluster, namespace: "".into(), coverage });
        }
        updates.extend(self.seen.into_iter().map(|kind| complete(kind, "")));
        updates.extend(self.logs.into_iter().map(|controller| complete(Kind::Controller, controller.name())));
        for (cluster, mut workload) in self.workloads {
            workload.objects.sort_by(|one, other| one.key.cmp(&other.key));
            updates.push(Update::Workload { cluster: Key::new(Kind::Cluster, "", &cluster), workload });
        }
        updates.push(Update::Health { source: SOURCE.into(), part: "".into(), status: Status::Up });
        updates
    }
}
