//! A dashboard being filled: its variables, and its panels on Grafana's grid.

use serde_json::{Value, json};

use super::panel::{Panel, datasource};
use super::query::Queries;
use super::{Context, Dashboard, field, labels, links, sight};
use crate::core::report::Metric;
use crate::core::report::metric::SUBJECT_LABELS;

/// Grafana 10.4 to 11.2. Later versions migrate it as they load it.
const SCHEMA_VERSION: u32 = 39;
/// If variables were reloaded with the time range, a subject without samples in it would give way to the first that has
/// some, unannounced.
const ON_LOAD: u32 = 1;
const ALPHABETICAL: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    One,
    /// For a label that can be absent: only "All", or an empty value in the URL, matches such a series.
    OneOrAll,
    Many,
}

/// How a part of a subject stands. The worst is the lowest.
#[derive(Clone, Copy)]
pub enum Part {
    Bad,
    Busy,
    /// An abnormal condition, which is most often a symptom.
    Abnormal,
    Good,
    /// It is a fact, and neither good nor bad.
    Plain,
}

pub struct Board {
    /// Narrowed by the variables so far.
    pub queries: Queries,
    /// For the table of a subject's parts. Each has the labels `part` and `says`, and the value of a [`Part`].
    pub parts: Vec<String>,
    /// For the graph of a subject's parts: queries and their legends.
    pub part_plots: Vec<(String, &'static str)>,
    variables: Vec<Value>,
    panels: Vec<Value>,
    bottom: u32,
}

impl Board {
    pub fn new(context: &Context) -> Self {
        let source = json!({"type": "datasource", "name": "datasource", "label": "Data source", "query": "prometheus"});
        let queries = Queries::new(&context.settings.selector, context.site_label());
        let mut board = Self {
            queries,
            variables: vec![source],
            panels: Vec::new(),
            parts: Vec::new(),
            part_plots: Vec::new(),
            bottom: 0,
        };
        if let Some(label) = context.site_label() {
            // A site that is dark still has `up`.
            board.add_variable("site", "Site", &board.queries.up(), label, Choice::Many);
        }
        board.row(3, sight::tiles(context, &board.queries).map(|tile| (8, tile)));
        board
    }

    /// A variable over the values of `label`. It narrows the later queries of every metric that has that label.
    pub fn variable(&mut self, title: &str, metric: Metric, label: &str, choice: Choice) {
        self.add_variable(label, title, &self.queries.series(metric, ""), label, choice);
    }

    /// Adds a row to the table of a subject's parts for each series of `query`. `part` and `says` are each a template
    /// and the labels that stand in it as `$1` and so on.
    pub fn part(&mut self, query: &str, stands: Part, part: (&str, &[&str]), says: (&str, &[&str])) {
        let word = |query: &str, label, (template, values): (&str, &[&str])| match values {
            [] => labels::set(query, label, template),
            _ => labels::worded(query, label, template, values),
        };
        let worded = word(&word(query, "part", part), "says", says);
        self.parts.push(format!(
            "group by {} ({worded}) * {}",
            self.queries.subject(&["part", "says"]),
            stands as u8
        ));
    }

    /// A legend that begins with `asked` is grey, with `ready` green, and with `failed` red.
    pub fn plot_part(&mut self, query: String, legend: &'static str) {
        self.part_plots.push((query, legend));
    }

    fn add_variable(&mut self, name: &str, title: &str, series: &str, label: &str, choice: Choice) {
        let query = format!("label_values({series}, {label})");
        let mut variable = json!({
            "type": "query", "name": name, "label": title, "datasource": datasource(),
            "query": query, "definition": query, "refresh": ON_LOAD, "sort": ALPHABETICAL,
            "multi": choice == Choice::Many, "includeAll": choice != Choice::One,
        });
        if choice != Choice::One {
            variable["allValue"] = ".*".into();
            variable["current"] = json!({"text": "All", "value": "$__all"});
        }
        self.variables.push(variable);
        // Grafana escapes a value for a regular expression only if its variable can hold several.
        let operator = if choice == Choice::One { "=" } else { "=~" };
        self.queries.narrow(label, format!("{label}{operator}\"${name}\""));
    }

    /// Panels side by side, each with its width. The widths add up to 24.
    pub fn row(&mut self, height: u32, panels: impl IntoIterator<Item = (u32, Panel)>) {
        let mut left = 0;
        for (width, panel) in panels {
            let mut panel = panel.into_json();
            panel["id"] = (self.panels.len() + 1).into();
            panel["gridPos"] = json!({"x": left, "y": self.bottom, "w": width, "h": height});
            self.panels.push(panel);
            left += width;
        }
        self.bottom += height;
    }

    /// A mark on every graph where alerts of one name began to fire.
    fn alert_marks(&self) -> Value {
        let firing = self.queries.firing(&[&SUBJECT_LABELS[..], &["project_id"]].concat());
        let by = self.queries.labels(&["alertname"]);
        json!({
            "name": "Alerts", "datasource": datasource(), "enable": true, "iconColor": field::BAD,
            "expr": format!("count by {by} ({firing} unless {firing} offset $__interval)"),
            "step": "1m", "titleFormat": "{{alertname}}", "textFormat": "began to fire", "tagKeys": "",
        })
    }

    pub fn finish(self, context: &Context, dashboard: &Dashboard) -> Value {
        let others = context.dashboards.iter().filter(|other| other.name != dashboard.name);
        let variables: Vec<_> =
            self.variables.iter().filter_map(|variable| variable["name"].as_str()).collect();
        let to_others = others.map(|other| links::dashboard(context, other, &variables));
        let links: Vec<_> = to_others.chain([links::status(context, "Status page", "")]).collect();
        json!({
            "uid": format!("stagewatch-{}", dashboard.name),
            "title": format!("stagewatch / {}", dashboard.title),
            "description": dashboard.description,
            "tags": ["stagewatch"],
            "schemaVersion": SCHEMA_VERSION,
            "editable": false,
            "graphTooltip": 1,
            "time": {"from": format!("now-{}", dashboard.range), "to": "now"},
            "refresh": dashboard.refresh,
            "annotations": {"list": [self.alert_marks()]},
            "templating": {"list": self.variables},
            "links": links,
            "panels": self.panels,
        })
    }
}
