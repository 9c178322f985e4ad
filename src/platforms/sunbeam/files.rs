//! The files of a Sunbeam node, and text that was pasted from one.

use serde_json::Value;

use super::facts as sunbeam;
use super::facts::{Part, juju, logs, paste, pods};
use crate::clients::files::{FileReader, Loader, SavedFile};

pub struct SunbeamFiles;

impl FileReader for SunbeamFiles {
    fn refuses(&self, path: &str) -> Option<&'static str> {
        let is_juju_account = path.trim_end_matches(".gz").rsplit('/').next() == Some("account.yaml");
        is_juju_account.then_some("it holds a Juju password")
    }

    fn read_failure(&self, loader: &mut Loader, file: &SavedFile) -> bool {
        sunbeam_failure(loader, file.name, file.text)
    }

    fn read_text(&self, loader: &mut Loader, file: &SavedFile) -> bool {
        sunbeam_text(loader, file.name, file.text)
    }

    fn read_document(
        &self,
        loader: &mut Loader,
        path: &str,
        document: &mut Value,
        item_kind: Option<&str>,
    ) -> bool {
        sunbeam_document(loader, path, document, item_kind)
    }
}

/// Returns whether there were any.
fn keep_parts(loader: &mut Loader, parts: impl IntoIterator<Item = Part>) -> bool {
    let objects: Vec<_> = parts.into_iter().map(Part::into_object).collect();
    let found_any = !objects.is_empty();
    loader.keep(objects);
    found_any
}

/// Returns whether the file is named for one of Sunbeam's tools.
fn sunbeam_failure(loader: &mut Loader, file_name: &str, said: &str) -> bool {
    keep_parts(loader, paste::failures(file_name, said))
}

/// Returns whether the text came from one of Sunbeam's tools. JSON is left to `sunbeam_document`.
fn sunbeam_text(loader: &mut Loader, file_name: &str, text: &str) -> bool {
    let is_document =
        text.trim_start().starts_with('{') || text.lines().any(|it| it.starts_with("apiVersion:"));
    match file_name {
        _ if is_document => false,
        "deployments.yaml" => keep_parts(loader, sunbeam::active_deployment(text)),
        _ => {
            let unit = file_name.strip_suffix(".log").filter(|unit| unit.starts_with("snap.openstack"));
            let unit = unit.map(|unit| format!("{}.service", unit.trim_end_matches(".service")));
            let log = logs::container(file_name, text).or_else(|| logs::journal(unit.as_deref(), text));
            keep_parts(loader, paste::read(text).into_iter().chain(log.map(Part::Log)))
        }
    }
}

/// Returns whether nothing else need look at the document. A pod or an Event may concern another platform too.
fn sunbeam_document(loader: &mut Loader, path: &str, document: &Value, inherited_kind: Option<&str>) -> bool {
    if let Some(kind) = document["kind"].as_str().or(inherited_kind) {
        keep_parts(loader, pods::parse(kind, document));
        return false;
    }
    let is_empty = document.as_object().is_some_and(|map| map.is_empty());
    let no_plans = (is_empty && path.contains("sunbeam-plans")).then(|| Part::Plans(Vec::new()));
    if keep_parts(loader, Part::of_document(document).or(no_plans)) {
        return true;
    }
    if juju::is_status(document) {
        loader.warn(
            path,
            "skipped a Juju model that is not one of Sunbeam's; save admin/openstack-machines and openstack",
        );
    }
    juju::is_status(document)
}
