//! Azimuth's Cluster-as-a-Service: operator, Job, pod, Ansible task, cloud.
//!
//! The operator's own account can be wrong in both directions, so a Job's conditions and its log are trusted over it.

mod account;
mod attempt;
mod deletion;
mod ending;
mod install;
mod operator;
mod stages;
mod waiting;

use std::time::Duration;

use super::codes::{
    ANSIBLE_TASK_FAILED, CLONE_FAILED, DEPENDENCIES_FAILED, IMAGE_PULL_FAILED, JOB_NOT_SCHEDULED,
    JOB_TIMED_OUT, LEASE_FAILED, POD_UNSCHEDULABLE, SECRET_MISSING,
};
use super::facts::Cluster;
use super::facts::job::Action;
use super::{facts as caas, kinds, metrics, placeholders};
use crate::core::causes::codes::{CONTROLLER_DOWN, CRD_MISSING, DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Kind, Object};
use crate::core::judgement::{Assessment, DELETION, Draft, Platform, Rank, Root, View};
use crate::core::report::{Identity, Observation, Sample};
use crate::platforms::openstack::judgement as cloud;
use crate::platforms::openstack::judgement::{CloudProject, Demand};
use crate::platforms::openstack::requests::Credential;
use attempt::Attempt;
use stages::JobStage;

const PHASES: &[&str] = &["Creating", "Configuring", "Upgrading", "Ready", "Failed", "Deleting"];
/// The entry of `clouds.yaml` that every Job uses.
const CLOUD: &str = "openstack";

pub const PLATFORM: Platform = Platform {
    name: caas::PLATFORM,
    title: "Azimuth CaaS",
    ignore: "The operator logs its polling at ERROR, and the reason in status.error may be a failure that Ansible ignored or rescued.",
    roots: &[
        Root::new(kinds::CAAS_CLUSTER, |view, object| assess(view, object).map(Assessment::from)),
        operator::ROOT,
    ],
    stages: &[
        (JobStage::Scheduled.name(), Duration::from_mins(5)),
        (JobStage::Init.name(), Duration::from_mins(5)),
        (JobStage::Ansible.name(), Duration::from_mins(15)),
        (DELETION, Duration::from_mins(20)),
    ],
    precedence: &[
        Rank::Cause(CRD_MISSING),
        Rank::Cause(CONTROLLER_DOWN),
        Rank::Cause(LEASE_FAILED),
        Rank::Cause(JOB_NOT_SCHEDULED),
        Rank::Cause(POD_UNSCHEDULABLE),
        Rank::Cause(IMAGE_PULL_FAILED),
        Rank::Cause(SECRET_MISSING),
        Rank::Cause(CLONE_FAILED),
        Rank::Cause(DEPENDENCIES_FAILED),
        Rank::Cause(JOB_TIMED_OUT),
        Rank::Unlisted,
        Rank::Cause(DELETION_BLOCKED),
        Rank::Cause(ANSIBLE_TASK_FAILED),
        Rank::Cause(UNKNOWN),
    ],
};

/// A Cluster with its Jobs.
struct Appliance<'a> {
    view: &'a View<'a>,
    object: &'a Object,
    cluster: &'a Cluster,
    /// Oldest first.
    jobs: Vec<&'a Object>,
}

impl<'a> Appliance<'a> {
    fn new(view: &'a View<'a>, object: &'a Object) -> Option<Self> {
        let mut jobs = view.members(kinds::JOB, &object.key.name, Some(&object.key.namespace));
        // Jobs have no owner, so those of an earlier Cluster with this name may still be there.
        jobs.retain(|job| job.created.is_none() || job.created >= object.created);
        jobs.sort_by_key(|job| (job.created, job.job().is_some_and(|it| it.active > 0)));
        Some(Self { view, object, cluster: object.caas_cluster()?, jobs })
    }

    /// Newest first.
    fn attempts(&self, removing: bool) -> impl Iterator<Item = Attempt<'a>> {
        let fits =
            move |job: &&&Object| job.job().is_some_and(|it| (it.action == Action::Remove) == removing);
        self.jobs.iter().rev().filter(fits).filter_map(|job| Attempt::new(self.view, job))
    }

    fn is_in(&self, phase: &str) -> bool {
        self.cluster.phase == phase
    }

    /// Whether all objects of the kind are known. If not, that is listed as missing evidence.
    fn has_all(&self, kind: Kind, out: &mut Draft) -> bool {
        let what = format!("its {}s", kind.name());
        out.observations.missing.push(match self.view.rely_on(kind, &self.object.key.namespace) {
            Coverage::Complete | Coverage::NotInstalled => return true,
            Coverage::Unreadable(why) => format!("{what}: {why}"),
            _ => what,
        });
        false
    }

    fn place(&self, out: &mut Draft, is_busy: bool) -> Option<CloudProject<'a>> {
        let namespace = &self.object.key.namespace;
        let credential = is_busy.then(|| Credential {
            namespace: namespace.clone(),
            secret: self.cluster.secret.clone(),
            cloud: CLOUD.into(),
            region: "".into(),
        });
        let (project, observations) = CloudProject::of_namespace(self.view, namespace, credential);
        out.observations.merge(observations);
        project
    }
}

fn assess(view: &View, object: &Object) -> Option<Draft> {
    let appliance = Appliance::new(view, object)?;
    let (cluster, key) = (appliance.cluster, &object.key);
    view.rely_on(kinds::CAAS_CLUSTER, &key.namespace);
    let mut out = Draft { tags: cluster.tags.clone(), ..Draft::default() };
    out.observations.set(placeholders::RESOURCE_NAME, &key.name);
    out.observations.set(placeholders::RESOURCE_NAMESPACE, &key.namespace);
    out.observations.set(placeholders::SECRET, &cluster.secret);
    operator::name_in_steps(view, &mut out);

    if object.deleted.is_some() {
        deletion::assess(&appliance, &mut out);
    } else {
        out.paused = object.paused;
        install::assess(&appliance, &mut out);
    }

    let is_busy = out.current.is_some() && !out.paused;
    let place = appliance.place(&mut out, is_busy);
    if is_busy {
        let findings = std::mem::take(&mut out.observations.findings);
        out.observations.merge(cloud::check_quotas(view, place.as_ref(), Demand::default(), findings));
    }
    let project_id = place.map(|place| place.id).unwrap_or_default();
    out.observations.set(placeholders::PROJECT_ID, &project_id);
    out.identity = Identity {
        platform: PLATFORM.name.into(),
        namespace: key.namespace.clone(),
        name: key.name.clone(),
        project_id,
        version: cluster.git_version.clone(),
        resource_name: key.name.clone(),
        ..Identity::default()
    };
    let phase = PHASES.iter().find(|phase| appliance.is_in(phase)).unwrap_or(&"Unknown");
    out.observations.samples.push(Sample::new(
        metrics::PHASE,
        [phase, crate::core::judgement::word(&cluster.type_name)],
        1,
    ));
    lead_from_the_cluster(&appliance, &mut out);
    strike_private_values(cluster, &mut out);
    Some(out)
}

fn lead_from_the_cluster(appliance: &Appliance, out: &mut Draft) {
    let message = if appliance.is_in("") { "no phase yet" } else { &appliance.cluster.phase };
    let top = Observation { object: appliance.object.key.to_string(), message: message.to_owned() };
    for evidence in out.observations.findings.iter_mut().map(|finding| &mut finding.evidence) {
        // Remembered evidence has its chain already.
        if evidence.object != top.object && evidence.chain.first().is_none_or(|it| it.object != top.object) {
            evidence.chain.insert(0, top.clone());
        }
    }
}

fn strike_private_values(cluster: &Cluster, out: &mut Draft) {
    let evidence = out.observations.findings.iter_mut().map(|finding| &mut finding.evidence);
    // The operator's fault is shared by name, and quotes nothing of one Cluster.
    let texts =
        evidence.filter(|it| it.code != CONTROLLER_DOWN).flat_map(|it| [&mut it.message, &mut it.detail]);
    let symptoms = out.observations.symptoms.iter_mut().map(|symptom| &mut symptom.message);
    texts
        .chain(symptoms)
        .chain([&mut out.observations.activity])
        .for_each(|text| cluster.private.strike_from(text));
}
