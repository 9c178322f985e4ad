//! The catalogue of causes: what each means, how its text is told, and what to do about it.

mod classify;
mod entries;
pub mod redact;
pub mod steps;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub use classify::Speaker;
use steps::Step;

use crate::facts::Str;

pub const UNKNOWN: &str = "unknown";

const BUILT_IN: &[(&str, &str)] = &[
    ("steps.yaml", include_str!("catalogue/steps.yaml")),
    ("controllers.yaml", include_str!("catalogue/controllers.yaml")),
    ("cloud.yaml", include_str!("catalogue/cloud.yaml")),
    ("magnum.yaml", include_str!("catalogue/magnum.yaml")),
    ("capi.yaml", include_str!("catalogue/capi.yaml")),
    ("metal.yaml", include_str!("catalogue/metal.yaml")),
    ("caas.yaml", include_str!("catalogue/caas.yaml")),
    ("sunbeam.yaml", include_str!("catalogue/sunbeam.yaml")),
];

/// Who can put it right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Operator,
    Tenant,
}

impl Owner {
    pub fn as_str(self) -> &'static str {
        match self {
            Owner::Operator => "operator",
            Owner::Tenant => "tenant",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Critical,
    Warning,
    Info,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Critical => "critical",
            Severity::Warning => "warning",
            Severity::Info => "info",
        }
    }
}

/// What several subjects can have this cause through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sharing {
    #[default]
    Subject,
    Project,
    Cloud,
    Controller,
}

#[derive(Clone, Debug)]
pub struct Cause {
    pub code: Str,
    pub meaning: String,
    /// For its runbook: how it is seen, and what it costs.
    pub evidence: Option<String>,
    pub impact: Option<String>,
    /// Those that it occurs on; empty for all.
    pub platforms: Vec<String>,
    /// Waiting will not cure it.
    pub definite: bool,
    pub owner: Owner,
    pub severity: Option<Severity>,
    pub shared_through: Sharing,
    pub steps: Vec<Step>,
    /// Its patterns apply only to what a cloud said.
    pub from_cloud: bool,
}

impl Cause {
    pub fn occurs_on(&self, platform: &str) -> bool {
        self.platforms.is_empty() || self.platforms.iter().any(|name| name == platform)
    }
}

#[derive(Clone, Debug)]
pub struct Catalogue {
    causes: Vec<Cause>,
    /// In the order in which they are tried.
    rules: Vec<classify::Rule>,
    shared_steps: BTreeMap<String, Step>,
}

impl Catalogue {
    /// The built-in entries, then a site's files.
    pub fn load(extra_files: &[PathBuf]) -> Result<Self> {
        let mut catalogue = Self { causes: Vec::new(), rules: Vec::new(), shared_steps: BTreeMap::new() };
        for (name, text) in BUILT_IN {
            catalogue.add(text, false).with_context(|| format!("built-in catalogue {name}"))?;
        }
        for path in extra_files {
            let text = crate::text::read_settings(path);
            (text.map_err(anyhow::Error::from).and_then(|text| catalogue.add_site_file(&text)))
                .with_context(|| format!("causes file {}", path.display()))?;
        }
        Ok(catalogue)
    }

    pub fn add_site_file(&mut self, text: &str) -> Result<()> {
        self.add(text, true)
    }

    pub fn get(&self, code: &str) -> Option<&Cause> {
        self.causes.iter().find(|cause| cause.code == code)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter()
    }
}

#[cfg(test)]
mod tests;
