//! PromQL that gives one answer however many replicas are scraped, and whether or not they agree.

use crate::core::registry::Registry;
use crate::core::report::metric::SUBJECT_LABELS;
use crate::core::report::{Metric, State, metrics};

#[derive(Clone)]
pub struct Queries {
    selector: String,
    site_label: Option<String>,
    /// A label, and the matcher for it.
    filters: Vec<(String, String)>,
}

/// The number that stands for a state in a query's result. The worst is the lowest.
pub fn level(state: State) -> usize {
    state as usize + 1
}

pub fn alarming() -> impl Iterator<Item = State> + Clone {
    State::ALL.into_iter().filter(|state| state.is_alarming())
}

/// Adds the label `order`, a stage's place in its platform, since Grafana would sort stages by name.
pub fn in_stage_order(registry: &Registry, query: &str) -> String {
    let mut query = format!(r#"label_join({query}, "order", "/", "platform", "stage")"#);
    for place in 0..registry.platforms().map(|platform| platform.stages.len()).max().unwrap_or(0) {
        let stages = registry
            .platforms()
            .filter_map(|platform| Some((platform.name, platform.stages.get(place)?.0.name())));
        let stages: Vec<_> = stages.map(|(platform, stage)| format!("{platform}/{stage}")).collect();
        query = format!(
            r#"label_replace({query}, "order", "{:02}", "order", "{}")"#,
            place + 1,
            stages.join("|")
        );
    }
    query
}

fn labels_of(metric: Metric) -> Vec<&'static str> {
    let declaration = metric.declaration();
    let subject = if declaration.of_subject { &SUBJECT_LABELS[..] } else { &[] };
    [subject, declaration.labels].concat()
}

impl Queries {
    pub fn new(selector: &str, site_label: Option<&str>) -> Self {
        Self { selector: selector.to_owned(), site_label: site_label.map(Into::into), filters: Vec::new() }
    }

    pub fn narrow(&mut self, label: &str, matcher: String) {
        self.filters.push((label.to_owned(), matcher));
    }

    /// Every replica's series. `matchers` may be empty.
    pub fn series(&self, metric: Metric, matchers: &str) -> String {
        self.select(metric.declaration().name, &labels_of(metric), matchers)
    }

    /// Every replica's series of a `process_` metric.
    pub fn process(&self, name: &str) -> String {
        self.select(&format!("process_{name}"), &[], "")
    }

    /// Prometheus's own series for each replica.
    pub fn up(&self) -> String {
        self.select("up", &[], "")
    }

    /// Every replica's series of a part of a histogram, such as `_bucket`.
    pub fn histogram(&self, metric: Metric, part: &str, matchers: &str) -> String {
        self.select(&[metric.declaration().name, part].concat(), &labels_of(metric), matchers)
    }

    /// The alerts of the pack that fire, with those of the variables' matchers that apply to `labels`.
    pub fn firing(&self, labels: &[&str]) -> String {
        let of_rules = Self { selector: r#"origin="stagewatch""#.to_owned(), ..self.clone() };
        of_rules.select("ALERTS", labels, r#"alertstate="firing""#)
    }

    /// 1 for each site that has been scraped in the last week and is not now, or of which a job has lately gone silent.
    /// With no site at all, there is one series without labels.
    pub fn dark_sites(&self) -> String {
        let (up, site, job) = (self.up(), self.labels(&[]), self.labels(&["job"]));
        format!(
            "(group by {site} (last_over_time({up}[7d]) unless on {site} {up} == 1 \
             or last_over_time({up}[6h]) unless on {job} {up} == 1) or on () group(absent({up})))"
        )
    }

    /// By how much counters rose in the dashboard's range, as one replica counts. Each counts everything, and a new pod
    /// is a new series, so all series are added up and divided by the usual number of replicas.
    pub fn counted(&self, series: &str, labels: &[&str]) -> String {
        let site = self.labels(&[]);
        let replicas = format!("count by {site} ({})", self.series(metrics::BUILD_INFO, ""));
        format!(
            "(sum by {} (increase({series}[$__range])) / on {site} group_left () (avg_over_time({replicas}[$__range:1m]) or {replicas}))",
            self.labels(labels)
        )
    }

    fn select(&self, name: &str, labels: &[&str], matchers: &str) -> String {
        let applies =
            |label: &String| labels.contains(&label.as_str()) || self.site_label.as_ref() == Some(label);
        let filters = self.filters.iter().filter(|(label, _)| applies(label)).map(|(_, matcher)| &**matcher);
        let all = [&*self.selector].into_iter().chain(filters).chain([matchers]);
        format!("{name}{{{}}}", all.filter(|matcher| !matcher.is_empty()).collect::<Vec<_>>().join(", "))
    }

    /// For `by` and `on`: the site's label, then `labels`.
    pub fn labels(&self, labels: &[&str]) -> String {
        let site = self.site_label.as_deref().filter(|site| !labels.contains(site));
        format!("({})", [site.as_slice(), labels].concat().join(", "))
    }

    /// For `by` and `on`: what identifies a subject, then `labels`.
    pub fn subject(&self, labels: &[&str]) -> String {
        self.labels(&[&SUBJECT_LABELS, labels].concat())
    }

    /// The metric with its declared labels, as if there were one replica.
    pub fn merged(&self, metric: Metric) -> String {
        format!("max by {} ({})", self.labels(&labels_of(metric)), self.series(metric, ""))
    }

    /// One series for each subject, with `labels` from one of the replicas.
    pub fn for_each_subject(&self, metric: Metric, labels: &[&str]) -> String {
        let merged = format!("max by {} ({})", self.subject(labels), self.series(metric, ""));
        if labels.is_empty() { merged } else { format!("topk by {} (1, {merged})", self.subject(&[])) }
    }

    /// Moves the value of each subject's series into the label `name`, and keeps `labels`.
    pub fn as_label(&self, query: &str, name: &str, labels: &[&str]) -> String {
        format!(r#"count_values by {} ("{name}", {query})"#, self.subject(labels))
    }

    /// The `level` of each subject that is in one of `states`, with the label `state`. The worst replica counts.
    pub fn levels(&self, states: impl IntoIterator<Item = State>) -> String {
        let one = |state: State| {
            let series = self.series(metrics::SUBJECT_STATE, &format!("state=\"{}\"", state.as_str()));
            format!("({series} == 1) * {}", level(state))
        };
        let any = states.into_iter().map(one).collect::<Vec<_>>().join(" or ");
        format!("bottomk by {} (1, max by {} ({any}))", self.subject(&[]), self.subject(&["state"]))
    }

    /// 1 for each subject that some replica has in one of `states`.
    pub fn in_state(&self, states: impl IntoIterator<Item = State>) -> String {
        let states: Vec<_> = states.into_iter().map(State::as_str).collect();
        let series = self.series(metrics::SUBJECT_STATE, &format!("state=~\"{}\"", states.join("|")));
        format!("max by {} ({series} == 1)", self.subject(&[]))
    }

    /// 1 for each subject with a cause, with `cause` and `labels`. A replica that knows it beats one that does not.
    pub fn cause(&self, metric: Metric, labels: &[&str]) -> String {
        let (subject, by) = (self.subject(&[]), self.subject(&[&["cause"], labels].concat()));
        let known = self.series(metric, &format!("cause!=\"{}\"", crate::core::causes::UNKNOWN));
        format!("topk by {subject} (1, max by {by} ({known} or on {subject} {}))", self.series(metric, ""))
    }

    /// How many series `query` has. It is 0 only while stagewatch is there to say so.
    pub fn count(&self, query: &str) -> String {
        format!("count({query}) or 0 * count({})", self.series(metrics::BUILD_INFO, ""))
    }

    /// The share of each quota that is used or reserved. One that is unlimited, or zero, has none.
    pub fn quota_ratio(&self) -> String {
        format!(
            "1 - {} / ({} > 0 < +Inf)",
            self.merged(metrics::QUOTA_HEADROOM),
            self.merged(metrics::QUOTA_LIMIT)
        )
    }
}
