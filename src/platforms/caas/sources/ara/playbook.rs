//! From a Job's name to its newest playbook, that playbook's last task, and the failure that ended it.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::client::{Client, Error};
use crate::core::facts::Str;
use crate::platforms::caas::facts::Run;
use crate::platforms::caas::facts::job::pod_prefix;
use crate::platforms::caas::facts::task::{self, Failure, TaskResult};

const PAGE_SIZE: usize = 20;
const MAX_PAGES: usize = 10;
/// Between the clocks of a node and the API server.
const SKEW: SignedDuration = SignedDuration::from_mins(1);

/// Its `next` can be wrong behind a proxy, so offsets are counted here.
#[derive(Deserialize)]
struct Page<T> {
    count: usize,
    results: Vec<T>,
}

#[derive(Deserialize)]
struct Playbook {
    id: u64,
    status: Str,
    /// The pod's host name, which is the only tie to a Job.
    controller: Option<Str>,
    started: Option<Timestamp>,
}

#[derive(Deserialize)]
struct Task {
    id: u64,
    name: String,
}

#[derive(Deserialize)]
struct Host {
    id: u64,
    name: String,
    failed: u64,
    unreachable: u64,
}

#[derive(Deserialize)]
struct Outcome {
    id: u64,
    status: Str,
    task: u64,
    host: u64,
}

#[derive(Deserialize)]
struct Detail {
    content: Option<TaskResult>,
}

impl Task {
    /// ARA puts the role in front, and the job's log does not.
    fn bare_name(&self) -> Str {
        let role_and_name = self.name.split_once(" : ").filter(|(role, _)| !role.contains(' '));
        task::name(role_and_name.map_or(&self.name, |(_, name)| name))
    }
}

pub async fn probe(client: &Client) -> Result<(), String> {
    client.get::<Page<IgnoredAny>>("playbooks?limit=1").await?;
    Ok(())
}

/// The items of a list that are `wanted`, up to `most`.
async fn select<T: DeserializeOwned>(
    client: &Client,
    query: &str,
    most: usize,
    wanted: impl Fn(&T) -> bool,
) -> Result<Vec<T>, Error> {
    let (mut found, mut offset) = (Vec::new(), 0);
    for _ in 0..MAX_PAGES {
        let page: Page<T> = client.get(&format!("{query}&limit={PAGE_SIZE}&offset={offset}")).await?;
        offset += page.results.len();
        let is_last = page.results.is_empty() || offset >= page.count;
        found.extend(page.results.into_iter().filter(&wanted));
        if is_last || found.len() >= most {
            break;
        }
    }
    found.truncate(most);
    Ok(found)
}

/// A run that is not `playing` says that ARA has no playbook of this Job.
pub async fn newest(client: &Client, job: &str, made: Option<Timestamp>) -> Result<Run, String> {
    let prefix = pod_prefix(job);
    let earliest = made.and_then(|made| made.checked_sub(SKEW).ok());
    // The filter takes any part of a name, in any letter case.
    let is_ours = |it: &Playbook| {
        it.controller.as_ref().is_some_and(|name| name.starts_with(&prefix)) && it.started >= earliest
    };
    let name: String = url::form_urlencoded::byte_serialize(prefix.as_bytes()).collect();
    let query = format!("playbooks?controller={name}&order=-started");
    let Some(playbook) = select(client, &query, 1, is_ours).await?.pop() else { return Ok(Run::default()) };

    let tasks: Page<Task> =
        client.get(&format!("tasks?playbook={}&order=-started&limit=1", playbook.id)).await?;
    let host_name = playbook.controller.unwrap_or_default();
    Ok(Run {
        pod: host_name.split('.').next().unwrap_or_default().into(),
        playing: true,
        began: playbook.started,
        task: tasks.results.first().map(Task::bare_name),
        failure: if playbook.status == "failed" { failure(client, playbook.id).await? } else { None },
        // A playbook whose pod was killed stays `running`, or becomes `expired`.
        recapped: matches!(playbook.status.as_str(), "failed" | "completed"),
        link: Some(client.link(playbook.id)),
        ..Run::default()
    })
}

/// Rescued failures are listed too, so it is the last one on a host that the playbook lost.
async fn failure(client: &Client, playbook: u64) -> Result<Option<Failure>, Error> {
    let is_lost = |host: &Host| host.failed > 0 || host.unreachable > 0;
    let lost = select(client, &format!("hosts?playbook={playbook}&order=id"), usize::MAX, is_lost).await?;
    let host_of = |outcome: &Outcome| lost.iter().find(|host| host.id == outcome.host);
    let query = format!(
        "results?playbook={playbook}&status=failed&status=unreachable&ignore_errors=false&order=-started"
    );
    let Some(outcome) = select(client, &query, 1, |it| host_of(it).is_some()).await?.pop() else {
        return Ok(None);
    };
    let message = match client.get::<Detail>(&format!("results/{}", outcome.id)).await {
        Err(Error::TooLarge) => String::new(),
        other => other?.content.unwrap_or_default().message(),
    };
    let tasks = format!("tasks?playbook={playbook}&order=-started");
    let task = select(client, &tasks, 1, |task: &Task| task.id == outcome.task).await?.pop();
    Ok(Some(Failure {
        task: task.as_ref().map(Task::bare_name).unwrap_or_default(),
        host: host_of(&outcome).map(|host| task::name(&host.name)).unwrap_or_default(),
        message,
        unreachable: outcome.status == "unreachable",
    }))
}
