//! A listener on which hosts say that they have booted: `POST /boot`, with the shared token, and the host's MAC
//! addresses and name as the body.
//!
//! It faces the provisioning network, so it is apart from the metrics' listener and bounded in every way.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use http::{Method, Request, Response, StatusCode, header};
use http_body_util::{BodyExt, Empty, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use jiff::Timestamp;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::{Sink, Task, Update, Wants};
use crate::config::{self, BootCallback};
use crate::facts::{Fact, Key, metal};
use crate::platforms::Want;

const MAX_CONNECTIONS: usize = 64;
const MAX_BODY: usize = 4096;
/// The least that hyper allows.
const MAX_HEAD: usize = 8192;
const DEADLINE: Duration = Duration::from_secs(5);

struct Listener {
    authorization: String,
    sink: Sink,
    wants: Wants,
}

pub async fn start(config: &BootCallback, sink: &Sink, wants: Wants) -> Result<Option<Task>> {
    let Some(address) = &config.listen_address else { return Ok(None) };
    let listener = Arc::new(Listener {
        authorization: format!("Bearer {}", config.token()?),
        sink: sink.clone(),
        wants,
    });
    let socket = TcpListener::bind(config::listen_address(address)?).await;
    let socket =
        socket.with_context(|| format!("boot_callback.listen_address: cannot listen on {address}"))?;
    tracing::info!("taking boot callbacks on {}", socket.local_addr()?);
    listener.record("", "").await;
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    Ok(Some(Task::spawn(async move {
        while let Ok(slot) = slots.clone().acquire_owned().await {
            let Ok((stream, _)) = socket.accept().await else {
                tokio::time::sleep(Duration::from_secs(1)).await;
                continue;
            };
            let listener = listener.clone();
            tokio::spawn(async move {
                let service = service_fn(|request| async {
                    let mut response = Response::new(Empty::<Bytes>::new());
                    *response.status_mut() = listener.answer(request).await;
                    Ok::<_, Infallible>(response)
                });
                let connection = http1::Builder::new()
                    .keep_alive(false)
                    .max_buf_size(MAX_HEAD)
                    .serve_connection(TokioIo::new(stream), service);
                let _ = tokio::time::timeout(DEADLINE, connection).await;
                drop(slot);
            });
        }
    })))
}

impl Listener {
    async fn record(&self, namespace: &str, host: &str) {
        self.sink
            .send(Update::Facts(vec![Fact::Object(Box::new(metal::boot(namespace, host, Timestamp::now())))]))
            .await;
    }

    async fn answer(&self, request: Request<Incoming>) -> StatusCode {
        let given =
            request.headers().get(header::AUTHORIZATION).map(|value| value.as_bytes()).unwrap_or_default();
        if !bool::from(given.ct_eq(self.authorization.as_bytes())) {
            return StatusCode::UNAUTHORIZED;
        }
        if request.method() != Method::POST || request.uri().path() != "/boot" {
            return StatusCode::NOT_FOUND;
        }
        let Ok(body) = Limited::new(request.into_body(), MAX_BODY).collect().await else {
            return StatusCode::PAYLOAD_TOO_LARGE;
        };
        match self.host(&String::from_utf8_lossy(&body.to_bytes())) {
            Some(host) => {
                self.record(&host.namespace, &host.name).await;
                StatusCode::NO_CONTENT
            }
            None => StatusCode::NOT_FOUND,
        }
    }

    /// Among the hosts that are being deployed or have yet to join: the one that the first telling word fits.
    fn host(&self, body: &str) -> Option<Key> {
        let wants = self.wants.borrow();
        body.split_whitespace().find_map(|word| {
            let mut hosts = wants.iter().filter_map(|want| match want {
                Want::Boot { host, names } if names.iter().any(|name| name.eq_ignore_ascii_case(word)) => {
                    Some(host)
                }
                _ => None,
            });
            hosts.next().filter(|_| hosts.next().is_none()).cloned()
        })
    }
}
