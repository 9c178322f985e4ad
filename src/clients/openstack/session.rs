//! One sign-in to Keystone, and requests with its token.
//!
//! No redirect is followed, since it would take the token elsewhere, and no reply is read beyond a fixed size.

use std::collections::BTreeMap;
use std::time::Duration;

use http::{HeaderValue, StatusCode};
use jiff::Timestamp;
use reqwest::{Certificate, Client, Identity, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::account::{Account, Method, Tls};
use super::catalog::{self, CatalogEntry};
use crate::core::facts::quota::Service;

const REPLY_CAP: usize = 32 << 20;
const LONGEST_PAUSE: Duration = Duration::from_secs(900);

#[derive(Clone, Debug, thiserror::Error)]
pub enum CloudError {
    #[error("{0}")]
    SignIn(String),
    #[error("{0}")]
    Connection(String),
    #[error("it asks for a pause of {} s (HTTP 429 or 503)", .0.as_secs())]
    Busy(Duration),
    #[error("its policy forbids the request (HTTP 403)")]
    Forbidden,
    #[error("it answered HTTP {0}")]
    Status(u16),
    #[error("its reply cannot be parsed")]
    Malformed,
}

impl CloudError {
    /// Whether a request for any other project would hit this error too.
    pub fn is_general(&self) -> bool {
        !matches!(self, Self::Forbidden | Self::Status(400 | 404 | 500) | Self::Malformed)
    }
}

/// Describes a failed request. It names the host but not the path, so that the same fault reads the same
/// for every request.
fn connection(error: &reqwest::Error) -> String {
    let host = error.url().map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    let first: &dyn std::error::Error = error;
    let reason =
        std::iter::successors(Some(first), |error| error.source()).last().unwrap_or(first).to_string();
    match reason {
        _ if error.is_timeout() => format!("{host} did not answer in time"),
        _ if error.is_decode() => format!("the reply of {host} cannot be parsed"),
        reason if reason.contains("certificate") => {
            format!(
                "the TLS certificate of {host} is not trusted ({reason}); set cacert to the CA that issued it"
            )
        }
        reason => format!("{host} cannot be reached: {reason}"),
    }
}

pub fn client(tls: &Tls, timeout: Duration) -> Result<Client, String> {
    let mut builder = Client::builder()
        .user_agent(concat!("stagewatch/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .timeout(timeout)
        .tls_danger_accept_invalid_certs(tls.insecure);
    if let Some(pem) = &tls.authorities {
        let roots = Certificate::from_pem_bundle(pem).ok().filter(|roots| !roots.is_empty());
        builder = builder.tls_certs_merge(roots.ok_or("cacert holds no certificate in PEM form")?);
    }
    if let Some(pem) = &tls.identity {
        builder = builder.identity(
            Identity::from_pem(pem)
                .map_err(|_| "cert and key are not a certificate and its key in PEM form")?,
        );
    }
    builder.build().map_err(|error| format!("TLS cannot be set up: {error}"))
}

/// Why Keystone refused a sign-in, and what to do about it.
fn refusal(response: &reqwest::Response, method: Method) -> String {
    let has_receipt = response.headers().contains_key("openstack-auth-receipt");
    let reason = match (response.status().as_u16(), method) {
        (401, _) if has_receipt => "Keystone asks for a second factor; use an application credential",
        (401, Method::Password) => {
            "Keystone refuses the user name and password, or the user has no role in the project (HTTP 401)"
        }
        (401, Method::ApplicationCredential) => {
            "Keystone refuses the application credential: its secret is wrong or it has expired (HTTP 401)"
        }
        (404, Method::ApplicationCredential) => {
            "Keystone does not know the application credential (HTTP 404); make a new one"
        }
        (400, _) => {
            "Keystone finds the sign-in incomplete (HTTP 400); a user or project name needs its domain"
        }
        (code, _) => return format!("Keystone answered the sign-in with HTTP {code}; check auth_url"),
    };
    reason.to_owned()
}

#[derive(Deserialize)]
struct SignInReply {
    token: TokenDetails,
}

#[derive(Deserialize)]
struct TokenDetails {
    expires_at: Timestamp,
    catalog: Option<Vec<CatalogEntry>>,
    project: Option<IdAndName>,
    roles: Option<Vec<IdAndName>>,
}

#[derive(Deserialize)]
struct IdAndName {
    id: Option<String>,
    #[serde(default)]
    name: String,
}

/// Signs in, and returns the token with what Keystone says of it.
async fn issue_token(client: &Client, account: &Account) -> Result<(HeaderValue, TokenDetails), String> {
    let url = format!("{}auth/tokens", account.auth_url);
    let request = client.post(url).json(&json!({"auth": account.credentials.auth}));
    let response = request.send().await.map_err(|error| connection(&error))?;
    if !response.status().is_success() {
        return Err(refusal(&response, account.credentials.method));
    }
    let token = response.headers().get("X-Subject-Token").cloned();
    let mut token = token.ok_or("Keystone's reply to the sign-in cannot be parsed")?;
    token.set_sensitive(true);
    match read_json::<SignInReply>(response).await {
        Ok(reply) => Ok((token, reply.token)),
        Err(CloudError::Connection(reason)) => Err(reason),
        Err(_) => {
            Err(format!("the reply of {} cannot be parsed", account.auth_url.origin().ascii_serialization()))
        }
    }
}

pub struct Session {
    client: Client,
    token: HeaderValue,
    ironic_url: Option<String>,
    pub expires: Timestamp,
    pub identity_url: String,
    pub region: String,
    pub endpoints: BTreeMap<Service, String>,
    /// The id and name of the token's project.
    pub project: Option<(String, String)>,
    pub is_admin: bool,
}

impl Session {
    pub async fn sign_in(account: &Account, timeout: Duration) -> Result<Self, String> {
        let client = client(&account.tls, timeout)?;
        let (token, details) = issue_token(&client, account).await?;
        let services = details.catalog.unwrap_or_default();
        let (region, endpoints) = catalog::endpoints(account, &services)?;
        Ok(Self {
            client,
            token,
            ironic_url: catalog::ironic(account, &services, &region),
            expires: details.expires_at,
            identity_url: account.auth_url.as_str().trim_end_matches('/').to_owned(),
            region,
            endpoints,
            project: details.project.and_then(|project| Some((project.id?, project.name))),
            is_admin: details.roles.iter().flatten().any(|role| role.name.eq_ignore_ascii_case("admin")),
        })
    }

    /// A GET, or a POST of `action`. The one action that is sent, for a console log, changes nothing.
    pub async fn request(
        &self,
        service: Option<Service>,
        path: &str,
        action: Option<&Value>,
    ) -> Result<Value, CloudError> {
        let base = match service {
            Some(service) => self.endpoints.get(&service).ok_or(CloudError::Status(404))?,
            None => &self.identity_url,
        };
        let url = format!("{base}{path}");
        let mut request =
            action.map_or_else(|| self.client.get(&url), |action| self.client.post(&url).json(action));
        request = request.header("X-Auth-Token", self.token.clone()).header("Accept", "application/json");
        if service == Some(Service::Nova) {
            // Below this microversion, quotas that are Neutron's show as unlimited.
            request = request.header("OpenStack-API-Version", "compute 2.57");
        }
        json(request.send().await.map_err(failed)?).await
    }

    pub fn ironic(&self) -> Option<crate::platforms::metal::sources::ironic::Access> {
        let login = Some(("X-Auth-Token", self.token.clone()));
        Some(crate::platforms::metal::sources::ironic::Access {
            client: self.client.clone(),
            url: self.ironic_url.clone()?,
            login,
        })
    }
}

pub fn failed(error: reqwest::Error) -> CloudError {
    CloudError::Connection(connection(&error))
}

/// The body of a successful reply, or what its status means.
pub async fn json(response: reqwest::Response) -> Result<Value, CloudError> {
    let pause =
        response.headers().get("Retry-After").and_then(|value| value.to_str().ok()).and_then(retry_after);
    match (response.status(), pause) {
        (status, _) if status.is_success() => {}
        (StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE, Some(pause)) => {
            return Err(CloudError::Busy(pause));
        }
        (StatusCode::FORBIDDEN, _) => return Err(CloudError::Forbidden),
        (status, _) => return Err(CloudError::Status(status.as_u16())),
    }
    read_json(response).await
}

async fn read_json<T: DeserializeOwned>(mut response: reqwest::Response) -> Result<T, CloudError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        if body.len() + chunk.len() > REPLY_CAP {
            return Err(CloudError::Malformed);
        }
        body.extend_from_slice(&chunk);
    }
    serde_json::from_slice(&body).map_err(|_| CloudError::Malformed)
}

/// The pause that a `Retry-After` header asks for, in seconds or as a date.
fn retry_after(value: &str) -> Option<Duration> {
    let until_date = || {
        let date = jiff::fmt::rfc2822::parse(value).ok()?.timestamp();
        Some(Duration::try_from(date.duration_since(Timestamp::now())).unwrap_or_default())
    };
    value
        .trim()
        .parse()
        .ok()
        .map(Duration::from_secs)
        .or_else(until_date)
        .map(|pause| pause.min(LONGEST_PAUSE))
}
