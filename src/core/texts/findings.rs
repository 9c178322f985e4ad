//! The errors that belong to no subject in trouble, as the report's `findings`. This is where their text is redacted.

use std::collections::BTreeSet;

use super::beside::Candidate;
use super::meaning::{self, Meaning};
use super::{Text, Weight};
use crate::core::causes::steps::Step;
use crate::core::causes::{Catalogue, UNKNOWN, UNRECOGNISED_ERROR, Values, placeholders, redact};
use crate::core::facts::kinds;
use crate::core::facts::store::Store;
use crate::core::judgement::Basis;
use crate::core::report::{NextStep, Report, State, TextFinding, TextFindings};
use crate::core::text::is_same_but_for_ids;

const MAX_FINDINGS: usize = 20;
/// The most steps that look at objects whose names the text does not give.
const MAX_UNFILLED_STEPS: usize = 2;

const ROUTINE: &str =
    "Every install passes through this error. It matters only if it is still coming after 20 minutes.";
const NO_REASON: &str = "This says what is not ready, and may not be the reason.";

/// `report` has the verdicts on the subjects in the same files.
pub fn of(store: &Store, catalogue: &Catalogue, report: &Report) -> TextFindings {
    let subjects: Vec<(Candidate, State)> = report
        .subjects
        .iter()
        .filter(|(_, published)| published.subject.state != State::Unknown)
        .map(|(key, published)| {
            let is_alone = store.of_kind(key.kind).nth(1).is_none();
            (Candidate { identity: &published.subject.identity, is_alone }, published.subject.state)
        })
        .collect();
    let texts =
        || store.of_kind(kinds::TEXT).filter_map(|object| Some((&object.key.name, object.body::<Text>()?)));

    let mut errors = Vec::new();
    for (path, text) in texts() {
        let is_finding = |error: &Meaning| {
            if text.is_judged && !subjects.is_empty() {
                let is_of_subject = subjects.iter().any(|(subject, _)| subject.is_named_by(error.sighting));
                return !error.sighting.about.is_empty() && !is_of_subject && !error.is_routine;
            }
            let mut owners = subjects.iter().filter(|(subject, _)| subject.owns(error));
            owners.all(|(_, state)| !state.is_alarming() && error.is_grave(catalogue))
                && (subjects.is_empty() || text.is_excerpt() || error.code != UNKNOWN)
        };
        errors.extend(meaning::of_text(catalogue, path, text).into_iter().filter(is_finding));
    }
    meaning::sort(catalogue, &mut errors);
    if errors.first().is_some_and(|first| !first.is_routine) {
        errors.retain(|error| !error.is_routine);
    }

    // A line such as "1 error occurred:" only leads to another.
    let is_lead_in = |error: &Meaning| error.code == UNKNOWN && error.message().ends_with(':');
    if !errors.iter().all(is_lead_in) {
        errors.retain(|error| !is_lead_in(error));
    }

    let hint_of = |text: &Text| {
        let of_style = || {
            let style = *meaning::styles_of(catalogue, text).first()?;
            if text.is_judged { None } else { Some(&style.for_verdict) }
        };
        text.hint.as_ref().or_else(of_style).map(NextStep::as_one_line)
    };
    let hint = if report.subjects.is_empty() { texts().find_map(|(_, text)| hint_of(text)) } else { None };
    TextFindings { list: folded(catalogue, &errors), hint }
}

/// One finding for each known cause, and for each distinct unknown error.
fn folded(catalogue: &Catalogue, errors: &[Meaning]) -> Vec<TextFinding> {
    let is_repeat = |one: &Meaning, other: &Meaning| {
        let names_reason = one.basis == Basis::Matched;
        let is_same = !one.sighting.is_in_table && is_same_but_for_ids(one.message(), other.message());
        (one.code, &one.detail) == (other.code, &other.detail) && (names_reason || is_same)
    };
    let mut firsts: Vec<(&Meaning, usize)> = Vec::new();
    for error in errors {
        if let Some((_, count)) = firsts.iter_mut().find(|(first, _)| is_repeat(first, error)) {
            *count += error.sighting.count;
        } else if firsts.len() < MAX_FINDINGS {
            firsts.push((error, error.sighting.count));
        }
    }
    firsts.into_iter().map(|(error, count)| finding(catalogue, error, count)).collect()
}

fn finding(catalogue: &Catalogue, error: &Meaning, count: usize) -> TextFinding {
    let cause = catalogue.get(error.code).filter(|cause| cause.code != UNKNOWN);
    let meaning = match cause {
        Some(cause) => cause.meaning.as_str(),
        None if error.is_routine => ROUTINE,
        None if error.sighting.error.weight != Weight::Error => NO_REASON,
        None => UNRECOGNISED_ERROR,
    };
    let platform = error.style.map_or("", |style| style.platform());
    let templates = cause.iter().flat_map(|cause| &cause.steps).filter(|step| step.applies_to(platform));
    let mut values =
        catalogue.registry().values_in_error(error.code, &error.detail, &redact::clean(error.message()));
    values.extend(error.sighting.error.values.clone());
    let mut steps = steps(templates, &values);
    match &error.text.hint {
        Some(hint) if error.sighting.is_in_table => steps.push(hint.clone()),
        _ => steps.extend(error.style.map(|style| style.for_verdict.clone())),
    }
    TextFinding {
        code: error.code,
        detail: redact::label(&redact::clean(&error.detail)),
        message: redact::clean(error.message()),
        meaning: meaning.to_owned(),
        basis: error.basis,
        object: redact::label(&redact::clean(&object(error))),
        file: redact::printable(error.path),
        line: error.line(),
        count,
        next_steps: steps.iter().map(NextStep::as_one_line).collect(),
        steps,
    }
}

fn object(error: &Meaning) -> String {
    match (error.sighting.error.values.get(placeholders::RESOURCE_NAMESPACE), error.sighting.about.as_str()) {
        (Some(namespace), name) if !name.is_empty() => format!("{namespace}/{name}"),
        (_, name) => name.to_owned(),
    }
}

/// A text gives few names. A command that only looks is given with the missing ones in capitals. One that changes
/// something is left out, and its sentence stays only if there is no other advice on what to change.
fn steps<'a>(templates: impl Iterator<Item = &'a Step>, values: &Values) -> Vec<NextStep> {
    let (mut steps, mut unfilled, mut has_fix, mut bare_fix) = (Vec::new(), 0, false, None);
    for template in templates {
        if let Some((text, command)) = template.render(values) {
            has_fix |= template.fixes;
            steps.push(NextStep { text, command });
        } else if let Some((text, command)) = template.render_with_blanks(values) {
            if template.fixes {
                bare_fix.get_or_insert(NextStep { text, command: None });
            } else if unfilled < MAX_UNFILLED_STEPS
                && is_easy_to_fill(template, values)
                && !command.contains("stagewatch ")
            {
                unfilled += 1;
                steps.push(NextStep { text, command: Some(command) });
            }
        }
    }
    if !has_fix {
        steps.extend(bare_fix);
    }
    steps
}

/// Whether the step lacks no more than one name and its namespace.
fn is_easy_to_fill(step: &Step, values: &Values) -> bool {
    let lacking =
        step.placeholders().filter(|name| values.named(name).is_none() && !name.ends_with("namespace"));
    lacking.collect::<BTreeSet<_>>().len() <= 1
}
