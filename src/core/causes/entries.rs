//! The files of the catalogue, built in or a site's, and how each adds to those before it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::classify::{Pattern, Rule};
use super::steps::{self, Step, StepEntry};
use super::{Catalogue, Cause, Code, Owner, Severity, Sharing};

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
    code: Code,
    /// A known cause occurs on this entry's platforms too. Patterns and steps that the entry gives are used there
    /// in place of the cause's own; its `evidence` is added.
    #[serde(default)]
    also: bool,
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

impl Catalogue {
    /// A site's new patterns go in front, so that its narrow ones beat the general ones.
    pub(super) fn add(&mut self, yaml: &str, of_site: bool) -> Result<()> {
        let file = crate::core::text::from_yaml::<Option<File>>(yaml)
            .map_err(|error| anyhow!(error))?
            .unwrap_or_default();
        self.shared_steps.extend(file.steps);
        let known_rules = self.rules.len();
        for entry in file.causes {
            let code = entry.code;
            self.enter(entry, &file.platforms, of_site).with_context(|| format!("cause `{code}`"))?;
        }
        if of_site {
            self.rules.rotate_left(known_rules);
        }
        Ok(())
    }

    fn enter(&mut self, mut entry: Entry, file_platforms: &[String], of_site: bool) -> Result<()> {
        let platforms = entry.platforms.clone().unwrap_or_else(|| file_platforms.to_vec());
        let known = self.causes.iter().position(|cause| cause.code == entry.code);
        if known.is_none() {
            self.causes.push(blank(&entry, &platforms)?);
        }
        self.enter_patterns(&entry, &platforms, known.is_none(), of_site)?;
        let steps = entry
            .next_steps
            .take()
            .map(|steps| steps::resolve(steps, &self.shared_steps, &self.registry.placeholders()));
        let steps = steps.transpose().context("next_steps")?;
        let index = known.unwrap_or(self.causes.len() - 1);
        let cause = &mut self.causes[index];
        if entry.also && known.is_some() {
            widen(cause, entry, &platforms, steps);
            return Ok(());
        }
        cause.meaning = entry.meaning.unwrap_or_else(|| cause.meaning.clone());
        cause.evidence = entry.evidence.or(cause.evidence.take());
        cause.impact = entry.impact.or(cause.impact.take());
        cause.platforms = entry.platforms.unwrap_or_else(|| cause.platforms.clone());
        cause.definite = entry.definite.unwrap_or(cause.definite);
        cause.owner = entry.owner.unwrap_or(cause.owner);
        cause.severity = entry.severity.or(cause.severity);
        cause.shared_through = entry.shared_through.unwrap_or(cause.shared_through);
        cause.from_cloud = entry.from_cloud.unwrap_or(cause.from_cloud);
        cause.steps = steps.unwrap_or_else(|| cause.steps.clone());
        if cause.owner == Owner::Tenant && cause.severity == Some(Severity::Critical) {
            bail!("a tenant's fault is never critical; set `owner: operator` too");
        }
        Ok(())
    }

    fn enter_patterns(
        &mut self,
        entry: &Entry,
        platforms: &[String],
        is_new: bool,
        of_site: bool,
    ) -> Result<()> {
        let one = |text: &String| if of_site { Pattern::checked(text) } else { Ok(Pattern::new(text)) };
        let all = |texts: &[String]| texts.iter().map(one).collect::<Result<Vec<_>>>();
        let patterns = entry.patterns.as_deref().map(all).transpose().context("patterns")?;
        let unless = entry.unless.as_deref().map(all).transpose().context("unless")?;
        let extra = all(&entry.extra_patterns).context("extra_patterns")?;
        let mut known = self.rules.iter_mut().filter(|rule| rule.code == entry.code);
        if is_new || entry.also && patterns.is_some() {
            let (patterns, unless) =
                ([patterns.unwrap_or_default(), extra].concat(), unless.unwrap_or_default());
            self.rules.push(Rule { code: entry.code, platforms: platforms.to_vec(), patterns, unless });
        } else if entry.also {
            if let Some(rule) = known.next().filter(|rule| !rule.platforms.is_empty()) {
                rule.platforms.extend_from_slice(platforms);
            }
        } else {
            for rule in known {
                rule.patterns = [patterns.as_deref().unwrap_or(&rule.patterns), &extra].concat();
                rule.unless = unless.clone().unwrap_or_else(|| rule.unless.clone());
            }
        }
        Ok(())
    }
}

fn widen(cause: &mut Cause, entry: Entry, platforms: &[String], steps: Option<Vec<Step>>) {
    if let Some(mut steps) = steps {
        let pin = |steps: &mut [Step], to: &[String]| {
            steps.iter_mut().filter(|step| step.only.is_empty()).for_each(|step| step.only = to.to_vec());
        };
        pin(&mut cause.steps, &cause.platforms);
        pin(&mut steps, platforms);
        cause.steps.extend(steps);
    }
    if !cause.platforms.is_empty() {
        cause.platforms.extend_from_slice(platforms);
    }
    if let (Some(known), Some(more)) = (&mut cause.evidence, entry.evidence) {
        known.extend(["\n\n", &more]);
    }
}

fn blank(entry: &Entry, platforms: &[String]) -> Result<Cause> {
    let code = entry.code.as_str();
    let word = |char: char| char.is_ascii_lowercase() || char.is_ascii_digit() || char == '_';
    if !code.starts_with(|first: char| first.is_ascii_lowercase()) || !code.chars().all(word) {
        bail!("a code is made of lower-case letters, digits and underscores, and starts with a letter");
    }
    let (Some(meaning), Some(owner), Some(_)) = (&entry.meaning, entry.owner, &entry.next_steps) else {
        bail!("no such cause exists yet, and a new one needs `meaning`, `owner` and `next_steps`");
    };
    Ok(Cause {
        code: entry.code,
        meaning: meaning.clone(),
        evidence: None,
        impact: None,
        platforms: platforms.to_vec(),
        definite: false,
        owner,
        severity: None,
        shared_through: Sharing::Subject,
        steps: Vec::new(),
        from_cloud: false,
    })
}
