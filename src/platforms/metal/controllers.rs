//! Metal3's baremetal-operator.

use jiff::Timestamp;
use serde_json::Value;

use super::kinds;
use crate::core::facts::controller::{Controller, ControllerSpec, LogFormat};
use crate::core::facts::{Key, Occurrence, Origin, Outcome};

pub const BAREMETAL_OPERATOR: Controller = Controller(&ControllerSpec {
    watch_group: kinds::HOST_GROUP.name,
    // OpenShift's cluster-baremetal-operator deploys this operator, and is not it.
    lookalikes: &["cluster-baremetal-operator"],
    log: LogFormat { object_field: Some(("baremetalhost", host_waiting_for_ironic)), ..LogFormat::KLOG },
    ..ControllerSpec::new("baremetal_host", "baremetal-operator-system", "baremetal-operator")
});

/// Reads the log line that is the operator's only sign that Ironic is down, though it has the level `info`. The line
/// names its host either as `NAMESPACE/NAME` or as an object.
fn host_waiting_for_ironic(host: &Value, message: &str, at: Option<Timestamp>) -> Option<Occurrence> {
    let (namespace, name) = match host.as_str() {
        Some(joined) => joined.split_once('/')?,
        None => (host["namespace"].as_str()?, host["name"].as_str()?),
    };
    if message != "provisioner is not ready" || name.is_empty() {
        return None;
    }
    Some(Occurrence {
        about: Key::new(kinds::BARE_METAL_HOST, namespace, name),
        outcome: Outcome::Error,
        origin: Origin::Log,
        text: message.to_owned(),
        first: at,
        last: at,
    })
}
