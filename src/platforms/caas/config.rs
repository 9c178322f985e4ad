//! Azimuth CaaS: how many job logs are followed, and where ARA is.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Deserialize;
use url::Url;

use crate::core::settings::Span;
use crate::platforms::integration::section::Section;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Caas {
    pub max_log_streams: usize,
    pub ara: Ara,
}

impl Default for Caas {
    fn default() -> Self {
        Self { max_log_streams: 32, ara: Ara::default() }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ara {
    pub url: Option<String>,
    /// The address for links, if a browser reaches ARA by another than `url`.
    pub public_url: Option<String>,
    pub username: Option<String>,
    pub password_file: Option<PathBuf>,
    pub ca_file: Option<PathBuf>,
    pub timeout: Span,
    pub interval: Span,
}

impl Default for Ara {
    fn default() -> Self {
        Self {
            url: None,
            public_url: None,
            username: None,
            password_file: None,
            ca_file: None,
            timeout: Span::seconds(10),
            interval: Span::seconds(30),
        }
    }
}

/// Links in alerts are made from ARA's address, so it may hold no credentials.
fn is_plain_address(text: &str) -> bool {
    Url::parse(text).is_ok_and(|url| {
        let has_extras = url.query().is_some() || url.fragment().is_some() || url.authority().contains('@');
        matches!(url.scheme(), "http" | "https") && !has_extras
    })
}

impl Section for Caas {
    fn paths(&mut self) -> Vec<&mut PathBuf> {
        self.ara.password_file.iter_mut().chain(&mut self.ara.ca_file).collect()
    }

    fn check(&self) -> Result<()> {
        let Ara { url, public_url, username, password_file, timeout, interval, .. } = &self.ara;
        if self.max_log_streams > 1024 {
            bail!("caas.max_log_streams: give a number from 0 to 1024");
        }
        for (key, address) in [("url", url), ("public_url", public_url)] {
            if address.as_deref().is_some_and(|address| !is_plain_address(address)) {
                bail!("caas.ara.{key}: give an http or https address with no credentials and no query");
            }
        }
        if url.is_none() && (public_url.is_some() || username.is_some()) {
            bail!("caas.ara.url: it is not set, so the other keys of caas.ara would have no effect");
        }
        if username.is_some() != password_file.is_some() {
            bail!("caas.ara: give both username and password_file, or neither");
        }
        if timeout.0.is_zero() || interval.0.is_zero() {
            bail!("caas.ara: timeout and interval must be more than zero");
        }
        Ok(())
    }
}
