//! The JSON routes of the history.

use anyhow::Result;
use axum::Router;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use http::{StatusCode, Uri};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use super::timeline;
use crate::core::report::{Report, metrics};
use crate::history::entry::{About, Entry};
use crate::history::past::{self, Incident};
use crate::history::{History, Reader, report};
use crate::output::api::reply;
use crate::output::json;
use crate::output::reply::Renderer;
use crate::output::web::Query;

/// The most entries that one answer reads, and the most incidents that it holds.
const PAGE_SIZE: usize = 1000;

pub fn router() -> Router<Renderer> {
    Router::new().route("/api/v1/history", any(history)).route("/api/v1/report", any(figures))
}

/// Answers with what `read` makes of the history since the start of the period that is asked for.
async fn answer(
    renderer: Renderer,
    uri: Uri,
    read: fn(&History, &Report, &Query, Timestamp, Timestamp) -> Result<String>,
) -> Response {
    let history = renderer.history.clone();
    let render = move |report: &Report, now| {
        let query = Query::of(&uri);
        let failure =
            |status, error: anyhow::Error| reply(status, json::pretty(&json!({"error": error.to_string()})));
        match super::since(&query, now).map(|since| read(&history, report, &query, since, now)) {
            Ok(Ok(body)) => reply(StatusCode::OK, body).into_response(),
            Ok(Err(error)) => failure(StatusCode::INTERNAL_SERVER_ERROR, error).into_response(),
            Err(error) => failure(StatusCode::BAD_REQUEST, anyhow::anyhow!("since: {error}")).into_response(),
        }
    };
    renderer.reply_if_loaded(render).await
}

async fn history(State(renderer): State<Renderer>, uri: Uri) -> Response {
    answer(renderer, uri, |history, report, query, since, now| match query.get("subject") {
        "" => history.read(|journal| of_fleet(journal, query, since, now)),
        name => {
            let timelines = timeline::named(history, report, name, now)?;
            Ok(json::pretty(&json!({"now": now, "timelines": timelines})))
        }
    })
    .await
}

#[derive(Serialize)]
struct Fleet {
    now: Timestamp,
    since: Timestamp,
    history_begins: Option<Timestamp>,
    incidents_in_all: usize,
    incidents: Vec<Incident>,
    entries: Vec<Listed>,
    /// The value of `before` that gives the older entries, if there may be any.
    next_before: Option<i64>,
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    about: About,
    #[serde(flatten)]
    entry: Entry,
}

fn of_fleet(journal: &Reader, query: &Query, since: Timestamp, now: Timestamp) -> Result<String> {
    let mut incidents = past::incidents(journal, since, now)?;
    super::keep_with_any_ending(&mut incidents, query);
    super::keep_with_ending(&mut incidents, query);
    let incidents_in_all = incidents.len();
    let incidents = Vec::from(query.paginate(&incidents, PAGE_SIZE).0);

    let newest = journal.newest(since, query.get("before").parse().unwrap_or(i64::MAX), PAGE_SIZE as u32)?;
    let next_before = newest.get(PAGE_SIZE - 1).map(|(_, stored)| stored.id);
    let wanted = newest.into_iter().filter(|(about, _)| super::is_wanted(about, query));
    let entries = wanted.map(|(about, stored)| Listed { about, entry: stored.entry }).collect();
    let history_begins = journal.head()?.begins;
    Ok(json::pretty(&Fleet { now, since, history_begins, incidents_in_all, incidents, entries, next_before }))
}

async fn figures(State(renderer): State<Renderer>, uri: Uri) -> Response {
    answer(renderer, uri, |history, verdicts, _, since, now| {
        let budgets = verdicts.samples.iter().filter_map(|sample| match &sample.labels[..] {
            [platform, stage] if sample.metric == metrics::STAGE_BUDGET => {
                Some(((platform.clone(), stage.clone()), sample.value as i64))
            }
            _ => None,
        });
        let mut figures = history.read(|journal| report::of(journal, &budgets.collect(), since, now))?;
        figures.journal_problem.clone_from(&history.summary().problem);
        Ok(json::pretty(&figures))
    })
    .await
}
