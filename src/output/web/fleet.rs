//! The page of the whole fleet: its incidents, and then its subjects, worst first, with their filters.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::query::Query;
use super::subject::{is_urgent, summary};
use super::{Page, Web, filter, link, quotas};
use crate::core::alerts::incidents::{self, Incident};
use crate::core::judgement::Impact;
use crate::core::report::{Report, State, Subject, seconds_between};
use crate::output::{short_duration, wording};

const PAGE_SIZE: usize = 100;
/// The most incidents, and the most warnings, above the list of subjects.
const MAX_ON_TOP: usize = 50;
/// The most subjects that an incident names.
const MAX_NAMED: usize = 6;

pub fn page(web: &Web, report: &Report, query: &Query, now: Timestamp) -> Page {
    let fleet = report.worst_first();
    let (state, platform) = (query.get("state"), query.get("platform"));

    let mut shown = fleet.clone();
    filter::keep_in_any_state(&mut shown, query);
    // The states are counted before the filter by state, so that each choice says how many subjects it would show.
    let state_choices = state_choices(&shown, query);
    filter::keep_in_state(&mut shown, query);

    let mut platforms: BTreeSet<_> = fleet.iter().map(|subject| subject.identity.platform.as_str()).collect();
    if !platform.is_empty() {
        platforms.insert(platform);
    }
    let (rows, pager) = query.paginate(&shown, PAGE_SIZE);
    let at_risk: Vec<_> =
        fleet.iter().filter_map(|subject| Some((subject, wording::risk(subject)?))).collect();
    let incidents: Vec<_> =
        incidents::of(report).into_iter().filter(|incident| !incident.long_stuck).collect();
    let with_impact = |impact| json!({"name": impact, "count": incidents.iter().filter(|incident| incident.impact == impact).count()});
    let risk_row = |(subject, risk): &(&&Subject, String)| json!({"link": subject.identity.path(), "title": subject.identity.title(), "text": risk});
    let content = json!({
        // Someone who filters is looking for a subject.
        "shows_incidents": query.link_with("page", "").is_empty() && pager["previous"].is_null(),
        "incidents_in_all": incidents.len(),
        "impacts": ([Impact::Outage, Impact::Reduced, Impact::Blocked].map(with_impact)),
        "incidents": incidents.iter().take(MAX_ON_TOP).map(|incident| incident_row(incident, now)).collect::<Value>(),
        "risks": at_risk.iter().take(MAX_ON_TOP).map(risk_row).collect::<Value>(),
        "full_quotas": quotas::count_full(web, report),
        "total": fleet.len(),
        "urgent": count(&fleet, is_urgent) + at_risk.len(),
        "long_stuck": count(&fleet, |subject| subject.long_stuck && !subject.ignored),
        "ignored": count(&fleet, |subject| subject.ignored),
        "unknown": count(&fleet, |subject| subject.state == State::Unknown),
        "filter": {"state": state, "platform": platform, "project": query.get("project"), "q": query.get("q")},
        "states": state_choices,
        "platforms": platforms,
        "without_project": query.link_with("project", ""),
        "rows": rows.iter().map(|subject| summary(web, subject, now)).collect::<Value>(),
        "pager": pager,
    });
    Page::new("fleet.html", content)
}

fn count(subjects: &[&Subject], is_counted: impl Fn(&Subject) -> bool) -> usize {
    subjects.iter().filter(|subject| is_counted(subject)).count()
}

/// The choices of the filter by state: all states (with an empty name), each state that occurs, and the chosen state
/// even if it does not occur.
fn state_choices(subjects: &[&Subject], query: &Query) -> Vec<Value> {
    let chosen = query.get("state");
    let choice = |name: &str, count: usize| json!({"name": name, "count": count, "chosen": name == chosen});
    let mut choices = vec![choice("", subjects.len())];
    for state in State::ALL {
        let in_state = count(subjects, |subject| subject.state == state);
        if in_state > 0 || state.as_str() == chosen {
            choices.push(choice(state.as_str(), in_state));
        }
    }
    choices
}

/// An incident of one subject leads to that subject, and one of several to the subjects with its cause.
fn incident_row(incident: &Incident, now: Timestamp) -> Value {
    let (link, named) = match &incident.subjects[..] {
        [only] => (only.path(), &[][..]),
        several => (link::search(incident.cause.as_str()), &several[..several.len().min(MAX_NAMED)]),
    };
    json!({
        "link": link,
        "severity": incident.severity,
        "impact": incident.impact,
        "owner": incident.owner,
        "summary": incident.summary,
        "time": incident.since.map(|since| short_duration(seconds_between(since, now))),
        "named": named.iter().map(|subject| json!({"link": subject.path(), "title": subject.title()})).collect::<Value>(),
        "unnamed": incident.subjects.len().saturating_sub(MAX_NAMED),
    })
}
