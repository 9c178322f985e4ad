//! CAPO as the management cluster shows it: a Deployment, one pod, and that pod's log.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::api::Api;
use super::kubelet::{Kubelet, NODE};
use super::mock::Request;
use super::poll::until;

const NAMESPACE: &str = "capo-system";
const NAME: &str = "capo-controller-manager";

pub struct Capo<'a> {
    api: &'a Api,
    kubelet: Kubelet,
    pods_so_far: u32,
}

impl<'a> Capo<'a> {
    pub fn deploy(api: &'a Api) -> Self {
        let capo = Self { api, kubelet: Kubelet::start(api), pods_so_far: 1 };
        capo.set_available(true);
        capo.start_pod();
        capo
    }

    pub fn set_available(&self, available: bool) {
        let mut status = json!({"replicas": 1});
        if available {
            status = json!({"replicas": 1, "readyReplicas": 1, "availableReplicas": 1});
        }
        self.api.apply(&json!({
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"namespace": NAMESPACE, "name": NAME, "labels": labels()},
            "spec": {
                "replicas": 1,
                "selector": {"matchLabels": labels()},
                "template": {"metadata": {"labels": labels()}, "spec": pod_spec()},
            },
            "status": status,
        }));
    }

    pub fn log(&self, text: &str) {
        self.kubelet.write(&self.container(), text);
    }

    pub fn restart_container(&self) {
        let restarts = self.kubelet.restart(&self.container());
        self.api.apply(&self.pod(restarts));
    }

    pub fn replace_pod(&mut self) {
        self.kubelet.remove(&self.container());
        self.api.delete(&self.pod(0));
        self.pods_so_far += 1;
        self.start_pod();
    }

    /// Those for the present pod.
    pub fn log_requests(&self) -> Vec<Request> {
        self.kubelet.requests(&self.container())
    }

    #[track_caller]
    pub fn wait_until_followed(&self) {
        let followed = |requests: &Vec<Request>| requests.iter().any(|request| request.flag("follow"));
        until("the log to be followed", || self.log_requests(), followed);
    }

    fn start_pod(&self) {
        self.kubelet.create(&self.container());
        self.api.apply(&self.pod(0));
    }

    fn pod_name(&self) -> String {
        format!("{NAME}-{}", self.pods_so_far)
    }

    fn container(&self) -> String {
        format!("{NAMESPACE}/{}/manager", self.pod_name())
    }

    fn pod(&self, restarts: u32) -> Value {
        json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"namespace": NAMESPACE, "name": self.pod_name(), "labels": labels()},
            "spec": pod_spec(),
            "status": {
                "phase": "Running",
                "containerStatuses": [{
                    "name": "manager",
                    "image": "capo",
                    "imageID": "capo",
                    "ready": true,
                    "restartCount": restarts,
                    "state": {"running": {"startedAt": format!("{:.0}", Timestamp::now())}},
                }],
            },
        })
    }
}

fn labels() -> Value {
    json!({"cluster.x-k8s.io/provider": "infrastructure-openstack", "control-plane": NAME})
}

fn pod_spec() -> Value {
    json!({"nodeName": NODE, "containers": [{"name": "manager", "image": "capo"}]})
}
