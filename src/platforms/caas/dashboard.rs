//! Azimuth CaaS: the Jobs of the clusters that are not ready.

use super::metrics;
use crate::core::grafana::field::{COUNT, SECONDS};
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::Queries;
use crate::core::grafana::table::{self, Table, label, value};
use crate::core::grafana::{Context, FLEET, Rows};
use crate::core::report::State;

pub const ROWS: Rows =
    Rows { dashboard: FLEET, add: |context, board| board.row(8, [(24, jobs(context, &board.queries))]) };

fn jobs(context: &Context, queries: &Queries) -> Panel {
    let attempts = queries.for_each_subject(metrics::JOB_ATTEMPTS, &["action"]);
    let not_ready =
        format!("({attempts} unless on {} {})", queries.subject(&[]), queries.in_state([State::Ready]));
    let if_not_ready = |query: String| format!("{query} and on {} {not_ready}", queries.subject(&[]));
    let description = "The newest Job of each Azimuth CaaS cluster that is not ready. At its deadline Kubernetes \
        deletes its pod. Empty where CaaS is not installed.";
    Table::new(context, "CaaS Jobs", description)
        .query(table::with_status_page(&not_ready))
        .query(if_not_ready(queries.for_each_subject(metrics::PHASE, &["phase", "cluster_type"])))
        .query(if_not_ready(format!("{} - time()", queries.for_each_subject(metrics::JOB_DEADLINE, &[]))))
        .columns(table::subject(context))
        .columns([
            label("cluster_type", "Type"),
            label("phase", "Phase").width(110),
            label("action", "Action").width(90),
            value(0, "Attempts", COUNT).width(90),
            value(2, "To the deadline", SECONDS).width(130),
            table::status_page(context),
        ])
        .highest_first()
}
