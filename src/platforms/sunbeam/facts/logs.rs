//! The one line of a service's journal, or of a container's log, that says most about its failure.

use once_cell::sync::Lazy;
use regex::Regex;

use super::{name, pattern, short_name};
use crate::core::facts::{Str, bounded};

static JOURNAL: Lazy<Regex> = Lazy::new(|| {
    pattern(
        r"(?m)^(?:\w{3} +[0-9]+ [0-9:]{8}|[0-9-]{10}T\S+) (\S+) (openstack(?:-hypervisor)?\.[a-z0-9-]+|[\w.-]+)\[[0-9]+\]: (.*)",
    )
});
/// Pebble runs every container of a charm's pod, and puts a time and a service in front of each line.
static PEBBLE: Lazy<Regex> =
    Lazy::new(|| pattern(r"(?m)^[0-9-]{10}T[0-9:.]+Z \[[\w-]+\] (?:[0-9-]{10} [0-9:.]+ )?(.*)"));
static CONTAINER_FILE: Lazy<Regex> = Lazy::new(|| pattern(r"^([a-z0-9-]+-[0-9]+)\.([a-z0-9-]+)\.log$"));
static EXCEPTION: Lazy<Regex> = Lazy::new(|| pattern(r"\w(?:Error|Exception): |exception\.\w+: "));
static ERROR: Lazy<Regex> = Lazy::new(|| pattern(r"ERROR|CRITICAL|FATAL|[Ee]rror ?:"));

#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// A systemd unit or a pod.
    pub of: Str,
    pub container: Str,
    pub node: Str,
    /// Empty if no line is an error.
    pub line: String,
}

/// A traceback ends with its exception, which says more than the errors that follow from it.
fn telling(lines: &[&str]) -> String {
    let last = |kind: &Regex| lines.iter().rev().take(200).find(|line| kind.is_match(line));
    bounded(last(&EXCEPTION).or_else(|| last(&ERROR)).unwrap_or(&""))
}

/// `journalctl -u UNIT`. Where the unit is not given, the lines must name it.
pub fn journal(unit: Option<&str>, text: &str) -> Option<Excerpt> {
    let lines: Vec<_> = JOURNAL.captures_iter(text).map(|found| found.extract::<3>().1).collect();
    let is_snaps =
        |speaker: &&str| speaker.starts_with("openstack.") || speaker.starts_with("openstack-hypervisor.");
    let speaker = || lines.iter().rev().map(|[_, speaker, _]| *speaker).find(is_snaps);
    let of = unit.map(name).or_else(|| Some(name(&format!("snap.{}.service", speaker()?))))?;
    let own: Vec<_> =
        lines.iter().filter(|[_, speaker, _]| *speaker != "systemd").map(|[.., said]| *said).collect();
    let [node, ..] = lines.last()?;
    Some(Excerpt { of, container: Str::default(), node: name(short_name(node)), line: telling(&own) })
}

/// `kubectl logs POD -c CONTAINER`, saved as `POD.CONTAINER.log`.
pub fn container(file_name: &str, text: &str) -> Option<Excerpt> {
    let [pod, container] = CONTAINER_FILE.captures(file_name)?.extract().1;
    let lines: Vec<_> = PEBBLE.captures_iter(text).map(|found| found.extract::<1>().1[0]).collect();
    let excerpt =
        Excerpt { of: name(pod), container: name(container), node: Str::default(), line: telling(&lines) };
    (!lines.is_empty() || container == "charm").then_some(excerpt)
}
