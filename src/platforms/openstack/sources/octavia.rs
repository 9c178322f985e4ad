//! A project's quotas in Octavia, which gives limits only. The usage is counted from its lists.

use serde_json::Value;

use crate::clients::openstack::cloud::Cloud;
use crate::clients::openstack::session::CloudError;
use crate::core::facts::quota::Quota;
use crate::platforms::openstack::facts::Service;

/// `project_id` is escaped.
pub async fn read_quotas(cloud: &Cloud, project_id: &str) -> Result<Vec<Quota>, CloudError> {
    let limits = Limits::read(cloud, project_id).await?;
    let usage = Usage::read(cloud, project_id).await?;
    // Each resource's name, the name that older releases give it, and its usage.
    let resources = [
        ("load_balancer", "loadbalancer", usage.load_balancers),
        ("listener", "listener", usage.listeners),
        ("pool", "pool", usage.pools),
        ("member", "member", usage.members),
        ("health_monitor", "healthmonitor", usage.health_monitors),
        ("l7policy", "l7policy", usage.l7_policies),
        ("l7rule", "l7rule", usage.l7_rules),
    ];
    let mut quotas = Vec::new();
    for (name, old_name, used) in resources {
        if let Some(limit) = limits.get(name, old_name) {
            quotas.push(Quota::new(name, limit, i64::try_from(used).ok()));
        }
    }
    if quotas.is_empty() { Err(CloudError::Malformed) } else { Ok(quotas) }
}

/// Octavia's replies on a project's limits. Where the project's own limit is null, the default applies.
struct Limits {
    own: Value,
    defaults: Value,
}

impl Limits {
    async fn read(cloud: &Cloud, project_id: &str) -> Result<Self, CloudError> {
        let path = format!("/lbaas/quotas/{project_id}");
        let own = cloud.get(Service::Octavia, &path).await?;
        let needs_defaults =
            own["quota"].as_object().ok_or(CloudError::Malformed)?.values().any(Value::is_null);
        let defaults = if needs_defaults {
            cloud.get(Service::Octavia, &format!("{path}/default")).await?
        } else {
            Value::Null
        };
        Ok(Self { own, defaults })
    }

    fn get(&self, name: &str, old_name: &str) -> Option<i64> {
        let limit_in = |reply: &Value| reply["quota"][name].as_i64().or(reply["quota"][old_name].as_i64());
        limit_in(&self.own).or(limit_in(&self.defaults))
    }
}

#[derive(Default)]
struct Usage {
    load_balancers: usize,
    listeners: usize,
    pools: usize,
    members: usize,
    health_monitors: usize,
    l7_policies: usize,
    l7_rules: usize,
}

impl Usage {
    async fn read(cloud: &Cloud, project_id: &str) -> Result<Self, CloudError> {
        let load_balancers = count(cloud, project_id, "loadbalancers").await?;
        if load_balancers == 0 {
            // Every other resource belongs to a load balancer.
            return Ok(Self::default());
        }
        let listeners = count(cloud, project_id, "listeners").await?;
        let (pools, members) = count_with_children(cloud, project_id, "pools", "members").await?;
        let health_monitors = count(cloud, project_id, "healthmonitors").await?;
        let (l7_policies, l7_rules) = count_with_children(cloud, project_id, "l7policies", "rules").await?;
        Ok(Self { load_balancers, listeners, pools, members, health_monitors, l7_policies, l7_rules })
    }
}

async fn count(cloud: &Cloud, project_id: &str, list: &str) -> Result<usize, CloudError> {
    let path = format!("/lbaas/{list}?project_id={project_id}&fields=id");
    let items = cloud.list(Service::Octavia, &path, list, |_| Some(())).await?;
    Ok(items.len())
}

/// Counts the items of a list, and the children under their field `children`, which have no list of their own.
async fn count_with_children(
    cloud: &Cloud,
    project_id: &str,
    list: &str,
    children: &str,
) -> Result<(usize, usize), CloudError> {
    let path = format!("/lbaas/{list}?project_id={project_id}&fields=id&fields={children}");
    let count_children = |item: Value| Some(item[children].as_array().map_or(0, Vec::len));
    let child_counts = cloud.list(Service::Octavia, &path, list, count_children).await?;
    Ok((child_counts.len(), child_counts.iter().sum()))
}
