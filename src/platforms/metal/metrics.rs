//! The gauges of bare metal.

use crate::core::report::metric::declare_metrics;
pub use crate::core::report::metrics::*;

declare_metrics! {
    ALL at 20;
    HOST_INFO = "host_info", subject, ["provisioning_state", "operational_status", "error_type"],
        "What a bare-metal host, or an Ironic node, says of itself. Always 1.";
    HOST_ERRORS = "host_errors", subject, [],
        "The host's errors in a row. Each lap of a failing deploy resets it.";
    HOST_FAILED_DEPLOYS = "host_failed_deploys", subject, [],
        "The host's deploys that have failed in a row.";
}
