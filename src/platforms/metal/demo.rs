//! An invented OpenShift install whose two workers' BMCs do not answer.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::platforms::integration::Demo;

const NAMESPACE: &str = "openshift-machine-api";
const NO_BMC: &str = "Failed to get power state for node 7c1d0a52-3b9e-4f60-a8d4-91e5c2f7b036. Error: Redfish connection \
    failed: Unable to connect to https://198.51.100.41/redfish/v1/. Error: No route to host";

fn object(
    api_version: &str,
    kind: &str,
    name: &str,
    created: Timestamp,
    spec: Value,
    status: Value,
) -> Value {
    let namespace = if api_version.contains("config") || kind == "Node" { "" } else { NAMESPACE };
    json!({"apiVersion": api_version, "kind": kind, "spec": spec, "status": status,
           "metadata": {"namespace": namespace, "name": name, "uid": name, "creationTimestamp": created}})
}

fn installer_log(began: Timestamp) -> String {
    let line = |(minutes_ago, message): (i64, &str)| {
        format!("time=\"{}\" level=info msg={message:?}\n", began - SignedDuration::from_mins(minutes_ago))
    };
    let milestones = [
        (131, "OpenShift Installer 4.18.9"),
        (130, "Creating infrastructure resources..."),
        (126, "Waiting up to 20m0s for the Kubernetes API at https://api.edge.example:6443..."),
        (117, "API v1.31.7 up"),
        (74, "Bootstrap status: complete"),
    ];
    milestones.map(line).concat()
}

fn documents(began: Timestamp) -> Vec<Value> {
    let at = began - SignedDuration::from_mins(74);
    let condition = |name: &str, status: &str, reason: &str| json!({"conditions": [{"type": name, "status": status, "reason": reason, "lastTransitionTime": at}]});
    let host =
        |name: &str, spec, status| object("metal3.io/v1alpha1", "BareMetalHost", name, at, spec, status);
    let machine_api =
        |kind, name: &str, spec| object("machine.openshift.io/v1beta1", kind, name, at, spec, json!({}));
    let operator = |name, reason| {
        object(
            "config.openshift.io/v1",
            "ClusterOperator",
            name,
            at,
            json!({}),
            condition("Available", "False", reason),
        )
    };
    let failing = json!({"operationalStatus": "error", "errorType": "registration error", "errorMessage": NO_BMC,
                         "errorCount": 6, "provisioning": {"state": "registering"}});
    let mut documents = vec![
        machine_api("MachineSet", "edge-x4k9t-worker-0", json!({"replicas": 2})),
        operator("ingress", "IngressUnavailable"),
        operator("console", "RouteHealth_RouteNotAdmitted"),
    ];
    for index in 0..2 {
        documents.push(machine_api("Machine", &format!("edge-x4k9t-worker-0-{index}"), json!({})));
        documents.push(host(&format!("rack2-u{}", 11 + index), json!({"online": true}), failing.clone()));
    }
    let mut node =
        object("v1", "Node", "rack1-u01", at, json!({}), condition("Ready", "True", "KubeletReady"));
    node["metadata"]["labels"] = json!({"node-role.kubernetes.io/control-plane": ""});
    let deployed = json!({"operationalStatus": "OK", "provisioning": {"state": "externally provisioned"}});
    documents.extend([node, host("rack1-u01", json!({"online": true}), deployed)]);
    documents
}

pub fn add(demo: &mut Demo) {
    demo.files.document("demo", documents(demo.began).into(), None);
    demo.files.add("install.log", &installer_log(demo.began));
}
