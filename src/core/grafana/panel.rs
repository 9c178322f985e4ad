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
fn ref_id(index: usize) -> char {
    (b'A' + index as u8).into()
}

impl Panel {
    pub fn new(kind: &str, title: &str, description: &str, options: Value, defaults: Value) -> Self {
        Self(json!({
            "type": kind, "title": title, "description": description, "datasource": datasource(),
            "targets": [], "options": options, "fieldConfig": {"defaults": defaults, "overrides": []},
        }))
    }

    fn stat(title: &str, description: &str, (text_mode, colour_mode): (&str, &str)) -> Self {
        let options = json!({
            "reduceOptions": {"calcs": ["lastNotNull"], "fields": "", "values": false},
            "colorMode": colour_mode, "graphMode": "none", "justifyMode": "auto", "textMode": text_mode,
            "orientation": "auto", "wideLayout": true,
            "showPercentChange": false, "percentChangeColorMode": "standard",
        });
        let defaults = json!({"unit": COUNT, "decimals": 0, "color": {"mode": "thresholds"}});
        Self::new("stat", title, description, options, defaults)
    }

    /// One number, which takes `colour` unless it is 0.
    pub fn count(title: &str, description: &str, query: &str, colour: &str) -> Self {
        Self::stat(title, description, ("value", "value"))
            .with("thresholds", field::thresholds(field::PLAIN, &[(1.0, colour)]))
            .instant(query, "time_series")
    }

    /// The legend of each series, on the colour that the thresholds give its value.
    pub fn status(title: &str, description: &str, query: &str, legend: &str) -> Self {
        let mut panel =
            Self::stat(title, description, ("name", "background_solid")).instant(query, "time_series");
        panel.0["targets"][0]["legendFormat"] = legend.into();
        panel.0["options"]["text"] = json!({"valueSize": 16});
        panel
    }

    /// Its series are shades of blue unless they are given a colour, since a palette's green and red would seem to mean
    /// something.
    pub fn graph(title: &str, description: &str, unit: &str) -> Self {
        let options = json!({
            "legend": {"showLegend": true, "displayMode": "list", "placement": "bottom", "calcs": []},
            "tooltip": {"mode": "multi", "sort": "desc"},
        });
        let custom = json!({"drawStyle": "line", "lineWidth": 1, "fillOpacity": 10, "showPoints": "auto"});
        let defaults = json!({"unit": unit, "min": 0, "color": {"mode": "shades", "fixedColor": field::BUSY}, "custom": custom});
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
            "unit": COUNT, "mappings": words, "color": field::fixed(field::IDLE),
            "custom": {"fillOpacity": 80, "lineWidth": 0},
        });
        Self::new("state-timeline", title, description, options, defaults)
    }

    /// Sets one of the defaults for its fields.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0["fieldConfig"]["defaults"][key] = value.into();
        self
    }

    /// What it says in place of "No data".
    pub fn if_empty(self, text: &str) -> Self {
        self.with("noValue", text)
    }

    pub fn without_headings(mut self) -> Self {
        self.0["options"]["showHeader"] = false.into();
        self
    }

    /// Where a click on it leads.
    pub fn link(self, link: Value) -> Self {
        self.with("links", json!([link]))
    }

    /// Each item is a pattern for the first word of a legend, and its colour.
    pub fn coloured<'a>(self, colours: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        self.overriding(colours.into_iter().map(|(pattern, colour)| field::colour_by_word(pattern, colour)))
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
    pub fn plot(mut self, query: &str, legend: &str) -> Self {
        self.0["maxDataPoints"] = MAX_POINTS.into();
        self.target(json!({
            "expr": query, "format": "time_series", "instant": false, "range": true, "legendFormat": legend,
        }))
    }

    /// Fewer points than a graph usually has, each of which covers at least `shortest`.
    pub fn bars(mut self, most: u32, shortest: &str) -> Self {
        (self.0["maxDataPoints"], self.0["interval"]) = (most.into(), shortest.into());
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
