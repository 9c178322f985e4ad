//! Which failure ended a run, and what its words tell.

use serde_json::json;

use super::objects::*;
use super::saved::Saved;

/// A run that has got past a quota error.
fn rescued() -> Log {
    Log::began(29).task("Try the large flavor").fails(NO_CORES).task("Fall back")
}

#[test]
fn a_cloud_error_in_any_task_gets_the_clouds_cause_and_its_command() {
    let plan = format!(
        "Plan: 3 to add\nError: {NO_CORES}\n\n  with server.a,\n  on main.tf line 4:\n   4: resource {{"
    );
    let log = Log::began(29).task("Resize").fails(&plan).loses("localhost");
    let subject = Saved::failed(2, &log.text).expect("failed ansible quota_exceeded", "");
    assert_eq!(subject["cause"]["message"], format!("Task 'Resize' failed: Error: {NO_CORES}"));
    assert!(subject["cause"]["next_steps"][0].as_str().unwrap().contains("openstack quota set --cores"));
}

#[test]
fn ignored_and_rescued_failures_are_not_causes() {
    let log = rescued()
        .result("runner_on_failed", "compute-0", None, json!({"msg": "No package slurm"}))
        .task("Tidy up")
        .result("runner_on_failed", "compute-0", Some(true), json!({"msg": NO_CORES}))
        .fails(NO_CORES)
        .loses("compute-0");
    Saved::failed(2, &log.text)
        .expect("failed ansible ansible_task_failed", "on compute-0: No package slurm");
}

#[test]
fn a_run_that_was_killed_or_could_not_be_parsed_is_not_blamed_on_a_rescued_failure() {
    Saved::failed(137, &rescued().text).expect("failed ansible unknown", "code 137 in the task 'Fall back'");
    let unparsable =
        rescued().event("error", "ERROR! conflicting action statements\n\nThe line: x", json!({}));
    Saved::failed(4, &unparsable.text).expect("failed ansible unknown", "conflicting action statements");
}

#[test]
fn the_error_is_found_in_stderr_and_in_a_loops_items_and_may_be_hidden() {
    let items = json!([{"msg": "fine", "failed": false}, {"msg": "No valid host was found", "failed": true}]);
    for (res, cause, words) in [
        (
            json!({"msg": "non-zero return code", "stderr": "Error acquiring the state lock"}),
            "plan_locked",
            "lock",
        ),
        (json!({"msg": "One or more items failed", "results": items}), "no_valid_host", "No valid host"),
        (json!({"censored": "the output has been hidden"}), "ansible_task_failed", "hidden"),
        (json!({"msg": "FailedScheduling: 0/3 nodes are available"}), "ansible_task_failed", "0/3"),
    ] {
        let log = Log::began(29).task(TERRAFORM).result("runner_on_failed", "localhost", None, res);
        Saved::failed(2, &log.loses("localhost").text).expect(&format!("failed ansible {cause}"), words);
    }
}

#[test]
fn an_unreachable_host_is_the_cause_whatever_its_message() {
    let log = rescued()
        .result("runner_on_unreachable", "login-0", None, json!({"msg": "Authentication failed."}))
        .event("playbook_on_stats", "", json!({"dark": {"login-0": 1}}));
    Saved::failed(4, &log.text).expect("failed ansible host_unreachable", "login-0");
}

#[test]
fn only_a_failure_during_galaxy_is_one_of_dependencies() {
    let error = "ERROR! Failed to resolve the requested dependencies map";
    Saved::failed(1, &format!("{GALAXY}Process install dependency map\n{error}"))
        .expect("failed job_init dependencies_failed", error);
    Saved::failed(1, &format!("{GALAXY}+ ansible-runner run /runner -j\nOSError: no space"))
        .expect("failed job_init unknown", "no space");
}

#[test]
fn the_operators_reason_counts_only_where_there_is_no_log_and_a_task_failed() {
    let error = format!(
        "Failed to create platform. Possible reason for the failure was: Task:'Try' Error:\n{NO_CORES}"
    );
    let blamed = || cluster("desk", 30, "Failed").with("status/error", error.as_str());
    let ended = |code| Saved::new([blamed(), job(JOB, 30, JobIs::Failed), pod(POD, 29, PodIs::Ended(code))]);
    Saved::new([blamed()]).expect("failed ansible quota_exceeded", "Task 'Try'");
    ended(2).expect("failed ansible quota_exceeded", "Task 'Try'");
    ended(4).expect("failed ansible unknown", "code 4");
    ended(2)
        .run_log(POD, &rescued().fails("404").loses("localhost").text)
        .expect("failed ansible ansible_task_failed", "404");
    Saved::new([blamed(), job(JOB, 30, JobIs::TimedOut)]).expect("failed ansible job_timed_out", "");
}
