//! Kubeconfigs with one context, `test`, whose parts a test can change.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::tls::LOOPBACK;

pub const MOCK_TOKEN: &str = "token-for-a-mock";

#[derive(Clone)]
pub struct Kubeconfig {
    pub cluster: Value,
    pub user: Value,
}

impl Kubeconfig {
    pub fn new(server: &str, authority_pem: &str, token: &str) -> Self {
        let authority = BASE64_STANDARD.encode(authority_pem);
        Self {
            cluster: json!({"server": server, "certificate-authority-data": authority}),
            user: json!({"token": token}),
        }
    }

    pub fn for_mock(server: &str) -> Self {
        Self::new(server, &LOOPBACK.certificate, MOCK_TOKEN)
    }

    pub fn text(&self) -> String {
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": self.cluster}],
            "users": [{"name": "test", "user": self.user}],
        });
        serde_saphyr::to_string(&config).unwrap()
    }
}
