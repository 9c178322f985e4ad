//! The quotas of a subject's project, on the dashboard of one subject.

use super::dashboard;
use crate::core::grafana::board::Board;
use crate::core::grafana::field::COUNT;
use crate::core::grafana::table::{Table, number};
use crate::core::grafana::{self, Context, Rows};
use crate::core::report::metric::QUOTA_LABELS;
use crate::core::report::metrics;

pub const ROWS: Rows = Rows { dashboard: grafana::SUBJECT, add };

fn add(context: &Context, board: &mut Board) {
    let queries = &board.queries;
    // Without the matcher, a subject with no project would match any quota that lacks the label too.
    let subject = queries.series(metrics::SUBJECT_INFO, r#"project_id!="""#);
    let rows = format!("{} and on {} {subject}", queries.quota_ratio(), queries.labels(&["project_id"]));
    let description = "The limited quotas of the subject's project, fullest first, and what the subject lacks of each to finish.";
    let shortfall = format!(
        "max by {} ({})",
        queries.labels(&QUOTA_LABELS),
        queries.series(metrics::QUOTA_SHORTFALL, "")
    );
    let table = Table::new(context, "Quotas of its project", description, rows)
        .if_empty("No OpenStack project is known for it");
    let table =
        dashboard::usage(context, dashboard::project(context, table), queries).number("lacks", &shortfall);
    board.row(8, [(24, table.columns([number("lacks", "It lacks", COUNT).width(85)]).highest_first())]);
}
