//! How full an external network is, as Neutron reports it.

use serde_json::Value;

use crate::core::facts::{Body, Key, Object, Str};
use crate::platforms::openstack::kinds;

/// The IPv4 addresses of an external network.
#[derive(Clone, Debug, PartialEq)]
pub struct AddressPool {
    pub region: Str,
    pub name: Str,
    pub total: f64,
    pub used: f64,
}

impl Body for AddressPool {}

impl AddressPool {
    /// Reads a reply to `/network-ip-availabilities/ID`. `None` if it is malformed, or has no IPv4 subnet.
    pub fn parse(region: &str, reply: &Value) -> Option<Self> {
        let network = reply.get("network_ip_availability")?;
        let subnets = network["subnet_ip_availability"].as_array()?;
        let ipv4_subnets: Vec<_> = subnets.iter().filter(|subnet| subnet["ip_version"] == 4).collect();
        if ipv4_subnets.is_empty() {
            return None;
        }
        let sum = |key: &str| ipv4_subnets.iter().map(|subnet| subnet[key].as_f64()).sum::<Option<f64>>();
        Some(Self {
            region: region.into(),
            name: network["network_name"].as_str().unwrap_or_default().into(),
            total: sum("total_ips")?,
            used: sum("used_ips")?,
        })
    }

    pub fn into_object(self, cloud: &str, network_id: &str) -> Object {
        Object::outside(Key::new(kinds::ADDRESS_POOL, cloud, network_id), None, self)
    }
}
