//! What people paste into a bug report: the text of several commands in a row, between prompts and prose.

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use super::{Part, Slot, ceph, clusterd, juju_table, k8s, pattern, systemd};

/// How a command is named in the name of its `.stderr` file.
const COMMANDS: [(&str, &[Slot]); 10] = [
    ("juju-status-openstack-infra", &[Slot::InfraModel]),
    ("juju-status-openstack-machines", &[Slot::MachineModel]),
    ("juju-status-controller", &[Slot::MachineModel]),
    ("juju-status-openstack", &[Slot::ControlPlaneModel]),
    ("juju-status", &Slot::MODELS),
    ("sunbeam-cluster", &[Slot::Members]),
    ("sunbeam-plans", &[Slot::Plans]),
    ("k8s-status", &[Slot::Kubernetes]),
    ("ceph-status", &[Slot::Ceph]),
    ("systemd-units", &[Slot::Services]),
];

static NO_MODEL: Lazy<Regex> = Lazy::new(|| pattern(r"ERROR .*model \S+ not found"));
static JUJU_ERROR: Lazy<Regex> =
    Lazy::new(|| pattern(r"(?m)^\s*ERROR (?:cannot get discharge|unable to connect to API).*"));
static CLUSTERD_ERROR: Lazy<Regex> = Lazy::new(|| pattern(r"(?m)^\s*Error: Clusterd service is not active"));
/// The first key of a YAML document that a tool prints.
static YAML_START: Lazy<Regex> = Lazy::new(|| pattern(r"^[\w.-]+:(?: (?:un)?locked| true| \{.*\})?$"));
static YAML_KEY: Lazy<Regex> = Lazy::new(|| pattern(r"^(?:[\w.-]+:(?: |$)|[ -]|$)"));

pub fn is_no_model(said: &str) -> bool {
    NO_MODEL.is_match(said)
}

/// What a command printed when it failed. Empty if the file is not named for one of Sunbeam's tools.
pub fn failures(file_name: &str, said: &str) -> Vec<Part> {
    let slots =
        COMMANDS.iter().find(|(command, _)| file_name.starts_with(command)).map_or(&[][..], |it| it.1);
    match slots {
        [slot] if Slot::MODELS.contains(slot) && is_no_model(said) => vec![Part::NoModel(*slot)],
        _ => slots.iter().map(|slot| Part::failure(*slot, said)).collect(),
    }
}

fn yaml_answers(text: &str) -> Vec<Part> {
    let (mut lines, mut parts) = (text.lines().map(str::trim_end).peekable(), Vec::new());
    while let Some(first) = lines.find(|line| YAML_START.is_match(line)) {
        let rest = std::iter::from_fn(|| lines.next_if(|line| YAML_KEY.is_match(line)));
        let document = std::iter::once(first).chain(rest).collect::<Vec<_>>().join("\n");
        parts.extend(
            crate::core::text::from_yaml::<Value>(&document).ok().as_ref().and_then(Part::of_document),
        );
    }
    parts
}

pub fn read(text: &str) -> Vec<Part> {
    let mut parts = yaml_answers(text);
    parts.extend(juju_table::models(text).into_iter().map(Part::Model));
    parts.extend(clusterd::table_of_members(text).map(Part::Members));
    parts.extend(clusterd::table_of_plans(text).map(Part::Plans));
    parts.extend(k8s::Status::of_text(text).map(Part::Kubernetes));
    parts.extend(ceph::Status::of_text(text).map(Part::Ceph));
    parts.extend(ceph::hosts(text).map(Part::MicroCeph));
    parts.extend(systemd::services(text).map(Part::Services));
    // A command that also answered was tried again, and worked.
    let has_model = parts.iter().any(|part| matches!(part, Part::Model(_)));
    if let Some(error) = JUJU_ERROR.find(text).filter(|_| !has_model) {
        parts.extend(Slot::MODELS.map(|slot| Part::failure(slot, error.as_str())));
    }
    let has_members = parts.iter().any(|part| matches!(part, Part::Members(_)));
    parts.extend(
        CLUSTERD_ERROR
            .find(text)
            .filter(|_| !has_members)
            .map(|it| Part::failure(Slot::Members, it.as_str())),
    );
    parts
}
