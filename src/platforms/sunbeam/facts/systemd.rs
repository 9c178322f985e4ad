//! The units of clusterd and of the hypervisor, as `systemctl show` gives them.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::name;
use crate::core::facts::Str;

pub const CLUSTERD: &str = "snap.openstack.clusterd.service";
pub const HYPERVISOR_PREFIX: &str = "snap.openstack-hypervisor.";
const USUAL: [&str; 6] =
    ["clusterd", "libvirtd", "virtlogd", "nova-compute", "nova-api-metadata", "neutron-ovn-metadata-agent"];
/// Usual too, unless MicroOVN provides them.
const SWITCHING: [&str; 3] = ["ovsdb-server", "ovs-vswitchd", "ovn-controller"];

#[derive(Clone, Debug, PartialEq)]
pub struct Service {
    pub unit: Str,
    pub active_state: Str,
    pub sub_state: Str,
    pub enabled: bool,
    pub result: Str,
    pub since: Option<Timestamp>,
}

impl Service {
    /// Such as `nova-compute`.
    pub fn short_name(&self) -> &str {
        self.unit.trim_end_matches(".service").rsplit('.').next().unwrap_or_default()
    }

    /// The snap stops and disables what is unconfigured or unwanted, so being inactive is not enough.
    pub fn has_fault(&self, with_microovn: bool) -> bool {
        let name = self.short_name();
        let should_run =
            self.enabled && (USUAL.contains(&name) || SWITCHING.contains(&name) && !with_microovn);
        self.active_state == "failed"
            || self.sub_state == "auto-restart"
            || should_run && self.active_state == "inactive"
    }
}

/// `Mon 2026-03-02 10:45:00 UTC`. The abbreviation of any other zone is ambiguous.
fn time(text: &str) -> Option<Timestamp> {
    let [_, date, time, zone] = text.split(' ').collect::<Vec<_>>()[..] else { return None };
    format!("{date}T{time}{}", if matches!(zone, "UTC" | "GMT") { "Z" } else { zone }).parse().ok()
}

fn service(fields: &BTreeMap<&str, &str>) -> Option<Service> {
    let field = |key: &str| fields.get(key).copied().unwrap_or_default();
    let unit = field("Id");
    let is_plain = unit.chars().all(|char| char.is_ascii_alphanumeric() || "-._".contains(char));
    let is_ours = is_plain && (unit == CLUSTERD || unit.starts_with(HYPERVISOR_PREFIX));
    (is_ours && field("LoadState") != "not-found").then(|| Service {
        unit: name(unit),
        active_state: name(field("ActiveState")),
        sub_state: name(field("SubState")),
        enabled: field("UnitFileState") == "enabled",
        result: name(field("Result")),
        since: time(field("StateChangeTimestamp")),
    })
}

/// `None` unless the text names one of Sunbeam's units, even one that is not installed.
pub fn services(text: &str) -> Option<Vec<Service>> {
    text.lines().find(|line| line.trim_start().starts_with("Id=snap.openstack"))?;
    let (mut services, mut fields) = (Vec::new(), BTreeMap::new());
    for line in text.lines().map(str::trim).chain([""]) {
        match line.split_once('=') {
            Some((key, value)) => drop(fields.insert(key, value)),
            None => services.extend(service(&std::mem::take(&mut fields))),
        }
    }
    Some(services)
}
