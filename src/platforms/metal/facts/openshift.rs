//! OpenShift's Machines, MachineSets, version, operators and Infrastructure, and the requests of joining nodes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use serde::Deserialize;

use super::Metal;
use crate::core::facts::native::Address;
use crate::core::facts::wire::{self, Reference, Wire};
use crate::core::facts::{Condition, Conditions, Kind, Object, Str, bounded};
use crate::platforms::metal::kinds;

/// The others, such as `Upgradeable` and `RetrievedUpdates`, are often unusual on a healthy cluster.
const TELLING_CONDITIONS: &[&str] = &["Available", "Degraded", "Progressing", "Failing"];
const JOINING_SIGNER: &str = "kubernetes.io/kube-apiserver-client-kubelet";

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub control_plane: bool,
    pub phase: Str,
    pub node: Option<Str>,
    pub has_host: bool,
    pub error: String,
    pub addresses: Vec<Str>,
    pub infrastructure_id: Str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MachineSet {
    pub wanted: u32,
    pub ready: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    pub version: Str,
    /// Whether a version has ever been applied in full, and when the first was.
    pub completed: bool,
    pub completed_at: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Infrastructure {
    pub api_url: String,
    pub id: Str,
    pub platform: Str,
}

/// A pending request of a kubelet to join.
#[derive(Clone, Debug, PartialEq)]
pub struct Csr {
    pub node: Str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    replicas: Option<u32>,
    #[serde(rename = "providerID")]
    provider_id: Str,
    signer_name: Str,
    username: Str,
    request: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    conditions: Vec<Condition>,
    phase: Str,
    node_ref: Option<Reference>,
    error_message: String,
    addresses: Vec<Address>,
    ready_replicas: u32,
    desired: Release,
    history: Vec<Release>,
    #[serde(rename = "apiServerURL")]
    api_server_url: String,
    infrastructure_name: Str,
    platform: Str,
    platform_status: PlatformStatus,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Release {
    version: Str,
    state: Str,
    completion_time: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PlatformStatus {
    r#type: Option<Str>,
}

/// The name is only in the request's subject, where DER puts a short string right after its length.
fn requested_name(request: &str) -> Option<Str> {
    const PREFIX: &[u8] = b"system:node:";
    let pem = String::from_utf8(STANDARD.decode(request.trim()).ok()?).ok()?;
    let der = STANDARD
        .decode(pem.lines().filter(|line| !line.starts_with("-----")).map(str::trim).collect::<String>())
        .ok()?;
    let start = memchr::memmem::find(&der, PREFIX)?;
    let length = usize::from(*der.get(start.checked_sub(1)?)?);
    Str::from_utf8(der.get(start + PREFIX.len()..start + length)?).ok()
}

/// Of all ConfigMaps, only the one that says that bootstrapping is complete is kept.
fn bootstrap_marker(json: &[u8]) -> Option<Object> {
    #[derive(Deserialize)]
    struct Data {
        status: Str,
    }
    #[derive(Deserialize)]
    struct ConfigMap {
        metadata: wire::Meta,
        data: Data,
    }
    let ConfigMap { metadata, data } = serde_json::from_slice(json).ok()?;
    let is_it =
        metadata.namespace == "kube-system" && metadata.name == "bootstrap" && data.status == "complete";
    is_it.then(|| metadata.into_object(kinds::CONFIG_MAP, Conditions::default(), ()))
}

pub fn parse(kind: Kind, json: &[u8]) -> Result<Option<Object>, String> {
    if kind == kinds::CONFIG_MAP {
        return Ok(bootstrap_marker(json));
    }
    let Wire { metadata, spec, mut status } = wire::read::<Wire<Spec, Status>>(json)?;
    let label = |key: &str| metadata.labels.get(key).cloned().unwrap_or_default();
    let body = match kind {
        kind if kind == kinds::OPENSHIFT_MACHINE => Metal::Machine(Machine {
            control_plane: label("machine.openshift.io/cluster-api-machine-role") == "master",
            phase: status.phase,
            node: status.node_ref.map(|node| node.name),
            has_host: metadata.annotations.contains_key("metal3.io/BareMetalHost")
                || !spec.provider_id.is_empty(),
            error: bounded(&status.error_message),
            addresses: status
                .addresses
                .into_iter()
                .map(|it| it.address)
                .filter(|it| !it.is_empty() && !it.starts_with("localhost"))
                .collect(),
            infrastructure_id: label("machine.openshift.io/cluster-api-cluster"),
        }),
        kind if kind == kinds::OPENSHIFT_MACHINE_SET => {
            Metal::MachineSet(MachineSet { wanted: spec.replicas.unwrap_or(1), ready: status.ready_replicas })
        }
        kind if kind == kinds::CLUSTER_VERSION => {
            let completed = || status.history.iter().filter(|release| release.state == "Completed");
            let completed_at = completed().filter_map(|release| release.completion_time).min();
            let is_available = Conditions::new(status.conditions.clone()).when_true("Available").is_some();
            Metal::Version(Version {
                version: status.desired.version,
                completed: completed().next().is_some() || is_available,
                completed_at,
            })
        }
        kind if kind == kinds::OPENSHIFT_INFRASTRUCTURE => Metal::Infrastructure(Infrastructure {
            api_url: bounded(&status.api_server_url),
            id: status.infrastructure_name,
            platform: status.platform_status.r#type.unwrap_or(status.platform),
        }),
        kind if kind == kinds::CERTIFICATE_SIGNING_REQUEST => {
            let joining = spec.signer_name == JOINING_SIGNER || spec.signer_name.is_empty();
            let pending =
                joining && spec.username.ends_with(":node-bootstrapper") && status.conditions.is_empty();
            // One that has been answered stays as an empty object, which replaces the pending one.
            if pending {
                Metal::Csr(Csr { node: requested_name(&spec.request).unwrap_or_default() })
            } else {
                Metal::Empty
            }
        }
        _ => Metal::Empty,
    };
    status.conditions.retain(|condition| TELLING_CONDITIONS.contains(&condition.name.as_str()));
    Ok(Some(metadata.into_object(kind, Conditions::new(status.conditions), body)))
}
