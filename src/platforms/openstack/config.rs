//! The `openstack` section.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Deserialize;
use url::Url;

use crate::clients::openstack::account::ENVIRONMENT_CLOUD;
use crate::clients::openstack::cloud::Timing;
use crate::core::settings::{List, Span};
use crate::platforms::integration::section::Section;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OpenStack {
    /// Absent: the one that the environment names, if any.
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

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "List<String>")]
pub enum Projects {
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

/// Where the clusters of a namespace are made.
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
    pub fn cloud_names(&self) -> Vec<String> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let from_environment =
            || variable("OS_CLOUD").or(variable("OS_AUTH_URL").map(|_| ENVIRONMENT_CLOUD.to_owned()));
        let mut names = self
            .clouds
            .as_ref()
            .map_or_else(|| from_environment().into_iter().collect(), |list| list.0.clone());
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
        let names = self.cloud_names();
        for (namespace, mapping) in &self.namespaces {
            if let Some(cloud) =
                mapping.cloud.as_ref().filter(|cloud| self.clouds.is_some() && !names.contains(cloud))
            {
                bail!("openstack.namespaces.{namespace}.cloud: `{cloud}` is not in openstack.clouds");
            }
        }
        Ok(())
    }
}
