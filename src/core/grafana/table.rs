//! Tables. Each has one query, which joins all that it shows: Grafana's own merge takes seconds for a large fleet.
//! A row has one number as its value, and any other number travels as a label.

use serde_json::{Map, Value, json};

use super::labels::{self, NOTHING};
use super::links::{self, PAGE_NAME, PAGE_NAMESPACE, RUNBOOK};
use super::panel::Panel;
use super::query::Queries;
use super::{Context, field};
use crate::core::report::metric::SUBJECT_LABELS;
use crate::core::report::{State, metrics};

/// The name that Grafana's Prometheus data source gives the field of the rows' values.
const VALUE: &str = "Value";

pub struct Column<'a> {
    field: &'a str,
    /// `None` for a field that only links read.
    title: Option<&'a str>,
    is_number: bool,
    properties: Vec<(&'static str, Value)>,
}

pub fn label<'a>(name: &'a str, title: &'a str) -> Column<'a> {
    Column { field: name, title: Some(title), is_number: false, properties: Vec::new() }
}

/// For a label that [`Table::number`] has joined.
pub fn number<'a>(name: &'a str, title: &'a str, unit: &str) -> Column<'a> {
    Column { is_number: true, ..label(name, title) }.set("unit", unit)
}

/// The value of the rows.
pub fn value<'a>(title: &'a str, unit: &str) -> Column<'a> {
    label(VALUE, title).set("unit", unit)
}

pub fn hidden(name: &str) -> Column<'_> {
    Column { title: None, ..label(name, "") }.set("custom.hidden", true)
}

pub fn state() -> Column<'static> {
    let words = State::ALL.map(|state| (state.as_str(), state.as_str(), field::colour(state)));
    label("state", "State").filled(words).width(105)
}

pub fn impact() -> Column<'static> {
    let words = [
        ("outage", "outage", field::BAD),
        ("reduced", "reduced", field::WARNING),
        ("blocked", "blocked", field::PLAIN),
    ];
    label("impact", "Impact").words(field::words(words)).width(80)
}

impl Column<'_> {
    fn set(mut self, id: &'static str, value: impl Into<Value>) -> Self {
        self.properties.push((id, value.into()));
        self
    }

    pub fn width(self, pixels: u32) -> Self {
        self.set("custom.width", pixels)
    }

    pub fn decimals(self, decimals: u32) -> Self {
        self.set("decimals", decimals)
    }

    pub fn link(self, link: Value) -> Self {
        self.set("links", json!([link]))
    }

    /// Coloured text. Takes `field::words`.
    pub fn words(self, words: Value) -> Self {
        self.set("mappings", words).set("custom.cellOptions", json!({"type": "color-text"}))
    }

    /// A coloured cell, which is as easy to read in either theme. Each item is as for `field::words`.
    pub fn filled<'a, T: ToString>(self, items: impl IntoIterator<Item = (T, &'a str, &'a str)>) -> Self {
        let words = field::words(
            items.into_iter().map(|(value, text, colour)| (value, text, field::as_fill(colour))),
        );
        self.set("mappings", words)
            .set("custom.cellOptions", json!({"type": "color-background", "mode": "basic"}))
    }

    /// A bar for a ratio. Takes `field::thresholds`.
    pub fn bar(self, thresholds: Value) -> Self {
        let cell = json!({"type": "gauge", "mode": "basic"});
        self.set("min", 0)
            .set("max", 1)
            .decimals(0)
            .set("thresholds", thresholds)
            .set("custom.cellOptions", cell)
    }

    /// Wrapped where Grafana can, and opened in full by a click where it cannot.
    pub fn long_text(self) -> Self {
        self.set("custom.cellOptions", json!({"type": "auto", "wrapText": true})).set("custom.inspect", true)
    }
}

pub struct Table<'a> {
    context: &'a Context<'a>,
    title: &'a str,
    description: &'a str,
    if_empty: &'a str,
    rows: String,
    /// The labels on which joins match, and a query that has them for every row.
    key: (Vec<&'a str>, String),
    columns: Vec<Column<'a>>,
}

impl<'a> Table<'a> {
    /// Its first column is the site, which shows only where the series have that label.
    pub fn new(context: &'a Context, title: &'a str, description: &'a str, rows: String) -> Self {
        let columns = context.site_label().map(|site| label(site, "Site").width(90)).into_iter().collect();
        Self { context, title, description, if_empty: "None", key: (Vec::new(), rows.clone()), rows, columns }
    }

    /// For a table under one that names the site.
    pub fn without_site(mut self) -> Self {
        self.columns.clear();
        self
    }

    /// What it says when it has no rows.
    pub fn if_empty(self, if_empty: &'a str) -> Self {
        Self { if_empty, ..self }
    }

    /// The labels on which the joins that follow match.
    pub fn on(mut self, labels: &[&'a str]) -> Self {
        self.key.0 = self.context.site_label().into_iter().chain(labels.iter().copied()).collect();
        self
    }

    pub fn on_subject(mut self, queries: &Queries) -> Self {
        self.key.1 = queries.series(metrics::SUBJECT_INFO, "");
        self.on(&SUBJECT_LABELS)
    }

    /// For rows of which a subject has several.
    pub fn on_subject_and(self, labels: &[&'a str]) -> Self {
        self.on(&[&SUBJECT_LABELS, labels].concat())
    }

    /// Gives each row these labels of `query`. A row that it has nothing for stays.
    pub fn join(mut self, query: &str, labels: &[&str]) -> Self {
        let (key, all, labels) = (self.key.0.join(", "), &self.key.1, labels.join(", "));
        let by = if key.is_empty() { labels.clone() } else { format!("{key}, {labels}") };
        self.rows = format!(
            "({})\n* on ({key}) group_left ({labels}) (topk by ({key}) (1, group by ({by}) ({query})) or on ({key}) group by ({key}) ({all}))",
            self.rows
        );
        self
    }

    /// Gives each row the value of `query`, as the label `name`.
    pub fn number(self, name: &str, query: &str) -> Self {
        let as_label = format!(r#"count_values by ({}) ("{name}", {query})"#, self.key.0.join(", "));
        self.join(&as_label, &[name])
    }

    /// Changes the query so far, as by rewording a label.
    pub fn then(mut self, change: impl FnOnce(&str) -> String) -> Self {
        self.rows = change(&self.rows);
        self
    }

    pub fn columns(mut self, columns: impl IntoIterator<Item = Column<'a>>) -> Self {
        self.columns.extend(columns);
        self
    }

    /// Adds a column with each row's subject, which links to its dashboard.
    pub fn subject(self, title: &'a str) -> Self {
        let column = label("title", title).link(links::subject(self.context)).long_text();
        self.then(|rows| {
            let title = labels::worded(rows, "title", "$1/$2", &["subject_namespace", "subject"]);
            labels::extract(&title, "title", "$1", "title", "/(.*)")
        })
        .columns([column])
        .columns(SUBJECT_LABELS.map(hidden))
    }

    /// Adds a column that links to the page of each row's subject. It needs [`Table::subject`].
    pub fn status_page(self) -> Self {
        let column = label("page", "Page").link(links::status_of_subject(self.context)).width(65);
        self.then(|rows| {
            let namespace = labels::or_else(
                &labels::copy(rows, "subject_namespace", PAGE_NAMESPACE),
                PAGE_NAMESPACE,
                "-",
            );
            let name = labels::extract(
                &labels::copy(&namespace, "subject", PAGE_NAME),
                PAGE_NAME,
                "$1",
                "subject_id",
                "(.+)",
            );
            labels::set(&name, "page", "open")
        })
        .columns([column, hidden(PAGE_NAMESPACE), hidden(PAGE_NAME)])
    }

    /// Adds a column that links to the runbook of each row's label `cause`.
    pub fn with_runbook(self, column: Column<'a>) -> Self {
        let column = column.link(links::runbook(self.context));
        self.then(|rows| labels::or_else(&labels::copy(rows, "cause", RUNBOOK), RUNBOOK, "."))
            .columns([column, hidden(RUNBOOK)])
    }

    /// Adds a column with each row's cause and detail.
    pub fn cause(self) -> Self {
        self.then(|rows| labels::with_aside(rows, "why", "cause", "detail"))
            .with_runbook(label("why", "Cause").long_text())
    }

    pub fn by_label(self, name: &str) -> Panel {
        self.sorted(name, false)
    }

    /// By the value of the rows, which need not be a column.
    pub fn lowest_first(self) -> Panel {
        self.sorted(VALUE, false)
    }

    pub fn highest_first(self) -> Panel {
        self.sorted(VALUE, true)
    }

    fn sorted(self, by: &str, descending: bool) -> Panel {
        let shown = || self.columns.iter().filter_map(|column| Some((column.field, column.title?)));
        // A label that no row has would take its column away.
        let is_filled = |name: &&str| *name != VALUE && Some(*name) != self.context.site_label();
        let query = shown()
            .map(|(name, _)| name)
            .filter(is_filled)
            .fold(self.rows.clone(), |rows, name| labels::or_else(&rows, name, NOTHING));

        let names: Vec<_> = self.columns.iter().map(|column| column.field).collect();
        let places: Map<_, _> =
            names.iter().map(|name| (*name).to_owned()).zip((0..).map(Value::from)).collect();
        let titles: Map<_, _> = shown().map(|(name, title)| (name.to_owned(), title.into())).collect();
        let numbers = self.columns.iter().filter(|column| column.is_number);
        let conversions: Vec<_> =
            numbers.map(|column| json!({"targetField": column.field, "destinationType": "number"})).collect();
        let convert = (!conversions.is_empty()).then(
            || json!({"id": "convertFieldType", "options": {"conversions": conversions, "fields": {}}}),
        );
        let transformations = convert.into_iter().chain([
            json!({"id": "sortBy", "options": {"sort": [{"field": by, "desc": descending}]}}),
            json!({"id": "filterFieldsByName", "options": {"include": {"names": names}}}),
            json!({"id": "organize", "options": {"excludeByName": {}, "indexByName": places, "renameByName": titles}}),
        ]);

        // Any other unit would reformat a name or an id that looks like a number, in the links too.
        let defaults = json!({
            "unit": "string", "color": {"mode": "thresholds"}, "thresholds": field::thresholds(field::PLAIN, &[]),
            "custom": {"align": "left", "inspect": false, "minWidth": 70, "cellOptions": {"type": "auto"}},
        });
        // The text for an empty table would also stand in each empty cell, and so in the links.
        let empty_cells = json!({"matcher": {"id": "byRegexp", "options": "/.*/"}, "properties": [{"id": "noValue", "value": ""}]});
        let styled = self.columns.iter().filter(|column| !column.properties.is_empty());
        let overrides = styled.map(|column| field::by_name(column.field, &column.properties));
        let options = json!({"frameIndex": 0, "showHeader": true, "cellHeight": "sm"});
        Panel::new("table", self.title, self.description, options, defaults)
            .if_empty(self.if_empty)
            .transformed(transformations.collect())
            .overriding(overrides.chain([empty_cells]))
            .instant(&query, "table")
    }
}
