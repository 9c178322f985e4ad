//! Magnum's one kind, beside those of the Cluster below it.

use crate::core::facts::kind::declare_kinds;
pub use crate::platforms::capi::kinds::*;

declare_kinds! {
    ALL at 50;
    /// Its namespace is the cloud, and its name the UUID.
    MAGNUM_CLUSTER = KindSpec::external("MagnumCluster");
}
