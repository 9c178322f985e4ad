//! The tests' HTTP client.

use reqwest::Certificate;
use reqwest::blocking::Client;

/// Trusts only the PEM certificates given, ignores proxy variables, and leaves bodies as they came.
pub fn client(trusted: &str) -> Client {
    Client::builder()
        .tls_certs_only(Certificate::from_pem_bundle(trusted.as_bytes()).unwrap())
        .no_proxy()
        .no_gzip()
        .no_deflate()
        .timeout(super::poll::DEADLINE)
        .build()
        .unwrap()
}

pub fn plain_client() -> Client {
    client("")
}
