//! Magnum's clusters in the state file, so that Clusters keep their Magnum names if the next start finds Magnum down.

use serde::Deserialize;
use serde_json::{Value, json};

use super::facts::Record;
use super::kinds;
use crate::core::causes::redact;
use crate::core::facts::Object;
use crate::core::facts::store::Store;
use crate::core::registry::StoredFacts;
use crate::core::settings::Settings;
use crate::platforms::openstack::settings::CloudSettings;

pub const CLUSTERS: StoredFacts =
    StoredFacts { key: "magnum", kind: kinds::MAGNUM_CLUSTER, save, restore, in_bundle_state: false };

fn save(store: &Store) -> Option<Value> {
    let records = store.of_kind(kinds::MAGNUM_CLUSTER).filter_map(Object::body::<Record>);
    let redacted = |record: &Record| Record { reason: redact::clean(&record.reason), ..record.clone() };
    Some(json!(records.map(redacted).collect::<Vec<_>>()))
}

/// Drops the clusters of a cloud whose Magnum the configuration does not read.
fn restore(saved: &Value, settings: &Settings) -> serde_json::Result<Vec<Object>> {
    let cloud = CloudSettings::of(settings);
    let is_read = |record: &Record| cloud.reads_magnum && cloud.clouds.contains(&record.cloud);
    Ok(Vec::<Record>::deserialize(saved)?.into_iter().filter(is_read).map(Record::into_object).collect())
}
