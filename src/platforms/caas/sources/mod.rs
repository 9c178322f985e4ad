//! The sources of CaaS, beside the watches on its kinds.

pub mod ara;
pub mod job_logs;
