//! Starts the sources, and joins them to an engine.

use std::collections::BTreeSet;

use tokio::sync::watch;

use crate::config::Config;
use crate::engine::Engine;
use crate::engine::run::Driver;
use crate::sources::{Sink, Task, Update, kube, openstack};

/// The sources run for as long as the tasks are kept.
pub async fn live(engine: Engine, config: &Config) -> (Driver, Vec<Task>) {
    let (sink, updates) = Sink::channel();
    let (wants, wanted) = watch::channel(BTreeSet::new());
    let secrets = kube::Secrets::default();
    let mut tasks = openstack::start(&config.openstack, secrets.clone(), &sink, wanted.clone()).await;
    if config.kubernetes.enabled {
        tasks.push(kube::start(config, secrets, sink, wanted).await);
    }
    (Driver::new(engine, updates, wants), tasks)
}

/// An engine that starts with `first`, and the way to send it more.
pub fn fed(mut engine: Engine, first: Vec<Update>) -> (Driver, Sink) {
    let (sink, updates) = Sink::channel();
    first.into_iter().for_each(|update| engine.apply(update, jiff::Timestamp::now()));
    (Driver::new(engine, updates, watch::channel(BTreeSet::new()).0), sink)
}
