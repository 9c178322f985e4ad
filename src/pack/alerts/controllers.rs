//! The alert about a controller that is down, whether or not anything waits for it yet.

use super::queries::Queries;
use super::records::OPEN;
use super::{Alert, Record};
use crate::core::alerts::names::CONTROLLER_UNAVAILABLE;
use crate::core::causes::{Severity, codes};
use crate::core::report::metrics;
use crate::pack::settings::{FORGET_AFTER, WAIT_CONTROLLER};

const DOWN: &str = "stagewatch:controller_down:held";

pub fn rules(queries: &Queries) -> (Vec<Record>, Alert) {
    let (job, scope) = (queries.by(&["job"]), queries.by(&["scope"]));
    let (is_up, labels) =
        (queries.raw(metrics::CONTROLLER_UP, ""), metrics::CONTROLLER_UP.declaration().labels);
    let down = format!("max by ({}, job) ({is_up}) == 0", queries.by(labels));
    let blind = queries.raw(metrics::SOURCE_UP, r#"source=~"kubernetes|controllers""#);
    let replica = queries.by(&["job", "instance"]);
    // Only an alert that fires is held: one that is pending would go on to fire unseen.
    let sight = format!(
        "and on ({scope}) ALERTS{{alertname=\"{CONTROLLER_UNAVAILABLE}\", alertstate=\"firing\"}}\n  \
         unless on ({job}) ({} == 1 unless on ({replica}) {blind} == 0)\n  unless on ({job}, scope) {is_up}",
        queries.up()
    );
    (queries.held(DOWN, down, FORGET_AFTER, &sight), alert(queries))
}

/// Its value is the number of subjects that wait for the controller.
fn alert(queries: &Queries) -> Alert {
    let (scope, down) = (queries.by(&["scope"]), format!("max without (job) ({DOWN})"));
    let waiting = format!(r#"count by ({scope}) ({OPEN}{{scope=~"controller/.+"}})"#);
    let kubectl =
        format!("kubectl{} -n {{{{ $labels.controller_namespace }}}}", queries.settings.context_flag());
    // The DEBUG records of Azimuth's operators quote whole objects, with their secrets.
    let log = format!(
        r#"{kubectl} logs deployment/{{{{ $labels.controller }}}} --tail=200 | awk 'BEGIN {{ shown = 1 }} /^\[20/ {{ shown = !/\[DEBUG/ }} shown' | tail -n 50"#
    );
    let alert = Alert::worded(
        CONTROLLER_UNAVAILABLE,
        "Nothing that {{ $labels.controller }} drives is made or repaired: the controller is down",
        "{{ $labels.controller }} has no available replica, so nothing that it drives can be made, changed, repaired or deleted, \
         and the status of those objects is stale.{{ if ge $value 1.0 }} Subjects that are overdue because of it: {{ $value }}.{{ end }}",
        &[
            ("Look at the controller's pods", &format!("{kubectl} get deployments,pods -o wide")),
            ("Read why it stopped", &log),
            (
                "Look for failed pulls, probes and scheduling",
                &format!("{kubectl} get events --sort-by=.lastTimestamp"),
            ),
            ("Repair the controller or scale it up. Provisioning then goes on by itself", ""),
        ],
    );
    Alert { page: "sources".to_owned(), ..alert }
        .firing(format!("{down} + on ({scope}) group_left () {waiting}\nor {down}"), WAIT_CONTROLLER)
        .labelled(queries.settings, Severity::Critical, &[("cause", codes::CONTROLLER_DOWN.as_str())])
}
