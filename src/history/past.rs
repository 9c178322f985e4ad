//! Timelines, and the list of incidents.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Reader;
use super::entry::{About, Ending, Entry, Event};
use crate::core::facts::Str;
use crate::core::report::Identity;

/// The most entries of one timeline.
const MAX_ENTRIES: u32 = 200;
/// The most timelines under one name. A pipeline may make and delete a cluster of the same name every hour.
const MAX_LIVES: usize = 10;

/// What happened to one subject, the oldest first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Timeline {
    #[serde(flatten)]
    pub about: About,
    pub gone: bool,
    pub entries: Vec<Entry>,
    /// How long the rest of its operation usually takes here.
    pub usual_seconds_left: Option<i64>,
}

/// The timelines of the subjects that have, or had, this name or id and are `wanted`, the newest subject first.
pub fn timelines(journal: &Reader, name: &str, wanted: impl Fn(&Identity) -> bool) -> Result<Vec<Timeline>> {
    let named = journal.named(name)?.into_iter().rev().filter(|(_, about, _)| wanted(&about.identity));
    let mut timelines = Vec::new();
    for (id, about, track) in named.take(MAX_LIVES) {
        let mut entries = journal.entries_of(id, MAX_ENTRIES)?;
        // An incident is dated from its evidence, and so may have begun before entries that were written earlier.
        for index in 1..entries.len() {
            if entries[index].event == Event::IncidentBegan {
                let began = entries[index].time();
                let later =
                    entries[..index].iter().rev().take_while(|entry| entry.at.is_some_and(|at| at > began));
                let place = index - later.take_while(|entry| entry.event != Event::OperationBegan).count();
                entries[place..=index].rotate_right(1);
            }
        }
        timelines.push(Timeline { about, gone: track.is_none(), entries, usual_seconds_left: None });
    }
    Ok(timelines)
}

/// One subject's incident, past or open.
#[derive(Clone, Debug, Serialize)]
pub struct Incident {
    #[serde(flatten)]
    pub about: About,
    pub began: Option<Timestamp>,
    /// When it ended or, if that was not seen, when it was found to be over. `None` while it is open.
    pub ended: Option<Timestamp>,
    pub ending: Option<Ending>,
    /// How long it lasted, or has so far, if that was seen.
    pub seconds: Option<i64>,
    pub stage: Str,
    /// The known cause that held it longest.
    pub cause: Str,
    pub owner: Str,
    pub impact: Str,
    pub message: String,
    /// How many of its seconds each cause took.
    pub causes: BTreeMap<Str, i64>,
}

impl Incident {
    fn new(about: About, end: Entry) -> Self {
        let began =
            end.seconds.and_then(|seconds| end.time().checked_sub(SignedDuration::from_secs(seconds)).ok());
        let ended = end.ending.map(|_| end.time());
        let Entry { ending, seconds, stage, cause, owner, impact, message, causes, .. } = end;
        Self { about, began, ended, ending, seconds, stage, cause, owner, impact, message, causes }
    }
}

/// The incidents that are open or have ended since this time: the open ones first, and then the latest to end.
pub fn incidents(journal: &Reader, since: Timestamp, now: Timestamp) -> Result<Vec<Incident>> {
    let mut incidents = Vec::new();
    for track in journal.tracks_in_trouble()? {
        incidents.extend(track.incident.map(|open| Incident::new(track.about, open.summary(Some(now), now))));
    }
    journal.each_event(Event::IncidentEnded, since, |about, entry| {
        incidents.push(Incident::new(about.clone(), entry))
    })?;
    incidents.sort_by_key(|incident| Reverse((incident.ended.unwrap_or(Timestamp::MAX), incident.began)));
    Ok(incidents)
}
