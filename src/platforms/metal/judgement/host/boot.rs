//! What the boot callback shows of a host. Anyone who can fetch Ignition can make the call, so it adds to a message
//! and never decides a verdict.

use crate::core::facts::Key;
use crate::core::judgement::{EvidenceRequest, OptionalEvidence, View};
use crate::platforms::metal::facts::boot;
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::judgement::times::is_since;
use crate::platforms::metal::judgement::typed::Typed;
use crate::platforms::metal::requests::BootRequest;

/// Asks the listener to accept this host's call. `None` if no listener runs.
pub fn request(view: &View, host: Typed<Host>) -> Option<OptionalEvidence> {
    view.get(&boot::listener_key())?;
    let names = host.macs.iter().chain(&host.node_names).cloned().collect();
    let request = EvidenceRequest::new(BootRequest { host: host.key().clone(), names });
    Some(OptionalEvidence { request: Some(request), pending: false, missing: None, always: true })
}

/// A sentence on whether the host has booted since its deploy. `None` if nothing was heard and no listener runs.
pub fn describe(view: &View, host: Typed<Host>) -> Option<String> {
    let time_of = |key: Key| view.get(&key)?.created;
    let deploy = host.history.provision;
    let booted = time_of(boot::key(host.key()));
    let listening_since = time_of(boot::listener_key());

    if is_since(booted, deploy.start)
        && let Some(booted) = booted
    {
        return Some(format!("It booted at {}, never joined.", booted.strftime("%H:%M UTC on %Y-%m-%d")));
    }
    let listening_since = listening_since?;
    let sentence = if deploy.end.is_some_and(|deployed| listening_since <= deployed) {
        "There is no sign of a boot."
    } else {
        "There is no sign of a boot, but stagewatch began to listen for one only after the deploy."
    };
    Some(sentence.to_owned())
}
