//! A workload cluster's kubeconfig, which its tenant controls.
//!
//! It could make stagewatch run a program, read a file or call any address. So only a server, inline certificates
//! and a token are taken from it, and anything else refuses the whole file.

use std::collections::BTreeMap;
use std::net::IpAddr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ipnet::IpNet;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde::Deserialize;
use serde_json::Value;
use url::{Host, Url};

type Fields = BTreeMap<String, Value>;

const CLUSTER_KEYS: &[&str] = &["server", "certificate-authority-data", "tls-server-name", "extensions"];
const USER_KEYS: &[&str] = &["client-certificate-data", "client-key-data", "token", "extensions"];
/// Keys that are safe to name in a refusal. Any other might be a secret in the wrong place.
const KNOWN_REFUSALS: &[&str] = &[
    "exec",
    "auth-provider",
    "proxy-url",
    "certificate-authority",
    "client-certificate",
    "client-key",
    "tokenFile",
    "insecure-skip-tls-verify",
    "username",
    "password",
];

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct File {
    current_context: Option<String>,
    #[serde(default)]
    contexts: Vec<Entry>,
    clusters: Vec<Entry>,
    users: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    #[serde(default, alias = "cluster", alias = "user", alias = "context")]
    fields: Fields,
}

impl Entry {
    fn text(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.as_str()
    }
}

/// The entry of that name, or the only one if no name is given.
fn pick<'a>(entries: &'a [Entry], name: Option<&str>) -> Option<&'a Entry> {
    match (name.filter(|name| !name.is_empty()), entries) {
        (Some(name), _) => entries.iter().find(|entry| entry.name == name),
        (None, [only]) => Some(only),
        (None, _) => None,
    }
}

/// Refuses an entry that sets any key but the `allowed` ones.
fn refuse_others(entry: &Entry, allowed: &[&str]) -> Result<(), String> {
    let is_set = |value: &Value| !matches!(value, Value::Null | Value::Bool(false)) && value != "";
    match entry.fields.iter().find(|(key, value)| !allowed.contains(&key.as_str()) && is_set(value)) {
        Some((key, _)) if KNOWN_REFUSALS.contains(&key.as_str()) => Err(format!(
            "its kubeconfig is refused because it uses `{key}`; only inline certificates and tokens are accepted"
        )),
        Some(_) => {
            Err("its kubeconfig is refused; only inline certificates and tokens are accepted".to_owned())
        }
        None => Ok(()),
    }
}

/// Client settings from a tenant's kubeconfig, whose server must be in one of the `allowed` networks.
pub async fn vet(yaml: &str, allowed: &[IpNet]) -> Result<kube::Config, String> {
    let invalid = |what: &str| format!("its kubeconfig has no valid {what}");
    let file: File =
        crate::core::text::from_yaml(yaml).map_err(|_| "its kubeconfig cannot be parsed".to_owned())?;
    let context = pick(&file.contexts, file.current_context.as_deref());
    let cluster = pick(&file.clusters, context.and_then(|context| context.text("cluster")))
        .ok_or_else(|| invalid("cluster"))?;
    let user =
        pick(&file.users, context.and_then(|context| context.text("user"))).ok_or_else(|| invalid("user"))?;
    refuse_others(cluster, CLUSTER_KEYS)?;
    refuse_others(user, USER_KEYS)?;

    let server =
        cluster.text("server").and_then(|url| Url::parse(url).ok()).filter(|url| url.scheme() == "https");
    let server = server.ok_or_else(|| invalid("https server"))?;
    let port = server.port_or_known_default().unwrap_or(443);
    let (name, addresses): (_, Vec<IpAddr>) = match server.host().ok_or_else(|| invalid("server"))? {
        Host::Ipv4(address) => (None, vec![address.into()]),
        Host::Ipv6(address) => (None, vec![address.into()]),
        Host::Domain(name) => {
            let found = tokio::net::lookup_host((name, port))
                .await
                .map_err(|_| "its server's name does not resolve")?;
            (Some(name), found.map(|address| address.ip()).collect())
        }
    };
    let permitted = |address: &IpAddr| allowed.iter().any(|network| network.contains(address));
    let Some(address) = addresses.iter().map(IpAddr::to_canonical).find(permitted) else {
        return Err(
            "its server is refused because it is outside kubernetes.workload.allowed_networks".to_owned()
        );
    };

    // Connect to the address that was checked, not to whatever the name resolves to next.
    let pinned = format!("https://{}", std::net::SocketAddr::new(address, port));
    let mut config = kube::Config::new(pinned.parse().map_err(|_| invalid("server"))?);
    config.proxy_url = None;
    config.tls_server_name = cluster.text("tls-server-name").or(name).map(str::to_owned);
    if let Some(data) = cluster.text("certificate-authority-data") {
        let pem = STANDARD.decode(data.trim()).map_err(|_| invalid("certificate authority"))?;
        let roots = CertificateDer::pem_slice_iter(&pem).map(|root| root.map(|root| root.to_vec()));
        config.root_cert =
            Some(roots.collect::<Result<_, _>>().map_err(|_| invalid("certificate authority"))?);
    }
    config.auth_info.token = user.text("token").map(Into::into);
    config.auth_info.client_certificate_data = user.text("client-certificate-data").map(Into::into);
    config.auth_info.client_key_data = user.text("client-key-data").map(Into::into);
    Ok(config)
}
