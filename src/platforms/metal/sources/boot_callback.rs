//! A listener on which hosts say that they have booted: `POST /boot`, with the shared token, and the host's MAC
//! addresses and name as the body.
//!
//! It faces the provisioning network, so it is apart from the metrics' listener, and it limits the number of
//! connections and the size and time of each request. `axum::serve` has no such limits, so hyper serves the router.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::middleware::map_request_with_state;
use axum::routing::any;
use http::{Method, StatusCode, header};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use jiff::Timestamp;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::clients::{Requests, Sink, Task};
use crate::core::engine::Update;
use crate::core::facts::{Key, Object};
use crate::core::settings::listen_address;
use crate::platforms::metal::config::BootCallback;
use crate::platforms::metal::facts::boot;
use crate::platforms::metal::requests::BootRequest;

const MAX_CONNECTIONS: usize = 64;
const MAX_BODY: usize = 4096;
/// The limit on a request's headers. It is the least that hyper allows.
const MAX_HEAD: usize = 8192;
/// How long a connection may last.
const DEADLINE: Duration = Duration::from_secs(5);
/// The pause after a failed accept.
const ACCEPT_RETRY: Duration = Duration::from_secs(1);

struct Callback {
    /// The `Authorization` header that a host must send.
    authorization: String,
    sink: Sink,
    requests: Requests,
}

/// Starts the listener, if the configuration gives it an address.
pub async fn start(config: &BootCallback, sink: &Sink, requests: Requests) -> Result<Option<Task>> {
    let Some(address) = &config.listen_address else { return Ok(None) };
    let callback =
        Callback { authorization: format!("Bearer {}", config.token()?), sink: sink.clone(), requests };
    let listener = TcpListener::bind(listen_address(address)?)
        .await
        .with_context(|| format!("boot_callback.listen_address: cannot listen on {address}"))?;
    tracing::info!("taking boot callbacks on {}", listener.local_addr()?);
    // A host that booted before this moment could not be heard, so its silence means nothing.
    callback.record(boot::listener(Timestamp::now())).await;
    Ok(Some(Task::spawn(serve(listener, router(Arc::new(callback))))))
}

async fn serve(listener: TcpListener, router: Router) {
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(slot) = slots.clone().acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_RETRY).await;
            continue;
        };
        let connection = http1::Builder::new()
            .keep_alive(false)
            .max_buf_size(MAX_HEAD)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        tokio::spawn(async move {
            let _ = tokio::time::timeout(DEADLINE, connection).await;
            drop(slot);
        });
    }
}

/// A caller without the token gets 401 whatever it asks for. The route takes `any` method, because axum would
/// otherwise add an `Allow` header, which tells that caller that the path exists.
fn router(callback: Arc<Callback>) -> Router {
    Router::new()
        .route("/boot", any(take_call))
        .layer(map_request_with_state(callback.clone(), require_token))
        .with_state(callback)
}

async fn require_token(
    State(callback): State<Arc<Callback>>,
    request: Request,
) -> Result<Request, StatusCode> {
    let given = request.headers().get(header::AUTHORIZATION).ok_or(StatusCode::UNAUTHORIZED)?;
    let is_correct = bool::from(given.as_bytes().ct_eq(callback.authorization.as_bytes()));
    if is_correct { Ok(request) } else { Err(StatusCode::UNAUTHORIZED) }
}

async fn take_call(State(callback): State<Arc<Callback>>, method: Method, body: Body) -> StatusCode {
    if method != Method::POST {
        return StatusCode::NOT_FOUND;
    }
    let Ok(body) = to_bytes(body, MAX_BODY).await else { return StatusCode::PAYLOAD_TOO_LARGE };
    let Some(host) = callback.find_host(&String::from_utf8_lossy(&body)) else {
        return StatusCode::NOT_FOUND;
    };
    callback.record(boot::of_host(&host, Timestamp::now())).await;
    StatusCode::NO_CONTENT
}

impl Callback {
    async fn record(&self, fact: Object) {
        self.sink.send(Update::objects([fact])).await;
    }

    /// Finds the caller among the hosts that are being deployed or have yet to join. The first word of the body that
    /// is a name or MAC address of exactly one such host decides.
    fn find_host(&self, body: &str) -> Option<Key> {
        let requests = self.requests.borrow().distinct::<BootRequest>();
        for word in body.split_whitespace() {
            let mut matching_hosts = Vec::new();
            for BootRequest { host, names } in &requests {
                if names.iter().any(|name| name.eq_ignore_ascii_case(word)) {
                    matching_hosts.push(host);
                }
            }
            if let [host] = matching_hosts[..] {
                return Some(host.clone());
            }
        }
        None
    }
}
