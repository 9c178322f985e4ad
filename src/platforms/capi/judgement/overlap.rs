//! Address ranges that overlap. They give no error anywhere, and some overlaps do no harm.

use std::net::IpAddr;

use ipnet::IpNet;

use super::history::{Past, past};
use super::tree::{Member, Tree};
use super::{ESSENTIAL_ADDONS, FIRST_CONTROL_PLANE, REMAINING_ADDONS, REMAINING_NODES};
use crate::core::facts::Str;
use crate::core::judgement::{Draft, Finding, Stage, View};
use crate::platforms::capi::codes::CIDR_OVERLAP;

/// Comes after the other findings, as it is a suspicion that gives way to any definite one.
pub fn assess(view: &View, tree: &Tree, stage: Option<Stage>, out: &mut Draft) {
    let Some(stage @ (FIRST_CONTROL_PLANE | ESSENTIAL_ADDONS | REMAINING_NODES | REMAINING_ADDONS)) = stage
    else {
        return;
    };
    // Ranges cannot be what is wrong with something that has worked with them.
    let has_worked = match stage {
        REMAINING_ADDONS => view.was_ready || tree.awaited_addons(stage).all(|(_, addon)| addon.has_revision),
        _ => past(view, tree) == Past::Worked,
    };
    let definite = |finding: &Finding| {
        !finding.later_stage && view.catalogue.get(finding.evidence.code).is_some_and(|cause| cause.definite)
    };
    let in_use = tree.members.iter().any(Member::has_server);
    if has_worked || out.degraded || !in_use || out.observations.findings.iter().any(definite) {
        return;
    }
    if let Some(message) = first_overlap(tree) {
        out.observations
            .findings
            .push(Finding { only_overdue: true, ..Finding::new(CIDR_OVERLAP, &tree.object.key, message) });
    }
}

fn networks<'a>(
    what: &'static str,
    texts: &'a [Str],
) -> impl Iterator<Item = (&'static str, &'a Str, IpNet)> {
    texts.iter().filter_map(move |text| {
        Some((what, text, text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from))?))
    })
}

fn first_overlap(tree: &Tree) -> Option<String> {
    let cluster = tree.cluster;
    let mut all: Vec<_> = networks("pod range", &cluster.pod_ranges).collect();
    all.extend(networks("service range", &cluster.service_ranges));
    let own = all.len();
    if let Some((_, infrastructure)) = tree.infrastructure {
        all.extend(networks("node subnet", &infrastructure.subnets));
        all.extend(networks("DNS server", &infrastructure.name_servers));
    }
    all.extend(networks("API address", std::slice::from_ref(&cluster.endpoint_host)));
    (0..own).find_map(|index| {
        let (what, text, range) = all[index];
        let (other, other_text, _) =
            all[index + 1..].iter().find(|(_, _, it)| range.contains(it) || it.contains(&range))?;
        Some(format!("The {what} {text} overlaps the {other} {other_text}."))
    })
}
