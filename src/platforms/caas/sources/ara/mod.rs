//! ARA, which records each playbook that a CaaS Job runs. It is asked only about the Jobs that a judgement names.

mod client;
mod playbook;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::Semaphore;
use tokio::time::sleep;

use crate::clients::{Requests, Sink, Task};
use crate::core::engine::{Status, Update};
use crate::core::facts::Key;
use crate::platforms::caas::config::Ara;
use crate::platforms::caas::facts::Run;
use crate::platforms::caas::kinds;
use crate::platforms::caas::requests::PlaybookRequest;
use client::Client;

const SOURCE: &str = "ara";
const MAX_AT_ONCE: usize = 4;

struct Source {
    client: Client,
    interval: Duration,
    sink: Sink,
    permits: Semaphore,
}

/// Says that it is loading before it returns, so that the engine waits for it.
pub async fn start(config: &Ara, sink: &Sink, wants: Requests) -> Option<Task> {
    let client = Client::new(config)?;
    sink.health(SOURCE, "", Status::Loading).await;
    let permits = Semaphore::new(MAX_AT_ONCE);
    let source = Arc::new(Source { client, interval: config.interval.0, sink: sink.clone(), permits });
    Some(Task::spawn(async move {
        tokio::join!(source.probe(), source.clone().serve(wants));
    }))
}

fn key_of(job: &Key) -> Key {
    Key { kind: kinds::PLAYBOOK, ..job.clone() }
}

impl Source {
    /// A wrong address or password shows at once, not on the day of a failure.
    async fn probe(&self) {
        loop {
            let status = playbook::probe(&self.client).await.map_or_else(Status::Down, |()| Status::Up);
            self.sink.health(SOURCE, "", status).await;
            sleep(self.interval).await;
        }
    }

    async fn serve(self: Arc<Self>, mut wants: Requests) {
        let mut polls = BTreeMap::<Key, (bool, Task)>::new();
        loop {
            let requests = wants.borrow_and_update().distinct::<PlaybookRequest>();
            let wanted: BTreeMap<_, _> =
                requests.into_iter().map(|request| (request.job, (request.made, request.ended))).collect();
            let is_outdated = |job: &Key, was_ended: bool| wanted.get(job).is_none_or(|it| it.1 != was_ended);
            let outdated: Vec<_> = polls.extract_if(.., |job, poll| is_outdated(job, poll.0)).collect();
            for (job, (_, task)) in outdated {
                task.stop().await;
                if !wanted.contains_key(&job) {
                    self.sink.send(Update::Gone(key_of(&job))).await;
                }
            }
            for (job, (made, ended)) in wanted {
                let poll = || (ended, Task::spawn(self.clone().poll(job.clone(), made, ended)));
                polls.entry(job.clone()).or_insert_with(poll);
            }
            if wants.changed().await.is_err() {
                return;
            }
        }
    }

    /// The record of a Job that has ended no longer changes.
    async fn poll(self: Arc<Self>, job: Key, made: Option<Timestamp>, ended: bool) {
        let mut known = Run::default();
        loop {
            let permit = self.permits.acquire().await;
            let outcome = playbook::newest(&self.client, &job.name, made).await;
            drop(permit);
            known = outcome.unwrap_or_else(|why| Run { unreadable: Some(why), ..known });
            let object = known.clone().into_object(key_of(&job), &job.name);
            self.sink.send(Update::objects([object])).await;
            if ended && known.unreadable.is_none() {
                return;
            }
            sleep(self.interval).await;
        }
    }
}
