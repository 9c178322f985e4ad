//! An invented fleet, written as the documents that real controllers would write, and read by the real parsers.

mod caas;
pub mod capi;
mod cloud;
mod metal;
mod sunbeam;

use std::collections::HashSet;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use crate::facts::{Fact, Kind};
use crate::sources::files::Loader;
use crate::sources::{Sink, Update};
use capi::{Cluster, Fault};

const TICK: Duration = Duration::from_secs(2);
/// The moving clusters are made again after this many seconds.
const LAP: i64 = 150;

fn fleet(began: Timestamp, now: Timestamp) -> Vec<Cluster> {
    let minutes_ago = |minutes| began - SignedDuration::from_mins(minutes);
    let old =
        |namespace, name, minutes, fault| Cluster::new(namespace, name, minutes_ago(minutes)).with(fault);
    let moving = |namespace, name, head_start: i64| {
        let age = (now.as_second() - began.as_second() + head_start).rem_euclid(LAP);
        Cluster { pace: 20, ..Cluster::new(namespace, name, now - SignedDuration::from_secs(age)) }
    };
    vec![
        old("genomics", "sequencer", 47, Fault::SecurityGroupQuota),
        old("climate", "forecast", 26, Fault::ImageMissing),
        old("teaching", "course-101", 12, Fault::BadCredentials),
        old("imaging", "scans", 95, Fault::NoCni),
        old("physics", "lattice", 9 * 24 * 60, Fault::ServerDeleted(minutes_ago(21))),
        old(cloud::MAGNUM_NAMESPACE, cloud::STACK_ID, 38, Fault::CoreQuota),
        old("genomics", "archive", 30 * 24 * 60, Fault::None),
        old("climate", "ocean", 3 * 24 * 60, Fault::None),
        old("physics", "detector", 5 * 60, Fault::None),
        moving("teaching", "workshop", 10),
        moving("imaging", "trial", 70),
    ]
}

/// All that there is to see at `now`.
pub fn updates(began: Timestamp, now: Timestamp) -> Vec<Update> {
    let whole_seconds = |at: Timestamp| Timestamp::from_second(at.as_second()).unwrap_or(at);
    let (began, now) = (whole_seconds(began), whole_seconds(now));
    let mut loader = Loader::new(now);
    let mut log = String::new();
    for cluster in fleet(began, now) {
        loader.document("demo", cluster.documents(now).into(), None);
        log += &cluster.log(now);
    }
    loader.document("demo", capi::controllers().into(), None);
    loader.add("capo-controller-manager.log", &log);
    caas::add(&mut loader, began, now);
    loader.document("demo", metal::documents(began).into(), None);
    loader.document("demo", sunbeam::documents(began).into(), None);
    loader.add("keystone-0.charm.log", &sunbeam::log(began));
    loader.add("services.txt", sunbeam::SERVICES);
    loader.add("install.log", &metal::log(began));

    loader.document("demo", cloud::documents(began - SignedDuration::from_secs(38 * 60 + 6)).into(), None);
    debug_assert_eq!(loader.warnings, Vec::<String>::new());
    let mut updates = loader.into_updates();
    updates.extend(cloud::updates());
    updates.push(sunbeam::lock(began));
    let facts = updates
        .iter()
        .flat_map(|update| if let Update::Facts(facts) = update { facts.as_slice() } else { &[] });
    let keys: HashSet<_> = facts
        .filter_map(|fact| if let Fact::Object(it) = fact { Some(it.key.clone()) } else { None })
        .collect();
    // A root that other facts imply is in no list.
    let is_implied = |kind: &&Kind| Kind::ALL.iter().any(|other| other.implies() == Some(**kind));
    updates.extend(Kind::ALL.iter().filter(|kind| !is_implied(kind)).map(|kind| Update::Listed {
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
