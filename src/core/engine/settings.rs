//! What the configuration and a subject's own annotations say about it.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::core::judgement::{Assessment, Platform, Stage, View};
use crate::core::settings::{Settings, Span};

const IGNORE_UNTIL: &str = "ignore-until";
const BUDGET: &str = "budget-";

pub fn budget(settings: &Settings, platform: &Platform, subject: &Assessment, stage: Stage) -> Duration {
    let mut own = subject
        .tags
        .settings
        .0
        .iter()
        .filter(|(key, _)| budget_stage(key).is_some_and(|named| named == stage.name()));
    let own = own.find_map(|(_, value)| value.parse::<Span>().ok());
    let configured = || settings.configured_budget(platform, &subject.identity.namespace, stage);
    let longer =
        subject.progress.longer_budget.filter(|(named, _)| *named == stage).map(|(_, budget)| budget);
    own.map(|span| span.0)
        .or_else(configured)
        .or(platform.default_budget(stage).max(longer))
        .unwrap_or_default()
}

/// Hyphens are the custom in annotations, so they may stand for a stage's underscores.
fn budget_stage(key: &str) -> Option<String> {
    Some(key.strip_prefix(BUDGET)?.replace('-', "_"))
}

fn moment(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| Some(text.parse::<Date>().ok()?.to_zoned(TimeZone::UTC).ok()?.timestamp()))
}

pub fn is_ignored(view: &View, subject: &Assessment) -> bool {
    let until = subject.tags.settings.get(IGNORE_UNTIL).and_then(moment);
    until.is_some_and(|until| !view.has_passed(until, Duration::ZERO))
        || view.settings.ignore.iter().any(|rule| rule.matches(&subject.identity, &subject.tags.labels))
}

/// The annotations that have no effect, and why.
pub fn warnings(platform: &Platform, subject: &Assessment) -> Vec<String> {
    let fault = |key: &str, value: &str| match budget_stage(key) {
        Some(stage) if platform.stage(&stage).is_none() => Some("names no stage"),
        Some(_) => value.parse::<Span>().is_err().then_some("is not a length of time such as 45m"),
        None if key == IGNORE_UNTIL => {
            moment(value).is_none().then_some("is not a time such as 2027-01-31T18:00:00Z")
        }
        None => None,
    };
    let settings = subject.tags.settings.0.iter();
    settings
        .filter_map(|(key, value)| Some(format!("the annotation stagewatch.io/{key} {}", fault(key, value)?)))
        .collect()
}
