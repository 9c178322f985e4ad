//! The pods and Events of the namespace `openstack`. Juju does not say why a pod cannot start, and they do.

use jiff::Timestamp;
use serde_json::Value;

use super::{Part, items, sentence, word};
use crate::core::facts::Str;

const NAMESPACE: &str = "openstack";
const CHARM: &str = "charm";
const PULL_FAILURES: [&str; 3] = ["ImagePullBackOff", "ErrImagePull", "InvalidImageName"];

#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    pub name: Str,
    /// Its containers but the charm's.
    pub workloads: Vec<Str>,
    pub trouble: Option<Trouble>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    Unschedulable(String),
    Unpullable { container: Str, message: String },
    Crashing { container: Str },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub id: Str,
    pub kind: Str,
    pub about: Str,
    pub message: String,
    pub last: Option<Timestamp>,
}

fn trouble(status: &Value) -> Option<Trouble> {
    let is_refusal = |it: &&Value| it["type"] == "PodScheduled" && it["status"] == "False";
    if let Some(refusal) = items(&status["conditions"]).find(is_refusal) {
        return Some(Trouble::Unschedulable(sentence(refusal.get("message").unwrap_or(&refusal["reason"]))));
    }
    let waiting = |reasons: &[&str]| {
        let containers = items(&status["initContainerStatuses"]).chain(items(&status["containerStatuses"]));
        let mut states = containers.map(|it| (word(&it["name"]), &it["state"]["waiting"]));
        states.find(|(_, state)| reasons.iter().any(|reason| state["reason"] == *reason))
    };
    let unpullable = waiting(&PULL_FAILURES).map(|(container, state)| {
        let message = format!("{}: {}", word(&state["reason"]), sentence(&state["message"]));
        Trouble::Unpullable { container, message }
    });
    unpullable
        .or_else(|| waiting(&["CrashLoopBackOff"]).map(|(container, _)| Trouble::Crashing { container }))
}

fn pod(object: &Value) -> Option<Pod> {
    let listed = items(&object["spec"]["containers"]).chain(items(&object["status"]["containerStatuses"]));
    let mut workloads: Vec<_> = listed.map(|container| word(&container["name"])).collect();
    let name = word(&object["metadata"]["name"]);
    let is_jujus = workloads.iter().any(|container| container == CHARM) || name.starts_with("modeloperator");
    workloads.retain(|container| container != CHARM);
    workloads.sort();
    workloads.dedup();
    is_jujus.then(|| Pod { name, workloads, trouble: trouble(&object["status"]) })
}

fn warning(event: &Value) -> Option<Warning> {
    let about = event.get("involvedObject").or(event.get("regarding"))?;
    let times = [&event["lastTimestamp"], &event["eventTime"], &event["series"]["lastObservedTime"]];
    (event["type"] == "Warning").then(|| Warning {
        id: word(&event["metadata"]["name"]),
        kind: word(&about["kind"]),
        about: word(&about["name"]),
        message: sentence(event.get("message").unwrap_or(&event["note"])),
        last: times.into_iter().filter_map(|time| time.as_str()?.parse().ok()).max(),
    })
}

/// `None` for any object but one of Juju's pods or a warning there.
pub fn parse(kind: &str, object: &Value) -> Option<Part> {
    match kind {
        _ if object["metadata"]["namespace"] != NAMESPACE => None,
        "Pod" => pod(object).map(Part::Pod),
        "Event" => warning(object).map(Part::Warning),
        _ => None,
    }
}

/// `kubectl get pods,events -o json`.
pub fn parse_list(list: &Value) -> Option<Vec<Part>> {
    Some(list["items"].as_array()?.iter().filter_map(|item| parse(item["kind"].as_str()?, item)).collect())
}
