//! Tells a cause from the text of an error.

use anyhow::{Result, bail};
use regex::Regex;

use super::{Catalogue, Cause};
use crate::facts::Str;

/// Whose words the text holds. `connection refused` from a cloud and from a workload cluster are different faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    Cloud,
    Kubernetes,
    /// Anything on a platform other than Cluster API and Magnum, by its name.
    On(&'static str),
}

pub(super) fn compile(patterns: &[String]) -> Result<Vec<Regex>> {
    let one = |pattern: &String| {
        let regex = Regex::new(pattern)?;
        if regex.is_match("") {
            bail!("`{pattern}` matches any text");
        }
        Ok(regex)
    };
    patterns.iter().map(one).collect()
}

/// The texts that tell one cause on some platforms.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub code: Str,
    /// Empty for all.
    pub platforms: Vec<String>,
    pub patterns: Vec<Regex>,
    pub unless: Vec<Regex>,
}

impl Catalogue {
    /// The first cause with a pattern that matches, and the group `detail` of the first such pattern.
    pub fn classify(&self, text: &str, speaker: Speaker) -> Option<(&Cause, Str)> {
        let platform = if let Speaker::On(platform) = speaker { platform } else { "capi" };
        let applies =
            |rule: &&Rule| rule.platforms.is_empty() || rule.platforms.iter().any(|name| name == platform);
        self.rules.iter().filter(applies).find_map(|rule| {
            let pattern = rule.patterns.iter().find(|pattern| pattern.is_match(text))?;
            let cause =
                self.get(&rule.code).filter(|cause| speaker != Speaker::Kubernetes || !cause.from_cloud)?;
            if rule.unless.iter().any(|pattern| pattern.is_match(text)) {
                return None;
            }
            let detail = pattern.captures(text).and_then(|found| found.name("detail"));
            Some((cause, detail.map(|detail| detail.as_str().into()).unwrap_or_default()))
        })
    }
}
