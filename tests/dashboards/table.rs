//! Reads a table's cells and links from the result of its one query. Grafana's transformations only sort and name
//! them, and `scripts/dashboard-preview` runs the real ones.

use std::collections::BTreeMap;

use regex::{Captures, Regex};
use serde_json::Value;
use url::form_urlencoded::byte_serialize;

use super::dashboard::{headings, items, overrides, text};
use super::grafana::Series;

pub struct Table<'a> {
    panel: &'a Value,
    /// Each row's labels, and its value as `Value`.
    pub rows: Vec<BTreeMap<String, String>>,
}

impl<'a> Table<'a> {
    pub fn new(panel: &'a Value, mut result: Vec<Series>) -> Self {
        let by =
            items(&panel["transformations"]).iter().find_map(|step| step["options"]["sort"].get(0)).unwrap();
        result.sort_by(|one, other| match text(&by["field"]) {
            "Value" => one.values[0].total_cmp(&other.values[0]),
            label => one.labels[label].cmp(&other.labels[label]),
        });
        if by["desc"] == true {
            result.reverse();
        }
        let row = |series: Series| {
            series.labels.into_iter().chain([("Value".to_owned(), series.values[0].to_string())]).collect()
        };
        Self { panel, rows: result.into_iter().map(row).collect() }
    }

    #[track_caller]
    fn field(&self, title: &str) -> &'a str {
        let found = headings(self.panel).into_iter().find(|(_, heading)| *heading == title);
        found.unwrap_or_else(|| panic!("{} has no column {title}", self.panel["title"])).0
    }

    fn property(&self, title: &str, id: &str) -> Option<&'a Value> {
        overrides(self.panel, id)
            .into_iter()
            .find(|(name, _)| *name == self.field(title))
            .map(|(_, value)| value)
    }

    /// The cells under a heading, from the top, as their mappings show them.
    #[track_caller]
    pub fn column(&self, title: &str) -> Vec<&str> {
        let words = self.property(title, "mappings").map_or(&Value::Null, |mappings| &mappings[0]["options"]);
        let cells = self.rows.iter().map(|row| row.get(self.field(title)).map_or("", String::as_str));
        cells.map(|cell| words[cell]["text"].as_str().unwrap_or(cell)).collect()
    }

    /// The first row whose cell under `title` ends with `end`.
    #[track_caller]
    pub fn row(&self, title: &str, end: &str) -> usize {
        let found = self.column(title).iter().position(|cell| cell.ends_with(end));
        found.unwrap_or_else(|| panic!("no {title} is {end} in {:?}", self.rows))
    }

    /// The names of the rows' subjects, without their namespaces.
    pub fn subjects(&self) -> Vec<&str> {
        self.rows.iter().map(|row| row["subject"].as_str()).collect()
    }

    /// Where a click on a cell leads, less the data source and the time range.
    #[track_caller]
    pub fn link(&self, row: usize, title: &str) -> String {
        let url = text(&self.property(title, "links").unwrap()[0]["url"]);
        let url = url.replace("${datasource:queryparam}&${__url_time_range}&", "");
        let cell = |found: &Captures| {
            byte_serialize(self.rows[row].get(&found[1]).map_or(&[], String::as_bytes)).collect::<String>()
        };
        let placeholder = Regex::new(r"\$\{__data\.fields\.(\w+):percentencode}").unwrap();
        let url = placeholder.replace_all(&url, cell).into_owned();
        assert!(!url.contains('$'), "{url}");
        url
    }
}
