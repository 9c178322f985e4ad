//! The routes of the pages, and of the files that they load.

use std::sync::Arc;

use axum::extract::{Path, Request, State};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, any, get};
use axum::{Extension, Router, middleware};
use http::{StatusCode, Uri, header};
use jiff::Timestamp;

use super::query::Query;
use super::{Page, Web, fleet, health, history, link, quotas, subject};
use crate::core::report::Report;
use crate::output::reply::{Renderer, internal_error};

pub fn router(web: Web, renderer: Renderer) -> Router {
    let pages = Router::new()
        .route("/", get(fleet_page))
        .route("/subjects/{platform}/{namespace}/{name}", get(subject_page))
        .route("/history", get(history_page))
        .route("/quotas", get(quotas_page))
        .route("/sources", get(health_page))
        .route("/runbooks", get(runbook_index))
        .route("/runbooks/{name}", get(runbook_page))
        .fallback(not_found)
        .with_state(Pages { web: Arc::new(web), renderer });
    // A layer runs after its router has chosen a route. So the pages have a router of their own, behind the layer
    // that changes the path.
    Router::new()
        .fallback_service(pages)
        .layer(middleware::map_request(normalise_path))
        .route("/static/style.css", asset("text/css; charset=utf-8", include_str!("static/style.css")))
        .route("/static/page.js", asset("text/javascript; charset=utf-8", include_str!("static/page.js")))
        .route("/static/icon.svg", asset("image/svg+xml", include_str!("static/icon.svg")))
}

fn asset(content_type: &'static str, text: &'static str) -> MethodRouter {
    any(([(header::CONTENT_TYPE, content_type)], text))
}

/// The relative link to the site's root from the path that the browser asked for.
#[derive(Clone)]
struct Root(String);

/// Lets a page be found with a trailing or a doubled slash, which a proxy's path prefix often leaves.
async fn normalise_path(mut request: Request) -> Result<Request, StatusCode> {
    let uri = request.uri();
    let root = Root(link::root(uri.path()));
    let normalised = format!("{}?{}", link::normalise(uri.path()), uri.query().unwrap_or_default());
    *request.uri_mut() = normalised.parse().map_err(|_| StatusCode::URI_TOO_LONG)?;
    request.extensions_mut().insert(root);
    Ok(request)
}

#[derive(Clone)]
struct Pages {
    web: Arc<Web>,
    renderer: Renderer,
}

impl Pages {
    /// Builds a page from the latest report, and replies with its HTML.
    async fn reply(
        self,
        Extension(Root(root)): Extension<Root>,
        build: impl FnOnce(&Web, &Report, Timestamp) -> Page + Send + 'static,
    ) -> Response {
        let Self { web, renderer } = self;
        let render = move |report: &Report, now| {
            let page = build(&web, report, now);
            match web.render(&page, &root, report, now) {
                Ok(html) => (page.status, Html(html)).into_response(),
                Err(error) => {
                    tracing::error!("cannot render a page: {error:#}");
                    internal_error()
                }
            }
        };
        renderer.reply(render).await
    }
}

async fn fleet_page(State(pages): State<Pages>, root: Extension<Root>, uri: Uri) -> Response {
    pages.reply(root, move |web, report, now| fleet::page(web, report, &Query::of(&uri), now)).await
}

async fn subject_page(
    State(pages): State<Pages>,
    root: Extension<Root>,
    Path(address): Path<subject::Address>,
) -> Response {
    let history = pages.renderer.history.clone();
    pages.reply(root, move |web, report, now| subject::page_at(web, report, &history, &address, now)).await
}

async fn history_page(State(pages): State<Pages>, root: Extension<Root>, uri: Uri) -> Response {
    let history = pages.renderer.history.clone();
    pages.reply(root, move |web, _, now| history::page(web, &history, &Query::of(&uri), now)).await
}

async fn quotas_page(State(pages): State<Pages>, root: Extension<Root>, uri: Uri) -> Response {
    pages.reply(root, move |web, report, _| quotas::page(web, report, &Query::of(&uri))).await
}

async fn health_page(State(pages): State<Pages>, root: Extension<Root>) -> Response {
    pages.reply(root, |_, report, now| health::page(report, now)).await
}

async fn runbook_index(State(pages): State<Pages>, root: Extension<Root>) -> Response {
    pages.reply(root, |web, _, _| web.runbooks.index()).await
}

async fn runbook_page(
    State(pages): State<Pages>,
    root: Extension<Root>,
    Path(name): Path<String>,
) -> Response {
    pages.reply(root, move |web, _, _| web.runbooks.page(&name).unwrap_or_else(Page::not_found)).await
}

async fn not_found(State(pages): State<Pages>, root: Extension<Root>) -> Response {
    pages.reply(root, |_, _, _| Page::not_found()).await
}
