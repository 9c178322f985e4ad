//! The OpenStackCluster: networks, security groups and the API's address.

use super::NETWORK;
use super::errors::{self, Dated};
use super::tree::Tree;
use crate::core::causes::codes::{DELETION_BLOCKED, UNKNOWN};
use crate::core::judgement::{DELETION, Draft, Finding, Stage, View};
use crate::platforms::capi::codes::LOADBALANCER_NOT_ACTIVE;
use crate::platforms::capi::facts::capo::{Built, Infrastructure};
use crate::platforms::capi::placeholders;

pub fn assess(view: &View, tree: &Tree, stage: Option<Stage>, out: &mut Draft) {
    let Some((object, infrastructure)) = tree.infrastructure else { return };
    let key = &object.key;
    let (building, deleting) = (stage == Some(NETWORK), stage == Some(DELETION));
    let failing = object.conditions.iter().filter(|it| it.is_false() && !it.message.is_empty());
    let failing = failing.filter(|it| !it.reason.starts_with("Waiting") && it.is_abnormal());
    let mut errors: Vec<Dated> = failing
        .filter(|condition| !deleting || condition.since() >= tree.object.deleted)
        .map(|condition| errors::shown(view, key, &condition.message, condition.since()))
        .collect();
    let said_so = !errors.is_empty();

    let turned_true = object.conditions.iter().filter(|it| it.is_true()).filter_map(|it| it.since()).max();
    let built_at = tree.object.conditions.true_since("InfrastructureReady");
    let from = if deleting { tree.object.deleted } else { turned_true.max(built_at).max(object.created) };
    let mut earlier: Vec<_> = errors::noted(key, view.error_log(key), from).collect();
    // CAPO 0.10 never clears this field, so it counts only until the stage is done.
    earlier.extend(
        infrastructure.failure.iter().filter(|_| building).map(|text| errors::shown(view, key, text, None)),
    );
    earlier.retain(|error| !building || !is_overtaken(&error.finding.evidence.message, infrastructure.built));
    errors.extend(earlier);
    errors.retain(|error| deleting || error.code() != DELETION_BLOCKED);

    let findings = errors::latest(view, errors);
    let explained = findings.iter().any(|finding| finding.evidence.code != UNKNOWN);
    for finding in findings {
        if building || deleting || out.degraded && said_so {
            out.observations.findings.push(tree.below_cluster(finding));
        } else if finding.evidence.code != UNKNOWN {
            // Credentials can die under a cluster that stays ready until it next needs the cloud.
            out.observations.symptom(key, finding.evidence.message);
        }
    }
    if building && !explained && infrastructure.built.load_balancer && !infrastructure.built.endpoint {
        let finding = Finding::new(
            LOADBALANCER_NOT_ACTIVE,
            key,
            "The load balancer exists, but the API has no address.",
        );
        out.observations.findings.push(tree.below_cluster(finding.routine().erasable()));
    }
    out.observations.set(placeholders::SECRET, &infrastructure.secret);
    out.observations.set(placeholders::LOAD_BALANCER_ID, &infrastructure.load_balancer_id);
}

/// Whether the step that an error is about has been done since. Before 0.14 only the status shows that.
fn is_overtaken(text: &str, built: Built) -> bool {
    let past_router = built.security_groups || built.load_balancer;
    let steps = [
        ("Failedcreatenetwork", built.network),
        ("Failedcreatesubnet", built.subnet),
        ("Failedcreaterouter", built.router),
        ("Failedcreatesecuritygroup", built.security_groups),
        ("Failedcreateloadbalancer", built.load_balancer),
        ("reconcile external network", built.network),
        ("reconcile network", built.router || past_router),
        ("reconcile subnets", built.router || past_router),
        ("reconcile router", past_router),
        ("reconcile security groups", built.load_balancer),
    ];
    steps.iter().any(|(words, done)| *done && text.contains(words))
}

/// How far CAPO came, which its status shows even with no error.
pub fn next_step(infrastructure: &Infrastructure) -> String {
    let built = infrastructure.built;
    let parts = [
        (built.load_balancer, "the load balancer"),
        (built.security_groups, "the security groups"),
        (built.router, "the router"),
        (built.subnet, "the subnet"),
        (built.network, "the network"),
        (built.external_network, "looking up the external network"),
    ];
    match parts.iter().find(|(done, _)| *done) {
        Some((_, last)) => format!("CAPO came as far as {last}, and no error was seen."),
        None if infrastructure.has_status => "CAPO has built nothing, and no error was seen.".to_owned(),
        None => "It has no status. Bad credentials, a cloud that cannot be reached and a CAPO that is not running all look like this.".to_owned(),
    }
}
