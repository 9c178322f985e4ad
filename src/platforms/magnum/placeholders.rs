//! The placeholders that the next steps for Magnum use.

use crate::core::causes::declare_placeholders;
pub use crate::platforms::capi::placeholders::*;

declare_placeholders! {
    MAGNUM_ID at 220 = "magnum_id", "the UUID of the Magnum cluster";
}
