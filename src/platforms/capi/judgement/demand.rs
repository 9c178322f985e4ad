//! What a cluster has yet to create in its cloud, and what the cloud has to say about it.

use super::FIRST_CONTROL_PLANE;
use super::tree::{Member, Part, Tree};
use crate::core::facts::Key;
use crate::core::judgement::{DELETION, Draft, View};
use crate::platforms::capi::facts::capi::Pool;
use crate::platforms::capi::{kinds, placeholders};
use crate::platforms::magnum::facts::Record;
use crate::platforms::openstack::facts::{ServerShape, Service};
use crate::platforms::openstack::judgement as cloud;
use crate::platforms::openstack::judgement::{CloudProject, Demand};
use crate::platforms::openstack::requests::Credential;

pub fn assess(view: &View, tree: &Tree, magnum: Option<&Record>, out: &mut Draft) {
    if !tree.on_openstack() {
        return;
    }
    let namespace = &tree.object.key.namespace;
    let credential = tree.infrastructure.filter(|(_, it)| !it.secret.is_empty()).map(|(_, it)| Credential {
        namespace: namespace.clone(),
        secret: it.secret.clone(),
        cloud: it.cloud_name.clone(),
        region: it.region.clone(),
    });
    let (place, observations) = match magnum.filter(|record| !record.project_id.is_empty()) {
        Some(record) => {
            let place = CloudProject::new(view, &record.project_id, Some(&record.cloud), "");
            CloudProject::or_by_credential(view, Some(place), credential)
        }
        None => CloudProject::of_namespace(view, namespace, credential),
    };
    out.observations.merge(observations);
    let place = place.as_ref();
    if let Some(place) = place {
        out.identity.project_id = place.id.clone();
    }
    let stage = out.current.map(|current| current.stage);
    if stage.is_none() && !out.degraded {
        if let Some(place) = place.filter(|place| place.has_quotas()) {
            out.observations.merge(cloud::check_upgrade_room(place, &spare(view, tree, place)));
        }
        return;
    }
    out.observations.set(placeholders::PROJECT_ID, place.map_or("", |place| &place.id));
    let findings = std::mem::take(&mut out.observations.findings);
    out.observations.merge(cloud::explain_servers(view, place, stage == Some(FIRST_CONTROL_PLANE), findings));
    let building = place.filter(|place| place.has_quotas() && stage != Some(DELETION));
    let demand = building.map(|place| remaining(view, tree, place)).unwrap_or_default();
    let findings = std::mem::take(&mut out.observations.findings);
    out.observations.merge(cloud::check_quotas(view, place, demand, findings));
}

fn shape<'a>(view: &View<'a>, (object, pool): Part<Pool>) -> Option<&'a ServerShape> {
    view.get(&Key::new(kinds::OPENSTACK_MACHINE_TEMPLATE, &object.key.namespace, &pool.template))?.shape()
}

fn remaining(view: &View, tree: &Tree, place: &CloudProject) -> Demand {
    let mut need = Demand::default();
    if !tree.cluster.infrastructure_ready {
        infrastructure(view, tree, place, &mut need);
    }
    for part @ (object, pool) in tree.pools() {
        // A server in ERROR is counted in the usage already, and its replacement takes its place.
        let staying = tree.members_of(object).filter(|member| member.object.deleted.is_none());
        let (placed, waiting): (Vec<_>, Vec<_>) =
            staying.partition(|it| it.has_server() || !it.server_id().is_empty());
        let count = |members: usize| u32::try_from(members).unwrap_or(u32::MAX);
        // A rolling upgrade has one Machine more than the pool asks for.
        let missing = pool.wanted.saturating_sub(count(placed.len())).max(count(waiting.len()));
        let with_volumes = count(waiting.iter().filter(|member| was_refused_by_nova(member)).count());
        let ports_made = waiting
            .iter()
            .flat_map(|member| member.below.iter().map(|(_, it)| i64::from(it.ports)).max())
            .sum::<i64>();
        let shape = shape(view, part);
        need.add_servers(view, place, shape, missing, missing - with_volumes);
        let ports = shape.map_or(1, |shape| i64::from(shape.ports)) * i64::from(missing);
        need.add(Service::Neutron, "port", Some((ports - ports_made).max(0)));
    }
    need
}

/// CAPO makes a server's volumes before it asks Nova, and does not record them.
fn was_refused_by_nova(member: &Member) -> bool {
    member
        .below
        .iter()
        .flat_map(|(object, _)| object.conditions.iter())
        .any(|it| it.message.contains("/servers]"))
}

fn infrastructure(view: &View, tree: &Tree, place: &CloudProject, need: &mut Demand) {
    let Some((_, infrastructure)) = tree.infrastructure else { return };
    let (plan, built) = (&infrastructure.plan, infrastructure.built);
    let balancer = u32::from(plan.listeners > 0);
    let parts = [
        (Service::Neutron, "network", built.network, plan.subnets.min(1)),
        (Service::Neutron, "subnet", built.subnet, plan.subnets),
        (Service::Neutron, "router", built.router, plan.router.into()),
        (Service::Neutron, "security_group", built.security_groups, plan.security_groups),
        (Service::Neutron, "security_group_rule", built.security_groups, plan.security_group_rules),
        (Service::Neutron, "floatingip", built.endpoint, plan.floating_ip.into()),
        (Service::Neutron, "port", built.load_balancer, balancer),
        (Service::Octavia, "load_balancer", built.load_balancer, balancer),
        (Service::Octavia, "listener", built.load_balancer, plan.listeners),
        (Service::Octavia, "pool", built.load_balancer, plan.listeners),
        (Service::Octavia, "health_monitor", built.load_balancer, plan.listeners),
    ];
    for (service, resource, _, amount) in parts.into_iter().filter(|(_, _, built, _)| !built) {
        need.add(service, resource, Some(amount.into()));
    }
    if let Some(bastion) = plan.bastion.as_ref().filter(|_| !infrastructure.has_bastion) {
        need.add_servers(view, place, Some(bastion), 1, 1);
        need.add(Service::Neutron, "port", Some(bastion.ports.into()));
        need.add(Service::Neutron, "floatingip", Some(1));
    }
}

/// The largest Machine that an upgrade or a repair would add.
fn spare(view: &View, tree: &Tree, place: &CloudProject) -> Demand {
    let mut largest = Demand::default();
    for part in tree.pools().filter(|(_, pool)| pool.wanted > 0) {
        let (mut need, shape) = (Demand::default(), shape(view, part));
        need.add_servers(view, place, shape, 1, 1);
        need.add(Service::Neutron, "port", shape.map(|shape| shape.ports.into()));
        largest.cover(need);
    }
    largest
}
