//! Single Secrets, for the options that ask for one. They are never listed or watched.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use tokio::sync::watch;

use super::api::{Api, ApiError, PATIENCE};

const CAP: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum SecretError {
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    Other(String),
}

/// Empty until the Kubernetes source has had an answer.
#[derive(Clone, Default)]
pub struct Secrets(watch::Sender<Option<Api>>);

impl Secrets {
    pub(super) fn connect(&self, api: &Api) {
        self.0.send_replace(Some(api.clone()));
    }

    /// Whether the API server has ever answered.
    pub fn is_connected(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub async fn get(&self, namespace: &str, name: &str) -> Result<BTreeMap<String, Vec<u8>>, SecretError> {
        #[derive(Deserialize)]
        struct Secret {
            data: Option<BTreeMap<String, String>>,
        }
        let other = |why: &str| SecretError::Other(format!("the Secret {name} {why}"));
        // The name may come from a tenant's spec, and must not lead out of the namespace.
        let api = self
            .0
            .borrow()
            .clone()
            .filter(|_| crate::text::is_dns_name(name))
            .ok_or_else(|| other("cannot be read"))?;
        let reply = api.get(&format!("/api/v1/namespaces/{namespace}/secrets/{name}"), PATIENCE, CAP).await;
        let body = reply.map_err(|error| match error {
            ApiError::Status(403) => SecretError::Forbidden(format!(
                "no permission to get secrets in the namespace {namespace}; grant it"
            )),
            ApiError::Status(404) => other("does not exist"),
            error => other(&format!("cannot be read: {error}")),
        })?;
        let secret: Secret = serde_json::from_slice(&body).map_err(|_| other("cannot be parsed"))?;
        Ok(secret
            .data
            .into_iter()
            .flatten()
            .filter_map(|(key, value)| Some((key, STANDARD.decode(value).ok()?)))
            .collect())
    }
}
