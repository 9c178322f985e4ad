//! What the operator itself says of a Cluster: in `status.error`, in kopf's annotation, and in its log.

use std::time::Duration;

use once_cell::sync::Lazy;
use regex::Regex;

use super::Appliance;
use crate::core::judgement::Draft;
use crate::core::scrub::before_quoted_object;
use crate::platforms::caas::facts::remarks::is_polling;
use crate::platforms::caas::facts::task::{self, Failure};

/// The operator touches a Cluster every 20 seconds while it waits for a Job.
const SILENCE: Duration = Duration::from_mins(5);
const DELETE_ERROR: &str = "Failure when trying to delete";
const DELETE_RETRY: &str = "Delete job failed";

static REASON: Lazy<Regex> =
    Lazy::new(|| Regex::new(r"(?s)Task:'(.*?)' Error:(.*)").expect("a valid pattern"));

fn failure_in(text: &str) -> Option<Failure> {
    let found = REASON.captures(text)?;
    Some(Failure { task: task::name(&found[1]), message: task::excerpt(&found[2]), ..Failure::default() })
}

impl<'a> Appliance<'a> {
    /// The last error of a handler, unless that is only waiting for a Job.
    pub fn complaint(&self) -> Option<&'a str> {
        let logged = || {
            let notes = &self.view.error_log(&self.object.key)?.errors;
            let since = self.object.deleted.or(self.object.created);
            let recent = notes.iter().filter(|note| note.last >= since);
            recent.max_by_key(|note| note.last).map(|note| note.text.as_str())
        };
        let recorded =
            self.cluster.handler.as_ref().map(|it| it.message.as_str()).filter(|it| !it.is_empty());
        recorded.or_else(logged).filter(|message| !is_polling(message)).map(before_quoted_object)
    }

    /// `status.error` is cleared during each try, and the annotation then still has it.
    pub fn failed_removal(&self) -> Option<&'a str> {
        let error = Some(self.cluster.error.as_str()).filter(|error| error.starts_with(DELETE_ERROR));
        error.or(self.complaint().filter(|message| message.starts_with(DELETE_RETRY)))
    }

    /// The last task that failed, which Ansible may have ignored or rescued.
    pub fn reported_failure(&self) -> Option<Failure> {
        match self.object.deleted {
            Some(_) => failure_in(self.failed_removal()?),
            None => failure_in(&self.cluster.error).filter(|_| self.is_in("Failed")),
        }
    }

    /// For an operator that should be following a Job.
    pub fn note_operator_trouble(&self, out: &mut Draft) {
        if let Some(complaint) = self.complaint() {
            out.observations.symptom(&self.object.key, format!("The operator's handler fails: {complaint}"));
        } else if self.is_in("Creating")
            && self.cluster.heartbeat.is_some_and(|at| self.view.has_passed(at, SILENCE))
        {
            out.observations.symptom(&self.object.key, "The operator has stopped updating its status.");
        }
    }
}
