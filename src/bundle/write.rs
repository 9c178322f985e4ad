//! Makes a bundle's files from what was recorded and what the engine holds.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde_json::Value;

use super::index::{Document, Enabled, FORMAT, Holds, Index, List};
use super::recorder::Recording;
use super::{CONFIG, STATE, VERDICTS, caas, cloud, kubernetes, scrub, sunbeam};
use crate::causes::redact;
use crate::config::Config;
use crate::engine::state_file::Saved;
use crate::engine::{self, Engine};
use crate::facts::caas::cluster::Private;
use crate::facts::store::{Coverage, Store};
use crate::facts::{Kind, Object, head};
use crate::output::json;
use crate::sources::files::{self, gathered::INDEX};

pub struct Draft<'a> {
    pub(super) store: &'a Store,
    pub(super) index: Index,
    files: BTreeMap<String, String>,
}

fn pretty(document: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(document).unwrap_or_default() + "\n"
}

impl<'a> Draft<'a> {
    pub fn new(engine: &'a Engine, recording: &Recording, now: Timestamp) -> Self {
        let (store, report) = (engine.store(), engine::snapshot(&engine.report()));
        let list = |(kind, within, read): (Kind, &str, &Coverage)| {
            let read = match read {
                Coverage::Unreadable(why) => Coverage::Unreadable(redact::secrets(why)),
                other => other.clone(),
            };
            List { kind, within: within.into(), read }
        };
        let index = Index {
            stagewatch_bundle: FORMAT,
            written_by: format!("stagewatch {}", env!("CARGO_PKG_VERSION")),
            time: now,
            enabled: Enabled::of(engine.settings()),
            sources: report.sources.clone(),
            lists: store.coverages().map(list).collect(),
            ..Index::default()
        };
        let files = BTreeMap::from([(VERDICTS.to_owned(), json::render(&report, now))]);
        let mut draft = Self { store, index, files };
        kubernetes::write(&mut draft, recording);
        cloud::write(&mut draft, recording);
        caas::write(&mut draft, recording);
        sunbeam::write(&mut draft, recording);
        draft
    }

    pub fn add_memory(&mut self, saved: &Saved) {
        self.files.insert(STATE.to_owned(), pretty(saved));
    }

    /// The keys that verdicts depend on, and the files that the configuration names.
    pub fn add_site(&mut self, config: &Config, path: Option<&Path>) -> Result<()> {
        self.files.insert(CONFIG.to_owned(), pretty(&Config::judging_keys(path)?));
        for path in config.causes.extra_files.iter() {
            let text = crate::text::read_settings(path)
                .with_context(|| format!("causes file {}", path.display()))?;
            self.add("causes/causes.yaml", Holds::Causes, text, None);
        }
        let Some(folder) = &config.openshift.install_dir else { return Ok(()) };
        let superseded = self.index.documents.iter().any(|it| matches!(it.holds, Holds::Objects { .. }));
        for (path, text) in files::follow::install_files(folder) {
            let text = scrub::file(&path, &text);
            let name = format!("install/{}", path.replace('/', "_"));
            self.add(&name, Holds::InstallFile { path, superseded }, text, None);
        }
        Ok(())
    }

    pub fn into_files(mut self) -> BTreeMap<String, String> {
        self.files.insert(INDEX.to_owned(), pretty(&self.index));
        self.files
    }

    /// The values that errors in a namespace, or with `None` in any, must not quote.
    pub(super) fn private(&self, namespace: Option<&str>) -> Vec<&'a Private> {
        let within = |it: &&Object| namespace.is_none_or(|namespace| it.key.namespace == namespace);
        let clusters = self.store.of_kind(Kind::CaasCluster).filter(within);
        clusters.filter_map(Object::caas_cluster).map(|cluster| &cluster.private).collect()
    }

    /// Redacts it.
    pub(super) fn add_json(&mut self, name: &str, holds: Holds, mut document: Value, error: Option<&str>) {
        scrub::document(&mut document, &[]);
        self.add(name, holds, pretty(&document), error);
    }

    /// `name` is `FOLDER/FILE`, and only for people to go by. `text` must have been redacted.
    pub(super) fn add(&mut self, name: &str, holds: Holds, text: String, error: Option<&str>) {
        let (folder, name) = name.split_once('/').unwrap_or_default();
        let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && !"-.".contains(it), "_");
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, "txt"));
        let (stem, extension) = (head(stem.trim_start_matches(['.', '_']), 200), head(extension, 16));
        let mut file = format!("documents/{folder}/{stem}.{extension}");
        if self.files.contains_key(&file) {
            file = format!("documents/{folder}/{stem}_{}.{extension}", self.files.len());
        }
        self.index.documents.push(Document { file: file.clone(), holds, error: error.map(redact::secrets) });
        self.files.insert(file, text);
    }
}
