//! Working clusters and what befalls them, as the files that `serve --from` follows.

use std::fs;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::stagewatch::{Server, Stagewatch};

const CORE: &str = "cluster.x-k8s.io";
const DAY: i64 = 24 * 60;

fn ago(minutes: i64) -> String {
    format!("{:.0}", Timestamp::now() - SignedDuration::from_mins(minutes))
}

/// Adds or replaces the conditions whose types are the words of `names`.
fn set(object: &mut Value, names: &str, is_true: bool, minutes: i64, reason: &str, message: &str) {
    let mut list = object["status"]["conditions"].as_array().cloned().unwrap_or_default();
    for name in names.split(' ') {
        list.retain(|condition| condition["type"] != name);
        let status = if is_true { "True" } else { "False" };
        list.push(json!({"type": name, "status": status, "reason": reason, "message": message, "lastTransitionTime": ago(minutes)}));
    }
    object["status"]["conditions"] = list.into();
}

/// A cluster with three control plane Machines and seven workers.
#[derive(Clone)]
pub struct Working {
    pub cluster: Value,
    infrastructure: Value,
    /// The control plane, then the workers.
    pools: [Value; 2],
    /// Each Machine and its OpenStackMachine, the control plane's first.
    machines: Vec<[Value; 2]>,
}

impl Working {
    /// It is in a namespace of its own.
    pub fn new(name: &str) -> Self {
        let object = |group: &str, kind: &str, suffix: &str, spec: Value, status: Value| {
            let version = if kind.starts_with("OpenStack") { "v1beta1" } else { "v1beta2" };
            let metadata = json!({
                "namespace": format!("team-{name}"), "name": format!("{name}{suffix}"), "creationTimestamp": ago(DAY),
                "labels": {format!("{CORE}/cluster-name"): name},
            });
            let mut object = json!({"apiVersion": format!("{group}{CORE}/{version}"), "kind": kind, "metadata": metadata, "spec": spec, "status": status});
            set(&mut object, "Available Ready", true, DAY - 10, "Ready", "");
            object
        };
        let to = |kind: &str, suffix: &str| json!({"kind": kind, "name": format!("{name}{suffix}")});
        let done = json!({"infrastructureProvisioned": true, "controlPlaneInitialized": true});
        let pool = |group, kind, suffix, count: u32| {
            let status = json!({"replicas": count, "readyReplicas": count, "upToDateReplicas": count, "initialization": done});
            object(group, kind, suffix, json!({"replicas": count}), status)
        };
        let machine = |number: usize| {
            let suffix = format!("-{number}");
            let spec = json!({"infrastructureRef": to("OpenStackMachine", &suffix), "failureDomain": "az-1"});
            let mut machine = object(
                "",
                "Machine",
                &suffix,
                spec,
                json!({"nodeRef": {"name": suffix}, "initialization": done}),
            );
            let (label, value) = if number < 3 {
                ("control-plane", String::new())
            } else {
                ("deployment-name", format!("{name}-md"))
            };
            machine["metadata"]["labels"][format!("{CORE}/{label}")] = value.into();
            set(&mut machine, "NodeReady", true, DAY - 10, "Ready", "");
            [
                machine,
                object("infrastructure.", "OpenStackMachine", &suffix, json!({}), json!({"ready": true})),
            ]
        };
        let spec = json!({"infrastructureRef": to("OpenStackCluster", ""), "controlPlaneRef": to("KubeadmControlPlane", "-cp")});
        let mut cluster = object("", "Cluster", "", spec, json!({"initialization": done}));
        set(
            &mut cluster,
            "InfrastructureReady ControlPlaneInitialized RemoteConnectionProbe",
            true,
            DAY - 10,
            "Ready",
            "",
        );
        Self {
            cluster,
            infrastructure: object(
                "infrastructure.",
                "OpenStackCluster",
                "",
                json!({}),
                json!({"ready": true}),
            ),
            pools: [
                pool("controlplane.", "KubeadmControlPlane", "-cp", 3),
                pool("", "MachineDeployment", "-md", 7),
            ],
            machines: (0..10).map(machine).collect(),
        }
    }

    pub fn losing_a_worker(mut self, minutes: i64) -> Self {
        set(
            &mut self.machines[3][0],
            "Available Ready NodeReady",
            false,
            minutes,
            "NodeNotReady",
            "Kubelet stopped posting node status.",
        );
        self.pools[1]["status"]["readyReplicas"] = 6.into();
        self
    }

    pub fn losing_its_api(mut self, minutes: i64) -> Self {
        set(
            &mut self.cluster,
            "Available RemoteConnectionProbe",
            false,
            minutes,
            "ProbeFailed",
            "Remote connection probe failed",
        );
        self
    }

    pub fn losing_its_control_plane(mut self, minutes: i64) -> Self {
        for [machine, server] in &mut self.machines[..3] {
            set(server, "Ready", false, minutes, "InstanceDeleted", "The server was unexpectedly deleted");
            set(machine, "Available Ready NodeReady", false, minutes, "NodeNotReady", "");
        }
        self.pools[0]["status"]["readyReplicas"] = 0.into();
        self.losing_its_api(minutes)
    }

    /// As it would be had the cloud refused its network.
    pub fn refused(mut self, minutes: i64, error: &str) -> Self {
        self.machines.clear();
        for object in [&mut self.cluster, &mut self.infrastructure].into_iter().chain(&mut self.pools) {
            (object["status"], object["metadata"]["creationTimestamp"]) = (json!({}), ago(minutes).into());
        }
        set(&mut self.infrastructure, "NetworkReady", false, minutes, "NetworkCreateFailed", error);
        self
    }

    pub fn paused(mut self, minutes: i64) -> Self {
        self.cluster["spec"]["paused"] = true.into();
        set(&mut self.cluster, "Paused", true, minutes, "Paused", "");
        self
    }

    pub fn with_certificates_for(mut self, days: i64) -> Self {
        self.machines[0][0]["status"]["certificatesExpiryDate"] = ago(-days * DAY).into();
        self
    }

    fn objects(&self) -> impl Iterator<Item = &Value> {
        [&self.cluster, &self.infrastructure]
            .into_iter()
            .chain(&self.pools)
            .chain(self.machines.iter().flatten())
    }
}

pub fn as_list(clusters: &[Working]) -> String {
    let items: Vec<_> = clusters.iter().flat_map(Working::objects).collect();
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

/// Replaces the file `fleet.json`.
pub fn save(stagewatch: &Stagewatch, clusters: &[Working]) {
    fs::write(stagewatch.path("fleet.new"), as_list(clusters)).unwrap();
    fs::rename(stagewatch.path("fleet.new"), stagewatch.path("fleet.json")).unwrap();
}

pub fn serve<'a>(stagewatch: &'a Stagewatch, clusters: &[Working]) -> Server<'a> {
    save(stagewatch, clusters);
    let mut command = stagewatch.command("serve");
    command.args(["--from", "fleet.json"]);
    stagewatch.serve_with(command)
}
