//! One subject: in short for the fleet, and in full for its own page.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Page, Web, link, moment, quotas, width};
use crate::causes::UNKNOWN;
use crate::output::span;
use crate::report::{Identity, Report, Stage, State, Subject, seconds_between};

/// Where the budget lies on each stage's bar. It is the same for all, so that overruns line up.
const BUDGET_MARK: f64 = 0.7;

pub fn is_urgent(subject: &Subject) -> bool {
    subject.state.is_alarming() && !subject.ignored && !subject.long_stuck
}

/// The subjects with this id, or else with this name. An id is enough by itself, so that a link outlasts the
/// subject's gaining or losing a namespace.
pub fn find<'a>(report: &'a Report, platform: &str, namespace: &str, name: &str) -> Vec<&'a Subject> {
    let namespace = if namespace == link::NO_NAMESPACE { "" } else { namespace };
    let those = |wanted: &dyn Fn(&Identity) -> bool| {
        let all = report.subjects.values().map(|published| &published.subject);
        let found: Vec<_> =
            all.filter(|it| it.identity.platform == platform && wanted(&it.identity)).collect();
        (!found.is_empty()).then_some(found)
    };
    those(&|it| it.id == name)
        .or_else(|| those(&|it| it.namespace == namespace && it.name == name))
        // An alert's link is made with `urlquery`, which writes a space as a plus sign.
        .or_else(|| those(&|it| it.namespace == namespace && it.name.replace(' ', "+") == name))
        .unwrap_or_default()
}

pub fn summary(web: &Web, subject: &Subject, now: Timestamp) -> Value {
    let identity = &subject.identity;
    let since = subject.stuck_since.or(subject.current_stage().and_then(|stage| stage.started));
    let cause = subject.cause.as_ref().map(|cause| {
        json!({
            "code": cause.code,
            "meaning": cause.meaning,
            "detail": cause.detail,
            "message": cause.message,
            "runbook": web.runbooks.of_cause(&cause.code),
        })
    });
    json!({
        "link": link::subject(identity),
        "platform": identity.platform,
        "namespace": identity.namespace,
        "name": identity.name,
        "id": identity.id,
        "state": subject.state,
        "quiet": subject.ignored || subject.long_stuck,
        "ignored": subject.ignored,
        "long_stuck": subject.long_stuck,
        "stage": subject.stage,
        "time": since.map(|since| span(seconds_between(since, now))),
        "marks": subject.stages.iter().map(|stage| mark(subject, stage)).collect::<Value>(),
        "cause": cause,
        "lacking": subject.missing_evidence.first().filter(|_| subject.state == State::Unknown),
    })
}

pub fn page(web: &Web, subject: &Subject, now: Timestamp) -> Page {
    let (identity, cause) = (&subject.identity, subject.cause.as_ref());
    let facts = [
        ("Platform", identity.platform.as_str()),
        ("Version", &identity.version),
        ("Id", &identity.id),
        ("Resource", if identity.resource_name == identity.name { "" } else { &identity.resource_name }),
        ("Project", &identity.project_id),
    ];
    let content = json!({
        "summary": summary(web, subject, now),
        "facts": facts.iter().filter(|(_, value)| !value.is_empty()).collect::<Vec<_>>(),
        "awaiting_alert": is_urgent(subject) && !subject.alerting,
        "stages": subject.stages.iter().map(|it| stage(subject, it, now)).collect::<Value>(),
        "budget_mark": width(BUDGET_MARK),
        "cause": cause,
        "first_seen": cause.and_then(|cause| cause.since).map(moment),
        "explained": cause.is_some_and(|cause| cause.code != UNKNOWN),
        "activity": subject.activity,
        "symptoms": subject.symptoms,
        "missing_evidence": subject.missing_evidence,
        "warnings": subject.warnings,
        "quotas": quotas::of_subject(web, subject),
        "project": (!identity.project_id.is_empty()).then(|| link::query(&[("q", &identity.project_id)])),
    });
    Page::new("subject.html", content)
}

fn mark(subject: &Subject, stage: &Stage) -> &'static str {
    match stage.complete {
        _ if subject.stage.as_ref() == Some(&stage.name) => "current",
        Some(true) => "done",
        Some(false) => "waiting",
        None => "unseen",
    }
}

fn stage(subject: &Subject, stage: &Stage, now: Timestamp) -> Value {
    let (spent, budget) =
        (subject.seconds_in(stage, now), i64::try_from(stage.budget_seconds).unwrap_or(i64::MAX));
    json!({
        "name": stage.name,
        "mark": mark(subject, stage),
        "spent": spent.map(span),
        "budget": span(budget),
        "over": spent.filter(|spent| *spent > budget).map(|spent| span(spent - budget)),
        "width": width(BUDGET_MARK * spent.unwrap_or(0) as f64 / budget.max(1) as f64),
    })
}
