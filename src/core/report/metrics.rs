//! The metrics that all platforms share.

use super::metric::{QUOTA_LABELS, declare_metrics};

declare_metrics! {
    COMMON at 0;
    BUILD_INFO = "build_info", fleet, ["version"],
        "The version of stagewatch. Always 1.";
    SOURCE_UP = "source_up", fleet, ["source"],
        "1 if the source can be read, 0 if it cannot.";
    SOURCE_LAST_SUCCESS = "source_last_success_timestamp_seconds", fleet, ["source"],
        "When the source last answered in full.";
    CONTROLLER_UP = "controller_up", fleet, ["controller", "scope", "controller_namespace", "platform"],
        "1 if an installed controller has an available replica, 0 if it has none.";
    STAGE_BUDGET = "stage_budget_seconds", fleet, ["platform", "stage"],
        "How long the stage may take, unless a namespace or a subject has its own budget.";
    SUBJECT_INFO = "subject_info", subject, ["project_id", "version", "resource_name"],
        "One series for each thing that is being provisioned. Always 1.";
    SUBJECT_STATE = "subject_state", subject, ["state"],
        "1 for the subject's current state, 0 for the others.";
    SUBJECT_PROGRESS = "subject_progress_ratio", subject, [],
        "The stages that are done, as a share of all.";
    STAGE_COMPLETE = "stage_complete", subject, ["stage"],
        "1 if the stage is done, 0 if it is not. Absent if the evidence does not show it.";
    STAGE_STARTED = "stage_started_timestamp_seconds", subject, ["stage"],
        "When the current stage began.";
    STAGE_DURATION = "stage_duration_seconds", subject, ["stage"],
        "How long the current stage has run, or what a finished one took, where known.";
    STUCK = "stuck_seconds", subject, ["stage"],
        "How long a stuck, failed or degraded subject has made no progress.";
    CAUSE_INFO = "cause_info", subject, ["stage", "cause", "scope"],
        "The root cause, present only while it deserves an alert. Always 1.";
    CAUSE_EVIDENCE = "cause_evidence_info", subject, ["cause", "object", "detail", "message"],
        "The evidence for the root cause, with a label for each value that its next steps use. Always 1.";
    CAUSE_SINCE = "cause_since_timestamp_seconds", subject, [],
        "When the root cause was first seen or, if its evidence has no time, when the subject last made progress.";
    CONDITION = "condition", subject, ["kind", "object", "condition", "status", "reason"],
        "1 if the condition is abnormal, 0 if it is normal, whichever of True and False that is for its type.";
    REPLICAS_DESIRED = "replicas_desired", subject, ["role"],
        "The Machines that are asked for, by role: control_plane or worker.";
    REPLICAS_READY = "replicas_ready", subject, ["role"],
        "The Machines that are ready, by role.";
}

declare_metrics! {
    ALERTS at 5;
    ALERT = "alert_priority", subject,
        ["alertname", "stage", "cause", "scope", "incident", "incident_severity", "severity", "owner", "impact", "project_id", "project_name"],
        "The alert that the subject raises, with the labels that the site passes on. Where replicas differ, the highest value wins.";
    ALERT_TEXT = "alert_text_info", subject,
        ["alertname", "cause", "summary", "description", "next_steps", "ignore", "status_path", "dashboard_path"],
        "The annotations of that alert. Always 1.";
    ALERT_ENDING = "alert_ending_info", subject, ["ended"],
        "Why an alert about the subject would end now, if that is not recovery. Always 1.";
    WIDESPREAD = "widespread_projects", fleet,
        ["alertname", "cause", "scope", "incident", "severity", "summary", "description", "next_steps"],
        "How many projects a widespread incident reaches, with the labels and annotations of its alert.";
}

declare_metrics! {
    QUOTAS at 80;
    QUOTA_LIMIT = "quota_limit", fleet, QUOTA_LABELS,
        "The project's limit, in the service's own unit, as last polled. +Inf if it is unlimited.";
    QUOTA_USED = "quota_used", fleet, QUOTA_LABELS,
        "What the project uses, as last polled.";
    QUOTA_HEADROOM = "quota_headroom", fleet, QUOTA_LABELS,
        "The limit less what is used and reserved. +Inf if it is unlimited, and negative if usage is over the limit.";
    QUOTA_SHORTFALL = "quota_shortfall", subject, QUOTA_LABELS,
        "What the subject has yet to create, less the headroom. Present only where that is positive.";
    UPGRADE_ROOM = "upgrade_room", subject, [],
        "1 if a ready cluster's quotas have room for the extra Machine of an upgrade or repair, 0 if they have not.";
    UPGRADE_SHORTFALL = "upgrade_shortfall", subject, QUOTA_LABELS,
        "What that extra Machine needs, less the headroom. Present only where that is positive.";
}

declare_metrics! {
    HISTORY at 95;
    OPERATIONS = "operations_total", counter, ["platform", "operation", "outcome"],
        "The operations that have ended, by outcome: succeeded, failed or abandoned.";
    OPERATION_DURATION = "operation_duration_seconds", histogram, ["platform", "operation"],
        "How long the operations that succeeded took, where that was seen.";
    FINISHED_STAGE_DURATION = "finished_stage_duration_seconds", histogram, ["platform", "stage"],
        "How long the stages that were finished took, where that was seen.";
    INCIDENTS = "incidents_total", counter, ["platform", "cause"],
        "The incidents that have ended, one for each subject, by the cause that held it up longest.";
    INCIDENT_DURATION = "incident_duration_seconds", histogram, ["platform"],
        "How long the incidents that have ended lasted, where that was seen.";
    TIME_LOST = "incident_lost_seconds_total", counter, ["platform", "cause"],
        "The time of those incidents, shared out among their causes.";
    OBJECTIVE_CREATES = "objective_creates", fleet, ["platform", "result"],
        "The creates in the objective's window that met it, and those that missed it. Absent without an objective.";
    OBJECTIVE_TARGET = "objective_target_ratio", fleet, [],
        "The share of creates that should be ready in time.";
    OBJECTIVE_WITHIN = "objective_within_seconds", fleet, [],
        "The time in which they should be ready.";
    OBJECTIVE_MISSED = "objective_missed", fleet, ["platform"],
        "1 if more creates have missed the objective than chance explains, 0 if not.";
    JOURNAL_UP = "journal_up", fleet, [],
        "1 if the journal is written as configured, 0 if its file cannot be used.";
}
