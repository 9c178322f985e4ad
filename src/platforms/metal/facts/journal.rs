//! The journals and container logs of the bootstrap machine, cut down to the few lines that matter.

use std::collections::BTreeMap;

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use super::Metal;
use crate::core::facts::{Key, Object, Str, head, utc};
use crate::core::text::pattern;
use crate::platforms::metal::kinds;

/// Longer names before those that they begin with.
const UNITS: &[&str] = &[
    "release-image",
    "node-image-pull",
    "bootkube",
    "ironic-api",
    "ironic-conductor",
    "ironic-inspector",
    "ironic-dnsmasq",
    "ironic-httpd",
    "ironic",
    "mariadb",
    "dnsmasq",
    "httpd",
    "ipa-downloader",
    "coreos-downloader",
    "image-customization",
    "extract-machine-os",
    "metal3-baremetal-operator",
    "master-bmh-update",
    "provisioning-interface",
    "build-ironic-env",
    "build-metal3-env",
];
/// A unit has recovered once it has run this much longer than it ever did before failing.
const RECOVERED: SignedDuration = SignedDuration::from_mins(10);
/// So many failures, and then a start, are a slow beginning.
const SLOW_START: u32 = 3;
const MAX_LINE: usize = 400;

static LINE: Lazy<Regex> = Lazy::new(|| {
    pattern(
        r"^(?:([A-Z][a-z]{2}) +([0-9]{1,2}) ([0-9:]{8})[.0-9]*|([0-9-]{10}T\S+)) \S+ ([^\s\[:]+)(?:\[[0-9]+\])?: ?(.*)",
    )
});
static ERROR: Lazy<Regex> =
    Lazy::new(|| pattern(r"ERROR|[Ee]rror:|CRITICAL|[Ff]atal|FAILED|^curl: \(|dnsmasq: "));

/// In the order of their depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    DiskFull,
    PullFailed,
    DownloadFailed,
    /// The old script waits for an image for ever. That is normal while the image downloads.
    ImageAwaited,
    Crashing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub trouble: Trouble,
    pub lines: Vec<String>,
    pub since: Option<Timestamp>,
    /// It has started again, and has recovered if it still runs then.
    pub over_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    pub name: Str,
    pub began: Option<Timestamp>,
    pub ended: Option<Timestamp>,
    /// It was picked out of a journal of several units.
    pub among_others: bool,
    pub problem: Option<Problem>,
    /// For when another unit's log says that this one is at fault.
    pub last_error: Option<String>,
}

/// From the name of a file, a unit or a program. podman's files have the container's id after the name.
pub fn unit_named(name: &str) -> Option<&'static str> {
    let name = name.split('.').next().unwrap_or(name);
    let name = match name {
        "startironic" => "ironic",
        "release-image-download" => "release-image",
        other => other,
    };
    let is_id = |rest: &str| {
        rest.strip_prefix('-').is_some_and(|id| id.len() >= 12 && id.bytes().all(|it| it.is_ascii_hexdigit()))
    };
    UNITS
        .iter()
        .copied()
        .find(|unit| name.strip_prefix(unit).is_some_and(|rest| rest.is_empty() || is_id(rest)))
}

/// The journal gives no year or zone: take UTC, and the latest year that is not in the future.
fn time_of(month: &str, day: &str, time: &str, now: Timestamp) -> Option<Timestamp> {
    let month = i8::try_from("JanFebMarAprMayJunJulAugSepOctNovDec".find(month)? / 3 + 1).ok()?;
    let (day, time): (i8, Time) = (day.parse().ok()?, time.parse().ok()?);
    let limit = now.checked_add(SignedDuration::from_hours(24)).ok()?;
    let year = TimeZone::UTC.to_datetime(limit).year();
    let in_year = |year| TimeZone::UTC.to_timestamp(Date::new(year, month, day).ok()?.to_datetime(time)).ok();
    (year - 4..=year).rev().filter_map(in_year).find(|at| *at <= limit)
}

#[derive(Default)]
struct Reader {
    unit: Unit,
    problems: BTreeMap<Trouble, Problem>,
    /// The program's own last line, which comes just before systemd says that it failed.
    last_words: Option<String>,
    failures: u32,
    first_failure: Option<Timestamp>,
    /// When the run that has not failed yet began.
    running_since: Option<Timestamp>,
    longest_run: SignedDuration,
    polls_images: bool,
}

impl Reader {
    fn note(&mut self, trouble: Trouble, context: Option<String>, line: &str, at: Option<Timestamp>) {
        let lines = context.into_iter().filter(|context| context != line).chain([line.to_owned()]).collect();
        let since = self.problems.get(&trouble).map_or(at, |earlier| earlier.since);
        self.problems.insert(trouble, Problem { trouble, lines, since, over_at: None });
    }

    fn end_run(&mut self, at: Option<Timestamp>) {
        let run = self.running_since.take().zip(at).map(|(since, at)| at.duration_since(since));
        self.longest_run = self.longest_run.max(run.unwrap_or_default());
    }

    fn systemd(&mut self, text: &str, at: Option<Timestamp>) {
        let gave_up = text.contains("Start request repeated too quickly");
        if gave_up || text.contains("Failed with result") {
            self.failures = self.failures.saturating_add(1);
            self.end_run(at);
            self.first_failure = self.first_failure.or(at);
            if gave_up || self.failures > 1 {
                self.note(Trouble::Crashing, self.last_words.clone(), text, self.first_failure);
            }
        } else if text.starts_with("Finished ")
            || text.ends_with(": Succeeded.")
            || text.ends_with("Deactivated successfully.")
        {
            self.problems.clear();
            self.failures = 0;
        } else if let Some((_, count)) = text.split_once("restart counter is at ") {
            self.failures = self.failures.max(count.trim_end_matches('.').parse().unwrap_or(0));
        } else if text.starts_with("Started ") {
            self.running_since = at;
            self.problems.remove(&Trouble::PullFailed);
        }
    }

    fn program(&mut self, text: &str, at: Option<Timestamp>) {
        // The scripts trace themselves: this is a command, not a result.
        if text.starts_with('+') {
            if !text.contains("sleep") {
                self.polls_images = text.contains("localhost/images/");
                self.problems.retain(|trouble, _| *trouble != Trouble::ImageAwaited || self.polls_images);
            }
            return;
        }
        let error = self.unit.last_error.clone();
        if text.contains("No space left on device") || text.contains("no space left on device") {
            self.note(Trouble::DiskFull, None, text, at);
        } else if text.contains("Pull failed. Retrying") || text.contains("unable to pull") {
            self.note(Trouble::PullFailed, error, text, at);
        } else if text == "Download failed." {
            self.note(Trouble::DownloadFailed, error, text, at);
        } else if self.polls_images && text.contains("404") {
            self.note(
                Trouble::ImageAwaited,
                Some("It waits for an image at http://localhost/images/".to_owned()),
                text,
                at,
            );
        } else if text.contains("Unexpected service status for") {
            self.note(Trouble::Crashing, None, text, at);
            self.end_run(at);
        }
        if ERROR.is_match(text) {
            self.unit.last_error = Some(text.to_owned());
        }
        if !text.is_empty() {
            self.last_words = Some(text.to_owned());
        }
    }

    fn read(&mut self, program: &str, text: &str, at: Option<Timestamp>) {
        self.unit.began = self.unit.began.or(at);
        self.unit.ended = at.or(self.unit.ended);
        let text = head(text.trim(), MAX_LINE);
        if program == "systemd" { self.systemd(text, at) } else { self.program(text, at) }
    }

    fn finish(mut self, name: &str, file: &str, among_others: bool) -> Object {
        if let Some(since) = self.running_since.filter(|_| self.failures > 0) {
            // bootkube fails only when its own long wait runs out.
            if self.failures <= SLOW_START && name != "bootkube" {
                self.problems.remove(&Trouble::Crashing);
            } else if let Some(problem) = self.problems.get_mut(&Trouble::Crashing) {
                problem.over_at = since.checked_add(self.longest_run.saturating_add(RECOVERED)).ok();
            }
        }
        let problem = self.problems.into_values().next();
        into_object(Unit { name: name.into(), problem, among_others, ..self.unit }, file)
    }
}

fn into_object(unit: Unit, file: &str) -> Object {
    Object::outside(Key::new(kinds::BOOTSTRAP_UNIT, file, &unit.name), None, Metal::Unit(unit))
}

/// The units of the bootstrap machine that a log holds. `own` is the one that the file is named for, if any.
pub fn parse(text: &str, own: Option<&'static str>, file: &str, now: Timestamp) -> Vec<Object> {
    let mut readers = BTreeMap::<&str, Reader>::new();
    for line in text.lines() {
        let found = LINE.captures(line);
        let field = |index: usize| found.as_ref().and_then(|found| found.get(index)).map(|it| it.as_str());
        let (program, text) = field(5).zip(field(6)).unwrap_or(("", line));
        let named =
            || unit_named(if program == "systemd" { text.split_once(".service: ")?.0 } else { program });
        let Some(unit) = own.or_else(named) else { continue };
        let at = field(4).and_then(utc).or_else(|| time_of(field(1)?, field(2)?, field(3)?, now));
        readers.entry(unit).or_default().read(program, text, at);
    }
    readers.into_iter().map(|(name, reader)| reader.finish(name, file, own.is_none())).collect()
}

fn failed(name: &str, line: String, since: Option<Timestamp>) -> Unit {
    let problem = Problem { trouble: Trouble::Crashing, lines: vec![line], since, over_at: None };
    Unit { name: name.into(), problem: Some(problem), ..Unit::default() }
}

/// The output of `systemctl --failed`.
pub fn failed_units(text: &str, file: &str) -> Vec<Object> {
    let names = text
        .lines()
        .filter(|line| line.contains(" failed"))
        .filter_map(|line| line.split_whitespace().find(|it| it.ends_with(".service")));
    names
        .filter_map(unit_named)
        .map(|name| into_object(failed(name, format!("{name}.service has failed."), None), file))
        .collect()
}

/// A bundle's `services/UNIT.json`. Its last entry decides.
pub fn service_record(text: &str, name: &str, file: &str) -> Option<Object> {
    let entries: Vec<Value> = serde_json::from_str(text).ok()?;
    let last = entries.last().filter(|entry| entry["result"] == "failure")?;
    let field = |key: &str| entries.iter().rev().find_map(|entry| entry[key].as_str()).unwrap_or_default();
    let said = field("errorMessage").lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    let line = format!("The {name} service failed at stage {}: {}", field("stage"), head(said, MAX_LINE));
    let mut unit = failed(name, line, last["timestamp"].as_str().and_then(utc));
    if let Some(problem) =
        unit.problem.as_mut().filter(|_| matches!(name, "release-image" | "node-image-pull"))
    {
        problem.trouble = Trouble::PullFailed;
    }
    Some(into_object(unit, file))
}
