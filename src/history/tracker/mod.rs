//! Turns the engine's sightings into entries. It is pure: the time is passed in, and what it knows of each subject is
//! stored with the entries, so that nothing counts twice after a restart.

mod incident;
mod operation;
mod track;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::entry::Entry;
use crate::core::engine::{Course, Sighting, Sightings};
use crate::core::facts::Key;
use crate::core::report::{State, Subject};
pub use track::Track;

/// How long a subject that has gone is recognised if it comes back, as after a list that left it out.
const MAY_COME_BACK: SignedDuration = SignedDuration::from_hours(1);

/// What has yet to be written.
#[derive(Default)]
pub struct Changes {
    /// By the id of the subject.
    pub entries: Vec<(i64, Entry)>,
    /// By id, each with whether it has gone.
    pub subjects: BTreeMap<i64, (Arc<Track>, bool)>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.subjects.is_empty()
    }

    pub fn add(&mut self, later: Changes) {
        // At the first load, a copy would be a megabyte for each thousand subjects.
        if self.is_empty() {
            *self = later;
            return;
        }
        self.entries.extend(later.entries);
        self.subjects.extend(later.subjects);
    }

    fn note(&mut self, track: &Arc<Track>, entries: Vec<Entry>, is_gone: bool) {
        self.entries.extend(entries.into_iter().map(|entry| (track.id, entry)));
        self.subjects.insert(track.id, (track.clone(), is_gone));
    }
}

/// One sighting of a subject, as the parts of its track need it.
#[derive(Clone, Copy)]
struct Look<'a> {
    subject: &'a Subject,
    course: &'a Course,
    now: Timestamp,
    /// The time of what has changed since the last sighting: now, if the subject has been in sight all along.
    changed_at: Option<Timestamp>,
}

pub struct Tracker {
    tracks: BTreeMap<Key, Arc<Track>>,
    /// The subjects that have been in sight since their last sighting.
    in_sight: BTreeSet<Key>,
    /// The subjects of an earlier run that this one has not seen.
    awaited: BTreeSet<Key>,
    gone: BTreeMap<Key, (Timestamp, Arc<Track>)>,
    next_id: i64,
    /// An unknown subject that is older than this was not made under the journal's watch. `None` until the first
    /// sightings of a new journal.
    new_since: Option<Timestamp>,
}

impl Tracker {
    pub fn new(tracks: Vec<Track>, next_id: i64, new_since: Option<Timestamp>) -> Self {
        let tracks: BTreeMap<_, _> =
            tracks.into_iter().map(|track| (track.key.clone(), Arc::new(track))).collect();
        let awaited = tracks.keys().cloned().collect();
        Self { tracks, in_sight: BTreeSet::new(), awaited, gone: BTreeMap::new(), next_id, new_since }
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.tracks.values().map(Arc::as_ref)
    }

    pub fn take(&mut self, sightings: Sightings, now: Timestamp) -> Changes {
        let mut changes = Changes::default();
        self.gone.retain(|_, (went, _)| now.duration_since(*went) < MAY_COME_BACK);
        self.follow_to_new_keys(&sightings, &mut changes);
        for (key, sighting) in sightings {
            let was_in_sight = self.in_sight.remove(&key);
            let changed_at = if was_in_sight { Some(now) } else { None };
            match sighting {
                Sighting::Judged(published, course) if published.subject.state != State::Unknown => {
                    self.see(
                        &key,
                        Look { subject: &published.subject, course: &course, now, changed_at },
                        &mut changes,
                    );
                    self.awaited.remove(&key);
                    self.in_sight.insert(key);
                }
                Sighting::Judged(..) | Sighting::Blind => {}
                Sighting::Gone => self.end(&key, changed_at, now, &mut changes),
                Sighting::Withdrawn => self.lose(&key, now, &mut changes),
            }
        }
        self.new_since.get_or_insert(now);
        changes
    }

    /// Closes the tracks of an earlier run that this one has never seen, as after a change of the namespaces to watch.
    pub fn stop_awaiting(&mut self, now: Timestamp) -> Changes {
        let mut changes = Changes::default();
        for key in std::mem::take(&mut self.awaited) {
            self.lose(&key, now, &mut changes);
        }
        changes
    }

    /// A subject's top object can change during its life, as when a cloud's record of it gains or loses its cluster.
    fn follow_to_new_keys(&mut self, sightings: &Sightings, changes: &mut Changes) {
        let has_left =
            |(_, sighting): &(&Key, &Sighting)| matches!(sighting, Sighting::Gone | Sighting::Withdrawn);
        let mut left: BTreeMap<_, _> = (sightings.iter().filter(has_left))
            .filter_map(|(key, _)| Some((self.tracks.get(key)?.about.identity.scope(), key)))
            .collect();
        if left.is_empty() {
            return;
        }
        for (key, sighting) in sightings {
            if let Sighting::Judged(published, course) = sighting
                && !self.tracks.contains_key(key)
                && let Some(old_key) = left.remove(&published.subject.identity.scope())
                && let Some(mut track) = self.tracks.remove(old_key)
            {
                let moved = Arc::make_mut(&mut track);
                (moved.key, moved.uid) = (key.clone(), course.uid.clone());
                changes.note(&track, Vec::new(), false);
                self.tracks.insert(key.clone(), track);
                if self.in_sight.contains(old_key) {
                    self.in_sight.insert(key.clone());
                }
            }
        }
    }

    fn see(&mut self, key: &Key, mut look: Look, changes: &mut Changes) {
        if self.tracks.get(key).is_some_and(|track| track.is_replaced_by(look.course)) {
            self.end(key, look.changed_at, look.now, changes);
            look.changed_at = None;
        }
        let earlier = self.tracks.remove(key);
        let mut entries = Vec::new();
        let mut track =
            earlier.as_deref().cloned().or_else(|| self.come_back(key, look)).unwrap_or_else(|| {
                // In whole seconds, as an object's creation time is cut to them.
                let is_new = seconds_from(self.new_since, look.course.created).is_some();
                self.next_id += 1;
                Track::first(self.next_id - 1, key, look, is_new, &mut entries)
            });
        track.follow(look, &mut entries);
        let track = earlier.filter(|earlier| **earlier == track && entries.is_empty()).unwrap_or_else(|| {
            let track = Arc::new(track);
            changes.note(&track, entries, false);
            track
        });
        self.tracks.insert(key.clone(), track);
    }

    /// The track of this very subject, if it was taken for gone a short while ago.
    fn come_back(&mut self, key: &Key, look: Look) -> Option<Track> {
        let (_, track) = self.gone.remove(key)?;
        let has_own_id = !look.course.uid.is_empty() || !look.subject.identity.id.is_empty();
        let is_same = track.uid == look.course.uid && track.about.identity.id == look.subject.identity.id;
        if has_own_id && is_same { Some(Arc::unwrap_or_clone(track)) } else { None }
    }

    fn end(&mut self, key: &Key, at: Option<Timestamp>, now: Timestamp, changes: &mut Changes) {
        let Some(mut track) = self.tracks.remove(key) else { return };
        let entries = Arc::make_mut(&mut track).end(at, now);
        changes.note(&track, entries, true);
        self.gone.insert(key.clone(), (now, track));
    }

    fn lose(&mut self, key: &Key, now: Timestamp, changes: &mut Changes) {
        let Some(mut track) = self.tracks.remove(key) else { return };
        let entries = Arc::make_mut(&mut track).lose(now);
        changes.note(&track, entries, true);
        self.gone.insert(key.clone(), (now, track));
    }
}

/// `None` unless both times are known, and in order.
fn seconds_from(start: Option<Timestamp>, end: Option<Timestamp>) -> Option<i64> {
    let seconds = end?.as_second() - start?.as_second();
    if seconds >= 0 { Some(seconds) } else { None }
}
