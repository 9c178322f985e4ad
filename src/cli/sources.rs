//! Starts the sources, and joins them to an engine.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use jiff::Timestamp;
use tokio::sync::watch;

use crate::config::Config;
use crate::engine::Engine;
use crate::engine::run::Driver;
use crate::report::Report;
use crate::sources::{Sink, Task, Witness, ara, boot_callback, files, kube, openstack, sunbeam};

/// The sources run for as long as the tasks are kept.
pub async fn live(engine: Engine, config: &Config, witness: Option<Witness>) -> Result<(Driver, Vec<Task>)> {
    let (sink, updates) = Sink::channel(witness);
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

/// Reads every source once. It takes no boot callbacks, as a running `serve` may hold their port.
pub async fn once(
    engine: Engine,
    config: &Config,
    witness: Option<Witness>,
    now: Option<Timestamp>,
) -> Result<Driver> {
    let config = Config { boot_callback: Default::default(), ..config.clone() };
    let (mut driver, _sources) = live(engine, &config, witness).await?;
    driver.load(now).await;
    Ok(driver)
}

/// Warns of each source that is down, and fails if one may be why there are no subjects.
pub fn report_failures(report: &Report) -> Result<()> {
    let could_hide_subjects = |source: &str| {
        [kube::OBJECTS, "ironic", "install_dir"].contains(&source)
            || source.ends_with("/keystone")
            || source.ends_with("/magnum")
    };
    let failures = || report.sources.iter().filter_map(|source| Some((&source.name, source.error.as_ref()?)));
    if let Some((_, error)) =
        failures().find(|(name, _)| could_hide_subjects(name) && report.subjects.is_empty())
    {
        bail!("{error}");
    }
    failures().for_each(|(name, error)| super::warn(&format!("the source {name} is down: {error}")));
    Ok(())
}

/// For an engine that has no sources of its own, with the way to send it updates.
pub fn fed(engine: Engine) -> (Driver, Sink) {
    let (sink, updates) = Sink::channel(None);
    (Driver::new(engine, updates, watch::channel(BTreeSet::new()).0), sink)
}
