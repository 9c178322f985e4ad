//! The quotas of a subject's project, on the dashboard of one subject.

use super::dashboard;
use crate::core::grafana::board::Board;
use crate::core::grafana::field::COUNT;
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::Queries;
use crate::core::grafana::table::{Table, value};
use crate::core::grafana::{self, Context, Rows};
use crate::core::report::metrics;

pub const ROWS: Rows = Rows { dashboard: grafana::SUBJECT, add };

fn add(context: &Context, board: &mut Board) {
    board.row(9, [(15, quotas(context, &board.queries)), (9, shortfall(context, &board.queries))]);
}

fn quotas(context: &Context, queries: &Queries) -> Panel {
    // Without the matcher, a subject with no project would match any quota that lacks the label too.
    let subject = queries.series(metrics::SUBJECT_INFO, r#"project_id!="""#);
    let only = format!(" and on {} {subject}", queries.labels(&["project_id"]));
    let description =
        "The limited quotas of the subject's project, fullest first. Empty if its project is not known.";
    dashboard::usage(Table::new(context, "Quotas of its project", description), context, queries, &only)
}

fn shortfall(context: &Context, queries: &Queries) -> Panel {
    let description = "What the subject has yet to create, less what its project has left. Empty if it fits.";
    Table::new(context, "Short of quota", description)
        .query(queries.merged(metrics::QUOTA_SHORTFALL))
        .columns(dashboard::resource())
        .columns([value(0, "Short by", COUNT)])
        .highest_first()
}
