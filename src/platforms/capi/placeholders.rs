//! The placeholders that the next steps for Cluster API use.

use crate::core::causes::declare_placeholders;
pub use crate::platforms::openstack::placeholders::*;

declare_placeholders! {
    MACHINE at 40 = "machine", "the Machine at fault";
    LOAD_BALANCER_ID at 60 = "load_balancer_id", "the API server's load balancer";
    RELEASE at 100 = "release", "the Helm release of the addon concerned";
    TARGET_NAMESPACE at 110 = "target_namespace", "the namespace of the workload cluster where the fault is";
}
