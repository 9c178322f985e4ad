//! The placeholders that the next steps for Azimuth CaaS use.

use crate::core::causes::declare_placeholders;
pub use crate::core::causes::placeholders::*;

declare_placeholders! {
    JOB_NAME at 230 = "job_name", "the newest Job of a CaaS cluster";
    LINK at 260 = "link", "the playbook's page in ARA";
}
