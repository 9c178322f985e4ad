//! What CAPO will ask the cloud for, as the specs of its objects say it, in `v1beta1` and `v1beta2`.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::cluster_part;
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
    additional_block_devices: Vec<Device>,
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
struct Device {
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

fn count<T>(items: &[T]) -> u32 {
    u32::try_from(items.len()).unwrap_or(u32::MAX).min(10_000)
}

impl MachineSpec {
    fn shape(&self) -> ServerShape {
        let named = [&self.flavor["id"], &self.flavor["filter"]["name"], &self.flavor]
            .into_iter()
            .find_map(Value::as_str);
        let devices = self.additional_block_devices.iter().filter(|device| device.storage.r#type == "Volume");
        let root = self.root_volume.iter().map(|volume| (volume.r#type.clone(), volume.size));
        ServerShape {
            flavor: self.flavor_id.clone().or(named.map(Into::into)).unwrap_or_default(),
            volumes: root
                .chain(devices.map(|it| (it.storage.volume.r#type.clone(), it.size)))
                .filter(|it| it.1 > 0)
                .collect(),
            ports: count(&self.ports).max(1),
        }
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

pub fn template(json: &[u8]) -> Result<Object, String> {
    let Wire { metadata, spec, .. } = wire::read::<Wire<TemplateSpec, Ignored>>(json)?;
    let body = spec.template.spec.shape();
    Ok(cluster_part(metadata, kinds::OPENSTACK_MACHINE_TEMPLATE, Conditions::default(), body))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ClusterSpec {
    managed_subnets: Vec<IgnoredAny>,
    router: Option<IgnoredAny>,
    disable_external_network: bool,
    enable_external_network: Option<bool>,
    managed_security_groups: Option<Groups>,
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
struct Groups {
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

impl Groups {
    /// The rules that recent CAPO releases make. Early ones make four fewer for node ports.
    fn rules(&self, listeners: u32, bastion: bool) -> u32 {
        let own = |rules: &[Rule]| {
            rules
                .iter()
                .map(|it| count(&it.remote_managed_groups).max(1))
                .fold(0u32, u32::saturating_add)
                .min(100_000)
        };
        let (egress, node_ports) = (4, 6);
        let within_cluster = if self.allow_all_in_cluster_traffic { 4 } else { 5 };
        let added = 2 * own(&self.all_nodes_security_group_rules)
            + own(&self.control_plane_nodes_security_group_rules)
            + own(&self.worker_nodes_security_group_rules);
        egress + node_ports + within_cluster + listeners.max(1) + added + if bastion { 5 } else { 0 }
    }
}

pub fn of_cluster(json: &[u8]) -> Result<Plan, String> {
    let spec = wire::read::<Wire<ClusterSpec, Ignored>>(json)?.spec;
    let external = !spec.disable_external_network && spec.enable_external_network != Some(false);
    let balancer = spec.api_server_load_balancer.or(spec.api_server.managed_load_balancer);
    let listeners =
        balancer.filter(|it| it.enabled != Some(false)).map_or(0, |it| 1 + count(&it.additional_ports));
    let bastion = spec.bastion.filter(|it| it.enabled != Some(false)).map(|it| it.spec.shape());
    let groups = spec.managed_security_groups;
    // An address that is named may be allocated already.
    let named = spec.floating_ip.or(spec.api_server.floating_ip).is_some();
    Ok(Plan {
        subnets: count(&spec.managed_subnets),
        router: external && spec.router.is_none() && !spec.managed_subnets.is_empty(),
        security_groups: groups.as_ref().map_or(0, |_| 2 + u32::from(bastion.is_some())),
        security_group_rules: groups.map_or(0, |groups| groups.rules(listeners, bastion.is_some())),
        floating_ip: external
            && !named
            && !spec.disable_floating_ip
            && spec.api_server.enable_floating_ip != Some(false),
        listeners,
        bastion,
    })
}

impl Object {
    pub fn shape(&self) -> Option<&ServerShape> {
        self.body()
    }
}
