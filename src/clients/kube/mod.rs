//! The Kubernetes sources: objects, Events, controllers, their logs, and workload clusters.

pub mod api;
pub mod config;
mod connect;
mod connection;
mod controllers;
mod discovery;
mod kubeconfig;
pub mod list;
mod logs;
mod references;
mod site_controller;
mod watch;
mod workload;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::tasks::Backoff;
use super::{Requests, Sink, Task};
use crate::core::engine::Status;
use crate::core::facts::store::Coverage;
use crate::core::facts::{Kind, Str, kinds};
use crate::core::registry::{Registry, WatchGroup};
use api::{Api, ApiError};
pub use config::Kubernetes as Config;
pub use connect::has_credentials;
pub use connection::{Connection, SecretError};
pub use controllers::DEPLOYMENTS;
use references::{KindNames, Rediscovery};
use watch::Target;

/// The name of the source that watches the platforms' own kinds.
pub const OBJECTS: &str = "kubernetes";
const EVENTS: &str = "kubernetes_events";
/// The part of [`OBJECTS`] whose health is that of the API server itself.
const CONNECTION: &str = "connection";

/// How the management cluster is to be read. It starts from the configuration, and each platform may change it.
pub struct Plan {
    pub config: Config,
    /// The watch groups of all platforms, whether or not they are switched on.
    pub groups: Vec<&'static WatchGroup>,
    /// Built-in kinds to watch in all namespaces, each with the name of its source.
    pub extra_watches: Vec<(&'static str, Kind)>,
    /// The cluster is being installed, so it is no fault that its API has yet to answer.
    pub awaits_api: bool,
    /// This machine needs no management cluster, so the lack of credentials for one is no fault.
    pub is_optional: bool,
    /// The site passes labels on to its alerts.
    pub needs_namespace_labels: bool,
}

impl Plan {
    pub fn new(config: Config, registry: &Registry) -> Self {
        Self {
            config,
            groups: registry.watch_groups().collect(),
            extra_watches: Vec::new(),
            awaits_api: false,
            is_optional: false,
            needs_namespace_labels: false,
        }
    }

    pub fn reads_cluster(&self) -> bool {
        self.config.enabled && (!self.is_optional || has_credentials(&self.config))
    }
}

/// Starts the Kubernetes sources. They report that they are loading before this returns, so that the engine waits.
pub async fn start(plan: Plan, connection: Connection, sink: Sink, requests: Requests) -> Task {
    sink.health(OBJECTS, CONNECTION, Status::Loading).await;
    let supervisor = Supervisor {
        namespaces: watched_namespaces(&plan.config),
        plan,
        connection,
        sink,
        requests,
        api: None,
        confirmed: discovery::Confirmed::default(),
        discovered: BTreeMap::new(),
        event_watches: Vec::new(),
        fixed_sources: Vec::new(),
        rediscovery: Arc::default(),
    };
    Task::spawn(supervisor.run())
}

/// The configured namespaces, each once. With none configured, one empty name stands for all.
fn watched_namespaces(config: &Config) -> Vec<Str> {
    if config.namespaces.is_empty() {
        return vec![Str::default()];
    }
    let distinct: BTreeSet<Str> = config.namespaces.iter().map(Str::from).collect();
    distinct.into_iter().collect()
}

fn is_cluster_wide(kind: Kind) -> bool {
    kind.resource().is_some_and(|resource| resource.cluster_wide)
}

/// Keeps a watch on each kind that is installed, in the version that is served.
struct Supervisor {
    plan: Plan,
    /// One empty name stands for all namespaces.
    namespaces: Vec<Str>,
    connection: Connection,
    sink: Sink,
    requests: Requests,
    api: Option<Api>,
    confirmed: discovery::Confirmed,
    discovered: BTreeMap<Kind, DiscoveredKind>,
    event_watches: Vec<Task>,
    /// The sources that do not depend on discovery. They start after the first one succeeds.
    fixed_sources: Vec<Task>,
    rediscovery: Arc<Rediscovery>,
}

struct DiscoveredKind {
    /// `None` if the kind is not installed.
    version: Option<Str>,
    watches: Vec<Task>,
}

impl Supervisor {
    async fn run(mut self) {
        let mut backoff = Backoff::default();
        let mut must_reconnect = true;
        loop {
            let referenced = self.rediscovery.referenced_kinds().await;
            let outcome = self.refresh(must_reconnect, &referenced).await;
            self.rediscovery.finish(referenced, &self.sink).await;
            must_reconnect = outcome.is_err();
            match outcome {
                Ok(()) => {
                    self.sink.health(OBJECTS, CONNECTION, Status::Up).await;
                    backoff.reset();
                    let interval = self.plan.config.discovery_interval.0;
                    let _ = tokio::time::timeout(interval, self.rediscovery.needed.notified()).await;
                }
                Err(_) if self.plan.awaits_api && !self.connection.is_connected() => {
                    self.sink.health(OBJECTS, CONNECTION, Status::Retired).await;
                    backoff.wait().await;
                }
                Err(error) => {
                    self.report_failure(error).await;
                    backoff.wait().await;
                }
            }
        }
    }

    /// Reports the API server as down. A kind that has been discovered is left to its watches to report.
    async fn report_failure(&self, error: String) {
        for kind in discovery::candidates(&self.plan.groups) {
            if self.discovered.contains_key(&kind) {
                continue;
            }
            for namespace in &self.namespaces {
                self.sink.coverage(kind, namespace, Coverage::Unreadable(error.clone())).await;
            }
        }
        self.sink.health(OBJECTS, CONNECTION, Status::Down(error)).await;
    }

    /// Runs discovery, and brings the watches into line with its result.
    async fn refresh(&mut self, must_reconnect: bool, referenced: &KindNames) -> Result<(), String> {
        let api = match &self.api {
            Some(api) if !must_reconnect => api.clone(),
            _ => self.reconnect().await?,
        };
        let Plan { groups, config, .. } = &self.plan;
        let served = discovery::served(&api, groups, config, referenced, &mut self.confirmed).await;
        if let Err(ApiError::Timeout) = served {
            self.mark_watches_stale().await;
        }
        let served = served.map_err(|error| api.advice(&error))?;
        self.connection.connect(&api, served.versions.keys().copied().collect());
        let mut has_new_kind = false;
        for kind in discovery::candidates(&self.plan.groups) {
            let version = served.versions.get(&kind).cloned();
            let known = self.discovered.get(&kind);
            let is_unchanged = known.is_some_and(|known| known.version == version);
            if !is_unchanged && !served.silent_groups.contains(kind.group()) {
                has_new_kind |= known.is_none() && version.is_some();
                self.restart_watches(&api, kind, version).await;
            }
        }
        if self.fixed_sources.is_empty() {
            self.start_fixed_sources(&api).await;
        } else if has_new_kind {
            self.relist_events(&api).await;
        }
        Ok(())
    }

    /// Reads the credentials again, as they may have been renewed. Running watches get the new ones too.
    async fn reconnect(&mut self) -> Result<Api, String> {
        let fresh = connect::connect(&self.plan.config).await?;
        let api = match self.api.take() {
            Some(shared) => shared.replaced_by(&fresh),
            None => fresh,
        };
        self.api = Some(api.clone());
        Ok(api)
    }

    /// A watch takes a minute to notice a silent connection, and a budget may run out unseen meanwhile. Each watch
    /// restores its own coverage when it next connects.
    async fn mark_watches_stale(&self) {
        let installed = self.discovered.iter().filter(|(_, discovered)| discovered.version.is_some());
        for kind in installed.map(|(kind, _)| *kind).chain([kinds::DEPLOYMENT]) {
            for namespace in &self.namespaces {
                if namespace.is_empty() || !is_cluster_wide(kind) {
                    self.sink.coverage(kind, namespace, Coverage::Stale).await;
                }
            }
        }
    }

    /// Stops a kind's watches, then watches it in `version`, or with `None` reports it as not installed.
    async fn restart_watches(&mut self, api: &Api, kind: Kind, version: Option<Str>) {
        if let Some(earlier) = self.discovered.remove(&kind) {
            for task in earlier.watches {
                task.stop().await;
            }
        }
        let all_namespaces = [Str::default()];
        let namespaces = if is_cluster_wide(kind) { &all_namespaces[..] } else { &self.namespaces[..] };
        let mut watches = Vec::new();
        for namespace in namespaces {
            let target = Target {
                version: version.clone().unwrap_or_default(),
                ..Target::new(OBJECTS, kind, namespace)
            };
            if version.is_some() {
                watches.push(watch::start(api, target, &self.sink, self.rediscovery.clone()).await);
            } else {
                self.sink.replace(kind, namespace, Vec::new()).await;
                self.sink.coverage(kind, namespace, Coverage::NotInstalled).await;
                self.sink.health(OBJECTS, &target.part(), Status::Retired).await;
            }
        }
        tracing::debug!(kind = kind.name(), version = version.as_deref(), "discovered");
        self.discovered.insert(kind, DiscoveredKind { version, watches });
    }

    /// Lists the Events again, as those about a kind that was not yet registered were dropped. The Events that were
    /// read stay as complete as they were.
    async fn relist_events(&mut self, api: &Api) {
        for task in std::mem::take(&mut self.event_watches) {
            task.stop().await;
        }
        for namespace in &self.namespaces {
            let target = Target::new(EVENTS, kinds::EVENT, namespace);
            self.sink.health(EVENTS, &target.part(), Status::Loading).await;
            self.event_watches.push(watch::spawn(api, target, &self.sink, Arc::default()));
        }
    }

    async fn start_fixed_sources(&mut self, api: &Api) {
        let (config, sink) = (&self.plan.config, &self.sink);
        for namespace in &self.namespaces {
            let target = Target::new(EVENTS, kinds::EVENT, namespace);
            self.event_watches.push(watch::start(api, target, sink, Arc::default()).await);
        }
        self.fixed_sources
            .push(controllers::start(api, &self.connection, config, &self.namespaces, sink).await);
        for &(source, kind) in &self.plan.extra_watches {
            let target = Target::new(source, kind, "");
            self.fixed_sources.push(watch::start(api, target, sink, Arc::default()).await);
        }
        if config.workload.enabled {
            let (connection, requests) = (self.connection.clone(), self.requests.clone());
            let work = workload::serve(connection, config.workload.clone(), sink.clone(), requests);
            self.fixed_sources.push(Task::spawn(work));
        }
    }
}
