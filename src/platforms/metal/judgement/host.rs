//! A BareMetalHost, from registration until its Node is Ready.

use std::time::Duration;

use super::join::{self, Join};
use super::{PRECEDENCE, bootstrap, clock, cluster, errors, ironic, progress, share_scopes};
use crate::core::facts::Object;
use crate::core::facts::store::Coverage;
use crate::core::judgement::{
    Assessment, Current, DELETION, Draft, Observations, Platform, Root, Stage, StageProgress, View,
};
use crate::core::report::{Identity, Observation, Sample};
use crate::platforms::metal::codes::HOST_NO_CALLBACK;
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::{kinds, metrics, placeholders};

pub const REGISTRATION: Stage = Stage::new("registration");
pub const INSPECTION: Stage = Stage::new("inspection");
pub const PROVISIONING: Stage = Stage::new("provisioning");
pub const NODE_JOIN: Stage = Stage::new("node_join");
pub const STAGES: [Stage; 4] = [REGISTRATION, INSPECTION, PROVISIONING, NODE_JOIN];

pub const PLATFORM: Platform = Platform {
    name: "baremetal_host",
    title: "a bare-metal host",
    ignore: "A host that says OK between retries is still failing, and \"Failed to get power state\" names the step, not the cause.",
    roots: &[
        Root::new(kinds::BARE_METAL_HOST, |view, object| assess(view, object).map(Assessment::from)),
        // Where there are no BareMetalHosts, Ironic's nodes stand for them.
        Root::new(kinds::IRONIC_NODE, |view, object| assess(view, object).map(Assessment::from)),
    ],
    stages: &[
        (REGISTRATION, Duration::from_mins(10)),
        (INSPECTION, Duration::from_mins(35)),
        (PROVISIONING, Duration::from_mins(60)),
        (NODE_JOIN, Duration::from_mins(30)),
        (DELETION, Duration::from_mins(60)),
    ],
    precedence: PRECEDENCE,
};

fn assess(view: &View, object: &Object) -> Option<Draft> {
    let mut out = match object.host() {
        Some(host) if cluster::is_outdated(view, host) => return None,
        Some(host) => {
            view.rely_on(kinds::BARE_METAL_HOST, &object.key.namespace);
            if let Some(machine) = &host.machine {
                view.rely_on(kinds::OPENSHIFT_MACHINE, &machine.namespace);
                view.rely_on(kinds::NODE, "");
            }
            of_host(view, object, host)
        }
        None => ironic::alone(view, object)?,
    };
    if out.observations.findings.iter().any(|finding| finding.evidence.code == HOST_NO_CALLBACK) {
        out.observations.findings.extend(bootstrap::behind_silent_hosts(view));
    }
    share_scopes(&mut out.observations.findings);
    Some(out)
}

/// How many of its first three stages it has passed.
pub fn stages_passed(host: &Host) -> usize {
    match &*host.state {
        _ if host.operational_status == "discovered" => 3,
        "" | "registering" | "registration error" => 0,
        "inspecting" => 1,
        "available" | "ready" if !host.wanted => 3,
        "provisioned" | "externally provisioned" | "unmanaged" => 3,
        "power management error" if host.history.provision.end.is_some() || !host.wanted => 3,
        _ => 2,
    }
}

pub fn of_host(view: &View, object: &Object, host: &Host) -> Draft {
    let key = &object.key;
    let identity = Identity {
        platform: PLATFORM.name.into(),
        namespace: key.namespace.clone(),
        name: key.name.clone(),
        resource_name: key.name.clone(),
        ..Identity::default()
    };
    let mut out = Draft {
        identity,
        tags: host.tags.clone(),
        observations: Observations { samples: samples(host), ..Observations::default() },
        ..Draft::default()
    };
    let machine = host.machine.as_ref().and_then(|key| view.get(key));
    let join = machine.and_then(|machine| Join::read(view, host, machine));
    stages(view, object, host, machine, join.as_ref(), &mut out);
    let stage = out.current.map(|current| current.stage);
    out.paused = object.paused || host.detached && stage.is_some();

    let node = ironic::of_host(view, object, host);
    let in_use = host.is_deployed() && !host.detached && object.deleted.is_none();
    let faulty = errors::is_faulty(host) || node.is_some_and(|(_, node)| !node.fault.is_empty());
    let lost = join.as_ref().filter(|join| join.is_lost());
    out.degraded = in_use && (stage.is_none() && faulty || lost.is_some());
    out.degraded_since = lost.and_then(Join::lost_since).filter(|_| out.degraded);
    if stage.is_some() || out.degraded {
        explain(view, object, host, node, join.as_ref(), &mut out);
        name_in_steps(object, host, &mut out);
    } else if !host.error.is_empty() && host.operational_status != "discovered" {
        out.observations.symptom(key, &host.error);
    }
    out
}

fn stages(
    view: &View,
    object: &Object,
    host: &Host,
    machine: Option<&Object>,
    join: Option<&Join>,
    out: &mut Draft,
) {
    let done = match stages_passed(host) {
        3 if join.is_none_or(Join::is_done) => 4,
        passed => passed,
    };
    let history = host.history;
    let starts = [
        history.register.start.or(object.created),
        history.inspect.start.or(history.register.end),
        if done == 2 { clock::provisioning(view, object, host, machine) } else { history.provision.start },
        history.provision.end,
    ];
    out.stages = progress(STAGES, done, starts, join.and_then(Join::joined_at));
    // Registering again moves its start, and a spare may wait for months between inspection and deploy.
    out.stages[0].finished = history.register.end.filter(|_| done > 0);
    out.stages[1].finished = history.inspect.end.filter(|_| done > 1);
    out.stages[1].started = history.inspect.start.filter(|_| done > 1);

    // In the queue it cannot move, unless it came there by failing. Leaving it starts the clock afresh.
    let queued = host.operational_status == "delayed" && host.error_count == 0 && host.failed_deploys == 0;
    out.milestone.goal = queued.into();
    out.current = STAGES.get(done).copied().map(|stage| Current {
        stage,
        started: starts[done],
        progressed: queued.then_some(view.now),
        after_last_stage: false,
        overdue: false,
    });
    if object.deleted.is_some() {
        out.stages.push(StageProgress {
            stage: DELETION,
            complete: Some(false),
            started: None,
            finished: None,
        });
        out.current = Some(Current {
            stage: DELETION,
            started: object.deleted,
            progressed: None,
            after_last_stage: false,
            overdue: false,
        });
    }
}

fn explain(
    view: &View,
    object: &Object,
    host: &Host,
    node: Option<ironic::Part>,
    join: Option<&Join>,
    out: &mut Draft,
) {
    let stage = out.current.map(|current| current.stage);
    if let Some(finding) = errors::of_host(view, object, host, stage) {
        out.degraded_since = out.degraded_since.or(finding.evidence.since.filter(|_| out.degraded));
        out.observations.findings.push(finding);
    }
    if let Some(node) = node {
        let above = Observation { object: object.key.to_string(), message: host.state.to_string() };
        ironic::findings(view, node, out, Some(above));
    } else if !host.ironic_id.is_empty() && *view.coverage(kinds::IRONIC_NODE, "") != Coverage::Complete {
        out.observations.missing.push("Ironic's view of the node".to_owned());
    }
    if let Some(join) = join.filter(|_| stage == Some(NODE_JOIN)) {
        join.explain(view, object, host, out);
    }
    if matches!(stage, Some(PROVISIONING | NODE_JOIN)) {
        join::listen_for_boot(view, object, host, out);
    }
    errors::of_operator(view, object, host, stage, out);
}

/// On each finding, so that the steps are whole when an install adopts it.
pub fn name_in_steps(object: &Object, host: &Host, out: &mut Draft) {
    let key = &object.key;
    out.observations.set(placeholders::RESOURCE_NAME, &key.name);
    out.observations.set(placeholders::RESOURCE_NAMESPACE, &key.namespace);
    for finding in &mut out.observations.findings {
        *finding = std::mem::take(finding)
            .with(placeholders::HOST, &key.name)
            .with(placeholders::HOST_NAMESPACE, &key.namespace)
            .with(placeholders::SECRET, &host.secret);
    }
}

fn samples(host: &Host) -> Vec<Sample> {
    let state = if host.state.is_empty() { "none".to_owned() } else { host.state.replace(' ', "_") };
    let error = host.error_type.replace(' ', "_");
    let labels = [&state, host.operational_status.as_str(), &error].map(crate::core::judgement::word);
    let mut samples = vec![Sample::new(metrics::HOST_INFO, labels, 1)];
    if host.has_status {
        samples.push(Sample::new(metrics::HOST_ERRORS, [], host.error_count));
        samples.push(Sample::new(metrics::HOST_FAILED_DEPLOYS, [], host.failed_deploys));
    }
    samples
}
