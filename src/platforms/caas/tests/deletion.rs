//! Deletion, which the operator tries again for ever.

use serde_json::{Value, json};

use super::inputs::*;
use super::{Site, assert_stuck, assert_verdict, message, symptoms};
use crate::core::causes::codes::{CONTROLLER_DOWN, DELETION_BLOCKED, UNKNOWN};
use crate::core::judgement::DELETION;
use crate::core::report::State;
use crate::platforms::caas::placeholders;
use crate::platforms::openstack::codes::QUOTA_EXCEEDED;
use crate::platforms::testing::time;

const REMOVE_JOB: &str = "desk-remove-d2f4g";
const REMOVE_POD: &str = "desk-remove-d2f4g-h6j8k";

/// A Cluster that was deleted in minute 100.
fn deleted() -> Value {
    cluster("Deleting").with("metadata/deletionTimestamp", json!(time(100)))
}

fn failed_removal(error: &str) -> Site {
    let removal = job(REMOVE_JOB, 100, JobIs::FailedAt(101));
    let mut site = Site::new(&[deleted(), removal, pod(REMOVE_POD, 100, PodIs::Ended(2))]);
    site.run_log(REMOVE_POD, &playbook_failing_with(error));
    site
}

#[test]
fn a_failed_create_is_history_and_a_pause_is_a_symptom_once_the_cluster_is_deleted() {
    let subject = Site::new(&failed(PodIs::CloneFailed)).put(&[deleted().with("spec/paused", true)]).at(101);
    assert_verdict(&subject, State::Deleting, Some(DELETION), None);
    assert_eq!(symptoms(&subject), ["It is paused, so the operator will not remove its servers."]);
}

#[test]
fn a_failed_removal_blocks_an_overdue_deletion_even_while_the_next_one_runs() {
    let mut site = failed_removal("SubnetInUse");
    assert_verdict(&site.at(119), State::Deleting, Some(DELETION), None);
    assert_stuck(&site.at(120), DELETION, DELETION_BLOCKED);

    site.put(&[
        job("desk-remove-m3n5p", 121, JobIs::Running),
        pod("desk-remove-m3n5p-q7r9s", 121, PodIs::Running),
    ]);
    let retrying = site.at(122);
    assert_stuck(&retrying, DELETION, DELETION_BLOCKED);
    assert_eq!(retrying.cause.unwrap().values.get(placeholders::POD_NAME), Some(REMOVE_POD));
}

#[test]
fn the_clouds_reason_and_a_dead_operator_say_more_than_a_blocked_deletion() {
    assert_stuck(&failed_removal(NO_CORES).at(120), DELETION, QUOTA_EXCEEDED);
    assert_stuck(&failed_removal("SubnetInUse").put(&[operator(0)]).at(120), DELETION, CONTROLLER_DOWN);
}

#[test]
fn a_deletion_waits_for_a_create_job_that_is_still_running() {
    let stuck = Site::new(&creating(PodIs::Running)).put(&[deleted()]).at(120);
    assert_stuck(&stuck, DELETION, DELETION_BLOCKED);
    assert_eq!(message(&stuck), "The deletion waits for this Job to end.");
}

#[test]
fn the_handlers_error_explains_a_deletion_unless_it_is_only_polling() {
    let handling = |error: &str| Site::new(&[with_handler(deleted(), "delete", 100, error)]).at(120);
    let retrying = handling("Delete job failed for desk because: Task:'Destroy' Error:\nSubnetInUse");
    assert_stuck(&retrying, DELETION, DELETION_BLOCKED);
    assert_eq!(message(&retrying), "Task 'Destroy' failed: SubnetInUse");
    assert_stuck(&handling("Wait for delete job to complete for desk"), DELETION, UNKNOWN);
}

#[test]
fn a_removal_that_succeeds_ends_the_failures_before_it() {
    let stuck =
        failed_removal("SubnetInUse").put(&[job("desk-remove-m3n5p", 110, JobIs::CompleteAt(112))]).at(120);
    assert_stuck(&stuck, DELETION, UNKNOWN);
    assert_eq!(message(&stuck), "Its remove Job succeeded, but a finalizer remains.");
}
