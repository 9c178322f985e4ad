//! The stages of a Sunbeam deployment.

use crate::core::judgement::Stage;

/// clusterd, its members and Juju's machines.
pub const CLUSTER: Stage = Stage::new("cluster");
pub const KUBERNETES: Stage = Stage::new("kubernetes");
pub const STORAGE: Stage = Stage::new("storage");
/// The charms of OpenStack's APIs, which run on Kubernetes.
pub const CONTROL_PLANE: Stage = Stage::new("control_plane");
pub const HYPERVISOR: Stage = Stage::new("hypervisor");

/// The stages in the order in which `sunbeam cluster bootstrap` goes through them.
pub const BOOTSTRAP: [Stage; 5] = [CLUSTER, KUBERNETES, STORAGE, CONTROL_PLANE, HYPERVISOR];

/// The stages that bootstrap goes through before this one, the nearest first.
pub fn before(stage: Stage) -> impl Iterator<Item = Stage> {
    BOOTSTRAP.into_iter().rev().skip_while(move |other| *other != stage).skip(1)
}

/// The stages that bootstrap goes through after this one, the nearest first.
pub fn after(stage: Stage) -> impl Iterator<Item = Stage> {
    BOOTSTRAP.into_iter().skip_while(move |other| *other != stage).skip(1)
}
