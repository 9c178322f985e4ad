//! How a metric is declared. The exposition and the manual are both made from the declarations.

use std::cmp::Ordering;
use std::fmt;

use crate::core::facts::Str;

pub const SUBJECT_LABELS: [&str; 4] = ["platform", "subject_namespace", "subject", "subject_id"];
pub const QUOTA_LABELS: [&str; 6] =
    ["cloud", "cloud_region", "project_id", "project_name", "openstack_service", "resource"];

pub struct Declaration {
    /// Its place in a scrape, which no other metric may have. [`declare_metrics`] sets it.
    pub order: u16,
    pub name: &'static str,
    /// `gauge`, `counter` or `histogram`.
    pub kind: &'static str,
    /// Whether the subject's labels come before `labels`.
    pub of_subject: bool,
    pub labels: &'static [&'static str],
    pub help: &'static str,
}

/// Declares a constant for each metric, and one that lists them all. The number is the group's position among all
/// groups (see the registry), and no two groups may share one.
///
/// Each is `CONSTANT = "name", SORT, [labels], "help";`. The sort is `subject` or `fleet` for a gauge, else `counter` or
/// `histogram`.
macro_rules! declare_metrics {
    (@of subject) => { true };
    (@of $other:ident) => { false };
    (@kind counter) => { "counter" };
    (@kind histogram) => { "histogram" };
    (@kind $other:ident) => { "gauge" };
    ($list:ident at $position:literal; $($metric:ident = $name:literal, $of:ident, $labels:expr, $help:literal;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum $list { $($metric),* }

        pub const $list: &[$crate::core::report::Metric] = &[$($metric),*];

        $(pub const $metric: $crate::core::report::Metric = {
            use $crate::core::report::metric::{Declaration, Metric};
            static DECLARATION: Declaration = Declaration {
                order: $position * 100 + $list::$metric as u16,
                name: concat!("stagewatch_", $name),
                kind: declare_metrics!(@kind $of),
                of_subject: declare_metrics!(@of $of),
                labels: &$labels,
                help: $help,
            };
            Metric::new(&DECLARATION)
        };)*
    };
}
pub(crate) use declare_metrics;

#[derive(Clone, Copy)]
pub struct Metric(&'static Declaration);

impl Metric {
    pub const fn new(declaration: &'static Declaration) -> Self {
        Self(declaration)
    }

    pub fn declaration(self) -> &'static Declaration {
        self.0
    }
}

impl Ord for Metric {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.order.cmp(&other.0.order)
    }
}

impl PartialOrd for Metric {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.0.order == other.0.order
    }
}

impl Eq for Metric {}

impl fmt::Debug for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.name)
    }
}

/// One value of a metric. `labels` follow the order of its declaration, and an empty one is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub metric: Metric,
    pub labels: Box<[Str]>,
    pub value: f64,
}

impl Sample {
    pub fn new<const N: usize>(metric: Metric, labels: [&str; N], value: impl Into<f64>) -> Self {
        debug_assert_eq!(N, metric.declaration().labels.len(), "labels of {metric:?}");
        Self { metric, labels: labels.map(Str::from).into(), value: value.into() }
    }
}

impl Declaration {
    /// The lines that stand before its samples in a scrape.
    pub fn write_header(&self, out: &mut String) {
        out.extend(["# HELP ", self.name, " ", self.help, "\n# TYPE ", self.name, " ", self.kind, "\n"]);
    }
}
