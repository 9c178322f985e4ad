//! Grafana's dashboards: the shared ones, and the files for these and the platforms' own.

pub mod fleet;
pub mod health;
pub mod history;
pub mod subject;

use crate::config::Config;
use crate::core::causes::Catalogue;
use crate::core::grafana::board::Board;
use crate::core::grafana::{Context, Dashboard, DashboardSettings};

const SHARED: &[Dashboard] = &[fleet::DASHBOARD, subject::DASHBOARD, history::DASHBOARD, health::DASHBOARD];

const SELECTOR: &str =
    "Every query carries alerts.selector, so that dashboards and alerts see the same series.";
const REPLICAS: &str = "Replicas report the same fleet, so queries merge them instead of choosing one.";
const WAIVERS: [(&str, &str); 4] = [
    ("template-job-rule", SELECTOR),
    ("target-job-rule", SELECTOR),
    ("template-instance-rule", REPLICAS),
    ("target-instance-rule", REPLICAS),
];

/// Each file's path and content.
pub fn files(config: &Config, catalogue: &Catalogue) -> Vec<(String, String)> {
    let alerts = &config.alerts;
    let settings = DashboardSettings {
        selector: alerts.selector.clone(),
        site_label: alerts.site_label.clone(),
        stagewatch_url: alerts.stagewatch_url.clone(),
        quota_warning_ratio: alerts.quota_warning_ratio,
        long_stuck_after: alerts.long_stuck_after,
    };
    let mut dashboards: Vec<_> = SHARED.iter().chain(catalogue.registry().dashboards()).collect();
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
