//! The report as text, Markdown and CSV.

use anstyle::Style;
use anyhow::Result;
use textwrap::core::display_width;

use super::tables::{self, Cell, Table};
use crate::history::report::Report;
use crate::output::short_duration;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// Every table's columns, so that the CSV has one header.
const CSV_COLUMNS: [&str; 25] = [
    "table",
    "platform",
    "project",
    "operation",
    "stage",
    "cause",
    "total",
    "succeeded",
    "failed",
    "abandoned",
    "success_rate",
    "tenant_faults",
    "incidents",
    "hours_lost",
    "open",
    "recovered",
    "deleted",
    "other",
    "timed",
    "median_seconds",
    "p95_seconds",
    "held_up",
    "budget_seconds",
    "suggested_budget_seconds",
    "since",
];

fn period(report: &Report) -> String {
    let [since, now] = [report.since, report.now].map(|time| time.strftime("%Y-%m-%d %H:%M"));
    let mut text = format!("From {since} to {now} UTC.");
    if let Some(begins) = report.history_begins.filter(|begins| *begins > report.since) {
        text += &format!(" The history begins only at {}.", begins.strftime("%Y-%m-%d %H:%M"));
    }
    text
}

fn for_people(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) if text.is_empty() => "-".to_owned(),
        Cell::Text(text) => text.clone(),
        Cell::Count(count) => count.to_string(),
        Cell::Seconds(seconds) => seconds.map_or("-".to_owned(), short_duration),
        Cell::Hours(hours) => format!("{hours:.1}"),
        // Rounded down, so that 100% means that none went wrong.
        Cell::Ratio(ratio) => format!("{:.1}%", (ratio * 1000.0 + 1e-9).floor() / 10.0),
    }
}

/// The heading and the rows, with each column's cells padded to one width: text to the left, and numbers to the right.
fn aligned(table: &Table, escape: fn(String) -> String) -> Vec<Vec<String>> {
    let first = &table.rows[0];
    let heading = first.iter().map(|((heading, _), _)| (*heading).to_owned()).collect();
    let body = table.rows.iter().map(|row| row.iter().map(|(_, cell)| escape(for_people(cell))).collect());
    let mut rows: Vec<Vec<String>> = [heading].into_iter().chain(body).collect();
    for (column, (_, kind)) in first.iter().enumerate() {
        let width = rows.iter().map(|row| display_width(&row[column])).max().unwrap_or(0);
        for row in &mut rows {
            let padding = " ".repeat(width - display_width(&row[column]));
            let place = if matches!(kind, Cell::Text(_)) { row[column].len() } else { 0 };
            row[column].insert_str(place, &padding);
        }
    }
    rows
}

pub fn text(report: &Report) -> String {
    let mut out = period(report) + "\n";
    for table in tables::of(report) {
        let rows = aligned(&table, |text| text);
        out += &format!("\n{BOLD}{}{BOLD:#}\n{DIM}{}{DIM:#}\n", table.title, table.note);
        out += &format!("  {}\n", rows[0].join("  ").to_uppercase());
        out.extend(rows[1..].iter().map(|row| format!("  {}\n", row.join("  "))));
    }
    out
}

/// Tenants choose the names of projects, which must not become markup. An underscore inside a word is none.
fn escape_markdown(text: String) -> String {
    let mut escaped = String::new();
    for char in text.chars() {
        let is_inside_word = escaped.ends_with(char::is_alphanumeric);
        if r"\`*[]<>|&~!#@".contains(char) || (char == '_' && !is_inside_word) {
            escaped.push('\\');
        }
        escaped.push(char);
    }
    escaped
}

pub fn markdown(report: &Report) -> String {
    let mut out = format!("# Provisioning report\n\n{}\n", period(report));
    for table in tables::of(report) {
        let mut rows = aligned(&table, escape_markdown);
        let rule = |(heading, (_, kind)): (&String, &(_, Cell))| {
            "-".repeat(heading.len() - 1) + if matches!(kind, Cell::Text(_)) { "-" } else { ":" }
        };
        rows.insert(1, rows[0].iter().zip(&table.rows[0]).map(rule).collect());
        out += &format!("\n## {}\n\n{}\n\n", table.title, table.note);
        out.extend(rows.iter().map(|row| format!("| {} |\n", row.join(" | "))));
    }
    out
}

fn for_spreadsheet(cell: &Cell) -> String {
    match cell {
        // A spreadsheet would run it as a formula.
        Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
        Cell::Text(text) => text.clone(),
        Cell::Count(count) => count.to_string(),
        Cell::Seconds(seconds) => seconds.map(|seconds| seconds.to_string()).unwrap_or_default(),
        Cell::Hours(hours) => format!("{hours:.2}"),
        Cell::Ratio(ratio) => format!("{ratio:.4}"),
    }
}

pub fn csv(report: &Report) -> Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(CSV_COLUMNS)?;
    let since = format!("{:.0}", report.since.max(report.history_begins.unwrap_or(report.since)));
    for table in tables::of(report) {
        for row in &table.rows {
            writer.write_record(CSV_COLUMNS.map(|name| {
                match row.iter().find(|((_, column), _)| *column == name) {
                    Some((_, cell)) => for_spreadsheet(cell),
                    None if name == "table" => table.name.to_owned(),
                    None if name == "since" => since.clone(),
                    None => String::new(),
                }
            }))?;
        }
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
