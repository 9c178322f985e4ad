//! The recording rules. They merge replicas, and hold each fault while nothing can see whether it is over.
//!
//! A held series is kept by reading its own last result. A long `max_over_time` would do the same, but would also
//! bring back every incident that had ended shortly before the exporter went down.

use super::causes::escalates;
use crate::config::Alerts;
use crate::core::causes::{Catalogue, Cause, UNKNOWN};
use crate::core::registry::Registry;
use crate::core::report::metric::{QUOTA_LABELS, SUBJECT_LABELS};
use crate::core::report::{Metric, metrics};
use crate::core::settings::Span;
use crate::pack::duration;

/// Each of these has the seconds without progress as its value.
pub const INCIDENT: &str = "stagewatch:incident:seconds";
pub const OWN_INCIDENT: &str = "stagewatch:own_incident:seconds";
pub const WIDESPREAD: &str = "stagewatch:widespread_incident:seconds";
pub const REPAIR: &str = "stagewatch:repair_incident:seconds";
/// It has the label `state` while the subject is degraded.
pub const EVIDENCE: &str = "stagewatch:evidence:held";
pub const CONTROLLER_DOWN: &str = "stagewatch:controller_down:held";
pub const QUOTA_RATIO: &str = "stagewatch:quota_ratio:held";
pub const SHORTFALL: &str = "stagewatch:quota_shortfall:held";
pub const UPGRADE_SHORTFALL: &str = "stagewatch:upgrade_shortfall:held";
pub const SOURCE_DOWN: &str = "stagewatch:source_down:held";
const DEGRADED: &str = "stagewatch:degraded:held";
const CAUSE: &str = "stagewatch:cause:held";
const CANDIDATE: &str = "stagewatch:widespread_candidate:seconds";

/// The sources without which subjects can be missing altogether.
const SUBJECT_SOURCES: &str = "kubernetes|openstack/.+/(magnum|keystone)";

/// A cause that is not definite shows only when a budget has run out, so its first evidence is older.
const SLOW_CAUSE: Span = Span::minutes(60);
/// The wait for definite evidence, and for a scrape.
const QUICK_CAUSE: Span = Span::minutes(5);

pub struct Queries<'a> {
    pub settings: &'a Alerts,
}

pub fn any_of<'a>(causes: impl Iterator<Item = &'a Cause>) -> String {
    causes.map(|cause| cause.code.as_str()).collect::<Vec<_>>().join("|")
}

impl<'a> Queries<'a> {
    pub fn new(settings: &'a Alerts) -> Self {
        Self { settings }
    }

    pub fn site(&self) -> Option<&'a str> {
        Some(self.settings.site_label.as_str()).filter(|label| !label.is_empty())
    }

    /// A list of labels, with the site's in front.
    pub fn by(&self, labels: &[&str]) -> String {
        self.site().into_iter().chain(labels.iter().copied()).collect::<Vec<_>>().join(", ")
    }

    /// The labels that tell a subject, and some more.
    pub fn subject(&self, more: &[&str]) -> String {
        self.by(&[&SUBJECT_LABELS, more].concat())
    }

    fn raw(&self, metric: Metric, matchers: &str) -> String {
        let separator = if matchers.is_empty() { "" } else { ", " };
        format!("{}{{{}{separator}{matchers}}}", metric.declaration().name, self.settings.selector)
    }

    /// The subjects of a platform that are degraded, whether or not that has lasted long enough for an alert.
    pub fn degraded(&self, platform: &str) -> String {
        format!(
            "{} == 1",
            self.raw(metrics::SUBJECT_STATE, &format!(r#"platform="{platform}", state="degraded""#))
        )
    }

    pub fn exporter_up(&self) -> String {
        format!("up{{{}}} == 1", self.settings.selector)
    }

    /// Three rules: what is seen now; that, with what was seen when `sight` was lost; and that, kept for `bridge`
    /// longer. `sight` is one or more `unless` clauses, each of which says that the fault could be seen if it were
    /// still there. The bridge comes last, so that a fault that was seen to end is not held.
    fn held(&self, name: &str, seen_now: String, sight: &str) -> [(String, String); 3] {
        let [seen, open] = [":seen", ":open"].map(|step| name.replace(":held", step));
        let (bridge, hold) = (duration(self.settings.bridge), duration(self.settings.hold));
        let unresolved = format!("{seen}\nor (\n  ({open} and last_over_time({seen}[{hold}]))\n  {sight}\n)");
        let held = format!("last_over_time({open}[{bridge}])");
        [(seen, seen_now), (open, unresolved), (name.to_owned(), held)]
    }

    pub fn records(&self, catalogue: &Catalogue) -> Vec<(String, String)> {
        let incidents =
            [self.incidents(catalogue.registry()), self.widespread(catalogue), self.remainder(catalogue)]
                .concat();
        [incidents, self.quotas(), self.infrastructure()].concat()
    }

    fn incidents(&self, registry: &Registry) -> Vec<(String, String)> {
        let (subject, per_job) = (self.subject(&[]), self.subject(&["job"]));
        let cause = format!(
            "max by ({}) ({})",
            self.subject(&["job", "stage", "cause", "scope"]),
            self.raw(metrics::CAUSE_INFO, "")
        );
        let stuck = format!("max by ({per_job}) ({})", self.raw(metrics::STUCK, ""));
        let seen = format!("{cause}\n  * on ({per_job}) group_left () {stuck}\nor {cause} * 0");
        let judged = format!("{} == 0", self.raw(metrics::SUBJECT_STATE, r#"state="unknown""#));
        let blind =
            format!("{} == 0", self.raw(metrics::SOURCE_UP, &format!(r#"source=~"{SUBJECT_SOURCES}""#)));
        let sighted = format!("{} unless on ({}) {blind}", self.exporter_up(), self.by(&["job", "instance"]));
        let sight =
            format!("unless on ({subject}) {judged}\n  unless on ({}) ({sighted})", self.by(&["job"]));

        // One replica may have read a log that the other has not.
        let others: String =
            registry.partial_views().map(|view| format!(r#"platform!="{}", "#, view.platform)).collect();
        let mut by_depth = vec![format!(r#"{CAUSE}{{{others}cause!="{UNKNOWN}"}}"#)];
        for view in registry.partial_views() {
            let platform = view.platform;
            by_depth.extend(
                view.deepest_first
                    .iter()
                    .map(|depth| format!(r#"{CAUSE}{{platform="{platform}", {depth}}}"#)),
            );
        }
        let known = by_depth.join(&format!("\n  or on ({subject}) "));
        let incident = format!(
            "max by ({}) ({known}\n  or on ({subject}) {CAUSE})",
            self.subject(&["stage", "cause", "scope"])
        );
        let degraded_now =
            format!("max by ({subject}) ({} == 1)", self.raw(metrics::SUBJECT_STATE, r#"state="degraded""#));
        let with_cause = self.subject(&["cause"]);
        let newest =
            format!("topk by ({with_cause}) (1, timestamp({}))", self.raw(metrics::CAUSE_EVIDENCE, ""));
        let evidence =
            format!("({newest}\n  or on ({with_cause}) {EVIDENCE})\n  and on ({with_cause}) {INCIDENT}");
        let marked = format!(
            r#"label_replace({evidence} and on ({subject}) {DEGRADED}, "state", "degraded", "", "")"#
        );
        let others = [
            (INCIDENT, incident),
            (DEGRADED, format!("({degraded_now} or {DEGRADED})\nand on ({subject}) {INCIDENT}")),
            (EVIDENCE, format!("{marked}\nor on ({with_cause}) ({evidence})")),
        ];
        self.held(CAUSE, seen, &sight)
            .into_iter()
            .chain(others.map(|(name, expr)| (name.to_owned(), expr)))
            .collect()
    }

    /// How many projects the incidents in `series` are in, for each cause. A namespace stands in for a project that
    /// is not known.
    pub fn projects(&self, series: &str) -> String {
        format!(
            "count by ({}) (count by ({}) ({series}))",
            self.by(&["cause"]),
            self.by(&["cause", "project"])
        )
    }

    fn widespread(&self, catalogue: &Catalogue) -> Vec<(String, String)> {
        let settings = self.settings;
        let (subject, with_cause, cause) = (self.subject(&[]), self.subject(&["cause"]), self.by(&["cause"]));
        let (window, old) = (duration(settings.widespread_window), settings.long_stuck_after.0.as_secs());
        // When scraping starts every incident looks new, so its first evidence must be known to be recent too.
        let since =
            format!("min by ({subject}) (last_over_time({}[{window}]))", self.raw(metrics::CAUSE_SINCE, ""));
        let recent = |definite: bool, delay: Span| {
            let codes =
                any_of(catalogue.iter().filter(|cause| cause.from_cloud && cause.definite == definite));
            let age = (settings.widespread_window.0 + delay.0).as_secs();
            format!(r#"({INCIDENT}{{cause=~"{codes}"}} and on ({subject}) time() - {since} <= {age})"#)
        };
        let new = format!(
            "(\n    {}\n    or {}\n  ) unless on ({with_cause}) {INCIDENT} offset {window}",
            recent(true, QUICK_CAUSE),
            recent(false, SLOW_CAUSE)
        );
        let members = format!("(\n  {new}\n  or {INCIDENT} and on ({with_cause}) {WIDESPREAD}\n) < {old}");
        let info = self.raw(metrics::SUBJECT_INFO, r#"project_id!="""#);
        let project = format!(
            "topk by ({subject}) (1, max by ({}) (last_over_time({info}[{}])))",
            self.subject(&["project_id"]),
            duration(settings.bridge)
        );
        let by_project = format!(
            r#"label_replace({CANDIDATE} * on ({subject}) group_left (project_id) {project}, "project", "$1", "project_id", "(.*)")"#
        );
        let by_namespace =
            format!(r#"label_replace({CANDIDATE}, "project", "$1", "subject_namespace", "(.*)")"#);
        let placed = "stagewatch:widespread_placed:seconds";
        let remembered = format!("{placed} and on ({with_cause}) {CANDIDATE}");
        let projects = self.projects(placed);
        // It ends only with the last project but one, as retries find a mended cloud at different times.
        let enough = format!(
            "{projects} >= {}\n  or {projects} >= 2 and on ({cause}) {WIDESPREAD}",
            settings.widespread_projects
        );
        vec![
            (CANDIDATE.to_owned(), members),
            (
                placed.to_owned(),
                format!(
                    "{by_project}\nor on ({with_cause}) ({remembered})\nor on ({with_cause}) {by_namespace}"
                ),
            ),
            (WIDESPREAD.to_owned(), format!("{placed} and on ({cause}) (\n  {enough}\n)")),
        ]
    }

    /// The incidents that are neither old nor widespread: working subjects for the operator to repair, and the rest.
    fn remainder(&self, catalogue: &Catalogue) -> Vec<(String, String)> {
        let (subject, with_cause) = (self.subject(&[]), self.subject(&["cause"]));
        let left = format!(
            "< {}\nunless on ({with_cause}) {WIDESPREAD}",
            self.settings.long_stuck_after.0.as_secs()
        );
        let codes = any_of(catalogue.iter().filter(|cause| escalates(cause)));
        let repair = format!("{INCIDENT}{{cause=~\"{codes}\"}} {left}\nand on ({subject}) {DEGRADED}");
        let own = format!("{INCIDENT} {left}\nunless on ({with_cause}) {REPAIR}");
        vec![(REPAIR.to_owned(), repair), (OWN_INCIDENT.to_owned(), own)]
    }

    fn quotas(&self) -> Vec<(String, String)> {
        let (quota, of_subject) = (self.by(&QUOTA_LABELS), self.subject(&QUOTA_LABELS));
        let service_up = format!("{} == 1", self.raw(metrics::SOURCE_UP, r#"source=~"openstack/.+""#));
        let services = [("cloud", "openstack/(.+)/.+"), ("openstack_service", ".+/(.+)")].iter().fold(
            service_up,
            |inner, (label, pattern)| {
                format!(r#"label_replace({inner}, "{label}", "$1", "source", "{pattern}")"#)
            },
        );
        let limit = self.raw(metrics::QUOTA_LIMIT, "");
        // A cloud that is read only with clusters' credentials has no source of its own.
        let (site, source_up) = (self.by(&[]), |name| self.raw(metrics::SOURCE_UP, name));
        let through_clusters = format!(
            "{} == 1 unless on ({site}) {} == 0",
            source_up(r#"source="cluster_credentials""#),
            source_up(r#"source=~"kubernetes|openstack/.+""#)
        );
        let sight = format!(
            "unless on ({}) {services}\n  unless on ({quota}) {limit}\n  unless on ({site}) ({through_clusters})",
            self.by(&["cloud", "openstack_service"])
        );
        // An unlimited quota gives NaN and one of zero is a decision, so neither has a ratio.
        let ratio = format!(
            "max by ({quota}) (({limit} - {}) / ({limit} > 0) >= {})",
            self.raw(metrics::QUOTA_HEADROOM, ""),
            self.settings.quota_warning_ratio
        );
        let lacking = |metric| format!("max by ({of_subject}) ({})", self.raw(metric, ""));
        [
            self.held(QUOTA_RATIO, ratio, &sight),
            self.held(SHORTFALL, lacking(metrics::QUOTA_SHORTFALL), &sight),
            self.held(UPGRADE_SHORTFALL, lacking(metrics::UPGRADE_SHORTFALL), &sight),
        ]
        .concat()
    }

    fn infrastructure(&self) -> Vec<(String, String)> {
        let job = self.by(&["job"]);
        let controller = self.by(&["job", "platform", "controller", "controller_namespace", "scope"]);
        let down = format!("max by ({controller}) ({}) == 0", self.raw(metrics::CONTROLLER_UP, ""));
        let can_see = format!(
            "{} unless on ({job}) {} == 0",
            self.exporter_up(),
            self.raw(metrics::SOURCE_UP, r#"source=~"kubernetes|controllers""#)
        );
        let controller_sight = format!(
            "unless on ({job}) ({can_see})\n  unless on ({}) {}",
            self.by(&["job", "scope"]),
            self.raw(metrics::CONTROLLER_UP, "")
        );

        let source = self.by(&["job", "source"]);
        let age = format!(
            "time() - max by ({source}) ({})",
            self.raw(metrics::SOURCE_LAST_SUCCESS, r#"source!="files""#)
        );
        let failing = format!(
            "max by ({source}) ({}) == 0\nor {age} > {}",
            self.raw(metrics::SOURCE_UP, ""),
            self.settings.stale_after.0.as_secs()
        );
        let source_sight = format!("unless on ({job}) {}", self.exporter_up());
        [self.held(CONTROLLER_DOWN, down, &controller_sight), self.held(SOURCE_DOWN, failing, &source_sight)]
            .concat()
    }
}
