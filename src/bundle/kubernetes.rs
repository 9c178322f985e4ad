//! Objects as Lists, one for each kind and namespace, and the controllers' logs.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::index::Holds;
use super::recorder::Recording;
use super::{Draft, scrub};
use crate::facts::logs::LogParser;
use crate::facts::{self, Controller, Fact, Kind, Workload};
use crate::sources::malformed;

fn list(items: Vec<Value>) -> Value {
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

pub fn write(draft: &mut Draft, recording: &Recording) {
    let store = draft.store;
    let mut lists = BTreeMap::<_, Vec<&str>>::new();
    // The engine knows which have gone since, or are of a platform that is off.
    for (key, object) in
        recording.objects.iter().filter(|(key, it)| it.stands_alone || store.get(key).is_some())
    {
        lists.entry((key.kind, key.namespace.as_str())).or_default().push(&object.json);
    }
    for ((kind, namespace), items) in lists {
        let mut document = list(items.iter().filter_map(|json| serde_json::from_str(json).ok()).collect());
        scrub::document(&mut document, &draft.private(Some(namespace)));
        let name = format!("kubernetes/{namespace}_{}.json", kind.qualified());
        draft.add(&name, Holds::Objects { kind }, format!("{document:#}\n"), None);
    }
    for cluster in store.of_kind(Kind::Cluster).map(|cluster| &cluster.key) {
        let Some(workload) = store.workload(cluster) else { continue };
        draft.add_json(
            &format!("workloads/{}_{}.json", cluster.namespace, cluster.name),
            Holds::WorkloadObjects { namespace: cluster.namespace.clone(), cluster: cluster.name.clone() },
            list(recording.workloads.get(cluster).cloned().unwrap_or_default()),
            workload.error.as_deref(),
        );
    }
    for ((controller, pod), log) in &recording.controller_logs {
        let private = if *controller == Controller::Caas { draft.private(None) } else { Vec::new() };
        let text = scrub::logs::text(log.lines.iter().map(String::as_str), &private);
        let holds = Holds::ControllerLog { controller: controller.name().into() };
        draft.add(&format!("logs/{}.log", pod.name), holds, text, None);
    }
}

/// With no `kind`, each item says what it is. One that is malformed adds a warning.
pub fn objects(text: &str, kind: Option<Kind>, warnings: &mut Vec<String>) -> Option<Vec<Fact>> {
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
        match facts::parse(kind, json) {
            Ok(fact) => found.extend(fact),
            Err(error) => warnings.push(malformed(kind, json, &error)),
        }
    }
    Some(found)
}

pub fn workload(facts: Vec<Fact>, error: Option<String>) -> Workload {
    let mut workload = Workload { error, ..Workload::default() };
    facts.into_iter().for_each(|fact| workload.add(fact));
    workload
}

pub fn log(text: &str, controller: &str, now: Timestamp) -> Vec<Fact> {
    let (mut parser, mut remarks) = (LogParser::new(Controller::named(controller)), Vec::new());
    text.lines().for_each(|line| parser.line(line, now, &mut remarks));
    remarks.into_iter().map(Fact::Remark).collect()
}
