//! How long a stage may take. The narrowest setting wins: the subject's, its namespace's, the site's, the default.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;

use super::{Config, Span};
use crate::platforms::{self, Platform};

/// By platform and stage.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Budgets(BTreeMap<String, BTreeMap<String, Span>>);

impl Budgets {
    fn get(&self, platform: &Platform, stage: &str) -> Option<Duration> {
        Some(self.0.get(platform.name)?.get(stage)?.0)
    }

    pub(super) fn check(&self) -> Result<()> {
        for (name, stages) in &self.0 {
            let Some(platform) = Platform::named(name) else {
                let known: Vec<_> = platforms::ALL.iter().map(|platform| platform.name).collect();
                bail!("`{name}` is not a platform; these are: {}", known.join(", "));
            };
            if let Some(stage) = stages.keys().find(|stage| platform.default_budget(stage).is_none()) {
                let known: Vec<_> = platform.stages.iter().map(|(stage, _)| *stage).collect();
                bail!("`{stage}` is not a stage of {name}; these are: {}", known.join(", "));
            }
        }
        Ok(())
    }
}

impl Config {
    pub fn budget(&self, platform: &Platform, namespace: &str, stage: &str) -> Duration {
        self.budget_if_set(platform, namespace, stage).or(platform.default_budget(stage)).unwrap_or_default()
    }

    pub fn budget_if_set(&self, platform: &Platform, namespace: &str, stage: &str) -> Option<Duration> {
        let local = self.namespace_budgets.get(namespace).and_then(|budgets| budgets.get(platform, stage));
        local.or(self.budgets.get(platform, stage))
    }
}
