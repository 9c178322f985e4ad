//! All that is known of one OpenShift install. Its objects overrule its log, which ends when the installer gives up.

use jiff::Timestamp;

use super::join;
use crate::core::facts::store::Coverage;
use crate::core::facts::{Key, Object};
use crate::core::judgement::View;
use crate::platforms::metal::facts::host::Host;
use crate::platforms::metal::facts::installer::{self, InstallLog, Phase};
use crate::platforms::metal::facts::journal::Unit;
use crate::platforms::metal::facts::openshift::{Infrastructure, Machine, Version};
use crate::platforms::metal::facts::{bundle_key, metadata_key};
use crate::platforms::metal::kinds;

pub struct Cluster<'a> {
    pub log: Option<&'a InstallLog>,
    pub has_bundle: bool,
    pub units: Vec<(&'a Object, &'a Unit)>,
    pub version: Option<(&'a Object, &'a Version)>,
    pub infrastructure: Option<&'a Infrastructure>,
    pub operators: Vec<&'a Object>,
    pub sets: Vec<&'a Object>,
    pub machines: Vec<(&'a Object, &'a Machine)>,
    pub hosts: Vec<&'a Object>,
    /// Only where there are no hosts, which is while Terraform runs.
    pub ironic_nodes: Vec<&'a Object>,
    pub nodes: Vec<&'a Object>,
    pub nodes_listed: bool,
    bootstrap_complete: bool,
    named: Option<&'a str>,
}

fn newest_log<'a>(view: &View<'a>) -> Option<&'a InstallLog> {
    let logs = view.all(kinds::INSTALL_FILE).into_iter().filter_map(Object::install_log);
    logs.max_by_key(|log| (log.began[0], log.phase, log.failures.len()))
}

/// The installer's copy of a host says nothing once the install has gone on, or begun again.
pub fn is_outdated(view: &View, host: &Host) -> bool {
    let is_of_earlier_run = |log: &InstallLog| host.updated.is_some() && host.updated < log.began[0];
    host.is_snapshot
        && newest_log(view).is_some_and(|log| log.phase >= Phase::Initializing || is_of_earlier_run(log))
}

impl<'a> Cluster<'a> {
    pub fn read(view: &View<'a>) -> Self {
        let log = newest_log(view);
        let mut hosts = view.all(kinds::BARE_METAL_HOST);
        hosts.retain(|it| it.host().is_some_and(|host| !is_outdated(view, host)));
        let units: Vec<_> = view
            .all(kinds::BOOTSTRAP_UNIT)
            .into_iter()
            .filter_map(|it| Some((it, it.bootstrap_unit()?)))
            .collect();
        // An install directory keeps the bundle of an earlier try.
        let gathered = units.iter().filter_map(|(_, unit)| unit.ended).max();
        let is_old = gathered.is_some() && gathered < log.and_then(|log| log.began[0]);
        Self {
            log,
            has_bundle: view.get(&bundle_key()).is_some() && !is_old,
            units: if is_old { Vec::new() } else { units },
            version: view
                .all(kinds::CLUSTER_VERSION)
                .into_iter()
                .find_map(|it| Some((it, it.cluster_version()?))),
            infrastructure: view
                .all(kinds::OPENSHIFT_INFRASTRUCTURE)
                .into_iter()
                .find_map(Object::openshift_infrastructure),
            operators: view.all(kinds::CLUSTER_OPERATOR),
            sets: view.all(kinds::OPENSHIFT_MACHINE_SET),
            machines: view
                .all(kinds::OPENSHIFT_MACHINE)
                .into_iter()
                .filter_map(|it| Some((it, it.openshift_machine()?)))
                .collect(),
            ironic_nodes: if hosts.is_empty() { view.all(kinds::IRONIC_NODE) } else { Vec::new() },
            hosts,
            nodes: view.all(kinds::NODE),
            nodes_listed: matches!(view.coverage(kinds::NODE, ""), Coverage::Complete | Coverage::Stale),
            bootstrap_complete: view.get(&Key::new(kinds::CONFIG_MAP, "kube-system", "bootstrap")).is_some(),
            named: view.get(&metadata_key()).and_then(|it| it.member_of.as_deref()),
        }
    }

    /// OpenShift has the hosts' CRD on every platform.
    pub fn is_bare_metal_install(&self) -> bool {
        let elsewhere = self
            .infrastructure
            .is_some_and(|it| !matches!(&*it.platform, "" | "BareMetal") && self.hosts.is_empty());
        let has_sign =
            self.log.is_some() || self.has_bundle || self.version.is_some() || self.infrastructure.is_some();
        has_sign && !elsewhere && !self.log.is_some_and(|log| log.destroyed)
    }

    pub fn name(&self) -> &str {
        let of_id = |id: &'a str| id.get(..id.len().checked_sub(6)?);
        let candidates = [
            self.infrastructure.and_then(|it| installer::api_name(&it.api_url)),
            self.log.filter(|log| log.waits_for_api || self.named.is_none()).map(|log| log.name.as_str()),
            self.named,
            self.infrastructure.and_then(|it| of_id(&it.id)),
            self.machines.iter().find_map(|(_, machine)| of_id(&machine.infrastructure_id)),
        ];
        candidates.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or("openshift")
    }

    pub fn phase(&self) -> Phase {
        self.log.map_or(Phase::Infrastructure, |log| log.phase)
    }

    pub fn began(&self, phase: Phase) -> Option<Timestamp> {
        self.log?.began[phase as usize]
    }

    pub fn api_up(&self) -> bool {
        let read = self.version.is_some()
            || self.nodes_listed
            || !self.hosts.is_empty()
            || !self.operators.is_empty();
        read || self.log.is_some_and(|log| log.api_up || log.phase >= Phase::Initializing)
    }

    pub fn is_control_plane(&self, host: &Object) -> bool {
        let Some(body) = host.host() else { return false };
        let machine = self.machines.iter().find(|(object, _)| Some(&object.key) == body.machine.as_ref());
        body.tags.labels.get("installer.openshift.io/role") == Some("control-plane")
            || body.is_snapshot
            || body.state == "externally provisioned"
            || machine
                .map_or(body.machine.as_ref().is_some_and(|key| key.name.contains("-master-")), |(_, it)| {
                    it.control_plane
                })
    }

    pub fn control_plane_hosts(&self) -> impl Iterator<Item = &'a Object> {
        self.hosts.iter().copied().filter(|host| self.is_control_plane(host))
    }

    pub fn hosts_deployed(&self) -> bool {
        let hosts = self.control_plane_hosts().filter_map(Object::host).map(Host::is_deployed);
        let nodes =
            self.ironic_nodes.iter().filter_map(|it| it.ironic_node()).map(|node| node.state == "active");
        let deployed: Vec<_> = hosts.chain(nodes).collect();
        // A bundle has Nodes, but neither hosts nor Ironic's nodes.
        let seen = if deployed.is_empty() { !self.nodes.is_empty() } else { deployed.iter().all(|it| *it) };
        seen || self.log.is_some_and(|log| log.hosts_deployed)
    }

    pub fn ready_nodes(&self, control_plane: bool) -> impl Iterator<Item = &'a Object> {
        let fits = move |node: &&Object| {
            node.node().is_some_and(|it| it.control_plane == control_plane) && join::is_ready(node)
        };
        self.nodes.iter().copied().filter(fits)
    }

    /// At least one.
    pub fn control_plane_size(&self) -> usize {
        let machines = self.machines.iter().filter(|(_, machine)| machine.control_plane).count();
        let nodes = self.nodes.iter().filter(|it| it.node().is_some_and(|node| node.control_plane)).count();
        machines.max(nodes).max(self.control_plane_hosts().count()).max(self.ironic_nodes.len()).max(1)
    }

    pub fn control_plane_done(&self) -> bool {
        // With no Nodes to count, an operator that runs on the control plane shows that it is there.
        let reports = |it: &&Object| it.key.name == "machine-api" && it.conditions.iter().next().is_some();
        self.phase() >= Phase::Initializing
            || self.bootstrap_complete
            || self.is_installed()
            || self.ready_nodes(true).count() >= self.control_plane_size()
            || !self.nodes_listed && self.operators.iter().any(reports)
    }

    /// Terraform or an asset failed, and nobody has finished the install by hand.
    pub fn is_aborted(&self) -> bool {
        self.log.is_some_and(|log| log.aborted) && !self.control_plane_done()
    }

    pub fn is_upgrading(&self) -> bool {
        self.version.is_some_and(|(it, version)| {
            version.completed && it.conditions.when_true("Progressing").is_some()
        })
    }

    /// It was complete at some time.
    pub fn is_installed(&self) -> bool {
        self.phase() == Phase::Complete || self.version.is_some_and(|(_, version)| version.completed)
    }

    pub fn installed_at(&self) -> Option<Timestamp> {
        self.version.and_then(|(_, version)| version.completed_at).or(self.began(Phase::Complete))
    }

    /// An upgrade is no part of the install.
    pub fn operators_done(&self) -> bool {
        let Some((object, version)) = self.version else { return self.phase() == Phase::Complete };
        let holds = |name| object.conditions.when_true(name).is_some();
        let log_is_newer = self.phase() == Phase::Complete && !version.completed;
        let settled = holds("Available") && !holds("Progressing") && !holds("Failing");
        settled || self.is_upgrading() || log_is_newer
    }

    /// Name and complaint of each operator that is unavailable or degraded.
    pub fn complaints(&self) -> Vec<(&'a str, String)> {
        let complaint = |operator: &&'a Object| {
            let bad =
                [operator.conditions.when_false("Available"), operator.conditions.when_true("Degraded")];
            let said: Vec<_> =
                bad.into_iter().flatten().map(|it| format!("{}: {}", it.reason, it.message)).collect();
            (!said.is_empty()).then(|| (operator.key.name.as_str(), said.join(" ")))
        };
        match self.log.filter(|_| self.operators.is_empty()) {
            Some(log) => log.operators.iter().map(|(name, said)| (name.as_str(), said.clone())).collect(),
            None => self.operators.iter().filter_map(complaint).collect(),
        }
    }
}
