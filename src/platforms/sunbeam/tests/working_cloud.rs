//! A cloud whose bootstrap is over: what it can lose, what only looks wrong, and how it grows and ends.

use serde_json::json;

use super::deployment::NOVA_COMPUTE;
use super::{
    Deployment, Exporter, READY, cause, degraded, first_sight, progressing, stuck, symptoms, verdict,
};
use crate::core::causes::codes::UNKNOWN;
use crate::core::judgement::DELETION;
use crate::core::report::State;
use crate::platforms::sunbeam::codes::{
    AGENT_LOST, CEPH_UNHEALTHY, INTEGRATION_MISSING, KUBERNETES_NOT_READY, LOAD_BALANCER_UNAVAILABLE,
    MEMBER_OFFLINE, SERVICE_FAILED, UNIT_BLOCKED, UNIT_WAITING,
};
use crate::platforms::sunbeam::stages::{CLUSTER, CONTROL_PLANE, HYPERVISOR, KUBERNETES, STORAGE};
use crate::platforms::testing::time;

#[test]
fn a_blocked_unit_degrades_the_cloud_from_the_time_of_its_status_until_it_is_active() {
    let mut deployment = Deployment::ready();
    let mut exporter = Exporter::start();
    deployment.set_unit("nova/0", "blocked", "(workload) DB sync failed", 1000);
    let subject = exporter.read(&deployment, 1001);
    assert_eq!(verdict(&subject), degraded(CONTROL_PLANE, UNIT_BLOCKED));
    assert_eq!(subject.stuck_since, Some(time(1000)));
    assert!(!subject.alerting);
    assert!(exporter.wait_until(1060).alerting);

    deployment.set_unit("nova/0", "active", "", 1061);
    assert_eq!(verdict(&exporter.read(&deployment, 1062)), READY);
}

#[test]
fn an_offline_member_outranks_its_lost_agent_and_is_scoped_to_its_node() {
    let mut deployment = Deployment::ready();
    deployment.add_node(0);
    deployment.machine_model["machines"]["1"]["juju-status"]["current"] = "down".into();
    assert_eq!(verdict(&first_sight(&deployment, 1000)), degraded(CLUSTER, AGENT_LOST));

    deployment.members[1] = "UNREACHABLE";
    let subject = first_sight(&deployment, 1000);
    assert_eq!(verdict(&subject), degraded(CLUSTER, MEMBER_OFFLINE));
    assert_eq!(cause(&subject).scope, "node/shy-wren/node2");
    assert_eq!(symptoms(&subject), [("Machine/1", "The Juju agent of node2 is down")]);
}

#[test]
fn a_lost_unit_counts_from_when_it_is_first_seen_and_not_from_its_earlier_status() {
    let mut deployment = Deployment::ready();
    deployment.set_unit("nova/0", "active", "", 40)["juju-status"]["current"] = "lost".into();
    let subject = first_sight(&deployment, 1000);
    assert_eq!(verdict(&subject), degraded(CONTROL_PLANE, AGENT_LOST));
    assert_eq!(subject.stuck_since, Some(time(1000)));
}

#[test]
fn kubernetes_degrades_the_cloud_when_it_is_not_ready_or_a_feature_has_failed() {
    let mut deployment = Deployment::ready();
    deployment.k8s["ready"] = false.into();
    assert_eq!(verdict(&first_sight(&deployment, 1000)), degraded(KUBERNETES, KUBERNETES_NOT_READY));

    let mut deployment = Deployment::ready();
    deployment.k8s["load-balancer"]["message"] = "Failed to deploy MetalLB".into();
    assert_eq!(verdict(&first_sight(&deployment, 1000)), degraded(KUBERNETES, LOAD_BALANCER_UNAVAILABLE));
}

#[test]
fn a_warning_of_ceph_is_a_cause_only_if_it_means_an_outage() {
    let with_warning = |code: &str| {
        let mut deployment = Deployment::ready();
        deployment.ceph["health"]["status"] = "HEALTH_WARN".into();
        deployment.ceph["health"]["checks"][code] = json!({"summary": {"message": "see the OSDs"}});
        first_sight(&deployment, 1000)
    };
    let outage = with_warning("OSD_DOWN");
    assert_eq!(verdict(&outage), degraded(STORAGE, CEPH_UNHEALTHY));
    assert_eq!(cause(&outage).detail, "OSD_DOWN");

    let warning = with_warning("TOO_FEW_OSDS");
    assert_eq!(verdict(&warning), READY);
    assert_eq!(
        symptoms(&warning),
        [("Ceph/cluster", "HEALTH_WARN: see the OSDs (a warning, not an outage)")]
    );
}

#[test]
fn a_failed_service_of_the_hypervisor_is_named_before_the_agent_that_needs_it() {
    let mut deployment = Deployment::ready();
    let mut exporter = Exporter::start();
    deployment.services.push(("snap.openstack-hypervisor.file-transfer.service", "inactive"));
    assert_eq!(verdict(&exporter.read(&deployment, 999)), READY);

    deployment.services.push((NOVA_COMPUTE, "failed"));
    deployment.services.push(("snap.openstack-hypervisor.libvirtd.service", "failed"));
    let subject = exporter.read(&deployment, 1000);
    assert_eq!(verdict(&subject), degraded(HYPERVISOR, SERVICE_FAILED));
    assert_eq!(cause(&subject).detail, "libvirtd on node1");
}

#[test]
fn a_waiting_hypervisor_is_a_loss_only_if_the_cloud_was_seen_ready() {
    let mut deployment = Deployment::ready();
    let mut exporter = Exporter::start();
    exporter.read(&deployment, 999);
    deployment.set_unit("openstack-hypervisor/0", "waiting", "(amqp) integration incomplete", 1000);
    assert_eq!(verdict(&exporter.read(&deployment, 1001)), degraded(HYPERVISOR, UNIT_WAITING));
    assert_eq!(verdict(&first_sight(&deployment, 1001)), progressing(HYPERVISOR));
}

#[test]
fn units_that_hold_up_no_stage_are_only_symptoms() {
    let mut deployment = Deployment::ready();
    deployment.set_unit("grafana-agent/0", "blocked", "", 900);
    deployment.set_unit("heat/0", "terminated", "", 900);
    deployment.application("heat")["life"] = "dying".into();
    deployment.set_unit("vault/0", "blocked", "", 900);
    let subject = first_sight(&deployment, 1000);
    assert_eq!(verdict(&subject), READY);
    assert_eq!(
        symptoms(&subject),
        [
            ("Unit/grafana-agent/0", "blocked (no stage waits for it)"),
            ("Unit/heat/0", "terminated (it is being removed)"),
            ("Unit/vault/0", "blocked (Sunbeam does not wait for it, as a person must unseal Vault)"),
        ]
    );
}

#[test]
fn cinder_is_expected_to_be_blocked_only_with_no_storage_role() {
    let mut deployment = Deployment::ready();
    deployment.set_unit("cinder/0", "blocked", "(storage-backend) integration missing", 900);
    assert_eq!(verdict(&first_sight(&deployment, 1000)), degraded(CONTROL_PLANE, INTEGRATION_MISSING));

    deployment.roles.retain(|role| *role != "storage");
    *deployment.application("microceph") = json!({});
    assert_eq!(verdict(&first_sight(&deployment, 1000)), READY);
}

#[test]
fn a_node_that_joins_has_a_budget_and_does_not_degrade_the_cloud() {
    let mut deployment = Deployment::ready();
    let mut exporter = Exporter::start();
    exporter.read(&deployment, 999);
    deployment.add_node(1000);
    deployment.set_unit("k8s/1", "maintenance", "Joining cluster", 1005);
    assert_eq!(verdict(&exporter.read(&deployment, 1034)), progressing(KUBERNETES));
    assert_eq!(verdict(&exporter.wait_until(1035)), stuck(KUBERNETES, UNIT_WAITING));
}

#[test]
fn a_teardown_is_a_deletion_with_a_budget_from_when_it_is_first_seen() {
    let mut deployment = Deployment::ready();
    deployment.set_unit("keystone/0", "terminated", "", 990);
    deployment.application("keystone")["life"] = "dying".into();
    let mut exporter = Exporter::start();
    let deleting = (State::Deleting, Some(DELETION.name()), None);
    assert_eq!(verdict(&exporter.read(&deployment, 1000)), deleting);
    assert_eq!(verdict(&exporter.wait_until(1059)), deleting);
    assert_eq!(verdict(&exporter.wait_until(1060)), stuck(DELETION, UNKNOWN));
}
