//! The history as words, tables and JSON.

pub mod api;
pub mod formats;
mod tables;
pub mod timeline;

use anyhow::Result;
use jiff::Timestamp;

use super::web::Query;
use crate::history::entry::{About, Ending};
use crate::history::past::Incident;
use crate::history::{USUAL_PERIOD, period_start};

/// What the filter `ending` calls an incident that has none yet.
pub const OPEN: &str = "open";

/// The parameter `since`, as it was given.
pub fn period(query: &Query) -> &str {
    Some(query.get("since")).filter(|since| !since.is_empty()).unwrap_or(USUAL_PERIOD)
}

pub fn since(query: &Query, now: Timestamp) -> Result<Timestamp> {
    period_start(period(query), now)
}

pub fn ending(incident: &Incident) -> &'static str {
    incident.ending.map_or(OPEN, Ending::as_str)
}

/// Whether the subject passes the filters `platform` and `project`.
fn is_wanted(about: &About, query: &Query) -> bool {
    let (platform, project) = (query.get("platform"), query.get("project"));
    (platform.is_empty() || about.identity.platform == platform)
        && (project.is_empty() || about.project() == project || about.identity.project_id == project)
}

/// Applies all filters but that by ending.
pub fn keep_with_any_ending(incidents: &mut Vec<Incident>, query: &Query) {
    let (cause, search) = (query.get("cause"), query.search());
    incidents.retain(|incident| {
        let Incident { about, stage, message, impact, .. } = incident;
        let identity = &about.identity;
        let title = identity.title();
        let fields = [
            &title,
            &*identity.id,
            &identity.platform,
            &identity.project_id,
            &about.project_name,
            stage,
            &incident.cause,
            impact,
            message,
        ];
        is_wanted(about, query)
            && (cause.is_empty() || incident.cause == cause || incident.causes.contains_key(cause))
            && search.matches(&fields)
    });
}

pub fn keep_with_ending(incidents: &mut Vec<Incident>, query: &Query) {
    let wanted = query.get("ending");
    incidents.retain(|incident| wanted.is_empty() || ending(incident) == wanted);
}
