//! Reads inside the workload clusters that a judgement has asked about, and no others.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::Semaphore;

use super::api::{Api, ApiError, PATIENCE, Page};
use super::watch::collection_path;
use super::{Connection, SecretError, config, kubeconfig};
use crate::clients::{Requests, Sink, Task};
use crate::core::engine::{Status, Update};
use crate::core::facts::{self, Fact, Key, Str, Workload, kinds};
use crate::core::judgement::WorkloadRequest;
use crate::core::text::is_dns_name;

const SOURCE: &str = "workload_clusters";
const REPLY_CAP: usize = 8 << 20;
const MAX_ITEMS: usize = 500;
const MAX_NAMESPACES: usize = 16;
/// The most objects, and the most Events, that are kept of one cluster.
const MAX_KEPT: usize = 1000;

struct Fetcher {
    secrets: Connection,
    config: config::Workload,
    sink: Sink,
    permits: Semaphore,
}

pub async fn serve(secrets: Connection, config: config::Workload, sink: Sink, mut wants: Requests) {
    sink.health(SOURCE, "", Status::Up).await;
    let fetcher = Arc::new(Fetcher { secrets, permits: Semaphore::new(config.concurrency), config, sink });
    let mut running = BTreeMap::<(Key, Vec<Str>), Task>::new();
    loop {
        let requests = wants.borrow_and_update().distinct::<WorkloadRequest>();
        let wanted: Vec<_> =
            requests.into_iter().map(|request| (request.cluster, request.namespaces)).collect();
        for ((cluster, _), task) in
            running.extract_if(.., |want, _| !wanted.contains(want)).collect::<Vec<_>>()
        {
            task.stop().await;
            fetcher.sink.health(SOURCE, &part(&cluster), Status::Retired).await;
        }
        for want in wanted {
            let (cluster, namespaces) = want.clone();
            running.entry(want).or_insert_with(|| Task::spawn(fetcher.clone().poll(cluster, namespaces)));
        }
        // With nothing to read the source is still alive, and its last success must not grow old.
        match tokio::time::timeout(fetcher.config.interval.0, wants.changed()).await {
            Ok(Err(_)) => return,
            _ => fetcher.sink.health(SOURCE, "", Status::Up).await,
        }
    }
}

fn part(cluster: &Key) -> String {
    format!("{}/{}", cluster.namespace, cluster.name)
}

impl Fetcher {
    async fn poll(self: Arc<Self>, cluster: Key, namespaces: Vec<Str>) {
        loop {
            let permit = self.permits.acquire().await;
            let outcome =
                tokio::time::timeout(self.config.timeout.0, self.fetch(&cluster, &namespaces)).await;
            drop(permit);
            let outcome = outcome.unwrap_or_else(|_| Err(ApiError::Timeout.to_string()));
            let workload =
                outcome.unwrap_or_else(|error| Workload { error: Some(error), ..Workload::default() });
            self.sink.send(Update::Workload { cluster: cluster.clone(), workload }).await;
            tokio::time::sleep(self.config.interval.0).await;
        }
    }

    /// One cluster that does not answer is that cluster's trouble. Only a lacking permission takes the source down.
    async fn kubeconfig(&self, cluster: &Key) -> Result<String, String> {
        let name = format!("{}-kubeconfig", cluster.name);
        let data = self.secrets.secret(&cluster.namespace, &name).await;
        let status =
            if let Err(SecretError::Forbidden(why)) = &data { Status::Down(why.clone()) } else { Status::Up };
        self.sink.health(SOURCE, &part(cluster), status).await;
        let value = data.map_err(|error| error.to_string())?.remove("value");
        let value = value.ok_or_else(|| format!("the Secret {name} has no key `value`"))?;
        crate::core::text::settings_text(&value)
            .map_err(|error| format!("its kubeconfig cannot be parsed: {error}"))
    }

    async fn fetch(&self, cluster: &Key, namespaces: &[Str]) -> Result<Workload, String> {
        let settings =
            kubeconfig::vet(&self.kubeconfig(cluster).await?, &self.config.allowed_networks).await?;
        let api = Api::new(settings).map_err(|_| "its kubeconfig's certificates or token cannot be used")?;
        let namespaces = namespaces.iter().filter(|name| is_dns_name(name)).take(MAX_NAMESPACES);
        let kinds = [kinds::POD, kinds::PERSISTENT_VOLUME_CLAIM, kinds::SERVICE, kinds::EVENT];
        let lists = namespaces.flat_map(|namespace| kinds.map(|kind| (kind, namespace.as_str())));
        let (mut workload, mut kept) = (Workload::default(), Vec::new());
        for (kind, namespace) in [(kinds::NODE, "")].into_iter().chain(lists).collect::<Vec<_>>() {
            let selector = if kind == kinds::EVENT { "&fieldSelector=type%3DWarning" } else { "" };
            let path = format!("{}?limit={MAX_ITEMS}{selector}", collection_path(kind, "v1", namespace));
            let body = api.get(&path, PATIENCE, REPLY_CAP).await.map_err(|error| match error {
                ApiError::Status(code @ 300..400) => {
                    format!("it answered with a redirect (HTTP {code}), which is refused")
                }
                other => other.to_string(),
            })?;
            let page: Page = serde_json::from_slice(&body).map_err(|_| ApiError::Malformed.to_string())?;
            for item in page.items.unwrap_or_default().into_iter().take(MAX_ITEMS) {
                let has_room = |fact: &Fact| match fact {
                    Fact::Object(object) => workload.objects.len() < MAX_KEPT && !is_well(object),
                    Fact::Occurrence(_) => workload.occurrences.len() < MAX_KEPT,
                };
                if let Some(fact) = kind.parse(item.get().as_bytes()).ok().flatten().filter(has_room) {
                    workload.add(fact);
                    kept.extend(self.sink.recorder.is_on().then(|| (kind, item.get().to_owned())));
                }
            }
        }
        self.sink.recorder.record(|recording| recording.add_workload(cluster, &kept));
        Ok(workload)
    }
}

/// Pods that run and requests that were met explain nothing.
fn is_well(object: &facts::Object) -> bool {
    object.request().is_some_and(|request| !request.pending)
        || object.pod().is_some() && object.conditions.when_true("Ready").is_some()
}
