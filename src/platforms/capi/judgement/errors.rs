//! Errors in conditions, Events and logs, and which of them still hold.

use jiff::{SignedDuration, Timestamp};

use super::NETWORK;
use super::tree::Tree;
use crate::core::causes::codes::{CONTROLLER_DOWN, CRD_MISSING, DELETION_BLOCKED, UNKNOWN};
use crate::core::causes::{Code, ErrorSource};
use crate::core::facts::store::{ErrorLog, ErrorRecord};
use crate::core::facts::{Condition, Key, Object, Origin};
use crate::core::judgement::controllers::{self, LONGEST_RETRY};
use crate::core::judgement::{DELETION, Draft, Finding, Stage, View};
use crate::platforms::capi::codes::{API_SERVER_UNREACHABLE, SERVER_ERROR, SPEC_REJECTED};
use crate::platforms::capi::kinds;

/// The Event and the log line of one attempt are at most this far apart.
const ONE_ATTEMPT: SignedDuration = SignedDuration::from_secs(5);

/// Errors that any reconcile can meet, and the next one cures.
const NOISE: &[&str] = &["the object has been modified", "context canceled", "Operation cannot be fulfilled"];

fn is_noise(text: &str) -> bool {
    NOISE.iter().any(|words| text.contains(words))
}

/// A finding, and when it was last seen.
pub struct Dated {
    pub finding: Finding,
    pub last: Option<Timestamp>,
}

impl Dated {
    pub fn code(&self) -> Code {
        self.finding.evidence.code
    }

    /// It says that something failed, not why, so it neither replaces a reason nor is replaced by one.
    fn is_vague(&self) -> bool {
        matches!(self.code(), SERVER_ERROR | DELETION_BLOCKED)
    }

    /// It replaces the errors from before this time. One that the catalogue does not know must have come back.
    fn replaces_before(&self) -> Option<Timestamp> {
        match self.code() {
            UNKNOWN => {
                let (first, last) = self.finding.evidence.since.zip(self.last)?;
                (last.duration_since(first) > ONE_ATTEMPT).then_some(first)
            }
            _ => self.last.filter(|_| !self.is_vague()),
        }
    }
}

/// An error that an object shows now. Its code is `unknown` if the catalogue does not know the text.
pub fn shown(view: &View, key: &Key, text: &str, since: Option<Timestamp>) -> Dated {
    let speaker = if key.kind.spec().error_source == ErrorSource::Cloud {
        ErrorSource::Cloud
    } else {
        ErrorSource::Kubernetes
    };
    let finding = match view.catalogue.classify(text, speaker) {
        Some((cause, detail)) => Finding::new(cause.code, key, text).detail(&detail),
        None => Finding::new(UNKNOWN, key, text),
    };
    Dated { finding: finding.since(since), last: since }
}

/// The errors in Events and logs that were seen at or after `from`, and that no progress has followed.
pub fn noted<'a>(
    key: &'a Key,
    notes: Option<&'a ErrorLog>,
    from: Option<Timestamp>,
) -> impl Iterator<Item = Dated> + 'a {
    let from = from.max(notes.and_then(|notes| notes.progressed));
    let holds = move |note: &&ErrorRecord| {
        // Some Event times are rounded down to the second.
        let recent =
            note.last.is_none_or(|last| from.is_none_or(|from| last.as_second() >= from.as_second()));
        recent && !(note.code.is_none() && is_noise(&note.text))
    };
    notes.into_iter().flat_map(|notes| &notes.errors).filter(holds).map(|note| {
        let finding = Finding::new(note.code.unwrap_or(UNKNOWN), key, &note.text);
        Dated { finding: finding.detail(&note.detail).since(note.first).erasable(), last: note.last }
    })
}

/// Of the errors about one thing, those of its latest attempt, each dated from its earliest sighting.
pub fn latest(view: &View, errors: Vec<Dated>) -> Vec<Finding> {
    let newest = errors.iter().filter_map(Dated::replaces_before).max();
    let dated_reason = errors.iter().any(|it| it.code() != UNKNOWN && it.replaces_before().is_some());
    let current = |error: &Dated| {
        let sightings = || errors.iter().filter(|other| other.code() == error.code());
        let last = sightings().filter_map(|other| other.last).max();
        let replaced = match last {
            Some(last) => newest.is_some_and(|newest| newest.duration_since(last) > ONE_ATTEMPT),
            None => dated_reason,
        };
        if replaced && !error.is_vague() {
            return None;
        }
        let first = sightings().filter_map(|other| other.finding.evidence.since).min();
        let finding = error.finding.clone().since(first);
        match error.code() {
            CONTROLLER_DOWN => controllers::behind_webhook(view, finding, last),
            _ => Some(finding),
        }
    };
    errors.iter().filter_map(current).collect()
}

/// What Cluster API's own controllers complain of. Their conditions mostly repeat those of the objects below, so
/// only faults that arise at this level are taken from them.
pub fn of_cluster_api(view: &View, tree: &Tree, stage: Option<Stage>, out: &mut Draft) {
    let Key { namespace, name, .. } = &tree.object.key;
    // Their logs have no line for a success, so any step forward ends what they said before it.
    let newest_machine = tree.members.iter().filter_map(|member| member.object.created).max();
    let trouble_began = out.current.and_then(|current| current.started).max(out.degraded_since);
    let trouble_began = trouble_began.or_else(|| view.now.checked_sub(LONGEST_RETRY).ok());
    let from = newest_machine.max(trouble_began).max(tree.object.created);

    // A MachineSet that was scaled to nothing keeps the complaint about its template.
    let sets = view.members(kinds::MACHINE_SET, name, Some(namespace));
    let sets = sets.into_iter().filter(|set| set.pool().is_some_and(|set| set.wanted > 0));
    for object in [tree.object].into_iter().chain(tree.pools().map(|(object, _)| object)).chain(sets) {
        let abnormal = object.conditions.iter().filter(|condition| condition.is_abnormal());
        let mut errors: Vec<_> = abnormal.filter_map(|it| refusal(view, &object.key, it)).collect();
        errors.extend(complaints(view, object, stage, from.max(last_step_forward(object))));
        for finding in latest(view, errors) {
            let lasting = matches!(finding.evidence.code, CRD_MISSING | SPEC_REJECTED);
            let erasable = finding.erasable && !lasting;
            out.observations.findings.push(tree.below_cluster(Finding { erasable, ..finding }));
        }
    }
}

fn last_step_forward(object: &Object) -> Option<Timestamp> {
    let good = object.conditions.iter().filter(|it| it.is_true() && !it.is_abnormal());
    good.filter_map(|condition| condition.since()).max()
}

/// The error in a condition that says that the management cluster would not take an object.
fn refusal(view: &View, key: &Key, condition: &Condition) -> Option<Dated> {
    let refused = condition.reason.ends_with("TemplateCloningFailed")
        || condition.name == "TopologyReconciled" && condition.reason.ends_with("ReconcileFailed");
    let mut error = shown(view, key, condition.text(), condition.since());
    if refused && error.code() == UNKNOWN && !is_noise(&condition.message) {
        error.finding.evidence.code = SPEC_REJECTED;
    }
    (refused || error.code() == CONTROLLER_DOWN).then_some(error)
}

/// The Events and log lines about one of Cluster API's objects that can be a cause.
fn complaints(view: &View, object: &Object, stage: Option<Stage>, from: Option<Timestamp>) -> Vec<Dated> {
    let notes = view.error_log(&object.key);
    let unknown = notes.and_then(|notes| notes.errors.iter().find(|note| note.code.is_none()));
    let telling = |error: &Dated| match error.code() {
        // Told from the Machines, which know whether a server is running.
        API_SERVER_UNREACHABLE => false,
        // In the other stages every reconcile fails in some way until the API answers.
        UNKNOWN => {
            matches!(stage, Some(NETWORK | DELETION)) && unknown.is_some_and(|it| it.origin == Origin::Log)
        }
        _ => true,
    };
    noted(&object.key, notes, from).filter(telling).collect()
}
