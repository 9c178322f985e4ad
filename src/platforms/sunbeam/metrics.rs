//! The gauges of Sunbeam.

use crate::core::report::metric::declare_metrics;
pub use crate::core::report::metrics::*;

declare_metrics! {
    ALL at 40;
    UNIT_WORKLOAD = "sunbeam_unit_workload_status", subject, ["model", "application", "unit", "status"],
        "The workload status of a Juju unit. Always 1.";
    UNIT_AGENT = "sunbeam_unit_agent_status", subject, ["model", "application", "unit", "status"],
        "The status of a Juju unit's agent. Always 1.";
    UNIT_GOOD = "sunbeam_unit_good", subject, ["model", "application", "unit"],
        "1 if the unit is active or is expected not to be, 0 otherwise.";
    MACHINE = "sunbeam_machine_status", subject, ["node_name", "status"],
        "The status of a Juju machine's agent. Always 1.";
    MEMBER = "sunbeam_member_status", subject, ["node_name", "status"],
        "The status of a member of clusterd. Always 1.";
    PLAN_LOCKED = "sunbeam_plan_locked", subject, ["plan"],
        "1 if the Terraform plan is locked, 0 if it is not. clusterd's socket lists only the locked ones.";
    PLAN_LOCKED_SINCE = "sunbeam_plan_lock_timestamp_seconds", subject, ["plan"],
        "When the lock was taken. Its age is time() less this.";
    KUBERNETES_READY = "sunbeam_kubernetes_ready", subject, [],
        "1 if k8s status says ready, which takes only one Ready node and DNS, 0 if it does not.";
    FEATURE = "sunbeam_kubernetes_feature_status", subject, ["feature", "status"],
        "Whether a feature of Kubernetes is enabled, disabled or failed. Always 1.";
    CEPH_HEALTH = "sunbeam_ceph_health_status", subject, ["status"],
        "Ceph's health. An outage can be a mere HEALTH_WARN. Always 1.";
    CEPH_OSDS = "sunbeam_ceph_osds", subject, ["state"],
        "Ceph's OSDs: all, those that are up, and those that are in.";
    DISKS = "sunbeam_microceph_disks", subject, ["node_name"],
        "The disks that MicroCeph has on a node.";
    SERVICE_FAULT = "sunbeam_service_fault", subject, ["node_name", "systemd_unit", "state"],
        "1 if a service of clusterd or the hypervisor has failed, keeps restarting or should run and does not, 0 otherwise.";
}
