//! A Cluster that has worked: an update that cannot start, and an operator that keeps failing on it.

use serde_json::{Value, json};

use super::inputs::*;
use super::{Site, assert_progressing, assert_stuck, assert_verdict, message, other_errors};
use crate::core::causes::codes::{CONTROLLER_DOWN, UNKNOWN};
use crate::core::engine::Sighting;
use crate::core::judgement::{Basis, Impact, Operation, RECONCILE};
use crate::core::report::{State, Subject};
use crate::platforms::caas::codes::{JOB_NOT_SCHEDULED, LEASE_FAILED};
use crate::platforms::caas::judgement::stages::JOB_SCHEDULED;
use crate::platforms::testing::time;

const UPDATE_JOB: &str = "desk-update-d2f4g";
const NO_PLATFORMS: &str = "platforms.identity.azimuth.stackhpc.com is forbidden";

/// A site whose create Job succeeded in minute 8.
fn built(cluster: Value) -> Site {
    Site::new(&[cluster, job(JOB, 0, JobIs::CompleteAt(8))])
}

/// A Cluster whose update began in minute 100, and whose handler last said this.
fn updating(phase: &str, message: &str) -> Value {
    with_handler(cluster(phase), "update.spec", 100, message)
}

#[track_caller]
fn assert_ready(subject: &Subject) {
    assert_verdict(subject, State::Ready, None, None);
}

#[test]
fn a_ready_cluster_whose_update_cannot_start_is_stuck_and_has_lost_nothing() {
    let mut site = built(updating("Ready", NO_TYPE));
    assert_progressing(&site.at(104), JOB_SCHEDULED);
    let stuck = site.at(105);
    assert_stuck(&stuck, JOB_SCHEDULED, JOB_NOT_SCHEDULED);
    assert!(stuck.has_worked);
    let cause = stuck.cause.unwrap();
    assert_eq!(
        (cause.message.as_str(), cause.basis, cause.impact),
        (NO_TYPE, Basis::Unrecognised, Impact::Blocked)
    );

    assert_ready(&site.put(&[cluster("Ready")]).at(106));
}

#[test]
fn a_first_install_has_not_worked_and_a_failed_update_has() {
    assert!(!Site::new(&failed(PodIs::Ended(2))).at(3).has_worked);
    let subject = built(cluster("Failed")).put(&[job(UPDATE_JOB, 100, JobIs::FailedAt(102))]).at(103);
    assert_eq!((subject.state, subject.has_worked), (State::Failed, true));
}

#[test]
fn a_patch_of_a_failed_cluster_that_cannot_start_shows_its_own_error() {
    let stuck = Site::new(&failed(PodIs::Ended(2))).put(&[updating("Failed", NO_TYPE)]).at(106);
    assert_stuck(&stuck, JOB_SCHEDULED, JOB_NOT_SCHEDULED);
    assert_eq!(message(&stuck), NO_TYPE);
}

#[test]
fn an_update_that_waits_for_a_lease_in_error_quotes_the_lease() {
    let waiting = updating("Ready", "the host has gone").with("spec/leaseName", "caas-desk");
    let stuck =
        built(waiting).put(&[lease("Error").with("status/errorMessage", "the host has gone")]).at(106);
    assert_stuck(&stuck, JOB_SCHEDULED, LEASE_FAILED);
    assert_eq!(message(&stuck), "the host has gone");
}

#[test]
fn the_moment_between_the_phase_ready_and_the_end_of_the_handler_is_ready() {
    for polling in ["Waiting for update job to complete", "Need to wait for update job to complete"] {
        assert_ready(&built(updating("Ready", polling)).at(200));
    }
    assert_ready(&built(with_handler(cluster("Ready"), "create", 0, "Waiting for create job")).at(200));
}

#[test]
fn a_change_that_a_dead_operator_has_not_seen_is_not_ready() {
    let patched = |handled: &str, applied: &str| {
        let last_handled = json!({"spec": {"clusterTypeVersion": handled}}).to_string();
        let cluster = cluster("Ready")
            .with(
                "metadata/annotations",
                json!({"kopf.zalando.org/last-handled-configuration": last_handled}),
            )
            .with("spec/clusterTypeVersion", "2")
            .with("status/clusterTypeVersion", applied);
        let mut site = built(cluster);
        site.put(&[operator(0)]);
        site
    };
    let mut site = patched("1", "1");
    assert_progressing(&site.at(100), JOB_SCHEDULED);
    assert_stuck(&site.at(105), JOB_SCHEDULED, CONTROLLER_DOWN);

    assert_ready(&patched("2", "1").at(100));
    assert_ready(&patched("1", "2").at(100));
}

#[test]
fn another_handler_that_fails_for_half_an_hour_is_the_stage_reconcile() {
    let mut site = built(with_handler(cluster("Ready"), "resume", 100, NO_PLATFORMS));
    let early = site.at(129);
    assert_ready(&early);
    assert_eq!(other_errors(&early), [NO_PLATFORMS]);
    let stuck = site.at(130);
    assert_stuck(&stuck, RECONCILE, UNKNOWN);
    assert_eq!(message(&stuck), NO_PLATFORMS);

    assert_stuck(&site.put(&[operator(0)]).at(140), RECONCILE, CONTROLLER_DOWN);
    assert_stuck(&site.put(&[operator(1)]).at(200), RECONCILE, UNKNOWN);
    assert_ready(&site.put(&[cluster("Ready")]).at(201));
}

#[test]
fn a_handler_that_fails_without_words_counts_and_a_write_conflict_or_a_finished_handler_does_not() {
    let resuming = |message| built(with_handler(cluster("Ready"), "resume", 100, message)).at(130);
    assert_stuck(&resuming(""), RECONCILE, UNKNOWN);
    assert_ready(&resuming("Operation cannot be fulfilled on leases: the object has been modified"));

    let finished = json!({"started": time(100), "retries": 2, "success": true}).to_string();
    let annotations = json!({"kopf.zalando.org/cluster_update.spec": finished});
    assert_ready(&built(cluster("Ready").with("metadata/annotations", annotations)).at(130));
}

#[test]
fn a_success_between_two_logged_errors_starts_the_time_again() {
    let error = handler_raises("resume", NO_PLATFORMS);
    let mut site = built(cluster("Ready"));
    assert_ready(&site.operator_logs(100..=120, "ERROR", &error).at(120));
    site.operator_logs([121], "INFO", "Handler 'cluster_resume' succeeded.");
    assert_ready(&site.operator_logs(122..=151, "ERROR", &error).at(151));
    assert_stuck(&site.operator_logs([152], "ERROR", &error).at(152), RECONCILE, UNKNOWN);
}

#[test]
fn a_failing_timer_stays_stuck_through_an_outage_and_is_over_when_its_errors_cease() {
    let error =
        format!("Timer 'check' failed with an exception and will try again in 60 seconds: {NO_PLATFORMS}");
    let mut site = built(cluster("Ready"));
    assert_stuck(&site.operator_logs(100..=130, "ERROR", &error).at(130), RECONCILE, UNKNOWN);
    assert_stuck(&site.put(&[operator(0)]).at(190), RECONCILE, CONTROLLER_DOWN);

    let available = json!([{"type": "Available", "status": "True", "lastTransitionTime": time(200)}]);
    assert_stuck(&site.put(&[operator(1).with("status/conditions", available)]).at(200), RECONCILE, UNKNOWN);
    assert_stuck(&site.operator_logs([201], "ERROR", &error).at(201), RECONCILE, UNKNOWN);
    assert_ready(&site.at(221));
}

#[test]
fn an_update_is_an_upgrade_in_the_history_and_a_first_install_is_not() {
    let operation = |mut site: Site, minute| {
        site.engine.keep_sightings(Default::default());
        site.at(minute);
        match site.engine.take_sightings().pop_first() {
            Some((_, Sighting::Judged(_, course))) => course.operation,
            _ => panic!("it was not judged"),
        }
    };
    for phase in ["Ready", "Configuring"] {
        assert_eq!(operation(built(updating(phase, NO_TYPE)), 104), Some(Operation::Upgrade));
    }
    assert_eq!(operation(built(cluster("Creating")), 9), None);
}
