//! Ironic's nodes, on their own and as evidence for a host.

use serde_json::json;

use super::documents::{NO_BMC, NO_DISK, deployed, failing, in_state, span, with, with_image};
use super::rack::{LATER, Rack};

#[test]
fn ironic_alone_fails_a_node_with_an_error_and_leaves_a_parked_one() {
    let node = |name: &str, maintenance| json!({"uuid": name, "name": name, "provision_state": "deploy failed", "last_error": NO_DISK, "maintenance": maintenance});
    let mut rack = Rack::new();
    rack.file("nodes.json", json!({"nodes": [node("a", false), node("b", true)]}));
    assert_eq!(rack.verdict("a", 1), "failed provisioning root_device_not_found");
    assert_eq!(rack.verdict("b", 1), "paused provisioning");
}

#[test]
fn the_state_of_a_node_gives_its_stage() {
    for (state, within_budget, past_budget) in [
        ("enroll", "paused registration", "paused registration"),
        ("verifying", "progressing registration", "stuck registration unknown"),
        ("inspect wait", "progressing inspection", "stuck inspection host_no_callback"),
        ("wait call-back", "progressing provisioning", "stuck provisioning host_no_callback"),
        ("deleting", "deleting deletion", "stuck deletion unknown"),
        ("active", "ready", "ready"),
    ] {
        let mut rack = Rack::new();
        rack.ironic_node("a", state, json!({}));
        assert_eq!(rack.verdict("a", 11), within_budget);
        assert_eq!(rack.verdict("a", LATER), past_budget);
    }
}

#[test]
fn a_node_that_an_operator_retries_has_not_failed() {
    let mut rack = Rack::new();
    rack.ironic_node("team~h", "deploy failed", json!({"last_error": NO_DISK}));
    assert_eq!(rack.verdict("h", 15), "stuck provisioning root_device_not_found");
}

#[test]
fn a_node_explains_a_host_that_has_no_error_and_is_no_subject_itself() {
    let mut rack =
        Rack::with_host(with_image(), in_state("provisioning", json!({"provision": span(10, None)})));
    rack.ironic_node("team~h", "wait call-back", json!({}));
    assert_eq!(rack.verdict("h", 71), "stuck provisioning host_no_callback");
    let cause = rack.cause("h", 71);
    assert_eq!(
        (cause.object.as_str(), cause.chain[0].object.as_str()),
        ("IronicNode/team~h", "BareMetalHost/h")
    );

    rack.ironic_node("stray", "inspect wait", json!({}));
    assert_eq!(rack.verdict("stray", 72), "no subject");
}

#[test]
fn a_wait_for_the_ramdisk_does_not_replace_the_hosts_own_error() {
    let status = failing("inspecting", "inspection error", "Failed to inspect hardware");
    let mut rack =
        Rack::with_host(json!({}), with(status, json!({"operationHistory": {"inspect": span(5, None)}})));
    rack.ironic_node("team~h", "inspect wait", json!({}));
    assert_eq!(rack.verdict("h", 41), "stuck inspection inspection_failed");
}

#[test]
fn a_fault_of_its_node_degrades_a_host_in_use_and_manual_maintenance_does_not() {
    let mut rack = Rack::with_host(with_image(), deployed());
    rack.ironic_node("team~h", "active", json!({"maintenance": true, "maintenance_reason": "new disks"}));
    assert_eq!(rack.verdict("h", 100), "ready");
    rack.ironic_node(
        "team~h",
        "active",
        json!({"maintenance": true, "fault": "power failure", "last_error": NO_BMC}),
    );
    assert_eq!(rack.verdict("h", 101), "degraded bmc_unreachable quiet");
    assert_eq!(rack.verdict("h", 117), "degraded bmc_unreachable");
}
