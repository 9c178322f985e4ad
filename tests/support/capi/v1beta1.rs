//! Rewrites Cluster API's `v1beta2` objects as a release before 1.9 wrote them: with old conditions only.

use serde_json::{Value, json};

const MOVED_FIELDS: [(&str, &str); 4] = [
    ("/initialization/infrastructureProvisioned", "infrastructureReady"),
    ("/initialization/bootstrapDataSecretCreated", "bootstrapReady"),
    ("/initialization/controlPlaneInitialized", "initialized"),
    ("/upToDateReplicas", "updatedReplicas"),
];
const NEW_FIELDS: [&str; 2] = ["initialization", "upToDateReplicas"];
const NEW_CONDITIONS: [&str; 5] =
    ["RemoteConnectionProbe", "ControlPlaneAvailable", "WorkersAvailable", "Initialized", "NodeReady"];

pub(super) fn convert(object: &mut Value) {
    let Some(group) = object["apiVersion"].as_str().unwrap().strip_suffix("/v1beta2") else { return };
    object["apiVersion"] = json!(format!("{group}/v1beta1"));

    for reference in object["spec"].as_object_mut().unwrap().values_mut().filter_map(Value::as_object_mut) {
        if let Some(Value::String(group)) = reference.remove("apiGroup") {
            reference.insert("apiVersion".into(), json!(format!("{group}/v1beta1")));
        }
    }

    let is_cluster = object["kind"] == "Cluster";
    let status = &mut object["status"];
    for (new, old) in MOVED_FIELDS {
        if let Some(value) = status.pointer(new).cloned() {
            status[if is_cluster && old == "initialized" { "controlPlaneReady" } else { old }] = value;
        }
    }
    status.as_object_mut().unwrap().retain(|field, _| !NEW_FIELDS.contains(&field.as_str()));

    let conditions = status["conditions"].as_array_mut().unwrap();
    conditions.retain(|condition| !NEW_CONDITIONS.iter().any(|new| condition["type"] == *new));
    for condition in conditions {
        if is_cluster && condition["type"] == "Available" {
            condition["type"] = json!("Ready");
        }
        if condition["status"] == "True" {
            condition.as_object_mut().unwrap().remove("reason");
        } else {
            condition["severity"] = json!("Warning");
        }
    }
}
