//! Deletion, which the operator tries again for ever.

use serde_json::Value;

use super::objects::*;
use super::saved::Saved;

const REMOVE: &str = "desk-remove-d2f4g";
const REMOVE_POD: &str = "desk-remove-d2f4g-h6j8k";

fn deleted(age: i64) -> Value {
    cluster("desk", 900, "Deleting").with("metadata/deletionTimestamp", ago(age))
}

fn failed_removal(age: i64, error: &str, more: &[Value]) -> Saved {
    let failed =
        job(REMOVE, age, JobIs::Failed).with("metadata/labels/azimuth-caas-action", "failed-delete-job");
    let log = Log::began(age).task(TERRAFORM).fails(error).loses("localhost");
    let objects = [deleted(age), failed, pod(REMOVE_POD, age, PodIs::Ended(2))];
    Saved::new([&objects[..], more].concat()).run_log(REMOVE_POD, &log.text)
}

#[test]
fn a_failed_create_and_a_pause_are_history_once_it_is_deleted() {
    let objects = [
        deleted(1).with("spec/paused", true),
        job(JOB, 800, JobIs::Failed),
        pod(POD, 800, PodIs::CloneFailed),
    ];
    let subject = Saved::new(objects).expect("deleting deletion", "");
    assert!(subject["symptoms"].to_string().contains("will not remove its servers"), "{subject:#}");
}

#[test]
fn a_failed_removal_blocks_an_overdue_deletion_even_while_the_next_runs() {
    failed_removal(5, "SubnetInUse", &[]).expect("deleting deletion", "");
    let next =
        [job("desk-remove-m3n5p", 1, JobIs::Running), pod("desk-remove-m3n5p-q7r9s", 1, PodIs::Running)];
    failed_removal(45, "SubnetInUse", &next).expect("stuck deletion deletion_blocked", "SubnetInUse");
}

#[test]
fn the_clouds_reason_and_a_dead_operator_beat_a_blocked_deletion() {
    failed_removal(5, "Authentication failed", &[]).expect("stuck deletion credentials_invalid", "");
    failed_removal(45, "Error acquiring the state lock", &[]).expect("stuck deletion plan_locked", "");
    failed_removal(45, "SubnetInUse", &[deployment(OPERATOR, 0)])
        .expect("stuck deletion controller_down", "");
}

#[test]
fn the_annotation_explains_a_deletion_that_has_no_remove_job() {
    let retrying =
        "Delete job failed for desk retrying in 60 seconds because: Task:'Destroy' Error:\nSubnetInUse";
    for message in [retrying, "waiting for create job to finish"] {
        let words = message.rsplit('\n').next().unwrap();
        Saved::new([handling(deleted(45), "delete", 45, message)])
            .expect("stuck deletion deletion_blocked", words);
    }
    let polling = handling(deleted(45), "delete", 45, "Wait for delete job to complete for desk");
    Saved::new([polling]).expect("stuck deletion unknown", "");
}
