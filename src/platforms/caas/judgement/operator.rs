//! The operator: whether it runs, and the operator as a subject of its own while its CRDs are missing.

use std::time::Duration;

use super::PLATFORM;
use super::stages::{self, JobStage, Position};
use crate::core::causes::codes::{CONTROLLER_DOWN, CRD_MISSING};
use crate::core::facts::Object;
use crate::core::facts::native::Container;
use crate::core::facts::store::Coverage;
use crate::core::judgement::{Assessment, Draft, Finding, Root, View, controllers};
use crate::core::report::{Identity, Observation};
use crate::platforms::caas::controllers::CAAS_OPERATOR;
use crate::platforms::caas::{kinds, placeholders};

/// With no CRDs there can be no Cluster, so the operator's Deployment stands in.
pub const ROOT: Root = Root {
    kind: kinds::DEPLOYMENT,
    may_be_subject: |object| {
        object.deployment().is_some_and(|deployment| deployment.controller == Some(CAAS_OPERATOR))
    },
    assess: |view, object| assess(view, object).map(Assessment::from),
};

const LOOP_RESTARTS: u32 = 3;
/// A run that is shorter than this is a part of a crash loop.
const SHORT_RUN: Duration = Duration::from_mins(2);

pub fn name_in_steps(view: &View, out: &mut Draft) {
    let (namespace, name) = controllers::address(view, CAAS_OPERATOR);
    out.observations.set(placeholders::CONTROLLER, name);
    out.observations.set(placeholders::CONTROLLER_NAMESPACE, namespace);
}

/// `None` if its Deployment has not been seen.
pub fn is_up(view: &View) -> Option<bool> {
    let found = controllers::deployments(view, CAAS_OPERATOR);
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
        let pods = view.members(kinds::POD, namespace, Some(namespace)).into_iter().filter_map(Object::pod);
        let newest = pods.filter(|pod| deployment.selects(pod) && pod.phase == "Running").collect::<Vec<_>>();
        let [pod] = newest[..] else { return None };
        let message = pod.containers.iter().find_map(|container| crash_loop(view, container))?;
        Some(controllers::blame(view, CAAS_OPERATOR, Finding::new(CONTROLLER_DOWN, &object.key, message)))
    };
    let crashes = controllers::deployments(view, CAAS_OPERATOR).into_iter().find_map(looping);
    crashes.or_else(|| controllers::down(view, CAAS_OPERATOR))
}

/// A Job that is running does not need the operator.
pub fn as_symptom(finding: Finding) -> Observation {
    Observation { object: finding.evidence.object, message: finding.evidence.message }
}

fn assess(view: &View, object: &Object) -> Option<Draft> {
    object.deployment().filter(|it| it.controller == Some(CAAS_OPERATOR))?;
    let key = &object.key;
    match view.coverage(kinds::CAAS_CLUSTER, &key.namespace) {
        Coverage::NotInstalled => view.rely_on(kinds::DEPLOYMENT, &key.namespace),
        _ => return None,
    };
    let identity = Identity {
        platform: PLATFORM.name.into(),
        namespace: key.namespace.clone(),
        name: key.name.clone(),
        resource_name: key.name.clone(),
        ..Identity::default()
    };
    let mut out = Draft { identity, ..Draft::default() };
    stages::place(Position::In(JobStage::Scheduled), [object.created, None, None, None], &mut out);
    let notes = view.error_log(&CAAS_OPERATOR.key()).into_iter().flat_map(|notes| &notes.errors);
    // The line with the reason has no time, and no cause of its own.
    let said =
        notes.min_by_key(|note| note.code.is_some()).map(|note| format!(" Its log says: {}", note.text));
    let message =
        format!("The CRD {} is not registered.{}", kinds::CAAS_CLUSTER.qualified(), said.unwrap_or_default());
    let finding = Finding::new(CRD_MISSING, key, message).since(object.created);
    out.observations.findings.push(controllers::blame(view, CAAS_OPERATOR, finding));
    out.observations.symptoms.extend(down(view).map(as_symptom));
    out.observations.missing.extend(controllers::missing_log(view, CAAS_OPERATOR));
    Some(out)
}
