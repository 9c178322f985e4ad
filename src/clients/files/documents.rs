//! Tells what a file is by its content.

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use crate::core::facts::logs::split_prefix;
use crate::core::text::pattern;

/// Room for a shell prompt and kubectl's warnings above a document.
const MAX_PREAMBLE: usize = 50;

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
    /// With what to do instead.
    Unusable(&'static str),
}

pub fn recognise(text: &str) -> Content {
    let (mut offset, mut saw_log) = (0, false);
    for (number, line) in text.split_inclusive('\n').take(MAX_PREAMBLE).enumerate() {
        if LOG_LINE.is_match(split_prefix(line).1) {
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
    if saw_log || text.lines().any(|line| LOG_LINE.is_match(split_prefix(line).1)) {
        return Content::Log;
    }
    let for_people =
        |line: &str| ["Name: ", "NAME ", "NAMESPACE ", "LAST SEEN "].iter().any(|it| line.starts_with(it));
    Content::Unusable(match lines.take(MAX_PREAMBLE).any(for_people) {
        true => "this is a kubectl table or description; save `kubectl get KIND -A -o yaml` instead",
        false => "skipped, as it is neither Kubernetes objects nor a controller's log",
    })
}

fn json(text: &str, lines_before: usize) -> Vec<Result<Value, String>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let mut documents = Vec::new();
    while let Some(document) = stream.next() {
        match document {
            Ok(document) => documents.push(Ok(document)),
            Err(_) if PROMPT.is_match(text[stream.byte_offset()..].trim()) => break,
            Err(error) => {
                let what = match error.to_string().starts_with("recursion limit") {
                    true => "the JSON is nested more than 127 deep",
                    false if error.is_eof() => "the JSON is cut short",
                    false => "not valid JSON",
                };
                documents.push(Err(format!("{what} at line {}", error.line() + lines_before)));
                break;
            }
        }
    }
    documents
}

/// A prompt between or after documents ends the one before it.
fn yaml(text: &str, lines_before: usize) -> Vec<Result<Value, String>> {
    let is_prompt = |line: &str| !line.starts_with([' ', '#', '-']) && PROMPT.is_match(line);
    let lines = text.lines().map(|line| if is_prompt(line) { "---" } else { line });
    let padded =
        std::iter::repeat_n("", lines_before).chain(lines).fold(String::new(), |all, line| all + line + "\n");
    crate::core::text::yaml_documents(&padded)
}
