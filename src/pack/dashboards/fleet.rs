//! The incidents, and then each subject: what is stuck, where, why and for how long.

use crate::core::grafana::board::{Board, Choice};
use crate::core::grafana::field::{self, BAD, BUSY, COUNT, PLAIN, RATIO, SECONDS, WARNING};
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::{Queries, alarming, level};
use crate::core::grafana::table::{self, Table, label, number, value};
use crate::core::grafana::{self, Context, Dashboard, labels, links};
use crate::core::report::{State, metrics};

pub const DASHBOARD: Dashboard = Dashboard {
    position: 10,
    name: grafana::FLEET,
    platforms: &[],
    title: "Fleet",
    description: "The incidents, and what is stuck, where, why and for how long, worst first.",
    range: "6h",
    refresh: "1m",
    fill,
};

fn fill(context: &Context, board: &mut Board) {
    board.variable("Platform", metrics::SUBJECT_INFO, "platform", Choice::Many);
    board.variable("Namespace", metrics::SUBJECT_INFO, "subject_namespace", Choice::Many);
    let queries = &board.queries.clone();
    board.row(9, [(24, incidents(context, queries))]);
    board.row(3, State::ALL.map(|state| (3, subjects_in(context, queries, state))));
    board.row(11, [(24, in_trouble(context, queries))]);
    board.row(8, [(9, by_state(context, queries)), (15, under_way(context, queries))]);
}

/// An empty table says that all is well, so whatever could hide an incident has a row too.
fn incidents(context: &Context, queries: &Queries) -> Panel {
    const INCIDENT: [&str; 3] = ["cause", "scope", "incident"];
    let alerts = |matchers| queries.series(metrics::ALERT, matchers);
    let (subject, incident) = (queries.subject(&[]), queries.labels(&INCIDENT));
    let of_alert = [&INCIDENT[..], &["owner", "impact"]].concat();
    let of_severity = |rank, matchers| with_rank(&alerts(matchers), &queries.subject(&of_alert), rank);
    let ranked = [
        (1, r#"severity="critical""#),
        (1, r#"incident_severity="critical""#),
        (2, r#"severity="warning""#),
        (3, ""),
    ];
    let ranked = ranked.map(|(rank, matchers)| of_severity(rank, matchers)).join(" or ");
    // Where replicas differ, the alert is the one that the rules take.
    let chosen = format!("topk by {subject} (1, max by {} ({}))", queries.subject(&of_alert), alerts(""));
    let first_of_incident = format!("bottomk by {incident} (1, ({ranked}) and ignoring (rank) {chosen})");

    let row_for = |query: String, rank: u8, words: &str, named: &[&str]| {
        let worded = if named.is_empty() {
            labels::set(&query, "summary", words)
        } else {
            labels::worded(&query, "summary", words, named)
        };
        labels::set(&with_rank(&worded, &queries.labels(&["summary"]), rank), "owner", "operator")
    };
    let down = |metric| format!("{} == 0", queries.merged(metric));
    let short = format!("{} unless on {subject} {}", queries.merged(metrics::QUOTA_SHORTFALL), alerts(""));
    let beside_alerts = [
        row_for(
            queries.dark_sites(),
            0,
            "No answer from stagewatch, so this site's incidents and subjects are missing here",
            &[],
        ),
        row_for(down(metrics::CONTROLLER_UP), 1, "The controller $1 is down", &["controller"]),
        row_for(
            down(metrics::SOURCE_UP),
            2,
            "stagewatch cannot read $1, and may miss incidents",
            &["source"],
        ),
        row_for(short, 2, "$1 will not fit in its quota for $2", &["subject", "resource"]),
    ];
    let severities = [(0, "dark", BAD), (1, "critical", BAD), (2, "warning", WARNING), (3, "info", BUSY)];
    let description = "One row for each fault, the most severe first, in the words of one of its subjects. At most 101 \
        subjects of a widespread incident are counted.";
    Table::new(context, "Incidents", description, first_of_incident)
        .if_empty("Nothing needs attention")
        .on(&INCIDENT)
        .number("subjects", &format!("count by {incident} ({chosen})"))
        .on_subject(queries)
        .join(&queries.series(metrics::ALERT_TEXT, ""), &["summary"])
        .then(|rows| format!("{rows}\nor {}", beside_alerts.join("\nor ")))
        .columns([
            value("Severity", COUNT).filled(severities).width(90),
            table::impact(),
            number("subjects", "Subjects", COUNT).width(85),
            label("summary", "What is wrong").long_text(),
            label("owner", "Who acts").width(90),
        ])
        .then(|rows| labels::extract(rows, "read", "read", "cause", ".+"))
        .with_runbook(label("read", "Runbook").width(85))
        .then(with_order)
        .by_label("order")
}

/// Gives the label `order`: the rank of the severity, that of the impact, and then the words, so that rows keep their places.
fn with_order(rows: &str) -> String {
    let by_impact = [("1", "outage"), ("2", "reduced"), ("3", "blocked|")];
    let ranked = by_impact.iter().fold(rows.to_owned(), |rows, (rank, impact)| {
        labels::extract(&rows, "order", rank, "impact", impact)
    });
    labels::worded(&ranked, "order", "$1 $2 $3", &["rank", "order", "summary"])
}

/// Gives each series a severity's rank, as its value and as the label `rank`.
fn with_rank(query: &str, by: &str, rank: u8) -> String {
    labels::set(&format!("group by {by} ({query}) * {rank}"), "rank", &rank.to_string())
}

fn subjects_in(context: &Context, queries: &Queries, state: State) -> Panel {
    let (title, description) = match state {
        State::Degraded => ("Degraded", "Subjects that were ready and have lost a part."),
        State::Failed => ("Failed", "Subjects whose platform has given up."),
        State::Stuck => {
            ("Stuck", "Subjects that are over a stage's budget, or have a fault that waiting will not cure.")
        }
        State::Unknown => ("Unknown", "Subjects with too little evidence to judge by."),
        State::Progressing => {
            ("Building", "Subjects that are progressing: in a stage, and within its budget.")
        }
        State::Deleting => ("Deleting", "Subjects that are being deleted, within the budget for that."),
        State::Paused => ("Paused", "Subjects that their controllers have been told to leave alone."),
        State::Ready => ("Ready", "Subjects whose stages are all done."),
    };
    let mut subjects = queries.in_state([state]);
    let worse = &State::ALL[..level(state) - 1];
    if !worse.is_empty() {
        subjects = format!("{subjects} unless {}", queries.in_state(worse.iter().copied()));
    }
    Panel::count(title, description, &queries.count(&subjects), field::colour(state)).link(links::status(
        context,
        "List them on the status page",
        &format!("?state={}", state.as_str()),
    ))
}

fn in_trouble(context: &Context, queries: &Queries) -> Panel {
    let (long, long_seconds) = (&context.settings.long_stuck_after, &context.settings.long_stuck_seconds);
    let stuck = queries.for_each_subject(metrics::STUCK, &[]);
    let or_zero = |query: String| format!("({query} or 0 * {})", queries.in_state(alarming()));
    // Each term outweighs those after it: long stuck, then without an alert, then the state, then the age.
    let rank = format!(
        "{} + on {} group_left () ({} - {})",
        queries.levels(alarming()),
        queries.subject(&[]),
        or_zero(format!("100 * ({stuck} > bool {long_seconds}) + {stuck} / 1e10")),
        or_zero(format!("10 * {}", queries.for_each_subject(metrics::CAUSE_INFO, &[]))),
    );
    let description = format!(
        "Degraded, failed, then stuck, and in each the newest first. Subjects without a cause are ignored, or do not \
         deserve an alert yet, and come after those. Last are those stuck for over {long}."
    );
    Table::new(context, "Subjects in trouble", &description, rank)
        .if_empty("No subject is known to be in trouble")
        .on_subject(queries)
        .join(&queries.series(metrics::STUCK, ""), &["stage"])
        .number("seconds", &stuck)
        .join(&queries.series(metrics::ALERT, ""), &["impact"])
        .join(&queries.cause(metrics::CAUSE_EVIDENCE, &["detail"]), &["cause", "detail"])
        .columns([table::state()])
        .subject("Subject")
        .columns([
            table::impact(),
            label("stage", "Stage").width(155),
            number("seconds", "For", SECONDS).width(100),
        ])
        .cause()
        .status_page()
        .lowest_first()
}

fn by_state(context: &Context, queries: &Queries) -> Panel {
    let states = alarming().chain([State::Progressing]);
    let by_state = format!("count by {} ({})", queries.labels(&["state"]), queries.levels(states.clone()));
    let description = "Subjects that are degraded, failed, stuck or progressing. A site that goes dark drops out of them, and counts once as dark.";
    Panel::stack("Subjects by state", description)
        .if_empty("None was in trouble or under way")
        .plot(&by_state, &context.legend("{{state}}"))
        .plot(
            &format!(
                "group by {} ({} == 0) unless group by {0} ({1} == 1)",
                queries.labels(&[]),
                queries.up()
            ),
            &context.legend("dark"),
        )
        .coloured(states.map(|state| (state.as_str(), field::colour(state))).chain([("dark", PLAIN)]))
}

fn under_way(context: &Context, queries: &Queries) -> Panel {
    let moving = format!(
        "({} unless {})",
        queries.in_state([State::Progressing, State::Deleting]),
        queries.in_state(alarming())
    );
    let started = queries.for_each_subject(metrics::STAGE_STARTED, &["stage"]);
    let rows = format!("clamp_min(time() - {started}, 0) and on {} {moving}", queries.subject(&[]));
    Table::new(
        context,
        "Subjects under way",
        "Those that are progressing or being deleted, the longest in its stage first.",
        rows,
    )
    .if_empty("No subject is known to be under way")
    .on_subject(queries)
    .number("done", &format!("{} and {moving}", queries.for_each_subject(metrics::SUBJECT_PROGRESS, &[])))
    .subject("Subject")
    .columns([
        label("stage", "Stage").width(155),
        value("For", SECONDS).width(100),
        number("done", "Stages done", RATIO).bar(field::thresholds(BUSY, &[])).width(130),
    ])
    .highest_first()
}
