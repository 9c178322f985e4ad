//! Metal3's baremetal-operator.

use jiff::Timestamp;
use serde_json::Value;

use super::kinds;
use crate::core::facts::controller::{Controller, ControllerSpec, LogFormat};
use crate::core::facts::{Key, Occurrence, Origin, Outcome};

pub const BAREMETAL_OPERATOR: Controller = Controller(&ControllerSpec {
    watch_group: kinds::HOST_GROUP.name,
    // OpenShift's operator of this operator.
    lookalikes: &["cluster-baremetal-operator"],
    log: LogFormat { object_field: Some(("baremetalhost", waiting_host)), ..LogFormat::KLOG },
    ..ControllerSpec::new("baremetal_host", "baremetal-operator-system", "baremetal-operator")
});

/// The operator has no other way to say that Ironic is down, and says it at the level of information.
fn waiting_host(host: &Value, message: &str, at: Option<Timestamp>) -> Option<Occurrence> {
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
