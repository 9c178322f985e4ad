//! Text files as people really save them, and YAML read without quoting it back.

use std::io::{self, Read};
use std::path::Path;

use regex::Regex;
use serde::de::DeserializeOwned;
use serde_saphyr::budget::BudgetBreach;

const MAX_SETTINGS: u64 = 8 << 20;
const MAX_YAML_DEPTH: usize = 64;

/// A file of settings, a certificate or a password. The wrong path may lead to a device, or a huge log.
pub fn read_small(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match std::fs::File::open(path)?.take(MAX_SETTINGS + 1).read_to_end(&mut bytes)? as u64 {
        ..=MAX_SETTINGS => Ok(bytes),
        _ => Err(io::Error::other(format!("it is over {} MiB", MAX_SETTINGS >> 20))),
    }
}

/// For a pattern that is written in the source.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// UTF-8 or UTF-16, with or without a byte order mark, and with any line endings. No-break spaces, which come
/// with text copied from a web page or a chat, become plain ones.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks::<2>().0.iter().map(|pair| unit(*pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    };
    let text = if text.contains('\u{a0}') { text.replace('\u{a0}', " ") } else { text };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The parser's own limits suit a configuration file, not a list of a thousand objects. Its snippets of the input
/// could show a secret.
fn options(text: &str) -> serde_saphyr::Options {
    let size = text.len() + 1024;
    serde_saphyr::options! {
        with_snippet: false,
        strict_booleans: true,
        budget: serde_saphyr::budget! {
            max_depth: MAX_YAML_DEPTH,
            max_nodes: size,
            max_events: 2 * size,
            max_documents: size,
            max_total_scalar_bytes: 16 * size,
        },
    }
}

/// Says so if an error is that of a limit, not of the syntax.
fn limit_passed(error: &serde_saphyr::Error) -> Option<String> {
    use serde_saphyr::Error::*;
    match error {
        AliasError { error, .. } => limit_passed(error),
        Budget { breach: BudgetBreach::Depth { .. }, .. } => {
            Some(format!("the YAML is nested more than {MAX_YAML_DEPTH} deep"))
        }
        Budget { .. } | AliasReplayLimitExceeded { .. } | AliasReplayStackDepthExceeded { .. } => {
            Some("the YAML's aliases expand too far".to_owned())
        }
        _ => None,
    }
}

pub fn from_yaml<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_saphyr::from_str_with_options(text, options(text)).map_err(|error| {
        limit_passed(&error)
            .unwrap_or_else(|| error.render_with_formatter(&serde_saphyr::UserMessageFormatter))
    })
}

/// Each document of a stream on its own, so that a broken one hides no other. Errors count lines from `text`'s start.
pub fn yaml_documents(text: &str) -> Vec<Result<serde_json::Value, String>> {
    let is_separator = |line: &str| {
        line.strip_prefix("---").is_some_and(|rest| rest.trim().is_empty() || rest.starts_with(" #"))
    };
    let (mut documents, mut start, mut offset, mut first_line) = (Vec::new(), 0, 0, 0);
    let mut read = |part: &str, lines_before: usize| {
        if part.lines().any(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')) {
            documents.push(serde_saphyr::from_str_with_options(part, options(part)).map_err(|error| {
                // The error's own text may quote a value.
                let what = limit_passed(&error).unwrap_or_else(|| "not valid YAML".to_owned());
                match error.location() {
                    Some(at) => format!("{what} at line {}", at.line() + lines_before as u64),
                    None => what,
                }
            }));
        }
    };
    for (number, line) in text.split_inclusive('\n').enumerate() {
        if is_separator(line) {
            read(&text[start..offset], first_line);
            (start, first_line) = (offset + line.len(), number + 1);
        }
        offset += line.len();
    }
    read(&text[start..], first_line);
    documents
}

/// To Kubernetes, and to a person who leaves a section empty, null means absent.
pub fn without_nulls(mut value: serde_json::Value) -> serde_json::Value {
    fn prune(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::Object(map) => {
                map.retain(|_, value| !value.is_null());
                map.values_mut().for_each(prune);
            }
            serde_json::Value::Array(items) => items.iter_mut().for_each(prune),
            _ => {}
        }
    }
    prune(&mut value);
    value
}

/// Whether `name` is safe as one segment of an API path.
pub fn is_dns_name(name: &str) -> bool {
    let plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-.".contains(&byte);
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.len() <= 253
        && name.bytes().all(plain)
}
