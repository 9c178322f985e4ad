//! The manual's tables of metrics and alerts.

use super::settings::Settings;
use super::{alerts, runbooks};
use crate::config::Config;
use crate::core::alerts::fixed_severity;
use crate::core::causes::{Catalogue, Placeholder};
use crate::core::registry::Registry;
use crate::core::report::Metric;
use crate::core::report::metric::{Declaration, QUOTA_LABELS, SUBJECT_LABELS};

fn code(names: &[&str]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

pub fn metrics(registry: &Registry) -> String {
    let row = |metric: &Metric| {
        let Declaration { name, kind, of_subject, labels, help, .. } = metric.declaration();
        let own = if *labels == QUOTA_LABELS { "Q".to_owned() } else { code(labels) };
        let parts = [if *of_subject { "S" } else { "" }, &own];
        let labels: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        format!("| `{name}` | {kind} | {} | {help} |\n", labels.join(", "))
    };
    let values: String = registry
        .placeholders()
        .iter()
        .map(|Placeholder { name, meaning, .. }| format!("| `{name}` | {meaning} |\n"))
        .collect();
    format!(
        "# Metrics\n\n\
         All are served from memory. Their names, labels and label values are stable: a later release may add \
         to them, but removes and renames none. A value that is not known is an absent series, never 0, and an empty \
         label is left out. The usual `process_*` metrics are served too.\n\n\
         - **S** is {}. Only subjects whose names can repeat have an id.\n\
         - **Q** is {}. `resource` is the service's own key, in its own unit.\n\n\
         | metric | type | labels | meaning |\n| --- | --- | --- | --- |\n{}\n\
         A degraded subject whose stages are all done has the `stage` label `none`. `scope` names what a cause is shared \
         through: `controller/NAME`, `cloud/HOST`, `project/ID`, or else `subject/PLATFORM/NAME`. \
         [Permissions](permissions.md) lists the values of `source`. The wording of the labels that hold an alert's text \
         is not stable. [History](history.md) says what the counters and histograms count, and how to query them.\n\n\
         ## The labels of the evidence\n\n\
         `message` is the error itself: redacted, without request ids and times, and cut to 300 characters. \
         `metrics.message: false` leaves it out. Beside it stand those of these labels that the cause's next steps use:\n\n\
         | label | meaning |\n| --- | --- |\n{values}",
        code(&SUBJECT_LABELS),
        code(&QUOTA_LABELS),
        registry.metrics().iter().map(row).collect::<String>(),
    )
}

pub fn alerts(config: &Config, catalogue: &Catalogue) -> String {
    let pages = runbooks::all(config, catalogue);
    let (mut of_causes, mut others) = (String::new(), String::new());
    let (settings, policy) = (Settings::of(config), config.alert_policy());
    for alert in alerts::all(settings, catalogue).iter().filter(|alert| alerts::is_wanted(settings, alert)) {
        let Some(page) = pages.iter().find(|page| page.name == alert.name) else { continue };
        let severity = match (alert.cause.and_then(|code| catalogue.get(code)), alert.severity) {
            (Some(cause), _) => {
                fixed_severity(cause, &policy).map_or("by impact", |fixed| policy.label(fixed)).to_owned()
            }
            (None, Some(usual)) => settings.severity(&alert.name, usual),
            (None, None) => "critical".to_owned(),
        };
        let start = format!(
            "| [{0}](runbooks/{0}.md) | {severity} | {1} |",
            alert.name,
            settings.duration(&alert.wait)
        );
        let meaning = page.summary.replace('|', "\\|");
        match catalogue.iter().find(|cause| page.cause.as_deref() == Some(cause.code.as_str())) {
            Some(cause) => {
                let definite = if cause.definite { ", definite" } else { "" };
                of_causes +=
                    &format!("{start} `{}`{definite} | {} | {meaning} |\n", cause.code, cause.owner.as_str());
            }
            None => others += &format!("{start} {meaning} |\n"),
        }
    }
    format!(
        "# Alerts\n\n\
         Each name links to its runbook. [Alerting](alerting.md) says how to install, route and tune them, and what \
         severity each impact has.\n\n\
         ## One for each cause\n\n\
         | alert | severity | for | cause | owner | meaning |\n| --- | --- | --- | --- | --- | --- |\n{of_causes}\n\
         ## The others\n\n\
         | alert | severity | for | meaning |\n| --- | --- | --- | --- |\n{others}"
    )
}
