//! Reads the fields of a tool's output. A field that is absent or of another type is empty, and a long one is cut.

use jiff::Timestamp;
use serde_json::Value;

use crate::core::facts::{Str, bounded, head};

/// The length of the longest DNS name.
const MAX_NAME: usize = 253;

pub fn bounded_name(text: &str) -> Str {
    head(text, MAX_NAME).into()
}

/// A name, or a word such as a status.
pub fn name_field(value: &Value) -> Str {
    bounded_name(value.as_str().unwrap_or_default())
}

pub fn message_field(value: &Value) -> String {
    bounded(value.as_str().unwrap_or_default())
}

/// A time in the form of RFC 3339.
pub fn time_field(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

/// The keys and values of a map.
pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The items of a list.
pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
