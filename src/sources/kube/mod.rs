//! The Kubernetes sources: objects, Events, controllers, their logs, and workload clusters.

mod api;
mod caas;
mod connect;
mod controllers;
mod discovery;
mod job_logs;
mod kubeconfig;
pub mod list;
mod logs;
mod secrets;
mod watch;
mod workload;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tokio::sync::Notify;

use super::tasks::Backoff;
use super::{Sink, Status, Task, Wants};
use crate::config::{Config, Kubernetes};
use crate::facts::store::Coverage;
use crate::facts::{Kind, Str};
use api::{Api, ApiError};
pub use connect::has_credentials;
pub use secrets::{SecretError, Secrets};
use watch::Target;

pub const OBJECTS: &str = "kubernetes";
const EVENTS: &str = "kubernetes_events";
const NAMESPACES: &str = "kubernetes_namespaces";
const CONNECTION: &str = "connection";

/// Says that it is loading before it returns, so that the engine waits for it.
pub async fn start(config: &Config, secrets: Secrets, sink: Sink, wants: Wants) -> Task {
    let reads_cloud = !config.openstack.cloud_names().is_empty();
    let jobs = caas::Jobs::new(config);
    let install = config.openshift.install_dir.as_ref().filter(|_| config.kubernetes.kubeconfig.is_none());
    let awaits_api = install.is_some();
    let kubeconfig =
        install.map(|folder| folder.join("auth/kubeconfig")).or(config.kubernetes.kubeconfig.clone());
    let config = Kubernetes { kubeconfig, ..config.kubernetes.clone() };
    sink.health(OBJECTS, CONNECTION, Status::Loading).await;
    let namespaces = match config.namespaces.is_empty() {
        true => vec![Str::default()],
        false => config.namespaces.iter().map(Str::from).collect::<BTreeSet<_>>().into_iter().collect(),
    };
    let supervisor = Supervisor {
        awaits_api,
        reads_cloud,
        jobs,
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
    config: Kubernetes,
    /// Only then does it matter which project a namespace names.
    reads_cloud: bool,
    /// The cluster is being installed, so it is no fault that its API has yet to answer.
    awaits_api: bool,
    jobs: caas::Jobs,
    secrets: Secrets,
    /// One empty name stands for all.
    namespaces: Vec<Str>,
    sink: Sink,
    wants: Wants,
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
                for kind in discovery::custom_kinds().filter(|kind| !self.watched.contains_key(kind)) {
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
        let served = discovery::served(&api, &self.config.platforms).await;
        if let Err(ApiError::Timeout) = served {
            self.doubt_watches().await;
        }
        let served = served.map_err(|error| api.advice(&error))?;
        self.secrets.connect(&api);
        match served.contains_key(&Kind::CaasCluster) {
            true => self.jobs.start(&api, &self.namespaces, &self.sink, &self.wants).await,
            false => self.jobs.stop(&self.sink).await,
        }
        for kind in discovery::custom_kinds() {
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
            for namespace in self.namespaces.iter().filter(|it| it.is_empty() || !kind.is_cluster_wide()) {
                self.sink.coverage(*kind, namespace, Coverage::Stale).await;
            }
        }
    }

    async fn rewatch(&mut self, api: &Api, kind: Kind, version: Option<&'static str>) {
        for task in self.watched.remove(&kind).map(|(_, tasks)| tasks).unwrap_or_default() {
            task.stop().await;
        }
        let (mut tasks, everywhere) = (Vec::new(), [Str::default()]);
        for namespace in if kind.is_cluster_wide() { &everywhere[..] } else { &self.namespaces } {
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
                Target { source: EVENTS, kind: Kind::Event, version: "v1", namespace: namespace.clone() };
            self.others.push(watch::start(api, target, &self.sink, Arc::default()).await);
        }
        self.others.push(controllers::start(api, &self.config, &self.namespaces, &self.sink).await);
        // Namespaces cannot be read with Roles alone.
        if self.reads_cloud && self.config.namespaces.is_empty() {
            let target = Target {
                source: NAMESPACES,
                kind: Kind::Namespace,
                version: "v1",
                namespace: Str::default(),
            };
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
