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
use crate::platforms::caas::facts::run::{LINE_CAP, RunParser};
use crate::platforms::caas::requests::JobLogsRequest;

const SOURCE: &str = "caas_job_logs";

/// Readings that end at the log's present end, beside those that follow.
const MAX_READINGS: usize = 4;
const POLL: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// A quiet log cannot be told from a dead connection, so it is opened again after this long.
const QUIET: Duration = Duration::from_secs(120);
const HEARTBEAT: Duration = Duration::from_secs(45);

struct Shared {
    api: Api,
    sink: Sink,
    streams: Semaphore,
    readings: Semaphore,
}

struct Log {
    job: Key,
    ended: watch::Sender<bool>,
    /// `None` once its pod has gone. What was read stays for as long as its Job is asked about.
    reader: Option<Task>,
}

pub async fn serve(api: Api, max_streams: usize, sink: Sink, mut wants: Requests) {
    let (streams, readings) = (Semaphore::new(max_streams), Semaphore::new(MAX_READINGS));
    let shared = Arc::new(Shared { api, sink: sink.clone(), streams, readings });
    let mut logs = BTreeMap::<Key, Log>::new();
    loop {
        let (mut jobs, mut wanted) = (BTreeSet::new(), BTreeSet::new());
        for JobLogsRequest { job, containers } in wants.borrow_and_update().each() {
            jobs.insert(job.clone());
            for container in containers {
                let key = Run::log_key(&job.namespace, &container.pod, &container.name);
                let new = || Log { job: job.clone(), ended: watch::Sender::default(), reader: None };
                let log = logs.entry(key.clone()).or_insert_with(new);
                log.ended.send_replace(container.ended);
                log.reader.get_or_insert_with(|| {
                    let reader = Reader::new(shared.clone(), job, &container.pod, &container.name);
                    Task::spawn(reader.run(log.ended.subscribe()))
                });
                wanted.insert(key);
            }
        }
        for (key, log) in logs.iter_mut().filter(|(key, _)| !wanted.contains(*key)) {
            if let Some(reader) = log.reader.take() {
                reader.stop().await;
                sink.health(SOURCE, &part(key), Status::Retired).await;
            }
        }
        let unwanted: Vec<_> = logs.extract_if(.., |_, log| !jobs.contains(&log.job)).collect();
        for (key, _) in unwanted {
            sink.send(Update::Gone(key)).await;
        }
        // With nothing to read the source is still alive, and its last success must not grow old.
        sink.health(SOURCE, "", Status::Up).await;
        if let Ok(Err(_)) = timeout(HEARTBEAT, wants.changed()).await {
            return;
        }
    }
}

fn part(log: &Key) -> String {
    format!("{}/{}", log.namespace, log.name)
}

struct Reader {
    shared: Arc<Shared>,
    key: Key,
    job: Str,
    pod: Str,
    path: String,
    parser: RunParser,
    /// The kubelet's time on the last line, and how many lines have had that time.
    position: Option<(Timestamp, usize)>,
    sent: Option<Run>,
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
            position: None,
            sent: None,
        }
    }

    async fn run(mut self, mut ended: watch::Receiver<bool>) {
        let shared = self.shared.clone();
        let mut pause = Duration::ZERO;
        loop {
            let is_last = *ended.borrow();
            let outcome = {
                let _permit = shared.readings.acquire().await;
                self.read(false).await
            };
            self.report(outcome.as_ref().err(), is_last).await;
            if outcome.is_err() {
                pause = (pause * 2).clamp(Duration::from_secs(1), LONGEST_PAUSE);
                sleep(pause).await;
                continue;
            }
            if is_last {
                return;
            }
            pause = Duration::ZERO;
            tokio::select! {
                () = self.keep_up(&shared.streams) => {}
                _ = ended.wait_for(|ended| *ended) => {}
            }
        }
    }

    /// If following fails, the next reading says why.
    async fn keep_up(&mut self, streams: &Semaphore) {
        match streams.try_acquire() {
            Ok(_permit) => drop(tokio::join!(self.read(true), sleep(POLL))),
            Err(_) => sleep(POLL).await,
        }
    }

    /// One log that cannot be read is that pod's trouble. Only a lacking permission takes the source down.
    async fn report(&mut self, error: Option<&ApiError>, is_last: bool) {
        let mut run = self.parser.snapshot(&self.pod, is_last && error.is_none());
        let status = match error {
            Some(ApiError::Status(403)) => {
                let why = format!(
                    "no permission to get pods/log in the namespace {}; grant it",
                    self.key.namespace
                );
                run.unreadable = Some(why.clone());
                Status::Down(why)
            }
            other => {
                run.unreadable = other.map(ApiError::to_string).or(run.unreadable);
                Status::Up
            }
        };
        self.shared.sink.health(SOURCE, &part(&self.key), status).await;
        self.send(run).await;
    }

    async fn send(&mut self, run: Run) {
        if self.sent.as_ref() != Some(&run) {
            let object = run.clone().into_object(self.key.clone(), &self.job);
            self.shared.sink.send(Update::objects([object])).await;
            self.sent = Some(run);
        }
    }

    async fn read(&mut self, follow: bool) -> Result<(), ApiError> {
        let since = self.position.map(|(at, _)| format!("&sinceTime={}", query_escape(&format!("{at:.0}"))));
        let path = format!("{}&follow={follow}{}", self.path, since.unwrap_or_default());
        let reply = self.shared.api.open(&path, if follow { QUIET } else { PATIENCE }).await?;
        self.drain(reply, follow).await
    }

    async fn drain(&mut self, mut reply: Reply, following: bool) -> Result<(), ApiError> {
        // `sinceTime` is in whole seconds, so a reply begins with lines that were read before.
        let mut repeats = self.position;
        let mut line = Vec::new();
        while reply.line(&mut line, LINE_CAP).await? {
            let text = String::from_utf8_lossy(&line);
            let (stamp, text) = split_prefix(&text);
            match (stamp, &mut repeats) {
                (Some(stamp), Some((last, _))) if stamp < *last => continue,
                (Some(stamp), Some((last, count @ 1..))) if stamp == *last => {
                    *count -= 1;
                    continue;
                }
                _ => repeats = None,
            }
            self.shared.sink.recorder.record(|recording| {
                recording
                    .logs
                    .entry(self.key.clone())
                    .or_default()
                    .push(crate::platforms::caas::scrub::prune(text))
            });
            self.parser.line(text);
            match (stamp, &mut self.position) {
                (Some(stamp), Some((last, count))) if stamp <= *last => *count += usize::from(stamp == *last),
                (Some(stamp), position) => *position = Some((stamp, 1)),
                (None, _) => {}
            }
            if following && !reply.has_more() {
                self.send(self.parser.snapshot(&self.pod, false)).await;
            }
        }
        Ok(())
    }
}
