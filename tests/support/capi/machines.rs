//! A cluster's Machines, each with its OpenStackMachine and OpenStackServer.

use serde_json::{Value, json};

use super::Step::{EssentialAddons, FirstControlPlane, RemainingAddons, RemainingNodes};
use super::objects::{KUBERNETES_VERSION, reference};
use super::{Cluster, Step};
use crate::support::crds::{CORE, INFRASTRUCTURE};

/// The steps at which a Machine exists, has a server, and has a Ready node.
struct Life {
    created: Step,
    booted: Step,
    joined: Step,
}

impl Cluster {
    pub(super) fn machines(&self) -> Vec<Value> {
        let control_plane = self.machine(
            &self.control_plane_machine,
            &[("control-plane", ""), ("control-plane-name", &self.control_plane_name())],
            &Life { created: FirstControlPlane, booted: EssentialAddons, joined: RemainingNodes },
        );
        let worker = self.machine(
            &self.worker_machine,
            &[("deployment-name", &self.deployment_name())],
            &Life { created: EssentialAddons, booted: RemainingAddons, joined: RemainingAddons },
        );
        [control_plane, worker].concat()
    }

    /// The worker's OpenStackServer, which has no server before `Step::RemainingAddons`.
    pub fn worker_server(&self) -> Value {
        self.machines().into_iter().rfind(|object| object["kind"] == "OpenStackServer").unwrap()
    }

    fn machine(&self, name: &str, labels: &[(&str, &str)], life: &Life) -> Vec<Value> {
        if !self.has_reached(life.created) {
            return Vec::new();
        }
        let booted = self.has_reached(life.booted);
        let mut metadata = self.metadata(name);
        for (label, value) in labels {
            metadata["labels"][format!("{CORE}/{label}")] = json!(value);
        }
        let mut server = json!({
            "apiVersion": format!("{INFRASTRUCTURE}/v1alpha1"),
            "kind": "OpenStackServer",
            "metadata": self.metadata(name),
            "spec": {"flavor": "general.medium"},
            "status": {"ready": booted},
        });
        let mut openstack_machine = json!({
            "apiVersion": format!("{INFRASTRUCTURE}/v1beta1"),
            "kind": "OpenStackMachine",
            "metadata": metadata,
            "spec": {"flavor": "general.medium"},
            "status": {
                "ready": booted,
                "conditions": [self.condition("InstanceReady", life.booted, "WaitingForBootstrapData")],
            },
        });
        let mut machine = json!({
            "apiVersion": format!("{CORE}/v1beta2"),
            "kind": "Machine",
            "metadata": metadata,
            "spec": {
                "clusterName": self.name,
                "version": KUBERNETES_VERSION,
                "bootstrap": {"dataSecretName": name},
                "infrastructureRef": reference(INFRASTRUCTURE, "OpenStackMachine", name),
            },
            "status": {
                "phase": "Provisioning",
                "initialization": {"bootstrapDataSecretCreated": true, "infrastructureProvisioned": booted},
                "conditions": [
                    self.condition("InfrastructureReady", life.booted, "WaitingForBootstrapData"),
                    self.condition("NodeHealthy", life.joined, "NodeDoesNotExist"),
                    self.condition("NodeReady", life.joined, "NodeDoesNotExist"),
                    self.condition("Ready", life.joined, "NotReady"),
                ],
            },
        });
        if booted {
            let id = format!("id-of-{name}");
            for status in [&mut server["status"], &mut openstack_machine["status"]] {
                status["instanceID"] = json!(id);
                status["instanceState"] = json!("ACTIVE");
            }
            machine["spec"]["providerID"] = json!(format!("openstack:///{id}"));
            machine["status"]["phase"] = json!("Provisioned");
        }
        if self.has_reached(life.joined) {
            machine["status"]["nodeRef"] = json!({"name": name});
            machine["status"]["phase"] = json!("Running");
        }
        vec![server, openstack_machine, machine]
    }
}
