//! The HTTP server. Every reply comes from the last report, so none waits for an upstream.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http::request::Parts;
use http::{Method, Response, StatusCode, header};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use jiff::Timestamp;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_rustls::TlsAcceptor;

use super::body::{Body, Text};
use super::guard::Guard;
use super::web::{self, Document, Web};
use super::{json, metrics};
use crate::report::Report;

/// Also how long an idle connection is kept.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);
/// Each reply but a scrape is built whole in memory.
const MAX_RENDERS: usize = 4;

const TEXT: &str = "text/plain; charset=utf-8";

pub struct Site {
    pub report: Box<dyn Fn() -> Report + Send + Sync>,
    pub web: Web,
    pub guard: Guard,
}

struct Reply {
    status: StatusCode,
    content_type: &'static str,
    body: Text,
}

impl Reply {
    fn ok(content_type: &'static str, body: impl Into<String>) -> Self {
        Self { status: StatusCode::OK, content_type, body: Text::Whole(body.into()) }
    }

    fn refusal(status: StatusCode, text: &str) -> Self {
        Self { status, content_type: TEXT, body: Text::Whole(format!("{text}\n")) }
    }
}

/// Serves until `stop`, then lets the replies that are under way finish.
pub async fn serve(listener: TcpListener, site: Site, stop: impl Future<Output = ()>) {
    let (site, renders) = (Arc::new(site), Arc::new(Semaphore::new(MAX_RENDERS)));
    let connections = GracefulShutdown::new();
    let mut stop = std::pin::pin!(stop);
    loop {
        let stream = tokio::select! {
            () = &mut stop => break,
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => stream,
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(Duration::from_secs(1)).await;
                    continue;
                }
            },
        };
        let _ = stream.set_nodelay(true);
        tokio::spawn(connection(stream, site.clone(), renders.clone(), connections.watcher()));
    }
    drop(listener);
    let _ = tokio::time::timeout(DRAIN_TIMEOUT, connections.shutdown()).await;
}

async fn connection(stream: TcpStream, site: Arc<Site>, renders: Arc<Semaphore>, watcher: Watcher) {
    let tls = site.guard.current().tls.clone();
    let service = service_fn(move |request: http::Request<_>| {
        answer(site.clone(), renders.clone(), request.into_parts().0)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    let Some(tls) = tls else {
        let _ = watcher.watch(builder.serve_connection(TokioIo::new(stream), service)).await;
        return;
    };
    if let Ok(Ok(stream)) = tokio::time::timeout(HEADER_TIMEOUT, TlsAcceptor::from(tls).accept(stream)).await
    {
        let _ = watcher.watch(builder.serve_connection(TokioIo::new(stream), service)).await;
    }
}

async fn answer(
    site: Arc<Site>,
    renders: Arc<Semaphore>,
    request: Parts,
) -> Result<Response<Body>, Infallible> {
    // A kubelet's probes have no password, and these two tell nothing.
    let is_probe = matches!(request.uri.path(), "/healthz" | "/readyz");
    if !is_probe && !site.guard.admits(&request.headers).await {
        let mut response = finish(Reply::refusal(StatusCode::UNAUTHORIZED, "A password is needed."), false);
        let challenge = header::HeaderValue::from_static("Basic realm=\"stagewatch\"");
        response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
        return Ok(response);
    }
    let _permit = renders.acquire().await;
    let response = tokio::task::spawn_blocking(move || respond(&site, &request)).await;
    Ok(response.unwrap_or_else(|_| {
        finish(Reply::refusal(StatusCode::INTERNAL_SERVER_ERROR, "Internal error."), false)
    }))
}

fn respond(site: &Site, request: &Parts) -> Response<Body> {
    let offers =
        request.headers.get_all(header::ACCEPT_ENCODING).iter().filter_map(|value| value.to_str().ok());
    finish(route(site, request), offers.flat_map(|value| value.split(',')).any(is_gzip))
}

fn is_gzip(offer: &str) -> bool {
    let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
    let refused = weight.trim().strip_prefix("q=").is_some_and(|weight| weight.parse() == Ok(0.0));
    name.trim().eq_ignore_ascii_case("gzip") && !refused
}

fn route(site: &Site, request: &Parts) -> Reply {
    if ![Method::GET, Method::HEAD].contains(&request.method) {
        return Reply::refusal(StatusCode::METHOD_NOT_ALLOWED, "Only GET is served.");
    }
    let (report, now) = ((site.report)(), Timestamp::now());
    match request.uri.path() {
        "/healthz" => Reply::ok(TEXT, "ok\n"),
        "/readyz" | "/metrics" | "/api/v1/subjects" if !report.loaded => {
            Reply::refusal(StatusCode::SERVICE_UNAVAILABLE, "The sources are still loading.")
        }
        "/readyz" => Reply::ok(TEXT, "ok\n"),
        "/metrics" => {
            let pieces = metrics::Scrape::new(&report, now).chain([metrics::process()]);
            Reply {
                status: StatusCode::OK,
                content_type: metrics::CONTENT_TYPE,
                body: Text::Pieces(Box::new(pieces)),
            }
        }
        "/api/v1/subjects" => Reply::ok("application/json", json::render(&report, now)),
        _ => match site.web.get(&request.uri, &report, now) {
            Ok(Document { status, content_type, body }) => {
                Reply { status, content_type, body: Text::Whole(body) }
            }
            Err(error) => {
                tracing::error!("cannot render a page: {error:#}");
                Reply::refusal(StatusCode::INTERNAL_SERVER_ERROR, "Internal error.")
            }
        },
    }
}

fn finish(reply: Reply, gzip: bool) -> Response<Body> {
    let mut headers = vec![
        (header::CONTENT_TYPE, reply.content_type),
        (header::VARY, "Accept-Encoding"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, web::CONTENT_SECURITY_POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    headers.extend(gzip.then_some((header::CONTENT_ENCODING, "gzip")));
    let mut response = Response::new(reply.body.into_body(gzip));
    *response.status_mut() = reply.status;
    response
        .headers_mut()
        .extend(headers.into_iter().map(|(name, value)| (name, header::HeaderValue::from_static(value))));
    response
}
