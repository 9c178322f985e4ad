//! A cloud over time: keeps a session alive, and keeps to the pauses that its services ask for.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use tokio::sync::{Mutex, watch};
use tokio::time::Instant;

use super::account::Account;
use super::session::{CloudError, Session};
use crate::core::facts::Str;
use crate::core::facts::quota::{Project, Service};

const RENEW_BEFORE: SignedDuration = SignedDuration::from_mins(2);
/// A longer pause takes the source down until it is over.
const SHORT_PAUSE: Duration = Duration::from_secs(10);
const MAX_PAGES: usize = 1000;

enum SignIn {
    Untried,
    Done(Arc<Session>),
    /// Not tried again before this moment: Keystone locks a user out after a few wrong passwords.
    Failed(String, Instant),
}

#[derive(Clone, Copy)]
pub struct Timing {
    /// For one request.
    pub timeout: Duration,
    /// Between two rounds of polling.
    pub interval: Duration,
}

pub struct Cloud {
    pub name: Str,
    /// `None` for a configured cloud, whose files are read at each sign-in so that a new secret is picked up.
    account: Option<Account>,
    timeout: Duration,
    interval: Duration,
    sign_in: Mutex<SignIn>,
    paused_until: Mutex<BTreeMap<Option<Service>, Instant>>,
    /// The projects whose quotas are read.
    pub projects: watch::Sender<Arc<Vec<Project>>>,
}

impl Cloud {
    pub fn configured(name: &str, timing: Timing) -> Self {
        Self {
            name: name.into(),
            account: None,
            timeout: timing.timeout,
            interval: timing.interval,
            sign_in: Mutex::new(SignIn::Untried),
            paused_until: Mutex::default(),
            projects: watch::Sender::default(),
        }
    }

    /// A cloud that is reached with a tenant's credentials. It is named after its Keystone's host.
    pub fn of_tenant(account: Account, timing: Timing) -> Self {
        let cloud = Self::configured(account.auth_url.authority(), timing);
        Self { account: Some(account), ..cloud }
    }

    pub fn source(&self, service: &str) -> String {
        format!("openstack/{}/{service}", self.name)
    }

    pub fn project(&self, session: &Session, id: &str, name: &str) -> Project {
        let name = crate::core::causes::redact::printable(name).into();
        Project { cloud: self.name.clone(), region: session.region.as_str().into(), id: id.into(), name }
    }

    pub fn has_project(&self, id: &str) -> bool {
        self.projects.borrow().iter().any(|project| project.id == id)
    }

    pub async fn session(&self) -> Result<Arc<Session>, CloudError> {
        let mut state = self.sign_in.lock().await;
        match &*state {
            SignIn::Done(session) if session.expires.duration_since(Timestamp::now()) > RENEW_BEFORE => {
                return Ok(session.clone());
            }
            SignIn::Failed(why, until) if Instant::now() < *until => {
                return Err(CloudError::SignIn(why.clone()));
            }
            _ => {}
        }
        let attempt = async {
            let account = self.account.clone().map_or_else(|| Account::named(&self.name), Ok)?;
            Session::sign_in(&account, self.timeout).await.map(Arc::new)
        };
        let outcome = attempt.await;
        *state = match &outcome {
            Ok(session) => SignIn::Done(session.clone()),
            Err(why) => SignIn::Failed(why.clone(), Instant::now() + self.interval.mul_f32(0.9)),
        };
        outcome.map_err(CloudError::SignIn)
    }

    /// Forgets the session after a 401, so that the next request signs in again.
    pub async fn sign_out(&self) {
        *self.sign_in.lock().await = SignIn::Untried;
    }

    /// Sends a request to a service, or to Keystone if `service` is `None`. It is repeated once after a 401, with a
    /// new token, and once after a short pause that the service asks for.
    pub async fn request(
        &self,
        service: Option<Service>,
        path: &str,
        action: Option<&Value>,
    ) -> Result<Value, CloudError> {
        let (mut renewed, mut waited) = (false, false);
        loop {
            let until = self.paused_until.lock().await.get(&service).copied();
            let pause = until.map(|until| until.duration_since(Instant::now())).unwrap_or_default();
            if pause > SHORT_PAUSE {
                return Err(CloudError::Busy(Duration::from_secs(pause.as_secs().next_multiple_of(60))));
            } else if !pause.is_zero() {
                tokio::time::sleep(pause).await;
            }
            let session = self.session().await?;
            match session.request(service, path, action).await {
                Err(CloudError::Status(401)) if !renewed => {
                    renewed = true;
                    let mut state = self.sign_in.lock().await;
                    if matches!(&*state, SignIn::Done(current) if Arc::ptr_eq(current, &session)) {
                        *state = SignIn::Untried;
                    }
                }
                Err(CloudError::Busy(pause)) => {
                    self.paused_until.lock().await.insert(service, Instant::now() + pause);
                    if waited {
                        return Err(CloudError::Busy(pause));
                    }
                    waited = true;
                }
                other => return other,
            }
        }
    }

    pub async fn get(&self, service: Service, path: &str) -> Result<Value, CloudError> {
        self.request(Some(service), path, None).await
    }

    /// Every item of a paged list. The link to the next page is never followed: a proxy can make its host wrong,
    /// and Octavia drops the filter from it. The last id is added to our own query instead.
    pub async fn list<T>(
        &self,
        service: Option<Service>,
        path: &str,
        field: &str,
        mut keep: impl FnMut(Value) -> Option<T>,
    ) -> Result<Vec<T>, CloudError> {
        let (mut all, mut next) = (Vec::new(), path.to_owned());
        for _ in 0..MAX_PAGES {
            let mut page = self.request(service, &next, None).await?;
            let has_more = has_next_page(&page, field);
            let Some(Value::Array(items)) = page.get_mut(field).map(Value::take) else { break };
            let last =
                items.last().and_then(|item| item["uuid"].as_str().or(item["id"].as_str())).map(escape);
            all.extend(items.into_iter().filter_map(&mut keep));
            let marker = match last {
                Some(marker) if has_more => marker,
                _ => return Ok(all),
            };
            let following = format!("{path}{}marker={marker}", if path.contains('?') { '&' } else { '?' });
            if following == next {
                // The service ignores the marker.
                break;
            }
            next = following;
        }
        Err(CloudError::Malformed)
    }
}

/// Whether a page of the list `field` links to another, in any of the three ways that the services have.
fn has_next_page(page: &Value, field: &str) -> bool {
    let mut links = page[format!("{field}_links")].as_array().into_iter().flatten();
    page["next"].is_string() || page["links"]["next"].is_string() || links.any(|link| link["rel"] == "next")
}

/// Escapes an id for use in a path or a query.
pub fn escape(id: &str) -> String {
    url::form_urlencoded::byte_serialize(id.as_bytes()).collect()
}
