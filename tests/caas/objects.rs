//! What the CaaS operator, Kubernetes and ansible-runner would write. Times are minutes before the present.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::kubelet::NODE;

pub const GROUP: &str = "caas.azimuth.stackhpc.com";
pub const LEASE_GROUP: &str = "scheduling.azimuth.stackhpc.com";
pub const NAMESPACE: &str = "az-physics";
pub const OPERATOR: &str = "azimuth-caas-operator";
pub const JOB: &str = "desk-create-b7k2q";
pub const POD: &str = "desk-create-b7k2q-x4m9z";
pub const SECOND_POD: &str = "desk-create-b7k2q-c8r5w";
pub const TERRAFORM: &str = "Provision infrastructure using Terraform";
pub const NO_CORES: &str = "Quota exceeded for cores: Requested 8, but already used 30 of 32 cores";

pub fn ago(minutes: i64) -> String {
    format!("{:.0}", Timestamp::now() - SignedDuration::from_mins(minutes))
}

pub trait Edit {
    /// Sets the field at a path such as `spec/paused`.
    fn with(self, path: &str, value: impl Into<Value>) -> Value;
}

impl Edit for Value {
    fn with(mut self, path: &str, value: impl Into<Value>) -> Value {
        *path.split('/').fold(&mut self, |parent, key| &mut parent[key]) = value.into();
        self
    }
}

fn object(version: &str, kind: &str, name: &str, age: i64) -> Value {
    json!({"apiVersion": version, "kind": kind,
           "metadata": {"namespace": NAMESPACE, "name": name, "creationTimestamp": ago(age)}})
}

/// An empty phase is none.
pub fn cluster(name: &str, age: i64, phase: &str) -> Value {
    let spec = json!({"clusterTypeName": "workstation", "cloudCredentialsSecretName": "desk-credential"});
    let cluster = object(&format!("{GROUP}/v1alpha1"), "Cluster", name, age).with("spec", spec);
    if phase.is_empty() { cluster } else { cluster.with("status/phase", phase) }
}

pub fn handling(cluster: Value, handler: &str, age: i64, message: &str) -> Value {
    let record = json!({"started": ago(age), "message": message}).to_string();
    cluster.with("metadata/annotations", json!({format!("kopf.zalando.org/cluster_{handler}"): record}))
}

pub fn lease(phase: &str) -> Value {
    object(&format!("{LEASE_GROUP}/v1alpha1"), "Lease", "caas-desk", 60).with("status/phase", phase)
}

#[derive(Clone, Copy)]
pub enum JobIs {
    WithoutPod,
    Running,
    Retrying,
    Complete,
    Failed,
    TimedOut,
}

fn pod_spec() -> Value {
    let container = |name| json!({"name": name, "image": "runner"});
    json!({"restartPolicy": "Never", "initContainers": [container("clone")], "containers": [container("run")]})
}

/// Its name gives its cluster and its action.
pub fn job(name: &str, age: i64, state: JobIs) -> Value {
    let [_, action, cluster] = name.rsplitn(3, '-').collect::<Vec<_>>()[..] else { panic!("{name}") };
    let ended = ago((age - 20).max(0));
    let conditions = |types: [&str; 2], reason: &str| {
        types.map(|it| json!({"type": it, "status": "True", "reason": reason, "lastTransitionTime": ended}))
    };
    let failed = |reason| json!({"failed": 2, "conditions": conditions(["FailureTarget", "Failed"], reason)});
    let status = match state {
        JobIs::WithoutPod => json!({}),
        JobIs::Running => json!({"active": 1}),
        JobIs::Retrying => json!({"active": 1, "failed": 1}),
        JobIs::Complete => json!({"succeeded": 1, "failed": 1, "completionTime": ended,
            "conditions": conditions(["SuccessCriteriaMet", "Complete"], "CompletionsReached")}),
        JobIs::Failed => failed("BackoffLimitExceeded"),
        JobIs::TimedOut => failed("DeadlineExceeded"),
    };
    object("batch/v1", "Job", name, age)
        .with("metadata/labels", json!({"azimuth-caas-cluster": cluster, "azimuth-caas-action": action}))
        .with("spec", json!({"activeDeadlineSeconds": 1200, "template": {"spec": pod_spec()}}))
        .with("status", status.with("startTime", ago(age)))
}

#[derive(Clone, Copy)]
pub enum PodIs {
    Unschedulable,
    /// Why its first container waits.
    Waiting(&'static str),
    CloneFailed,
    Running,
    /// The exit code of `run`.
    Ended(i64),
}

pub fn pod(name: &str, age: i64, state: PodIs) -> Value {
    let at = ago(age);
    let waiting = |reason| json!({"waiting": {"reason": reason}});
    let ended = |code| json!({"terminated": {"exitCode": code, "startedAt": at, "finishedAt": at}});
    let (phase, clone, run) = match state {
        PodIs::Unschedulable => ("Pending", waiting("PodInitializing"), waiting("PodInitializing")),
        PodIs::Waiting(reason) => ("Pending", waiting(reason), waiting("PodInitializing")),
        PodIs::CloneFailed => ("Failed", ended(1), waiting("PodInitializing")),
        PodIs::Running => ("Running", ended(0), json!({"running": {"startedAt": at}})),
        PodIs::Ended(code) => (if code == 0 { "Succeeded" } else { "Failed" }, ended(0), ended(code)),
    };
    let status = |name, state| json!([{"name": name, "state": state, "image": "runner", "imageID": "", "ready": false, "restartCount": 0}]);
    let has_node = !matches!(state, PodIs::Unschedulable);
    let scheduled = json!({"type": "PodScheduled", "lastTransitionTime": at});
    let scheduled = match has_node {
        true => scheduled.with("status", "True"),
        false => scheduled.with("status", "False").with("message", "0/3 nodes are available"),
    };
    object("v1", "Pod", name, age)
        .with("metadata/labels", json!({"job-name": name.rsplit_once('-').unwrap().0}))
        .with("spec", if has_node { pod_spec().with("nodeName", NODE) } else { pod_spec() })
        .with("status", json!({"phase": phase, "conditions": [scheduled]}))
        .with("status/initContainerStatuses", status("clone", clone))
        .with("status/containerStatuses", status("run", run))
}

/// About a Job or a pod, as the name shows.
pub fn event(about: &str, age: i64, reason: &str, message: &str) -> Value {
    let (version, kind) = if about == JOB { ("batch/v1", "Job") } else { ("v1", "Pod") };
    object("v1", "Event", &format!("{about}.{}", reason.to_lowercase()), age)
        .with(
            "involvedObject",
            json!({"apiVersion": version, "kind": kind, "namespace": NAMESPACE, "name": about}),
        )
        .with("type", if reason.starts_with("Failed") { "Warning" } else { "Normal" })
        .with("reason", reason)
        .with("message", message)
}

pub fn deployment(name: &str, available: u32) -> Value {
    let labels = json!({"app.kubernetes.io/name": name});
    let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "operator", "image": "it"}]}});
    object("apps/v1", "Deployment", name, 600)
        .with("metadata/namespace", "azimuth")
        .with("spec", json!({"replicas": 1, "selector": {"matchLabels": labels}, "template": template}))
        .with("status", json!({"replicas": 1, "readyReplicas": available, "availableReplicas": available}))
}

pub const GALAXY: &str = "+ ansible-galaxy install -r /runner/project/requirements.yml\n";

/// The log of the container `run`.
pub struct Log {
    pub text: String,
    task: String,
    began: String,
}

impl Log {
    pub fn began(age: i64) -> Self {
        let text = format!("{GALAXY}+ ansible-runner run /runner -j\n");
        Self { text, task: String::new(), began: ago(age).replace('Z', "") }.event(
            "playbook_on_start",
            "",
            json!({}),
        )
    }

    /// As ansible-runner does, this puts `stdout` before the rest.
    pub fn event(mut self, event: &str, stdout: &str, data: Value) -> Self {
        let rest = json!({"event": event, "created": self.began, "event_data": data}).to_string();
        self.text += &format!("{{\"stdout\": {}, {}\n", json!(stdout), &rest[1..]);
        self
    }

    pub fn task(mut self, name: &str) -> Self {
        self.task = name.to_owned();
        self.event("playbook_on_task_start", "", json!({"task": name}))
    }

    pub fn result(self, event: &str, host: &str, ignored: Option<bool>, res: Value) -> Self {
        let data = json!({"task": self.task, "host": host, "res": res, "ignore_errors": ignored});
        self.event(event, &format!("fatal: [{host}]: FAILED! => {res}"), data)
    }

    pub fn fails(self, message: &str) -> Self {
        self.result("runner_on_failed", "localhost", None, json!({"msg": message}))
    }

    pub fn loses(self, host: &str) -> Self {
        self.event("playbook_on_stats", "", json!({"failures": {host: 1}, "dark": {}}))
    }
}
