//! OpenStack's and Ironic's answers, cut down to the fields that are read.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Draft;
use super::index::Holds;
use super::recorder::Recording;
use crate::facts::cloud::{self, AddressPool, Project, Quota, Quotas, ServerReport};
use crate::facts::magnum::Record;
use crate::facts::metal::ironic;
use crate::facts::{Body, Key, Kind, Object, Str};

pub fn write(draft: &mut Draft, recording: &Recording) {
    let store = draft.store;
    let by_cloud = |kind, item: fn(&Object) -> Option<Value>| {
        let mut lists = BTreeMap::<Str, Vec<Value>>::new();
        store
            .of_kind(kind)
            .for_each(|it| lists.entry(it.key.namespace.clone()).or_default().extend(item(it)));
        lists
    };
    for (cloud, list) in by_cloud(Kind::Project, |it| Some(json!({"id": it.key.name, "name": it.member_of})))
    {
        let name = format!("openstack/{cloud}_projects.json");
        draft.add_json(&name, Holds::Projects { cloud }, json!({"projects": list}), None);
    }
    for (cloud, list) in by_cloud(Kind::MagnumCluster, |it| it.magnum().map(as_magnum_cluster)) {
        let name = format!("openstack/{cloud}_magnum.json");
        draft.add_json(&name, Holds::MagnumClusters { cloud }, json!({"clusters": list}), None);
    }
    for list in by_cloud(Kind::IronicNode, as_ironic_node).into_values() {
        draft.add_json("ironic/nodes.json", Holds::IronicNodes, json!({"nodes": list}), None);
    }
    let kinds = [Kind::Quotas, Kind::Flavors, Kind::AddressPool, Kind::Server, Kind::Credential];
    for object in kinds.into_iter().flat_map(|kind| store.of_kind(kind)) {
        let Some((what, holds, document, error)) = single(object, recording) else { continue };
        let name = format!("openstack/{}_{what}_{}.json", object.key.namespace, object.key.name);
        draft.add_json(&name, holds, document, error);
    }
}

/// Those that have a file each: a word for its name, what it is, its content, and why that is empty.
fn single<'a>(
    object: &'a Object,
    recording: &Recording,
) -> Option<(&'static str, Holds, Value, Option<&'a str>)> {
    let Key { namespace, name, .. } = object.key.clone();
    Some(match &object.body {
        Body::Quotas(quotas) => {
            let Project { cloud, region, id: project_id, name: project_name } = quotas.project.clone();
            let holds = Holds::Quotas { cloud, region, project_id, project_name, service: quotas.service };
            ("quotas", holds, quotas.entries.iter().map(as_quota_row).collect(), None)
        }
        Body::Flavors(flavors) => (
            "flavors",
            Holds::Flavors { cloud: namespace, project_id: name },
            json!({"flavors": flavors}),
            None,
        ),
        Body::AddressPool(pool) => {
            let subnets = json!([{"ip_version": 4, "total_ips": pool.total, "used_ips": pool.used}]);
            let network = json!({"network_name": pool.name, "subnet_ip_availability": subnets});
            let holds = Holds::Addresses { cloud: namespace, region: pool.region.clone(), network_id: name };
            ("addresses", holds, json!({"network_ip_availability": network}), None)
        }
        Body::ServerReport(report) => {
            let seen = recording.servers.get(&object.key).filter(|_| report.error.is_none());
            let holds = Holds::Server { project_id: namespace, server_id: name };
            ("server", holds, seen.cloned().unwrap_or(json!({})), report.error.as_deref())
        }
        Body::Access(access) => {
            let project = access.as_ref().as_ref().ok();
            let (cloud, region) = project.map(|it| (it.cloud.clone(), it.region.clone())).unwrap_or_default();
            let token =
                json!({"token": project.map(|it| json!({"project": {"id": it.id, "name": it.name}}))});
            let error = access.as_ref().as_ref().err().map(String::as_str);
            ("scope", Holds::Token { namespace, identity: name, cloud, region }, token, error)
        }
        _ => return None,
    })
}

/// A row of `openstack quota show --usage -f json`, which has one shape for all services.
fn as_quota_row(quota: &Quota) -> Value {
    let limit = quota.limit.unwrap_or(-1);
    json!({"Resource": quota.resource, "Limit": limit, "In Use": quota.used, "Reserved": quota.reserved})
}

fn quota_row(row: &Value) -> Option<Quota> {
    let quota = Quota::new(row["Resource"].as_str()?, row["Limit"].as_i64()?, row["In Use"].as_i64());
    Some(Quota { reserved: row["Reserved"].as_i64().unwrap_or(0), ..quota })
}

fn as_magnum_cluster(record: &Record) -> Value {
    json!({
        "uuid": record.uuid, "name": record.name, "project_id": record.project_id, "stack_id": record.stack_id,
        "status": record.status, "status_reason": record.reason, "coe_version": record.version,
        "created_at": record.created, "updated_at": record.updated,
    })
}

fn as_ironic_node(object: &Object) -> Option<Value> {
    let node = object.ironic_node()?;
    Some(json!({
        "uuid": object.key.name, "name": node.name, "created_at": object.created, "provision_state": node.state,
        "provision_updated_at": node.state_since, "last_error": node.error, "maintenance": node.maintenance,
        "maintenance_reason": node.maintenance_reason, "fault": node.fault,
    }))
}

/// `None` if the document is not what `holds` says.
pub fn read(holds: Holds, document: &Value, error: Option<String>) -> Option<Vec<Object>> {
    let each = |list: &str, parse: &dyn Fn(&Value) -> Option<Object>| {
        document[list].as_array()?.iter().map(parse).collect()
    };
    let project = |cloud: &Str, region: &str, item: &Value| {
        let (id, name) = (item["id"].as_str()?.into(), item["name"].as_str()?.into());
        Some(Project { cloud: cloud.clone(), region: region.into(), id, name })
    };
    let one = |kind, namespace: &str, name: &str, body| {
        Some(vec![Object::outside(Key::new(kind, namespace, name), None, body)])
    };
    match holds {
        Holds::Projects { cloud } => each("projects", &|it| Some(project(&cloud, "", it)?.into_object())),
        Holds::MagnumClusters { cloud } => {
            each("clusters", &|it| Some(Record::parse(&cloud, it).ok()?.into_object()))
        }
        Holds::IronicNodes => each("nodes", &|it| ironic::parse(it).ok()),
        Holds::Quotas { cloud, region, project_id: id, project_name: name, service } => {
            let entries = document.as_array()?.iter().map(quota_row).collect::<Option<_>>()?;
            Some(vec![
                Quotas { project: Project { cloud, region, id, name }, service, entries }.into_object(),
            ])
        }
        Holds::Flavors { cloud, project_id } => {
            let flavors = serde_json::from_value(document["flavors"].clone()).ok()?;
            Some(vec![cloud::flavors(&cloud, &project_id, flavors)])
        }
        Holds::Addresses { cloud, region, network_id } => {
            let pool = AddressPool::parse(&region, document)?;
            one(Kind::AddressPool, &cloud, &network_id, Body::AddressPool(Box::new(pool)))
        }
        Holds::Server { project_id, server_id } => {
            let report =
                ServerReport { error, ..ServerReport::of(&document["server"], document["output"].as_str()) };
            one(Kind::Server, &project_id, &server_id, Body::ServerReport(Box::new(report)))
        }
        Holds::Token { namespace, identity, cloud, region } => {
            let access = match error {
                Some(error) => Err(error),
                None => Ok(project(&cloud, &region, &document["token"]["project"])?),
            };
            one(Kind::Credential, &namespace, &identity, Body::Access(Box::new(access)))
        }
        _ => None,
    }
}
