//! Ironic's nodes and the files of an install directory, in a bundle.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::config::OpenShift;
use super::facts::ironic;
use super::kinds;
use super::sources::install_dir;
use crate::clients::files::Loader;
use crate::core::engine::Update;
use crate::core::facts::{Fact, Object};
use crate::core::scrub;
use crate::platforms::integration::bundle::{BundlePart, Contents, Draft};

/// What a document is, as the index says it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "holds", rename_all = "snake_case")]
pub enum Holds {
    IronicNodes,
    /// `superseded`: the cluster's API had fresher copies of any objects in it.
    InstallFile {
        path: String,
        superseded: bool,
    },
}

pub struct MetalPart;

impl BundlePart for MetalPart {
    fn write(&self, draft: &mut Draft) {
        let nodes: Vec<_> = draft.store.of_kind(kinds::IRONIC_NODE).filter_map(as_ironic_node).collect();
        if !nodes.is_empty() {
            draft.add_json("ironic/nodes.json", Holds::IronicNodes, json!({"nodes": nodes}), None);
        }
        let Some(folder) = draft.sections.get::<OpenShift>().install_dir else { return };
        let superseded =
            draft.listing.documents.iter().any(|document| document.description["holds"] == "objects");
        for (path, text) in install_dir::files(&folder, draft.file_readers) {
            let text = scrub_file(&path, &text);
            let name = format!("install/{}", path.replace('/', "_"));
            draft.add(&name, Holds::InstallFile { path, superseded }, text, None);
        }
    }

    fn read(&self, contents: &mut Contents) -> Result<Vec<Update>> {
        let mut updates = Vec::new();
        for taken in contents.take() {
            updates.push(match &taken.holds {
                Holds::IronicNodes => {
                    Update::objects(read_nodes(&taken.json()?).ok_or_else(|| taken.document.mismatch())?)
                }
                Holds::InstallFile { path, superseded } => {
                    let mut loader = Loader::new(contents.file_readers, contents.time);
                    loader.add(path, taken.text);
                    let mut facts = loader.into_facts();
                    if *superseded {
                        facts.retain(|fact| !is_watched_object(fact));
                    }
                    Update::Facts(facts)
                }
            });
        }
        Ok(updates)
    }
}

fn is_watched_object(fact: &Fact) -> bool {
    let Fact::Object(object) = fact else { return false };
    object.key.kind.resource().is_some() && object.key.kind != kinds::CONFIG_MAP
}

fn read_nodes(document: &Value) -> Option<Vec<Object>> {
    document["nodes"].as_array()?.iter().map(|node| ironic::parse(node).ok()).collect()
}

fn as_ironic_node(object: &Object) -> Option<Value> {
    let node = object.ironic_node()?;
    Some(json!({
        "uuid": object.key.name, "name": node.name, "created_at": object.created, "provision_state": node.state,
        "provision_updated_at": node.state_since, "last_error": node.error, "maintenance": node.maintenance,
        "maintenance_reason": node.maintenance_reason, "fault": node.fault,
    }))
}

/// A file of an install directory or a log bundle.
pub fn scrub_file(name: &str, text: &str) -> String {
    let Some(Ok(mut document)) = name.ends_with(".json").then(|| serde_json::from_str::<Value>(text)) else {
        return scrub::logs::text(text.lines(), &[]);
    };
    match &mut document {
        Value::Object(fields) if fields.contains_key("infraID") => {
            fields.retain(|name, _| ["clusterName", "infraID"].contains(&name.as_str()));
        }
        Value::Object(fields) if fields.contains_key("apiVersion") => scrub::objects::prune(&mut document),
        // `.masters.json`
        Value::Object(hosts) => {
            hosts.values_mut().for_each(|host| scrub::objects::prune_kind(kinds::BARE_METAL_HOST, host))
        }
        _ => {}
    }
    scrub::document(&mut document, &[]);
    format!("{document:#}\n")
}
