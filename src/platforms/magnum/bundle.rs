//! Magnum's clusters in a bundle: one list for each cloud, in the form of Magnum's API.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::facts::Record;
use super::kinds;
use crate::core::engine::Update;
use crate::core::facts::{Object, Str};
use crate::platforms::integration::bundle::{BundlePart, Contents, Draft};

/// What a document is, as the bundle's index says it. No variant or field may be renamed.
#[derive(Serialize, Deserialize)]
#[serde(tag = "holds", rename_all = "snake_case")]
enum Holds {
    MagnumClusters { cloud: Str },
}

pub struct ClustersPart;

impl BundlePart for ClustersPart {
    fn write(&self, draft: &mut Draft) {
        let mut by_cloud = BTreeMap::<Str, Vec<Value>>::new();
        for record in draft.store.of_kind(kinds::MAGNUM_CLUSTER).filter_map(Object::body::<Record>) {
            by_cloud.entry(record.cloud.clone()).or_default().push(to_api_form(record));
        }
        for (cloud, clusters) in by_cloud {
            let name = format!("openstack/{cloud}_magnum.json");
            draft.add_json(&name, Holds::MagnumClusters { cloud }, json!({"clusters": clusters}), None);
        }
    }

    fn read(&self, contents: &mut Contents) -> Result<Vec<Update>> {
        let mut updates = Vec::new();
        for taken in contents.take::<Holds>() {
            let Holds::MagnumClusters { cloud } = &taken.holds;
            let objects = read_clusters(cloud, &taken.json()?).ok_or_else(|| taken.document.mismatch())?;
            updates.push(Update::objects(objects));
        }
        Ok(updates)
    }
}

/// `None` if the document is not a list of clusters.
fn read_clusters(cloud: &str, document: &Value) -> Option<Vec<Object>> {
    let clusters = document["clusters"].as_array()?;
    clusters.iter().map(|cluster| Record::parse(cloud, cluster).ok().map(Record::into_object)).collect()
}

fn to_api_form(record: &Record) -> Value {
    json!({
        "uuid": record.uuid, "name": record.name, "project_id": record.project_id, "stack_id": record.stack_id,
        "status": record.status, "status_reason": record.reason, "coe_version": record.version,
        "created_at": record.created, "updated_at": record.updated,
    })
}
