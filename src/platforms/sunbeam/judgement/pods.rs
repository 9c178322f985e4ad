//! What the pods of the control plane add to what Juju says of their units.

use super::cloud::Cloud;
use super::problem::{Problem, Thing};
use super::units;
use crate::platforms::sunbeam::codes::{IMAGE_PULL_FAILED, LOAD_BALANCER_UNAVAILABLE, POD_UNSCHEDULABLE};
use crate::platforms::sunbeam::facts::juju::Unit;
use crate::platforms::sunbeam::facts::pods::{Pod, Trouble, Warning};
use crate::platforms::sunbeam::placeholders;

fn application(pod: &Pod) -> &str {
    pod.name.rsplit_once('-').map_or(&pod.name, |(application, _)| application)
}

fn latest<'a>(cloud: &Cloud<'a>, fits: impl Fn(&Warning) -> bool) -> Option<&'a str> {
    cloud.warnings.iter().filter(|it| fits(it)).max_by_key(|it| it.last).map(|it| it.message.as_str())
}

/// A pod counts while its unit is not good, or where Juju cannot say.
pub fn problems(cloud: &Cloud) -> Vec<Problem> {
    let mut pods: Vec<_> = cloud.pods.iter().filter(|pod| pod.trouble.is_some()).collect();
    pods.sort_by_key(|pod| units::rank(application(pod)));
    let problem = |pod: &&Pod| {
        let problem = of_pod(cloud, pod)?.with(placeholders::POD_NAME, &pod.name);
        let Some(model) = cloud.control_plane() else {
            return (!units::waits_for_a_person(application(pod))).then_some(problem);
        };
        match model.units.iter().find(|unit| pod.name == unit.pod()) {
            Some(unit) if units::is_bad(cloud, model, unit) => {
                let said = format!("{}: {}", unit.workload.current, unit.workload.message);
                Some(problem.under(Thing::Unit.object(&unit.name), &said))
            }
            None if !model.has_units(application(pod)) && model.has(application(pod)) => Some(problem),
            _ => None,
        }
    };
    pods.into_iter().filter_map(problem).collect()
}

fn of_pod(cloud: &Cloud, pod: &Pod) -> Option<Problem> {
    match pod.trouble.as_ref()? {
        Trouble::Unschedulable(message) => {
            let claim = format!("-{}", pod.name);
            let event = latest(cloud, |it| it.kind == "PersistentVolumeClaim" && it.about.ends_with(&claim));
            Some(
                Problem::waiting(POD_UNSCHEDULABLE, Thing::Pod, &pod.name, message)
                    .quoting("Its claim", event),
            )
        }
        Trouble::Unpullable { container, message } => {
            let event = latest(cloud, |it| it.about == pod.name && it.message.starts_with("Failed to pull"));
            let problem = Problem::waiting(IMAGE_PULL_FAILED, Thing::Pod, &pod.name, message);
            Some(problem.detail(container).quoting("An Event", event))
        }
        Trouble::Crashing { .. } => None,
    }
}

/// The workload container to look at: the one that the charm names, that crashes, or that is the only one.
fn suspect<'a>(unit: &'a Unit, pod: Option<&'a Pod>) -> Option<&'a str> {
    let named = unit.workload.message.split_once("(container:").and_then(|(_, rest)| rest.split_once(')'));
    named.map(|(container, _)| container).or_else(|| match (&pod?.trouble, &pod?.workloads[..]) {
        (Some(Trouble::Crashing { container }), _) if container != "charm" => Some(container),
        (_, [only]) => Some(only),
        _ => None,
    })
}

/// Gives a unit's problem the names for its next steps, and what its pod and its logs say.
pub fn with_pod(cloud: &Cloud, unit: &Unit, mut problem: Problem) -> Problem {
    let name = unit.pod();
    let pod = cloud.pods.iter().copied().find(|pod| pod.name == name);
    let container = suspect(unit, pod);
    let is_service =
        |it: &Warning| it.kind == "Service" && it.about.trim_end_matches("-lb") == unit.application();
    let has_no_address =
        |said: &&str| cloud.classify(said).is_some_and(|(code, _)| code == LOAD_BALANCER_UNAVAILABLE);
    if let Some(said) = latest(cloud, is_service).filter(has_no_address).filter(|_| !unit.is_lost()) {
        problem.finding.evidence.code = LOAD_BALANCER_UNAVAILABLE;
        problem = problem.quoting("Its Service", Some(said));
    }
    if let Some(Trouble::Crashing { container }) = pod.and_then(|pod| pod.trouble.as_ref()) {
        problem = problem.quoting("Its pod", Some(&format!("container {container} is in CrashLoopBackOff")));
    }
    let choice = container.map_or_else(|| "--all-containers".to_owned(), |it| format!("--container={it}"));
    problem
        .quoting("The charm's log", cloud.log(&name, "charm"))
        .quoting("The workload's log", container.and_then(|container| cloud.log(&name, container)))
        .with(placeholders::POD_NAME, &name)
        .with(placeholders::WORKLOAD_CONTAINERS, &choice)
}
