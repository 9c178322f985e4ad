//! The operator: whether it runs, and the operator as a subject of its own while its CRDs are missing.

use std::time::Duration;

use super::PLATFORM;
use super::stages::{self, Position, Stage};
use crate::facts::native::Container;
use crate::facts::store::Coverage;
use crate::facts::{Controller, Kind, Object};
use crate::platforms::controllers::{self, CONTROLLER_DOWN, CRD_MISSING};
use crate::platforms::{Assessment, Finding, Platform, View};
use crate::report::{Identity, Observation};

/// With no CRDs there can be no Cluster, so the operator's Deployment stands in.
pub const OPERATOR: Platform = Platform { root: Kind::Deployment, assess, ..PLATFORM };

const LOOP_RESTARTS: u32 = 3;
/// A run that is shorter than this is a part of a crash loop.
const SHORT_RUN: Duration = Duration::from_mins(2);

pub fn name_in_steps(view: &View, out: &mut Assessment) {
    let (namespace, name) = controllers::address(view, Controller::Caas);
    out.set("controller", name);
    out.set("controller_namespace", namespace);
}

/// `None` if its Deployment has not been seen.
pub fn is_up(view: &View) -> Option<bool> {
    let found = controllers::deployments(view, Controller::Caas);
    (!found.is_empty()).then(|| found.into_iter().any(controllers::is_up))
}

/// It has no probes, so it counts as available for the moments between two crashes.
fn crash_loop(view: &View, container: &Container) -> Option<String> {
    let last = container.last_run.as_ref().filter(|_| container.restarts >= LOOP_RESTARTS)?;
    let was_short = last
        .started
        .zip(last.finished)
        .is_some_and(|(started, finished)| finished.duration_since(started).unsigned_abs() < SHORT_RUN);
    let is_young = container.started.is_some_and(|at| !view.has_passed(at, SHORT_RUN));
    let is_waiting = container.trouble.as_ref().is_some_and(|it| it.starts_with("CrashLoopBackOff"));
    let is_looping = is_waiting || was_short && (is_young || container.trouble.is_some());
    is_looping
        .then(|| format!("The operator is in CrashLoopBackOff. Its last run ended with {}.", last.reason))
}

pub fn down(view: &View) -> Option<Finding> {
    let looping = |object: &Object| {
        let (deployment, namespace) =
            (object.deployment().filter(|it| it.wanted == 1)?, &object.key.namespace);
        let pods = view.members(Kind::Pod, namespace, Some(namespace)).into_iter().filter_map(Object::pod);
        let newest = pods.filter(|pod| deployment.selects(pod) && pod.phase == "Running").collect::<Vec<_>>();
        let [pod] = newest[..] else { return None };
        let message = pod.containers.iter().find_map(|container| crash_loop(view, container))?;
        Some(controllers::blame(view, Controller::Caas, Finding::new(CONTROLLER_DOWN, &object.key, message)))
    };
    let crashes = controllers::deployments(view, Controller::Caas).into_iter().find_map(looping);
    crashes.or_else(|| controllers::down(view, Controller::Caas))
}

/// A Job that is running does not need the operator.
pub fn as_symptom(finding: Finding) -> Observation {
    Observation { object: finding.evidence.object, message: finding.evidence.message }
}

fn assess(view: &View, object: &Object) -> Option<Assessment> {
    object.deployment().filter(|it| it.controller == Some(Controller::Caas))?;
    let key = &object.key;
    match view.coverage(Kind::CaasCluster, &key.namespace) {
        Coverage::NotInstalled => view.rely_on(Kind::Deployment, &key.namespace),
        _ => return None,
    };
    let identity = Identity {
        platform: PLATFORM.name.into(),
        namespace: key.namespace.clone(),
        name: key.name.clone(),
        resource_name: key.name.clone(),
        ..Identity::default()
    };
    let mut out = Assessment { identity, ..Assessment::default() };
    stages::place(Position::In(Stage::Scheduled), [object.created, None, None, None], &mut out);
    let notes = view.notes(&Controller::Caas.key()).into_iter().flat_map(|notes| &notes.errors);
    // The line with the reason has no time, and no cause of its own.
    let said =
        notes.min_by_key(|note| note.code.is_some()).map(|note| format!(" Its log says: {}", note.text));
    let message =
        format!("The CRD {} is not registered.{}", Kind::CaasCluster.qualified(), said.unwrap_or_default());
    let finding = Finding::new(CRD_MISSING, key, message).since(object.created);
    out.findings.push(controllers::blame(view, Controller::Caas, finding));
    out.symptoms.extend(down(view).map(as_symptom));
    out.missing.extend(controllers::missing_log(view, Controller::Caas));
    Some(out)
}
