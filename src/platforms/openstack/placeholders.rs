//! The placeholders that the next steps for an OpenStack cloud use.

use crate::core::causes::declare_placeholders;
pub use crate::core::causes::placeholders::*;

declare_placeholders! {
    QUOTA_USAGE at 370 = "quota_usage", "a sentence on the quota that was hit, with its limit and usage where known";
    QUOTA_COMMAND at 380 = "quota_command", "the command that raises the quotas far enough, such as `openstack quota set --cores 24 PROJECT_ID`";
}
