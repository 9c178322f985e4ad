//! The connection to the management cluster, for sources that need more of it than the watches: a log, or a single
//! Secret for an option that asks for one. Secrets are never listed or watched.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use tokio::sync::watch;

use super::api::{Api, ApiError, PATIENCE};
use crate::core::facts::Kind;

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
pub struct Connection(watch::Sender<Option<(Api, Vec<Kind>)>>);

impl Connection {
    pub(super) fn connect(&self, api: &Api, served: Vec<Kind>) {
        self.0.send_replace(Some((api.clone(), served)));
    }

    /// Waits until the kind is installed and its platform is switched on.
    pub async fn when_served(&self, kind: Kind) -> Option<Api> {
        let mut changes = self.0.subscribe();
        let state = changes
            .wait_for(|state| state.as_ref().is_some_and(|(_, served)| served.contains(&kind)))
            .await
            .ok()?;
        state.as_ref().map(|(api, _)| api.clone())
    }

    /// Whether the API server has ever answered.
    pub fn is_connected(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub async fn secret(
        &self,
        namespace: &str,
        name: &str,
    ) -> Result<BTreeMap<String, Vec<u8>>, SecretError> {
        #[derive(Deserialize)]
        struct Secret {
            data: Option<BTreeMap<String, String>>,
        }
        let other = |why: &str| SecretError::Other(format!("the Secret {name} {why}"));
        // The name may come from a tenant's spec, and must not lead out of the namespace.
        let api = self
            .0
            .borrow()
            .as_ref()
            .map(|(api, _)| api.clone())
            .filter(|_| crate::core::text::is_dns_name(name))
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
