//! The one line of a service's journal, or of a container's log, that says most about its failure.

use once_cell::sync::Lazy;
use regex::Regex;

use super::fields::bounded_name;
use super::pods::CHARM_CONTAINER;
use super::short_name;
use crate::core::facts::{Str, bounded};
use crate::core::text::pattern;

/// How many lines at the end of a log are searched for an error.
const RECENT_LINES: usize = 200;

/// Captures the node, the syslog identifier and the message.
static JOURNAL_LINE: Lazy<Regex> = Lazy::new(|| {
    pattern(
        r"(?m)^(?:\w{3} +[0-9]+ [0-9:]{8}|[0-9-]{10}T\S+) (\S+) (openstack(?:-hypervisor)?\.[a-z0-9-]+|[\w.-]+)\[[0-9]+\]: (.*)",
    )
});
/// Pebble runs every container of a charm's pod, and puts a time and a service in front of each line.
static PEBBLE_LINE: Lazy<Regex> =
    Lazy::new(|| pattern(r"(?m)^[0-9-]{10}T[0-9:.]+Z \[[\w-]+\] (?:[0-9-]{10} [0-9:.]+ )?(.*)"));
static CONTAINER_FILE: Lazy<Regex> = Lazy::new(|| pattern(r"^([a-z0-9-]+-[0-9]+)\.([a-z0-9-]+)\.log$"));
static EXCEPTION: Lazy<Regex> = Lazy::new(|| pattern(r"\w(?:Error|Exception): |exception\.\w+: "));
static ERROR: Lazy<Regex> = Lazy::new(|| pattern(r"ERROR|CRITICAL|FATAL|[Ee]rror ?:"));

#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// The systemd unit or the pod whose log it is.
    pub source: Str,
    /// Empty for a journal.
    pub container: Str,
    /// Empty for a container's log.
    pub node: Str,
    /// Empty if no line is an error.
    pub error: String,
}

struct JournalLine<'a> {
    node: &'a str,
    identifier: &'a str,
    message: &'a str,
}

/// `journalctl -u UNIT`. Where the unit is not given, the lines must name it.
pub fn journal(unit: Option<&str>, text: &str) -> Option<Excerpt> {
    let lines: Vec<_> = JOURNAL_LINE
        .captures_iter(text)
        .map(|captures| {
            let (_, [node, identifier, message]) = captures.extract();
            JournalLine { node, identifier, message }
        })
        .collect();
    let source = match unit {
        Some(unit) => bounded_name(unit),
        None => bounded_name(&last_named_unit(&lines)?),
    };
    let node = bounded_name(short_name(lines.last()?.node));
    let own_messages: Vec<_> =
        lines.iter().filter(|line| line.identifier != "systemd").map(|line| line.message).collect();
    Some(Excerpt { source, container: Str::default(), node, error: most_telling_error(&own_messages) })
}

/// The unit of the last line that a service of Sunbeam's snaps wrote.
fn last_named_unit(lines: &[JournalLine]) -> Option<String> {
    let line = lines.iter().rfind(|line| {
        line.identifier.starts_with("openstack.") || line.identifier.starts_with("openstack-hypervisor.")
    })?;
    Some(format!("snap.{}.service", line.identifier))
}

/// `kubectl logs POD -c CONTAINER`, saved as `POD.CONTAINER.log`.
pub fn container(file_name: &str, text: &str) -> Option<Excerpt> {
    let (_, [pod, container]) = CONTAINER_FILE.captures(file_name)?.extract();
    let messages: Vec<_> = PEBBLE_LINE
        .captures_iter(text)
        .map(|captures| {
            let (_, [message]) = captures.extract();
            message
        })
        .collect();
    // With neither Pebble's lines nor a charm, the pod is not one of Juju's.
    if messages.is_empty() && container != CHARM_CONTAINER {
        return None;
    }
    Some(Excerpt {
        source: bounded_name(pod),
        container: bounded_name(container),
        node: Str::default(),
        error: most_telling_error(&messages),
    })
}

/// A traceback ends with its exception, which says more than the errors that follow from it.
fn most_telling_error(messages: &[&str]) -> String {
    let last_match = |regex: &Regex| {
        messages.iter().copied().rev().take(RECENT_LINES).find(|message| regex.is_match(message))
    };
    bounded(last_match(&EXCEPTION).or_else(|| last_match(&ERROR)).unwrap_or_default())
}
