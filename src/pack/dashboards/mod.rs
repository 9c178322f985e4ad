//! Grafana's dashboards: the shared ones, and the files for these and the platforms' own.

pub mod fleet;
pub mod health;
pub mod history;
pub mod subject;

use super::settings::{self, Settings};
use crate::core::causes::Catalogue;
use crate::core::grafana::board::Board;
use crate::core::grafana::{Context, Dashboard, DashboardSettings};

const SHARED: &[Dashboard] = &[fleet::DASHBOARD, subject::DASHBOARD, history::DASHBOARD, health::DASHBOARD];

const SELECTOR: &str =
    "Every query carries alerts.selector, so that dashboards and alerts see the same series.";
const REPLICAS: &str = "Replicas report the same fleet, so queries merge them instead of choosing one.";
const WAIVERS: [(&str, &str); 5] = [
    (
        "template-on-time-change-reload-rule",
        "A reload would put another subject in place of one without samples.",
    ),
    ("template-job-rule", SELECTOR),
    ("target-job-rule", SELECTOR),
    ("template-instance-rule", REPLICAS),
    ("target-instance-rule", REPLICAS),
];

pub fn all(catalogue: &Catalogue) -> impl Iterator<Item = &'static Dashboard> {
    SHARED.iter().chain(catalogue.registry().dashboards())
}

/// Each file's path and content.
pub fn files(pack: Settings, catalogue: &Catalogue) -> Vec<(String, String)> {
    let settings = DashboardSettings {
        selector: pack.selector(),
        site_label: pack.site_label(),
        stagewatch_url: pack.status_link_in_panel(),
        quota_warning: pack.quota_warning(),
        quota_warning_ratio: pack.quota_warning_ratio(),
        quota_warning_percent: pack.quota_warning_percent(),
        long_stuck_after: pack.duration(&[settings::LONG_STUCK_AFTER]),
        long_stuck_seconds: pack.seconds(&[settings::LONG_STUCK_AFTER]),
    };
    let mut dashboards: Vec<_> =
        all(catalogue).filter(|dashboard| pack.is_for_any(dashboard.platforms)).collect();
    dashboards.sort_by_key(|dashboard| dashboard.position);
    let context = Context { settings, catalogue, dashboards };
    let file = |dashboard: &Dashboard| {
        let mut board = Board::new(&context);
        (dashboard.fill)(&context, &mut board);
        let json = board.finish(&context, dashboard);
        (format!("dashboards/stagewatch-{}.json", dashboard.name), format!("{json:#}\n"))
    };
    let waivers = WAIVERS.map(|(rule, reason)| format!("  {rule}:\n    reason: {reason}\n")).concat();
    let lint = ("dashboards/.lint".to_owned(), format!("# {}\nexclusions:\n{waivers}", super::NOTICE));
    context.dashboards.iter().copied().map(file).chain([lint]).collect()
}
