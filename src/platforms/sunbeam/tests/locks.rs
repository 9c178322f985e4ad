//! When the lock of a Terraform plan is a cause.

use super::{
    Deployment, Exporter, READY, cause, degraded, first_sight, progressing, stuck, symptoms, verdict,
};
use crate::core::causes::codes::UNKNOWN;
use crate::core::report::State;
use crate::platforms::sunbeam::codes::{PLAN_LOCKED, UNIT_BLOCKED};
use crate::platforms::sunbeam::stages::{CONTROL_PLANE, HYPERVISOR};
use crate::platforms::testing::time;

#[test]
fn a_lock_explains_an_overdue_stage_once_no_apply_can_still_hold_it() {
    let mut deployment = Deployment::before(HYPERVISOR);
    deployment.locks = vec![("hypervisor-plan", 60)];
    let mut exporter = Exporter::start();
    assert_eq!(verdict(&exporter.read(&deployment, 69)), progressing(HYPERVISOR));
    assert_eq!(verdict(&exporter.wait_until(79)), stuck(HYPERVISOR, UNKNOWN));
    let subject = exporter.wait_until(80);
    assert_eq!(verdict(&subject), stuck(HYPERVISOR, PLAN_LOCKED));
    assert_eq!(cause(&subject).object, "Plan/hypervisor-plan");
}

#[test]
fn a_lock_is_no_cause_where_terraform_has_made_everything() {
    let mut deployment = Deployment::through(CONTROL_PLANE);
    deployment.locks = vec![("openstack-plan", 20)];
    deployment.set_unit("nova/0", "blocked", "(workload) DB sync failed", 30);
    assert_eq!(verdict(&first_sight(&deployment, 200)), stuck(CONTROL_PLANE, UNIT_BLOCKED));
}

#[test]
fn a_lock_on_a_ready_cloud_is_a_symptom_for_an_hour_and_then_a_cause() {
    let mut deployment = Deployment::ready();
    deployment.locks = vec![("openstack-plan", 1000)];
    let mut exporter = Exporter::start();
    let subject = exporter.read(&deployment, 1059);
    assert_eq!(verdict(&subject), READY);
    assert_eq!(
        symptoms(&subject),
        [("Plan/openstack-plan", "openstack-plan is locked by ubuntu (normal while a sunbeam command runs)")]
    );

    let subject = exporter.wait_until(1060);
    assert_eq!(verdict(&subject), degraded(CONTROL_PLANE, PLAN_LOCKED));
    assert_eq!(symptoms(&subject), []);
}

#[test]
fn a_forgotten_lock_of_a_feature_degrades_the_cloud_in_no_stage() {
    let mut deployment = Deployment::ready();
    deployment.locks = vec![("demo-setup", 1000)];
    let subject = first_sight(&deployment, 1060);
    assert_eq!(verdict(&subject), (State::Degraded, None, Some(PLAN_LOCKED)));
    assert_eq!(subject.stuck_since, Some(time(1000)));
}
