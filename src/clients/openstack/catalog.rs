//! Finds each service in a token's catalog: by type, never by name.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::account::Account;
use crate::core::facts::quota::Service;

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

/// Adds `version` to a URL that has none. A catalog URL may stop short of the version, or go on to a project.
pub fn versioned(url: &str, version: &str) -> String {
    let url = url.trim_end_matches('/');
    let is_version = |part: &str| {
        part.strip_prefix('v').is_some_and(|number| {
            !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        })
    };
    if url.split('/').skip(3).any(is_version) { url.to_owned() } else { format!("{url}/{version}") }
}

/// The endpoints of these service types on the account's interface, in the order of `types`.
fn offered<'a>(account: &Account, catalog: &'a [CatalogEntry], types: &[&str]) -> Vec<&'a Endpoint> {
    let entries =
        types.iter().flat_map(|wanted| catalog.iter().filter(|entry| entry.service_type == *wanted));
    entries
        .flat_map(|entry| &entry.endpoints)
        .filter(|endpoint| endpoint.interface == account.interface)
        .collect()
}

impl Endpoint {
    /// An endpoint with no region serves them all.
    fn serves(&self, region: &str) -> bool {
        self.region.as_deref().is_none_or(|own| own == region)
    }
}

fn base_url(account: &Account, catalog: &[CatalogEntry], service: Service, region: &str) -> Option<String> {
    let (types, version) = naming(service);
    let overridden = types.iter().find_map(|name| account.overrides.get(&name.replace('-', "_")));
    let listed = offered(account, catalog, types).into_iter().find(|endpoint| endpoint.serves(region));
    Some(versioned(overridden.or(listed.map(|endpoint| &endpoint.url))?, version))
}

/// The region, which is the catalog's first if the account names none, and the base URL of each service in it.
pub fn endpoints(
    account: &Account,
    catalog: &[CatalogEntry],
) -> Result<(String, BTreeMap<Service, String>), String> {
    let types: Vec<&str> = Service::ALL.into_iter().flat_map(|service| naming(service).0).copied().collect();
    let first_region = offered(account, catalog, &types).iter().find_map(|endpoint| endpoint.region.clone());
    let region = account.region.clone().or(first_region).unwrap_or_default();
    let urls: BTreeMap<_, _> = Service::ALL
        .into_iter()
        .filter_map(|service| Some((service, base_url(account, catalog, service, &region)?)))
        .collect();
    let lists_a_service = catalog
        .iter()
        .any(|entry| types.contains(&entry.service_type.as_str()) && !entry.endpoints.is_empty());
    if urls.is_empty() && lists_a_service {
        let interface = &account.interface;
        return Err(format!(
            "the catalog has no {interface} endpoint in the region `{region}`; check region_name and interface"
        ));
    }
    Ok((region, urls))
}

/// Ironic's base URL. `region` is empty in a cloud that has none of the other services, and then any will do.
pub fn ironic(account: &Account, catalog: &[CatalogEntry], region: &str) -> Option<String> {
    let endpoints = offered(account, catalog, &["baremetal", "bare-metal"]);
    let listed = endpoints.into_iter().find(|endpoint| region.is_empty() || endpoint.serves(region));
    Some(versioned(account.overrides.get("baremetal").or(listed.map(|endpoint| &endpoint.url))?, "v1"))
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
