//! The gauges of Cluster API.

use crate::core::report::metric::declare_metrics;

declare_metrics! {
    ALL at 10;
    REPLICAS_DESIRED = "replicas_desired", subject, ["role"],
        "The Machines that are asked for, by role: control_plane or worker.";
    REPLICAS_READY = "replicas_ready", subject, ["role"],
        "The Machines that are ready, by role.";
    ADDONS = "addons", subject, ["phase"],
        "The cluster's addons that are in this phase.";
}
