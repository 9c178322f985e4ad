//! How Grafana shows a value: units, words for numbers, and colours.

use serde_json::{Map, Value, json};

use crate::core::report::State;

pub const COUNT: &str = "none";
pub const SECONDS: &str = "s";
pub const RATIO: &str = "percentunit";
pub const BYTES: &str = "bytes";

pub const GOOD: &str = "green";
pub const BUSY: &str = "blue";
pub const WARNING: &str = "orange";
pub const BAD: &str = "red";
pub const IDLE: &str = "#8e8e8e";
pub const PLAIN: &str = "text";
const FAILED: &str = "#d9479f";

/// A darker form of a colour, for behind Grafana's white text.
pub fn as_fill(colour: &str) -> &str {
    match colour {
        GOOD => "#2b7038",
        BUSY => "#1f60c4",
        WARNING => "#b85500",
        BAD => "#c4162a",
        FAILED => "#a82a76",
        IDLE => "#666666",
        "purple" => "#7c2ea3",
        "yellow" => "#857000",
        other => other,
    }
}

pub fn colour(state: State) -> &'static str {
    match state {
        State::Degraded => BAD,
        State::Failed => FAILED,
        State::Stuck => WARNING,
        State::Unknown => IDLE,
        State::Progressing => BUSY,
        State::Deleting => "purple",
        State::Paused => "yellow",
        State::Ready => GOOD,
    }
}

/// Each item is a value, the words to show for it, and their colour.
pub fn words<'a, T: ToString>(items: impl IntoIterator<Item = (T, &'a str, &'a str)>) -> Value {
    let options: Map<_, _> = (items.into_iter().enumerate())
        .map(|(index, (value, text, colour))| {
            (value.to_string(), json!({"index": index, "text": text, "color": colour}))
        })
        .collect();
    json!([{"type": "value", "options": options}])
}

/// `base`, then each colour from its value upwards.
pub fn thresholds(base: &str, steps: &[(f64, &str)]) -> Value {
    thresholds_at(base, steps)
}

/// As [`thresholds`], where a value comes from the settings.
pub fn thresholds_at(base: &str, steps: &[(impl serde::Serialize, &str)]) -> Value {
    let steps = steps.iter().map(|(value, colour)| json!({"value": value, "color": colour}));
    let steps: Vec<_> = [json!({"value": null, "color": base})].into_iter().chain(steps).collect();
    json!({"mode": "absolute", "steps": steps})
}

pub fn fixed(colour: &str) -> Value {
    json!({"mode": "fixed", "fixedColor": colour})
}

/// Colours the series whose legend begins with a word that matches `pattern`.
pub fn colour_by_word(pattern: &str, colour: &str) -> Value {
    let properties = [json!({"id": "color", "value": fixed(colour)})];
    json!({"matcher": {"id": "byRegexp", "options": format!("/^({pattern})( .*)?$/")}, "properties": properties})
}

/// Settings for the one field, or series, that is shown as `name`.
pub fn by_name(name: &str, properties: &[(&str, Value)]) -> Value {
    let properties: Vec<_> = properties.iter().map(|(id, value)| json!({"id": id, "value": value})).collect();
    json!({"matcher": {"id": "byName", "options": name}, "properties": properties})
}
