//! Cluster API clusters that say what they need from a cloud, and which of its servers are theirs.

use serde_json::{Value, json};

use super::merge;
use crate::support::api::Api;
use crate::support::capi::Cluster;
use crate::support::crds::{self, INFRASTRUCTURE};
use crate::support::lab::Lab;

const TEMPLATE: &str = "OpenStackMachineTemplate";

/// An API server that also knows machine templates.
pub fn management_cluster() -> Lab {
    let lab = Lab::with_cluster_api();
    crds::install(&lab.api, &[crds::crd(INFRASTRUCTURE, "v1beta1", TEMPLATE)]);
    lab
}

/// Gives a namespace a label or an annotation. Call it after the namespace's objects have been applied.
pub fn mark_namespace(api: &Api, name: &str, field: &str, key: &str, value: &str) {
    api.apply(
        &json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, field: {key: value}}}),
    );
}

/// A cluster's objects, to be changed before they are applied.
pub struct Objects {
    cluster: Cluster,
    objects: Vec<Value>,
}

impl Objects {
    /// Both pools have one replica, of the flavor m1.small: 2 cores and 2048 MiB.
    pub fn of(cluster: &Cluster) -> Self {
        let template = json!({
            "apiVersion": format!("{INFRASTRUCTURE}/v1beta1"),
            "kind": TEMPLATE,
            "metadata": {"namespace": cluster.namespace, "name": cluster.name},
            "spec": {"template": {"spec": {"flavor": "m1.small"}}},
        });
        let reference = json!({"apiGroup": INFRASTRUCTURE, "kind": TEMPLATE, "name": cluster.name});
        let uses_it = json!({"spec": {"infrastructureRef": reference}});
        Self { cluster: cluster.clone(), objects: [vec![template], cluster.objects()].concat() }
            .with("KubeadmControlPlane", json!({"spec": {"machineTemplate": uses_it}}))
            .with("MachineDeployment", json!({"spec": {"template": uses_it}}))
    }

    /// Merges `fields` into every object of the kind.
    pub fn with(mut self, kind: &str, fields: Value) -> Self {
        for object in self.objects.iter_mut().filter(|object| object["kind"] == kind) {
            merge(object, fields.clone());
        }
        self
    }

    pub fn with_workers(self, replicas: u32) -> Self {
        self.with("MachineDeployment", json!({"spec": {"replicas": replicas}}))
    }

    pub fn with_machines(self, spec: Value) -> Self {
        self.with(TEMPLATE, json!({"spec": {"template": {"spec": spec}}}))
    }

    /// For a cluster at `Step::FirstControlPlane`, whose only Machine is the first of its control plane.
    pub fn with_server(self, id: &str, state: &str) -> Self {
        let active = state == "ACTIVE";
        let status = json!({"status": {"instanceID": id, "instanceState": state, "ready": active}});
        let this = self.with("OpenStackServer", status.clone());
        if !active {
            return this;
        }
        let provisioned = json!({
            "spec": {"providerID": format!("openstack:///{id}")},
            "status": {"phase": "Provisioned", "initialization": {"infrastructureProvisioned": true}},
        });
        let mut this = this.with("OpenStackMachine", status).with("Machine", provisioned);
        for object in &mut this.objects {
            let conditions = object.pointer_mut("/status/conditions").and_then(Value::as_array_mut);
            for waiting in
                conditions.into_iter().flatten().filter(|it| it["reason"] == "WaitingForBootstrapData")
            {
                merge(waiting, json!({"status": "True", "reason": "Ready"}));
            }
        }
        this
    }

    /// Adds the Secret that the OpenStackCluster's `identityRef` names.
    pub fn with_credentials(mut self, entry: &Value, authority_pem: Option<&str>) -> Self {
        let Cluster { namespace, name, .. } = &self.cluster;
        let mut data = json!({"clouds.yaml": super::clouds_yaml(json!({"openstack": entry}))});
        if let Some(pem) = authority_pem {
            data["cacert"] = pem.into();
        }
        let metadata = json!({"namespace": namespace, "name": format!("{name}-cloud-credentials")});
        self.objects.insert(
            0,
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}),
        );
        self
    }

    pub fn apply(self, api: &Api) {
        api.apply_all(&self.objects);
    }
}
