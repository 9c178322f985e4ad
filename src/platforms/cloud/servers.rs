//! Deepens findings about a server with what only Nova has: its fault, and its console log.

use std::collections::BTreeSet;

use super::Place;
use crate::causes::Speaker;
use crate::facts::cloud::Boot;
use crate::facts::{Key, Kind, Object};
use crate::platforms::{Assessment, Finding, View, Want, Wish};
use crate::report::Observation;

pub const BOOTSTRAP_FAILED: &str = "bootstrap_failed";

/// The Machines of one pool fail alike, so a few of them tell it.
const MAX_SERVERS: usize = 3;

/// `starting` says that the control plane has never answered, so its first boot may be the reason.
pub fn deepen(view: &View, place: Option<&Place>, starting: bool, out: &mut Assessment) {
    let settings = view.settings;
    let readable = !settings.clouds.is_empty() || settings.cluster_credentials;
    let mut asked = BTreeSet::new();
    let mut deeper = Vec::new();
    for finding in &mut out.findings {
        let console = match &*finding.evidence.code {
            "server_error" => false,
            "node_not_joined" => true,
            "api_server_unreachable" if starting => true,
            _ => continue,
        };
        let is_id = |id: &&String| id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        let Some(id) = finding.evidence.values.get("server_id").filter(is_id).cloned() else { continue };
        if asked.len() >= MAX_SERVERS && !asked.contains(&id) {
            continue;
        }
        let key = place
            .filter(|_| readable && (!console || settings.console_logs))
            .map(|it| Key::new(Kind::Server, &it.project_id, &id));
        let report = key.as_ref().and_then(|key| view.get(key)).and_then(Object::server_report);
        let why = match (&key, report) {
            (Some(_), report) => report.and_then(|report| report.error.as_deref()),
            _ if !readable => Some("no OpenStack cloud is read"),
            _ if place.is_none() => Some("its project is not known; see openstack.namespaces"),
            _ => Some("openstack.console_logs is off"),
        };
        if asked.insert(id.clone()) {
            let what = if console { "the server's console log" } else { "Nova's fault for the server" };
            out.wishes.push(Wish {
                pending: key.is_some() && report.is_none(),
                want: key.map(|server| Want::Server { server, console }),
                missing: why.map(|why| format!("{what}: {why}")),
                always: !console,
            });
        }
        match report.map(|report| (&report.fault, &report.boot)) {
            Some((Some(fault), _)) => {
                let told = view.catalogue.classify(fault, Speaker::Cloud).filter(|(cause, _)| cause.definite);
                let (code, detail) =
                    told.map_or(("server_error", "".into()), |(cause, detail)| (cause.code.as_str(), detail));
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
    out.findings.extend(deeper);
}

/// The same finding, one link further down the chain.
fn below(finding: &Finding, id: &str, code: &str, message: &str) -> Finding {
    let mut deeper = Finding { routine: false, erasable: true, ..finding.clone() };
    let evidence = &mut deeper.evidence;
    let object = std::mem::replace(&mut evidence.object, format!("Server/{id}"));
    let said = std::mem::replace(&mut evidence.message, message.to_owned());
    evidence.chain.push(Observation { object, message: crate::facts::head(&said, 100).to_owned() });
    evidence.code = code.into();
    deeper
}
