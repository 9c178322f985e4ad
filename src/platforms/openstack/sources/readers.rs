//! The requests that each service takes, and the facts that come of them.

use serde_json::Value;

use crate::clients::openstack::cloud::{Cloud, escape};
use crate::clients::openstack::session::{CloudError, Session};
use crate::core::facts::quota::{Project, Quota, Quotas, Service};
use crate::core::facts::{Key, Object};
use crate::platforms::magnum::facts::Record;
use crate::platforms::openstack::config::Projects;
use crate::platforms::openstack::facts::{AddressPool, Flavor};
use crate::platforms::openstack::{facts as cloud, kinds};

type Result<T> = std::result::Result<T, CloudError>;

/// Octavia gives limits only. Each resource, with its old spelling, and the list in which its usage is counted.
const OCTAVIA: &[(&str, &str, Option<&str>)] = &[
    ("load_balancer", "loadbalancer", Some("loadbalancers")),
    ("listener", "listener", Some("listeners")),
    ("pool", "pool", Some("pools")),
    ("member", "member", None),
    ("health_monitor", "healthmonitor", Some("healthmonitors")),
    ("l7policy", "l7policy", Some("l7policies")),
    ("l7rule", "l7rule", None),
];

/// The projects to read, and the names in the configuration that match none.
pub async fn projects(
    cloud: &Cloud,
    session: &Session,
    wanted: &Projects,
) -> Result<(Vec<Project>, Vec<String>)> {
    let project = |item: Value| Some(cloud.project(session, item["id"].as_str()?, item["name"].as_str()?));
    // Anyone may ask for their own, which also shows that Keystone is up.
    let path = if *wanted == Projects::All || session.is_admin && *wanted != Projects::Own {
        "/projects"
    } else {
        "/auth/projects"
    };
    let mut found = match cloud.list(None, path, "projects", project).await {
        Err(CloudError::Forbidden) if *wanted == Projects::Own => Vec::new(),
        other => other?,
    };
    match wanted {
        Projects::All => Ok((found, Vec::new())),
        Projects::Own => match &session.project {
            Some((id, name)) => Ok((vec![cloud.project(session, id, name)], Vec::new())),
            None => Err(CloudError::SignIn(
                "the token has no project; give auth.project_name or auth.project_id".to_owned(),
            )),
        },
        Projects::Listed(names) => {
            let is = |project: &Project, name: &String| project.id == name || project.name == name;
            found.retain(|project| names.iter().any(|name| is(project, name)));
            let unknown =
                names.iter().filter(|name| !found.iter().any(|project| is(project, name))).cloned().collect();
            Ok((found, unknown))
        }
    }
}

pub async fn quotas(cloud: &Cloud, service: Service, project: &Project) -> Result<Object> {
    let id = escape(&project.id);
    let detailed = async |path: String| {
        cloud::quotas(service, &cloud.get(service, &path).await?).ok_or(CloudError::Malformed)
    };
    let entries = match service {
        Service::Nova => detailed(format!("/os-quota-sets/{id}/detail")).await?,
        Service::Cinder => detailed(format!("/os-quota-sets/{id}?usage=true")).await?,
        Service::Neutron => detailed(format!("/quotas/{id}/details")).await?,
        Service::Octavia => octavia(cloud, &id).await?,
        Service::Magnum => magnum(cloud, &id).await?,
    };
    Ok(Quotas { project: project.clone(), service, entries }.into_object())
}

async fn octavia(cloud: &Cloud, id: &str) -> Result<Vec<Quota>> {
    let own = cloud.get(Service::Octavia, &format!("/lbaas/quotas/{id}")).await?;
    let has_default = own["quota"].as_object().ok_or(CloudError::Malformed)?.values().any(Value::is_null);
    let default = if has_default {
        cloud.get(Service::Octavia, &format!("/lbaas/quotas/{id}/default")).await?
    } else {
        Value::Null
    };
    let (mut entries, mut children, mut empty) = (Vec::new(), 0, false);
    for (resource, old, list) in OCTAVIA {
        let used = match list {
            // All else hangs on a load balancer.
            _ if empty => 0,
            // Members and rules have no list of their own, and come right after their parents.
            None => children,
            Some(list) => {
                let child = if *list == "pools" { "members" } else { "rules" };
                let fields = if matches!(*list, "pools" | "l7policies") {
                    format!("&fields={child}")
                } else {
                    String::new()
                };
                let path = format!("/lbaas/{list}?project_id={id}&fields=id{fields}");
                let count = |item: Value| Some(item[child].as_array().map_or(0, Vec::len));
                let items = cloud.list(Some(Service::Octavia), &path, list, count).await?;
                children = items.iter().sum();
                items.len()
            }
        };
        empty |= *resource == "load_balancer" && used == 0;
        let limit = [&own, &default]
            .iter()
            .find_map(|reply| reply["quota"][resource].as_i64().or(reply["quota"][old].as_i64()));
        entries.extend(limit.map(|limit| Quota::new(resource, limit, i64::try_from(used).ok())));
    }
    if entries.is_empty() { Err(CloudError::Malformed) } else { Ok(entries) }
}

async fn magnum(cloud: &Cloud, id: &str) -> Result<Vec<Quota>> {
    let limit = cloud.get(Service::Magnum, &format!("/quotas/{id}/Cluster")).await?["hard_limit"].as_i64();
    let used = cloud.get(Service::Magnum, &format!("/stats?project_id={id}")).await?["clusters"].as_i64();
    Ok(vec![Quota::new(
        "Cluster",
        limit.ok_or(CloudError::Malformed)?,
        Some(used.ok_or(CloudError::Malformed)?),
    )])
}

/// `project` is empty for a list that is to serve the whole cloud. An admin's includes the private flavors.
pub async fn flavors(cloud: &Cloud, project: &str) -> Result<Vec<Object>> {
    let parse = |item| serde_json::from_value::<Flavor>(item).ok();
    let flavors = cloud.list(Some(Service::Nova), "/flavors/detail?is_public=None", "flavors", parse).await?;
    Ok(vec![cloud::flavors(&cloud.name, project, flavors)])
}

pub async fn magnum_clusters(cloud: &Cloud, wanted: &Projects) -> Result<Vec<Object>> {
    let parse =
        |item: Value| Record::parse(&cloud.name, &item).inspect_err(|error| tracing::warn!("{error}")).ok();
    let mut records = cloud.list(Some(Service::Magnum), "/clusters/detail", "clusters", parse).await?;
    records.retain(|it| {
        !it.is_heat() && (!matches!(wanted, Projects::Listed(_)) || cloud.has_project(&it.project_id))
    });
    Ok(records.into_iter().map(Record::into_object).collect())
}

/// Only an admin is told how full a network is.
pub async fn address_pools(cloud: &Cloud) -> Result<Vec<Object>> {
    let session = cloud.session().await?;
    if !session.is_admin {
        return Ok(Vec::new());
    }
    let id = |item: Value| item["id"].as_str().map(str::to_owned);
    let mut pools = Vec::new();
    for id in
        cloud.list(Some(Service::Neutron), "/networks?router:external=true&fields=id", "networks", id).await?
    {
        let reply =
            match cloud.get(Service::Neutron, &format!("/network-ip-availabilities/{}", escape(&id))).await {
                Err(CloudError::Forbidden | CloudError::Status(404)) => continue,
                other => other?,
            };
        let key = Key::new(kinds::ADDRESS_POOL, &cloud.name, &id);
        pools
            .extend(AddressPool::parse(&session.region, &reply).map(|pool| Object::outside(key, None, pool)));
    }
    Ok(pools)
}
