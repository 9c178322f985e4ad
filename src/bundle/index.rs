//! `bundle.json`: the time, what was read, and what each document is. A field may be added with a default, but
//! never renamed.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::core::facts::store::Coverage;
use crate::core::facts::{Kind, Str};
use crate::core::report::SourceHealth;
use crate::platforms::integration::bundle::Listing;

pub const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Index {
    pub stagewatch_bundle: u64,
    pub written_by: String,
    pub time: Timestamp,
    #[serde(default)]
    pub sources: Vec<SourceHealth>,
    #[serde(default)]
    pub lists: Vec<List>,
    #[serde(flatten)]
    pub listing: Listing,
}

/// The switches in the index's `enabled` that belong to no platform.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Enabled {
    pub workload_clusters: bool,
}

/// Whether the documents of a kind are all that existed.
#[derive(Serialize, Deserialize)]
pub struct List {
    pub kind: Kind,
    /// A namespace, a cloud or a controller. Empty for all.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub within: Str,
    pub read: Coverage,
}

/// What a document is, as the index says it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "holds", rename_all = "snake_case")]
pub enum Holds {
    Objects { kind: Kind },
    WorkloadObjects { namespace: Str, cluster: Str },
    ControllerLog { controller: Str },
    Causes,
}
