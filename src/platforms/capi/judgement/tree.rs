//! One Cluster with all its parts, looked up once for a judgement.

use jiff::Timestamp;

use super::machine::MachineTree;
use super::stages::ESSENTIAL_ADDONS;
use crate::core::facts::store::Coverage;
use crate::core::facts::{Body, Condition, Key, Kind, Object};
use crate::core::judgement::{Stage, View};
use crate::platforms::capi::facts::addon::Addon;
use crate::platforms::capi::facts::capo::Infrastructure;
use crate::platforms::capi::facts::cluster::{Cluster, Pool, ProviderRef};
use crate::platforms::capi::kinds;

/// The releases without which no node works. Names are matched whole, as `cni-calico-monitoring` is not essential.
/// An addon's `spec.bootstrap` does not help: it is set on nearly all of them.
const ESSENTIAL_RELEASES: &[&str] = &["cni-calico", "cni-cilium", "ccm-openstack", "cloud-config"];

/// The kinds that the verdict on any cluster rests on.
const OWN_KINDS: &[Kind] = &[
    kinds::CLUSTER,
    kinds::KUBEADM_CONTROL_PLANE,
    kinds::MACHINE_DEPLOYMENT,
    kinds::MACHINE,
    kinds::HELM_RELEASE,
    kinds::MANIFESTS,
];

/// The further kinds that the verdict on a cluster in OpenStack rests on.
const CAPO_KINDS: &[Kind] = &[kinds::OPENSTACK_CLUSTER, kinds::OPENSTACK_MACHINE, kinds::OPENSTACK_SERVER];

/// An object, and its body.
pub type Part<'a, T> = (&'a Object, &'a T);

/// `None` if the object's body is of another type.
pub fn with_body<T: Body>(object: &Object) -> Option<Part<'_, T>> {
    Some((object, object.body()?))
}

pub struct ClusterTree<'a> {
    pub object: &'a Object,
    pub cluster: &'a Cluster,
    pub(super) infrastructure: Option<Part<'a, Infrastructure>>,
    pub(super) control_plane: Option<Part<'a, Pool>>,
    pub(super) deployments: Vec<Part<'a, Pool>>,
    /// The control plane's Machines come first.
    pub(super) machines: Vec<MachineTree<'a>>,
    pub(super) addons: Vec<Part<'a, Addon>>,
    /// A line for each kind that could not be read, with the reason.
    pub(super) unreadable_kinds: Vec<String>,
}

impl<'a> ClusterTree<'a> {
    /// `None` if the object is not a Cluster.
    pub fn read(view: &View<'a>, object: &'a Object) -> Option<Self> {
        let cluster = object.body::<Cluster>()?;
        let Key { namespace, name, .. } = &object.key;
        let follow = |reference: &Option<ProviderRef>| {
            let reference = reference.as_ref()?;
            view.get(&Key::new(reference.kind?, namespace, &reference.name))
        };
        let members = |kind| view.members(kind, name, Some(namespace)).into_iter();

        let mut machines: Vec<_> =
            members(kinds::MACHINE).filter_map(|machine| MachineTree::read(view, machine)).collect();
        machines.sort_by_key(|machine| !machine.is_control_plane());
        let addons = members(kinds::HELM_RELEASE).chain(members(kinds::MANIFESTS));
        Some(Self {
            object,
            cluster,
            infrastructure: follow(&cluster.infrastructure).and_then(with_body),
            control_plane: follow(&cluster.control_plane).and_then(with_body),
            deployments: members(kinds::MACHINE_DEPLOYMENT).filter_map(with_body).collect(),
            machines,
            addons: addons.filter_map(with_body).collect(),
            unreadable_kinds: unreadable_kinds(view, cluster, namespace),
        })
    }

    pub fn name(&self) -> &'a str {
        &self.object.key.name
    }

    pub fn namespace(&self) -> &'a str {
        &self.object.key.namespace
    }

    /// The Kubernetes version that is asked for.
    pub fn version(&self) -> &'a str {
        match self.control_plane {
            Some((_, control_plane)) => &control_plane.version,
            None => &self.cluster.version,
        }
    }

    /// The objects of one kind that belong to this cluster.
    pub(super) fn members(&self, view: &View<'a>, kind: Kind) -> Vec<&'a Object> {
        view.members(kind, self.name(), Some(self.namespace()))
    }

    pub(super) fn is_on_openstack(&self) -> bool {
        self.cluster.is_on_openstack()
    }

    /// Whether the control plane has ever answered.
    pub(super) fn is_initialized(&self) -> bool {
        self.cluster.initialized || self.control_plane.is_some_and(|(_, pool)| pool.initialized)
    }

    pub(super) fn initialized_at(&self) -> Option<Timestamp> {
        self.object.conditions.true_since("ControlPlaneInitialized")
    }

    /// The failing probe of a control plane that once answered.
    pub(super) fn lost_connection(&self) -> Option<&'a Condition> {
        if !self.is_initialized() {
            return None;
        }
        self.object.conditions.when_false("RemoteConnectionProbe")
    }

    /// The control plane and the MachineDeployments, without those that are being deleted.
    pub(super) fn pools(&self) -> impl Iterator<Item = Part<'a, Pool>> {
        let all = self.control_plane.iter().chain(&self.deployments).copied();
        all.filter(|(object, _)| object.deleted.is_none())
    }

    /// The pools that have fewer ready Machines than they ask for.
    pub(super) fn short_pools(&self) -> impl Iterator<Item = Part<'a, Pool>> {
        self.pools().filter(|(_, pool)| pool.ready < pool.desired)
    }

    /// The pools that are replacing their Machines with those of a new spec.
    pub(super) fn rolling_pools(&self) -> impl Iterator<Item = Part<'a, Pool>> {
        self.pools().filter(|pool| is_rolling(*pool))
    }

    pub(super) fn machines_of(&self, pool: &'a Object) -> impl Iterator<Item = &MachineTree<'a>> {
        self.machines.iter().filter(|machine| machine.belongs_to(pool))
    }

    pub(super) fn control_plane_machines(&self) -> impl Iterator<Item = &MachineTree<'a>> {
        self.machines.iter().filter(|machine| machine.is_control_plane())
    }

    /// The Machines that a stage waits for.
    pub(super) fn awaited_machines(&self, stage: Option<Stage>) -> impl Iterator<Item = &MachineTree<'a>> {
        self.machines.iter().filter(move |machine| machine.is_awaited_in(stage))
    }

    /// The addons that one of the two addon stages waits for.
    pub(super) fn awaited_addons(&self, stage: Stage) -> impl Iterator<Item = Part<'a, Addon>> {
        self.addons.iter().copied().filter(move |(_, addon)| {
            let belongs_to_stage =
                stage != ESSENTIAL_ADDONS || ESSENTIAL_RELEASES.contains(&addon.release.as_str());
            belongs_to_stage && !addon.is_deployed()
        })
    }
}

/// Also tells the view which kinds the verdict rests on, so that the verdict stands while any of them is stale.
fn unreadable_kinds(view: &View, cluster: &Cluster, namespace: &str) -> Vec<String> {
    let provider_kinds = if cluster.is_on_openstack() { CAPO_KINDS } else { &[] };
    let mut lines = Vec::new();
    for kind in OWN_KINDS.iter().chain(provider_kinds) {
        if let Coverage::Unreadable(reason) = view.rely_on(*kind, namespace) {
            lines.push(format!("{} objects: {reason}", kind.name()));
        }
    }
    lines
}

fn is_rolling((object, pool): Part<Pool>) -> bool {
    let conditions = &object.conditions;
    let has_outdated_machines = conditions.old && pool.up_to_date.is_some_and(|count| count < pool.existing);
    let runs_another_version = object.key.kind == kinds::KUBEADM_CONTROL_PLANE
        && !pool.version.is_empty()
        && !pool.running_version.is_empty()
        && pool.version != pool.running_version;
    conditions.when_true("RollingOut").is_some()
        || conditions.when_false("MachinesSpecUpToDate").is_some()
        || has_outdated_machines
        || runs_another_version
}
