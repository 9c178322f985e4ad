//! Invented Azimuth appliances: two that have failed, one that is stuck, one that is ready and one that moves.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::clients::files::Loader;

const TASKS: [&str; 4] = [
    "Find the project's network",
    "Provision infrastructure using Terraform",
    "Wait for the server to accept SSH",
    "Wait for the desktop to become available",
];
/// Seconds from the making of a Cluster to its container `run`, and to its playbook.
const RUN_STARTS: i64 = 15;
const PLAY_STARTS: i64 = 30;
const TASK_LENGTH: i64 = 25;
const LAP: i64 = 180;

const NO_CORES: &str = r#"Error: Error creating OpenStack server: Expected HTTP response code [200 202] when accessing [POST https://nova.cloud.example/v2.1/servers], but got 403 instead: {"forbidden": {"code": 403, "message": "Quota exceeded for cores: Requested 16, but already used 58 of 64 cores"}}"#;
const NO_DESKTOP: &str = "Status code was 404 and not [200]: HTTP Error 404: Not Found";
const NO_NODE: &str = "0/3 nodes are available: 3 Insufficient memory.";

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Succeeds,
    Unschedulable,
    /// The index of the task, and its message.
    Fails(usize, &'static str),
}

struct Appliance {
    namespace: &'static str,
    name: &'static str,
    kind: &'static str,
    created: Timestamp,
    age: i64,
    fate: Fate,
}

pub fn add(loader: &mut Loader, began: Timestamp, now: Timestamp) {
    let elapsed = now.as_second() - began.as_second();
    let fleet = [
        ("imaging", "batch", "slurm", elapsed + 31 * 60, Fate::Fails(1, NO_CORES)),
        ("climate", "plots", "workstation", elapsed + 18 * 60, Fate::Fails(3, NO_DESKTOP)),
        ("physics", "notebook", "jupyter", elapsed + 9 * 60, Fate::Unschedulable),
        ("genomics", "desktop", "workstation", elapsed + 26 * 3600, Fate::Succeeds),
        ("teaching", "lab-desk", "workstation", (elapsed + 40).rem_euclid(LAP), Fate::Succeeds),
    ];
    for (namespace, name, kind, age, fate) in fleet {
        let appliance =
            Appliance { namespace, name, kind, created: now - SignedDuration::from_secs(age), age, fate };
        loader.document("demo", json!([appliance.cluster(), appliance.job(), appliance.pod()]), None);
        loader.add(&format!("{}.run.log", appliance.pod_name()), &appliance.log());
    }
}

impl Appliance {
    fn at(&self, seconds: i64) -> Timestamp {
        self.created + SignedDuration::from_secs(seconds)
    }

    fn task_count(&self) -> usize {
        if let Fate::Fails(task, _) = self.fate { task + 1 } else { TASKS.len() }
    }

    /// When its pod ended, if it has, and whether it succeeded.
    fn end(&self) -> Option<(Timestamp, bool)> {
        let length = PLAY_STARTS + TASK_LENGTH * self.task_count() as i64;
        (self.fate != Fate::Unschedulable && self.age >= length)
            .then(|| (self.at(length), self.fate == Fate::Succeeds))
    }

    fn job_name(&self) -> String {
        format!("{}-create-b7k2q", self.name)
    }

    fn pod_name(&self) -> String {
        format!("{}-x4m9z", self.job_name())
    }

    fn metadata(&self, name: &str, labels: Value) -> Value {
        json!({"namespace": self.namespace, "name": name, "labels": labels, "creationTimestamp": self.created,
               "uid": format!("{name}-{}", self.created.as_second())})
    }

    fn cluster(&self) -> Value {
        let phase =
            self.end().map_or("Creating", |(_, succeeded)| if succeeded { "Ready" } else { "Failed" });
        json!({"apiVersion": "caas.azimuth.stackhpc.com/v1alpha1", "kind": "Cluster",
            "metadata": self.metadata(self.name, json!({})),
            "spec": {"clusterTypeName": self.kind, "cloudCredentialsSecretName": format!("{}-caas-credential", self.name)},
            "status": {"phase": phase, "clusterTypeSpec": {"gitVersion": "0.14.2"}}})
    }

    fn job(&self) -> Value {
        let status = match self.end() {
            None => json!({"active": 1}),
            Some((at, true)) => {
                json!({"succeeded": 1, "conditions": [{"type": "Complete", "status": "True", "lastTransitionTime": at}]})
            }
            Some((at, false)) => {
                json!({"failed": 1, "conditions": [{"type": "Failed", "status": "True", "lastTransitionTime": at,
                "reason": "BackoffLimitExceeded", "message": "Job has reached the specified backoff limit"}]})
            }
        };
        let labels = json!({"azimuth-caas-cluster": self.name, "azimuth-caas-action": "create"});
        let limit = if self.fate == Fate::Unschedulable { 86_400 } else { 1200 };
        json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": self.metadata(&self.job_name(), labels),
               "spec": {"activeDeadlineSeconds": limit}, "status": status})
    }

    fn pod(&self) -> Value {
        let started = self.at(RUN_STARTS);
        let state = match self.end() {
            Some((at, succeeded)) => {
                json!({"terminated": {"exitCode": if succeeded { 0 } else { 2 }, "startedAt": started, "finishedAt": at}})
            }
            None if self.age >= RUN_STARTS => json!({"running": {"startedAt": started}}),
            None => json!({"waiting": {"reason": "PodInitializing"}}),
        };
        let status = match self.fate {
            Fate::Unschedulable => json!({"conditions": [{"type": "PodScheduled", "status": "False",
                "reason": "Unschedulable", "message": NO_NODE, "lastTransitionTime": self.created}]}),
            _ => json!({"containerStatuses": [{"name": "run", "state": state}],
                "conditions": [{"type": "PodScheduled", "status": "True", "lastTransitionTime": self.at(self.age.min(2))}]}),
        };
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": self.metadata(&self.pod_name(), json!({"job-name": self.job_name()})),
               "spec": {"containers": [{"name": "run"}]}, "status": status})
    }

    fn log(&self) -> String {
        let start = |(index, task): (usize, &&str)| {
            let offset = PLAY_STARTS + TASK_LENGTH * index as i64;
            (self.fate != Fate::Unschedulable && self.age >= offset)
                .then(|| json!({"event": "playbook_on_task_start", "created": self.at(offset), "event_data": {"task": task}}))
        };
        let mut events: Vec<_> = TASKS[..self.task_count()].iter().enumerate().filter_map(start).collect();
        if let Fate::Fails(task, message) = self.fate {
            let failure = json!({"task": TASKS[task], "host": "localhost", "res": {"msg": message}});
            events.push(json!({"event": "runner_on_failed", "event_data": failure}));
            events.push(json!({"event": "playbook_on_stats", "event_data": {"failures": {"localhost": 1}}}));
        }
        let trace = "+ ansible-galaxy install -r /runner/project/requirements.yml\n".to_owned();
        events.iter().fold(trace, |log, event| format!("{log}{event}\n"))
    }
}
