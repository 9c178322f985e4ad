//! A model, as `juju status --format json` gives it (Juju 2.9 and 3).

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;

use super::{Slot, entries, items, name, sentence, short_name, word};
use crate::core::facts::Str;

pub const HYPERVISOR: &str = "openstack-hypervisor";
pub const SUNBEAM_MACHINE: &str = "sunbeam-machine";
pub const CLUSTERD: &str = "sunbeam-clusterd";
/// Every control plane has these.
pub const CORE_SERVICES: [&str; 5] = ["keystone", "nova", "glance", "neutron", "placement"];

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub slot: Slot,
    /// As `juju -m` takes it.
    pub name: Str,
    pub cloud: Str,
    pub created: Option<Timestamp>,
    /// It was cut from a longer table, so what it lacks may yet exist.
    pub partial: bool,
    pub machines: Vec<Machine>,
    pub applications: BTreeMap<Str, Application>,
    /// Applications of other models that this one uses.
    pub remote: Vec<Str>,
    /// Subordinates too.
    pub units: Vec<Unit>,
}

/// `current` is empty where Juju gave a `status-error`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub current: Str,
    pub message: String,
    pub since: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Machine {
    pub id: Str,
    pub host: Str,
    pub agent: Status,
    pub added: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Application {
    pub channel: Str,
    /// The units that are asked for, on Kubernetes.
    pub scale: u64,
    pub dying: bool,
    pub unreadable: bool,
    /// The first application at the other end of each endpoint.
    pub relations: BTreeMap<Str, Str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    pub name: Str,
    pub machine: Str,
    pub workload: Status,
    pub agent: Str,
}

impl Unit {
    pub fn application(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }

    pub fn pod(&self) -> String {
        self.name.replace('/', "-").to_string()
    }

    pub fn is_lost(&self) -> bool {
        self.agent == "lost"
    }
}

/// `02 Mar 2026 06:45:00-04:00`, or with `--utc` `2026-03-02 10:45:00Z`.
fn time(value: &Value) -> Option<Timestamp> {
    let text = value.as_str()?;
    let local = || Timestamp::strptime("%d %b %Y %H:%M:%S%:z", text.replace('Z', "+00:00")).ok();
    text.parse().ok().or_else(local)
}

fn status(value: &Value) -> Status {
    Status {
        current: word(&value["current"]),
        message: sentence(&value["message"]),
        since: time(&value["since"]),
    }
}

fn machine(id: &str, value: &Value) -> Machine {
    let host = value["hostname"].as_str().or(value["dns-name"].as_str()).unwrap_or(id);
    Machine {
        id: name(id),
        host: name(short_name(host)),
        agent: status(&value["juju-status"]),
        added: time(&value["machine-status"]["since"]),
    }
}

fn application(value: &Value) -> Application {
    // Juju 2 gives names where Juju 3 gives maps.
    let other_end = |(endpoint, ends): (&String, &Value)| {
        let first = items(ends).next()?;
        Some((name(endpoint), word(first.get("related-application").unwrap_or(first))))
    };
    Application {
        channel: word(&value["charm-channel"]),
        scale: value["scale"].as_u64().unwrap_or_default(),
        dying: matches!(value["life"].as_str(), Some("dying" | "dead")),
        unreadable: value.get("status-error").is_some(),
        relations: entries(&value["relations"]).filter_map(other_end).collect(),
    }
}

fn add_units(units: &Value, principals_machine: &Value, out: &mut Vec<Unit>) {
    for (unit, value) in entries(units) {
        let machine = value.get("machine").unwrap_or(principals_machine);
        out.push(Unit {
            name: name(unit),
            machine: word(machine),
            workload: status(&value["workload-status"]),
            agent: word(&value["juju-status"]["current"]),
        });
        add_units(&value["subordinates"], machine, out);
    }
}

pub fn is_status(document: &Value) -> bool {
    document["model"]["name"].is_string() && document.get("applications").is_some()
}

impl Model {
    pub(super) fn named(model: &str, cloud: &str) -> Self {
        Self {
            slot: Slot::MachineModel,
            name: name(model),
            cloud: name(cloud),
            created: None,
            partial: false,
            machines: Vec::new(),
            applications: BTreeMap::new(),
            remote: Vec::new(),
            units: Vec::new(),
        }
    }

    /// `None` unless it is one of Sunbeam's.
    pub fn parse(document: &Value) -> Option<Self> {
        let (about, applications) =
            (is_status(document).then(|| &document["model"])?, &document["applications"]);
        let mut model = Self {
            created: time(&about["model-status"]["since"]),
            machines: entries(&document["machines"]).map(|(id, value)| machine(id, value)).collect(),
            applications: entries(applications).map(|(key, value)| (name(key), application(value))).collect(),
            remote: entries(&document["application-endpoints"]).map(|(key, _)| name(key)).collect(),
            ..Self::named(&word(&about["name"]), &word(&about["cloud"]))
        };
        entries(applications)
            .for_each(|(_, value)| add_units(&value["units"], &Value::Null, &mut model.units));
        model.placed(about["type"] == "caas")
    }

    /// Names have changed between releases, so they count only for a model that may still be empty.
    pub(super) fn placed(mut self, on_kubernetes: bool) -> Option<Self> {
        let has_any = |names: &[&str]| names.iter().any(|name| self.has(name));
        let (slot, usual_name) = if on_kubernetes {
            let is_ours = self.name == "openstack" || has_any(&CORE_SERVICES);
            is_ours.then_some((Slot::ControlPlaneModel, "openstack"))?
        } else if has_any(&[SUNBEAM_MACHINE, HYPERVISOR]) || self.name == "openstack-machines" {
            (Slot::MachineModel, "openstack-machines")
        } else {
            has_any(&[CLUSTERD]).then_some((Slot::InfraModel, "openstack-infra"))?
        };
        self.slot = slot;
        if self.name.is_empty() {
            self.name = usual_name.into();
        }
        // Only the control plane is owned by a node's user.
        if !on_kubernetes {
            self.name = format!("admin/{}", self.name).into();
        }
        Some(self)
    }

    pub fn has(&self, application: &str) -> bool {
        self.applications.contains_key(application)
    }

    pub fn units_of<'a>(&'a self, application: &'a str) -> impl Iterator<Item = &'a Unit> {
        self.units.iter().filter(move |unit| unit.application() == application)
    }

    pub fn has_units(&self, application: &str) -> bool {
        self.units_of(application).next().is_some()
    }

    pub fn machine(&self, id: &str) -> Option<&Machine> {
        self.machines.iter().find(|machine| machine.id == id)
    }

    pub fn deployment(&self) -> Option<&str> {
        let cloud = self.cloud.as_str();
        let name = if self.slot == Slot::ControlPlaneModel { cloud.strip_suffix("-k8s") } else { None };
        Some(name.unwrap_or(cloud)).filter(|name| !name.is_empty())
    }
}

/// The names in `juju models --format json`, each with its owner.
pub fn model_names(document: &Value) -> Option<Vec<Str>> {
    let is_plain = |name: &Str| {
        name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.chars().all(|char| char.is_ascii_alphanumeric() || "-./@+_".contains(char))
    };
    Some(items(document.get("models")?).map(|model| word(&model["name"])).filter(is_plain).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_jujus_forms_of_a_time_gives_the_same_moment() {
        for text in ["02 Mar 2026 06:45:00-04:00", "02 Mar 2026 10:45:00Z", "2026-03-02 10:45:00Z"] {
            assert_eq!(time(&text.into()), "2026-03-02T10:45:00Z".parse().ok(), "{text}");
        }
    }
}
