//! The locks of Terraform's plans. One is normal during an apply, and stays behind when an apply is interrupted.

use std::time::Duration;

use super::cloud::Cloud;
use super::problem::{Problem, Thing};
use super::stages::StageCheck;
use super::*;
use crate::core::judgement::Stage;
use crate::platforms::sunbeam::codes::{INTEGRATION_MISSING, PLAN_LOCKED};
use crate::platforms::sunbeam::facts::clusterd::Plan;
use crate::platforms::sunbeam::placeholders;

/// Sunbeam's own limit on an apply.
const LONGEST_APPLY: Duration = Duration::from_mins(20);
/// Below this age `sunbeam plans unlock` asks for confirmation.
const FORGOTTEN: Duration = Duration::from_hours(1);

/// A plan of a feature, or `demo-setup`, belongs to no stage.
const PLANS: [(&str, Stage); 7] = [
    ("sunbeam-machine-plan", CLUSTER),
    ("k8s-plan", KUBERNETES),
    ("microk8s-plan", KUBERNETES),
    ("microceph-plan", STORAGE),
    ("openstack-plan", CONTROL_PLANE),
    ("cinder-volume-plan", CONTROL_PLANE),
    ("hypervisor-plan", HYPERVISOR),
];

/// The locked plans of a stage, or those of none.
fn locked<'a>(cloud: &Cloud<'a>, stage: Option<Stage>) -> Vec<&'a Plan> {
    let entry = |plan: &Plan| PLANS.iter().position(|(name, _)| plan.name == name);
    let is_of_stage = |plan: &&Plan| entry(plan).map(|index| PLANS[index].1) == stage;
    let mut plans: Vec<_> =
        cloud.plans().unwrap_or_default().iter().filter(|it| it.locked).filter(is_of_stage).collect();
    plans.sort_by_key(|plan| entry(plan));
    plans
}

fn describe(plan: &Plan) -> String {
    match plan.holder.as_str() {
        "" => format!("{} is locked", plan.name),
        holder => format!("{} is locked by {holder}", plan.name),
    }
}

fn problem(plan: &Plan, message: String) -> Problem {
    Problem::waiting(PLAN_LOCKED, Thing::Plan, &plan.name, message)
        .detail(&plan.name)
        .with(placeholders::PLAN, &plan.name)
}

/// A lock that has outlived any operation, on a cloud that is otherwise ready.
pub fn forgotten(cloud: &Cloud, stage: Option<Stage>) -> Option<Problem> {
    let is_old = |plan: &&Plan| plan.since.is_some_and(|since| cloud.view.has_passed(since, FORGOTTEN));
    let plan = locked(cloud, stage).into_iter().find(is_old)?;
    Some(problem(plan, format!("{}, and has been for over an hour.", describe(plan))).dated(plan.since))
}

pub fn add(cloud: &Cloud, stages: &mut [StageCheck]) {
    let is_ready = stages.iter().all(|stage| stage.complete() == Some(true));
    for stage in stages {
        let lock = if is_ready { forgotten(cloud, Some(stage.name)) } else { interrupted(cloud, stage) };
        stage.problems.extend(lock);
    }
}

fn interrupted(cloud: &Cloud, stage: &StageCheck) -> Option<Problem> {
    let unmade = stage.problems.iter().find(|it| it.is_absence || it.code() == INTEGRATION_MISSING)?;
    let may_be_left =
        |plan: &&Plan| plan.since.is_none_or(|since| cloud.view.has_passed(since, LONGEST_APPLY));
    let plan = locked(cloud, Some(stage.name)).into_iter().find(may_be_left)?;
    let mut lock =
        problem(plan, format!("{}, and Terraform has not made all that is in it.", describe(plan)))
            .under(unmade.object().to_owned(), unmade.message());
    // Within the budget an apply is simply under way.
    (lock.finding.only_overdue, lock.finding.routine) = (true, true);
    Some(lock)
}

pub fn remarks(cloud: &Cloud, out: &mut Draft) {
    for plan in cloud.plans().unwrap_or_default().iter().filter(|plan| plan.locked) {
        let object = Thing::Plan.object(&plan.name);
        if out.observations.findings.iter().all(|finding| finding.evidence.object != object) {
            out.observations
                .symptom(object, format!("{} (normal while a sunbeam command runs)", describe(plan)));
        }
    }
}
