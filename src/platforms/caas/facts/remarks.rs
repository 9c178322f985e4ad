//! What Events and the operator's log say about CaaS objects.

use jiff::Timestamp;
use once_cell::sync::Lazy;
use regex::Regex;

use super::job::{CLONE, INVENTORY, MAX_STEM, RUN};
use crate::core::facts::{Occurrence, Origin, Outcome, bounded};
use crate::core::text::pattern;
use crate::platforms::caas::controllers::CAAS_OPERATOR;

static GENERATED_NAME: Lazy<Regex> =
    Lazy::new(|| pattern("-(?:create|update|remove)-[a-z0-9]{5}(?:-[a-z0-9]{5})?$"));
static POLLING: Lazy<Regex> = Lazy::new(|| pattern("(?i)^wait(?:ing)? for (?:create|update|delete) job"));
static HANDLER_ERROR: Lazy<Regex> = Lazy::new(|| pattern("^Handler '[^']*' failed [^:]*: (.+)"));

/// An Event has no labels, so only the name tells. One that was cut may have lost its action.
pub fn may_be_ours(name: &str) -> bool {
    GENERATED_NAME.is_match(name) || name.len() == MAX_STEM + 5
}

/// Ordinary Events show how far a pod came, after it has gone. Progress stands for the container `run`, and a
/// success for any earlier step, which also puts an end to the errors before it.
pub fn pod_step(pod: &str, reason: &str, field_path: &str, message: &str) -> Option<Outcome> {
    let in_message = message.rsplit(' ').next();
    let container = field_path.split(['{', '}']).nth(1).or(in_message)?;
    let outcome = match (reason, container) {
        ("Started" | "Killing", RUN) => Outcome::Progress,
        ("Started" | "Killing", INVENTORY | CLONE) | ("Scheduled", _) => Outcome::Success,
        _ => return None,
    };
    may_be_ours(pod).then_some(outcome)
}

/// The operator waits for its Jobs by raising errors. A deletion that waits for a create Job is held up, though.
pub fn is_polling(message: &str) -> bool {
    POLLING.is_match(message) && !message.contains("to finish")
}

/// What kopf logged about a Cluster.
pub fn of_handler(mut remark: Occurrence) -> Option<Occurrence> {
    if remark.outcome == Outcome::Error {
        remark.text = HANDLER_ERROR.captures(&remark.text)?[1].to_owned();
    }
    (!is_polling(&remark.text)).then_some(remark)
}

/// The operator's last words when it cannot register a CRD. The reason is at the end of a traceback.
pub fn of_startup(line: &str, at: Option<Timestamp>) -> Option<Occurrence> {
    let complaint = line.find("error applying CRD").map(|start| &line[start..]);
    let reason =
        || line.split_once("Error: ").map(|it| it.1).filter(|it| it.contains("customresourcedefinitions"));
    let text = bounded(complaint.or_else(reason)?);
    Some(Occurrence {
        about: CAAS_OPERATOR.key(),
        outcome: Outcome::Error,
        origin: Origin::Log,
        text,
        first: at,
        last: at,
    })
}
