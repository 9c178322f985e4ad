//! From a platform's assessment to a state and one root cause: budgets, definite evidence and memory, applied
//! in the same way to every platform.

use std::time::Duration;

use jiff::Timestamp;

use super::memory::{Fault, Memory};
use super::{diagnosis, settings};
use crate::core::causes::{UNKNOWN, redact};
use crate::core::judgement::{Assessment, DELETION, EvidenceRequest, Finding, Platform, StageProgress, View};
use crate::core::report::{Stage, State, Subject, metrics};

/// For the conditions and a platform's own gauges, so that no subject can swamp a scrape.
const MAX_SERIES: usize = 20_000;

pub struct Verdict {
    pub subject: Subject,
    pub wants: Vec<EvidenceRequest>,
    /// Some want has not been tried yet.
    pub waiting: bool,
}

pub fn reach(view: &View, platform: &Platform, mut seen: Assessment, memory: &mut Memory) -> Verdict {
    if !memory.uid.is_empty() && !seen.tags.uid.is_empty() && memory.uid != seen.tags.uid {
        *memory = Memory::default();
    }
    let stage = seen.progress.current.map(|current| current.stage);
    let stages = stages(view, platform, &seen, memory);
    let held = memory.follow(&mut seen, view.now);
    let stages =
        with_clock(stages, stage.filter(|_| !seen.progress.undated).map(|stage| stage.name()), memory);

    let case = Case::new(view, platform, &seen, memory, held.as_ref());
    let root = case.root();
    let state = case.state(root);
    let root = root.filter(|_| state.is_alarming());
    let ignored = settings::is_ignored(view, &seen);
    let alerting = state.is_alarming() && case.has_lasted(root) && !ignored;
    let stuck_since =
        memory.degraded_since.or(case.clock).filter(|_| state.is_alarming() && !seen.progress.undated);
    let worth_fetching = state.is_alarming() && (case.overdue || case.degraded);

    if let Some(fault) = case.fault(root) {
        memory.fault = Some(fault);
    }
    memory.was_ready |= state == State::Ready;

    let optional_evidence: Vec<_> =
        seen.observations.optional_evidence.iter().filter(|wish| wish.always || worth_fetching).collect();
    let missing = seen
        .observations
        .missing
        .iter()
        .chain(optional_evidence.iter().filter_map(|wish| wish.missing.as_ref()));
    let mut subject = Subject {
        state,
        stage: seen
            .progress
            .current
            .filter(|current| !current.after_last_stage)
            .map(|current| current.stage.name().into()),
        cause: state.is_alarming().then(|| diagnosis::diagnose(view.catalogue, &seen, root)),
        stuck_since,
        long_stuck: stuck_since.is_some_and(|since| view.has_passed(since, view.settings.long_stuck_after)),
        alerting,
        ignored,
        stages,
        activity: redact::clean(&seen.observations.activity),
        symptoms: diagnosis::symptoms(&seen, root),
        missing_evidence: missing.map(|text| redact::clean(text)).collect(),
        warnings: settings::warnings(platform, &seen).iter().map(|text| redact::clean(text)).collect(),
        identity: diagnosis::printable(seen.identity),
        samples: seen.observations.samples,
        quotas: seen.observations.quotas,
    };
    limit_series(&mut subject);
    let waiting = optional_evidence.iter().any(|wish| wish.pending);
    Verdict {
        subject,
        waiting,
        wants: optional_evidence.iter().filter_map(|wish| wish.request.clone()).collect(),
    }
}

/// Conditions are the first to go, as alerts rest on some of the others.
fn limit_series(subject: &mut Subject) {
    if subject.samples.len() > MAX_SERIES {
        subject.samples.sort_by_key(|sample| sample.metric == metrics::CONDITION);
        subject.samples.truncate(MAX_SERIES);
        subject
            .warnings
            .push(format!("it has over {MAX_SERIES} series, and the rest are left out of the metrics"));
    }
}

/// An assessment, with what the budget and the memory add to it.
struct Case<'a, 'context> {
    view: &'context View<'context>,

    platform: &'context Platform,
    memory: &'context Memory,
    seen: &'a Assessment,
    /// The cause that is remembered, and no longer seen.
    held: Option<&'a Finding>,
    /// When the current stage began, or last made progress that counts.
    clock: Option<Timestamp>,
    overdue: bool,
    /// It would be overdue, had its budget not started again.
    late: bool,
    degraded: bool,
    failed: bool,
}

impl<'a, 'context> Case<'a, 'context> {
    fn new(
        view: &'context View<'context>,

        platform: &'context Platform,
        seen: &'a Assessment,
        memory: &'context Memory,
        held: Option<&'a Finding>,
    ) -> Self {
        let progressed = seen.progress.current.and_then(|current| current.progressed);
        let clock = memory.stage.as_ref().map(|stage| stage.started).max(progressed);
        let budget = seen
            .progress
            .current
            .map(|current| settings::budget(view.settings, platform, seen, current.stage));
        let spent =
            |since: Option<Timestamp>| since.zip(budget).is_some_and(|(at, it)| view.has_passed(at, it));
        Self {
            view,
            platform,
            memory,
            seen,
            held,
            clock,
            overdue: seen.progress.current.is_some_and(|current| current.overdue)
                || spent(clock.max(memory.restart.as_ref().map(|restart| restart.at))),
            late: spent(clock),
            degraded: memory.degraded_since.is_some(),
            failed: seen.observations.findings.iter().chain(held).any(|finding| finding.evidence.terminal),
        }
    }

    fn has_passed(&self, since: Option<Timestamp>, wait: Duration) -> bool {
        since.is_some_and(|since| self.view.has_passed(since, wait))
    }

    fn is_definite(&self, finding: &Finding) -> bool {
        self.view.catalogue.get(finding.evidence.code).is_some_and(|cause| cause.definite)
    }

    /// Definite, and for long enough.
    fn is_ripe(&self, finding: &Finding) -> bool {
        let since = finding.evidence.since.or(self.memory.degraded_since).or(self.clock);
        self.is_definite(finding) && self.has_passed(since, self.view.settings.definite_after)
    }

    fn has_come_back(&self, finding: &Finding) -> bool {
        let mended = self.memory.restart.as_ref().and_then(|restart| restart.mended.as_ref());
        !finding.routine && mended == Some(&finding.evidence.code)
    }

    fn can_be_cause(&self, finding: &Finding) -> bool {
        let broken = self.degraded || self.failed;
        self.overdue
            || broken && !finding.only_overdue
            || self.late && self.has_come_back(finding)
            || self.is_ripe(finding)
    }

    fn deepest(&self, findings: impl Iterator<Item = &'a Finding>) -> Option<&'a Finding> {
        findings.min_by_key(|finding| {
            // What every install passes through does not explain a failure within the budget.
            let weak = finding.routine && !self.overdue || finding.evidence.code == UNKNOWN;
            let rank = self.platform.rank(finding);
            (weak, rank, finding.routine, !self.is_definite(finding), !finding.evidence.terminal)
        })
    }

    fn root(&self) -> Option<&'a Finding> {
        let fresh = self.deepest(self.seen.observations.findings.iter().filter(|it| self.can_be_cause(it)));
        // The retry that erased the held cause has come to an end of its own.
        let superseded = fresh.is_some_and(|fresh| self.is_definite(fresh) && !fresh.later_stage);
        let held = self.held.filter(|held| !superseded && self.can_be_cause(held));
        self.deepest(fresh.into_iter().chain(held))
    }

    fn state(&self, root: Option<&Finding>) -> State {
        match self.seen.progress.current.map(|current| current.stage) {
            _ if self.seen.progress.paused => State::Paused,
            _ if self.degraded => State::Degraded,
            _ if self.failed => State::Failed,
            Some(_) if self.overdue || root.is_some() => State::Stuck,
            Some(_) if self.seen.progress.current.is_some_and(|current| current.after_last_stage) => {
                State::Ready
            }
            Some(DELETION) => State::Deleting,
            Some(_) => State::Progressing,
            None if self.seen.progress.stages.iter().all(|stage| stage.complete == Some(true)) => {
                State::Ready
            }
            None => State::Unknown,
        }
    }

    /// A reboot or an automatic repair is no incident.
    fn has_lasted(&self, root: Option<&Finding>) -> bool {
        let since = self.memory.degraded_since.max(self.memory.restart.as_ref().map(|restart| restart.at));
        !self.degraded
            || root.is_some_and(|root| self.is_ripe(root))
            || self.has_passed(since, self.view.settings.degraded_after)
    }

    /// What to remember: the cause, or else definite evidence that may become it.
    fn fault(&self, root: Option<&'a Finding>) -> Option<Fault> {
        let suspect =
            || self.deepest(self.seen.observations.findings.iter().filter(|it| self.is_definite(it)));
        let finding = root.or_else(suspect).filter(|finding| finding.evidence.code != UNKNOWN)?;
        Some(Fault {
            evidence: diagnosis::redacted(finding.evidence.clone()),
            was_cause: root.is_some(),
            held: root.is_some() && finding.erasable,
            milestone: self.seen.progress.milestone,
        })
    }
}

/// The stages with their budgets. The times of a finished one are kept from when it was first seen finished.
fn stages(view: &View, platform: &Platform, seen: &Assessment, memory: &mut Memory) -> Vec<Stage> {
    let one = |stage: &StageProgress| {
        let mut times = None;
        if stage.complete == Some(true) {
            let watched =
                memory.stage.as_ref().filter(|it| it.name == stage.stage.name() && !memory.was_ready);
            let known = stage.started.zip(stage.finished).or(watched.map(|it| (it.started, view.now)));
            times = memory.finished.get(stage.stage.name()).copied().or(known);
            memory.finished.extend(times.map(|times| (stage.stage.name().into(), times)));
        }
        let (started, finished): (Option<Timestamp>, _) = times.unzip();
        let budget_seconds = settings::budget(view.settings, platform, seen, stage.stage).as_secs();
        Stage { name: stage.stage.name().into(), complete: stage.complete, started, finished, budget_seconds }
    };
    seen.progress.stages.iter().map(one).collect()
}

/// A stage that a working subject has fallen back into began when it fell.
fn with_clock(mut stages: Vec<Stage>, current: Option<&str>, memory: &Memory) -> Vec<Stage> {
    if let Some(stage) = stages.iter_mut().find(|stage| Some(&*stage.name) == current) {
        stage.started = memory.degraded_since.or(memory.stage.as_ref().map(|stage| stage.started));
    }
    stages
}
