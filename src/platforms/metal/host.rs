//! A BareMetalHost, from registration until its Node is Ready.
//!
//! Each retry clears the host's error, and each lap of a failing deploy resets its times too. So the cause is also
//! taken from Events and from Ironic, and the clock from the Machine.

use jiff::{SignedDuration, Timestamp};

use super::{PRECEDENCE, bootstrap, ironic, join, progress, share_scopes, told};
use crate::causes::UNKNOWN;
use crate::facts::metal::host::Host;
use crate::facts::store::{Coverage, Note};
use crate::facts::{Controller, Kind, Object, Origin};
use crate::platforms::controllers::{self, CONTROLLER_DOWN};
use crate::platforms::{Assessment, Current, DELETION, Finding, Platform, StageProgress, View};
use crate::report::{Identity, Metric, Observation, Sample};

pub const REGISTRATION: &str = "registration";
pub const INSPECTION: &str = "inspection";
pub const PROVISIONING: &str = "provisioning";
pub const NODE_JOIN: &str = "node_join";
pub const STAGES: [&str; 4] = [REGISTRATION, INSPECTION, PROVISIONING, NODE_JOIN];

pub const PLATFORM: Platform = Platform {
    name: "baremetal_host",
    title: "a bare-metal host",
    ignore: "A host that says OK between retries is still failing, and \"Failed to get power state\" names the step, not the cause.",
    root: Kind::BareMetalHost,
    stages: &[(REGISTRATION, 10), (INSPECTION, 35), (PROVISIONING, 60), (NODE_JOIN, 30), (DELETION, 60)],
    precedence: PRECEDENCE,
    assess,
};

/// A deploy that begins this soon after a deprovisioning is another lap of the same attempt.
const SAME_ATTEMPT: SignedDuration = SignedDuration::from_mins(10);
/// Errors after which baremetal-operator waits for the host to be edited.
const FINAL_ERRORS: &[&str] =
    &["Unknown BMC type", "Validation error with BMC credentials", "failed to parse BMC address"];
const HARMLESS: &str = "Continuing with hard poweroff";

fn assess(view: &View, object: &Object) -> Option<Assessment> {
    let mut out = match object.host() {
        Some(host) => {
            view.rely_on(Kind::BareMetalHost, &object.key.namespace);
            if let Some(machine) = &host.machine {
                view.rely_on(Kind::OpenShiftMachine, &machine.namespace);
                view.rely_on(Kind::Node, "");
            }
            of_host(view, object, host)
        }
        None => ironic::alone(view, object)?,
    };
    if out.findings.iter().any(|finding| finding.evidence.code == super::NO_CALLBACK) {
        out.findings.extend(bootstrap::behind_silent_hosts(view));
    }
    share_scopes(&mut out.findings);
    Some(out)
}

/// How many of its first three stages it has passed.
fn stages_passed(host: &Host) -> usize {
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

pub fn of_host(view: &View, object: &Object, host: &Host) -> Assessment {
    let key = &object.key;
    let identity = Identity {
        platform: PLATFORM.name.into(),
        namespace: key.namespace.clone(),
        name: key.name.clone(),
        resource_name: key.name.clone(),
        ..Identity::default()
    };
    let mut out =
        Assessment { identity, tags: host.tags.clone(), samples: samples(host), ..Assessment::default() };
    let machine = host.machine.as_ref().and_then(|key| view.get(key));
    let join =
        machine.filter(|_| host.state == "provisioned").map(|machine| join::Join::read(view, host, machine));
    let done = match stages_passed(host) {
        3 if join.as_ref().is_none_or(join::Join::is_done) => 4,
        passed => passed,
    };
    let history = host.history;
    let inspected = history.inspect.end.or(history.register.end);
    let starts = [
        history.register.start.or(object.created),
        history.inspect.start.or(history.register.end),
        if done == 2 {
            deploy_clock(view, object, host, machine).max(inspected.filter(|_| !host.wanted))
        } else {
            history.provision.start
        },
        history.provision.end,
    ];
    out.stages = progress(STAGES, done, starts, join.as_ref().and_then(join::Join::joined_at));
    // Registering again moves its start, and a spare may wait for months between inspection and deploy.
    (out.stages[0].finished, out.stages[1].finished) =
        (history.register.end.filter(|_| done > 0), history.inspect.end.filter(|_| done > 1));
    out.stages[1].started = history.inspect.start.filter(|_| done > 1);

    // In the queue it cannot move, unless it came there by failing.
    let queued = host.operational_status == "delayed" && host.error_count == 0 && host.failed_deploys == 0;
    out.current = STAGES.get(done).map(|stage| Current {
        stage,
        started: starts[done],
        progressed: queued.then_some(view.now),
    });
    if object.deleted.is_some() {
        out.stages.push(StageProgress {
            name: DELETION,
            complete: Some(false),
            started: None,
            finished: None,
        });
        out.current = Some(Current { stage: DELETION, started: object.deleted, progressed: None });
    }
    let stage = out.current.map(|current| current.stage);
    out.paused = object.paused || host.detached && stage.is_some();

    let node = ironic::of_host(view, object, host);
    let in_use = matches!(&*host.state, "provisioned" | "externally provisioned")
        && !host.detached
        && object.deleted.is_none();
    let faulty = !host.error_type.is_empty() && !host.error.contains(HARMLESS)
        || node.is_some_and(|(_, node)| !node.fault.is_empty());
    let lost = join.as_ref().and_then(join::Join::lost_since).filter(|_| in_use);
    out.degraded = in_use && done == 4 && faulty || lost.is_some();
    out.degraded_since = lost;
    if stage.is_none() && !out.degraded {
        if !host.error.is_empty() && host.operational_status != "discovered" {
            out.symptom(key, &host.error);
        }
        return out;
    }

    errors(view, object, host, stage, &mut out);
    if let Some(node) = node {
        let above = Observation { object: key.to_string(), message: host.state.to_string() };
        ironic::findings(view, node, &mut out, Some(above));
    } else if !host.ironic_id.is_empty() && *view.coverage(Kind::IronicNode, "") != Coverage::Complete {
        out.missing.push("Ironic's view of the node".to_owned());
    }
    if let Some(join) = join.filter(|_| stage == Some(NODE_JOIN)) {
        join.explain(view, object, host, &mut out);
    }
    if stage == Some(PROVISIONING) {
        join::listen_for_boot(view, object, host, &mut out);
    }
    operator(view, object, host, stage, &mut out);
    out.set("resource_name", &key.name);
    out.set("resource_namespace", &key.namespace);
    for finding in &mut out.findings {
        *finding = finding
            .clone()
            .with("host", &key.name)
            .with("host_namespace", &key.namespace)
            .with("secret", &host.secret);
    }
    out
}

fn samples(host: &Host) -> Vec<Sample> {
    let state = if host.state.is_empty() { "none".to_owned() } else { host.state.replace(' ', "_") };
    let error = host.error_type.replace(' ', "_");
    let labels = [&state, host.operational_status.as_str(), &error].map(crate::platforms::word);
    let mut samples = vec![Sample::new(Metric::HostInfo, labels, 1)];
    if host.has_status {
        samples.push(Sample::new(Metric::HostErrors, [], host.error_count));
        samples.push(Sample::new(Metric::HostFailedDeploys, [], host.failed_deploys));
    }
    samples
}

/// The stage that an error Event belongs to, by the reason at the start of its text.
fn stage_of(note: &Note) -> Option<&'static str> {
    let reasons = [
        ("Registration", REGISTRATION),
        ("BMCCredential", REGISTRATION),
        ("Inspection", INSPECTION),
        ("Preparation", PROVISIONING),
        ("Provisioning", PROVISIONING),
    ];
    reasons.into_iter().find(|(reason, _)| note.text.starts_with(reason)).map(|(_, stage)| stage)
}

fn events<'a>(view: &View<'a>, object: &Object) -> impl Iterator<Item = &'a Note> + use<'a> {
    let (notes, created) = (view.notes(&object.key), object.created);
    notes
        .into_iter()
        .flat_map(|notes| &notes.errors)
        .filter(move |note| note.origin == Origin::Event && note.last >= created)
}

fn deploy_clock(view: &View, object: &Object, host: &Host, machine: Option<&Object>) -> Option<Timestamp> {
    let history = host.history;
    let inspected = history.inspect.end.or(history.register.end);
    // A Machine that has had a Node is no sign of when this deploy was asked for.
    let claimed = machine
        .filter(|it| it.openshift_machine().is_some_and(|it| it.node.is_none()))
        .and_then(|it| it.created);
    let first_error = events(view, object)
        .filter(|note| stage_of(note) == Some(PROVISIONING))
        .filter_map(|note| note.first)
        .min();
    let lap = history
        .deprovision
        .end
        .zip(history.provision.start)
        .is_some_and(|(end, start)| start.duration_since(end).abs() < SAME_ATTEMPT);
    let started = match &*host.state {
        "deprovisioning" if !host.wanted => history.deprovision.start,
        _ if host.failed_deploys > 0 || first_error.is_some() || lap => {
            let first_lap = [claimed, first_error].into_iter().flatten().min();
            first_lap.into_iter().chain(history.provision.start.filter(|_| first_lap.is_none())).min()
        }
        "provisioning" => history.provision.start,
        "deprovisioning" => history.deprovision.start,
        _ if host.error_count > 0 || !host.wanted => claimed.max(inspected),
        // An old spare that was just claimed has no time of its own.
        _ => claimed.or(host.updated),
    };
    started.map(|at| at.max(inspected.unwrap_or(at)))
}

/// The host's own error or, between retries, that of its newest Event.
fn errors(view: &View, object: &Object, host: &Host, stage: Option<&str>, out: &mut Assessment) {
    let key = &object.key;
    let is_current = |note: &&Note| match stage_of(note) {
        _ if stage == Some(DELETION) => note.last >= object.deleted,
        Some(PROVISIONING) => stage == Some(PROVISIONING),
        other => host.error_count > 0 && (other == stage || other.is_none()),
    };
    let shown = (!host.error.is_empty() && !host.hit_retry_limit() && !host.error.contains(HARMLESS))
        .then(|| told(view, PLATFORM.name, key, &format!("{}: {}", host.error_type, host.error)));
    let newest = events(view, object)
        .filter(is_current)
        .filter(|note| !note.text.contains(HARMLESS))
        .max_by_key(|note| note.last);
    let remembered = newest.map(|note| {
        Finding::new(note.code.as_deref().unwrap_or(UNKNOWN), key, &note.text).detail(&note.detail)
    });
    let gave_up = host.hit_retry_limit() || FINAL_ERRORS.iter().any(|words| host.error.contains(words));
    let limit = || host.hit_retry_limit().then(|| Finding::new(UNKNOWN, key, &host.error));
    if let Some(finding) = shown.or(remembered).or_else(limit) {
        let same = events(view, object).filter(|note| note.code.as_ref() == Some(&finding.evidence.code));
        // A host with no stage left has no other time to date its fault from.
        let since = same.filter_map(|note| note.first).min().or(host.updated.filter(|_| stage.is_none()));
        let mut finding = finding.since(since).erasable();
        finding.evidence.terminal = gave_up && stage != Some(DELETION);
        out.degraded_since = out.degraded_since.or(since.filter(|_| out.degraded));
        out.findings.push(finding);
    }
}

/// When Ironic is down the operator writes nothing to the host, and says so only in its log.
fn operator(view: &View, object: &Object, host: &Host, stage: Option<&str>, out: &mut Assessment) {
    let (key, controller) = (&object.key, Controller::BareMetalOperator);
    let mut logged =
        view.notes(key).into_iter().flat_map(|notes| &notes.errors).filter(|note| note.origin == Origin::Log);
    let waiting = logged.find(|note| note.last >= host.updated);
    out.findings
        .extend(waiting.map(|note| told(view, PLATFORM.name, key, &note.text).since(note.first).erasable()));
    if stage.is_some() {
        out.findings
            .extend(controllers::findings(view, controller).filter(|it| it.evidence.code == CONTROLLER_DOWN));
    }
    let (code, message) = match stage {
        Some(DELETION) => {
            ("deletion_blocked", format!("Its finalizer is still there, in the state `{}`.", host.state))
        }
        _ if !host.has_status && waiting.is_none() => {
            (CONTROLLER_DOWN, "It has no status: no operator has looked at it.".to_owned())
        }
        Some(PROVISIONING) if host.wanted && !host.online => {
            (UNKNOWN, "It is wanted, but spec.online is false, so it is not deployed.".to_owned())
        }
        _ => (
            UNKNOWN,
            format!(
                "It is in the state `{}`, after {} errors of which none is on record.",
                host.state, host.error_count
            ),
        ),
    };
    out.findings.push(Finding::new(code, key, message).routine());
    let (namespace, name) = match controllers::address(view, controller) {
        (namespace, _)
            if namespace == controller.default_namespace() && key.namespace == "openshift-machine-api" =>
        {
            (key.namespace.as_str(), "metal3-baremetal-operator")
        }
        (namespace, name) if name == controller.name() => {
            (namespace, "baremetal-operator-controller-manager")
        }
        found => found,
    };
    out.set("controller", name);
    out.set("controller_namespace", namespace);
    out.missing.extend(controllers::missing_log(view, controller));
}
