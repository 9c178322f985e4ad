//! `k8s status` of Canonical Kubernetes, as JSON or as text.

use jiff::Timestamp;
use serde_json::Value;

use super::fields::{message_field, time_field};
use crate::core::facts::bounded;

pub const LOAD_BALANCER: &str = "load-balancer";
/// The features of Kubernetes, with those that others depend on first.
const FEATURES: [&str; 7] =
    ["network", "dns", LOAD_BALANCER, "local-storage", "ingress", "gateway", "metrics-server"];
/// How many lines after `cluster status:` are searched for features, since a paste goes on with other text.
const MAX_TEXT_LINES: usize = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    /// Kubernetes says `ready` as soon as one node is Ready and DNS is configured.
    pub ready: bool,
    pub features: Vec<Feature>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    pub name: &'static str,
    pub enabled: bool,
    pub message: String,
    pub since: Option<Timestamp>,
}

impl Status {
    pub fn parse(document: &Value) -> Option<Self> {
        let features: Vec<_> =
            FEATURES.into_iter().filter_map(|name| Some(Feature::parse(name, document.get(name)?))).collect();
        // `ready` is left out when it is false, so it cannot be what the document is recognised by.
        if !document["datastore"].is_object() || features.is_empty() {
            return None;
        }
        Some(Self { ready: document["ready"] == true, features })
    }

    pub(super) fn from_text(text: &str) -> Option<Self> {
        let mut lines = text.lines().map(str::trim);
        let cluster_status = lines.find_map(|line| line.strip_prefix("cluster status:"))?;
        let following: Vec<_> = lines.take(MAX_TEXT_LINES).collect();
        let find_feature = |name| following.iter().find_map(|line| Feature::from_line(name, line));
        let features = FEATURES.into_iter().filter_map(find_feature).collect();
        Some(Self { ready: cluster_status.trim() == "ready", features })
    }

    pub fn is_healthy(&self) -> bool {
        self.ready && !self.features.iter().any(Feature::has_failed)
    }
}

impl Feature {
    fn parse(name: &'static str, feature: &Value) -> Self {
        Self {
            name,
            enabled: feature["enabled"] == true,
            message: message_field(&feature["message"]),
            since: time_field(&feature["updated-at"]),
        }
    }

    /// `None` unless the line is that of the feature with this name.
    fn from_line(name: &'static str, line: &str) -> Option<Self> {
        // k8s 1.32 prints `gateway` without a colon.
        let message = bounded(line.strip_prefix(name)?.strip_prefix([':', ' '])?.trim());
        Some(Self { name, enabled: message.starts_with("enabled"), message, since: None })
    }

    pub fn has_failed(&self) -> bool {
        self.message.starts_with("Failed to")
    }
}
