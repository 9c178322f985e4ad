//! From a quota error to the resource that it is about, and the command that raises it.

use std::collections::BTreeMap;

use once_cell::sync::Lazy;
use regex::Regex;

use crate::core::causes::steps::shell_word;
use crate::core::facts::quota::Service;
use crate::core::judgement::{Draft, Evidence};
use crate::platforms::openstack::placeholders;

/// Each resource's own key, and its option in the `openstack` command.
const OPTIONS: &[(Service, &str, &str)] = &[
    (Service::Nova, "instances", "instances"),
    (Service::Nova, "cores", "cores"),
    (Service::Nova, "ram", "ram"),
    (Service::Nova, "server_groups", "server-groups"),
    (Service::Nova, "server_group_members", "server-group-members"),
    (Service::Nova, "key_pairs", "key-pairs"),
    (Service::Nova, "metadata_items", "properties"),
    (Service::Cinder, "volumes", "volumes"),
    (Service::Cinder, "gigabytes", "gigabytes"),
    (Service::Cinder, "snapshots", "snapshots"),
    (Service::Neutron, "network", "networks"),
    (Service::Neutron, "subnet", "subnets"),
    (Service::Neutron, "port", "ports"),
    (Service::Neutron, "router", "routers"),
    (Service::Neutron, "floatingip", "floating-ips"),
    (Service::Neutron, "security_group", "secgroups"),
    (Service::Neutron, "security_group_rule", "secgroup-rules"),
    (Service::Octavia, "load_balancer", "loadbalancer"),
    (Service::Octavia, "listener", "listener"),
    (Service::Octavia, "pool", "pool"),
    (Service::Octavia, "member", "member"),
    (Service::Octavia, "health_monitor", "healthmonitor"),
    (Service::Magnum, "Cluster", "hard-limit"),
];

static REQUESTED: Lazy<Regex> = Lazy::new(|| Regex::new("Requested ([0-9]{1,12})").expect("a valid pattern"));

pub struct Refusal {
    pub service: Service,
    pub resource: String,
    pub requested: i64,
}

/// The service, the option, and the volume type if the resource is one type's.
fn option(resource: &str) -> Option<(Service, &'static str, Option<&str>)> {
    let exact = OPTIONS
        .iter()
        .find(|(_, key, _)| *key == resource)
        .map(|(service, _, option)| (*service, *option, None));
    exact.or_else(|| {
        let (total, kind) = resource.split_once('_')?;
        let (service, _, option) =
            OPTIONS.iter().find(|(service, key, _)| *service == Service::Cinder && *key == total)?;
        Some((*service, *option, Some(kind)))
    })
}

/// Also rewrites the detail as the service's own key, which its errors do not always use.
pub fn refused(evidence: &mut Evidence) -> Option<Refusal> {
    let key = match evidence.detail.to_lowercase().replace(' ', "_").as_str() {
        "clusters" => "Cluster".to_owned(),
        "servers_in_group" => "server_group_members".to_owned(),
        "loadbalancer" => "load_balancer".to_owned(),
        "healthmonitor" => "health_monitor".to_owned(),
        key if OPTIONS.iter().any(|(_, known, _)| *known == key) => key.to_owned(),
        _ => evidence.detail.clone(),
    };
    evidence.detail.clone_from(&key);
    let requested = REQUESTED.captures(&evidence.message).and_then(|found| found[1].parse().ok());
    Some(Refusal { service: option(&key)?.0, resource: key, requested: requested.unwrap_or(1) })
}

/// One command for each of the `openstack` command's ways to set a quota.
fn commands<'a>(limits: impl Iterator<Item = (&'a str, String)>, project: &str) -> String {
    let mut options = BTreeMap::<String, String>::new();
    for (resource, limit) in limits {
        let Some((service, option, kind)) = option(resource) else { continue };
        let start = match (service, kind) {
            (Service::Octavia, _) => "openstack loadbalancer quota set".to_owned(),
            (Service::Magnum, _) => "openstack coe quotas create --resource Cluster".to_owned(),
            (_, Some(kind)) => format!("openstack quota set --volume-type {}", shell_word(kind)),
            (_, None) => "openstack quota set".to_owned(),
        };
        let project_option = if service == Service::Magnum { " --project-id" } else { "" };
        *options.entry(start).or_default() += &format!(" --{option} {limit}{project_option}");
    }
    options
        .iter()
        .map(|(start, options)| format!("{start}{options} {project}"))
        .collect::<Vec<_>>()
        .join(" && ")
}

/// Sets the values of the quota cause's steps. The command covers every shortfall, not only the one that was hit.
pub fn advise(refusal: &Refusal, project: Option<&str>, out: &mut Draft) {
    let resource = &refusal.resource;
    let project = project.map_or_else(|| "PROJECT".to_owned(), shell_word);
    let short = || out.observations.quotas.iter().filter(|line| line.shortfall > 0);
    let raised = short().filter_map(|line| {
        Some((line.resource.as_str(), line.limit?.saturating_add(line.shortfall).to_string()))
    });
    let (usage, command) = match out.observations.quotas.iter().find(|line| line.resource == resource) {
        None => {
            let unknown = [(resource.as_str(), "NEW_LIMIT".to_owned())];
            (format!("The quota for {resource} is too low"), commands(raised.chain(unknown), &project))
        }
        Some(line) => {
            let limit =
                line.limit.map_or_else(|| "no limit".to_owned(), |limit| format!("a limit of {limit}"));
            let room = if line.shortfall == 0 { ", so there is room now" } else { "" };
            let needed = line.needed.unwrap_or(refusal.requested);
            (
                format!(
                    "The project uses {} {resource} with {limit}, and needs {needed} more{room}",
                    line.used
                ),
                commands(raised, &project),
            )
        }
    };
    out.observations.values.set_verbatim(placeholders::QUOTA_USAGE, usage);
    if !command.is_empty() {
        out.observations.values.set_verbatim(placeholders::QUOTA_COMMAND, command);
    }
}

#[cfg(test)]
mod tests {
    use super::commands;

    #[test]
    fn each_way_to_set_a_quota_gets_one_command() {
        let limits = [("cores", 24), ("floatingip", 3), ("gigabytes_fast_ssd", 80), ("load_balancer", 2)];
        assert_eq!(
            commands(limits.into_iter().map(|(resource, limit)| (resource, limit.to_string())), "p"),
            "openstack loadbalancer quota set --loadbalancer 2 p && openstack quota set --cores 24 --floating-ips 3 p \
             && openstack quota set --volume-type fast_ssd --gigabytes 80 p"
        );
    }
}
