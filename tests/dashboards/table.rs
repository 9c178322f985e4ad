//! A model of the table that Grafana makes of a panel's results: its transformations, and the links of its cells.

use std::collections::BTreeMap;

use regex::{Captures, Regex};
use serde_json::Value;
use url::form_urlencoded::byte_serialize;

use super::dashboard::{items, overrides, text};
use super::grafana::Series;

/// By the name of the field. A row lacks the fields of the queries that had nothing for it.
type Row = BTreeMap<String, String>;

pub struct Table<'a> {
    panel: &'a Value,
    pub rows: Vec<Row>,
    /// The field under each heading.
    pub fields: BTreeMap<String, String>,
}

/// A query's rows. A label that only some series have is empty in the others.
fn frame(result: &[Series], value_field: &str) -> Vec<Row> {
    let blank: Row =
        result.iter().flat_map(|it| it.labels.keys()).map(|key| (key.clone(), String::new())).collect();
    let row = |series: &Series| {
        let value = (value_field.to_owned(), series.values[0].to_string());
        blank.clone().into_iter().chain(series.labels.clone()).chain([value]).collect()
    };
    result.iter().map(row).collect()
}

/// A row joins every earlier one that it does not contradict, or else stands alone.
fn merge(frames: Vec<Vec<Row>>) -> Vec<Row> {
    let mut rows = Vec::<Row>::new();
    for new in frames.concat() {
        let agrees =
            |row: &Row| new.iter().all(|(name, cell)| row.get(name).is_none_or(|other| other == cell));
        match rows.iter().any(agrees) {
            true => rows.iter_mut().filter(|row| agrees(row)).for_each(|row| row.extend(new.clone())),
            false => rows.push(new),
        }
    }
    rows
}

fn sort(rows: &mut [Row], by: &Value) {
    let field = text(&by["field"]);
    assert!(rows.iter().all(|row| row.contains_key(field)), "a row has no {field} to sort by: {rows:?}");
    rows.sort_by(|one, other| {
        let order = match field.starts_with("Value") {
            true => one[field].parse::<f64>().unwrap().total_cmp(&other[field].parse().unwrap()),
            false => one[field].cmp(&other[field]),
        };
        if by["desc"] == true { order.reverse() } else { order }
    });
}

impl<'a> Table<'a> {
    pub fn new(panel: &'a Value, results: &[Vec<Series>]) -> Self {
        let one = |(target, result): (&Value, &Vec<Series>)| match results.len() {
            1 => frame(result, "Value"),
            _ => frame(result, &format!("Value #{}", text(&target["refId"]))),
        };
        let mut frames: Vec<_> = items(&panel["targets"]).iter().zip(results).map(one).collect();
        let mut fields = BTreeMap::new();
        for step in items(&panel["transformations"]) {
            let options = &step["options"];
            match text(&step["id"]) {
                "merge" => frames = vec![merge(frames)],
                "sortBy" => sort(&mut frames[0], &options["sort"][0]),
                "filterFieldsByName" => {
                    let names = items(&options["include"]["names"]);
                    frames[0]
                        .iter_mut()
                        .for_each(|row| row.retain(|name, _| names.iter().any(|it| it == name)));
                }
                "organize" => {
                    let titles = options["renameByName"].as_object().unwrap();
                    fields =
                        titles.iter().map(|(name, title)| (text(title).to_owned(), name.clone())).collect();
                }
                other => panic!("the transformation {other} has no model here"),
            }
        }
        assert_eq!(frames.len(), 1, "{} would show one query at a time", panel["title"]);
        Self { panel, rows: frames.remove(0), fields }
    }

    /// The cells under a heading, from the top, as their mappings show them.
    #[track_caller]
    pub fn column(&self, title: &str) -> Vec<&str> {
        let words = self.property(title, "mappings").map_or(&Value::Null, |mappings| &mappings[0]["options"]);
        let cells = self.rows.iter().map(|row| row.get(&self.fields[title]).map_or("", String::as_str));
        cells.map(|cell| words[cell]["text"].as_str().unwrap_or(cell)).collect()
    }

    /// The first row that shows `cell` under `title`.
    #[track_caller]
    pub fn row(&self, title: &str, cell: &str) -> usize {
        let found = self.column(title).iter().position(|it| *it == cell);
        found.unwrap_or_else(|| panic!("no {title} is {cell} in {:?}", self.rows))
    }

    fn property(&self, title: &str, id: &str) -> Option<&'a Value> {
        overrides(self.panel, id).into_iter().find(|(name, _)| *name == title).map(|(_, value)| value)
    }

    /// Where a click on a cell leads, less the data source and the time range.
    #[track_caller]
    pub fn link(&self, row: usize, title: &str) -> String {
        let url = text(&self.property(title, "links").unwrap()[0]["url"]);
        let url = url.replace("${datasource:queryparam}&${__url_time_range}&", "");
        let cell = |found: &Captures| {
            let field = found.get(1).map_or(&*self.fields[title], |name| name.as_str());
            byte_serialize(self.rows[row].get(field).map_or(&[], String::as_bytes)).collect::<String>()
        };
        let placeholder = Regex::new(r"\$\{(?:__data\.fields\.(\w+)|__value\.raw):percentencode}").unwrap();
        let url = placeholder.replace_all(&url, cell).into_owned();
        assert!(!url.contains('$'), "{url}");
        url
    }
}
