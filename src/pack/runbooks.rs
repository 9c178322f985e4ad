//! A page for each alert, always with the same four headings.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use super::alerts::{self, Alert};
use super::settings::Settings;
use crate::config::Config;
use crate::core::alerts::{Policy, fixed_severity, names};
use crate::core::causes::steps::{Piece, Step, pieces};
use crate::core::causes::{Catalogue, Cause, Severity, Sharing};
use crate::core::judgement::{Impact, Platform};
use crate::core::registry::Registry;

#[derive(Clone, Debug)]
pub struct Runbook {
    pub name: String,
    /// The code, if the alert is that of one cause.
    pub cause: Option<String>,
    pub summary: String,
    pub markdown: String,
}

/// Markdown. The first sentence of `meaning` can stand alone.
#[derive(Clone, Default, Deserialize)]
struct Sections {
    meaning: String,
    impact: String,
    diagnosis: String,
    mitigation: String,
}

pub fn all(config: &Config, catalogue: &Catalogue) -> Vec<Runbook> {
    let written: BTreeMap<String, Sections> =
        crate::core::text::from_yaml(include_str!("runbooks.yaml")).unwrap_or_default();
    let (settings, policy) = (Settings::of(config), config.alert_policy());
    let page = |alert: Alert| {
        let cause = alert.cause.and_then(|code| catalogue.get(code));
        let sections = cause
            .map(|cause| of_cause(catalogue.registry(), cause))
            .or_else(|| written.get(&alert.name).cloned())?;
        let Sections { meaning, impact, diagnosis, mitigation } = &sections;
        let severity = match (cause, alert.severity) {
            (Some(cause), _) => severity_of(cause, &policy),
            (None, Some(usual)) => settings.severity(&alert.name, usual),
            (None, None) => Severity::Critical.as_str().to_owned(),
        };
        let facts = format!("Severity: {severity}. It fires after {}.", settings.duration(&alert.wait));
        let parts =
            [("Meaning", meaning), ("Impact", impact), ("Diagnosis", diagnosis), ("Mitigation", mitigation)];
        let body = parts.map(|(heading, text)| format!("\n## {heading}\n\n{}\n", text.trim_end())).concat();
        let first_paragraph = meaning.split("\n\n").next().unwrap_or_default().replace('\n', " ");
        Some(Runbook {
            markdown: format!("# {}\n\n{facts}\n{body}", alert.name),
            name: alert.name,
            cause: cause.map(|cause| cause.code.to_string()),
            summary: first_paragraph.trim().to_owned(),
        })
    };
    alerts::all(settings, catalogue).into_iter().filter_map(page).collect()
}

fn severity_of(cause: &Cause, policy: &Policy) -> String {
    if let Some(fixed) = fixed_severity(cause, policy) {
        return policy.label(fixed).to_owned();
    }
    let of = |impact| match policy.severity_of_impact(impact) {
        Severity::Critical if impact != Impact::Blocked => format!("critical, as `{}`,", names::DEGRADED),
        severity => policy.label(severity).to_owned(),
    };
    format!(
        "{} while nothing is lost, {} if a part is, and {} in an outage",
        of(Impact::Blocked),
        of(Impact::Reduced),
        of(Impact::Outage)
    )
}

fn of_cause(registry: &Registry, cause: &Cause) -> Sections {
    let timing = match cause.definite {
        true => "Waiting will not cure it, so it is reported without waiting for the stage's budget.",
        false => {
            "It can pass by itself, so it is reported only once a stage is overdue or a working subject is degraded."
        }
    };
    let reach = match cause.shared_through {
        Sharing::Subject => "",
        Sharing::Project => {
            " Other subjects of the project can meet it too, and come in the same notification."
        }
        Sharing::Cloud => {
            " Every subject that uses this part of the cloud can meet it, and they come in one notification, which is critical once it reaches several projects."
        }
        Sharing::Controller => {
            " Every subject that the controller drives can meet it, and they come in one notification."
        }
    };
    let impact = cause.impact.as_deref().unwrap_or("The subject makes no progress until this is fixed.");
    let evidence = cause.evidence.as_ref().map(|text| format!("{text}\n\n")).unwrap_or_default();
    let placeholders = legend(registry, cause);
    let managed =
        cause.managed_owner.map(|owner| format!(" Under Magnum or Azimuth that is the {}.", owner.as_str()));
    Sections {
        meaning: format!(
            "{}\n\nThe cause is `{}`, and the {} can fix it.{} {timing}",
            cause.meaning,
            cause.code,
            cause.owner.as_str(),
            managed.unwrap_or_default()
        ),
        impact: format!("{impact}{reach}"),
        diagnosis: format!(
            "{evidence}`stagewatch explain NAME` shows the evidence, and the steps below with the real names in them.{placeholders}\n{}",
            by_platform(registry, cause, false)
        ),
        mitigation: by_platform(registry, cause, true).trim_start().to_owned()
            + "\nThe alert resolves by itself once the subject moves on.",
    }
}

fn legend(registry: &Registry, cause: &Cause) -> String {
    let used = |name: &str| cause.steps.iter().flat_map(Step::placeholders).any(|used| used == name);
    let lines: String = registry
        .placeholders()
        .iter()
        .filter(|placeholder| used(placeholder.name))
        .map(|placeholder| format!("\n- `{}`: {}", placeholder.name.to_uppercase(), placeholder.meaning))
        .collect();
    if lines.is_empty() { lines } else { format!(" These words stand for them:\n{lines}") }
}

/// Platforms whose steps are the same share a list.
fn by_platform(registry: &Registry, cause: &Cause, fixing: bool) -> String {
    let mut lists: Vec<(String, Vec<&Platform>)> = Vec::new();
    for platform in registry.platforms().filter(|platform| cause.occurs_on(platform.name)) {
        let steps = cause.steps.iter().filter(|step| step.fixes == fixing && step.applies_to(platform.name));
        let list = steps.enumerate().fold(String::new(), |mut list, (index, step)| {
            let _ = writeln!(list, "{}. {}.", index + 1, shown(&step.say, "`").trim_end_matches('.'));
            list.extend(step.run.iter().map(|run| format!("\n   ```sh\n   {}\n   ```\n\n", shown(run, ""))));
            list
        });
        match lists.iter_mut().find(|(other, _)| *other == list) {
            Some((_, platforms)) => platforms.push(platform),
            None => lists.push((list, vec![platform])),
        }
    }
    let section = |(list, platforms): &(String, Vec<&Platform>)| {
        let titles: Vec<_> = platforms.iter().map(|platform| platform.title).collect();
        let mut harmless: Vec<_> =
            platforms.iter().filter(|_| !fixing).map(|platform| platform.ignore).collect();
        harmless.dedup();
        let harmless: String = harmless.iter().map(|text| format!("\n{text}\n")).collect();
        format!("\n### On {}\n\n{}\n{harmless}", titles.join(" and "), list.trim_end())
    };
    lists.iter().filter(|(list, _)| !list.is_empty()).map(section).collect()
}

fn shown(template: &str, quote: &str) -> String {
    let piece = |piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Placeholder(name) => format!("{quote}{}{quote}", name.to_uppercase()),
    };
    pieces(template).into_iter().map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_alert_has_a_runbook() {
        let (config, catalogue) =
            (Config::default(), Catalogue::load(&crate::platforms::built_in().registry, &[]).unwrap());
        let pages: Vec<_> = all(&config, &catalogue).into_iter().map(|page| page.name).collect();
        let alerts: Vec<_> =
            alerts::all(Settings::of(&config), &catalogue).into_iter().map(|alert| alert.name).collect();
        assert_eq!(pages, alerts);
    }

    #[test]
    fn every_cause_says_how_it_is_seen_what_it_costs_and_how_to_mend_it_on_each_platform() {
        for cause in Catalogue::load(&crate::platforms::built_in().registry, &[]).unwrap().iter() {
            assert!(
                cause.evidence.is_some() && cause.impact.is_some(),
                "{} lacks `evidence` or `impact`",
                cause.code
            );
            for platform in crate::platforms::built_in()
                .registry
                .platforms()
                .filter(|platform| cause.occurs_on(platform.name))
            {
                let fixes = cause.steps.iter().any(|step| step.fixes && step.applies_to(platform.name));
                assert!(fixes, "{} has no step with `fixes: true` on {}", cause.code, platform.name);
            }
        }
    }
}
