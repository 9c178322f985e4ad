//! Why a Job's newest pod cannot start, or why it failed.
//!
//! `reported` is, throughout, the task that the operator blames. It counts only where there is nothing better.

use super::PLATFORM;
use super::job::{AnsibleJob, JobPod};
use super::stages::JOB_STAGES;
use crate::core::causes::codes::UNKNOWN;
use crate::core::causes::{Code, ErrorSource};
use crate::core::facts::store::ErrorLog;
use crate::core::facts::{Condition, Key};
use crate::core::judgement::{Evidence, Finding, Stage, View};
use crate::core::report::Observation;
use crate::platforms::caas::codes::{
    ANSIBLE_TASK_FAILED, CLONE_FAILED, DEPENDENCIES_FAILED, HOST_UNREACHABLE, IMAGE_PULL_FAILED,
    JOB_NOT_SCHEDULED, JOB_TIMED_OUT, LEASE_FAILED, POD_UNSCHEDULABLE, SECRET_MISSING,
};
use crate::platforms::caas::facts::Run;
use crate::platforms::caas::facts::job::{CLONE, Container, RUN};
use crate::platforms::caas::facts::task::TaskFailure;
use crate::platforms::caas::placeholders;

/// The reasons with which a container waits for an image that cannot be pulled.
const PULL_FAILURES: &[&str] = &["ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull"];
/// What keeps a pod from starting, the latest step first.
const START_BLOCKERS: &[Code] = &[IMAGE_PULL_FAILED, SECRET_MISSING, POD_UNSCHEDULABLE];
/// The exit codes of `ansible-playbook`.
const EXIT_TASK_FAILED: i64 = 2;
const EXIT_UNREACHABLE: i64 = 4;

/// What is wrong with the Job's newest try, if anything is.
pub fn of_job(job: &AnsibleJob, reported: Option<&TaskFailure>) -> Option<Finding> {
    if let Some(condition) = job.failure() {
        return Some(of_failed_job(job, condition, reported));
    }
    let awaits_retry = job.status.active == 0 && job.pod.is_some_and(|pod| pod.status.failed);
    if let Some(error) = job.pod_creation_error()
        && awaits_retry
    {
        return Some(Finding::new(JOB_NOT_SCHEDULED, job.key(), &error.text));
    }
    start_blocker(job).or_else(|| of_pod(job, job.pod?, job.playbook(), None))
}

/// Why the try before the newest failed.
pub fn of_previous_pod(job: &AnsibleJob) -> Option<Evidence> {
    let pod = job.previous_pod?;
    let playbook = job.container_log(pod, RUN).filter(|log| log.has_playbook);
    Some(of_pod(job, pod, playbook, None)?.evidence)
}

/// A failed task, under the cause that its message shows. Its name shows nothing: any task may call the cloud.
pub fn of_task(view: &View, object: &Key, failure: &TaskFailure) -> Finding {
    let TaskFailure { task, host, message, unreachable } = failure;
    // A task that runs has got past these causes, so words that match one are about some other pod or Lease.
    let precedes_playbook =
        |code: Code| START_BLOCKERS.contains(&code) || [LEASE_FAILED, JOB_NOT_SCHEDULED].contains(&code);
    let (code, detail) = if *unreachable {
        (HOST_UNREACHABLE, host.clone())
    } else {
        match view.catalogue.classify(message, ErrorSource::Platform(PLATFORM.name)) {
            Some((cause, detail)) if !precedes_playbook(cause.code) => (cause.code, detail),
            _ => (ANSIBLE_TASK_FAILED, task.clone()),
        }
    };
    let on_host = match host.as_str() {
        "" | "localhost" => String::new(),
        host => format!(" on {host}"),
    };
    let message = if message.is_empty() {
        format!("Task '{task}' failed{on_host}. Its result is hidden, or too large to read.")
    } else {
        format!("Task '{task}' failed{on_host}: {message}")
    };
    Finding::new(code, object, message).detail(&detail)
}

/// What to say of a Job that shows no error, and is only slow.
pub fn unexplained_wait(job: &AnsibleJob) -> Finding {
    let (object, message) = match (job.pod, job.activity()) {
        (Some(pod), Some(activity)) => (pod.key(), format!("It is still in {activity}.")),
        (Some(pod), None) => {
            let warnings = job.view.error_log(pod.key()).into_iter().flat_map(|events| &events.errors);
            let message = match warnings.max_by_key(|warning| warning.last) {
                Some(latest) => format!("No container has started. {}", latest.text),
                None => "No container has started.".to_owned(),
            };
            (pod.key(), message)
        }
        (None, _) => (job.key(), "The Job has not finished.".to_owned()),
    };
    Finding::new(UNKNOWN, object, message).routine()
}

/// The stage and the cause of this Job's failure, from a verdict that may have had more evidence to go on.
pub fn recalled<'a>(job: &AnsibleJob<'a>) -> Option<(Stage, &'a Evidence)> {
    let (stage_name, evidence) = job.view.recalled.as_ref()?;
    let stage = JOB_STAGES.into_iter().find(|stage| stage.name() == stage_name.as_str())?;
    let is_of_this_job = evidence.values.get(placeholders::JOB_NAME) == Some(job.key().name.as_str());
    if evidence.terminal && is_of_this_job { Some((stage, evidence)) } else { None }
}

/// What keeps the newest pod from starting, or kept it until the deadline.
pub fn start_blocker(job: &AnsibleJob) -> Option<Finding> {
    let Some(pod) = job.pod else { return start_blocker_without_pod(job) };
    if !pod.status.has_node {
        let condition = pod.object.conditions.when_false("PodScheduled")?;
        return Some(Finding::new(POD_UNSCHEDULABLE, pod.key(), condition.text()).since(condition.since()));
    }
    let containers = &pod.status.containers;
    if let Some(next) = containers.iter().find(|container| container.exit_code != Some(0))
        && PULL_FAILURES.contains(&next.reason.as_str())
    {
        let message = format!("container {}: {}: {}", next.name, next.reason, next.message);
        return Some(Finding::new(IMAGE_PULL_FAILED, pod.key(), message));
    }
    // Volumes are mounted before any container starts.
    if containers.iter().any(Container::has_started) {
        return None;
    }
    from_events(pod.key(), job.view.error_log(pod.key())?, &[SECRET_MISSING])
}

fn start_blocker_without_pod(job: &AnsibleJob) -> Option<Finding> {
    if let Some((pod, events)) = job.deleted_pod_events()
        && job.has_failed()
    {
        let started_run = events.progressed.is_some();
        return if started_run {
            None
        } else {
            from_events(pod, events, START_BLOCKERS).map(Finding::elsewhere)
        };
    }
    let error = job.pod_creation_error()?;
    Some(Finding::new(JOB_NOT_SCHEDULED, job.key(), &error.text).since(error.first))
}

/// The first of `codes` that a pod's Events show.
fn from_events(pod: &Key, events: &ErrorLog, codes: &[Code]) -> Option<Finding> {
    let (code, error) = codes.iter().find_map(|&code| {
        let error = events.errors.iter().find(|error| error.code == Some(code))?;
        Some((code, error))
    })?;
    let finding = Finding::new(code, pod, &error.text).detail(&error.detail).since(error.first);
    Some(if code == SECRET_MISSING { finding.with(placeholders::SECRET, &error.detail) } else { finding })
}

/// Why a Job failed, with the Job's own `condition` in the chain above the evidence.
fn of_failed_job(job: &AnsibleJob, condition: &Condition, reported: Option<&TaskFailure>) -> Finding {
    let cause = recalled_finding(job).unwrap_or_else(|| deepest_failure(job, condition, reported));
    let since = cause.evidence.since.or(condition.since());
    let mut finding = cause.with(placeholders::JOB_NAME, &job.key().name).since(since);
    let job_object = job.key().to_string();
    if finding.evidence.chain.is_empty() && finding.evidence.object != job_object {
        finding.evidence.chain.push(Observation { object: job_object, message: condition.text().to_owned() });
    }
    finding
}

/// The recalled cause of a failed Job stands when no log or ARA record is left to judge by.
fn recalled_finding(job: &AnsibleJob) -> Option<Finding> {
    let (_, evidence) = recalled(job)?;
    let failed_container_log = job.pod.and_then(|pod| job.container_log(pod, &pod.failed_container()?.name));
    if failed_container_log.or(job.run_log()).or(job.ara_playbook()).is_some() {
        return None;
    }
    let finding = Finding { evidence: evidence.clone(), ..Finding::default() };
    let is_on_deleted_pod = job.pod.is_none() && evidence.object.starts_with("Pod/");
    Some(if is_on_deleted_pod { finding.elsewhere() } else { finding })
}

/// Looks at the pod's start, the pod's end, the playbook and the Job's `condition`, in that order.
fn deepest_failure(job: &AnsibleJob, condition: &Condition, reported: Option<&TaskFailure>) -> Finding {
    let playbook = job.playbook();
    if let Some(blocker) = start_blocker(job)
        && playbook.is_none()
    {
        return blocker;
    }
    if let Some(pod) = job.pod
        && ended_by_itself(job, pod)
        && let Some(finding) = of_pod(job, pod, playbook, reported)
    {
        return finding;
    }
    let failed_task = match playbook {
        Some(run) => fatal_task(run, None),
        None if job.timed_out() => None,
        None => reported,
    };
    match failed_task {
        Some(failure) => of_task(job.view, job.key(), failure),
        None if job.timed_out() => timeout(job),
        None => Finding::new(UNKNOWN, job.key(), condition.text()),
    }
}

/// False for a pod that the deadline stopped, whose exit code says nothing.
fn ended_by_itself(job: &AnsibleJob, pod: JobPod) -> bool {
    let failed_at = pod.failed_container().and_then(|container| container.finished);
    !job.timed_out() || failed_at.is_some_and(|time| job.is_before_deadline(time))
}

fn timeout(job: &AnsibleJob) -> Finding {
    let of_limit = job.status.time_limit.map(|limit| format!(" of {}", humantime::format_duration(limit)));
    let in_activity = job.activity().map(|activity| format!(", in {activity}"));
    let message = format!(
        "The Job was stopped at its deadline{}{}.",
        of_limit.unwrap_or_default(),
        in_activity.unwrap_or_default()
    );
    Finding::new(JOB_TIMED_OUT, job.key(), message).detail(job.task().unwrap_or_default())
}

/// Why a pod failed, if it did. `playbook` is the record of what this pod ran.
fn of_pod(
    job: &AnsibleJob,
    pod: JobPod,
    playbook: Option<&Run>,
    reported: Option<&TaskFailure>,
) -> Option<Finding> {
    let was_stopped = pod.status.failed && !pod.status.stop_reason.is_empty();
    let playbook_ended = playbook.is_some_and(|run| run.has_recap);
    if was_stopped && !playbook_ended {
        return Some(Finding::new(UNKNOWN, pod.key(), &pod.status.stop_reason));
    }
    let container = pod.failed_container()?;
    let log = job.container_log(pod, &container.name);
    let failed_task = match playbook {
        Some(run) => fatal_task(run, container.exit_code),
        None if container.name == RUN && container.exit_code == Some(EXIT_TASK_FAILED) => reported,
        None => None,
    };
    let finding = match (failed_task, reported) {
        // The operator may have the message of a result that was too large to read from the log.
        (Some(failure), Some(reported)) if failure.message.is_empty() && reported.task == failure.task => {
            of_task(job.view, pod.key(), reported)
        }
        (Some(failure), _) => of_task(job.view, pod.key(), failure),
        (None, _) => of_container(pod, container, log, playbook),
    };
    Some(finding.since(container.finished))
}

/// The task that ended the playbook. Without a recap, only the exit code shows that a failure was not rescued.
fn fatal_task(run: &Run, exit_code: Option<i64>) -> Option<&TaskFailure> {
    let failure = run.failure.as_ref()?;
    let expected_exit_code = if failure.unreachable { EXIT_UNREACHABLE } else { EXIT_TASK_FAILED };
    let is_last_failure = run.complete || run.task.as_ref() == Some(&failure.task);
    let explains_exit =
        exit_code == Some(expected_exit_code) && run.error_output.is_empty() && is_last_failure;
    if run.has_recap || explains_exit { Some(failure) } else { None }
}

/// A container that failed for some other reason than a task.
fn of_container(pod: JobPod, container: &Container, log: Option<&Run>, playbook: Option<&Run>) -> Finding {
    let was_killed = container.reason == "OOMKilled" || pod.object.deleted.is_some();
    let was_installing = playbook.is_none() && log.is_some_and(|log| log.in_galaxy_install);
    let code = match container.name.as_str() {
        CLONE if !was_killed => CLONE_FAILED,
        RUN if !was_killed && was_installing => DEPENDENCIES_FAILED,
        _ => UNKNOWN,
    };

    let exit_code = container.exit_code.unwrap_or_default();
    let mut message = format!("The container {} exited with code {exit_code}", container.name);
    if !matches!(container.reason.as_str(), "" | "Error") {
        message += &format!(" ({})", container.reason);
    }
    if let Some(task) = playbook.and_then(|run| run.task.as_ref()) {
        message += &format!(" in the task '{task}'");
    }
    match log {
        Some(log) if !log.error_output.is_empty() => message += &format!(": {}", log.error_output),
        _ => message.push('.'),
    }
    Finding::new(code, pod.key(), message)
}
