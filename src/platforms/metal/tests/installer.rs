//! What the installer's log and directory show.

use serde_json::json;

use super::documents::{NO_BMC, failing};
use super::rack::{CLUSTER, LATER, Rack};
use crate::platforms::testing::time;

const ABORT: &str = "fatal failed to fetch Cluster: failed to apply Terraform: exit status 1";

/// The Terraform flow, whose bootstrap machine is made at minute 2.
fn terraform() -> Rack {
    let mut rack = Rack::new();
    rack.file("metadata.json", json!({"clusterName": CLUSTER, "infraID": "edge-x4k9t"}));
    rack.log(&[
        (0, "debug OpenShift Installer 4.12.3"),
        (1, "debug   # ironic_deployment.openshift-master-deployment[0] will be created"),
        (2, "debug ironic_node_v1.openshift-master-host[0]: Creating..."),
    ]);
    rack
}

#[test]
fn terraforms_plan_is_no_progress() {
    assert_eq!(terraform().verdict(CLUSTER, 5), "progressing bootstrap");
}

#[test]
fn each_error_of_terraform_fails_the_stage_that_it_belongs_to() {
    for (error, verdict) in [
        ("Error creating libvirt domain: virError(Code=38)", "failed infrastructure bootstrap_vm_failed"),
        (
            "could not inspect: could not contact Inspector API: timeout",
            "failed bootstrap ironic_unreachable",
        ),
        (&format!("could not manage: last error was '{NO_BMC}'"), "failed control_plane bmc_unreachable"),
    ] {
        let mut rack = terraform();
        rack.log(&[(9, &format!("error Error: {error}")), (9, ABORT)]);
        assert_eq!(rack.verdict(CLUSTER, 10), verdict);
    }
}

#[test]
fn an_install_that_terraform_ended_stays_failed_though_the_bootstrap_api_answers() {
    let mut rack = terraform();
    rack.log(&[(9, "error Error: could not contact Ironic API: timeout reached"), (9, ABORT)]);
    rack.none_of("Node");
    assert_eq!(rack.verdict(CLUSTER, 10), "failed bootstrap ironic_unreachable");
}

#[test]
fn the_wait_for_bootstrapping_is_not_charged_with_terraforms_time() {
    let mut rack = terraform();
    let node = json!({"uuid": "1", "name": "master-0", "provision_state": "active", "created_at": time(5)});
    rack.file("ironic-nodes.json", json!({"nodes": [node]}));
    rack.log(&[
        (50, "info Waiting up to 20m0s for the Kubernetes API at https://api.edge.example:6443..."),
        (51, "info API v1.25.4 up"),
    ]);
    assert_eq!(rack.verdict(CLUSTER, 70), "progressing control_plane");
}

#[test]
fn a_new_run_cancels_the_failure_of_the_last() {
    let mut rack = terraform();
    rack.log(&[(9, "error Error: could not contact Ironic API: timeout reached"), (9, ABORT)]);
    rack.log(&[
        (200, "debug OpenShift Installer 4.12.3"),
        (201, "info Creating infrastructure resources..."),
    ]);
    assert_eq!(rack.verdict(CLUSTER, 205), "progressing infrastructure");
}

#[test]
fn the_address_of_the_update_service_does_not_rename_the_cluster() {
    let mut rack = Rack::bootstrapped();
    rack.log(&[(
        40,
        "info Cluster operator insights Disabled is True with : https://api.updates.example/graph",
    )]);
    assert_eq!(rack.verdict(CLUSTER, 45), "progressing operators");
}

#[test]
fn a_failed_bootstrap_without_a_bundle_gives_the_gather_command() {
    let mut rack = Rack::begun();
    rack.log(&[(22, "error Bootstrap failed to complete: timed out waiting for the condition")]);
    assert_eq!(rack.verdict(CLUSTER, 23), "stuck bootstrap api_server_unreachable");
    let steps = rack.cause(CLUSTER, 23).next_steps;
    assert!(steps[0].contains("openshift-install gather bootstrap --dir ."), "{steps:?}");
}

#[test]
fn the_installers_copy_of_the_hosts_counts_only_until_the_install_goes_on() {
    let status = failing("registering", "registration error", NO_BMC);
    let metadata = json!({"name": "cp-0", "namespace": "team", "creationTimestamp": time(5)});
    let hosts = json!({"cp-0": {"metadata": metadata, "spec": {"bmc": {}}, "status": status}});
    let mut rack = Rack::begun();
    rack.file(".masters.json", hosts);
    rack.log(&[(5, "info API v1.31.7 up"), (65, "error Bootstrap failed to complete: timed out")]);
    assert_eq!(rack.verdict(CLUSTER, 66), "stuck control_plane bmc_unreachable");

    rack.log(&[
        (120, "info Bootstrap status: complete"),
        (180, "error Cluster operator authentication Degraded is True with NoReadyIngressNodes: none"),
        (180, "fatal failed to initialize the cluster: timed out waiting for the condition"),
    ]);
    assert_eq!(rack.verdict(CLUSTER, 181), "stuck workers workers_missing");
    assert_eq!(rack.verdict("cp-0", 181), "no subject");
}

#[test]
fn an_install_passes_through_its_stages_as_the_log_grows() {
    let mut rack = Rack::new();
    rack.file("metadata.json", json!({"clusterName": CLUSTER, "infraID": "edge-x4k9t"}));
    for (minute, line, verdict) in [
        (0, "info Creating infrastructure resources...", "progressing infrastructure"),
        (2, "info Waiting up to 20m0s for the Kubernetes API", "progressing bootstrap"),
        (5, "info API v1.31.7 up", "progressing control_plane"),
        (30, "info Bootstrap status: complete", "progressing operators"),
        (70, "info Install complete!", "ready"),
    ] {
        rack.log(&[(minute, line)]);
        assert_eq!(rack.verdict(CLUSTER, minute + 1), verdict);
    }
    let stages = rack.subject(CLUSTER, LATER).unwrap().stages;
    assert_eq!((stages[2].started, stages[2].finished), (Some(time(5)), Some(time(30))));
}

#[test]
fn each_silent_stage_is_stuck_once_its_budget_has_run_out() {
    let mut creating = Rack::new();
    creating.file("metadata.json", json!({"clusterName": CLUSTER, "infraID": "edge-x4k9t"}));
    creating.log(&[(0, "info Creating infrastructure resources...")]);
    for (mut rack, deadline, stage, cause) in [
        (creating, 20, "infrastructure", "unknown"),
        (Rack::begun(), 32, "bootstrap", "api_server_unreachable"),
        (Rack::with_api(), 65, "control_plane", "unknown"),
        (Rack::bootstrapped(), 90, "operators", "unknown"),
    ] {
        assert_eq!(rack.verdict(CLUSTER, deadline - 1), format!("progressing {stage}"));
        assert_eq!(rack.verdict(CLUSTER, deadline + 1), format!("stuck {stage} {cause}"));
    }
}

#[test]
fn a_refused_install_config_fails_the_install_at_once() {
    let mut rack = Rack::new();
    rack.log(&[(0, "fatal failed to create install config: platform.baremetal.hosts: Required value")]);
    assert_eq!(rack.verdict("openshift", 0), "failed infrastructure install_config_invalid");
}

#[test]
fn a_timeout_that_lists_operators_names_the_one_furthest_upstream() {
    let mut rack = Rack::bootstrapped();
    rack.log(&[(
        70,
        "error failed to initialize the cluster: Cluster operators console, dns are not available",
    )]);
    assert_eq!(rack.verdict(CLUSTER, 71), "stuck operators operator_degraded");
    assert_eq!(rack.cause(CLUSTER, 71).detail, "dns");
}

#[test]
fn a_destroyed_cluster_is_no_subject() {
    let mut rack = Rack::begun();
    assert_eq!(rack.verdict(CLUSTER, 5), "progressing bootstrap");
    rack.log(&[(10, "info Uninstallation complete!")]);
    assert_eq!(rack.verdict(CLUSTER, 11), "no subject");
}
