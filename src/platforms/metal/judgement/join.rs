//! Whether a deployed host has become a Node. `provisioned` means only that its disk was written.

use jiff::{SignedDuration, Timestamp};

use crate::core::facts::store::Coverage;
use crate::core::facts::{Key, Object, Str};
use crate::core::judgement::{Draft, EvidenceRequest, Finding, OptionalEvidence, View};
use crate::platforms::metal::codes::{CSR_PENDING, NODE_NOT_JOINED};
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::requests::BootRequest;
use crate::platforms::metal::{kinds, placeholders};

/// A Node that turns not Ready this long after it appeared had been Ready in between.
const SETTLED: SignedDuration = SignedDuration::from_mins(20);

pub struct Join<'a> {
    machine: &'a Object,
    node: Option<&'a Object>,
    /// The Machine names a Node.
    linked: bool,
    /// Nothing that was read could show that it has not joined.
    unseen: bool,
}

/// A host name may be given with or without its domain. An address is compared whole.
fn same_name(one: &str, other: &str) -> bool {
    let short = |name: &'_ str| {
        name.split('.')
            .next()
            .filter(|_| !name.starts_with(|it: char| it.is_ascii_digit()))
            .map(str::to_lowercase)
    };
    one.eq_ignore_ascii_case(other) || short(one).is_some() && short(one) == short(other)
}

pub fn is_ready(node: &Object) -> bool {
    node.conditions.when_true("Ready").is_some()
}

impl<'a> Join<'a> {
    /// `None` where no Node is expected: the host is not deployed, is being given up, or was switched off.
    pub fn read(view: &View<'a>, host: &Host, machine: &'a Object) -> Option<Self> {
        let body = machine.openshift_machine()?;
        let linked = body.node.as_ref();
        let switched_off = !host.online && linked.is_some();
        if host.state != "provisioned" || machine.deleted.is_some() || switched_off {
            return None;
        }
        // Until the Machine API runs, nothing links them.
        let by_name = || {
            view.all(kinds::NODE).into_iter().find(|node| {
                let mut names = node.node().into_iter().flat_map(|it| &it.addresses).chain([&node.key.name]);
                names.any(|name| host.names.iter().any(|own| same_name(own, name)))
            })
        };
        let node = linked.and_then(|name| view.get(&Key::new(kinds::NODE, "", name))).or_else(by_name);
        let awaits_node = linked.is_none() && !body.phase.is_empty();
        let unseen = node.is_none() && !awaits_node && *view.coverage(kinds::NODE, "") != Coverage::Complete;
        Some(Self { machine, node, linked: linked.is_some(), unseen })
    }

    pub fn is_done(&self) -> bool {
        self.unseen || self.node.is_some_and(is_ready)
    }

    /// It had joined, and its Node has since stopped or been deleted.
    pub fn is_lost(&self) -> bool {
        self.lost_since().is_some() || self.linked && self.node.is_none() && !self.unseen
    }

    pub fn joined_at(&self) -> Option<Timestamp> {
        self.node?.created
    }

    pub fn lost_since(&self) -> Option<Timestamp> {
        let node = self.node.filter(|node| !is_ready(node))?;
        let ready = node.conditions.get("Ready")?;
        ready.since().filter(|since| node.created.is_some_and(|at| since.duration_since(at) > SETTLED))
    }

    pub fn explain(&self, view: &View, object: &Object, host: &Host, out: &mut Draft) {
        let silence = || {
            let message = match self.linked {
                true => "Its Node has been deleted, and has not come back.".to_owned(),
                false => format!(
                    "Its disk was written, but no Node and no request to join has come. {}",
                    boot(view, object, host)
                ),
            };
            Finding::new(NODE_NOT_JOINED, &object.key, message.trim_end())
        };
        let finding = self.node.map(not_ready).or_else(|| pending_request(view, host, self.machine));
        out.observations.findings.push(finding.unwrap_or_else(silence).routine());
        if self.node.is_none() && *view.coverage(kinds::CERTIFICATE_SIGNING_REQUEST, "") != Coverage::Complete
        {
            out.observations.missing.push("the CertificateSigningRequests".to_owned());
        }
    }
}

pub fn not_ready(node: &Object) -> Finding {
    let said = node.conditions.get("Ready").map_or("it has not reported", |ready| ready.text());
    Finding::new(NODE_NOT_JOINED, &node.key, format!("The Node exists, but is not Ready: {said}"))
        .with(placeholders::NODE, &node.key.name)
}

/// Pending requests to join, the newest first, each with the name that it asks for.
pub fn requests<'a>(view: &View<'a>) -> Vec<(&'a Object, &'a Str)> {
    let mut all: Vec<_> = view
        .all(kinds::CERTIFICATE_SIGNING_REQUEST)
        .into_iter()
        .filter_map(|it| Some((it, &it.csr()?.node)))
        .collect();
    all.sort_by_key(|(object, _)| std::cmp::Reverse(object.created));
    all
}

pub fn of_request(request: &Object, name: &str, note: &str) -> Finding {
    let message =
        format!("The node {name} has booted and asks to join, but its request is not approved.{note}");
    Finding::new(CSR_PENDING, &request.key, message)
        .detail(name)
        .with(placeholders::CSR, &request.key.name)
        .erasable()
}

/// A request in a name that no host has is blamed on the hosts that have no Node.
fn pending_request(view: &View, host: &Host, machine: &Object) -> Option<Finding> {
    let requests = requests(view);
    let addresses = machine.openshift_machine().map(|it| it.addresses.as_slice()).unwrap_or_default();
    let has = |names: &[Str], name: &str| names.iter().any(|own| same_name(own, name));
    if let Some((request, name)) =
        requests.iter().find(|(_, name)| has(&host.names, name) || has(addresses, name))
    {
        return Some(of_request(request, name, ""));
    }
    let is_known = |name: &str| {
        view.all(kinds::BARE_METAL_HOST)
            .into_iter()
            .filter_map(Object::host)
            .any(|other| has(&other.names, name))
            || view.all(kinds::NODE).into_iter().any(|node| same_name(&node.key.name, name))
    };
    let since_deploy = |request: &Object| request.created >= host.history.provision.start;
    let (request, name) =
        requests.into_iter().find(|(request, name)| since_deploy(request) && !is_known(name))?;
    Some(of_request(
        request,
        name,
        " No host was inspected under that name, so DHCP or DNS may have renamed this one.",
    ))
}

/// What the boot callback shows. Anyone who can fetch Ignition can make the call, so it is no more than evidence.
fn boot(view: &View, object: &Object, host: &Host) -> String {
    let heard = |namespace: &str, name: &str| view.get(&Key::new(kinds::BOOT, namespace, name))?.created;
    let deployed = host.history.provision;
    match (
        heard(&object.key.namespace, &object.key.name).filter(|at| Some(*at) >= deployed.start),
        heard("", ""),
    ) {
        (Some(at), _) => format!("It booted at {}, never joined.", at.strftime("%H:%M UTC on %Y-%m-%d")),
        (None, Some(listening)) if Some(listening) <= deployed.end => {
            "There is no sign of a boot.".to_owned()
        }
        (None, Some(_)) => {
            "There is no sign of a boot, but stagewatch began to listen for one only after the deploy."
                .to_owned()
        }
        (None, None) => String::new(),
    }
}

pub fn listen_for_boot(view: &View, object: &Object, host: &Host, out: &mut Draft) {
    if view.get(&Key::new(kinds::BOOT, "", "")).is_some() {
        let names = host.macs.iter().chain(&host.names).cloned().collect();
        out.observations.optional_evidence.push(OptionalEvidence {
            request: Some(EvidenceRequest::new(BootRequest { host: object.key.clone(), names })),
            pending: false,
            missing: None,
            always: true,
        });
    }
}
