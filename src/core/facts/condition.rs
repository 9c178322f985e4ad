//! Conditions, and Cluster API's two sets of them.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use once_cell::sync::Lazy;
use serde::Deserialize;
use strum::IntoStaticStr;

use super::{Str, bounded};

/// Types for which True is the abnormal value.
const TRUE_IS_ABNORMAL: &[&str] = &[
    "Paused",
    "Deleting",
    "RollingOut",
    "ScalingUp",
    "ScalingDown",
    "Remediating",
    "Updating",
    "ReplicaFailure",
    "Degraded",
    "Progressing",
    "Failing",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, IntoStaticStr)]
pub enum Status {
    True,
    False,
    #[default]
    #[serde(other)]
    Unknown,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// How bad a False condition of Cluster API's old set is. Other conditions do not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum Severity {
    Error,
    Warning,
    Info,
    #[default]
    #[serde(other)]
    Unstated,
}

/// A fleet has a hundred thousand conditions, with only a few hundred different contents, so equal contents are shared.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Wire")]
pub struct Condition {
    content: Arc<Content>,
    /// The last transition in whole seconds, as Kubernetes gives it. A `Timestamp` would double the size of a condition.
    since: Option<NonZeroU32>,
    /// The generation of the object that it describes, or 0 if it does not say.
    observed_generation: u32,
}

/// All of a condition but its time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Content {
    pub name: Str,
    pub status: Status,
    pub severity: Severity,
    pub reason: Str,
    pub message: Box<str>,
    /// It describes an earlier generation of its object's spec.
    pub is_outdated: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wire {
    r#type: Str,
    #[serde(default)]
    status: Status,
    severity: Option<Severity>,
    observed_generation: Option<i64>,
    #[serde(default)]
    reason: Str,
    #[serde(default)]
    message: String,
    last_transition_time: Option<Timestamp>,
}

/// The set of shared contents is emptied when full, so that ever new reasons cannot fill memory.
const MAX_SHARED: usize = 4096;
static SHARED: Lazy<Mutex<HashSet<Arc<Content>>>> = Lazy::new(Mutex::default);

/// Only a content that is short and has no message is likely to come again, so no other is shared.
fn shared(content: Content) -> Arc<Content> {
    if !content.message.is_empty() || content.name.len() + content.reason.len() > 256 {
        return Arc::new(content);
    }
    let mut known = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(same) = known.get(&content) {
        return same.clone();
    }
    if known.len() >= MAX_SHARED {
        known.clear();
    }
    let content = Arc::new(content);
    known.insert(content.clone());
    content
}

impl From<Wire> for Condition {
    fn from(wire: Wire) -> Self {
        let content = shared(Content {
            name: wire.r#type,
            status: wire.status,
            severity: wire.severity.unwrap_or_default(),
            reason: wire.reason,
            message: bounded(&wire.message).into(),
            is_outdated: false,
        });
        let observed_generation = wire.observed_generation.and_then(|number| number.try_into().ok());
        Self {
            content,
            // Go's zero time, and any other before 1970, is none.
            since: wire
                .last_transition_time
                .and_then(|time| NonZeroU32::new(time.as_second().clamp(0, u32::MAX.into()) as u32)),
            observed_generation: observed_generation.unwrap_or(0),
        }
    }
}

impl Deref for Condition {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl Condition {
    pub fn since(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.since?.get().into()).ok()
    }

    pub fn is_true(&self) -> bool {
        self.status == Status::True
    }

    pub fn is_false(&self) -> bool {
        self.status == Status::False
    }

    /// Whether its controller calls it a part of ordinary progress.
    pub fn is_info(&self) -> bool {
        self.severity == Severity::Info
    }

    pub fn is_abnormal(&self) -> bool {
        match self.status {
            Status::Unknown => true,
            _ => self.is_true() == TRUE_IS_ABNORMAL.contains(&self.name.as_str()),
        }
    }

    /// The message, or the reason where there is none.
    pub fn text(&self) -> &str {
        if self.message.is_empty() { &self.reason } else { &self.message }
    }
}

/// One set of conditions. Where Cluster API offers both, only the new one is kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conditions {
    list: Box<[Condition]>,
    /// Cluster API's old set, whose times also move when only a reason or a message changes.
    pub old: bool,
}

impl Conditions {
    pub fn new(list: Vec<Condition>) -> Self {
        // A copy of the right size: shrinking in place would leave a hole behind each list.
        Self { list: list.as_slice().into(), old: false }
    }

    pub fn old(list: Vec<Condition>) -> Self {
        Self { old: true, ..Self::new(list) }
    }

    /// Marks the conditions that describe a generation before the object's own.
    pub fn mark_outdated(&mut self, generation: i64) {
        for condition in &mut self.list {
            if (1..generation).contains(&i64::from(condition.observed_generation)) {
                condition.content = shared(Content { is_outdated: true, ..Content::clone(condition) });
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Condition> {
        self.list.iter()
    }

    pub fn get(&self, name: &str) -> Option<&Condition> {
        self.iter().find(|condition| condition.name == name)
    }

    pub fn when_true(&self, name: &str) -> Option<&Condition> {
        self.get(name).filter(|condition| condition.is_true())
    }

    pub fn when_false(&self, name: &str) -> Option<&Condition> {
        self.get(name).filter(|condition| condition.is_false())
    }

    pub fn true_since(&self, name: &str) -> Option<Timestamp> {
        self.when_true(name)?.since()
    }
}
