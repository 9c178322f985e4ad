//! Values that an object's owner keeps private, and that no pattern would take for secrets.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use crate::core::causes::redact::MARK;
use crate::core::facts::{Str, head};
use crate::core::text::pattern;

/// Shorter values are words such as `true` or `small`, which errors use for their own ends.
const MIN_PRIVATE_LENGTH: usize = 8;
/// A value whose name says that it is a secret is struck even if it is short.
const MIN_SECRET_LENGTH: usize = 4;
const MAX_PRIVATE_VALUES: usize = 256;
const MAX_PRIVATE_LENGTH: usize = 512;

/// Where an exception starts to quote an object.
static QUOTATION: Lazy<Regex> = Lazy::new(|| {
    pattern(
        r#"(?i)input_value=|last-handled-configuration|["'](?:applied)?(?:extra_?var\w*|outputs|env_?vars)\\?["']"#,
    )
});

/// The start of an error's message, up to where it quotes an object.
pub fn before_quoted_object(message: &str) -> &str {
    QUOTATION.find(message).map_or(message, |found| &message[..found.start()])
}

/// The values of extra vars and outputs, and a git URL's credentials. They are kept only to be struck from errors
/// that quote them.
#[derive(Clone, Default, PartialEq)]
pub struct PrivateValues(BTreeSet<Str>);

impl fmt::Debug for PrivateValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Private")
    }
}

impl PrivateValues {
    fn add(&mut self, value: &str, min_length: usize) {
        // Errors are shown on one line, so a value of several lines is matched a line at a time.
        for line in value.lines().map(str::trim).filter(|line| line.len() >= min_length) {
            if self.0.len() < MAX_PRIVATE_VALUES {
                self.0.insert(head(line, MAX_PRIVATE_LENGTH).into());
            }
        }
    }

    /// Adds every text in the value of the field `name`, at any depth.
    pub fn collect(&mut self, name: &str, value: &Value) {
        let name = name.to_lowercase();
        let is_secret = ["pass", "secret", "token", "key"].iter().any(|word| name.contains(word));
        match value {
            Value::String(text) => {
                self.add(text, if is_secret { MIN_SECRET_LENGTH } else { MIN_PRIVATE_LENGTH })
            }
            Value::Number(number) if is_secret => self.add(&number.to_string(), MIN_SECRET_LENGTH),
            Value::Array(items) => items.iter().for_each(|item| self.collect(&name, item)),
            Value::Object(fields) => fields.iter().for_each(|(name, value)| self.collect(name, value)),
            _ => {}
        }
    }

    /// Takes out a value that errors may quote after all.
    pub fn exempt(&mut self, value: &str) {
        self.0.remove(value);
    }

    /// Adds the `user:password` of a URL, and the password alone.
    pub fn add_user_info(&mut self, url: &str) {
        let Some((_, after_scheme)) = url.split_once("://") else { return };
        let Some((user_info, _)) = after_scheme.rsplit_once('@') else { return };
        self.add(user_info, MIN_SECRET_LENGTH);
        if let Some((_, password)) = user_info.split_once(':') {
            self.add(password, MIN_SECRET_LENGTH);
        }
    }

    /// Replaces each private value in the text with a mark.
    pub fn strike_from(&self, text: &mut String) {
        let mut quoted: Vec<_> = self.0.iter().filter(|value| text.contains(value.as_str())).collect();
        // The longest goes first, as one value may be a part of another.
        quoted.sort_by_key(|value| Reverse(value.len()));
        for value in quoted {
            *text = text.replace(value.as_str(), MARK);
        }
    }
}
