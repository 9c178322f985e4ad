//! The gauges of Azimuth CaaS.

use crate::core::report::metric::declare_metrics;

declare_metrics! {
    ALL at 30;
    PHASE = "caas_phase", subject, ["phase", "cluster_type"],
        "The phase that the CaaS operator reports, or Unknown if it reports none. Always 1.";
    JOB_ATTEMPTS = "caas_job_attempts", subject, ["action"],
        "The pods that the newest Job has tried, by its action: create, update or remove.";
    JOB_DEADLINE = "caas_job_deadline_timestamp_seconds", subject, [],
        "When Kubernetes will end the Job that is running. Subtract time() for the time that is left.";
}
