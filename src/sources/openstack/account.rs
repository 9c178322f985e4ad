//! Credentials, found as the `openstack` command finds them: `clouds.yaml` with `secure.yaml`, or `OS_*`.
//!
//! No error from here quotes a value of those files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use openstack_sdk::config::CloudConfig;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::config::ENVIRONMENT_CLOUD;

const AUTH_KEYS: &[&str] = &[
    "auth_url",
    "username",
    "user_id",
    "password",
    "user_domain_name",
    "user_domain_id",
    "project_id",
    "project_name",
    "project_domain_name",
    "project_domain_id",
    "domain_name",
    "domain_id",
    "tenant_id",
    "tenant_name",
    "system_scope",
    "application_credential_id",
    "application_credential_name",
    "application_credential_secret",
];
const OTHER_KEYS: &[&str] =
    &["auth_type", "region_name", "interface", "endpoint_type", "cacert", "cert", "key", "insecure"];

/// All that is needed to sign in and to find a cloud's services.
#[derive(Clone)]
pub struct Account {
    /// Ends in `/v3/`.
    pub auth_url: Url,
    pub sdk: CloudConfig,
    pub region: Option<String>,
    pub interface: String,
    /// By service type, with underscores.
    pub overrides: BTreeMap<String, String>,
    pub tls: Tls,
}

#[derive(Clone, Default, PartialEq)]
pub struct Tls {
    pub authorities: Option<Vec<u8>>,
    /// A client certificate with its key.
    pub identity: Option<Vec<u8>>,
    pub insecure: bool,
}

#[derive(Default, Deserialize)]
struct File {
    #[serde(default, alias = "public-clouds")]
    clouds: BTreeMap<String, Entry>,
}

#[derive(Clone, Default, Deserialize)]
struct Entry {
    /// Read as strings, so that a password or an id that looks like a number keeps its spelling.
    #[serde(default)]
    auth: BTreeMap<String, Option<String>>,
    #[serde(flatten)]
    other: BTreeMap<String, Value>,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn find(variable_name: &str, stem: &str) -> Option<PathBuf> {
    let user = variable("XDG_CONFIG_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".config")));
    let folders = [Some(PathBuf::new()), user.map(|it| it.join("openstack")), Some("/etc/openstack".into())];
    let mut usual = folders
        .into_iter()
        .flatten()
        .flat_map(|folder| ["yaml", "yml", "json"].map(|it| folder.join(format!("{stem}.{it}"))));
    variable(variable_name).map(PathBuf::from).or_else(|| usual.find(|path| path.is_file()))
}

fn parse(text: &str) -> Option<File> {
    crate::text::from_yaml::<Option<File>>(text).ok().map(Option::unwrap_or_default)
}

fn read(path: Option<&PathBuf>) -> Result<File, String> {
    let Some(path) = path else { return Ok(File::default()) };
    let text = crate::text::decode(&read_bytes(path)?);
    parse(&text).ok_or_else(|| {
        let syntax = crate::text::yaml_documents(&text).into_iter().find_map(Result::err);
        format!(
            "{} cannot be used: {}",
            path.display(),
            syntax.as_deref().unwrap_or("it is not laid out as a clouds.yaml")
        )
    })
}

fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let expanded = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    crate::text::read_small(expanded.as_deref().unwrap_or(path))
        .map_err(|error| format!("{} cannot be read: {error}", path.display()))
}

impl Entry {
    fn under(mut self, over: Option<Entry>) -> Self {
        if let Some(over) = over {
            self.auth.extend(over.auth.into_iter().filter(|(_, value)| value.is_some()));
            self.other.extend(over.other);
        }
        self
    }

    fn from_environment(auth_keys: &[&str], other_keys: &[&str]) -> Self {
        let set = |key: &&str| Some(((*key).to_owned(), variable(&format!("OS_{}", key.to_uppercase()))?));
        Self {
            auth: auth_keys.iter().filter_map(set).map(|(key, value)| (key, Some(value))).collect(),
            other: other_keys.iter().filter_map(set).map(|(key, value)| (key, value.into())).collect(),
        }
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.other.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    fn flag(&self, key: &str) -> Option<bool> {
        let spelled =
            || self.text(key).map(|text| ["true", "yes", "on", "1"].contains(&text.to_lowercase().as_str()));
        self.other.get(key)?.as_bool().or_else(spelled)
    }

    fn credential(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.auth.get(*key)?.as_deref().filter(|text| !text.is_empty()))
    }

    /// The SDK wants the type spelled out, and both domains even where one `domain_name` stands for them.
    fn sdk_config(&self) -> Result<CloudConfig, String> {
        let by_credential = self.credential(&["application_credential_secret"]).is_some();
        let auth_type = match self.text("auth_type") {
            Some("v3applicationcredential" | "applicationcredential") => "v3applicationcredential",
            None if by_credential => "v3applicationcredential",
            None | Some("password" | "v3password") => "v3password",
            Some(_) => {
                return Err(
                    "its auth_type is not supported; use a password or an application credential".to_owned()
                );
            }
        };
        let mut auth = json!(self.auth);
        for whose in ["user", "project"] {
            let own = ["name", "id"].map(|field| format!("{whose}_domain_{field}"));
            if self.credential(&[&own[0], &own[1]]).is_none() {
                auth[&own[0]] = self.credential(&["domain_name"]).into();
                auth[&own[1]] = self.credential(&["domain_id"]).or(self.text("default_domain")).into();
            }
        }
        auth["project_id"] = self.credential(&["project_id", "tenant_id"]).into();
        auth["project_name"] = self.credential(&["project_name", "tenant_name"]).into();
        let needed: &[&[&str]] = match auth_type {
            "v3password" => &[&["password"], &["username", "user_id"]],
            _ if self.credential(&["application_credential_name"]).is_some() => {
                &[&["application_credential_secret"], &["username", "user_id", "application_credential_id"]]
            }
            _ => &[&["application_credential_secret"], &["application_credential_id"]],
        };
        if let Some(keys) = needed.iter().find(|keys| self.credential(keys).is_none()) {
            return Err(format!("it has no auth.{}", keys[0]));
        }
        serde_json::from_value(json!({"auth_type": auth_type, "auth": auth}))
            .map_err(|_| "its auth section is not valid".to_owned())
    }

    /// With no file read and no endpoint overridden.
    fn account(&self) -> Result<Account, String> {
        let url = self.credential(&["auth_url"]).ok_or("it has no auth.auth_url")?;
        let url = Url::parse(url)
            .ok()
            .as_ref()
            .and_then(identity_url)
            .ok_or("its auth.auth_url is not an http or https URL")?;
        let first_region =
            self.other.get("regions").and_then(|regions| regions[0].as_str().or(regions[0]["name"].as_str()));
        let interface = self.text("interface").or(self.text("endpoint_type")).unwrap_or("public");
        Ok(Account {
            auth_url: url,
            sdk: self.sdk_config()?,
            region: self.text("region_name").or(first_region).map(str::to_owned),
            interface: interface.trim_end_matches("URL").to_owned(),
            overrides: BTreeMap::new(),
            tls: Tls {
                insecure: self.flag("verify") == Some(false) || self.flag("insecure") == Some(true),
                ..Tls::default()
            },
        })
    }
}

/// The one spelling of a Keystone URL, which comes with or without its version and a final slash.
pub fn identity_url(url: &Url) -> Option<Url> {
    let path = url.path().trim_end_matches('/');
    let base =
        format!("{}{}/v3/", url.origin().ascii_serialization(), path.strip_suffix("/v3").unwrap_or(path));
    Url::parse(&base).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
}

fn entry_in_files(name: &str) -> Result<Entry, String> {
    let path = find("OS_CLIENT_CONFIG_FILE", "clouds");
    let mut clouds = read(path.as_ref())?.clouds;
    let secure = read(find("OS_CLIENT_SECURE_FILE", "secure").as_ref())?.clouds.remove(name);
    let Some(entry) = clouds.remove(name).or(secure.clone()) else {
        let known: Vec<_> = clouds.into_keys().collect();
        return Err(match path {
            Some(path) if known.is_empty() => {
                format!("{} has no cloud `{name}`, nor any other", path.display())
            }
            Some(path) => format!("{} has no cloud `{name}`; it has: {}", path.display(), known.join(", ")),
            None => format!("no clouds.yaml was found for the cloud `{name}`; set OS_CLIENT_CONFIG_FILE"),
        });
    };
    let profile = match entry.text("profile") {
        Some(profile) => {
            read(find("OS_CLIENT_VENDOR_FILE", "clouds-public").as_ref())?.clouds.remove(profile)
        }
        None => None,
    };
    let entry = profile.unwrap_or_default().under(Some(entry)).under(secure);
    // These variables belong to the cloud that the environment names, and to no other.
    Ok(match variable("OS_CLOUD").is_some_and(|chosen| chosen == name) {
        true => Entry::from_environment(&["password"], &["cacert"])
            .under(Some(entry))
            .under(Some(Entry::from_environment(&[], &["region_name"]))),
        false => entry,
    })
}

impl Account {
    pub fn by_password(&self) -> bool {
        self.sdk.auth_type.as_deref() == Some("v3password")
    }

    /// The operator's own, so its files are read and its overrides are trusted.
    pub fn named(name: &str) -> Result<Self, String> {
        let entry = if name == ENVIRONMENT_CLOUD {
            Entry::from_environment(AUTH_KEYS, OTHER_KEYS)
        } else {
            entry_in_files(name)?
        };
        let mut account =
            entry.account().map_err(|error| format!("the cloud `{name}` cannot be used: {error}"))?;
        let file = |key: &str| {
            entry
                .text(key)
                .map(|path| read_bytes(Path::new(path)).map_err(|error| format!("{key}: {error}")))
                .transpose()
        };
        account.tls.authorities = file("cacert")?;
        let key = file("key")?.unwrap_or_default();
        account.tls.identity = file("cert")?.map(|certificate| [certificate, key].join(&b'\n'));
        let overrides = entry
            .other
            .iter()
            .filter_map(|(key, url)| Some((key.strip_suffix("_endpoint_override")?, url.as_str()?)));
        account.overrides =
            overrides.map(|(service, url)| (service.replace('-', "_"), url.to_owned())).collect();
        Ok(account)
    }

    /// From a cluster's Secret, which its tenant controls.
    pub fn of_tenant(
        clouds_yaml: &str,
        cloud: &str,
        authorities: Option<Vec<u8>>,
        allowed: &[Url],
    ) -> Result<Self, String> {
        let mut file = parse(clouds_yaml).ok_or("its clouds.yaml cannot be parsed")?;
        let mut account = file
            .clouds
            .remove(cloud)
            .ok_or("its clouds.yaml has no entry for identityRef.cloudName")?
            .account()?;
        if !allowed.iter().filter_map(identity_url).any(|url| url == account.auth_url) {
            return Err("its auth_url is not in openstack.cluster_credentials.allowed_auth_urls".to_owned());
        }
        account.tls.authorities = authorities;
        Ok(account)
    }
}
