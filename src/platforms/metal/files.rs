//! The files of bare metal that are not Kubernetes objects.

use serde_json::Value;

use super::facts::{host, installer, ironic, journal};
use super::{facts as metal, kinds, layout};
use crate::clients::files::{FileReader, Loader, SavedFile};
use crate::core::facts::Object;

pub struct MetalFiles;

impl FileReader for MetalFiles {
    fn passes_over(&self, path: &str) -> bool {
        !layout::is_worth_reading(path)
    }

    fn telling_name<'a>(&self, path: &'a str) -> Option<&'a str> {
        layout::container_of_log(path)
    }

    fn may_be_empty(&self, path: &str) -> bool {
        path.contains("log-bundle")
    }

    fn read_text(&self, loader: &mut Loader, file: &SavedFile) -> bool {
        metal_text(loader, file.path, file.text)
    }

    fn read_document(&self, loader: &mut Loader, path: &str, document: &mut Value, _: Option<&str>) -> bool {
        metal_document(loader, path, document)
    }
}

/// Returns whether the text was an installer's log or one of the bootstrap machine's.
fn metal_text(loader: &mut Loader, path: &str, text: &str) -> bool {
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
        journal::parse(text, own.filter(|_| name.contains(".log")), path, loader.now)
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
        object.key.kind == kinds::BOOTSTRAP_UNIT && matches!(&*object.key.name, "bootkube" | "release-image")
    };
    if in_bundle || objects.iter().any(only_there) {
        loader.keep([Object::outside(metal::bundle_key(), None, ())]);
    }
    loader.keep(objects);
    is_metal
}

/// Returns whether the document was Ironic's, or one of an install directory.
fn metal_document(loader: &mut Loader, path: &str, document: &mut Value) -> bool {
    if document.get("apiVersion").is_some() {
        return false;
    }
    let is_host = |value: &Value| value["spec"].get("bmc").is_some();
    if document["nodes"].is_array() {
        loader.mark_listed(kinds::IRONIC_NODE);
        loader.document(path, document["nodes"].take(), None);
    } else if ironic::is_node(document) {
        loader.mark_listed(kinds::IRONIC_NODE);
        match ironic::parse(document) {
            Ok(node) => loader.keep([node]),
            Err(error) => loader.warn(path, &error),
        }
    } else if let (Some(name), true) = (document["clusterName"].as_str(), document.get("infraID").is_some()) {
        loader.keep([Object::outside(metal::metadata_key(), Some(name.into()), ())]);
    } else if let Some(hosts) =
        document.as_object_mut().filter(|map| !map.is_empty() && map.values().all(is_host))
    {
        // `.masters.json`, whose hosts may not say what they are.
        for saved in hosts.values_mut() {
            match host::parse(crate::core::text::without_nulls(saved.take()).to_string().as_bytes(), true) {
                Ok(host) => loader.keep([host]),
                Err(_) => loader.warn(path, "skipped a host that is malformed"),
            }
        }
    } else {
        return false;
    }
    true
}
