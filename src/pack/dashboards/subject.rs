//! One subject: its verdict, its error and what to type, and then its stages, parts and quotas.

use serde_json::Value;

use crate::core::grafana::board::{Board, Choice, Part};
use crate::core::grafana::field::{self, BAD, BUSY, COUNT, GOOD, IDLE, PLAIN, RATIO, SECONDS, WARNING};
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::{Queries, in_stage_order, level};
use crate::core::grafana::table::{self, Table, label, number, value};
use crate::core::grafana::{self, Context, Dashboard, labels};
use crate::core::report::{State, metrics};

pub const DASHBOARD: Dashboard = Dashboard {
    position: 20,
    name: grafana::SUBJECT,
    platforms: &[],
    title: "Subject",
    description: "One subject: what is wrong and what to type, its stages against their budgets, its parts and its quotas.",
    range: "3h",
    refresh: "1m",
    fill,
};

/// For every panel that has rows while the subject is reported.
const NOT_REPORTED: &str = "This subject is not reported now";
/// The most steps that are shown.
const MAX_STEPS: usize = 9;

fn fill(context: &Context, board: &mut Board) {
    board.variable("Platform", metrics::SUBJECT_INFO, "platform", Choice::One);
    board.variable("Namespace", metrics::SUBJECT_INFO, "subject_namespace", Choice::OneOrAll);
    board.variable("Subject", metrics::SUBJECT_INFO, "subject", Choice::One);
    board.variable("ID", metrics::SUBJECT_INFO, "subject_id", Choice::OneOrAll);
    context.add_platform_rows(grafana::PARTS, board);
    add_conditions(board);
    let queries = &board.queries.clone();
    board.row(4, [(24, summary(context, queries))]);
    board.row(7, [(24, diagnosis(context, queries))]);
    board.row(9, [(24, next_steps(context, queries))]);
    board.row(9, [(13, stages(context, queries)), (11, timeline(context, queries))]);
    board.row(10, [(17, parts(context, board)), (7, parts_over_time(context, board))]);
    context.add_platform_rows(grafana::SUBJECT, board);
}

fn summary(context: &Context, queries: &Queries) -> Panel {
    let description =
        "The subject now. If there are several rows, click a name: the other panels mix them all.";
    let in_stage =
        format!("round(clamp_min(time() - {}, 0))", queries.for_each_subject(metrics::STAGE_STARTED, &[]));
    Table::new(context, "Verdict", description, queries.levels(State::ALL))
        .if_empty("This subject is not reported now. It may be gone, or its site dark. The status page has its history.")
        .on_subject(queries)
        .join(&queries.series(metrics::ALERT, ""), &["impact"])
        .join(&queries.series(metrics::STAGE_STARTED, ""), &["stage"])
        .number("seconds", &format!("{} or {in_stage}", queries.for_each_subject(metrics::STUCK, &[])))
        .join(&queries.series(metrics::SUBJECT_INFO, ""), &["version"])
        .columns([table::state()])
        .subject("Subject")
        .columns([
            table::impact(),
            label("stage", "Stage").width(155),
            number("seconds", "For", SECONDS).width(100),
            label("version", "Version").width(130),
        ])
        .status_page()
        .lowest_first()
}

/// The alert's text for the cause that [`Queries::cause`] picks, or for a warning that has no cause.
fn alert_text(queries: &Queries, label: &str) -> String {
    queries.cause(metrics::ALERT_TEXT, &[label])
}

/// Gives the label `text` to the subjects that raise no alert: the first of `words` whose states they are in.
fn without_alert(queries: &Queries, words: &[(&[State], &str)]) -> String {
    let said = |(states, text): &(&[State], &str)| {
        labels::set(&queries.in_state(states.iter().copied()), "text", text)
    };
    let subject = queries.subject(&[]);
    let any = words.iter().map(said).collect::<Vec<_>>().join(&format!(" or on {subject} "));
    format!("(({any}) unless on {subject} {})", queries.series(metrics::ALERT_TEXT, ""))
}

const ALARMING: &[State] = &[State::Degraded, State::Failed, State::Stuck];

fn diagnosis(context: &Context, queries: &Queries) -> Panel {
    let evidence = |labels: &[&str]| queries.cause(metrics::CAUSE_EVIDENCE, labels);
    let verdict =
        labels::extract(&alert_text(queries, "description"), "text", "$1", "description", r"(?s)([^\n]*).*");
    let otherwise = without_alert(
        queries,
        &[
            (
                ALARMING,
                "It is in trouble, but raises no alert: it may yet recover, or it is ignored. The status page has its cause.",
            ),
            (
                &[State::Unknown],
                "There is too little evidence to judge it. The status page says what is missing.",
            ),
            (&[State::Progressing, State::Deleting], "It is under way, and within its budget."),
            (&[State::Paused], "It is paused, so nothing changes or repairs it."),
            (&[State::Ready], "It is ready, and nothing is known to be wrong."),
        ],
    );
    let lines = [
        ("In short", format!("{verdict} or {otherwise}")),
        ("Cause", labels::with_aside(&evidence(&["detail"]), "text", "cause", "detail")),
        ("Seen on", labels::copy(&evidence(&["object"]), "object", "text")),
        ("Error", labels::copy(&evidence(&["message"]), "message", "text")),
    ];
    let line = |(place, (name, query)): (usize, &(&str, String))| {
        format!(
            "{} * {place}",
            labels::set(&format!("group by {} ({query})", queries.subject(&["text"])), "what", name)
        )
    };
    let rows = lines.iter().enumerate().map(line).collect::<Vec<_>>().join("\nor ");
    let description = "The root cause and its evidence. An error of over 300 characters loses its middle here, and is whole on the status page.";
    Table::new(context, "Diagnosis", description, rows)
        .without_site()
        .if_empty(NOT_REPORTED)
        .columns([label("what", "Line").width(90), label("text", "Text").long_text()])
        .lowest_first()
        .without_headings()
}

/// A row for each step, which is cut out of the alert's numbered list.
fn next_steps(context: &Context, queries: &Queries) -> Panel {
    let (list, by) = (alert_text(queries, "next_steps"), queries.subject(&["step"]));
    let step = |number: usize| {
        let pattern = format!(r"(?s)(?:.*\n)?{number}\. ([^\n]*\n(?:   [^\n]*\n)?).*");
        format!("group by {by} ({}) * {number}", labels::extract(&list, "step", "$1", "next_steps", &pattern))
    };
    let steps = (1..=MAX_STEPS).map(step).collect::<Vec<_>>().join("\nor ");
    // The numbers that the list lacks all give one series without a step.
    let steps = format!("({steps}) unless group by {} ({list})", queries.subject(&[]));
    let split = labels::extract(
        &labels::extract(&steps, "text", "$1", "step", r"(?s)([^\n]*).*"),
        "command",
        "$1",
        "step",
        r"[^\n]*\n   ([^\n]*)\n",
    );
    let otherwise = without_alert(
        queries,
        &[
            (&[ALARMING, &[State::Unknown]].concat(), "Open its status page, with the link above"),
            (&State::ALL, "Nothing"),
        ],
    );
    Table::new(
        context,
        "What to do next",
        "The steps of its alert, in order.",
        format!("{split}\nor {otherwise}"),
    )
    .without_site()
    .if_empty(NOT_REPORTED)
    .columns([
        value("#", COUNT).width(70),
        label("text", "Do").long_text().width(380),
        label("command", "Type").long_text(),
    ])
    .lowest_first()
}

/// Each stage's duration, compared with its budget by `operator`.
fn against_budget(queries: &Queries, operator: &str) -> String {
    let (duration, budget) = (queries.merged(metrics::STAGE_DURATION), queries.merged(metrics::STAGE_BUDGET));
    format!("{duration} {operator} on {} group_left () {budget}", queries.labels(&["platform", "stage"]))
}

/// The first number that stands for a state in the timeline, after those for stages.
const STATES_FROM: usize = 10;

fn stage_words() -> Value {
    let of_stages = [
        (0, "waiting", IDLE),
        (1, "done", GOOD),
        (2, "running", BUSY),
        (3, "over budget", BAD),
        (4, "held up", BAD),
    ];
    let of_states =
        State::ALL.map(|state| (STATES_FROM + level(state), state.as_str(), field::colour(state)));
    field::words(of_stages.into_iter().chain(of_states))
}

/// A number of `stage_words` for each stage.
fn stage_status(queries: &Queries) -> String {
    let (started, complete) =
        (queries.merged(metrics::STAGE_STARTED), queries.merged(metrics::STAGE_COMPLETE));
    let over_budget = format!("3 + 0 * ({}) and {started}", against_budget(queries, ">"));
    let held_up = format!("4 + 0 * {started} and {}", queries.merged(metrics::STUCK));
    format!("{over_budget} or {held_up} or 2 + 0 * {started} or {complete}")
}

fn timeline(context: &Context, queries: &Queries) -> Panel {
    let state = format!("{STATES_FROM} + min by {} ({})", queries.subject(&[]), queries.levels(State::ALL));
    Panel::timeline("Over time", "The subject's state, and each of its stages.", stage_words())
        .if_empty("It was not reported in this period")
        .plot(&state, &context.legend("state"))
        .plot(
            &in_stage_order(context.catalogue.registry(), &stage_status(queries)),
            &context.legend("{{order}} {{stage}}"),
        )
}

fn stages(context: &Context, queries: &Queries) -> Panel {
    let description = "What each stage took, or has taken so far. The budget is the platform's: a namespace or a \
        subject may have its own, and progress within a stage earns more time. The state allows for both.";
    let rows = in_stage_order(context.catalogue.registry(), &stage_status(queries));
    Table::new(context, "Stages against their budgets", description, rows)
        .without_site()
        .if_empty("Its stages are not known")
        .on_subject_and(&["stage"])
        .number("seconds", &queries.merged(metrics::STAGE_DURATION))
        .number("share", &against_budget(queries, "/"))
        .on(&["platform", "stage"])
        .number("budget", &queries.merged(metrics::STAGE_BUDGET))
        .columns([
            label("stage", "Stage").width(155),
            value("Status", COUNT).words(stage_words()).width(105),
            number("seconds", "Time", SECONDS).width(95),
            number("budget", "Budget", SECONDS).width(80),
            number("share", "Of budget", RATIO).bar(field::thresholds(BUSY, &[(0.8, WARNING), (1.0, BAD)])),
        ])
        .by_label("order")
}

fn parts(context: &Context, board: &Board) -> Panel {
    let words = [
        (Part::Bad, "wrong", BAD),
        (Part::Busy, "waiting", BUSY),
        (Part::Abnormal, "abnormal", WARNING),
        (Part::Good, "fine", GOOD),
        (Part::Plain, "-", PLAIN),
    ];
    let description = "What its platform says of its machines, addons, jobs, units and conditions. Most abnormal conditions are symptoms.";
    Table::new(context, "Parts", description, board.parts.join("\nor "))
        .without_site()
        .if_empty("No part is reported")
        .columns([
            value("Status", COUNT)
                .words(field::words(words.map(|(part, text, colour)| (part as u8, text, colour))))
                .width(90),
            label("part", "Part").long_text(),
            label("says", "Says").long_text(),
        ])
        .lowest_first()
}

fn parts_over_time(context: &Context, board: &Board) -> Panel {
    let panel = Panel::graph("Parts over time", "Its machines, tries, errors or units.", COUNT)
        .with("decimals", 0)
        .if_empty("No part is reported")
        .coloured([("asked", IDLE), ("ready", GOOD), ("failed", BAD)]);
    board.part_plots.iter().fold(panel, |panel, (query, legend)| panel.plot(query, &context.legend(legend)))
}

/// The conditions of the top object, and the abnormal ones of its parts.
fn add_conditions(board: &mut Board) {
    let queries = &board.queries.clone();
    let worst = format!(
        "topk by {} (1, {})",
        queries.subject(&["kind", "object", "condition"]),
        queries.merged(metrics::CONDITION)
    );
    let worded = labels::with_aside(&worst, "status", "status", "reason");
    for (value, stands) in [(1, Part::Abnormal), (0, Part::Good)] {
        board.part(
            &format!("{worded} == {value}"),
            stands,
            ("$1 $2", &["kind", "object"]),
            ("$1 is $2", &["condition", "status"]),
        );
    }
}
