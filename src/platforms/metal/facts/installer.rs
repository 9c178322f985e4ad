//! The log of `openshift-install`, folded into how far the install came and what stopped it.
//!
//! Only milestones and errors are kept. The log also holds the kubeadmin password.

use std::collections::BTreeMap;

use jiff::Timestamp;
use once_cell::sync::Lazy;
use regex::Regex;

use super::Metal;
use crate::core::facts::logs::quoted;
use crate::core::facts::{Key, Object, Str, bounded};
use crate::core::text::pattern;
use crate::platforms::metal::kinds;

const MAX_KEPT: usize = 100;

/// The file's own form, and the two that the console shows.
static RECORD: Lazy<Regex> = Lazy::new(|| {
    pattern(
        r#"^(?:time="([^"]+)" )?level=([a-z]+)(?: msg=(.*))?$|^(TRACE|DEBUG|INFO|WARNING|ERROR|FATAL)(?:\[[0-9]+\])? (.*)$"#,
    )
});
static SIGNATURE: Lazy<Regex> = Lazy::new(|| {
    pattern(
        r"OpenShift Installer |Creating infrastructure resources|Consuming Install Config|Waiting up to [0-9hms]+ .*for (?:the Kubernetes API|bootstrapping|the cluster)|Bootstrap failed to complete|failed to create install config|failed to initialize the cluster|failed to apply Terraform",
    )
});
/// With its port, as operators also speak of `https://api.openshift.com`.
static API_NAME: Lazy<Regex> = Lazy::new(|| pattern(r"https://api\.([a-z0-9-]+)\.[a-z0-9.-]+:[0-9]+"));
static POOL_NAME: Lazy<Regex> = Lazy::new(|| pattern(r"openshift-images/([a-z0-9-]+)-[a-z0-9]{5}-bootstrap"));
static OPERATOR: Lazy<Regex> =
    Lazy::new(|| pattern(r"(?s)^Cluster operator (\S+) (?:Available is False|Degraded is True) with (.*)"));
/// What Terraform says of a host once Ironic has answered.
static HOST_STEP: Lazy<Regex> = Lazy::new(|| {
    pattern(
        r"ironic_node_v1\S*: Creation complete|ironic_deployment\S*: (?:Still c|C)reat|could not (?:inspect|manage|clean|make node available|deploy)|last error was",
    )
});

static VM_MADE: Lazy<Regex> = Lazy::new(|| {
    pattern(r"libvirt_domain\.bootstrap: Creation complete|ironic_node_v1\S*: (?:Still c|C)reating")
});
const BOOTSTRAP_DONE: &[&str] = &[
    "Bootstrap status: complete",
    "Destroying the bootstrap resources",
    "safe to remove the bootstrap",
    " to initialize...",
];
const ABORTS: &[&str] = &[
    "apply Terraform",
    "failure applying terraform",
    "failed to create install config",
    "failed to create bootstrap",
    "failed to generate asset",
    "failed to fetch ",
];
const UNSTABLE: &str = "operators were not stable";
const TIMEOUTS: &[&str] = &[
    "Bootstrap failed to complete",
    "Failed waiting for Kubernetes API",
    "failed to initialize the cluster",
    UNSTABLE,
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    #[default]
    Infrastructure,
    Bootstrap,
    ControlPlane,
    Initializing,
    Complete,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub text: String,
    pub at: Option<Timestamp>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InstallLog {
    /// Where it lies, if that is an install directory.
    pub folder: String,
    pub name: Str,
    pub version: Str,
    pub phase: Phase,
    /// When each phase began. Copies of the console have no times.
    pub began: [Option<Timestamp>; 5],
    pub waits_for_api: bool,
    pub api_up: bool,
    pub hosts_deployed: bool,
    /// Since the last milestone.
    pub failures: Vec<Failure>,
    /// Terraform or an asset failed, which ends the install. After a wait times out, it carries on.
    pub aborted: bool,
    pub timed_out: Option<Failure>,
    /// By name, those that are unavailable or degraded.
    pub operators: BTreeMap<Str, String>,
    /// By name: the host flow logs an error only together with a change of state.
    pub host_errors: BTreeMap<Str, Failure>,
    pub destroyed: bool,
}

pub fn api_name(text: &str) -> Option<&str> {
    Some(API_NAME.captures(text)?.get(1)?.as_str())
}

pub fn is_log(text: &str) -> bool {
    text.lines().take(2000).any(|line| SIGNATURE.is_match(line) && RECORD.is_match(line))
}

/// `file` tells apart the logs of one install, such as the installer's and a copy of its console.
pub fn parse(text: &str, folder: &str, file: &str) -> Object {
    let mut log = InstallLog { folder: folder.to_owned(), ..InstallLog::default() };
    let mut run_began = None;
    for found in text.lines().filter_map(|line| RECORD.captures(line)) {
        let field = |index: usize| found.get(index).map(|it| it.as_str());
        let raw = field(3).or(field(5)).unwrap_or_default();
        let message = if raw.starts_with('"') { quoted(raw).0 } else { bounded(raw) };
        let at = field(1).and_then(|time| time.parse().ok());
        if run_began.is_none() || message.starts_with("OpenShift Installer ") {
            run_began = at;
            if log.phase == Phase::Infrastructure && log.failures.is_empty() {
                log.began[0] = at;
            }
        }
        if ["Creating infrastructure resources", "Consuming Install Config"]
            .iter()
            .any(|it| message.starts_with(it))
        {
            log.start_again(run_began);
        }
        let level = field(2).or(field(4)).unwrap_or_default();
        log.read(&message, at, ["error", "fatal"].iter().any(|it| level.eq_ignore_ascii_case(it)));
    }
    Object::outside(Key::new(kinds::INSTALL_FILE, "log", file), None, Metal::InstallLog(Box::new(log)))
}

impl InstallLog {
    /// Every command appends to the log, and `create cluster` may be run again.
    fn start_again(&mut self, at: Option<Timestamp>) {
        let kept = Self {
            folder: std::mem::take(&mut self.folder),
            version: self.version.clone(),
            ..Self::default()
        };
        *self = kept;
        self.began[0] = at;
    }

    /// A milestone cancels the errors before it.
    fn reach(&mut self, phase: Phase, at: Option<Timestamp>) {
        if phase > self.phase {
            self.phase = phase;
            self.began[phase as usize] = at;
            self.forget_errors();
        }
    }

    fn forget_errors(&mut self) {
        (self.aborted, self.timed_out) = (false, None);
        self.failures.clear();
        self.operators.clear();
    }

    fn read(&mut self, message: &str, at: Option<Timestamp>, is_error: bool) {
        self.identify(message);
        if HOST_STEP.is_match(message) && !message.contains("could not contact") {
            self.reach(Phase::ControlPlane, at);
        }
        let host = message.trim_start().strip_prefix("baremetalhost: ").and_then(|it| it.split_once(": "));
        if let Some(found) = OPERATOR.captures(message) {
            self.operator(&found[1], &found[2]);
        } else if let Some((name, said)) = host {
            self.host(name, said, at);
        } else if is_error {
            self.fail(message, at);
        } else {
            self.milestone(message, at);
        }
    }

    fn identify(&mut self, message: &str) {
        if let Some(version) = message.strip_prefix("OpenShift Installer ") {
            self.version = version.trim().into();
        }
        let of_pool = || Some(POOL_NAME.captures(message).filter(|_| self.name.is_empty())?.get(1)?.as_str());
        if let Some(name) = api_name(message).or_else(of_pool) {
            self.name = name.into();
        }
    }

    fn operator(&mut self, name: &str, complaint: &str) {
        if self.operators.len() < MAX_KEPT {
            let said = self.operators.entry(name.into()).or_default();
            *said = bounded(format!("{said} {complaint}").trim_start());
        }
    }

    fn milestone(&mut self, message: &str, at: Option<Timestamp>) {
        let has = |words: &str| message.contains(words);
        let api_is_up = message.starts_with("API v") && message.ends_with(" up");
        if VM_MADE.is_match(message) {
            self.reach(Phase::Bootstrap, at);
        } else if has("Waiting up to") && has("for the Kubernetes API") {
            self.wait_for_api(at);
        } else if api_is_up || has("for bootstrapping to complete") {
            self.api_up = true;
            self.reach(Phase::ControlPlane, at);
        } else if has("Baremetal control plane finished provisioning") {
            self.hosts_deployed = true;
            self.host_errors.clear();
        } else if BOOTSTRAP_DONE.iter().copied().any(has) {
            self.reach(Phase::Initializing, at);
        } else if message.starts_with("Cluster is initialized") || message.starts_with("Install complete!") {
            self.reach(Phase::Complete, at);
        } else if has("Uninstallation complete") {
            self.destroyed = true;
        }
    }

    /// Terraform has deployed the hosts before this wait, which is for the bootstrap machine again.
    fn wait_for_api(&mut self, at: Option<Timestamp>) {
        if self.api_up || self.phase > Phase::ControlPlane {
            return;
        }
        if !std::mem::replace(&mut self.waits_for_api, true) && !self.aborted {
            self.hosts_deployed = self.phase == Phase::ControlPlane;
            self.phase = Phase::Infrastructure;
            self.reach(Phase::Bootstrap, at);
        }
    }

    fn host(&mut self, name: &str, said: &str, at: Option<Timestamp>) {
        if said.contains("error: ") && self.host_errors.len() < MAX_KEPT {
            self.host_errors.insert(name.into(), Failure { text: said.to_owned(), at });
        } else if said.ends_with("provisioned") {
            self.host_errors.remove(name);
        }
    }

    fn fail(&mut self, message: &str, at: Option<Timestamp>) {
        let has = |words: &str| message.contains(words);
        // Indented lines give Terraform's source. What fails while logs are gathered follows from the failure.
        let is_noise = [" ", "Attempted to ", "Cluster operator "].iter().any(|it| message.starts_with(it));
        if message.is_empty() || is_noise {
            return;
        }
        // The advice after this lists what might have gone wrong, which is not evidence.
        let text = message.split(" from Infrastructure Provider").next().unwrap_or(message).to_owned();
        let failure = Failure { text, at };
        let is_building = self.phase <= Phase::ControlPlane && !self.waits_for_api;
        self.aborted |= is_building && ABORTS.iter().copied().any(has);
        // Old releases begin on Ironic's nodes without waiting for the machine that runs it.
        if is_building && self.phase == Phase::Bootstrap && message.starts_with("Error: ") && has("libvirt") {
            self.phase = Phase::Infrastructure;
        }
        if has(UNSTABLE) {
            self.phase = self.phase.min(Phase::Initializing);
        }
        if TIMEOUTS.iter().copied().any(has) {
            self.timed_out = Some(failure.clone());
        }
        if self.failures.len() < MAX_KEPT && self.failures.iter().all(|other| other.text != failure.text) {
            self.failures.push(failure);
        }
    }
}
