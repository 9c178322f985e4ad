//! A node of Ironic. Its `driver_info` and `instance_info` hold user names and addresses, and are never kept.

use jiff::Timestamp;
use serde_json::Value;

use super::Metal;
use crate::core::facts::{Key, Object, Str, bounded, head, utc};
use crate::platforms::metal::kinds;

/// All that is asked of the API. Ironic 21 refuses `created_at` here.
pub const FIELDS: &str =
    "uuid,name,provision_state,provision_updated_at,last_error,maintenance,maintenance_reason";

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// `NAMESPACE~NAME` if baremetal-operator made it.
    pub name: Str,
    pub state: Str,
    /// Reset by every retry.
    pub state_since: Option<Timestamp>,
    pub error: String,
    pub maintenance: bool,
    pub maintenance_reason: String,
    /// Set only where Ironic itself put the node in maintenance.
    pub fault: Str,
}

pub fn is_node(document: &Value) -> bool {
    document.get("uuid").is_some() && document.get("provision_state").is_some()
}

pub fn parse(document: &Value) -> Result<Object, String> {
    let text = |key: &str| document[key].as_str().filter(|text| !text.is_empty());
    let word = |key: &str| text(key).map(|text| Str::from(head(text, 255)));
    let uuid = word("uuid").ok_or("skipped an Ironic node that has no uuid")?;
    let node = Node {
        name: word("name").unwrap_or_else(|| uuid.clone()),
        // The oldest version of the API writes `available` as null.
        state: word("provision_state").unwrap_or_else(|| "available".into()),
        state_since: text("provision_updated_at").and_then(utc),
        error: bounded(text("last_error").unwrap_or_default()),
        maintenance: document["maintenance"] == true,
        maintenance_reason: bounded(text("maintenance_reason").unwrap_or_default()),
        fault: word("fault").unwrap_or_default(),
    };
    let created = text("created_at").and_then(utc).or(node.state_since);
    let object = Object::outside(
        Key::new(kinds::IRONIC_NODE, "", &uuid),
        Some(node.name.clone()),
        Metal::Ironic(node),
    );
    Ok(Object { created, ..object })
}
