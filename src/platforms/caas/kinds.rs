//! The kinds of Azimuth CaaS: a Cluster, its Lease, the operator's Jobs, their pods, and what those pods ran.

use serde_json::Value;

use super::facts::{PLATFORM, cluster, job, remarks};
use crate::core::causes::ErrorSource;
use crate::core::facts::kind::{BundleFields, Resource, declare_kinds};
use crate::core::registry::WatchGroup;
use crate::core::scrub::before_quoted_object;
pub use crate::platforms::openstack::kinds::*;

/// Azimuth's Kubernetes clusters have Leases too, and those are not needed.
pub const WATCH_GROUP: WatchGroup = WatchGroup {
    name: PLATFORM,
    kinds: &[CAAS_CLUSTER, CAAS_LEASE, JOB, JOB_POD],
    requires: &[CAAS_CLUSTER],
    needs: None,
};

const ALPHA: &[&str] = &["v1alpha1"];
const V1: &[&str] = &["v1"];

declare_kinds! {
    ALL at 40;
    CAAS_CLUSTER = KindSpec {
        stored_name: "CaasCluster",
        error_source: ErrorSource::Platform(PLATFORM),
        in_bundle: BundleFields {
            spec: &["clusterTypeName", "cloudCredentialsSecretName", "leaseName", "paused"],
            annotations: &[cluster::HANDLER_PREFIX],
            status_left_out: &["appliedExtraVars", "outputs"],
            prune: prune_cluster,
            quoted_in_events: true,
        },
        ..KindSpec::served("Cluster", Resource::namespaced("caas.azimuth.stackhpc.com", "clusters", ALPHA), |_, json| {
            cluster::cluster(json).map(Some)
        })
    };
    CAAS_LEASE = KindSpec {
        stored_name: "CaasLease",
        in_bundle: BundleFields::with_spec(&["startsAt"]),
        ..KindSpec::served("Lease", Resource::namespaced("scheduling.azimuth.stackhpc.com", "leases", ALPHA), |_, json| {
            cluster::lease(json).map(Some)
        })
    };
    /// The label keeps the watch from carrying every Job of the management cluster.
    JOB = KindSpec {
        keeps_errors: remarks::may_be_ours,
        error_source: ErrorSource::Platform(PLATFORM),
        in_bundle: BundleFields::with_spec(&["activeDeadlineSeconds"]),
        ..KindSpec::served(
            "Job",
            Resource { label_selector: Some(job::CLUSTER_LABEL), ..Resource::namespaced("batch", "jobs", V1) },
            |_, json| job::job(json),
        )
    };
    JOB_POD = KindSpec {
        stored_name: "JobPod",
        subset_of: Some(POD),
        keeps_errors: remarks::may_be_ours,
        event_outcome: |event| {
            let pod = &event.involved_object;
            remarks::pod_step(&pod.name, &event.reason, &pod.field_path, &event.message)
        },
        error_source: ErrorSource::Platform(PLATFORM),
        in_bundle: BundleFields::with_spec(&["containers", "name", "nodeName"]),
        ..KindSpec::served(
            "Pod",
            Resource { label_selector: Some(job::JOB_LABEL), ..Resource::namespaced("", "pods", V1) },
            |_, json| job::pod(json),
        )
    };
    /// What the log of one container of a job pod shows.
    JOB_LOG = KindSpec::external("JobLog");
    /// ARA's record of a Job.
    PLAYBOOK = KindSpec::external("Playbook");
}

/// The copy of the cluster type holds its variables and git URL, and kopf's record of a handler can quote the Cluster.
fn prune_cluster(cluster: &mut Value) {
    if let Some(Value::Object(cluster_type)) = cluster.pointer_mut("/status/clusterTypeSpec") {
        cluster_type.retain(|name, _| name == "gitVersion");
    }
    let Some(Value::Object(annotations)) = cluster.pointer_mut("/metadata/annotations") else { return };
    for (_, handler) in annotations.iter_mut().filter(|(name, _)| name.starts_with(cluster::HANDLER_PREFIX)) {
        let mut record: Value =
            handler.as_str().and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        if let Some(Value::String(message)) = record.get_mut("message") {
            message.truncate(before_quoted_object(message).len());
            *handler = record.to_string().into();
        }
    }
}
