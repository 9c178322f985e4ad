//! Whether baremetal-operator is working on a host, and what to say of a host that has no error.

use super::PLATFORM;
use crate::core::causes::Values;
use crate::core::causes::codes::{CONTROLLER_DOWN, DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::Origin;
use crate::core::judgement::{DELETION, Finding, Observations, Stage, View, controllers};
use crate::platforms::metal::controllers::BAREMETAL_OPERATOR;
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::judgement::MACHINE_API_NAMESPACE;
use crate::platforms::metal::judgement::causes::classify;
use crate::platforms::metal::judgement::stages::PROVISIONING;
use crate::platforms::metal::judgement::times::is_since;
use crate::platforms::metal::judgement::typed::Typed;
use crate::platforms::metal::placeholders;

const OPENSHIFT_DEPLOYMENT: &str = "metal3-baremetal-operator";
const UPSTREAM_DEPLOYMENT: &str = "baremetal-operator-controller-manager";

pub fn explain(view: &View, host: Typed<Host>, stage: Option<Stage>) -> Observations {
    let logged = logged_error(view, host);
    let fallback = fallback(host, stage, logged.is_some());

    let mut findings = Vec::from_iter(logged);
    if stage.is_some() {
        let of_controller = controllers::findings(view, BAREMETAL_OPERATOR);
        findings.extend(of_controller.filter(|finding| finding.evidence.code == CONTROLLER_DOWN));
    }
    findings.push(fallback);
    Observations {
        findings,
        missing: Vec::from_iter(controllers::missing_log(view, BAREMETAL_OPERATOR)),
        values: deployment_names(view, &host.key().namespace),
        ..Observations::default()
    }
}

/// When Ironic is down, baremetal-operator writes nothing to the host, and says so only in its log.
fn logged_error(view: &View, host: Typed<Host>) -> Option<Finding> {
    let errors = &view.error_log(host.key())?.errors;
    let error =
        errors.iter().find(|error| error.origin == Origin::Log && is_since(error.last, host.updated))?;
    Some(classify(view, &PLATFORM, host.key(), &error.text).since(error.first).erasable())
}

/// What the host's state alone shows, for when nothing deeper is found.
fn fallback(host: Typed<Host>, stage: Option<Stage>, is_in_operator_log: bool) -> Finding {
    let (code, message) = if stage == Some(DELETION) {
        (DELETION_BLOCKED, format!("Its finalizer is still there, in the state `{}`.", host.state))
    } else if !host.has_status && !is_in_operator_log {
        (CONTROLLER_DOWN, "It has no status: no operator has looked at it.".to_owned())
    } else if stage == Some(PROVISIONING) && host.deploy_requested && !host.online {
        (UNKNOWN, "It is wanted, but spec.online is false, so it is not deployed.".to_owned())
    } else {
        (UNKNOWN, format!("It is in the state `{}`, with no error on record.", host.state))
    };
    Finding::new(code, host.key(), message).routine()
}

/// The name and namespace of baremetal-operator's Deployment, for next steps. Where the Deployment was not seen, the
/// hosts' namespace shows whether it is OpenShift's or upstream's.
pub fn deployment_names(view: &View, hosts_namespace: &str) -> Values {
    let (namespace, name) = controllers::address(view, BAREMETAL_OPERATOR);
    let is_openshift =
        namespace == BAREMETAL_OPERATOR.default_namespace() && hosts_namespace == MACHINE_API_NAMESPACE;
    let (namespace, name) = if is_openshift {
        (MACHINE_API_NAMESPACE, OPENSHIFT_DEPLOYMENT)
    } else if name == BAREMETAL_OPERATOR.name() {
        (namespace, UPSTREAM_DEPLOYMENT)
    } else {
        (namespace, name)
    };
    let mut values = Values::default();
    values.set(placeholders::CONTROLLER, name);
    values.set(placeholders::CONTROLLER_NAMESPACE, namespace);
    values
}
