//! Which stage an install is in, since when, and whether an installed cluster has lost something.

use jiff::Timestamp;

use super::cluster::Cluster;
use super::log;
use super::workers::Workers;
use crate::core::facts::Object;
use crate::core::judgement::{Current, Health, Milestone, Operation, Progress, Stage, StageProgress};
use crate::platforms::metal::facts::installer::Phase;
use crate::platforms::metal::judgement::host::progress::own_stages_passed;
use crate::platforms::metal::judgement::stages::{self, BOOTSTRAP, CONTROL_PLANE, INFRASTRUCTURE, OPERATORS};
use crate::platforms::metal::judgement::times::{earliest, is_known_before, latest};

/// When each stage began, in the order of [`stages::OF_INSTALL`].
type Starts = [Option<Timestamp>; 5];

/// Where the installer's last command ended well, and nothing shows what came of the install afterwards.
#[derive(Clone, Copy)]
pub enum EndOfLog {
    BeforeInstall,
    AfterBootstrap,
}

impl EndOfLog {
    pub fn of(cluster: &Cluster) -> Option<Self> {
        let log = cluster.log?;
        if cluster.has_objects() || !cluster.ironic_nodes.is_empty() {
            None
        } else if log.ends_after_bootstrap {
            Some(Self::AfterBootstrap)
        } else if log.shows_install() || cluster.has_log_bundle {
            None
        } else {
            Some(Self::BeforeInstall)
        }
    }

    /// No stage is current, so no clock runs.
    pub fn progress(self, cluster: &Cluster) -> Progress {
        let done = match self {
            Self::BeforeInstall => 0,
            Self::AfterBootstrap => Phase::Initializing as usize,
        };
        let mut stages = stage_list(done, &starts(cluster), None);
        stages[done..].iter_mut().for_each(|stage| stage.complete = None);
        Progress { stages, ..Progress::default() }
    }

    pub fn warning(self) -> &'static str {
        match self {
            Self::BeforeInstall => {
                "the installer's log ends where it made its files, and shows no install; once the machines boot, run its `wait-for` and ask again"
            }
            Self::AfterBootstrap => {
                "the installer's log ends where bootstrapping was complete; run its `wait-for install-complete`, or add the cluster's objects, and ask again"
            }
        }
    }
}

pub fn of_install(cluster: &Cluster, workers: &Workers, has_failing_service: bool) -> Progress {
    let done = count_stages_done(cluster, workers, has_failing_service);
    let starts = starts(cluster);
    let stages = stage_list(done, &starts, cluster.installed_at());
    let Some(&stage) = stages::OF_INSTALL.get(done) else {
        return Progress { stages, ..Progress::default() };
    };

    let (started, health) = if cluster.is_installed() {
        after_install(cluster, workers, stage)
    } else {
        // A stage whose start is unknown is timed from the last stage that has one.
        (starts[..=done].iter().rev().find_map(|start| *start), Health::Intact)
    };
    // With no wait of the installer to time it by, a service that keeps failing is overdue as it stands.
    let is_only_evidence = has_failing_service
        && !cluster.has_objects()
        && cluster.log.is_none_or(|log| log.first_time.is_none());
    let overdue = is_only_evidence || has_installer_given_up(cluster, stage, started);
    let current = Current { overdue, ..Current::new(stage, started) };
    Progress {
        stages,
        current: Some(current),
        health,
        operation: if cluster.is_installed() && health == Health::Intact {
            Some(Operation::Scale)
        } else {
            None
        },
        milestone: milestone(cluster, workers),
        ..Progress::default()
    }
}

fn count_stages_done(cluster: &Cluster, workers: &Workers, has_failing_service: bool) -> usize {
    let has_ironic_answered = !cluster.ironic_nodes.is_empty() && !cluster.installer_waited_for_api();
    let is_past_bootstrap =
        cluster.is_api_up() || cluster.phase() >= Phase::ControlPlane || has_ironic_answered;
    let has_bootstrap_machine = cluster.phase() > Phase::Infrastructure
        || is_past_bootstrap
        || cluster.has_log_bundle
        || cluster.units.iter().any(|unit| unit.shows_bootstrap_machine())
        || has_failing_service;
    let needs_services = !cluster.are_hosts_deployed() || !cluster.is_api_up();
    let is_held_by_service = has_failing_service && needs_services;
    let is_bootstrap_done = (is_past_bootstrap || cluster.is_control_plane_done()) && !is_held_by_service;

    let done_in_order = [
        has_bootstrap_machine,
        is_bootstrap_done,
        cluster.is_control_plane_done(),
        workers.are_done(),
        cluster.are_operators_done(),
    ];
    let done = done_in_order.into_iter().take_while(|is_done| *is_done).count();
    if cluster.is_aborted() {
        // The bootstrap machine's API and Ironic may come up after the installer has stopped. The install stays in
        // the stage of the phase that failed: the first three phases are also the first three stages.
        done.min(cluster.phase() as usize)
    } else {
        done
    }
}

/// Takes each start from the installer's log, or else from the objects.
fn starts(cluster: &Cluster) -> Starts {
    let first_journal_line = earliest(cluster.units.iter().map(|unit| unit.began));
    let first_worker_machine = earliest(cluster.worker_machines().map(|machine| machine.object.created));
    let control_plane_ready = last_to_turn_ready(cluster.ready_control_plane_nodes());
    let workers = cluster.began(Phase::Initializing).or(first_worker_machine).or(control_plane_ready);

    let workers_ready = last_to_turn_ready(cluster.ready_worker_nodes());
    // Nodes turn Ready again at each reboot, so a time after the install says nothing of the install.
    let operators = if is_known_before(cluster.installed_at(), workers_ready) {
        workers
    } else {
        latest([workers, workers_ready])
    };
    [
        cluster.began(Phase::Infrastructure),
        cluster.began(Phase::Bootstrap).or(first_journal_line),
        control_plane_started(cluster),
        workers,
        operators,
    ]
}

fn control_plane_started(cluster: &Cluster) -> Option<Timestamp> {
    let first_enrolled = earliest(cluster.ironic_nodes.iter().map(|node| node.object.created));
    // After Terraform has deployed the hosts and the API is up, the installer allows a whole new wait for them.
    let is_in_new_wait = cluster.log.is_some_and(|log| log.api_up);
    if first_enrolled.is_some() && !is_in_new_wait {
        return first_enrolled;
    }
    let first_host = earliest(cluster.hosts.iter().map(|host| host.object.created));
    let version_created = cluster.version.and_then(|version| version.object.created);
    cluster.began(Phase::ControlPlane).or(earliest([first_host, first_enrolled, version_created]))
}

fn last_to_turn_ready<'a>(nodes: impl Iterator<Item = &'a Object>) -> Option<Timestamp> {
    latest(nodes.map(|node| node.conditions.true_since("Ready")))
}

/// Each stage ends where the next begins, and the last when the install is complete.
fn stage_list(done: usize, starts: &Starts, installed: Option<Timestamp>) -> Vec<StageProgress> {
    let mut list = Vec::new();
    for (index, stage) in stages::OF_INSTALL.into_iter().enumerate() {
        let finished = starts.get(index + 1).copied().unwrap_or(installed);
        list.push(stages::timed(stage, index < done, starts[index], finished));
    }
    list
}

/// When an installed cluster fell back into a stage, and its health. What it lacks makes it degraded, unless that is
/// a worker that was asked for after the install.
fn after_install(cluster: &Cluster, workers: &Workers, stage: Stage) -> (Option<Timestamp>, Health) {
    if stage == OPERATORS {
        let since = cluster.version.and_then(|version| version.object.conditions.true_since("Failing"));
        return (since, Health::Degraded { since });
    }
    let installed = cluster.installed_at();
    let awaited_since = cluster.worker_awaited_since();
    let health = if awaited_since.is_some() {
        let is_scale_up = is_known_before(installed, awaited_since);
        if is_scale_up { Health::Intact } else { Health::Degraded { since: installed } }
    } else {
        // A MachineSet that was just scaled up has yet to make its new Machines.
        let machines = cluster.worker_machines().count();
        let is_scale_up =
            machines > 0 && workers.replicas.is_some_and(|replicas| replicas.desired as usize > machines);
        if is_scale_up { Health::Intact } else { Health::Degraded { since: None } }
    };
    (awaited_since, health)
}

/// Whether the installer's own wait for this stage has run out.
fn has_installer_given_up(cluster: &Cluster, stage: Stage, started: Option<Timestamp>) -> bool {
    if cluster.log.is_none() {
        // A log bundle is gathered when bootstrapping has failed.
        return cluster.has_log_bundle
            && started.is_none()
            && matches!(stage, INFRASTRUCTURE | BOOTSTRAP | CONTROL_PLANE);
    }
    let Some(log) = log::covering(cluster, stage) else { return false };
    let cannot_begin = log.expired_certificates.is_some() && started.is_none();
    cannot_begin || log.timeout.as_ref().is_some_and(|timeout| !is_known_before(timeout.at, started))
}

/// The milestone rises with each stage that a host passes, so that the cause of a host that was fixed is not held
/// until its Node joins.
fn milestone(cluster: &Cluster, workers: &Workers) -> Milestone {
    let host_stages: usize = cluster.hosts.iter().map(|host| own_stages_passed(host)).sum();
    Milestone {
        reached: u32::try_from(cluster.nodes.len() + host_stages).unwrap_or(u32::MAX),
        goal: workers.replicas.map_or(0, |replicas| replicas.desired),
    }
}
