//! clusterd's socket. Each run of `sunbeam` pushes one of the operator's logs out, so that command is never used.
//!
//! The socket also serves secrets and takes writes. Only GET is sent, and only to the paths named here.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::ErrorKind;

use jiff::Timestamp;
use reqwest::{Client, StatusCode};
use serde_json::Value;

use crate::clients::Sink;
use crate::core::facts::Str;
use crate::platforms::sunbeam::config::Sunbeam;
use crate::platforms::sunbeam::facts::clusterd::{self, Member, Plan};
use crate::platforms::sunbeam::question::Question;

const MAX_ANSWER: usize = 1 << 20;
const MAX_LOCKS: usize = 32;
const RUBBISH: &str = "clusterd answered with something that is not its usual output";

pub struct Clusterd {
    client: Result<Client, String>,
    config: Sunbeam,
    sink: Sink,
    /// For a lock that does not say when it was taken.
    first_seen: BTreeMap<Str, Timestamp>,
}

/// A daemon that has neither bootstrapped nor joined answers every request with this.
pub fn is_not_bootstrapped(error: &str) -> bool {
    error.contains("not yet initialized")
}

impl Clusterd {
    pub fn new(config: &Sunbeam, sink: &Sink) -> Self {
        let builder = Client::builder().unix_socket(config.socket.clone()).no_proxy().tls_certs_only([]);
        let builder = builder.redirect(reqwest::redirect::Policy::none()).timeout(config.timeout.0);
        let client =
            builder.pool_max_idle_per_host(0).build().map_err(|error| format!("no HTTP client: {error}"));
        Self { client, config: config.clone(), sink: sink.clone(), first_seen: BTreeMap::new() }
    }

    fn complaint(&self, error: &reqwest::Error) -> String {
        let socket = self.config.socket.display();
        let mut chain = std::iter::successors(error.source(), |error| (*error).source());
        match chain.find_map(|it| it.downcast_ref::<std::io::Error>()).map(std::io::Error::kind) {
            _ if error.is_timeout() => {
                format!(
                    "clusterd did not answer within {}",
                    humantime::format_duration(self.config.timeout.0)
                )
            }
            Some(ErrorKind::PermissionDenied) => {
                format!("{socket} was refused; run as a user in the group snap_daemon")
            }
            Some(ErrorKind::NotFound) => format!("{socket} is missing; see `snap services openstack`"),
            Some(ErrorKind::ConnectionRefused) => {
                format!("nothing listens on {socket}; see `snap services openstack`")
            }
            _ => RUBBISH.to_owned(),
        }
    }

    /// The `metadata` of the answer, or `None` if there is no such thing.
    async fn get(&self, path: &str) -> Result<Option<Value>, String> {
        let request = self.client.as_ref()?.get(format!("http://localhost/1.0/{path}"));
        let mut response = request.send().await.map_err(|error| self.complaint(&error))?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| self.complaint(&error))? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_ANSWER {
                return Err(format!("clusterd answered with more than {} MiB", MAX_ANSWER >> 20));
            }
        }
        match (response.status(), serde_json::from_slice::<Value>(&body)) {
            (StatusCode::NOT_FOUND, _) => Ok(None),
            (StatusCode::OK, Ok(answer)) => {
                let (question, answer) =
                    (Question::Clusterd(path.to_owned()), answer.get("metadata").unwrap_or(&answer));
                question.record(&self.sink, &answer.to_string());
                Ok(Some(answer.clone()))
            }
            (StatusCode::OK, Err(_)) => Err(RUBBISH.to_owned()),
            (status, answer) => {
                let answer = answer.unwrap_or_default();
                Err(format!(
                    "clusterd answered {status}: {}",
                    answer["error"].as_str().unwrap_or("it gave no reason")
                ))
            }
        }
    }

    pub async fn members(&self) -> Result<Vec<Member>, String> {
        let (statuses, nodes) = (self.get("status").await?, self.get("nodes").await?);
        let members =
            statuses.zip(nodes).and_then(|(statuses, nodes)| clusterd::served_members(&statuses, &nodes));
        members.ok_or_else(|| RUBBISH.to_owned())
    }

    pub async fn locks(&mut self) -> Result<Vec<Plan>, String> {
        // Go gives null for an empty list.
        let names: Option<Vec<String>> =
            serde_json::from_value(self.get("terraformlock").await?.unwrap_or_default())
                .map_err(|_| RUBBISH)?;
        let mut plans = Vec::new();
        for name in names.iter().flatten().filter(|name| crate::core::text::is_dns_name(name)).take(MAX_LOCKS)
        {
            // It may have been released in between.
            let lock = self.get(&format!("terraformlock/{name}")).await?;
            plans.extend(lock.map(|lock| clusterd::served_lock(name, &lock)));
        }
        self.first_seen.retain(|name, _| plans.iter().any(|plan| plan.name == name));
        for plan in plans.iter_mut().filter(|plan| plan.since.is_none()) {
            plan.since = Some(*self.first_seen.entry(plan.name.clone()).or_insert_with(Timestamp::now));
        }
        Ok(plans)
    }
}
