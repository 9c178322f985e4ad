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

use super::cloud::{self, Need, Place};
use super::controllers::{CONTROLLER_DOWN, CRD_MISSING};
use super::{Assessment, Credential, DELETION, Platform, TOLD_BY_TEXT, View};
use crate::causes::UNKNOWN;
use crate::facts::caas::job::Action;
use crate::facts::caas::{self, Cluster};
use crate::facts::store::Coverage;
use crate::facts::{Kind, Object};
use crate::report::{Identity, Metric, Observation, Sample};
use attempt::Attempt;
pub use operator::OPERATOR;
use stages::Stage;

const LEASE_FAILED: &str = "lease_failed";
const JOB_NOT_SCHEDULED: &str = "job_not_scheduled";
const POD_UNSCHEDULABLE: &str = "pod_unschedulable";
const IMAGE_PULL_FAILED: &str = "image_pull_failed";
const SECRET_MISSING: &str = "secret_missing";
const CLONE_FAILED: &str = "clone_failed";
const DEPENDENCIES_FAILED: &str = "dependencies_failed";
const JOB_TIMED_OUT: &str = "job_timed_out";
const HOST_UNREACHABLE: &str = "host_unreachable";
const DELETION_BLOCKED: &str = "deletion_blocked";
const TASK_FAILED: &str = "ansible_task_failed";

const PHASES: &[&str] = &["Creating", "Configuring", "Upgrading", "Ready", "Failed", "Deleting"];
/// The entry of `clouds.yaml` that every Job uses.
const CLOUD: &str = "openstack";

pub const PLATFORM: Platform = Platform {
    name: caas::PLATFORM,
    title: "Azimuth CaaS",
    ignore: "The operator logs its polling at ERROR, and the reason in status.error may be a failure that Ansible ignored or rescued.",
    root: Kind::CaasCluster,
    stages: &[
        (Stage::Scheduled.name(), 5),
        (Stage::Init.name(), 5),
        (Stage::Ansible.name(), 15),
        (DELETION, 20),
    ],
    precedence: &[
        CRD_MISSING,
        CONTROLLER_DOWN,
        LEASE_FAILED,
        JOB_NOT_SCHEDULED,
        POD_UNSCHEDULABLE,
        IMAGE_PULL_FAILED,
        SECRET_MISSING,
        CLONE_FAILED,
        DEPENDENCIES_FAILED,
        JOB_TIMED_OUT,
        TOLD_BY_TEXT,
        DELETION_BLOCKED,
        TASK_FAILED,
        UNKNOWN,
    ],
    assess,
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
        let mut jobs = view.members(Kind::Job, &object.key.name, Some(&object.key.namespace));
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
    fn has_all(&self, kind: Kind, out: &mut Assessment) -> bool {
        let what = format!("its {}s", kind.name());
        out.missing.push(match self.view.rely_on(kind, &self.object.key.namespace) {
            Coverage::Complete | Coverage::NotInstalled => return true,
            Coverage::Unreadable(why) => format!("{what}: {why}"),
            _ => what,
        });
        false
    }

    fn place(&self, out: &mut Assessment, is_busy: bool) -> Option<Place<'a>> {
        let namespace = &self.object.key.namespace;
        let credential = is_busy.then(|| Credential {
            namespace: namespace.clone(),
            secret: self.cluster.secret.clone(),
            cloud: CLOUD.into(),
            region: "".into(),
        });
        Place::of_namespace(self.view, namespace, credential, out)
    }
}

fn assess(view: &View, object: &Object) -> Option<Assessment> {
    let appliance = Appliance::new(view, object)?;
    let (cluster, key) = (appliance.cluster, &object.key);
    view.rely_on(Kind::CaasCluster, &key.namespace);
    let mut out = Assessment { tags: cluster.tags.clone(), ..Assessment::default() };
    out.set("resource_name", &key.name);
    out.set("resource_namespace", &key.namespace);
    out.set("secret", &cluster.secret);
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
        cloud::assess(view, place.as_ref(), Need::default(), &mut out);
    }
    let project_id = place.map(|place| place.project_id).unwrap_or_default();
    out.set("project_id", &project_id);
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
    out.samples.push(Sample::new(Metric::CaasPhase, [phase, super::word(&cluster.type_name)], 1));
    lead_from_the_cluster(&appliance, &mut out);
    strike_private_values(cluster, &mut out);
    Some(out)
}

fn lead_from_the_cluster(appliance: &Appliance, out: &mut Assessment) {
    let message = if appliance.is_in("") { "no phase yet" } else { &appliance.cluster.phase };
    let top = Observation { object: appliance.object.key.to_string(), message: message.to_owned() };
    for evidence in out.findings.iter_mut().map(|finding| &mut finding.evidence) {
        // Remembered evidence has its chain already.
        if evidence.object != top.object && evidence.chain.first().is_none_or(|it| it.object != top.object) {
            evidence.chain.insert(0, top.clone());
        }
    }
}

fn strike_private_values(cluster: &Cluster, out: &mut Assessment) {
    let evidence = out.findings.iter_mut().map(|finding| &mut finding.evidence);
    // The operator's fault is shared by name, and quotes nothing of one Cluster.
    let texts =
        evidence.filter(|it| it.code != CONTROLLER_DOWN).flat_map(|it| [&mut it.message, &mut it.detail]);
    let symptoms = out.symptoms.iter_mut().map(|symptom| &mut symptom.message);
    texts.chain(symptoms).chain([&mut out.activity]).for_each(|text| cluster.private.strike_from(text));
}
