//! The Cluster and its Lease.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::Caas;
use crate::core::facts::object::Tags;
use crate::core::facts::wire::{self, Meta, Wire};
use crate::core::facts::{Conditions, Object, Str, bounded, head, utc};
use crate::core::scrub::PrivateValues;
use crate::platforms::caas::kinds;

pub const HANDLER_PREFIX: &str = "kopf.zalando.org/cluster_";
const FINALIZER: &str = "kopf.zalando.org/KopfFinalizerMarker";
/// `status.error` quotes a task's whole message, with the reason near its end.
const MAX_ERROR: usize = 64 << 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    pub tags: Tags,
    pub type_name: Str,
    pub git_version: Str,
    pub secret: Str,
    pub lease: Option<Str>,
    /// Empty until the first Job is made.
    pub phase: Str,
    pub error: String,
    /// Rewritten every 20 seconds while the operator waits for a Job.
    pub heartbeat: Option<Timestamp>,
    /// The operator has seen it.
    pub adopted: bool,
    pub handler: Option<Handler>,
    pub private: PrivateValues,
}

/// kopf's record of a handler that has not finished.
#[derive(Clone, Debug, PartialEq)]
pub struct Handler {
    pub started: Option<Timestamp>,
    pub message: String,
}

#[derive(Deserialize)]
struct Finalized {
    metadata: Finalizers,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Finalizers {
    finalizers: Vec<Str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    cluster_type_name: Str,
    cloud_credentials_secret_name: Str,
    lease_name: Option<Str>,
    paused: Option<bool>,
    extra_vars: Value,
    extra_var_overrides: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    phase: Option<Str>,
    error: Option<String>,
    updated_timestamp: Option<Str>,
    cluster_type_spec: Option<TypeSpec>,
    applied_extra_vars: Value,
    outputs: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TypeSpec {
    git_url: String,
    git_version: Str,
    extra_vars: Value,
    env_vars: Value,
}

/// A deletion supersedes whatever else is unfinished.
fn handler(metadata: &Meta) -> Option<Handler> {
    let names: &[&str] = if metadata.deletion_timestamp.is_some() {
        &["delete"]
    } else {
        &["update.spec", "update", "create"]
    };
    let text = names.iter().find_map(|name| metadata.annotations.get(&*format!("{HANDLER_PREFIX}{name}")))?;
    let record: Value = serde_json::from_str(text).ok()?;
    Some(Handler {
        started: record["started"].as_str().and_then(utc),
        message: bounded(record["message"].as_str().unwrap_or_default()),
    })
}

pub fn cluster(json: &[u8]) -> Result<Object, String> {
    let Wire { metadata, spec, status } = wire::read::<Wire<Spec, Status>>(json)?;
    let finalizers = wire::read::<Finalized>(json)?.metadata.finalizers;
    let of_type = status.cluster_type_spec.unwrap_or_default();
    let mut private = PrivateValues::default();
    private.add_user_info(&of_type.git_url);
    let own = [&spec.extra_vars, &spec.extra_var_overrides, &status.applied_extra_vars];
    for values in own.into_iter().chain([&of_type.extra_vars, &of_type.env_vars, &status.outputs]) {
        private.collect("", values);
    }
    // Outputs repeat the cluster's name, which is no secret and is in the name of every Job.
    private.exempt(&metadata.name);
    let body = Cluster {
        tags: metadata.tags(),
        type_name: spec.cluster_type_name,
        git_version: of_type.git_version,
        secret: spec.cloud_credentials_secret_name,
        lease: spec.lease_name.filter(|name| !name.is_empty()),
        phase: status.phase.unwrap_or_default(),
        error: head(&status.error.unwrap_or_default(), MAX_ERROR).to_owned(),
        heartbeat: status.updated_timestamp.as_deref().and_then(utc),
        adopted: finalizers.iter().any(|name| name == FINALIZER),
        handler: handler(&metadata),
        private,
    };
    let object = metadata.into_object(kinds::CAAS_CLUSTER, Conditions::default(), Caas::Cluster(body));
    Ok(Object { paused: spec.paused == Some(true), member_of: None, ..object })
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lease {
    pub phase: Str,
    pub error: String,
    pub starts: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LeaseSpec {
    starts_at: Option<Str>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LeaseStatus {
    phase: Str,
    error_message: Option<String>,
}

pub fn lease(json: &[u8]) -> Result<Object, String> {
    let Wire { metadata, spec, status } = wire::read::<Wire<LeaseSpec, LeaseStatus>>(json)?;
    let body = Lease {
        phase: status.phase,
        error: bounded(&status.error_message.unwrap_or_default()),
        starts: spec.starts_at.as_deref().and_then(utc),
    };
    Ok(metadata.into_object(kinds::CAAS_LEASE, Conditions::default(), Caas::Lease(body)))
}
