//! The services that have quotas, and the replies in which three of them give limits and usage together.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::core::facts::quota::Quota;

/// A service whose quotas are read. A subject's quotas are listed in this order.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Service {
    Nova,
    Cinder,
    Neutron,
    Octavia,
    Magnum,
}

impl Service {
    /// As metrics, sources and bundles spell it.
    pub const fn name(self) -> &'static str {
        self.into_str()
    }
}

/// The quotas with their usage in a reply of Nova, Cinder or Neutron. `None` if it is not such a reply.
pub fn parse_quotas(service: Service, reply: &Value) -> Option<Vec<Quota>> {
    let field = if service == Service::Neutron { "quota" } else { "quota_set" };
    let mut quotas = Vec::new();
    for (resource, numbers) in reply.get(field)?.as_object()? {
        // The project's id stands among the resources.
        if numbers.is_object() {
            quotas.push(parse_quota(service, resource, numbers)?);
        }
    }
    if quotas.is_empty() { None } else { Some(quotas) }
}

fn parse_quota(service: Service, resource: &str, numbers: &Value) -> Option<Quota> {
    let limit = numbers.get("limit")?.as_i64()?;
    let in_use = numbers.get("in_use").or(numbers.get("used"))?.as_i64()?;
    // With quotas switched off, Nova gives a usage of -1.
    let used = if in_use >= 0 && is_usage_counted(service, resource) { Some(in_use) } else { None };
    let reserved = numbers["reserved"].as_i64().unwrap_or(0).max(0);
    Some(Quota { reserved, ..Quota::new(resource, limit, used) })
}

/// Some limits apply to each user, server or volume. The usage that a service gives for those means nothing.
fn is_usage_counted(service: Service, resource: &str) -> bool {
    match service {
        Service::Nova => matches!(resource, "instances" | "cores" | "ram" | "server_groups"),
        _ => resource != "per_volume_gigabytes",
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn unlimited_zero_and_over_limit_quotas_have_the_right_headroom() {
        let reply = json!({"quota": {
            "network": {"limit": -1, "used": 3, "reserved": 0},
            "port": {"limit": 10, "used": 4, "reserved": 2},
            "router": {"limit": 0, "used": 0, "reserved": 0},
            "subnet": {"limit": 1, "used": 3, "reserved": 0}}});
        let headroom: Vec<_> =
            parse_quotas(Service::Neutron, &reply).unwrap().iter().filter_map(Quota::headroom).collect();
        assert_eq!(headroom, [f64::INFINITY, 4.0, 0.0, -2.0]);
    }

    #[test]
    fn a_reply_without_usage_is_not_read_as_zero() {
        assert_eq!(parse_quotas(Service::Nova, &json!({"quota_set": {"id": "p", "cores": 20}})), None);
        assert_eq!(
            parse_quotas(Service::Nova, &json!({"quota_set": {"cores": {"limit": "many", "in_use": 1}}})),
            None
        );
    }

    #[test]
    fn a_usage_that_nova_does_not_count_is_unknown() {
        let reply = json!({"quota_set": {
            "cores": {"limit": -1, "in_use": -1},
            "instances": {"limit": 10, "in_use": 3},
            "key_pairs": {"limit": 100, "in_use": 0}}});
        let used: Vec<_> =
            parse_quotas(Service::Nova, &reply).unwrap().iter().map(|quota| quota.used).collect();
        assert_eq!(used, [None, Some(3), None]);
    }
}
