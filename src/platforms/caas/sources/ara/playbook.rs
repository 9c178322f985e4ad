//! From a Job's name to its newest playbook, that playbook's last task, and the failure that ended it.

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::client::{Client, Error};
use crate::core::facts::Str;
use crate::platforms::caas::facts::job::pod_prefix;
use crate::platforms::caas::facts::task::{self, TaskFailure, TaskResult};
use crate::platforms::caas::facts::{Run, happened_since};

const PAGE_SIZE: usize = 20;
const MAX_PAGES: usize = 10;
/// How far the clock of a node may be behind that of the API server.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(1);

/// One page of a list. Its link `next` can be wrong behind a proxy, so offsets are counted here.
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

/// The result of one task on one host, as a list gives it.
#[derive(Deserialize)]
struct ResultSummary {
    id: u64,
    status: Str,
    task: u64,
    host: u64,
}

#[derive(Deserialize)]
struct ResultDetail {
    content: Option<TaskResult>,
}

impl Task {
    /// The task's name as the job's log gives it. ARA puts the role in front.
    fn bare_name(&self) -> Str {
        let role_and_name = self.name.split_once(" : ").filter(|(role, _)| !role.contains(' '));
        task::bounded_name(role_and_name.map_or(&self.name, |(_, name)| name))
    }
}

pub async fn probe(client: &Client) -> Result<(), String> {
    client.get::<Page<IgnoredAny>>("playbooks?limit=1").await?;
    Ok(())
}

/// The first items of a list that match, up to `limit` of them.
async fn select<T: DeserializeOwned>(
    client: &Client,
    query: &str,
    limit: usize,
    matches: impl Fn(&T) -> bool,
) -> Result<Vec<T>, Error> {
    let (mut found, mut offset) = (Vec::new(), 0);
    for _ in 0..MAX_PAGES {
        let page: Page<T> = client.get(&format!("{query}&limit={PAGE_SIZE}&offset={offset}")).await?;
        offset += page.results.len();
        let is_last_page = page.results.is_empty() || offset >= page.count;
        found.extend(page.results.into_iter().filter(&matches));
        if is_last_page || found.len() >= limit {
            break;
        }
    }
    found.truncate(limit);
    Ok(found)
}

/// The newest playbook of a Job. If ARA has none, the run is empty.
pub async fn newest(client: &Client, job: &str, job_created: Option<Timestamp>) -> Result<Run, String> {
    let prefix = pod_prefix(job);
    let earliest = job_created.and_then(|created| created.checked_sub(CLOCK_SKEW).ok());
    // ARA's filter matches any part of a name, in any letter case, so each playbook is checked again.
    let is_of_job = |playbook: &Playbook| {
        let ran_in_its_pod = playbook.controller.as_ref().is_some_and(|name| name.starts_with(&prefix));
        ran_in_its_pod && happened_since(playbook.started, earliest)
    };
    let name: String = url::form_urlencoded::byte_serialize(prefix.as_bytes()).collect();
    let query = format!("playbooks?controller={name}&order=-started");
    let Some(playbook) = select(client, &query, 1, is_of_job).await?.pop() else { return Ok(Run::default()) };

    let tasks: Page<Task> =
        client.get(&format!("tasks?playbook={}&order=-started&limit=1", playbook.id)).await?;
    let failure = if playbook.status == "failed" { fatal_failure(client, playbook.id).await? } else { None };
    let host_name = playbook.controller.unwrap_or_default();
    Ok(Run {
        pod: host_name.split('.').next().unwrap_or_default().into(),
        has_playbook: true,
        started: playbook.started,
        task: tasks.results.first().map(Task::bare_name),
        failure,
        // A playbook whose pod was killed stays `running`, or becomes `expired`.
        has_recap: matches!(playbook.status.as_str(), "failed" | "completed"),
        link: Some(client.link(playbook.id)),
        ..Run::default()
    })
}

/// The failure that ended a playbook. ARA lists rescued failures too, so it is the last on a host that failed.
async fn fatal_failure(client: &Client, playbook: u64) -> Result<Option<TaskFailure>, Error> {
    let has_failed = |host: &Host| host.failed > 0 || host.unreachable > 0;
    let failed_hosts =
        select(client, &format!("hosts?playbook={playbook}&order=id"), usize::MAX, has_failed).await?;
    let host_of = |result: &ResultSummary| failed_hosts.iter().find(|host| host.id == result.host);
    let query = format!(
        "results?playbook={playbook}&status=failed&status=unreachable&ignore_errors=false&order=-started"
    );
    let Some(result) = select(client, &query, 1, |result| host_of(result).is_some()).await?.pop() else {
        return Ok(None);
    };
    let message = match client.get::<ResultDetail>(&format!("results/{}", result.id)).await {
        Err(Error::TooLarge) => String::new(),
        other => other?.content.unwrap_or_default().message(),
    };
    let tasks = format!("tasks?playbook={playbook}&order=-started");
    let task = select(client, &tasks, 1, |task: &Task| task.id == result.task).await?.pop();
    Ok(Some(TaskFailure {
        task: task.as_ref().map(Task::bare_name).unwrap_or_default(),
        host: host_of(&result).map(|host| task::bounded_name(&host.name)).unwrap_or_default(),
        message,
        unreachable: result.status == "unreachable",
    }))
}
