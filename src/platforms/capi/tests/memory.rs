//! What is remembered when retries erase evidence, and when it is forgotten.

use serde_json::json;

use super::scene::*;
use crate::platforms::capi::kinds;

const SECOND: &str = "demo-control-plane-m4n6q";
const THIRD: &str = "demo-control-plane-t9v5w";

#[test]
fn a_cause_is_held_through_a_health_checks_turn() {
    let mut scene = Scene::with_network();
    scene.add_health_check();
    scene.refuse(FIRST, QUOTA, 3);
    assert_eq!(scene.verdict(5), "stuck first_control_plane quota_exceeded");
    scene.remove_machine(FIRST);
    assert_eq!(scene.verdict(12), "stuck first_control_plane quota_exceeded");
    scene.add_machine(SECOND, 13);
    scene.refuse(SECOND, QUOTA, 13);
    assert_eq!(scene.verdict(13), "stuck first_control_plane quota_exceeded");
    assert_eq!(scene.subject(13).cause.unwrap().since, Some(time(3)));
}

#[test]
fn a_silent_server_stays_the_cause_while_its_successor_is_built() {
    let mut scene = Scene::with_network();
    scene.boot(FIRST);
    assert_eq!(scene.verdict(22), "stuck first_control_plane api_server_unreachable");
    scene.replace_machine(FIRST, SECOND, 32);
    assert_eq!(scene.verdict(32), "stuck first_control_plane api_server_unreachable");
    scene.boot(SECOND);
    assert_eq!(scene.verdict(33), "stuck first_control_plane api_server_unreachable");
}

#[test]
fn a_condition_whose_time_moves_with_each_retry_still_reaches_two_minutes() {
    let mut scene = Scene::new();
    for (minute, verdict) in [(1, "progressing network"), (3, "stuck network quota_exceeded")] {
        scene.set(kinds::OPENSTACK_CLUSTER, DEMO, "Ready=False/OpenStackError", QUOTA, minute);
        assert_eq!(scene.verdict(minute), verdict);
    }
}

#[test]
fn a_fixed_fault_is_not_followed_by_a_page_for_the_time_that_it_cost() {
    for error in [BAD_CREDENTIALS, NO_ROUTE] {
        let mut scene = Scene::new();
        scene.log_error(kinds::OPENSTACK_CLUSTER, DEMO, error, 1);
        assert!(scene.subject(100).alerting);
        scene.event(kinds::OPENSTACK_CLUSTER, DEMO, "Successfulcreatenetwork", "", 101);
        scene.patch(kinds::OPENSTACK_CLUSTER, DEMO, json!({"status": {"network": {"id": "n"}}}));
        assert_eq!(scene.verdict(101), "progressing network");
        assert_eq!(scene.verdict(116), "stuck network unknown");
    }
}

#[test]
fn a_worker_that_joins_at_last_has_time_to_turn_ready() {
    let mut scene = Scene::with_first_node();
    scene.boot(WORKER);
    assert_eq!(scene.verdict(100), "stuck remaining_nodes node_not_joined");
    scene.join(WORKER, 101);
    assert_eq!(scene.verdict(101), "progressing remaining_nodes");
}

#[test]
fn the_stage_after_a_stuck_one_is_not_overdue_from_its_start() {
    let mut scene = Scene::with_first_node();
    scene.addon("ccm-openstack", 0, json!({"phase": "Installing"}));
    assert_eq!(scene.verdict(100), "stuck essential_addons addon_stalled");
    scene.addon("ccm-openstack", 0, json!({"phase": "Deployed"}));
    assert_eq!(scene.verdict(101), "progressing remaining_nodes");
    assert_eq!(scene.verdict(131), "stuck remaining_nodes unknown");
}

#[test]
fn replacing_a_deleted_server_raises_no_second_alert() {
    let mut scene = Scene::watched();
    scene.set(kinds::OPENSTACK_SERVER, WORKER, "InstanceReady=False/InstanceNotFound", "", LATER);
    assert_eq!(scene.verdict(LATER + 60), "degraded remaining_nodes server_missing");
    scene.replace_machine(WORKER, SECOND_WORKER, LATER + 61);
    scene.boot(SECOND_WORKER);
    assert_eq!(scene.verdict(LATER + 62), "degraded remaining_nodes node_not_joined quiet");
    assert_eq!(scene.verdict(LATER + 77), "degraded remaining_nodes node_not_joined");
}

#[test]
fn a_held_cause_ends_with_progress_even_to_where_the_stage_has_been_before() {
    let mut scene = Scene::with_network();
    scene.boot(FIRST);
    assert_eq!(scene.verdict(5), "progressing first_control_plane");
    scene.replace_machine(FIRST, SECOND, 12);
    scene.refuse(SECOND, QUOTA, 12);
    assert_eq!(scene.verdict(14), "failed first_control_plane quota_exceeded");
    scene.replace_machine(SECOND, THIRD, 20);
    scene.boot(THIRD);
    assert_eq!(scene.verdict(21), "progressing first_control_plane");
}

#[test]
fn a_cluster_that_is_made_again_under_its_old_name_inherits_nothing() {
    let mut scene = Scene::watched();
    scene.log_error(kinds::OPENSTACK_CLUSTER, DEMO, BAD_CREDENTIALS, LATER - 1);
    scene.lose_node(WORKER, LATER - 20);
    assert_eq!(scene.verdict(LATER - 1), "degraded remaining_nodes node_not_ready");

    scene.remove_machine(FIRST);
    scene.remove_machine(WORKER);
    let spec = json!({"infrastructureRef": {"kind": "OpenStackCluster", "name": DEMO}});
    scene.add(kinds::CLUSTER, DEMO, LATER, json!({"spec": spec}));
    scene.add(kinds::OPENSTACK_CLUSTER, DEMO, LATER, json!({}));
    assert_eq!(scene.verdict(LATER + 14), "progressing network");
    assert_eq!(scene.subject(LATER + 14).symptoms, []);
}

#[test]
fn what_a_finished_stage_took_stays_when_its_conditions_move() {
    let mut scene = Scene::watched();
    scene.set(kinds::CLUSTER, DEMO, "InfrastructureReady=True", "", LATER);
    let network = &scene.subject(LATER).stages[0];
    assert_eq!((network.started, network.finished), (Some(time(0)), Some(time(2))));
}
