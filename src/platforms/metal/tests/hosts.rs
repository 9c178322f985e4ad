//! One host, from registration to deletion.

use super::*;
use crate::platforms::capi::tests::scene::LATER;
use crate::platforms::metal::kinds;

fn wanted() -> Value {
    json!({"online": true, "image": {"url": "http://images.example/a.qcow2"}})
}

fn lone(spec: Value, status: Value) -> Rack {
    let mut rack = Rack::new();
    rack.host("h", spec, status);
    rack
}

fn joined() -> Rack {
    let mut rack = lone(claimed_by("m"), deployed());
    rack.machine("m", 5, "Running", Some("n"));
    rack.node("n", "worker", "True", 26);
    rack
}

#[test]
fn spare_unmanaged_detached_and_paused_hosts_raise_nothing() {
    for state in ["available", "ready", "unmanaged", "externally provisioned"] {
        assert_eq!(lone(json!({}), in_state(state, json!({}))).verdict("h", LATER), "ready", "{state}");
    }
    for annotation in ["baremetalhost.metal3.io/paused", "baremetalhost.metal3.io/detached"] {
        let (mut rack, status) = (Rack::new(), failing("registering", "registration error", BAD_LOGIN));
        let metadata = json!({"annotations": {annotation: ""}});
        rack.add(kinds::BARE_METAL_HOST, "h", 0, json!({"metadata": metadata, "status": status}));
        assert_eq!(rack.verdict("h", LATER), "paused registration");
    }
}

#[test]
fn only_definite_evidence_is_a_cause_within_the_budget() {
    let refused = &mut lone(json!({}), failing("registering", "registration error", BAD_LOGIN));
    assert_eq!(refused.verdict("h", 3), "stuck registration bmc_credentials_invalid");
    let unreachable = &mut lone(json!({}), failing("registering", "registration error", NO_BMC));
    assert_eq!(unreachable.verdict("h", 9), "progressing registration");
    assert_eq!(unreachable.verdict("h", 11), "stuck registration bmc_unreachable");
}

#[test]
fn a_loop_without_a_machine_is_dated_from_its_first_try_not_its_first_error() {
    let mut rack = lone(wanted(), in_state("provisioning", json!({"provision": span(95, None)})));
    rack.event("h", "ProvisioningStarted", "", 10);
    rack.event("h", "ProvisioningError", SILENT, 90);
    rack.event("h", "ProvisioningStarted", "", 95);
    assert_eq!(rack.verdict("h", 100), "stuck provisioning host_no_callback");
    assert_eq!(rack.subject("h", 100).unwrap().stuck_since, Some(time(10)));
}

#[test]
fn the_errors_of_steps_that_have_since_succeeded_are_history() {
    let mut rack = lone(wanted(), in_state("provisioning", json!({"provision": span(200, None)})));
    rack.event("h", "RegistrationError", BAD_LOGIN, 1);
    rack.event("h", "PreparationError", "Cleaning failed", 20);
    rack.event("h", "ProvisioningStarted", "", 30);
    rack.event("h", "ProvisioningError", NO_DISK, 40);
    rack.event("h", "ProvisioningComplete", "", 60);
    assert_eq!(rack.verdict("h", 210), "progressing provisioning");
}

#[test]
fn an_old_spare_that_is_claimed_or_prepared_again_starts_with_a_whole_budget() {
    let spare = |state| {
        with(in_state(state, json!({"inspect": span(1, Some(9))})), json!({"lastUpdated": time(LATER)}))
    };
    assert_eq!(lone(wanted(), spare("available")).verdict("h", LATER + 1), "progressing provisioning");
    assert_eq!(lone(json!({}), spare("preparing")).verdict("h", LATER + 1), "progressing provisioning");
}

#[test]
fn a_first_preparing_is_dated_from_the_inspection() {
    let status =
        with(in_state("preparing", json!({"inspect": span(1, Some(9))})), json!({"lastUpdated": time(60)}));
    assert_eq!(lone(wanted(), status).verdict("h", 70), "stuck provisioning unknown");
}

#[test]
fn time_in_the_operators_queue_is_not_charged_to_the_deploy() {
    let queued = with(in_state("available", json!({})), json!({"operationalStatus": "delayed"}));
    let mut rack = lone(claimed_by("m"), queued);
    rack.machine("m", 5, "Provisioning", None);
    assert_eq!(rack.verdict("h", 120), "progressing provisioning");
    rack.host("h", claimed_by("m"), in_state("provisioning", json!({"provision": span(121, None)})));
    assert_eq!(rack.verdict("h", 125), "progressing provisioning");
}

#[test]
fn a_deployed_host_that_is_silent_has_not_joined() {
    let mut rack = lone(claimed_by("m"), deployed());
    rack.machine("m", 5, "Provisioned", None);
    assert_eq!(rack.verdict("h", 49), "progressing node_join");
    assert_eq!(rack.verdict("h", 51), "stuck node_join node_not_joined");
}

#[test]
fn a_control_plane_host_is_not_blamed_while_neither_its_machine_nor_any_node_can_tell() {
    let mut rack = lone(claimed_by("m"), deployed());
    rack.machine("m", 5, "", None);
    assert_eq!(rack.verdict("h", 90), "ready");
    rack.none_of("Node");
    assert_eq!(rack.verdict("h", 91), "stuck node_join node_not_joined");
}

#[test]
fn a_reboot_or_a_deleted_node_is_quiet_at_first() {
    let mut rebooting = joined();
    rebooting.node("n", "worker", "Unknown", LATER);
    assert_eq!(rebooting.verdict("h", LATER + 5), "degraded node_join node_not_joined quiet");
    assert_eq!(rebooting.verdict("h", LATER + 16), "degraded node_join node_not_joined");

    let mut deleted = joined();
    deleted.files.remove("Node-n.json");
    deleted.none_of("Node");
    assert_eq!(deleted.verdict("h", LATER), "degraded node_join node_not_joined quiet");
}

#[test]
fn a_host_that_was_switched_off_on_purpose_raises_nothing() {
    let mut rack = joined();
    rack.host("h", with(claimed_by("m"), json!({"online": false})), deployed());
    rack.node("n", "worker", "Unknown", 100);
    assert_eq!(rack.verdict("h", LATER), "ready");
}

#[test]
fn an_error_on_a_host_in_use_degrades_it_unless_it_is_a_soft_poweroff() {
    let verdict = |message| {
        let mut rack = joined();
        let status =
            with(failing("provisioned", "power management error", message), json!({"lastUpdated": time(50)}));
        rack.host("h", claimed_by("m"), status);
        rack.verdict("h", 100)
    };
    assert_eq!(verdict("Failed to change power state to 'power on'"), "degraded power_failed");
    assert_eq!(verdict("Continuing with hard poweroff after soft poweroff fails"), "ready");
}

#[test]
fn ironic_alone_fails_a_node_with_an_error_and_leaves_a_parked_one() {
    let node = |name: &str, maintenance| json!({"uuid": name, "name": name, "provision_state": "deploy failed", "last_error": NO_DISK, "maintenance": maintenance});
    let mut rack = Rack::new();
    rack.file("nodes.json", json!({"nodes": [node("a", false), node("b", true)]}));
    assert_eq!(rack.verdict("a", 1), "failed provisioning root_device_not_found");
    assert_eq!(rack.verdict("b", 1), "paused provisioning");
}
