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

impl Catalogue {
    /// The first cause with a pattern that matches, and the group `detail` of the first such pattern.
    pub fn classify(&self, text: &str, speaker: Speaker) -> Option<(&Cause, Str)> {
        self.causes.iter().filter(|cause| speaker == Speaker::Cloud || !cause.from_cloud).find_map(|cause| {
            let pattern = cause.patterns.iter().find(|pattern| pattern.is_match(text))?;
            if cause.unless.iter().any(|pattern| pattern.is_match(text)) {
                return None;
            }
            let detail = pattern.captures(text).and_then(|found| found.name("detail"));
            Some((cause, detail.map(|detail| detail.as_str().into()).unwrap_or_default()))
        })
    }
}
