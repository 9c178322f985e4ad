//! stagewatch's own log, on standard error.

use std::io::IsTerminal;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::config::{Log, LogFormat, LogLevel};

/// Libraries stay silent at every level: they log requests, and with them credentials.
fn only_ours(level: Level) -> Targets {
    Targets::new().with_target("stagewatch", level)
}

pub fn for_server(log: &Log) {
    let level = match log.level {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
        LogLevel::Debug => Level::DEBUG,
    };
    let layer = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_target(false)
        .log_internal_errors(false);
    let layer = match log.format {
        LogFormat::Json => layer.json().flatten_event(true).boxed(),
        LogFormat::Text => layer.with_ansi(std::io::stderr().is_terminal()).boxed(),
    };
    tracing_subscriber::registry().with(layer).with(only_ours(level)).init();
}

/// Logs only the sources' own warnings, such as of skipped objects. The engine's are left out, because `explain`
/// reports the sources' health itself, once it knows what mattered.
pub fn for_explain() {
    let layer = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(false).without_time();
    let filter = Targets::new()
        .with_target("stagewatch::clients", Level::WARN)
        .with_target("stagewatch::platforms", Level::WARN);
    tracing_subscriber::registry()
        .with(layer.with_target(false).log_internal_errors(false))
        .with(filter)
        .init();
}
