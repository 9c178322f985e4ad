//! Tells what a file is by its content.

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use crate::core::facts::logs::split_prefix;
use crate::core::text::{pattern, yaml_documents};

/// Room for a shell prompt and kubectl's warnings above a document.
const MAX_PREAMBLE: usize = 50;
/// How kubectl's tables and descriptions begin.
const TABLE_HEADINGS: &[&str] = &["Name: ", "NAME ", "NAMESPACE ", "LAST SEEN "];

static LOG_LINE: Lazy<Regex> = Lazy::new(|| {
    pattern(r#"^(?:[IWEF][0-9]{4} [0-9:]{8}\.|\[[0-9-]{10} [0-9:]{8},|\{.*(?:"ts":.*"msg"|"msg":.*"ts"):)"#)
});
static YAML_START: Lazy<Regex> =
    Lazy::new(|| pattern(r#"^(?:---|(?:- )?"?(?:apiVersion|kind|items|metadata)"?:)"#));
static JSON_START: Lazy<Regex> = Lazy::new(|| pattern(r#"^\s*(?:\{|\[\s*(?:$|[{\]]))"#));
/// What follows pasted output: a shell prompt, or the end of a Markdown block.
static PROMPT: Lazy<Regex> =
    Lazy::new(|| pattern(r"^(?:[^\s:]*(?::\S+)?[$#%]|\[[^\]]+\][$#]|PS .*>|```[a-z]*)(?:\s|$)"));

pub enum Content {
    Documents(Vec<Result<Value, String>>),
    Log,
    Empty,
    /// The file cannot be used. The text says what to do instead.
    Unusable(&'static str),
}

pub fn recognise(text: &str) -> Content {
    let (mut offset, mut saw_log) = (0, false);
    for (number, line) in text.split_inclusive('\n').take(MAX_PREAMBLE).enumerate() {
        if is_log_line(line) {
            // kubectl's own warnings are log lines too, so a document may yet follow.
            saw_log = true;
        } else if JSON_START.is_match(line) && (!saw_log || line.trim().len() == 1) {
            return Content::Documents(json(&text[offset..], number));
        } else if YAML_START.is_match(line) {
            return Content::Documents(yaml(&text[offset..], number));
        }
        offset += line.len();
    }
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
    if lines.peek().is_none() {
        return Content::Empty;
    }
    if saw_log || text.lines().any(is_log_line) {
        return Content::Log;
    }
    let is_heading = |line: &str| TABLE_HEADINGS.iter().any(|heading| line.starts_with(heading));
    if lines.take(MAX_PREAMBLE).any(is_heading) {
        Content::Unusable(
            "this is a kubectl table or description; save `kubectl get KIND -A -o yaml` instead",
        )
    } else {
        Content::Unusable("skipped, as it is neither Kubernetes objects nor a controller's log")
    }
}

fn is_log_line(line: &str) -> bool {
    let (_, without_prefix) = split_prefix(line);
    LOG_LINE.is_match(without_prefix)
}

/// The JSON documents up to the first error or shell prompt. `lines_before` corrects an error's line number.
fn json(text: &str, lines_before: usize) -> Vec<Result<Value, String>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let mut documents = Vec::new();
    while let Some(document) = stream.next() {
        match document {
            Ok(document) => documents.push(Ok(document)),
            Err(_) if PROMPT.is_match(text[stream.byte_offset()..].trim()) => break,
            Err(error) => {
                let problem = if error.to_string().starts_with("recursion limit") {
                    "the JSON is nested more than 127 deep"
                } else if error.is_eof() {
                    "the JSON is cut short"
                } else {
                    "not valid JSON"
                };
                documents.push(Err(format!("{problem} at line {}", error.line() + lines_before)));
                break;
            }
        }
    }
    documents
}

/// The YAML documents. A shell prompt between or after them ends the one before it.
fn yaml(text: &str, lines_before: usize) -> Vec<Result<Value, String>> {
    let is_prompt = |line: &str| !line.starts_with([' ', '#', '-']) && PROMPT.is_match(line);
    // Blank lines stand in for the preamble, so that an error gives the line's number in the file.
    let mut padded = "\n".repeat(lines_before);
    for line in text.lines() {
        padded.push_str(if is_prompt(line) { "---" } else { line });
        padded.push('\n');
    }
    yaml_documents(&padded)
}
