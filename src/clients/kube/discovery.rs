//! Which of the custom kinds are installed, and in which version.
//!
//! A group's preferred version does not serve all its kinds, so each version is asked.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::api::{Api, ApiError};
use super::config::Kubernetes;
use crate::core::facts::Kind;
use crate::core::facts::kind::Resource;
use crate::core::registry::WatchGroup;

const TIMEOUT: Duration = Duration::from_secs(15);
const MAX_REPLY_BYTES: usize = 16 << 20;

#[derive(Deserialize)]
struct ApiGroupList {
    groups: Vec<ApiGroup>,
}

#[derive(Deserialize)]
struct ApiGroup {
    name: String,
    versions: Vec<GroupVersion>,
}

#[derive(Deserialize)]
struct GroupVersion {
    version: String,
}

#[derive(Deserialize)]
struct ApiResourceList {
    resources: Option<Vec<ApiResource>>,
}

#[derive(Deserialize)]
struct ApiResource {
    name: String,
}

/// The group, version and plural name of each custom resource that the API server offers.
type Offered = BTreeSet<(String, String, String)>;

/// The kinds that are watched where they are served: those of every group, and those registered at run time.
pub fn candidates(groups: &[&WatchGroup]) -> Vec<Kind> {
    let is_in_a_group = |kind: &Kind| groups.iter().any(|group| group.kinds.contains(kind));
    Kind::all().into_iter().filter(|kind| kind.is_discovered() || is_in_a_group(kind)).collect()
}

/// The best served version of each kind. The kinds of a platform that is switched off count as not installed.
pub async fn served(
    api: &Api,
    groups: &[&WatchGroup],
    config: &Kubernetes,
) -> Result<BTreeMap<Kind, &'static str>, ApiError> {
    let groups: Vec<_> = groups.iter().copied().filter(|group| config.watches(group.name)).collect();
    let wanted: Vec<(Kind, Resource)> =
        candidates(&groups).into_iter().filter_map(|kind| Some((kind, kind.resource()?))).collect();
    let offered = offered_resources(api, &wanted).await?;

    let mut served = BTreeMap::new();
    for (kind, resource) in &wanted {
        if let Some(version) = best_version(resource, &offered) {
            served.insert(*kind, version);
        }
    }
    for group in &groups {
        if !group.requires.iter().all(|kind| served.contains_key(kind)) {
            served.retain(|kind, _| !group.kinds.contains(kind));
        }
    }
    // An API server that has just started lists no custom groups for a moment. That is not a removal.
    if served.len() < wanted.len() && is_starting(api).await {
        return Err(ApiError::Connection("it is not ready".to_owned()));
    }
    Ok(served)
}

/// Asks for the resources of each custom group and version that a `wanted` kind may be served in.
async fn offered_resources(api: &Api, wanted: &[(Kind, Resource)]) -> Result<Offered, ApiError> {
    let mut offered = Offered::new();
    for group in get::<ApiGroupList>(api, "/apis").await?.groups {
        if is_built_in(&group.name) {
            continue;
        }
        for GroupVersion { version } in &group.versions {
            let is_wanted = wanted.iter().any(|(_, resource)| {
                resource.group == group.name && resource.versions.contains(&version.as_str())
            });
            if !is_wanted {
                continue;
            }
            let path = format!("/apis/{}/{version}", group.name);
            let resources = match get::<ApiResourceList>(api, &path).await {
                Ok(list) => list.resources.unwrap_or_default(),
                Err(ApiError::Status(404)) => continue,
                Err(error) => return Err(error),
            };
            for resource in resources {
                offered.insert((group.name.clone(), version.clone(), resource.name));
            }
        }
    }
    Ok(offered)
}

fn best_version(resource: &Resource, offered: &Offered) -> Option<&'static str> {
    let is_offered = |version: &str| {
        offered.contains(&(resource.group.to_owned(), version.to_owned(), resource.plural.to_owned()))
    };
    resource.versions.iter().copied().find(|version| is_built_in(resource.group) || is_offered(version))
}

/// A CRD's group has a dot. A group without one is Kubernetes' own, and is always served.
fn is_built_in(group: &str) -> bool {
    !group.contains('.')
}

async fn is_starting(api: &Api) -> bool {
    matches!(api.open("/readyz", TIMEOUT).await, Err(ApiError::Status(500 | 503)))
}

async fn get<T: DeserializeOwned>(api: &Api, path: &str) -> Result<T, ApiError> {
    let body = api.get(path, TIMEOUT, MAX_REPLY_BYTES).await?;
    serde_json::from_slice(&body).map_err(|_| ApiError::Malformed)
}
