//! Address ranges that overlap. They give no error anywhere, and some overlaps do no harm.

use std::net::IpAddr;

use ipnet::IpNet;

use super::stages::{Past, past};
use super::tree::{Member, Tree};
use super::{NETWORK, REMAINING_ADDONS};
use crate::facts::Str;
use crate::platforms::{Assessment, DELETION, Finding, UPGRADE, View};

pub fn assess(view: &View, tree: &Tree, stage: Option<&str>, out: &mut Assessment) {
    // Ranges matter only once a server runs, and cannot be what is wrong with a cluster that has worked with them.
    let proven =
        view.was_ready || out.degraded || past(view, tree) == Past::Worked && stage != Some(REMAINING_ADDONS);
    if matches!(stage, None | Some(NETWORK | UPGRADE | DELETION))
        || proven
        || !tree.members.iter().any(Member::has_server)
    {
        return;
    }
    if let Some(message) = first_overlap(tree) {
        out.findings
            .push(Finding { only_overdue: true, ..Finding::new("cidr_overlap", &tree.object.key, message) });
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
