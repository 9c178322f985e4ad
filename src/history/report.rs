//! The figures of a period: how often provisioning worked, how long it took, and what it lost time to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Reader;
use super::entry::{Ending, Entry, Event, Outcome};
use super::past::{self, Incident};
use crate::core::causes::Owner;
use crate::core::facts::Str;
use crate::core::judgement::Operation;
use crate::core::report::seconds_between;

/// With fewer times than this, the p95 is just the longest.
const ENOUGH_FOR_A_BUDGET: usize = 20;
const BUDGET_STEP_SECONDS: i64 = 300;

/// The budget of each platform's stage, in seconds.
pub type Budgets = BTreeMap<(Str, Str), i64>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub since: Timestamp,
    pub now: Timestamp,
    /// From when the journal is whole. `None` if it has recorded nothing.
    pub history_begins: Option<Timestamp>,
    /// Why `serve` does not write the journal's file, so that the figures may lack something.
    pub journal_problem: Option<String>,
    /// By platform and operation.
    pub operations: Vec<Operations>,
    /// By platform, project and operation.
    pub projects: Vec<Operations>,
    /// The slowest first.
    pub stages: Vec<Stage>,
    /// The most costly first.
    pub causes: Vec<Cause>,
    /// By platform.
    pub incidents: Vec<Incidents>,
}

/// The median and the 95th percentile, by nearest rank, of the times that were seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Times {
    pub timed: usize,
    pub median_seconds: Option<i64>,
    pub p95_seconds: Option<i64>,
}

impl Times {
    fn of(mut seconds: Vec<i64>) -> Self {
        seconds.sort_unstable();
        let rank =
            |percent: usize| seconds.get((seconds.len() * percent).div_ceil(100).checked_sub(1)?).copied();
        Self { timed: seconds.len(), median_seconds: rank(50), p95_seconds: rank(95) }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Operations {
    pub platform: Str,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<Str>,
    pub operation: Operation,
    pub total: usize,
    pub succeeded: usize,
    pub failed: usize,
    pub abandoned: usize,
    /// Those that failed or were abandoned with nothing but their tenant's faults.
    pub tenant_faults: usize,
    pub success_rate: f64,
    /// Of those that succeeded.
    #[serde(flatten)]
    pub times: Times,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Stage {
    pub platform: Str,
    pub stage: Str,
    /// Of the runs that no error held up.
    #[serde(flatten)]
    pub times: Times,
    pub held_up: usize,
    pub budget_seconds: Option<i64>,
    pub suggested_budget_seconds: Option<i64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Cause {
    pub cause: Str,
    pub incidents: usize,
    /// Within the period.
    pub seconds_lost: i64,
    /// The time to repair.
    #[serde(flatten)]
    pub times: Times,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Incidents {
    pub platform: Str,
    pub total: usize,
    pub open: usize,
    pub recovered: usize,
    pub deleted: usize,
    /// Paused, ignored or lost from sight.
    pub other: usize,
    /// The time to repair.
    #[serde(flatten)]
    pub times: Times,
}

impl Report {
    pub fn is_empty(&self) -> bool {
        self.operations.is_empty() && self.stages.is_empty() && self.incidents.is_empty()
    }
}

pub fn of(journal: &Reader, budgets: &Budgets, since: Timestamp, now: Timestamp) -> Result<Report> {
    let mut by_platform = BTreeMap::<_, OperationTally>::new();
    let mut by_project = BTreeMap::<_, OperationTally>::new();
    journal.each_event(Event::OperationEnded, since, |about, entry| {
        let Some(operation) = entry.operation else { return };
        let platform = &about.identity.platform;
        by_platform.entry((platform.clone(), None, operation)).or_default().add(&entry);
        by_project
            .entry((platform.clone(), Some(about.project().into()), operation))
            .or_default()
            .add(&entry);
    })?;
    let incidents = past::incidents(journal, since, now)?;
    Ok(Report {
        since,
        now,
        history_begins: journal.head()?.begins,
        journal_problem: None,
        operations: by_platform.into_iter().map(OperationTally::row).collect(),
        projects: by_project.into_iter().map(OperationTally::row).collect(),
        stages: stages(journal, budgets, since)?,
        causes: causes(&incidents, since, now),
        incidents: incidents_by_platform(&incidents),
    })
}

#[derive(Default)]
struct OperationTally {
    succeeded: usize,
    failed: usize,
    abandoned: usize,
    tenant_faults: usize,
    seconds: Vec<i64>,
}

impl OperationTally {
    fn add(&mut self, entry: &Entry) {
        match entry.outcome {
            Some(Outcome::Succeeded) => {
                self.succeeded += 1;
                return self.seconds.extend(entry.seconds);
            }
            Some(Outcome::Failed) => self.failed += 1,
            Some(Outcome::Abandoned) | None => self.abandoned += 1,
        }
        self.tenant_faults += usize::from(entry.owner == Owner::Tenant.as_str());
    }

    fn row(((platform, project, operation), tally): ((Str, Option<Str>, Operation), Self)) -> Operations {
        let Self { succeeded, failed, abandoned, tenant_faults, seconds } = tally;
        let total = succeeded + failed + abandoned;
        let (success_rate, times) = (succeeded as f64 / total as f64, Times::of(seconds));
        Operations {
            platform,
            project,
            operation,
            total,
            succeeded,
            failed,
            abandoned,
            tenant_faults,
            success_rate,
            times,
        }
    }
}

/// A run that an error held up says nothing of how long the stage takes, and would lengthen its budget.
fn stages(journal: &Reader, budgets: &Budgets, since: Timestamp) -> Result<Vec<Stage>> {
    let mut runs = BTreeMap::<_, (Vec<i64>, usize)>::new();
    journal.each_event(Event::StageEnded, since, |about, entry| {
        let (seconds, held_up) = runs.entry((about.identity.platform.clone(), entry.stage)).or_default();
        if entry.cause.is_empty() { seconds.extend(entry.seconds) } else { *held_up += 1 }
    })?;
    let row = |(key, (seconds, held_up)): ((Str, Str), _)| {
        let (times, budget_seconds) = (Times::of(seconds), budgets.get(&key).copied());
        Stage {
            platform: key.0,
            stage: key.1,
            times,
            held_up,
            budget_seconds,
            suggested_budget_seconds: suggested_budget(times),
        }
    };
    let mut stages: Vec<_> = runs.into_iter().map(row).collect();
    stages.sort_by_key(|stage| Reverse(stage.times.p95_seconds));
    Ok(stages)
}

/// Half as much again as the p95, rounded up to five minutes.
fn suggested_budget(times: Times) -> Option<i64> {
    let p95 = times.p95_seconds.filter(|_| times.timed >= ENOUGH_FOR_A_BUDGET)?;
    let steps = (p95.saturating_add(p95 / 2) - 1) / BUDGET_STEP_SECONDS + 1;
    Some(steps.saturating_mul(BUDGET_STEP_SECONDS))
}

fn times_to_repair<'a>(incidents: impl Iterator<Item = &'a Incident>) -> Times {
    let repaired = incidents.filter(|incident| incident.ending == Some(Ending::Recovered));
    Times::of(repaired.filter_map(|incident| incident.seconds).collect())
}

fn causes(incidents: &[Incident], since: Timestamp, now: Timestamp) -> Vec<Cause> {
    let mut by_cause = BTreeMap::<&Str, (Vec<&Incident>, f64)>::new();
    for incident in incidents {
        by_cause.entry(&incident.cause).or_default().0.push(incident);
        let lasted = incident.seconds.unwrap_or(0);
        let in_period = lasted.min(seconds_between(since, incident.ended.unwrap_or(now)));
        for (cause, seconds) in &incident.causes {
            by_cause.entry(cause).or_default().1 += *seconds as f64 * in_period as f64 / lasted.max(1) as f64;
        }
    }
    let row = |(cause, (incidents, lost)): (&Str, (Vec<&Incident>, f64))| Cause {
        cause: cause.clone(),
        incidents: incidents.len(),
        seconds_lost: lost.round() as i64,
        times: times_to_repair(incidents.into_iter()),
    };
    let mut causes: Vec<_> = by_cause.into_iter().map(row).collect();
    causes.sort_by_key(|cause| Reverse((cause.seconds_lost, cause.incidents)));
    causes
}

fn incidents_by_platform(incidents: &[Incident]) -> Vec<Incidents> {
    let mut by_platform = BTreeMap::<&Str, Vec<&Incident>>::new();
    for incident in incidents {
        by_platform.entry(&incident.about.identity.platform).or_default().push(incident);
    }
    let row = |(platform, incidents): (&Str, Vec<&Incident>)| {
        let count = |ending| incidents.iter().filter(|incident| incident.ending == ending).count();
        let [open, recovered, deleted] = [None, Some(Ending::Recovered), Some(Ending::Deleted)].map(count);
        let (total, times) = (incidents.len(), times_to_repair(incidents.iter().copied()));
        Incidents {
            platform: platform.clone(),
            total,
            open,
            recovered,
            deleted,
            other: total - open - recovered - deleted,
            times,
        }
    };
    by_platform.into_iter().map(row).collect()
}
