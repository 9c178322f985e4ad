//! The `openstack` section of the configuration.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Deserialize;
use url::Url;

use crate::clients::openstack::account;
use crate::clients::openstack::cloud::Timing;
use crate::core::settings::{List, Span};
use crate::platforms::integration::section::Section;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OpenStack {
    /// `None` stands for the cloud that the environment names, if any.
    pub clouds: Option<List<String>>,
    pub projects: Projects,
    pub interval: Span,
    pub timeout: Span,
    pub concurrency: usize,
    pub magnum: bool,
    pub console_logs: bool,
    pub namespaces: BTreeMap<String, Mapping>,
    pub cluster_credentials: ClusterCredentials,
}

impl Default for OpenStack {
    fn default() -> Self {
        Self {
            clouds: None,
            projects: Projects::Own,
            interval: Span::minutes(1),
            timeout: Span::seconds(30),
            concurrency: 8,
            magnum: true,
            console_logs: true,
            namespaces: BTreeMap::new(),
            cluster_credentials: ClusterCredentials::default(),
        }
    }
}

/// The projects whose quotas are read.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "List<String>")]
pub enum Projects {
    /// The project that the account signs in to.
    Own,
    All,
    /// Ids or names.
    Listed(Vec<String>),
}

impl From<List<String>> for Projects {
    fn from(list: List<String>) -> Self {
        match &list[..] {
            [only] if only == "own" => Self::Own,
            [only] if only == "all" => Self::All,
            _ => Self::Listed(list.0),
        }
    }
}

/// The project in which the clusters of a namespace are made.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mapping {
    /// An id or a name.
    pub project: String,
    pub cloud: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClusterCredentials {
    pub enabled: bool,
    pub allowed_auth_urls: List<Url>,
}

impl OpenStack {
    /// The clouds to read, sorted and each once.
    pub fn cloud_names(&self) -> Vec<String> {
        let mut names = match &self.clouds {
            Some(configured) => configured.0.clone(),
            None => Vec::from_iter(account::cloud_in_environment()),
        };
        names.sort();
        names.dedup();
        names
    }

    pub fn timing(&self) -> Timing {
        Timing { timeout: self.timeout.0, interval: self.interval.0 }
    }
}

impl Section for OpenStack {
    fn check(&self) -> Result<()> {
        if self.interval.0.is_zero() || self.timeout.0.is_zero() {
            bail!("openstack.interval and openstack.timeout must be more than zero");
        }
        if !(1..=256).contains(&self.concurrency) {
            bail!("openstack.concurrency: give a number from 1 to 256");
        }
        if self.projects == Projects::Listed(Vec::new()) {
            bail!("openstack.projects: give own, all, or at least one project");
        }
        if self.cluster_credentials.enabled && self.cluster_credentials.allowed_auth_urls.is_empty() {
            bail!(
                "openstack.cluster_credentials.allowed_auth_urls: list the Keystone URLs that clusters may use"
            );
        }
        for (namespace, mapping) in &self.namespaces {
            if let Some(clouds) = &self.clouds
                && let Some(cloud) = &mapping.cloud
                && !clouds.contains(cloud)
            {
                bail!("openstack.namespaces.{namespace}.cloud: `{cloud}` is not in openstack.clouds");
            }
        }
        Ok(())
    }
}
