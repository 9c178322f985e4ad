//! Azimuth's Cluster-as-a-Service: a Cluster, its Lease, the Jobs that the operator makes for it, their pods, and
//! what those pods ran.

pub mod cluster;
pub mod job;
pub mod remarks;
pub mod run;
pub mod task;

pub use cluster::{Cluster, Lease};
pub use job::{Job, Pod};
pub use run::Run;

use crate::core::facts::object::Tags;
use crate::core::facts::{Body, Object};
use crate::core::scrub::PrivateValues;

pub const PLATFORM: &str = "caas";

#[derive(Clone, Debug, PartialEq)]
pub enum Caas {
    Cluster(Cluster),
    Lease(Lease),
    Job(Job),
    Pod(Pod),
    Run(Run),
}

macro_rules! accessors {
    ($($variant:ident => $method:ident;)*) => {
        impl Object {
            $(pub fn $method(&self) -> Option<&$variant> {
                match self.caas()? {
                    Caas::$variant(body) => Some(body),
                    _ => None,
                }
            })*
        }
    };
}

accessors! {
    Cluster => caas_cluster;
    Lease => lease;
    Job => job;
    Pod => job_pod;
    Run => run;
}

impl Body for Caas {
    fn tags(&self) -> Option<&Tags> {
        if let Caas::Cluster(cluster) = self { Some(&cluster.tags) } else { None }
    }
    fn private_values(&self) -> Option<&PrivateValues> {
        if let Caas::Cluster(cluster) = self { Some(&cluster.private) } else { None }
    }
}

impl Object {
    pub fn caas(&self) -> Option<&Caas> {
        self.body()
    }
}
