//! The locks of Terraform's plans. A lock is normal during an apply, and stays behind when an apply is interrupted.

use std::time::Duration;

use super::checks::StageCheck;
use super::cloud::Cloud;
use super::problem::{Component, Problem};
use crate::core::judgement::{Finding, Stage};
use crate::core::report::Observation;
use crate::platforms::sunbeam::facts::clusterd::Plan;
use crate::platforms::sunbeam::{codes, placeholders, stages};

/// Sunbeam's own limit on an apply.
const LONGEST_APPLY: Duration = Duration::from_mins(20);
/// For a lock younger than this, `sunbeam plans unlock` asks for confirmation.
const FORGOTTEN_AFTER: Duration = Duration::from_hours(1);

/// The plans of each stage. Any other, such as `demo-setup` or that of a feature, belongs to no stage.
const STAGE_PLANS: [(&str, Stage); 7] = [
    ("sunbeam-machine-plan", stages::CLUSTER),
    ("k8s-plan", stages::KUBERNETES),
    ("microk8s-plan", stages::KUBERNETES),
    ("microceph-plan", stages::STORAGE),
    ("openstack-plan", stages::CONTROL_PLANE),
    ("cinder-volume-plan", stages::CONTROL_PLANE),
    ("hypervisor-plan", stages::HYPERVISOR),
];

/// A lock that has outlived any operation, on a cloud that is otherwise ready. With no stage, it is looked for among
/// the plans that belong to none.
pub fn forgotten(cloud: &Cloud, stage: Option<Stage>) -> Option<Problem> {
    let plan = locked_plans(cloud, stage)
        .into_iter()
        .find(|plan| plan.since.is_some_and(|since| cloud.view.has_passed(since, FORGOTTEN_AFTER)))?;
    let message = format!("{}, and has been for over an hour.", describe(plan));
    Some(lock_problem(plan, message).with_since(plan.since))
}

/// A lock that no running apply can account for, on a stage that lacks an application or a relation.
pub fn of_interrupted_apply(cloud: &Cloud, check: &StageCheck) -> Option<Problem> {
    let unmade = check
        .problems
        .iter()
        .find(|problem| problem.is_absence || problem.code() == codes::INTEGRATION_MISSING)?;
    let plan = locked_plans(cloud, Some(check.stage)).into_iter().find(|plan| match plan.since {
        Some(since) => cloud.view.has_passed(since, LONGEST_APPLY),
        // `sunbeam plans list` gives no time, so the lock may be of any age.
        None => true,
    })?;
    let message = format!("{}, and Terraform has not made all that is in it.", describe(plan));
    let problem = lock_problem(plan, message).under(unmade.object().to_owned(), unmade.message());
    // Within the stage's budget, an apply is simply under way.
    let finding = Finding { only_overdue: true, routine: true, ..problem.finding };
    Some(Problem { finding, ..problem })
}

/// The locks that are no candidates for the cause.
pub fn harmless_symptoms(cloud: &Cloud, findings: &[Finding]) -> Vec<Observation> {
    let mut symptoms = Vec::new();
    for plan in all_locked(cloud) {
        let message = format!("{} (normal while a sunbeam command runs)", describe(plan));
        let symptom = Component::Plan.symptom(&plan.name, message);
        if findings.iter().all(|finding| finding.evidence.object != symptom.object) {
            symptoms.push(symptom);
        }
    }
    symptoms
}

fn all_locked<'a>(cloud: &Cloud<'a>) -> Vec<&'a Plan> {
    cloud.plans().unwrap_or_default().iter().filter(|plan| plan.locked).collect()
}

/// The locked plans of a stage in the order of [`STAGE_PLANS`], or those that belong to no stage.
fn locked_plans<'a>(cloud: &Cloud<'a>, stage: Option<Stage>) -> Vec<&'a Plan> {
    let position = |plan: &Plan| STAGE_PLANS.iter().position(|(name, _)| plan.name == name);
    let stage_of = |plan: &Plan| position(plan).map(|index| STAGE_PLANS[index].1);
    let mut plans = all_locked(cloud);
    plans.retain(|plan| stage_of(plan) == stage);
    plans.sort_by_key(|plan| position(plan));
    plans
}

fn describe(plan: &Plan) -> String {
    match plan.holder.as_str() {
        "" => format!("{} is locked", plan.name),
        holder => format!("{} is locked by {holder}", plan.name),
    }
}

fn lock_problem(plan: &Plan, message: String) -> Problem {
    Problem::waiting(codes::PLAN_LOCKED, Component::Plan, &plan.name, message)
        .with_detail(&plan.name)
        .with(placeholders::PLAN, &plan.name)
}
