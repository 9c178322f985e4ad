//! Deepens findings about a server with what only Nova has: its fault, and its console log.

use std::collections::BTreeSet;

use super::Place;
use crate::core::causes::{Code, ErrorSource};
use crate::core::facts::{Key, Object};
use crate::core::judgement::{Draft, EvidenceRequest, Finding, OptionalEvidence, View};
use crate::core::report::Observation;
use crate::platforms::openstack::codes::{
    API_SERVER_UNREACHABLE, BOOTSTRAP_FAILED, NODE_NOT_JOINED, SERVER_ERROR,
};
use crate::platforms::openstack::facts::Boot;
use crate::platforms::openstack::requests::ServerRequest;
use crate::platforms::openstack::settings::CloudSettings;
use crate::platforms::openstack::{kinds, placeholders};

/// The Machines of one pool fail alike, so a few of them tell it.
const MAX_SERVERS: usize = 3;

/// `starting` says that the control plane has never answered, so its first boot may be the reason.
pub fn deepen(view: &View, place: Option<&Place>, starting: bool, out: &mut Draft) {
    let settings = CloudSettings::of(view.settings);
    let readable = !settings.clouds.is_empty() || settings.cluster_credentials;
    let mut asked = BTreeSet::new();
    let mut deeper = Vec::new();
    for finding in &mut out.observations.findings {
        let console = match finding.evidence.code {
            SERVER_ERROR => false,
            NODE_NOT_JOINED => true,
            API_SERVER_UNREACHABLE if starting => true,
            _ => continue,
        };
        let is_id = |id: &&str| id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        let Some(id) = finding.evidence.values.get(placeholders::SERVER_ID).filter(is_id).map(str::to_owned)
        else {
            continue;
        };
        if asked.len() >= MAX_SERVERS && !asked.contains(&id) {
            continue;
        }
        let key = place
            .filter(|_| readable && (!console || settings.console_logs))
            .map(|it| Key::new(kinds::SERVER, &it.project_id, &id));
        let report = key.as_ref().and_then(|key| view.get(key)).and_then(Object::server_report);
        let why = match (&key, report) {
            (Some(_), report) => report.and_then(|report| report.error.as_deref()),
            _ if !readable => Some("no OpenStack cloud is read"),
            _ if place.is_none() => Some("its project is not known; see openstack.namespaces"),
            _ => Some("openstack.console_logs is off"),
        };
        if asked.insert(id.clone()) {
            let what = if console { "the server's console log" } else { "Nova's fault for the server" };
            out.observations.optional_evidence.push(OptionalEvidence {
                pending: key.is_some() && report.is_none(),
                request: key.map(|server| EvidenceRequest::new(ServerRequest { server, console })),
                missing: why.map(|why| format!("{what}: {why}")),
                always: !console,
            });
        }
        match report.map(|report| (&report.fault, &report.boot)) {
            Some((Some(fault), _)) => {
                let told =
                    view.catalogue.classify(fault, ErrorSource::Cloud).filter(|(cause, _)| cause.definite);
                let (code, detail) =
                    told.map_or((SERVER_ERROR, "".into()), |(cause, detail)| (cause.code, detail));
                *finding = below(finding, &id, code, fault).detail(&detail);
            }
            Some((_, Some(Boot::Failed(lines)))) => deeper.push(below(finding, &id, BOOTSTRAP_FAILED, lines)),
            Some((_, Some(Boot::Finished))) => {
                let rest = if starting {
                    "so the fault is on the way to it"
                } else {
                    "so its Node waits for a provider ID"
                };
                finding.evidence.message +=
                    &format!(" (The console log shows that kubeadm finished, {rest}.)");
            }
            _ => {}
        }
    }
    out.observations.findings.extend(deeper);
}

/// The same finding, one link further down the chain.
fn below(finding: &Finding, id: &str, code: Code, message: &str) -> Finding {
    let mut deeper = Finding { routine: false, erasable: true, ..finding.clone() };
    let evidence = &mut deeper.evidence;
    let object = std::mem::replace(&mut evidence.object, format!("Server/{id}"));
    let said = std::mem::replace(&mut evidence.message, message.to_owned());
    evidence.chain.push(Observation { object, message: crate::core::facts::head(&said, 100).to_owned() });
    evidence.code = code;
    deeper
}
