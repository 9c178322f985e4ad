//! A cluster's Machines and addons, on the dashboard of one subject.

use super::metrics;
use crate::core::grafana::field::COUNT;
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::Queries;
use crate::core::grafana::{self, Rows};

pub const ROWS: Rows = Rows {
    dashboard: grafana::SUBJECT,
    add: |_, board| board.row(7, [(12, machines(&board.queries)), (12, addons(&board.queries))]),
};

fn machines(queries: &Queries) -> Panel {
    Panel::graph("Machines", "The Machines that are asked for, and those that are ready.", COUNT)
        .with("decimals", 0)
        .plot(&queries.merged(metrics::REPLICAS_DESIRED), "{{role}} desired")
        .plot(&queries.merged(metrics::REPLICAS_READY), "{{role}} ready")
}

fn addons(queries: &Queries) -> Panel {
    Panel::stack("Addons", "The cluster's addons, by phase.")
        .plot(&queries.merged(metrics::ADDONS), "{{phase}}")
}
