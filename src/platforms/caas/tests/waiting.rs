//! Before there is a Job: the CRDs, the operator and the Lease.

use serde_json::{Value, json};

use super::inputs::*;
use super::{Site, assert_failed, assert_progressing, assert_stuck, assert_verdict, message};
use crate::core::causes::codes::{CONTROLLER_DOWN, CRD_MISSING, UNKNOWN};
use crate::core::report::State;
use crate::core::settings::Mode;
use crate::platforms::caas::codes::{JOB_NOT_SCHEDULED, LEASE_FAILED};
use crate::platforms::caas::judgement::stages::JOB_SCHEDULED;
use crate::platforms::testing::time;

fn leased(phase: &str) -> Value {
    cluster(phase).with("spec/leaseName", "caas-desk")
}

#[test]
fn a_cluster_without_a_job_is_stuck_once_its_budget_is_spent() {
    let mut site = Site::new(&[cluster("")]);
    assert_progressing(&site.at(4), JOB_SCHEDULED);
    let stuck = site.at(5);
    assert_stuck(&stuck, JOB_SCHEDULED, JOB_NOT_SCHEDULED);
    assert_eq!(message(&stuck), "azimuth-caas-operator has never seen this Cluster: it has no finalizer.");
}

#[test]
fn the_handlers_error_explains_a_missing_job() {
    let stuck = Site::new(&[with_handler(cluster(""), "create", 0, "too many jobs found!")]).at(9);
    assert_stuck(&stuck, JOB_SCHEDULED, JOB_NOT_SCHEDULED);
    assert_eq!(message(&stuck), "too many jobs found!");
}

#[test]
fn an_operator_with_no_replica_is_why_there_is_no_job() {
    assert_stuck(&Site::new(&[cluster(""), operator(0)]).at(9), JOB_SCHEDULED, CONTROLLER_DOWN);
}

#[test]
fn an_operator_between_two_crashes_is_down_although_it_is_available() {
    let last_run =
        json!({"reason": "OOMKilled", "exitCode": 137, "startedAt": time(4), "finishedAt": time(4)});
    let container = json!({"name": "operator", "restartCount": 12})
        .with("state/running/startedAt", json!(time(9)))
        .with("lastState/terminated", last_run);
    let operator_pod = json!({"apiVersion": "v1", "kind": "Pod"})
        .with(
            "metadata",
            json!({"namespace": "azimuth", "name": "operator-1", "labels": {"app": "operator"}}),
        )
        .with("status", json!({"phase": "Running", "containerStatuses": [container]}));
    let stuck = Site::new(&[cluster(""), operator_pod]).at(9);
    assert_stuck(&stuck, JOB_SCHEDULED, CONTROLLER_DOWN);
    assert_eq!(
        message(&stuck),
        "azimuth-caas-operator is in CrashLoopBackOff. Its last run ended with OOMKilled."
    );
}

#[test]
fn an_operator_that_was_not_seen_is_missing_evidence_and_is_not_blamed() {
    let stuck = Site::empty(Mode::SavedFiles).list("jobs.json", &[]).put(&[cluster("")]).at(9);
    assert_stuck(&stuck, JOB_SCHEDULED, UNKNOWN);
    assert_eq!(
        stuck.missing_evidence,
        ["the Deployment azimuth-caas-operator", "the log of azimuth-caas-operator"]
    );
}

#[test]
fn the_operator_is_the_subject_while_its_crds_are_missing() {
    let stuck = Site::new(&[]).list("crds.json", &[]).at(9);
    assert_stuck(&stuck, JOB_SCHEDULED, CRD_MISSING);
    assert_eq!(stuck.identity.title(), "azimuth/azimuth-caas-operator");
}

#[test]
fn a_booking_is_late_only_after_its_start() {
    let mut site = Site::new(&[leased(""), lease("Pending").with("spec/startsAt", json!(time(600)))]);
    assert_eq!(site.at(599).activity, "the wait for its booking to start");
    assert_progressing(&site.at(604), JOB_SCHEDULED);
    let stuck = site.at(605);
    assert_stuck(&stuck, JOB_SCHEDULED, LEASE_FAILED);
    assert_eq!(message(&stuck), "The Lease is not active: Pending.");
}

#[test]
fn a_cluster_whose_lease_was_not_read_is_unknown() {
    let subject = Site::new(&[leased("")]).at(60);
    assert_verdict(&subject, State::Unknown, None, None);
    assert_eq!(subject.missing_evidence, ["its Leases"]);
}

#[test]
fn a_refused_reservation_fails_the_cluster_at_once() {
    let refused = lease("Error").with("status/errorMessage", "Not enough hosts available");
    let subject = Site::new(&[leased("Failed"), refused]).at(1);
    assert_failed(&subject, JOB_SCHEDULED, LEASE_FAILED);
    assert_eq!(message(&subject), "Not enough hosts available");
}

#[test]
fn a_paused_cluster_has_no_cause() {
    let subject = Site::new(&[cluster("").with("spec/paused", true)]).at(60);
    assert_verdict(&subject, State::Paused, Some(JOB_SCHEDULED), None);
}

#[test]
fn a_ready_cluster_needs_neither_a_job_nor_the_operator() {
    assert_verdict(&Site::new(&[cluster("Ready"), operator(0)]).at(60), State::Ready, None, None);
}
