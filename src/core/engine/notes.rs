//! Folds Events and log lines into one slot for each object and cause, so that a flood costs no memory.

use jiff::{SignedDuration, Timestamp};

use crate::core::causes::Catalogue;
use crate::core::facts::store::{ErrorRecord, Store};
use crate::core::facts::{Controller, Occurrence, Outcome, kinds};

/// How long the errors of an object that is gone can still explain its successor's.
const ORPHAN_LIFE: SignedDuration = SignedDuration::from_hours(2);
const MAX_ORPHANS: usize = 5_000;

pub fn fold(store: &mut Store, catalogue: &Catalogue, remark: Occurrence, now: Timestamp) {
    let Some(about) = remark.filed_under() else { return };
    let Occurrence { outcome, origin, text, first, last, .. } = remark;
    if store.notes_since_sweep() > MAX_ORPHANS {
        store.forget_notes(Timestamp::MIN, MAX_ORPHANS);
    }
    let notes = store.notes_mut(&about);
    match outcome {
        Outcome::Progress => {
            notes.progressed = notes.progressed.max(last);
            let since_success = first.filter(|at| Some(*at) > notes.succeeded);
            notes.first_tried = notes.first_tried.into_iter().chain(since_success).min();
        }
        Outcome::Success => {
            notes.succeeded = notes.succeeded.max(last.or(Some(now)));
            let succeeded = notes.succeeded;
            notes.first_tried = notes.first_tried.filter(|at| Some(*at) > succeeded);
            notes.errors.retain(|note| note.last > succeeded);
            notes.errors.iter_mut().for_each(|note| note.first = note.first.max(succeeded));
        }
        Outcome::Error if notes.succeeded.is_some() && last <= notes.succeeded => {}
        Outcome::Error => {
            let speaker = match Controller::named(&about.name) {
                Some(controller) if about.kind == kinds::CONTROLLER => controller.spec().error_source,
                _ => about.kind.spec().error_source,
            };
            let (code, detail) =
                catalogue.classify(&text, speaker).map(|(cause, detail)| (cause.code, detail)).unzip();
            let first = first.max(notes.succeeded);
            let mut note =
                ErrorRecord { code, detail: detail.unwrap_or_default(), text, origin, first, last };
            let Some(slot) = notes.errors.iter_mut().find(|slot| slot.code == note.code) else {
                // Most objects never have a second.
                notes.errors.reserve_exact(1);
                notes.errors.push(note);
                return notes.errors.sort_by_key(|record| record.code);
            };
            let first = slot.first.into_iter().chain(first).min();
            // The text breaks a tie, so that the order of arrival does not matter.
            if (note.last, note.origin, &note.text) > (slot.last, slot.origin, &slot.text) {
                std::mem::swap(slot, &mut note);
            }
            slot.first = first;
        }
    }
}

pub fn sweep(store: &mut Store, now: Timestamp) {
    store.forget_notes(now.saturating_sub(ORPHAN_LIFE).unwrap_or(Timestamp::MIN), MAX_ORPHANS);
}
