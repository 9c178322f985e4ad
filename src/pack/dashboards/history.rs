//! How often provisioning works, how long it takes, and which causes cost the most.

use crate::core::grafana::board::{Board, Choice};
use crate::core::grafana::field::{self, BAD, BUSY, COUNT, GOOD, PLAIN, RATIO, SECONDS, WARNING};
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::Queries;
use crate::core::grafana::table::{Table, label, number, value};
use crate::core::grafana::{self, Context, Dashboard, links};
use crate::core::report::{Metric, metrics};

pub const DASHBOARD: Dashboard = Dashboard {
    position: 80,
    name: grafana::HISTORY,
    platforms: &[],
    title: "History",
    description: "How often provisioning works, how long it takes, and which causes cost the most. The namespace narrows only what is open, and the graph of causes.",
    range: "7d",
    refresh: "",
    fill,
};

const CREATES: &str = r#"operation="create""#;
const NONE_ENDED: &str = "None has ended in this period";

fn fill(context: &Context, board: &mut Board) {
    board.variable("Platform", metrics::OPERATIONS, "platform", Choice::Many);
    board.variable("Namespace", metrics::SUBJECT_INFO, "subject_namespace", Choice::Many);
    let queries = &board.queries.clone();
    let link = links::status(context, "List the incidents on the status page", "history");
    board.row(4, tiles(queries).map(|tile| (4, tile.link(link.clone()))));
    board.row(8, [(15, operations(context, queries)), (9, outcomes(context, queries))]);
    board.row(11, [(13, causes(context, queries)), (11, by_cause(context, queries))]);
    board.row(10, [(24, stages(context, queries))]);
}

/// Each replica counts every operation, which cancels out of a quantile.
fn quantile(queries: &Queries, share: f64, (metric, matchers): (Metric, &str), by: &str) -> String {
    let buckets = queries.histogram(metric, "_bucket", matchers);
    format!("(histogram_quantile({share}, sum by {by} (increase({buckets}[$__range]))) >= 0)")
}

fn success_rate(queries: &Queries, matchers: &str, by: &str) -> String {
    let rise = |matchers: &str| {
        format!("sum by {by} (increase({}[$__range]))", queries.series(metrics::OPERATIONS, matchers))
    };
    let succeeded = [r#"outcome="succeeded""#, matchers].join(", ");
    format!("{} / ({} > 0)", rise(succeeded.trim_end_matches(", ")), rise(matchers))
}

/// For each cause, the hours of the incidents that have ended, and those that the open ones have had in the period.
fn hours_lost(queries: &Queries) -> String {
    let ended = queries.counted(&queries.series(metrics::TIME_LOST, ""), &["cause"]);
    let open = format!(
        "sum by {} ({} * on {} group_left () clamp_min(time() - clamp_min({}, $__from / 1000), 0))",
        queries.labels(&["cause"]),
        queries.cause(metrics::CAUSE_INFO, &[]),
        queries.subject(&[]),
        queries.for_each_subject(metrics::CAUSE_SINCE, &[]),
    );
    format!("(({ended} + {open} or {ended} or {open}) / 3600)")
}

fn tiles(queries: &Queries) -> [Panel; 6] {
    let tile = |title, description, unit, query: String| {
        Panel::count(title, description, &query, PLAIN).with("unit", unit).if_empty("none")
    };
    let time_to_ready = |share| quantile(queries, share, (metrics::OPERATION_DURATION, CREATES), "(le)");
    let by_replica = |matchers| format!("sum({})", queries.series(metrics::OBJECTIVE_CREATES, matchers));
    [
        tile(
            "Creates",
            "The creates that have ended in the period, however they ended.",
            COUNT,
            format!("round(sum({}))", queries.counted(&queries.series(metrics::OPERATIONS, CREATES), &[])),
        ),
        tile(
            "Succeeded",
            "The share of them that became ready.",
            RATIO,
            success_rate(queries, CREATES, "()"),
        )
        .with("decimals", 1),
        tile(
            "Median to ready",
            "The time in which half of those became ready, estimated from buckets.",
            SECONDS,
            time_to_ready(0.5),
        )
        .with("decimals", 1),
        tile(
            "p95 to ready",
            "The time in which 95 in 100 became ready, estimated from buckets.",
            SECONDS,
            time_to_ready(0.95),
        )
        .with("decimals", 1),
        tile(
            "Hours lost",
            "The hours that subjects spent in incidents, summed over subjects.",
            COUNT,
            format!("sum({})", hours_lost(queries)),
        )
        .with("decimals", 1),
        tile(
            "Ready in time",
            "The share of creates that met the site's objective, in the objective's own window.",
            RATIO,
            format!("({} or vector(0)) / ({} > 0)", by_replica(r#"result="met""#), by_replica("")),
        )
        .with("decimals", 1)
        .if_empty("no objective"),
    ]
}

fn operations(context: &Context, queries: &Queries) -> Panel {
    const KEY: [&str; 2] = ["platform", "operation"];
    let (by, by_bucket) = (queries.labels(&KEY), queries.labels(&["platform", "operation", "le"]));
    let time = |share| quantile(queries, share, (metrics::OPERATION_DURATION, ""), &by_bucket);
    let rows = format!("round({}) > 0", queries.counted(&queries.series(metrics::OPERATIONS, ""), &KEY));
    Table::new(
        context,
        "Operations",
        "Those that have ended in the period. The times are of those that succeeded.",
        rows,
    )
    .if_empty(NONE_ENDED)
    .on(&KEY)
    .number("rate", &success_rate(queries, "", &by))
    .number("median", &time(0.5))
    .number("p95", &time(0.95))
    .columns([
        label("platform", "Platform").width(125),
        label("operation", "Operation").width(90),
        value("Ended", COUNT).width(70),
        number("rate", "Succeeded", RATIO).bar(field::thresholds(BAD, &[(0.8, WARNING), (0.95, GOOD)])),
        number("median", "Median", SECONDS).width(100),
        number("p95", "p95", SECONDS).width(100),
    ])
    .highest_first()
}

/// Replicas are scraped at different moments, so their mean counts once an operation that falls into two bars.
fn outcomes(context: &Context, queries: &Queries) -> Panel {
    let counters = queries.series(metrics::OPERATIONS, CREATES);
    let rise = format!(
        "avg by {} (clamp_min({counters} - {counters} offset $__interval, 0))",
        queries.labels(&["platform", "outcome"])
    );
    Panel::stack("Creates by outcome", "The creates that ended in the time of each bar.")
        .if_empty(NONE_ENDED)
        .plot(&format!("sum by {} ({rise})", queries.labels(&["outcome"])), &context.legend("{{outcome}}"))
        .bars(50, "1m")
        .coloured([("succeeded", GOOD), ("failed", BAD), ("abandoned", WARNING)])
}

fn causes(context: &Context, queries: &Queries) -> Panel {
    let description =
        "Hours are summed over subjects. An incident that has ended in the period counts whole.";
    let ended = format!("round({})", queries.counted(&queries.series(metrics::INCIDENTS, ""), &["cause"]));
    let open =
        format!("count by {} ({})", queries.labels(&["cause"]), queries.cause(metrics::CAUSE_INFO, &[]));
    Table::new(context, "Causes by hours lost", description, format!("{} > 0", hours_lost(queries)))
        .if_empty("No incident was reported in this period")
        .on(&["cause"])
        .number("ended", &ended)
        .number("open", &open)
        .with_runbook(label("cause", "Cause"))
        .columns([
            value("Hours lost", COUNT).decimals(1).width(100),
            number("ended", "Ended", COUNT).width(80),
            number("open", "Open now", COUNT).width(95),
        ])
        .highest_first()
}

fn by_cause(context: &Context, queries: &Queries) -> Panel {
    let description =
        "When each cause held subjects up, and how many. A short incident can fall between two points.";
    let by_cause =
        format!("count by {} ({})", queries.labels(&["cause"]), queries.cause(metrics::CAUSE_INFO, &[]));
    Panel::timeline("Causes over time", description, serde_json::json!([]))
        .if_empty("No incident was reported in this period")
        .with("color", field::fixed(WARNING))
        .plot(&by_cause, &context.legend("{{cause}}"))
}

fn stages(context: &Context, queries: &Queries) -> Panel {
    const KEY: [&str; 2] = ["platform", "stage"];
    let time = |share| {
        quantile(
            queries,
            share,
            (metrics::FINISHED_STAGE_DURATION, ""),
            &queries.labels(&["platform", "stage", "le"]),
        )
    };
    let budget = queries.merged(metrics::STAGE_BUDGET);
    let finished = queries.counted(&queries.histogram(metrics::FINISHED_STAGE_DURATION, "_count", ""), &KEY);
    let description = "The stages that were finished in the period, the closest to its budget first. Times are estimated from \
        buckets, and include runs that an error held up. `stagewatch report` suggests budgets.";
    Table::new(context, "Stages against their budgets", description, format!("{} / {budget}", time(0.95)))
        .if_empty(NONE_ENDED)
        .on(&KEY)
        .number("finished", &format!("round({finished})"))
        .number("median", &time(0.5))
        .number("p95", &time(0.95))
        .number("budget", &budget)
        .columns([
            label("platform", "Platform").width(130),
            label("stage", "Stage").width(170),
            number("finished", "Finished", COUNT).width(90),
            number("median", "Median", SECONDS).width(100),
            number("p95", "p95", SECONDS).width(100),
            number("budget", "Budget", SECONDS).width(90),
            value("p95 of budget", RATIO).bar(field::thresholds(BUSY, &[(0.8, WARNING), (1.0, BAD)])),
        ])
        .highest_first()
}
