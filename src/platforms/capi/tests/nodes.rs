//! A first install whose servers run, and whose nodes or addons do not.

use serde_json::{Value, json};

use super::scene::*;
use crate::platforms::capi::kinds;

/// A Node that the cloud controller manager has not adopted.
fn tainted_node(ready: &str, message: &str) -> Value {
    let spec = json!({"taints": [{"key": "node.cloudprovider.kubernetes.io/uninitialized"}]});
    document(
        kinds::NODE,
        FIRST,
        6,
        json!({"spec": spec, "status": {"conditions": [condition(ready, message, 6)]}}),
    )
}

fn overlap(scene: &mut Scene) {
    let ranges =
        json!({"pods": {"cidrBlocks": ["10.0.0.0/8"]}, "services": {"cidrBlocks": ["10.96.0.0/12"]}});
    scene.patch(kinds::CLUSTER, DEMO, json!({"spec": {"clusterNetwork": ranges}}));
}

#[test]
fn a_running_server_that_never_answers_is_an_unreachable_api() {
    let mut scene = Scene::with_network();
    scene.boot(FIRST);
    assert_eq!(scene.verdict(22), "stuck first_control_plane api_server_unreachable");
}

#[test]
fn a_missing_cni_is_recognised_in_either_set_of_conditions() {
    for mut scene in [Scene::initialized(), Scene::initialized().with_old_conditions()] {
        scene.join(FIRST, 6);
        assert_eq!(scene.verdict(20), "stuck essential_addons cni_not_ready");
    }
}

#[test]
fn a_cluster_that_is_available_before_it_has_a_ready_node_is_not_degraded() {
    let mut scene = Scene::initialized();
    scene.set(kinds::CLUSTER, DEMO, "Available=True", "", 5);
    assert_eq!(scene.verdict(5), "progressing essential_addons");
    scene.join(FIRST, 6);
    scene.set(kinds::CLUSTER, DEMO, "Available=False", "", 7);
    assert_eq!(scene.verdict(8), "progressing essential_addons");
    assert_eq!(scene.verdict(20), "stuck essential_addons cni_not_ready");
}

#[test]
fn only_the_workload_cluster_tells_why_no_node_is_matched() {
    let mut scene = Scene::initialized();
    assert_eq!(scene.verdict(20), "stuck essential_addons node_not_joined");
    assert!(scene.subject(20).missing_evidence[0].contains("workload cluster"));
    scene.in_workload(tainted_node("Ready=False", NO_CNI));
    assert_eq!(scene.verdict(21), "stuck essential_addons cni_not_ready");

    let mut scene = Scene::initialized();
    let crashing = json!({"name": "ccm", "state": {"waiting": {"reason": "CrashLoopBackOff"}}});
    let status = json!({"status": {"containerStatuses": [crashing]}});
    let pod = document(kinds::POD, "openstack-cloud-controller-manager-q", 6, status);
    scene.in_workload(json!([tainted_node("Ready=True", ""), pod]));
    assert_eq!(scene.verdict(20), "stuck essential_addons cloud_controller_not_ready");
    assert_eq!(scene.subject(20).cause.unwrap().object, "Pod/openstack-cloud-controller-manager-q");
}

#[test]
fn a_cni_whose_addon_failed_is_blamed_on_the_addon() {
    let mut scene = Scene::initialized();
    scene.join(FIRST, 6);
    scene.addon("cni-calico", 0, json!({"phase": "Failed", "failureMessage": "chart not found"}));
    assert_eq!(scene.verdict(60), "failed essential_addons addon_failed");
}

#[test]
fn a_worker_that_never_joins_or_never_turns_ready_is_stuck_and_not_degraded() {
    for mut scene in [Scene::with_first_node(), Scene::with_first_node().with_old_conditions()] {
        scene.boot(WORKER);
        scene.addon("monitoring", 0, json!({"phase": "Installing"}));
        assert_eq!(scene.verdict(37), "stuck remaining_nodes node_not_joined");
        scene.join(WORKER, 9);
        scene.restart(json!({}));
        assert_eq!(scene.verdict(37), "stuck remaining_nodes node_not_ready");
    }
}

#[test]
fn a_pending_claim_explains_an_addon_only_in_its_own_namespace() {
    for (namespace, cause) in [("monitoring", "addon_volume_pending"), ("tenant", "addon_stalled")] {
        let mut scene = Scene::ready();
        scene.addon("monitoring", 0, json!({"phase": "Installing"}));
        let fields = json!({"metadata": {"namespace": namespace}, "status": {"phase": "Pending"}});
        scene.in_workload(document(kinds::PERSISTENT_VOLUME_CLAIM, "data", 11, fields));
        assert_eq!(scene.verdict(25), format!("stuck remaining_addons {cause}"));
    }
}

#[test]
fn overlapping_ranges_are_blamed_for_an_overdue_stage_with_no_cloud_error() {
    let mut scene = Scene::with_first_node();
    overlap(&mut scene);
    assert_eq!(scene.verdict(36), "progressing remaining_nodes");
    assert_eq!(scene.verdict(37), "stuck remaining_nodes cidr_overlap");
    scene.patch(kinds::OPENSTACK_SERVER, WORKER, json!({"status": {"instanceState": "ERROR"}}));
    assert_eq!(scene.verdict(38), "failed remaining_nodes server_error");
}

#[test]
fn overlapping_ranges_are_not_blamed_for_an_addon_that_has_worked_with_them() {
    let mut scene = Scene::ready();
    overlap(&mut scene);
    scene.addon("monitoring", 0, json!({"phase": "Upgrading", "revision": 3}));
    assert_eq!(scene.verdict(LATER), "progressing remaining_addons");
    assert_eq!(scene.verdict(LATER + 15), "stuck remaining_addons addon_stalled");
}
