//! A CaaS cluster's phase and newest Job, among the parts on the dashboard of one subject.

use super::metrics;
use crate::core::grafana::board::{Board, Part};
use crate::core::grafana::{Context, PARTS, Rows};

pub const ROWS: Rows = Rows { dashboard: PARTS, add };

fn add(_: &Context, board: &mut Board) {
    let queries = &board.queries.clone();
    let phases = [
        (r#"phase="Failed""#, Part::Bad),
        (r#"phase="Ready""#, Part::Good),
        (r#"phase!~"Failed|Ready""#, Part::Busy),
    ];
    for (matcher, stands) in phases {
        board.part(
            &queries.series(metrics::PHASE, matcher),
            stands,
            ("Cluster of the type $1", &["cluster_type"]),
            ("$1", &["phase"]),
        );
    }
    let attempts = queries.for_each_subject(metrics::JOB_ATTEMPTS, &["action"]);
    board.part(
        &queries.as_label(&attempts, "tries", &["action"]),
        Part::Plain,
        ("The $1 Job", &["action"]),
        ("Tries so far: $1", &["tries"]),
    );
    let minutes = format!(
        "floor(clamp_min({} - time(), 0) / 60)",
        queries.for_each_subject(metrics::JOB_DEADLINE, &[])
    );
    board.part(
        &queries.as_label(&minutes, "minutes", &[]),
        Part::Busy,
        ("The Job's deadline", &[]),
        ("In $1 min", &["minutes"]),
    );
    board.plot_part(attempts, "tries to {{action}}");
}
