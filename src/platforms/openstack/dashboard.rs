//! The dashboard of quota headroom: first what is running out in any project, and then the chosen project in full.

use serde_json::{Value, json};

use super::metrics;
use crate::core::grafana::board::{Board, Choice};
use crate::core::grafana::field::{self, BAD, COUNT, GOOD, RATIO, WARNING};
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::Queries;
use crate::core::grafana::table::{Column, Table, hidden, label, number, value};
use crate::core::grafana::{self, Context, Dashboard, labels, links};
use crate::core::report::metric::QUOTA_LABELS;

pub const DASHBOARD: Dashboard = Dashboard {
    position: 30,
    name: grafana::QUOTA,
    platforms: &[],
    title: "Quota",
    description: "OpenStack's quotas: what is running out in any project, then the chosen project's in full.",
    range: "24h",
    refresh: "5m",
    fill,
};

/// With every project chosen, only the fullest quotas are listed and drawn.
const MAX_LISTED: u32 = 50;
const MAX_DRAWN: u32 = 6;

fn fill(context: &Context, board: &mut Board) {
    let all = &board.queries.clone();
    board.variable("Project", metrics::QUOTA_LIMIT, "project_name", Choice::OneOrAll);
    board.variable("Project ID", metrics::QUOTA_LIMIT, "project_id", Choice::OneOrAll);
    let chosen = &board.queries.clone();
    board.row(9, [(9, projects(context, all)), (15, shortfalls(context, all))]);
    board.row(7, [(24, nearly_used(context, all))]);
    let description = format!(
        "The chosen project's quotas, or the {MAX_LISTED} fullest of all. Those that are unlimited, or zero, are left out."
    );
    let rows = format!("topk({MAX_LISTED}, {})", chosen.quota_ratio());
    let quotas = project(context, Table::new(context, "Quotas of the chosen project", &description, rows));
    board.row(10, [(24, usage(context, quotas.if_empty("No quota is reported"), chosen).highest_first())]);
    board.row(9, [(12, over_time(context, chosen)), (12, addresses(context, all))]);
}

/// The colours of a quota by how full it is.
fn fullness_colours(context: &Context) -> Value {
    field::thresholds_at(GOOD, &[(context.settings.quota_warning.clone(), WARNING), (1.0.into(), BAD)])
}

fn fullness<'a>(context: &Context, title: &'a str) -> Column<'a> {
    value(title, RATIO).bar(fullness_colours(context))
}

/// Adds a column with the project's name, or else its id, which chooses it.
pub fn project<'a>(context: &Context, table: Table<'a>) -> Table<'a> {
    table
        .then(|rows| {
            labels::extract(
                &labels::copy(rows, "project_id", "project"),
                "project",
                "$1",
                "project_name",
                "(.+)",
            )
        })
        .columns([
            label("project", "Project").link(links::project(context)).long_text(),
            hidden("project_id"),
        ])
}

/// Gives the label `quota`: the service and the resource, with the unit of one that is not a count.
fn named(query: &str) -> String {
    let name = labels::worded(query, "quota", "$1 $2", &["openstack_service", "resource"]);
    let with_ram = labels::extract(&name, "quota", "$1, in MiB", "quota", "(.* ram)");
    labels::extract(&with_ram, "quota", "$1, in GiB", "quota", "(.*gigabytes.*)")
}

/// Adds the columns of each row's quota: its name, use, limit and headroom, and the row's value as how full it is.
pub fn usage<'a>(context: &Context, table: Table<'a>, queries: &Queries) -> Table<'a> {
    table
        .on(&QUOTA_LABELS)
        .number("used", &queries.merged(metrics::QUOTA_USED))
        .number("limit", &queries.merged(metrics::QUOTA_LIMIT))
        .number("left", &queries.merged(metrics::QUOTA_HEADROOM))
        .then(|rows| labels::with_aside(&named(rows), "where", "cloud", "cloud_region"))
        .columns([
            label("where", "Cloud").long_text().width(140),
            label("quota", "Quota").long_text().width(205),
            number("used", "Used", COUNT).width(85),
            number("limit", "Limit", COUNT).width(85),
            number("left", "Left", COUNT).width(85),
            fullness(context, "Used or reserved").width(170),
        ])
}

fn projects(context: &Context, queries: &Queries) -> Panel {
    let rows =
        format!("max by {} ({})", queries.labels(&["project_id", "project_name"]), queries.quota_ratio());
    let table = Table::new(
        context,
        "All projects",
        "Each project's fullest quota. Click a project to choose it.",
        rows,
    );
    project(context, table.if_empty("No quota is reported"))
        .columns([fullness(context, "Fullest quota").width(170)])
        .highest_first()
}

fn shortfalls(context: &Context, queries: &Queries) -> Panel {
    let lacking = |metric, purpose| labels::set(&queries.merged(metric), "purpose", purpose);
    let rows = format!(
        "{} or {}",
        lacking(metrics::QUOTA_SHORTFALL, "to finish"),
        lacking(metrics::UPGRADE_SHORTFALL, "to upgrade")
    );
    let description = "What subjects in any project have yet to create, and what ready clusters need for the extra Machine of an \
        upgrade or repair, less the headroom.";
    Table::new(context, "Will not fit", description, named(&rows))
        .if_empty("No subject is known to lack room")
        .subject("Subject")
        .columns([
            label("quota", "Quota").long_text(),
            value("Lacks", COUNT).width(75),
            label("purpose", "For").width(100),
        ])
        .by_label("purpose")
}

fn nearly_used(context: &Context, queries: &Queries) -> Panel {
    let (ratio, percent) = (&context.settings.quota_warning_ratio, &context.settings.quota_warning_percent);
    let description = format!("Quotas in any project that are at least {percent}% used or reserved.");
    let table = Table::new(
        context,
        "Nearly used, or used up",
        &description,
        format!("{} >= {ratio}", queries.quota_ratio()),
    );
    usage(context, project(context, table.if_empty("No quota is known to be close to its limit")), queries)
        .highest_first()
}

fn over_time(context: &Context, queries: &Queries) -> Panel {
    let description = format!(
        "The {MAX_DRAWN} quotas of the chosen project that are fullest now, each in the colour of how full it is."
    );
    let ratio = queries.quota_ratio();
    let fullest_now = format!("topk({MAX_DRAWN}, {})", ratio.replace("})", "} @ end())"));
    Panel::graph("The fullest quotas over time", &description, RATIO)
        .if_empty("No quota is reported")
        .with("color", json!({"mode": "thresholds", "seriesBy": "last"}))
        .with("thresholds", fullness_colours(context))
        .with("custom", json!({"drawStyle": "line", "lineWidth": 2, "fillOpacity": 0, "showPoints": "never", "axisSoftMax": 1}))
        .plot(&format!("{ratio} and {fullest_now}"), &context.legend("{{project_name}} {{openstack_service}} {{resource}} {{cloud_region}}"))
}

fn addresses(context: &Context, queries: &Queries) -> Panel {
    let description = "The IPv4 addresses that floating IPs and routers draw on.";
    let (total, free) =
        (queries.merged(metrics::EXTERNAL_ADDRESSES), queries.merged(metrics::EXTERNAL_ADDRESSES_FREE));
    Table::new(context, "External networks", description, format!("1 - {free} / ({total} > 0)"))
        .if_empty("None is reported. Only an admin's account can read them")
        .on(&["cloud", "cloud_region", "network_id"])
        .number("free", &free)
        .number("total", &total)
        .then(|rows| labels::with_aside(rows, "network", "network_name", "cloud"))
        .columns([
            label("network", "Network").long_text(),
            number("free", "Free", COUNT).width(70),
            number("total", "Of", COUNT).width(70),
            fullness(context, "In use").width(140),
        ])
        .highest_first()
}
