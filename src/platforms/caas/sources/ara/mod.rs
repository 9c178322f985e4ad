//! ARA, which records each playbook that a CaaS Job runs. It is asked only about the Jobs that a judgement names.

mod client;
mod playbook;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::sleep;

use crate::clients::{Requests, Sink, Task};
use crate::core::engine::{Status, Update};
use crate::core::facts::Key;
use crate::platforms::caas::config::Ara;
use crate::platforms::caas::facts::Run;
use crate::platforms::caas::requests::PlaybookRequest;
use client::Client;

const SOURCE: &str = "ara";
const MAX_CONCURRENT_LOOKUPS: usize = 4;

struct Source {
    client: Client,
    interval: Duration,
    sink: Sink,
    permits: Semaphore,
}

/// The task that keeps the record of one Job up to date.
struct Poller {
    /// Whether the Job had ended when the task was started.
    job_ended: bool,
    task: Task,
}

/// `None` if ARA is not configured. The source reports that it is loading first, so that the engine waits for it.
pub async fn start(config: &Ara, sink: &Sink, requests: Requests) -> Option<Task> {
    let client = Client::new(config)?;
    sink.health(SOURCE, "", Status::Loading).await;
    let permits = Semaphore::new(MAX_CONCURRENT_LOOKUPS);
    let source = Arc::new(Source { client, interval: config.interval.0, sink: sink.clone(), permits });
    Some(Task::spawn(async move {
        tokio::join!(source.probe(), source.clone().serve(requests));
    }))
}

impl Source {
    /// Checks that ARA answers, so that a wrong address or password shows at once and not on the day of a failure.
    async fn probe(&self) {
        loop {
            let status = playbook::probe(&self.client).await.map_or_else(Status::Down, |()| Status::Up);
            self.sink.health(SOURCE, "", status).await;
            sleep(self.interval).await;
        }
    }

    async fn serve(self: Arc<Self>, mut requests: Requests) {
        let mut pollers = BTreeMap::<Key, Poller>::new();
        loop {
            let distinct = requests.borrow_and_update().distinct::<PlaybookRequest>();
            let by_job: BTreeMap<_, _> =
                distinct.into_iter().map(|request| (request.job.clone(), request)).collect();

            // A Job that has just ended gets a new poller, which reads its final record at once.
            let is_outdated = |job: &Key, poller: &mut Poller| {
                by_job.get(job).is_none_or(|request| request.ended != poller.job_ended)
            };
            let outdated: Vec<_> = pollers.extract_if(.., is_outdated).collect();
            for (job, poller) in outdated {
                poller.task.stop().await;
                if !by_job.contains_key(&job) {
                    self.sink.send(Update::Gone(Run::ara_key(&job))).await;
                }
            }
            for (job, request) in by_job {
                pollers.entry(job).or_insert_with(|| Poller {
                    job_ended: request.ended,
                    task: Task::spawn(self.clone().poll(request)),
                });
            }
            if requests.changed().await.is_err() {
                return;
            }
        }
    }

    /// Reads a Job's record at each interval. The record of a Job that has ended is read only until that succeeds.
    async fn poll(self: Arc<Self>, request: PlaybookRequest) {
        let PlaybookRequest { job, job_created, ended } = request;
        let mut record = Run::default();
        loop {
            let permit = self.permits.acquire().await;
            let outcome = playbook::newest(&self.client, &job.name, job_created).await;
            drop(permit);
            record = outcome.unwrap_or_else(|reason| Run { unreadable: Some(reason), ..record });
            let object = record.clone().into_object(Run::ara_key(&job), &job.name);
            self.sink.send(Update::objects([object])).await;
            if ended && record.unreadable.is_none() {
                return;
            }
            sleep(self.interval).await;
        }
    }
}
