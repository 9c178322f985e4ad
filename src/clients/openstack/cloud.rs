//! A cloud over time: keeps a session alive, and keeps to the pauses that its services ask for.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use tokio::sync::{Mutex, watch};
use tokio::time::Instant;

use super::account::Account;
use super::catalog::ServiceSpec;
use super::session::{CloudError, Session, Target};
use crate::core::causes::redact;
use crate::core::facts::Str;
use crate::core::facts::quota::Project;

/// A token is renewed this long before it expires.
const RENEW_BEFORE: SignedDuration = SignedDuration::from_mins(2);
/// A request waits out a pause up to this long. A longer one takes the source down until it is over.
const SHORT_PAUSE: Duration = Duration::from_secs(10);
const MAX_PAGES: usize = 1000;

enum SignIn {
    Untried,
    Done(Arc<Session>),
    /// Keystone locks a user out after a few wrong passwords, so a failed sign-in is not repeated at once.
    Failed {
        reason: String,
        retry_at: Instant,
    },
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
    timing: Timing,
    services: &'static [&'static ServiceSpec],
    sign_in: Mutex<SignIn>,
    paused_until: Mutex<BTreeMap<Target, Instant>>,
    /// The projects whose quotas are read.
    pub projects: watch::Sender<Arc<Vec<Project>>>,
}

impl Cloud {
    /// The cloud of this name in the site's own `clouds.yaml` or environment.
    pub fn configured(name: &str, timing: Timing) -> Self {
        Self {
            name: name.into(),
            account: None,
            timing,
            services: &[],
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

    /// Names the services that decide the region where the account names none. A sign-in fails if the catalog lists
    /// them only in other regions or on other interfaces.
    pub fn with_services(self, services: &'static [&'static ServiceSpec]) -> Self {
        Self { services, ..self }
    }

    /// The name of the source that reads one of the cloud's services.
    pub fn source(&self, service: &str) -> String {
        format!("openstack/{}/{service}", self.name)
    }

    pub fn project(&self, session: &Session, id: &str, name: &str) -> Project {
        let name = redact::printable(name).into();
        Project {
            cloud: self.name.clone(),
            region: session.catalog.region.as_str().into(),
            id: id.into(),
            name,
        }
    }

    pub fn has_project(&self, id: &str) -> bool {
        self.projects.borrow().iter().any(|project| project.id == id)
    }

    /// The current session, or a new one if that is about to expire.
    pub async fn session(&self) -> Result<Arc<Session>, CloudError> {
        let mut state = self.sign_in.lock().await;
        match &*state {
            SignIn::Done(session) if session.expires.duration_since(Timestamp::now()) > RENEW_BEFORE => {
                return Ok(session.clone());
            }
            SignIn::Failed { reason, retry_at } if Instant::now() < *retry_at => {
                return Err(CloudError::SignIn(reason.clone()));
            }
            _ => {}
        }
        let outcome = self.new_session().await.map(Arc::new);
        *state = match &outcome {
            Ok(session) => SignIn::Done(session.clone()),
            Err(reason) => {
                // A little less than the interval, so that the next round tries again.
                let retry_at = Instant::now() + self.timing.interval.mul_f32(0.9);
                SignIn::Failed { reason: reason.clone(), retry_at }
            }
        };
        outcome.map_err(CloudError::SignIn)
    }

    async fn new_session(&self) -> Result<Session, String> {
        let account = match &self.account {
            Some(account) => account.clone(),
            None => Account::named(&self.name)?,
        };
        Session::sign_in(&account, self.services, self.timing.timeout).await
    }

    /// Forgets the session after a 401, so that the next request signs in again.
    pub async fn sign_out(&self) {
        *self.sign_in.lock().await = SignIn::Untried;
    }

    /// Like `sign_out`, unless another request has replaced the refused session already.
    async fn forget(&self, refused: &Arc<Session>) {
        let mut state = self.sign_in.lock().await;
        if matches!(&*state, SignIn::Done(current) if Arc::ptr_eq(current, refused)) {
            *state = SignIn::Untried;
        }
    }

    /// Waits until a short pause that `target` has asked for is over, and fails during a long one.
    async fn wait_out_pause(&self, target: Target) -> Result<(), CloudError> {
        let Some(until) = self.paused_until.lock().await.get(&target).copied() else { return Ok(()) };
        let pause = until.duration_since(Instant::now());
        if pause > SHORT_PAUSE {
            // In whole minutes, so that the source's error does not change every second.
            return Err(CloudError::Busy(Duration::from_secs(pause.as_secs().next_multiple_of(60))));
        }
        if !pause.is_zero() {
            tokio::time::sleep(pause).await;
        }
        Ok(())
    }

    /// Sends a GET, or a POST of `action`. It is repeated once after a 401, with a new token, and once after a short
    /// pause that the service asks for.
    pub async fn request(
        &self,
        target: Target,
        path: &str,
        action: Option<&Value>,
    ) -> Result<Value, CloudError> {
        let mut has_renewed = false;
        let mut has_paused = false;
        loop {
            self.wait_out_pause(target).await?;
            let session = self.session().await?;
            match session.request(target, path, action).await {
                Err(CloudError::Status(401)) if !has_renewed => {
                    has_renewed = true;
                    self.forget(&session).await;
                }
                Err(CloudError::Busy(pause)) => {
                    self.paused_until.lock().await.insert(target, Instant::now() + pause);
                    if has_paused {
                        return Err(CloudError::Busy(pause));
                    }
                    has_paused = true;
                }
                outcome => return outcome,
            }
        }
    }

    pub async fn get(&self, target: impl Into<Target>, path: &str) -> Result<Value, CloudError> {
        self.request(target.into(), path, None).await
    }

    /// Every item under `field` of a paged list that `parse` accepts. The link to the next page is never followed: a
    /// proxy can make its host wrong, and Octavia drops the filter from it. The last id is added to `path` instead.
    pub async fn list<T>(
        &self,
        target: impl Into<Target>,
        path: &str,
        field: &str,
        mut parse: impl FnMut(Value) -> Option<T>,
    ) -> Result<Vec<T>, CloudError> {
        let target = target.into();
        let separator = if path.contains('?') { '&' } else { '?' };
        let mut page_path = path.to_owned();
        let mut parsed = Vec::new();
        for _ in 0..MAX_PAGES {
            let mut page = self.request(target, &page_path, None).await?;
            let has_more = has_next_page(&page, field);
            let Some(Value::Array(items)) = page.get_mut(field).map(Value::take) else { break };
            let last_id =
                items.last().and_then(|item| item["uuid"].as_str().or(item["id"].as_str())).map(escape);
            parsed.extend(items.into_iter().filter_map(&mut parse));
            let next_path = match last_id {
                Some(marker) if has_more => format!("{path}{separator}marker={marker}"),
                _ => return Ok(parsed),
            };
            if next_path == page_path {
                // The service ignores the marker.
                break;
            }
            page_path = next_path;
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
