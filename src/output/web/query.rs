//! The query string of a page that shows a list: its filters, its search and its page number.

use std::collections::BTreeMap;

use http::Uri;
use serde_json::{Value, json};
use url::form_urlencoded;

use super::link;

/// The parameters that a link within a list keeps.
const FILTERS: [&str; 7] = ["state", "ending", "since", "platform", "project", "cause", "q"];

pub struct Query(BTreeMap<String, String>);

impl Query {
    pub fn of(uri: &Uri) -> Self {
        let text = uri.query().unwrap_or_default();
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    /// A parameter's value, which is empty if it was not given.
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |value| value.trim())
    }

    /// The link to the same list with one parameter changed. It drops the page number, unless that is what changes.
    pub fn link_with(&self, name: &str, value: &str) -> String {
        let other_filters = FILTERS.into_iter().filter(|filter| *filter != name);
        let mut parameters: Vec<_> = other_filters.map(|filter| (filter, self.get(filter))).collect();
        parameters.push((name, value));
        link::query(&parameters)
    }

    pub fn search(&self) -> Search {
        Search { lowercase_text: self.get("q").to_lowercase() }
    }

    /// The items of the page that is asked for, and the pager with the links to its neighbours. A list can shrink
    /// while someone reads it, so a page past the end is taken for the last.
    pub fn paginate<'a, T>(&self, items: &'a [T], page_size: usize) -> (&'a [T], Value) {
        let last_page = items.len().div_ceil(page_size).max(1);
        let page = self.get("page").parse().unwrap_or(1).clamp(1, last_page);
        let start = (page - 1) * page_size;
        let end = (start + page_size).min(items.len());
        let link_to = |page: usize| self.link_with("page", &page.to_string());
        let previous = if page > 1 { Some(link_to(page - 1)) } else { None };
        let next = if page < last_page { Some(link_to(page + 1)) } else { None };
        let pager = json!({
            "first": start + 1,
            "last": end,
            "total": items.len(),
            "previous": previous,
            "next": next,
        });
        (&items[start..end], pager)
    }
}

/// The words of the parameter `q`.
pub struct Search {
    lowercase_text: String,
}

impl Search {
    /// Whether every word is in one of the fields, in upper or lower case. An empty search matches everything.
    pub fn matches(&self, fields: &[&str]) -> bool {
        if self.lowercase_text.is_empty() {
            return true;
        }
        let all_fields = fields.join(" ").to_lowercase();
        self.lowercase_text.split_whitespace().all(|word| all_fields.contains(word))
    }
}
