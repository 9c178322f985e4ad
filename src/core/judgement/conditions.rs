//! Conditions as samples, for any platform.

use super::View;
use crate::core::facts::{Condition, Key, Object};
use crate::core::report::{Sample, metrics};

const MAX_WORD: usize = 100;

/// `text` if it is a short identifier, and else `Other`. A field that should be an identifier can hold free text,
/// which must never become a label.
pub fn word(text: &str) -> &str {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./,:".contains(&byte);
    if text.len() <= MAX_WORD && text.bytes().all(is_plain) { text } else { "Other" }
}

/// All conditions of the top object, and the abnormal ones of its parts unless all are asked for.
pub fn condition_samples<'a>(
    view: &View,
    top: &'a Object,
    parts: impl Iterator<Item = &'a Object>,
) -> impl Iterator<Item = Sample> {
    let with_normal = view.settings.all_conditions;
    samples_of(top, true).chain(parts.flat_map(move |part| samples_of(part, with_normal)))
}

fn samples_of(object: &Object, with_normal: bool) -> impl Iterator<Item = Sample> {
    let exported = object.conditions.iter().filter(move |condition| with_normal || condition.is_abnormal());
    exported.map(|condition| sample(&object.key, condition))
}

fn sample(key: &Key, condition: &Condition) -> Sample {
    let reason = word(own_reason(&condition.reason));
    let labels = [key.kind.name(), &key.name, word(&condition.name), condition.status.as_str(), reason];
    Sample::new(metrics::CONDITION, labels, condition.is_abnormal())
}

/// Cluster API's old summaries append ` @ ` and the child that they quote, which changes with each Machine.
fn own_reason(reason: &str) -> &str {
    reason.split_once('@').and_then(|(own, _)| own.strip_suffix(' ')).unwrap_or(reason)
}
