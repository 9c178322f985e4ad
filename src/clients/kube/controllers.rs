//! Watches the controllers' Deployments and pods, and keeps a reader on the log of each pod.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::api::Api;
use super::config::{Kubernetes, Logs};
use super::logs::{self, Stream};
use super::watch::{self, Target};
use crate::clients::{Sink, Task};
use crate::core::engine::{Status, Update};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Fact, Key, Object, Str, kinds};

const DEPLOYMENTS: &str = "controllers";

pub async fn start(api: &Api, config: &Kubernetes, namespaces: &[Str], sink: &Sink) -> Task {
    let (inner, mut updates) = sink.side_channel();
    let mut watches = Vec::new();
    for namespace in namespaces {
        let target = Target {
            source: DEPLOYMENTS,
            kind: kinds::DEPLOYMENT,
            version: "v1",
            namespace: namespace.clone(),
        };
        sink.health(DEPLOYMENTS, &target.part(), Status::Loading).await;
        watches.push(watch::spawn(api, target, &inner, Arc::default()));
    }
    let mut keeper = Keeper {
        api: api.clone(),
        config: config.logs.clone(),
        sink: sink.clone(),
        inner,
        objects: BTreeMap::new(),
        pod_watches: BTreeMap::new(),
        readers: BTreeMap::new(),
    };
    let config = config.clone();
    Task::spawn(async move {
        let _watches = watches;
        while let Some(mut update) = updates.recv().await {
            if let Update::Facts(facts) = &mut update {
                facts.retain(|fact| !is_switched_off(fact, &config));
            }
            // What this starts is announced before the update that ends the wait for its list.
            if keeper.config.enabled && keeper.note(&update) {
                keeper.watch_pods().await;
                keeper.read_logs().await;
            }
            if keeper.is_wanted(&update) {
                keeper.sink.send(update).await;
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

struct Keeper {
    api: Api,
    config: Logs,
    sink: Sink,
    /// Where the watches send, so that their updates pass through here.
    inner: Sink,
    objects: BTreeMap<Key, Object>,
    pod_watches: BTreeMap<Str, Task>,
    readers: BTreeMap<Stream, Task>,
}

fn pods_in(namespace: &Str) -> Target {
    Target { source: logs::SOURCE, kind: kinds::POD, version: "v1", namespace: namespace.clone() }
}

impl Keeper {
    /// Returns whether the update was about objects.
    fn note(&mut self, update: &Update) -> bool {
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
                key.kind != *kind
                    || !(namespace.is_empty() || key.namespace == *namespace)
                    || keys.contains(key)
            }),
            _ => return false,
        }
        true
    }

    /// A pod watch that was stopped may have left its health in the queue.
    fn is_wanted(&self, update: &Update) -> bool {
        match update {
            Update::Health { source, part, .. } if source == logs::SOURCE => {
                self.pod_watches.keys().any(|namespace| pods_in(namespace).part() == part.as_str())
            }
            _ => true,
        }
    }

    async fn watch_pods(&mut self) {
        let deployments = self.objects.keys().filter(|key| key.kind == kinds::DEPLOYMENT);
        let wanted: BTreeSet<Str> = deployments.map(|key| key.namespace.clone()).collect();
        for (namespace, task) in
            self.pod_watches.extract_if(.., |it, _| !wanted.contains(it)).collect::<Vec<_>>()
        {
            task.stop().await;
            self.objects.retain(|key, _| key.namespace != namespace);
            self.sink.health(logs::SOURCE, &pods_in(&namespace).part(), Status::Retired).await;
            self.sink.send(Update::Listed { kind: kinds::POD, namespace, keys: Default::default() }).await;
        }
        for namespace in wanted {
            if !self.pod_watches.contains_key(&namespace) {
                let target = pods_in(&namespace);
                self.sink.health(logs::SOURCE, &target.part(), Status::Loading).await;
                self.pod_watches
                    .insert(namespace, watch::spawn(&self.api, target, &self.inner, Arc::default()));
            }
        }
    }

    fn streams(&self) -> BTreeSet<Stream> {
        let of_pod = |object: &Object| {
            let pod = object.pod().filter(|pod| !matches!(&*pod.phase, "Failed" | "Succeeded"))?;
            let beside = self.objects.values().filter(|other| other.key.namespace == object.key.namespace);
            let controller = beside.filter_map(Object::deployment).find(|it| it.selects(pod))?.controller?;
            let main = || pod.containers.iter().filter(|container| !container.init);
            let container =
                main().find(|it| it.name == "manager").or_else(|| main().next()).filter(|it| it.has_log)?;
            let (name, restarts) = (container.name.clone(), container.restarts);
            Some(Stream {
                controller,
                pod: object.key.clone(),
                uid: pod.uid.clone(),
                container: name,
                restarts,
            })
        };
        self.objects.values().filter_map(of_pod).collect()
    }

    async fn read_logs(&mut self) {
        let wanted = self.streams();
        for (stream, task) in self.readers.extract_if(.., |it, _| !wanted.contains(it)).collect::<Vec<_>>() {
            task.stop().await;
            self.sink.health(logs::SOURCE, &stream.part(), Status::Retired).await;
            if wanted.iter().all(|other| other.controller != stream.controller) {
                self.sink.coverage(kinds::CONTROLLER, stream.controller.name(), Coverage::Unseen).await;
            }
        }
        for stream in wanted {
            if !self.readers.contains_key(&stream) {
                self.sink.health(logs::SOURCE, &stream.part(), Status::Loading).await;
                let work =
                    logs::follow(self.api.clone(), stream.clone(), self.config.backlog.0, self.sink.clone());
                self.readers.insert(stream, Task::spawn(work));
            }
        }
    }
}
