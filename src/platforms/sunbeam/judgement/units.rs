//! Juju's units: which stage each belongs to, which are expected to look wrong, and which wait for which.

use once_cell::sync::Lazy;
use regex::Regex;

use super::cloud::Cloud;
use super::problem::{Problem, Thing};
use super::*;
use crate::core::causes::Code;
use crate::core::causes::codes::{CONTROLLER_DOWN, UNKNOWN};
use crate::core::judgement::Stage;
use crate::platforms::sunbeam::codes::{
    AGENT_LOST, HOOK_FAILED, INTEGRATION_MISSING, JUJU_SESSION_EXPIRED, KUBERNETES_NOT_READY,
    LOAD_BALANCER_UNAVAILABLE, SERVICE_FAILED, UNIT_BLOCKED, UNIT_WAITING,
};
use crate::platforms::sunbeam::facts::juju::{self, Model, Status, Unit};
use crate::platforms::sunbeam::facts::{Slot, short_name};
use crate::platforms::sunbeam::placeholders;

/// What others depend on comes first. A name that begins or ends with `-` is that part of a name.
const DEPENDED_ON: [&str; 15] = [
    "mysql",
    "-mysql",
    "-mysql-router",
    "rabbitmq",
    "certificate-authority",
    "traefik",
    "traefik-",
    "keystone",
    "ovn-central",
    "ovn-relay",
    "placement",
    "glance",
    "neutron",
    "nova",
    juju::HYPERVISOR,
];
const NEARLY_ALWAYS_SYMPTOMS: [&str; 2] = ["Not all relations are ready", "Leader not ready"];
/// The columns of `sunbeam cluster list`, and the application whose status each shows.
const ROLES: [(&str, &str); 3] =
    [("control", "k8s"), ("storage", "microceph"), ("compute", juju::HYPERVISOR)];

static INCOMPLETE: Lazy<Regex> =
    Lazy::new(|| Regex::new(r"\(([\w-]+)\) integration incomplete").expect("a valid pattern"));

/// `None` for what no stage waits for, such as an agent of a monitoring system.
pub fn stage_of(slot: Slot, application: &str) -> Option<Stage> {
    match application {
        _ if slot == Slot::ControlPlaneModel => Some(CONTROL_PLANE),
        juju::SUNBEAM_MACHINE | juju::CLUSTERD => Some(CLUSTER),
        "k8s" | "microk8s" => Some(KUBERNETES),
        "microceph" => Some(STORAGE),
        juju::HYPERVISOR => Some(HYPERVISOR),
        // It is deployed early, but is blocked until the control plane exists.
        _ => application.starts_with("cinder-volume").then_some(CONTROL_PLANE),
    }
}

pub fn of_stage<'a>(cloud: &Cloud<'a>, stage: Stage) -> Vec<(&'a Model, &'a Unit)> {
    all(cloud).filter(|(model, unit)| stage_of(model.slot, unit.application()) == Some(stage)).collect()
}

pub fn all<'a>(cloud: &Cloud<'a>) -> impl Iterator<Item = (&'a Model, &'a Unit)> {
    cloud.models().flat_map(|model| model.units.iter().map(move |unit| (model, unit)))
}

pub fn waits_for_a_person(application: &str) -> bool {
    matches!(application, "vault" | "barbican")
}

/// Why a unit that is not active is as it should be.
fn excuse(cloud: &Cloud, model: &Model, unit: &Unit) -> Option<&'static str> {
    let (application, Status { current, message, .. }) = (unit.application(), &unit.workload);
    if waits_for_a_person(application) {
        return Some("Sunbeam does not wait for it, as a person must unseal Vault");
    }
    if model.applications.get(application).is_some_and(|it| it.dying) {
        return Some("it is being removed");
    }
    let needs_storage = match (application, current.as_str()) {
        ("cinder", "blocked") => message.contains("(storage-backend) integration missing"),
        ("cinder", "waiting") => model.has("cinder-ceph") || message.contains("(storage-backend)"),
        ("cinder-ceph", "blocked") => message.contains("(ceph)"),
        (juju::HYPERVISOR, "waiting") => message.contains("(ceph-access) integration incomplete"),
        _ => false,
    };
    (needs_storage && cloud.has_storage() != Some(true)).then_some("that is normal with no storage role")
}

fn is_active(unit: &Unit) -> bool {
    unit.workload.current == "active" && !unit.is_lost()
}

/// It is known to be neither active nor expected.
pub fn is_bad(cloud: &Cloud, model: &Model, unit: &Unit) -> bool {
    let is_known = !unit.workload.current.is_empty() || unit.is_lost();
    is_known && !is_active(unit) && excuse(cloud, model, unit).is_none()
}

/// What Juju gave a `status-error` for, in one stage or in all.
pub fn unreadable(cloud: &Cloud, stage: Option<Stage>) -> Vec<String> {
    let mut names = Vec::new();
    for model in cloud.models() {
        let counts = |application: &str| stage.is_none() || stage_of(model.slot, application) == stage;
        let applications = model.applications.iter().filter(|(name, it)| it.unreadable && counts(name));
        let units =
            model.units.iter().filter(|it| it.workload.current.is_empty() && counts(it.application()));
        names.extend(
            applications.map(|(name, _)| name).chain(units.map(|it| &it.name)).map(|it| it.to_string()),
        );
        let machines =
            model.machines.iter().filter(|it| it.agent.current.is_empty() && counts(juju::SUNBEAM_MACHINE));
        names.extend(machines.map(|machine| format!("machine {}", machine.id)));
    }
    names
}

pub fn rank(application: &str) -> usize {
    let fits = |name: &&str| {
        application == *name
            || name.starts_with('-') && application.ends_with(name)
            || name.ends_with('-') && application.starts_with(name)
    };
    DEPENDED_ON.iter().position(fits).unwrap_or(DEPENDED_ON.len())
}

/// The application at the other end of the relation that the unit says is incomplete.
fn peer<'a>(model: &'a Model, unit: &Unit) -> Option<&'a str> {
    let endpoint = INCOMPLETE.captures(&unit.workload.message)?;
    model.applications.get(unit.application())?.relations.get(&endpoint[1]).map(|peer| peer.as_str())
}

pub fn problems(cloud: &Cloud, stage: Stage) -> Vec<Problem> {
    let mut bad = of_stage(cloud, stage);
    bad.retain(|(model, unit)| is_bad(cloud, model, unit));
    let troubled: Vec<_> = bad.iter().map(|(_, unit)| unit.application()).collect();
    bad.sort_by_cached_key(|(model, unit)| {
        let follows = peer(model, unit)
            .is_some_and(|peer| peer != unit.application() && troubled.contains(&peer))
            || NEARLY_ALWAYS_SYMPTOMS.iter().any(|words| unit.workload.message.contains(words));
        (follows, rank(unit.application()))
    });
    let mut problems: Vec<_> =
        bad.into_iter().map(|(model, unit)| of_unit(cloud, stage, model, unit)).collect();
    if cloud.machines().is_none() {
        problems.extend(of_roles(cloud, stage));
    }
    problems
}

fn cause<'a>(cloud: &Cloud<'a>, stage: Stage, unit: &Unit) -> (Code, crate::core::facts::Str) {
    let fits = |(code, _): &(Code, _)| match *code {
        JUJU_SESSION_EXPIRED | CONTROLLER_DOWN => false,
        SERVICE_FAILED => stage == HYPERVISOR,
        KUBERNETES_NOT_READY => stage == KUBERNETES,
        LOAD_BALANCER_UNAVAILABLE => stage == KUBERNETES || stage == CONTROL_PLANE,
        INTEGRATION_MISSING => unit.workload.current == "blocked",
        _ => true,
    };
    let told = cloud.classify(&unit.workload.message).filter(fits);
    let kubernetes_is_in_doubt = stage == KUBERNETES && cloud.kubernetes().is_none_or(|it| !it.is_well());
    let code = match (unit.workload.current.as_str(), told) {
        _ if unit.is_lost() => AGENT_LOST,
        (_, Some(told)) => return told,
        ("error", _) => HOOK_FAILED,
        ("blocked" | "waiting" | "maintenance", _) if kubernetes_is_in_doubt => KUBERNETES_NOT_READY,
        ("blocked", _) => UNIT_BLOCKED,
        ("waiting" | "maintenance", _) => UNIT_WAITING,
        _ => UNKNOWN,
    };
    (code, Default::default())
}

fn describe(unit: &Unit) -> String {
    let state = if unit.is_lost() { "lost" } else { &unit.workload.current };
    match unit.workload.message.as_str() {
        _ if unit.is_lost() => "Its agent is not communicating with the controller.".to_owned(),
        "" => state.to_owned(),
        message => format!("{state}: {message}"),
    }
}

fn is_fault(unit: &Unit) -> bool {
    unit.is_lost() || matches!(unit.workload.current.as_str(), "error" | "blocked")
}

fn of_unit(cloud: &Cloud, stage: Stage, model: &Model, unit: &Unit) -> Problem {
    let (code, detail) = cause(cloud, stage, unit);
    let machine = model.machine(&unit.machine);
    let node = machine.map_or("", |machine| &machine.host);
    let problem = Problem::waiting(code, Thing::Unit, &unit.name, describe(unit))
        // A lost unit keeps the time of the status before.
        .dated(unit.workload.since.filter(|_| !unit.is_lost()))
        .detail(&detail)
        .with(placeholders::JUJU_MODEL, &model.name)
        .with(placeholders::JUJU_UNIT, &unit.name)
        .with(
            placeholders::PEER_APPLICATION,
            peer(model, unit).filter(|peer| model.has(peer)).unwrap_or_default(),
        );
    let problem =
        Problem { is_fault: is_fault(unit), machine_added: machine.and_then(|it| it.added), ..problem };
    match code {
        _ if model.slot == Slot::ControlPlaneModel => pods::with_pod(cloud, unit, problem),
        SERVICE_FAILED => {
            let service =
                format!("{}{detail}.service", crate::platforms::sunbeam::facts::systemd::HYPERVISOR_PREFIX);
            hosts::naming_service(cloud, problem, &service, node)
        }
        AGENT_LOST => problem.on_node(cloud, node).with(placeholders::JUJU_MACHINE, &unit.machine),
        _ => problem,
    }
}

/// Without Juju's own answer, `sunbeam cluster list` still gives the status of each node's units.
fn of_roles(cloud: &Cloud, stage: Stage) -> Vec<Problem> {
    let Some((role, application)) =
        ROLES.into_iter().find(|(_, it)| stage_of(Slot::MachineModel, it) == Some(stage))
    else {
        return Vec::new();
    };
    let problem = |member: &crate::platforms::sunbeam::facts::clusterd::Member| {
        let status = member.roles.get(role).filter(|status| !status.is_empty() && **status != "active")?;
        let unit =
            Unit { workload: Status { current: status.clone(), ..Status::default() }, ..Unit::default() };
        let message = format!("The workload status of its unit of {application} is {status}.");
        let problem =
            Problem::waiting(cause(cloud, stage, &unit).0, Thing::Member, short_name(&member.name), message);
        Some(Problem {
            is_fault: is_fault(&unit),
            ..problem.with(placeholders::JUJU_MODEL, "admin/openstack-machines")
        })
    };
    cloud.members().unwrap_or_default().iter().filter_map(problem).collect()
}

pub fn remarks(cloud: &Cloud, out: &mut Draft) {
    for (model, unit) in all(cloud).filter(|(_, unit)| !is_active(unit) && !unit.workload.current.is_empty())
    {
        let is_aside = stage_of(model.slot, unit.application()).is_none();
        if let Some(reason) = excuse(cloud, model, unit).or(is_aside.then_some("no stage waits for it")) {
            out.observations
                .symptom(Thing::Unit.object(&unit.name), format!("{} ({reason})", describe(unit)));
        }
    }
}
