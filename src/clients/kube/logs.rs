//! Follows one container's log through the API server. Reading a line twice does no harm, so streams may overlap.

use std::time::Duration;

use jiff::Timestamp;
use tokio::time::Instant;

use super::api::{Api, ApiError, PATIENCE, Reply, query_escape};
use crate::clients::Sink;
use crate::clients::tasks::Backoff;
use crate::core::engine::{Status, Update};
use crate::core::facts::logs::{LogParser, split_prefix};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Controller, Fact, Key, Str, kinds};

pub const SOURCE: &str = "controller_logs";

const MAX_BACKLOG_LINES: usize = 100_000;
const LINE_CAP: usize = 64 << 10;
const BATCH: usize = 256;
/// A quiet log cannot be told from a dead connection, so it is opened again after this long.
const QUIET: Duration = Duration::from_secs(120);

/// One run of one container.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stream {
    pub controller: Controller,
    pub pod: Key,
    pub uid: Str,
    pub container: Str,
    pub restarts: u32,
}

impl Stream {
    pub fn part(&self) -> String {
        format!("log {}/{} {} {}", self.pod.namespace, self.pod.name, self.uid, self.restarts)
    }
}

struct Reader {
    api: Api,
    sink: Sink,
    stream: Stream,
    /// The kubelet's time on the last line.
    position: Option<Timestamp>,
}

pub async fn follow(api: Api, stream: Stream, backlog: Duration, sink: Sink) {
    let mut reader = Reader { api, sink, stream, position: None };
    let recent = format!("sinceSeconds={}", backlog.as_secs().max(1));
    if reader.stream.restarts > 0 {
        // The kubelet may have thrown the last run's log away.
        let _ = reader.read(&format!("{recent}&previous=true"), false).await;
    }
    let mut backoff = Backoff::default();
    while let Err(error) = reader.read(&recent, false).await {
        reader.report(Some(&error)).await;
        backoff.wait().await;
    }
    reader.report(None).await;

    let mut failed = false;
    loop {
        let since = match reader.position {
            Some(at) => format!("sinceTime={}", query_escape(&format!("{at:.0}"))),
            None => recent.clone(),
        };
        let opened = Instant::now();
        match reader.read(&format!("follow=true&{since}"), true).await {
            // One failure is what a pod that is going away looks like.
            Err(error) if std::mem::replace(&mut failed, true) => reader.report(Some(&error)).await,
            Err(_) => {}
            Ok(()) => failed = false,
        }
        if opened.elapsed() > Duration::from_secs(10) {
            backoff.reset();
        }
        backoff.wait().await;
    }
}

impl Reader {
    async fn report(&self, error: Option<&ApiError>) {
        let Key { namespace, name, .. } = &self.stream.pod;
        let why = error.map(|error| match error {
            ApiError::Status(403) => {
                format!("no permission to get pods/log in the namespace {namespace}; grant it")
            }
            other => format!("cannot read the log of the pod {namespace}/{name}: {other}"),
        });
        let coverage = why.clone().map_or(Coverage::Complete, Coverage::Unreadable);
        self.sink.coverage(kinds::CONTROLLER, self.stream.controller.name(), coverage).await;
        self.sink.health(SOURCE, &self.stream.part(), why.map_or(Status::Up, Status::Down)).await;
    }

    async fn read(&mut self, query: &str, endless: bool) -> Result<(), ApiError> {
        let Stream { pod, container, .. } = &self.stream;
        let fixed =
            format!("container={}&timestamps=true&tailLines={MAX_BACKLOG_LINES}", query_escape(container));
        let path = format!("/api/v1/namespaces/{}/pods/{}/log?{fixed}&{query}", pod.namespace, pod.name);
        let reply = match self.api.open(&path, if endless { QUIET } else { PATIENCE }).await {
            // Some kubelets send no headers until there is a line.
            Err(ApiError::Timeout) if endless => return self.read_once(query).await,
            other => other?,
        };
        if endless {
            self.report(None).await;
        }
        self.drain(reply).await.or_else(|error| if endless { Ok(()) } else { Err(error) })
    }

    /// A reading that ends tells a quiet log from a kubelet that does not answer.
    async fn read_once(&mut self, query: &str) -> Result<(), ApiError> {
        Box::pin(self.read(&query.replace("follow=true&", ""), false)).await?;
        self.report(None).await;
        Ok(())
    }

    async fn drain(&mut self, mut reply: Reply) -> Result<(), ApiError> {
        let mut parser = LogParser::new(Some(self.stream.controller));
        let (mut line, mut remarks) = (Vec::new(), Vec::new());
        while reply.line(&mut line, LINE_CAP).await? {
            let text = String::from_utf8_lossy(&line);
            let Stream { controller, pod, .. } = &self.stream;
            self.sink.recorder.record(|recording| recording.add_controller_line(*controller, pod, &text));
            parser.line(&text, Timestamp::now(), &mut remarks);
            let caught_up = !reply.has_more();
            if caught_up {
                self.position = self.position.max(split_prefix(&text).0);
            }
            if !remarks.is_empty() && (caught_up || remarks.len() >= BATCH) {
                self.sink.send(Update::Facts(remarks.drain(..).map(Fact::Occurrence).collect())).await;
            }
        }
        Ok(())
    }
}
