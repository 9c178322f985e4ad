//! The placeholders that the next steps for Sunbeam use.

use crate::core::causes::declare_placeholders;
pub use crate::core::causes::placeholders::*;

declare_placeholders! {
    JUJU_MODEL at 270 = "juju_model", "the Juju model concerned, as `juju -m` takes it";
    JUJU_UNIT at 280 = "juju_unit", "the Juju unit at fault";
    JUJU_MACHINE at 290 = "juju_machine", "the Juju machine whose agent is lost";
    PEER_APPLICATION at 300 = "peer_application", "the application at the other end of the relation that the unit waits for";
    WORKLOAD_CONTAINERS at 310 = "workload_containers", "the option of `kubectl logs` that chooses the unit's workload";
    NODE_NAME at 320 = "node_name", "the Sunbeam node at fault";
    MEMBER_NAME at 330 = "member_name", "that node's name in clusterd";
    SYSTEMD_UNIT at 340 = "systemd_unit", "the systemd unit that has failed";
    SNAP_SERVICE at 350 = "snap_service", "that unit, as `snap restart` takes it";
    PLAN at 360 = "plan", "the Terraform plan that is locked";
}
