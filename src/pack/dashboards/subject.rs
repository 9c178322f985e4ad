//! One subject: its stages against their budgets, its cause, its conditions and its project's quotas.

use serde_json::Value;

use super::board::{Board, Choice};
use super::field::{self, BAD, BUSY, COUNT, GOOD, IDLE, RATIO, SECONDS, WARNING};
use super::panel::Panel;
use super::query::{Queries, in_stage_order, level};
use super::table::{self, Table, label, value};
use super::{Context, Dashboard, history, links, quota};
use crate::report::{Metric, State};

pub const DASHBOARD: Dashboard = Dashboard {
    name: "subject",
    title: "Subject",
    description: "One subject: its stages against their budgets, its cause, its conditions and its quotas.",
    range: "3h",
    refresh: "1m",
    fill,
};

fn fill(context: &Context, board: &mut Board) {
    board.variable("Platform", Metric::SubjectInfo, "platform", Choice::One);
    board.variable("Namespace", Metric::SubjectInfo, "subject_namespace", Choice::OneOrAll);
    board.variable("Subject", Metric::SubjectInfo, "subject", Choice::One);
    board.variable("ID", Metric::SubjectInfo, "subject_id", Choice::OneOrAll);
    let queries = &board.queries.clone();
    board.row(4, [(24, summary(context, queries))]);
    board.row(5, [(24, cause(context, queries))]);
    board.row(4, [(24, state_timeline(queries))]);
    board.row(10, [(12, stage_timeline(queries)), (12, stages(context, queries))]);
    board.row(9, [(24, conditions(context, queries))]);
    board.row(7, [(12, machines(queries)), (12, addons(queries))]);
    board.row(9, [(15, quotas(context, queries)), (9, shortfall(context, queries))]);
}

fn summary(context: &Context, queries: &Queries) -> Panel {
    let description =
        "The subject now. If there are several rows, click a name: the other panels mix them all.";
    Table::new(context, "Subject", description)
        .query(table::with_status_page(&queries.levels(State::ALL)))
        .query(queries.for_each_subject(Metric::Stuck, &[]))
        .query(queries.for_each_subject(Metric::StageStarted, &["stage"]))
        .query(queries.for_each_subject(Metric::SubjectInfo, &["project_id", "version"]))
        .columns([table::state()])
        .columns(table::subject(context))
        .columns([
            label("stage", "Stage"),
            value(1, "Stuck for", SECONDS).width(110),
            label("version", "Version"),
            label("project_id", "Project ID").link(links::project(context)),
            table::status_page(context),
        ])
        .lowest_first()
}

fn cause(context: &Context, queries: &Queries) -> Panel {
    let description =
        "The deepest evidence, while it deserves an alert. The status page has the commands to run.";
    let evidence = queries.cause(Metric::CauseEvidence, &["object", "detail", "message"]);
    Table::new(context, "Root cause", description)
        .query(history::with_meaning(&evidence))
        .columns([
            table::cause(context).width(200),
            history::meaning(context).width(300),
            label("object", "Object").width(280),
            label("detail", "Detail").width(150),
            label("message", "Message").long_text(),
        ])
        .by_label("cause")
}

fn state_timeline(queries: &Queries) -> Panel {
    let words = field::words(State::ALL.map(|state| (level(state), state.as_str(), field::colour(state))));
    Panel::timeline("State", "The subject's state over time.", words)
        .plot(&format!("min by {} ({})", queries.subject(&[]), queries.levels(State::ALL)), "{{subject}}")
}

fn stage_words() -> Value {
    field::words([(0, "waiting", IDLE), (1, "done", GOOD), (2, "running", BUSY), (3, "over budget", BAD)])
}

/// Each stage's duration, compared with its budget by `operator`.
fn against_budget(queries: &Queries, operator: &str) -> String {
    let (duration, budget) = (queries.merged(Metric::StageDuration), queries.merged(Metric::StageBudget));
    format!("{duration} {operator} on {} group_left () {budget}", queries.labels(&["platform", "stage"]))
}

/// A number of `stage_words` for each stage.
fn stage_status(queries: &Queries) -> String {
    let (started, complete) = (queries.merged(Metric::StageStarted), queries.merged(Metric::StageComplete));
    format!("2 + ({}) and {started} or {complete}", against_budget(queries, "> bool"))
}

fn stage_timeline(queries: &Queries) -> Panel {
    let description = "Each stage over time. The running one turns red when it passes the platform's budget.";
    Panel::timeline("Stages over time", description, stage_words())
        .plot(&in_stage_order(&stage_status(queries)), "{{order}} {{stage}}")
}

fn stages(context: &Context, queries: &Queries) -> Panel {
    let description = "What each stage took, or has taken so far. The budget is the platform's: a namespace or a \
        subject may have its own, and progress within a stage earns more time. The state allows for both.";
    let status = stage_status(queries);
    let budget = format!(
        "0 * ({status}) + on {} group_left () {}",
        queries.labels(&["platform", "stage"]),
        queries.merged(Metric::StageBudget)
    );
    Table::new(context, "Stages against their budgets", description)
        .query(in_stage_order(&status))
        .query(queries.merged(Metric::StageDuration))
        .query(budget)
        .query(against_budget(queries, "/"))
        .columns([
            label("stage", "Stage"),
            value(0, "Status", COUNT).words(stage_words()).width(110),
            value(1, "Time", SECONDS).width(100),
            value(2, "Budget", SECONDS).width(100),
            value(3, "Of budget", RATIO).bar(field::thresholds(GOOD, &[(0.8, WARNING), (1.0, BAD)])),
        ])
        .by_label("order")
}

fn conditions(context: &Context, queries: &Queries) -> Panel {
    let description =
        "The conditions of the top object, and the abnormal ones of its parts. Most are symptoms.";
    let one = queries.subject(&["kind", "object", "condition"]);
    Table::new(context, "Conditions", description)
        .query(format!("topk by {one} (1, {})", queries.merged(Metric::Condition)))
        .columns([
            value(0, "Verdict", COUNT)
                .words(field::words([(0, "normal", GOOD), (1, "abnormal", BAD)]))
                .width(110),
            label("kind", "Kind"),
            label("object", "Object"),
            label("condition", "Condition"),
            label("status", "Status").width(100),
            label("reason", "Reason"),
        ])
        .highest_first()
}

fn machines(queries: &Queries) -> Panel {
    Panel::graph("Machines", "The Machines that are asked for, and those that are ready.", COUNT)
        .with("decimals", 0)
        .plot(&queries.merged(Metric::ReplicasDesired), "{{role}} desired")
        .plot(&queries.merged(Metric::ReplicasReady), "{{role}} ready")
}

fn addons(queries: &Queries) -> Panel {
    Panel::stack("Addons", "The cluster's addons, by phase.")
        .plot(&queries.merged(Metric::Addons), "{{phase}}")
}

fn quotas(context: &Context, queries: &Queries) -> Panel {
    // Without the matcher, a subject with no project would match any quota that lacks the label too.
    let subject = queries.series(Metric::SubjectInfo, r#"project_id!="""#);
    let only = format!(" and on {} {subject}", queries.labels(&["project_id"]));
    let description =
        "The limited quotas of the subject's project, fullest first. Empty if its project is not known.";
    quota::usage(Table::new(context, "Quotas of its project", description), context, queries, &only)
}

fn shortfall(context: &Context, queries: &Queries) -> Panel {
    let description = "What the subject has yet to create, less what its project has left. Empty if it fits.";
    Table::new(context, "Short of quota", description)
        .query(queries.merged(Metric::QuotaShortfall))
        .columns(quota::resource())
        .columns([value(0, "Short by", COUNT)])
        .highest_first()
}
