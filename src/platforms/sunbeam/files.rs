//! Reads the saved files of a Sunbeam node, and text that was pasted from one.

use serde_json::{Map, Value};

use super::facts::{self, Part, juju, logs, paste, pods};
use crate::clients::files::{FileReader, Loader, SavedFile};

pub struct SunbeamFiles;

impl FileReader for SunbeamFiles {
    /// Sunbeam keeps the password of its Juju user in `account.yaml`.
    fn refuses(&self, path: &str) -> Option<&'static str> {
        match path.trim_end_matches(".gz").rsplit('/').next() {
            Some("account.yaml") => Some("it holds a Juju password"),
            _ => None,
        }
    }

    fn read_failure(&self, loader: &mut Loader, file: &SavedFile) -> bool {
        keep(loader, paste::failures(file.name, file.text))
    }

    fn read_text(&self, loader: &mut Loader, file: &SavedFile) -> bool {
        let is_json = file.text.trim_start().starts_with('{');
        let is_kubernetes_yaml = file.text.lines().any(|line| line.starts_with("apiVersion:"));
        if is_json || is_kubernetes_yaml {
            return false;
        }
        if file.name == "deployments.yaml" {
            return keep(loader, facts::active_deployment(file.text));
        }
        let log = logs::container(file.name, file.text)
            .or_else(|| logs::journal(journal_unit(file.name).as_deref(), file.text));
        keep(loader, paste::read(file.text).into_iter().chain(log.map(Part::Log)))
    }

    fn read_document(
        &self,
        loader: &mut Loader,
        path: &str,
        document: &mut Value,
        item_kind: Option<&str>,
    ) -> bool {
        if let Some(kind) = document["kind"].as_str().or(item_kind) {
            keep(loader, pods::parse(kind, document));
            // A pod or an Event may concern another platform too.
            return false;
        }
        if let Some(part) = Part::from_document(document) {
            return keep(loader, [part]);
        }
        // An empty list of plans has no shape to be recognised by.
        if document.as_object().is_some_and(Map::is_empty) && path.contains("sunbeam-plans") {
            return keep(loader, [Part::Plans(Vec::new())]);
        }
        if juju::is_status(document) {
            loader.warn(
                path,
                "skipped a Juju model that is not one of Sunbeam's; save admin/openstack-machines and openstack",
            );
            return true;
        }
        false
    }
}

/// Adds the parts to the loader, and returns whether there were any.
fn keep(loader: &mut Loader, parts: impl IntoIterator<Item = Part>) -> bool {
    let objects: Vec<_> = parts.into_iter().map(Part::into_object).collect();
    let found_any = !objects.is_empty();
    loader.keep(objects);
    found_any
}

/// The systemd unit of a journal that was saved as `UNIT.log`, with or without `.service`.
fn journal_unit(file_name: &str) -> Option<String> {
    let unit = file_name.strip_suffix(".log").filter(|unit| unit.starts_with("snap.openstack"))?;
    Some(format!("{}.service", unit.trim_end_matches(".service")))
}
