//! A real API server with the CaaS CRDs, and a stand-in for the kubelet that serves the job pods' logs.

use serde_json::Value;

use super::objects::{GROUP, LEASE_GROUP, NAMESPACE, PodIs, pod};
use crate::support::crds::{self, crd};
use crate::support::kubelet::Kubelet;
use crate::support::lab::Lab;
use crate::support::poll::until;
use crate::support::stagewatch::Server;

pub struct Site {
    pub lab: Lab,
    pub kubelet: Kubelet,
}

pub fn container(pod: &str, name: &str) -> String {
    format!("{NAMESPACE}/{pod}/{name}")
}

impl Site {
    pub fn without_crds() -> Self {
        let lab = Lab::start();
        Self { kubelet: Kubelet::start(&lab.api), lab }
    }

    pub fn start() -> Self {
        let site = Self::without_crds();
        site.install_crds();
        site
    }

    pub fn install_crds(&self) {
        crds::install(
            &self.lab.api,
            &[crd(GROUP, "v1alpha1", "Cluster"), crd(LEASE_GROUP, "v1alpha1", "Lease")],
        );
    }

    /// The server sets the time of creation, and keeps a Job's start as it was first given.
    pub fn apply(&self, mut object: Value) {
        object["metadata"].as_object_mut().unwrap().remove("creationTimestamp");
        if object["kind"] == "Job" {
            let mut bare = object.clone();
            bare.as_object_mut().unwrap().remove("status");
            self.lab.api.apply(&bare);
            object["status"]["startTime"] = self.lab.api.get(&bare)["metadata"]["creationTimestamp"].take();
        }
        self.lab.api.apply(&object);
    }

    /// Makes a pod whose container has written this log.
    pub fn start_pod(&self, name: &str, state: PodIs, log: &str) {
        let container = container(name, if matches!(state, PodIs::CloneFailed) { "clone" } else { "run" });
        self.kubelet.create(&container);
        self.kubelet.write(&container, log);
        self.apply(pod(name, 0, state));
    }

    pub fn delete_pod(&self, name: &str) {
        self.lab.api.delete(&pod(name, 0, PodIs::Running));
        self.kubelet.remove(&container(name, "run"));
    }
}

/// Returns the subject once the field at `pointer` has these words.
#[track_caller]
pub fn wait_for_words(server: &Server, subject: &str, pointer: &str, words: &str) -> Value {
    let has_words =
        |subject: &Value| subject.pointer(pointer).is_some_and(|it| it.to_string().contains(words));
    until(&format!("`{words}` in {pointer}"), || server.report().subject(subject).clone(), has_words)
}
