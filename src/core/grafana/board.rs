//! A dashboard being filled: its variables, and its panels on Grafana's grid.

use serde_json::{Value, json};

use super::panel::{Panel, datasource};
use super::query::Queries;
use super::{Context, Dashboard, links};
use crate::core::report::{Metric, metrics};

/// Grafana 10.4 to 11.2. Later versions migrate it as they load it.
const SCHEMA_VERSION: u32 = 39;
const ON_TIME_RANGE_CHANGE: u32 = 2;
const ALPHABETICAL: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    One,
    /// For a label that can be absent: only "All", or an empty value in the URL, matches such a series.
    OneOrAll,
    Many,
}

pub struct Board {
    /// Narrowed by the variables so far.
    pub queries: Queries,
    variables: Vec<Value>,
    panels: Vec<Value>,
    bottom: u32,
}

impl Board {
    pub fn new(context: &Context) -> Self {
        let source = json!({"type": "datasource", "name": "datasource", "label": "Data source", "query": "prometheus"});
        let queries = Queries::new(&context.settings.selector, context.site_label());
        let mut board = Self { queries, variables: vec![source], panels: Vec::new(), bottom: 0 };
        if let Some(label) = context.site_label() {
            board.add_variable("site", "Site", metrics::BUILD_INFO, label, Choice::Many);
        }
        board
    }

    /// A variable over the values of `label`. It narrows the later queries of every metric that has that label.
    pub fn variable(&mut self, title: &str, metric: Metric, label: &str, choice: Choice) {
        self.add_variable(label, title, metric, label, choice);
    }

    fn add_variable(&mut self, name: &str, title: &str, metric: Metric, label: &str, choice: Choice) {
        let query = format!("label_values({}, {label})", self.queries.series(metric, ""));
        let mut variable = json!({
            "type": "query", "name": name, "label": title, "datasource": datasource(),
            "query": query, "definition": query, "refresh": ON_TIME_RANGE_CHANGE, "sort": ALPHABETICAL,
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

    pub fn finish(self, context: &Context, dashboard: &Dashboard) -> Value {
        let others = context.dashboards.iter().filter(|other| other.name != dashboard.name);
        let links: Vec<_> =
            others.map(|other| links::dashboard(context, other)).chain([links::status(context)]).collect();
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
            "annotations": {"list": []},
            "templating": {"list": self.variables},
            "links": links,
            "panels": self.panels,
        })
    }
}
