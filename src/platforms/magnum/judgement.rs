//! Magnum with either Cluster API driver. Once the Cluster exists, its objects are trusted over Magnum's status,
//! which stays `IN_PROGRESS` through most errors and `COMPLETE` through all later ones.

use std::time::Duration;

use jiff::Timestamp;

use super::codes::{CLUSTER_RESOURCE_MISSING, MAGNUM_STATUS_STALE};
use super::facts::Record;
use super::{kinds, placeholders};
use crate::core::causes::codes::{CONTROLLER_DOWN, UNKNOWN};
use crate::core::causes::{Code, ErrorSource};
use crate::core::facts::Object;
use crate::core::facts::store::Coverage;
use crate::core::judgement::{
    Assessment, Current, DELETION, Draft, Finding, Platform, Root, Stage, StageProgress, UPGRADE, View,
    controllers,
};
use crate::core::report::{Identity, Observation};
use crate::platforms::capi::judgement as capi;
use crate::platforms::openstack::judgement as cloud;
use crate::platforms::openstack::judgement::{CloudProject, Demand};

const CLUSTER_RESOURCE: Stage = Stage::new("cluster_resource");
/// Not a stage, but the wait for Magnum to notice that all are done.
const STATUS_UPDATE: Stage = Stage::new("status_update");
/// Where magnum-cluster-api keeps the Clusters of all projects.
const SHARED_NAMESPACE: &str = "magnum-system";

pub const PLATFORM: Platform = Platform {
    name: "magnum",
    title: "Magnum",
    ignore: "Magnum's own status and health, a crash-looping autoscaler and WaitingFor conditions do not show the cause.",
    roots: &[Root::new(kinds::MAGNUM_CLUSTER, |view, object| assess(view, object).map(Assessment::from))],
    stages: &[
        (CLUSTER_RESOURCE, Duration::from_mins(5)),
        capi::STAGES[0],
        capi::STAGES[1],
        capi::STAGES[2],
        capi::STAGES[3],
        capi::STAGES[4],
        capi::STAGES[5],
        capi::STAGES[6],
        (STATUS_UPDATE, Duration::from_mins(15)),
    ],
    precedence: capi::PLATFORM.precedence,
};

/// The project as magnum-capi-helm writes it in a namespace's name.
fn namespace_suffix(record: &Record) -> String {
    record
        .project_id
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .map(|char| char.to_ascii_lowercase())
        .collect()
}

/// Names repeat across namespaces, and a Cluster that a tenant made must not pass for Magnum's.
fn owns(record: &Record, cluster: &Object) -> bool {
    let (namespace, suffix) = (&cluster.key.namespace, namespace_suffix(record));
    let label = cluster.tags().and_then(|tags| tags.labels.get("cluster-uuid"));
    let in_place =
        namespace == SHARED_NAMESPACE || !suffix.is_empty() && namespace.ends_with(&format!("-{suffix}"));
    cluster.key.name == record.stack_id && in_place && label.is_none_or(|uuid| uuid == record.uuid)
}

/// Whether the Cluster is reported under a Magnum cluster's name.
pub fn claims(view: &View, cluster: &Object) -> bool {
    let records = view.members(kinds::MAGNUM_CLUSTER, &cluster.key.name, None);
    records
        .into_iter()
        .filter_map(Object::body::<Record>)
        .any(|record| !record.is_heat() && owns(record, cluster))
}

fn assess(view: &View, object: &Object) -> Option<Draft> {
    let record =
        object.body::<Record>().filter(|record| !record.is_heat() && record.status != "DELETE_COMPLETE")?;
    // Two configured clouds can be two accounts on one.
    let twins = view.members(kinds::MAGNUM_CLUSTER, object.member_of.as_deref()?, None);
    if twins.iter().find(|twin| twin.key.name == record.uuid)?.key != object.key {
        return None;
    }
    let cluster =
        view.members(kinds::CLUSTER, &record.stack_id, None).into_iter().find(|it| owns(record, it));
    let mut out = match cluster {
        Some(cluster) => with_cluster(view, object, record, cluster)?,
        None => without_cluster(view, object, record),
    };
    out.identity = Identity {
        platform: PLATFORM.name.into(),
        name: record.name.clone(),
        id: record.uuid.clone(),
        project_id: record.project_id.clone(),
        resource_name: record.stack_id.clone(),
        version: if cluster.is_some() { out.identity.version } else { record.version.clone() },
        namespace: out.identity.namespace,
    };
    out.observations.set(placeholders::MAGNUM_ID, &record.uuid);
    out.observations.set(placeholders::PROJECT_ID, &record.project_id);
    let top = Observation { object: title(record), message: record.status.to_string() };
    for evidence in out
        .observations
        .findings
        .iter_mut()
        .map(|finding| &mut finding.evidence)
        .filter(|it| it.object != top.object)
    {
        evidence.chain.insert(0, top.clone());
    }
    if *view.coverage(kinds::MAGNUM_CLUSTER, &record.cloud) == Coverage::Stale {
        out.observations.missing.push("Magnum's current status: its API cannot be read".to_owned());
    }
    Some(out)
}

fn title(record: &Record) -> String {
    format!("MagnumCluster/{}", record.name)
}

fn finding(code: Code, object: &Object, record: &Record, message: &str) -> Finding {
    let mut finding = Finding::new(code, &object.key, message);
    finding.evidence.object = title(record);
    finding
}

/// The driver talks to both OpenStack and Kubernetes, so a connection error in its words could be either's.
fn reason(view: &View, object: &Object, record: &Record) -> Option<Finding> {
    let (cause, detail) = view.catalogue.classify(&record.reason, ErrorSource::Cloud)?;
    let found = finding(cause.code, object, record, &record.reason).detail(&detail);
    match cause.code {
        CONTROLLER_DOWN => controllers::behind_webhook(view, found, Some(Timestamp::MAX)),
        _ => cause.definite.then_some(found),
    }
}

fn failure(view: &View, object: &Object, record: &Record) -> Option<Finding> {
    let unexplained = || match record.reason.as_str() {
        "" => {
            finding(UNKNOWN, object, record, &format!("Magnum says {}, and gives no reason.", record.status))
        }
        reason => finding(UNKNOWN, object, record, reason),
    };
    let mut found = record
        .status
        .ends_with("_FAILED")
        .then(|| reason(view, object, record).unwrap_or_else(unexplained))?;
    found.evidence.terminal = true;
    Some(found)
}

/// `updated_at` moves with any save, so it can only make a wait look shorter than it is.
fn enter(out: &mut Draft, stage: Stage, record: &Record) {
    out.stages.retain(|other| other.stage != UPGRADE);
    out.stages.push(StageProgress { stage, complete: Some(false), started: None, finished: None });
    out.current = Some(Current {
        stage,
        started: record.updated,
        progressed: None,
        after_last_stage: false,
        overdue: false,
    });
    (out.degraded, out.may_be_repair) = (false, false);
}

fn with_cluster(view: &View, object: &Object, record: &Record, cluster: &Object) -> Option<Draft> {
    let mut out = capi::assess_cluster(view, cluster, Some(record))?;
    let made = StageProgress {
        stage: CLUSTER_RESOURCE,
        complete: Some(true),
        started: record.created,
        finished: cluster.created,
    };
    let all_done =
        out.current.is_none() && !out.degraded && out.stages.iter().all(|stage| stage.complete == Some(true));
    out.stages.insert(0, made);

    if record.status.starts_with("DELETE_") && cluster.deleted.is_none() {
        enter(&mut out, DELETION, record);
        out.observations.findings = vec![
            finding(UNKNOWN, object, record, "Magnum is deleting it, but its Cluster is not being deleted.")
                .routine(),
        ];
    } else if all_done && record.status == "UPDATE_FAILED" {
        enter(&mut out, UPGRADE, record);
    } else if all_done && record.status.ends_with("_IN_PROGRESS") {
        // Live, the moment is seen. A saved update may have only just begun.
        let finished = out.stages.iter().filter_map(|stage| stage.finished).max();
        let saved =
            if record.status.starts_with("CREATE_") { finished } else { record.updated.max(finished) };
        out.current = Some(Current {
            stage: STATUS_UPDATE,
            started: saved.filter(|_| !view.settings.is_live()),
            progressed: None,
            after_last_stage: false,
            overdue: false,
        });
        out.afterwards = true;
        out.observations.findings.push(
            finding(
                MAGNUM_STATUS_STALE,
                object,
                record,
                &format!("Every stage is done, but Magnum still says {}.", record.status),
            )
            .routine(),
        );
    }
    out.observations.findings.extend(failure(view, object, record));
    Some(out)
}

/// What `status_reason` adds while the network is being built. It quotes the last Event, which may have expired.
pub fn quoted_error(view: &View, record: &Record) -> Option<Finding> {
    let object =
        view.members(kinds::MAGNUM_CLUSTER, &record.stack_id, Some(&record.cloud)).into_iter().next()?;
    reason(view, object, record).filter(|_| record.status == "CREATE_IN_PROGRESS")
}

fn without_cluster(view: &View, object: &Object, record: &Record) -> Draft {
    let mut out = Draft::default();
    // With no Cluster, Magnum's word is all there is.
    view.rely_on(kinds::MAGNUM_CLUSTER, &record.cloud);
    let namespaces = [SHARED_NAMESPACE.to_owned(), format!("magnum-{}", namespace_suffix(record))];
    let expected = &namespaces[usize::from(!record.stack_id.starts_with("kube-"))];
    let listed = *view.rely_on(kinds::CLUSTER, expected) == Coverage::Complete || record.stack_id.is_empty();
    let failure = failure(view, object, record);
    let known = (listed || failure.is_some()).then_some(false);
    let names = PLATFORM.stages.iter().map(|(name, _)| *name).take_while(|name| *name != UPGRADE);
    out.stages = names
        .map(|name| StageProgress { stage: name, complete: known, started: None, finished: None })
        .collect();
    if !listed {
        out.observations
            .missing
            .push(format!("the Clusters of the management cluster, in the namespace {expected}"));
    }
    if known.is_none() {
        return out;
    }
    if record.status.starts_with("DELETE_") {
        enter(&mut out, DELETION, record);
        out.observations.findings.extend(failure.is_none().then(|| {
            finding(
                MAGNUM_STATUS_STALE,
                object,
                record,
                "Its Cluster is gone, but Magnum is still deleting it.",
            )
            .routine()
        }));
    } else {
        out.current = Some(Current {
            stage: CLUSTER_RESOURCE,
            started: record.created,
            progressed: None,
            after_last_stage: false,
            overdue: false,
        });
        out.degraded = record.status.ends_with("_COMPLETE");
        out.observations
            .findings
            .extend(reason(view, object, record).filter(|_| failure.is_none() && !out.degraded));
        let message = match record.stack_id.as_str() {
            "" => "Magnum has not chosen a name for its Cluster.".to_owned(),
            name => format!("There is no Cluster named {name} in the namespace {expected}."),
        };
        // After a failure the Cluster is missing because of it.
        out.observations.findings.extend(
            failure.is_none().then(|| finding(CLUSTER_RESOURCE_MISSING, object, record, &message).routine()),
        );
    }
    out.observations.findings.extend(failure);
    let place = (!record.project_id.is_empty())
        .then(|| CloudProject::new(view, &record.project_id, Some(&record.cloud), ""));
    let findings = std::mem::take(&mut out.observations.findings);
    out.observations.merge(cloud::check_quotas(view, place.as_ref(), Demand::default(), findings));
    out
}
