//! A module for each platform: facts and a time in, stages and candidate causes out.
//!
//! A platform does no I/O and applies no budget. The engine turns its assessment into a verdict.

mod assessment;
mod caas;
pub mod capi;
mod cloud;
mod conditions;
pub mod controllers;
mod magnum;
pub mod metal;
mod sunbeam;
mod view;

use std::time::Duration;

pub use assessment::{
    Assessment, Credential, Current, Evidence, Finding, JobContainer, Milestone, StageProgress, Want, Wish,
};
pub use conditions::{condition_samples, word};
pub use view::{Settings, View};

use crate::facts::{Controller, Kind, Object};

pub const DELETION: &str = "deletion";
pub const UPGRADE: &str = "upgrade";

/// In `Platform::precedence`: any code that is not listed, which is one told by the text of an error.
pub const TOLD_BY_TEXT: &str = "*";
/// In `Platform::precedence`: evidence from a later stage than the current one.
pub const LATER_STAGE: &str = "+";

pub struct Platform {
    pub name: &'static str,
    pub title: &'static str,
    /// For its alerts: what looks wrong while a subject is stuck, and is not the cause.
    pub ignore: &'static str,
    /// The kind of a subject's top object.
    pub root: Kind,
    /// Every stage, with its default budget in minutes.
    pub stages: &'static [(&'static str, u64)],
    /// Codes of causes, the deepest first.
    pub precedence: &'static [&'static str],
    /// `None` if the object is no subject of this platform.
    pub assess: fn(&View, &Object) -> Option<Assessment>,
}

pub const ALL: &[&Platform] = &[
    &capi::PLATFORM,
    &magnum::PLATFORM,
    &caas::PLATFORM,
    &metal::host::PLATFORM,
    &metal::install::PLATFORM,
    &sunbeam::PLATFORM,
];

impl Platform {
    pub fn named(name: &str) -> Option<&'static Platform> {
        ALL.iter().copied().find(|platform| platform.name == name)
    }

    pub fn of_root(kind: Kind) -> Option<&'static Platform> {
        // Where there are no BareMetalHosts, Ironic's nodes stand for them.
        let kind = if kind == Kind::IronicNode { Kind::BareMetalHost } else { kind };
        ALL.iter().copied().chain([&caas::OPERATOR]).find(|platform| platform.root == kind)
    }

    pub fn may_be_root(object: &Object) -> bool {
        let is_other_deployment =
            object.deployment().is_some_and(|it| it.controller != Some(Controller::Caas));
        Self::of_root(object.key.kind).is_some() && !is_other_deployment
    }

    pub fn default_budget(&self, stage: &str) -> Option<Duration> {
        self.stages
            .iter()
            .find(|(name, _)| *name == stage)
            .map(|(_, minutes)| Duration::from_secs(minutes * 60))
    }

    /// Lower is deeper.
    pub fn rank(&self, finding: &Finding) -> (usize, usize) {
        let position = |code: &str| self.precedence.iter().position(|listed| *listed == code);
        let own = position(&finding.evidence.code).or_else(|| position(TOLD_BY_TEXT)).unwrap_or(0);
        (if finding.later_stage { position(LATER_STAGE).unwrap_or(0).max(own) } else { own }, own)
    }
}
