//! Logs and other plain text, a line at a time, so that each line can still be parsed.

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use super::{PrivateValues, before_quoted_object, document, redact_prose};
use crate::core::causes::redact::{self, MARK};
use crate::core::facts::logs::{quoted, split_prefix};
use crate::core::text::pattern;

/// klog's and logrus's lines, whose values are Go strings, and the line that ends one of klog's long values.
static STRUCTURED: Lazy<Regex> = Lazy::new(|| pattern(r#"^(?:[IWEF][0-9]{4} [0-9:.]+ |time="|level=| > )"#));
/// A Go string that is the message of such a line, or the value of a key.
static LITERAL: Lazy<Regex> =
    Lazy::new(|| pattern(r#"(?:(?P<key>[A-Za-z0-9_.-]+)=|\] )(?P<literal>"(?:[^"\\]|\\.)*")"#));
/// The start of one of kopf's lines, which ties the line to its object.
static KOPF_HEAD: Lazy<Regex> = Lazy::new(|| pattern(r"^\[[^\]]+\] \S+ +\[[A-Z ]+\] (?:\[\S+\] )?"));
/// A line that ends in base64, as those of a private key do.
static KEY_LINE: Lazy<Regex> = Lazy::new(|| pattern(r"(?:^|\s)[A-Za-z0-9+/=]+\s*$"));
/// A long run of base64, such as Ignition's or cloud-init's data.
static BLOB: Lazy<Regex> = Lazy::new(|| pattern(r"[A-Za-z0-9+/]{120,}={0,2}"));

/// Redacts each line, and ends each with a newline. `private` are the values to strike beside those that patterns find.
pub fn text<'a>(lines: impl Iterator<Item = &'a str>, private: &[&PrivateValues]) -> String {
    let mut out = String::new();
    let mut in_private_key = false;
    for line in lines {
        let line = redact::without_colour(line);
        let (_, body) = split_prefix(&line);
        let prefix = &line[..line.len() - body.len()];

        in_private_key = in_private_key && continues_private_key(body);
        let body = if in_private_key { MARK.to_owned() } else { redact_line(body, private) };
        out.push_str(&redact::secrets(prefix));
        out.push_str(&BLOB.replace_all(&body, MARK));
        out.push('\n');
        in_private_key = in_private_key || begins_private_key(&line);
    }
    out
}

/// Whether a private key begins on this line, and goes on over the next.
fn begins_private_key(line: &str) -> bool {
    line.contains("PRIVATE KEY-----") && !line.contains("-----END ")
}

fn continues_private_key(line: &str) -> bool {
    !line.contains("-----END ") && (KEY_LINE.is_match(line) || line.trim().is_empty())
}

fn redact_line(line: &str, private: &[&PrivateValues]) -> String {
    if line.starts_with('{')
        && let Ok(mut entry) = serde_json::from_str::<Value>(line)
    {
        document(&mut entry, private);
        entry.to_string()
    } else if STRUCTURED.is_match(line) {
        redact_structured_line(line, private)
    } else if private.is_empty() {
        redact_prose(line, private)
    } else {
        // The log may quote private values. A name in the head must stay whole even if it equals one of them.
        let head_length = KOPF_HEAD.find(line).map_or(0, |head| head.end());
        let (head, message) = line.split_at(head_length);
        head.to_owned() + &redact_prose(before_quoted_object(message), private)
    }
}

/// Each Go string is redacted on its own, as a pattern could otherwise take its closing quote.
fn redact_structured_line(line: &str, private: &[&PrivateValues]) -> String {
    let mut out = String::new();
    let mut copied_to = 0;
    for groups in LITERAL.captures_iter(line) {
        let Some(literal) = groups.name("literal") else { continue };
        out += &redact_prose(&line[copied_to..literal.start()], private);

        let (value, _) = quoted(literal.as_str());
        let is_secret = groups.name("key").is_some_and(|key| redact::is_secret_key(key.as_str()));
        let redacted = if is_secret { MARK.to_owned() } else { redact_prose(&value, private) };
        let escaped = redacted.replace('\\', r"\\").replace('"', "\\\"");
        out.extend(["\"", &escaped, "\""]);
        copied_to = literal.end();
    }
    out + &redact_prose(&line[copied_to..], private)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_secret_goes_wherever_it_stands_and_the_line_keeps_its_form() {
        let at = "2026-03-02T10:00:00Z";
        for (before, after) in [
            ("[pod/a password=hunter2 b] said", "[pod/a password=[redacted] b] said"),
            (
                r#"E0302 10:00:00.1 1 a.go:1] "Oh" err="GET ?token=hunter2" name="a" token="b""#,
                r#"E0302 10:00:00.1 1 a.go:1] "Oh" err="GET ?token=[redacted]" name="a" token="[redacted]""#,
            ),
            (r#"{"err":"GET ?token=hunter2","name":"a"}"#, r#"{"err":"GET ?token=[redacted]","name":"a"}"#),
            (
                &format!(
                    "{at} -----BEGIN PRIVATE KEY-----\n{at} hunter2\n{at} -----END PRIVATE KEY-----\n{at} on"
                ),
                &format!("{at} [redacted]\n{at} [redacted]\n{at} -----END PRIVATE KEY-----\n{at} on"),
            ),
        ] {
            assert_eq!(super::text(before.lines(), &[]), format!("{after}\n"));
        }
    }
}
