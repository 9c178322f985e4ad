//! The gauges of an OpenStack cloud.

use crate::core::report::metric::declare_metrics;
pub use crate::core::report::metrics::*;

const NETWORK_LABELS: [&str; 4] = ["cloud", "cloud_region", "network_id", "network_name"];

declare_metrics! {
    ALL at 90;
    EXTERNAL_ADDRESSES = "external_network_addresses", fleet, NETWORK_LABELS,
        "The IPv4 addresses of an external network. Only an admin's account can read them.";
    EXTERNAL_ADDRESSES_FREE = "external_network_addresses_free", fleet, NETWORK_LABELS,
        "Those of them that are not in use.";
}
