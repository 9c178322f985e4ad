//! The files of a Sunbeam node, and text that was pasted from one.

use serde_json::Value;

use super::Loader;
use crate::facts::Fact;
use crate::facts::sunbeam::{self, Part, juju, logs, paste, pods};

impl Loader {
    /// Returns whether there were any.
    fn keep_parts(&mut self, parts: impl IntoIterator<Item = Part>) -> bool {
        let before = self.facts.len();
        self.facts.extend(parts.into_iter().map(|part| Fact::Object(Box::new(part.into_object()))));
        self.facts.len() > before
    }

    /// Returns whether the file is named for one of Sunbeam's tools.
    pub(super) fn sunbeam_failure(&mut self, file_name: &str, said: &str) -> bool {
        self.keep_parts(paste::failures(file_name, said))
    }

    /// Returns whether the text came from one of Sunbeam's tools. JSON is left to `sunbeam_document`.
    pub(super) fn sunbeam_text(&mut self, file_name: &str, text: &str) -> bool {
        let is_document =
            text.trim_start().starts_with('{') || text.lines().any(|it| it.starts_with("apiVersion:"));
        match file_name {
            _ if is_document => false,
            "deployments.yaml" => self.keep_parts(sunbeam::active_deployment(text)),
            _ => {
                let unit = file_name.strip_suffix(".log").filter(|unit| unit.starts_with("snap.openstack"));
                let unit = unit.map(|unit| format!("{}.service", unit.trim_end_matches(".service")));
                let log = logs::container(file_name, text).or_else(|| logs::journal(unit.as_deref(), text));
                self.keep_parts(paste::read(text).into_iter().chain(log.map(Part::Log)))
            }
        }
    }

    /// Returns whether nothing else need look at the document. A pod or an Event may concern another platform too.
    pub(super) fn sunbeam_document(
        &mut self,
        path: &str,
        document: &Value,
        inherited_kind: Option<&str>,
    ) -> bool {
        if let Some(kind) = document["kind"].as_str().or(inherited_kind) {
            self.keep_parts(pods::parse(kind, document));
            return false;
        }
        let is_empty = document.as_object().is_some_and(|map| map.is_empty());
        let no_plans = (is_empty && path.contains("sunbeam-plans")).then(|| Part::Plans(Vec::new()));
        if self.keep_parts(Part::of_document(document).or(no_plans)) {
            return true;
        }
        if juju::is_status(document) {
            self.warn(path, "skipped a Juju model that is not one of Sunbeam's; save admin/openstack-machines and openstack");
        }
        juju::is_status(document)
    }
}
