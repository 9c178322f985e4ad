//! Watches the controllers' Deployments and pods, and keeps a reader on the log of each pod.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::api::Api;
use super::config::Kubernetes;
use super::connection::Connection;
use super::logs::{self, Stream};
use super::watch::{self, Target};
use crate::clients::{Sink, Task};
use crate::core::engine::{Status, Update};
use crate::core::facts::native::{Container, Deployment};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Controller, Fact, Key, Object, Str, kinds, trust};

/// The name of the source that watches the Deployments.
pub const DEPLOYMENTS: &str = "controllers";

/// Starts the watches. They report that they are loading before this returns.
pub async fn start(
    api: &Api,
    connection: &Connection,
    config: &Kubernetes,
    namespaces: &[Str],
    sink: &Sink,
) -> Task {
    let (watch_sink, mut updates) = sink.side_channel();
    let mut watches = Vec::new();
    let mut loading = BTreeSet::new();
    for namespace in namespaces {
        let target = Target::new(DEPLOYMENTS, kinds::DEPLOYMENT, namespace);
        sink.health(DEPLOYMENTS, &target.part(), Status::Loading).await;
        loading.insert(target.part());
        watches.push(watch::spawn(api, target, &watch_sink, Arc::default()));
    }
    let mut supervisor = LogSupervisor {
        api: api.clone(),
        connection: connection.clone(),
        config: config.clone(),
        loading,
        sink: sink.clone(),
        watch_sink,
        objects: BTreeMap::new(),
        pod_watches: BTreeMap::new(),
        readers: BTreeMap::new(),
    };
    let config = config.clone();
    Task::spawn(async move {
        // The watches end when this task does.
        let _watches = watches;
        while let Some(mut update) = updates.recv().await {
            if let Update::Facts(facts) = &mut update {
                facts.retain(|fact| !is_switched_off(fact, &config));
            }
            // New watches and readers report that they are loading before the update is passed on. Otherwise the
            // engine could see a moment at which nothing is loading, and judge too early.
            if config.logs.enabled && supervisor.track_objects(&update) && supervisor.loading.is_empty() {
                supervisor.reconcile_pod_watches().await;
                supervisor.reconcile_readers().await;
            }
            if !supervisor.is_from_stopped_watch(&update) {
                supervisor.sink.send(update).await;
            }
        }
    })
}

/// Whether this is the Deployment of a controller whose platform is not watched.
fn is_switched_off(fact: &Fact, config: &Kubernetes) -> bool {
    let Fact::Object(object) = fact else { return false };
    let controller = object.deployment().and_then(|deployment| deployment.controller);
    controller.is_some_and(|controller| !config.watches(controller.spec().watch_group))
}

/// Keeps a pod watch in each namespace that has a controller, and a reader on the log of each controller's pod.
struct LogSupervisor {
    api: Api,
    connection: Connection,
    config: Kubernetes,
    /// The watches of Deployments that have neither loaded nor failed. Until they have, a tenant's lookalike may be
    /// known without the controller itself.
    loading: BTreeSet<String>,
    sink: Sink,
    /// Where the watches send, so that their updates pass through here.
    watch_sink: Sink,
    /// The controllers' Deployments, and the pods beside them.
    objects: BTreeMap<Key, Object>,
    /// By namespace.
    pod_watches: BTreeMap<Str, PodWatch>,
    readers: BTreeMap<Stream, Task>,
}

struct PodWatch {
    /// All controllers in its namespace are optional.
    is_optional: bool,
    task: Task,
}

fn pods_in(namespace: &Str) -> Target {
    Target::new(logs::SOURCE, kinds::POD, namespace)
}

impl LogSupervisor {
    /// Applies an update to `objects`, and returns whether it may change which logs are wanted.
    fn track_objects(&mut self, update: &Update) -> bool {
        match update {
            Update::Facts(facts) => {
                for fact in facts {
                    if let Fact::Object(object) = fact
                        && object.member_of.is_some()
                    {
                        self.objects.insert(object.key.clone(), (**object).clone());
                    }
                }
            }
            Update::Gone(key) => return self.objects.remove(key).is_some(),
            Update::Listed { kind, namespace, keys } => self.objects.retain(|key, _| {
                let is_in_scope = key.kind == *kind && (namespace.is_empty() || key.namespace == *namespace);
                !is_in_scope || keys.contains(key)
            }),
            // A watch reports again each minute, by when a controller's CRDs may have come.
            Update::Health { source, part, .. } if source == DEPLOYMENTS => {
                self.loading.remove(part.as_str());
            }
            _ => return false,
        }
        true
    }

    /// A pod watch that was stopped may have left its health in the queue.
    fn is_from_stopped_watch(&self, update: &Update) -> bool {
        match update {
            Update::Health { source, part, .. } if source == logs::SOURCE => {
                !self.pod_watches.keys().any(|namespace| pods_in(namespace).part() == part.as_str())
            }
            _ => false,
        }
    }

    async fn reconcile_pod_watches(&mut self) {
        let wanted = self.namespaces_with_logs();
        let is_unwanted =
            |namespace: &Str, watch: &mut PodWatch| wanted.get(namespace) != Some(&watch.is_optional);
        let unwanted: Vec<_> = self.pod_watches.extract_if(.., is_unwanted).collect();
        for (namespace, watch) in unwanted {
            watch.task.stop().await;
            self.objects.retain(|key, _| key.namespace != namespace || key.kind == kinds::DEPLOYMENT);
            self.sink.health(logs::SOURCE, &pods_in(&namespace).part(), Status::Retired).await;
            self.sink.send(Update::Listed { kind: kinds::POD, namespace, keys: Default::default() }).await;
        }
        for (namespace, is_optional) in wanted {
            if !self.pod_watches.contains_key(&namespace) {
                let target = Target { is_optional, ..pods_in(&namespace) };
                self.sink.health(logs::SOURCE, &target.part(), Status::Loading).await;
                let task = watch::spawn(&self.api, target, &self.watch_sink, Arc::default());
                self.pod_watches.insert(namespace, PodWatch { is_optional, task });
            }
        }
    }

    /// The Deployments whose logs are read, each with its namespace.
    fn believed_deployments(&self) -> Vec<(&Str, Controller, &Deployment)> {
        let mut by_controller = BTreeMap::<Controller, Vec<&Object>>::new();
        for object in self.objects.values() {
            if let Some(controller) = object.deployment().and_then(|deployment| deployment.controller)
                && controller.spec().reads_log
            {
                by_controller.entry(controller).or_default().push(object);
            }
        }
        let mut believed = Vec::new();
        for (controller, candidates) in by_controller {
            let has_crds =
                || self.connection.serves(|kind| controller.spec().drives(kind.group(), kind.name()));
            for object in
                trust::believed(controller, candidates, &self.config.controller_namespaces, has_crds)
            {
                believed.extend(object.deployment().map(|body| (&object.key.namespace, controller, body)));
            }
        }
        believed
    }

    /// Each namespace that has a controller whose log is read, and whether all such controllers there are optional.
    fn namespaces_with_logs(&self) -> BTreeMap<Str, bool> {
        let mut namespaces = BTreeMap::new();
        for (namespace, controller, _) in self.believed_deployments() {
            *namespaces.entry(namespace.clone()).or_insert(true) &= controller.spec().optional;
        }
        namespaces
    }

    /// The log to read of an object, if it is a pod of one of the Deployments and has not ended.
    fn stream_of(object: &Object, deployments: &[(&Str, Controller, &Deployment)]) -> Option<Stream> {
        let pod = object.pod()?;
        if matches!(&*pod.phase, "Failed" | "Succeeded") {
            return None;
        }
        let &(_, controller, _) = deployments.iter().find(|(namespace, _, deployment)| {
            **namespace == object.key.namespace && deployment.selects(pod)
        })?;
        let containers = || pod.containers.iter().filter(|container| !container.init);
        let manager = containers().find(|container| container.name == "manager");
        // Of a pod with several programs, the one that keeps it from being ready has the reason in its log.
        let holds_up = |container: &&Container| {
            container.has_log
                && (container.trouble.is_some() || (container.init && container.started.is_some()))
        };
        let container = manager
            .or_else(|| pod.containers.iter().find(holds_up))
            .or_else(|| containers().find(|container| container.name.ends_with(controller.name())))
            .or_else(|| containers().next())?;
        if !container.has_log {
            return None;
        }
        Some(Stream {
            controller,
            pod: object.key.clone(),
            uid: pod.uid.clone(),
            container: container.name.clone(),
            restarts: container.restarts,
        })
    }

    async fn reconcile_readers(&mut self) {
        let deployments = self.believed_deployments();
        let wanted: BTreeSet<Stream> =
            self.objects.values().filter_map(|object| Self::stream_of(object, &deployments)).collect();
        let unwanted: Vec<_> = self.readers.extract_if(.., |stream, _| !wanted.contains(stream)).collect();
        for (stream, task) in unwanted {
            task.stop().await;
            self.sink.health(logs::SOURCE, &stream.part(), Status::Retired).await;
            if wanted.iter().all(|other| other.controller != stream.controller) {
                self.sink.coverage(kinds::CONTROLLER, stream.controller.name(), Coverage::Unseen).await;
            }
        }
        for stream in wanted {
            if !self.readers.contains_key(&stream) {
                self.sink.health(logs::SOURCE, &stream.part(), Status::Loading).await;
                let work = logs::follow(
                    self.api.clone(),
                    stream.clone(),
                    self.config.logs.backlog.0,
                    self.sink.clone(),
                );
                self.readers.insert(stream, Task::spawn(work));
            }
        }
    }
}
