//! Next steps: sentences and commands with `{placeholders}` for the real names.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use once_cell::sync::Lazy;
use regex::{Match, Regex};
use serde::Deserialize;

use super::{Placeholder, Values, is_among, placeholders, redact};
use crate::core::text::pattern;

/// A plain word in braces. After `%` or `$` it belongs to the command, and is no placeholder.
static BRACED_WORD: Lazy<Regex> = Lazy::new(|| pattern(r"(?P<sigil>[%$])?\{(?P<name>[a-z_]+)\}"));

/// A Kubernetes client where a command begins, and the option by which it asks another cluster.
static CLIENT: Lazy<Regex> =
    Lazy::new(|| pattern(r"(?:^|[(;|&] ?)(?P<tool>kubectl|helm|oc) (?P<elsewhere>--kubeconfig)?"));

/// The most characters of one value that are put into a command.
const MAX_WORD: usize = 300;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub say: String,
    pub run: Option<String>,
    /// The step fixes the fault, where other steps only look.
    #[serde(default)]
    pub fixes: bool,
    /// The platforms that the step is for. Empty for all.
    #[serde(default)]
    pub only: Vec<String>,
    /// What a tenant without access to the management cluster does in its place: the first of these that has its values.
    #[serde(default)]
    pub instead: Vec<Step>,
}

/// A step as it is written under `next_steps`. With `use` it starts from a shared step, and replaces the fields that
/// it gives.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepEntry {
    r#use: Option<String>,
    say: Option<String>,
    run: Option<String>,
    #[serde(alias = "mends")]
    fixes: Option<bool>,
    only: Option<Vec<String>>,
}

/// A part of a step's sentence or command.
pub enum Piece<'a> {
    Text(&'a str),
    /// The name between the braces.
    Placeholder(&'a str),
}

/// Splits a sentence or a command at its placeholders.
pub fn pieces(template: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut text_start = 0;
    for groups in BRACED_WORD.captures_iter(template) {
        if let (None, Some(name)) = (groups.name("sigil"), groups.name("name")) {
            let whole = groups.get_match();
            pieces.push(Piece::Text(&template[text_start..whole.start()]));
            pieces.push(Piece::Placeholder(name.as_str()));
            text_start = whole.end();
        }
    }
    pieces.push(Piece::Text(&template[text_start..]));
    pieces
}

/// The names of the tools in a command that ask the management cluster.
pub fn management_tools(command: &str) -> Vec<Match<'_>> {
    let clients = CLIENT.captures_iter(command).filter(|client| client.name("elsewhere").is_none());
    clients.filter_map(|client| client.name("tool")).collect()
}

/// `None` if a placeholder of the template has no value.
fn fill(template: &str, values: &Values) -> Option<String> {
    let mut filled = String::new();
    for piece in pieces(template) {
        filled.push_str(match piece {
            Piece::Text(text) => text,
            Piece::Placeholder(name) => values.named(name)?,
        });
    }
    Some(filled)
}

impl Step {
    pub fn applies_to(&self, platform: &str) -> bool {
        is_among(platform, &self.only)
    }

    /// Such a step is left out for a subject on other infrastructure.
    pub fn needs_openstack(&self) -> bool {
        self.run.as_ref().is_some_and(|command| command.starts_with("openstack "))
    }

    /// The names of the placeholders in the sentence and the command.
    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        let templates = std::iter::once(&self.say).chain(&self.run);
        templates.flat_map(|template| pieces(template)).filter_map(|piece| match piece {
            Piece::Placeholder(name) => Some(name),
            Piece::Text(_) => None,
        })
    }

    /// The sentence and the command, filled in. `None` if the step needs a value that is not known.
    pub fn render(&self, values: &Values) -> Option<(String, Option<String>)> {
        if self.needs_openstack() && values.get(placeholders::OTHER_INFRASTRUCTURE).is_some() {
            return None;
        }
        let command = match &self.run {
            Some(run) => Some(fill(run, values)?),
            None => None,
        };
        Some((fill(&self.say, values)?, command))
    }

    /// As [`Step::render`], for a tenant who has only the cloud's API or a portal. `None` also for a step that looks
    /// where the tenant cannot.
    pub fn render_for_tenant(&self, values: &Values) -> Option<(String, Option<String>)> {
        let (text, command) = self.render(values)?;
        if !self.instead.is_empty() {
            return self.instead.iter().find_map(|step| step.render(values));
        }
        let needs_operator = command.as_deref().is_some_and(|command| {
            !management_tools(command).is_empty()
                || command.starts_with("stagewatch ")
                || command.contains("/var/log/")
        });
        match (needs_operator, self.fixes) {
            (false, _) => Some((text, command)),
            (true, true) => Some((format!("Ask the operator to do this. {text}"), None)),
            (true, false) => None,
        }
    }

    /// The sentence and the command, with the name of each value that the command lacks in capitals. `None` if the step has
    /// no command, or if its sentence lacks a value.
    pub fn render_with_blanks(&self, values: &Values) -> Option<(String, String)> {
        let filled = |piece| match piece {
            Piece::Text(text) => text.to_owned(),
            Piece::Placeholder(name) => values.named(name).map_or_else(|| name.to_uppercase(), str::to_owned),
        };
        Some((fill(&self.say, values)?, pieces(self.run.as_ref()?).into_iter().map(filled).collect()))
    }

    fn check_placeholders(&self, known: &[Placeholder]) -> Result<()> {
        self.instead.iter().try_for_each(|step| step.check_placeholders(known))?;
        let known: Vec<_> = known.iter().map(|placeholder| placeholder.name).collect();
        if let Some(name) = self.placeholders().find(|name| !known.contains(name)) {
            bail!("`{{{name}}}` is not a placeholder; these are: {}", known.join(", "));
        }
        Ok(())
    }
}

impl StepEntry {
    fn to_step(&self, shared: &BTreeMap<String, Step>) -> Result<Step> {
        let base = match (&self.r#use, &self.say) {
            (Some(name), _) => {
                shared.get(name).cloned().with_context(|| format!("no shared step is named `{name}`"))?
            }
            (None, Some(_)) => Step::default(),
            (None, None) => bail!("a step needs `say` or `use`"),
        };
        let mut instead = if self.run.is_some() { Vec::new() } else { base.instead };
        // An entry that makes a fix of a look has put the fix in its own words.
        if let (Some(say), Some(true), false) = (&self.say, self.fixes, base.fixes) {
            instead.iter_mut().for_each(|step| step.say.clone_from(say));
        }
        Ok(Step {
            instead,
            say: self.say.clone().unwrap_or(base.say),
            run: self.run.clone().or(base.run),
            fixes: self.fixes.unwrap_or(base.fixes),
            only: self.only.clone().unwrap_or(base.only),
        })
    }
}

/// Turns a cause's `next_steps` into whole steps, and checks their placeholders.
pub(super) fn resolve(
    entries: &[StepEntry],
    shared: &BTreeMap<String, Step>,
    placeholders: &[Placeholder],
) -> Result<Vec<Step>> {
    if entries.is_empty() {
        bail!("give at least one step");
    }
    let mut steps = Vec::with_capacity(entries.len());
    for entry in entries {
        let step = entry.to_step(shared)?;
        step.check_placeholders(placeholders)?;
        steps.push(step);
    }
    Ok(steps)
}

/// `value` as one word of a shell command, whatever it holds. `None` if it is empty, or would pass for an option.
pub fn shell_word(value: &str) -> Option<String> {
    let is_plain = |char: char| char.is_ascii_alphanumeric() || "-_./:=@,+".contains(char);
    let value: String = value.chars().filter(|char| !redact::is_control(*char)).take(MAX_WORD).collect();
    if value.is_empty() || value.starts_with('-') {
        return None;
    }
    Some(if value.chars().all(is_plain) { value } else { format!("'{}'", value.replace('\'', r"'\''")) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::causes::placeholders::SERVER_ID;

    #[test]
    fn a_step_is_left_out_until_its_values_are_known() {
        let run = Some("curl -w %{code} {server_id} {.a}".to_owned());
        let step = Step { say: "Look".to_owned(), run, ..Step::default() };
        let mut values = Values::default();
        assert_eq!(step.render(&values), None);

        values.set(SERVER_ID, "a'; reboot");
        assert_eq!(step.render(&values).unwrap().1.unwrap(), r"curl -w %{code} 'a'\''; reboot' {.a}");
    }

    #[test]
    fn a_name_that_would_pass_for_an_option_is_no_value() {
        for name in ["--zz=1", "-o", "\u{2028}--all", "\0-A"] {
            assert_eq!(shell_word(name), None, "{name:?}");
        }
        assert_eq!(shell_word("a\u{2028}-b\u{2029}").as_deref(), Some("a-b"));
    }
}
