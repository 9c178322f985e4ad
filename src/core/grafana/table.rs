//! Tables. Each query gives labels and one number, and Grafana merges the rows that agree in their shared labels.

use serde_json::{Map, Value, json};

use super::panel::{Panel, ref_id};
use super::query::copy_label;
use super::{Context, field, links};
use crate::core::report::State;

const PAGE: &str = "page";

#[derive(Clone, Copy)]
enum Source<'a> {
    Label(&'a str),
    /// The value of the query with this index.
    Query(usize),
}

pub struct Column<'a> {
    source: Source<'a>,
    title: &'a str,
    properties: Vec<(&'static str, Value)>,
}

pub fn label<'a>(name: &'a str, title: &'a str) -> Column<'a> {
    Column { source: Source::Label(name), title, properties: Vec::new() }
}

/// The value of the table's query with this index.
pub fn value<'a>(query: usize, title: &'a str, unit: &str) -> Column<'a> {
    Column { source: Source::Query(query), title, properties: vec![("unit", unit.into())] }
}

pub fn state() -> Column<'static> {
    let words = State::ALL.map(|state| (state.as_str(), state.as_str(), field::colour(state)));
    label("state", "State").words(field::words(words)).width(110)
}

pub fn cause(context: &Context) -> Column<'static> {
    label("cause", "Cause").link(links::runbook(context))
}

/// Needs a query from `with_status_page`.
pub fn status_page(context: &Context) -> Column<'static> {
    let open =
        json!([{"type": "regex", "options": {"pattern": ".+", "result": {"index": 0, "text": "open"}}}]);
    label(PAGE, "Status page").set("mappings", open).link(links::status_of_subject(context)).width(110)
}

/// Adds the namespace as the status page's path has it, since a link cannot choose between two forms.
pub fn with_status_page(query: &str) -> String {
    format!(r#"label_replace({}, "{PAGE}", "-", "{PAGE}", "")"#, copy_label(query, "subject_namespace", PAGE))
}

/// Who a row is about, with a link to its dashboard.
pub fn subject(context: &Context) -> [Column<'static>; 4] {
    [
        label("platform", "Platform").width(110),
        label("subject_namespace", "Namespace"),
        label("subject", "Subject").link(links::subject(context)),
        label("subject_id", "ID").width(100),
    ]
}

impl Column<'_> {
    fn set(mut self, id: &'static str, value: impl Into<Value>) -> Self {
        self.properties.push((id, value.into()));
        self
    }

    pub fn width(self, pixels: u32) -> Self {
        self.set("custom.width", pixels)
    }

    pub fn link(self, link: Value) -> Self {
        self.set("links", json!([link]))
    }

    /// Takes `field::words`.
    pub fn words(self, words: Value) -> Self {
        self.set("mappings", words).set("custom.cellOptions", json!({"type": "color-text"}))
    }

    /// A bar for a ratio. Takes `field::thresholds`.
    pub fn bar(self, thresholds: Value) -> Self {
        let cell = json!({"type": "gauge", "mode": "basic"});
        self.set("min", 0)
            .set("max", 1)
            .set("decimals", 0)
            .set("thresholds", thresholds)
            .set("custom.cellOptions", cell)
    }

    /// Wrapped where Grafana can, and opened in full by a click where it cannot.
    pub fn long_text(self) -> Self {
        self.set("custom.cellOptions", json!({"type": "auto", "wrapText": true})).set("custom.inspect", true)
    }
}

pub struct Table<'a> {
    title: &'a str,
    description: &'a str,
    queries: Vec<String>,
    columns: Vec<Column<'a>>,
}

impl<'a> Table<'a> {
    /// Its first column is the site, which shows only where the series have that label.
    pub fn new(context: &'a Context, title: &'a str, description: &'a str) -> Self {
        let columns = context.site_label().map(|site| label(site, "Site")).into_iter().collect();
        Self { title, description, queries: Vec::new(), columns }
    }

    pub fn query(mut self, query: String) -> Self {
        self.queries.push(query);
        self
    }

    pub fn columns(mut self, columns: impl IntoIterator<Item = Column<'a>>) -> Self {
        self.columns.extend(columns);
        self
    }

    pub fn by_label(self, name: &str) -> Panel {
        self.sorted(Source::Label(name), false)
    }

    /// By the value of the first query, which need not be a column.
    pub fn lowest_first(self) -> Panel {
        self.sorted(Source::Query(0), false)
    }

    pub fn highest_first(self) -> Panel {
        self.sorted(Source::Query(0), true)
    }

    /// The name that Grafana's Prometheus data source gives the field.
    fn field(&self, source: Source) -> String {
        match source {
            Source::Label(name) => name.to_owned(),
            Source::Query(_) if self.queries.len() == 1 => "Value".to_owned(),
            Source::Query(index) => format!("Value #{}", ref_id(index)),
        }
    }

    fn sorted(self, by: Source, descending: bool) -> Panel {
        let names: Vec<_> = self.columns.iter().map(|column| self.field(column.source)).collect();
        let places: Map<_, _> = names.iter().cloned().zip((0..).map(Value::from)).collect();
        let titles: Map<_, _> =
            names.iter().cloned().zip(self.columns.iter().map(|column| column.title.into())).collect();
        let merge = (self.queries.len() > 1).then(|| json!({"id": "merge", "options": {}}));
        let transformations = merge.into_iter().chain([
            json!({"id": "sortBy", "options": {"sort": [{"field": self.field(by), "desc": descending}]}}),
            json!({"id": "filterFieldsByName", "options": {"include": {"names": names}}}),
            json!({"id": "organize", "options": {"excludeByName": {}, "indexByName": places, "renameByName": titles}}),
        ]);
        // Any other unit would reformat a name or an id that looks like a number, in the links too. For the same
        // reason there is no `noValue`: it would stand in for an empty namespace.
        let defaults = json!({
            "unit": "string", "color": {"mode": "thresholds"}, "thresholds": field::thresholds(field::PLAIN, &[]),
            "custom": {"align": "left", "inspect": false, "minWidth": 80, "cellOptions": {"type": "auto"}},
        });
        let options = json!({"frameIndex": 0, "showHeader": true, "cellHeight": "sm"});
        let styled = self.columns.iter().filter(|column| !column.properties.is_empty());
        let panel = Panel::new("table", self.title, self.description, options, defaults)
            .transformed(transformations.collect())
            .overriding(styled.map(|column| field::by_name(column.title, &column.properties)));
        self.queries.iter().fold(panel, |panel, query| panel.instant(query, "table"))
    }
}
