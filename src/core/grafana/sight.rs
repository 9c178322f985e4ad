//! The row at the top of every dashboard, which says whether the rest can be believed.

use super::field::{self, BAD, GOOD, WARNING, as_fill};
use super::labels::{extract, set};
use super::panel::Panel;
use super::query::Queries;
use super::{Context, HEALTH, links};
use crate::core::report::metrics;

/// A tile has room for no more names.
const MAX_NAMED: usize = 3;

/// Each tile is red with the names of what is down, amber while that cannot be known, and otherwise green.
pub fn tiles(context: &Context, queries: &Queries) -> [Panel; 3] {
    let dark = queries.dark_sites();
    let down = |metric, label| {
        let by = queries.labels(&[label]);
        let down = format!("max by {by} ({}) == 0", queries.series(metric, ""));
        extract(&down, "text", "Down: $1", label, "(.+)")
    };
    let controllers = queries.merged(metrics::CONTROLLER_UP);
    let unread = format!(
        r#"max by {} ({}) == 0"#,
        queries.labels(&[]),
        queries.series(metrics::SOURCE_UP, r#"source="controllers""#)
    );
    let said =
        |query: &str, level: u8, text: &str| set(&format!("count({query}) * 0 + {level}"), "text", text);
    let tile = |title, description, bad: String, otherwise: &[String]| {
        let several = format!("count({bad}) > {MAX_NAMED}");
        let counted = extract(
            &format!(r#"count_values("text", {several}) * 2"#),
            "text",
            "$1 are down",
            "text",
            "(.+)",
        );
        let named = format!("group by {} ({bad}) * 2", queries.labels(&["text"]));
        let query = [&[counted, named][..], otherwise].concat().join("\nor on () ");
        Panel::status(title, description, &query, &context.legend("{{text}}"))
            .with(
                "thresholds",
                field::thresholds(as_fill(GOOD), &[(1.0, as_fill(WARNING)), (2.0, as_fill(BAD))]),
            )
            .link(links::to(context, HEALTH, "Show what stagewatch can see", ""))
    };
    let not_known = said(&dark, 1, "Not known for a dark site");
    [
        tile(
            "Sites",
            "A site is dark if Prometheus has scraped its stagewatch in the last week, and cannot now. Every figure below then leaves that site out.",
            set(&dark, "text", "No answer from stagewatch"),
            &[said(&format!("{} == 1", queries.up()), 0, "All answer")],
        ),
        tile(
            "Sources",
            "What stagewatch reads. While a source is down, the verdicts that depend on it may be out of date.",
            down(metrics::SOURCE_UP, "source"),
            &[not_known.clone(), said(&queries.up(), 0, "All can be read")],
        ),
        tile(
            "Controllers",
            "The controllers that do the provisioning. One that is down makes and repairs nothing.",
            down(metrics::CONTROLLER_UP, "controller"),
            &[
                not_known,
                said(&unread, 1, "They cannot be read"),
                said(&controllers, 0, "All are up"),
                said(&queries.up(), 0, "None to watch"),
            ],
        ),
    ]
}
