//! The filters of the fleet's page and of the API.

use super::query::{Query, Search};
use crate::core::causes::UNKNOWN;
use crate::core::report::{Report, Subject};

/// The subjects that pass every filter, worst first.
pub fn matching<'a>(report: &'a Report, query: &Query) -> Vec<&'a Subject> {
    let mut subjects = report.worst_first();
    keep_in_any_state(&mut subjects, query);
    keep_in_state(&mut subjects, query);
    subjects
}

pub fn keep_in_state(subjects: &mut Vec<&Subject>, query: &Query) {
    let state = query.get("state");
    subjects.retain(|subject| state.is_empty() || subject.state.as_str() == state);
}

/// Applies all filters but that by state. A search for a cause's code finds only the subjects with that cause, because
/// a code such as `unknown` is also a word in many errors.
pub fn keep_in_any_state(subjects: &mut Vec<&Subject>, query: &Query) {
    let (platform, project, text) = (query.get("platform"), query.get("project"), query.get("q"));
    let has_cause =
        |subject: &Subject| subject.cause.as_ref().is_some_and(|cause| cause.code.as_str() == text);
    let is_cause_code = text == UNKNOWN.as_str() || subjects.iter().any(|subject| has_cause(subject));
    let search = query.search();
    subjects.retain(|subject| {
        (platform.is_empty() || subject.identity.platform == platform)
            && (project.is_empty()
                || subject.identity.project_id == project
                || subject.project_name == project)
            && if is_cause_code { has_cause(subject) } else { matches_search(subject, &search) }
    });
}

fn matches_search(subject: &Subject, search: &Search) -> bool {
    let identity = &subject.identity;
    let title = identity.title();
    let stage = subject.stage.as_deref().unwrap_or_default();
    let mut fields = vec![
        title.as_str(),
        &identity.platform,
        &identity.id,
        &identity.resource_name,
        &identity.project_id,
        &subject.project_name,
        stage,
    ];
    if let Some(cause) = &subject.cause {
        fields.extend([cause.code.as_str(), &cause.detail, &cause.object, &cause.meaning, &cause.message]);
    }
    fields.extend(subject.other_errors.iter().map(|error| error.message.as_str()));
    search.matches(&fields)
}
