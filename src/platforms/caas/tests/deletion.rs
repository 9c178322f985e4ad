//! Deletion, which the operator tries again for ever.

use super::inputs::*;
use super::{Site, assert_stuck, assert_verdict, message, symptoms};
use crate::core::causes::codes::{CONTROLLER_DOWN, DELETION_BLOCKED, UNKNOWN};
use crate::core::judgement::DELETION;
use crate::core::report::State;
use crate::platforms::caas::codes::{POD_UNSCHEDULABLE, SECRET_MISSING};
use crate::platforms::caas::placeholders;
use crate::platforms::openstack::codes::QUOTA_EXCEEDED;
use crate::platforms::testing::time;

const REMOVE_JOB: &str = "desk-remove-d2f4g";
const REMOVE_POD: &str = "desk-remove-d2f4g-h6j8k";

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
    assert_eq!(symptoms(&subject), ["It is paused, so azimuth-caas-operator will not remove its servers."]);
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
        failed_removal("SubnetInUse").put(&[job("desk-remove-m3n5p", 110, JobIs::CompleteAt(112))]).at(132);
    assert_stuck(&stuck, DELETION, UNKNOWN);
    assert_eq!(message(&stuck), "Its remove Job succeeded, but a finalizer remains.");
}

/// Starts a remove Job in this minute, whose pod waits for the missing Secret. Returns the names of both.
fn start_without_secret(site: &mut Site, minute: i64) -> (String, String) {
    let job_name = format!("desk-remove-j{minute:04}");
    let pod_name = format!("{job_name}-h6j8k");
    let polling = with_handler(deleted(), "delete", 100, "Wait for delete job to complete for desk");
    let waiting = pod(&pod_name, minute, PodIs::Waiting("PodInitializing"));
    site.put(&[polling, job(&job_name, minute, JobIs::Running), waiting]);
    (job_name, pod_name)
}

/// A deletion whose first remove Job met its deadline in minute 120, as its Secret is missing.
fn timed_out_without_secret() -> Site {
    let mut site = Site::new(&[]);
    let (job_name, pod_name) = start_without_secret(&mut site, 100);
    assert_stuck(
        &site.put(&[event(&pod_name, 100, "FailedMount", NO_SECRET)]).at(103),
        DELETION,
        SECRET_MISSING,
    );
    site.delete_pod(&pod_name).put(&[noted(job(&job_name, 100, JobIs::TimedOut))]);
    assert_stuck(&site.at(120), DELETION, SECRET_MISSING);
    site
}

#[test]
fn a_deletion_without_its_secret_stays_stuck_through_every_deadline_and_every_gap_between_jobs() {
    let assert_unchanged = |site: &mut Site, minute| {
        site.engine.sweep(time(minute));
        let subject = site.at(minute);
        assert_stuck(&subject, DELETION, SECRET_MISSING);
        assert_eq!(subject.stuck_since, Some(time(100)), "minute {minute}");
        assert!(message(&subject).contains(NO_SECRET));
    };
    let reported = with_handler(deleted(), "delete", 100, "Delete job failed for desk because: None")
        .with("status/error", "Failure when trying to delete platform.");

    let mut site = timed_out_without_secret();
    let mut minute = 120;
    for gap in [1, 2, 4, 8, 16, 32, 64, 128, 128] {
        site.put(std::slice::from_ref(&reported));
        for waited in 0..gap {
            assert_unchanged(&mut site, minute + waited);
        }
        minute += gap;
        let (job_name, pod_name) = start_without_secret(&mut site, minute);
        assert_unchanged(&mut site, minute);
        site.put(&[event(&pod_name, minute, "FailedMount", NO_SECRET)]);
        assert_unchanged(&mut site, minute + 1);
        assert_unchanged(&mut site, minute + 19);
        // The pod's end is seen before the Job's.
        assert_unchanged(site.delete_pod(&pod_name), minute + 20);
        site.put(&[noted(job(&job_name, minute, JobIs::TimedOut))]);
        minute += 20;
    }
}

#[test]
fn a_short_deadline_does_not_end_the_incident_while_the_deletion_is_within_its_budget() {
    let mut site = Site::new(&[]);
    let (job_name, pod_name) = start_without_secret(&mut site, 100);
    assert_stuck(
        &site.put(&[event(&pod_name, 100, "FailedMount", NO_SECRET)]).at(103),
        DELETION,
        SECRET_MISSING,
    );
    let timed_out = job(&job_name, 100, JobIs::TimedOut).with("spec/activeDeadlineSeconds", 240);
    assert_stuck(&site.delete_pod(&pod_name).put(&[noted(timed_out)]).at(104), DELETION, SECRET_MISSING);
    start_without_secret(&mut site, 105);
    assert_stuck(&site.at(105), DELETION, SECRET_MISSING);
}

#[test]
fn a_restored_secret_ends_the_incident_when_the_next_job_runs() {
    let mut site = timed_out_without_secret();
    site.put(&[job(REMOVE_JOB, 150, JobIs::Running), pod(REMOVE_POD, 150, PodIs::Running)]);
    assert_verdict(&site.at(151), State::Deleting, Some(DELETION), None);
    site.put(&[job(REMOVE_JOB, 150, JobIs::CompleteAt(153)), pod(REMOVE_POD, 150, PodIs::Ended(0))]);
    assert_verdict(&site.at(153), State::Deleting, Some(DELETION), None);
}

#[test]
fn a_later_error_of_the_next_job_replaces_the_last_failure_once_it_has_lasted() {
    let mut site = timed_out_without_secret();
    site.put(&[job(REMOVE_JOB, 150, JobIs::Running), pod(REMOVE_POD, 150, PodIs::Unschedulable)]);
    assert_stuck(&site.at(151), DELETION, SECRET_MISSING);
    assert_stuck(&site.at(152), DELETION, POD_UNSCHEDULABLE);
}

#[test]
fn an_error_that_keeps_the_next_job_from_being_made_replaces_the_last_failure_once_it_has_lasted() {
    let refusal = "configmaps is forbidden";
    let mut site = failed_removal(NO_CORES);
    site.put(&[noted(job(REMOVE_JOB, 100, JobIs::FailedAt(101)))]);
    assert_stuck(&site.at(125), DELETION, QUOTA_EXCEEDED);

    site.put(&[with_handler(deleted(), "delete", 100, refusal)]);
    site.operator_logs([126], "ERROR", &handler_raises("delete", refusal));
    assert_stuck(&site.at(126), DELETION, QUOTA_EXCEEDED);
    let replaced = site.operator_logs(127..=128, "ERROR", &handler_raises("delete", refusal)).at(128);
    assert_stuck(&replaced, DELETION, DELETION_BLOCKED);
    assert_eq!(message(&replaced), refusal);
}

#[test]
fn a_deletion_stays_stuck_when_the_operator_returns_to_the_same_failure() {
    let mut site = timed_out_without_secret();
    assert_stuck(&site.put(&[operator(0)]).at(125), DELETION, CONTROLLER_DOWN);
    assert_stuck(&site.put(&[operator(1)]).at(140), DELETION, SECRET_MISSING);
    start_without_secret(&mut site, 141);
    assert_stuck(&site.at(141), DELETION, SECRET_MISSING);
}

#[test]
fn a_deletion_that_only_waited_for_the_operator_goes_on_when_it_gets_its_first_job() {
    let mut site = Site::new(&[deleted(), operator(0)]);
    assert_stuck(&site.at(160), DELETION, CONTROLLER_DOWN);
    site.put(&[operator(1), job(REMOVE_JOB, 161, JobIs::Running)]);
    assert_verdict(&site.at(161), State::Deleting, Some(DELETION), None);
}
