//! One sign-in, and requests with its token.
//!
//! Signing in is the SDK's. The HTTP client is ours, because that of the SDK's own session follows redirects with
//! the token, reads replies of any size, and takes a CA only as a path.

use std::collections::BTreeMap;
use std::time::Duration;

use http::{HeaderValue, StatusCode};
use jiff::Timestamp;
use openstack_sdk::auth::auth_helper::Noop;
use openstack_sdk::auth::authtoken::AuthTokenScope;
use openstack_sdk::auth::{Auth, AuthError};
use openstack_sdk_auth_applicationcredential::ApplicationCredentialAuthenticator;
use openstack_sdk_auth_core::{AuthToken, OpenStackAuthType};
use openstack_sdk_auth_password::PasswordAuthenticator;
use reqwest::{Certificate, Client, Identity, redirect};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::account::{Account, Tls};
use super::catalog;
use crate::facts::cloud::Service;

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
    /// Whether the next project would meet it too.
    pub fn is_general(&self) -> bool {
        !matches!(self, Self::Forbidden | Self::Status(400 | 404 | 500) | Self::Malformed)
    }
}

/// Names the host but not the path, so that the same fault reads the same for every request.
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

fn refusal(error: AuthError, by_password: bool) -> String {
    let code = match error {
        AuthError::Reqwest { source } => return connection(&source),
        AuthError::AuthReceipt(_) => {
            return "Keystone asks for a second factor; use an application credential".to_owned();
        }
        AuthError::Identity(error) => error.code,
        AuthError::UnknownAuth { code, .. } => code.into(),
        _ => return "Keystone's reply to the sign-in cannot be parsed".to_owned(),
    };
    match (code, by_password) {
        (401, true) => {
            "Keystone refuses the user name and password, or the user has no role in the project (HTTP 401)"
                .to_owned()
        }
        (401, false) => {
            "Keystone refuses the application credential: its secret is wrong or it has expired (HTTP 401)"
                .to_owned()
        }
        (404, false) => {
            "Keystone does not know the application credential (HTTP 404); make a new one".to_owned()
        }
        (400, _) => {
            "Keystone finds the sign-in incomplete (HTTP 400); a user or project name needs its domain"
                .to_owned()
        }
        _ => format!("Keystone answered the sign-in with HTTP {code}; check auth_url"),
    }
}

/// The sign-in for an application credential that is given by name. SDK 0.22 drops the name, and misspells the
/// domain of its user.
fn named_credential(account: &Account) -> Option<Value> {
    let given = account.sdk.auth.as_ref().filter(|_| !account.by_password())?;
    let name =
        given.application_credential_name.as_ref().filter(|_| given.application_credential_id.is_none())?;
    let secret = given.application_credential_secret.as_ref()?.expose_secret();
    let user = match (&given.user_id, &given.user_domain_id) {
        (Some(id), _) => json!({"id": id}),
        (None, Some(domain)) => json!({"name": given.username, "domain": {"id": domain}}),
        (None, None) => json!({"name": given.username, "domain": {"name": given.user_domain_name}}),
    };
    let credential = json!({"name": name, "secret": secret, "user": user});
    Some(
        json!({"auth": {"identity": {"methods": ["application_credential"], "application_credential": credential}}}),
    )
}

async fn send_sign_in(client: &Client, account: &Account, request: &Value) -> Result<Auth, AuthError> {
    let response = client.post(format!("{}auth/tokens", account.auth_url)).json(request).send().await?;
    Ok(Auth::AuthToken(Box::new(AuthToken::from_reqwest_response(response).await?)))
}

pub struct Session {
    client: Client,
    token: HeaderValue,
    ironic_url: Option<String>,
    pub expires: Timestamp,
    pub identity_url: String,
    pub region: String,
    pub endpoints: BTreeMap<Service, String>,
    /// Its id and name.
    pub project: Option<(String, String)>,
    pub is_admin: bool,
}

impl Session {
    pub async fn sign_in(account: &Account, timeout: Duration) -> Result<Self, String> {
        let client = client(&account.tls, timeout)?;
        let by_password = account.by_password();
        let auth = match named_credential(account) {
            Some(request) => send_sign_in(&client, account, &request).await,
            None => {
                let method: &dyn OpenStackAuthType =
                    if by_password { &PasswordAuthenticator } else { &ApplicationCredentialAuthenticator };
                let incomplete = || "the credentials are incomplete".to_owned();
                let wanted = method.requirements(None).map_err(|_| incomplete())?;
                let values =
                    openstack_sdk_core::auth::gather_auth_data(&wanted, &account.sdk, &Noop::default()).await;
                let values = values.map_err(|_| incomplete())?;
                let scope = AuthTokenScope::try_from(&account.sdk).ok();
                let scope = scope.filter(|scope| *scope != AuthTokenScope::Unscoped);
                method.auth(&client, &account.auth_url, &values, scope.as_ref(), None).await
            }
        };
        let unusable = || "Keystone's reply to the sign-in holds no token".to_owned();
        let Auth::AuthToken(auth) = auth.map_err(|error| refusal(error, by_password))? else {
            return Err(unusable());
        };
        let mut token = HeaderValue::from_str(auth.token.expose_secret()).map_err(|_| unusable())?;
        token.set_sensitive(true);
        let info = auth.auth_info.ok_or_else(unusable)?.token;
        let (region, endpoints) = catalog::endpoints(account, info.catalog.as_deref().unwrap_or_default())?;
        Ok(Self {
            client,
            token,
            ironic_url: catalog::ironic(account, info.catalog.as_deref().unwrap_or_default(), &region),
            expires: Timestamp::from_second(info.expires_at.timestamp()).unwrap_or(Timestamp::MAX),
            identity_url: account.auth_url.as_str().trim_end_matches('/').to_owned(),
            region,
            endpoints,
            project: info.project.and_then(|project| Some((project.id?, project.name.unwrap_or_default()))),
            is_admin: info.roles.iter().flatten().any(|role| role.name.eq_ignore_ascii_case("admin")),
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
            // Below this, quotas that are Neutron's show as unlimited.
            request = request.header("OpenStack-API-Version", "compute 2.57");
        }
        json(request.send().await.map_err(failed)?).await
    }

    pub fn ironic(&self) -> Option<super::ironic::Access> {
        let login = Some(("X-Auth-Token", self.token.clone()));
        Some(super::ironic::Access { client: self.client.clone(), url: self.ironic_url.clone()?, login })
    }
}

pub fn failed(error: reqwest::Error) -> CloudError {
    CloudError::Connection(connection(&error))
}

pub async fn json(mut response: reqwest::Response) -> Result<Value, CloudError> {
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
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        if body.len() + chunk.len() > REPLY_CAP {
            return Err(CloudError::Malformed);
        }
        body.extend_from_slice(&chunk);
    }
    serde_json::from_slice(&body).map_err(|_| CloudError::Malformed)
}

/// Seconds, or a date.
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
