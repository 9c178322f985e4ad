//! A failed Ansible task. The job's log and ARA hold the same result, and only its error text is ever read.

use once_cell::sync::Lazy;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::core::causes::redact;
use crate::core::facts::{MAX_TEXT, Str, head};
use crate::core::text::pattern;

const MAX_NAME: usize = 200;
const MAX_ITEMS: usize = 5;

static FIRST_ERROR: Lazy<Regex> = Lazy::new(|| pattern(r"(?m)^(?:STDERR: *)?[│ ]*Error: "));
/// OpenTofu quotes the source under each error, with the values of the variables in it.
static SOURCE_QUOTE: Lazy<Regex> =
    Lazy::new(|| pattern(r"^(?:with \S+,$|on \S+ line [0-9]+|[0-9]+: |[├╷╵│]|COMMAND: )"));

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failure {
    pub task: Str,
    pub host: Str,
    /// Empty if the result was hidden, or too large to read.
    pub message: String,
    pub unreachable: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TaskResult {
    msg: Value,
    stderr: Value,
    module_stderr: Value,
    /// Those of a loop. Some modules use the key for something else.
    results: Value,
}

pub fn name(text: &str) -> Str {
    head(text, MAX_NAME).into()
}

/// A map in `msg` is a dump of variables, not a sentence.
pub fn words(value: &Value) -> String {
    match value {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

fn said(msg: &Value, stderr: &Value) -> String {
    let (msg, stderr) = (excerpt(&words(msg)), excerpt(&words(stderr)));
    if msg.contains(&stderr) {
        msg
    } else if stderr.contains(&msg) {
        stderr
    } else {
        format!("{msg}: {stderr}")
    }
}

impl TaskResult {
    pub fn message(&self) -> String {
        let stderr = if self.stderr.is_null() { &self.module_stderr } else { &self.stderr };
        let mut parts = vec![said(&self.msg, stderr)];
        let items = self.results.as_array().into_iter().flatten();
        for item in items.filter(|item| item["failed"] == true || item["unreachable"] == true).take(MAX_ITEMS)
        {
            let part = said(&item["msg"], &item["stderr"]);
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
        parts.retain(|part| !part.is_empty());
        parts.join(": ")
    }
}

/// The part of a tool's output that says what went wrong: OpenTofu's errors without its plan, or else the end.
pub fn excerpt(output: &str) -> String {
    let output = redact::without_colour(output);
    let Some(first) = FIRST_ERROR.find(&output) else {
        let end = &output[output.ceil_char_boundary(output.len().saturating_sub(MAX_TEXT))..];
        // A line that has lost its start may have lost the word that marks it as a secret.
        let whole = if end.len() < output.len() { end.split_once('\n').map(|it| it.1) } else { Some(end) };
        return whole.filter(|it| !it.trim().is_empty()).unwrap_or(head(&output, MAX_TEXT)).trim().to_owned();
    };
    let lines = output[first.start()..].lines().map(|line| line.strip_prefix('│').unwrap_or(line).trim());
    let kept: Vec<_> = lines.filter(|line| !line.is_empty() && !SOURCE_QUOTE.is_match(line)).collect();
    head(&kept.join(" "), MAX_TEXT).to_owned()
}
