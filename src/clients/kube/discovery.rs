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
use crate::core::registry::WatchGroup;

const PATIENCE: Duration = Duration::from_secs(15);
const CAP: usize = 16 << 20;

#[derive(Deserialize)]
struct Groups {
    groups: Vec<Group>,
}

#[derive(Deserialize)]
struct Group {
    name: String,
    versions: Vec<Version>,
}

#[derive(Deserialize)]
struct Version {
    version: String,
}

#[derive(Deserialize)]
struct Resources {
    resources: Option<Vec<Resource>>,
}

#[derive(Deserialize)]
struct Resource {
    name: String,
}

/// The kinds that are watched where they are served: those of every group, and those registered at run time.
pub fn candidates(groups: &[&WatchGroup]) -> Vec<Kind> {
    let is_in_a_group = |kind: &Kind| groups.iter().any(|group| group.kinds.contains(kind));
    Kind::all().into_iter().filter(|kind| kind.is_discovered() || is_in_a_group(kind)).collect()
}

async fn get<T: DeserializeOwned>(api: &Api, path: &str) -> Result<T, ApiError> {
    serde_json::from_slice(&api.get(path, PATIENCE, CAP).await?).map_err(|_| ApiError::Malformed)
}

/// The kinds of a platform that is switched off count as not installed.
pub async fn served(
    api: &Api,
    groups: &[&WatchGroup],
    config: &Kubernetes,
) -> Result<BTreeMap<Kind, &'static str>, ApiError> {
    let groups: Vec<_> = groups.iter().copied().filter(|group| config.watches(group.name)).collect();
    let kinds = candidates(&groups);
    let wanted = || kinds.iter().copied().filter_map(|kind| Some((kind, kind.resource()?)));
    let mut offered = BTreeSet::new();
    for group in get::<Groups>(api, "/apis").await?.groups {
        for Version { version } in &group.versions {
            if !group.name.contains('.')
                || !wanted().any(|(_, it)| it.group == group.name && it.versions.contains(&version.as_str()))
            {
                continue;
            }
            let resources = match get::<Resources>(api, &format!("/apis/{}/{version}", group.name)).await {
                Err(ApiError::Status(404)) => continue,
                other => other?.resources.unwrap_or_default(),
            };
            offered.extend(resources.into_iter().map(|it| (group.name.clone(), version.clone(), it.name)));
        }
    }
    let best = |(kind, resource): (Kind, crate::core::facts::kind::Resource)| {
        let has = |version: &&&str| {
            // A CRD's group has a dot. Kubernetes' own groups without one are always served.
            !resource.group.contains('.')
                || offered.contains(&(resource.group.into(), version.to_string(), resource.plural.into()))
        };
        Some((kind, *resource.versions.iter().find(has)?))
    };
    let mut served: BTreeMap<_, _> = wanted().filter_map(best).collect();
    for group in &groups {
        if !group.requires.iter().all(|kind| served.contains_key(kind)) {
            served.retain(|kind, _| !group.kinds.contains(kind));
        }
    }
    // An API server that has just started lists no custom groups for a moment. That is not a removal.
    if served.len() < wanted().count()
        && matches!(api.open("/readyz", PATIENCE).await, Err(ApiError::Status(500 | 503)))
    {
        return Err(ApiError::Connection("it is not ready".to_owned()));
    }
    Ok(served)
}
