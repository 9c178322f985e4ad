//! Next steps: sentences and commands with `{placeholders}` for the real names.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use once_cell::sync::Lazy;
use regex::Regex;
use serde::Deserialize;

use super::{Placeholder, Values};

/// Braces after `%`, `$` or another brace, and anything but a plain word in them, belong to the command.
static PLACEHOLDER: Lazy<Regex> = Lazy::new(|| Regex::new(r"([%$]?)\{([a-z_]+)\}").expect("a valid pattern"));

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub say: String,
    pub run: Option<String>,
    /// It puts the fault right, where other steps only look.
    #[serde(default)]
    pub mends: bool,
    /// The platforms that it is for; empty for all.
    #[serde(default)]
    pub only: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepEntry {
    r#use: Option<String>,
    say: Option<String>,
    run: Option<String>,
    mends: Option<bool>,
    only: Option<Vec<String>>,
}

pub enum Piece<'a> {
    Text(&'a str),
    Placeholder(&'a str),
}

pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for found in PLACEHOLDER.captures_iter(template).filter(|found| found[1].is_empty()) {
        if let (Some(whole), Some(name)) = (found.get(0), found.get(2)) {
            pieces.extend([Piece::Text(&template[done..whole.start()]), Piece::Placeholder(name.as_str())]);
            done = whole.end();
        }
    }
    pieces.push(Piece::Text(&template[done..]));
    pieces
}

impl Step {
    pub fn applies_to(&self, platform: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|only| only == platform)
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        let templates = std::iter::once(&self.say).chain(&self.run);
        templates.flat_map(|template| pieces(template)).filter_map(|piece| match piece {
            Piece::Placeholder(name) => Some(name),
            Piece::Text(_) => None,
        })
    }

    /// The sentence and the command. A step that needs a value that is not known is left out.
    pub fn render(&self, values: &Values) -> Option<(String, Option<String>)> {
        let fill = |template: &str| -> Option<String> {
            let piece = |piece| match piece {
                Piece::Text(text) => Some(text),
                Piece::Placeholder(name) => values.named(name),
            };
            pieces(template).into_iter().map(piece).collect()
        };
        let command = match &self.run {
            Some(run) => Some(fill(run)?),
            None => None,
        };
        Some((fill(&self.say)?, command))
    }
}

pub(super) fn resolve(
    entries: Vec<StepEntry>,
    shared: &BTreeMap<String, Step>,
    placeholders: &[Placeholder],
) -> Result<Vec<Step>> {
    if entries.is_empty() {
        bail!("give at least one step");
    }
    let one = |entry: StepEntry| {
        let mut step = match (&entry.r#use, &entry.say) {
            (Some(name), _) => match shared.get(name) {
                Some(step) => step.clone(),
                None => bail!("no shared step is named `{name}`"),
            },
            (None, Some(_)) => Step { say: String::new(), run: None, mends: false, only: Vec::new() },
            (None, None) => bail!("a step needs `say` or `use`"),
        };
        step.say = entry.say.unwrap_or(step.say);
        step.run = entry.run.or(step.run);
        step.mends = entry.mends.unwrap_or(step.mends);
        step.only = entry.only.unwrap_or(step.only);
        if let Some(name) =
            step.placeholders().find(|name| placeholders.iter().all(|known| known.name != *name))
        {
            let known: Vec<_> = placeholders.iter().map(|known| known.name).collect();
            bail!("`{{{name}}}` is not a placeholder; these are: {}", known.join(", "));
        }
        Ok(step)
    };
    entries.into_iter().map(one).collect()
}

/// `value` as one word of a shell command, whatever it holds.
pub fn shell_word(value: &str) -> String {
    let plain = |char: char| char.is_ascii_alphanumeric() || "-_./:=@,+".contains(char);
    let value: String = value.chars().filter(|char| !super::redact::steers(*char)).take(300).collect();
    if value.chars().all(plain) { value } else { format!("'{}'", value.replace('\'', r"'\''")) }
}
