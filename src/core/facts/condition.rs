//! Conditions, and Cluster API's two sets of them.

use std::collections::HashSet;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use once_cell::sync::Lazy;
use serde::Deserialize;

use super::{MAX_TEXT, Str, head};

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub enum Status {
    True,
    False,
    #[default]
    #[serde(other)]
    Unknown,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Status::True => "True",
            Status::False => "False",
            Status::Unknown => "Unknown",
        }
    }
}

/// A fleet has a hundred thousand conditions, which say a few hundred things. So they share what they say.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Wire")]
pub struct Condition {
    said: Arc<Said>,
    /// Microseconds, in a third of the room of an optional time.
    since: i64,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Said {
    pub name: Str,
    pub status: Status,
    pub reason: Str,
    pub message: Box<str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wire {
    r#type: Str,
    #[serde(default)]
    status: Status,
    #[serde(default)]
    reason: Str,
    #[serde(default)]
    message: String,
    last_transition_time: Option<Timestamp>,
}

/// It is emptied when full, so that ever new reasons cannot fill memory.
const MAX_SHARED: usize = 4096;
static SHARED: Lazy<Mutex<HashSet<Arc<Said>>>> = Lazy::new(Mutex::default);

/// Only what is short and has no message is likely to be said again.
fn shared(said: Said) -> Arc<Said> {
    if !said.message.is_empty() || said.name.len() + said.reason.len() > 256 {
        return Arc::new(said);
    }
    let mut known = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(same) = known.get(&said) {
        return same.clone();
    }
    if known.len() >= MAX_SHARED {
        known.clear();
    }
    let said = Arc::new(said);
    known.insert(said.clone());
    said
}

impl From<Wire> for Condition {
    fn from(Wire { r#type: name, status, reason, message, last_transition_time }: Wire) -> Self {
        let said = shared(Said { name, status, reason, message: head(&message, MAX_TEXT).into() });
        Self { said, since: last_transition_time.map_or(i64::MIN, Timestamp::as_microsecond) }
    }
}

impl Deref for Condition {
    type Target = Said;

    fn deref(&self) -> &Said {
        &self.said
    }
}

impl Condition {
    pub fn since(&self) -> Option<Timestamp> {
        (self.since != i64::MIN).then(|| Timestamp::from_microsecond(self.since).ok())?
    }

    pub fn is_true(&self) -> bool {
        self.status == Status::True
    }

    pub fn is_false(&self) -> bool {
        self.status == Status::False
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
