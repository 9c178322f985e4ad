//! Errors in conditions, Events and logs, and which of them still hold.

use jiff::{SignedDuration, Timestamp};

use super::NETWORK;
use super::tree::Tree;
use crate::causes::{Speaker, UNKNOWN};
use crate::facts::store::{Note, Notes};
use crate::facts::{Key, Object, Origin};
use crate::platforms::controllers::{self, CONTROLLER_DOWN, CRD_MISSING};
use crate::platforms::{Assessment, DELETION, Finding, View};

/// The Event and the log line of one attempt are at most this far apart.
const ONE_ATTEMPT: SignedDuration = SignedDuration::from_secs(5);

/// Errors that any reconcile can meet, and the next one cures.
const NOISE: &[&str] = &["the object has been modified", "context canceled", "Operation cannot be fulfilled"];

/// A finding, and when it was last seen.
pub struct Dated {
    pub finding: Finding,
    pub last: Option<Timestamp>,
}

impl Dated {
    pub fn code(&self) -> &str {
        &self.finding.evidence.code
    }
}

/// An error that an object shows now. Its code is `unknown` if the catalogue does not know the text.
pub fn shown(view: &View, key: &Key, text: &str, since: Option<Timestamp>) -> Dated {
    let speaker = if key.kind.talks_to_cloud() { Speaker::Cloud } else { Speaker::Kubernetes };
    let finding = match view.catalogue.classify(text, speaker) {
        Some((cause, detail)) => Finding::new(&cause.code, key, text).detail(&detail),
        None => Finding::new(UNKNOWN, key, text),
    };
    Dated { finding: finding.since(since), last: since }
}

/// The errors in Events and logs that were seen at or after `from`, and that no progress has followed.
pub fn noted<'a>(
    key: &'a Key,
    notes: Option<&'a Notes>,
    from: Option<Timestamp>,
) -> impl Iterator<Item = Dated> + 'a {
    let from = from.max(notes.and_then(|notes| notes.progressed));
    let holds = move |note: &&Note| {
        // Some Event times are rounded down to the second.
        let recent =
            note.last.is_none_or(|last| from.is_none_or(|from| last.as_second() >= from.as_second()));
        recent && !(note.code.is_none() && NOISE.iter().any(|words| note.text.contains(words)))
    };
    notes.into_iter().flat_map(|notes| &notes.errors).filter(holds).map(|note| {
        let finding = Finding::new(note.code.as_deref().unwrap_or(UNKNOWN), key, &note.text);
        Dated { finding: finding.detail(&note.detail).since(note.first).erasable(), last: note.last }
    })
}

/// Of the errors about one thing, those of its latest attempt, each dated from its earliest sighting.
pub fn latest(view: &View, errors: Vec<Dated>) -> Vec<Finding> {
    // These say that something failed, not why, so they replace no reason.
    let vague = |error: &Dated| matches!(error.code(), "server_error" | "deletion_blocked");
    // An error that the catalogue does not know replaces a known one only by coming back.
    let speaks = |error: &Dated| match error.code() {
        UNKNOWN => error
            .finding
            .evidence
            .since
            .filter(|first| error.last.is_some_and(|last| last.duration_since(*first) > ONE_ATTEMPT)),
        _ => error.last.filter(|_| !vague(error)),
    };
    let newest = errors.iter().filter_map(speaks).max();
    let sightings =
        |code: &str| -> Vec<&Dated> { errors.iter().filter(|other| other.code() == code).collect() };
    let current = errors.iter().filter_map(|error| {
        let same = sightings(error.code());
        let last = same.iter().filter_map(|other| other.last).max();
        let replaced =
            newest.is_some_and(|newest| last.is_none_or(|last| newest.duration_since(last) > ONE_ATTEMPT));
        if replaced
            && !vague(error)
            && (last.is_some()
                || errors.iter().any(|other| !matches!(other.code(), UNKNOWN) && speaks(other).is_some()))
        {
            return None;
        }
        let finding =
            error.finding.clone().since(same.iter().filter_map(|other| other.finding.evidence.since).min());
        match error.code() {
            CONTROLLER_DOWN => {
                controllers::behind_webhook(view, Finding { erasable: false, ..finding }, last)
            }
            _ => Some(finding),
        }
    });
    current.collect()
}

/// What Cluster API's own controllers complain of. Their conditions mostly repeat those of the objects below, so
/// only faults that arise at this level are taken from them.
pub fn of_cluster_api(view: &View, tree: &Tree, stage: Option<&str>, out: &mut Assessment) {
    // Their logs have no line for a success, so any step forward ends what they said before it.
    let turned_true = |object: &Object| {
        object
            .conditions
            .iter()
            .filter(|it| it.is_true() && !it.is_abnormal())
            .filter_map(|it| it.since)
            .max()
    };
    let machines = tree.members.iter().filter_map(|member| member.object.created).max();
    let pools = tree.pools().map(|(object, _)| object);
    let sets =
        view.members(crate::facts::Kind::MachineSet, &tree.object.key.name, Some(&tree.object.key.namespace));
    for object in [tree.object].into_iter().chain(pools).chain(sets) {
        let key = &object.key;
        let mut errors = Vec::new();
        for condition in object.conditions.iter().filter(|condition| condition.is_abnormal()) {
            let reason = condition.reason.as_str();
            let refused = reason.ends_with("TemplateCloningFailed")
                || condition.name == "TopologyReconciled" && reason.ends_with("ReconcileFailed");
            let mut error = shown(view, key, condition.text(), condition.since);
            if refused
                && error.code() == UNKNOWN
                && !NOISE.iter().any(|words| condition.message.contains(words))
            {
                error.finding.evidence.code = "spec_rejected".into();
            }
            if refused || error.code() == CONTROLLER_DOWN {
                errors.push(error);
            }
        }
        let from = turned_true(object).max(machines).max(tree.object.created).max(tree.object.deleted);
        let notes = view.notes(key);
        let logged = |error: &Dated| {
            let mut notes = notes.into_iter().flat_map(|notes| &notes.errors);
            notes.any(|note| note.origin == Origin::Log && note.text == error.finding.evidence.message)
        };
        errors.extend(noted(key, notes, from).filter(|error| match error.code() {
            // Told from the Machines, which know whether a server is running.
            "api_server_unreachable" => false,
            // In the other stages every reconcile fails in some way until the API answers.
            UNKNOWN => logged(error) && matches!(stage, Some(NETWORK | DELETION)),
            _ => true,
        }));
        for finding in latest(view, errors) {
            let lasting = matches!(&*finding.evidence.code, CRD_MISSING | "spec_rejected");
            out.findings
                .push(tree.below_cluster(Finding { erasable: finding.erasable && !lasting, ..finding }));
        }
    }
}
