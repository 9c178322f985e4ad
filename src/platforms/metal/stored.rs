//! The boot callbacks in the state file. A host calls only once, so a restart could not hear them again.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::facts::boot;
use super::kinds;
use crate::core::facts::store::Store;
use crate::core::facts::{Key, Object};
use crate::core::registry::StoredFacts;
use crate::core::settings::Settings;

pub const BOOTS: StoredFacts =
    StoredFacts { key: "boots", kind: kinds::BOOT, save, restore, in_bundle_state: true };

/// Saves only the calls of hosts that still exist.
fn save(store: &Store) -> Option<Value> {
    let has_host =
        |call: &&Object| store.get(&Key { kind: kinds::BARE_METAL_HOST, ..call.key.clone() }).is_some();
    let boots = store.of_kind(kinds::BOOT).filter(has_host);
    let calls: Vec<_> = boots.filter_map(|call| Some((&call.key, call.created?))).collect();
    if calls.is_empty() { None } else { Some(json!(calls)) }
}

fn restore(saved: &Value, _: &Settings) -> serde_json::Result<Vec<Object>> {
    let calls = Vec::<(Key, Timestamp)>::deserialize(saved)?;
    Ok(calls.into_iter().map(|(host, at)| boot::of_host(&host, at)).collect())
}
