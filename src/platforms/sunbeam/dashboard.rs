//! The dashboard of a Sunbeam deployment: what its tools would say, on one page.

use super::metrics;
use crate::core::grafana::board::{Board, Choice, Part};
use crate::core::grafana::field::{self, BAD, BUSY, COUNT, GOOD, IDLE, SECONDS, WARNING};
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::Queries;
use crate::core::grafana::table::{self, Table, label, number, value};
use crate::core::grafana::{Context, Dashboard, PARTS, Rows, labels};
use crate::core::report::{Metric, State};

pub const DASHBOARD: Dashboard = Dashboard {
    position: 50,
    name: "sunbeam",
    platforms: &["sunbeam"],
    title: "Sunbeam",
    description: "A Sunbeam deployment's units, nodes, services, Kubernetes, Ceph and plan locks.",
    range: "6h",
    refresh: "1m",
    fill,
};

/// A deployment's units, members and Ceph, on the dashboard of one subject.
pub const ROWS: Rows = Rows { dashboard: PARTS, add: add_parts };

const NONE_REPORTED: &str = "Nothing is reported";

fn add_parts(_: &Context, board: &mut Board) {
    let queries = &board.queries.clone();
    let good = format!(
        "min by {} ({})",
        queries.subject(&["model", "unit"]),
        queries.series(metrics::UNIT_GOOD, "")
    );
    for (operator, stands) in [("=~", Part::Busy), ("!~", Part::Bad)] {
        let in_status =
            queries.series(metrics::UNIT_WORKLOAD, &format!(r#"status{operator}"waiting|maintenance""#));
        let not_good = format!("{in_status} and on {} {good} == 0", queries.subject(&["model", "unit"]));
        board.part(&not_good, stands, ("Unit $1", &["unit"]), ("$1", &["status"]));
    }
    let [all_units, good_units] =
        ["count", "sum"].map(|total| format!("{total} by {} ({good})", queries.subject(&[])));
    board.part(
        &queries.as_label(&good_units, "count", &[]),
        Part::Good,
        ("Units", &[]),
        ("$1 are good", &["count"]),
    );
    for (metric, good_status, part) in [
        (metrics::MEMBER, "ONLINE", ("Member $1", &["node_name"][..])),
        (metrics::CEPH_HEALTH, "HEALTH_OK", ("Ceph", &[])),
    ] {
        for (operator, stands) in [("=", Part::Good), ("!=", Part::Bad)] {
            board.part(
                &queries.series(metric, &format!(r#"status{operator}"{good_status}""#)),
                stands,
                part,
                ("$1", &["status"]),
            );
        }
    }
    board.plot_part(all_units, "asked units");
    board.plot_part(good_units, "ready units");
}

fn fill(context: &Context, board: &mut Board) {
    board.variable("Deployment", metrics::MEMBER, "subject", Choice::Many);
    let queries = &board.queries.clone();
    let mut sunbeam_only = queries.clone();
    sunbeam_only.narrow("platform", r#"platform="sunbeam""#.to_owned());
    board.row(6, [(24, verdicts(context, &sunbeam_only))]);
    board.row(10, [(16, units(context, queries)), (8, units_over_time(context, queries))]);
    board.row(6, [(14, ceph(context, queries)), (10, osds(context, queries))]);
    board.row(7, [(10, members(context, queries)), (14, services(context, queries))]);
    board.row(7, [(12, features(context, queries)), (12, locks(context, queries))]);
}

/// One series for each that the exporters on several nodes have in common. A deployment has a name and no namespace.
fn across_nodes(queries: &Queries, metric: Metric) -> String {
    let by = queries.labels(&[&["subject"], metric.declaration().labels].concat());
    format!("max by {by} ({})", queries.series(metric, ""))
}

fn deployment_column() -> table::Column<'static> {
    label("subject", "Deployment").width(115)
}

fn verdicts(context: &Context, queries: &Queries) -> Panel {
    let description = "The state of each deployment, and its cause once that deserves an alert. Click its name for what to type.";
    Table::new(context, "Deployments", description, queries.levels(State::ALL))
        .if_empty("No Sunbeam deployment is reported")
        .on_subject(queries)
        .join(
            &queries.cause(metrics::CAUSE_EVIDENCE, &["detail", "message"]),
            &["cause", "detail", "message"],
        )
        .columns([table::state()])
        .subject("Deployment")
        .cause()
        .columns([label("message", "Error").long_text().width(480)])
        .status_page()
        .lowest_first()
}

fn units(context: &Context, queries: &Queries) -> Panel {
    const UNIT: [&str; 3] = ["subject", "model", "unit"];
    let status_as = |metric, name| labels::copy(&queries.series(metric, ""), "status", name);
    let good = format!("min by {} ({})", queries.labels(&UNIT), queries.series(metrics::UNIT_GOOD, ""));
    Table::new(
        context,
        "Units",
        "Juju's units, the worst first. One that is expected not to be active counts as good.",
        good,
    )
    .if_empty(NONE_REPORTED)
    .on(&UNIT)
    .join(&status_as(metrics::UNIT_WORKLOAD, "workload"), &["workload"])
    .join(&status_as(metrics::UNIT_AGENT, "agent"), &["agent"])
    .columns([
        deployment_column(),
        label("unit", "Unit").long_text(),
        value("Good", COUNT).filled([(0, "no", BAD), (1, "yes", GOOD)]).width(70),
        label("workload", "Workload").width(110),
        label("agent", "Agent").width(90),
    ])
    .lowest_first()
}

fn units_over_time(context: &Context, queries: &Queries) -> Panel {
    let counts = format!(
        "count by {} ({})",
        queries.labels(&["status"]),
        across_nodes(queries, metrics::UNIT_WORKLOAD)
    );
    Panel::stack("Units over time", "The units in each workload status.")
        .if_empty(NONE_REPORTED)
        .plot(&counts, &context.legend("{{status}}"))
        .coloured([
            ("active", GOOD),
            ("waiting|maintenance", BUSY),
            ("blocked", WARNING),
            ("error", BAD),
            ("unknown|terminated", IDLE),
        ])
}

fn ceph(context: &Context, queries: &Queries) -> Panel {
    let health = [("HEALTH_OK", GOOD), ("HEALTH_WARN", WARNING), ("HEALTH_ERR", BAD)]
        .map(|(word, colour)| (word, word, colour));
    let osds = |state| {
        format!(
            "max by {} ({})",
            queries.labels(&["subject"]),
            queries.series(metrics::CEPH_OSDS, &format!(r#"state="{state}""#))
        )
    };
    Table::new(
        context,
        "Ceph",
        "Ceph's health and its OSDs. An outage can be a mere HEALTH_WARN.",
        across_nodes(queries, metrics::CEPH_HEALTH),
    )
    .if_empty("No deployment with the storage role is reported")
    .on(&["subject"])
    .number("all", &osds("all"))
    .number("up", &osds("up"))
    .number("in", &osds("in"))
    .columns([
        deployment_column(),
        label("status", "Health").filled(health),
        number("all", "OSDs", COUNT).width(70),
        number("up", "Up", COUNT).width(70),
        number("in", "In", COUNT).width(70),
    ])
    .by_label("status")
}

fn osds(context: &Context, queries: &Queries) -> Panel {
    Panel::graph("Ceph's OSDs over time", "All of them should be up and in.", COUNT)
        .with("decimals", 0)
        .if_empty(NONE_REPORTED)
        .plot(&across_nodes(queries, metrics::CEPH_OSDS), &context.legend("{{state}} {{subject}}"))
        .coloured([("all", IDLE), ("up", GOOD), ("in", BUSY)])
}

fn members(context: &Context, queries: &Queries) -> Panel {
    let words = field::words([("ONLINE", "ONLINE", GOOD), ("UNREACHABLE", "UNREACHABLE", BAD)]);
    Table::new(
        context,
        "Members",
        "The nodes, as clusterd sees them.",
        across_nodes(queries, metrics::MEMBER),
    )
    .if_empty(NONE_REPORTED)
    .columns([label("node_name", "Node").long_text(), label("status", "Status").words(words).width(130)])
    .by_label("node_name")
}

fn services(context: &Context, queries: &Queries) -> Panel {
    let description = "The services of clusterd and the hypervisor, on each node that runs stagewatch.";
    Table::new(context, "Services", description, across_nodes(queries, metrics::SERVICE_FAULT))
        .if_empty(NONE_REPORTED)
        .columns([
            label("node_name", "Node").long_text().width(110),
            label("systemd_unit", "Unit").long_text(),
            label("state", "State").width(85),
            value("Fault", COUNT).words(field::words([(0, "no", GOOD), (1, "yes", BAD)])).width(70),
        ])
        .highest_first()
}

fn features(context: &Context, queries: &Queries) -> Panel {
    let words = field::words([
        ("enabled", "enabled", GOOD),
        ("disabled", "disabled", IDLE),
        ("failed", "failed", BAD),
    ]);
    Table::new(
        context,
        "Kubernetes features",
        "Sunbeam leaves ingress and gateway disabled.",
        across_nodes(queries, metrics::FEATURE),
    )
    .if_empty(NONE_REPORTED)
    .columns([
        deployment_column(),
        label("feature", "Feature"),
        label("status", "Status").words(words).width(100),
    ])
    .by_label("feature")
}

fn locks(context: &Context, queries: &Queries) -> Panel {
    let rows = format!("clamp_min(time() - {}, 0)", across_nodes(queries, metrics::PLAN_LOCKED_SINCE));
    Table::new(
        context,
        "Locked plans",
        "A lock is normal while a sunbeam command runs, for up to 20 minutes.",
        rows,
    )
    .if_empty(NONE_REPORTED)
    .columns([
        deployment_column(),
        label("plan", "Plan").long_text(),
        value("Locked for", SECONDS).width(100),
    ])
    .highest_first()
}
