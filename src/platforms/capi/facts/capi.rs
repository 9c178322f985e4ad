//! Cluster API's own kinds, in `v1beta1` and `v1beta2`.

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::cluster_part;
use crate::core::facts::object::{Pairs, Tags};
use crate::core::facts::wire::{self, Reference, Selector, Wire};
use crate::core::facts::{Body, Condition, Conditions, Kind, Object, Str};
use crate::platforms::capi::kinds;

const CONTROL_PLANE_LABEL: &str = "cluster.x-k8s.io/control-plane";
const DEPLOYMENT_LABEL: &str = "cluster.x-k8s.io/deployment-name";

/// A reference to an object of a provider, which may be one that stagewatch does not read.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub kind: Option<Kind>,
    pub name: Str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    pub tags: Tags,
    pub infrastructure: Option<Link>,
    pub control_plane: Option<Link>,
    pub infrastructure_ready: bool,
    pub initialized: bool,
    pub version: Str,
    pub endpoint_host: Str,
    pub pod_ranges: Vec<Str>,
    pub service_ranges: Vec<Str>,
    /// The Cluster's own totals (`v1beta2`), which also cover machine pools and other control planes.
    pub control_plane_total: Option<Total>,
    pub worker_total: Option<Total>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Total {
    pub desired_replicas: u32,
    pub ready_replicas: u32,
}

/// A KubeadmControlPlane, a MachineDeployment or a MachineSet.
#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    pub wanted: u32,
    pub existing: u32,
    pub ready: u32,
    pub up_to_date: Option<u32>,
    pub version: Str,
    pub running_version: Str,
    pub initialized: bool,
    pub remediated: bool,
    /// The name of its infrastructure template.
    pub template: Str,
    /// For a MachineSet, its MachineDeployment.
    pub deployment: Option<Str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub control_plane: bool,
    pub deployment: Option<Str>,
    pub infrastructure: Option<Link>,
    pub has_server: bool,
    pub node: Option<Str>,
    pub phase_since: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HealthCheck {
    selector: Pairs,
}

impl HealthCheck {
    /// Only the two labels that tell pools apart are compared; a selector on any other is taken to match.
    pub fn covers(&self, machine: &Machine) -> bool {
        let plane = self.selector.get(CONTROL_PLANE_LABEL).is_none() || machine.control_plane;
        let pool = self.selector.get(DEPLOYMENT_LABEL);
        plane && (pool.is_none() || pool == machine.deployment.as_deref())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    paused: bool,
    cluster_name: Option<Str>,
    infrastructure_ref: Option<Reference>,
    control_plane_ref: Option<Reference>,
    control_plane_endpoint: Endpoint,
    cluster_network: Ranges,
    topology: Versioned,
    replicas: Option<u32>,
    version: Str,
    template: Template,
    machine_template: Template,
    selector: Selector,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Endpoint {
    pub host: Str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Ranges {
    pods: Blocks,
    services: Blocks,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Blocks {
    cidr_blocks: Vec<Str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Versioned {
    version: Str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Template {
    spec: TemplateSpec,
    /// Where a `v1beta1` control plane has it.
    #[serde(rename = "infrastructureRef")]
    infrastructure_ref: Option<Reference>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TemplateSpec {
    version: Str,
    infrastructure_ref: Option<Reference>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    conditions: Vec<Condition>,
    v1beta2: NewStatus,
    initialization: Initialization,
    infrastructure_ready: bool,
    initialized: bool,
    control_plane: Option<Total>,
    workers: Option<Total>,
    replicas: u32,
    ready_replicas: u32,
    updated_replicas: Option<u32>,
    up_to_date_replicas: Option<u32>,
    version: Str,
    last_remediation: Option<IgnoredAny>,
    node_ref: Option<Reference>,
    last_updated: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct NewStatus {
    conditions: Vec<Condition>,
    control_plane: Option<Total>,
    workers: Option<Total>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Initialization {
    infrastructure_provisioned: bool,
    control_plane_initialized: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    #[serde(default)]
    api_version: Str,
    metadata: wire::Meta,
    #[serde(default)]
    spec: Spec,
    #[serde(default)]
    status: Status,
}

impl Document {
    fn conditions(&mut self) -> Conditions {
        let top = std::mem::take(&mut self.status.conditions);
        if self.api_version.ends_with("/v1beta2") {
            Conditions::new(top)
        } else if self.status.v1beta2.conditions.is_empty() {
            Conditions::old(top)
        } else {
            Conditions::new(std::mem::take(&mut self.status.v1beta2.conditions))
        }
    }

    fn into_object(mut self, kind: Kind, body: impl Body) -> Object {
        let conditions = self.conditions();
        let mut object = cluster_part(self.metadata, kind, conditions, body);
        object.paused |= self.spec.paused;
        object.member_of = self.spec.cluster_name.or(object.member_of);
        object
    }
}

fn link(reference: Option<Reference>) -> Option<Link> {
    let reference = reference.filter(|reference| !reference.name.is_empty())?;
    Some(Link { kind: Kind::named(&reference.kind), name: reference.name })
}

pub fn cluster(json: &[u8]) -> Result<Object, String> {
    let mut doc: Document = wire::read(json)?;
    let (spec, status) = (&mut doc.spec, &doc.status);
    let mut conditions = status.conditions.iter().chain(&status.v1beta2.conditions);
    let body = Cluster {
        tags: doc.metadata.tags(),
        infrastructure: link(spec.infrastructure_ref.take()),
        control_plane: link(spec.control_plane_ref.take()),
        infrastructure_ready: status.infrastructure_ready || status.initialization.infrastructure_provisioned,
        initialized: status.initialization.control_plane_initialized
            || conditions.any(|condition| condition.name == "ControlPlaneInitialized" && condition.is_true()),
        version: spec.topology.version.clone(),
        endpoint_host: spec.control_plane_endpoint.host.clone(),
        pod_ranges: std::mem::take(&mut spec.cluster_network.pods.cidr_blocks),
        service_ranges: std::mem::take(&mut spec.cluster_network.services.cidr_blocks),
        control_plane_total: status.control_plane.or(status.v1beta2.control_plane),
        worker_total: status.workers.or(status.v1beta2.workers),
    };
    let object = doc.into_object(kinds::CLUSTER, body);
    Ok(Object { member_of: Some(object.key.name.clone()), ..object })
}

pub fn pool(kind: Kind, json: &[u8]) -> Result<Object, String> {
    let doc: Document = wire::read(json)?;
    let refusal = cloning_failure(json);
    let (spec, status) = (&doc.spec, &doc.status);
    let version = if spec.version.is_empty() { &spec.template.spec.version } else { &spec.version };
    let plane = &spec.machine_template;
    let references =
        [&spec.template.spec.infrastructure_ref, &plane.spec.infrastructure_ref, &plane.infrastructure_ref];
    let body = Pool {
        template: references.into_iter().flatten().next().map(|it| it.name.clone()).unwrap_or_default(),
        wanted: spec.replicas.unwrap_or(1),
        existing: status.replicas,
        ready: status.ready_replicas,
        up_to_date: status.up_to_date_replicas.or(status.updated_replicas),
        version: version.clone(),
        running_version: status.version.clone(),
        initialized: status.initialized || status.initialization.control_plane_initialized,
        remediated: status.last_remediation.is_some(),
        deployment: doc.metadata.labels.get(DEPLOYMENT_LABEL).cloned(),
    };
    let mut object = doc.into_object(kind, body);
    if let Some(refusal) =
        refusal.filter(|it| !object.conditions.old && object.conditions.get(&it.name).is_none())
    {
        object.conditions = Conditions::new(object.conditions.iter().cloned().chain([refusal]).collect());
    }
    Ok(object)
}

/// Only the old set says why a template was refused. That is rare, so the set is not parsed otherwise.
fn cloning_failure(json: &[u8]) -> Option<Condition> {
    const REASON: &str = "TemplateCloningFailed";
    memchr::memmem::find(json, REASON.as_bytes())?;
    let document: serde_json::Value = serde_json::from_slice(json).ok()?;
    let sets = ["/status/deprecated/v1beta1/conditions", "/status/conditions"];
    let old = sets.iter().find_map(|path| document.pointer(path)?.as_array())?;
    let mut conditions = old.iter().filter_map(|condition| Condition::deserialize(condition).ok());
    conditions.find(|condition| condition.name == "MachinesCreated" && condition.reason.ends_with(REASON))
}

pub fn machine(json: &[u8]) -> Result<Object, String> {
    let mut doc: Document = wire::read(json)?;
    let status = &mut doc.status;
    let body = Machine {
        control_plane: doc.metadata.labels.contains_key(CONTROL_PLANE_LABEL),
        deployment: doc.metadata.labels.get(DEPLOYMENT_LABEL).cloned(),
        infrastructure: link(doc.spec.infrastructure_ref.take()),
        has_server: status.infrastructure_ready || status.initialization.infrastructure_provisioned,
        node: status.node_ref.take().map(|node| node.name).filter(|name| !name.is_empty()),
        phase_since: status.last_updated,
    };
    Ok(doc.into_object(kinds::MACHINE, body))
}

pub fn health_check(json: &[u8]) -> Result<Object, String> {
    let Wire { metadata, spec, .. } = wire::read::<Wire<Spec, wire::Ignored>>(json)?;
    let body = HealthCheck { selector: wire::pairs(&spec.selector.match_labels) };
    let mut object = cluster_part(metadata, kinds::MACHINE_HEALTH_CHECK, Conditions::default(), body);
    object.member_of = spec.cluster_name.or(object.member_of);
    Ok(object)
}

impl Body for Cluster {
    fn tags(&self) -> Option<&Tags> {
        Some(&self.tags)
    }
}
impl Body for Pool {}
impl Body for Machine {}
impl Body for HealthCheck {}

impl Object {
    pub fn cluster(&self) -> Option<&Cluster> {
        self.body()
    }
    pub fn pool(&self) -> Option<&Pool> {
        self.body()
    }
    pub fn machine(&self) -> Option<&Machine> {
        self.body()
    }
    pub fn health_check(&self) -> Option<&HealthCheck> {
        self.body()
    }
}
