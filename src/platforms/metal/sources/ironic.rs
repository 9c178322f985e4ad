//! Ironic's nodes: standalone, with no login or `http_basic`, or behind Keystone.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::{HeaderValue, StatusCode};
use reqwest::Client;
use serde_json::Value;
use std::path::Path;
use tokio::time::{Instant, sleep_until};

use crate::clients::openstack::account::Tls;
use crate::clients::openstack::cloud::{Cloud, Timing, escape};
use crate::clients::openstack::session::{self, CloudError};
use crate::clients::{Sink, Task};
use crate::core::engine::Status;
use crate::core::facts::Object;
use crate::core::facts::store::Coverage;
use crate::platforms::metal::config::Ironic;
use crate::platforms::metal::facts::ironic;
use crate::platforms::metal::kinds;

pub const SOURCE: &str = "ironic";
/// The first with all that is read. Without one, Ironic answers as 1.1, which has no names.
const MINOR_VERSION: u32 = 44;
const HAS_FAULT: u32 = 42;
const MAX_NODES: usize = 100_000;

/// Where to ask, and the header that lets us.
pub struct Access {
    pub client: Client,
    pub url: String,
    pub login: Option<(&'static str, HeaderValue)>,
}

pub async fn start(config: &Ironic, sink: &Sink) -> Option<Task> {
    if config.url.is_none() && config.cloud.is_none() {
        sink.coverage(kinds::IRONIC_NODE, "", Coverage::NotInstalled).await;
        return None;
    }
    sink.health(SOURCE, "", Status::Loading).await;
    sink.coverage(kinds::IRONIC_NODE, "", Coverage::Stale).await;
    let timing = Timing { interval: config.interval.0, timeout: config.timeout.0 };
    let cloud = config.cloud.as_ref().map(|name| Cloud::configured(name, timing));
    let (config, sink) = (config.clone(), sink.clone());
    Some(Task::spawn(async move {
        loop {
            let next = Instant::now() + config.interval.0;
            let (coverage, status) = match round(&config, cloud.as_ref()).await {
                Ok(nodes) => {
                    sink.replace(kinds::IRONIC_NODE, "", nodes).await;
                    (Coverage::Complete, Status::Up)
                }
                Err(CloudError::Status(401)) => (
                    Coverage::Stale,
                    Status::Down(
                        "Ironic refuses the login (HTTP 401); check ironic.username and ironic.password_file"
                            .to_owned(),
                    ),
                ),
                Err(error) => (Coverage::Stale, Status::Down(error.to_string())),
            };
            sink.coverage(kinds::IRONIC_NODE, "", coverage).await;
            sink.health(SOURCE, "", status).await;
            sleep_until(next).await;
        }
    }))
}

async fn round(config: &Ironic, cloud: Option<&Cloud>) -> Result<Vec<Object>, CloudError> {
    let Some(cloud) = cloud else {
        return nodes(&standalone(config).map_err(CloudError::SignIn)?, config.page_size).await;
    };
    let attempt = async || {
        let access = cloud
            .session()
            .await?
            .ironic()
            .ok_or(CloudError::SignIn("the cloud's catalog has no baremetal service".to_owned()))?;
        nodes(&access, config.page_size).await
    };
    match attempt().await {
        Err(CloudError::Status(401)) => {
            cloud.sign_out().await;
            attempt().await
        }
        other => other,
    }
}

/// Its files are read each time, as the operator that runs Ironic may replace them.
fn standalone(config: &Ironic) -> Result<Access, String> {
    let unreadable = |path: &Path, error| format!("{} cannot be read: {error}", path.display());
    let read = |path: &Path| crate::core::text::read_small(path).map_err(|error| unreadable(path, error));
    let read_password =
        |path: &Path| crate::core::text::read_password(path).map_err(|error| unreadable(path, error));
    let tls = Tls {
        authorities: config.ca_file.as_deref().map(read).transpose()?,
        insecure: config.insecure,
        identity: None,
    };
    let password = config.password_file.as_deref().map(read_password).transpose()?;
    let login = config.username.as_ref().zip(password).and_then(|(user, password)| {
        let encoded = STANDARD.encode(format!("{user}:{password}"));
        let mut value = HeaderValue::from_str(&format!("Basic {encoded}")).ok()?;
        value.set_sensitive(true);
        Some(("Authorization", value))
    });
    let url = crate::clients::openstack::catalog::versioned(config.url.as_deref().unwrap_or_default(), "v1");
    Ok(Access { client: session::client(&tls, config.timeout.0)?, url, login })
}

/// The link to the next page has the server's own idea of its address, so only its marker is used.
async fn nodes(access: &Access, page_size: u32) -> Result<Vec<Object>, CloudError> {
    let (mut nodes, mut marker, mut version) = (Vec::<Object>::new(), String::new(), MINOR_VERSION);
    while nodes.len() < MAX_NODES {
        let fault = if version >= HAS_FAULT { ",fault" } else { "" };
        let url = format!("{}/nodes?fields={}{fault}&limit={page_size}{marker}", access.url, ironic::FIELDS);
        let mut request =
            access.client.get(url).header("X-OpenStack-Ironic-API-Version", format!("1.{version}"));
        if let Some((name, value)) = &access.login {
            request = request.header(*name, value.clone());
        }
        let response = request.send().await.map_err(session::failed)?;
        let newest = response.headers().get("X-OpenStack-Ironic-API-Maximum-Version");
        let newest = newest.and_then(|value| value.to_str().ok()?.strip_prefix("1.")?.parse().ok());
        if let Some(older) =
            newest.filter(|newest| response.status() == StatusCode::NOT_ACCEPTABLE && *newest < version)
        {
            version = older;
            continue;
        }
        let page: Value = session::json(response).await?;
        let items = page["nodes"].as_array().ok_or(CloudError::Malformed)?;
        nodes.extend(
            items
                .iter()
                .filter_map(|item| ironic::parse(item).inspect_err(|error| tracing::warn!("{error}")).ok()),
        );
        match items.last().and_then(|item| item["uuid"].as_str()).filter(|_| page["next"].is_string()) {
            Some(last) if marker == format!("&marker={}", escape(last)) => break,
            Some(last) => marker = format!("&marker={}", escape(last)),
            None => return Ok(nodes),
        }
    }
    Err(CloudError::Malformed)
}
