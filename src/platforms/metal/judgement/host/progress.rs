//! Which stage a host is in, since when, and whether it has lost something that worked.

use jiff::Timestamp;

use super::join::Join;
use super::{Parts, clock, errors};
use crate::core::judgement::{
    Current, DELETION, Health, Impact, Loss, Milestone, Operation, Progress, Stage, StageProgress, View,
};
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::judgement::stages::{self, INSPECTION, NODE_JOIN, PROVISIONING, REGISTRATION};
use crate::platforms::metal::judgement::times::latest;

/// The stages that a host's own state shows. Whether its Node has joined shows only in other objects.
const OWN_STAGES: &[Stage] = &[REGISTRATION, INSPECTION, PROVISIONING];

/// The stage that a host's own state puts it in. `None` for a host that is deployed, spare or unmanaged.
pub fn own_stage(host: &Host) -> Option<Stage> {
    if host.is_only_discovered() {
        return None;
    }
    match host.state.as_str() {
        "" | "registering" | "registration error" => Some(REGISTRATION),
        "inspecting" => Some(INSPECTION),
        "available" | "ready" if !host.deploy_requested => None,
        "provisioned" | "externally provisioned" | "unmanaged" => None,
        "power management error" if host.history.provision.end.is_some() || !host.deploy_requested => None,
        _ => Some(PROVISIONING),
    }
}

pub fn own_stages_passed(host: &Host) -> usize {
    stages::completed(OWN_STAGES, own_stage(host)).len()
}

pub(super) fn of_host(view: &View, parts: &Parts) -> Progress {
    let host = parts.host;
    let awaits_node = parts.join.as_ref().is_some_and(|join| !join.is_done())
        || parts.consumer.as_ref().is_some_and(|consumer| consumer.awaits_node);
    let first_undone = match own_stage(&host) {
        None if awaits_node => Some(NODE_JOIN),
        own => own,
    };
    let starts = Starts::read(view, parts, first_undone);
    let is_queued = is_queued(&host);

    let current = if host.is_deleting() {
        Some(Current::new(DELETION, host.object.deleted))
    } else {
        // A queued host cannot move, so its time in the queue counts as progress.
        let progressed = if is_queued { Some(view.now) } else { None };
        first_undone.map(|stage| Current { progressed, ..Current::new(stage, starts.of(stage)) })
    };
    let health = health(view, parts, current.map(|current| current.stage));
    let is_degraded = matches!(health, Health::Degraded { .. });
    Progress {
        stages: stage_list(parts, first_undone, &starts),
        current,
        health,
        has_worked: is_degraded || (host.is_deployed() && !awaits_node),
        operation: if host.state == "provisioning" { Some(Operation::Create) } else { None },
        loss: if is_degraded { loss(parts) } else { None },
        // The goal changes when the host leaves the queue, which lets the stage's clock start again.
        milestone: Milestone { reached: 0, goal: u32::from(is_queued) },
        paused: host.object.paused || (host.detached && current.is_some()),
        parked: !host.object.paused,
        ..Progress::default()
    }
}

/// Whether the host waits its turn in baremetal-operator's queue, and did not come there by failing.
fn is_queued(host: &Host) -> bool {
    host.operational_status == "delayed" && host.error_count == 0 && host.failed_deploys == 0
}

/// When each stage of a host began.
struct Starts {
    registration: Option<Timestamp>,
    inspection: Option<Timestamp>,
    provisioning: Option<Timestamp>,
    node_join: Option<Timestamp>,
}

impl Starts {
    fn read(view: &View, parts: &Parts, first_undone: Option<Stage>) -> Self {
        let history = parts.host.history;
        let provisioning = if first_undone == Some(PROVISIONING) {
            clock::provisioning_started(view, parts.host, parts.machine)
        } else {
            history.provision.start
        };
        Self {
            registration: history.register.start.or(parts.host.object.created),
            inspection: history.inspect.start.or(history.register.end),
            provisioning,
            // A Machine that was moved or restored is younger than its host's deploy, and has yet to find its Node.
            node_join: match &parts.consumer {
                Some(consumer) if consumer.awaits_node => {
                    latest([history.provision.end, consumer.machine.created])
                }
                _ => history.provision.end,
            },
        }
    }

    fn of(&self, stage: Stage) -> Option<Timestamp> {
        match stage {
            REGISTRATION => self.registration,
            INSPECTION => self.inspection,
            PROVISIONING => self.provisioning,
            _ => self.node_join,
        }
    }
}

fn stage_list(parts: &Parts, first_undone: Option<Stage>, starts: &Starts) -> Vec<StageProgress> {
    let history = parts.host.history;
    let completed = stages::completed(&stages::OF_HOST, first_undone);
    let timed =
        |stage, finished| stages::timed(stage, completed.contains(&stage), starts.of(stage), finished);
    let joined = match &parts.consumer {
        Some(consumer) => consumer.joined_at,
        None => parts.join.as_ref().and_then(Join::joined_at),
    };

    // Registration and inspection take their ends from the host's history, and not from the start of the next stage:
    // a spare may wait for months in between. Registering again moves the start, which `timed` then leaves out.
    let mut list = vec![
        StageProgress { finished: history.register.end, ..timed(REGISTRATION, starts.inspection) },
        StageProgress {
            stage: INSPECTION,
            complete: Some(completed.contains(&INSPECTION)),
            started: history.inspect.start,
            finished: history.inspect.end,
        },
        timed(PROVISIONING, starts.node_join),
        timed(NODE_JOIN, joined),
    ];
    if parts.host.is_deleting() {
        list.push(StageProgress::untimed(DELETION, Some(false)));
    }
    list
}

/// A host's Node is one part of its cluster, whose own verdict says whether that is an outage. Any other fault costs only
/// the control of the host, which has no count.
fn loss(parts: &Parts) -> Option<Loss> {
    let has_lost_node = parts.join.as_ref().is_some_and(Join::is_lost);
    if has_lost_node { Some(Loss { impact: Impact::Reduced, counts: "its Node".to_owned() }) } else { None }
}

/// A host in use is degraded if it has lost its Node, or if it has an error and no stage left.
fn health(view: &View, parts: &Parts, stage: Option<Stage>) -> Health {
    let host = parts.host;
    let is_in_use = host.is_deployed() && !host.detached && !host.is_deleting();
    let has_fault = errors::has_error(&host)
        || errors::is_retrying(view, host)
        || errors::power_failure(host).is_some()
        || parts.ironic_node.is_some_and(|node| node.has_fault());
    let has_lost_node = parts.join.as_ref().is_some_and(Join::is_lost);
    let is_degraded = is_in_use && (has_lost_node || (has_fault && stage.is_none()));
    if !is_degraded {
        return Health::Intact;
    }
    let lost_since = parts.join.as_ref().and_then(Join::lost_since);
    let error_since = || errors::current(view, host, stage)?.evidence.since;
    let unmanageable_since = || errors::power_failure(host)?.since();
    Health::Degraded { since: lost_since.or_else(error_since).or_else(unmanageable_since) }
}
