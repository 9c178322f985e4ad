//! Objects as Lists, one for each kind and namespace, and the controllers' logs.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::index::Holds;
use crate::clients::malformed;
use crate::core::engine::Update;
use crate::core::facts::logs;
use crate::core::facts::{Controller, Fact, Key, Kind, Workload};
use crate::core::scrub;
use crate::platforms::integration::bundle::{Contents, Draft, Taken};

fn list(items: Vec<Value>) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

pub fn write(draft: &mut Draft) {
    let (store, recording) = (draft.store, draft.recording);
    let mut lists = BTreeMap::<_, Vec<&str>>::new();
    // The engine knows which have gone since, or are of a platform that is off.
    for (key, object) in
        recording.objects.iter().filter(|(key, it)| it.stands_alone || store.get(key).is_some())
    {
        lists.entry((key.kind, key.namespace.as_str())).or_default().push(&object.json);
    }
    for ((kind, namespace), items) in lists {
        let mut document = list(items.iter().filter_map(|json| serde_json::from_str(json).ok()).collect());
        scrub::document(&mut document, &draft.private_values(Some(namespace)));
        let name = format!("kubernetes/{namespace}_{}.json", kind.qualified());
        draft.add(&name, Holds::Objects { kind }, format!("{document:#}\n"), None);
    }
    for cluster in
        Kind::with_workload().into_iter().flat_map(|kind| store.of_kind(kind)).map(|cluster| &cluster.key)
    {
        let Some(workload) = store.workload(cluster) else { continue };
        draft.add_json(
            &format!("workloads/{}_{}.json", cluster.namespace, cluster.name),
            Holds::WorkloadObjects { namespace: cluster.namespace.clone(), cluster: cluster.name.clone() },
            list(recording.workloads.get(cluster).cloned().unwrap_or_default()),
            workload.error.as_deref(),
        );
    }
    for ((controller, pod), log) in &recording.controller_logs {
        let private =
            if controller.spec().log.quotes_private_values { draft.private_values(None) } else { Vec::new() };
        let text = scrub::logs::text(log.lines.iter().map(String::as_str), &private);
        let holds = Holds::ControllerLog { controller: controller.name().into() };
        draft.add(&format!("logs/{}.log", pod.name), holds, text, None);
    }
}

/// Takes the documents that belong to no platform.
pub fn read(contents: &mut Contents, warnings: &mut Vec<String>) -> Result<Vec<Update>> {
    let mut updates = Vec::new();
    for Taken { holds, document, text } in contents.take() {
        let mut parse = |kind| objects(text, kind, warnings).ok_or_else(|| document.mismatch());
        updates.push(match holds {
            Holds::Objects { kind } => Update::Facts(parse(Some(kind))?),
            Holds::WorkloadObjects { namespace, cluster } => {
                let kind = Kind::with_workload().ok_or_else(|| document.mismatch())?;
                Update::Workload {
                    cluster: Key::new(kind, &namespace, &cluster),
                    workload: workload(parse(None)?, document.error.clone()),
                }
            }
            Holds::ControllerLog { controller } => {
                Update::Facts(logs::read(text, Controller::named(&controller), contents.time))
            }
            // The catalogue is loaded before the engine is made.
            Holds::Causes => continue,
        });
    }
    Ok(updates)
}

/// With no `kind`, each item says what it is. One that is malformed adds a warning.
fn objects(text: &str, kind: Option<Kind>, warnings: &mut Vec<String>) -> Option<Vec<Fact>> {
    #[derive(Deserialize)]
    struct List<'a> {
        #[serde(borrow)]
        items: Vec<&'a RawValue>,
    }
    #[derive(Deserialize)]
    struct Typed {
        kind: String,
    }
    let mut found = Vec::new();
    for item in serde_json::from_str::<List>(text).ok()?.items {
        let json = item.get().as_bytes();
        let kind = kind.or_else(|| Kind::in_group("", &serde_json::from_slice::<Typed>(json).ok()?.kind))?;
        match kind.parse(json) {
            Ok(fact) => found.extend(fact),
            Err(error) => warnings.push(malformed(kind, json, &error)),
        }
    }
    Some(found)
}

fn workload(facts: Vec<Fact>, error: Option<String>) -> Workload {
    let mut workload = Workload { error, ..Workload::default() };
    facts.into_iter().for_each(|fact| workload.add(fact));
    workload
}
