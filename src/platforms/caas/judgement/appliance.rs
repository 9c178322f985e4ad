//! A Cluster with its Jobs, and what the operator reports of it: in `status.error`, in kopf's annotation, and in the
//! operator's log.

use std::time::Duration;

use once_cell::sync::Lazy;
use regex::Regex;

use super::errors;
use super::job::AnsibleJob;
use crate::core::facts::store::{Coverage, ErrorRecord};
use crate::core::facts::{Key, Kind, Object, Origin};
use crate::core::judgement::{Finding, View};
use crate::core::report::Observation;
use crate::core::scrub::before_quoted_object;
use crate::core::text::pattern;
use crate::platforms::caas::facts::job::Action;
use crate::platforms::caas::facts::operator_log::is_polling;
use crate::platforms::caas::facts::task::{self, TaskFailure};
use crate::platforms::caas::facts::{Cluster, Job, happened_since, phases};
use crate::platforms::caas::kinds;

/// The operator touches a Cluster every 20 seconds while it waits for a Job.
const HEARTBEAT_TIMEOUT: Duration = Duration::from_mins(5);
/// How `status.error` begins after a remove Job has failed.
const REMOVAL_ERROR: &str = "Failure when trying to delete";
/// How the handler's error begins after a remove Job has failed.
pub const REMOVAL_RETRY: &str = "Delete job failed";

static QUOTED_TASK: Lazy<Regex> = Lazy::new(|| pattern(r"(?s)Task:'(.*?)' Error:(.*)"));

/// Azimuth's word for what a CaaS Cluster deploys.
pub struct Appliance<'a> {
    pub view: &'a View<'a>,
    pub object: &'a Object,
    pub cluster: &'a Cluster,
    /// Oldest first.
    jobs: Vec<(&'a Object, &'a Job)>,
}

impl<'a> Appliance<'a> {
    pub fn new(view: &'a View<'a>, object: &'a Object) -> Option<Self> {
        // Jobs have no owner, so those of an earlier Cluster with this name may still be there.
        let predates_cluster = |job: &Object| match (job.created, object.created) {
            (Some(job_created), Some(cluster_created)) => job_created < cluster_created,
            _ => false,
        };
        let mut jobs: Vec<_> = view
            .members(kinds::JOB, &object.key.name, Some(&object.key.namespace))
            .into_iter()
            .filter(|member| !predates_cluster(member))
            .filter_map(|member| Some((member, member.body::<Job>()?)))
            .collect();
        // Times are in whole seconds. Of two Jobs with one time, the one that still runs is the newer.
        jobs.sort_by_key(|(member, job)| (member.created, job.active > 0));
        Some(Self { view, object, cluster: object.body()?, jobs })
    }

    pub fn key(&self) -> &'a Key {
        &self.object.key
    }

    pub fn is_in(&self, phase: &str) -> bool {
        self.cluster.phase == phase
    }

    /// The newest Job that creates or updates the appliance.
    pub fn install_job(&self) -> Option<AnsibleJob<'a>> {
        let &(object, job) = self.jobs.iter().rfind(|(_, job)| job.action != Action::Remove)?;
        Some(AnsibleJob::new(self.view, object, job))
    }

    /// The Jobs that remove the appliance, newest first.
    pub fn remove_jobs(&self) -> impl Iterator<Item = AnsibleJob<'a>> {
        let removals = self.jobs.iter().rev().filter(|(_, job)| job.action == Action::Remove);
        removals.map(|&(object, job)| AnsibleJob::new(self.view, object, job))
    }

    /// Whether the platform has been built, whatever has become of it since.
    pub fn has_worked(&self) -> bool {
        let mut installs = self.jobs.iter().filter(|(_, job)| job.action != Action::Remove);
        self.is_in(phases::READY) || installs.any(|(job, _)| job.conditions.when_true("Complete").is_some())
    }

    pub fn is_being_updated(&self) -> bool {
        self.is_in(phases::CONFIGURING) || (self.has_pending_update() && self.is_in(phases::READY))
    }

    /// Whether an update was asked for that the operator has not finished with. The phase changes only once the
    /// update has its Job.
    pub fn has_pending_update(&self) -> bool {
        let is_being_handled = self.cluster.handler.as_ref().is_some_and(|handler| handler.is_update);
        is_being_handled || self.cluster.has_unhandled_change
    }

    /// The failed Job that the operator waits for, and will until someone deletes it.
    pub fn blocking_job(&self) -> Option<AnsibleJob<'a>> {
        if self.object.deleted.is_none() {
            let has_noticed = self.is_in(phases::FAILED) || self.is_in(phases::READY);
            return self.install_job().filter(|job| !has_noticed && job.blocks_operator());
        }
        match self.remove_jobs().next() {
            Some(removal) => removal.blocks_operator().then_some(removal),
            // A deletion waits for the create Job to count a pod, but does not read its log.
            None => {
                self.install_job().filter(|job| job.status.action == Action::Create && job.never_had_pod())
            }
        }
    }

    /// Makes the verdict rest on a kind. Returns the line for the missing evidence if its objects are not all known.
    pub fn require_all(&self, kind: Kind) -> Option<String> {
        match self.view.rely_on(kind, &self.key().namespace) {
            Coverage::Complete | Coverage::NotInstalled => None,
            Coverage::Unreadable(reason) => Some(format!("its {}s: {reason}", kind.name())),
            Coverage::Unseen | Coverage::Stale => Some(format!("its {}s", kind.name())),
        }
    }

    /// The last error of the operator's handler, unless the handler is only waiting for a Job.
    pub fn handler_error(&self) -> Option<&'a str> {
        let message = match &self.cluster.handler {
            Some(handler) if !handler.message.is_empty() => handler.message.as_str(),
            _ => self.logged_handler_error()?,
        };
        if is_polling(message) { None } else { Some(before_quoted_object(message)) }
    }

    /// The same error as a finding. Only the log shows when it began.
    pub fn handler_finding(&self) -> Option<Finding> {
        let text = self.handler_error()?;
        let logged = self.logged_errors().find(|error| before_quoted_object(&error.text) == text);
        let since = logged.and_then(|error| error.failing_since);
        Some(errors::from_outside_cloud(self.view, self.key(), text).since(since))
    }

    fn logged_handler_error(&self) -> Option<&'a str> {
        self.logged_errors().max_by_key(|error| error.last).map(|error| error.text.as_str())
    }

    /// The errors that the operator has logged about this Cluster since its last success. Its Events are only notices.
    pub fn logged_errors(&self) -> impl Iterator<Item = &'a ErrorRecord> {
        let operation_began = self.object.deleted.or(self.object.created);
        let errors = self.view.error_log(self.key()).into_iter().flat_map(|log| &log.errors);
        errors.filter(move |error| error.origin == Origin::Log && happened_since(error.last, operation_began))
    }

    /// What the operator reports of a remove Job that failed.
    pub fn removal_error(&self) -> Option<&'a str> {
        // `status.error` is cleared during each try, and the handler's error then still has the reason.
        let from_handler = self.handler_error().filter(|message| message.starts_with(REMOVAL_RETRY));
        if self.cluster.error.starts_with(REMOVAL_ERROR) { Some(&self.cluster.error) } else { from_handler }
    }

    /// The task that the operator blames. It is the last that failed, which Ansible may have ignored or rescued.
    pub fn reported_failure(&self) -> Option<TaskFailure> {
        let report = if self.object.deleted.is_some() {
            self.removal_error()?
        } else if self.is_in(phases::FAILED) {
            self.cluster.error.as_str()
        } else {
            return None;
        };
        let quoted = QUOTED_TASK.captures(report)?;
        Some(TaskFailure {
            task: task::bounded_name(&quoted[1]),
            message: task::excerpt(&quoted[2]),
            ..TaskFailure::default()
        })
    }

    /// The sign that an operator which should be following the create Job is not, and gives no error.
    pub fn lost_heartbeat(&self) -> Option<Observation> {
        let is_lost = self.is_in(phases::CREATING)
            && self.handler_error().is_none()
            && self.view.has_passed(self.cluster.heartbeat?, HEARTBEAT_TIMEOUT);
        let message = "azimuth-caas-operator has stopped updating its status.";
        is_lost.then(|| Observation { object: self.key().to_string(), message: message.to_owned() })
    }
}
