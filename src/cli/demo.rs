//! An invented fleet, written as the documents that real controllers would write, and read by the real parsers.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::clients::Sink;
use crate::clients::files::{Loader, follow};
use crate::config::Config;
use crate::core::causes::Catalogue;
use crate::core::engine::{Engine, Update};
use crate::core::facts::{Controller, Kind};
use crate::core::registry::Registry;
use crate::core::settings::Mode;
use crate::platforms;
use crate::platforms::integration::Demo;

const TICK: Duration = Duration::from_secs(2);

/// The whole fleet at `now`, in a demo that started at `began`.
pub fn updates(began: Timestamp, now: Timestamp) -> Vec<Update> {
    let whole_seconds = |at: Timestamp| Timestamp::from_second(at.as_second()).unwrap_or(at);
    let (began, now) = (whole_seconds(began), whole_seconds(now));
    let integrations = platforms::built_in();
    let mut demo =
        Demo { began, now, files: Loader::new(integrations.file_readers(), now), updates: Vec::new() };
    for integration in integrations.iter() {
        integration.add_to_demo(&mut demo);
    }
    demo.files.document("demo", management_cluster(&integrations.registry).into(), None);
    debug_assert_eq!(demo.files.warnings(), Vec::<String>::new());
    let mut updates = demo.files.into_updates();
    updates.extend(demo.updates);

    // Listing each kind removes the objects of earlier ticks. A kind that other facts imply is in no list.
    let keys: HashSet<_> = follow::keys_of(&updates).into_iter().collect();
    let kinds = Kind::all();
    for &kind in &kinds {
        let is_implied = kinds.iter().any(|other| other.spec().implies == Some(kind));
        if !is_implied {
            updates.push(Update::Listed { kind, namespace: "".into(), keys: keys.clone() });
        }
    }
    updates
}

/// An engine that has the fleet's facts at the start of a demo.
pub fn engine(config: &Config, catalogue: Catalogue, began: Timestamp) -> Engine {
    let mut engine = Engine::new(config.settings(Mode::SavedFiles), Arc::new(catalogue));
    for update in updates(began, began) {
        engine.apply(update, began);
    }
    engine
}

/// Sends the whole fleet again at each tick. Never returns.
pub async fn play(began: Timestamp, sink: Sink) {
    loop {
        tokio::time::sleep(TICK).await;
        for update in updates(began, Timestamp::now()) {
            sink.send(update).await;
        }
    }
}

/// The documents of a management cluster in which every controller is up, and there are no Events.
fn management_cluster(registry: &Registry) -> Vec<Value> {
    let deployment = |controller: Controller| {
        json!({"apiVersion": "apps/v1", "kind": "Deployment", "status": {"availableReplicas": 1},
               "metadata": {"namespace": controller.default_namespace(), "name": controller.name()}})
    };
    let events = json!({"apiVersion": "v1", "kind": "EventList", "items": []});
    let usual = registry.controllers().filter(|controller| !controller.spec().optional);
    usual.map(deployment).chain([events]).collect()
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;
    use crate::history::report::{self, Budgets};
    use crate::history::testing;

    #[test]
    fn the_history_counts_what_the_platforms_finish_as_the_demo_plays_and_nothing_that_was_there() {
        let (config, began) = (Config::default(), "2026-03-02T10:00:00Z".parse().unwrap());
        let mut engine = engine(&config, Catalogue::load(&config.integrations.registry, &[]).unwrap(), began);
        let mut recorder = testing::recorder();
        engine.keep_sightings(recorder.known_subjects());
        let mut play_until = |seconds: std::ops::Range<i64>| {
            let mut now = began;
            for second in seconds.step_by(10) {
                now = began + SignedDuration::from_secs(second);
                updates(began, now).into_iter().for_each(|update| engine.apply(update, now));
                engine.judge(now);
                recorder.take(engine.take_sightings(), now, false);
            }
            recorder.write(now);
            let report =
                recorder.history().read(|journal| report::of(journal, &Budgets::new(), began, now)).unwrap();
            let line = |row: &report::Operations| {
                format!(
                    "{} {} {}/{}, {} timed",
                    row.platform,
                    row.operation.as_str(),
                    row.succeeded,
                    row.total,
                    row.times.timed
                )
            };
            Vec::from_iter(report.operations.iter().map(line))
        };
        assert_eq!(play_until(0..10), [""; 0]);
        // Its clusters are made again and again, and each time vanish at once.
        let finished = [
            "caas create 3/3, 3 timed",
            "caas deletion 3/3, 0 timed",
            "capi create 8/8, 8 timed",
            "capi deletion 8/8, 0 timed",
        ];
        assert_eq!(play_until(10..600), finished);
    }
}
