//! Small typed observations and their parsers. A live watch and a saved file both come through here.

pub mod addon;
pub mod caas;
pub mod capi;
pub mod capo;
pub mod cloud;
pub mod condition;
pub mod controller;
pub mod event;
mod family;
pub mod kind;
pub mod logs;
pub mod magnum;
pub mod metal;
pub mod native;
pub mod object;
mod objects;
pub mod plan;
pub mod store;
pub mod sunbeam;
mod wire;

pub use condition::{Condition, Conditions};
pub use controller::Controller;
pub use family::Family;
pub use kind::Kind;
pub use object::{Body, Key, Object};

use jiff::Timestamp;

/// Names and reasons are short, and this keeps most of them off the heap.
pub type Str = compact_str::CompactString;

/// The most that is kept of one message.
const MAX_TEXT: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Object(Box<Object>),
    Remark(Remark),
}

/// Something that an Event or a log line says about an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub about: Key,
    pub tone: Tone,
    pub origin: Origin,
    pub text: String,
    pub first: Option<Timestamp>,
    pub last: Option<Timestamp>,
}

impl Remark {
    /// The key under which it is kept. `None` if no judgement reads what is said about its object.
    pub fn filed_under(&self) -> Option<Key> {
        use Kind::{Deployment, Node, PersistentVolumeClaim, Pod, Service};
        caas::remarks::filed_under(self.about.clone())
            .filter(|key| !matches!(key.kind, Pod | Node | Service | PersistentVolumeClaim | Deployment))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Error,
    /// One step worked. The next attempt may still fail as the last one did.
    Progress,
    /// A whole reconcile worked, so earlier errors are over.
    Success,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Event,
    Log,
}

/// What was read from inside a workload cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workload {
    pub objects: Vec<Object>,
    pub remarks: Vec<Remark>,
    /// Why the last attempt to read it failed. The objects are then those of an earlier one.
    pub error: Option<String>,
}

impl Workload {
    pub fn add(&mut self, fact: Fact) {
        match fact {
            Fact::Object(object) => self.objects.push(*object),
            Fact::Remark(remark) => self.remarks.push(remark),
        }
    }
}

/// The first `max` bytes of `text`, on a character boundary.
pub fn head(text: &str, max: usize) -> &str {
    &text[..text.floor_char_boundary(max)]
}

/// A time that may be UTC without saying so.
fn utc(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| jiff::tz::TimeZone::UTC.to_timestamp(text.parse().ok()?).ok())
}

pub fn bounded(text: &str) -> String {
    head(text, MAX_TEXT).to_owned()
}

/// Parses one Kubernetes object. `None` is an object that says nothing about provisioning.
pub fn parse(kind: Kind, json: &[u8]) -> Result<Option<Fact>, String> {
    let object = match kind {
        Kind::Event => return event::parse(json).map(|remark| remark.map(Fact::Remark)),
        Kind::Cluster => capi::cluster(json),
        Kind::KubeadmControlPlane | Kind::MachineDeployment | Kind::MachineSet => capi::pool(kind, json),
        Kind::Machine => capi::machine(json),
        Kind::MachineHealthCheck => capi::health_check(json),
        Kind::OpenStackCluster => capo::cluster(json),
        Kind::OpenStackMachine | Kind::OpenStackServer => capo::server(kind, json),
        Kind::HelmRelease | Kind::Manifests => addon::parse(kind, json),
        Kind::Deployment => return Ok(native::deployment(json)?.map(|found| Fact::Object(Box::new(found)))),
        Kind::Pod => native::pod(json),
        _ if kind.is_for_openshift() && kind != Kind::Node
            || matches!(kind, Kind::BareMetalHost | Kind::ConfigMap) =>
        {
            return Ok(metal::parse(kind, json)?.map(|found| Fact::Object(Box::new(found))));
        }
        Kind::Node => native::node(json),
        Kind::PersistentVolumeClaim => native::claim(json),
        Kind::Service => native::service(json),
        Kind::Namespace => native::namespace(json),
        Kind::OpenStackMachineTemplate => plan::template(json),
        Kind::CaasCluster | Kind::CaasLease | Kind::Job | Kind::JobPod => {
            return Ok(caas::parse(kind, json)?.map(|found| Fact::Object(Box::new(found))));
        }
        _ => return Ok(None),
    };
    object.map(|object| Some(Fact::Object(Box::new(object))))
}

pub use wire::{identify, read};
