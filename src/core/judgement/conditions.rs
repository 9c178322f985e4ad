//! Conditions as samples, for any platform.

use super::View;
use crate::core::facts::Object;
use crate::core::report::{Sample, metrics};

/// `text` if it is a short identifier. A field that should be one can hold free text, which is never a label.
pub fn word(text: &str) -> &str {
    let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./,:".contains(&byte);
    if text.len() <= 100 && text.bytes().all(plain) { text } else { "Other" }
}

/// All conditions of the top object, and the abnormal ones of its parts unless all are asked for.
pub fn condition_samples<'a>(
    view: &View,
    top: &'a Object,
    parts: impl Iterator<Item = &'a Object>,
) -> impl Iterator<Item = Sample> {
    let all = view.settings.all_conditions;
    let objects = [(top, true)].into_iter().chain(parts.map(move |part| (part, all)));
    objects.flat_map(|(object, all)| {
        object.conditions.iter().filter(move |condition| all || condition.is_abnormal()).map(|condition| {
            // Old summaries append the child that they quote, which changes with each Machine.
            let own = condition.reason.split_once('@').and_then(|(own, _)| own.strip_suffix(' '));
            let reason = own.unwrap_or(&condition.reason);
            let key = &object.key;
            let labels =
                [key.kind.name(), &key.name, word(&condition.name), condition.status.as_str(), word(reason)];
            Sample::new(metrics::CONDITION, labels, condition.is_abnormal())
        })
    })
}
