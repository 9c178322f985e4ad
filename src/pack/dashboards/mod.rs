//! Grafana's dashboards: a file for each, beside the builders that they share.

mod board;
mod caas;
mod field;
mod fleet;
mod health;
mod history;
mod links;
mod metal;
mod panel;
mod query;
mod quota;
mod subject;
mod sunbeam;
mod table;

use board::Board;

use crate::causes::Catalogue;
use crate::config::{Alerts, Config};

const ALL: &[Dashboard] = &[
    fleet::DASHBOARD,
    subject::DASHBOARD,
    quota::DASHBOARD,
    metal::DASHBOARD,
    sunbeam::DASHBOARD,
    history::DASHBOARD,
    health::DASHBOARD,
];

const SELECTOR: &str =
    "Every query carries alerts.selector, so that dashboards and alerts see the same series.";
const REPLICAS: &str = "Replicas report the same fleet, so queries merge them instead of choosing one.";
const WAIVERS: [(&str, &str); 4] = [
    ("template-job-rule", SELECTOR),
    ("target-job-rule", SELECTOR),
    ("template-instance-rule", REPLICAS),
    ("target-instance-rule", REPLICAS),
];

struct Dashboard {
    /// Follows `stagewatch-` in the uid.
    name: &'static str,
    title: &'static str,
    description: &'static str,
    /// How far back it looks when opened.
    range: &'static str,
    /// Empty for never.
    refresh: &'static str,
    fill: fn(&Context, &mut Board),
}

struct Context<'a> {
    settings: &'a Alerts,
    catalogue: &'a Catalogue,
}

impl Context<'_> {
    fn site_label(&self) -> Option<&str> {
        Some(self.settings.site_label.as_str()).filter(|label| !label.is_empty())
    }
}

/// Each file's path and content.
pub fn files(config: &Config, catalogue: &Catalogue) -> Vec<(String, String)> {
    let context = Context { settings: &config.alerts, catalogue };
    let file = |dashboard: &Dashboard| {
        let mut board = Board::new(&context);
        (dashboard.fill)(&context, &mut board);
        let json = board.finish(&context, dashboard);
        (format!("dashboards/stagewatch-{}.json", dashboard.name), format!("{json:#}\n"))
    };
    let waivers = WAIVERS.map(|(rule, reason)| format!("  {rule}:\n    reason: {reason}\n")).concat();
    let lint = ("dashboards/.lint".to_owned(), format!("# {}\nexclusions:\n{waivers}", super::NOTICE));
    ALL.iter().map(file).chain([lint]).collect()
}
