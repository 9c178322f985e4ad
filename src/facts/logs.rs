//! Controller logs: klog's text and JSON forms, and kopf's.
//!
//! One log serves every cluster, so a line is tied to an object by kind, namespace and exact name.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use super::{Controller, Key, Kind, MAX_TEXT, Origin, Remark, Tone, bounded, caas};

/// What CAPO says at the end of a reconcile that worked. "Reconciled Bastion" comes before the end.
const SUCCESSES: &[&str] = &[
    "Reconciled Cluster create",
    "Reconciled Server create",
    "Reconciled Machine create",
    "Server instance state is ACTIVE",
    "Machine instance state is ACTIVE",
];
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
    /// An entry whose `key=<` value goes on over the next lines.
    open: Option<(Entry, String, String)>,
}

impl LogParser {
    pub fn new(controller: Option<Controller>) -> Self {
        Self { controller, open: None }
    }

    /// `now` supplies the year, which klog leaves out. A kubelet's time in front of the line beats the line's own.
    pub fn line(&mut self, line: &str, now: Timestamp, out: &mut Vec<Remark>) {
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
        match line.as_bytes().first() {
            _ if self.controller == Some(Controller::Caas) => out.extend(caas_operator(line, stamp)),
            Some(b'E' | b'W' | b'I' | b'F') => self.klog(line, stamp, now, out),
            Some(b'{') => out.extend(json(line, stamp).and_then(|entry| self.remark(entry))),
            Some(b'[') => kopf(line, stamp, out),
            _ => {}
        }
    }

    fn klog(&mut self, line: &str, stamp: Option<Timestamp>, now: Timestamp, out: &mut Vec<Remark>) {
        let Some((header, rest)) = line.split_once("] ") else { return };
        let is_error = header.starts_with(['E', 'F']);
        let worth_reading = |rest: &str| rest.starts_with(STARTED) || is_success(rest);
        if !is_error && !worth_reading(rest.trim_start_matches('"')) {
            return;
        }
        let Some(own_time) = klog_time(header, now) else { return };
        let (message, rest) = if rest.starts_with('"') { quoted(rest) } else { (bounded(rest), "") };
        self.fields(Entry { at: stamp.or(Some(own_time)), is_error, message, ..Entry::default() }, rest, out);
    }

    fn fields(&mut self, mut entry: Entry, mut rest: &str, out: &mut Vec<Remark>) {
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

    fn remark(&self, entry: Entry) -> Option<Remark> {
        let kind = match &entry.group {
            Some(group) => Kind::in_group(group, &entry.kind),
            None => Kind::named(&entry.kind),
        };
        let object =
            kind.filter(|_| !entry.name.is_empty()).map(|it| Key::new(it, &entry.namespace, &entry.name));
        let text = if entry.error.is_empty() { &entry.message } else { &entry.error };
        let (about, tone) = if !entry.is_error {
            match object {
                Some(object) if is_success(&entry.message) => (object, Tone::Success),
                _ if entry.message == STARTED => (self.controller?.key(), Tone::Progress),
                _ => return None,
            }
        } else if let Some(object) = object {
            (object, Tone::Error)
        } else if MISSING_KIND.iter().any(|words| text.contains(words)) {
            let guess = text.contains("openstack").then_some(Controller::Capo);
            (self.controller.or(guess)?.key(), Tone::Error)
        } else {
            return None;
        };
        let text = if tone == Tone::Error { bounded(text) } else { String::new() };
        Some(Remark { about, tone, origin: Origin::Log, text, first: entry.at, last: entry.at })
    }
}

fn is_success(message: &str) -> bool {
    SUCCESSES.iter().any(|words| message.starts_with(words))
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

fn json(line: &str, stamp: Option<Timestamp>) -> Option<Entry> {
    let Value::Object(fields) = serde_json::from_str(line).ok()? else { return None };
    let own_time = match fields.get("ts")? {
        Value::String(text) => text.parse().ok(),
        // Milliseconds from klog, seconds from zap's own default.
        number => number.as_f64().and_then(|ts| {
            Timestamp::from_millisecond(if ts > 1e11 { ts as i64 } else { (ts * 1e3) as i64 }).ok()
        }),
    };
    let mut entry = Entry { at: stamp.or(own_time), ..Entry::default() };
    if let Some(host) = fields.get("baremetalhost") {
        return waiting_host(host, fields.get("msg")?.as_str()?, entry);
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
    Some(entry)
}

/// baremetal-operator has no other way to say that Ironic is down, and says it at the level of information.
fn waiting_host(host: &Value, message: &str, entry: Entry) -> Option<Entry> {
    let (namespace, name) = match host.as_str() {
        Some(joined) => joined.split_once('/')?,
        None => (host["namespace"].as_str()?, host["name"].as_str()?),
    };
    let [kind, namespace, name] = [Kind::BareMetalHost.name(), namespace, name].map(str::to_owned);
    (message == "provisioner is not ready").then(|| Entry {
        is_error: true,
        message: message.to_owned(),
        kind,
        namespace,
        name,
        ..entry
    })
}

/// kopf does not name the kind, so that is the caller's guess.
fn kopf_remark(line: &str, stamp: Option<Timestamp>, kind: Kind) -> Option<Remark> {
    let found = KOPF.captures(line)?;
    let tone = match &found[2] {
        "ERROR" => Tone::Error,
        _ if found[5].starts_with("Handler ") && found[5].ends_with("succeeded.") => Tone::Success,
        _ => return None,
    };
    let at = stamp.or_else(|| TimeZone::UTC.to_timestamp(found[1].parse::<DateTime>().ok()?).ok());
    Some(Remark {
        about: Key::new(kind, &found[3], &found[4]),
        tone,
        origin: Origin::Log,
        text: bounded(&found[5]),
        first: at,
        last: at,
    })
}

/// The remark goes to both kinds that the addon provider handles.
fn kopf(line: &str, stamp: Option<Timestamp>, out: &mut Vec<Remark>) {
    out.extend(
        [Kind::HelmRelease, Kind::Manifests].into_iter().filter_map(|kind| kopf_remark(line, stamp, kind)),
    );
}

fn caas_operator(line: &str, stamp: Option<Timestamp>) -> Option<Remark> {
    match kopf_remark(line, stamp, Kind::CaasCluster) {
        Some(remark) => caas::remarks::of_handler(remark),
        None => caas::remarks::of_startup(line, stamp),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OBJECT: &str =
        r#"controllerKind="OpenStackServer" OpenStackServer="x/y" namespace="ns" name="cp-1""#;

    fn read(log: &str, now: &str) -> Vec<Remark> {
        let (mut parser, mut out) = (LogParser::new(Some(Controller::Capo)), Vec::new());
        log.lines().for_each(|line| parser.line(line, now.parse().unwrap(), &mut out));
        out
    }

    #[test]
    fn fields_inside_the_error_do_not_name_the_object() {
        let log =
            format!(r#"E0816 09:55:53.4 1 c.go:3] "Reconciler error" err="bad name=\"other\"" {OBJECT}"#);
        let [remark] = &read(&log, "2026-08-16T10:00:00Z")[..] else { panic!("one remark") };
        assert_eq!(remark.about, Key::new(Kind::OpenStackServer, "ns", "cp-1"));
        assert_eq!(remark.text, r#"bad name="other""#);
    }

    #[test]
    fn an_error_of_several_lines_is_one_remark_even_behind_timestamps() {
        let lines = ["E0816 09:55:53.4 1 c.go:3] \"Reconciler error\" err=<", "\tgot 409", "\tOverQuota"];
        let log = lines
            .iter()
            .chain([&format!(" > {OBJECT}").as_str()])
            .fold(String::new(), |log, line| log + "2026-08-16T07:55:53Z " + line + "\n");
        let [remark] = &read(&log, "2026-08-16T10:00:00Z")[..] else { panic!("one remark") };
        assert_eq!(remark.text, "got 409\nOverQuota\n");
        assert_eq!(remark.last, "2026-08-16T07:55:53Z".parse().ok());
    }

    #[test]
    fn a_line_from_december_read_in_january_is_of_last_year() {
        let log = format!(r#"E1231 23:59:00.0 1 c.go:3] "Reconciler error" err="x" {OBJECT}"#);
        assert_eq!(read(&log, "2027-01-01T00:10:00Z")[0].last, "2026-12-31T23:59:00Z".parse().ok());
    }

    #[test]
    fn json_lines_give_the_same_remark() {
        let log = r#"{"ts":1786874153000.5,"msg":"Reconciler error","controllerKind":"OpenStackServer","namespace":"ns","name":"cp-1","err":"x"}"#;
        let text = format!(r#"E0816 09:55:53.000000 1 c.go:3] "Reconciler error" err="x" {OBJECT}"#);
        let found = read(log, "2026-08-16T10:00:00Z");
        assert_eq!(found.len(), 1);
        assert_eq!(found, read(&text, "2026-08-16T10:00:00Z"));
    }

    #[test]
    fn a_missing_kind_is_about_the_controller() {
        let log = r#"E0816 09:55:53.4 1 k.go:7] "if kind is a CRD" err="no matches for kind \"Image\"""#;
        assert_eq!(read(log, "2026-08-16T10:00:00Z")[0].about, Controller::Capo.key());
    }
}
