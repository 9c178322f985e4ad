//! Conditions, and Cluster API's two sets of them.

use jiff::Timestamp;
use serde::Deserialize;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Condition {
    #[serde(rename = "type")]
    pub name: Str,
    #[serde(default)]
    pub status: Status,
    #[serde(default)]
    pub reason: Str,
    #[serde(default)]
    pub message: Box<str>,
    #[serde(rename = "lastTransitionTime")]
    pub since: Option<Timestamp>,
}

impl Condition {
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
    pub fn new(mut list: Vec<Condition>) -> Self {
        for condition in &mut list {
            if condition.message.len() > super::MAX_TEXT {
                condition.message = bounded(&condition.message).into();
            }
        }
        Self { list: list.into(), old: false }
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
        self.when_true(name)?.since
    }
}
