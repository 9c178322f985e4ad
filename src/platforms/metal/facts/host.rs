//! A BareMetalHost. Its BMC's address and credentials are never kept.

use jiff::Timestamp;
use serde::Deserialize;

use super::Metal;
use crate::core::facts::object::Tags;
use crate::core::facts::wire::{self, Wire};
use crate::core::facts::{Conditions, Key, Object, Outcome, Str, bounded};
use crate::platforms::metal::kinds;

const RETRY_LIMIT: &str = "retry limit";

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Operation {
    pub start: Option<Timestamp>,
    /// Stamped on leaving the state, also after a failure.
    pub end: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct History {
    pub register: Operation,
    pub inspect: Operation,
    pub provision: Operation,
    pub deprovision: Operation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    pub tags: Tags,
    pub has_status: bool,
    pub state: Str,
    pub operational_status: Str,
    pub error_type: Str,
    pub error: String,
    pub error_count: u32,
    pub failed_deploys: u32,
    pub history: History,
    pub updated: Option<Timestamp>,
    pub wanted: bool,
    pub claimed: bool,
    pub online: bool,
    pub detached: bool,
    /// Its consumer, if that is an OpenShift Machine.
    pub machine: Option<Key>,
    pub secret: Str,
    pub ironic_id: Str,
    /// What its Node may be known by: host names, then addresses.
    pub names: Vec<Str>,
    pub macs: Vec<Str>,
    /// It comes from `.masters.json`, which the installer writes once.
    pub is_snapshot: bool,
}

impl Host {
    pub fn is_deployed(&self) -> bool {
        matches!(&*self.state, "provisioned" | "externally provisioned")
    }

    pub fn hit_retry_limit(&self) -> bool {
        self.error.contains(RETRY_LIMIT)
    }
}

/// All of a host's Events have the type Normal, errors too. The one about the retry limit hides the real error.
pub fn event_outcome(reason: &str, message: &str) -> Option<Outcome> {
    match reason {
        "ProvisioningComplete" => Some(Outcome::Success),
        "ProvisioningStarted" => Some(Outcome::Progress),
        _ if reason.ends_with("Error") && !message.contains(RETRY_LIMIT) => Some(Outcome::Error),
        _ => None,
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    online: bool,
    bmc: Bmc,
    #[serde(rename = "bootMACAddress")]
    boot_mac: Str,
    consumer_ref: Option<Consumer>,
    image: Deploy,
    custom_deploy: Deploy,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Bmc {
    credentials_name: Str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Consumer {
    api_version: Str,
    kind: Str,
    name: Str,
    namespace: Option<Str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Deploy {
    url: String,
    method: Str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    operational_status: Str,
    error_type: Str,
    error_message: String,
    error_count: u32,
    provisioning_fail_count: u32,
    provisioning: Provisioning,
    operation_history: History,
    last_updated: Option<Timestamp>,
    hardware: Hardware,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Provisioning {
    state: Str,
    #[serde(rename = "ID")]
    id: Str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hardware {
    hostname: Str,
    nics: Vec<Nic>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Nic {
    ip: Str,
    mac: Str,
}

pub fn parse(json: &[u8], is_snapshot: bool) -> Result<Object, String> {
    let Wire { metadata, spec, status } = wire::read::<Wire<Spec, Status>>(json)?;
    let machine = spec
        .consumer_ref
        .as_ref()
        .filter(|it| it.kind == "Machine" && !it.api_version.starts_with("cluster.x-k8s.io"));
    let nics = &status.hardware.nics;
    let telling = |name: &Str| !name.is_empty() && !name.starts_with("localhost");
    let body = Host {
        tags: metadata.tags(),
        is_snapshot,
        has_status: !status.operational_status.is_empty() || !status.provisioning.state.is_empty(),
        wanted: spec.consumer_ref.is_some()
            || !spec.image.url.is_empty()
            || !spec.custom_deploy.method.is_empty(),
        claimed: spec.consumer_ref.is_some(),
        online: spec.online,
        detached: metadata.annotations.contains_key("baremetalhost.metal3.io/detached")
            || status.operational_status == "detached",
        machine: machine.map(|it| {
            Key::new(kinds::OPENSHIFT_MACHINE, it.namespace.as_ref().unwrap_or(&metadata.namespace), &it.name)
        }),
        secret: spec.bmc.credentials_name,
        names: [&status.hardware.hostname, &metadata.name]
            .into_iter()
            .chain(nics.iter().map(|nic| &nic.ip))
            .filter(|it| telling(it))
            .cloned()
            .collect(),
        macs: nics
            .iter()
            .map(|nic| &nic.mac)
            .chain([&spec.boot_mac])
            .filter(|mac| !mac.is_empty())
            .map(|mac| mac.to_lowercase())
            .collect(),
        state: status.provisioning.state,
        operational_status: status.operational_status,
        error_type: status.error_type,
        error: bounded(&status.error_message),
        error_count: status.error_count,
        failed_deploys: status.provisioning_fail_count,
        history: status.operation_history,
        updated: status.last_updated,
        ironic_id: status.provisioning.id,
    };
    let paused = metadata.annotations.contains_key("baremetalhost.metal3.io/paused");
    Ok(Object {
        paused,
        ..metadata.into_object(kinds::BARE_METAL_HOST, Conditions::default(), Metal::Host(Box::new(body)))
    })
}
