//! How long a stage may take. The narrowest setting wins: the subject's, its namespace's, the site's, the default.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::Span;
use crate::core::judgement::{Platform, Stage};
use crate::core::registry::Registry;

/// Budgets by the name of the platform, and then by that of the stage.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Budgets(BTreeMap<String, BTreeMap<String, Span>>);

impl Budgets {
    pub(super) fn get(&self, platform: &Platform, stage: Stage) -> Option<Duration> {
        let of_platform = self.0.get(platform.name)?;
        of_platform.get(stage.name()).map(|span| span.0)
    }

    /// Fails for a platform or a stage that does not exist.
    pub fn check(&self, registry: &Registry) -> Result<()> {
        for (name, stages) in &self.0 {
            let Some(platform) = registry.platform(name) else {
                let known: Vec<_> = registry.platforms().map(|platform| platform.name).collect();
                bail!("`{name}` is not a platform; these are: {}", known.join(", "));
            };
            if let Some(stage) = stages.keys().find(|stage| platform.stage(stage).is_none()) {
                let known: Vec<_> = platform.stages.iter().map(|(stage, _)| stage.name()).collect();
                bail!("`{stage}` is not a stage of {name}; these are: {}", known.join(", "));
            }
        }
        Ok(())
    }
}
