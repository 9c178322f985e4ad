//! When the current stage began, and whether it is a first attempt or a fall. Nothing in Sunbeam records either.

use jiff::{SignedDuration, Timestamp};

use super::cloud::Cloud;
use super::problem::Problem;
use super::stages::StageCheck;
use super::*;
use crate::core::judgement::Stage;
use crate::platforms::sunbeam::codes::HOOK_FAILED;

const ORDER: [Stage; 5] = [CLUSTER, KUBERNETES, STORAGE, CONTROL_PLANE, HYPERVISOR];
/// Trouble on a machine that began this soon after it was added is part of its joining.
const JOINING: SignedDuration = SignedDuration::from_hours(1);
/// Trouble that began this long after its stage did is not part of the first attempt.
const SETTLED: SignedDuration = SignedDuration::from_mins(30);

/// The times of a stage's workload statuses. Each retry renews that of a failed hook, so it does not count.
fn times(cloud: &Cloud, stage: Stage) -> Vec<Timestamp> {
    let units = units::of_stage(cloud, stage).into_iter().map(|(_, unit)| &unit.workload);
    units.filter(|status| status.current != "error").filter_map(|status| status.since).collect()
}

fn started(cloud: &Cloud, stage: Stage) -> Option<Timestamp> {
    let own = match stage {
        CLUSTER => cloud.machines().and_then(|model| model.created),
        CONTROL_PLANE => cloud.control_plane().and_then(|model| model.created),
        _ => times(cloud, stage).into_iter().min(),
    };
    let mut before = ORDER.into_iter().rev().skip_while(|name| *name != stage).skip(1);
    own.or_else(|| before.find_map(|earlier| times(cloud, earlier).into_iter().max()))
}

/// Whether all the trouble is that of nodes which are joining a working cloud.
fn is_growing(cloud: &Cloud, stage: &StageCheck) -> bool {
    let Some(working_since) = times(cloud, HYPERVISOR).into_iter().min() else { return false };
    let is_joining = |(added, since): (Timestamp, Timestamp)| {
        added > working_since && since.duration_since(added) < JOINING
    };
    stage.problems.iter().all(|problem| problem.machine_added.zip(problem.since()).is_some_and(is_joining))
}

pub fn set(cloud: &Cloud, stage: &StageCheck, out: &mut Draft) {
    let (view, mut started) = (cloud.view, started(cloud, stage.name));
    let trouble_began = stage.problems.iter().filter_map(Problem::since).min();
    let came_late =
        started.zip(trouble_began).is_some_and(|(stage, trouble)| trouble.duration_since(stage) > SETTLED);
    let is_retried = stage.problems.iter().any(|problem| problem.code() == HOOK_FAILED);
    let has_worked = match stage.name {
        HYPERVISOR => view.was_ready || came_late && !is_retried,
        _ => view.was_ready || cloud.is_deployed(),
    };
    let mut later = ORDER.into_iter().skip_while(|name| *name != stage.name).skip(1);
    // cinder-volume is there long before the control plane is begun.
    let has_begun = |name| {
        if name == CONTROL_PLANE { cloud.control_plane().is_some() } else { !times(cloud, name).is_empty() }
    };
    if is_growing(cloud, stage) {
        started = trouble_began;
    } else if has_worked {
        out.degraded = true;
    } else if view.settings.is_live() && later.any(has_begun) && !is_retried {
        // A bootstrap that has gone further gets a new budget for a stage that it falls back into.
        started = trouble_began.map(|began| started.map_or(began, |started| started.max(began)));
    }
    out.degraded_since = trouble_began.filter(|_| out.degraded);
    out.current = Some(Current {
        stage: stage.name,
        started,
        progressed: None,
        after_last_stage: false,
        overdue: false,
    });
    if !view.settings.is_live() {
        out.undated = if out.degraded { trouble_began.is_none() } else { started.is_none() };
        out.overdue = started.is_none() && stage.problems.iter().any(|problem| problem.is_fault);
    }
}
