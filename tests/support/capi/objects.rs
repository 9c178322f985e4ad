//! The objects that a cluster has from its creation, as `v1beta2`.

use serde_json::{Value, json};

use super::Step::{EssentialAddons, FirstControlPlane, Ready, RemainingAddons, RemainingNodes};
use super::{ADDON_NAMESPACE, Cluster, Step};
use crate::support::crds::{ADDONS, CONTROL_PLANE, CORE, INFRASTRUCTURE};

pub(super) const KUBERNETES_VERSION: &str = "v1.34.3";

impl Cluster {
    pub(super) fn top_objects(&self) -> Vec<Value> {
        vec![self.machine_deployment(), self.control_plane(), self.openstack_cluster(), self.cluster()]
    }

    pub(super) fn control_plane_name(&self) -> String {
        format!("{}-control-plane", self.name)
    }

    pub(super) fn deployment_name(&self) -> String {
        format!("{}-md-0", self.name)
    }

    fn cluster(&self) -> Value {
        let networked = self.has_reached(FirstControlPlane);
        let control_plane = self.control_plane_name();
        let mut metadata = self.metadata(&self.name);
        metadata["finalizers"] = json!(["cluster.cluster.x-k8s.io"]);
        json!({
            "apiVersion": format!("{CORE}/v1beta2"),
            "kind": "Cluster",
            "metadata": metadata,
            "spec": {
                "clusterNetwork": {
                    "pods": {"cidrBlocks": ["172.16.0.0/13"]},
                    "services": {"cidrBlocks": ["172.24.0.0/13"]},
                },
                "infrastructureRef": reference(INFRASTRUCTURE, "OpenStackCluster", &self.name),
                "controlPlaneRef": reference(CONTROL_PLANE, "KubeadmControlPlane", &control_plane),
            },
            "status": {
                "phase": if networked { "Provisioned" } else { "Provisioning" },
                "initialization": {
                    "infrastructureProvisioned": networked,
                    "controlPlaneInitialized": self.has_reached(EssentialAddons),
                },
                "conditions": [
                    self.network_condition("InfrastructureReady", "NotReady"),
                    self.condition("ControlPlaneInitialized", EssentialAddons, "NotInitialized"),
                    self.condition("RemoteConnectionProbe", EssentialAddons, "ProbeFailed"),
                    self.condition("ControlPlaneAvailable", EssentialAddons, "NotAvailable"),
                    self.condition("WorkersAvailable", RemainingAddons, "NotAvailable"),
                    self.condition("Available", RemainingAddons, "NotAvailable"),
                ],
            },
        })
    }

    fn network_condition(&self, kind: &str, waiting: &str) -> Value {
        let mut condition = self.condition(kind, FirstControlPlane, waiting);
        if let Some(error) = self.network_error.filter(|_| !self.has_reached(FirstControlPlane)) {
            condition["message"] = error.into();
        }
        condition
    }

    fn openstack_cluster(&self) -> Value {
        let mut object = json!({
            "apiVersion": format!("{INFRASTRUCTURE}/v1beta1"),
            "kind": "OpenStackCluster",
            "metadata": self.metadata(&self.name),
            "spec": {
                "identityRef": {"cloudName": "openstack", "name": format!("{}-cloud-credentials", self.name)},
                "managedSubnets": [{"cidr": "192.168.3.0/24"}],
            },
        });
        // CAPO writes no status until it has logged in to the cloud.
        let networked = self.has_reached(FirstControlPlane);
        if networked || self.network_error.is_some() {
            object["status"] = json!({
                "ready": networked,
                "conditions": [
                    self.network_condition("Ready", "OpenStackError"),
                    self.network_condition("NetworkReady", "NetworkCreateFailed"),
                ],
            });
        }
        object
    }

    fn control_plane(&self) -> Value {
        let mut status = self.replicas(FirstControlPlane, RemainingNodes);
        status["initialization"] = json!({"controlPlaneInitialized": self.has_reached(EssentialAddons)});
        status["conditions"] = json!([
            self.condition("Initialized", EssentialAddons, "NotInitialized"),
            self.condition("Available", EssentialAddons, "NotAvailable"),
        ]);
        json!({
            "apiVersion": format!("{CONTROL_PLANE}/v1beta2"),
            "kind": "KubeadmControlPlane",
            "metadata": self.metadata(&self.control_plane_name()),
            "spec": {"replicas": 1, "version": KUBERNETES_VERSION},
            "status": status,
        })
    }

    fn machine_deployment(&self) -> Value {
        let mut status = self.replicas(EssentialAddons, RemainingAddons);
        status["conditions"] = json!([self.condition("Available", RemainingAddons, "NotAvailable")]);
        json!({
            "apiVersion": format!("{CORE}/v1beta2"),
            "kind": "MachineDeployment",
            "metadata": self.metadata(&self.deployment_name()),
            "spec": {
                "clusterName": self.name,
                "replicas": 1,
                "template": {"spec": {"clusterName": self.name, "version": KUBERNETES_VERSION}},
            },
            "status": status,
        })
    }

    fn replicas(&self, created: Step, ready: Step) -> Value {
        let [created, ready] = [created, ready].map(|step| u8::from(self.has_reached(step)));
        json!({
            "replicas": created,
            "upToDateReplicas": created,
            "readyReplicas": ready,
            "availableReplicas": ready,
        })
    }

    pub(super) fn addons(&self) -> Vec<Value> {
        if !self.has_addons {
            return Vec::new();
        }
        vec![
            self.addon("cni-calico", "tigera-operator", RemainingNodes),
            self.addon("loki", ADDON_NAMESPACE, Ready),
        ]
    }

    fn addon(&self, release: &str, target: &str, deployed: Step) -> Value {
        let phase = match (self.has_reached(EssentialAddons), self.has_reached(deployed)) {
            (false, _) => "Pending",
            (true, false) => "Installing",
            (true, true) => "Deployed",
        };
        json!({
            "apiVersion": format!("{ADDONS}/v1alpha1"),
            "kind": "HelmRelease",
            "metadata": {"namespace": self.namespace, "name": format!("{}-{release}", self.name)},
            "spec": {"clusterName": self.name, "releaseName": release, "targetNamespace": target},
            "status": {"phase": phase},
        })
    }
}

pub(super) fn reference(group: &str, kind: &str, name: &str) -> Value {
    json!({"apiGroup": group, "kind": kind, "name": name})
}
