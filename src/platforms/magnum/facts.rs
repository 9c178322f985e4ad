//! A cluster as Magnum's API, or `openstack coe cluster show`, gives it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::kinds;
use crate::core::facts::{Body, Key, Object, Str, bounded, utc};

/// Also kept in the state file, so that its clusters keep their identity while Magnum is down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub cloud: Str,
    pub uuid: Str,
    pub name: Str,
    pub project_id: Str,
    pub stack_id: Str,
    pub status: Str,
    pub reason: String,
    pub version: Str,
    pub created: Option<Timestamp>,
    /// Moves with every health poll, so it is kept only while something is under way.
    pub updated: Option<Timestamp>,
}

pub fn is_record(document: &Value) -> bool {
    let has = |key| document.get(key).is_some();
    has("uuid") && (has("stack_id") || has("cluster_id") || has("cluster_template_id"))
}

impl Record {
    /// Any field but `uuid` may be null.
    pub fn parse(cloud: &str, document: &Value) -> Result<Self, String> {
        let text = |key: &str| document[key].as_str().filter(|text| !text.is_empty());
        let word = |key: &str| Str::from(crate::core::facts::head(text(key).unwrap_or_default(), 255));
        let uuid = word("uuid");
        if uuid.is_empty() {
            return Err("skipped a Magnum cluster that has no uuid".to_owned());
        }
        let status = word("status");
        Ok(Self {
            cloud: cloud.into(),
            name: word(if text("name").is_some() { "name" } else { "uuid" }),
            uuid,
            project_id: word("project_id"),
            // Microversion 1.13 renames it.
            stack_id: word(if text("stack_id").is_some() { "stack_id" } else { "cluster_id" }),
            reason: bounded(text("status_reason").unwrap_or_default()),
            version: word("coe_version"),
            created: text("created_at").and_then(utc),
            updated: text("updated_at").and_then(utc).filter(|_| !status.ends_with("_COMPLETE")),
            status,
        })
    }

    /// The Heat driver names a stack by its UUID, and never makes a Cluster.
    pub fn is_heat(&self) -> bool {
        let lengths = self.stack_id.split('-').map(str::len);
        lengths.eq([8, 4, 4, 4, 12])
            && self.stack_id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    }

    /// It is looked up by the name of its Cluster.
    pub fn into_object(self) -> Object {
        let key = Key::new(kinds::MAGNUM_CLUSTER, &self.cloud, &self.uuid);
        let member_of = if self.stack_id.is_empty() { self.uuid.clone() } else { self.stack_id.clone() };
        Object { created: self.created, ..Object::outside(key, Some(member_of), self) }
    }
}

impl Body for Record {}

impl Object {
    pub fn magnum(&self) -> Option<&Record> {
        self.body()
    }
}
