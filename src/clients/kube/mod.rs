//! The Kubernetes sources: objects, Events, controllers, their logs, and workload clusters.

pub mod api;
pub mod config;
pub mod connect;
pub mod controllers;
pub mod discovery;
pub mod kubeconfig;
pub mod list;
pub mod logs;
pub mod secrets;
pub mod watch;
pub mod workload;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tokio::sync::Notify;

use super::tasks::Backoff;
use super::{Requests, Sink, Task};
use crate::core::engine::Status;
use crate::core::facts::store::Coverage;
use crate::core::facts::{Kind, Str, kinds};
use crate::core::registry::{Registry, WatchGroup};
use api::{Api, ApiError};
pub use config::Kubernetes as Config;
pub use connect::has_credentials;
pub use secrets::{Connection, SecretError};
use watch::Target;

pub const OBJECTS: &str = "kubernetes";
const EVENTS: &str = "kubernetes_events";
const CONNECTION: &str = "connection";

/// How the management cluster is to be read. It starts from the configuration, and each platform may change it.
pub struct Plan {
    pub config: Config,
    /// Those of all platforms, whether or not they are switched on.
    pub groups: Vec<&'static WatchGroup>,
    /// Built-in kinds to watch in all namespaces, each with the name of its source.
    pub extra_watches: Vec<(&'static str, Kind)>,
    /// The cluster is being installed, so it is no fault that its API has yet to answer.
    pub awaits_api: bool,
    /// This machine needs no management cluster, so the lack of credentials for one is no fault.
    pub is_optional: bool,
}

impl Plan {
    pub fn new(config: Config, registry: &Registry) -> Self {
        Self {
            config,
            groups: registry.watch_groups().collect(),
            extra_watches: Vec::new(),
            awaits_api: false,
            is_optional: false,
        }
    }

    pub fn reads_cluster(&self) -> bool {
        self.config.enabled && (!self.is_optional || has_credentials(&self.config))
    }
}

/// Says that it is loading before it returns, so that the engine waits for it.
pub async fn start(plan: Plan, secrets: Connection, sink: Sink, wants: Requests) -> Task {
    let Plan { config, groups, extra_watches, awaits_api, .. } = plan;
    sink.health(OBJECTS, CONNECTION, Status::Loading).await;
    let namespaces = match config.namespaces.is_empty() {
        true => vec![Str::default()],
        false => config.namespaces.iter().map(Str::from).collect::<BTreeSet<_>>().into_iter().collect(),
    };
    let supervisor = Supervisor {
        awaits_api,
        groups,
        extra_watches,
        secrets,
        config,
        namespaces,
        sink,
        wants,
        api: None,
        watched: BTreeMap::new(),
        others: Vec::new(),
        recheck: Arc::default(),
    };
    Task::spawn(supervisor.run())
}

/// Keeps a watch on each kind that is installed, in the version that is served.
struct Supervisor {
    config: Config,
    groups: Vec<&'static WatchGroup>,
    extra_watches: Vec<(&'static str, Kind)>,
    /// The cluster is being installed, so it is no fault that its API has yet to answer.
    awaits_api: bool,

    secrets: Connection,
    /// One empty name stands for all.
    namespaces: Vec<Str>,
    sink: Sink,
    wants: Requests,
    api: Option<Api>,
    /// The version of each kind, or `None` if it is not installed, and its watches.
    watched: BTreeMap<Kind, (Option<&'static str>, Vec<Task>)>,
    others: Vec<Task>,
    /// A watch has found its resource gone.
    recheck: Arc<Notify>,
}

impl Supervisor {
    async fn run(mut self) {
        let (mut backoff, mut failed) = (Backoff::default(), true);
        loop {
            let outcome = self.refresh(failed).await;
            failed = outcome.is_err();
            if failed && self.awaits_api && !self.secrets.is_connected() {
                self.sink.health(OBJECTS, CONNECTION, Status::Retired).await;
                backoff.wait().await;
            } else if let Err(error) = outcome {
                for kind in discovery::candidates(&self.groups)
                    .into_iter()
                    .filter(|kind| !self.watched.contains_key(kind))
                {
                    for namespace in &self.namespaces {
                        self.sink.coverage(kind, namespace, Coverage::Unreadable(error.clone())).await;
                    }
                }
                self.sink.health(OBJECTS, CONNECTION, Status::Down(error)).await;
                backoff.wait().await;
            } else {
                self.sink.health(OBJECTS, CONNECTION, Status::Up).await;
                backoff.reset();
                let _ = tokio::time::timeout(self.config.discovery_interval.0, self.recheck.notified()).await;
            }
        }
    }

    /// After a failure the credentials are read again, as they may have been renewed.
    async fn refresh(&mut self, reconnect: bool) -> Result<(), String> {
        let api = match &self.api {
            Some(api) if !reconnect => api.clone(),
            earlier => {
                let fresh = connect::connect(&self.config).await?;
                let api = earlier.clone().map_or_else(|| fresh.clone(), |api| api.replaced_by(&fresh));
                self.api.insert(api).clone()
            }
        };
        let served = discovery::served(&api, &self.groups, &self.config).await;
        if let Err(ApiError::Timeout) = served {
            self.doubt_watches().await;
        }
        let served = served.map_err(|error| api.advice(&error))?;
        self.secrets.connect(&api, served.keys().copied().collect());
        for kind in discovery::candidates(&self.groups) {
            let version = served.get(&kind).copied();
            if self.watched.get(&kind).map(|(watched, _)| *watched) != Some(version) {
                self.rewatch(&api, kind, version).await;
            }
        }
        if self.others.is_empty() {
            self.start_others(&api).await;
        }
        Ok(())
    }

    /// A watch takes a minute to notice a silent connection, and a budget may run out unseen meanwhile. Each says
    /// that it is well again when it next connects.
    async fn doubt_watches(&self) {
        for (kind, _) in self.watched.iter().filter(|(_, (version, _))| version.is_some()) {
            for namespace in self
                .namespaces
                .iter()
                .filter(|it| it.is_empty() || !kind.resource().is_some_and(|resource| resource.cluster_wide))
            {
                self.sink.coverage(*kind, namespace, Coverage::Stale).await;
            }
        }
    }

    async fn rewatch(&mut self, api: &Api, kind: Kind, version: Option<&'static str>) {
        for task in self.watched.remove(&kind).map(|(_, tasks)| tasks).unwrap_or_default() {
            task.stop().await;
        }
        let (mut tasks, everywhere) = (Vec::new(), [Str::default()]);
        for namespace in if kind.resource().is_some_and(|resource| resource.cluster_wide) {
            &everywhere[..]
        } else {
            &self.namespaces
        } {
            let target = Target {
                source: OBJECTS,
                kind,
                version: version.unwrap_or_default(),
                namespace: namespace.clone(),
            };
            if version.is_some() {
                tasks.push(watch::start(api, target, &self.sink, self.recheck.clone()).await);
            } else {
                self.sink.replace(kind, namespace, Vec::new()).await;
                self.sink.coverage(kind, namespace, Coverage::NotInstalled).await;
                self.sink.health(OBJECTS, &target.part(), Status::Retired).await;
            }
        }
        tracing::debug!(kind = kind.name(), version, "discovered");
        self.watched.insert(kind, (version, tasks));
    }

    async fn start_others(&mut self, api: &Api) {
        for namespace in &self.namespaces {
            let target =
                Target { source: EVENTS, kind: kinds::EVENT, version: "v1", namespace: namespace.clone() };
            self.others.push(watch::start(api, target, &self.sink, Arc::default()).await);
        }
        self.others.push(controllers::start(api, &self.config, &self.namespaces, &self.sink).await);
        for &(source, kind) in &self.extra_watches {
            let target = Target { source, kind, version: "v1", namespace: Str::default() };
            self.others.push(watch::start(api, target, &self.sink, Arc::default()).await);
        }
        if self.config.workload.enabled {
            let work = workload::serve(
                self.secrets.clone(),
                self.config.workload.clone(),
                self.sink.clone(),
                self.wants.clone(),
            );
            self.others.push(Task::spawn(work));
        }
    }
}
