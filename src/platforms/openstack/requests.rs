//! The evidence that a judgement can ask of a cloud.

use super::kinds;
use crate::core::facts::{Key, Str};

/// Asks for this project's quotas before those of others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct QuotasRequest {
    pub project: Str,
}

/// Asks Nova about one server.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ServerRequest {
    /// Its namespace is the project that the server must belong to, and its name the server's id.
    pub server: Key,
    /// The end of its console log is read too.
    pub console: bool,
}

/// Asks where an entry of the `clouds.yaml` in a cluster's Secret leads.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Credential {
    pub namespace: Str,
    pub secret: Str,
    pub cloud: Str,
    /// Empty unless it overrides the entry's.
    pub region: Str,
}

impl Credential {
    pub fn key(&self) -> Key {
        Key::new(
            kinds::CREDENTIAL,
            &self.namespace,
            &format!("{}/{}/{}", self.secret, self.cloud, self.region),
        )
    }
}
