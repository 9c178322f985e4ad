//! What the operator's log says about a Cluster, or about the operator's own start.

use jiff::Timestamp;
use once_cell::sync::Lazy;
use regex::Regex;

use crate::core::facts::{Occurrence, Origin, Outcome, bounded, logs};
use crate::core::text::pattern;
use crate::platforms::caas::controllers::CAAS_OPERATOR;
use crate::platforms::caas::kinds;

static POLLING: Lazy<Regex> = Lazy::new(|| pattern("(?i)^wait(?:ing)? for (?:create|update|delete) job"));
static HANDLER_ERROR: Lazy<Regex> = Lazy::new(|| pattern("^Handler '[^']*' failed [^:]*: (.+)"));

/// `stamp` is the kubelet's time for the line.
pub fn read_line(line: &str, stamp: Option<Timestamp>) -> Option<Occurrence> {
    match logs::kopf_line(line, stamp, kinds::CAAS_CLUSTER) {
        Some(occurrence) => handler_outcome(occurrence),
        None => startup_error(line, stamp),
    }
}

/// Whether a handler's error only means that it is polling a Job, which the operator does by raising errors.
pub fn is_polling(message: &str) -> bool {
    // A deletion that is "waiting for create job to finish" is really held up.
    POLLING.is_match(message) && !message.contains("to finish")
}

/// Takes kopf's preamble off a handler's error, and drops polling.
fn handler_outcome(mut occurrence: Occurrence) -> Option<Occurrence> {
    if occurrence.outcome == Outcome::Error {
        occurrence.text = HANDLER_ERROR.captures(&occurrence.text)?[1].to_owned();
    }
    if is_polling(&occurrence.text) { None } else { Some(occurrence) }
}

/// An operator that cannot register a CRD logs that, then a traceback that ends with the reason, and exits.
fn startup_error(line: &str, stamp: Option<Timestamp>) -> Option<Occurrence> {
    let text = match line.find("error applying CRD") {
        Some(start) => &line[start..],
        None => {
            let exception = line.split_once("Error: ").map(|(_, message)| message);
            exception.filter(|message| message.contains("customresourcedefinitions"))?
        }
    };
    Some(Occurrence {
        about: CAAS_OPERATOR.key(),
        outcome: Outcome::Error,
        origin: Origin::Log,
        text: bounded(text),
        first: stamp,
        last: stamp,
    })
}
