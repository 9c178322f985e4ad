//! Judges the subjects that are due, and publishes, keeps or withdraws the verdict of each.

use std::sync::Arc;

use jiff::Timestamp;

use super::memory::Memory;
use super::other_subjects::Consultation;
use super::requests::SubjectRequests;
use super::verdict::{self, Verdict};
use super::{Engine, Sighting};
use crate::core::alerts;
use crate::core::causes::{Code, redact};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Key, Object};
use crate::core::judgement::{OtherSubjects, Reads, View, versions};
use crate::core::report::{Published, Subject};

/// The result of judging one key, before the engine has acted on it.
pub(super) struct Judgement {
    /// `None` if the key is that of no subject at present.
    pub verdict: Option<Verdict>,
    /// The subject's memory, brought up to date. It is stored only if the verdict is published.
    memory: Memory,
    pub reads: Reads,
    top_object: TopObject,
}

#[derive(Clone, Copy, PartialEq)]
enum TopObject {
    Present,
    /// Its kind has been listed, and it was not there.
    Gone,
    /// It is not in the store, but its kind has not been listed, so it may exist.
    Unknown,
}

impl Engine {
    /// Judges every subject whose facts changed or whose time has come.
    pub fn judge(&mut self, now: Timestamp) {
        // A verdict that was reached at a later time has no reason of its own to be judged again.
        if self.last_judged.replace(now).is_some_and(|last| now < last) {
            self.dirty.extend(self.memories.keys().cloned());
        }
        self.first_judged.get_or_insert(now);
        self.run_surveys(now);
        self.dirty.extend(self.index.due(now));
        // A verdict that merges incidents marks the other subjects in them.
        while let Some(key) = self.dirty.pop_first() {
            self.judge_one(&key, now);
        }
        if std::mem::take(&mut self.fleet_changed) {
            let samples = Arc::new(self.fleet_samples(now));
            self.change_report(|report| report.samples = samples);
        }
        if let Some(sources) = self.health.take_changed() {
            self.change_report(|report| report.sources = sources);
        }
    }

    fn judge_one(&mut self, key: &Key, now: Timestamp) {
        let published = self.snapshot().subjects.get(key).cloned();
        let earlier = published.as_ref().map(|published| &published.subject);
        let others = Consultation::new(self, now);
        let Some(mut judgement) = self.run_judgement(key, earlier, now, Some(&others)) else { return };
        let answers = others.finish(&mut judgement.reads);

        let is_blind = self.is_blind(key, &judgement, earlier);
        let Judgement { verdict, mut memory, reads, top_object } = judgement;
        if is_blind {
            self.index.watch(key, reads.topics);
            self.sight(key, Sighting::Blind);
            // The earlier verdict stands. A subject that has none is listed, in the state `unknown`.
            if let (Some(verdict), None) = (verdict, earlier) {
                let missing_evidence = reads.lacking.iter().map(|line| redact::clean(line)).collect();
                self.publish(
                    key,
                    Subject { identity: verdict.subject.identity, missing_evidence, ..Subject::default() },
                );
            }
        } else if let Some(mut verdict) = verdict {
            self.merge_incidents(key, &mut verdict.subject, &answers);
            self.index.watch_judged(key, reads.topics, reads.wake);
            memory.partly_read = reads.unreadable;
            self.remember(key, memory);
            self.set_requests(key, verdict.requests);
            let published = self.publish_if_changed(key, verdict.subject, published.clone());
            self.sight(key, Sighting::Judged(published, Box::new(verdict.course)));
        } else {
            // An object that is no subject may become one when something that was read for it changes.
            let topics = if top_object == TopObject::Present { reads.topics } else { Vec::new() };
            self.index.watch(key, topics);
            if earlier.is_some() || self.was_subject(key) {
                self.sight(
                    key,
                    if top_object == TopObject::Present { Sighting::Withdrawn } else { Sighting::Gone },
                );
            }
            self.forget_subject(key);
        }
    }

    /// Asks the platform for its assessment, and reaches a verdict. `None` if no platform has subjects of this kind.
    pub(super) fn run_judgement(
        &self,
        key: &Key,
        earlier: Option<&Subject>,
        now: Timestamp,
        others: Option<&dyn OtherSubjects>,
    ) -> Option<Judgement> {
        let (platform, root) = self.registry().root(key.kind)?;
        let mut view = View::new(&self.store, &self.catalogue, &self.settings, now);
        let coverage = view.coverage(key.kind, &key.namespace);
        let object = view.get(key);
        let top_object = match (object, coverage) {
            (Some(_), _) => TopObject::Present,
            (None, Coverage::Complete | Coverage::NotInstalled) => TopObject::Gone,
            (None, _) => TopObject::Unknown,
        };

        let mut memory = self.recall(key, object);
        view.platform = platform.name;
        view.was_ready = memory.was_ready;
        view.earlier = earlier;
        view.others = others;
        view.recalled = memory.last_cause();

        let mut assessment = object.and_then(|object| (root.assess)(&view, object));
        for parent in self.registry().parents().filter(|parent| parent.makes == key.kind) {
            assessment = (parent.assess)(&view, key, assessment);
        }
        if let (Some(assessment), Some(object)) = (&mut assessment, object) {
            assessment.observations.warnings.extend(versions::missing_creation_time(object));
        }
        let verdict =
            assessment.map(|assessment| verdict::reach(&view, platform, key, assessment, &mut memory));
        Some(Judgement { verdict, memory, reads: view.into_reads(), top_object })
    }

    /// A copy of the subject's memory. It is blank for a new subject, also for one that reuses an old name.
    fn recall(&self, key: &Key, top_object: Option<&Object>) -> Memory {
        match self.memories.get(key) {
            Some(memory) if top_object.is_none_or(|object| memory.is_about(object)) => Memory::clone(memory),
            _ => Memory::default(),
        }
    }

    /// Whether too little could be read to trust the judgement. Blindness neither raises nor resolves an incident.
    fn is_blind(&self, key: &Key, judgement: &Judgement, earlier: Option<&Subject>) -> bool {
        let Some(verdict) = &judgement.verdict else {
            return (earlier.is_some() || self.was_subject(key))
                && judgement.top_object == TopObject::Unknown;
        };
        let has_error = verdict.subject.cause.as_ref().is_some_and(|cause| cause.basis.is_error());
        if judgement.reads.stale || (!judgement.reads.lacking.is_empty() && !has_error) {
            return true;
        }
        // After a restart, objects that cannot be read are not stale, since this process has never listed them.
        // An incident from the state file stands if it was judged with those objects.
        let is_newly_unreadable = judgement.reads.unreadable && !judgement.memory.partly_read;
        let was_alarming = earlier.is_some_and(|subject| subject.state.is_alarming());
        is_newly_unreadable && was_alarming && !self.index.has_judged(key)
    }

    fn was_subject(&self, key: &Key) -> bool {
        self.memories.contains_key(key) || self.is_expected(key)
    }

    fn remember(&mut self, key: &Key, memory: Memory) {
        if self.memories.get(key).is_none_or(|stored| **stored != memory) {
            self.memories.insert(key.clone(), Arc::new(memory));
            self.memory_changed = true;
        }
    }

    fn forget_subject(&mut self, key: &Key) {
        self.memory_changed |= self.memories.remove(key).is_some();
        self.set_requests(key, SubjectRequests::default());
        self.set_merged_incident(key, None);
        self.change_report(|report| report.subjects.remove(key));
    }

    fn set_requests(&mut self, key: &Key, requests: SubjectRequests) {
        for dropped_cluster in self.requests.replace(key, requests) {
            self.store.set_workload(dropped_cluster, None);
        }
    }

    fn with_alert(&self, mut subject: Subject) -> Published {
        let following_since = if self.settings.is_live() { self.first_judged } else { None };
        alerts::decide(&mut subject, &self.catalogue, &self.settings.alerts, following_since);
        Published::new(subject, &self.settings.alerts)
    }

    pub(super) fn publish(&mut self, key: &Key, subject: Subject) {
        let published = Arc::new(self.with_alert(subject));
        self.change_report(|report| report.subjects.insert(key.clone(), published));
    }

    /// Returns the verdict that then stands.
    fn publish_if_changed(
        &mut self,
        key: &Key,
        subject: Subject,
        earlier: Option<Arc<Published>>,
    ) -> Arc<Published> {
        let fresh = self.with_alert(subject);
        let earlier = match &earlier {
            Some(published) if **published == fresh => return published.clone(),
            other => other.as_ref().map(|published| &published.subject),
        };
        if earlier.is_some_and(Subject::is_in_trouble) || fresh.subject.is_in_trouble() {
            // The state file holds the verdict of each open incident.
            self.memory_changed = true;
            self.log_change(earlier, &fresh.subject);
        }
        let fresh = Arc::new(fresh);
        self.change_report(|report| report.subjects.insert(key.clone(), fresh.clone()));
        fresh
    }

    /// Logs a new state or cause. The verdicts that are reached while the sources load are not news.
    fn log_change(&self, earlier: Option<&Subject>, subject: &Subject) {
        let cause = cause_code(subject);
        let is_same =
            earlier.is_some_and(|earlier| earlier.state == subject.state && cause_code(earlier) == cause);
        if is_same || !self.snapshot().loaded {
            return;
        }
        tracing::info!(
            platform = subject.identity.platform.as_str(),
            subject = subject.identity.title(),
            state = subject.state.as_str(),
            stage = subject.stage.as_deref(),
            cause = cause.map(Code::as_str),
            "verdict changed"
        );
    }
}

fn cause_code(subject: &Subject) -> Option<Code> {
    subject.cause.as_ref().map(|cause| cause.code)
}
