//! The boxed tables that the `sunbeam` command prints.

use std::collections::BTreeMap;

const BARS: [char; 3] = ['│', '┃', '|'];

/// The cells of a row by their headings, in snake case. The order of the columns varies between releases.
pub type Row = BTreeMap<String, String>;

/// The rows of each table in the text whose first column has this heading.
pub fn rows(text: &str, first_heading: &str) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    // Empty outside such a table.
    let mut headings: Vec<String> = Vec::new();
    for line in text.lines().map(str::trim) {
        let Some(cells) = cells(line) else {
            let ends_table = line.starts_with(['└', '┏']) || line.contains(char::is_alphanumeric);
            if ends_table {
                headings.clear();
            }
            continue;
        };
        if cells[0] == first_heading {
            headings = cells.iter().map(|cell| cell.to_lowercase().replace(' ', "_")).collect();
            continue;
        }
        let is_rule = cells[0].starts_with('-');
        if is_rule || cells.len() != headings.len() {
            continue;
        }
        // A cell that is too wide goes on in a line whose first cell is empty.
        if !cells[0].is_empty() {
            rows.push(Row::new());
        }
        let Some(row) = rows.last_mut() else { continue };
        for (heading, cell) in headings.iter().zip(cells) {
            let content = row.entry(heading.clone()).or_default();
            *content = format!("{content} {cell}").trim().to_owned();
        }
    }
    rows
}

/// The cells of a line, of which there is at least one. `None` unless the line begins and ends with a bar.
fn cells(line: &str) -> Option<Vec<&str>> {
    let inside = line.strip_prefix(BARS)?.strip_suffix(BARS)?;
    Some(inside.split(BARS).map(str::trim).collect())
}
