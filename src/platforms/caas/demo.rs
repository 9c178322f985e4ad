//! Invented Azimuth appliances: two that have failed, one that is stuck, one that is ready and one that moves.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::facts::phases;
use crate::clients::files::Loader;

const TASKS: [&str; 4] = [
    "Find the project's network",
    "Provision infrastructure using Terraform",
    "Wait for the server to accept SSH",
    "Wait for the desktop to become available",
];
/// Seconds from the creation of a Cluster to the start of its container `run`.
const RUN_STARTS: i64 = 15;
/// Seconds from the creation of a Cluster to the start of its playbook.
const PLAYBOOK_STARTS: i64 = 30;
const SECONDS_PER_TASK: i64 = 25;
/// The appliance that moves is created afresh after this many seconds.
const CYCLE_SECONDS: i64 = 180;

const NO_CORES: &str = r#"Error: Error creating OpenStack server: Expected HTTP response code [200 202] when accessing [POST https://nova.cloud.example/v2.1/servers], but got 403 instead: {"forbidden": {"code": 403, "message": "Quota exceeded for cores: Requested 16, but already used 58 of 64 cores"}}"#;
const NO_DESKTOP: &str = "Status code was 404 and not [200]: HTTP Error 404: Not Found";
const NO_NODE: &str = "0/3 nodes are available: 3 Insufficient memory.";

#[derive(Clone, Copy, PartialEq)]
enum Scenario {
    Succeeds,
    Unschedulable,
    /// `task` is an index into [`TASKS`].
    Fails {
        task: usize,
        message: &'static str,
    },
}

struct Appliance {
    namespace: &'static str,
    name: &'static str,
    cluster_type: &'static str,
    created: Timestamp,
    /// In seconds.
    age: i64,
    scenario: Scenario,
}

pub fn add(loader: &mut Loader, began: Timestamp, now: Timestamp) {
    let elapsed = now.as_second() - began.as_second();
    let fleet = [
        ("imaging", "batch", "slurm", elapsed + 31 * 60, Scenario::Fails { task: 1, message: NO_CORES }),
        (
            "climate",
            "plots",
            "workstation",
            elapsed + 18 * 60,
            Scenario::Fails { task: 3, message: NO_DESKTOP },
        ),
        ("physics", "notebook", "jupyter", elapsed + 9 * 60, Scenario::Unschedulable),
        ("genomics", "desktop", "workstation", elapsed + 26 * 3600, Scenario::Succeeds),
        ("teaching", "lab-desk", "workstation", (elapsed + 40).rem_euclid(CYCLE_SECONDS), Scenario::Succeeds),
    ];
    for (namespace, name, cluster_type, age, scenario) in fleet {
        let created = now - SignedDuration::from_secs(age);
        let appliance = Appliance { namespace, name, cluster_type, created, age, scenario };
        loader.document("demo", json!([appliance.cluster(), appliance.job(), appliance.pod()]), None);
        loader.add(&format!("{}.run.log", appliance.pod_name()), &appliance.log());
    }
}

impl Appliance {
    fn at(&self, seconds: i64) -> Timestamp {
        self.created + SignedDuration::from_secs(seconds)
    }

    /// The tasks that its playbook gets to.
    fn tasks(&self) -> &'static [&'static str] {
        match self.scenario {
            Scenario::Succeeds => &TASKS,
            Scenario::Unschedulable => &[],
            Scenario::Fails { task, .. } => &TASKS[..=task],
        }
    }

    fn succeeds(&self) -> bool {
        self.scenario == Scenario::Succeeds
    }

    /// When its pod ended, if it has.
    fn ended(&self) -> Option<Timestamp> {
        let length = PLAYBOOK_STARTS + SECONDS_PER_TASK * self.tasks().len() as i64;
        if self.scenario == Scenario::Unschedulable || self.age < length {
            None
        } else {
            Some(self.at(length))
        }
    }

    fn job_name(&self) -> String {
        format!("{}-create-b7k2q", self.name)
    }

    fn pod_name(&self) -> String {
        format!("{}-x4m9z", self.job_name())
    }

    fn metadata(&self, name: &str, labels: Value) -> Value {
        json!({
            "namespace": self.namespace,
            "name": name,
            "labels": labels,
            "creationTimestamp": self.created,
            "uid": format!("{name}-{}", self.created.as_second()),
        })
    }

    fn cluster(&self) -> Value {
        let phase = match self.ended() {
            None => phases::CREATING,
            Some(_) if self.succeeds() => phases::READY,
            Some(_) => phases::FAILED,
        };
        json!({
            "apiVersion": "caas.azimuth.stackhpc.com/v1alpha1",
            "kind": "Cluster",
            "metadata": self.metadata(self.name, json!({})),
            "spec": {
                "clusterTypeName": self.cluster_type,
                "cloudCredentialsSecretName": format!("{}-caas-credential", self.name),
            },
            "status": {"phase": phase, "clusterTypeSpec": {"gitVersion": "0.14.2"}},
        })
    }

    fn job(&self) -> Value {
        let status = match self.ended() {
            None => json!({"active": 1}),
            Some(ended) if self.succeeds() => json!({
                "succeeded": 1,
                "conditions": [{"type": "Complete", "status": "True", "lastTransitionTime": ended}],
            }),
            Some(ended) => json!({
                "failed": 1,
                "conditions": [{
                    "type": "Failed",
                    "status": "True",
                    "lastTransitionTime": ended,
                    "reason": "BackoffLimitExceeded",
                    "message": "Job has reached the specified backoff limit",
                }],
            }),
        };
        let labels = json!({"azimuth-caas-cluster": self.name, "azimuth-caas-action": "create"});
        let time_limit = if self.scenario == Scenario::Unschedulable { 86_400 } else { 1200 };
        json!({
            "apiVersion": "batch/v1",
            "kind": "Job",
            "metadata": self.metadata(&self.job_name(), labels),
            "spec": {"activeDeadlineSeconds": time_limit},
            "status": status,
        })
    }

    fn run_container_state(&self) -> Value {
        let started = self.at(RUN_STARTS);
        match self.ended() {
            Some(ended) => {
                let exit_code = if self.succeeds() { 0 } else { 2 };
                json!({"terminated": {"exitCode": exit_code, "startedAt": started, "finishedAt": ended}})
            }
            None if self.age >= RUN_STARTS => json!({"running": {"startedAt": started}}),
            None => json!({"waiting": {"reason": "PodInitializing"}}),
        }
    }

    fn pod(&self) -> Value {
        let status = if self.scenario == Scenario::Unschedulable {
            json!({"conditions": [{
                "type": "PodScheduled",
                "status": "False",
                "reason": "Unschedulable",
                "message": NO_NODE,
                "lastTransitionTime": self.created,
            }]})
        } else {
            let scheduled = self.at(self.age.min(2));
            json!({
                "containerStatuses": [{"name": "run", "state": self.run_container_state()}],
                "conditions": [{"type": "PodScheduled", "status": "True", "lastTransitionTime": scheduled}],
            })
        };
        json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": self.metadata(&self.pod_name(), json!({"job-name": self.job_name()})),
            "spec": {"containers": [{"name": "run"}]},
            "status": status,
        })
    }

    fn log(&self) -> String {
        let mut events = Vec::new();
        for (index, task) in self.tasks().iter().enumerate() {
            let starts = PLAYBOOK_STARTS + SECONDS_PER_TASK * index as i64;
            if self.age >= starts {
                let data = json!({"task": task});
                events.push(json!({"event": "playbook_on_task_start", "created": self.at(starts), "event_data": data}));
            }
        }
        if let Scenario::Fails { task, message } = self.scenario {
            let failure = json!({"task": TASKS[task], "host": "localhost", "res": {"msg": message}});
            events.push(json!({"event": "runner_on_failed", "event_data": failure}));
            events.push(json!({"event": "playbook_on_stats", "event_data": {"failures": {"localhost": 1}}}));
        }
        let trace = "+ ansible-galaxy install -r /runner/project/requirements.yml\n".to_owned();
        events.iter().fold(trace, |log, event| format!("{log}{event}\n"))
    }
}
