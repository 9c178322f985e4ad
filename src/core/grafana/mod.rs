//! Builders for Grafana's dashboards, which the platforms' own and the shared ones are made with.

pub mod board;
pub mod field;
pub mod labels;
pub mod links;
pub mod panel;
pub mod query;
mod sight;
pub mod table;

use serde_json::Value;

use super::causes::Catalogue;
use board::Board;

/// The names of the dashboards that others link to or add rows to.
pub const FLEET: &str = "fleet";
pub const SUBJECT: &str = "subject";
pub const QUOTA: &str = "quota";
pub const HISTORY: &str = "history";
pub const HEALTH: &str = "health";
/// In place of a dashboard's name: what a platform adds with [`Board::part`] and [`Board::plot_part`].
pub const PARTS: &str = "parts";

pub struct Dashboard {
    /// Its place among the links to all dashboards.
    pub position: u16,
    /// Follows `stagewatch-` in the uid.
    pub name: &'static str,
    /// The platforms that it is about. Empty for all.
    pub platforms: &'static [&'static str],
    pub title: &'static str,
    pub description: &'static str,
    /// How far back it looks when opened.
    pub range: &'static str,
    /// Empty for never.
    pub refresh: &'static str,
    pub fill: fn(&Context, &mut Board),
}

/// Rows that a platform adds to a shared dashboard.
pub struct Rows {
    pub dashboard: &'static str,
    pub add: fn(&Context, &mut Board),
}

/// What dashboards need of the `alerts` section, as it is written into them.
pub struct DashboardSettings {
    pub selector: String,
    pub site_label: String,
    pub stagewatch_url: String,
    /// As a threshold takes it.
    pub quota_warning: Value,
    pub quota_warning_ratio: String,
    pub quota_warning_percent: String,
    pub long_stuck_after: String,
    pub long_stuck_seconds: String,
}

pub struct Context<'a> {
    pub settings: DashboardSettings,
    pub catalogue: &'a Catalogue,
    /// All that are generated, in order.
    pub dashboards: Vec<&'static Dashboard>,
}

impl Context<'_> {
    pub fn site_label(&self) -> Option<&str> {
        Some(self.settings.site_label.as_str()).filter(|label| !label.is_empty())
    }

    /// A legend that ends with the site.
    pub fn legend(&self, legend: &str) -> String {
        self.site_label().map_or(legend.to_owned(), |site| format!("{legend} {{{{{site}}}}}"))
    }

    pub fn add_platform_rows(&self, dashboard: &str, board: &mut Board) {
        for rows in self.catalogue.registry().dashboard_rows().filter(|rows| rows.dashboard == dashboard) {
            (rows.add)(self, board);
        }
    }
}
