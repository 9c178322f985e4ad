//! Parts of objects, and errors in the words of the programs that report them.

use serde_json::{Value, json};

use crate::platforms::testing::time;

pub const NO_BMC: &str = "Failed to get power state for node 1. Error: IPMI call failed: power status.";
pub const BAD_LOGIN: &str = "HTTP GET https://192.0.2.9/redfish/v1/Systems/1 returned code 401.";
pub const NO_DISK: &str =
    "Deploy step deploy.write_image failed: No suitable device was found for deployment";
pub const NO_CALLBACK: &str = "Timeout reached while waiting for callback for node 1";

/// `base` with the fields of `patch` added, at any depth.
pub fn with(base: Value, patch: Value) -> Value {
    match (base, patch) {
        (Value::Object(mut base), Value::Object(patch)) => {
            for (key, value) in patch {
                let field = base.entry(key).or_insert(Value::Null);
                *field = with(field.take(), value);
            }
            Value::Object(base)
        }
        (_, patch) => patch,
    }
}

/// `summary` is `TYPE=STATUS`.
pub fn condition(summary: &str, message: &str, minute: i64) -> Value {
    let (name, status) = summary.split_once('=').unwrap();
    json!({"type": name, "status": status, "message": message, "lastTransitionTime": time(minute)})
}

/// One step of a host's `operationHistory`.
pub fn span(start: i64, end: Option<i64>) -> Value {
    json!({"start": time(start), "end": end.map(time)})
}

/// The status of a host that has no error.
pub fn in_state(state: &str, history: Value) -> Value {
    json!({"operationalStatus": "OK", "provisioning": {"state": state}, "operationHistory": history})
}

/// The status of a host that has failed three times in a row.
pub fn failing(state: &str, error_type: &str, message: &str) -> Value {
    with(
        in_state(state, json!({})),
        json!({"errorType": error_type, "errorMessage": message, "errorCount": 3}),
    )
}

/// The status of a host whose disk was written between minutes 10 and 20.
pub fn deployed() -> Value {
    in_state("provisioned", json!({"provision": span(10, Some(20))}))
}

/// The spec of a host that a Machine has claimed.
pub fn claimed_by(machine: &str) -> Value {
    let consumer = json!({"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine", "name": machine});
    json!({"online": true, "consumerRef": consumer})
}

/// The spec of a host that is to be deployed without a Machine.
pub fn with_image() -> Value {
    json!({"online": true, "image": {"url": "http://images.example/a.qcow2"}})
}
