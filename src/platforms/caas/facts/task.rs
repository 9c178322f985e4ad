//! A failed Ansible task. The job's log and ARA hold the same result, and only its error text is ever read.

use once_cell::sync::Lazy;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::core::causes::redact;
use crate::core::facts::{MAX_TEXT, Str, head};
use crate::core::text::pattern;

const MAX_NAME_BYTES: usize = 200;
/// The messages of no more than this many items of a loop are read.
const MAX_LOOP_ITEMS: usize = 5;

static OPENTOFU_ERROR: Lazy<Regex> = Lazy::new(|| pattern(r"(?m)^(?:STDERR: *)?[│ ]*Error: "));
/// OpenTofu quotes the source under each error, with the values of the variables in it.
static SOURCE_QUOTE: Lazy<Regex> =
    Lazy::new(|| pattern(r"^(?:with \S+,$|on \S+ line [0-9]+|[0-9]+: |[├╷╵│]|COMMAND: )"));

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskFailure {
    pub task: Str,
    pub host: Str,
    /// Empty if the result was hidden, or too large to read.
    pub message: String,
    pub unreachable: bool,
}

/// The fields of a task's result that can hold its error.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TaskResult {
    msg: Value,
    stderr: Value,
    module_stderr: Value,
    /// The results of a loop's items. Some modules use the key for something else.
    results: Value,
}

impl TaskResult {
    /// The task's own error, then the distinct errors of its loop's items.
    pub fn message(&self) -> String {
        let stderr = if self.stderr.is_null() { &self.module_stderr } else { &self.stderr };
        let mut errors = vec![error_text(&self.msg, stderr)];
        let items = self.results.as_array().into_iter().flatten();
        for item in items.filter(|item| is_failed_item(item)).take(MAX_LOOP_ITEMS) {
            let error = error_text(&item["msg"], &item["stderr"]);
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
        errors.retain(|error| !error.is_empty());
        errors.join(": ")
    }
}

/// Whether one item of a loop's results has failed.
pub fn is_failed_item(item: &Value) -> bool {
    item["failed"] == true || item["unreachable"] == true
}

/// The name of a task or host, cut to a length that is worth keeping.
pub fn bounded_name(name: &str) -> Str {
    head(name, MAX_NAME_BYTES).into()
}

/// The text of a string, or of a list of lines. A map in `msg` is a dump of variables, and gives none.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

/// Joins `msg` and `stderr`, unless one repeats the other.
fn error_text(msg: &Value, stderr: &Value) -> String {
    let (msg, stderr) = (excerpt(&text_of(msg)), excerpt(&text_of(stderr)));
    if msg.contains(&stderr) {
        msg
    } else if stderr.contains(&msg) {
        stderr
    } else {
        format!("{msg}: {stderr}")
    }
}

/// The part of a tool's output that says what went wrong: OpenTofu's errors without its plan, or else the end.
pub fn excerpt(output: &str) -> String {
    let output = redact::without_colour(output);
    let Some(first_error) = OPENTOFU_ERROR.find(&output) else {
        return last_lines(&output).trim().to_owned();
    };
    let error_lines: Vec<_> = output[first_error.start()..]
        .lines()
        .map(|line| line.strip_prefix('│').unwrap_or(line).trim())
        .filter(|line| !line.is_empty() && !SOURCE_QUOTE.is_match(line))
        .collect();
    head(&error_lines.join(" "), MAX_TEXT).to_owned()
}

/// As many whole lines from the end of an output as fit. If not even one does, the output's start.
fn last_lines(output: &str) -> &str {
    if output.len() <= MAX_TEXT {
        return output;
    }
    let end = &output[output.ceil_char_boundary(output.len() - MAX_TEXT)..];
    // A line that has lost its start may have lost the word that marks it as a secret.
    match end.split_once('\n') {
        Some((_, whole_lines)) if !whole_lines.trim().is_empty() => whole_lines,
        _ => head(output, MAX_TEXT),
    }
}
