//! The configuration: a YAML or TOML file, then `STAGEWATCH__SECTION__KEY` variables. `docs/configuration.md`
//! describes each key.

mod alerts;
mod file;
mod history;
mod judging;
mod web_file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use config::builder::DefaultState;
use config::{ConfigBuilder, Environment, File, FileFormat};
use serde::Deserialize;

pub use alerts::{Alertmanager, Alerts, Email, PagerDuty, SITE, Slack, reserved_labels};
pub use history::{History, Objective};
pub use web_file::WebFile;

use crate::clients::kube::config::Kubernetes;
use crate::core::alerts::Policy;
use crate::core::causes::{Catalogue, redact};
use crate::core::erased::TypeMap;
use crate::core::settings::{Budgets, Ignore, List, Mode, Settings, Span, listen_address, values};
use crate::platforms;
use crate::platforms::integration::Integrations;
use crate::platforms::integration::section::Sections;

/// The keys of [`Config`], as the error for an unknown one lists them around those of the platforms.
const KEYS_BEFORE_PLATFORMS: &[&str] = &["web", "log", "kubernetes"];
const KEYS_AFTER_PLATFORMS: &[&str] = &[
    "budgets",
    "namespace_budgets",
    "definite_after",
    "degraded_after",
    "ignore",
    "state_file",
    "history",
    "causes",
    "metrics",
    "alerts",
    "alertmanager",
];

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub web: Web,
    pub log: Log,
    pub kubernetes: Kubernetes,
    /// The sections that belong to platforms.
    #[serde(skip)]
    pub sections: Sections,
    #[serde(skip)]
    pub integrations: &'static Integrations,
    pub budgets: Budgets,
    pub namespace_budgets: BTreeMap<String, Budgets>,
    pub definite_after: Span,
    pub degraded_after: Span,
    pub ignore: Vec<Ignore>,
    pub state_file: Option<PathBuf>,
    pub history: History,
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
            sections: Sections::default(),
            integrations: platforms::built_in(),
            budgets: Budgets::default(),
            namespace_budgets: BTreeMap::new(),
            definite_after: Span::minutes(2),
            degraded_after: Span::minutes(15),
            ignore: Vec::new(),
            state_file: None,
            history: History::default(),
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
    pub fn load(integrations: &'static Integrations, path: Option<&Path>) -> Result<(Self, Catalogue)> {
        let origin = || match path {
            Some(path) => format!("configuration {}", path.display()),
            None => "configuration".to_owned(),
        };
        let config = Self::read(integrations, path).with_context(origin)?;
        config.kubernetes.register_controllers();
        let catalogue = Catalogue::load(&integrations.registry, &config.causes.extra_files)?;
        for cause in catalogue.iter() {
            let mut named = cause.steps.iter().flat_map(|step| &step.only).chain(&cause.platforms);
            if let Some(name) = named.find(|name| integrations.registry.platform(name).is_none()) {
                bail!("cause `{}`: `{name}` is not a platform", cause.code);
            }
        }
        config.alerts.check_names(&catalogue).with_context(origin)?;
        Ok((config, catalogue))
    }

    pub fn alert_policy(&self) -> Policy {
        let alerts = &self.alerts;
        Policy {
            severities: alerts.severities.clone(),
            info_severity: alerts.info_severity.clone(),
            disabled: alerts.disabled.to_vec(),
            subject_labels: alerts.subject_labels.clone(),
            context: alerts.context.clone(),
            stagewatch_url: alerts.stagewatch_url.clone(),
            with_message: self.metrics.message,
            widespread_projects: alerts.widespread_projects as usize,
            widespread_window: alerts.widespread_window.0,
            paused_after: alerts.paused_after.0,
            certificate_warning: alerts.certificate_warning.0,
            log_backlog: self.kubernetes.logs.backlog.0,
        }
    }

    /// The part of the configuration that the engine and the judgements go by.
    pub fn settings(&self, mode: Mode) -> Settings {
        let mut settings = Settings {
            mode,
            budgets: self.budgets.clone(),
            namespace_budgets: self.namespace_budgets.clone(),
            definite_after: self.definite_after.0,
            degraded_after: self.degraded_after.0,
            long_stuck_after: self.alerts.long_stuck_after.0,
            ignore: self.ignore.clone(),
            controller_namespaces: self.kubernetes.controller_namespaces.to_vec(),
            all_conditions: self.metrics.conditions == ConditionMetrics::All,
            alerts: Arc::new(self.alert_policy()),
            workload_evidence: self.kubernetes.workload.enabled,
            of_platforms: TypeMap::default(),
        };
        for integration in self.integrations.iter() {
            integration.add_settings(&self.sections, &self.kubernetes, &mut settings);
        }
        settings
    }

    /// A configuration that is given whole, with no variables over it.
    pub fn from_json(integrations: &'static Integrations, json: &str) -> Result<Self> {
        let layers = config::Config::builder().add_source(File::from_str(json, FileFormat::Json));
        let config = Self::from_layers(integrations, layers)?;
        config.check()?;
        Ok(config)
    }

    /// Merges the layers, and parses the platforms' sections and then the shared ones.
    fn from_layers(integrations: &'static Integrations, layers: ConfigBuilder<DefaultState>) -> Result<Self> {
        let mut table =
            layers.build().and_then(|merged| config::Source::collect(&merged)).map_err(file::reword)?;
        let specs = integrations.sections();
        let sections = Sections::take_from(&mut table, &specs).map_err(file::reword)?;
        let own_keys = [KEYS_BEFORE_PLATFORMS, KEYS_AFTER_PLATFORMS].concat();
        if let Some(unknown) = table.keys().filter(|key| !own_keys.contains(&key.as_str())).min() {
            let of_platforms: Vec<_> = specs.iter().map(|spec| spec.key).collect();
            let known = [KEYS_BEFORE_PLATFORMS, &of_platforms, KEYS_AFTER_PLATFORMS].concat().join("`, `");
            bail!(redact::clean(&format!("unknown key `{unknown}`, expected one of `{known}`")));
        }
        let shared: Self = config::Value::from(table).try_deserialize().map_err(file::reword)?;
        shared.kubernetes.check_platform_names(&integrations.registry)?;
        Ok(Self { sections, integrations, ..shared })
    }

    fn file_layer(path: Option<&Path>) -> Result<ConfigBuilder<DefaultState>> {
        let text = match path {
            Some(path) => file::read(path)?,
            None => "{}".to_owned(),
        };
        Ok(config::Config::builder().add_source(File::from_str(&text, FileFormat::Json)))
    }

    fn variables() -> Environment {
        Environment::with_prefix("STAGEWATCH").separator("__").ignore_empty(true)
    }

    fn read(integrations: &'static Integrations, path: Option<&Path>) -> Result<Self> {
        // The file is first parsed alone, so that an error in the second parse must be a variable's.
        let file_layer = Self::file_layer(path)?;
        let mut file_only = Self::from_layers(integrations, file_layer.clone())?;
        let paths_in_file: Vec<PathBuf> = file_only.paths().map(|path| path.clone()).collect();
        file::check_variables()?;
        let mut config = Self::from_layers(integrations, file_layer.add_source(Self::variables()))
            .context("a STAGEWATCH__ variable")?;
        if config.paths().any(|path| path.as_os_str().is_empty()) {
            bail!(
                "state_file, kubernetes.kubeconfig, a file of caas.ara or causes.extra_files has an empty path"
            );
        }
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        for path in config.paths().filter(|path| paths_in_file.contains(path)) {
            *path = file::resolve(path, folder);
        }
        config.check()?;
        Ok(config)
    }

    /// The paths that, if relative and written in the file, are taken from the file's folder.
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.state_file
            .iter_mut()
            .chain(&mut self.kubernetes.kubeconfig)
            .chain(&mut self.causes.extra_files.0)
            .chain(&mut self.web.config_file)
            .chain(self.sections.paths())
    }

    fn check(&self) -> Result<()> {
        let registry = &self.integrations.registry;
        self.sections.check()?;
        self.history.check(registry)?;
        self.alerts.check(&self.alertmanager)?;
        self.budgets.check(registry).context("budgets")?;
        for (namespace, budgets) in &self.namespace_budgets {
            budgets.check(registry).with_context(|| format!("namespace_budgets.{namespace}"))?;
        }
        for (index, rule) in self.ignore.iter().enumerate() {
            rule.check(registry).with_context(|| format!("ignore[{index}]"))?;
        }
        listen_address(&self.web.listen_address).context("web.listen_address")?;
        self.kubernetes.check(registry)
    }
}
