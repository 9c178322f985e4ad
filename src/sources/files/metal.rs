//! The files of bare metal that are not Kubernetes objects.

use serde_json::Value;

use super::{Loader, layout};
use crate::facts::metal::{self, host, installer, ironic, journal};
use crate::facts::{Body, Fact, Kind, Object};

impl Loader {
    fn keep(&mut self, objects: impl IntoIterator<Item = Object>) {
        self.facts.extend(objects.into_iter().map(|object| Fact::Object(Box::new(object))));
    }

    /// Returns whether the text was an installer's log or one of the bootstrap machine's.
    pub(super) fn metal_text(&mut self, path: &str, text: &str) -> bool {
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
        let (own, in_bundle) = (journal::unit_named(name), layout::is_in_bundle(path));
        let is_document = text.trim_start().starts_with(['{', '[']) || text.starts_with("apiVersion:");
        let objects = if name == "failed-units.txt" {
            journal::failed_units(text, path)
        } else if let Some(unit) = own.filter(|_| in_bundle && name.ends_with(".json")) {
            journal::service_record(text, unit, path).into_iter().collect()
        } else if is_document && !in_bundle {
            return false;
        } else if installer::is_log(text) {
            let folder = if name == ".openshift_install.log" && std::path::Path::new(folder).is_dir() {
                folder
            } else {
                ""
            };
            vec![installer::parse(text, folder, path)]
        } else {
            journal::parse(text, own.filter(|_| name.contains(".log")), path, self.now)
        };
        // Without a journal's prefixes, this is the log of a cluster's own operator.
        let is_controller = own == Some("metal3-baremetal-operator")
            && objects.iter().all(|it| it.bootstrap_unit().is_some_and(|unit| unit.began.is_none()));
        if is_controller && !in_bundle {
            return false;
        }
        let is_metal = in_bundle || !objects.is_empty();
        // Only a bootstrap machine has these, whether or not they came in a bundle.
        let only_there = |object: &Object| {
            object.key.kind == Kind::BootstrapUnit
                && matches!(&*object.key.name, "bootkube" | "release-image")
        };
        if in_bundle || objects.iter().any(only_there) {
            self.keep([Object::outside(metal::bundle_key(), None, Body::Empty)]);
        }
        self.keep(objects);
        is_metal
    }

    /// Returns whether the document was Ironic's, or one of an install directory.
    pub(super) fn metal_document(&mut self, path: &str, document: &mut Value) -> bool {
        if document.get("apiVersion").is_some() {
            return false;
        }
        let is_host = |value: &Value| value["spec"].get("bmc").is_some();
        if document["nodes"].is_array() {
            self.seen.insert(Kind::IronicNode);
            self.document(path, document["nodes"].take(), None);
        } else if ironic::is_node(document) {
            self.seen.insert(Kind::IronicNode);
            match ironic::parse(document) {
                Ok(node) => self.keep([node]),
                Err(error) => self.warn(path, &error),
            }
        } else if let (Some(name), true) =
            (document["clusterName"].as_str(), document.get("infraID").is_some())
        {
            self.keep([Object::outside(metal::metadata_key(), Some(name.into()), Body::Empty)]);
        } else if let Some(hosts) =
            document.as_object_mut().filter(|map| !map.is_empty() && map.values().all(is_host))
        {
            // `.masters.json`, whose hosts may not say what they are.
            for saved in hosts.values_mut() {
                match host::parse(crate::text::without_nulls(saved.take()).to_string().as_bytes(), true) {
                    Ok(host) => self.keep([host]),
                    Err(_) => self.warn(path, "skipped a host that is malformed"),
                }
            }
        } else {
            return false;
        }
        true
    }
}
