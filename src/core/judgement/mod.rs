//! What a platform judges with, and what it answers: facts and a time in, stages and candidate causes out.
//!
//! A platform does no I/O and applies no budget. The engine turns its assessment into a verdict.

mod assessment;
mod conditions;
pub mod controllers;
mod failing;
mod finding;
mod gate;
mod other_subjects;
mod platform;
mod request;
pub mod versions;
mod view;

pub use assessment::{
    Assessment, Current, Health, Impact, Loss, Milestone, Observations, Operation, Progress, StageProgress,
};
pub use conditions::{condition_samples, word};
pub use failing::FailingRun;
pub use finding::{Basis, Evidence, Finding};
pub use other_subjects::OtherSubjects;
pub use platform::{DELETION, Platform, RECONCILE, Rank, Root, Stage, UPGRADE};
pub use request::{EvidenceRequest, EvidenceRequests, OptionalEvidence, WorkloadRequest};
pub use view::{Reads, Referenced, View};
