//! What CAPO will ask the cloud for, as the specs of its objects say it, in `v1beta1` and `v1beta2`.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::cluster_member;
use crate::core::facts::wire::{self, Ignored, Wire};
use crate::core::facts::{Conditions, Object, Str};
use crate::platforms::capi::kinds;
use crate::platforms::openstack::facts::ServerShape;

/// What an OpenStackCluster takes in all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub subnets: u32,
    pub router: bool,
    pub security_groups: u32,
    pub security_group_rules: u32,
    pub floating_ip: bool,
    /// One for each port of the API's load balancer, so 0 if there is none.
    pub listeners: u32,
    pub bastion: Option<ServerShape>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MachineSpec {
    /// A name in `v1beta1`; an id or a filter in `v1beta2`.
    flavor: Value,
    #[serde(rename = "flavorID")]
    flavor_id: Option<Str>,
    root_volume: Option<Volume>,
    additional_block_devices: Vec<BlockDevice>,
    ports: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Volume {
    #[serde(rename = "sizeGiB")]
    size: u32,
    r#type: Str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BlockDevice {
    #[serde(rename = "sizeGiB")]
    size: u32,
    storage: Storage,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Storage {
    r#type: Str,
    volume: Volume,
}

/// The length of a list in a spec. It is capped, so that no sum of such lengths can overflow.
fn count<T>(items: &[T]) -> u32 {
    u32::try_from(items.len()).unwrap_or(u32::MAX).min(10_000)
}

impl MachineSpec {
    fn shape(&self) -> ServerShape {
        ServerShape { flavor: self.flavor(), volumes: self.volumes(), ports: count(&self.ports).max(1) }
    }

    /// The flavor's id or name. Empty if the spec gives neither.
    fn flavor(&self) -> Str {
        if let Some(id) = &self.flavor_id {
            return id.clone();
        }
        let forms = [&self.flavor["id"], &self.flavor["filter"]["name"], &self.flavor];
        forms.into_iter().find_map(Value::as_str).unwrap_or_default().into()
    }

    /// The type and the GiB of each volume in Cinder.
    fn volumes(&self) -> Vec<(Str, u32)> {
        let root = self.root_volume.iter().map(|volume| (volume.r#type.clone(), volume.size));
        let additional = self
            .additional_block_devices
            .iter()
            .filter(|device| device.storage.r#type == "Volume")
            .map(|device| (device.storage.volume.r#type.clone(), device.size));
        root.chain(additional).filter(|(_, size)| *size > 0).collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TemplateSpec {
    template: Template,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Template {
    spec: MachineSpec,
}

pub fn parse_template(json: &[u8]) -> Result<Object, String> {
    let Wire { metadata, spec, .. } = wire::read::<Wire<TemplateSpec, Ignored>>(json)?;
    let body = spec.template.spec.shape();
    Ok(cluster_member(metadata, kinds::OPENSTACK_MACHINE_TEMPLATE, Conditions::default(), body))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClusterSpec {
    managed_subnets: Vec<IgnoredAny>,
    router: Option<IgnoredAny>,
    disable_external_network: bool,
    enable_external_network: Option<bool>,
    managed_security_groups: Option<SecurityGroups>,
    bastion: Option<Bastion>,
    api_server: ApiServer,
    api_server_load_balancer: Option<LoadBalancer>,
    #[serde(rename = "disableAPIServerFloatingIP")]
    disable_floating_ip: bool,
    #[serde(rename = "apiServerFloatingIP")]
    floating_ip: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ApiServer {
    managed_load_balancer: Option<LoadBalancer>,
    #[serde(rename = "enableFloatingIP")]
    enable_floating_ip: Option<bool>,
    #[serde(rename = "floatingIP")]
    floating_ip: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LoadBalancer {
    enabled: Option<bool>,
    additional_ports: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct SecurityGroups {
    allow_all_in_cluster_traffic: bool,
    #[serde(alias = "clusterNodesSecurityGroupRules")]
    all_nodes_security_group_rules: Vec<Rule>,
    control_plane_nodes_security_group_rules: Vec<Rule>,
    worker_nodes_security_group_rules: Vec<Rule>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    remote_managed_groups: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Bastion {
    enabled: Option<bool>,
    spec: MachineSpec,
}

/// The rules that recent CAPO releases make. Early ones make four fewer for node ports.
fn security_group_rules(groups: &SecurityGroups, listeners: u32, has_bastion: bool) -> u32 {
    let (egress, node_ports) = (4, 6);
    let within_cluster = if groups.allow_all_in_cluster_traffic { 4 } else { 5 };
    let api_ports = listeners.max(1);
    let bastion = if has_bastion { 5 } else { 0 };
    // A rule for all nodes is made in the control plane's group and in the workers'.
    let from_spec = 2 * neutron_rules(&groups.all_nodes_security_group_rules)
        + neutron_rules(&groups.control_plane_nodes_security_group_rules)
        + neutron_rules(&groups.worker_nodes_security_group_rules);
    egress + node_ports + within_cluster + api_ports + bastion + from_spec
}

/// A rule in the spec becomes one in Neutron for each remote group that it names.
fn neutron_rules(rules: &[Rule]) -> u32 {
    let counts = rules.iter().map(|rule| count(&rule.remote_managed_groups).max(1));
    counts.fold(0, u32::saturating_add).min(100_000)
}

/// Reads the plan from the JSON of an OpenStackCluster.
pub fn of_cluster(json: &[u8]) -> Result<Plan, String> {
    let spec = wire::read::<Wire<ClusterSpec, Ignored>>(json)?.spec;
    let listeners = match spec.api_server_load_balancer.or(spec.api_server.managed_load_balancer) {
        Some(balancer) if balancer.enabled != Some(false) => 1 + count(&balancer.additional_ports),
        _ => 0,
    };
    let bastion = match spec.bastion {
        Some(bastion) if bastion.enabled != Some(false) => Some(bastion.spec.shape()),
        _ => None,
    };
    let has_bastion = bastion.is_some();
    let (security_groups, security_group_rules) = match &spec.managed_security_groups {
        Some(groups) => (2 + u32::from(has_bastion), security_group_rules(groups, listeners, has_bastion)),
        None => (0, 0),
    };
    let has_external_network = !spec.disable_external_network && spec.enable_external_network != Some(false);
    let uses_floating_ip = !spec.disable_floating_ip && spec.api_server.enable_floating_ip != Some(false);
    // An address that the spec names may be allocated already.
    let names_floating_ip = spec.floating_ip.is_some() || spec.api_server.floating_ip.is_some();
    Ok(Plan {
        subnets: count(&spec.managed_subnets),
        router: has_external_network && spec.router.is_none() && !spec.managed_subnets.is_empty(),
        security_groups,
        security_group_rules,
        floating_ip: has_external_network && uses_floating_ip && !names_floating_ip,
        listeners,
        bastion,
    })
}
