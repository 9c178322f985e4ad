//! The causes that the judgement of Magnum names, beside those of the Cluster below it.

use crate::core::causes::declare_codes;

declare_codes! {
    CLUSTER_RESOURCE_MISSING = "cluster_resource_missing";
    MAGNUM_STATUS_STALE = "magnum_status_stale";
}
