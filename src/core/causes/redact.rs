//! Makes text from outside fit to show: no secrets, no control characters, nothing that differs between retries.

use std::borrow::Cow;

use once_cell::sync::Lazy;
use regex::Regex;

use crate::core::text::pattern;

const MAX_MESSAGE: usize = 1500;
const MAX_LABEL: usize = 300;

/// How the names of fields end whose values are secrets.
const SECRET_KEY: &str = r"(?:password|passwd|passphrase|secret|token|(?:api|private|access|secret|certificate)[-_]?key|key-data|admin_?pass|(?:ipmi|redfish|drac|ilo|irmc)_username)";

/// Stands in for a secret.
pub const MARK: &str = "[redacted]";

/// Patterns, each with its replacement, in the order in which they are applied.
type Rules = Lazy<Vec<(Regex, &'static str)>>;

/// Compiles rules, in whose patterns the word `SECRET_KEY` stands for that constant.
fn rules(list: &[(&str, &'static str)]) -> Vec<(Regex, &'static str)> {
    let compile = |source: &str| pattern(&source.replace("SECRET_KEY", SECRET_KEY));
    list.iter().map(|(source, replacement)| (compile(source), *replacement)).collect()
}

static SECRETS: Rules = Lazy::new(|| {
    rules(&[
        (r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)", "[redacted]"),
        // openshift-install quotes the value that it refuses, and a pull secret keeps its logins under `auth`.
        (r#"((?i-u:SECRET_KEY|username): Invalid value: )"(?:[^"\\]|\\.)*(?:"|$)"#, "$1[redacted]"),
        (r#"((?:"auth\\*"|Username): ?)\\*"[^"]*(?:"|$)"#, "$1[redacted]"),
        (r"(ipmitool .*? -U )\S+", "$1[redacted]"),
        (r"(ipmitool .*? -P )\S+", "$1[redacted]"),
        (r"://[^/\s@]+@", "://[redacted]@"),
        (r"(?i-u:\b(bearer|basic) +[a-z0-9._~+/=-]{16,})", "$1 [redacted]"),
        (r#"(?i-u:(authorization\\?"?: *\\?"?)[a-z]+ [a-z0-9._~+/=-]+)"#, "$1[redacted]"),
        // Go wraps errors with ": ", so after a bare word and a colon comes prose: "failed to get token: not found".
        (
            r#"((?i-u:SECRET_KEY)\\?["']? *[:=] *)(?:\\"(?:[^\\]|\\[^"])*(?:\\"|$)|"(?:[^"\\]|\\.)*(?:"|$)|'[^']*(?:'|$))"#,
            "$1[redacted]",
        ),
        (r#"((?i-u:SECRET_KEY)(?: *= *|["']: *))[^\s,&}\[][^\s,&}]*"#, "$1[redacted]"),
        (
            r"((?i-u:password|passwd|passphrase|[-_]secret|[-_]token|[-_]key|key-data): *)[^\s\[]\S*",
            "$1[redacted]",
        ),
        (r"((?i-u:secret|token): *)[A-Za-z._~+/=-]*[0-9][A-Za-z0-9._~+/=-]*", "$1[redacted]"),
        (r"(--(?-u:[a-z-]*)(?i-u:SECRET_KEY) +)[^\s\[-]\S*", "$1[redacted]"),
        // Fernet tokens, JSON web tokens and kubeadm's join tokens, wherever they stand.
        (r"gAAAAA[A-Za-z0-9_=-]{20,}", "[redacted]"),
        (r"eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_.-]{8,}", "[redacted]"),
        (r"(^|[^A-Za-z0-9._/-])[a-z0-9]{6}\.[a-z0-9]{16}($|[^A-Za-z0-9_-])", "$1[redacted]$2"),
        // Go's YAML parser quotes the start of a value that it cannot place, and clouds.yaml holds secrets.
        (r"(cannot unmarshal !!str )`[^`]*`", "$1[redacted]"),
    ])
});

/// What differs between two tries that fail alike: request IDs, times, local ports and back-off delays.
static VOLATILE: Rules = Lazy::new(|| {
    rules(&[
        (r" ?\(Request-ID: [^)]*\)", ""),
        (r"req-[0-9a-f]{8}-[0-9a-f-]{27}", "req-…"),
        (
            r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]+)?(?:Z| ?[+-][0-9]{2}:?[0-9]{2})?",
            "…",
        ),
        (r"((?:tcp|udp) [0-9a-f.:\[\]]+):[0-9]+->", "$1->"),
        (r"back-off [0-9hms]+ ", "back-off "),
    ])
});

/// gophercloud's wrapping, which would otherwise fill a label before the cloud's own words begin.
static BOILERPLATE: Rules = Lazy::new(|| {
    rules(&[(
        r"Expected HTTP response code \[[0-9 ]*\] when accessing \[([A-Z]+ [^\]]*)\], but got ([0-9]+) instead:?",
        "$1 answered $2:",
    )])
});

/// A terminal's escape sequences, such as those for colours.
static ESCAPES: Lazy<Regex> = Lazy::new(|| pattern(r"\x1b\[[0-9;?]*[A-Za-z]"));

fn apply(rules: &Rules, mut text: String) -> String {
    for (pattern, replacement) in rules.iter() {
        if let Cow::Owned(changed) = pattern.replace_all(&text, *replacement) {
            text = changed;
        }
    }
    text
}

pub fn without_colour(text: &str) -> Cow<'_, str> {
    ESCAPES.replace_all(text, "")
}

/// Whether the character could control a terminal, or reverse the direction of the text.
pub(super) fn is_control(char: char) -> bool {
    char.is_control() || matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text as one line, with single spaces and no control characters.
pub fn printable(text: &str) -> String {
    let text = without_colour(text);
    let words =
        text.split(|char: char| char.is_whitespace() || is_control(char)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Text as it may be shown anywhere: printable, with no secret, the same for each retry, and of bounded length.
pub fn clean(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let without_secrets = apply(&SECRETS, printable(text));
    shorten(apply(&VOLATILE, without_secrets), MAX_MESSAGE)
}

/// Whether the value of a field of this name is a secret.
pub fn is_secret_key(name: &str) -> bool {
    static NAME: Lazy<Regex> = Lazy::new(|| pattern(&format!("(?i-u:{SECRET_KEY}|client-key|^auth)$")));
    NAME.is_match(name)
}

/// Takes out secrets and nothing else, for text that will be parsed again. Its lines are kept, unless a secret
/// spans them.
pub fn secrets(text: &str) -> String {
    let holds_secret = |text: &str| {
        let line = printable(text);
        apply(&SECRETS, line.clone()) != line
    };
    if !holds_secret(text) {
        return text.to_owned();
    }
    let in_place = apply(&SECRETS, without_colour(text).into_owned());
    if holds_secret(&in_place) { apply(&SECRETS, printable(&in_place)) } else { in_place }
}

/// Shortens text that has been through [`clean`] to the length of a label.
pub fn label(clean: &str) -> String {
    if clean.chars().count() <= MAX_LABEL {
        clean.to_owned()
    } else {
        shorten(apply(&BOILERPLATE, clean.to_owned()), MAX_LABEL)
    }
}

/// Cuts from the middle, as a wrapped error ends with its reason.
fn shorten(text: String, max: usize) -> String {
    let length = text.chars().count();
    if length <= max {
        return text;
    }
    let front_length = max / 3;
    let back_length = max - front_length - 1;
    let front = text.chars().take(front_length);
    let back = text.chars().skip(length - back_length);
    front.chain(['…']).chain(back).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_removed_in_every_form_that_they_come_in() {
        for text in [
            r#"{"password": "hunter two", "user": "me"}"#,
            r#"body {\"secret\":\"hunter two\"}"#,
            "application_credential_secret: hunter",
            "password: hunter",
            "token: hunter2",
            "OS_PASSWORD=hunter openstack",
            r#"pullSecret: Invalid value: "{\"auths\":{\"a\":{\"x\":\"hunter\"}}}": auth required"#,
            r#"{"auths": {"registry.example": {"auth": "hunter"}}}"#,
            r#"baremetal.BMC{Username:"hunter", Password:"two"}"#,
            "ipmitool -I lanplus -H 192.0.2.9 -U hunter -P two power status",
            "driver_info={'ipmi_username': 'hunter'}",
            "password:\n\thunter",
            "GET https://me:hunter@host/v3",
            "Authorization: Bearer hunter",
            "X-Auth-Token: hunter",
            "kubeadm join --token hunter.0123456789abcdef --v 5",
            "using hunter.0123456789abcdef.",
            "--certificate-key hunter",
            "-----BEGIN RSA PRIVATE KEY-----\nhunter\nmore",
            "saw gAAAAABhunterhunterhunterhunter here",
            "line 1: cannot unmarshal !!str `hunter...` into Clouds",
            r#"cut short: "password": "hunter tw"#,
            "pass\x1b[0mword=hunter",
        ] {
            let cleaned = clean(text);
            assert!(!cleaned.contains("hunter") && !cleaned.contains("two"), "{text} became {cleaned}");
            assert!(cleaned.contains("[redacted]"), "{text} became {cleaned}");
            assert_eq!(printable(&secrets(text)), cleaned);
        }
    }

    #[test]
    fn errors_that_only_speak_of_secrets_are_left_whole() {
        for text in [
            r#"failed to get secret: secrets "demo-cloud-credentials" not found"#,
            "failed to get token: connection refused",
            "OpenStack credentials secret demo did not contain key clouds.yaml",
        ] {
            assert_eq!(clean(text), text);
        }
    }

    #[test]
    fn two_retries_give_one_text() {
        let retry = |id: &str, time: &str, port: u16| {
            clean(&format!(
                "at {time} read tcp 10.0.0.1:{port}->10.0.0.2:5000 req-{id}-1111-2222-3333-444444444444"
            ))
        };
        assert_eq!(
            retry("aaaaaaaa", "2026-01-01T10:00:00Z", 4001),
            retry("bbbbbbbb", "2026-01-01 10:05:01.5", 4002)
        );
    }

    #[test]
    fn a_long_label_keeps_the_reason_at_its_end() {
        let cut = label(&format!("{}: Quota exceeded for cores", "é wrapped".repeat(80)));
        assert_eq!(cut.chars().count(), 300);
        assert!(cut.ends_with("Quota exceeded for cores"));
    }
}
