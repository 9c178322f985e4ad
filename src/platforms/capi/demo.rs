//! An invented Cluster API cluster at any moment of its install.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::platforms::integration::Demo;

const CORE: &str = "cluster.x-k8s.io/v1beta2";
const CAPO: &str = "infrastructure.cluster.x-k8s.io/v1beta1";
const VERSION: &str = "v1.34.1";
const WORKERS: usize = 2;

const QUOTA: &str = "Failed to reconcile security groups: Expected HTTP response code [201 202] when accessing \
    [POST https://cloud.example:9696/v2.0/security-group-rules], but got 409 instead: {\"NeutronError\": \
    {\"type\": \"OverQuota\", \"message\": \"Quota exceeded for resources: ['security_group_rule'].\"}}";
const NO_CORES: &str = "error creating Openstack instance: Expected HTTP response code [200 202] when accessing \
    [POST https://cloud.example:8774/v2.1/servers], but got 403 instead: {\"forbidden\": {\"code\": 403, \
    \"message\": \"Quota exceeded for cores: Requested 4, but already used 30 of 32 cores\"}}";
const NO_IMAGE: &str = "no images were found with the given image filter: name=ubuntu-noble-kube-v1.34.1";
const NO_CREDENTIAL: &str = "providerClient authentication err: Expected HTTP response code [201 202] when accessing \
    [POST https://cloud.example:5000/v3/auth/tokens], but got 404 instead: Could not find Application Credential";
const NO_CNI: &str = "* Node.Ready: container runtime network not ready: NetworkReady=false \
    reason:NetworkPluginNotReady message:Network plugin returns error: cni plugin not initialized";
const DELETED: &str = "The server was unexpectedly deleted";

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    SecurityGroupQuota,
    CoreQuota,
    BadCredentials,
    ImageMissing,
    NoCni,
    ServerDeleted(Timestamp),
}

pub struct Cluster {
    pub namespace: &'static str,
    pub name: &'static str,
    pub created: Timestamp,
    /// The seconds that a stage takes.
    pub pace: i64,
    pub fault: Fault,
}

fn condition(name: &str, holds: bool, reason: &str, message: &str, since: Timestamp) -> Value {
    let status = if holds { "True" } else { "False" };
    json!({"type": name, "status": status, "reason": reason, "message": message, "lastTransitionTime": since})
}

impl Cluster {
    pub fn new(namespace: &'static str, name: &'static str, created: Timestamp) -> Self {
        Self { namespace, name, created, pace: 110 + 13 * name.len() as i64, fault: Fault::None }
    }

    pub fn with(self, fault: Fault) -> Self {
        Self { fault, ..self }
    }

    /// When `stages` stages were done.
    fn after(&self, stages: i64) -> Timestamp {
        self.created + SignedDuration::from_secs(self.pace * stages)
    }

    fn stages_done(&self, now: Timestamp) -> i64 {
        let limit = match self.fault {
            Fault::SecurityGroupQuota | Fault::BadCredentials => 0,
            Fault::ImageMissing => 1,
            Fault::NoCni => 2,
            Fault::CoreQuota => 3,
            Fault::None | Fault::ServerDeleted(_) => 5,
        };
        (now.duration_since(self.created).as_secs() / self.pace).min(limit)
    }

    /// A condition that turns True when `stages` stages are done.
    fn milestone(&self, name: &str, stages: i64, done: i64) -> Value {
        match done >= stages {
            true => condition(name, true, name, "", self.after(stages)),
            false => condition(name, false, &format!("Not{name}"), "", self.created),
        }
    }

    fn object(&self, api_version: &str, kind: &str, suffix: &str, spec: Value, status: Value) -> Value {
        json!({"apiVersion": api_version, "kind": kind, "spec": spec, "status": status, "metadata": {
            "namespace": self.namespace, "name": format!("{}{suffix}", self.name), "creationTimestamp": self.created,
            "uid": format!("{}{suffix}-{}", self.name, self.created.as_second()),
            "labels": {"cluster.x-k8s.io/cluster-name": self.name}}})
    }

    fn lost_at(&self) -> Option<Timestamp> {
        if let Fault::ServerDeleted(at) = self.fault { Some(at) } else { None }
    }

    pub fn documents(&self, now: Timestamp) -> Vec<Value> {
        let done = self.stages_done(now);
        let mut documents = vec![self.cluster(done), self.infrastructure(done)];
        let pool = |wanted: usize, ready: usize, stages| json!({"replicas": wanted, "readyReplicas": ready, "conditions": [self.milestone("Available", stages, done)]});
        let workers = if done >= 4 { WORKERS - usize::from(self.lost_at().is_some()) } else { 0 };
        let shape =
            json!({"template": {"spec": {"flavor": "general.medium", "rootVolume": {"sizeGiB": 50}}}});
        documents.push(self.object(CAPO, "OpenStackMachineTemplate", "", shape, Value::Null));
        let template =
            json!({"spec": {"infrastructureRef": {"kind": "OpenStackMachineTemplate", "name": self.name}}});
        let plane = json!({"replicas": 1, "version": VERSION, "machineTemplate": template});
        let group = "controlplane.cluster.x-k8s.io/v1beta2";
        documents.push(self.object(
            group,
            "KubeadmControlPlane",
            "-control-plane",
            plane,
            pool(1, usize::from(done >= 3), 2),
        ));
        let spec = json!({"clusterName": self.name, "replicas": WORKERS, "template": template});
        documents.push(self.object(CORE, "MachineDeployment", "-md-0", spec, pool(WORKERS, workers, 4)));
        let machines = match done {
            0 => 0,
            1 => 1,
            _ => 1 + WORKERS,
        };
        documents.extend((0..machines).flat_map(|index| self.machine(index, done)));
        for (release, namespace, stages) in
            [("cni-calico", "tigera-operator", 3), ("monitoring", "monitoring-system", 5)]
        {
            let phase = match done {
                _ if done >= stages => "Deployed",
                2.. => "Installing",
                _ => "Pending",
            };
            let spec =
                json!({"clusterName": self.name, "releaseName": release, "targetNamespace": namespace});
            documents.push(self.object(
                "addons.stackhpc.com/v1alpha1",
                "HelmRelease",
                &format!("-{release}"),
                spec,
                json!({"phase": phase}),
            ));
        }
        documents.push(self.object(
            CORE,
            "MachineHealthCheck",
            "",
            json!({"clusterName": self.name}),
            Value::Null,
        ));
        let running = json!({"availableReplicas": u8::from(done >= 2)});
        documents.push(self.object("apps/v1", "Deployment", "-autoscaler", json!({"replicas": 1}), running));
        documents
    }

    fn cluster(&self, done: i64) -> Value {
        let available = match self.lost_at() {
            Some(at) => condition("Available", false, "NotAvailable", "", at),
            None => self.milestone("Available", 4, done),
        };
        let conditions = [
            available,
            self.milestone("InfrastructureReady", 1, done),
            self.milestone("ControlPlaneInitialized", 2, done),
            self.milestone("RemoteConnectionProbe", 2, done),
        ];
        let spec = json!({"infrastructureRef": {"kind": "OpenStackCluster", "name": self.name},
                          "controlPlaneRef": {"kind": "KubeadmControlPlane", "name": format!("{}-control-plane", self.name)}});
        let flags = json!({"infrastructureProvisioned": done >= 1, "controlPlaneInitialized": done >= 2});
        self.object(CORE, "Cluster", "", spec, json!({"conditions": conditions, "initialization": flags}))
    }

    fn infrastructure(&self, done: i64) -> Value {
        let ready = match self.fault {
            Fault::SecurityGroupQuota => condition("Ready", false, "OpenStackError", QUOTA, self.created),
            _ => self.milestone("Ready", 1, done),
        };
        let status = match self.fault {
            Fault::BadCredentials => Value::Null,
            _ => json!({"conditions": [ready], "externalNetwork": {}, "router": {},
                        "network": {"id": "demo", "subnets": [{"cidr": "192.168.3.0/24"}]}}),
        };
        let spec = json!({"identityRef": {"name": format!("{}-cloud-credentials", self.name)},
                          "managedSubnets": [{"cidr": "192.168.3.0/24"}], "managedSecurityGroups": {}});
        self.object(CAPO, "OpenStackCluster", "", spec, status)
    }

    fn machine_suffix(index: usize) -> &'static str {
        ["-control-plane-x7k2p", "-md-0-9fvqd-b4tzn", "-md-0-9fvqd-w8rjc"][index]
    }

    /// The first is the control plane's.
    fn machine(&self, index: usize, done: i64) -> [Value; 3] {
        let suffix = Self::machine_suffix(index);
        let name = format!("{}{suffix}", self.name);
        let refused = self.fault == Fault::CoreQuota && index > 0;
        let (booted, ready_after) =
            (self.fault != Fault::ImageMissing && !refused, if index == 0 { 3 } else { 4 });
        let lost = self.lost_at().filter(|_| index == WORKERS);
        let node = match lost {
            Some(at) => condition("NodeReady", false, "NodeDeleted", "The Node has been deleted", at),
            None if self.fault == Fault::NoCni => {
                condition("NodeReady", false, "NodeNotReady", NO_CNI, self.after(2))
            }
            None => self.milestone("NodeReady", ready_after, done),
        };
        let joined = done >= ready_after || self.fault == Fault::NoCni;
        let status = json!({"conditions": [node], "initialization": {"infrastructureProvisioned": booted},
                            "nodeRef": joined.then(|| json!({"name": name})), "lastUpdated": self.after(2)});
        let spec = json!({"clusterName": self.name, "infrastructureRef": {"kind": "OpenStackMachine", "name": name}});
        let mut machine = self.object(CORE, "Machine", suffix, spec, status);
        let (label, value) = match index {
            0 => ("cluster.x-k8s.io/control-plane", String::new()),
            _ => ("cluster.x-k8s.io/deployment-name", format!("{}-md-0", self.name)),
        };
        machine["metadata"]["labels"][label] = value.into();

        let id =
            booted.then(|| format!("5e7f1c0a-42d1-4c8e-9b3a-{:012x}", self.name.len() * 0x1f3a_77c1 + index));
        let gone: Vec<_> = lost
            .map(|at| condition("InstanceReady", false, "InstanceNotFound", DELETED, at))
            .into_iter()
            .collect();
        let refusal = condition("InstanceReady", false, "InstanceCreateFailed", NO_CORES, self.after(3));
        let server = match refused {
            true => json!({"instanceState": "ERROR", "conditions": [refusal]}),
            false => json!({"ready": booted, "instanceID": id, "conditions": gone}),
        };
        [
            machine,
            self.object(CAPO, "OpenStackMachine", suffix, json!({}), json!({"ready": booted})),
            self.object(
                "infrastructure.cluster.x-k8s.io/v1alpha1",
                "OpenStackServer",
                suffix,
                json!({}),
                server,
            ),
        ]
    }

    /// CAPO's log, for the faults that show nowhere else: the first attempt and the latest.
    pub fn log(&self, now: Timestamp) -> String {
        let (kind, suffix, error, first) = match self.fault {
            Fault::BadCredentials => ("OpenStackCluster", "", NO_CREDENTIAL, self.created),
            Fault::ImageMissing => ("OpenStackServer", Self::machine_suffix(0), NO_IMAGE, self.after(1)),
            _ => return String::new(),
        };
        let line = |at: Timestamp| {
            let object = format!(
                "controllerKind={kind:?} namespace={:?} name=\"{}{suffix}\"",
                self.namespace, self.name
            );
            format!(
                "{} 1 controller.go:353] \"Reconciler error\" err={error:?} {object}\n",
                at.strftime("E%m%d %H:%M:%S.000000")
            )
        };
        line(first) + &line(now)
    }
}

/// The moving clusters are made again after this many seconds.
const LAP: i64 = 150;

fn fleet(began: Timestamp, now: Timestamp) -> Vec<Cluster> {
    let minutes_ago = |minutes| began - SignedDuration::from_mins(minutes);
    let old =
        |namespace, name, minutes, fault| Cluster::new(namespace, name, minutes_ago(minutes)).with(fault);
    let moving = |namespace, name, head_start: i64| {
        let age = (now.as_second() - began.as_second() + head_start).rem_euclid(LAP);
        Cluster { pace: 20, ..Cluster::new(namespace, name, now - SignedDuration::from_secs(age)) }
    };
    vec![
        old("genomics", "sequencer", 47, Fault::SecurityGroupQuota),
        old("climate", "forecast", 26, Fault::ImageMissing),
        old("teaching", "course-101", 12, Fault::BadCredentials),
        old("imaging", "scans", 95, Fault::NoCni),
        old("physics", "lattice", 9 * 24 * 60, Fault::ServerDeleted(minutes_ago(21))),
        old("genomics", "archive", 30 * 24 * 60, Fault::None),
        old("climate", "ocean", 3 * 24 * 60, Fault::None),
        old("physics", "detector", 5 * 60, Fault::None),
        moving("teaching", "workshop", 10),
        moving("imaging", "trial", 70),
    ]
}

pub fn add(demo: &mut Demo) {
    add_clusters(demo, &fleet(demo.began, demo.now));
}

/// Adds their objects, and what CAPO has logged about them.
pub fn add_clusters(demo: &mut Demo, clusters: &[Cluster]) {
    let mut log = String::new();
    for cluster in clusters {
        demo.files.document("demo", cluster.documents(demo.now).into(), None);
        log += &cluster.log(demo.now);
    }
    demo.files.add("capo-controller-manager.log", &log);
}
