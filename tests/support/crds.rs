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
    for crd in crds {
        until("a CRD to be established", || api.get(crd)["status"]["conditions"].take(), is_established);
    }
}

fn is_established(conditions: &Value) -> bool {
    let mut conditions = conditions.as_array().into_iter().flatten();
    conditions.any(|condition| condition["type"] == "Established" && condition["status"] == "True")
}
