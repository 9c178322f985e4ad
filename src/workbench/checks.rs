//! What must hold for any input.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::Timestamp;
use once_cell::sync::Lazy;
use regex::Regex;

use crate::clients::files::Loader;
use crate::config::Config;
use crate::core::causes::Catalogue;
use crate::core::engine::{Engine, Update};
use crate::core::report::Report;
use crate::core::settings::Mode;
use crate::core::text::pattern;
use crate::output::{json, metrics, terminal};

pub static CATALOGUE: Lazy<Arc<Catalogue>> = Lazy::new(|| {
    Arc::new(Catalogue::load(&crate::platforms::built_in().registry, &[]).expect("the built-in catalogue"))
});

static SAMPLE: Lazy<Regex> = Lazy::new(|| {
    let label = r#"[a-z_]+="(?:[^"\\\n]|\\[\\"n])+""#;
    pattern(&format!(r"^stagewatch_[a-z_]+(?:\{{{label}(?:,{label})*\}})? (?:\+Inf|-?[0-9.]+)$"))
});

pub fn engine() -> Engine {
    Engine::new(Config::default().settings(Mode::SavedFiles), CATALOGUE.clone())
}

/// Each file is a name and a text.
pub fn updates(files: &[(impl AsRef<str>, impl AsRef<str>)], now: Timestamp) -> Vec<Update> {
    let mut loader = Loader::new(crate::platforms::built_in().file_readers(), now);
    files.iter().for_each(|(name, text)| loader.add(name.as_ref(), text.as_ref()));
    loader.into_updates()
}

/// Returns the report in every form. Panics if the scrape is not valid, or the text could steer a terminal.
pub fn outputs(report: &Report, now: Timestamp) -> String {
    let (scrape, mut series) = (metrics::render(report, now), HashSet::new());
    for line in scrape.split_terminator('\n').filter(|line| !line.starts_with("# ")) {
        assert!(SAMPLE.is_match(line), "not a valid sample: {line}");
        assert!(series.insert(line.rsplit_once(' ').map(|split| split.0)), "a series is there twice: {line}");
    }
    let (text, json) = (terminal::render(report, now), json::render(report, now));
    let steers = |char: char| char == '\u{202e}' || char.is_control() && !"\n\x1b".contains(char);
    assert!(!text.contains(steers) && !text.contains("\x1b]"), "the terminal can be steered: {text:?}");
    assert!(json.starts_with('{'));
    [scrape.as_str(), &text, &json].concat()
}
