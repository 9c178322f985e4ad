//! The sections for bare metal: `ironic`, `openshift` and `boot_callback`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use url::Url;

use crate::core::settings::{Span, listen_address};
use crate::core::text::read_password;
use crate::platforms::integration::section::Section;

const MIN_TOKEN_LENGTH: usize = 16;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ironic {
    /// The URL of a standalone Ironic, with no login or with `http_basic`.
    pub url: Option<String>,
    /// In place of `url`: the entry of `clouds.yaml` for an Ironic behind Keystone.
    pub cloud: Option<String>,
    pub username: Option<String>,
    pub password_file: Option<PathBuf>,
    pub ca_file: Option<PathBuf>,
    pub insecure: bool,
    pub interval: Span,
    pub timeout: Span,
    pub page_size: u32,
}

impl Default for Ironic {
    fn default() -> Self {
        Self {
            url: None,
            cloud: None,
            username: None,
            password_file: None,
            ca_file: None,
            insecure: false,
            interval: Span::seconds(30),
            timeout: Span::seconds(30),
            page_size: 500,
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OpenShift {
    pub install_dir: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BootCallback {
    pub listen_address: Option<String>,
    /// The URL at which hosts reach the listener.
    pub url: Option<String>,
    pub token_file: Option<PathBuf>,
}

impl BootCallback {
    /// Reads the token. It goes into a unit file and a header, so it is kept to plain characters.
    pub fn token(&self) -> Result<String> {
        let path = self.token_file.as_ref().context("boot_callback.token_file is not set")?;
        let text = read_password(path)
            .with_context(|| format!("boot_callback.token_file: cannot read {}", path.display()))?;
        let token = text.trim().to_owned();
        if token.len() < MIN_TOKEN_LENGTH || !is_alphanumeric_or(b"-_.+/=", &token) {
            bail!(
                "{} must hold {MIN_TOKEN_LENGTH} or more letters and digits; make it with `openssl rand -hex 16`",
                path.display()
            );
        }
        Ok(token)
    }
}

fn is_alphanumeric_or(punctuation: &[u8], text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || punctuation.contains(&byte))
}

fn is_plain_url(text: &str) -> bool {
    is_alphanumeric_or(b"-_.:/[]", text)
        && Url::parse(text).is_ok_and(|url| ["http", "https"].contains(&url.scheme()))
}

fn check_url(key: &str, url: Option<&str>) -> Result<()> {
    if url.is_some_and(|url| !is_plain_url(url)) {
        bail!("{key}: give an http or https URL with no user, password or query in it");
    }
    Ok(())
}

impl Section for OpenShift {
    fn paths(&mut self) -> Vec<&mut PathBuf> {
        self.install_dir.iter_mut().collect()
    }
}

impl Section for Ironic {
    fn paths(&mut self) -> Vec<&mut PathBuf> {
        self.password_file.iter_mut().chain(&mut self.ca_file).collect()
    }

    fn check(&self) -> Result<()> {
        check_url("ironic.url", self.url.as_deref())?;
        if self.url.is_some() && self.cloud.is_some() {
            bail!("ironic: give `url` for a standalone Ironic or `cloud` for one behind Keystone, not both");
        }
        if self.username.is_some() != self.password_file.is_some() {
            bail!("ironic: `username` and `password_file` go together");
        }
        if self.interval.0.is_zero() || self.timeout.0.is_zero() || self.page_size == 0 {
            bail!("ironic: `interval`, `timeout` and `page_size` must be more than zero");
        }
        Ok(())
    }
}

impl Section for BootCallback {
    fn paths(&mut self) -> Vec<&mut PathBuf> {
        self.token_file.iter_mut().collect()
    }

    fn check(&self) -> Result<()> {
        check_url("boot_callback.url", self.url.as_deref())?;
        if let Some(address) = &self.listen_address {
            listen_address(address).context("boot_callback.listen_address")?;
        }
        if (self.listen_address.is_some() || self.url.is_some()) && self.token_file.is_none() {
            bail!("boot_callback.token_file: the callback needs a shared token");
        }
        Ok(())
    }
}
