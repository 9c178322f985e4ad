//! The HTTP server's connections: accepting, TLS, timeouts and shutdown. `routes` answers the requests.
//!
//! `axum::serve` is not used, because it has no timeout for a request's headers and no TLS.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::{GracefulShutdown, Watcher};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::guard::Guard;
use super::reply::Renderer;
use super::routes;
use super::web::Web;
use crate::core::report::Report;
use crate::history::History;

/// How long a client may take over a TLS handshake or a request's headers, and how long an idle connection is kept.
const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a shutdown waits for the replies that are under way.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(2);
/// The pause after a failed accept. The usual reason is a lack of file descriptors, which lasts a while.
const ACCEPT_RETRY: Duration = Duration::from_secs(1);

/// What the server serves, and to whom.
pub struct Site {
    /// Returns the latest report.
    pub report: Box<dyn Fn() -> Arc<Report> + Send + Sync>,
    pub history: History,
    pub web: Web,
    pub guard: Guard,
}

/// Serves until `stop`, then lets the replies that are under way finish.
pub async fn serve(listener: TcpListener, site: Site, stop: impl Future<Output = ()>) {
    let guard = Arc::new(site.guard);
    let router = routes::router(Renderer::new(site.report, site.history), site.web, guard.clone());
    let connections = GracefulShutdown::new();
    let mut stop = std::pin::pin!(stop);
    loop {
        let stream = tokio::select! {
            () = &mut stop => break,
            stream = accept(&listener) => stream,
        };
        tokio::spawn(serve_connection(stream, guard.clone(), router.clone(), connections.watcher()));
    }
    drop(listener);
    let _ = timeout(DRAIN_TIMEOUT, connections.shutdown()).await;
}

async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => return stream,
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

/// Each connection asks the guard for the TLS settings, so a renewed certificate needs no restart.
async fn serve_connection(stream: TcpStream, guard: Arc<Guard>, router: Router, shutdown: Watcher) {
    let _ = stream.set_nodelay(true);
    let Some(tls) = guard.settings().tls.clone() else {
        return serve_requests(stream, router, shutdown).await;
    };
    let handshake = TlsAcceptor::from(tls).accept(stream);
    if let Ok(Ok(stream)) = timeout(HEADER_TIMEOUT, handshake).await {
        serve_requests(stream, router, shutdown).await;
    }
}

async fn serve_requests(
    stream: impl AsyncRead + AsyncWrite + Unpin + 'static,
    router: Router,
    shutdown: Watcher,
) {
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_TIMEOUT)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router));
    // An error here is the client's: it hung up, was too slow, or did not speak HTTP.
    let _ = shutdown.watch(connection).await;
}
