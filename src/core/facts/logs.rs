//! Controller logs: klog's text and JSON forms, and kopf's.
//!
//! One log serves every cluster, so a line is tied to an object by kind, namespace and exact name.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use super::controller::LogFormat;
use super::{Controller, Fact, Key, Kind, MAX_TEXT, Occurrence, Origin, Outcome, bounded};

const STARTED: &str = "Starting workers";
const MISSING_KIND: &[&str] = &["no matches for kind", "if kind is a CRD"];

static KOPF: Lazy<Regex> = Lazy::new(|| {
    Regex::new(r"^\[(\S+ [\d:]+),\d+\] \S+\s+\[([[:word:]]+)\s*\] \[([^/\]\s]+)/([^\]\s]+)\] (.*)")
        .expect("a valid pattern")
});

/// One structured line, before it is tied to anything.
#[derive(Default)]
struct Entry {
    at: Option<Timestamp>,
    is_error: bool,
    message: String,
    error: String,
    group: Option<String>,
    kind: String,
    namespace: String,
    name: String,
}

impl Entry {
    fn set(&mut self, key: &str, value: String) {
        match key {
            "err" | "error" => self.error = value,
            "controllerGroup" => self.group = Some(value),
            "controllerKind" => self.kind = value,
            "namespace" => self.namespace = value,
            "name" => self.name = value,
            _ => {}
        }
    }
}

/// Reads one log, a line at a time.
pub struct LogParser {
    controller: Option<Controller>,
    /// The formats of all controllers, as a saved log may not say whose it is.
    formats: Vec<&'static LogFormat>,
    /// An entry whose `key=<` value goes on over the next lines.
    open: Option<(Entry, String, String)>,
}

impl LogParser {
    pub fn new(controller: Option<Controller>) -> Self {
        let formats = Controller::all().into_iter().map(|controller| &controller.spec().log).collect();
        Self { controller, formats, open: None }
    }

    /// `now` supplies the year, which klog leaves out. A kubelet's time in front of the line beats the line's own.
    pub fn line(&mut self, line: &str, now: Timestamp, out: &mut Vec<Occurrence>) {
        let (stamp, line) = split_prefix(line);
        if let Some((entry, key, mut value)) = self.open.take() {
            if let Some(more) = line.strip_prefix('\t') {
                if value.len() < MAX_TEXT {
                    value.extend([more, "\n"]);
                }
                self.open = Some((entry, key, value));
                return;
            }
            let mut entry = entry;
            entry.set(&key, value);
            match line.strip_prefix(" >") {
                Some(rest) => return self.fields(entry, rest, out),
                None => out.extend(self.remark(entry)),
            }
        }
        if let Some(read) = self.controller.and_then(|controller| controller.spec().log.own_reader) {
            return out.extend(read(line, stamp));
        }
        match line.as_bytes().first() {
            Some(b'E' | b'W' | b'I' | b'F') => self.klog(line, stamp, now, out),
            Some(b'{') => out.extend(self.json(line, stamp)),
            Some(b'[') => {
                let kinds = self.formats.iter().flat_map(|format| format.kopf_kinds);
                out.extend(kinds.filter_map(|kind| kopf_line(line, stamp, *kind)));
            }
            _ => {}
        }
    }

    fn is_success(&self, message: &str) -> bool {
        self.formats.iter().flat_map(|format| format.successes).any(|start| message.starts_with(start))
    }

    fn klog(&mut self, line: &str, stamp: Option<Timestamp>, now: Timestamp, out: &mut Vec<Occurrence>) {
        let Some((header, rest)) = line.split_once("] ") else { return };
        let is_error = header.starts_with(['E', 'F']);
        let worth_reading = |rest: &str| rest.starts_with(STARTED) || self.is_success(rest);
        if !is_error && !worth_reading(rest.trim_start_matches('"')) {
            return;
        }
        let Some(own_time) = klog_time(header, now) else { return };
        let (message, rest) = if rest.starts_with('"') { quoted(rest) } else { (bounded(rest), "") };
        self.fields(Entry { at: stamp.or(Some(own_time)), is_error, message, ..Entry::default() }, rest, out);
    }

    fn fields(&mut self, mut entry: Entry, mut rest: &str, out: &mut Vec<Occurrence>) {
        while let Some((key, after)) = rest.split_once('=') {
            let key = key.rsplit(' ').next().unwrap_or(key);
            if after.trim_end() == "<" {
                self.open = Some((entry, key.to_owned(), String::new()));
                return;
            }
            rest = if after.starts_with('"') {
                let (value, after) = quoted(after);
                entry.set(key, value);
                after
            } else {
                after.split_once(' ').map_or("", |(_, after)| after)
            };
        }
        out.extend(self.remark(entry));
    }

    fn remark(&self, entry: Entry) -> Option<Occurrence> {
        let kind = match &entry.group {
            Some(group) => Kind::in_group(group, &entry.kind),
            None => Kind::named(&entry.kind),
        };
        let object =
            kind.filter(|_| !entry.name.is_empty()).map(|it| Key::new(it, &entry.namespace, &entry.name));
        let text = if entry.error.is_empty() { &entry.message } else { &entry.error };
        let (about, outcome) = if !entry.is_error {
            match object {
                Some(object) if self.is_success(&entry.message) => (object, Outcome::Success),
                _ if entry.message == STARTED => (self.controller?.key(), Outcome::Progress),
                _ => return None,
            }
        } else if let Some(object) = object {
            (object, Outcome::Error)
        } else if MISSING_KIND.iter().any(|words| text.contains(words)) {
            let guess = Controller::find(|spec| spec.log.crd_word.is_some_and(|word| text.contains(word)));
            (self.controller.or(guess)?.key(), Outcome::Error)
        } else {
            return None;
        };
        let text = if outcome == Outcome::Error { bounded(text) } else { String::new() };
        Some(Occurrence { about, outcome, origin: Origin::Log, text, first: entry.at, last: entry.at })
    }
}

/// Takes off what `kubectl logs --prefix` and `--timestamps` put in front, or the runtime in a node's `/var/log/pods`.
pub fn split_prefix(line: &str) -> (Option<Timestamp>, &str) {
    let line = match line.strip_prefix("[pod/").and_then(|rest| rest.split_once("] ")) {
        Some((_, rest)) => rest,
        None => line,
    };
    if line.as_bytes().get(10) == Some(&b'T')
        && let Some((first, rest)) = line.split_once(' ')
        && let Ok(time) = first.parse()
    {
        let bare = ["stderr F ", "stdout F "].iter().find_map(|stream| rest.strip_prefix(stream));
        return (Some(time), bare.unwrap_or(rest));
    }
    (None, line)
}

/// `E0816 09:55:53.483464`, taken as UTC, in the latest year that does not put it far in the future.
fn klog_time(header: &str, now: Timestamp) -> Option<Timestamp> {
    let (month, day) = (header.get(1..3)?.parse().ok()?, header.get(3..5)?.parse().ok()?);
    let time = header.split(' ').nth(1)?.parse().ok()?;
    let limit = now.checked_add(SignedDuration::from_hours(48)).ok()?;
    let year = TimeZone::UTC.to_datetime(limit).year();
    (year - 4..=year).rev().find_map(|year| {
        let date = jiff::civil::Date::new(year, month, day).ok()?;
        TimeZone::UTC.to_timestamp(date.to_datetime(time)).ok().filter(|found| *found <= limit)
    })
}

/// Reads a Go string literal from the start of `text`, and returns what follows it too.
pub fn quoted(text: &str) -> (String, &str) {
    let mut value = String::new();
    let mut chars = text.char_indices().skip(1);
    while let Some((at, char)) = chars.next() {
        let char = match char {
            '"' => return (value, &text[at + 1..]),
            '\\' => match chars.next() {
                Some((_, 'n' | 't' | 'r')) | None => ' ',
                Some((_, escaped)) => escaped,
            },
            other => other,
        };
        if value.len() < MAX_TEXT {
            value.push(char);
        }
    }
    (value, "")
}

impl LogParser {
    fn json(&self, line: &str, stamp: Option<Timestamp>) -> Option<Occurrence> {
        let Value::Object(fields) = serde_json::from_str(line).ok()? else { return None };
        let own_time = match fields.get("ts")? {
            Value::String(text) => text.parse().ok(),
            // Milliseconds from klog, seconds from zap's own default.
            number => number.as_f64().and_then(|ts| {
                Timestamp::from_millisecond(if ts > 1e11 { ts as i64 } else { (ts * 1e3) as i64 }).ok()
            }),
        };
        let mut entry = Entry { at: stamp.or(own_time), ..Entry::default() };
        for (field, read) in self.formats.iter().filter_map(|format| format.object_field) {
            if let Some(object) = fields.get(field) {
                return read(object, fields.get("msg")?.as_str()?, entry.at);
            }
        }
        // klog gives a verbosity to every line but an error.
        entry.is_error = fields.get("level").map_or(!fields.contains_key("v"), |level| level == "error");
        for (key, value) in fields {
            match (key.as_str(), value) {
                ("msg", Value::String(text)) => entry.message = text,
                (key, Value::String(text)) => entry.set(key, text),
                _ => {}
            }
        }
        self.remark(entry)
    }
}

/// kopf does not name the kind, so that is the caller's guess.
pub fn kopf_line(line: &str, stamp: Option<Timestamp>, kind: Kind) -> Option<Occurrence> {
    let found = KOPF.captures(line)?;
    let outcome = match &found[2] {
        "ERROR" => Outcome::Error,
        _ if found[5].starts_with("Handler ") && found[5].ends_with("succeeded.") => Outcome::Success,
        _ => return None,
    };
    let at = stamp.or_else(|| TimeZone::UTC.to_timestamp(found[1].parse::<DateTime>().ok()?).ok());
    Some(Occurrence {
        about: Key::new(kind, &found[3], &found[4]),
        outcome,
        origin: Origin::Log,
        text: bounded(&found[5]),
        first: at,
        last: at,
    })
}

/// Reads a whole log.
pub fn read(text: &str, controller: Option<Controller>, now: Timestamp) -> Vec<Fact> {
    let (mut parser, mut occurrences) = (LogParser::new(controller), Vec::new());
    text.lines().for_each(|line| parser.line(line, now, &mut occurrences));
    occurrences.into_iter().map(Fact::Occurrence).collect()
}
