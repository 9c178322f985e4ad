//! One subject: in short for a row of the fleet, and in full for its own page.

use http::StatusCode;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Page, Web, bar_width, format_time, link, quotas};
use crate::core::causes::UNKNOWN;
use crate::core::judgement::Basis;
use crate::core::report::{
    Identity, NO_NAMESPACE, Report, SourceHealth, Stage, State, Subject, seconds_between,
};
use crate::history::{History, past};
use crate::output::history::timeline;
use crate::output::{short_duration, wording};
use crate::platforms;

/// Where the budget lies on a stage's bar, as a share of its length. It is the same for all stages, so that overruns
/// line up.
const BUDGET_MARK: f64 = 0.7;

/// The segments of the path of a subject's page.
#[derive(Deserialize)]
pub struct Address {
    platform: String,
    namespace: String,
    /// The subject's id or its name.
    name: String,
}

/// Whether a subject is in trouble that is news: it is neither ignored nor long stuck.
pub fn is_urgent(subject: &Subject) -> bool {
    subject.state.is_alarming() && !subject.ignored && !subject.long_stuck
}

impl Address {
    fn namespace(&self) -> &str {
        if self.namespace == NO_NAMESPACE { "" } else { &self.namespace }
    }

    /// How well an identity fits, where lower is better. An id is enough by itself, so that a link still works after
    /// the subject gains or loses a namespace.
    fn fit(&self, identity: &Identity) -> Option<u8> {
        let is_in_namespace = identity.namespace == self.namespace();
        match () {
            _ if identity.platform != self.platform => None,
            _ if identity.id == self.name => Some(0),
            _ if is_in_namespace && identity.name == self.name => Some(1),
            // An alert's link is made with `urlquery`, which writes a space as a plus sign.
            _ if is_in_namespace && identity.name.replace(' ', "+") == self.name => Some(2),
            _ => None,
        }
    }
}

/// The page of the subject at this address, also if it is gone. If several subjects share the name, the page lists them.
pub fn page_at(web: &Web, report: &Report, history: &History, address: &Address, now: Timestamp) -> Page {
    match find(report, address)[..] {
        [] => {
            page_from_history(report, history, address).unwrap_or_else(|| absent_page(report, &address.name))
        }
        [subject] => page(web, subject, history, now),
        ref several => {
            let rows: Value = several.iter().map(|subject| summary(web, subject, now)).collect();
            Page::new("namesakes.html", json!({"rows": rows}))
        }
    }
}

/// The subjects that fit the address best.
pub fn find<'a>(report: &'a Report, address: &Address) -> Vec<&'a Subject> {
    let subjects = || report.subjects.values().map(|published| &published.subject);
    let Some(best) = subjects().filter_map(|subject| address.fit(&subject.identity)).min() else {
        return Vec::new();
    };
    subjects().filter(|subject| address.fit(&subject.identity) == Some(best)).collect()
}

/// Whether a subject that is not listed may still exist: the sources are loading, or one that lists subjects is down.
pub fn may_be_hidden(report: &Report) -> bool {
    let hides = |source: &SourceHealth| !source.up && platforms::built_in().may_hide_subjects(&source.name);
    !report.loaded || report.sources.iter().any(hides)
}

/// The page of a subject that has gone, or cannot be seen. `None` unless the journal knows it.
fn page_from_history(report: &Report, history: &History, address: &Address) -> Option<Page> {
    let read = |name: &str| {
        history.read(|journal| past::timelines(journal, name, |identity| address.fit(identity).is_some()))
    };
    let names = [address.name.clone(), address.name.replace('+', " ")];
    let timelines =
        names.iter().filter_map(|name| read(name).ok()).find(|timelines| !timelines.is_empty())?;
    let (identity, is_gone) = timelines.first().map(|latest| (latest.about.identity.clone(), latest.gone))?;
    let content = json!({
        "is_gone": is_gone,
        "may_be_hidden": may_be_hidden(report),
        "namespace": identity.namespace,
        "name": identity.name,
        "facts": identity_rows(&identity),
        "timelines": super::history::timelines(&Ok(timelines), is_gone),
    });
    Some(Page::new("gone.html", content))
}

fn absent_page(report: &Report, name: &str) -> Page {
    let may_be_hidden = may_be_hidden(report);
    let status = if may_be_hidden { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::NOT_FOUND };
    let content = json!({"subject": name, "search": link::search(name), "may_be_hidden": may_be_hidden});
    Page { status, template: "absent.html", content }
}

/// What a row of the fleet, and the top of the subject's page, show.
pub fn summary(web: &Web, subject: &Subject, now: Timestamp) -> Value {
    let identity = &subject.identity;
    let stage_started = subject.current_stage().and_then(|stage| stage.started);
    let since = subject.stuck_since.or(stage_started);
    let cause = subject.cause.as_ref().map(|cause| {
        json!({
            "code": cause.code,
            "meaning": cause.meaning,
            "detail": cause.detail,
            "message": cause.message,
            "leads_with_error": wording::leads_with_error(cause),
            "basis": wording::basis(cause),
            "is_guess": cause.basis == Basis::Inferred && cause.code != UNKNOWN,
            "impact": cause.impact,
            "lost": cause.lost,
            "loss": wording::loss(cause),
            "runbook": web.runbooks.name_for_cause(cause.code.as_str()),
        })
    });
    let why_unknown = if subject.state == State::Unknown { subject.missing_evidence.first() } else { None };
    json!({
        "link": identity.path(),
        "platform": identity.platform,
        "namespace": identity.namespace,
        "name": identity.name,
        "id": identity.id,
        "state": subject.state,
        "quiet": subject.ignored || subject.long_stuck,
        "ignored": subject.ignored,
        "long_stuck": subject.long_stuck,
        "stage": wording::stage_name(subject),
        "shows_loss": wording::is_working_and_in_trouble(subject),
        "time": since.map(|since| short_duration(seconds_between(since, now))),
        "marks": subject.stages.iter().map(|stage| stage_mark(subject, stage)).collect::<Value>(),
        "cause": cause,
        "first_error": subject.other_errors.first(),
        "lacking": why_unknown,
        "risk": wording::risk(subject),
    })
}

fn page(web: &Web, subject: &Subject, history: &History, now: Timestamp) -> Page {
    let identity = &subject.identity;
    let name = if identity.id.is_empty() { &identity.name } else { &identity.id };
    let timelines =
        history.read(|journal| past::timelines(journal, name, |other| other.is_same_subject(identity)));
    let cause = subject.cause.as_ref();
    let project_id = &subject.identity.project_id;
    let project_link = if project_id.is_empty() { None } else { Some(link::search(project_id)) };
    let content = json!({
        "summary": summary(web, subject, now),
        "facts": identity_rows(&subject.identity),
        "awaiting_alert": is_urgent(subject) && !subject.alerting,
        "stages": wording::stages(subject).map(|stage| stage_row(subject, stage, now)).collect::<Value>(),
        "budget_mark": bar_width(BUDGET_MARK),
        "cause": cause,
        "first_seen": cause.and_then(|cause| cause.since).map(format_time),
        "errors_heading": wording::errors_heading(subject),
        "other_errors": subject.other_errors,
        "symptoms_heading": wording::symptoms_heading(subject),
        "activity": subject.activity,
        "symptoms": subject.symptoms,
        "missing_evidence": subject.missing_evidence,
        "warnings": wording::warnings(subject),
        "quotas": quotas::bars_of_subject(web, subject),
        "project": project_link,
        "timelines": super::history::timelines(&timelines, false),
        "estimate": history.summary().usual_seconds_left(subject, now).map(timeline::estimate),
    });
    Page::new("subject.html", content)
}

/// A label and a value for each part of the identity that is known, and that the page's title does not show.
fn identity_rows(identity: &Identity) -> Vec<(&'static str, &str)> {
    let resource_name = if identity.resource_name == identity.name { "" } else { &identity.resource_name };
    let mut rows = vec![
        ("Platform", identity.platform.as_str()),
        ("Version", &identity.version),
        ("Id", &identity.id),
        ("Resource", resource_name),
        ("Project", &identity.project_id),
    ];
    rows.retain(|(_, value)| !value.is_empty());
    rows
}

/// The CSS class of a stage's mark.
fn stage_mark(subject: &Subject, stage: &Stage) -> &'static str {
    if subject.stage.as_ref() == Some(&stage.name) {
        return "current";
    }
    match stage.complete {
        Some(true) => "done",
        Some(false) => "waiting",
        None => "unseen",
    }
}

fn stage_row(subject: &Subject, stage: &Stage, now: Timestamp) -> Value {
    let spent = subject.seconds_in(stage, now);
    let budget = i64::try_from(stage.budget_seconds).unwrap_or(i64::MAX);
    let overrun = match spent {
        Some(spent) if spent > budget => Some(spent - budget),
        _ => None,
    };
    let share_of_bar = BUDGET_MARK * spent.unwrap_or(0) as f64 / budget.max(1) as f64;
    json!({
        "name": stage.name,
        "mark": stage_mark(subject, stage),
        "spent": spent.map(short_duration),
        "budget": short_duration(budget),
        "over": overrun.map(short_duration),
        "width": bar_width(share_of_bar),
    })
}
