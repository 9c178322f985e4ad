//! The `history` section: the journal's bounds, and the objective.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;

use crate::core::causes::redact;
use crate::core::registry::Registry;
use crate::core::settings::{List, Span};

const DAY_IN_MINUTES: u64 = 24 * 60;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct History {
    pub retention: Span,
    /// `None` for the default, which depends on whether the journal is a file.
    pub max_size_mib: Option<u32>,
    pub objective: Option<Objective>,
}

impl Default for History {
    fn default() -> Self {
        Self { retention: Span::minutes(90 * DAY_IN_MINUTES), max_size_mib: None, objective: None }
    }
}

/// "`target` of all creates are ready `within` this time."
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    pub target: f64,
    pub within: Span,
    #[serde(default = "a_week")]
    pub window: Span,
    /// Empty for all. Each is judged apart.
    #[serde(default)]
    pub platforms: List<String>,
    #[serde(default)]
    pub exclude_tenant_faults: bool,
}

fn a_week() -> Span {
    Span::minutes(7 * DAY_IN_MINUTES)
}

impl History {
    pub(super) fn check(&self, registry: &Registry) -> Result<()> {
        ensure!(self.retention.0.as_secs() > 0, "history.retention: must be a second or more");
        ensure!(self.max_size_mib != Some(0), "history.max_size_mib: give 1 or more");
        let Some(Objective { target, within, window, platforms, .. }) = &self.objective else {
            return Ok(());
        };
        ensure!(
            *target > 0.0 && *target < 1.0,
            "history.objective.target: give a number between 0 and 1, such as 0.95"
        );
        ensure!(within.0.as_secs() > 0, "history.objective.within: must be a second or more");
        ensure!(
            within.0 < window.0 && window.0 <= self.retention.0,
            "history.objective.window: must be longer than `within`, and no longer than history.retention"
        );
        if let Some(name) = platforms.iter().find(|name| registry.platform(name).is_none()) {
            let known: Vec<_> = registry.platforms().map(|platform| platform.name).collect();
            bail!(
                "history.objective.platforms: `{}`: expected one of: {}",
                redact::clean(name),
                known.join(", ")
            );
        }
        Ok(())
    }
}
