//! From a platform's assessment to a state and one root cause: budgets, definite evidence and memory, applied
//! in the same way to every platform.

use jiff::Timestamp;

use super::memory::{Fault, Memory};
use super::{diagnosis, settings};
use crate::causes::{UNKNOWN, redact};
use crate::config::Config;
use crate::platforms::{Assessment, DELETION, Finding, Platform, UPGRADE, View, Want};
use crate::report::{Stage, State, Subject};

pub struct Verdict {
    pub subject: Subject,
    pub wants: Vec<Want>,
    /// Some want has not been tried yet.
    pub waiting: bool,
}

pub fn reach(
    view: &View,
    config: &Config,
    platform: &Platform,
    mut seen: Assessment,
    memory: &mut Memory,
) -> Verdict {
    let stage = seen.current.map(|current| current.stage);
    let stages = stages(view, config, platform, &seen, memory);
    remember(view, &mut seen, memory);
    let stages = with_clock(stages, stage, memory);

    let clock = memory
        .stage
        .as_ref()
        .map(|it| it.started.max(seen.current.and_then(|it| it.progressed).unwrap_or(it.started)));
    let overdue = stage.zip(clock).is_some_and(|(stage, clock)| {
        let mended = memory.stage.as_ref().and_then(|it| it.mended).unwrap_or(clock);
        view.has_passed(clock.max(mended), settings::budget(config, platform, &seen, stage))
    });
    let degraded = memory.degraded_since.is_some();
    let failed = seen.findings.iter().any(|finding| finding.evidence.terminal);
    let is_definite =
        |finding: &Finding| view.catalogue.get(&finding.evidence.code).is_some_and(|it| it.definite);
    let is_ripe = |finding: &Finding| {
        let since = finding.evidence.since.or(memory.degraded_since).or(clock);
        is_definite(finding) && since.is_some_and(|since| view.has_passed(since, config.definite_after.0))
    };
    let eligible =
        |finding: &&Finding| overdue || (degraded || failed) && !finding.only_overdue || is_ripe(finding);
    let order = |finding: &&Finding| {
        (platform.rank(finding), finding.routine, !is_definite(finding), !finding.evidence.terminal)
    };
    let root = seen.findings.iter().filter(eligible).min_by_key(order);

    let state = match (stage, root) {
        _ if seen.paused => State::Paused,
        _ if degraded => State::Degraded,
        _ if failed => State::Failed,
        (Some(_), _) if overdue || root.is_some() => State::Stuck,
        (Some(_), _) if seen.afterwards => State::Ready,
        (Some(DELETION), _) => State::Deleting,
        (Some(_), _) => State::Progressing,
        (None, _) if seen.stages.iter().all(|stage| stage.complete == Some(true)) => State::Ready,
        (None, _) => State::Unknown,
    };
    let root = root.filter(|_| state.is_alarming());
    let ripe = root.is_some_and(is_ripe);
    // A reboot or an automatic repair is no incident.
    let lasting =
        ripe || memory.degraded_since.is_none_or(|since| view.has_passed(since, config.degraded_after.0));
    let ignored = settings::is_ignored(view, config, &seen);

    let suspect = root.or_else(|| seen.findings.iter().filter(|it| is_definite(it)).min_by_key(order));
    if let Some(finding) = suspect.filter(|finding| finding.evidence.code != UNKNOWN) {
        let evidence = diagnosis::redacted(finding.evidence.clone());
        memory.fault = Some(Fault { evidence, held: root.is_some() && finding.erasable, definite: ripe });
    }
    memory.was_ready |= state == State::Ready;

    let wishes = std::mem::take(&mut seen.wishes);
    let wishes: Vec<_> = wishes
        .into_iter()
        .filter(|wish| wish.always || state.is_alarming() && (overdue || degraded))
        .collect();
    let missing = seen.missing.iter().chain(wishes.iter().filter_map(|wish| wish.missing.as_ref()));
    let stuck_since = memory.degraded_since.or(clock).filter(|_| state.is_alarming());
    let subject = Subject {
        state,
        stage: stage.filter(|_| !seen.afterwards).map(Into::into),
        cause: state.is_alarming().then(|| diagnosis::diagnose(view.catalogue, &seen, root)),
        stuck_since,
        long_stuck: stuck_since.is_some_and(|since| view.has_passed(since, config.alerts.long_stuck_after.0)),
        alerting: state.is_alarming() && lasting && !ignored,
        ignored,
        stages,
        symptoms: diagnosis::symptoms(&seen, root),
        missing_evidence: missing.map(|text| redact::clean(text)).collect(),
        warnings: settings::warnings(platform, &seen).iter().map(|text| redact::clean(text)).collect(),
        identity: diagnosis::printable(seen.identity),
        samples: seen.samples,
        quotas: seen.quotas,
    };
    let waiting = wishes.iter().any(|wish| wish.pending);
    Verdict { subject, waiting, wants: wishes.into_iter().filter_map(|wish| wish.want).collect() }
}

/// Brings the memory up to date, and puts back into the assessment what retries have erased.
fn remember(view: &View, seen: &mut Assessment, memory: &mut Memory) {
    memory.uid = seen.tags.uid.clone();
    if seen.paused {
        // The clock is read afresh from the objects when the pause ends.
        (memory.stage, memory.fault) = (None, None);
    }
    let stage_before = memory.stage.as_ref().map(|stage| stage.name.clone());
    let progressed = memory.enter(seen.current, seen.milestone, view.now);

    // A repair replaces the lost Machine with a young one, which looks like a scale-up.
    let unrepaired = seen.current.is_some_and(|current| !matches!(current.stage, UPGRADE | DELETION));
    memory.degraded_since = match (seen.degraded, memory.degraded_since) {
        (true, earlier) => earlier.into_iter().chain(seen.degraded_since).min().or(Some(view.now)),
        (false, earlier) => earlier.filter(|_| unrepaired),
    };

    let Some(fault) = memory.fault.take() else { return };
    let mut again =
        seen.findings.iter_mut().filter(|finding| finding.evidence.code == fault.evidence.code).peekable();
    let still_seen = again.peek().is_some();
    let same_stage = memory.stage.as_ref().map(|stage| &stage.name) == stage_before.as_ref();
    if still_seen && same_stage {
        again.for_each(|it| {
            it.evidence.since =
                it.evidence.since.map(|since| since.min(fault.evidence.since.unwrap_or(since)))
        });
    } else if !progressed && (seen.current.is_some() || seen.degraded) && (fault.held || !fault.definite) {
        if fault.held {
            seen.findings.push(Finding {
                evidence: fault.evidence.clone(),
                erasable: true,
                ..Finding::default()
            });
        }
        memory.fault = Some(fault);
    } else if let Some(stage) = memory.stage.as_mut().filter(|_| fault.definite && same_stage) {
        stage.mended = Some(view.now);
    }
}

/// The stages with their budgets. The times of a finished one are kept from when it was first seen finished.
fn stages(
    view: &View,
    config: &Config,
    platform: &Platform,
    seen: &Assessment,
    memory: &mut Memory,
) -> Vec<Stage> {
    let one = |stage: &crate::platforms::StageProgress| {
        let mut times = None;
        if stage.complete == Some(true) {
            let watched = memory.stage.as_ref().filter(|it| it.name == stage.name && !memory.was_ready);
            let known = stage.started.zip(stage.finished).or(watched.map(|it| (it.started, view.now)));
            times = memory.finished.get(stage.name).copied().or(known);
            memory.finished.extend(times.map(|times| (stage.name.into(), times)));
        }
        let (started, finished): (Option<Timestamp>, _) = times.unzip();
        let budget_seconds = settings::budget(config, platform, seen, stage.name).as_secs();
        Stage { name: stage.name.into(), complete: stage.complete, started, finished, budget_seconds }
    };
    seen.stages.iter().map(one).collect()
}

/// A stage that a working subject has fallen back into began when it fell.
fn with_clock(mut stages: Vec<Stage>, current: Option<&str>, memory: &Memory) -> Vec<Stage> {
    if let Some(stage) = stages.iter_mut().find(|stage| Some(&*stage.name) == current) {
        stage.started = memory.degraded_since.or(memory.stage.as_ref().map(|stage| stage.started));
    }
    stages
}
