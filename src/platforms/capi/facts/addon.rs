//! HelmReleases and Manifests of cluster-api-addon-provider. They have a phase, but no conditions or times.

use jiff::Timestamp;
use serde::Deserialize;

use super::cluster_member;
use crate::core::facts::wire::{self, Wire};
use crate::core::facts::{Body, Conditions, Kind, Object, Str, bounded, utc};

/// kopf keeps the state of an unfinished handler in annotations whose names begin so.
pub const HANDLER_ANNOTATION: &str = "addons.stackhpc.com/handle_addon_";

#[derive(Clone, Debug, PartialEq)]
pub struct Addon {
    pub release: Str,
    pub target_namespace: Str,
    pub phase: Str,
    pub failure: Option<String>,
    /// The addon has been deployed at least once.
    pub has_revision: bool,
    /// When the install, upgrade or removal that is unfinished began.
    pub attempt_started: Option<Timestamp>,
    /// Helm's error in that attempt. No other place in the API has it.
    pub attempt_error: Option<String>,
}

impl Body for Addon {}

impl Addon {
    pub fn is_deployed(&self) -> bool {
        self.phase == "Deployed"
    }

    pub fn has_failed(&self) -> bool {
        self.phase == "Failed"
    }

    /// Whether it installs the cloud controller manager.
    pub fn is_cloud_controller(&self) -> bool {
        self.release.starts_with("ccm-")
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    cluster_name: Option<Str>,
    release_name: Option<Str>,
    target_namespace: Str,
    paused: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    phase: Option<Str>,
    failure_message: Option<String>,
    revision: u64,
}

/// The value of one of kopf's annotations.
#[derive(Deserialize)]
struct Handler {
    started: Option<String>,
    message: Option<String>,
}

pub fn parse(kind: Kind, json: &[u8]) -> Result<Object, String> {
    let Wire { metadata, spec, status } = wire::read::<Wire<Spec, Status>>(json)?;
    let handlers: Vec<Handler> = metadata
        .annotations
        .iter()
        .filter(|(key, _)| key.starts_with(HANDLER_ANNOTATION))
        .filter_map(|(_, value)| serde_json::from_str(value).ok())
        .collect();
    let body = Addon {
        release: spec.release_name.unwrap_or_else(|| metadata.name.clone()),
        target_namespace: spec.target_namespace,
        phase: status.phase.unwrap_or_else(|| "Unknown".into()),
        failure: status.failure_message.as_deref().filter(|text| !text.is_empty()).map(bounded),
        has_revision: status.revision > 0,
        attempt_started: handlers.iter().filter_map(|handler| utc(handler.started.as_ref()?)).min(),
        attempt_error: handlers.iter().find_map(|handler| handler.message.as_deref()).map(bounded),
    };
    let mut object = cluster_member(metadata, kind, Conditions::default(), body);
    object.member_of = spec.cluster_name;
    object.paused = spec.paused;
    Ok(object)
}
