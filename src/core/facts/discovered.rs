//! Kinds that no platform declares, registered while the program runs.
//!
//! Such a kind is watched where it is served, and its Events are kept. Of each object only the metadata and the
//! conditions are read, and a bundle keeps nothing of its spec.

use std::sync::{Mutex, PoisonError};

use serde::Deserialize;

use super::kind::{KindSpec, Resource};
use super::wire::{self, Ignored, Wire};
use super::{Condition, Conditions, Kind, Object};
use crate::core::text::is_dns_name;

/// The names come from outside, and a registered kind is never freed.
const MAX_KINDS: usize = 256;
/// After every declared kind.
const ORDER: u16 = u16::MAX;

/// Registers a namespaced custom kind, or returns the one that has this group and name already. `None` if the
/// names are not those of a custom resource, or if there are too many kinds.
pub fn register(group: &str, version: &str, name: &str, plural: &str) -> Option<Kind> {
    static COUNT: Mutex<usize> = Mutex::new(0);
    let mut count = COUNT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = Kind::in_group(group, name) {
        return Some(known);
    }
    let is_kind_name =
        (1..=63).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_resource = group.contains('.') && [group, version, plural].into_iter().all(is_dns_name);
    if !is_kind_name || !is_resource || *count >= MAX_KINDS {
        return None;
    }
    *count += 1;

    let keep = |text: &str| -> &'static str { text.to_owned().leak() };
    let resource = Resource::namespaced(keep(group), keep(plural), vec![keep(version)].leak());
    let kind = Kind::new(Box::leak(Box::new(KindSpec {
        order: ORDER,
        stored_name: keep(&format!("{group}/{version}/{name}/{plural}")),
        ..KindSpec::served(keep(name), resource, parse)
    })));
    kind.register();
    Some(kind)
}

/// The stored name says all that there is to such a kind, so a state file or a bundle brings it along.
pub(super) fn from_stored_name(stored_name: &str) -> Option<Kind> {
    match stored_name.split('/').collect::<Vec<_>>()[..] {
        [group, version, name, plural] => register(group, version, name, plural),
        _ => None,
    }
}

impl Kind {
    pub fn is_discovered(self) -> bool {
        self.spec().order == ORDER
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    conditions: Vec<Condition>,
}

fn parse(kind: Kind, json: &[u8]) -> Result<Option<Object>, String> {
    let Wire { metadata, status, .. } = wire::read::<Wire<Ignored, Status>>(json)?;
    Ok(Some(metadata.into_object(kind, Conditions::new(status.conditions), ())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::facts::{Fact, Key};

    #[test]
    fn a_kind_that_is_registered_at_run_time_is_found_and_its_conditions_are_read() {
        assert_eq!(Kind::find("planes.example.org/v1", "Plane"), None);
        let kind = register("planes.example.org", "v1", "Plane", "planes").unwrap();
        assert_eq!(Kind::find("planes.example.org/v1", "Plane"), Some(kind));
        assert_eq!(register("planes.example.org", "v2", "Plane", "planes"), Some(kind));

        let json = br#"{"metadata": {"name": "a"}, "status": {"conditions": [{"type": "Ready", "status": "False"}]}}"#;
        let Ok(Some(Fact::Object(object))) = kind.parse(json) else { panic!("an object") };
        assert!(object.conditions.when_false("Ready").is_some());
    }

    #[test]
    fn a_stored_key_registers_the_kind_that_it_names() {
        let stored = r#"{"kind":"boats.example.org/v1/Boat/boats","namespace":"a","name":"b"}"#;
        let key: Key = serde_json::from_str(stored).unwrap();
        assert_eq!(key.kind.qualified(), "boats.boats.example.org");
        assert_eq!(serde_json::to_string(&key).unwrap(), stored);
    }

    #[test]
    fn names_that_could_lead_to_another_resource_are_refused() {
        assert_eq!(register("", "v1", "Secret", "secrets"), None);
        assert_eq!(register("a.example.org", "v1", "Odd", "../secrets"), None);
        assert_eq!(register("a.example.org", "v1", "Odd Name", "odds"), None);
    }
}
