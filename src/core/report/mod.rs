//! The verdicts, as everything downstream reads them. All text in here has been redacted.

mod alert_samples;
pub mod exposition;
pub mod metric;
pub mod metrics;
mod texts;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::alerts::{Alert, Likeness, Policy};
use super::causes::{Code, Owner, UNKNOWN, Values};
use super::facts::quota::Quotas;
use super::facts::{Key, Str};
use super::judgement::{Basis, Impact};
pub use alert_samples::alert_lines;
use exposition::Encoded;
pub use metric::{Metric, Sample};
pub use texts::{Excerpt, TextFinding, TextFindings};

/// Stands in a path for the namespace of a subject that has none.
pub const NO_NAMESPACE: &str = "-";
/// The characters that are percent-encoded in a segment of a path, or in a value of a query.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn url_encoded(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

/// The states of a subject, worst first, which is their order in the terminal and on the web page.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Degraded,
    Failed,
    Stuck,
    #[default]
    Unknown,
    Progressing,
    Deleting,
    Paused,
    Ready,
}

impl State {
    pub const ALL: [State; State::VARIANTS.len()] = *State::VARIANTS.as_array().expect("the same length");

    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether a subject in this state has a cause.
    pub fn is_alarming(self) -> bool {
        matches!(self, State::Degraded | State::Failed | State::Stuck)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Identity {
    pub platform: Str,
    pub namespace: Str,
    pub name: Str,
    /// Set where names can repeat.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub id: Str,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub project_id: Str,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub version: Str,
    /// The name of its top Kubernetes object.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub resource_name: Str,
}

impl Identity {
    /// The name as a person would write it, with the namespace if there is one.
    pub fn title(&self) -> String {
        if self.namespace.is_empty() {
            self.name.to_string()
        } else {
            format!("{}/{}", self.namespace, self.name)
        }
    }

    /// The label `scope` of a fault that is the subject's own.
    pub fn scope(&self) -> String {
        let handle = if self.id.is_empty() { self.title() } else { self.id.to_string() };
        format!("subject/{}/{handle}", self.platform)
    }

    /// The link from the site's root to the subject's page. It uses the id where there is one, as names can repeat.
    pub fn path(&self) -> String {
        let namespace = if self.namespace.is_empty() { NO_NAMESPACE } else { &self.namespace };
        let id_or_name = if self.id.is_empty() { &self.name } else { &self.id };
        format!("subjects/{}", [&self.platform, namespace, id_or_name].map(url_encoded).join("/"))
    }

    pub fn is_same_subject(&self, other: &Self) -> bool {
        let has_same_name = self.namespace == other.namespace && self.name == other.name;
        self.platform == other.platform && self.id == other.id && (!self.id.is_empty() || has_same_name)
    }

    /// Whether `name`, as a person has typed it, is one of the subject's names.
    pub fn answers_to(&self, name: &str) -> bool {
        let names = [&self.name, &self.id, &self.resource_name];
        !name.is_empty() && (names.iter().any(|own| own.as_str() == name) || self.title() == name)
    }
}

/// The verdict on one thing that is being provisioned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subject {
    #[serde(flatten)]
    pub identity: Identity,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub project_name: Str,
    /// The labels that the site passes on to alerts.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    pub state: State,
    pub stage: Option<Str>,
    pub cause: Option<Diagnosis>,
    /// When an alarming subject last made progress, where that is known.
    pub stuck_since: Option<Timestamp>,
    /// Whether its cause deserves an alert now.
    pub alerting: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alert: Option<Box<Alert>>,
    #[serde(skip)]
    pub likeness: Option<Likeness>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pause: Option<Pause>,
    /// When its first certificates expire, if that is soon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificates_expiring: Option<Timestamp>,
    /// The title of the subject whose alert reports this one's trouble too.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub alerted_with: String,
    pub ignored: bool,
    /// The subject has made no progress for so long that it is no longer news.
    pub long_stuck: bool,
    /// The subject was in use before its present trouble or operation.
    pub has_worked: bool,
    pub stages: Vec<Stage>,
    /// What the subject is busy with inside its stage, such as an Ansible task.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub activity: String,
    pub symptoms: Vec<Observation>,
    /// Real errors that are not the cause, and are not known to follow from it.
    pub other_errors: Vec<Observation>,
    pub missing_evidence: Vec<String>,
    /// The quotas that the subject needs, or that it lacks room in.
    pub quotas: Vec<QuotaLine>,
    /// What it lacked of quotas that can no longer be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub last_known_shortfalls: Vec<QuotaLine>,
    /// Settings on the subject that could not be used, and limits that it has passed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Conditions, and the platform's own gauges. Empty once the subject is published.
    #[serde(skip)]
    pub samples: Vec<Sample>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    /// `None` if the objects do not say.
    pub since: Option<Timestamp>,
    pub too_long: bool,
    /// What was wrong when it was paused, or has gone wrong since.
    pub trouble: Option<Box<Diagnosis>>,
}

impl Subject {
    /// Whether it is in trouble, be it paused or not.
    pub fn is_in_trouble(&self) -> bool {
        self.state.is_alarming() || self.pause.as_ref().is_some_and(|pause| pause.trouble.is_some())
    }

    /// The name of its project, or else the id. Empty if neither is known.
    pub fn project(&self) -> &str {
        if self.project_name.is_empty() { &self.identity.project_id } else { &self.project_name }
    }

    pub fn current_stage(&self) -> Option<&Stage> {
        self.stages.iter().find(|stage| Some(&stage.name) == self.stage.as_ref())
    }

    /// The stages that are done, as a share of all.
    pub fn progress(&self) -> f64 {
        let done = self.stages.iter().filter(|stage| stage.complete == Some(true)).count();
        done as f64 / self.stages.len().max(1) as f64
    }

    /// How long the current stage has run so far, or how long a finished one took.
    pub fn seconds_in(&self, stage: &Stage, now: Timestamp) -> Option<i64> {
        let end = if Some(&stage.name) == self.stage.as_ref() { now } else { stage.finished? };
        Some(seconds_between(stage.started?, end))
    }
}

/// Never negative, as the clocks of two objects may disagree.
pub fn seconds_between(start: Timestamp, end: Timestamp) -> i64 {
    (end.as_second() - start.as_second()).max(0)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub name: Str,
    /// `None` where the evidence does not show it.
    pub complete: Option<bool>,
    pub started: Option<Timestamp>,
    pub finished: Option<Timestamp>,
    pub budget_seconds: u64,
}

/// A root cause: its entry in the catalogue, the evidence for it, and the next steps with their values filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub code: Code,
    pub meaning: String,
    #[serde(default)]
    pub basis: Basis,
    #[serde(default)]
    pub impact: Impact,
    /// What is lost, with counts. Empty if nothing is, or if the objects do not say.
    #[serde(default)]
    pub lost: String,
    pub definite: bool,
    pub owner: Owner,
    pub scope: String,
    pub object: String,
    pub detail: String,
    pub message: String,
    pub since: Option<Timestamp>,
    /// The objects above the one that holds the evidence, from the top, and what each says.
    pub chain: Vec<Observation>,
    /// The errors in the text files that were given beside the subject, the likeliest root first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<Excerpt>,
    /// `steps`, each as one line.
    pub next_steps: Vec<String>,
    pub steps: Vec<NextStep>,
    /// For a tenant's fault, where the tenant cannot reach the management cluster: the steps that the tenant can take.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tenant_steps: Vec<NextStep>,
    /// What was filled into the steps.
    pub values: Values,
}

impl Diagnosis {
    /// Only a cause that is known, and is no guess, lets the reader ignore the rest.
    pub fn explains_symptoms(&self) -> bool {
        self.code != UNKNOWN && self.basis != Basis::Inferred
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextStep {
    pub text: String,
    pub command: Option<String>,
}

impl NextStep {
    pub fn as_one_line(&self) -> String {
        match &self.command {
            Some(command) => format!("{}: {command}", self.text),
            None => format!("{}.", self.text.trim_end_matches('.')),
        }
    }
}

/// An object, and what it says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observation {
    pub object: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuotaLine {
    pub service: Str,
    pub resource: Str,
    /// `None` is unlimited.
    pub limit: Option<i64>,
    /// With what is reserved.
    pub used: i64,
    /// The part of `used` that is only reserved.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reserved: i64,
    /// What the subject has yet to create.
    pub needed: Option<i64>,
    pub shortfall: i64,
}

fn is_zero(number: &i64) -> bool {
    *number == 0
}

/// The values of `metric::QUOTA_LABELS`.
pub fn quota_labels<'a>(quotas: &'a Quotas, resource: &'a str) -> [&'a str; 6] {
    let project = &quotas.project;
    [&project.cloud, &project.region, &project.id, &project.name, quotas.service, resource]
}

/// One service's quotas for one project, and their samples.
#[derive(Debug)]
pub struct PublishedQuotas {
    pub quotas: Arc<Quotas>,
    pub encoded: Encoded,
}

impl PublishedQuotas {
    pub fn new(quotas: Arc<Quotas>) -> Self {
        Self { encoded: exposition::encode_quotas(&quotas), quotas }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceHealth {
    pub name: Str,
    pub up: bool,
    pub error: Option<String>,
    pub last_success: Option<Timestamp>,
}

/// A subject and its samples, which are kept only in their encoded form.
#[derive(Debug, PartialEq)]
pub struct Published {
    pub subject: Subject,
    pub encoded: Encoded,
}

impl Published {
    pub fn new(subject: Subject, policy: &Policy) -> Self {
        Self {
            encoded: exposition::encode(&subject, policy),
            subject: Subject { samples: Vec::new(), ..subject },
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Every source has loaded once, or failed.
    pub loaded: bool,
    /// By the key of the subject's top object.
    pub subjects: BTreeMap<Key, Arc<Published>>,
    pub quotas: BTreeMap<Key, Arc<PublishedQuotas>>,
    pub sources: Vec<SourceHealth>,
    /// Gauges that belong to no subject.
    pub samples: Arc<Vec<Sample>>,
    /// Only a single judgement of saved files has any.
    pub findings: TextFindings,
    pub policy: Arc<Policy>,
    /// For verdicts on saved files that are being served: what could not be read in them.
    pub skipped_in_files: Option<Vec<String>>,
}

impl Report {
    /// Adds the subjects and findings of a report on other files. Their keys are changed, as they may be the same.
    pub fn add_other_site(&mut self, other: Report) {
        let prefix = self.subjects.len();
        for (key, published) in other.subjects {
            self.subjects
                .insert(Key::new(key.kind, &format!("{prefix}/{}", key.namespace), &key.name), published);
        }
        self.findings.list.extend(other.findings.list);
    }

    /// The subjects in the order in which they deserve attention.
    pub fn worst_first(&self) -> Vec<&Subject> {
        let mut subjects: Vec<_> = self.subjects.values().map(|published| &published.subject).collect();
        subjects.sort_by_key(|subject| {
            // Ignored subjects come last, and old wrecks after the other incidents, as they are known already.
            let group = (subject.ignored, !subject.state.is_alarming(), subject.long_stuck, subject.state);
            // Within a group the newest incident leads, and one whose start is unknown comes last.
            let newest_first = Reverse(subject.stuck_since);
            let Identity { platform, namespace, name, .. } = &subject.identity;
            (group, newest_first, platform, namespace, name)
        });
        subjects
    }
}
