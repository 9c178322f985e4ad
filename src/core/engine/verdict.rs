//! From a platform's assessment to the subject as it is published, with the memory brought up to date on the way.

use std::time::Duration;

use jiff::Timestamp;

use super::evaluation::Evaluation;
use super::memory::{Memory, Recollection};
use super::requests::SubjectRequests;
use super::{Course, diagnosis, pause, subject_settings, tenancy};
use crate::core::causes::redact;
use crate::core::facts::quota::Quotas;
use crate::core::facts::{Key, Object, Str, kinds};
use crate::core::judgement::{
    Assessment, Finding, Observations, OptionalEvidence, Platform, Progress, RECONCILE, StageProgress, View,
    versions,
};
use crate::core::report::{Diagnosis, QuotaLine, Stage, State, Subject, metrics};
use crate::core::texts::beside;

/// The most conditions and platform gauges of one subject, so that no subject can swamp a scrape.
const MAX_SERIES: usize = 20_000;

pub struct Verdict {
    pub subject: Subject,
    pub requests: SubjectRequests,
    pub course: Course,
}

/// What the rules of [`Evaluation`] make of a subject.
struct Decision<'a> {
    state: State,
    /// The state is alarming, or would be but for a pause.
    is_in_trouble: bool,
    /// `None` if the subject is not in trouble, or if no finding explains it.
    root_cause: Option<&'a Finding>,
    deserves_alert: bool,
    stuck_since: Option<Timestamp>,
    /// The trouble is bad enough to fetch the optional evidence.
    needs_more_evidence: bool,
}

pub fn reach(
    view: &View,
    platform: &Platform,
    top: &Key,
    assessment: Assessment,
    memory: &mut Memory,
) -> Verdict {
    let mut assessment = versions::allow_for(view, assessment);
    forget_if_replaced(memory, &assessment.tags.uid);
    // A stage that has just finished takes its start from the memory, so the stages are listed before the update.
    let mut stages = list_stages(view, platform, &assessment, memory);
    let recollection = memory.update(view, &mut assessment);

    let Decision { state, is_in_trouble, root_cause, deserves_alert, stuck_since, needs_more_evidence } =
        decide(view, platform, &assessment, &recollection, memory);
    if state == State::Stuck && assessment.progress.stage() == Some(RECONCILE) {
        stages.push(list_stage(view, platform, &assessment, &StageProgress::untimed(RECONCILE, Some(false))));
    }
    set_current_start(&mut stages, &assessment.progress, memory);
    let ignored = subject_settings::is_ignored(view, &assessment);
    let optional_evidence = assessment.observations.optional_evidence.iter();
    let to_fetch: Vec<_> =
        optional_evidence.filter(|evidence| evidence.always || needs_more_evidence).collect();
    let requests = SubjectRequests {
        requests: to_fetch.iter().filter_map(|evidence| evidence.request.clone()).collect(),
        pending: to_fetch.iter().any(|evidence| evidence.pending),
    };
    let missing_evidence = missing_evidence(&assessment.observations, &to_fetch);
    let in_texts =
        if state.is_alarming() { beside::errors(view, top, &assessment.identity) } else { Vec::new() };
    let from_text = beside::better_cause(view.catalogue, platform.name, root_cause, &in_texts);
    let root_cause = from_text.as_ref().or(root_cause);
    let mut cause = if is_in_trouble {
        let cause =
            diagnosis::diagnose(view.catalogue, &assessment, state, root_cause, missing_evidence.len());
        Some(Diagnosis { excerpts: beside::excerpts(&in_texts, &cause.message), ..cause })
    } else {
        None
    };
    let (pause, root_cause) = if state == State::Paused {
        (Some(pause::describe(view, &assessment.progress, memory, cause.take())), None)
    } else {
        (None, root_cause)
    };
    let symptoms = diagnosis::symptoms(&assessment.observations, root_cause);
    let other_errors = diagnosis::other_errors(&assessment.observations, root_cause);

    let Assessment { identity, tags, progress, observations } = assessment;
    let mut subject = Subject {
        project_name: tenancy::project_name(view, &identity),
        labels: tenancy::passed_labels(view, &identity, &tags),
        identity: diagnosis::printable_identity(identity),
        state,
        stage: published_stage(&progress, state),
        cause,
        stuck_since,
        alerting: deserves_alert && !ignored,
        alert: None,
        likeness: None,
        pause,
        certificates_expiring: progress.certificates_expire.filter(|expiry| is_near(view, *expiry)),
        alerted_with: String::new(),
        ignored,
        long_stuck: stuck_since.is_some_and(|since| view.has_passed(since, view.settings.long_stuck_after)),
        has_worked: progress.has_worked || memory.was_ready || state == State::Degraded,
        stages,
        activity: redact::clean(&observations.activity),
        symptoms,
        other_errors,
        missing_evidence,
        warnings: subject_settings::warnings(platform, &tags)
            .iter()
            .chain(&observations.warnings)
            .map(|text| redact::clean(text))
            .collect(),
        quotas: observations.quotas,
        last_known_shortfalls: last_known_shortfalls(view, state),
        samples: observations.samples,
    };
    limit_series(&mut subject);
    let course = Course {
        uid: tags.uid,
        created: view.get(top).and_then(|object| object.created),
        stages: progress.stages,
        current: progress.current,
        operation: progress.operation,
        is_in_use: progress.has_worked,
        size: desired_size(&subject),
    };
    Verdict { subject, requests, course }
}

fn desired_size(subject: &Subject) -> Option<u32> {
    let by_role = subject.samples.iter().filter(|sample| sample.metric == metrics::REPLICAS_DESIRED);
    by_role.map(|sample| sample.value as u32).reduce(u32::saturating_add)
}

/// The shortfalls of the last verdict whose service's quotas have since gone unread. They end when the subject becomes
/// ready, or stops being so, as it then needs something else.
fn last_known_shortfalls(view: &View, state: State) -> Vec<QuotaLine> {
    let is_at_same_work = |earlier: &&Subject| {
        (earlier.state == State::Ready) == (state == State::Ready) && state != State::Deleting
    };
    let Some(earlier) = view.earlier.filter(is_at_same_work) else { return Vec::new() };
    let is_unread = |line: &&QuotaLine| {
        let mut read = view
            .members(kinds::QUOTA, &earlier.identity.project_id, None)
            .into_iter()
            .filter_map(Object::body::<Quotas>);
        !read.any(|quotas| quotas.service == line.service)
    };
    let lines = earlier.quotas.iter().chain(&earlier.last_known_shortfalls);
    lines.filter(|line| line.shortfall > 0).filter(is_unread).cloned().collect()
}

fn is_near(view: &View, expiry: Timestamp) -> bool {
    let warning_begins = expiry.checked_sub(view.settings.alerts.certificate_warning);
    warning_begins.is_ok_and(|begins| view.has_passed(begins, Duration::ZERO))
}

/// A top object with a new UID under the old name is another subject.
fn forget_if_replaced(memory: &mut Memory, uid: &str) {
    if !memory.uid.is_empty() && !uid.is_empty() && memory.uid != uid {
        *memory = Memory::default();
    }
}

/// Picks the state and the root cause, and remembers them.
fn decide<'a>(
    view: &View,
    platform: &Platform,
    assessment: &'a Assessment,
    recollection: &'a Recollection,
    memory: &mut Memory,
) -> Decision<'a> {
    let evaluation = Evaluation::new(view, platform, memory, assessment, recollection);
    let root_cause = evaluation.root_cause();
    let state = evaluation.state(root_cause);
    let decision = if state.is_alarming() {
        Decision {
            state,
            is_in_trouble: true,
            root_cause,
            deserves_alert: evaluation.deserves_alert(root_cause),
            stuck_since: if assessment.progress.undated { None } else { evaluation.trouble_began() },
            needs_more_evidence: evaluation.is_overdue_or_degraded(),
        }
    } else {
        let is_in_trouble = state == State::Paused && evaluation.is_broken(root_cause);
        Decision {
            state,
            is_in_trouble,
            root_cause: if is_in_trouble { root_cause } else { None },
            deserves_alert: false,
            stuck_since: None,
            needs_more_evidence: false,
        }
    };

    let published_cause = if state.is_alarming() { root_cause } else { None };
    if let Some(finding) = evaluation.finding_to_remember(published_cause) {
        memory.finding = Some(finding);
    }
    memory.alarming_since = if state.is_alarming() { memory.alarming_since.or(Some(view.now)) } else { None };
    memory.was_ready |= state == State::Ready;
    decision
}

/// The subject's stages with their budgets, and the times of those that are finished.
fn list_stages(view: &View, platform: &Platform, assessment: &Assessment, memory: &mut Memory) -> Vec<Stage> {
    let published = |progress: &StageProgress| {
        let (started, finished) = remember_finished(memory, progress, view.now).unzip();
        Stage { started, finished, ..list_stage(view, platform, assessment, progress) }
    };
    assessment.progress.stages.iter().map(published).collect()
}

/// A stage with its budget, and no times.
fn list_stage(view: &View, platform: &Platform, assessment: &Assessment, progress: &StageProgress) -> Stage {
    let budget = subject_settings::budget(view.settings, platform, assessment, progress.stage);
    Stage {
        name: progress.stage.name().into(),
        complete: progress.complete,
        started: None,
        finished: None,
        budget_seconds: budget.as_secs(),
    }
}

/// When a finished stage began and ended. The times are kept from when the stage was first seen finished.
fn remember_finished(
    memory: &mut Memory,
    progress: &StageProgress,
    now: Timestamp,
) -> Option<(Timestamp, Timestamp)> {
    if progress.complete != Some(true) {
        return None;
    }
    let name = progress.stage.name();
    if let Some(times) = memory.finished.get(name) {
        return Some(*times);
    }
    let times = match (progress.started, progress.finished, &memory.stage) {
        (Some(started), Some(finished), _) => (started, finished),
        // The objects do not say, but the first install was in this stage at the last judgement.
        (_, _, Some(watched)) if watched.name == name && !memory.was_ready => (watched.started, now),
        _ => return None,
    };
    memory.finished.insert(name.into(), times);
    Some(times)
}

/// Gives the current stage its start. A stage that a working subject has fallen back into began when it fell.
fn set_current_start(stages: &mut [Stage], progress: &Progress, memory: &Memory) {
    if !progress.undated
        && let Some(current) = progress.stage()
        && let Some(stage) = stages.iter_mut().find(|stage| stage.name == current.name())
    {
        stage.started = memory.degraded_since.or(memory.stage_started());
    }
}

/// The name of the current stage. Of the waits after the last stage, only an overdue `reconcile` is published as one.
fn published_stage(progress: &Progress, state: State) -> Option<Str> {
    let current = progress.current?;
    let is_published = !current.after_last_stage || (current.stage == RECONCILE && state == State::Stuck);
    if is_published { Some(current.stage.name().into()) } else { None }
}

/// Each thing is listed once, however many parts of the judgement missed it.
fn missing_evidence(observations: &Observations, to_fetch: &[&OptionalEvidence]) -> Vec<String> {
    let not_fetched = to_fetch.iter().filter_map(|evidence| evidence.missing.as_ref());
    let mut listed = Vec::new();
    for text in observations.missing.iter().chain(not_fetched).map(|text| redact::clean(text)) {
        if !listed.contains(&text) {
            listed.push(text);
        }
    }
    listed
}

/// Conditions are the first samples to be left out, as alerts rest on some of the others.
fn limit_series(subject: &mut Subject) {
    if subject.samples.len() > MAX_SERIES {
        subject.samples.sort_by_key(|sample| sample.metric == metrics::CONDITION);
        subject.samples.truncate(MAX_SERIES);
        let warning = format!("it has over {MAX_SERIES} series, and the rest are left out of the metrics");
        subject.warnings.push(warning);
    }
}
