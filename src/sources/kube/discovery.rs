//! Which of the custom kinds are installed, and in which version.
//!
//! A group's preferred version does not serve all its kinds, so each version is asked.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::api::{Api, ApiError};
use crate::facts::{Family, Kind};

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

/// Those that are watched only where something is installed. A CRD's group has a dot.
pub fn custom_kinds() -> impl Iterator<Item = Kind> {
    Kind::ALL.iter().copied().filter(|kind| {
        kind.resource().is_some_and(|resource| resource.group.contains('.') || *kind == Kind::Node)
    })
}

async fn get<T: DeserializeOwned>(api: &Api, path: &str) -> Result<T, ApiError> {
    serde_json::from_slice(&api.get(path, PATIENCE, CAP).await?).map_err(|_| ApiError::Malformed)
}

/// The kinds of a platform that is switched off count as not installed.
pub async fn served(api: &Api, platforms: &[Family]) -> Result<BTreeMap<Kind, &'static str>, ApiError> {
    let is_on = |kind: &Kind| Family::of_kind(*kind).is_none_or(|family| platforms.contains(&family));
    let wanted = || custom_kinds().filter(is_on).filter_map(|kind| Some((kind, kind.resource()?)));
    let mut offered = BTreeSet::new();
    for group in get::<Groups>(api, "/apis").await?.groups {
        for Version { version } in &group.versions {
            if !wanted().any(|(_, it)| it.group == group.name && it.versions.contains(&version.as_str())) {
                continue;
            }
            let resources = match get::<Resources>(api, &format!("/apis/{}/{version}", group.name)).await {
                Err(ApiError::Status(404)) => continue,
                other => other?.resources.unwrap_or_default(),
            };
            offered.extend(resources.into_iter().map(|it| (group.name.clone(), version.clone(), it.name)));
        }
    }
    let best = |(kind, resource): (Kind, crate::facts::kind::Resource)| {
        let has = |version: &&&str| {
            offered.contains(&(resource.group.into(), version.to_string(), resource.plural.into()))
        };
        Some((kind, *resource.versions.iter().find(has)?))
    };
    let mut served: BTreeMap<_, _> = wanted().filter_map(best).collect();
    if served.contains_key(&Kind::BareMetalHost) && served.contains_key(&Kind::OpenShiftMachine) {
        served.insert(Kind::Node, "v1");
    } else {
        served.retain(|kind, _| !kind.is_for_openshift());
    }
    // Azimuth's Kubernetes clusters have Leases too, and those are not needed.
    if !served.contains_key(&Kind::CaasCluster) {
        served.remove(&Kind::CaasLease);
    }
    // An API server that has just started lists no custom groups for a moment. That is not a removal.
    if served.len() < wanted().count()
        && matches!(api.open("/readyz", PATIENCE).await, Err(ApiError::Status(500 | 503)))
    {
        return Err(ApiError::Connection("it is not ready".to_owned()));
    }
    Ok(served)
}
