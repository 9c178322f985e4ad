//! Prunes a line of a job's log for a bundle. An event of ansible-runner holds every variable and result, and a shell
//! trace holds credentials.

use serde_json::{Value, json};

use super::facts::run::{host_of_truncated_failure, is_shell_trace};
use super::facts::task::{excerpt, is_failed_item, text_of};
use crate::core::causes::redact;
use crate::core::scrub::keep_only;

/// The fields of an event that are kept, at any depth.
#[rustfmt::skip]
const KEPT_FIELDS: &[&str] = &[
    "event", "counter", "created", "runner_ident", "event_data", "play", "role", "task", "task_action", "host",
    "ignore_errors", "res", "results", "failed", "unreachable",
];
/// The fields of a task's result that hold its error.
const ERROR_FIELDS: [&str; 3] = ["msg", "stderr", "module_stderr"];
/// The fields of an event that are kept with all that is inside them.
const KEPT_WHOLE: &[&str] =
    &["stdout", "failures", "dark", ERROR_FIELDS[0], ERROR_FIELDS[1], ERROR_FIELDS[2]];

/// Keeps of a line no more than the log's parser reads.
pub fn prune(line: &str) -> String {
    let line = line.trim();
    if is_shell_trace(line) {
        let trace =
            if line.contains("ansible-galaxy ") { "+ ansible-galaxy [redacted]" } else { "+ [redacted]" };
        return trace.to_owned();
    }
    if !line.starts_with('{') {
        return line.to_owned();
    }
    if let Ok(event) = serde_json::from_str(line) {
        return prune_event(event).to_string();
    }
    match host_of_truncated_failure(line) {
        Some(host) => json!({"event": "runner_on_failed", "event_data": {"host": host}}).to_string(),
        None => String::new(),
    }
}

fn prune_event(mut event: Value) -> Value {
    keep_only(&mut event, KEPT_FIELDS, KEPT_WHOLE);
    let Some(fields) = event.as_object_mut() else { return event };
    let name = fields.get("event").and_then(Value::as_str).unwrap_or_default().to_owned();
    // Of `stdout`, only the first line of Ansible's own error is kept. What follows it quotes the playbook.
    if let Some(Value::String(stdout)) = fields.remove("stdout")
        && ["error", "verbose"].contains(&name.as_str())
        && let Some(first_line) = redact::without_colour(&stdout).trim().lines().next()
        && first_line.contains("ERROR")
    {
        fields.insert("stdout".to_owned(), first_line.into());
    }
    if let Some(Value::Object(data)) = fields.get_mut("event_data") {
        let is_failure = name.ends_with("_failed") || name.ends_with("_unreachable");
        if !is_failure {
            data.remove("res");
        } else if let Some(result) = data.get_mut("res") {
            prune_failed_result(result);
        }
    }
    event
}

/// Keeps the excerpts of a result's errors, its flags, and the same of the loop items that failed.
fn prune_failed_result(result: &mut Value) {
    let Some(fields) = result.as_object_mut() else { return };
    fields.retain(|name, value| {
        if ERROR_FIELDS.contains(&name.as_str()) && !value.is_null() {
            *value = excerpt(&text_of(value)).into();
            return true;
        }
        if name == "results"
            && let Value::Array(items) = value
        {
            items.retain(is_failed_item);
            items.iter_mut().for_each(prune_failed_result);
            return true;
        }
        value.is_boolean()
    });
}
