//! The catalogue of causes: what each means, how its text is told, and what to do about it.

mod classify;
pub mod redact;
pub mod steps;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use regex::Regex;
use serde::{Deserialize, Serialize};

pub use classify::Speaker;
use steps::{Step, StepEntry};

use crate::facts::Str;

pub const UNKNOWN: &str = "unknown";

const BUILT_IN: &[(&str, &str)] = &[
    ("steps.yaml", include_str!("catalogue/steps.yaml")),
    ("controllers.yaml", include_str!("catalogue/controllers.yaml")),
    ("cloud.yaml", include_str!("catalogue/cloud.yaml")),
    ("magnum.yaml", include_str!("catalogue/magnum.yaml")),
    ("capi.yaml", include_str!("catalogue/capi.yaml")),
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
    patterns: Vec<Regex>,
    unless: Vec<Regex>,
}

impl Cause {
    pub fn occurs_on(&self, platform: &str) -> bool {
        self.platforms.is_empty() || self.platforms.iter().any(|name| name == platform)
    }
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct File {
    steps: BTreeMap<String, Step>,
    /// For the new causes of this file that name none.
    platforms: Vec<String>,
    causes: Vec<Entry>,
}

/// A cause as it is written. An entry for a known code replaces only the fields that it gives.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    code: Str,
    meaning: Option<String>,
    evidence: Option<String>,
    impact: Option<String>,
    platforms: Option<Vec<String>>,
    definite: Option<bool>,
    owner: Option<Owner>,
    severity: Option<Severity>,
    shared_through: Option<Sharing>,
    from_cloud: Option<bool>,
    patterns: Option<Vec<String>>,
    #[serde(default)]
    extra_patterns: Vec<String>,
    unless: Option<Vec<String>>,
    next_steps: Option<Vec<StepEntry>>,
}

#[derive(Clone, Debug)]
pub struct Catalogue {
    /// In the order in which patterns are tried.
    causes: Vec<Cause>,
    shared_steps: BTreeMap<String, Step>,
}

impl Catalogue {
    /// The built-in entries, then a site's files.
    pub fn load(extra_files: &[PathBuf]) -> Result<Self> {
        let mut catalogue = Self { causes: Vec::new(), shared_steps: BTreeMap::new() };
        for (name, text) in BUILT_IN {
            catalogue.add(text, false).with_context(|| format!("built-in catalogue {name}"))?;
        }
        for path in extra_files {
            let text = std::fs::read(path).map(|bytes| crate::text::decode(&bytes));
            (text.map_err(anyhow::Error::from).and_then(|text| catalogue.add(&text, true)))
                .with_context(|| format!("causes file {}", path.display()))?;
        }
        Ok(catalogue)
    }

    pub fn get(&self, code: &str) -> Option<&Cause> {
        self.causes.iter().find(|cause| cause.code == code)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter()
    }

    /// A site's new causes go in front, so that its narrow patterns beat the general ones.
    fn add(&mut self, yaml: &str, in_front: bool) -> Result<()> {
        let file: File =
            crate::text::from_yaml::<Option<File>>(yaml).map_err(|error| anyhow!(error))?.unwrap_or_default();
        self.shared_steps.extend(file.steps);
        let mut position = if in_front { 0 } else { self.causes.len() };
        for mut entry in file.causes {
            let code = entry.code.clone();
            let known = self.causes.iter().position(|cause| cause.code == code);
            let base = known.map(|index| self.causes[index].clone());
            entry.platforms = entry.platforms.or(base.is_none().then(|| file.platforms.clone()));
            let cause = self.build(entry, base).with_context(|| format!("cause `{code}`"))?;
            match known {
                Some(index) => self.causes[index] = cause,
                None => {
                    self.causes.insert(position, cause);
                    position += 1;
                }
            }
        }
        Ok(())
    }

    fn build(&self, entry: Entry, base: Option<Cause>) -> Result<Cause> {
        let mut cause = match base {
            Some(cause) => cause,
            None => blank(&entry)?,
        };
        cause.meaning = entry.meaning.unwrap_or(cause.meaning);
        cause.evidence = entry.evidence.or(cause.evidence);
        cause.impact = entry.impact.or(cause.impact);
        cause.platforms = entry.platforms.unwrap_or(cause.platforms);
        cause.definite = entry.definite.unwrap_or(cause.definite);
        cause.owner = entry.owner.unwrap_or(cause.owner);
        cause.severity = entry.severity.or(cause.severity);
        cause.shared_through = entry.shared_through.unwrap_or(cause.shared_through);
        cause.from_cloud = entry.from_cloud.unwrap_or(cause.from_cloud);
        if let Some(patterns) = entry.patterns {
            cause.patterns = classify::compile(&patterns).context("patterns")?;
        }
        cause.patterns.extend(classify::compile(&entry.extra_patterns).context("extra_patterns")?);
        if let Some(patterns) = entry.unless {
            cause.unless = classify::compile(&patterns).context("unless")?;
        }
        if let Some(steps) = entry.next_steps {
            cause.steps = steps::resolve(steps, &self.shared_steps).context("next_steps")?;
        }
        if cause.owner == Owner::Tenant && cause.severity == Some(Severity::Critical) {
            bail!("a tenant's fault is never critical; set `owner: operator` too");
        }
        Ok(cause)
    }
}

fn blank(entry: &Entry) -> Result<Cause> {
    let code = &entry.code;
    let word = |char: char| char.is_ascii_lowercase() || char.is_ascii_digit() || char == '_';
    if !code.starts_with(|first: char| first.is_ascii_lowercase()) || !code.chars().all(word) {
        bail!("a code is made of lower-case letters, digits and underscores, and starts with a letter");
    }
    let (Some(meaning), Some(owner), Some(_)) = (&entry.meaning, entry.owner, &entry.next_steps) else {
        bail!("no such cause exists yet, and a new one needs `meaning`, `owner` and `next_steps`");
    };
    Ok(Cause {
        code: code.clone(),
        meaning: meaning.clone(),
        evidence: None,
        impact: None,
        platforms: Vec::new(),
        definite: false,
        owner,
        severity: None,
        shared_through: Sharing::Subject,
        steps: Vec::new(),
        from_cloud: false,
        patterns: Vec::new(),
        unless: Vec::new(),
    })
}

#[cfg(test)]
mod tests;
