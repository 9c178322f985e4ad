//! A cluster's machines, addons and certificates, among the parts on the dashboard of one subject.

use super::metrics;
use crate::core::grafana::board::{Board, Part};
use crate::core::grafana::{Context, PARTS, Rows};

pub const ROWS: Rows = Rows { dashboard: PARTS, add };

/// With fewer days left, certificates are shown as wrong.
const CERTIFICATE_DAYS: u32 = 30;

fn add(_: &Context, board: &mut Board) {
    let queries = &board.queries.clone();
    let (ready, desired) =
        (queries.merged(metrics::REPLICAS_READY), queries.merged(metrics::REPLICAS_DESIRED));
    for (comparison, stands) in [("<", Part::Busy), (">=", Part::Good)] {
        let counts = format!(
            "{} * ignoring (ready, desired) group_left (desired) {}",
            queries.as_label(&format!("{ready} {comparison} {desired}"), "ready", &["role"]),
            queries.as_label(&desired, "desired", &["role"]),
        );
        board.part(&counts, stands, ("Machines: $1", &["role"]), ("$1 of $2 ready", &["ready", "desired"]));
    }
    let phases = [
        (r#"phase="Failed""#, Part::Bad),
        (r#"phase="Deployed""#, Part::Good),
        (r#"phase!~"Failed|Deployed""#, Part::Busy),
    ];
    for (matcher, stands) in phases {
        let count =
            format!("max by {} ({})", queries.subject(&["phase"]), queries.series(metrics::ADDONS, matcher));
        board.part(
            &queries.as_label(&count, "count", &["phase"]),
            stands,
            ("Addons", &[]),
            ("$1 $2", &["count", "phase"]),
        );
    }
    let days = format!("floor(({} - time()) / 86400)", queries.merged(metrics::CERTIFICATE_EXPIRY));
    for (comparison, stands) in [("<", Part::Bad), (">=", Part::Good)] {
        let days = queries.as_label(&format!("{days} {comparison} {CERTIFICATE_DAYS}"), "days", &[]);
        board.part(&days, stands, ("Certificates", &[]), ("Days left: $1", &["days"]));
    }
    board.plot_part(desired, "asked {{role}}");
    board.plot_part(ready, "ready {{role}}");
}
