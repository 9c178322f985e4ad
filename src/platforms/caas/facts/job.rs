//! The operator's Jobs, and their pods.

use std::time::Duration;

use jiff::Timestamp;
use serde::Deserialize;

use crate::core::facts::wire::{self, Wire};
use crate::core::facts::{Body, Condition, Conditions, Object, Str, bounded, head};
use crate::platforms::caas::kinds;

pub const CLUSTER_LABEL: &str = "azimuth-caas-cluster";
const ACTION_LABEL: &str = "azimuth-caas-action";
pub const JOB_LABEL: &str = "job-name";
const PREFIXED_JOB_LABEL: &str = "batch.kubernetes.io/job-name";

// The containers of a job pod, in the order in which they run.
pub const INVENTORY: &str = "inventory";
pub const CLONE: &str = "clone";
pub const RUN: &str = "run";

/// Kubernetes cuts a generated name to this length before it adds a random suffix.
pub const MAX_NAME_PREFIX: usize = 58;
pub const RANDOM_SUFFIX_LENGTH: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Update,
    Remove,
}

impl Action {
    pub fn as_str(self) -> &'static str {
        match self {
            Action::Create => "create",
            Action::Update => "update",
            Action::Remove => "remove",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub action: Action,
    /// The operator has seen the Job end, and rewritten its action label.
    pub acknowledged: bool,
    pub started: Option<Timestamp>,
    /// The limit for all of the Job's pods together.
    pub time_limit: Option<Duration>,
    /// How many of its pods are pending or running.
    pub active: u32,
    /// How many of its pods are ready.
    pub ready: u32,
    /// How many pods it has had.
    pub attempts: u32,
}

impl Body for Job {}

#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    pub has_node: bool,
    pub failed: bool,
    /// Why Kubernetes stopped the pod, such as an eviction. Empty if it did not.
    pub stop_reason: String,
    /// Init containers first, in the order in which they run.
    pub containers: Vec<Container>,
}

impl Body for Pod {}

#[derive(Clone, Debug, PartialEq)]
pub struct Container {
    pub name: Str,
    pub started: Option<Timestamp>,
    pub finished: Option<Timestamp>,
    pub running: bool,
    pub exit_code: Option<i64>,
    /// Why the container waits, or why it ended.
    pub reason: Str,
    pub message: String,
}

impl Container {
    pub fn has_started(&self) -> bool {
        self.running || self.exit_code.is_some()
    }

    pub fn has_failed(&self) -> bool {
        self.exit_code.is_some_and(|code| code != 0)
    }
}

/// What the names of a Job's pods begin with.
pub fn pod_prefix(job: &str) -> String {
    head(&format!("{job}-"), MAX_NAME_PREFIX).to_owned()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JobSpec {
    active_deadline_seconds: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JobStatus {
    start_time: Option<Timestamp>,
    active: u32,
    ready: u32,
    failed: u32,
    succeeded: u32,
    conditions: Vec<Condition>,
}

/// `None` for a Job that is not the operator's.
pub fn parse_job(json: &[u8]) -> Result<Option<Object>, String> {
    let Wire { metadata, spec, status } = wire::read::<Wire<JobSpec, JobStatus>>(json)?;
    let Some(cluster) = metadata.labels.get(CLUSTER_LABEL).cloned() else { return Ok(None) };
    let (action, acknowledged) = match metadata.labels.get(ACTION_LABEL).map(Str::as_str) {
        Some("create") => (Action::Create, false),
        Some("update") => (Action::Update, false),
        Some("complete-update") => (Action::Update, true),
        Some("remove") => (Action::Remove, false),
        Some("failed-delete-job") => (Action::Remove, true),
        _ => return Ok(None),
    };
    let body = Job {
        action,
        acknowledged,
        started: status.start_time.or(metadata.creation_timestamp),
        time_limit: spec.active_deadline_seconds.map(|seconds| Duration::from_secs(seconds.into())),
        active: status.active,
        ready: status.ready,
        attempts: status.active.saturating_add(status.failed).saturating_add(status.succeeded),
    };
    let object = metadata.into_object(kinds::JOB, Conditions::new(status.conditions), body);
    Ok(Some(Object { member_of: Some(cluster), ..object }))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodSpec {
    node_name: Str,
    containers: Vec<ContainerStatus>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodStatus {
    phase: Str,
    reason: Str,
    message: String,
    conditions: Vec<Condition>,
    init_container_statuses: Vec<ContainerStatus>,
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContainerStatus {
    name: Str,
    state: ContainerState,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContainerState {
    waiting: Option<StateDetails>,
    running: Option<StateDetails>,
    terminated: Option<StateDetails>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StateDetails {
    reason: Str,
    message: String,
    exit_code: Option<i64>,
    started_at: Option<Timestamp>,
    finished_at: Option<Timestamp>,
}

fn read_container(ContainerStatus { name, state }: ContainerStatus) -> Container {
    let running = state.running.is_some();
    // The kubelet gives a made-up end to the containers of a dead pod that it cannot find, or never started.
    let terminated = state.terminated.filter(|end| end.reason != "ContainerStatusUnknown");
    let StateDetails { reason, message, exit_code, started_at, finished_at } =
        terminated.or(state.running).or(state.waiting).unwrap_or_default();
    let message = bounded(&message);
    Container { name, started: started_at, finished: finished_at, running, exit_code, reason, message }
}

/// `None` for a pod that is not of a Job, or has no container `run`.
pub fn parse_pod(json: &[u8]) -> Result<Option<Object>, String> {
    let Wire { metadata, spec, status } = wire::read::<Wire<PodSpec, PodStatus>>(json)?;
    let job = [JOB_LABEL, PREFIXED_JOB_LABEL].iter().find_map(|label| metadata.labels.get(*label)).cloned();
    let runs_ansible =
        spec.containers.iter().chain(&status.container_statuses).any(|container| container.name == RUN);
    if job.is_none() || !runs_ansible {
        return Ok(None);
    }
    let conditions = Conditions::new(status.conditions);
    let statuses = status.init_container_statuses.into_iter().chain(status.container_statuses);
    let body = Pod {
        has_node: !spec.node_name.is_empty() || conditions.when_true("PodScheduled").is_some(),
        failed: status.phase == "Failed",
        stop_reason: match status.reason.as_str() {
            "" => bounded(&status.message),
            reason => bounded(&format!("{reason}: {}", status.message)),
        },
        containers: statuses.map(read_container).collect(),
    };
    let object = metadata.into_object(kinds::JOB_POD, conditions, body);
    Ok(Some(Object { member_of: job, ..object }))
}
