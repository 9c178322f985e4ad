//! Which Cluster belongs to which Magnum cluster.

use crate::core::facts::Object;
use crate::core::judgement::View;
use crate::platforms::magnum::facts::Record;
use crate::platforms::magnum::kinds;

/// Where magnum-cluster-api keeps the Clusters of all projects. magnum-capi-helm has a namespace for each project.
const SHARED_NAMESPACE: &str = "magnum-system";

/// Whether the object is a Cluster that is reported under a Magnum cluster's name.
pub fn claims(view: &View, object: &Object) -> bool {
    if object.key.kind != kinds::CLUSTER {
        return false;
    }
    let namesakes = view.members(kinds::MAGNUM_CLUSTER, &object.key.name, None);
    namesakes
        .into_iter()
        .filter_map(Object::body::<Record>)
        .any(|record| !record.is_heat() && owns(record, object))
}

pub fn cluster_of<'a>(view: &View<'a>, record: &Record) -> Option<&'a Object> {
    view.members(kinds::CLUSTER, &record.stack_id, None).into_iter().find(|cluster| owns(record, cluster))
}

/// Two configured clouds can be two accounts on one, and then list the same Magnum cluster. Only one copy is judged.
pub fn is_first_copy(view: &View, object: &Object, record: &Record) -> bool {
    let Some(cluster_name) = &object.member_of else { return false };
    let namesakes = view.members(kinds::MAGNUM_CLUSTER, cluster_name, None);
    let first_copy = namesakes.into_iter().find(|other| other.key.name == record.uuid);
    first_copy.is_some_and(|first| first.key == object.key)
}

/// Where the driver would create the Cluster. Only magnum-cluster-api gives names that begin with `kube-`.
pub fn expected_namespace(record: &Record) -> String {
    if record.stack_id.starts_with("kube-") {
        SHARED_NAMESPACE.to_owned()
    } else {
        format!("magnum-{}", project_suffix(record))
    }
}

/// Names repeat across namespaces, and a Cluster that a tenant made must not pass for Magnum's.
fn owns(record: &Record, cluster: &Object) -> bool {
    let (namespace, suffix) = (&cluster.key.namespace, project_suffix(record));
    let is_in_drivers_namespace =
        namespace == SHARED_NAMESPACE || (!suffix.is_empty() && namespace.ends_with(&format!("-{suffix}")));
    let labelled_uuid = cluster.tags().and_then(|tags| tags.labels.get("cluster-uuid"));
    cluster.key.name == record.stack_id
        && is_in_drivers_namespace
        && labelled_uuid.is_none_or(|uuid| uuid == record.uuid)
}

/// The project's id as magnum-capi-helm writes it in a namespace's name.
fn project_suffix(record: &Record) -> String {
    let kept = record.project_id.chars().filter(char::is_ascii_alphanumeric);
    kept.map(|character| character.to_ascii_lowercase()).collect()
}
