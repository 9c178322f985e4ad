//! The report's tables, before they have a format.

use crate::history::report::{Operations, Report, Times};

pub enum Cell {
    Text(String),
    Count(usize),
    /// `None` if it is not known.
    Seconds(Option<i64>),
    Hours(f64),
    Ratio(f64),
}

/// A column's heading for people, and its name in CSV.
pub type Column = (&'static str, &'static str);

pub struct Table {
    pub title: &'static str,
    /// Its name in CSV and JSON.
    pub name: &'static str,
    pub note: &'static str,
    pub rows: Vec<Vec<(Column, Cell)>>,
}

fn text(name: &'static str, value: &str) -> (Column, Cell) {
    ((name, name), Cell::Text(value.to_owned()))
}

fn count(name: &'static str, value: usize) -> (Column, Cell) {
    ((name, name), Cell::Count(value))
}

fn times(times: Times) -> [(Column, Cell); 3] {
    [
        count("timed", times.timed),
        (("median", "median_seconds"), Cell::Seconds(times.median_seconds)),
        (("p95", "p95_seconds"), Cell::Seconds(times.p95_seconds)),
    ]
}

fn operations(row: &Operations) -> Vec<(Column, Cell)> {
    let mut cells = vec![text("platform", &row.platform)];
    cells.extend(row.project.as_ref().map(|project| text("project", project)));
    cells.extend([
        text("operation", row.operation.as_str()),
        count("total", row.total),
        count("succeeded", row.succeeded),
        count("failed", row.failed),
        count("abandoned", row.abandoned),
        (("success", "success_rate"), Cell::Ratio(row.success_rate)),
    ]);
    if row.project.is_none() {
        cells.push((("tenant's fault", "tenant_faults"), Cell::Count(row.tenant_faults)));
    }
    cells.extend(times(row.times));
    cells
}

/// Those that have rows.
pub fn of(report: &Report) -> Vec<Table> {
    let stages = report.stages.iter().map(|row| {
        let budgets = [
            (("held up", "held_up"), Cell::Count(row.held_up)),
            (("budget", "budget_seconds"), Cell::Seconds(row.budget_seconds)),
            (("suggested", "suggested_budget_seconds"), Cell::Seconds(row.suggested_budget_seconds)),
        ];
        [text("platform", &row.platform), text("stage", &row.stage)]
            .into_iter()
            .chain(times(row.times))
            .chain(budgets)
            .collect()
    });
    let causes = report.causes.iter().map(|row| {
        let lost = (("hours lost", "hours_lost"), Cell::Hours(row.seconds_lost as f64 / 3600.0));
        [text("cause", &row.cause), count("incidents", row.incidents), lost]
            .into_iter()
            .chain(times(row.times))
            .collect()
    });
    let incidents = report.incidents.iter().map(|row| {
        let counts = [
            ("total", row.total),
            ("open", row.open),
            ("recovered", row.recovered),
            ("deleted", row.deleted),
            ("other", row.other),
        ];
        let counts = counts.map(|(name, value)| count(name, value));
        [text("platform", &row.platform)].into_iter().chain(counts).chain(times(row.times)).collect()
    });
    let tables = [
        Table {
            title: "Operations",
            name: "operations",
            note: "The median and the p95 are of those that succeeded and were timed. For a create, that is the time to ready.",
            rows: report.operations.iter().map(operations).collect(),
        },
        Table {
            title: "Incidents and time to repair",
            name: "incidents",
            note: "The median and the p95 are of those that recovered. Others were paused, ignored or no longer watched.",
            rows: incidents.collect(),
        },
        Table {
            title: "Causes, the most costly first",
            name: "causes",
            note: "Hours are summed over subjects. The median and the p95 are times to repair.",
            rows: causes.collect(),
        },
        Table {
            title: "Stages, the slowest first",
            name: "stages",
            note: "Runs that an error held up are not timed. From 20 timed runs, a budget of 1.5 times the p95 is suggested.",
            rows: stages.collect(),
        },
        Table {
            title: "Operations by project",
            name: "projects",
            note: "Where the project is not known, the namespace stands for it.",
            rows: report.projects.iter().map(operations).collect(),
        },
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}
