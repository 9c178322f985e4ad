//! GET requests to an API server, each with a deadline and a cap. No other verb is offered.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use bytes::{Buf, Bytes};
use http_body_util::BodyExt;
use kube::client::Body;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::time::timeout;

/// How long the server may stay silent in an ordinary reply.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    /// The body is never kept: it may come from a server that is not trusted.
    #[error("it answered HTTP {0}")]
    Status(u16),
    #[error("{0}")]
    Connection(String),
    #[error("it did not answer in time")]
    Timeout,
    #[error("its reply is too large, over {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("its reply is not what a Kubernetes API server sends")]
    Malformed,
}

impl ApiError {
    /// The innermost error is the one that says what happened.
    fn connection(error: &(dyn std::error::Error + 'static)) -> Self {
        let innermost = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
        Self::Connection(innermost.to_string())
    }
}

/// A client of one API server. Its clones share their credentials.
#[derive(Clone)]
pub struct Api(Arc<RwLock<Endpoint>>);

#[derive(Clone)]
struct Endpoint {
    client: kube::Client,
    /// The server's URL, for messages.
    server: String,
}

/// A short list. Its items are parsed one by one, so that a malformed one hides no other.
#[derive(Deserialize)]
pub struct Page<'a> {
    #[serde(borrow)]
    pub items: Option<Vec<&'a RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PageMeta {
    pub r#continue: String,
    pub resource_version: String,
}

pub fn query_escape(value: &str) -> String {
    url::form_urlencoded::byte_serialize(value.as_bytes()).collect()
}

impl Api {
    pub fn new(mut config: kube::Config) -> Result<Self, kube::Error> {
        // Retries would hide an outage from the source's health.
        config.default_retry = false;
        config.connect_timeout = Some(Duration::from_secs(10));
        let server = config.cluster_url.to_string().trim_end_matches('/').to_owned();
        let endpoint = Endpoint { client: kube::Client::try_from(config)?, server };
        Ok(Self(Arc::new(RwLock::new(endpoint))))
    }

    fn current(&self) -> Endpoint {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Makes every clone of this use the credentials of `other`.
    pub fn replaced_by(self, other: &Api) -> Self {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = other.current();
        self
    }

    /// One sentence on what failed and what to do.
    pub fn advice(&self, error: &ApiError) -> String {
        let server = self.current().server;
        match error {
            ApiError::Status(401 | 403) => {
                format!(
                    "the Kubernetes API at {server} refuses the credentials ({error}); renew them or choose another context"
                )
            }
            _ => format!(
                "cannot read the Kubernetes API at {server} ({error}); check that it is up and that the context is right"
            ),
        }
    }

    pub async fn open(&self, path: &str, patience: Duration) -> Result<Reply, ApiError> {
        self.open_with(path, patience, "keep-alive").await
    }

    /// For a reply of many megabytes. Its connection is closed afterwards, as it would keep a read buffer of 400 KiB.
    pub async fn open_large(&self, path: &str) -> Result<Reply, ApiError> {
        self.open_with(path, PATIENCE, "close").await
    }

    /// A healthy server answers 429 while it fills its cache for a kind, so that is tried again a few times.
    async fn open_with(&self, path: &str, patience: Duration, connection: &str) -> Result<Reply, ApiError> {
        for _ in 0..5 {
            match self.open_once(path, patience, connection).await {
                Err(ApiError::Status(429)) => tokio::time::sleep(Duration::from_secs(1)).await,
                other => return other,
            }
        }
        Err(ApiError::Status(429))
    }

    async fn open_once(&self, path: &str, patience: Duration, connection: &str) -> Result<Reply, ApiError> {
        let request = http::Request::get(path)
            .header(http::header::ACCEPT, "application/json, */*")
            .header(http::header::CONNECTION, connection)
            .body(Body::empty());
        let request = request.map_err(|error| ApiError::connection(&error))?;
        let response =
            timeout(patience, self.current().client.send(request)).await.map_err(|_| ApiError::Timeout)?;
        let response = response.map_err(|error| match error {
            // A credential plugin's error holds all that it printed.
            kube::Error::Auth(_) => {
                ApiError::Connection("the kubeconfig's credential plugin or token file failed".to_owned())
            }
            other => ApiError::connection(&other),
        })?;
        match response.status() {
            status if status.is_success() => {
                Ok(Reply { body: response.into_body(), rest: Bytes::new(), patience })
            }
            status => Err(ApiError::Status(status.as_u16())),
        }
    }

    pub async fn get(&self, path: &str, patience: Duration, cap: usize) -> Result<Vec<u8>, ApiError> {
        let mut reply = self.open(path, patience).await?;
        let mut whole = Vec::new();
        while let Some(chunk) = reply.chunk().await? {
            if whole.len() + chunk.len() > cap {
                return Err(ApiError::TooLarge(cap));
            }
            whole.extend_from_slice(&chunk);
        }
        Ok(whole)
    }
}

pub struct Reply {
    body: Body,
    rest: Bytes,
    patience: Duration,
}

impl Reply {
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, ApiError> {
        while let Some(frame) =
            timeout(self.patience, self.body.frame()).await.map_err(|_| ApiError::Timeout)?
        {
            if let Ok(data) = frame.map_err(|error| ApiError::connection(&error))?.into_data() {
                return Ok(Some(data));
            }
        }
        Ok(None)
    }

    /// Whether the next line can be had without waiting.
    pub fn has_more(&self) -> bool {
        memchr::memchr(b'\n', &self.rest).is_some()
    }

    /// Puts the first `cap` bytes of the next line in `line`. False at the end.
    pub async fn line(&mut self, line: &mut Vec<u8>, cap: usize) -> Result<bool, ApiError> {
        line.clear();
        loop {
            let end = memchr::memchr(b'\n', &self.rest);
            let taken = end.unwrap_or(self.rest.len());
            line.extend_from_slice(&self.rest[..taken.min(cap - line.len())]);
            if let Some(end) = end {
                self.rest.advance(end + 1);
                return Ok(true);
            }
            self.rest.clear();
            match self.chunk().await? {
                Some(chunk) => self.rest = chunk,
                None => return Ok(!line.is_empty()),
            }
        }
    }
}
