//! Canonical OpenStack (Sunbeam): one subject for the deployment, judged from Juju, clusterd, Kubernetes, Ceph and
//! this node's services. One fault leaves many charms waiting, so only the first stage that is not done has causes.

mod blindness;
mod clocks;
mod cloud;
mod gauges;
mod hosts;
mod locks;
mod pods;
mod problem;
mod stages;
mod units;

use super::controllers::CONTROLLER_DOWN;
use super::{Assessment, Current, DELETION, Platform, StageProgress, TOLD_BY_TEXT, View};
use crate::causes::UNKNOWN;
use crate::facts::{Kind, Object};
use crate::report::Identity;
use cloud::Cloud;
use problem::Problem;
use stages::Stage;

const NAME: &str = "sunbeam";
/// Bounds the work of grouping them.
const MAX_SYMPTOMS: usize = 500;

const CLUSTER: &str = "cluster";
const KUBERNETES: &str = "kubernetes";
const STORAGE: &str = "storage";
const CONTROL_PLANE: &str = "control_plane";
const HYPERVISOR: &str = "hypervisor";

const MEMBER_OFFLINE: &str = "member_offline";
const SERVICE_FAILED: &str = "service_failed";
const SESSION_EXPIRED: &str = "juju_session_expired";
const NO_LOAD_BALANCER: &str = "load_balancer_unavailable";
const KUBERNETES_NOT_READY: &str = "kubernetes_not_ready";
const CEPH_UNHEALTHY: &str = "ceph_unhealthy";
const POD_UNSCHEDULABLE: &str = "pod_unschedulable";
const IMAGE_PULL_FAILED: &str = "image_pull_failed";
const AGENT_LOST: &str = "agent_lost";
const HOOK_FAILED: &str = "hook_failed";
const PLAN_LOCKED: &str = "plan_locked";
const INTEGRATION_MISSING: &str = "integration_missing";
const UNIT_BLOCKED: &str = "unit_blocked";
const UNIT_WAITING: &str = "unit_waiting";

pub const PLATFORM: Platform = Platform {
    name: NAME,
    title: "Sunbeam",
    ignore: "Charms that wait for an integration follow from the cause. With no storage role, cinder is always blocked.",
    root: Kind::Sunbeam,
    stages: &[
        (CLUSTER, 30),
        (KUBERNETES, 30),
        (STORAGE, 30),
        (CONTROL_PLANE, 60),
        (HYPERVISOR, 30),
        (DELETION, 60),
    ],
    precedence: &[
        MEMBER_OFFLINE,
        SERVICE_FAILED,
        SESSION_EXPIRED,
        NO_LOAD_BALANCER,
        KUBERNETES_NOT_READY,
        CONTROLLER_DOWN,
        CEPH_UNHEALTHY,
        POD_UNSCHEDULABLE,
        IMAGE_PULL_FAILED,
        TOLD_BY_TEXT,
        AGENT_LOST,
        HOOK_FAILED,
        PLAN_LOCKED,
        INTEGRATION_MISSING,
        UNIT_BLOCKED,
        UNIT_WAITING,
        UNKNOWN,
    ],
    assess,
};

fn assess(view: &View, _root: &Object) -> Option<Assessment> {
    let cloud = Cloud::read(view)?;
    let identity = Identity {
        platform: NAME.into(),
        name: cloud.name().into(),
        version: cloud.release().into(),
        ..Identity::default()
    };
    let mut out = Assessment { identity, samples: gauges::all(&cloud), ..Assessment::default() };
    let mut stages = stages::all(&cloud);
    locks::add(&cloud, &mut stages);
    let juju_is_at_fault = blindness::add_juju_fault(&cloud, &mut stages);
    let progress = |stage: &Stage| StageProgress {
        name: stage.name,
        complete: stage.complete(),
        started: None,
        finished: None,
    };
    out.stages = stages.iter().map(progress).collect();

    if cloud.is_being_torn_down() {
        out.stages.push(StageProgress {
            name: DELETION,
            complete: Some(false),
            started: None,
            finished: None,
        });
        out.current = Some(Current { stage: DELETION, started: None, progressed: None });
    } else if let Some(index) = stages.iter().position(|stage| stage.complete() == Some(false)) {
        out.degraded = juju_is_at_fault;
        clocks::set(&cloud, &stages[index], &mut out);
        report(&stages[index], &stages[index + 1..], &mut out);
    } else if let Some(lock) = locks::forgotten(&cloud, None) {
        out.degraded = true;
        out.degraded_since = lock.since();
        out.findings.push(lock.finding);
    }
    remarks(&cloud, &mut out);
    out.missing = blindness::missing(&cloud, &out);
    if blindness::verdict_stands(&cloud, &out) {
        view.keep_verdict();
    }
    Some(out)
}

/// The engine takes the first of equal causes, so problems come in the order in which they depend on each other.
fn report(current: &Stage, later: &[Stage], out: &mut Assessment) {
    let root = current.problems.iter().min_by_key(|problem| PLATFORM.rank(&problem.finding));
    let is_root = |problem: &Problem| root.is_some_and(|root| root.object() == problem.object());
    // The engine lists the first as a symptom until it is a cause. The others are listed below, with their number.
    out.findings.extend(current.problems.iter().map(|problem| match is_root(problem) {
        true => problem.finding.clone(),
        false => problem.finding.clone().routine(),
    }));
    let others = current.problems.iter().filter(|problem| !is_root(problem) && !problem.is_absence);
    let following = later.iter().flat_map(|stage| &stage.problems).filter(|problem| !problem.is_absence);
    let mut alike: Vec<(&Problem, usize)> = Vec::new();
    for problem in others.chain(following).take(MAX_SYMPTOMS) {
        match alike.iter_mut().find(|(first, _)| first.message() == problem.message()) {
            Some((_, more)) => *more += 1,
            None => alike.push((problem, 0)),
        }
    }
    for (problem, more) in alike {
        let more = if more == 0 { String::new() } else { format!(" and {more} more") };
        out.symptom(format!("{}{more}", problem.object()), problem.message());
    }
}

/// What an operator would notice and wonder about, and that holds up no stage.
fn remarks(cloud: &Cloud, out: &mut Assessment) {
    units::remarks(cloud, out);
    hosts::remarks(cloud, out);
    locks::remarks(cloud, out);
}
