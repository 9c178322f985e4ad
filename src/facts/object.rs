//! What is kept of an object.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Conditions, Kind, Str, addon, caas, capi, capo, cloud, magnum, native, plan};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub kind: Kind,
    pub namespace: Str,
    pub name: Str,
}

impl Key {
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Self {
        Self { kind, namespace: namespace.into(), name: name.into() }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind.name(), self.name)
    }
}

/// Labels or annotations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pairs(pub Box<[(Str, Str)]>);

impl Pairs {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn contains_all(&self, wanted: &Pairs) -> bool {
        wanted.0.iter().all(|(key, value)| self.get(key) == Some(value))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub key: Key,
    /// The name under which its subject looks it up: for Cluster API, the Cluster's.
    pub member_of: Option<Str>,
    pub created: Option<Timestamp>,
    pub deleted: Option<Timestamp>,
    pub paused: bool,
    pub conditions: Conditions,
    pub body: Body,
}

/// The metadata that only a subject's top object needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags {
    pub uid: Str,
    pub labels: Pairs,
    /// Only those under `stagewatch.io/`, without that prefix.
    pub settings: Pairs,
}

/// Gives each variant of a body a method on `Object` that borrows it.
macro_rules! bodies {
    ($($variant:ident($stored:ty) => $method:ident: $seen:ty;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Body {
            /// Its key says it all.
            Empty,
            $($variant($stored)),*
        }

        impl Object {
            $(pub fn $method(&self) -> Option<&$seen> {
                match &self.body {
                    Body::$variant(body) => Some(body),
                    _ => None,
                }
            })*
        }
    };
}

bodies! {
    Cluster(Box<capi::Cluster>) => cluster: capi::Cluster;
    Pool(Box<capi::Pool>) => pool: capi::Pool;
    Machine(Box<capi::Machine>) => machine: capi::Machine;
    HealthCheck(capi::HealthCheck) => health_check: capi::HealthCheck;
    Infrastructure(Box<capo::Infrastructure>) => infrastructure: capo::Infrastructure;
    Server(Box<capo::Server>) => server: capo::Server;
    Addon(Box<addon::Addon>) => addon: addon::Addon;
    Deployment(Box<native::Deployment>) => deployment: native::Deployment;
    Pod(Box<native::Pod>) => pod: native::Pod;
    Node(native::Node) => node: native::Node;
    Request(native::Request) => request: native::Request;
    Namespace(native::Namespace) => namespace: native::Namespace;
    Shape(Box<plan::Shape>) => shape: plan::Shape;
    Metal(Box<super::metal::Metal>) => metal: super::metal::Metal;
    Caas(Box<caas::Caas>) => caas: caas::Caas;
    Magnum(Box<magnum::Record>) => magnum: magnum::Record;
    Sunbeam(Box<super::sunbeam::Part>) => sunbeam: super::sunbeam::Part;
    Quotas(std::sync::Arc<cloud::Quotas>) => quotas: cloud::Quotas;
    Flavors(Vec<cloud::Flavor>) => flavors: [cloud::Flavor];
    AddressPool(Box<cloud::AddressPool>) => address_pool: cloud::AddressPool;
    ServerReport(Box<cloud::ServerReport>) => server_report: cloud::ServerReport;
    Access(Box<cloud::Access>) => access: cloud::Access;
}

impl Object {
    /// Something that is not a Kubernetes object.
    pub fn outside(key: Key, member_of: Option<Str>, body: Body) -> Self {
        Self {
            key,
            member_of,
            created: None,
            deleted: None,
            paused: false,
            conditions: Conditions::default(),
            body,
        }
    }

    /// `None` unless this can be a subject's top object.
    pub fn tags(&self) -> Option<&Tags> {
        self.cluster()
            .map(|cluster| &cluster.tags)
            .or(self.host().map(|host| &host.tags))
            .or(self.caas_cluster().map(|it| &it.tags))
    }
}
