//! The success rate and the time to ready, and the alert for a site's objective. These recording rules are stable.
//!
//! Each replica counts every operation. Summed over replicas, that cancels out of a ratio and of a quantile.

use super::queries::Queries;
use super::{Alert, Section};
use crate::core::alerts::names;
use crate::core::causes::Severity;
use crate::core::report::metrics;
use crate::pack::settings::{Link, WAIT_QUOTA};

pub fn section(queries: &Queries) -> Section {
    let by_operation = queries.by(&["platform", "operation"]);
    let count = |matchers| {
        format!("sum by ({by_operation}) (increase({}[7d]))", queries.raw(metrics::OPERATIONS, matchers))
    };
    let buckets =
        queries.raw(metrics::OPERATION_DURATION, r#"operation="create""#).replacen('{', "_bucket{", 1);
    let by_bucket = queries.by(&["platform", "le"]);
    let quantile =
        |share| format!("histogram_quantile({share}, sum by ({by_bucket}) (increase({buckets}[7d]))) >= 0");
    let records = [
        (
            "stagewatch:operation_success:ratio_7d",
            format!("{} / ({} > 0)", count(r#"outcome="succeeded""#), count("")),
        ),
        ("stagewatch:time_to_ready_seconds:p50_7d", quantile(0.5)),
        ("stagewatch:time_to_ready_seconds:p95_7d", quantile(0.95)),
    ];
    let records = records.map(|(name, expr)| (name.to_owned(), expr)).into();
    Section { name: "stagewatch-objectives".to_owned(), records, alerts: vec![missed(queries)] }
}

/// A replica that has just started has seen few creates, so any that has seen the objective missed counts.
fn missed(queries: &Queries) -> Alert {
    let by_platform = queries.by(&["platform"]);
    let expr = format!(
        "max by ({by_platform}) (last_over_time({}[15m]))\nand max by ({by_platform}) (last_over_time({}[15m])) == 1",
        queries.raw(metrics::OBJECTIVE_CREATES, r#"result="missed""#),
        queries.raw(metrics::OBJECTIVE_MISSED, ""),
    );
    let alert = Alert::worded(
        names::OBJECTIVE_MISSED,
        "Too many {{ $labels.platform }} creates are late or fail",
        "{{ $value }} creates in the objective's window were not ready in time, which is more than chance explains.",
        &[(
            "See which causes and stages took the time",
            &format!("stagewatch report --since 7d --server {}", queries.settings.link(Link::Status)),
        )],
    );
    let labels = [("cause", "objective_missed"), ("scope", "objective/{{ $labels.platform }}")];
    Alert { dashboard: "stagewatch-history".to_owned(), page: "history".to_owned(), ..alert }
        .firing(expr, WAIT_QUOTA)
        .labelled(queries.settings, Severity::Warning, &labels)
}
