//! `k8s status` of Canonical Kubernetes, as JSON or as text.

use jiff::Timestamp;
use serde_json::Value;

use super::sentence;
use crate::core::facts::bounded;

pub const LOAD_BALANCER: &str = "load-balancer";
/// Each needs those before it more than they need it.
const FEATURES: [&str; 7] =
    ["network", "dns", LOAD_BALANCER, "local-storage", "ingress", "gateway", "metrics-server"];

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    /// It means only that one node is Ready and that DNS is configured.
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

impl Feature {
    pub fn has_failed(&self) -> bool {
        self.message.starts_with("Failed to")
    }
}

impl Status {
    pub fn parse(document: &Value) -> Option<Self> {
        let feature = |name| {
            let value = document.get(name)?;
            let since = value["updated-at"].as_str().and_then(|time| time.parse().ok());
            Some(Feature {
                name,
                enabled: value["enabled"] == true,
                message: sentence(&value["message"]),
                since,
            })
        };
        let features: Vec<_> = FEATURES.into_iter().filter_map(feature).collect();
        // `ready` is left out when it is false.
        let is_status = document["datastore"].is_object() && !features.is_empty();
        is_status.then(|| Self { ready: document["ready"] == true, features })
    }

    pub(super) fn of_text(text: &str) -> Option<Self> {
        let mut lines = text.lines().map(str::trim);
        let ready = lines.find_map(|line| line.strip_prefix("cluster status:"))?.trim() == "ready";
        let feature = |name: &'static str| {
            // k8s 1.32 prints `gateway` without a colon.
            let value = |line: &str| Some(bounded(line.strip_prefix(name)?.strip_prefix([':', ' '])?.trim()));
            let message = lines.clone().take(30).find_map(value)?;
            Some(Feature { name, enabled: message.starts_with("enabled"), message, since: None })
        };
        Some(Self { ready, features: FEATURES.into_iter().filter_map(feature).collect() })
    }

    pub fn is_well(&self) -> bool {
        self.ready && !self.features.iter().any(Feature::has_failed)
    }
}
