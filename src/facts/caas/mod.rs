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

use super::{Body, Kind, Object};

pub const PLATFORM: &str = "caas";

#[derive(Clone, Debug, PartialEq)]
pub enum Caas {
    Cluster(Cluster),
    Lease(Lease),
    Job(Job),
    Pod(Pod),
    Run(Run),
}

impl From<Caas> for Body {
    fn from(body: Caas) -> Self {
        Body::Caas(Box::new(body))
    }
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

/// `None` for a Job or a pod that is not the operator's.
pub(super) fn parse(kind: Kind, json: &[u8]) -> Result<Option<Object>, String> {
    match kind {
        Kind::CaasCluster => cluster::cluster(json).map(Some),
        Kind::CaasLease => cluster::lease(json).map(Some),
        Kind::Job => job::job(json),
        _ => job::pod(json),
    }
}

/// Keeps a watch from carrying every Job and pod of the management cluster.
pub fn label_selector(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Job => Some(job::CLUSTER_LABEL),
        Kind::JobPod => Some(job::JOB_LABEL),
        _ => None,
    }
}
