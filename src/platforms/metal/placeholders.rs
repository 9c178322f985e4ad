//! The placeholders that the next steps for bare metal use.

use crate::core::causes::declare_placeholders;
pub use crate::core::causes::placeholders::*;

declare_placeholders! {
    HOST at 130 = "host", "the bare-metal host at fault";
    HOST_NAMESPACE at 140 = "host_namespace", "the namespace of that host";
    PAUSED_HOST at 150 = "paused_host", "a worker host that was left paused";
    IRONIC_NODE at 160 = "ironic_node", "the UUID of the host's node in Ironic";
    NODE at 170 = "node", "the Node that is not Ready";
    CSR at 180 = "csr", "the pending request to join";
    OPERATOR at 190 = "operator", "the cluster operator at fault";
    BOOTSTRAP_UNIT at 200 = "bootstrap_unit", "the unit or container of the bootstrap machine that fails";
    GATHER_DIR at 210 = "gather_dir", "the install directory, while the bootstrap machine's logs have yet to be gathered";
}
