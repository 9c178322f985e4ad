//! One Cluster with all its parts, looked up once for a judgement.

use jiff::Timestamp;

use super::{ESSENTIAL_ADDONS, FIRST_CONTROL_PLANE, NETWORK, REMAINING_ADDONS};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Condition, Key, Kind, Object};
use crate::core::judgement::{Finding, Stage, View};
use crate::core::report::Observation;
use crate::platforms::capi::facts::addon::Addon;
use crate::platforms::capi::facts::capi::{Cluster, Link, Machine, Pool};
use crate::platforms::capi::facts::capo::{Infrastructure, Server};
use crate::platforms::capi::{kinds, placeholders};

/// Whole names: `cni-calico-monitoring` is not essential. `spec.bootstrap` is set on nearly every addon.
const ESSENTIAL_RELEASES: &[&str] = &["cni-calico", "cni-cilium", "ccm-openstack", "cloud-config"];

const OWN_KINDS: &[Kind] = &[
    kinds::CLUSTER,
    kinds::KUBEADM_CONTROL_PLANE,
    kinds::MACHINE_DEPLOYMENT,
    kinds::MACHINE,
    kinds::HELM_RELEASE,
    kinds::MANIFESTS,
];
const OPENSTACK_KINDS: &[Kind] =
    &[kinds::OPENSTACK_CLUSTER, kinds::OPENSTACK_MACHINE, kinds::OPENSTACK_SERVER];

/// An object, and its body.
pub type Part<'a, Body> = (&'a Object, &'a Body);

pub struct Tree<'a> {
    pub object: &'a Object,
    pub cluster: &'a Cluster,
    pub infrastructure: Option<Part<'a, Infrastructure>>,
    pub control_plane: Option<Part<'a, Pool>>,
    pub deployments: Vec<Part<'a, Pool>>,
    /// Those of the control plane first.
    pub members: Vec<Member<'a>>,
    pub addons: Vec<Part<'a, Addon>>,
    /// The kinds that could not be read, and why.
    pub unreadable: Vec<String>,
}

/// A Machine with what stands below it.
pub struct Member<'a> {
    pub object: &'a Object,
    pub machine: &'a Machine,
    /// Its OpenStackMachine, then its OpenStackServer, as far as they exist.
    pub below: Vec<Part<'a, Server>>,
}

impl<'a> Tree<'a> {
    pub fn read(view: &View<'a>, object: &'a Object) -> Option<Self> {
        let cluster = object.cluster()?;
        let Key { namespace, name, .. } = &object.key;
        let linked = |link: &Option<Link>| {
            let link = link.as_ref()?;
            view.get(&Key::new(link.kind?, namespace, &link.name))
        };
        let all = |kind| view.members(kind, name, Some(namespace)).into_iter();
        let member = |object: &'a Object| {
            let machine = object.machine()?;
            let link =
                machine.infrastructure.as_ref().filter(|link| link.kind == Some(kinds::OPENSTACK_MACHINE));
            let keys = link.into_iter().flat_map(|link| {
                [kinds::OPENSTACK_MACHINE, kinds::OPENSTACK_SERVER]
                    .map(|kind| Key::new(kind, namespace, &link.name))
            });
            let below = keys.filter_map(|key| view.get(&key)).filter_map(|it| Some((it, it.server()?)));
            Some(Member { object, machine, below: below.collect() })
        };
        let mut tree = Self {
            object,
            cluster,
            infrastructure: linked(&cluster.infrastructure).and_then(|it| Some((it, it.infrastructure()?))),
            control_plane: linked(&cluster.control_plane).and_then(|it| Some((it, it.pool()?))),
            deployments: all(kinds::MACHINE_DEPLOYMENT).filter_map(|it| Some((it, it.pool()?))).collect(),
            members: all(kinds::MACHINE).filter_map(member).collect(),
            addons: all(kinds::HELM_RELEASE)
                .chain(all(kinds::MANIFESTS))
                .filter_map(|it| Some((it, it.addon()?)))
                .collect(),
            unreadable: Vec::new(),
        };
        tree.members.sort_by_key(|member| !member.machine.control_plane);
        for kind in OWN_KINDS.iter().chain(if tree.on_openstack() { OPENSTACK_KINDS } else { &[] }) {
            if let Coverage::Unreadable(why) = view.rely_on(*kind, namespace) {
                tree.unreadable.push(format!("{} objects: {why}", kind.name()));
            }
        }
        Some(tree)
    }

    pub fn on_openstack(&self) -> bool {
        self.cluster.infrastructure.as_ref().is_some_and(|link| link.kind == Some(kinds::OPENSTACK_CLUSTER))
    }

    pub fn version(&self) -> &str {
        self.control_plane.map_or(&self.cluster.version, |(_, pool)| &pool.version)
    }

    pub fn is_initialized(&self) -> bool {
        self.cluster.initialized || self.control_plane.is_some_and(|(_, pool)| pool.initialized)
    }

    pub fn initialized_at(&self) -> Option<Timestamp> {
        self.object.conditions.true_since("ControlPlaneInitialized")
    }

    /// The failing probe of a control plane that once answered.
    pub fn lost_connection(&self) -> Option<&'a Condition> {
        self.object.conditions.when_false("RemoteConnectionProbe").filter(|_| self.is_initialized())
    }

    /// The control plane and the deployments that are to stay.
    pub fn pools(&self) -> impl Iterator<Item = Part<'a, Pool>> {
        self.control_plane.iter().chain(&self.deployments).copied().filter(|(it, _)| it.deleted.is_none())
    }

    pub fn short_pools(&self) -> impl Iterator<Item = Part<'a, Pool>> {
        self.pools().filter(|(_, pool)| pool.ready < pool.wanted)
    }

    pub fn members_of(&self, pool: &'a Object) -> impl Iterator<Item = &Member<'a>> {
        self.members.iter().filter(|member| member.belongs_to(pool))
    }

    /// The Machines that a stage waits for.
    pub fn members_of_stage(&self, stage: Option<Stage>) -> impl Iterator<Item = &Member<'a>> {
        self.members.iter().filter(move |member| member.is_awaited_in(stage))
    }

    /// The addons that an addon stage waits for.
    pub fn awaited_addons(&self, stage: Stage) -> impl Iterator<Item = Part<'a, Addon>> + use<'_, 'a> {
        let any = stage != ESSENTIAL_ADDONS;
        self.addons.iter().copied().filter(move |(_, addon)| {
            !addon.is_deployed() && (any || ESSENTIAL_RELEASES.contains(&addon.release.as_str()))
        })
    }

    pub fn below_cluster(&self, finding: Finding) -> Finding {
        chained(finding, [self.object])
    }

    /// Adds the way from the Cluster down to a finding about a Machine, and the names that its next steps need.
    pub fn place(&self, member: &Member<'a>, finding: Finding) -> Finding {
        let pool = self.pools().map(|(pool, _)| pool).find(|pool| member.belongs_to(pool));
        let way = [self.object]
            .into_iter()
            .chain(pool)
            .chain([member.object])
            .chain(member.below.iter().map(|it| it.0));
        chained(finding, way)
            .with(placeholders::MACHINE, &member.object.key.name)
            .with(placeholders::SERVER_ID, member.server_id())
    }
}

fn chained<'a>(mut finding: Finding, way: impl IntoIterator<Item = &'a Object>) -> Finding {
    let links = way.into_iter().map(|object| Observation {
        object: object.key.to_string(),
        message: summary(object)
            .map_or_else(String::new, |it| format!("{} is {}: {}", it.name, it.status.as_str(), it.reason)),
    });
    finding.evidence.chain = links.take_while(|link| link.object != finding.evidence.object).collect();
    finding
}

fn summary(object: &Object) -> Option<&Condition> {
    let abnormal = |name: &str| object.conditions.get(name).filter(|condition| condition.is_abnormal());
    let named = ["Deleting", "Ready", "Available", "RollingOut"].into_iter().find_map(abnormal);
    named.or_else(|| object.conditions.iter().find(|condition| condition.is_abnormal()))
}

/// What an object that is not ready says of itself.
pub fn complaint(object: &Object) -> Option<String> {
    summary(object).map(|it| format!("{} is {}: {}", it.name, it.status.as_str(), it.text()))
}

impl<'a> Member<'a> {
    pub fn belongs_to(&self, pool: &Object) -> bool {
        match pool.key.kind {
            kind if kind == kinds::KUBEADM_CONTROL_PLANE => self.machine.control_plane,
            _ => self.machine.deployment.as_ref() == Some(&pool.key.name),
        }
    }

    pub fn is_awaited_in(&self, stage: Option<Stage>) -> bool {
        match stage {
            None | Some(NETWORK | REMAINING_ADDONS) => false,
            Some(FIRST_CONTROL_PLANE | ESSENTIAL_ADDONS) => self.machine.control_plane,
            Some(_) => true,
        }
    }

    pub fn deepest(&self) -> &'a Object {
        self.below.last().filter(|_| !self.has_server()).map_or(self.object, |(object, _)| object)
    }

    pub fn has_server(&self) -> bool {
        self.machine.has_server
            || self.below.iter().any(|(_, server)| server.ready || server.state == "ACTIVE")
    }

    pub fn server_id(&self) -> &'a str {
        self.below.iter().map(|(_, server)| server.id.as_str()).find(|id| !id.is_empty()).unwrap_or_default()
    }

    pub fn node_condition(&self) -> Option<&'a Condition> {
        let conditions = &self.object.conditions;
        conditions.get("NodeReady").or_else(|| conditions.get("NodeHealthy"))
    }

    /// The old `NodeHealthy` is also False for a Ready node that is short of disk or memory.
    pub fn is_ready(&self) -> bool {
        let only_pressure = |it: &Condition| {
            it.name == "NodeHealthy"
                && it.message.contains("Pressure is True")
                && !it.message.contains("Ready is")
        };
        self.machine.node.is_some()
            && self.node_condition().is_some_and(|it| it.is_true() || only_pressure(it))
    }

    pub fn ready_since(&self) -> Option<Timestamp> {
        self.node_condition().filter(|condition| condition.is_true())?.since()
    }

    /// The condition that says that its server was deleted, and the object that has it. `ready` stays true.
    pub fn deleted_server(&self) -> Option<(&'a Object, &'a Condition)> {
        let objects = self.below.iter().rev().map(|(object, _)| *object).chain([self.object]);
        objects.filter(|_| self.object.deleted.is_none()).find_map(|object| {
            let gone = |it: &&Condition| {
                it.is_false() && matches!(&*it.reason, "InstanceNotFound" | "InstanceDeleted")
            };
            Some((object, object.conditions.iter().find(gone)?))
        })
    }
}
