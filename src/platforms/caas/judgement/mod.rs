//! Judges a CaaS Cluster by walking down from the operator to the Job, its pod, the Ansible task and the cloud.
//!
//! The operator's status can be wrong in both directions, so a Job's conditions and its log are trusted over it.

mod appliance;
mod deletion;
mod errors;
mod evidence;
mod failure;
mod goal;
mod install;
mod job;
mod operator;
mod ready;
pub(super) mod stages;
mod start;
mod waiting;

use std::mem;
use std::time::Duration;

use super::codes::{
    ANSIBLE_TASK_FAILED, CLONE_FAILED, DEPENDENCIES_FAILED, IMAGE_PULL_FAILED, JOB_NOT_SCHEDULED,
    JOB_TIMED_OUT, LEASE_FAILED, POD_UNSCHEDULABLE, SECRET_MISSING,
};
use super::facts::{self, Cluster, phases};
use super::{kinds, metrics, placeholders};
use crate::core::causes::codes::{CONTROLLER_DOWN, CRD_MISSING, DELETION_BLOCKED, UNKNOWN};
use crate::core::facts::{Key, Object};
use crate::core::judgement::{
    Assessment, DELETION, Finding, Observations, Operation, Platform, Progress, RECONCILE, Rank, Root, View,
    word,
};
use crate::core::report::{Identity, Observation, Sample};
use crate::platforms::openstack::judgement::{CloudProject, Demand, check_quotas};
use crate::platforms::openstack::requests::Credential;
use appliance::Appliance;
use stages::{ANSIBLE, JOB_INIT, JOB_SCHEDULED};

/// The entry of `clouds.yaml` that every Job uses.
const CLOUD: &str = "openstack";

pub const PLATFORM: Platform = Platform {
    name: facts::PLATFORM,
    title: "Azimuth CaaS",
    ignore: "azimuth-caas-operator logs its polling at ERROR, and the reason in status.error may be a failure that Ansible ignored or rescued.",
    roots: &[Root::new(kinds::CAAS_CLUSTER, assess), operator::ROOT],
    stages: &[
        (JOB_SCHEDULED, Duration::from_mins(5)),
        (JOB_INIT, Duration::from_mins(5)),
        (ANSIBLE, Duration::from_mins(15)),
        (RECONCILE, Duration::from_mins(30)),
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

fn assess(view: &View, object: &Object) -> Option<Assessment> {
    let appliance = Appliance::new(view, object)?;
    let (cluster, key) = (appliance.cluster, &object.key);
    view.rely_on(kinds::CAAS_CLUSTER, &key.namespace);

    let (progress, mut observations) =
        if object.deleted.is_some() { deletion::assess(&appliance) } else { install::assess(&appliance) };

    let operation = if appliance.is_being_updated() { Some(Operation::Upgrade) } else { None };
    let progress = Progress { has_worked: appliance.has_worked(), operation, ..progress };

    let is_under_way = progress.stage().is_some_and(|stage| stage != RECONCILE) && !progress.paused;
    let credential = if is_under_way { Some(cloud_credential(&appliance)) } else { None };
    let (project, project_lookup) = CloudProject::of_namespace(view, &key.namespace, credential);
    observations.merge(project_lookup);
    if is_under_way {
        // What a playbook will create cannot be known, so only a quota that the cloud has refused is looked up.
        let findings = mem::take(&mut observations.findings);
        observations.merge(check_quotas(view, project.as_ref(), Demand::default(), findings));
    }

    let identity = Identity {
        project_id: project.map(|project| project.id).unwrap_or_default(),
        version: cluster.git_version.clone(),
        ..identity_of(key)
    };
    observations.merge(describe(&appliance, &identity.project_id));
    let retry = way_to_retry(&appliance, &observations.findings);
    observations.merge(retry);
    observations.merge(operator::placeholder_values(view));

    let findings = with_cluster_atop_chains(&appliance, observations.findings);
    let observations = without_private_values(cluster, Observations { findings, ..observations });
    Some(Assessment { identity, tags: cluster.tags.clone(), progress, observations })
}

fn identity_of(key: &Key) -> Identity {
    Identity {
        platform: PLATFORM.name.into(),
        namespace: key.namespace.clone(),
        name: key.name.clone(),
        resource_name: key.name.clone(),
        ..Identity::default()
    }
}

fn cloud_credential(appliance: &Appliance) -> Credential {
    Credential {
        namespace: appliance.key().namespace.clone(),
        secret: appliance.cluster.secret.clone(),
        cloud: CLOUD.into(),
        region: "".into(),
    }
}

/// The Cluster's names for the next steps, and the gauge of its phase.
fn describe(appliance: &Appliance, project_id: &str) -> Observations {
    let (cluster, key) = (appliance.cluster, appliance.key());
    let mut observations = Observations::default();
    observations.set(placeholders::RESOURCE_NAME, &key.name);
    observations.set(placeholders::RESOURCE_NAMESPACE, &key.namespace);
    observations.set(placeholders::MANAGED_BY, "Azimuth");
    observations.set(placeholders::SECRET, &cluster.secret);
    observations.set(placeholders::PROJECT_ID, project_id);

    let phase = phases::KNOWN.into_iter().find(|phase| appliance.is_in(phase)).unwrap_or("Unknown");
    observations.samples.push(Sample::new(metrics::PHASE, [phase, word(&cluster.type_name)], 1));
    observations
}

/// Chooses between the next steps that run a failed Job again. Azimuth offers Patch only once the operator has noticed
/// the failure, and a deletion needs none.
fn way_to_retry(appliance: &Appliance, findings: &[Finding]) -> Observations {
    let mut observations = Observations::default();
    if let Some(job) = appliance.blocking_job() {
        observations.set(placeholders::BLOCKING_JOB, &job.key().name);
    } else if findings.iter().any(|finding| finding.evidence.terminal) {
        observations.set(placeholders::FAILED_PLATFORM, &appliance.key().name);
    }
    observations
}

/// Starts the chain of each finding at the Cluster and its phase.
fn with_cluster_atop_chains(appliance: &Appliance, mut findings: Vec<Finding>) -> Vec<Finding> {
    let phase = if appliance.is_in(phases::NONE) { "no phase yet" } else { appliance.cluster.phase.as_str() };
    let top = Observation { object: appliance.key().to_string(), message: phase.to_owned() };
    for Finding { evidence, .. } in &mut findings {
        if evidence.object == top.object {
            // No step may have kubectl describe the Cluster, which would print its extra vars.
            evidence.values.remove(placeholders::OBJECT_REF);
        } else {
            evidence.chain.insert(0, top.clone());
        }
    }
    findings
}

/// Errors can quote the Cluster's variables, which may be secret.
fn without_private_values(cluster: &Cluster, mut observations: Observations) -> Observations {
    for Finding { evidence, .. } in &mut observations.findings {
        // A fault of the operator quotes nothing of one Cluster, and Clusters are grouped by its detail.
        if evidence.code != CONTROLLER_DOWN {
            cluster.private.strike_from(&mut evidence.message);
            cluster.private.strike_from(&mut evidence.detail);
        }
    }
    for observation in observations.symptoms.iter_mut().chain(&mut observations.earlier_errors) {
        cluster.private.strike_from(&mut observation.message);
    }
    cluster.private.strike_from(&mut observations.activity);
    observations
}

/// Marks a finding as one after which nothing will try again.
fn terminal(mut finding: Finding) -> Finding {
    finding.evidence.terminal = true;
    finding
}
