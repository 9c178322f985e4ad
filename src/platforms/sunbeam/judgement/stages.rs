//! The five stages, each with all that keeps it from being done.

use super::cloud::Cloud;
use super::problem::Problem;
use super::{CLUSTER, CONTROL_PLANE, HYPERVISOR, KUBERNETES, STORAGE, hosts, pods, units};
use crate::core::judgement::Stage;
use crate::platforms::sunbeam::facts::Slot;
use crate::platforms::sunbeam::facts::juju::{self, Model};
use crate::platforms::sunbeam::placeholders;

pub struct StageCheck {
    pub name: Stage,
    /// Enough was read to call it done if it has no problem.
    seen: bool,
    pub problems: Vec<Problem>,
}

impl StageCheck {
    pub fn complete(&self) -> Option<bool> {
        if self.problems.is_empty() { self.seen.then_some(true) } else { Some(false) }
    }
}

pub fn all(cloud: &Cloud) -> Vec<StageCheck> {
    let is_whole = |model: Option<&Model>| model.is_some_and(|model| !model.partial);
    let juju = is_whole(cloud.machines());
    let stage = |name, seen: bool, others: Vec<Problem>| {
        let problems =
            others.into_iter().chain(units::problems(cloud, name)).chain(absent(cloud, name)).collect();
        StageCheck { name, seen: seen && units::unreadable(cloud, Some(name)).is_empty(), problems }
    };
    let has_storage = cloud.has_storage();
    let mut stages = vec![
        stage(CLUSTER, juju || cloud.members().is_some(), hosts::of_cluster(cloud)),
        stage(KUBERNETES, juju || cloud.kubernetes().is_some(), hosts::of_kubernetes(cloud)),
        stage(
            STORAGE,
            juju || has_storage == Some(false) || cloud.ceph().is_some(),
            hosts::of_storage(cloud),
        ),
        stage(CONTROL_PLANE, is_whole(cloud.control_plane()), pods::problems(cloud)),
        stage(HYPERVISOR, juju || cloud.is_region_controller(), hosts::of_hypervisor(cloud)),
    ];
    if cloud.has_yet_to_make(Slot::MachineModel) {
        stages[0]
            .problems
            .push(Problem::absence("openstack-machines", "Bootstrap has not made this model yet."));
    }
    stages
}

/// The applications that a stage must have, and has not.
fn absent(cloud: &Cloud, stage: Stage) -> Option<Problem> {
    if stage == CONTROL_PLANE && cloud.has_yet_to_make(Slot::ControlPlaneModel) {
        return Some(Problem::absence("openstack", "Bootstrap has not made this model yet."));
    }
    let model = if stage == CONTROL_PLANE { cloud.control_plane() } else { cloud.machines() };
    let model = model.filter(|model| !model.partial)?;
    let runs =
        |name: &str| model.has_units(name) || model.applications.get(name).is_some_and(|it| it.unreadable);
    let wanted: &[&str] = match stage {
        CLUSTER => &[juju::SUNBEAM_MACHINE],
        KUBERNETES if !runs("microk8s") => &["k8s"],
        STORAGE if cloud.has_storage() == Some(true) => &["microceph"],
        CONTROL_PLANE if cloud.is_region_controller() => &["keystone"],
        CONTROL_PLANE => &juju::CORE_SERVICES,
        // Bootstrap makes the application even where no node computes.
        HYPERVISOR if !model.has(juju::HYPERVISOR) && !cloud.is_region_controller() => &[juju::HYPERVISOR],
        _ => &[],
    };
    // A further region uses the keystone of the first.
    let is_borrowed = |name: &str| name == "keystone" && model.remote.iter().any(|remote| remote == name);
    let absent: Vec<_> = wanted.iter().copied().filter(|name| !runs(name) && !is_borrowed(name)).collect();
    let problem = || Problem::absence(&model.name, format!("It has no unit of {}.", absent.join(", ")));
    (!absent.is_empty()).then(|| problem().with(placeholders::JUJU_MODEL, &model.name))
}
