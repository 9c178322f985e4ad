//! Finds a service in a token's catalog: by type, never by name.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::account::Account;

/// What a caller tells the client about a service.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ServiceSpec {
    /// The types under which a catalog may list it, best first.
    pub types: &'static [&'static str],
    /// The version that its paths are under.
    pub version: &'static str,
    /// The headers that every request to it has.
    pub headers: &'static [(&'static str, &'static str)],
}

impl ServiceSpec {
    pub const fn new(types: &'static [&'static str], version: &'static str) -> Self {
        Self { types, version, headers: &[] }
    }
}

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

impl Endpoint {
    /// An endpoint with no region serves them all.
    fn serves(&self, region: &str) -> bool {
        self.region.as_deref().is_none_or(|own| own == region)
    }
}

/// The endpoints that one account may use.
pub struct Catalog {
    /// Empty if neither the account nor the catalog names one.
    pub region: String,
    /// With only the endpoints on the account's interface.
    entries: Vec<CatalogEntry>,
    /// As [`Account::overrides`].
    overrides: BTreeMap<String, String>,
}

impl Catalog {
    /// Where the account names no region, the first endpoint of `services` that has one decides it. It is an error if
    /// the catalog lists some of `services`, but none in that region and on the account's interface.
    pub fn new(
        account: &Account,
        mut entries: Vec<CatalogEntry>,
        services: &[&ServiceSpec],
    ) -> Result<Self, String> {
        let types: Vec<&str> = services.iter().flat_map(|service| service.types).copied().collect();
        let lists_a_service = entries
            .iter()
            .any(|entry| types.contains(&entry.service_type.as_str()) && !entry.endpoints.is_empty());
        let interface = &account.interface;
        for entry in &mut entries {
            entry.endpoints.retain(|endpoint| endpoint.interface == *interface);
        }
        let first_region = endpoints_of(&entries, &types).find_map(|endpoint| endpoint.region.clone());
        let region = account.region.clone().or(first_region).unwrap_or_default();

        let catalog = Self { region, entries, overrides: account.overrides.clone() };
        if lists_a_service && services.iter().all(|service| catalog.url(service).is_none()) {
            let region = catalog.region;
            return Err(format!(
                "the catalog has no {interface} endpoint in the region `{region}`; check region_name and interface"
            ));
        }
        Ok(catalog)
    }

    /// The base URL of a service in the catalog's region.
    pub fn url(&self, service: &ServiceSpec) -> Option<String> {
        let overridden = service.types.iter().find_map(|service_type| self.override_of(service_type));
        let listed =
            endpoints_of(&self.entries, service.types).find(|endpoint| endpoint.serves(&self.region));
        let url = overridden.or(listed.map(|endpoint| &endpoint.url))?;
        Some(versioned(url, service.version))
    }

    /// The base URL of a service that may be its cloud's only one, beside Keystone. The catalog then has no region,
    /// and an endpoint in any will do. The catalog's first endpoint of any of the service's types is taken, and only
    /// the first type can be overridden.
    pub fn url_of_standalone(&self, service: &ServiceSpec) -> Option<String> {
        let overridden = service.types.first().and_then(|service_type| self.override_of(service_type));
        let entries =
            self.entries.iter().filter(|entry| service.types.contains(&entry.service_type.as_str()));
        let listed = entries
            .flat_map(|entry| &entry.endpoints)
            .find(|endpoint| self.region.is_empty() || endpoint.serves(&self.region));
        let url = overridden.or(listed.map(|endpoint| &endpoint.url))?;
        Some(versioned(url, service.version))
    }

    fn override_of(&self, service_type: &str) -> Option<&String> {
        self.overrides.get(&service_type.replace('-', "_"))
    }
}

/// The endpoints of these service types, in the order of `types`.
fn endpoints_of<'a>(entries: &'a [CatalogEntry], types: &'a [&'a str]) -> impl Iterator<Item = &'a Endpoint> {
    types
        .iter()
        .flat_map(move |service_type| entries.iter().filter(move |entry| entry.service_type == *service_type))
        .flat_map(|entry| &entry.endpoints)
}

/// Adds `version` to a URL that has none. A catalog URL may stop short of the version, or go on to a project.
pub fn versioned(url: &str, version: &str) -> String {
    let url = url.trim_end_matches('/');
    // The first three parts are the scheme, an empty one and the host.
    let has_version = url.split('/').skip(3).any(is_version);
    if has_version { url.to_owned() } else { format!("{url}/{version}") }
}

/// Whether a segment of a path is like `v3` or `v2.1`.
fn is_version(segment: &str) -> bool {
    let Some(number) = segment.strip_prefix('v') else { return false };
    !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const COMPUTE: ServiceSpec = ServiceSpec::new(&["compute"], "v2.1");
    const VOLUMES: ServiceSpec = ServiceSpec::new(&["block-storage", "volumev3"], "v3");
    const DNS: ServiceSpec = ServiceSpec::new(&["dns"], "v2");

    fn account(region: Option<&str>) -> Account {
        let keystone = "https://keystone.example/v3";
        let yaml =
            json!({"clouds": {"a": {"auth": {"auth_url": keystone, "user_id": "u", "password": "p"}}}});
        let account =
            Account::of_tenant(yaml.to_string().as_bytes(), "a", None, &[keystone.parse().unwrap()]);
        Account { region: region.map(str::to_owned), ..account.unwrap() }
    }

    /// A catalog for compute and volumes. Each endpoint is a type, an interface and a region.
    fn catalog(account: &Account, endpoints: &[(&str, &str, &str)]) -> Result<Catalog, String> {
        let entry = |(service_type, interface, region): &(&str, &str, &str)| {
            let url = format!("https://{interface}.{region}.example/{service_type}");
            let endpoint = json!({"interface": interface, "region": region, "url": url});
            serde_json::from_value(json!({"type": service_type, "endpoints": [endpoint]})).unwrap()
        };
        Catalog::new(account, endpoints.iter().map(entry).collect(), &[&COMPUTE, &VOLUMES])
    }

    #[test]
    fn the_version_is_added_only_where_it_is_missing() {
        assert_eq!(versioned("https://v2.example:9696/", "v2.0"), "https://v2.example:9696/v2.0");
        assert_eq!(versioned("https://cloud.example/volume", "v3"), "https://cloud.example/volume/v3");
        assert_eq!(
            versioned("https://cloud.example/volume/v3/84cf", "v3"),
            "https://cloud.example/volume/v3/84cf"
        );
    }

    #[test]
    fn the_first_service_decides_the_region_unless_the_account_names_one() {
        let endpoints =
            [("volumev3", "public", "east"), ("compute", "admin", "east"), ("compute", "public", "west")];
        let unnamed = catalog(&account(None), &endpoints).unwrap();
        assert_eq!(unnamed.url(&COMPUTE).as_deref(), Some("https://public.west.example/compute/v2.1"));
        assert_eq!(unnamed.url(&VOLUMES), None);

        let named = catalog(&account(Some("east")), &endpoints).unwrap();
        assert_eq!(named.url(&COMPUTE), None);
        assert_eq!(named.url(&VOLUMES).as_deref(), Some("https://public.east.example/volumev3/v3"));
    }

    #[test]
    fn a_region_that_has_none_of_the_services_is_an_error() {
        assert_eq!(
            catalog(&account(Some("north")), &[("compute", "public", "west")]).err().as_deref(),
            Some("the catalog has no public endpoint in the region `north`; check region_name and interface")
        );
    }

    #[test]
    fn an_override_replaces_the_listed_endpoint() {
        let overrides = BTreeMap::from([("block_storage".to_owned(), "https://proxy.example".to_owned())]);
        let catalog =
            catalog(&Account { overrides, ..account(None) }, &[("volumev3", "public", "east")]).unwrap();
        assert_eq!(catalog.url(&VOLUMES).as_deref(), Some("https://proxy.example/v3"));
    }

    #[test]
    fn a_standalone_service_may_be_in_any_region_only_if_the_catalog_has_none() {
        let url = |endpoints| catalog(&account(None), endpoints).unwrap().url_of_standalone(&DNS);
        assert_eq!(url(&[("dns", "public", "east")]).as_deref(), Some("https://public.east.example/dns/v2"));
        assert_eq!(url(&[("dns", "public", "east"), ("compute", "public", "west")]), None);
    }
}
