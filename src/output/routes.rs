//! The routes that programs read, and what is done for every request: the password check, gzip and common headers.
//! The JSON routes are in `api`, and the pages' in `web`.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use http::{Method, StatusCode, header};
use tower_http::compression::predicate::SizeAbove;
use tower_http::compression::{CompressionLayer, CompressionLevel};

use super::guard::Guard;
use super::reply::Renderer;
use super::web::{self, Web};
use super::{api, history, metrics};

/// A request passes the layers from the last to the first. The routes take `any` method, because `allow_only_get`
/// has refused the others, on every path alike.
pub fn router(renderer: Renderer, web: Web, guard: Arc<Guard>) -> Router {
    // Gzip is paid for at every scrape, and its fastest level already shrinks one more than twenty times.
    let gzip = CompressionLayer::new().quality(CompressionLevel::Fastest).compress_when(SizeAbove::new(0));
    Router::new()
        .route("/healthz", any(health))
        .route("/readyz", any(readiness))
        .route("/metrics", any(scrape))
        .merge(api::router())
        .with_state(renderer.clone())
        .merge(history::api::router().with_state(renderer.with_own_slots()))
        .merge(web::router(web, renderer.with_own_slots()))
        .layer(middleware::from_fn(allow_only_get))
        .layer(gzip)
        .layer(middleware::from_fn_with_state(guard, require_password))
        .layer(middleware::map_response(add_common_headers))
}

/// It waits for no other reply, so that a busy server is not taken for a dead one.
async fn health() -> &'static str {
    "ok\n"
}

async fn readiness(State(renderer): State<Renderer>) -> Response {
    renderer.reply_if_loaded(|_, _| "ok\n").await
}

/// The pieces of a scrape are made as the client takes them, so a large fleet or a slow client holds little memory.
async fn scrape(State(renderer): State<Renderer>) -> Response {
    let history = renderer.history.summary();
    renderer
        .reply_if_loaded(move |report, now| {
            let pieces =
                metrics::Scrape::new(report, now).chain([history.scrape.clone(), metrics::process()]);
            let body = Body::from_stream(futures::stream::iter(pieces.map(Ok::<_, Infallible>)));
            ([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], body)
        })
        .await
}

async fn allow_only_get(request: Request, next: Next) -> Response {
    if [Method::GET, Method::HEAD].contains(request.method()) {
        next.run(request).await
    } else {
        (StatusCode::METHOD_NOT_ALLOWED, "Only GET is served.\n").into_response()
    }
}

async fn require_password(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    // A kubelet's probes have no password, and their replies say nothing of the fleet.
    let is_probe = matches!(request.uri().path(), "/healthz" | "/readyz");
    if is_probe || guard.admits(request.headers()).await {
        next.run(request).await
    } else {
        let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"stagewatch\"")];
        (StatusCode::UNAUTHORIZED, challenge, "A password is needed.\n").into_response()
    }
}

async fn add_common_headers(response: Response) -> impl IntoResponse {
    let headers = [
        (header::VARY, "Accept-Encoding"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, web::CONTENT_SECURITY_POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, response)
}

#[cfg(test)]
mod tests {
    use hyper::service::Service;
    use hyper_util::service::TowerToHyperService;

    use super::*;
    use crate::core::report::Report;

    async fn ask(report: Report, request: http::request::Builder) -> Response {
        let (report, recorder) = (Arc::new(report), crate::history::testing::recorder());
        let renderer = Renderer::new(Box::new(move || report.clone()), recorder.history());
        let web = Web::new(Vec::new(), 0.9, false).unwrap();
        let service = TowerToHyperService::new(router(renderer, web, Arc::new(Guard::new(None).unwrap())));
        service.call(request.body(Body::empty()).unwrap()).await.unwrap()
    }

    fn loaded() -> Report {
        Report { loaded: true, ..Report::default() }
    }

    #[tokio::test]
    async fn programs_get_503_while_the_sources_load_but_the_process_is_healthy() {
        for (path, status_while_loading) in
            [("/healthz", 200), ("/", 200), ("/readyz", 503), ("/metrics", 503), ("/api/v1/subjects", 503)]
        {
            assert_eq!(
                ask(Report::default(), Request::get(path)).await.status(),
                status_while_loading,
                "{path}"
            );
            assert_eq!(ask(loaded(), Request::get(path)).await.status(), 200, "{path}");
        }
    }

    #[tokio::test]
    async fn every_path_answers_head_like_get_and_refuses_other_methods_with_the_common_headers() {
        for (path, status) in [("/metrics", 200), ("/", 200), ("/static/page.js", 200), ("/absent", 404)] {
            for (request, status) in [(Request::head(path), status), (Request::post(path), 405)] {
                let response = ask(loaded(), request).await;
                assert_eq!(response.status(), status, "{path}");
                assert_eq!(response.headers()[header::CONTENT_SECURITY_POLICY], web::CONTENT_SECURITY_POLICY);
                assert_eq!(response.headers()[header::X_CONTENT_TYPE_OPTIONS], "nosniff");
            }
        }
    }
}
