//! Credentials, found as the `openstack` command finds them: `clouds.yaml` with `secure.yaml`, or `OS_*`.
//!
//! No error from here quotes a value of those files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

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
    pub credentials: Credentials,
    pub region: Option<String>,
    pub interface: String,
    /// By service type, with underscores.
    pub overrides: BTreeMap<String, String>,
    pub tls: Tls,
}

/// The `auth` object of a sign-in request to Keystone. It holds the secret, so it has no `Debug`.
#[derive(Clone)]
pub struct Credentials {
    pub method: Method,
    pub auth: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Password,
    ApplicationCredential,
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

    /// The value of the first of `keys` that is set. The error names the first key, which is the usual one.
    fn required(&self, keys: &[&str]) -> Result<&str, String> {
        self.credential(keys).ok_or_else(|| format!("it has no auth.{}", keys[0]))
    }

    fn method(&self) -> Result<Method, String> {
        let has_secret = self.credential(&["application_credential_secret"]).is_some();
        match self.text("auth_type") {
            Some("v3applicationcredential" | "applicationcredential") => Ok(Method::ApplicationCredential),
            None if has_secret => Ok(Method::ApplicationCredential),
            None | Some("password" | "v3password") => Ok(Method::Password),
            Some(_) => {
                Err("its auth_type is not supported; use a password or an application credential".to_owned())
            }
        }
    }

    /// The id and name of the domain of the `user` or the `project`. Where `owner` has no domain of its own,
    /// `domain_id`, `domain_name` and `default_domain` stand for it.
    fn domain_of(&self, owner: &str) -> (Option<&str>, Option<&str>) {
        let id = self.credential(&[&format!("{owner}_domain_id")]);
        let name = self.credential(&[&format!("{owner}_domain_name")]);
        if id.is_some() || name.is_some() {
            return (id, name);
        }
        (self.credential(&["domain_id"]).or(self.text("default_domain")), self.credential(&["domain_name"]))
    }

    /// The user by id, or else by name and domain.
    fn user(&self) -> Result<Value, String> {
        if let Some(id) = self.credential(&["user_id"]) {
            return Ok(json!({"id": id}));
        }
        let domain = match self.domain_of("user") {
            (Some(id), _) => json!({"id": id}),
            (None, Some(name)) => json!({"name": name}),
            (None, None) => Value::Null,
        };
        Ok(json!({"name": self.required(&["username"])?, "domain": domain}))
    }

    /// What a password's token is for: a project, a domain or the system. Null asks for the user's default project.
    fn scope(&self) -> Value {
        let domain = |(id, name): (Option<&str>, Option<&str>)| match (id, name) {
            (None, None) => Value::Null,
            _ => json!({"id": id, "name": name}),
        };
        let project_domain = domain(self.domain_of("project"));
        let scope_domain = domain((self.credential(&["domain_id"]), self.credential(&["domain_name"])));
        if let Some(id) = self.credential(&["project_id", "tenant_id"]) {
            // With a name too, Keystone would look the project up by that name.
            json!({"project": {"id": id, "domain": project_domain}})
        } else if let Some(name) = self.credential(&["project_name", "tenant_name"]) {
            json!({"project": {"name": name, "domain": project_domain}})
        } else if !scope_domain.is_null() {
            json!({"domain": scope_domain})
        } else if let Some(system) = self.credential(&["system_scope"]) {
            json!({"system": {"all": system == "all"}})
        } else {
            Value::Null
        }
    }

    fn password_auth(&self) -> Result<Value, String> {
        let password = self.required(&["password"])?;
        let mut user = self.user()?;
        user["password"] = password.into();
        Ok(json!({"identity": {"methods": ["password"], "password": {"user": user}}, "scope": self.scope()}))
    }

    /// An application credential belongs to one project, so the request has no scope.
    fn application_credential_auth(&self) -> Result<Value, String> {
        let secret = self.required(&["application_credential_secret"])?;
        let id = self.required(&["application_credential_id"]);
        let credential = match (id, self.credential(&["application_credential_name"])) {
            (Ok(id), _) => json!({"id": id, "secret": secret}),
            (Err(_), Some(name)) => json!({"name": name, "secret": secret, "user": self.user()?}),
            (Err(missing), None) => return Err(missing),
        };
        Ok(json!({"identity": {"methods": ["application_credential"], "application_credential": credential}}))
    }

    fn credentials(&self) -> Result<Credentials, String> {
        let method = self.method()?;
        let auth = match method {
            Method::Password => self.password_auth()?,
            Method::ApplicationCredential => self.application_credential_auth()?,
        };
        Ok(Credentials { method, auth: crate::text::without_nulls(auth) })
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
            credentials: self.credentials()?,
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
