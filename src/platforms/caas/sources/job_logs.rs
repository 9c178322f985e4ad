//! Reads the logs of the job containers that a judgement has asked about, and no others.
//!
//! A limited number are followed. The rest are read from where they were left, every few seconds.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use crate::clients::kube::api::{Api, ApiError, PATIENCE, Reply, query_escape};
use crate::clients::{Requests, Sink, Task};
use crate::core::engine::{Status, Update};
use crate::core::facts::logs::split_prefix;
use crate::core::facts::{Key, Str};
use crate::platforms::caas::facts::Run;
use crate::platforms::caas::facts::run::{MAX_LINE_BYTES, RunParser};
use crate::platforms::caas::requests::JobLogsRequest;
use crate::platforms::caas::scrub;

const SOURCE: &str = "caas_job_logs";

/// How many requests for what a log holds at present can be open at once, beside the streams that follow logs.
const MAX_READINGS: usize = 4;
const POLL_INTERVAL: Duration = Duration::from_secs(5);
const MAX_BACKOFF: Duration = Duration::from_secs(120);
/// A quiet log cannot be told from a dead connection, so it is opened again after this long.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// How often the source reports that it is up, if no request changes.
const HEARTBEAT: Duration = Duration::from_secs(45);

/// What the readers of all logs share.
struct Shared {
    api: Api,
    sink: Sink,
    streams: Semaphore,
    readings: Semaphore,
}

/// One container's log that has been requested.
struct Log {
    job: Key,
    /// Tells the reader whether the container has ended.
    ended: watch::Sender<bool>,
    /// `None` once its pod has gone. What was read stays for as long as its Job is asked about.
    reader: Option<Task>,
}

pub async fn serve(api: Api, max_streams: usize, sink: Sink, mut requests: Requests) {
    let (streams, readings) = (Semaphore::new(max_streams), Semaphore::new(MAX_READINGS));
    let shared = Arc::new(Shared { api, sink: sink.clone(), streams, readings });
    let mut logs = BTreeMap::<Key, Log>::new();
    loop {
        let (mut requested_jobs, mut requested_logs) = (BTreeSet::new(), BTreeSet::new());
        for JobLogsRequest { job, containers } in requests.borrow_and_update().each() {
            requested_jobs.insert(job.clone());
            for container in containers {
                let key = Run::log_key(&job.namespace, &container.pod, &container.name);
                let new_log = || Log { job: job.clone(), ended: watch::Sender::default(), reader: None };
                let log = logs.entry(key.clone()).or_insert_with(new_log);
                log.ended.send_replace(container.ended);
                log.reader.get_or_insert_with(|| {
                    let reader = Reader::new(shared.clone(), job, &container.pod, &container.name);
                    Task::spawn(reader.run(log.ended.subscribe()))
                });
                requested_logs.insert(key);
            }
        }
        for (key, log) in logs.iter_mut().filter(|(key, _)| !requested_logs.contains(*key)) {
            if let Some(reader) = log.reader.take() {
                reader.stop().await;
                sink.health(SOURCE, &health_part(key), Status::Retired).await;
            }
        }
        let obsolete: Vec<_> = logs.extract_if(.., |_, log| !requested_jobs.contains(&log.job)).collect();
        for (key, _) in obsolete {
            sink.send(Update::Gone(key)).await;
        }
        // With nothing to read the source is still alive, and its last success must not grow old.
        sink.health(SOURCE, "", Status::Up).await;
        if let Ok(Err(_)) = timeout(HEARTBEAT, requests.changed()).await {
            return;
        }
    }
}

/// The name under which one log counts towards the source's health.
fn health_part(log: &Key) -> String {
    format!("{}/{}", log.namespace, log.name)
}

/// How far a log has been read.
#[derive(Clone, Copy)]
struct Cursor {
    /// The kubelet's time on the last line.
    time: Timestamp,
    /// How many lines have had that time.
    lines: usize,
}

impl Cursor {
    /// The cursor after one more line with this time.
    fn advanced(cursor: Option<Self>, time: Timestamp) -> Self {
        match cursor {
            Some(cursor) if time < cursor.time => cursor,
            Some(cursor) if time == cursor.time => Self { time, lines: cursor.lines + 1 },
            _ => Self { time, lines: 1 },
        }
    }

    /// Whether a line with this time was read before. If its time is the cursor's own, it is counted off.
    fn skip(&mut self, time: Timestamp) -> bool {
        if time == self.time && self.lines > 0 {
            self.lines -= 1;
            return true;
        }
        time < self.time
    }
}

/// Reads one container's log, and sends what it shows whenever that changes.
struct Reader {
    shared: Arc<Shared>,
    key: Key,
    job: Str,
    pod: Str,
    path: String,
    parser: RunParser,
    cursor: Option<Cursor>,
    last_sent: Option<Run>,
}

impl Reader {
    fn new(shared: Arc<Shared>, job: &Key, pod: &str, container: &str) -> Self {
        let query = format!("container={}&timestamps=true", query_escape(container));
        Self {
            shared,
            key: Run::log_key(&job.namespace, pod, container),
            job: job.name.clone(),
            pod: pod.into(),
            path: format!("/api/v1/namespaces/{}/pods/{pod}/log?{query}", job.namespace),
            parser: RunParser::default(),
            cursor: None,
            last_sent: None,
        }
    }

    async fn run(mut self, mut ended: watch::Receiver<bool>) {
        let shared = self.shared.clone();
        let mut backoff = Duration::ZERO;
        loop {
            let is_last_reading = *ended.borrow();
            let outcome = {
                let _permit = shared.readings.acquire().await;
                self.read(false).await
            };
            self.report(outcome.as_ref().err(), is_last_reading).await;
            if outcome.is_err() {
                backoff = (backoff * 2).clamp(Duration::from_secs(1), MAX_BACKOFF);
                sleep(backoff).await;
                continue;
            }
            if is_last_reading {
                return;
            }
            backoff = Duration::ZERO;
            tokio::select! {
                () = self.follow_or_wait(&shared.streams) => {}
                _ = ended.wait_for(|ended| *ended) => {}
            }
        }
    }

    /// Follows the log if a stream is free, and takes at least the poll interval either way. An error is dropped, as
    /// the next reading reports it.
    async fn follow_or_wait(&mut self, streams: &Semaphore) {
        match streams.try_acquire() {
            Ok(_permit) => drop(tokio::join!(self.read(true), sleep(POLL_INTERVAL))),
            Err(_) => sleep(POLL_INTERVAL).await,
        }
    }

    /// Only a missing permission takes the source down. Any other error is missing evidence of this one pod.
    async fn report(&mut self, error: Option<&ApiError>, is_last_reading: bool) {
        let mut run = self.parser.snapshot(&self.pod, is_last_reading && error.is_none());
        let status = match error {
            Some(ApiError::Status(403)) => {
                let reason = format!(
                    "no permission to get pods/log in the namespace {}; grant it",
                    self.key.namespace
                );
                run.unreadable = Some(reason.clone());
                Status::Down(reason)
            }
            other => {
                run.unreadable = other.map(ApiError::to_string).or(run.unreadable);
                Status::Up
            }
        };
        self.shared.sink.health(SOURCE, &health_part(&self.key), status).await;
        self.send(run).await;
    }

    async fn send(&mut self, run: Run) {
        if self.last_sent.as_ref() != Some(&run) {
            let object = run.clone().into_object(self.key.clone(), &self.job);
            self.shared.sink.send(Update::objects([object])).await;
            self.last_sent = Some(run);
        }
    }

    async fn read(&mut self, follow: bool) -> Result<(), ApiError> {
        let mut path = format!("{}&follow={follow}", self.path);
        if let Some(Cursor { time, .. }) = self.cursor {
            path += &format!("&sinceTime={}", query_escape(&format!("{time:.0}")));
        }
        let reply = self.shared.api.open(&path, if follow { IDLE_TIMEOUT } else { PATIENCE }).await?;
        self.drain(reply, follow).await
    }

    async fn drain(&mut self, mut reply: Reply, following: bool) -> Result<(), ApiError> {
        // `sinceTime` is in whole seconds, so a reply begins with lines that were read before.
        let mut already_read = self.cursor;
        let mut line = Vec::new();
        while reply.line(&mut line, MAX_LINE_BYTES).await? {
            let text = String::from_utf8_lossy(&line);
            let (stamp, text) = split_prefix(&text);
            if let (Some(stamp), Some(cursor)) = (stamp, &mut already_read)
                && cursor.skip(stamp)
            {
                continue;
            }
            already_read = None;
            self.shared.sink.recorder.record(|recording| {
                recording.logs.entry(self.key.clone()).or_default().push(scrub::prune(text));
            });
            self.parser.line(text);
            if let Some(stamp) = stamp {
                self.cursor = Some(Cursor::advanced(self.cursor, stamp));
            }
            if following && !reply.has_more() {
                self.send(self.parser.snapshot(&self.pod, false)).await;
            }
        }
        Ok(())
    }
}
