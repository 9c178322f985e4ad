//! stagewatch's own health, and that of the controllers it watches.

use crate::core::grafana::board::Board;
use crate::core::grafana::field::{self, BAD, BYTES, COUNT, GOOD, RATIO, SECONDS, WARNING};
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::Queries;
use crate::core::grafana::table::{Table, label, number, value};
use crate::core::grafana::{self, Context, Dashboard};
use crate::core::report::metrics;

pub const DASHBOARD: Dashboard = Dashboard {
    position: 90,
    name: grafana::HEALTH,
    platforms: &[],
    title: "Health",
    description: "Whether stagewatch can see: its replicas, its sources, and the controllers that it watches.",
    range: "6h",
    refresh: "1m",
    fill,
};

const UP_OR_DOWN: [(u8, &str, &str); 2] = [(0, "down", BAD), (1, "up", GOOD)];
const SOURCE_WORDS: [(u8, &str, &str); 3] = [(0, "down", BAD), (1, "partly down", WARNING), (2, "up", GOOD)];
const NONE_REPORTED: &str = "Nothing is reported";

fn fill(context: &Context, board: &mut Board) {
    let queries = &board.queries.clone();
    board.row(5, [(15, replicas(context, queries)), (9, replica_timeline(context, queries))]);
    board.row(10, [(13, sources(context, queries)), (11, source_timeline(context, queries))]);
    board.row(10, [(13, controllers(context, queries)), (11, controller_timeline(context, queries))]);
    board.row(7, resources(context, queries).map(|panel| (6, panel)));
}

fn for_each_replica(queries: &Queries, query: &str) -> String {
    format!("max by {} ({query})", queries.labels(&["instance"]))
}

fn replicas(context: &Context, queries: &Queries) -> Panel {
    let up = for_each_replica(queries, &queries.up());
    let rows = format!("{up} or on {} 0 * {}", queries.labels(&[]), queries.dark_sites());
    let running =
        format!("round(time() - {})", for_each_replica(queries, &queries.process("start_time_seconds")));
    let journal = field::words([("1", "written", GOOD), ("0", "failing", BAD)]);
    Table::new(
        context,
        "Replicas",
        "Whether Prometheus can scrape each replica, and whether its history is written.",
        rows,
    )
    .on(&["instance"])
    .join(&queries.series(metrics::BUILD_INFO, ""), &["version"])
    .number("running", &running)
    .number("journal", &for_each_replica(queries, &queries.series(metrics::JOURNAL_UP, "")))
    .columns([
        value("Status", COUNT).filled(UP_OR_DOWN).width(75),
        label("instance", "Instance").long_text(),
        label("version", "Version").width(80),
        number("running", "Running for", SECONDS).width(105),
        label("journal", "Journal").words(journal).width(80),
    ])
    .lowest_first()
}

fn replica_timeline(context: &Context, queries: &Queries) -> Panel {
    Panel::timeline("Replicas over time", "When each replica could be scraped.", field::words(UP_OR_DOWN))
        .if_empty(NONE_REPORTED)
        .plot(&for_each_replica(queries, &queries.up()), &context.legend("{{instance}}"))
}

/// A number of `SOURCE_WORDS` for each source.
fn source_status(queries: &Queries) -> String {
    let worst =
        format!("min by {} ({})", queries.labels(&["source"]), queries.series(metrics::SOURCE_UP, ""));
    format!("{worst} + {}", queries.merged(metrics::SOURCE_UP))
}

fn sources(context: &Context, queries: &Queries) -> Panel {
    let description = "While the source of a subject's objects is down, its verdict stands as it was. Partly down is down for some replicas.";
    Table::new(context, "Each source", description, source_status(queries))
        .if_empty(NONE_REPORTED)
        .on(&["source"])
        .number(
            "age",
            &format!("round(clamp_min(time() - {}, 0))", queries.merged(metrics::SOURCE_LAST_SUCCESS)),
        )
        .columns([
            value("Status", COUNT).filled(SOURCE_WORDS).width(105),
            label("source", "Source").long_text(),
            number("age", "Last read", SECONDS).width(100),
        ])
        .lowest_first()
}

fn source_timeline(context: &Context, queries: &Queries) -> Panel {
    Panel::timeline("Sources over time", "When each source could be read.", field::words(SOURCE_WORDS))
        .if_empty(NONE_REPORTED)
        .plot(&source_status(queries), &context.legend("{{source}}"))
}

fn controllers(context: &Context, queries: &Queries) -> Panel {
    let description = "Whether each installed controller has an available replica.";
    Table::new(context, "Each controller", description, queries.merged(metrics::CONTROLLER_UP))
        .if_empty(NONE_REPORTED)
        .columns([
            value("Status", COUNT).filled(UP_OR_DOWN).width(75),
            label("controller", "Controller").long_text(),
        ])
        .lowest_first()
}

fn controller_timeline(context: &Context, queries: &Queries) -> Panel {
    Panel::timeline(
        "Controllers over time",
        "When each controller had an available replica.",
        field::words(UP_OR_DOWN),
    )
    .if_empty(NONE_REPORTED)
    .plot(&queries.merged(metrics::CONTROLLER_UP), &context.legend("{{controller}}"))
}

fn resources(context: &Context, queries: &Queries) -> [Panel; 4] {
    let graph = |title, description, unit, query: String| {
        Panel::graph(title, description, unit)
            .with("color", serde_json::json!({"mode": "palette-classic"}))
            .if_empty(NONE_REPORTED)
            .plot(&for_each_replica(queries, &query), &context.legend("{{instance}}"))
    };
    let cpu = format!("rate({}[$__rate_interval])", queries.process("cpu_seconds_total"));
    let subjects =
        format!("count by {} ({})", queries.labels(&["instance"]), queries.series(metrics::SUBJECT_INFO, ""));
    [
        graph("Subjects", "The subjects that each replica knows. Replicas should agree.", COUNT, subjects)
            .with("decimals", 0),
        graph("Memory", "Each replica's resident memory.", BYTES, queries.process("resident_memory_bytes")),
        graph("CPU", "Each replica's share of one core.", RATIO, cpu),
        graph("Open files", "Each replica's open files and connections.", COUNT, queries.process("open_fds")),
    ]
}
