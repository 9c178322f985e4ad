//! An invented fleet, written as the documents that real controllers would write, and read by the real parsers.

use std::collections::HashSet;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::clients::Sink;
use crate::clients::files::Loader;
use crate::core::engine::Update;
use crate::core::facts::{Controller, Fact, Kind};
use crate::core::registry::Registry;
use crate::platforms::integration::Demo;

const TICK: Duration = Duration::from_secs(2);
/// All that there is to see at `now`.
pub fn updates(began: Timestamp, now: Timestamp) -> Vec<Update> {
    let whole_seconds = |at: Timestamp| Timestamp::from_second(at.as_second()).unwrap_or(at);
    let (began, now) = (whole_seconds(began), whole_seconds(now));
    let integrations = crate::platforms::built_in();
    let mut demo =
        Demo { began, now, files: Loader::new(integrations.file_readers(), now), updates: Vec::new() };
    integrations.iter().for_each(|integration| integration.add_to_demo(&mut demo));
    demo.files.document("demo", management_cluster(&integrations.registry).into(), None);
    debug_assert_eq!(demo.files.warnings, Vec::<String>::new());
    let mut updates = demo.files.into_updates();
    updates.extend(demo.updates);
    let facts = updates
        .iter()
        .flat_map(|update| if let Update::Facts(facts) = update { facts.as_slice() } else { &[] });
    let keys: HashSet<_> = facts
        .filter_map(|fact| if let Fact::Object(it) = fact { Some(it.key.clone()) } else { None })
        .collect();
    // A root that other facts imply is in no list.
    let is_implied = |kind: &&Kind| Kind::all().iter().any(|other| other.spec().implies == Some(**kind));
    updates.extend(Kind::all().iter().filter(|kind| !is_implied(kind)).map(|kind| Update::Listed {
        kind: *kind,
        namespace: "".into(),
        keys: keys.clone(),
    }));
    updates
}

pub async fn play(began: Timestamp, sink: Sink) {
    loop {
        tokio::time::sleep(TICK).await;
        for update in updates(began, Timestamp::now()) {
            sink.send(update).await;
        }
    }
}

/// Every controller is up, and there are no Events.
fn management_cluster(registry: &Registry) -> Vec<Value> {
    let deployment = |controller: Controller| {
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "status": {"availableReplicas": 1},
               "metadata": {"namespace": controller.default_namespace(), "name": controller.name()}})
    };
    let events = json!({"apiVersion": "v1", "kind": "EventList", "items": []});
    registry.controllers().map(deployment).chain([events]).collect()
}
