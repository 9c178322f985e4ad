//! The causes that the judgement of Magnum names. The catalogue also has those that only a text tells.

use crate::core::causes::declare_codes;

declare_codes! {
    CLUSTER_RESOURCE_MISSING = "cluster_resource_missing";
    MAGNUM_STATUS_STALE = "magnum_status_stale";
}
