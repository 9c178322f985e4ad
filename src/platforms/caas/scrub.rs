//! A line of a CaaS job's log. An event holds every variable and result, and a shell trace holds credentials.

use serde_json::{Value, json};

use super::facts::run::cut_failure;
use super::facts::task::{excerpt, words};
use crate::core::scrub::keep_only;

#[rustfmt::skip]
const EVENT: &[&str] = &[
    "event", "counter", "created", "runner_ident", "event_data", "play", "role", "task", "task_action", "host",
    "ignore_errors", "res", "results", "failed", "unreachable",
];
const TEXTS: [&str; 3] = ["msg", "stderr", "module_stderr"];
const WHOLE: &[&str] = &["stdout", "failures", "dark", TEXTS[0], TEXTS[1], TEXTS[2]];

pub fn prune(line: &str) -> String {
    let line = line.trim();
    if line.starts_with('+') && line.trim_start_matches('+').starts_with(' ') {
        return if line.contains("ansible-galaxy ") { "+ ansible-galaxy [redacted]" } else { "+ [redacted]" }
            .to_owned();
    }
    if !line.starts_with('{') {
        return line.to_owned();
    }
    match serde_json::from_str::<Value>(line) {
        Ok(whole) => event(whole).to_string(),
        Err(_) => cut_failure(line).map_or_else(String::new, |host| {
            json!({"event": "runner_on_failed", "event_data": {"host": host}}).to_string()
        }),
    }
}

fn event(mut event: Value) -> Value {
    keep_only(&mut event, EVENT, WHOLE);
    let Some(fields) = event.as_object_mut() else { return event };
    let name = fields.get("event").and_then(Value::as_str).unwrap_or_default().to_owned();
    // What follows an error's first line quotes the playbook.
    if let Some(Value::String(stdout)) = fields.remove("stdout")
        && ["error", "verbose"].contains(&name.as_str())
        && let Some(first) = crate::core::causes::redact::without_colour(&stdout).trim().lines().next()
        && first.contains("ERROR")
    {
        fields.insert("stdout".to_owned(), first.into());
    }
    if let Some(Value::Object(data)) = fields.get_mut("event_data") {
        match data.get_mut("res") {
            Some(result) if name.ends_with("_failed") || name.ends_with("_unreachable") => failure(result),
            _ => drop(data.remove("res")),
        }
    }
    event
}

fn failure(result: &mut Value) {
    let Some(fields) = result.as_object_mut() else { return };
    let is_lost = |item: &Value| item["failed"] == true || item["unreachable"] == true;
    fields.retain(|name, value| match value {
        _ if TEXTS.contains(&name.as_str()) && !value.is_null() => {
            *value = excerpt(&words(value)).into();
            true
        }
        Value::Array(items) if name == "results" => {
            items.retain(is_lost);
            items.iter_mut().for_each(failure);
            true
        }
        _ => value.is_boolean(),
    });
}
