//! A Cluster that is being deleted. The operator tries again for ever, so no failure here is final.

use super::attempt::Attempt;
use super::stages::{self, Position};
use super::{Appliance, PLATFORM, Rank, ending, operator};
use crate::core::causes::codes::{DELETION_BLOCKED, UNKNOWN};
use crate::core::judgement::{Current, DELETION, Draft, Finding, StageProgress};
use crate::platforms::caas::codes::HOST_UNREACHABLE;
use crate::platforms::caas::{kinds, placeholders};

pub fn assess(appliance: &Appliance, out: &mut Draft) {
    let install = appliance.attempts(false).next();
    let was_made = install.as_ref().is_some_and(|attempt| attempt.success().is_some());
    stages::place(if was_made { Position::Done } else { Position::Unknown }, Default::default(), out);
    let started = appliance.object.deleted;
    out.stages.push(StageProgress { stage: DELETION, complete: Some(false), started, finished: None });
    out.current =
        Some(Current { stage: DELETION, started, progressed: None, after_last_stage: false, overdue: false });
    appliance.has_all(kinds::JOB, out);
    let key = &appliance.object.key;
    if appliance.object.paused {
        out.observations.symptom(key, "It is paused, so the operator will not remove its servers.");
    }

    let newest = appliance.attempts(true).next();
    let running = newest.as_ref().filter(|attempt| attempt.is_running());
    let is_removed = newest.as_ref().is_some_and(|attempt| attempt.success().is_some());
    if let Some(attempt) = &newest {
        appliance.has_all(kinds::JOB_POD, out);
        attempt.describe(out);
    }
    match running {
        Some(attempt) => {
            attempt.wish(out);
            out.observations.activity = attempt.activity().unwrap_or_default();
            out.observations.findings.extend(attempt.obstacle());
            out.observations.symptoms.extend(operator::down(appliance.view).map(operator::as_symptom));
        }
        None => out.observations.findings.extend(operator::down(appliance.view)),
    }

    let failure = if is_removed { None } else { last_failure(appliance, out) };
    let blocked = || {
        let create = install.as_ref().filter(|attempt| attempt.is_running() && newest.is_none());
        let waits = create.map(|it| {
            Finding::new(DELETION_BLOCKED, &it.object.key, "The deletion waits for this Job to end.")
                .routine()
        });
        let complaint = appliance.complaint().filter(|_| running.is_none());
        waits.or(complaint.map(|text| Finding::new(DELETION_BLOCKED, key, text)))
    };
    let unexplained = || match running {
        Some(attempt) => attempt.trouble(None).map_or_else(|| attempt.unexplained_wait(), as_blocked),
        None if is_removed => {
            Finding::new(UNKNOWN, key, "Its remove Job succeeded, but a finalizer remains.").routine()
        }
        None => Finding::new(UNKNOWN, key, "The operator has made no remove Job.").routine(),
    };
    out.observations.findings.push(failure.or_else(blocked).unwrap_or_else(unexplained));
}

/// It stands while the next Job runs, or the cause would come and go with each try.
fn last_failure(appliance: &Appliance, out: &mut Draft) -> Option<Finding> {
    let (key, reported) = (&appliance.object.key, appliance.reported_failure());
    let Some(failed) = appliance.attempts(true).find(|attempt| attempt.failure().is_some()) else {
        let told = reported.map(|failure| as_blocked(ending::of_task(appliance.view, key, &failure)));
        return told.or_else(|| Some(Finding::new(DELETION_BLOCKED, key, appliance.failed_removal()?)));
    };
    failed.wish(out);
    Some(at_its_pod(&failed, as_blocked(failed.trouble(reported.as_ref())?)))
}

/// The next steps lead to the try that failed, not to the one that is running.
fn at_its_pod(attempt: &Attempt, finding: Finding) -> Finding {
    let link = attempt.playbook().and_then(|run| run.link.as_deref());
    let finding = finding.with(placeholders::LINK, link.unwrap_or_default());
    match attempt.newest.and_then(|pod| Some((pod, pod.last_started()?))) {
        Some((pod, container)) => finding
            .with(placeholders::POD_NAME, &pod.object.key.name)
            .with(placeholders::CONTAINER_NAME, &container.name),
        None => finding,
    }
}

/// Only a reason that the task's own words tell, such as the cloud's, says more than that the removal fails.
fn as_blocked(mut finding: Finding) -> Finding {
    let code = finding.evidence.code;
    if PLATFORM.precedence.contains(&Rank::Cause(code)) || code == HOST_UNREACHABLE {
        finding.evidence.code = DELETION_BLOCKED;
    }
    finding
}
