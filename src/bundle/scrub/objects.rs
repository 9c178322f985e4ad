//! Kubernetes objects. A spec can hold files, variables and Helm values, so only the fields that are read stay.

use serde_json::Value;

use super::keep_only;
use crate::facts::caas::remarks::without_objects;

/// A parser that reads another field of a spec adds it here. The test over the labelled cases notices most omissions.
#[rustfmt::skip]
const SPEC: &[&str] = &[
    // References
    "apiGroup", "apiVersion", "kind", "name", "namespace", "id", "filter", "type", "spec", "selector", "template",
    // Cluster API and its addons
    "paused", "clusterName", "infrastructureRef", "controlPlaneRef", "controlPlaneEndpoint", "host", "port",
    "clusterNetwork", "pods", "services", "cidrBlocks", "topology", "replicas", "version", "machineTemplate",
    "providerID", "releaseName", "targetNamespace",
    // CAPO
    "identityRef", "cloudName", "region", "managedSubnets", "cidr", "dnsNameservers", "router", "flavor", "flavorID",
    "rootVolume", "sizeGiB", "additionalBlockDevices", "storage", "volume", "ports", "disableExternalNetwork",
    "enableExternalNetwork", "managedSecurityGroups", "allowAllInClusterTraffic", "allNodesSecurityGroupRules",
    "clusterNodesSecurityGroupRules", "controlPlaneNodesSecurityGroupRules", "workerNodesSecurityGroupRules",
    "remoteManagedGroups", "bastion", "enabled", "apiServer", "apiServerLoadBalancer", "managedLoadBalancer",
    "additionalPorts", "disableAPIServerFloatingIP", "apiServerFloatingIP", "enableFloatingIP", "floatingIP",
    // CaaS
    "clusterTypeName", "cloudCredentialsSecretName", "leaseName", "startsAt", "activeDeadlineSeconds",
    // Bare metal
    "online", "bmc", "credentialsName", "bootMACAddress", "consumerRef", "image", "url", "customDeploy", "method",
    "signerName", "username", "request",
    // Built-in kinds
    "containers", "nodeName", "taints", "key",
];

const METADATA: &[&str] = &[
    "name",
    "namespace",
    "uid",
    "creationTimestamp",
    "deletionTimestamp",
    "generation",
    "labels",
    "annotations",
    "finalizers",
    "ownerReferences",
];

/// By how their names begin. Others, such as the last applied configuration, repeat the spec.
const ANNOTATIONS: &[&str] = &[
    "stagewatch.io/",
    "cluster.x-k8s.io/paused",
    "addons.stackhpc.com/handle_addon_",
    "kopf.zalando.org/cluster_",
    "baremetalhost.metal3.io/paused",
    "baremetalhost.metal3.io/detached",
    "metal3.io/BareMetalHost",
    "tenant.azimuth-cloud.io/id",
    "azimuth.stackhpc.com/tenant-id",
];

/// The parts of a status that repeat variables or rendered templates.
const STATUS_LEFT_OUT: &[&str] = &["appliedExtraVars", "outputs", "notes", "resolved"];

/// Takes one object or a list of them.
pub fn prune(object: &mut Value) {
    let Some(fields) = object.as_object_mut() else { return };
    fields.retain(|name, _| !["binaryData", "stringData"].contains(&name.as_str()));
    for (name, value) in fields {
        match name.as_str() {
            "items" => value.as_array_mut().into_iter().flatten().for_each(prune),
            "metadata" => metadata(value),
            "spec" => keep_only(value, SPEC, &["matchLabels"]),
            "status" => status(value),
            // All that is read of any ConfigMap is whether bootstrapping is complete.
            "data" => keep_only(value, &["status"], &[]),
            _ => {}
        }
    }
    // The link to an image may be signed.
    for path in ["/spec/image/url", "/status/provisioning/image/url"] {
        if let Some(Value::String(url)) = object.pointer_mut(path) {
            url.truncate(url.find('?').unwrap_or(url.len()));
        }
    }
    let is_of_caas = |version: &Value| version.as_str().is_some_and(|it| it.starts_with("caas."));
    if is_of_caas(&object["involvedObject"]["apiVersion"])
        && let Some(Value::String(message)) = object.get_mut("message")
    {
        message.truncate(without_objects(message).len());
    }
}

fn metadata(metadata: &mut Value) {
    keep_only(metadata, &[], METADATA);
    let Some(Value::Object(annotations)) = metadata.get_mut("annotations") else { return };
    annotations.retain(|name, _| ANNOTATIONS.iter().any(|start| name.starts_with(start)));
    for (_, handler) in annotations.iter_mut().filter(|(name, _)| name.starts_with("kopf.")) {
        let mut record: Value =
            handler.as_str().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        if let Some(Value::String(message)) = record.get_mut("message") {
            message.truncate(without_objects(message).len());
            *handler = record.to_string().into();
        }
    }
}

fn status(status: &mut Value) {
    let Some(fields) = status.as_object_mut() else { return };
    fields.retain(|name, _| !STATUS_LEFT_OUT.contains(&name.as_str()));
    if let Some(of_type) = fields.get_mut("clusterTypeSpec") {
        keep_only(of_type, &["gitVersion"], &[]);
    }
}
