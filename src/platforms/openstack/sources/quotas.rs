//! Asks one service for one project's limits and usage.

use super::octavia;
use crate::clients::openstack::cloud::{Cloud, escape};
use crate::clients::openstack::session::CloudError;
use crate::core::facts::Object;
use crate::core::facts::quota::{Project, Quota, Quotas};
use crate::platforms::openstack::facts::{self, Service};

pub async fn read(cloud: &Cloud, service: Service, project: &Project) -> Result<Object, CloudError> {
    let id = escape(&project.id);
    let entries = match service {
        Service::Nova => read_with_usage(cloud, service, &format!("/os-quota-sets/{id}/detail")).await?,
        Service::Cinder => {
            read_with_usage(cloud, service, &format!("/os-quota-sets/{id}?usage=true")).await?
        }
        Service::Neutron => read_with_usage(cloud, service, &format!("/quotas/{id}/details")).await?,
        Service::Octavia => octavia::read_quotas(cloud, &id).await?,
        Service::Magnum => vec![read_cluster_quota(cloud, &id).await?],
    };
    Ok(Quotas { project: project.clone(), service: service.name(), entries }.into_object())
}

/// For a service that gives limits and usage in one reply.
async fn read_with_usage(cloud: &Cloud, service: Service, path: &str) -> Result<Vec<Quota>, CloudError> {
    let reply = cloud.get(service, path).await?;
    facts::parse_quotas(service, &reply).ok_or(CloudError::Malformed)
}

/// Magnum's one quota, whose usage is among its statistics. `project_id` is escaped.
async fn read_cluster_quota(cloud: &Cloud, project_id: &str) -> Result<Quota, CloudError> {
    let quota = cloud.get(Service::Magnum, &format!("/quotas/{project_id}/Cluster")).await?;
    let statistics = cloud.get(Service::Magnum, &format!("/stats?project_id={project_id}")).await?;
    let limit = quota["hard_limit"].as_i64().ok_or(CloudError::Malformed)?;
    let used = statistics["clusters"].as_i64().ok_or(CloudError::Malformed)?;
    Ok(Quota::new("Cluster", limit, Some(used)))
}
