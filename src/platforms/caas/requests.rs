//! The evidence that the judgement of a CaaS cluster can ask for.

use jiff::Timestamp;

use crate::core::facts::{Key, Str};

/// Asks for the logs of some containers of a Job. What was read of its other containers is kept too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobLogsRequest {
    pub job: Key,
    pub containers: Vec<JobContainer>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobContainer {
    pub pod: Str,
    pub name: Str,
    /// The container has ended, so one more reading of its log is the last.
    pub ended: bool,
}

/// Asks for ARA's record of a Job.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlaybookRequest {
    pub job: Key,
    /// A playbook from before this time is of another Job with a like name.
    pub job_created: Option<Timestamp>,
    /// The Job has ended, so one more reading of its record is the last.
    pub ended: bool,
}
