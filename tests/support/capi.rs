//! A Cluster API cluster on OpenStack, with a control plane Machine and a worker, at any step of its life.

mod machines;
mod objects;
mod v1beta1;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::api::Api;
use super::kubeconfig::Kubeconfig;

pub const STAGES: [&str; 5] =
    ["network", "first_control_plane", "essential_addons", "remaining_nodes", "remaining_addons"];

pub const NETWORK_QUOTA: &str = "failed to reconcile network: Expected HTTP response code [201 202] when \
    accessing [POST https://cloud.example:9696/v2.0/networks], but got 409 instead: {\"NeutronError\": \
    {\"type\": \"OverQuota\", \"message\": \"Quota exceeded for resources: ['network'].\"}}";

/// Where the addon that is not essential is installed.
pub const ADDON_NAMESPACE: &str = "monitoring-system";

/// The stage that a cluster is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Network,
    FirstControlPlane,
    EssentialAddons,
    RemainingNodes,
    RemainingAddons,
    Ready,
}

impl Step {
    pub const ALL: [Self; 6] = [
        Self::Network,
        Self::FirstControlPlane,
        Self::EssentialAddons,
        Self::RemainingNodes,
        Self::RemainingAddons,
        Self::Ready,
    ];
}

#[derive(Clone)]
pub struct Cluster {
    pub namespace: String,
    pub name: String,
    pub control_plane_machine: String,
    pub worker_machine: String,
    /// What CAPO says in the OpenStackCluster's conditions during `Step::Network`.
    pub network_error: Option<&'static str>,
    pub has_addons: bool,
    /// Cluster API's: `v1beta2` or `v1beta1`.
    pub version: &'static str,
    reached: BTreeMap<Step, Timestamp>,
}

impl Cluster {
    /// Just created: nothing has been built and nothing has failed.
    pub fn new(namespace: &str, name: &str) -> Self {
        Self {
            namespace: namespace.into(),
            name: name.into(),
            control_plane_machine: format!("{name}-control-plane-x7k2p"),
            worker_machine: format!("{name}-md-0-b4n8s-q9w5z"),
            network_error: None,
            has_addons: true,
            version: "v1beta2",
            reached: BTreeMap::from([(Step::Network, Timestamp::now())]),
        }
    }

    /// Moves on to `step`, now. Steps that it had already reached keep their times.
    pub fn at(mut self, step: Step) -> Self {
        for passed in Step::ALL.into_iter().filter(|passed| *passed <= step) {
            self.reached.entry(passed).or_insert_with(Timestamp::now);
        }
        self
    }

    /// Dates its conditions two hours back, past every default budget. Creation times are the API server's.
    pub fn overdue(mut self) -> Self {
        self.reached.values_mut().for_each(|time| *time -= SignedDuration::from_hours(2));
        self
    }

    pub fn over_network_quota(self) -> Self {
        Self { network_error: Some(NETWORK_QUOTA), ..self }
    }

    /// When it reached `step`, in the whole seconds that its conditions show.
    pub fn reached_at(&self, step: Step) -> f64 {
        self.reached[&step].as_second() as f64
    }

    /// Parts come before the Cluster, which in life reports their progress after them.
    pub fn objects(&self) -> Vec<Value> {
        let mut objects = [self.addons(), self.machines(), self.top_objects()].concat();
        if self.version == "v1beta1" {
            objects.iter_mut().for_each(v1beta1::convert);
        }
        objects
    }

    /// The Cluster itself.
    pub fn object(&self) -> Value {
        self.objects().pop().unwrap()
    }

    pub fn apply(self, api: &Api) -> Self {
        api.apply_all(&self.objects());
        self
    }

    pub fn kubeconfig_secret(&self, kubeconfig: &Kubeconfig) -> Value {
        json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": self.metadata(&format!("{}-kubeconfig", self.name)),
            "type": "cluster.x-k8s.io/secret",
            "data": {"value": BASE64_STANDARD.encode(kubeconfig.text())},
        })
    }

    fn has_reached(&self, step: Step) -> bool {
        self.reached.contains_key(&step)
    }

    fn metadata(&self, name: &str) -> Value {
        let labels = json!({"cluster.x-k8s.io/cluster-name": self.name});
        json!({"namespace": self.namespace, "name": name, "labels": labels})
    }

    /// A condition that turns True at `step`, and until then is False for the reason given.
    fn condition(&self, kind: &str, step: Step, waiting: &str) -> Value {
        let (status, reason, time) = match self.reached.get(&step) {
            Some(time) => ("True", kind, time),
            None => ("False", waiting, &self.reached[&Step::Network]),
        };
        json!({"type": kind, "status": status, "reason": reason, "lastTransitionTime": format!("{time:.0}")})
    }
}

/// A Warning Event about `object`, dated now.
pub fn warning(object: &Value, reason: &str, message: &str) -> Value {
    let (namespace, name) = (&object["metadata"]["namespace"], object["metadata"]["name"].as_str().unwrap());
    let now = format!("{:.0}", Timestamp::now());
    json!({
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"namespace": namespace, "name": format!("{name}.{:x}", fastrand::u64(..))},
        "involvedObject": {
            "apiVersion": object["apiVersion"],
            "kind": object["kind"],
            "namespace": namespace,
            "name": name,
        },
        "type": "Warning",
        "reason": reason,
        "message": message,
        "count": 1,
        "firstTimestamp": now,
        "lastTimestamp": now,
    })
}
