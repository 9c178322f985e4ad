//! A throwaway certificate for servers on loopback.

use std::fs;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use rustls::ServerConfig;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::process::run;

/// Self-signed, for `localhost`, 127.0.0.1 and 127.0.0.2.
pub static LOOPBACK: LazyLock<Identity> = LazyLock::new(Identity::generate);

/// Both in PEM.
pub struct Identity {
    pub certificate: String,
    pub key: String,
}

impl Identity {
    pub fn generate() -> Self {
        let dir = tempfile::tempdir().unwrap();
        run(Command::new("openssl")
            .current_dir(&dir)
            .args(["req", "-x509", "-nodes", "-days", "1", "-subj", "/CN=loopback"])
            .args(["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"])
            .args(["-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1,IP:127.0.0.2"])
            // rustls refuses a server whose own certificate is a CA's, which is openssl's default.
            .args(["-addext", "basicConstraints=critical,CA:FALSE"])
            .args(["-out", "certificate", "-keyout", "key"]));
        let read = |name| fs::read_to_string(dir.path().join(name)).unwrap();
        Self { certificate: read("certificate"), key: read("key") }
    }

    pub fn server_config(&self) -> Arc<ServerConfig> {
        let chain = vec![CertificateDer::from_pem_slice(self.certificate.as_bytes()).unwrap()];
        let key = PrivateKeyDer::from_pem_slice(self.key.as_bytes()).unwrap();
        let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .unwrap();
        Arc::new(config)
    }
}
