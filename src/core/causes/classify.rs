//! Finds the cause that the text of an error shows.

use anyhow::{Result, bail};
use once_cell::sync::OnceCell;
use regex::Regex;

use super::{Catalogue, Cause, Code, is_among};
use crate::core::facts::Str;
use crate::core::text;

/// Whose words an error text holds. `connection refused` from a cloud and from a workload cluster are different
/// faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorSource {
    /// A cloud, or a controller that called it. The patterns are those of the registry's first platform.
    Cloud,
    /// As `Cloud`, but without the causes that are marked `from_cloud`.
    Kubernetes,
    /// Anything on the platform of this name, which has patterns of its own.
    Platform(&'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    source: String,
    regex: OnceCell<Regex>,
}

impl Pattern {
    /// A built-in pattern, which a test has checked. It is compiled when it is first needed, since those of every
    /// platform would take ten megabytes.
    pub fn lazy(source: &str) -> Self {
        Self { source: source.to_owned(), regex: OnceCell::new() }
    }

    /// A site's pattern, which is compiled at once so that a mistake stops the start.
    pub fn checked(source: &str) -> Result<Self> {
        let regex = Regex::new(source)?;
        if regex.is_match("") {
            bail!("`{source}` matches any text");
        }
        Ok(Self { source: source.to_owned(), regex: regex.into() })
    }

    fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| text::pattern(&self.source))
    }
}

/// The patterns that show one cause on some platforms.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub code: Code,
    /// Empty for all.
    pub platforms: Vec<String>,
    pub patterns: Vec<Pattern>,
    /// Patterns that rule the cause out.
    pub unless: Vec<Pattern>,
}

impl Rule {
    /// `None` if the rule does not match. Otherwise the group `detail` of its first pattern that does, or an empty
    /// text if that captures none.
    fn match_detail<'a>(&self, text: &'a str) -> Option<&'a str> {
        let regex = self.patterns.iter().map(Pattern::regex).find(|regex| regex.is_match(text))?;
        if self.unless.iter().any(|pattern| pattern.regex().is_match(text)) {
            return None;
        }
        let detail = regex.captures(text).and_then(|groups| groups.name("detail"));
        Some(detail.map_or("", |detail| detail.as_str()))
    }
}

impl Catalogue {
    /// The first cause whose patterns match the text, and the detail that they capture.
    pub fn classify(&self, text: &str, source: ErrorSource) -> Option<(&Cause, Str)> {
        let first_platform = || self.registry.platforms().next().map(|platform| platform.name);
        match source {
            ErrorSource::Platform(platform) => self.classify_on(platform, text),
            ErrorSource::Cloud => self.classify_on(first_platform()?, text),
            ErrorSource::Kubernetes => {
                self.matches(first_platform()?, text).find(|(cause, _)| !cause.from_cloud)
            }
        }
    }

    pub(super) fn classify_on(&self, platform: &str, text: &str) -> Option<(&Cause, Str)> {
        self.matches(platform, text).next()
    }

    /// Each cause that matches the text on this platform, with its detail, in the order of the rules.
    fn matches<'a>(&'a self, platform: &str, text: &str) -> impl Iterator<Item = (&'a Cause, Str)> {
        let rules = self.rules.iter().filter(move |rule| is_among(platform, &rule.platforms));
        rules.filter_map(move |rule| {
            let detail = rule.match_detail(text)?;
            Some((self.get(rule.code)?, detail.into()))
        })
    }
}
