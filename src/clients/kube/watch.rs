//! Lists one kind, then watches it.
//!
//! kube's own watcher is not used: it hides reconnections, so it cannot say when a source was last known to be
//! healthy, and it builds each object whole before anything can be dropped.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::time::Instant;

use super::api::{Api, ApiError, PageMeta, query_escape};
use super::list::{ListReader, OBJECT_CAP, drop_managed_fields};
use super::references::Rediscovery;
use crate::clients::beat::on_the_beat;
use crate::clients::tasks::Backoff;
use crate::clients::{Sink, Task, malformed};
use crate::core::engine::{Status, Update};
use crate::core::facts::store::Coverage;
use crate::core::facts::{self, Fact, Key, Kind, Str, kinds};

const PAGE_SIZE: usize = 200;
/// The server ends each watch after this long, which shows that the connection is alive.
const WATCH_LENGTH: Duration = Duration::from_secs(45);
const WATCH_GRACE: Duration = Duration::from_secs(10);
/// A watch that ends sooner than this is not opened again at once.
const SHORTEST_HEALTHY_WATCH: Duration = Duration::from_secs(2);
/// A resource version expires now and then. After so many in a row, with no healthy watch between, it is a fault.
const MAX_EXPIRIES: u32 = 3;
/// A site may leave dozens of optional kinds forbidden for good, and each refusal is a line in its audit log.
const FORBIDDEN_RETRY: Duration = Duration::from_mins(1);

/// What one watch reads, and the source that its health counts towards.
#[derive(Clone)]
pub struct Target {
    pub source: &'static str,
    pub kind: Kind,
    pub version: Str,
    /// Empty for all namespaces.
    pub namespace: Str,
    /// No source is down if it may not be read.
    pub is_optional: bool,
}

impl Target {
    /// A target in the version `v1`.
    pub fn new(source: &'static str, kind: Kind, namespace: &str) -> Self {
        Self {
            source,
            kind,
            version: "v1".into(),
            namespace: namespace.into(),
            is_optional: kind.spec().optional,
        }
    }

    /// The name under which this watch's health is reported.
    pub fn part(&self) -> String {
        format!("{} {}", self.kind.qualified(), self.namespace)
    }

    fn selector(&self) -> String {
        match self.kind.resource().and_then(|resource| resource.label_selector) {
            Some(label) => format!("&labelSelector={label}"),
            None => String::new(),
        }
    }
}

pub fn collection_path(kind: Kind, version: &str, namespace: &str) -> String {
    let (group, plural) =
        kind.resource().map(|resource| (resource.group, resource.plural)).unwrap_or_default();
    let root = if group.is_empty() { format!("/api/{version}") } else { format!("/apis/{group}/{version}") };
    if namespace.is_empty() {
        format!("{root}/{plural}")
    } else {
        format!("{root}/namespaces/{namespace}/{plural}")
    }
}

/// Reports the target as loading, then starts its watch.
pub async fn start(api: &Api, target: Target, sink: &Sink, rediscovery: Arc<Rediscovery>) -> Task {
    sink.health(target.source, &target.part(), Status::Loading).await;
    sink.coverage(target.kind, &target.namespace, Coverage::Stale).await;
    spawn(api, target, sink, rediscovery)
}

/// Starts a watch, and leaves it to the caller to report that it is loading.
pub fn spawn(api: &Api, target: Target, sink: &Sink, rediscovery: Arc<Rediscovery>) -> Task {
    let path = collection_path(target.kind, &target.version, &target.namespace);
    let watcher = Watcher {
        api: api.clone(),
        sink: sink.clone(),
        target,
        path,
        rediscovery,
        has_synced: false,
        expiries: 0,
        is_paged: true,
        backoff: Backoff::default(),
    };
    Task::spawn(watcher.run())
}

struct Watcher {
    api: Api,
    sink: Sink,
    target: Target,
    path: String,
    rediscovery: Arc<Rediscovery>,
    /// A list has been read and a watch opened, at least once.
    has_synced: bool,
    /// How many lists and watches have ended in 410 since the last healthy watch.
    expiries: u32,
    /// False after a list whose token for the next page expired. One reply needs no token.
    is_paged: bool,
    backoff: Backoff,
}

#[derive(Deserialize)]
struct WatchEvent<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    object: &'a RawValue,
}

/// What is needed of any object in a watch, or of the status that ends one.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    metadata: PageMeta,
    code: Option<u16>,
}

impl Watcher {
    async fn run(mut self) {
        let mut is_first = true;
        loop {
            let listed = self.list(is_first).await;
            is_first = false;
            self.is_paged = !matches!(listed, Err(ApiError::Status(410)));
            let listed_at = Instant::now();
            let (verb, error) = match listed {
                Ok(version) => ("watch", self.follow(version).await),
                Err(error) => ("list", error),
            };
            if listed_at.elapsed() >= SHORTEST_HEALTHY_WATCH {
                self.expiries = 0;
            }
            if matches!(error, ApiError::Status(410)) {
                self.expiries = self.expiries.saturating_add(1);
            }
            if self.target.is_optional && matches!(error, ApiError::Status(403)) {
                self.report_forbidden(verb, &error).await;
                tokio::time::sleep(FORBIDDEN_RETRY).await;
            } else {
                self.report_failure(verb, &error).await;
                self.backoff.wait().await;
            }
        }
    }

    /// An optional kind that may not be read is missing evidence, and no fault.
    async fn report_forbidden(&mut self, verb: &str, error: &ApiError) {
        let Target { source, kind, namespace, .. } = &self.target;
        let reason = self.describe(verb, error);
        tracing::debug!("{reason}");
        self.sink.coverage(*kind, namespace, Coverage::Unreadable(reason)).await;
        if verb == "list" {
            // Objects that were read while that was allowed would otherwise stand for ever.
            self.send(Update::Listed { kind: *kind, namespace: namespace.clone(), keys: HashSet::new() })
                .await;
        }
        self.sink.health(source, &self.target.part(), Status::Retired).await;
        self.has_synced = false;
    }

    async fn report_failure(&self, verb: &str, error: &ApiError) {
        let Target { source, kind, namespace, .. } = &self.target;
        // The resource version has expired. That is routine, and a new list fixes it.
        if matches!(error, ApiError::Status(410)) && self.expiries <= MAX_EXPIRIES {
            return self.sink.coverage(*kind, namespace, Coverage::Stale).await;
        }
        let reason = self.describe(verb, error);
        let coverage = if self.has_synced { Coverage::Stale } else { Coverage::Unreadable(reason.clone()) };
        self.sink.coverage(*kind, namespace, coverage).await;
        // One provider's broken conversion webhook must not put the verdicts on all clusters in doubt.
        let status = if kind.is_discovered() { Status::Retired } else { Status::Down(reason) };
        self.sink.health(source, &self.target.part(), status).await;
        if matches!(error, ApiError::Status(404)) {
            self.rediscovery.needed.notify_one();
        }
    }

    /// Sends objects, or word of their going, to the engine.
    async fn send(&self, update: Update) {
        self.rediscovery.observe(&update, &self.sink).await;
        self.sink.send(update).await;
    }

    fn describe(&self, verb: &str, error: &ApiError) -> String {
        let resource = self.target.kind.qualified();
        let scope = match self.target.namespace.as_str() {
            "" => "in all namespaces".to_owned(),
            namespace => format!("in the namespace {namespace}"),
        };
        match error {
            ApiError::Status(403) => {
                format!("no permission to {verb} {resource} {scope}; grant list and watch on it")
            }
            ApiError::Status(401) | ApiError::Connection(_) | ApiError::Timeout => self.api.advice(error),
            other => format!("cannot {verb} {resource} {scope}: {other}"),
        }
    }

    fn parse(&self, json: &str) -> Option<Fact> {
        let (kind, version) = (self.target.kind, &self.target.version);
        self.sink.recorder.record(|recording| recording.add_object(kind, version, json));
        let json = json.as_bytes();
        kind.parse_version(version, json).unwrap_or_else(|error| {
            // A provider's group also has kinds that keep no contract, and whose objects no judgement reads.
            if kind.is_discovered() {
                tracing::debug!("{}", malformed(kind, json, &error));
            } else {
                tracing::warn!("{}", malformed(kind, json, &error));
            }
            None
        })
    }

    /// Lists all objects, and returns the resource version to watch from.
    ///
    /// The first list may come from the server's cache, as client-go's does, which costs it a quarter of one from
    /// etcd. A later one may not: a server that lags could take a verdict back in time, and the cache's one reply
    /// may be what failed, by taking longer than the server allows.
    async fn list(&self, from_cache: bool) -> Result<String, ApiError> {
        let Target { kind, namespace, .. } = self.target.clone();
        let mut keys = HashSet::new();
        let mut cursor = if from_cache { "&resourceVersion=0".to_owned() } else { String::new() };
        let limit = if self.is_paged { format!("limit={PAGE_SIZE}") } else { String::new() };
        loop {
            let path = format!("{}?{limit}{cursor}{}", self.path, self.target.selector());
            let PageMeta { r#continue, resource_version } = self.read_page(&path, &mut keys).await?;
            if r#continue.is_empty() {
                self.send(Update::Listed { kind, namespace, keys }).await;
                return Ok(resource_version);
            }
            cursor = format!("&continue={}", query_escape(&r#continue));
        }
    }

    /// Sends the facts of one page of a list to the engine, and adds its objects' keys to `keys`.
    async fn read_page(&self, path: &str, keys: &mut HashSet<Key>) -> Result<PageMeta, ApiError> {
        let kind = self.target.kind;
        let mut reply = self.api.open_large(path).await?;
        let (mut reader, mut facts) = (ListReader::default(), Vec::new());
        let mut parse = |item: &str| {
            let fact = self.parse(item);
            keys.extend(match &fact {
                Some(Fact::Object(object)) => Some(object.key.clone()),
                // An object that has become malformed is not gone: what was known of it stays.
                None if kind != kinds::EVENT => facts::identify(kind, item.as_bytes()),
                _ => None,
            });
            fact
        };
        while let Some(chunk) = reply.chunk().await? {
            reader.push(&chunk, |item| facts.extend(parse(item)))?;
            if facts.len() >= PAGE_SIZE / 4 {
                self.send(Update::Facts(std::mem::take(&mut facts))).await;
            }
        }
        let metadata = reader.finish(|item| facts.extend(parse(item)))?;
        self.send(Update::Facts(facts)).await;
        Ok(metadata)
    }

    /// Watches from the resource `version`, again and again, until an error calls for a new list.
    async fn follow(&mut self, mut version: String) -> ApiError {
        let Target { source, kind, namespace, .. } = self.target.clone();
        loop {
            let seconds = WATCH_LENGTH.as_secs();
            let query = format!(
                "watch=true&allowWatchBookmarks=true&timeoutSeconds={seconds}{}",
                self.target.selector()
            );
            let path = format!("{}?{query}&resourceVersion={}", self.path, query_escape(&version));
            let opened = Instant::now();
            let mut reply = match self.api.open(&path, WATCH_LENGTH + WATCH_GRACE).await {
                Ok(reply) => reply,
                Err(error) => return error,
            };
            self.has_synced = true;
            self.sink.coverage(kind, &namespace, Coverage::Complete).await;
            self.sink.health(source, &self.target.part(), Status::Up).await;
            let mut line = Vec::new();
            loop {
                match on_the_beat(reply.line(&mut line, OBJECT_CAP)).await {
                    Ok(true) => {}
                    Ok(false) => break,
                    // A proxy may cut a long request. The next one shows whether the server is gone.
                    Err(ApiError::Connection(_)) => break,
                    Err(error) => return error,
                }
                drop_managed_fields(&mut line);
                if let Err(error) = self.handle(&line, &mut version).await {
                    return error;
                }
            }
            if opened.elapsed() < SHORTEST_HEALTHY_WATCH {
                self.backoff.wait().await;
            } else {
                self.backoff.reset();
            }
        }
    }

    /// Sends one watch event to the engine, and moves `version` past it.
    async fn handle(&self, line: &[u8], version: &mut String) -> Result<(), ApiError> {
        let WatchEvent { r#type, object } = serde_json::from_slice(line).map_err(|_| ApiError::Malformed)?;
        let envelope: Envelope = serde_json::from_str(object.get()).unwrap_or_default();
        let update = match r#type {
            "ERROR" => return Err(ApiError::Status(envelope.code.unwrap_or(500))),
            "ADDED" | "MODIFIED" => self.parse(object.get()).map(|fact| Update::Facts(vec![fact])),
            // An Event that expires takes nothing back.
            "DELETED" if self.target.kind != kinds::EVENT => {
                facts::identify(self.target.kind, object.get().as_bytes()).map(Update::Gone)
            }
            _ => None,
        };
        if let Some(update) = update {
            self.send(update).await;
        }
        if !envelope.metadata.resource_version.is_empty() {
            *version = envelope.metadata.resource_version;
        }
        Ok(())
    }
}
