//! Bare-metal hosts, and the OpenShift installs that wait for them.

use super::judgement::{host, install};
use super::metrics;
use crate::core::grafana::board::{Board, Part};
use crate::core::grafana::field::{BAD, BUSY, COUNT, GOOD, IDLE, SECONDS, WARNING};
use crate::core::grafana::panel::Panel;
use crate::core::grafana::query::{Queries, alarming};
use crate::core::grafana::table::{self, Table, label, number};
use crate::core::grafana::{Context, Dashboard, PARTS, Rows, labels, links};
use crate::core::report::State;

pub const DASHBOARD: Dashboard = Dashboard {
    position: 40,
    name: "baremetal",
    platforms: &["baremetal_host", "openshift"],
    title: "Bare metal",
    description: "How far each OpenShift install has come, and which hosts hold it up.",
    range: "6h",
    refresh: "1m",
    fill,
};

/// What a host says of itself, on the dashboard of one subject.
pub const ROWS: Rows = Rows { dashboard: PARTS, add: add_parts };

fn add_parts(_: &Context, board: &mut Board) {
    let queries = &board.queries.clone();
    let info = |matchers| queries.series(metrics::HOST_INFO, matchers);
    board.part(&info(""), Part::Plain, ("Provisioning state", &[]), ("$1", &["provisioning_state"]));
    board.part(&info(r#"error_type!="""#), Part::Bad, ("Error", &[]), ("$1", &["error_type"]));
    for (metric, name, legend) in [
        (metrics::HOST_ERRORS, "Errors in a row", "failed tries in a row"),
        (metrics::HOST_FAILED_DEPLOYS, "Failed deploys in a row", "failed deploys in a row"),
    ] {
        let count = queries.merged(metric);
        for (comparison, stands) in [(">", Part::Bad), ("==", Part::Good)] {
            board.part(
                &queries.as_label(&format!("{count} {comparison} 0"), "count", &[]),
                stands,
                (name, &[]),
                ("$1", &["count"]),
            );
        }
        board.plot_part(count, legend);
    }
}

fn fill(context: &Context, board: &mut Board) {
    let [hosts, installs] = &[host::PLATFORM.name, install::PLATFORM.name].map(|platform| {
        let mut queries = board.queries.clone();
        queries.narrow("platform", format!("platform=\"{platform}\""));
        queries
    });
    board.row(3, counts(context, hosts, installs).map(|panel| (6, panel)));
    board.row(5, [(24, install_table(context, installs))]);
    board.row(9, [(24, host_table(context, hosts))]);
    board.row(7, [(24, host_states(context, hosts))]);
    board.row(7, [(24, operators(context, installs))]);
}

fn counts(context: &Context, hosts: &Queries, installs: &Queries) -> [Panel; 4] {
    let count = |title, description, query: String, colour, filter: String| {
        Panel::count(title, description, &hosts.count(&query), colour).link(links::status(
            context,
            "List them on the status page",
            &filter,
        ))
    };
    let untroubled = |state| format!("{} unless {}", hosts.in_state([state]), hosts.in_state(alarming()));
    let [of_hosts, of_installs] =
        [host::PLATFORM.name, install::PLATFORM.name].map(|name| format!("?platform={name}"));
    [
        count(
            "Installs in trouble",
            "Installs that are stuck, failed or degraded.",
            installs.in_state(alarming()),
            BAD,
            of_installs,
        ),
        count(
            "Hosts in trouble",
            "Hosts that are stuck, failed or degraded.",
            hosts.in_state(alarming()),
            BAD,
            of_hosts.clone(),
        ),
        count(
            "Hosts under way",
            "Hosts that are in a stage, and within its budget.",
            untroubled(State::Progressing),
            BUSY,
            format!("{of_hosts}&state=progressing"),
        ),
        count(
            "Hosts ready",
            "Hosts that are in use, or spare.",
            untroubled(State::Ready),
            GOOD,
            format!("{of_hosts}&state=ready"),
        ),
    ]
}

fn install_table(context: &Context, queries: &Queries) -> Panel {
    let description = "Each install's stage, its nodes and, if it is in trouble, the deepest cause. It can succeed with a worker missing.";
    let in_stage =
        format!("round(clamp_min(time() - {}, 0))", queries.for_each_subject(metrics::STAGE_STARTED, &[]));
    let nodes = |metric| format!("sum by {} ({})", queries.subject(&[]), queries.merged(metric));
    Table::new(context, "Installs", description, queries.levels(State::ALL))
        .if_empty("No OpenShift install is reported")
        .on_subject(queries)
        .join(&queries.series(metrics::STAGE_STARTED, ""), &["stage"])
        .number("seconds", &in_stage)
        .number("ready", &nodes(metrics::REPLICAS_READY))
        .number("desired", &nodes(metrics::REPLICAS_DESIRED))
        .join(&queries.cause(metrics::CAUSE_EVIDENCE, &["detail"]), &["cause", "detail"])
        .columns([table::state()])
        .subject("Cluster")
        .columns([
            label("stage", "Stage").width(130),
            number("seconds", "For", SECONDS).width(100),
            number("ready", "Nodes ready", COUNT).width(110),
            number("desired", "Of", COUNT).width(70),
        ])
        .cause()
        .status_page()
        .lowest_first()
}

fn host_table(context: &Context, queries: &Queries) -> Panel {
    let description = "Worst first. A retry clears a host's own error, so go by its state and cause.";
    Table::new(context, "Hosts", description, queries.levels(State::ALL))
        .if_empty("No host is reported")
        .on_subject(queries)
        .join(&queries.series(metrics::HOST_INFO, ""), &["provisioning_state"])
        .number("errors", &queries.for_each_subject(metrics::HOST_ERRORS, &[]))
        .number("deploys", &queries.for_each_subject(metrics::HOST_FAILED_DEPLOYS, &[]))
        .join(&queries.cause(metrics::CAUSE_EVIDENCE, &["detail"]), &["cause", "detail"])
        .columns([table::state()])
        .subject("Host")
        .columns([
            label("provisioning_state", "Says it is").long_text().width(175),
            number("errors", "Errors", COUNT).width(70),
            number("deploys", "Failed deploys", COUNT).width(120),
        ])
        .cause()
        .status_page()
        .lowest_first()
}

fn host_states(context: &Context, queries: &Queries) -> Panel {
    let hosts = queries.for_each_subject(metrics::HOST_INFO, &["provisioning_state"]);
    Panel::stack(
        "Hosts by provisioning state",
        "A failing deploy goes round provisioning and deprovisioning.",
    )
    .if_empty("No host is reported")
    .plot(
        &format!("count by {} ({hosts})", queries.labels(&["provisioning_state"])),
        &context.legend("{{provisioning_state}}"),
    )
    .coloured([
        ("provisioned|externally.provisioned|active", GOOD),
        ("available|ready|manageable|unmanaged", IDLE),
        ("deprovisioning|deleting", WARNING),
        (".*(error|failed)", BAD),
    ])
}

fn operators(context: &Context, queries: &Queries) -> Panel {
    let description = "Abnormal conditions of OpenShift's cluster operators. While workers are missing, these are symptoms.";
    let abnormal = queries.series(metrics::CONDITION, "kind=\"ClusterOperator\"");
    let rows =
        format!("max by {} ({abnormal} == 1)", queries.subject(&["object", "condition", "status", "reason"]));
    Table::new(context, "Cluster operators", description, rows)
        .if_empty("No operator reports a fault")
        .then(|rows| labels::worded(rows, "is", "$1=$2", &["condition", "status"]))
        .columns([
            label("subject", "Cluster").width(150),
            label("object", "Name").long_text(),
            label("is", "Condition").width(150),
            label("reason", "Reason").long_text(),
        ])
        .by_label("object")
}
