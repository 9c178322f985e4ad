//! Logs and other plain text, a line at a time, so that each line can still be parsed.

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use super::{PrivateValues, before_quoted_object, document, prose};
use crate::core::causes::redact::{self, MARK};
use crate::core::facts::logs::{quoted, split_prefix};
use crate::core::text::pattern;

/// klog's and logrus's lines, whose values are Go strings, and the line that ends one of klog's long values.
static STRUCTURED: Lazy<Regex> = Lazy::new(|| pattern(r#"^(?:[IWEF][0-9]{4} [0-9:.]+ |time="|level=| > )"#));
static LITERAL: Lazy<Regex> = Lazy::new(|| pattern(r#"(?:([A-Za-z0-9_.-]+)=|\] )("(?:[^"\\]|\\.)*")"#));
/// What ties one of kopf's lines to its object.
static KOPF_HEAD: Lazy<Regex> = Lazy::new(|| pattern(r"^\[[^\]]+\] \S+ +\[[A-Z ]+\] (?:\[\S+\] )?"));
static KEY_LINE: Lazy<Regex> = Lazy::new(|| pattern(r"(?:^|\s)[A-Za-z0-9+/=]+\s*$"));
/// Such as Ignition's or cloud-init's data.
static BLOB: Lazy<Regex> = Lazy::new(|| pattern(r"[A-Za-z0-9+/]{120,}={0,2}"));

pub fn text<'a>(lines: impl Iterator<Item = &'a str>, private: &[&PrivateValues]) -> String {
    let (mut out, mut in_key) = (String::new(), false);
    for line in lines {
        let line = redact::without_colour(line);
        let rest = split_prefix(&line).1;
        let prefix = redact::secrets(&line[..line.len() - rest.len()]);
        in_key &= !rest.contains("-----END ") && (KEY_LINE.is_match(rest) || rest.trim().is_empty());
        let rest = if in_key { MARK.to_owned() } else { one(rest, private) };
        in_key |= line.contains("PRIVATE KEY-----") && !line.contains("-----END ");
        out.extend([prefix.as_str(), &BLOB.replace_all(&rest, MARK), "\n"]);
    }
    out
}

fn one(line: &str, private: &[&PrivateValues]) -> String {
    if let Some(Ok(mut entry)) = line.starts_with('{').then(|| serde_json::from_str::<Value>(line)) {
        document(&mut entry, private);
        entry.to_string()
    } else if STRUCTURED.is_match(line) {
        structured(line, private)
    } else if private.is_empty() {
        prose(line, private)
    } else {
        let (head, said) = line.split_at(KOPF_HEAD.find(line).map_or(0, |head| head.end()));
        head.to_owned() + &prose(before_quoted_object(said), private)
    }
}

/// Each value is redacted on its own, as a pattern could otherwise take its closing quote.
fn structured(line: &str, private: &[&PrivateValues]) -> String {
    let (mut out, mut done) = (String::new(), 0);
    for found in LITERAL.captures_iter(line) {
        let Some(literal) = found.get(2) else { continue };
        out += &prose(&line[done..literal.start()], private);
        let value = quoted(literal.as_str()).0;
        let is_secret = found.get(1).is_some_and(|key| redact::is_secret_key(key.as_str()));
        let clean = if is_secret { MARK.to_owned() } else { prose(&value, private) };
        out.extend(["\"", &clean.replace('\\', r"\\").replace('"', "\\\""), "\""]);
        done = literal.end();
    }
    out + &prose(&line[done..], private)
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
