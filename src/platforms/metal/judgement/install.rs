//! An OpenShift install on bare metal as one subject, in the Terraform flow and in the host flow.

use std::time::Duration;

use jiff::Timestamp;

use super::cluster::Cluster;
use super::workers::{self, Workers};
use super::{MACHINE_API, PRECEDENCE, bootstrap, errors, host, join, progress, share_scopes, told};
use crate::core::causes::codes::UNKNOWN;
use crate::core::facts::{Key, Kind, Object};
use crate::core::judgement::{
    Assessment, Current, Draft, Finding, Milestone, Platform, Root, Stage, View, condition_samples,
};
use crate::core::report::{Identity, Sample};
use crate::platforms::metal::codes::{
    API_SERVER_UNREACHABLE, NODE_NOT_JOINED, OPERATOR_DEGRADED, WORKERS_MISSING,
};
use crate::platforms::metal::facts::installer::{Failure, InstallLog, Phase};
use crate::platforms::metal::{kinds, placeholders};

const INFRASTRUCTURE: Stage = Stage::new("infrastructure");
const BOOTSTRAP: Stage = Stage::new("bootstrap");
const CONTROL_PLANE: Stage = Stage::new("control_plane");
const WORKERS: Stage = Stage::new("workers");
const OPERATORS: Stage = Stage::new("operators");
const STAGES: [Stage; 5] = [INFRASTRUCTURE, BOOTSTRAP, CONTROL_PLANE, WORKERS, OPERATORS];

/// Each needs those before it.
const UPSTREAM_FIRST: &[&str] =
    &["etcd", "kube-apiserver", "network", "dns", "machine-config", "ingress", "authentication", "console"];
const OWN_KINDS: &[Kind] = &[
    kinds::CLUSTER_VERSION,
    kinds::CLUSTER_OPERATOR,
    kinds::OPENSHIFT_MACHINE_SET,
    kinds::OPENSHIFT_MACHINE,
    kinds::BARE_METAL_HOST,
    kinds::NODE,
];

pub const PLATFORM: Platform = Platform {
    name: "openshift",
    title: "an OpenShift install",
    ignore: "The installer's timeout is not the cause. Nor, while workers are missing, are the operators that need them: ingress, authentication, console, monitoring.",
    roots: &[Root::new(kinds::INSTALL, |view, object| assess(view, object).map(Assessment::from))],
    stages: &[
        (INFRASTRUCTURE, Duration::from_mins(20)),
        (BOOTSTRAP, Duration::from_mins(30)),
        (CONTROL_PLANE, Duration::from_mins(60)),
        (WORKERS, Duration::from_mins(60)),
        (OPERATORS, Duration::from_mins(60)),
    ],
    precedence: PRECEDENCE,
};

fn assess(view: &View, _: &Object) -> Option<Draft> {
    let cluster = Cluster::read(view);
    if !cluster.is_bare_metal_install() {
        return None;
    }
    // While the installer runs, an API that goes away is part of what there is to judge.
    if cluster.log.is_none_or(|log| log.phase == Phase::Complete) {
        OWN_KINDS.iter().for_each(|kind| _ = view.rely_on(*kind, ""));
    }
    let version = cluster.version.map(|(_, it)| &it.version).or(cluster.log.map(|log| &log.version));
    let identity = Identity {
        platform: PLATFORM.name.into(),
        name: cluster.name().into(),
        version: version.cloned().unwrap_or_default(),
        ..Identity::default()
    };
    let mut out = Draft { identity, ..Draft::default() };
    // A new run of `create cluster` is a new subject.
    out.tags.uid = cluster.began(Phase::Infrastructure).map(|at| at.to_string().into()).unwrap_or_default();

    let workers = Workers::read(view, &cluster);
    let services = bootstrap::findings(&cluster);
    let done = stages_done(&cluster, &workers, !services.is_empty());
    let starts = starts(&cluster);
    out.stages = progress(STAGES, done, starts, cluster.installed_at());
    out.observations.samples = samples(view, &cluster, &workers);
    let Some(stage) = STAGES.get(done).copied() else { return Some(out) };

    let started = match cluster.is_installed() {
        true => after_install(&cluster, &workers, stage, &mut out),
        false => starts[..=done].iter().rev().find_map(|start| *start),
    };
    out.current = Some(Current { stage, started, progressed: None, after_last_stage: false, overdue: false });
    out.milestone = milestone(&cluster, &workers);
    out.observations.findings = services;

    // The log cannot tell workers from operators, and a bundle shows a bootstrap machine that it has yet to name.
    let log_has_reached_stage = done.min(Phase::Initializing as usize) <= (cluster.phase() as usize).max(1);
    if let Some(log) = cluster.log.filter(|_| log_has_reached_stage && !cluster.is_installed()) {
        out.overdue = log.timed_out.as_ref().is_some_and(|it| it.at.is_none() || it.at >= started);
        logged(view, &cluster, log, stage, &mut out);
    }
    // A bundle is gathered when bootstrap has failed.
    out.overdue |= cluster.has_bundle && cluster.log.is_none() && started.is_none() && done < 3;
    match stage {
        INFRASTRUCTURE => {}
        BOOTSTRAP | CONTROL_PLANE => control_plane(view, &cluster, stage, &mut out),
        WORKERS => workers.explain(view, &cluster, &mut out),
        _ => out.observations.findings.extend(upstream_operator(&cluster)),
    }
    finish(view, &cluster, stage, &mut out);
    Some(out)
}

/// What an installed cluster lacks makes it degraded, unless it is a worker that was asked for afterwards. Returns
/// when the stage began.
fn after_install(cluster: &Cluster, workers: &Workers, stage: Stage, out: &mut Draft) -> Option<Timestamp> {
    if stage == OPERATORS {
        out.degraded = true;
        out.degraded_since = cluster.version.and_then(|(it, _)| it.conditions.true_since("Failing"));
        return out.degraded_since;
    }
    let asked = Workers::awaited_since(cluster);
    let made = cluster.machines.iter().filter(|(_, machine)| !machine.control_plane).count();
    let is_scale_up = match asked {
        Some(asked) => cluster.installed_at().is_some_and(|installed| asked > installed),
        None => workers.count.is_some_and(|(wanted, _)| made > 0 && wanted as usize > made),
    };
    out.degraded = !is_scale_up;
    out.degraded_since = asked.and(cluster.installed_at()).filter(|_| out.degraded);
    asked
}

/// It rises with each stage that a host passes, so that a mended host's cause is not held until its Node joins.
fn milestone(cluster: &Cluster, workers: &Workers) -> Milestone {
    let hosts = cluster.hosts.iter().filter_map(|it| it.host()).map(host::stages_passed).sum::<usize>();
    Milestone {
        reached: u32::try_from(cluster.nodes.len() + hosts).unwrap_or(u32::MAX),
        goal: workers.count.map_or(0, |(wanted, _)| wanted),
    }
}

fn stages_done(cluster: &Cluster, workers: &Workers, service_fails: bool) -> usize {
    let ironic_answered =
        !cluster.ironic_nodes.is_empty() && !cluster.log.is_some_and(|log| log.waits_for_api);
    let past_bootstrap = cluster.api_up() || cluster.phase() >= Phase::ControlPlane || ironic_answered;
    let needs_services = !(cluster.hosts_deployed() && cluster.api_up());
    let held_open = service_fails && needs_services;
    let done = [
        cluster.phase() > Phase::Infrastructure || past_bootstrap || cluster.has_bundle || service_fails,
        (past_bootstrap || cluster.control_plane_done()) && !held_open,
        cluster.control_plane_done(),
        workers.is_done(),
        cluster.operators_done(),
    ];
    let done = done.iter().take_while(|done| **done).count();
    // The bootstrap machine's API and Ironic may come up after the installer has stopped.
    if cluster.is_aborted() { done.min(cluster.phase() as usize) } else { done }
}

/// From the log, and else from the objects.
fn starts(cluster: &Cluster) -> [Option<Timestamp>; 5] {
    let journals = cluster.units.iter().filter_map(|(_, unit)| unit.began).min();
    // After Terraform has deployed the hosts, the installer allows a whole new wait for them.
    let waits = cluster.log.is_some_and(|log| log.api_up);
    let enrolled = cluster.ironic_nodes.iter().filter_map(|it| it.created).min().filter(|_| !waits);
    let first_object = cluster
        .hosts
        .iter()
        .chain(&cluster.ironic_nodes)
        .copied()
        .chain(cluster.version.map(|it| it.0))
        .filter_map(|it| it.created)
        .min();
    let ready = |control_plane| {
        cluster.ready_nodes(control_plane).filter_map(|node| node.conditions.true_since("Ready")).max()
    };
    let first_worker =
        cluster.machines.iter().filter(|(_, it)| !it.control_plane).filter_map(|(it, _)| it.created).min();
    let workers = cluster.began(Phase::Initializing).or(first_worker).or(ready(true));
    // Nodes turn Ready again at each reboot, so after the install their times say nothing of it.
    let last_worker =
        ready(false).filter(|at| cluster.installed_at().is_none_or(|installed| *at <= installed));
    [
        cluster.began(Phase::Infrastructure),
        cluster.began(Phase::Bootstrap).or(journals),
        enrolled.or(cluster.began(Phase::ControlPlane)).or(first_object),
        workers,
        last_worker.max(workers),
    ]
}

fn samples(view: &View, cluster: &Cluster, workers: &Workers) -> Vec<Sample> {
    let objects = cluster.version.map(|it| it.0).into_iter().chain(cluster.operators.iter().copied());
    let mut samples: Vec<_> =
        objects.flat_map(|object| condition_samples(view, object, std::iter::empty())).collect();
    let plane = [cluster.control_plane_size(), cluster.ready_nodes(true).count()].map(|count| count as f64);
    let plane = cluster.nodes_listed.then_some(("control_plane", plane[0], plane[1]));
    for (role, wanted, ready) in
        plane.into_iter().chain(workers.count.map(|(wanted, ready)| ("worker", wanted.into(), ready.into())))
    {
        samples.extend([
            Sample::new(crate::platforms::capi::metrics::REPLICAS_DESIRED, [role], wanted),
            Sample::new(crate::platforms::capi::metrics::REPLICAS_READY, [role], ready),
        ]);
    }
    samples
}

fn log_key() -> Key {
    Key::new(kinds::INSTALL_FILE, "", ".openshift_install.log")
}

fn logged(view: &View, cluster: &Cluster, log: &InstallLog, stage: Stage, out: &mut Draft) {
    let finding = |failure: &Failure| {
        let mut finding = told(view, PLATFORM.name, &log_key(), &failure.text);
        finding.evidence.terminal = cluster.is_aborted();
        // The installer's last words wrap an earlier error, or only say that it waited.
        Finding {
            routine: finding.evidence.code == UNKNOWN && !failure.text.starts_with("Error: "),
            ..finding.since(failure.at)
        }
    };
    let fits = |finding: &Finding| match finding.evidence.code {
        WORKERS_MISSING => false,
        API_SERVER_UNREACHABLE => !cluster.api_up(),
        UNKNOWN => true,
        _ => stage != WORKERS && stage != OPERATORS,
    };
    out.observations.findings.extend(log.failures.iter().map(finding).filter(fits));
    if cluster.hosts.is_empty() && stage == CONTROL_PLANE {
        out.observations.findings.extend(
            log.host_errors
                .iter()
                .map(|(name, failure)| finding(failure).detail(name).with(placeholders::HOST, name)),
        );
    }
}

fn control_plane(view: &View, cluster: &Cluster, stage: Stage, out: &mut Draft) {
    let mut hosts: Vec<_> =
        cluster.control_plane_hosts().chain(cluster.ironic_nodes.iter().copied()).collect();
    if hosts.is_empty() {
        // Nothing marks them, but workers are paused or absent until the control plane is done.
        hosts.clone_from(&cluster.hosts);
    }
    workers::adopt(view, &hosts, out);
    if stage == CONTROL_PLANE && cluster.hosts_deployed() && cluster.api_up() && cluster.nodes_listed {
        out.observations.findings.push(not_joined(view, cluster, hosts.first().copied()).routine());
    }
    if !cluster.api_up() && cluster.log.is_some_and(|log| log.waits_for_api) {
        out.observations.findings.push(
            Finding::new(
                API_SERVER_UNREACHABLE,
                &log_key(),
                "The installer's wait for the Kubernetes API has had no answer.",
            )
            .routine(),
        );
    }
    if !cluster.has_bundle && cluster.units.is_empty() {
        out.observations.missing.push("the bootstrap machine's logs (a log-bundle-*.tar.gz)".to_owned());
        out.observations.set(
            placeholders::GATHER_DIR,
            cluster.log.map(|log| log.folder.as_str()).filter(|it| !it.is_empty()).unwrap_or("."),
        );
    }
}

fn not_joined(view: &View, cluster: &Cluster, host: Option<&Object>) -> Finding {
    if let Some(node) = cluster.nodes.iter().find(|node| !join::is_ready(node)) {
        return join::not_ready(node);
    }
    if let Some((request, name)) = join::requests(view).first() {
        return join::of_request(request, name, "");
    }
    let (ready, wanted) = (cluster.ready_nodes(true).count(), cluster.control_plane_size());
    let message = format!(
        "The control plane's hosts are deployed and the API is up, but {ready} of {wanted} have become Nodes."
    );
    Finding::new(NODE_NOT_JOINED, host.map_or(&log_key(), |host| &host.key), message)
}

fn upstream_operator(cluster: &Cluster) -> Option<Finding> {
    let depth = |name: &str| UPSTREAM_FIRST.iter().position(|it| *it == name).unwrap_or(UPSTREAM_FIRST.len());
    let named = || {
        let text = &cluster.log?.timed_out.as_ref().filter(|_| cluster.operators.is_empty())?.text;
        let words =
            text.split_once("perator")?.1.split(|char: char| !char.is_ascii_alphanumeric() && char != '-');
        let known = words.filter(|word| {
            UPSTREAM_FIRST.contains(word) || ["monitoring", "image-registry", "machine-api"].contains(word)
        });
        Some((known.min_by_key(|name| depth(name)).unwrap_or_default(), text.clone()))
    };
    let (name, said) = cluster.complaints().into_iter().min_by_key(|(name, _)| depth(name)).or_else(named)?;
    let key = if name.is_empty() { log_key() } else { Key::new(kinds::CLUSTER_OPERATOR, "", name) };
    Some(
        Finding::new(OPERATOR_DEGRADED, &key, said).detail(name).with(placeholders::OPERATOR, name).routine(),
    )
}

fn finish(view: &View, cluster: &Cluster, stage: Stage, out: &mut Draft) {
    let said = cluster.version.and_then(|(it, _)| {
        Some((it, it.conditions.when_true("Failing").or(it.conditions.when_true("Progressing"))?))
    });
    out.observations.findings.push(match said {
        Some((object, condition)) => Finding::new(UNKNOWN, &object.key, condition.text()).routine(),
        None => Finding::new(UNKNOWN, &log_key(), "Nothing has been logged that explains it.").routine(),
    });
    share_scopes(&mut out.observations.findings);
    let blamed = out
        .observations
        .findings
        .iter()
        .find(|it| it.evidence.code == OPERATOR_DEGRADED)
        .map(|it| it.evidence.detail.clone());
    let mut others: Vec<_> = cluster.complaints().into_iter().map(|(name, _)| name).collect();
    others.retain(|name| Some(*name) != blamed.as_deref());
    if !others.is_empty() {
        let why = if stage == OPERATORS {
            "They may follow from the one upstream."
        } else {
            "They wait for nodes."
        };
        out.observations
            .symptom("ClusterOperators", format!("Unavailable or degraded: {}. {why}", others.join(", ")));
    }
    if cluster.log.is_none() && !cluster.is_installed() {
        out.observations.missing.push("the installer's log".to_owned());
    }
    errors::name_operator(view, MACHINE_API, out);
}
