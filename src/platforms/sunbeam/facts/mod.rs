//! What the tools of a Sunbeam node print. Each answer has one slot, which its next answer or its failure replaces.

pub mod ceph;
pub mod clusterd;
pub mod juju;
pub mod juju_table;
pub mod k8s;
pub mod logs;
pub mod paste;
pub mod pods;
pub mod systemd;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::kinds;
use crate::core::facts::{Body, Key, Object, Str, bounded, head};
use crate::core::text::pattern;

/// A question that is put to one tool. Bundles hold these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    MachineModel,
    ControlPlaneModel,
    /// Where a deployment on MAAS keeps clusterd.
    InfraModel,
    Members,
    Plans,
    Kubernetes,
    Pods,
    Ceph,
    MicroCeph,
    Services,
}

impl Slot {
    pub const MODELS: [Slot; 2] = [Slot::MachineModel, Slot::ControlPlaneModel];
}

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Model(juju::Model),
    /// Juju answered, and has no such model.
    NoModel(Slot),
    Members(Vec<clusterd::Member>),
    Plans(Vec<clusterd::Plan>),
    Kubernetes(k8s::Status),
    Ceph(ceph::Status),
    MicroCeph(Vec<ceph::Host>),
    Services(Vec<systemd::Service>),
    /// What a tool said instead of answering.
    Failure(Slot, String),
    /// The node that stagewatch runs on.
    Node(Str),
    /// The active deployment of the `sunbeam` command.
    Name(Str),
    Pod(pods::Pod),
    Warning(pods::Warning),
    Log(logs::Excerpt),
}

impl Part {
    pub fn failure(slot: Slot, said: &str) -> Self {
        Part::Failure(slot, bounded(said.trim()))
    }

    /// The question that this answers.
    pub fn slot(&self) -> Option<Slot> {
        match self {
            Part::Model(model) => Some(model.slot),
            Part::NoModel(slot) | Part::Failure(slot, _) => Some(*slot),
            Part::Members(_) => Some(Slot::Members),
            Part::Plans(_) => Some(Slot::Plans),
            Part::Kubernetes(_) => Some(Slot::Kubernetes),
            Part::Ceph(_) => Some(Slot::Ceph),
            Part::MicroCeph(_) => Some(Slot::MicroCeph),
            Part::Services(_) => Some(Slot::Services),
            Part::Node(_) | Part::Name(_) | Part::Pod(_) | Part::Warning(_) | Part::Log(_) => None,
        }
    }

    /// A detail says nothing by itself, so it does not make a subject.
    fn key(&self) -> Key {
        let detail = |group: &str, name: &str| Key::new(kinds::SUNBEAM_DETAIL, group, name);
        match self {
            Part::Name(_) => detail("names", "active"),
            Part::Pod(pod) => detail("pods", &pod.name),
            Part::Warning(warning) => detail("events", &warning.id),
            Part::Log(log) => detail("logs", &format!("{}/{}", log.of, log.container)),
            other => {
                let slot = other.slot().map_or_else(|| "Node".to_owned(), |slot| format!("{slot:?}"));
                Key::new(kinds::SUNBEAM_PART, "", &slot)
            }
        }
    }

    pub fn into_object(self) -> Object {
        Object::outside(self.key(), None, self)
    }

    /// The answer of any of the tools, told by its shape.
    pub fn of_document(document: &Value) -> Option<Self> {
        let model = || juju::Model::parse(document).map(Part::Model);
        let kubernetes = || k8s::Status::parse(document).map(Part::Kubernetes);
        let ceph = || ceph::Status::parse(document).map(Part::Ceph);
        let members = || clusterd::listed_members(document).map(Part::Members);
        let plans = || clusterd::listed_plans(document).map(Part::Plans);
        model().or_else(kubernetes).or_else(ceph).or_else(members).or_else(plans)
    }

    /// The latest time that it mentions.
    pub fn newest(&self) -> Option<Timestamp> {
        match self {
            Part::Model(model) => model.units.iter().filter_map(|unit| unit.workload.since).max(),
            Part::Services(services) => services.iter().filter_map(|service| service.since).max(),
            _ => None,
        }
    }
}

/// `active` in `deployments.yaml`. The rest of that file can hold credentials, so it is not parsed.
pub fn active_deployment(text: &str) -> Option<Part> {
    let value = text.lines().find_map(|line| line.strip_prefix("active:"))?.trim().trim_matches(['"', '\'']);
    (crate::core::text::is_dns_name(value) && value != "null").then(|| Part::Name(value.into()))
}

/// Juju and the journal give a node's short name, and clusterd its full one.
pub fn short_name(host: &str) -> &str {
    match host.parse::<std::net::IpAddr>() {
        Ok(_) => host,
        Err(_) => host.split('.').next().unwrap_or(host),
    }
}

fn name(text: &str) -> Str {
    head(text, 253).into()
}

fn word(value: &Value) -> Str {
    name(value.as_str().unwrap_or_default())
}

fn sentence(value: &Value) -> String {
    bounded(value.as_str().unwrap_or_default())
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl Body for Part {
    fn newest_time(&self) -> Option<Timestamp> {
        self.newest()
    }
}

impl Object {
    pub fn sunbeam(&self) -> Option<&Part> {
        self.body()
    }
}
