//! The JSON routes.

use axum::Router;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use http::{StatusCode, Uri, header};
use serde_json::json;

use super::json;
use super::reply::Renderer;
use super::web::{Address, Query, filter, find, may_be_hidden};
use crate::core::alerts::incidents;

pub fn router() -> Router<Renderer> {
    Router::new()
        .route("/api/v1/subjects", any(subjects))
        .route("/api/v1/subjects/{platform}/{namespace}/{name}", any(subject))
        .route("/api/v1/incidents", any(all_incidents))
}

pub(super) fn reply(status: StatusCode, body: String) -> impl IntoResponse {
    (status, [(header::CONTENT_TYPE, "application/json")], body)
}

async fn subjects(State(renderer): State<Renderer>, uri: Uri) -> Response {
    let render = move |report: &_, now| {
        reply(StatusCode::OK, json::render_only(filter::matching(report, &Query::of(&uri)), report, now))
    };
    renderer.reply_if_loaded(render).await
}

async fn subject(State(renderer): State<Renderer>, Path(address): Path<Address>) -> Response {
    let render = move |report: &_, _| match &find(report, &address)[..] {
        [] if may_be_hidden(report) => {
            let error =
                json!({"error": "a source that lists subjects is down, so this one may exist unseen"});
            reply(StatusCode::SERVICE_UNAVAILABLE, json::pretty(&error))
        }
        [] => reply(StatusCode::NOT_FOUND, json::pretty(&json!({"error": "there is no such subject"}))),
        [only] => reply(StatusCode::OK, json::pretty(only)),
        several => {
            let ids: Vec<_> = several.iter().map(|subject| &subject.identity.id).collect();
            let error =
                json!({"error": "several subjects have this name; give an id in its place", "ids": ids});
            reply(StatusCode::CONFLICT, json::pretty(&error))
        }
    };
    renderer.reply_if_loaded(render).await
}

/// The filters pick the incidents that hold a subject which fits them.
async fn all_incidents(State(renderer): State<Renderer>, uri: Uri) -> Response {
    let render = move |report: &_, now| {
        let wanted = filter::matching(report, &Query::of(&uri));
        let mut incidents = incidents::of(report);
        incidents::keep_those_of(&mut incidents, wanted.iter().map(|subject| &subject.identity));
        reply(StatusCode::OK, json::render_incidents(&incidents, now))
    };
    renderer.reply_if_loaded(render).await
}
