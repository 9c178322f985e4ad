//! Which Ansible task ended a run, and the cause that its error shows.

use serde_json::json;

use super::inputs::*;
use super::{Site, assert_failed, message};
use crate::core::causes::codes::UNKNOWN;
use crate::core::report::Subject;
use crate::platforms::caas::codes::{ANSIBLE_TASK_FAILED, HOST_UNREACHABLE};
use crate::platforms::caas::judgement::stages::ANSIBLE;
use crate::platforms::openstack::codes::QUOTA_EXCEEDED;

fn verdict_on(exit_code: i64, log: &[String]) -> Subject {
    Site::new(&failed(PodIs::Ended(exit_code))).run_log(POD, log).at(3)
}

#[test]
fn a_tasks_error_gives_the_cause_and_the_chain_leads_down_to_its_pod() {
    let subject = verdict_on(2, &playbook_failing_with(NO_CORES));
    assert_failed(&subject, ANSIBLE, QUOTA_EXCEEDED);
    let cause = subject.cause.unwrap();
    assert_eq!(cause.message, format!("Task 'Provision' failed: {NO_CORES}"));
    let chain: Vec<_> = cause.chain.iter().map(|link| link.object.clone()).chain([cause.object]).collect();
    assert_eq!(chain, ["Cluster/desk".to_owned(), format!("Job/{JOB}"), format!("Pod/{POD}")]);
}

#[test]
fn an_error_that_the_catalogue_does_not_know_is_a_failed_task() {
    let subject = verdict_on(2, &playbook_failing_with("the desktop never answered"));
    assert_failed(&subject, ANSIBLE, ANSIBLE_TASK_FAILED);
    assert_eq!(subject.cause.unwrap().detail, "Provision");
}

#[test]
fn a_task_that_quotes_the_trouble_of_another_pod_is_only_a_failed_task() {
    let subject = verdict_on(2, &playbook_failing_with("FailedScheduling: 0/3 nodes are available"));
    assert_failed(&subject, ANSIBLE, ANSIBLE_TASK_FAILED);
}

#[test]
fn an_unreachable_host_is_named() {
    let unreachable = json!({"event": "runner_on_unreachable", "event_data": {"host": "login-0"}});
    let subject = verdict_on(4, &[task_starts(0, "Gather facts"), unreachable.to_string()]);
    assert_failed(&subject, ANSIBLE, HOST_UNREACHABLE);
    assert_eq!(subject.cause.unwrap().detail, "login-0");
}

#[test]
fn a_failure_on_a_host_that_the_recap_does_not_count_was_rescued() {
    let log = [
        task_starts(0, "Mount"),
        task_fails("compute-0", "no such device"),
        task_starts(1, "Grow"),
        task_fails("login-0", NO_CORES),
        recap("compute-0"),
    ];
    let subject = verdict_on(2, &log);
    assert_failed(&subject, ANSIBLE, ANSIBLE_TASK_FAILED);
    assert_eq!(message(&subject), "Task 'Mount' failed on compute-0: no such device");
}

#[test]
fn a_failure_with_no_recap_is_not_blamed_for_a_container_that_was_killed() {
    let subject = verdict_on(137, &[task_starts(0, "Provision"), task_fails("localhost", NO_CORES)]);
    assert_failed(&subject, ANSIBLE, UNKNOWN);
    assert_eq!(message(&subject), "The container run exited with code 137 in the task 'Provision'.");
}

#[test]
fn the_operators_report_counts_only_until_the_log_is_read() {
    let report = format!("Failed to create platform. Possible reason: Task:'Probe' Error:\n{NO_CORES}");
    let mut site = Site::new(&failed(PodIs::Ended(2)));
    site.put(&[cluster("Failed").with("status/error", report)]);
    assert_failed(&site.at(3), ANSIBLE, QUOTA_EXCEEDED);
    site.run_log(POD, &playbook_failing_with("the desktop never answered"));
    assert_failed(&site.at(4), ANSIBLE, ANSIBLE_TASK_FAILED);
}

#[test]
fn the_clusters_variables_are_struck_from_the_message() {
    let mut site = Site::new(&failed(PodIs::Ended(2)));
    site.put(&[cluster("Failed").with("spec/extraVars/admin_password", "hunter2-hunter2")]);
    let subject = site.run_log(POD, &playbook_failing_with("cannot use hunter2-hunter2 here")).at(3);
    assert_eq!(message(&subject), "Task 'Provision' failed: cannot use [redacted] here");
}
