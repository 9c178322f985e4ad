//! What the configuration and a subject's own annotations say about it: its budgets, and whether it is ignored.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::core::facts::object::Tags;
use crate::core::facts::wire::SETTING_PREFIX;
use crate::core::judgement::{Assessment, Platform, Stage, View};
use crate::core::settings::{Settings, Span};

const IGNORE_UNTIL: &str = "ignore-until";
const BUDGET_PREFIX: &str = "budget-";

/// How long a subject may spend in a stage. Its annotation beats the configuration, which beats the default.
pub fn budget(settings: &Settings, platform: &Platform, assessment: &Assessment, stage: Stage) -> Duration {
    annotated_budget(&assessment.tags, stage)
        .or_else(|| settings.configured_budget(platform, &assessment.identity.namespace, stage))
        .unwrap_or_else(|| default_budget(platform, assessment, stage))
}

fn annotated_budget(tags: &Tags, stage: Stage) -> Option<Duration> {
    let annotations = tags.settings.0.iter();
    annotations
        .filter(|(key, _)| budget_stage(key).is_some_and(|name| name == stage.name()))
        .find_map(|(_, value)| value.parse::<Span>().ok())
        .map(|span| span.0)
}

/// The platform's budget, unless the subject's own definition expects the stage to take longer.
fn default_budget(platform: &Platform, assessment: &Assessment, stage: Stage) -> Duration {
    let usual = platform.default_budget(stage).unwrap_or_default();
    match assessment.progress.longer_budget {
        Some((longer_stage, longer)) if longer_stage == stage => usual.max(longer),
        _ => usual,
    }
}

/// The stage that a budget annotation names. Hyphens are the custom in annotations, so they may stand for
/// underscores.
fn budget_stage(key: &str) -> Option<String> {
    Some(key.strip_prefix(BUDGET_PREFIX)?.replace('-', "_"))
}

/// Reads a time, or a date as its midnight in UTC.
fn parse_time(text: &str) -> Option<Timestamp> {
    if let Ok(time) = text.parse() {
        return Some(time);
    }
    let date: Date = text.parse().ok()?;
    Some(date.to_zoned(TimeZone::UTC).ok()?.timestamp())
}

pub fn is_ignored(view: &View, assessment: &Assessment) -> bool {
    let Assessment { identity, tags, .. } = assessment;
    let ignored_until = tags.settings.get(IGNORE_UNTIL).and_then(parse_time);
    ignored_until.is_some_and(|until| !view.has_passed(until, Duration::ZERO))
        || view.settings.ignore.iter().any(|selector| selector.matches(identity, &tags.labels))
}

/// A sentence for each annotation that has no effect, which says why.
pub fn warnings(platform: &Platform, tags: &Tags) -> Vec<String> {
    let mut warnings = Vec::new();
    for (key, value) in &tags.settings.0 {
        if let Some(mistake) = annotation_mistake(platform, key, value) {
            warnings.push(format!("the annotation {SETTING_PREFIX}{key} {mistake}"));
        }
    }
    warnings
}

fn annotation_mistake(platform: &Platform, key: &str, value: &str) -> Option<&'static str> {
    match budget_stage(key) {
        Some(stage) if platform.stage(&stage).is_none() => Some("names no stage"),
        Some(_) if value.parse::<Span>().is_err() => Some("is not a length of time such as 45m"),
        None if key == IGNORE_UNTIL && parse_time(value).is_none() => {
            Some("is not a time such as 2027-01-31T18:00:00Z")
        }
        _ => None,
    }
}
