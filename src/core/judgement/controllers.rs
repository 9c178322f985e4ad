//! Whether the controllers that drive a stage are able to.

use std::time::Duration;

use jiff::Timestamp;

use super::{Finding, View};
use crate::core::causes::codes::{CONTROLLER_DOWN, CRD_MISSING};
use crate::core::causes::placeholders;
use crate::core::facts::store::Coverage;
use crate::core::facts::{Controller, Key, Object, kinds};
use crate::core::report::{Sample, metrics};

/// A controller that lacks a CRD says so every ten seconds, while its other workers start.
const COMPLAINT_INTERVAL: Duration = Duration::from_secs(30);
/// A restart or an upgrade of a controller takes less than this.
const RESTART: Duration = Duration::from_mins(2);
/// A reconcile that goes on failing is tried again within this time.
pub const LONGEST_RETRY: Duration = Duration::from_mins(20);

pub fn deployments<'a>(view: &View<'a>, controller: Controller) -> Vec<&'a Object> {
    view.members(kinds::DEPLOYMENT, controller.name(), None)
}

/// A Deployment that is scaled to zero still says Available, so count its replicas.
pub fn is_up(deployment: &Object) -> bool {
    deployment.deployment().is_some_and(|it| it.available > 0)
}

pub fn scope(controller: &str) -> String {
    format!("controller/{}", Controller::named(controller).map_or(controller, |known| known.name()))
}

/// Namespace and name of its Deployment, or of a default installation's.
pub fn address<'a>(view: &View<'a>, controller: Controller) -> (&'a str, &'a str) {
    match deployments(view, controller).first() {
        Some(found) => (&found.key.namespace, &found.key.name),
        None => (controller.default_namespace(), controller.name()),
    }
}

pub fn blame(view: &View, controller: Controller, finding: Finding) -> Finding {
    let (namespace, name) = address(view, controller);
    finding
        .elsewhere()
        .detail(controller.name())
        .with(placeholders::CONTROLLER, name)
        .with(placeholders::CONTROLLER_NAMESPACE, namespace)
}

pub fn samples(view: &View) -> Vec<Sample> {
    let sample = |controller: &Controller| {
        let found = deployments(view, *controller);
        let up = found.iter().any(|deployment| is_up(deployment));
        let (namespace, name) = address(view, *controller);
        let labels = [name, &scope(controller.name()), namespace, controller.platform()];
        (!found.is_empty()).then(|| Sample::new(metrics::CONTROLLER_UP, labels, up))
    };
    view.catalogue.registry().controllers().filter_map(|controller| sample(&controller)).collect()
}

pub fn findings(view: &View, controller: Controller) -> impl Iterator<Item = Finding> + use<> {
    [missing_crd(view, controller), down(view, controller)].into_iter().flatten()
}

fn missing_crd(view: &View, controller: Controller) -> Option<Finding> {
    let notes = view.error_log(&controller.key())?;
    let note = notes.errors.iter().find(|note| note.code == Some(CRD_MISSING))?;
    let started_since = notes.progressed.filter(|at| Some(*at) > note.last);
    if started_since.is_some_and(|at| view.has_passed(at, COMPLAINT_INTERVAL)) {
        return None;
    }
    let (namespace, name) = address(view, controller);
    let finding = Finding::new(CRD_MISSING, &Key::new(kinds::DEPLOYMENT, namespace, name), &note.text);
    Some(blame(view, controller, finding.since(note.first)))
}

pub fn down(view: &View, controller: Controller) -> Option<Finding> {
    let found = deployments(view, controller);
    let object = found.first().filter(|_| !found.iter().any(|deployment| is_up(deployment)))?;
    let deployment = object.deployment()?;
    let namespace = &object.key.namespace;
    let pods = view.members(kinds::POD, namespace, Some(namespace));
    let trouble = pods
        .iter()
        .filter_map(|pod| pod.pod())
        .filter(|pod| deployment.selects(pod))
        .find_map(|pod| pod.trouble());
    let unavailable = object.conditions.when_false("Available");
    let since = unavailable.and_then(|condition| condition.since());
    if since.is_some_and(|since| !view.has_passed(since, RESTART)) {
        return None;
    }
    let message = match (deployment.wanted, trouble, unavailable) {
        (0, ..) => "The Deployment is scaled to zero.".to_owned(),
        (_, Some(trouble), _) => format!("No replica is available: {trouble}"),
        (_, None, Some(condition)) => format!("No replica is available: {}", condition.text()),
        (_, None, None) => "No replica is available.".to_owned(),
    };
    Some(blame(view, controller, Finding::new(CONTROLLER_DOWN, &object.key, message).since(since)))
}

/// Points a `failed calling webhook` error at the controller behind the webhook, whose Service is in the detail.
/// `None` if that controller has come back since, or runs and has not been complained of again.
pub fn behind_webhook(view: &View, finding: Finding, last: Option<Timestamp>) -> Option<Finding> {
    // An error in a condition stands for as long as it is shown. Nothing withdraws one in a log.
    let ceased = finding.erasable && last.is_some_and(|last| view.has_passed(last, LONGEST_RETRY));
    let finding = Finding { erasable: false, ..finding };
    let detail = finding.evidence.detail.clone();
    let Some((service, namespace)) = detail.split_once('.') else { return Some(finding) };
    let Some(controller) = Controller::behind_webhook(service) else {
        return Some(
            finding
                .with(placeholders::CONTROLLER, service)
                .with(placeholders::CONTROLLER_NAMESPACE, namespace),
        );
    };
    let back = |it: &&Object| is_up(it) && (ceased || it.conditions.true_since("Available") > last);
    (!deployments(view, controller).iter().any(back)).then(|| blame(view, controller, finding))
}

/// What to list under missing evidence if its log has not been read.
pub fn missing_log(view: &View, controller: Controller) -> Option<String> {
    let name = controller.name();
    match view.coverage(kinds::CONTROLLER, name) {
        Coverage::Complete => None,
        Coverage::Unreadable(why) => Some(format!("the log of {name}: {why}")),
        _ => Some(format!("the log of {name}")),
    }
}
