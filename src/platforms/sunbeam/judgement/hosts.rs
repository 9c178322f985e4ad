//! What lies under the charms: members, machines, systemd's services, Kubernetes and Ceph.

use super::cloud::Cloud;
use super::problem::{Problem, Thing};
use super::*;
use crate::core::causes::codes::UNKNOWN;
use crate::platforms::sunbeam::codes::{
    AGENT_LOST, CEPH_UNHEALTHY, KUBERNETES_NOT_READY, LOAD_BALANCER_UNAVAILABLE, MEMBER_OFFLINE,
    SERVICE_FAILED,
};
use crate::platforms::sunbeam::facts::clusterd::{self, Member};
use crate::platforms::sunbeam::facts::juju::{Machine, Model};
use crate::platforms::sunbeam::facts::systemd::{self, Service};
use crate::platforms::sunbeam::facts::{Slot, ceph, k8s, short_name};
use crate::platforms::sunbeam::placeholders;

const CLUSTERD_STOPPED: &str = "Clusterd service is not active";

pub fn of_cluster(cloud: &Cloud) -> Vec<Problem> {
    let members = cloud.members().unwrap_or_default().iter().filter_map(|member| of_member(cloud, member));
    let machines =
        cloud.models().flat_map(|model| model.machines.iter().map(move |machine| (model, machine)));
    let machines = machines.filter_map(|(model, machine)| of_machine(cloud, model, machine));
    members.chain(of_clusterd(cloud)).chain(machines).collect()
}

fn of_member(cloud: &Cloud, member: &Member) -> Option<Problem> {
    let (node, status) = (short_name(&member.name), member.status.as_str());
    let message = format!("clusterd says that it is {status}.");
    match status {
        "" | clusterd::ONLINE => None,
        _ if clusterd::OFFLINE.contains(&status) => {
            let problem = Problem::fault(MEMBER_OFFLINE, Thing::Member, node, message);
            Some(problem.detail(node).on_node(cloud, node).with(placeholders::MEMBER_NAME, &member.name))
        }
        _ => Some(Problem::waiting(UNKNOWN, Thing::Member, node, message)),
    }
}

fn of_machine(cloud: &Cloud, model: &Model, machine: &Machine) -> Option<Problem> {
    let agent = &machine.agent;
    let said = if agent.message.is_empty() { String::new() } else { format!(": {}", agent.message) };
    let message = format!("The Juju agent of {} is {}{said}", machine.host, agent.current);
    let problem = match agent.current.as_str() {
        "" | "started" => return None,
        // Its `since` is that of the status before.
        "down" | "stopped" => Problem::fault(AGENT_LOST, Thing::Machine, &machine.id, message)
            .detail(&machine.host)
            .on_node(cloud, &machine.host)
            .with(placeholders::JUJU_MACHINE, &machine.id),
        "error" => Problem::fault(UNKNOWN, Thing::Machine, &machine.id, message).dated(agent.since),
        _ => Problem::waiting(UNKNOWN, Thing::Machine, &machine.id, message).dated(agent.since),
    };
    Some(Problem { machine_added: machine.added, ..problem.with(placeholders::JUJU_MODEL, &model.name) })
}

fn faulty_services<'a>(cloud: &Cloud<'a>) -> impl Iterator<Item = &'a Service> + use<'a> {
    let with_microovn = cloud.has_microovn();
    cloud.services().unwrap_or_default().iter().filter(move |service| service.has_fault(with_microovn))
}

fn of_clusterd(cloud: &Cloud) -> Option<Problem> {
    let by_systemd = faulty_services(cloud).find(|service| service.unit == systemd::CLUSTERD);
    let by_sunbeam = || {
        let mut failures = [Slot::Members, Slot::Plans].into_iter().filter_map(|slot| cloud.failure(slot));
        failures.find(|said| said.contains(CLUSTERD_STOPPED))?;
        let problem = Problem::fault(SERVICE_FAILED, Thing::Service, systemd::CLUSTERD, CLUSTERD_STOPPED);
        Some(naming_service(cloud, problem, systemd::CLUSTERD, cloud.node()))
    };
    by_systemd.map(|service| of_service(cloud, service)).or_else(by_sunbeam)
}

pub fn of_hypervisor(cloud: &Cloud) -> Vec<Problem> {
    let mut services: Vec<_> = faulty_services(cloud).filter(|it| it.unit != systemd::CLUSTERD).collect();
    // The agents need libvirt and the switch, and one that failed says more than one that stopped.
    let is_agent =
        |name: &str| name.starts_with("nova") || name.ends_with("agent") || name.ends_with("exporter");
    services.sort_by_key(|service| (service.active_state == "inactive", is_agent(service.short_name())));
    services.into_iter().map(|service| of_service(cloud, service)).collect()
}

fn of_service(cloud: &Cloud, service: &Service) -> Problem {
    let message = match (service.active_state.as_str(), service.result.as_str()) {
        ("inactive", _) => "It is enabled, but is not running.".to_owned(),
        ("failed", result) => format!("It has failed ({result})."),
        (_, result) => format!("systemd keeps restarting it ({result})."),
    };
    let problem = Problem::fault(SERVICE_FAILED, Thing::Service, &service.unit, message).dated(service.since);
    naming_service(cloud, problem, &service.unit, cloud.node())
}

pub fn naming_service(cloud: &Cloud, problem: Problem, unit: &str, node: &str) -> Problem {
    let snap_service = unit.trim_start_matches("snap.").trim_end_matches(".service");
    let name = snap_service.rsplit('.').next().unwrap_or(snap_service);
    let detail = if node.is_empty() { name.to_owned() } else { format!("{name} on {node}") };
    let is_quoted_already =
        Thing::Unit.is(problem.object()) && faulty_services(cloud).any(|it| it.unit == unit);
    let journal = cloud.log(unit, "").filter(|_| node == cloud.node() && !is_quoted_already);
    let problem = problem.detail(&detail).on_node(cloud, node).quoting("Its journal", journal);
    problem.with(placeholders::SYSTEMD_UNIT, unit).with(placeholders::SNAP_SERVICE, snap_service)
}

pub fn of_kubernetes(cloud: &Cloud) -> Vec<Problem> {
    let Some(status) = cloud.kubernetes() else { return Vec::new() };
    let failed = status.features.iter().filter(|feature| feature.has_failed()).map(|feature| {
        let code =
            if feature.name == k8s::LOAD_BALANCER { LOAD_BALANCER_UNAVAILABLE } else { KUBERNETES_NOT_READY };
        Problem::fault(code, Thing::Kubernetes, feature.name, &feature.message)
            .detail(feature.name)
            .dated(feature.since)
    });
    let message = "No node is Ready, or DNS is not configured.";
    let not_ready = (!status.ready)
        .then(|| Problem::waiting(KUBERNETES_NOT_READY, Thing::Kubernetes, "cluster", message));
    failed.chain(not_ready).collect()
}

fn checks(status: &ceph::Status) -> String {
    let said: Vec<_> = status.checks.iter().map(|check| check.message.as_str()).collect();
    if said.is_empty() {
        status.health.to_string()
    } else {
        format!("{}: {}", status.health, said.join("; "))
    }
}

pub fn of_storage(cloud: &Cloud) -> Vec<Problem> {
    let status = cloud.ceph().filter(|_| cloud.has_storage() != Some(false));
    let problem = |status: &ceph::Status| {
        Some(Problem::fault(CEPH_UNHEALTHY, Thing::Ceph, "cluster", checks(status)).detail(status.fault()?))
    };
    status.and_then(problem).into_iter().collect()
}

pub fn remarks(cloud: &Cloud, out: &mut Draft) {
    if let Some(status) = cloud.ceph().filter(|status| status.fault().is_none() && !status.checks.is_empty())
    {
        out.observations
            .symptom(Thing::Ceph.object("cluster"), format!("{} (a warning, not an outage)", checks(status)));
    }
    for host in cloud.microceph().unwrap_or_default().iter().filter(|host| host.disks == 0) {
        out.observations
            .symptom(Thing::Ceph.object(&host.name), format!("MicroCeph has no disk on {}.", host.name));
    }
}
