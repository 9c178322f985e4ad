//! The objective, such as "95% of creates are ready within 30 minutes", and whether it is missed beyond doubt.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use super::entry::{Entry, Event, Outcome};
use super::journal::Reader;
use super::tracker::Track;
use crate::config::Objective;
use crate::core::causes::Owner;
use crate::core::facts::Str;
use crate::core::judgement::Operation;
use crate::core::report::{Sample, metrics, seconds_between};

/// The objective is missed if a site that just meets it would see so many misses in fewer than this share of windows.
const SIGNIFICANCE: f64 = 0.01;
/// One miss is never a trend, however high the target.
const FEWEST_MISSES: u32 = 2;

#[derive(Clone, Copy, Default)]
struct Tally {
    met: u32,
    missed: u32,
}

impl Tally {
    fn is_beyond_chance(self, target: f64) -> bool {
        self.missed >= FEWEST_MISSES
            && chance_of_at_least(self.missed, self.met + self.missed, 1.0 - target) < SIGNIFICANCE
    }
}

/// The upper tail of the binomial distribution. It works in logarithms, as thousands of tries would underflow.
fn chance_of_at_least(misses: u32, tries: u32, chance: f64) -> f64 {
    let mut log_of_exactly = f64::from(tries) * (1.0 - chance).ln();
    let mut of_fewer = 0.0;
    for count in 0..misses {
        of_fewer += log_of_exactly.exp();
        log_of_exactly += (f64::from(tries - count) / f64::from(count + 1) * chance / (1.0 - chance)).ln();
    }
    1.0 - of_fewer
}

/// Whether a create that has ended was ready in time. `None` if it says nothing: its time was not seen, or it was
/// called off in time and with nothing wrong.
fn was_in_time(entry: &Entry, within: i64) -> Option<bool> {
    let in_time = entry.seconds.map(|seconds| seconds <= within);
    match entry.outcome? {
        Outcome::Succeeded => in_time,
        Outcome::Abandoned if entry.cause.is_empty() && in_time != Some(false) => None,
        Outcome::Abandoned | Outcome::Failed => Some(false),
    }
}

/// The objective's gauges, for the creates that began in its window. One that is still under way has missed it as soon
/// as its time is over.
pub fn samples<'a>(
    objective: &Objective,
    journal: &Reader,
    tracks: impl Iterator<Item = &'a Track>,
    now: Timestamp,
) -> Result<Vec<Sample>> {
    let window_start = now.checked_sub(objective.window.0)?;
    let within = objective.within.0.as_secs() as i64;
    let mut tallies = BTreeMap::<Str, Tally>::new();
    let mut add = |platform: &Str, began: Timestamp, is_tenants: bool, in_time: bool| {
        let is_covered =
            objective.platforms.is_empty() || objective.platforms.iter().any(|name| name == platform);
        if is_covered && began >= window_start && !(is_tenants && objective.exclude_tenant_faults) {
            let tally = tallies.entry(platform.clone()).or_default();
            *if in_time { &mut tally.met } else { &mut tally.missed } += 1;
        }
    };
    journal.each_event(Event::OperationEnded, window_start, |about, entry| {
        if entry.operation == Some(Operation::Create)
            && let Some(in_time) = was_in_time(&entry, within)
            && let Ok(began) = entry.time().checked_sub(SignedDuration::from_secs(entry.seconds.unwrap_or(0)))
        {
            add(&about.identity.platform, began, entry.owner == Owner::Tenant.as_str(), in_time);
        }
    })?;
    for track in tracks {
        if let Some(open) = &track.operation
            && open.kind == Operation::Create
            && !(open.is_counted || open.was_paused)
            && let Some(began) = open.began.filter(|began| seconds_between(*began, now) > within)
        {
            add(&track.about.identity.platform, began, open.owner == Some(Owner::Tenant), false);
        }
    }

    let mut samples = vec![
        Sample::new(metrics::OBJECTIVE_TARGET, [], objective.target),
        Sample::new(metrics::OBJECTIVE_WITHIN, [], within as f64),
    ];
    for (platform, tally) in &tallies {
        samples.extend([
            Sample::new(metrics::OBJECTIVE_CREATES, [platform, "met"], tally.met),
            Sample::new(metrics::OBJECTIVE_CREATES, [platform, "missed"], tally.missed),
            Sample::new(metrics::OBJECTIVE_MISSED, [platform], tally.is_beyond_chance(objective.target)),
        ]);
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_misses_that_raise_the_alert_grow_with_the_number_of_creates() {
        let fewest = |creates: u32, target| {
            (0..=creates).find(|&missed| Tally { met: creates - missed, missed }.is_beyond_chance(target))
        };
        assert_eq!(
            [1, 2, 5, 10, 35, 100, 700].map(|creates| fewest(creates, 0.95).unwrap_or(0)),
            [0, 2, 3, 4, 6, 12, 50]
        );
        assert_eq!(fewest(1, 0.999), None);
        assert_eq!(fewest(100_000, 0.95), Some(5162));
    }
}
