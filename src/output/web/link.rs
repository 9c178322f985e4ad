//! Paths, queries and pages of a list. Links are relative, so that the site works behind a path prefix.

use std::collections::BTreeMap;

use http::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use url::form_urlencoded;

use crate::report::Identity;

pub const NO_NAMESPACE: &str = "-";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The way from `path` up to the site's root.
pub fn root(path: &str) -> String {
    match path.matches('/').count() {
        0 | 1 => "./".to_owned(),
        slashes => "../".repeat(slashes - 1),
    }
}

pub fn segments(path: &str) -> Vec<String> {
    let decode = |segment| percent_decode_str(segment).decode_utf8_lossy().into_owned();
    path.split('/').filter(|segment| !segment.is_empty()).map(decode).collect()
}

pub fn subject(identity: &Identity) -> String {
    let Identity { platform, namespace, name, id, .. } = identity;
    let namespace = if namespace.is_empty() { NO_NAMESPACE } else { namespace };
    let name = if id.is_empty() { name } else { id };
    let segments = [platform, namespace, name].map(|it| utf8_percent_encode(it, RESERVED).to_string());
    format!("subjects/{}", segments.join("/"))
}

/// With its `?`, and without empty values.
pub fn query(pairs: &[(&str, &str)]) -> String {
    let given = pairs.iter().filter(|(_, value)| !value.is_empty());
    let text = form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish();
    if text.is_empty() { text } else { format!("?{text}") }
}

pub struct Query(BTreeMap<String, String>);

impl<const N: usize> From<[(&str, &str); N]> for Query {
    fn from(pairs: [(&str, &str); N]) -> Self {
        Self(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).into())
    }
}

impl Query {
    pub fn of(uri: &Uri) -> Self {
        Self(form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect())
    }

    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |value| value.trim())
    }

    /// This query with one value changed, from its first page.
    pub fn with(&self, name: &str, value: &str) -> String {
        let kept = ["state", "platform", "q"].into_iter().filter(|other| *other != name);
        query(&kept.map(|other| (other, self.get(other))).chain([(name, value)]).collect::<Vec<_>>())
    }

    /// A test of whether each word of `q` is in one of some fields, in any case.
    pub fn search(&self) -> impl Fn(&[&str]) -> bool {
        let wanted = self.get("q").to_lowercase();
        move |fields| {
            wanted.is_empty() || {
                let text = fields.join(" ").to_lowercase();
                wanted.split_whitespace().all(|word| text.contains(word))
            }
        }
    }

    /// The items of the page that is asked for, and the links to its neighbours. A list can shrink under its
    /// reader, so a page past the end is the last.
    pub fn paginate<'a, T>(&self, items: &'a [T], size: usize) -> (&'a [T], Value) {
        let pages = items.len().div_ceil(size).max(1);
        let number = self.get("page").parse().unwrap_or(1).clamp(1, pages);
        let (start, end) = ((number - 1) * size, (number * size).min(items.len()));
        let to = |number: usize| self.with("page", &number.to_string());
        let pager = json!({
            "first": start + 1,
            "last": end,
            "total": items.len(),
            "previous": (number > 1).then(|| to(number - 1)),
            "next": (number < pages).then(|| to(number + 1)),
        });
        (&items[start..end], pager)
    }
}
