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

use std::time::Duration;

use super::codes::{
    AGENT_LOST, CEPH_UNHEALTHY, HOOK_FAILED, IMAGE_PULL_FAILED, INTEGRATION_MISSING, JUJU_SESSION_EXPIRED,
    KUBERNETES_NOT_READY, LOAD_BALANCER_UNAVAILABLE, MEMBER_OFFLINE, PLAN_LOCKED, POD_UNSCHEDULABLE,
    SERVICE_FAILED, UNIT_BLOCKED, UNIT_WAITING,
};
use super::kinds;
use crate::core::causes::codes::{CONTROLLER_DOWN, UNKNOWN};
use crate::core::facts::Object;
use crate::core::judgement::{
    Assessment, Current, DELETION, Draft, Observations, Platform, Rank, Root, Stage, StageProgress, View,
};
use crate::core::report::Identity;
use cloud::Cloud;
use problem::Problem;
use stages::StageCheck;

const NAME: &str = "sunbeam";
/// Bounds the work of grouping them.
const MAX_SYMPTOMS: usize = 500;

const CLUSTER: Stage = Stage::new("cluster");
const KUBERNETES: Stage = Stage::new("kubernetes");
const STORAGE: Stage = Stage::new("storage");
const CONTROL_PLANE: Stage = Stage::new("control_plane");
const HYPERVISOR: Stage = Stage::new("hypervisor");

pub const PLATFORM: Platform = Platform {
    name: NAME,
    title: "Sunbeam",
    ignore: "Charms that wait for an integration follow from the cause. With no storage role, cinder is always blocked.",
    roots: &[Root::new(kinds::SUNBEAM, |view, object| assess(view, object).map(Assessment::from))],
    stages: &[
        (CLUSTER, Duration::from_mins(30)),
        (KUBERNETES, Duration::from_mins(30)),
        (STORAGE, Duration::from_mins(30)),
        (CONTROL_PLANE, Duration::from_mins(60)),
        (HYPERVISOR, Duration::from_mins(30)),
        (DELETION, Duration::from_mins(60)),
    ],
    precedence: &[
        Rank::Cause(MEMBER_OFFLINE),
        Rank::Cause(SERVICE_FAILED),
        Rank::Cause(JUJU_SESSION_EXPIRED),
        Rank::Cause(LOAD_BALANCER_UNAVAILABLE),
        Rank::Cause(KUBERNETES_NOT_READY),
        Rank::Cause(CONTROLLER_DOWN),
        Rank::Cause(CEPH_UNHEALTHY),
        Rank::Cause(POD_UNSCHEDULABLE),
        Rank::Cause(IMAGE_PULL_FAILED),
        Rank::Unlisted,
        Rank::Cause(AGENT_LOST),
        Rank::Cause(HOOK_FAILED),
        Rank::Cause(PLAN_LOCKED),
        Rank::Cause(INTEGRATION_MISSING),
        Rank::Cause(UNIT_BLOCKED),
        Rank::Cause(UNIT_WAITING),
        Rank::Cause(UNKNOWN),
    ],
};

fn assess(view: &View, _root: &Object) -> Option<Draft> {
    let cloud = Cloud::read(view)?;
    let identity = Identity {
        platform: NAME.into(),
        name: cloud.name().into(),
        version: cloud.release().into(),
        ..Identity::default()
    };
    let mut out = Draft {
        identity,
        observations: Observations { samples: gauges::all(&cloud), ..Observations::default() },
        ..Draft::default()
    };
    let mut stages = stages::all(&cloud);
    locks::add(&cloud, &mut stages);
    let juju_is_at_fault = blindness::add_juju_fault(&cloud, &mut stages);
    let progress = |stage: &StageCheck| StageProgress {
        stage: stage.name,
        complete: stage.complete(),
        started: None,
        finished: None,
    };
    out.stages = stages.iter().map(progress).collect();

    if cloud.is_being_torn_down() {
        out.stages.push(StageProgress {
            stage: DELETION,
            complete: Some(false),
            started: None,
            finished: None,
        });
        out.current = Some(Current {
            stage: DELETION,
            started: None,
            progressed: None,
            after_last_stage: false,
            overdue: false,
        });
    } else if let Some(index) = stages.iter().position(|stage| stage.complete() == Some(false)) {
        out.degraded = juju_is_at_fault;
        clocks::set(&cloud, &stages[index], &mut out);
        report(&stages[index], &stages[index + 1..], &mut out);
    } else if let Some(lock) = locks::forgotten(&cloud, None) {
        out.degraded = true;
        out.degraded_since = lock.since();
        out.observations.findings.push(lock.finding);
    }
    remarks(&cloud, &mut out);
    out.observations.missing = blindness::missing(&cloud, &out);
    if blindness::verdict_stands(&cloud, &out) {
        view.keep_verdict();
    }
    Some(out)
}

/// The engine takes the first of equal causes, so problems come in the order in which they depend on each other.
fn report(current: &StageCheck, later: &[StageCheck], out: &mut Draft) {
    let root = current.problems.iter().min_by_key(|problem| PLATFORM.rank(&problem.finding));
    let is_root = |problem: &Problem| root.is_some_and(|root| root.object() == problem.object());
    // The engine lists the first as a symptom until it is a cause. The others are listed below, with their number.
    out.observations.findings.extend(current.problems.iter().map(|problem| match is_root(problem) {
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
        out.observations.symptom(format!("{}{more}", problem.object()), problem.message());
    }
}

/// What an operator would notice and wonder about, and that holds up no stage.
fn remarks(cloud: &Cloud, out: &mut Draft) {
    units::remarks(cloud, out);
    hosts::remarks(cloud, out);
    locks::remarks(cloud, out);
}
