//! An install whose API is up, and whose control plane has yet to join.

use serde_json::json;

use super::documents::{BAD_LOGIN, claimed_by, deployed, failing};
use super::rack::{CLUSTER, Rack};
use crate::platforms::metal::kinds;

/// The one host of the control plane is deployed, and there is no Node.
fn with_deployed_host() -> Rack {
    let mut rack = Rack::with_api();
    rack.host("cp-0", claimed_by("edge-x4k9t-master-0"), deployed());
    rack.none_of("Node");
    rack
}

#[test]
fn only_the_hosts_of_the_control_plane_hold_it_up() {
    let refused = failing("registering", "registration error", BAD_LOGIN);
    let mut rack = with_deployed_host();
    rack.host("worker-0", json!({}), refused.clone());
    assert_eq!(rack.verdict(CLUSTER, 20), "progressing control_plane");
    rack.host("cp-1", claimed_by("edge-x4k9t-master-1"), refused);
    assert_eq!(rack.verdict(CLUSTER, 21), "stuck control_plane bmc_credentials_invalid");
    assert_eq!(rack.cause(CLUSTER, 21).object, "BareMetalHost/cp-1");
}

#[test]
fn deployed_hosts_that_do_not_become_nodes_have_not_joined() {
    let mut rack = with_deployed_host();
    assert_eq!(rack.verdict(CLUSTER, 64), "progressing control_plane");
    assert_eq!(rack.verdict(CLUSTER, 66), "stuck control_plane node_not_joined");
    assert!(rack.cause(CLUSTER, 66).message.contains("0 of 1 have become Nodes"));
}

#[test]
fn a_pending_request_explains_why_there_is_no_node() {
    let mut rack = with_deployed_host();
    rack.join_request("cp-0", 25);
    assert_eq!(rack.verdict(CLUSTER, 66), "stuck control_plane csr_pending");
    assert_eq!(rack.cause(CLUSTER, 66).detail, "cp-0");
}

#[test]
fn the_control_plane_is_done_when_its_nodes_are_ready_whatever_the_log_says() {
    let mut rack = with_deployed_host();
    rack.node("cp-0", "control-plane", "False", 25);
    assert_eq!(rack.verdict(CLUSTER, 26), "progressing control_plane");
    rack.node("cp-0", "control-plane", "True", 27);
    assert_eq!(rack.verdict(CLUSTER, 28), "progressing operators");
}

#[test]
fn the_control_plane_is_done_when_the_bootstrap_machine_says_so() {
    let config_map =
        |status: &str| json!({"metadata": {"namespace": "kube-system"}, "data": {"status": status}});
    let mut rack = with_deployed_host();
    rack.add(kinds::CONFIG_MAP, "bootstrap", 25, config_map("progressing"));
    assert_eq!(rack.verdict(CLUSTER, 26), "progressing control_plane");
    rack.add(kinds::CONFIG_MAP, "bootstrap", 25, config_map("complete"));
    assert_eq!(rack.verdict(CLUSTER, 28), "progressing operators");
}

#[test]
fn without_host_objects_a_hosts_error_in_the_log_is_the_cause() {
    let mut rack = Rack::with_api();
    rack.log(&[(8, &format!("info   baremetalhost: cp-0: registering, error: {BAD_LOGIN}"))]);
    assert_eq!(rack.verdict(CLUSTER, 11), "stuck control_plane bmc_credentials_invalid");
    assert_eq!(rack.cause(CLUSTER, 11).detail, "cp-0");
}
