//! The errors in the installer's log, as findings.

use super::PLATFORM;
use super::cluster::Cluster;
use crate::core::causes::Code;
use crate::core::causes::codes::UNKNOWN;
use crate::core::facts::Key;
use crate::core::judgement::{Finding, Stage, View};
use crate::platforms::metal::facts::installer::{InstallLog, LOG_FILE, LoggedError, Phase};
use crate::platforms::metal::judgement::causes::classify;
use crate::platforms::metal::judgement::stages::{
    BOOTSTRAP, CONTROL_PLANE, INFRASTRUCTURE, OPERATORS, WORKERS,
};
use crate::platforms::metal::{codes, kinds, placeholders};

/// How the installer's log is named as evidence, whichever file it was read from.
pub fn key() -> Key {
    Key::new(kinds::INSTALL_FILE, "", LOG_FILE)
}

/// The installer's log, unless the cluster has come further than the log goes.
pub fn covering<'a>(cluster: &Cluster<'a>, stage: Stage) -> Option<&'a InstallLog> {
    let log = cluster.log?;
    let has_reached_stage = match stage {
        // A log bundle can show a bootstrap machine that the log has yet to name.
        INFRASTRUCTURE | BOOTSTRAP => true,
        CONTROL_PLANE => log.phase >= Phase::ControlPlane,
        // The log has one phase for both workers and operators.
        _ => log.phase >= Phase::Initializing,
    };
    if has_reached_stage && !cluster.is_installed() { Some(log) } else { None }
}

pub fn findings(view: &View, cluster: &Cluster, stage: Stage) -> Vec<Finding> {
    let Some(log) = covering(cluster, stage) else { return Vec::new() };
    let mut findings: Vec<_> = log
        .errors
        .iter()
        .map(|error| finding(view, cluster, error))
        .filter(|finding| can_explain(finding.evidence.code, cluster, stage))
        .collect();
    if stage == CONTROL_PLANE && cluster.hosts.is_empty() {
        for (host, error) in &log.host_errors {
            findings.push(finding(view, cluster, error).detail(host).with(placeholders::HOST, host));
        }
    }
    findings
}

fn finding(view: &View, cluster: &Cluster, error: &LoggedError) -> Finding {
    let mut finding = classify(view, &PLATFORM, &key(), &error.text).since(error.at);
    finding.evidence.terminal = cluster.is_aborted();
    // Any other unknown error of the installer wraps an earlier one, or only says that it waited.
    let is_from_terraform = error.text.starts_with("Error: ");
    finding.routine = finding.evidence.code == UNKNOWN && !is_from_terraform;
    finding
}

fn can_explain(code: Code, cluster: &Cluster, stage: Stage) -> bool {
    match code {
        // The workers' stage reports this itself, and only where nothing is known of the hosts.
        codes::WORKERS_MISSING => false,
        codes::API_SERVER_UNREACHABLE => !cluster.is_api_up(),
        UNKNOWN => true,
        _ => !matches!(stage, WORKERS | OPERATORS),
    }
}
