//! Where each release of CAPO puts the cloud's errors, and which of them still hold.

use serde_json::json;

use super::scene::*;
use crate::core::facts::Key;
use crate::platforms::capi::kinds;

const SUCCESSOR: &str = "demo-control-plane-m4n6q";

#[test]
fn the_failure_message_of_capo_0_10_counts_until_its_step_is_done() {
    let mut scene = Scene::new();
    let failure = format!("failed to reconcile router: {QUOTA}");
    scene.patch(kinds::OPENSTACK_CLUSTER, DEMO, json!({"status": {"failureMessage": failure}}));
    assert_eq!(scene.verdict(2), "stuck network quota_exceeded");
    scene.patch(
        kinds::OPENSTACK_CLUSTER,
        DEMO,
        json!({"status": {"router": {}, "controlPlaneSecurityGroup": {}}}),
    );
    assert_eq!(scene.verdict(3), "progressing network");
}

#[test]
fn a_refusal_in_capo_0_10_is_on_the_openstackmachine_and_is_retried() {
    let mut scene = Scene::with_network();
    scene.remove(kinds::OPENSTACK_SERVER, FIRST);
    scene.set(kinds::OPENSTACK_MACHINE, FIRST, "InstanceReady=False/InstanceCreateFailed", QUOTA, 3);
    assert_eq!(scene.verdict(5), "stuck first_control_plane quota_exceeded");
}

#[test]
fn capo_0_15_shows_credentials_and_images_in_conditions() {
    let mut scene = Scene::new();
    scene.set(
        kinds::OPENSTACK_CLUSTER,
        DEMO,
        "OpenStackAuthenticationSucceeded=False/Failed",
        BAD_CREDENTIALS,
        0,
    );
    assert_eq!(scene.verdict(2), "stuck network credentials_invalid");

    let mut scene = Scene::with_network();
    scene.set(kinds::OPENSTACK_SERVER, FIRST, "InstanceReady=False/DependencyFailed", NO_IMAGE, 2);
    assert_eq!(scene.verdict(4), "stuck first_control_plane image_not_found");
}

#[test]
fn a_refused_server_has_failed_unless_a_health_check_will_replace_it() {
    let mut scene = Scene::with_network();
    scene.refuse(FIRST, "a reason that nobody has seen before", 3);
    assert_eq!(scene.verdict(5), "failed first_control_plane server_error");
    scene.add_health_check();
    assert_eq!(scene.verdict(5), "stuck first_control_plane server_error");
}

#[test]
fn a_failure_is_not_blamed_on_what_every_install_passes_through() {
    let mut scene = Scene::initialized();
    scene.join(FIRST, 6);
    scene.add_machine(WORKER, 5);
    scene.refuse(WORKER, QUOTA, 6);
    assert_eq!(scene.verdict(7), "failed essential_addons quota_exceeded");
}

#[test]
fn the_latest_attempt_gives_the_cause() {
    let mut scene = Scene::new();
    scene.log_error(kinds::OPENSTACK_CLUSTER, DEMO, BAD_CREDENTIALS, 1);
    scene.log_error(kinds::OPENSTACK_CLUSTER, DEMO, QUOTA, 5);
    scene.log_error(kinds::OPENSTACK_CLUSTER, DEMO, "the object has been modified", 6);
    assert_eq!(scene.verdict(20), "stuck network quota_exceeded");
}

#[test]
fn an_error_is_ended_by_progress_and_not_by_age() {
    let mut scene = Scene::new();
    scene.log_error(kinds::OPENSTACK_CLUSTER, DEMO, BAD_CREDENTIALS, 1);
    assert_eq!(scene.verdict(600), "stuck network credentials_invalid");
    scene.event(kinds::OPENSTACK_CLUSTER, DEMO, "Successfulcreatenetwork", "", 601);
    scene.restart(json!({}));
    assert_eq!(scene.verdict(602), "stuck network unknown");
}

#[test]
fn an_error_is_ended_by_a_reconcile_that_worked() {
    let mut scene = Scene::with_network();
    scene.log_error(kinds::OPENSTACK_SERVER, FIRST, NO_IMAGE, 2);
    scene.log(&key(kinds::OPENSTACK_SERVER, FIRST), r#""Reconciled Server create successfully""#, 'I', 3);
    assert_eq!(scene.verdict(10), "progressing first_control_plane");
}

#[test]
fn lines_about_other_clusters_are_not_evidence() {
    let mut scene = Scene::with_network();
    let error = format!("\"Reconciler error\" err={QUOTA:?}");
    scene.log(&Key::new(kinds::OPENSTACK_SERVER, "other", FIRST), &error, 'E', 3);
    scene.log_error(kinds::OPENSTACK_SERVER, "demo-2-control-plane-x7k2p", QUOTA, 3);
    scene.log_error(kinds::OPENSTACK_SERVER, "demo-control-plane-b-control-plane-x7k2p", QUOTA, 3);
    scene.log_error(kinds::OPENSTACK_CLUSTER, "demo-2", BAD_CREDENTIALS, 3);
    assert_eq!(scene.verdict(30), "stuck first_control_plane unknown");
}

#[test]
fn the_error_of_a_replaced_machine_counts_until_its_successor_has_a_server() {
    let mut scene = Scene::with_network();
    scene.event(kinds::OPENSTACK_SERVER, FIRST, "Failedcreateserver", QUOTA, 3);
    scene.replace_machine(FIRST, SUCCESSOR, 13);
    assert_eq!(scene.verdict(13), "stuck first_control_plane quota_exceeded");
    scene.boot(SUCCESSOR);
    assert_eq!(scene.verdict(14), "progressing first_control_plane");
}

#[test]
fn the_error_of_a_machine_counts_while_it_is_being_replaced() {
    let mut scene = Scene::with_network();
    scene.refuse(FIRST, QUOTA, 3);
    scene.start_deleting(kinds::MACHINE, FIRST, 33);
    assert_eq!(scene.verdict(33), "stuck first_control_plane quota_exceeded");
}

#[test]
fn a_successor_that_fails_in_its_own_way_gives_the_cause() {
    let mut scene = Scene::with_network();
    scene.refuse(FIRST, QUOTA, 3);
    scene.event(kinds::OPENSTACK_SERVER, FIRST, "Failedcreateserver", QUOTA, 3);
    assert_eq!(scene.verdict(5), "failed first_control_plane quota_exceeded");
    scene.replace_machine(FIRST, SUCCESSOR, 10);
    scene.patch(kinds::OPENSTACK_SERVER, SUCCESSOR, json!({"status": {"instanceState": "ERROR"}}));
    assert_eq!(scene.verdict(11), "failed first_control_plane server_error");
}

#[test]
fn a_load_balancer_with_no_address_is_blamed_when_the_network_is_overdue() {
    let mut scene = Scene::new();
    scene.patch(
        kinds::OPENSTACK_CLUSTER,
        DEMO,
        json!({"status": {"apiServerManagedLoadBalancer": {"id": "lb"}}}),
    );
    assert_eq!(scene.verdict(14), "progressing network");
    assert_eq!(scene.verdict(15), "stuck network loadbalancer_not_active");
    scene.log_error(kinds::OPENSTACK_CLUSTER, DEMO, NO_ROUTE, 16);
    assert_eq!(scene.verdict(16), "stuck network cloud_unreachable");
}
