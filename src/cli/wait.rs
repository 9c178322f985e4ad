//! `explain --wait`: follows one subject until it is ready or in trouble, for pipelines.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use jiff::Timestamp;
use tokio::time::{Instant, sleep, timeout_at};

use super::{remote, warn};
use crate::clients::Task;
use crate::clients::driver::Driver;
use crate::clients::http::Server;
use crate::core::facts::Str;
use crate::core::report::{Identity, Report, State, Subject};
use crate::output::short_duration;

const POLL: Duration = Duration::from_secs(1);

/// Where the verdicts come from.
pub enum Verdicts<'a> {
    /// The sources run for as long as the tasks are kept.
    Own {
        driver: Box<Driver>,
        _sources: Vec<Task>,
    },
    Server(&'a Server),
}

impl Verdicts<'_> {
    async fn next(&mut self, name: &str) -> Result<(Arc<Report>, Timestamp)> {
        match self {
            Self::Own { driver, .. } => {
                driver.beat().await;
                Ok((driver.engine().snapshot(), Timestamp::now()))
            }
            Self::Server(server) => {
                sleep(POLL).await;
                remote::report(server, &[("q", name)]).await.map(|(report, now)| (Arc::new(report), now))
            }
        }
    }
}

pub struct Wait<'a> {
    pub name: &'a str,
    pub namespace: Option<&'a str>,
    pub limit: Duration,
    pub deadline: Instant,
    /// Prints a line of progress.
    pub say: fn(&str) -> Result<()>,
}

/// The last verdicts, when they were reached, and whether the time ran out.
pub struct Waited {
    pub report: Arc<Report>,
    pub now: Timestamp,
    pub is_timed_out: bool,
}

impl Wait<'_> {
    /// An error if the subject never appears, or goes. A server that stops answering is tried until the deadline.
    pub async fn run(
        &self,
        mut verdicts: Verdicts<'_>,
        (mut report, mut now): (Arc<Report>, Timestamp),
    ) -> Result<Waited> {
        let (mut announced, mut was_seen, mut is_cut_off) = (BTreeSet::new(), false, false);
        if self.find(&report)?.is_none() {
            (self.say)(&format!("Waiting for `{}` to appear.\n", self.name))?;
        }
        loop {
            match self.find(&report)? {
                Some(subject) => {
                    was_seen = true;
                    self.announce(subject, &mut announced, now)?;
                    if subject.state == State::Ready || subject.state.is_alarming() {
                        return Ok(Waited { report, now, is_timed_out: false });
                    }
                }
                // A server that has restarted and cannot read its sources lists no subject either.
                None if was_seen && report.sources.iter().all(|source| source.up) => {
                    bail!("`{}` was deleted before it was ready", self.name)
                }
                None => {}
            }
            let next = if Instant::now() < self.deadline {
                timeout_at(self.deadline, verdicts.next(self.name)).await.ok()
            } else {
                None
            };
            match next {
                Some(Ok(fresh)) => ((report, now), is_cut_off) = (fresh, false),
                Some(Err(error)) if !std::mem::replace(&mut is_cut_off, true) => {
                    warn(&format!("{error}; still trying"))
                }
                Some(Err(_)) => {}
                None if self.find(&report)?.is_some() => {
                    return Ok(Waited { report, now, is_timed_out: true });
                }
                None => bail!(
                    "no subject is named `{}` after {}",
                    self.name,
                    short_duration(self.limit.as_secs() as i64)
                ),
            }
        }
    }

    fn find<'a>(&self, report: &'a Report) -> Result<Option<&'a Subject>> {
        let is_wanted = |identity: &Identity| {
            identity.answers_to(self.name)
                && self.namespace.is_none_or(|namespace| identity.namespace == namespace)
        };
        let subjects = report.subjects.values().map(|published| &published.subject);
        match subjects.filter(|subject| is_wanted(&subject.identity)).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => {
                let names: Vec<_> = several
                    .iter()
                    .map(|subject| subject.identity.scope().replacen("subject/", "", 1))
                    .collect();
                bail!(
                    "--wait follows one subject, and `{}` fits {}; give NAMESPACE/NAME or an id",
                    self.name,
                    names.join(", ")
                )
            }
        }
    }

    /// Prints each stage that has ended, once.
    fn announce(&self, subject: &Subject, announced: &mut BTreeSet<Str>, now: Timestamp) -> Result<()> {
        for stage in subject.stages.iter().filter(|stage| stage.complete == Some(true)) {
            if announced.insert(stage.name.clone()) {
                let took = subject
                    .seconds_in(stage, now)
                    .map(|seconds| format!(" after {}", short_duration(seconds)));
                (self.say)(&format!("Stage {} ended{}.\n", stage.name, took.unwrap_or_default()))?;
            }
        }
        Ok(())
    }
}
