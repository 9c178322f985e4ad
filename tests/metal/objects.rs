//! Hosts, Machines and the installer's log. Times are minutes before now.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::crds::{self, crd};
use crate::support::lab::Lab;

pub const NAMESPACE: &str = "openshift-machine-api";
pub const CLUSTER: &str = "edge";
pub const NO_BMC: &str = "Failed to get power state for node 1. Error: IPMI call failed: power status.";
pub const NO_DISK: &str =
    "Deploy step deploy.write_image failed: No suitable device was found for deployment";
pub const WAITS_FOR_API: &str =
    "Waiting up to 20m0s for the Kubernetes API at https://api.edge.example:6443...";
const MACHINE_API: &str = "machine.openshift.io";

pub fn ago(minutes: i64) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap() - SignedDuration::from_mins(minutes)
}

pub fn lab() -> Lab {
    let lab = Lab::start();
    let machines = ["Machine", "MachineSet"].map(|kind| crd(MACHINE_API, "v1beta1", kind));
    crds::install(&lab.api, &[&machines[..], &[crd("metal3.io", "v1alpha1", "BareMetalHost")]].concat());
    lab
}

fn object(api_version: &str, kind: &str, name: &str, spec: Value, status: Value) -> Value {
    let metadata = json!({"namespace": NAMESPACE, "name": name});
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec, "status": status})
}

pub fn host(name: &str, spec: Value, status: Value) -> Value {
    object("metal3.io/v1alpha1", "BareMetalHost", name, spec, status)
}

/// It has failed to register for two hours.
pub fn unregistered(name: &str, error: &str) -> Value {
    let status = json!({
        "operationalStatus": "error", "errorType": "registration error", "errorMessage": error, "errorCount": 5,
        "provisioning": {"state": "registering"}, "operationHistory": {"register": {"start": ago(120)}},
    });
    host(name, json!({"bmc": {"address": "ipmi://192.0.2.9"}}), status)
}

pub fn machine(name: &str, phase: &str) -> Value {
    object(&format!("{MACHINE_API}/v1beta1"), "Machine", name, json!({}), json!({"phase": phase}))
}

pub fn machine_set(replicas: u32) -> Value {
    object(
        &format!("{MACHINE_API}/v1beta1"),
        "MachineSet",
        "workers",
        json!({"replicas": replicas}),
        json!({}),
    )
}

pub fn record(minutes: i64, level: &str, message: &str) -> String {
    format!("time=\"{}\" level={level} msg={message:?}\n", ago(minutes))
}

/// A log whose wait for the API began `minutes` ago.
pub fn waiting_log(minutes: i64) -> String {
    record(minutes + 1, "debug", "OpenShift Installer 4.18.9") + &record(minutes, "info", WAITS_FOR_API)
}

pub fn failing_dnsmasq() -> String {
    let lines = [
        "dnsmasq[7]: dnsmasq: bad dhcp-range at line 14 of /etc/dnsmasq.conf",
        "systemd[1]: ironic-dnsmasq.service: Start request repeated too quickly.",
    ];
    lines.map(|line| format!("{} vm {line}\n", ago(35).strftime("%b %d %H:%M:%S"))).concat()
}
