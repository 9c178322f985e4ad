//! Folds Events and log lines into one record for each object and cause, so that a flood costs no memory.

use jiff::{SignedDuration, Timestamp};

use crate::core::causes::{Catalogue, ErrorSource};
use crate::core::facts::store::{ErrorLog, ErrorRecord, Store};
use crate::core::facts::times::{earliest, is_after, latest};
use crate::core::facts::{Controller, Key, Occurrence, Outcome, Str, kinds};

/// How long the errors of an object that is gone can still explain those of its successor.
const ORPHAN_LIFETIME: SignedDuration = SignedDuration::from_hours(2);
/// How many objects that are gone keep their errors after a sweep.
const MAX_ORPHANS: usize = 5_000;

/// Adds an occurrence to the error log of its object.
pub fn record(store: &mut Store, catalogue: &Catalogue, occurrence: Occurrence, now: Timestamp) {
    let Some(key) = occurrence.filed_under() else { return };
    // A flood about objects that do not exist must not fill memory before the next sweep.
    if store.error_logs_since_sweep() > MAX_ORPHANS {
        store.forget_orphaned_errors(Timestamp::MIN, MAX_ORPHANS);
    }
    let log = store.error_log_mut(&key);
    match occurrence.outcome {
        Outcome::Progress => record_progress(log, &occurrence),
        Outcome::Success => record_success(log, occurrence.last.unwrap_or(now)),
        Outcome::Error => {
            let is_over = log.succeeded.is_some() && !is_after(occurrence.last, log.succeeded);
            if !is_over {
                record_error(log, classify(catalogue, &key, occurrence));
            }
        }
    }
}

/// Forgets the old errors of objects that are gone.
pub fn sweep(store: &mut Store, now: Timestamp) {
    let cutoff = now.saturating_sub(ORPHAN_LIFETIME).unwrap_or(Timestamp::MIN);
    store.forget_orphaned_errors(cutoff, MAX_ORPHANS);
}

fn record_progress(log: &mut ErrorLog, progress: &Occurrence) {
    log.progressed = latest(log.progressed, progress.last);
    if is_after(progress.first, log.succeeded) {
        log.first_tried = earliest(log.first_tried, progress.first);
    }
}

/// A success ends all that came before it. Occurrences arrive in any order, so later errors may be there already.
fn record_success(log: &mut ErrorLog, time: Timestamp) {
    let succeeded = latest(log.succeeded, Some(time));
    log.succeeded = succeeded;
    if !is_after(log.first_tried, succeeded) {
        log.first_tried = None;
    }
    log.errors.retain(|error| is_after(error.last, succeeded));
    for error in &mut log.errors {
        error.first = latest(error.first, succeeded);
    }
}

/// Keeps, for each cause, the newest text and the time of the first error since the last success.
fn record_error(log: &mut ErrorLog, mut error: ErrorRecord) {
    error.first = latest(error.first, log.succeeded);
    let Some(stored) = log.errors.iter_mut().find(|stored| stored.code == error.code) else {
        // Most objects never have a second cause.
        log.errors.reserve_exact(1);
        log.errors.push(error);
        log.errors.sort_by_key(|error| error.code);
        return;
    };
    let first = earliest(stored.first, error.first);
    if is_newer(&error, stored) {
        *stored = error;
    }
    stored.first = first;
}

/// The origin and the text break a tie, so that the order of arrival does not matter.
fn is_newer(error: &ErrorRecord, other: &ErrorRecord) -> bool {
    if error.last == other.last {
        (error.origin, &error.text) > (other.origin, &other.text)
    } else {
        is_after(error.last, other.last)
    }
}

fn classify(catalogue: &Catalogue, key: &Key, error: Occurrence) -> ErrorRecord {
    let Occurrence { origin, text, first, last, .. } = error;
    let (code, detail) = match catalogue.classify(&text, error_source(key)) {
        Some((cause, detail)) => (Some(cause.code), detail),
        None => (None, Str::default()),
    };
    ErrorRecord { code, detail, text, origin, first, last }
}

fn error_source(key: &Key) -> ErrorSource {
    if key.kind == kinds::CONTROLLER
        && let Some(controller) = Controller::named(&key.name)
    {
        return controller.spec().error_source;
    }
    key.kind.spec().error_source
}
