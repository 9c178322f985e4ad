//! What follows when a tool does not answer: mostly nothing, but Juju's silence can be a fault of the deployment.

use super::cloud::Cloud;
use super::problem::{Problem, Thing};
use super::stages::StageCheck;
use super::*;
use crate::core::causes::Code;
use crate::core::causes::codes::CONTROLLER_DOWN;
use crate::core::report::State;
use crate::platforms::sunbeam::codes::{JUJU_SESSION_EXPIRED, KUBERNETES_NOT_READY, MEMBER_OFFLINE};
use crate::platforms::sunbeam::facts::Slot;
use crate::platforms::sunbeam::placeholders;

const TIMEOUTS: [&str; 4] = ["did not answer within", "timed out", "deadline exceeded", "i/o timeout"];
const KUBERNETES_DOWN: &str = "Failed to retrieve the cluster status";

/// Each answer, and how to get it.
const EVIDENCE: [(Slot, &str); 7] = [
    (Slot::MachineModel, "the machine model (juju status -m admin/openstack-machines)"),
    (Slot::ControlPlaneModel, "the control plane's model (juju status -m openstack)"),
    (Slot::Members, "clusterd's members (sunbeam cluster list)"),
    (Slot::Plans, "the locks of the plans (sunbeam plans list)"),
    (Slot::Kubernetes, "the state of Kubernetes (sudo k8s status, on a control node)"),
    (Slot::Ceph, "the health of Ceph (sudo ceph -s, on a storage node)"),
    (
        Slot::Services,
        "a node's services (systemctl show 'snap.openstack-hypervisor.*' snap.openstack.clusterd.service)",
    ),
];
const PODS: &str = "the pods of the control plane (sudo k8s kubectl get pods,events -n openstack -o json)";

/// A hang says little by itself, so it counts only beside what Kubernetes says.
fn juju_fault<'a>(cloud: &Cloud<'a>) -> Option<(Code, &'a str)> {
    let failures = || Slot::MODELS.into_iter().filter_map(|slot| cloud.failure(slot));
    let saying =
        |code| Some((code, failures().find(|said| cloud.classify(said).is_some_and(|(it, _)| it == code))?));
    let kubernetes_is_known = cloud.kubernetes().is_some() || kubernetes_down(cloud).is_some();
    let hang =
        failures().find(|said| kubernetes_is_known && TIMEOUTS.iter().any(|words| said.contains(words)));
    // A controller that answers for one model is running.
    let down = saying(CONTROLLER_DOWN)
        .or(hang.map(|said| (CONTROLLER_DOWN, said)))
        .filter(|_| cloud.models().next().is_none());
    saying(JUJU_SESSION_EXPIRED).or(down)
}

fn kubernetes_down<'a>(cloud: &Cloud<'a>) -> Option<&'a str> {
    cloud.failure(Slot::Kubernetes).filter(|said| said.contains(KUBERNETES_DOWN))
}

/// Makes Juju's failure the problem of the first stage, unless another source shows a fault that matters more.
/// Returns whether there is such a failure.
pub fn add_juju_fault(cloud: &Cloud, stages: &mut [StageCheck]) -> bool {
    let Some((code, said)) = juju_fault(cloud) else { return false };
    let [cluster, kubernetes, rest @ ..] = stages else { return false };
    // The controller runs on that Kubernetes.
    if let Some(error) = kubernetes_down(cloud).filter(|_| code == CONTROLLER_DOWN) {
        let problem = Problem::fault(KUBERNETES_NOT_READY, Thing::Kubernetes, "cluster", error);
        kubernetes.problems.push(problem.under(Thing::Juju.object("controller"), said));
    }
    let has_problem = |stage: &StageCheck| !stage.problems.is_empty();
    let is_outranked = has_problem(cluster)
        || has_problem(kubernetes)
        || code == JUJU_SESSION_EXPIRED && rest.iter().any(has_problem);
    if !is_outranked {
        cluster.problems.push(match code {
            JUJU_SESSION_EXPIRED => {
                Problem::fault(code, Thing::Juju, "login", said).with(placeholders::NODE_NAME, cloud.node())
            }
            _ => Problem::fault(code, Thing::Juju, "controller", said),
        });
    }
    true
}

/// Blindness neither raises nor resolves an incident, and Juju's own faults replace none.
pub fn verdict_stands(cloud: &Cloud, out: &Draft) -> bool {
    let Some(earlier) = cloud.view.earlier.filter(|it| it.state != State::Unknown) else { return false };
    let has_failed = |slots: &[Slot]| slots.iter().any(|slot| cloud.failure(*slot).is_some());
    let has = |codes: &[Code]| {
        out.observations.findings.iter().any(|finding| codes.contains(&finding.evidence.code))
    };
    let is_clusterd =
        |object: &str| object == Thing::Service.object(crate::platforms::sunbeam::facts::systemd::CLUSTERD);
    // Nothing lies deeper than these, so they are news whatever was open.
    if has(&[MEMBER_OFFLINE])
        || out.observations.findings.iter().any(|finding| is_clusterd(&finding.evidence.object))
    {
        return false;
    }
    match &earlier.cause {
        Some(open) if Thing::Juju.is(&open.object) => {
            has_failed(&Slot::MODELS) && out.observations.findings.is_empty()
        }
        Some(open)
            if out.observations.findings.iter().any(|finding| finding.evidence.object == open.object) =>
        {
            // Without Juju the stage has no clock, so the same evidence would not be overdue.
            has_failed(&Slot::MODELS) && !out.degraded
        }
        // Juju is what shows whether a pod or a lock still holds anything up.
        Some(open) if Thing::Pod.is(&open.object) || Thing::Plan.is(&open.object) => {
            has_failed(&Slot::MODELS) || has_failed(Thing::sources(&open.object))
        }
        Some(open) => has_failed(Thing::sources(&open.object)),
        None => has_failed(&Slot::MODELS) && !out.degraded,
    }
}

pub fn missing(cloud: &Cloud, out: &Draft) -> Vec<String> {
    let with_reason = |slot, what: &str| match cloud
        .failure(slot)
        .and_then(|said| said.lines().find(|it| !it.is_empty()))
    {
        Some(said) => format!("{what}: {said}"),
        None => what.to_owned(),
    };
    let is_needed = |slot| slot != Slot::Ceph || cloud.has_storage() != Some(false);
    let absent = EVIDENCE.iter().filter(|(slot, _)| is_needed(*slot) && !cloud.has_answer(*slot));
    let mut missing: Vec<_> = absent.map(|(slot, what)| with_reason(*slot, what)).collect();
    let waits_for_pods =
        out.current.is_some_and(|it| it.stage == CONTROL_PLANE) && cloud.control_plane().is_some();
    if cloud.failure(Slot::Pods).is_some() || waits_for_pods && cloud.pods.is_empty() {
        missing.push(with_reason(Slot::Pods, PODS));
    }
    let partial = cloud.models().filter(|model| model.partial);
    missing.extend(partial.map(|model| format!("the rest of the table of the model {}", model.name)));
    let unreadable = units::unreadable(cloud, None);
    if !unreadable.is_empty() {
        missing.push(format!("the status of {}, for which Juju gave an error", unreadable.join(", ")));
    }
    missing
}
