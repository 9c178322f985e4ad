//! What OpenStack's services say about a project: quotas, flavors, free addresses and single servers.

use once_cell::sync::Lazy;
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::kinds;
use crate::core::facts::wire::{self, Ignored, Wire};
use crate::core::facts::{Body, Conditions, Key, Object, Str, bounded, head};

pub use crate::core::facts::quota::{Project, Quota, Service};

impl Project {
    /// It is looked up by its name.
    pub fn into_object(self) -> Object {
        Object::outside(Key::new(kinds::PROJECT, &self.cloud, &self.id), Some(self.name), ())
    }
}

/// The quotas with their usage in a reply of Nova, Cinder or Neutron. `None` if it is not such a reply.
pub fn quotas(service: Service, reply: &Value) -> Option<Vec<Quota>> {
    let counted = |resource: &str| match service {
        Service::Nova => matches!(resource, "instances" | "cores" | "ram" | "server_groups"),
        _ => resource != "per_volume_gigabytes",
    };
    let set = reply.get(if service == Service::Neutron { "quota" } else { "quota_set" })?.as_object()?;
    let entry = |(resource, numbers): (&String, &Value)| {
        let used = numbers.get("in_use").or(numbers.get("used"))?.as_i64()?;
        // With quotas switched off, Nova gives a usage of -1.
        let quota = Quota::new(
            resource,
            numbers.get("limit")?.as_i64()?,
            (used >= 0 && counted(resource)).then_some(used),
        );
        Some(Quota { reserved: numbers["reserved"].as_i64().unwrap_or(0).max(0), ..quota })
    };
    let entries: Vec<_> =
        set.iter().filter(|(_, value)| value.is_object()).map(entry).collect::<Option<_>>()?;
    (!entries.is_empty()).then_some(entries)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flavor {
    pub id: Str,
    pub name: Str,
    pub vcpus: u32,
    pub ram: u32,
}

/// `project` is empty for a list that serves every project of the cloud.
pub fn flavors(cloud: &str, project: &str, flavors: Vec<Flavor>) -> Object {
    Object::outside(Key::new(kinds::FLAVORS, cloud, project), None, flavors)
}

/// The IPv4 addresses of an external network.
#[derive(Clone, Debug, PartialEq)]
pub struct AddressPool {
    pub region: Str,
    pub name: Str,
    pub total: f64,
    pub used: f64,
}

impl AddressPool {
    pub fn parse(region: &str, reply: &Value) -> Option<Self> {
        let network = reply.get("network_ip_availability")?;
        let subnets =
            || Some(network["subnet_ip_availability"].as_array()?.iter().filter(|it| it["ip_version"] == 4));
        let sum = |key: &str| subnets()?.map(|subnet| subnet[key].as_f64()).sum::<Option<f64>>();
        let name = network["network_name"].as_str().unwrap_or_default().into();
        subnets()?.next()?;
        Some(Self { region: region.into(), name, total: sum("total_ips")?, used: sum("used_ips")? })
    }
}

/// What was learned of one server.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerReport {
    pub fault: Option<String>,
    pub boot: Option<Boot>,
    /// Why it could not be read.
    pub error: Option<String>,
}

impl ServerReport {
    /// From Nova's `server`, and the end of its console log if that was read.
    pub fn of(server: &Value, console: Option<&str>) -> Self {
        let fault = server["fault"]["message"].as_str().filter(|_| server["status"] == "ERROR");
        Self {
            fault: fault.map(|text| head(text, 2000).to_owned()),
            boot: console.map(Boot::read),
            error: None,
        }
    }
}

/// How the first boot went, by the console log.
#[derive(Clone, Debug, PartialEq)]
pub enum Boot {
    /// With the lines that say so.
    Failed(String),
    Finished,
    Unclear,
}

static BOOT_ERROR: Lazy<Regex> = Lazy::new(|| {
    let signs = r"error execution phase|\[ERROR [\w-]+\]|kubeadm: (?:command )?not found|Failed to run module scripts[-_]user|Used fallback datasource|No active metadata service found";
    Regex::new(signs).expect("a valid pattern")
});

fn tells_success(text: &str) -> bool {
    let successes = ["control-plane has initialized successfully", "This node has joined the cluster"];
    successes.iter().any(|words| text.contains(words))
}

impl Boot {
    /// The rest of a console log holds keys and join tokens.
    pub fn telling_lines(console: &str) -> String {
        let lines = console.lines().filter(|line| tells_success(line) || BOOT_ERROR.is_match(line));
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn read(console: &str) -> Self {
        if tells_success(console) {
            return Self::Finished;
        }
        let said = |line: &'_ str| {
            line.split_once("cloud-init[")
                .and_then(|it| it.1.split_once("]: "))
                .map_or(line, |it| it.1)
                .trim()
                .to_owned()
        };
        let errors: Vec<_> =
            console.lines().filter(|line| BOOT_ERROR.is_match(line)).take(4).map(said).collect();
        if errors.is_empty() { Self::Unclear } else { Self::Failed(bounded(&errors.join(" | "))) }
    }
}

/// Where a cluster's own credentials lead, or why they cannot be used.
pub type Access = Result<Project, String>;

#[derive(Clone, Debug, PartialEq)]
pub struct Namespace {
    pub project_id: Option<Str>,
}

/// Our own key, then Azimuth's new and old ones.
pub const PROJECT_KEYS: &[&str] =
    &["stagewatch.io/project-id", "tenant.azimuth-cloud.io/id", "azimuth.stackhpc.com/tenant-id"];

pub fn namespace(json: &[u8]) -> Result<Object, String> {
    let metadata = wire::read::<Wire<Ignored, Ignored>>(json)?.metadata;
    let said =
        PROJECT_KEYS.iter().find_map(|key| metadata.labels.get(*key).or(metadata.annotations.get(*key)));
    let body = Namespace { project_id: said.filter(|id| !id.is_empty()).cloned() };
    Ok(metadata.into_object(kinds::NAMESPACE, Conditions::default(), body))
}

impl Body for Namespace {}
impl Body for Vec<Flavor> {}
impl Body for AddressPool {}
impl Body for ServerReport {}
impl Body for Access {}

impl Object {
    pub fn namespace(&self) -> Option<&Namespace> {
        self.body()
    }
    pub fn flavors(&self) -> Option<&Vec<Flavor>> {
        self.body()
    }
    pub fn address_pool(&self) -> Option<&AddressPool> {
        self.body()
    }
    pub fn server_report(&self) -> Option<&ServerReport> {
        self.body()
    }
    pub fn access(&self) -> Option<&Access> {
        self.body()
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
            quotas(Service::Neutron, &reply).unwrap().iter().filter_map(Quota::headroom).collect();
        assert_eq!(headroom, [f64::INFINITY, 4.0, 0.0, -2.0]);
    }

    #[test]
    fn a_reply_without_usage_is_not_read_as_zero() {
        assert_eq!(quotas(Service::Nova, &json!({"quota_set": {"id": "p", "cores": 20}})), None);
        assert_eq!(
            quotas(Service::Nova, &json!({"quota_set": {"cores": {"limit": "many", "in_use": 1}}})),
            None
        );
    }

    #[test]
    fn a_join_that_worked_at_last_is_no_failure() {
        let failed = "[ 61.2] cloud-init[912]: error execution phase preflight: no route\nother\n";
        assert_eq!(Boot::read(failed), Boot::Failed("error execution phase preflight: no route".into()));
        assert_eq!(Boot::read(&format!("{failed}This node has joined the cluster")), Boot::Finished);
        assert_eq!(Boot::read("login:"), Boot::Unclear);
    }
}
