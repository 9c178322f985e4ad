//! Finds each service in a token's catalog: by type, never by name.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::account::Account;
use crate::facts::cloud::Service;

/// One service in a token's catalog.
#[derive(Deserialize)]
pub struct CatalogEntry {
    #[serde(rename = "type")]
    service_type: String,
    endpoints: Vec<Endpoint>,
}

#[derive(Deserialize)]
struct Endpoint {
    interface: String,
    region: Option<String>,
    url: String,
}

/// The types of a service, best first, and the version that its paths are under.
fn naming(service: Service) -> (&'static [&'static str], &'static str) {
    match service {
        Service::Nova => (&["compute"], "v2.1"),
        Service::Cinder => (&["block-storage", "volumev3", "block-store", "volume"], "v3"),
        Service::Neutron => (&["network"], "v2.0"),
        Service::Octavia => (&["load-balancer"], "v2"),
        Service::Magnum => {
            (&["container-infra", "container-infrastructure", "container-infrastructure-management"], "v1")
        }
    }
}

/// A catalog URL may stop short of the version, or go on to a project.
pub fn versioned(url: &str, version: &str) -> String {
    let url = url.trim_end_matches('/');
    let is_version = |part: &str| {
        part.strip_prefix('v')
            .is_some_and(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
    };
    if url.split('/').skip(3).any(is_version) { url.to_owned() } else { format!("{url}/{version}") }
}

/// The region, which is the catalog's first if the account names none, and the base URL of each service in it.
pub fn endpoints(
    account: &Account,
    catalog: &[CatalogEntry],
) -> Result<(String, BTreeMap<Service, String>), String> {
    let offered = |service: Service| {
        let entries = naming(service)
            .0
            .iter()
            .flat_map(|wanted| catalog.iter().filter(move |it| it.service_type == *wanted));
        entries.flat_map(|entry| &entry.endpoints).filter(|endpoint| endpoint.interface == account.interface)
    };
    let first = Service::ALL.into_iter().flat_map(offered).find_map(|endpoint| endpoint.region.clone());
    let region = account.region.clone().or(first).unwrap_or_default();
    let find = |service: Service| {
        let (types, version) = naming(service);
        let overridden = types.iter().find_map(|name| account.overrides.get(&name.replace('-', "_")));
        let listed = || {
            offered(service).find(|it| it.region.as_ref().is_none_or(|own| *own == region)).map(|it| &it.url)
        };
        Some((service, versioned(overridden.or_else(listed)?, version)))
    };
    let found: BTreeMap<_, _> = Service::ALL.into_iter().filter_map(find).collect();
    let is_ours = |entry: &CatalogEntry| {
        Service::ALL.iter().any(|it| naming(*it).0.contains(&entry.service_type.as_str()))
    };
    if found.is_empty() && catalog.iter().any(|entry| is_ours(entry) && !entry.endpoints.is_empty()) {
        let interface = &account.interface;
        return Err(format!(
            "the catalog has no {interface} endpoint in the region `{region}`; check region_name and interface"
        ));
    }
    Ok((region, found))
}

pub fn ironic(account: &Account, catalog: &[CatalogEntry], region: &str) -> Option<String> {
    let entries =
        catalog.iter().filter(|entry| ["baremetal", "bare-metal"].contains(&entry.service_type.as_str()));
    let mut offered =
        entries.flat_map(|entry| &entry.endpoints).filter(|it| it.interface == account.interface);
    let listed = offered.find(|it| region.is_empty() || it.region.as_deref().is_none_or(|own| own == region));
    Some(versioned(account.overrides.get("baremetal").or(listed.map(|it| &it.url))?, "v1"))
}

#[cfg(test)]
mod tests {
    use super::versioned;

    #[test]
    fn the_version_is_added_only_where_it_is_missing() {
        assert_eq!(versioned("https://v2.example:9696/", "v2.0"), "https://v2.example:9696/v2.0");
        assert_eq!(versioned("https://cloud.example/volume", "v3"), "https://cloud.example/volume/v3");
        assert_eq!(
            versioned("https://cloud.example/volume/v3/84cf", "v3"),
            "https://cloud.example/volume/v3/84cf"
        );
    }
}
