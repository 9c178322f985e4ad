//! `--web.config.file`, in exporter-toolkit's format. A key that is not implemented is refused: to ignore it would
//! leave the port less protected than its owner believes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, version};
use serde::Deserialize;

use crate::core::text::{read_settings, read_small, yaml_documents};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    tls_server_config: Option<Tls>,
    basic_auth_users: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Tls {
    cert: Option<String>,
    cert_file: Option<PathBuf>,
    key: Option<String>,
    key_file: Option<PathBuf>,
    client_ca: Option<String>,
    client_ca_file: Option<PathBuf>,
    client_auth_type: Option<String>,
    min_version: Option<String>,
    max_version: Option<String>,
}

#[derive(Default)]
pub struct WebFile {
    pub tls: Option<Arc<ServerConfig>>,
    /// Each user's bcrypt hash.
    pub users: BTreeMap<String, String>,
}

impl WebFile {
    pub fn load(path: &Path) -> Result<Self> {
        Self::read(path).with_context(|| format!("web configuration {}", path.display()))
    }

    fn read(path: &Path) -> Result<Self> {
        let text = read_settings(path)?;
        let mut documents = yaml_documents(&text).into_iter();
        let tree = documents.next().transpose().map_err(|error| anyhow!(error))?;
        if documents.next().is_some() {
            bail!("it holds more than one YAML document");
        }
        let file: File = match tree.filter(|tree| !tree.is_null()) {
            Some(tree) => serde_path_to_error::deserialize(tree).map_err(reword)?,
            None => File::default(),
        };
        for (user, hash) in &file.basic_auth_users {
            if hash.parse::<bcrypt::HashParts>().is_err() {
                bail!("basic_auth_users.{user}: not a bcrypt hash; make one with `htpasswd -nBC 10 {user}`");
            }
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        let tls =
            file.tls_server_config.map(|tls| tls.build(folder)).transpose().context("tls_server_config")?;
        Ok(Self { tls: tls.map(Arc::new), users: file.basic_auth_users })
    }
}

/// Rewords an error of serde's, which would quote the value. That may be a private key or a password.
fn reword(error: serde_path_to_error::Error<serde_json::Error>) -> anyhow::Error {
    match error.inner().to_string().split_once(", expected ") {
        Some((problem, known)) if problem.starts_with("unknown field") => {
            anyhow!("`{}` is not implemented; expected {known}", error.path())
        }
        _ => anyhow!("`{}` has the wrong type of value", error.path()),
    }
}

/// The PEM text of `key`, which is given inline, or as `KEY_file` by a path from the web configuration's `folder`.
fn pem(key: &str, inline: &Option<String>, file: &Option<PathBuf>, folder: &Path) -> Result<Option<Vec<u8>>> {
    match (inline, file.as_ref().map(|file| folder.join(file))) {
        (Some(_), Some(_)) => bail!("give `{key}` or `{key}_file`, not both"),
        (Some(text), None) => Ok(Some(text.clone().into_bytes())),
        (None, Some(path)) => {
            read_small(&path).map(Some).with_context(|| format!("{key}_file: cannot read {}", path.display()))
        }
        (None, None) => Ok(None),
    }
}

fn certificates(key: &str, pem: &[u8]) -> Result<Vec<CertificateDer<'static>>> {
    let found = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>().ok();
    found.filter(|found| !found.is_empty()).with_context(|| format!("{key}: no certificate in PEM form"))
}

impl Tls {
    fn versions(&self) -> Result<Vec<&'static rustls::SupportedProtocolVersion>> {
        let index = |key: &str, name: &Option<String>, default| match name.as_deref() {
            None => Ok(default),
            Some("TLS12") => Ok(0),
            Some("TLS13") => Ok(1),
            Some(_) => bail!("{key}: only TLS12 and TLS13 are implemented"),
        };
        let (min, max) =
            (index("min_version", &self.min_version, 0)?, index("max_version", &self.max_version, 1)?);
        if min > max {
            bail!("min_version is above max_version");
        }
        Ok([&version::TLS12, &version::TLS13][min..=max].to_vec())
    }

    fn build(self, folder: &Path) -> Result<ServerConfig> {
        let chain = pem("cert", &self.cert, &self.cert_file, folder)?.context("`cert_file` is missing")?;
        let key = pem("key", &self.key, &self.key_file, folder)?.context("`key_file` is missing")?;
        let key = PrivateKeyDer::from_pem_slice(&key).ok().context("key: no private key in PEM form")?;
        let authorities = pem("client_ca", &self.client_ca, &self.client_ca_file, folder)?;
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let verifier = match (self.client_auth_type.as_deref().unwrap_or("NoClientCert"), authorities) {
            ("NoClientCert", None) => WebPkiClientVerifier::no_client_auth(),
            ("NoClientCert", Some(_)) => {
                bail!("a client CA does nothing without `client_auth_type: RequireAndVerifyClientCert`")
            }
            (kind @ ("RequireAndVerifyClientCert" | "VerifyClientCertIfGiven"), authorities) => {
                let mut roots = RootCertStore::empty();
                let authorities = authorities.context("`client_auth_type` needs `client_ca_file`")?;
                roots.add_parsable_certificates(certificates("client_ca", &authorities)?);
                let builder = WebPkiClientVerifier::builder_with_provider(Arc::new(roots), provider.clone());
                if kind.starts_with("Require") {
                    builder.build()?
                } else {
                    builder.allow_unauthenticated().build()?
                }
            }
            _ => bail!(
                "client_auth_type: only NoClientCert, VerifyClientCertIfGiven and RequireAndVerifyClientCert are implemented"
            ),
        };
        let builder = ServerConfig::builder_with_provider(provider)
            .with_protocol_versions(&self.versions()?)?
            .with_client_cert_verifier(verifier);
        builder
            .with_single_cert(certificates("cert", &chain)?, key)
            .context("the key is not the certificate's")
    }
}
