//! The CaaS operator: whether it runs, and the operator as a subject of its own while its CRDs are missing.

use std::time::Duration;

use jiff::Timestamp;

use super::{identity_of, stages};
use crate::core::causes::codes::{CONTROLLER_DOWN, CRD_MISSING};
use crate::core::facts::Object;
use crate::core::facts::native::{Container, Deployment, Pod};
use crate::core::facts::store::Coverage;
use crate::core::judgement::{Assessment, Finding, Observations, Root, View, controllers};
use crate::core::report::Observation;
use crate::platforms::caas::controllers::CAAS_OPERATOR;
use crate::platforms::caas::facts::operator_log::CRD_FAILURE;
use crate::platforms::caas::{kinds, placeholders};

/// With no CRDs there can be no Cluster, so the operator's Deployment stands in as the subject.
pub const ROOT: Root = Root { kind: kinds::DEPLOYMENT, may_be_subject: is_operator, assess };

/// A container that has restarted fewer times than this is not in a crash loop.
const CRASH_LOOP_RESTARTS: u32 = 3;
/// A run of a container that is shorter than this is a part of a crash loop.
const SHORT_RUN: Duration = Duration::from_mins(2);

/// The operator's names, for the next steps.
pub fn placeholder_values(view: &View) -> Observations {
    let (namespace, name) = controllers::address(view, CAAS_OPERATOR);
    let mut observations = Observations::default();
    observations.set(placeholders::CONTROLLER, name);
    observations.set(placeholders::CONTROLLER_NAMESPACE, namespace);
    observations
}

/// `None` if the operator's Deployment has not been seen.
pub fn is_up(view: &View) -> Option<bool> {
    let deployments = controllers::deployments(view, CAAS_OPERATOR);
    if deployments.is_empty() { None } else { Some(deployments.into_iter().any(controllers::is_up)) }
}

/// When the operator last became available.
pub fn up_since(view: &View) -> Option<Timestamp> {
    let deployments = controllers::deployments(view, CAAS_OPERATOR);
    deployments.into_iter().find_map(|deployment| deployment.conditions.true_since("Available"))
}

/// The finding for an operator that is in a crash loop, or has no available replica.
pub fn down(view: &View) -> Option<Finding> {
    let deployments = controllers::deployments(view, CAAS_OPERATOR);
    let crash_loop = deployments.into_iter().find_map(|deployment| crash_loop_of(view, deployment));
    crash_loop.or_else(|| controllers::down(view, CAAS_OPERATOR))
}

/// For a subject that does not need the operator at present, such as a Cluster whose Job is running.
pub fn down_as_symptom(view: &View) -> Option<Observation> {
    let evidence = down(view)?.evidence;
    Some(Observation { object: evidence.object, message: evidence.message })
}

/// The operator has no probes, so its Deployment counts as available for the moments between two crashes.
fn crash_loop_of(view: &View, object: &Object) -> Option<Finding> {
    let deployment = object.body::<Deployment>().filter(|deployment| deployment.wanted == 1)?;
    let namespace = &object.key.namespace;
    let running_pods: Vec<_> = view
        .members(kinds::POD, namespace, Some(namespace))
        .into_iter()
        .filter_map(|pod| pod.body::<Pod>())
        .filter(|pod| deployment.selects(pod) && pod.phase == "Running")
        .collect();
    // During a rollout there are two pods, and the other may be working.
    let [pod] = running_pods[..] else { return None };
    let container = pod.containers.iter().find(|container| is_crash_looping(view, container))?;
    let reason = &container.last_run.as_ref()?.reason;
    let message = format!("azimuth-caas-operator is in CrashLoopBackOff. Its last run ended with {reason}.");
    Some(controllers::blame(view, CAAS_OPERATOR, Finding::new(CONTROLLER_DOWN, &object.key, message)))
}

fn is_crash_looping(view: &View, container: &Container) -> bool {
    let Some(last_run) = &container.last_run else { return false };
    if container.restarts < CRASH_LOOP_RESTARTS {
        return false;
    }
    let last_run_was_short = match (last_run.started, last_run.finished) {
        (Some(started), Some(finished)) => finished.duration_since(started).unsigned_abs() < SHORT_RUN,
        _ => false,
    };
    let has_just_started = container.started.is_some_and(|started| !view.has_passed(started, SHORT_RUN));
    let is_backing_off =
        container.trouble.as_ref().is_some_and(|reason| reason.starts_with("CrashLoopBackOff"));
    is_backing_off || (last_run_was_short && (has_just_started || container.trouble.is_some()))
}

fn is_operator(object: &Object) -> bool {
    object.body::<Deployment>().is_some_and(|deployment| deployment.controller == Some(CAAS_OPERATOR))
}

fn assess(view: &View, object: &Object) -> Option<Assessment> {
    let key = &object.key;
    let is_believed = is_operator(object) && controllers::deployments(view, CAAS_OPERATOR).contains(&object);
    if !is_believed || *view.coverage(kinds::CAAS_CLUSTER, &key.namespace) != Coverage::NotInstalled {
        return None;
    }
    view.rely_on(kinds::DEPLOYMENT, &key.namespace);
    let observations = Observations {
        findings: vec![missing_crd(view, object)],
        symptoms: Vec::from_iter(down_as_symptom(view)),
        missing: Vec::from_iter(controllers::missing_log(view, CAAS_OPERATOR)),
        ..Observations::default()
    };
    let progress = stages::before_job(object.created);
    Some(Assessment { identity: identity_of(key), progress, observations, ..Assessment::default() })
}

fn missing_crd(view: &View, deployment: &Object) -> Finding {
    let mut message = format!("The CRD {} is not registered.", kinds::CAAS_CLUSTER.qualified());
    let logged_errors = view.error_log(&CAAS_OPERATOR.key()).into_iter().flat_map(|log| &log.errors);
    // The line that gives the reason is preferred to the line that only reports the failure.
    if let Some(error) = logged_errors.min_by_key(|error| error.text.starts_with(CRD_FAILURE)) {
        message += &format!(" Its log says: {}", error.text);
    }
    let finding = Finding::new(CRD_MISSING, &deployment.key, message).since(deployment.created);
    controllers::blame(view, CAAS_OPERATOR, finding)
}
