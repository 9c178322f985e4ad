//! The catalogue of causes: what each means, how its text is told, and what to do about it.

pub mod classify;
mod code;
pub mod codes;
pub mod entries;
mod placeholder;
pub mod placeholders;
pub mod redact;
pub mod steps;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::registry::Registry;
pub use classify::ErrorSource;
pub use code::Code;
pub(crate) use code::declare_codes;
pub use codes::UNKNOWN;
pub(crate) use placeholder::declare_placeholders;
pub use placeholder::{Placeholder, Values};
use steps::Step;

/// A file of the built-in catalogue.
pub struct CatalogueFile {
    /// Patterns are tried in the order of the files, and a file can use the steps and causes of earlier ones.
    pub position: u16,
    pub name: &'static str,
    pub text: &'static str,
}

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
    pub code: Code,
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
    registry: &'static Registry,
    causes: Vec<Cause>,
    /// In the order in which they are tried.
    pub rules: Vec<classify::Rule>,
    shared_steps: BTreeMap<String, Step>,
}

impl Catalogue {
    /// The built-in entries, then a site's files.
    pub fn load(registry: &'static Registry, extra_files: &[PathBuf]) -> Result<Self> {
        let mut catalogue =
            Self { registry, causes: Vec::new(), rules: Vec::new(), shared_steps: BTreeMap::new() };
        for CatalogueFile { name, text, .. } in registry.catalogue_files() {
            catalogue.add(text, false).with_context(|| format!("built-in catalogue {name}"))?;
        }
        if let Some(code) = registry.codes().find(|code| catalogue.get(*code).is_none()) {
            anyhow::bail!("the built-in catalogue has no cause `{code}`");
        }
        for path in extra_files {
            let text = crate::core::text::read_settings(path);
            (text.map_err(anyhow::Error::from).and_then(|text| catalogue.add_site_file(&text)))
                .with_context(|| format!("causes file {}", path.display()))?;
        }
        Ok(catalogue)
    }

    pub fn add_site_file(&mut self, text: &str) -> Result<()> {
        self.add(text, true)
    }

    pub fn registry(&self) -> &'static Registry {
        self.registry
    }

    pub fn get(&self, code: Code) -> Option<&Cause> {
        self.causes.iter().find(|cause| cause.code == code)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter()
    }
}
