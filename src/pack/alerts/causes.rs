//! The alerts about one subject's incident.
//!
//! No name has two severities: kube-prometheus's own inhibition would let one subject's alert mute another's.

use super::records::{self, INCIDENT, OWN_INCIDENT, Queries, any_of};
use super::text::{self, ERROR, HANDLE, STAGE, STUCK_FOR, SUBJECT_DASHBOARD, SUBJECT_PAGE, TITLE};
use super::{Alert, duration};
use crate::causes::{Catalogue, Cause, Owner, Severity, Sharing, UNKNOWN};
use crate::config::Span;
use crate::platforms::controllers::CONTROLLER_DOWN;

pub const DEGRADED: &str = "SubjectDegraded";

pub fn name_of(cause: &Cause) -> String {
    let capital = |word: &str| {
        word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>()
    };
    match &*cause.code {
        UNKNOWN => "ProvisioningStuck".to_owned(),
        code => format!("Provisioning{}", code.split('_').map(capital).collect::<String>()),
    }
}

/// Critical is for a fault that many tenants share and that the operator must mend.
pub fn severity_of(cause: &Cause) -> Severity {
    let shared = cause.owner == Owner::Operator
        && matches!(cause.shared_through, Sharing::Controller | Sharing::Cloud);
    cause.severity.unwrap_or(if shared { Severity::Critical } else { Severity::Warning })
}

pub fn alerts(queries: &Queries, catalogue: &Catalogue) -> Vec<Alert> {
    let mut alerts = Vec::new();
    for cause in catalogue.iter() {
        let series = match &*cause.code {
            // This also catches a site's cause for which the pack was not generated again.
            UNKNOWN => format!(
                r#"{OWN_INCIDENT}{{cause!~"{}"}}"#,
                any_of(catalogue.iter().filter(|it| it.code != UNKNOWN))
            ),
            code => format!(r#"{OWN_INCIDENT}{{cause="{code}"}}"#),
        };
        // A working subject that the operator must repair is critical, unless the site has set a severity.
        if cause.owner == Owner::Operator
            && cause.severity.is_none()
            && severity_of(cause) == Severity::Warning
        {
            let degraded = format!("on ({}) {}", queries.subject(&[]), records::DEGRADED);
            alerts.push(of_cause(queries, cause, format!("{series} unless {degraded}"), "is stuck"));
            let alert = of_cause(queries, cause, format!("{series} and {degraded}"), "is degraded");
            alerts.push(Alert { name: DEGRADED.to_owned(), severity: Severity::Critical, ..alert });
        } else {
            alerts.push(of_cause(queries, cause, series, "is stuck"));
        }
    }
    alerts.push(long_stuck(queries, catalogue));
    alerts
}

fn of_cause(queries: &Queries, cause: &Cause, expr: String, is: &str) -> Alert {
    let waits = &queries.settings.wait;
    let wait = match &*cause.code {
        UNKNOWN => waits.unknown,
        // The alert about the controller itself must arrive first, or it mutes nothing.
        CONTROLLER_DOWN => Span(waits.controller.0 + waits.cause.0),
        _ => waits.cause,
    };
    let meaning = text::literal(&cause.meaning);
    Alert {
        name: name_of(cause),
        expr,
        wait,
        severity: severity_of(cause),
        owner: cause.owner.as_str().to_owned(),
        labels: (cause.code != UNKNOWN).then(|| ("cause", cause.code.to_string())).into_iter().collect(),
        summary: format!("{TITLE} {is}{STAGE}: {{{{ $labels.cause }}}}"),
        description: format!(
            "{}{{{{ $labels.platform }}}} {TITLE} {is}{STAGE}{STUCK_FOR}. {meaning}{ERROR}",
            text::evidence(queries, "$labels")
        ),
        next_steps: text::steps_from(cause, &text::evidence(queries, "$labels")),
        ignore: Some(text::ignore(cause)),
        dashboard: SUBJECT_DASHBOARD.to_owned(),
        page: SUBJECT_PAGE.to_owned(),
    }
}

fn long_stuck(queries: &Queries, catalogue: &Catalogue) -> Alert {
    let after = queries.settings.long_stuck_after;
    let tenants = any_of(catalogue.iter().filter(|cause| cause.owner == Owner::Tenant));
    Alert {
        name: "ProvisioningLongStuck".to_owned(),
        expr: format!("{INCIDENT} >= {}", after.0.as_secs()),
        wait: queries.settings.wait.cause,
        severity: Severity::Info,
        owner: format!(
            r#"{{{{ if match "^({tenants})$" $labels.cause }}}}tenant{{{{ else }}}}operator{{{{ end }}}}"#
        ),
        labels: Vec::new(),
        summary: format!(
            "{TITLE} has been stuck{STAGE} for over {}: {{{{ $labels.cause }}}}",
            duration(after)
        ),
        description: format!(
            "{}{{{{ $labels.platform }}}} {TITLE} has been stuck{STAGE}{STUCK_FOR}.{ERROR}",
            text::evidence(queries, "$labels")
        ),
        next_steps: text::numbered(&[
            ("See its cause and the steps that would mend it", &format!("stagewatch explain {HANDLE}")),
            ("If nobody wants it, ask its owner to delete it: it may be holding quota", ""),
            ("To keep it and hear no more, add it to ignore in stagewatch's configuration", ""),
        ]),
        ignore: None,
        dashboard: SUBJECT_DASHBOARD.to_owned(),
        page: SUBJECT_PAGE.to_owned(),
    }
}
