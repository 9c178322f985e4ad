//! What Ironic knows of a node: as evidence for a host, or as a subject where there are no hosts.

use super::host::{PLATFORM, STAGES};
use super::{progress, told};
use crate::core::causes::codes::UNKNOWN;
use crate::core::facts::Object;
use crate::core::facts::store::Coverage;
use crate::core::judgement::{Current, DELETION, Draft, Finding, StageProgress, View};
use crate::core::report::{Identity, Observation, Sample};
use crate::platforms::metal::codes::HOST_NO_CALLBACK;
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::facts::ironic::Node;
use crate::platforms::metal::{kinds, metrics, placeholders};

pub type Part<'a> = (&'a Object, &'a Node);

/// By its name first: the id changes when Ironic loses its database. What a dead Ironic last said is not used.
pub fn of_host<'a>(view: &View<'a>, object: &Object, host: &Host) -> Option<Part<'a>> {
    let named = |name: &str| view.members(kinds::IRONIC_NODE, name, None).into_iter().next();
    let by_id = || view.get(&crate::core::facts::Key::new(kinds::IRONIC_NODE, "", &host.ironic_id));
    let node = named(&format!("{}~{}", object.key.namespace, object.key.name))
        .or_else(by_id)
        .or_else(|| named(&object.key.name));
    let node = node.filter(|_| *view.coverage(kinds::IRONIC_NODE, "") != Coverage::Stale)?;
    Some((node, node.ironic_node()?))
}

fn has_failed(node: &Node) -> bool {
    node.state.ends_with(" failed")
        || node.state == "error"
        || node.state == "enroll" && !node.error.is_empty()
}

pub fn findings(view: &View, (object, node): Part, out: &mut Draft, above: Option<Observation>) {
    let key = &object.key;
    let faulted = !node.fault.is_empty();
    let said = match (node.error.as_str(), node.maintenance_reason.as_str()) {
        (_, reason) if faulted => Some(format!("{}: {reason} {}", node.fault, node.error)),
        ("", _) => has_failed(node).then(|| format!("The node is in the state `{}`.", node.state)),
        (error, _) if has_failed(node) => Some(format!("{}: {error}", node.state)),
        (error, _) => Some(error.to_owned()),
    };
    let finding = match said {
        Some(said) => Some(told(view, PLATFORM.name, key, &said).erasable()),
        None => {
            let silent = matches!(&*node.state, "inspect wait" | "clean wait" | "wait call-back");
            let explained = out.observations.findings.iter().any(|finding| finding.evidence.code != UNKNOWN);
            let message =
                format!("Ironic has powered it on, and is in `{}` until its ramdisk calls back.", node.state);
            (silent && !explained).then(|| Finding::new(HOST_NO_CALLBACK, key, message).erasable().routine())
        }
    };
    if let Some(mut finding) = finding {
        let on_host =
            out.observations.findings.iter().find(|other| other.evidence.code == finding.evidence.code);
        finding.evidence.since =
            on_host.map_or(node.state_since.filter(|_| has_failed(node)), |it| it.evidence.since);
        finding.evidence.object = format!("IronicNode/{}", node.name);
        finding.evidence.chain.extend(above);
        out.observations.findings.push(finding);
    }
    if node.maintenance && !faulted {
        out.observations.symptom(
            format!("IronicNode/{}", node.name),
            format!("Somebody put it in maintenance. {}", node.maintenance_reason),
        );
    }
    out.observations
        .findings
        .iter_mut()
        .for_each(|finding| *finding = finding.clone().with(placeholders::IRONIC_NODE, &key.name));
}

/// `None` where there are BareMetalHosts, which then stand for the nodes.
pub fn alone(view: &View, object: &Object) -> Option<Draft> {
    let node = object.ironic_node().filter(|_| view.all(kinds::BARE_METAL_HOST).is_empty())?;
    view.rely_on(kinds::IRONIC_NODE, "");
    Some(of_node(view, (object, node)))
}

pub fn of_node(view: &View, (object, node): Part) -> Draft {
    let (namespace, name) = node.name.split_once('~').unwrap_or(("", &node.name));
    let identity = Identity {
        platform: PLATFORM.name.into(),
        namespace: namespace.into(),
        name: name.into(),
        ..Identity::default()
    };
    let mut out = Draft { identity, ..Draft::default() };
    let done = match &*node.state {
        "enroll" | "verifying" => 0,
        "inspecting" | "inspect wait" | "inspect failed" => 1,
        "cleaning" | "clean wait" | "clean failed" | "deploying" | "wait call-back" | "deploy failed"
        | "adopting" | "adopt failed" => 2,
        // Idle, deployed, or in a state that is no part of an install.
        _ => STAGES.len(),
    };
    out.stages = progress(STAGES, done, [None; 4], None);
    let started = node.state_since.or(object.created);
    out.current = STAGES.get(done).copied().map(|stage| Current {
        stage,
        started,
        progressed: None,
        after_last_stage: false,
        overdue: false,
    });
    if matches!(&*node.state, "deleting" | "error") {
        out.stages.push(StageProgress {
            stage: DELETION,
            complete: Some(false),
            started: None,
            finished: None,
        });
        out.current = Some(Current {
            stage: DELETION,
            started,
            progressed: None,
            after_last_stage: false,
            overdue: false,
        });
    }
    // Ironic does nothing unasked, so a node that was only enrolled is parked.
    out.paused = node.maintenance && node.fault.is_empty() || node.state == "enroll" && node.error.is_empty();
    out.degraded = out.current.is_none() && !node.fault.is_empty();
    out.observations.samples.push(Sample::new(
        metrics::HOST_INFO,
        [crate::core::judgement::word(&node.state.replace(' ', "_")), "", ""],
        1,
    ));
    if out.current.is_some() || out.degraded {
        findings(view, (object, node), &mut out, None);
        let retried = node.name.contains('~');
        out.observations
            .findings
            .iter_mut()
            .for_each(|finding| finding.evidence.terminal = has_failed(node) && !retried);
        let mut fallback = Finding::new(
            UNKNOWN,
            &object.key,
            format!("It is in the state `{}`, with no error.", node.state),
        );
        fallback.evidence.object = format!("IronicNode/{}", node.name);
        out.observations.findings.push(fallback.with(placeholders::IRONIC_NODE, &object.key.name).routine());
    }
    out
}
