//! Every gauge, declared once. The exposition and the manual are both made from this table.

use crate::facts::Str;

pub const SUBJECT_LABELS: [&str; 4] = ["platform", "subject_namespace", "subject", "subject_id"];

pub const QUOTA_LABELS: [&str; 6] =
    ["cloud", "cloud_region", "project_id", "project_name", "openstack_service", "resource"];
const NETWORK_LABELS: [&str; 4] = ["cloud", "cloud_region", "network_id", "network_name"];

pub struct Declaration {
    pub name: &'static str,
    /// Whether the subject's labels come before `labels`.
    pub of_subject: bool,
    pub labels: &'static [&'static str],
    pub help: &'static str,
}

macro_rules! metrics {
    (@of subject) => { true };
    (@of fleet) => { false };
    ($($metric:ident = $name:literal, $of:ident, $labels:expr, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Metric { $($metric),* }

        impl Metric {
            pub const ALL: &[Metric] = &[$(Metric::$metric),*];

            pub fn declaration(self) -> &'static Declaration {
                match self {
                    $(Metric::$metric => &Declaration {
                        name: concat!("stagewatch_", $name),
                        of_subject: metrics!(@of $of),
                        labels: &$labels,
                        help: $help,
                    }),*
                }
            }
        }
    };
}

metrics! {
    BuildInfo = "build_info", fleet, ["version"],
        "The version of stagewatch. Always 1.";
    SourceUp = "source_up", fleet, ["source"],
        "1 if the source can be read, 0 if it cannot.";
    SourceLastSuccess = "source_last_success_timestamp_seconds", fleet, ["source"],
        "When the source last answered in full.";
    ControllerUp = "controller_up", fleet, ["controller", "scope", "controller_namespace", "platform"],
        "1 if an installed controller has an available replica, 0 if it has none.";
    StageBudget = "stage_budget_seconds", fleet, ["platform", "stage"],
        "How long the stage may take, unless a namespace or a subject has its own budget.";
    SubjectInfo = "subject_info", subject, ["project_id", "version", "resource_name"],
        "One series for each thing that is being provisioned. Always 1.";
    SubjectState = "subject_state", subject, ["state"],
        "1 for the subject's current state, 0 for the others.";
    SubjectProgress = "subject_progress_ratio", subject, [],
        "The stages that are done, as a share of all.";
    StageComplete = "stage_complete", subject, ["stage"],
        "1 if the stage is done, 0 if it is not. Absent if the evidence does not show it.";
    StageStarted = "stage_started_timestamp_seconds", subject, ["stage"],
        "When the current stage began.";
    StageDuration = "stage_duration_seconds", subject, ["stage"],
        "How long the current stage has run, or what a finished one took, where known.";
    Stuck = "stuck_seconds", subject, ["stage"],
        "How long a stuck, failed or degraded subject has made no progress.";
    CauseInfo = "cause_info", subject, ["stage", "cause", "scope"],
        "The root cause, present only while it deserves an alert. Always 1.";
    CauseEvidence = "cause_evidence_info", subject, ["cause", "object", "detail", "message"],
        "The evidence for the root cause, with a label for each value that its next steps use. Always 1.";
    CauseSince = "cause_since_timestamp_seconds", subject, [],
        "When the root cause was first seen or, if its evidence has no time, when the subject last made progress.";
    Condition = "condition", subject, ["kind", "object", "condition", "status", "reason"],
        "1 if the condition is abnormal, 0 if it is normal, whichever of True and False that is for its type.";
    ReplicasDesired = "replicas_desired", subject, ["role"],
        "The Machines that are asked for, by role: control_plane or worker.";
    ReplicasReady = "replicas_ready", subject, ["role"],
        "The Machines that are ready, by role.";
    Addons = "addons", subject, ["phase"],
        "The cluster's addons that are in this phase.";
    HostInfo = "host_info", subject, ["provisioning_state", "operational_status", "error_type"],
        "What a bare-metal host, or an Ironic node, says of itself. Always 1.";
    HostErrors = "host_errors", subject, [],
        "The host's errors in a row. Each lap of a failing deploy resets it.";
    HostFailedDeploys = "host_failed_deploys", subject, [],
        "The host's deploys that have failed in a row.";
    CaasPhase = "caas_phase", subject, ["phase", "cluster_type"],
        "The phase that the CaaS operator reports, or Unknown if it reports none. Always 1.";
    CaasJobAttempts = "caas_job_attempts", subject, ["action"],
        "The pods that the newest Job has tried, by its action: create, update or remove.";
    CaasJobDeadline = "caas_job_deadline_timestamp_seconds", subject, [],
        "When Kubernetes will end the Job that is running. Subtract time() for the time that is left.";
    SunbeamUnitWorkload = "sunbeam_unit_workload_status", subject, ["model", "application", "unit", "status"],
        "The workload status of a Juju unit. Always 1.";
    SunbeamUnitAgent = "sunbeam_unit_agent_status", subject, ["model", "application", "unit", "status"],
        "The status of a Juju unit's agent. Always 1.";
    SunbeamUnitGood = "sunbeam_unit_good", subject, ["model", "application", "unit"],
        "1 if the unit is active or is expected not to be, 0 otherwise.";
    SunbeamMachine = "sunbeam_machine_status", subject, ["node_name", "status"],
        "The status of a Juju machine's agent. Always 1.";
    SunbeamMember = "sunbeam_member_status", subject, ["node_name", "status"],
        "The status of a member of clusterd. Always 1.";
    SunbeamPlanLocked = "sunbeam_plan_locked", subject, ["plan"],
        "1 if the Terraform plan is locked, 0 if it is not. clusterd's socket lists only the locked ones.";
    SunbeamPlanLockedSince = "sunbeam_plan_lock_timestamp_seconds", subject, ["plan"],
        "When the lock was taken. Its age is time() less this.";
    SunbeamKubernetesReady = "sunbeam_kubernetes_ready", subject, [],
        "1 if k8s status says ready, which takes only one Ready node and DNS, 0 if it does not.";
    SunbeamFeature = "sunbeam_kubernetes_feature_status", subject, ["feature", "status"],
        "Whether a feature of Kubernetes is enabled, disabled or failed. Always 1.";
    SunbeamCephHealth = "sunbeam_ceph_health_status", subject, ["status"],
        "Ceph's health. An outage can be a mere HEALTH_WARN. Always 1.";
    SunbeamCephOsds = "sunbeam_ceph_osds", subject, ["state"],
        "Ceph's OSDs: all, those that are up, and those that are in.";
    SunbeamDisks = "sunbeam_microceph_disks", subject, ["node_name"],
        "The disks that MicroCeph has on a node.";
    SunbeamServiceFault = "sunbeam_service_fault", subject, ["node_name", "systemd_unit", "state"],
        "1 if a service of clusterd or the hypervisor has failed, keeps restarting or should run and does not, 0 otherwise.";
    QuotaLimit = "quota_limit", fleet, QUOTA_LABELS,
        "The project's limit, in the service's own unit, as last polled. +Inf if it is unlimited.";
    QuotaUsed = "quota_used", fleet, QUOTA_LABELS,
        "What the project uses, as last polled.";
    QuotaHeadroom = "quota_headroom", fleet, QUOTA_LABELS,
        "The limit less what is used and reserved. +Inf if it is unlimited, and negative if usage is over the limit.";
    QuotaShortfall = "quota_shortfall", subject, QUOTA_LABELS,
        "What the subject has yet to create, less the headroom. Present only where that is positive.";
    UpgradeRoom = "upgrade_room", subject, [],
        "1 if a ready cluster's quotas have room for the extra Machine of an upgrade or repair, 0 if they have not.";
    UpgradeShortfall = "upgrade_shortfall", subject, QUOTA_LABELS,
        "What that extra Machine needs, less the headroom. Present only where that is positive.";
    ExternalAddresses = "external_network_addresses", fleet, NETWORK_LABELS,
        "The IPv4 addresses of an external network. Only an admin's account can read them.";
    ExternalAddressesFree = "external_network_addresses_free", fleet, NETWORK_LABELS,
        "Those of them that are not in use.";
}

/// One value of a metric. `labels` follow the order of its declaration, and an empty one is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub metric: Metric,
    pub labels: Box<[Str]>,
    pub value: f64,
}

impl Sample {
    pub fn new<const N: usize>(metric: Metric, labels: [&str; N], value: impl Into<f64>) -> Self {
        debug_assert_eq!(N, metric.declaration().labels.len(), "labels of {metric:?}");
        Self { metric, labels: labels.map(Str::from).into(), value: value.into() }
    }
}
