//! Takes out of a document what must not leave the site, and keeps its shape. Fields are first pruned to an
//! allow-list where secrets are usual. Then all text is redacted.

pub mod logs;
pub mod objects;
mod private;

pub use private::{PrivateValues, before_quoted_object};

use serde_json::Value;

use super::causes::redact;

/// Fields with free text, which may quote a CaaS cluster's variables. A name must stay whole even if it equals one.
const PROSE: &[&str] =
    &["message", "note", "error", "errorMessage", "msg", "stderr", "module_stderr", "stdout", "task"];

/// An Event's name can look like a join token, and objects are told apart by these.
const IDENTIFIERS: &[&str] = &["name", "namespace", "uid"];

/// Redacts every text in a document. `private` are the values to strike beside those that patterns find.
pub fn document(value: &mut Value, private: &[&PrivateValues]) {
    field("", value, private);
}

fn field(name: &str, value: &mut Value, private: &[&PrivateValues]) {
    match value {
        Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| field(name, value, private)),
        Value::Array(items) => items.iter_mut().for_each(|item| field(name, item, private)),
        Value::String(text) if text.is_empty() => {}
        Value::String(text) if IDENTIFIERS.contains(&name) && crate::core::text::is_dns_name(text) => {}
        Value::String(text) if redact::is_secret_key(name) => *text = redact::MARK.to_owned(),
        Value::String(text) => match serde_json::from_str::<Value>(text) {
            // kopf and clusterd keep JSON in strings, which must stay well formed.
            Ok(mut inner) if inner.is_object() && !PROSE.contains(&name) => {
                document(&mut inner, private);
                *text = inner.to_string();
            }
            _ => *text = prose(text, if PROSE.contains(&name) { private } else { &[] }),
        },
        _ => {}
    }
}

fn prose(text: &str, private: &[&PrivateValues]) -> String {
    let mut text = text.to_owned();
    private.iter().for_each(|values| values.strike_from(&mut text));
    redact::secrets(&text)
}

/// Drops every field that is not named, at any depth. What is under a name in `whole` is kept as it is.
pub fn keep_only(value: &mut Value, names: &[&str], whole: &[&str]) {
    match value {
        Value::Object(fields) => fields.retain(|name, value| {
            let is_named = names.contains(&name.as_str());
            if is_named {
                keep_only(value, names, whole);
            }
            is_named || whole.contains(&name.as_str())
        }),
        Value::Array(items) => items.iter_mut().for_each(|item| keep_only(item, names, whole)),
        _ => {}
    }
}
