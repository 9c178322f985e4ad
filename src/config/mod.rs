//! The configuration: a YAML or TOML file, then `STAGEWATCH__SECTION__KEY` variables. `docs/configuration.md`
//! describes each key.

mod alerts;
mod budgets;
mod caas;
mod file;
mod ignore;
mod judging;
mod metal;
mod openstack;
mod sunbeam;
mod values;
mod web_file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use config::builder::DefaultState;
use config::{ConfigBuilder, Environment, File, FileFormat};
use ipnet::IpNet;
use serde::Deserialize;

pub use alerts::{Alertmanager, Alerts, Email, PagerDuty, Slack};
pub use budgets::Budgets;
pub use caas::{Ara, Caas};
pub use ignore::Ignore;
pub use metal::{BootCallback, Ironic, OpenShift};
pub use openstack::{ENVIRONMENT_CLOUD, Mapping, OpenStack, Projects};
pub use sunbeam::Sunbeam;
pub use values::{List, Span};
pub use web_file::WebFile;

use crate::causes::{Catalogue, redact};
use crate::facts::Family;
use crate::platforms::Platform;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub web: Web,
    pub log: Log,
    pub kubernetes: Kubernetes,
    pub openstack: OpenStack,
    pub ironic: Ironic,
    pub openshift: OpenShift,
    pub boot_callback: BootCallback,
    pub caas: Caas,
    pub sunbeam: Sunbeam,
    pub budgets: Budgets,
    pub namespace_budgets: BTreeMap<String, Budgets>,
    pub definite_after: Span,
    pub degraded_after: Span,
    pub ignore: Vec<Ignore>,
    pub state_file: Option<PathBuf>,
    pub causes: Causes,
    pub metrics: Metrics,
    pub alerts: Alerts,
    pub alertmanager: Alertmanager,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            web: Web::default(),
            log: Log::default(),
            kubernetes: Kubernetes::default(),
            openstack: OpenStack::default(),
            ironic: Ironic::default(),
            openshift: OpenShift::default(),
            boot_callback: BootCallback::default(),
            caas: Caas::default(),
            sunbeam: Sunbeam::default(),
            budgets: Budgets::default(),
            namespace_budgets: BTreeMap::new(),
            definite_after: Span::minutes(2),
            degraded_after: Span::minutes(15),
            ignore: Vec::new(),
            state_file: None,
            causes: Causes::default(),
            metrics: Metrics::default(),
            alerts: Alerts::default(),
            alertmanager: Alertmanager::default(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Web {
    pub listen_address: String,
    pub config_file: Option<PathBuf>,
}

impl Default for Web {
    fn default() -> Self {
        Self { listen_address: "127.0.0.1:19473".to_owned(), config_file: None }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    #[serde(deserialize_with = "values::choice")]
    pub level: LogLevel,
    #[serde(deserialize_with = "values::choice")]
    pub format: LogFormat,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum LogLevel {
    Error,
    Warn,
    #[default]
    Info,
    Debug,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Kubernetes {
    pub enabled: bool,
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub namespaces: List<String>,
    pub platforms: List<Family>,
    pub discovery_interval: Span,
    pub logs: Logs,
    pub workload: Workload,
}

impl Default for Kubernetes {
    fn default() -> Self {
        Self {
            enabled: true,
            kubeconfig: None,
            context: None,
            namespaces: List::default(),
            platforms: List(Family::ALL.to_vec()),
            discovery_interval: Span::seconds(15),
            logs: Logs { enabled: true, backlog: Span::minutes(30) },
            workload: Workload::default(),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Logs {
    pub enabled: bool,
    pub backlog: Span,
}

impl Default for Logs {
    fn default() -> Self {
        Kubernetes::default().logs
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Workload {
    pub enabled: bool,
    pub allowed_networks: List<IpNet>,
    pub timeout: Span,
    pub concurrency: usize,
    pub interval: Span,
}

impl Default for Workload {
    fn default() -> Self {
        Self {
            enabled: false,
            allowed_networks: List::default(),
            timeout: Span::seconds(10),
            concurrency: 4,
            interval: Span::minutes(1),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Causes {
    pub extra_files: List<PathBuf>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Metrics {
    #[serde(deserialize_with = "values::choice")]
    pub conditions: ConditionMetrics,
    pub message: bool,
}

impl Default for Metrics {
    fn default() -> Self {
        Self { conditions: ConditionMetrics::Default, message: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum ConditionMetrics {
    Default,
    All,
}

impl Config {
    /// Reads and checks the configuration, and the catalogue that it describes.
    pub fn load(path: Option<&Path>) -> Result<(Self, Catalogue)> {
        let origin = || match path {
            Some(path) => format!("configuration {}", path.display()),
            None => "configuration".to_owned(),
        };
        let config = Self::read(path).with_context(origin)?;
        let catalogue = Catalogue::load(&config.causes.extra_files)?;
        for cause in catalogue.iter() {
            let mut named = cause.steps.iter().flat_map(|step| &step.only).chain(&cause.platforms);
            if let Some(name) = named.find(|name| Platform::named(name).is_none()) {
                bail!("cause `{}`: `{name}` is not a platform", cause.code);
            }
        }
        Ok((config, catalogue))
    }

    fn file_layer(path: Option<&Path>) -> Result<ConfigBuilder<DefaultState>> {
        let text = path.map(file::read).transpose()?.unwrap_or_else(|| "{}".to_owned());
        Ok(config::Config::builder().add_source(File::from_str(&text, FileFormat::Json)))
    }

    fn variables() -> Environment {
        Environment::with_prefix("STAGEWATCH").separator("__").ignore_empty(true)
    }

    fn read(path: Option<&Path>) -> Result<Self> {
        let from_file = Self::file_layer(path)?;
        let mut config: Self = from_file.build_cloned()?.try_deserialize().map_err(file::complaint)?;
        file::check_variables()?;
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let in_file = config.paths().map(|path| path.clone()).collect::<Vec<_>>();
        let merged =
            from_file.add_source(Self::variables()).build().and_then(config::Config::try_deserialize);
        config = merged.map_err(file::complaint).context("a STAGEWATCH__ variable")?;
        if config.paths().any(|path| path.as_os_str().is_empty()) {
            bail!(
                "state_file, kubernetes.kubeconfig, a file of caas.ara or causes.extra_files has an empty path"
            );
        }
        for path in config.paths().filter(|path| in_file.contains(path)) {
            *path = file::resolve(path, folder);
        }
        config.check()?;
        Ok(config)
    }

    /// A relative path in the file is taken from the file's folder.
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.state_file
            .iter_mut()
            .chain(&mut self.kubernetes.kubeconfig)
            .chain(&mut self.caas.ara.password_file)
            .chain(&mut self.caas.ara.ca_file)
            .chain(&mut self.causes.extra_files.0)
            .chain(&mut self.web.config_file)
            .chain(&mut self.ironic.password_file)
            .chain(&mut self.ironic.ca_file)
            .chain(&mut self.openshift.install_dir)
            .chain(&mut self.boot_callback.token_file)
    }

    fn check(&self) -> Result<()> {
        self.openstack.check()?;
        self.sunbeam.check()?;
        self.caas.check()?;
        self.check_metal()?;
        self.alerts.check(&self.alertmanager)?;
        self.budgets.check().context("budgets")?;
        for (namespace, budgets) in &self.namespace_budgets {
            budgets.check().with_context(|| format!("namespace_budgets.{namespace}"))?;
        }
        for (index, rule) in self.ignore.iter().enumerate() {
            rule.check().with_context(|| format!("ignore[{index}]"))?;
        }
        listen_address(&self.web.listen_address).context("web.listen_address")?;
        let Kubernetes { namespaces, platforms, discovery_interval, logs, workload, .. } = &self.kubernetes;
        if let Some(name) = namespaces.iter().find(|name| !crate::text::is_dns_name(name)) {
            bail!("kubernetes.namespaces: `{name}` is not the name of a namespace");
        }
        if platforms.is_empty() {
            bail!("kubernetes.platforms: name at least one, or set kubernetes.enabled to false");
        }
        if platforms.contains(&Family::OpenShift) && !platforms.contains(&Family::BareMetal) {
            bail!(
                "kubernetes.platforms: an install is judged by its hosts, so `openshift` needs `baremetal`"
            );
        }
        if workload.enabled && workload.allowed_networks.is_empty() {
            bail!(
                "kubernetes.workload.allowed_networks: list the ranges that workload clusters' API servers are in"
            );
        }
        if !(1..=256).contains(&workload.concurrency) {
            bail!("kubernetes.workload.concurrency: give a number from 1 to 256");
        }
        let spans = [
            ("kubernetes.discovery_interval", discovery_interval),
            ("kubernetes.logs.backlog", &logs.backlog),
            ("kubernetes.workload.timeout", &workload.timeout),
            ("kubernetes.workload.interval", &workload.interval),
        ];
        match spans.iter().find(|(_, span)| span.0.is_zero()) {
            Some((key, _)) => bail!("{key}: must be more than zero"),
            None => Ok(()),
        }
    }
}

/// `:19473` means every interface, as it does to other exporters.
pub fn listen_address(text: &str) -> Result<String> {
    match text.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() && !host.contains(['/', '@']) => {
            Ok(format!("{}:{port}", if host.is_empty() { "0.0.0.0" } else { host }))
        }
        _ => bail!("`{}` is not an address such as 127.0.0.1:19473 or :19473", redact::clean(text)),
    }
}
