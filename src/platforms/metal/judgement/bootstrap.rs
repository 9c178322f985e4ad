//! The services of the bootstrap machine. One that fails outranks the timeouts that it causes on every host.

use std::cmp::Reverse;

use super::cluster::Cluster;
use crate::core::facts::Object;
use crate::core::judgement::{Finding, View};
use crate::platforms::metal::codes::{
    BOOTSTRAP_SERVICE_FAILED, DISK_FULL, IMAGE_DOWNLOAD_FAILED, RELEASE_IMAGE_PULL_FAILED,
};
use crate::platforms::metal::facts::journal::{Problem, Trouble, Unit};
use crate::platforms::metal::{kinds, placeholders};

const BOOTKUBE: &str = "bootkube";
/// These matter only until the API is up. `bootkube` also restarts for as long as control plane hosts are missing.
const BEFORE_API: &[&str] = &[BOOTKUBE, "release-image", "node-image-pull"];

type Failing<'a> = (&'a Object, &'a Unit, &'a Problem);

/// The deepest first.
pub fn findings(cluster: &Cluster) -> Vec<Finding> {
    if cluster.control_plane_done() {
        return Vec::new();
    }
    let mut failing: Vec<Failing> = cluster
        .units
        .iter()
        .filter_map(|(object, unit)| Some((*object, *unit, unit.problem.as_ref()?)))
        .collect();
    failing.retain(|(_, unit, problem)| matters(cluster, unit, problem) && !is_over(cluster, unit, problem));
    // A script that restarts for another reason also passes through its wait for the image.
    if failing.iter().any(|(_, unit, problem)| problem.trouble == Trouble::Crashing && unit.name == "ironic")
    {
        failing.retain(|(_, _, problem)| problem.trouble != Trouble::ImageAwaited);
    }
    failing.sort_by_key(|(_, unit, problem)| {
        (problem.trouble, unit.name == BOOTKUBE, Reverse(problem.lines.len()))
    });
    failing.into_iter().map(|failing| finding(cluster, failing)).collect()
}

fn matters(cluster: &Cluster, unit: &Unit, problem: &Problem) -> bool {
    match &*unit.name {
        _ if problem.trouble == Trouble::DiskFull => true,
        BOOTKUBE if problem.trouble == Trouble::Crashing => {
            !cluster.api_up() && cluster.log.is_none_or(|log| log.waits_for_api)
        }
        name if BEFORE_API.contains(&name) => !cluster.api_up(),
        // It waits for the hosts. Ironic and its helpers are stopped on purpose once they are deployed.
        "master-bmh-update" => false,
        _ => !cluster.hosts_deployed(),
    }
}

/// A quiet service logs nothing once it runs, so the other logs show how long it has. The journal of all units
/// does not say whose start or success a line is about, so a unit's own journal overrules it.
fn is_over(cluster: &Cluster, unit: &Unit, problem: &Problem) -> bool {
    let units = || cluster.units.iter().map(|(_, other)| other);
    let has_lasted = problem.over_at.is_some_and(|at| units().any(|other| other.ended > Some(at)));
    let has_own_journal =
        |other: &&Unit| other.name == unit.name && !other.among_others && other.ended.is_some();
    has_lasted || unit.among_others && units().any(has_own_journal)
}

fn finding(cluster: &Cluster, (object, unit, problem): Failing) -> Finding {
    let mut lines = problem.lines.clone();
    let blamed = problem.lines.iter().find_map(|line| line.split_once("Unexpected service status for "));
    let blamed = blamed.map(|(_, name)| name.trim());
    // In the journal of all units, the words of `ironic-dnsmasq` stand under its program's name.
    let program = unit.name.strip_prefix("ironic-").filter(|_| unit.among_others);
    if let Some(name) = blamed.or(program) {
        let mut logs = cluster.units.iter().filter(|(_, other)| other.name == name);
        lines.extend(
            logs.find_map(|(_, other)| other.last_error.as_ref()).map(|said| format!("{name}: {said}")),
        );
    }
    let code = match problem.trouble {
        Trouble::DiskFull => DISK_FULL,
        Trouble::PullFailed => RELEASE_IMAGE_PULL_FAILED,
        Trouble::DownloadFailed | Trouble::ImageAwaited => IMAGE_DOWNLOAD_FAILED,
        Trouble::Crashing => BOOTSTRAP_SERVICE_FAILED,
    };
    let culprit = blamed.unwrap_or(&unit.name);
    let finding = Finding::new(code, &object.key, lines.join(" | ")).detail(culprit).since(problem.since);
    finding.with(placeholders::BOOTSTRAP_UNIT, culprit)
}

/// For a host that never calls back while the bootstrap machine is still the one that it would call.
pub fn behind_silent_hosts(view: &View) -> Vec<Finding> {
    if view.all(kinds::BOOTSTRAP_UNIT).is_empty() {
        return Vec::new();
    }
    findings(&Cluster::read(view))
}
