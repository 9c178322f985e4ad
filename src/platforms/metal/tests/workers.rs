//! An install whose control plane is done.

use super::*;
use crate::platforms::capi::tests::scene::LATER;
use crate::platforms::metal::kinds;

fn wanting(replicas: u32, ready: u32) -> Rack {
    let mut rack = Rack::bootstrapped();
    let fields = json!({"spec": {"replicas": replicas}, "status": {"readyReplicas": ready}});
    rack.add(kinds::OPENSHIFT_MACHINE_SET, "workers", 0, fields);
    rack
}

fn waiting_for_a_host() -> Rack {
    let mut rack = wanting(1, 0);
    rack.machine("m", 30, "Provisioning", None);
    rack
}

/// Installed at minute 60.
fn install(rack: &mut Rack, upgrading: &str) {
    let conditions =
        [condition("Available=True", "", 60), condition(&format!("Progressing={upgrading}"), "", 60)];
    let history = json!([{"state": "Completed", "completionTime": time(60)}]);
    rack.add(
        kinds::CLUSTER_VERSION,
        "version",
        5,
        json!({"status": {"conditions": conditions, "history": history}}),
    );
}

fn operator(rack: &mut Rack, name: &str, said: &str, message: &str) {
    rack.add(
        kinds::CLUSTER_OPERATOR,
        name,
        5,
        json!({"status": {"conditions": [condition(said, message, 35)]}}),
    );
}

#[test]
fn hosts_that_fail_alike_share_their_scope_with_the_install_and_operators_are_symptoms() {
    let mut rack = waiting_for_a_host();
    operator(&mut rack, "ingress", "Available=False", "Make sure you have sufficient worker nodes");
    for name in ["a", "b"] {
        rack.host(name, json!({}), failing("registering", "registration error", NO_BMC));
    }
    assert_eq!(rack.verdict(CLUSTER, 100), "stuck workers bmc_unreachable");
    for name in ["a", "b", CLUSTER] {
        assert_eq!(rack.subject(name, 100).unwrap().cause.unwrap().scope, "hosts/bmc_unreachable");
    }
    assert!(rack.subject(CLUSTER, 100).unwrap().symptoms.iter().any(|it| it.message.contains("ingress")));
}

#[test]
fn a_broken_spare_is_not_the_installs_cause_while_enough_others_are_on_their_way() {
    let mut rack = waiting_for_a_host();
    rack.host("broken", json!({}), failing("registering", "registration error", BAD_LOGIN));
    rack.host("sound", json!({}), in_state("inspecting", json!({"inspect": span(32, None)})));
    assert_eq!(rack.verdict(CLUSTER, 40), "progressing workers");
    rack.machine("second", 40, "Provisioning", None);
    assert_eq!(rack.verdict(CLUSTER, 41), "stuck workers bmc_credentials_invalid");
}

#[test]
fn an_available_host_whose_error_keeps_it_unclaimed_is_the_cause() {
    let mut rack = waiting_for_a_host();
    rack.host("h", json!({}), failing("available", "power management error", NO_BMC));
    assert_eq!(rack.verdict(CLUSTER, 100), "stuck workers bmc_unreachable");
}

#[test]
fn a_mended_host_clears_the_installs_cause_before_its_node_joins() {
    let mut rack = waiting_for_a_host();
    rack.host("h", json!({}), failing("registering", "registration error", BAD_LOGIN));
    assert_eq!(rack.verdict(CLUSTER, 40), "stuck workers bmc_credentials_invalid");
    rack.host("h", json!({}), in_state("inspecting", json!({"inspect": span(41, None)})));
    assert_eq!(rack.verdict(CLUSTER, 42), "progressing workers");
}

#[test]
fn workers_that_are_left_paused_point_at_the_service_that_releases_them() {
    let mut rack = waiting_for_a_host();
    rack.add(
        kinds::BARE_METAL_HOST,
        "h",
        0,
        json!({"metadata": {"annotations": {"baremetalhost.metal3.io/paused": ""}}}),
    );
    assert_eq!(rack.verdict(CLUSTER, 100), "stuck workers bootstrap_service_failed");
}

#[test]
fn hosts_that_never_get_a_status_point_at_their_operator() {
    let mut rack = waiting_for_a_host();
    rack.host("h", json!({}), json!({}));
    assert_eq!(rack.verdict(CLUSTER, 100), "stuck workers controller_down");
}

#[test]
fn with_the_workers_ready_the_operator_furthest_upstream_is_named() {
    let mut rack = wanting(0, 0);
    for name in ["authentication", "console", "ingress"] {
        operator(&mut rack, name, "Degraded=True", "canary checks fail");
    }
    assert_eq!(rack.verdict(CLUSTER, 80), "progressing operators");
    assert_eq!(rack.verdict(CLUSTER, 100), "stuck operators operator_degraded");
    assert_eq!(rack.subject(CLUSTER, 100).unwrap().cause.unwrap().detail, "ingress");
}

#[test]
fn a_worker_missing_from_the_install_degrades_it_and_a_later_one_is_a_scale_up() {
    let verdict = |asked| {
        let mut rack = wanting(1, 0);
        install(&mut rack, "False");
        rack.machine("m", asked, "Provisioning", None);
        rack.host("master", json!({}), in_state("externally provisioned", json!({})));
        rack.verdict(CLUSTER, LATER + 5)
    };
    assert_eq!(verdict(30), "degraded workers no_host_available");
    assert_eq!(verdict(LATER), "progressing workers");
}

#[test]
fn workers_that_reboot_for_an_upgrade_raise_nothing() {
    let mut rack = wanting(1, 0);
    install(&mut rack, "True");
    rack.machine("m", 30, "Running", Some("n"));
    assert_eq!(rack.verdict(CLUSTER, LATER), "ready");
}
