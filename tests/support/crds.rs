//! Minimal CRDs: upstream's groups, kinds and versions, with a schema that accepts anything.

use serde_json::{Value, json};

use super::api::{Api, plural};
use super::poll::until;

pub const CORE: &str = "cluster.x-k8s.io";
pub const CONTROL_PLANE: &str = "controlplane.cluster.x-k8s.io";
pub const INFRASTRUCTURE: &str = "infrastructure.cluster.x-k8s.io";
pub const ADDONS: &str = "addons.stackhpc.com";

/// Cluster API's kinds, served only as `version`, and CAPO 0.14's.
pub fn cluster_api(version: &str) -> Vec<Value> {
    vec![
        crd(CORE, version, "Cluster"),
        crd(CORE, version, "MachineDeployment"),
        crd(CORE, version, "MachineSet"),
        crd(CORE, version, "Machine"),
        crd(CORE, version, "MachineHealthCheck"),
        crd(CONTROL_PLANE, version, "KubeadmControlPlane"),
        crd(INFRASTRUCTURE, "v1beta1", "OpenStackCluster"),
        crd(INFRASTRUCTURE, "v1beta1", "OpenStackMachine"),
        crd(INFRASTRUCTURE, "v1alpha1", "OpenStackServer"),
    ]
}

pub fn addons() -> Vec<Value> {
    vec![crd(ADDONS, "v1alpha1", "HelmRelease"), crd(ADDONS, "v1alpha1", "Manifests")]
}

pub fn prometheus_operator() -> Vec<Value> {
    let group = "monitoring.coreos.com";
    vec![
        crd(group, "v1", "ServiceMonitor"),
        crd(group, "v1", "PrometheusRule"),
        crd(group, "v1alpha1", "AlertmanagerConfig"),
    ]
}

pub fn crd(group: &str, version: &str, kind: &str) -> Value {
    let anything = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{}.{group}", plural(kind))},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural(kind)},
            "versions": [{
                "name": version,
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": anything},
            }],
        },
    })
}

/// Returns once the kinds are served.
pub fn install(api: &Api, crds: &[Value]) {
    api.apply_all(crds);
    wait_until_established(api);
}

/// `kubectl wait` fails on a CRD so new that its conditions are still null.
pub fn wait_until_established(api: &Api) {
    let pending = || {
        let list = api.get_path("/apis/apiextensions.k8s.io/v1/customresourcedefinitions");
        let crds = list["items"].as_array().unwrap().iter();
        crds.filter(|crd| !is_established(crd)).map(|crd| crd["metadata"]["name"].clone()).collect::<Vec<_>>()
    };
    until("every CRD to be established", pending, Vec::is_empty);
}

fn is_established(crd: &Value) -> bool {
    let mut conditions = crd["status"]["conditions"].as_array().into_iter().flatten();
    conditions.any(|condition| condition["type"] == "Established" && condition["status"] == "True")
}
