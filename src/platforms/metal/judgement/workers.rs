//! The workers of an install, and the hosts behind any stage.

use jiff::Timestamp;

use super::cluster::Cluster;
use super::install::PLATFORM;
use super::{errors, host, ironic, join, told};
use crate::core::causes::codes::CONTROLLER_DOWN;
use crate::core::facts::{Key, Object};
use crate::core::judgement::{Draft, Finding, View};
use crate::core::report::Observation;
use crate::platforms::metal::codes::{BOOTSTRAP_SERVICE_FAILED, NO_HOST_AVAILABLE, WORKERS_MISSING};
use crate::platforms::metal::{kinds, placeholders};

pub struct Workers {
    /// Wanted and ready, where MachineSets or Machines say.
    pub count: Option<(u32, u32)>,
    /// What operators say that shows a lack of workers.
    hearsay: Option<Finding>,
    /// An upgrade reboots each worker in turn.
    only_rebooting: bool,
}

fn count(items: usize) -> u32 {
    u32::try_from(items).unwrap_or(u32::MAX)
}

impl Workers {
    pub fn read(view: &View, cluster: &Cluster) -> Self {
        let sets = || {
            cluster.sets.iter().filter(|it| it.deleted.is_none()).filter_map(|it| it.openshift_machine_set())
        };
        let machines =
            || cluster.machines.iter().filter(|(object, it)| !it.control_plane && object.deleted.is_none());
        let count = if sets().next().is_some() {
            let sum = |(wanted, ready): (u32, u32),
                       set: &crate::platforms::metal::facts::openshift::MachineSet| {
                (wanted.saturating_add(set.wanted), ready.saturating_add(set.ready.min(set.wanted)))
            };
            Some(sets().fold((0, 0), sum))
        } else {
            let running = machines().filter(|(_, machine)| machine.phase == "Running").count();
            (!cluster.machines.is_empty()).then(|| (count(machines().count()), count(running)))
        };
        let logged = cluster
            .log
            .into_iter()
            .flat_map(|log| &log.failures)
            .map(|failure| ("machine-api", failure.text.clone()));
        let said = cluster.complaints().into_iter().chain(logged);
        let mut hearsay = said.map(|(name, text)| {
            told(view, PLATFORM.name, &Key::new(kinds::CLUSTER_OPERATOR, "", name), &text)
        });
        let has_workers = cluster.ready_nodes(false).count() >= 2 || cluster.operators_done();
        let hearsay = hearsay.find(|finding| finding.evidence.code == WORKERS_MISSING && !has_workers);
        Self {
            count,
            hearsay,
            only_rebooting: cluster.is_upgrading() && Self::awaited_since(cluster).is_none(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.only_rebooting || self.count.map_or(self.hearsay.is_none(), |(wanted, ready)| ready >= wanted)
    }

    /// When the oldest worker that is still awaited was asked for.
    pub fn awaited_since(cluster: &Cluster) -> Option<Timestamp> {
        let awaited = cluster.machines.iter().filter(|(object, it)| {
            !it.control_plane && it.phase != "Running" && it.node.is_none() && object.deleted.is_none()
        });
        awaited.filter_map(|(object, _)| object.created).min()
    }

    pub fn explain(&self, view: &View, cluster: &Cluster, out: &mut Draft) {
        let hosts =
            cluster.hosts.iter().copied().filter(|it| !cluster.is_control_plane(it) && it.deleted.is_none());
        let (claimed, spares): (Vec<_>, Vec<_>) =
            hosts.partition(|it| it.host().is_some_and(|host| host.claimed));
        adopt(view, &claimed, out);
        match left_paused(claimed.iter().chain(&spares).copied()) {
            Some(finding) => out.observations.findings.push(finding),
            None => lack_of_hosts(view, cluster, &spares, out),
        }
        for (name, said) in cluster.complaints().into_iter().filter(|(name, _)| *name == "baremetal") {
            let finding = told(view, PLATFORM.name, &Key::new(kinds::CLUSTER_OPERATOR, "", name), &said);
            out.observations.findings.extend((finding.evidence.code == CONTROLLER_DOWN).then_some(finding));
        }
        let no_worker_hosts = claimed.is_empty() && spares.is_empty();
        if cluster.hosts.is_empty() || no_worker_hosts && cluster.machines.is_empty() {
            self.without_hosts(view, cluster, out);
        }
    }

    fn without_hosts(&self, view: &View, cluster: &Cluster, out: &mut Draft) {
        out.observations.missing.push("the BareMetalHosts".to_owned());
        let request = join::requests(view).first().map(|(request, name)| join::of_request(request, name, ""));
        let counted = || {
            let (wanted, ready) = self.count?;
            Some(Finding::new(
                WORKERS_MISSING,
                &cluster.sets.first()?.key,
                format!("{ready} of {wanted} workers are ready."),
            ))
        };
        out.observations
            .findings
            .extend(request.into_iter().chain(self.hearsay.clone().or_else(counted)).map(Finding::routine));
    }
}

fn left_paused<'a>(mut hosts: impl Iterator<Item = &'a Object>) -> Option<Finding> {
    let paused = hosts.find(|it| it.paused && it.host().is_some_and(|host| !host.has_status))?;
    let message = "Worker hosts are still paused, though the control plane is done. The bootstrap machine's \
                   master-bmh-update should have released them.";
    let finding = Finding::new(BOOTSTRAP_SERVICE_FAILED, &paused.key, message).detail("master-bmh-update");
    Some(finding.with(placeholders::PAUSED_HOST, &paused.key.name).routine())
}

/// Hosts that no Machine has claimed matter only as far as Machines wait for them.
fn lack_of_hosts(view: &View, cluster: &Cluster, spares: &[&Object], out: &mut Draft) {
    let is_claimed = |machine: &Object| {
        cluster
            .hosts
            .iter()
            .filter_map(|it| it.host())
            .any(|host| host.machine.as_ref() == Some(&machine.key))
    };
    let mut hostless = cluster.machines.clone();
    hostless
        .retain(|(object, it)| !it.control_plane && !it.has_host && it.node.is_none() && !is_claimed(object));
    if hostless.is_empty() && !cluster.machines.is_empty() {
        return;
    }
    let spares = spares
        .iter()
        .filter_map(|it| Some((*it, it.host()?)))
        .filter(|(it, host)| !it.paused && !host.detached && host.operational_status != "discovered");
    let (failing, sound): (Vec<_>, Vec<_>) =
        spares.partition(|(_, host)| errors::is_faulty(host) || host.error_count > 0);
    let coming: Vec<_> =
        sound.iter().filter(|(_, host)| host::stages_passed(host) < 3).map(|(it, _)| *it).collect();
    adopt(view, &coming, out);
    if !hostless.is_empty() && coming.len() >= hostless.len() {
        return;
    }
    for (object, host) in &failing {
        adopt(view, &[object], out);
        // An available host has no stage left, but its error keeps it from being claimed.
        if host::stages_passed(host) == 3 {
            let mut seen = Draft::default();
            seen.observations
                .findings
                .extend(errors::shown(view, object, host).map(|finding| finding.since(host.updated)));
            host::name_in_steps(object, host, &mut seen);
            out.observations.findings.append(&mut seen.observations.findings);
        }
    }
    let too_few = !cluster.hosts.is_empty() && coming.is_empty() && failing.is_empty();
    if let Some((object, machine)) = hostless.first().filter(|_| too_few) {
        let silent = "It has no host, and none is available or on its way.";
        let message = if machine.error.is_empty() { silent } else { &machine.error };
        out.observations.findings.push(Finding::new(NO_HOST_AVAILABLE, &object.key, message).routine());
    }
}

/// Makes the causes of these hosts, or Ironic nodes, the install's.
pub fn adopt(view: &View, hosts: &[&Object], out: &mut Draft) {
    for object in hosts.iter().filter(|object| !object.paused) {
        let seen = match (object.host(), object.ironic_node()) {
            (Some(body), _) => host::of_host(view, object, body),
            (_, Some(node)) => ironic::of_node(view, (object, node)),
            _ => continue,
        };
        let Some(current) = seen.current.filter(|_| !seen.paused) else { continue };
        // That a host has not joined or called back is a cause only once the host itself is late.
        let budget = host::PLATFORM.default_budget(current.stage).unwrap_or_default();
        let late = current.started.is_some_and(|started| view.has_passed(started, budget));
        let machine = object
            .host()
            .and_then(|host| host.machine.as_ref())
            .map(|key| Observation { object: key.to_string(), message: String::new() });
        for mut finding in seen.observations.findings {
            if finding.routine && !late {
                continue;
            }
            finding.evidence.since = finding.evidence.since.or(current.started);
            finding.evidence.terminal = false;
            finding.evidence.chain.splice(..0, machine.clone());
            for placeholder in [placeholders::CONTROLLER, placeholders::CONTROLLER_NAMESPACE] {
                if let (Some(value), None) =
                    (seen.observations.values.get(placeholder), finding.evidence.values.get(placeholder))
                {
                    finding.evidence.values.set_verbatim(placeholder, value.to_owned());
                }
            }
            out.observations.findings.push(finding);
        }
    }
}
