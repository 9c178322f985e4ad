//! Reads inside the workload clusters that a judgement has asked about, and no others.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::Semaphore;

use super::api::{Api, ApiError, PATIENCE, Page};
use super::watch::collection_path;
use super::{Connection, SecretError, config, kubeconfig};
use crate::clients::{Requests, Sink, Task};
use crate::core::engine::{Status, Update};
use crate::core::facts::{Fact, Key, Kind, Object, Str, Workload, kinds};
use crate::core::judgement::WorkloadRequest;
use crate::core::text::{is_dns_name, settings_text};

const SOURCE: &str = "workload_clusters";
const MAX_REPLY_BYTES: usize = 8 << 20;
/// The most items that are read of one list.
const MAX_ITEMS: usize = 500;
const MAX_NAMESPACES: usize = 16;
/// The most objects, and the most Events, that are kept of one cluster.
const MAX_KEPT: usize = 1000;

struct Fetcher {
    /// The management cluster, which holds each workload cluster's kubeconfig.
    connection: Connection,
    config: config::Workload,
    sink: Sink,
    /// Limits how many clusters are read at once.
    permits: Semaphore,
}

/// Keeps one poller running for each requested cluster, until the engine stops.
pub async fn serve(connection: Connection, config: config::Workload, sink: Sink, mut requests: Requests) {
    sink.health(SOURCE, "", Status::Up).await;
    let fetcher = Arc::new(Fetcher { connection, permits: Semaphore::new(config.concurrency), config, sink });
    // By the cluster, and the namespaces that are read in it.
    let mut pollers = BTreeMap::<(Key, Vec<Str>), Task>::new();
    loop {
        let current = requests.borrow_and_update().distinct::<WorkloadRequest>();
        let wanted: Vec<_> =
            current.into_iter().map(|request| (request.cluster, request.namespaces)).collect();
        let unwanted: Vec<_> = pollers.extract_if(.., |target, _| !wanted.contains(target)).collect();
        for ((cluster, _), task) in unwanted {
            task.stop().await;
            fetcher.sink.health(SOURCE, &part(&cluster), Status::Retired).await;
        }
        for target in wanted {
            let (cluster, namespaces) = target.clone();
            pollers.entry(target).or_insert_with(|| Task::spawn(fetcher.clone().poll(cluster, namespaces)));
        }
        let change = tokio::time::timeout(fetcher.config.interval.0, requests.changed()).await;
        let has_engine_stopped = matches!(change, Ok(Err(_)));
        if has_engine_stopped {
            return;
        }
        // With nothing to read the source is still alive, and its last success must not grow old.
        fetcher.sink.health(SOURCE, "", Status::Up).await;
    }
}

/// The name under which the health of one cluster's poller is reported.
fn part(cluster: &Key) -> String {
    format!("{}/{}", cluster.namespace, cluster.name)
}

impl Fetcher {
    async fn poll(self: Arc<Self>, cluster: Key, namespaces: Vec<Str>) {
        let unreadable = |error: String| Workload { error: Some(error), ..Workload::default() };
        loop {
            let permit = self.permits.acquire().await;
            let outcome =
                tokio::time::timeout(self.config.timeout.0, self.fetch(&cluster, &namespaces)).await;
            drop(permit);
            let workload = match outcome {
                Ok(Ok(workload)) => workload,
                Ok(Err(error)) => unreadable(error),
                Err(_) => unreadable(ApiError::Timeout.to_string()),
            };
            self.sink.send(Update::Workload { cluster: cluster.clone(), workload }).await;
            tokio::time::sleep(self.config.interval.0).await;
        }
    }

    /// Reads a cluster's kubeconfig from its Secret. Only a missing permission takes the source down: any other
    /// failure concerns that one cluster.
    async fn kubeconfig(&self, cluster: &Key) -> Result<String, String> {
        let name = format!("{}-kubeconfig", cluster.name);
        let secret = self.connection.secret(&cluster.namespace, &name).await;
        let status = match &secret {
            Err(SecretError::Forbidden(reason)) => Status::Down(reason.clone()),
            _ => Status::Up,
        };
        self.sink.health(SOURCE, &part(cluster), status).await;
        let mut data = secret.map_err(|error| error.to_string())?;
        let value = data.remove("value").ok_or_else(|| format!("the Secret {name} has no key `value`"))?;
        settings_text(&value).map_err(|error| format!("its kubeconfig cannot be parsed: {error}"))
    }

    async fn fetch(&self, cluster: &Key, namespaces: &[Str]) -> Result<Workload, String> {
        let untrusted = self.kubeconfig(cluster).await?;
        let settings = kubeconfig::vet(&untrusted, &self.config.allowed_networks).await?;
        let api = Api::new(settings).map_err(|_| "its kubeconfig's certificates or token cannot be used")?;
        let mut workload = Workload::default();
        let mut recorded = Vec::new();
        for (kind, namespace) in lists_to_read(namespaces) {
            let body = get_list(&api, kind, namespace).await?;
            let page: Page = serde_json::from_slice(&body).map_err(|_| ApiError::Malformed.to_string())?;
            for item in page.items.unwrap_or_default().into_iter().take(MAX_ITEMS) {
                if let Ok(Some(fact)) = kind.parse(item.get().as_bytes())
                    && should_keep(&fact, &workload)
                {
                    workload.add(fact);
                    if self.sink.recorder.is_on() {
                        recorded.push((kind, item.get().to_owned()));
                    }
                }
            }
        }
        self.sink.recorder.record(|recording| recording.add_workload(cluster, &recorded));
        Ok(workload)
    }
}

/// The kind and namespace of each list that is read in a workload cluster.
fn lists_to_read(namespaces: &[Str]) -> Vec<(Kind, &str)> {
    let mut lists = vec![(kinds::NODE, "")];
    for namespace in namespaces.iter().filter(|name| is_dns_name(name)).take(MAX_NAMESPACES) {
        for kind in [kinds::POD, kinds::PERSISTENT_VOLUME_CLAIM, kinds::SERVICE, kinds::EVENT] {
            lists.push((kind, namespace.as_str()));
        }
    }
    lists
}

/// The body of a list's first page.
async fn get_list(api: &Api, kind: Kind, namespace: &str) -> Result<Vec<u8>, String> {
    let selector = if kind == kinds::EVENT { "&fieldSelector=type%3DWarning" } else { "" };
    let path = format!("{}?limit={MAX_ITEMS}{selector}", collection_path(kind, "v1", namespace));
    api.get(&path, PATIENCE, MAX_REPLY_BYTES).await.map_err(|error| match error {
        ApiError::Status(code @ 300..400) => {
            format!("it answered with a redirect (HTTP {code}), which is refused")
        }
        other => other.to_string(),
    })
}

fn should_keep(fact: &Fact, workload: &Workload) -> bool {
    match fact {
        Fact::Object(object) => workload.objects.len() < MAX_KEPT && !is_healthy(object),
        Fact::Occurrence(_) => workload.occurrences.len() < MAX_KEPT,
    }
}

/// A pod that is ready, or a claim or Service that got what it asked for, explains no failure.
fn is_healthy(object: &Object) -> bool {
    let is_met_request = object.request().is_some_and(|request| !request.pending);
    let is_ready_pod = object.pod().is_some() && object.conditions.when_true("Ready").is_some();
    is_met_request || is_ready_pod
}
