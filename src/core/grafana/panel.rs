//! The kinds of panel, other than tables.

use serde_json::{Value, json};

use super::field::{self, COUNT};

/// Prometheus reads every series once for each point, so this bounds the cost of a long range.
const MAX_POINTS: u32 = 300;

pub struct Panel(Value);

pub fn datasource() -> Value {
    json!({"type": "prometheus", "uid": "${datasource}"})
}

/// Grafana's name for a panel's query.
pub fn ref_id(index: usize) -> char {
    (b'A' + index as u8).into()
}

impl Panel {
    pub fn new(kind: &str, title: &str, description: &str, options: Value, defaults: Value) -> Self {
        Self(json!({
            "type": kind, "title": title, "description": description, "datasource": datasource(),
            "targets": [], "options": options, "fieldConfig": {"defaults": defaults, "overrides": []},
        }))
    }

    /// One number, which takes `colour` unless it is 0.
    pub fn count(title: &str, description: &str, query: &str, colour: &str) -> Self {
        let options = json!({
            "reduceOptions": {"calcs": ["lastNotNull"], "fields": "", "values": false},
            "colorMode": "value", "graphMode": "none", "justifyMode": "auto", "textMode": "value",
            "orientation": "auto", "wideLayout": true,
            "showPercentChange": false, "percentChangeColorMode": "standard",
        });
        let defaults = json!({
            "unit": COUNT, "decimals": 0, "color": {"mode": "thresholds"},
            "thresholds": field::thresholds(field::PLAIN, &[(1.0, colour)]),
        });
        Self::new("stat", title, description, options, defaults).instant(query, "time_series")
    }

    pub fn graph(title: &str, description: &str, unit: &str) -> Self {
        let options = json!({
            "legend": {"showLegend": true, "displayMode": "list", "placement": "bottom", "calcs": []},
            "tooltip": {"mode": "multi", "sort": "desc"},
        });
        let custom = json!({"drawStyle": "line", "lineWidth": 1, "fillOpacity": 10, "showPoints": "auto"});
        let defaults =
            json!({"unit": unit, "min": 0, "color": {"mode": "palette-classic"}, "custom": custom});
        Self::new("timeseries", title, description, options, defaults)
    }

    /// A graph of whole numbers that add up to something. Bars, because a stacked line bridges the gaps of a series.
    pub fn stack(title: &str, description: &str) -> Self {
        let custom = json!({
            "drawStyle": "bars", "lineWidth": 0, "fillOpacity": 80, "showPoints": "never",
            "stacking": {"mode": "normal", "group": "A"},
        });
        Self::graph(title, description, COUNT).with("decimals", 0).with("custom", custom)
    }

    /// A band for each series, in the words and colours of `field::words`.
    pub fn timeline(title: &str, description: &str, words: Value) -> Self {
        let options = json!({
            "mergeValues": true, "showValue": "auto", "alignValue": "left", "rowHeight": 0.8,
            "legend": {"showLegend": false, "displayMode": "list", "placement": "bottom", "calcs": []},
            "tooltip": {"mode": "single", "sort": "none"},
        });
        // With the default colour mode, Grafana would show ranges of thresholds in place of the words.
        let defaults = json!({
            "unit": COUNT, "mappings": words, "color": {"mode": "fixed", "fixedColor": field::IDLE},
            "custom": {"fillOpacity": 80, "lineWidth": 0},
        });
        Self::new("state-timeline", title, description, options, defaults)
    }

    /// Sets one of the defaults for its fields.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0["fieldConfig"]["defaults"][key] = value.into();
        self
    }

    pub fn overriding(mut self, overrides: impl IntoIterator<Item = Value>) -> Self {
        self.0["fieldConfig"]["overrides"] = overrides.into_iter().collect();
        self
    }

    pub fn transformed(mut self, transformations: Vec<Value>) -> Self {
        self.0["transformations"] = transformations.into();
        self
    }

    /// Adds a query over the time range. `legend` can name labels, as `{{stage}}`.
    pub fn plot(self, query: &str, legend: &str) -> Self {
        self.points(MAX_POINTS).target(json!({
            "expr": query, "format": "time_series", "instant": false, "range": true, "legendFormat": legend,
        }))
    }

    pub fn points(mut self, most: u32) -> Self {
        self.0["maxDataPoints"] = most.into();
        self
    }

    /// Adds a query at the end of the time range.
    pub fn instant(self, query: &str, format: &str) -> Self {
        self.target(json!({"expr": query, "format": format, "instant": true, "range": false}))
    }

    fn target(mut self, mut target: Value) -> Self {
        if let Some(targets) = self.0["targets"].as_array_mut() {
            target["refId"] = ref_id(targets.len()).to_string().into();
            target["datasource"] = datasource();
            target["editorMode"] = "code".into();
            targets.push(target);
        }
        self
    }

    pub fn into_json(self) -> Value {
        self.0
    }
}
