//! Starts the sources, and joins them to an engine.

use std::collections::BTreeSet;

use tokio::sync::watch;

use crate::config::Config;
use crate::engine::Engine;
use crate::engine::run::Driver;
use crate::sources::{Sink, Task, Update, ara, boot_callback, files, kube, openstack, sunbeam};

/// The sources run for as long as the tasks are kept.
pub async fn live(engine: Engine, config: &Config) -> anyhow::Result<(Driver, Vec<Task>)> {
    let (sink, updates) = Sink::channel();
    let (wants, wanted) = watch::channel(BTreeSet::new());
    let secrets = kube::Secrets::default();
    let mut tasks = openstack::start(&config.openstack, secrets.clone(), &sink, wanted.clone()).await;
    tasks.extend(openstack::ironic::start(&config.ironic, &sink).await);
    tasks.extend(boot_callback::start(&config.boot_callback, &sink, wanted.clone()).await?);
    if let Some(folder) = &config.openshift.install_dir {
        tasks.push(files::follow::install_dir(folder, secrets.clone(), &sink).await);
    }
    let on_sunbeam = sunbeam::is_node(&config.sunbeam);
    if on_sunbeam {
        tasks.extend(sunbeam::start(&config.sunbeam, &sink).await);
    }
    // A Sunbeam node needs no management cluster, so the lack of one is no fault there.
    if config.kubernetes.enabled && (!on_sunbeam || kube::has_credentials(&config.kubernetes)) {
        tasks.extend(ara::start(&config.caas.ara, &sink, wanted.clone()).await);
        tasks.push(kube::start(config, secrets, sink, wanted).await);
    }
    Ok((Driver::new(engine, updates, wants), tasks))
}

/// An engine that starts with `first`, and the way to send it more.
pub fn fed(mut engine: Engine, first: Vec<Update>) -> (Driver, Sink) {
    let (sink, updates) = Sink::channel();
    first.into_iter().for_each(|update| engine.apply(update, jiff::Timestamp::now()));
    (Driver::new(engine, updates, watch::channel(BTreeSet::new()).0), sink)
}
