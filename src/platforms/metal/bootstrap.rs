//! The services of the bootstrap machine. One that fails outranks the timeouts that it causes on every host.

use super::SERVICE_FAILED;
use super::cluster::Cluster;
use crate::facts::metal::journal::{Trouble, Unit};
use crate::facts::{Kind, Object};
use crate::platforms::{Finding, View};

const BOOTKUBE: &str = "bootkube";
/// These matter only until the API is up. `bootkube` also restarts for as long as control plane hosts are missing.
const BEFORE_API: &[&str] = &[BOOTKUBE, "release-image", "node-image-pull"];

pub fn findings(view: &View, cluster: &Cluster) -> Vec<Finding> {
    let units: Vec<_> =
        view.all(Kind::BootstrapUnit).into_iter().filter_map(|it| Some((it, it.bootstrap_unit()?))).collect();
    let api_failed = !cluster.api_up() && cluster.log.is_none_or(|log| log.waits_for_api);
    let counts = |unit: &Unit, trouble: Trouble| match &*unit.name {
        _ if trouble == Trouble::DiskFull => true,
        BOOTKUBE if trouble == Trouble::Crashing => api_failed,
        name if BEFORE_API.contains(&name) => !cluster.api_up(),
        // It waits for the hosts. Ironic and its helpers are stopped on purpose once they are deployed.
        "master-bmh-update" => false,
        _ => !cluster.hosts_deployed(),
    };
    let mut failing: Vec<_> =
        units.iter().filter_map(|(object, unit)| Some((*object, *unit, unit.problem.as_ref()?))).collect();
    failing.retain(|(_, unit, problem)| counts(unit, problem.trouble));
    failing.sort_by_key(|(_, unit, problem)| {
        (problem.trouble, unit.name == BOOTKUBE, std::cmp::Reverse(problem.lines.len()))
    });
    let finding = |(object, unit, problem): (&Object, &Unit, &crate::facts::metal::journal::Problem)| {
        let mut lines = problem.lines.clone();
        let blamed = lines
            .iter()
            .find_map(|line| line.split_once("Unexpected service status for "))
            .map(|(_, name)| name.trim().to_owned());
        let culprit = blamed.as_deref().unwrap_or(&unit.name).to_owned();
        if let Some(name) = &blamed {
            let said = units
                .iter()
                .filter(|(_, other)| other.name == name)
                .find_map(|(_, other)| other.last_error.as_ref());
            lines.extend(said.map(|said| format!("{name}: {said}")));
        }
        let code = match problem.trouble {
            Trouble::DiskFull => "disk_full",
            Trouble::PullFailed => "release_image_pull_failed",
            Trouble::DownloadFailed | Trouble::ImageAwaited => "image_download_failed",
            Trouble::Crashing => SERVICE_FAILED,
        };
        let finding =
            Finding::new(code, &object.key, lines.join(" | ")).detail(&culprit).since(problem.since);
        finding.with("bootstrap_unit", &culprit)
    };
    // A script that restarts for another reason also passes through its wait for the image.
    let crashes = failing
        .iter()
        .any(|(_, unit, problem)| problem.trouble == Trouble::Crashing && unit.name == "ironic");
    failing
        .into_iter()
        .filter(|(_, _, problem)| problem.trouble != Trouble::ImageAwaited || !crashes)
        .map(finding)
        .collect()
}

/// For a host that never calls back while the bootstrap machine is still the one that it would call.
pub fn behind_silent_hosts(view: &View) -> Vec<Finding> {
    if view.all(Kind::BootstrapUnit).is_empty() {
        return Vec::new();
    }
    let cluster = Cluster::read(view);
    if cluster.control_plane_done() { Vec::new() } else { findings(view, &cluster) }
}
