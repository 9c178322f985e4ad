//! An invented deployment, as its tools would describe it.

use std::fs;
use std::process::Command;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::process::{Finished, Process};
use crate::support::report::Report;

pub const NAME: &str = "shy-wren";
pub const CLUSTERD: &str = "snap.openstack.clusterd.service";
pub const NOVA_COMPUTE: &str = "snap.openstack-hypervisor.nova-compute.service";
pub const PASSWORD_PROMPT: &str = "please enter password for node1 on sunbeam-controller: \n\
    ERROR cannot get discharge from \"https://192.0.2.201:17070/auth\": cannot start interactive session: EOF";
pub const SERVICES: [&str; 5] = ["keystone", "glance", "neutron", "nova", "placement"];
const ON_MACHINES: [&str; 5] =
    ["sunbeam-machine", "k8s", "microceph", "cinder-volume", "openstack-hypervisor"];

pub fn moment(minutes_ago: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_mins(minutes_ago)
}

fn since(minutes_ago: i64) -> String {
    moment(minutes_ago).strftime("%F %TZ").to_string()
}

fn model(name: &str, kind: &str, cloud: &str, minutes_ago: i64) -> Value {
    let about =
        json!({"name": name, "type": kind, "cloud": cloud, "model-status": {"since": since(minutes_ago)}});
    json!({"model": about, "machines": {}, "applications": {}})
}

#[derive(Clone)]
pub struct Cloud {
    pub machines: Value,
    /// Null until bootstrap makes it.
    pub control_plane: Value,
    /// The status of node1, node2 and so on.
    pub members: Vec<&'static str>,
    pub roles: Vec<&'static str>,
    /// Each plan, and how many minutes ago it was locked.
    pub locks: Vec<(&'static str, i64)>,
    pub k8s: Value,
    pub ceph: Value,
    pub pods: Vec<Value>,
    /// Each unit, its `ActiveState` and its `UnitFileState`.
    pub services: Vec<(&'static str, &'static str, &'static str)>,
}

impl Cloud {
    /// One node, and an empty machine model.
    pub fn begun(minutes_ago: i64) -> Self {
        let enabled = json!({"enabled": true, "message": "enabled"});
        let osds = json!({"num_osds": 3, "num_up_osds": 3, "num_in_osds": 3});
        let mut cloud = Self {
            machines: model("openstack-machines", "iaas", NAME, minutes_ago),
            control_plane: Value::Null,
            members: Vec::new(),
            roles: vec!["control", "compute", "storage"],
            locks: Vec::new(),
            k8s: json!({"ready": true, "datastore": {}, "network": enabled, "load-balancer": enabled}),
            ceph: json!({"health": {"status": "HEALTH_OK", "checks": {}}, "osdmap": osds}),
            pods: Vec::new(),
            services: vec![(CLUSTERD, "active", "enabled")],
        };
        cloud.add_node(minutes_ago);
        cloud
    }

    /// All but the hypervisor.
    pub fn nearly_done(minutes_ago: i64) -> Self {
        let mut cloud = Self::begun(minutes_ago);
        for application in ["sunbeam-machine", "k8s", "microceph", "mysql", "traefik"].iter().chain(&SERVICES)
        {
            cloud.set(&format!("{application}/0"), "active", "", minutes_ago);
        }
        cloud
    }

    pub fn ready() -> Self {
        let mut cloud = Self::nearly_done(3000);
        cloud.set("openstack-hypervisor/0", "active", "", 2950);
        cloud.services.push((NOVA_COMPUTE, "active", "enabled"));
        cloud
    }

    pub fn add_node(&mut self, minutes_ago: i64) {
        let id = self.members.len();
        self.members.push("ONLINE");
        self.machines["machines"][id.to_string()] = json!({
            "hostname": format!("node{}", id + 1),
            "juju-status": {"current": "started"},
            "machine-status": {"current": "running", "since": since(minutes_ago)},
        });
    }

    pub fn drop_storage(&mut self) {
        self.roles.retain(|role| *role != "storage");
        *self.application("microceph") = json!({"application-status": {"current": "unknown"}});
    }

    pub fn application(&mut self, name: &str) -> &mut Value {
        let model = if ON_MACHINES.contains(&name) { &mut self.machines } else { &mut self.control_plane };
        &mut model["applications"][name]
    }

    /// A unit's number is also that of its machine.
    pub fn set(&mut self, unit: &str, status: &str, message: &str, minutes_ago: i64) -> &mut Value {
        let (application, number) = unit.split_once('/').unwrap();
        let mut value = json!({
            "workload-status": {"current": status, "message": message, "since": since(minutes_ago)},
            "juju-status": {"current": "idle"},
        });
        if ON_MACHINES.contains(&application) {
            value["machine"] = number.into();
        } else if self.control_plane.is_null() {
            self.control_plane = model("openstack", "caas", &format!("{NAME}-k8s"), minutes_ago);
        }
        let slot = &mut self.application(application)["units"][unit];
        *slot = value;
        slot
    }

    pub fn add_pod(&mut self, name: &str, status: Value) {
        let containers = json!([{"name": "charm"}, {"name": "api"}]);
        let metadata = json!({"name": name, "namespace": "openstack"});
        self.pods.push(json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": containers}, "status": status}));
    }

    pub fn pod_list(&self) -> String {
        json!({"apiVersion": "v1", "kind": "List", "items": self.pods}).to_string()
    }

    pub fn systemd(&self) -> String {
        let block = |(unit, state, file): &(&str, &str, &str)| {
            format!(
                "Result=exit-code\nId={unit}\nLoadState=loaded\nActiveState={state}\nUnitFileState={file}\n\n"
            )
        };
        self.services.iter().map(block).collect()
    }

    pub fn files(&self) -> Vec<(String, String)> {
        let roles: String = self.roles.iter().map(|role| format!("      {role}: ''\n")).collect();
        let member = |(id, status): (usize, &&str)| {
            format!(
                "  '{id}':\n    hostname: node{}.example.net\n    status:\n      cluster: {status}\n{roles}",
                id + 1
            )
        };
        let members: String = self.members.iter().enumerate().map(member).collect();
        let locks: String = self.locks.iter().map(|(plan, _)| format!("{plan}: locked\n")).collect();
        let control_plane = match &self.control_plane {
            Value::Null => {
                ("juju-status-openstack.stderr", "ERROR model c:node1/openstack not found".to_owned())
            }
            model => ("juju-status-openstack.json", model.to_string()),
        };
        let files = [
            ("juju-status-openstack-machines.json", self.machines.to_string()),
            control_plane,
            ("sunbeam-cluster.yaml", format!("openstack-machines:\n{members}")),
            ("sunbeam-plans.yaml", format!("demo-setup: unlocked\n{locks}")),
            ("k8s-status.json", self.k8s.to_string()),
            ("ceph-status.json", self.ceph.to_string()),
            ("pods.json", self.pod_list()),
            ("systemd-units.txt", self.systemd()),
        ];
        files.map(|(name, text)| (name.to_owned(), text)).into()
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        Report::parse(&explain_files(&self.files(), "json").stdout)
    }

    #[track_caller]
    pub fn verdict(&self) -> String {
        self.report().verdict(NAME)
    }

    #[track_caller]
    pub fn cause(&self) -> Value {
        self.report().subject(NAME)["cause"].clone()
    }
}

fn explain(files: &[(String, String)], from: &str, input: &str, output: &str) -> Finished {
    let home = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(home.path().join(name), text).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_stagewatch"));
    command
        .env_clear()
        .env("HOME", home.path())
        .current_dir(&home)
        .args(["explain", "-o", output, "--from", from]);
    Process::spawn_with_input(&mut command, input).wait()
}

pub fn explain_files(files: &[(String, String)], output: &str) -> Finished {
    explain(files, ".", "", output)
}

pub fn explain_paste(text: &str, output: &str) -> Finished {
    explain(&[], "-", text, output)
}

#[track_caller]
pub fn assert_has(text: &(impl ToString + ?Sized), part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
