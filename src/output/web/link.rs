//! The paths and query strings of links. Links are relative, so that the site works behind a path prefix.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::form_urlencoded;

use crate::core::report::Identity;

/// Stands in a path for the namespace of a subject that has none.
pub const NO_NAMESPACE: &str = "-";
/// The characters that are percent-encoded in a segment of a path.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The relative link from `path` up to the site's root.
pub fn root(path: &str) -> String {
    match path.matches('/').count() {
        0 | 1 => "./".to_owned(),
        slashes => "../".repeat(slashes - 1),
    }
}

/// `path` without empty segments, and with each segment encoded as valid UTF-8.
pub fn normalise(path: &str) -> String {
    let segments: Vec<_> = path
        .split('/')
        .filter(|segment| !segment.is_empty())
        .map(|segment| encode_segment(&percent_decode_str(segment).decode_utf8_lossy()))
        .collect();
    format!("/{}", segments.join("/"))
}

/// The link from the site's root to a subject's page. It uses the id where there is one, as names can repeat.
pub fn subject(identity: &Identity) -> String {
    let Identity { platform, namespace, name, id, .. } = identity;
    let namespace = if namespace.is_empty() { NO_NAMESPACE } else { namespace };
    let id_or_name = if id.is_empty() { name } else { id };
    format!(
        "subjects/{}/{}/{}",
        encode_segment(platform),
        encode_segment(namespace),
        encode_segment(id_or_name)
    )
}

/// A query string with its `?`. Parameters with empty values are left out, and with none left the string is empty.
pub fn query(parameters: &[(&str, &str)]) -> String {
    let given = parameters.iter().filter(|(_, value)| !value.is_empty());
    let text = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    if text.is_empty() { text } else { format!("?{text}") }
}

/// The query string that searches a list for `text`.
pub fn search(text: &str) -> String {
    query(&[("q", text)])
}

fn encode_segment(segment: &str) -> String {
    utf8_percent_encode(segment, RESERVED).to_string()
}
