//! Tells a cause from the text of an error.

use anyhow::{Result, bail};
use once_cell::sync::OnceCell;
use regex::Regex;

use super::{Catalogue, Cause, Code};
use crate::core::facts::Str;

/// Whose words the text holds. `connection refused` from a cloud and from a workload cluster are different faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorSource {
    Cloud,
    Kubernetes,
    /// Anything on a platform that has patterns of its own, by its name. The other two sources take the patterns of the
    /// registry's first platform.
    Platform(&'static str),
}

/// Compiled when it is first needed: those of every platform would take ten megabytes.
#[derive(Clone, Debug)]
pub struct Pattern(String, OnceCell<Regex>);

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self(text.to_owned(), OnceCell::new())
    }

    /// For a site's patterns. A test checks the built-in ones.
    pub fn checked(text: &str) -> Result<Self> {
        let regex = Regex::new(text)?;
        if regex.is_match("") {
            bail!("`{text}` matches any text");
        }
        Ok(Self(text.to_owned(), regex.into()))
    }

    #[cfg(test)]
    pub fn text(&self) -> &str {
        &self.0
    }

    fn regex(&self) -> &Regex {
        self.1.get_or_init(|| crate::core::text::pattern(&self.0))
    }
}

/// The texts that tell one cause on some platforms.
#[derive(Clone, Debug)]
pub struct Rule {
    pub code: Code,
    /// Empty for all.
    pub platforms: Vec<String>,
    pub patterns: Vec<Pattern>,
    pub unless: Vec<Pattern>,
}

impl Catalogue {
    /// The first cause with a pattern that matches, and the group `detail` of the first such pattern.
    pub fn classify(&self, text: &str, speaker: ErrorSource) -> Option<(&Cause, Str)> {
        let platform = match speaker {
            ErrorSource::Platform(platform) => platform,
            ErrorSource::Cloud | ErrorSource::Kubernetes => self.registry.platforms().next()?.name,
        };
        let applies =
            |rule: &&Rule| rule.platforms.is_empty() || rule.platforms.iter().any(|name| name == platform);
        self.rules.iter().filter(applies).find_map(|rule| {
            let pattern = rule.patterns.iter().map(Pattern::regex).find(|pattern| pattern.is_match(text))?;
            let cause = self
                .get(rule.code)
                .filter(|cause| speaker != ErrorSource::Kubernetes || !cause.from_cloud)?;
            if rule.unless.iter().any(|pattern| pattern.regex().is_match(text)) {
                return None;
            }
            let detail = pattern.captures(text).and_then(|found| found.name("detail"));
            Some((cause, detail.map(|detail| detail.as_str().into()).unwrap_or_default()))
        })
    }
}
