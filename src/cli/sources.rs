//! Starts the sources, and joins them to an engine.

use anyhow::{Result, bail};
use jiff::Timestamp;
use tokio::sync::watch;

use super::warn;
use crate::clients::driver::Driver;
use crate::clients::recording::Recorder;
use crate::clients::{Sink, Task, kube};
use crate::config::Config;
use crate::core::engine::Engine;
use crate::core::judgement::EvidenceRequests;
use crate::core::report::Report;
use crate::platforms::integration::{Integrations, SourceContext};

/// Starts the sources of `serve`. They run for as long as the tasks are kept.
pub async fn live(engine: Engine, config: &Config) -> Result<(Driver, Vec<Task>)> {
    start(engine, config, Recorder::default(), false).await
}

/// Reads every source once, and judges as of `now` if that is given.
pub async fn once(
    engine: Engine,
    config: &Config,
    recorder: Recorder,
    now: Option<Timestamp>,
) -> Result<Driver> {
    let (mut driver, _sources) = start(engine, config, recorder, true).await?;
    driver.load(now).await;
    Ok(driver)
}

/// Starts the sources. Those that poll stop after one round if `is_one_shot`.
pub async fn start(
    engine: Engine,
    config: &Config,
    recorder: Recorder,
    is_one_shot: bool,
) -> Result<(Driver, Vec<Task>)> {
    let integrations = config.integrations;
    let mut plan = kube::Plan::new(config.kubernetes.clone(), &integrations.registry);
    plan.needs_namespace_labels = !config.alerts.subject_labels.is_empty();
    integrations.iter().for_each(|integration| integration.plan_kubernetes(&config.sections, &mut plan));

    let (sink, updates) = Sink::channel(recorder);
    let (request_sender, requests) = watch::channel(EvidenceRequests::default());
    let context = SourceContext {
        sections: config.sections.clone(),
        kubernetes: plan.reads_cluster().then(|| plan.config.clone()),
        connection: kube::Connection::default(),
        file_readers: integrations.file_readers(),
        cloud_listings: integrations.iter().flat_map(|integration| integration.cloud_listings()).collect(),
        sink,
        requests,
        is_one_shot,
    };
    let mut tasks = Vec::new();
    for integration in integrations.iter() {
        tasks.extend(integration.start(&context).await?);
    }
    if context.kubernetes.is_some() {
        tasks.push(kube::start(plan, context.connection, context.sink, context.requests).await);
    }
    Ok((Driver::new(engine, updates, request_sender), tasks))
}

/// Warns of each source that is down, and fails if one may be why there are no subjects.
pub fn report_failures(integrations: &Integrations, report: &Report) -> Result<()> {
    let failures = || report.sources.iter().filter_map(|source| Some((&source.name, source.error.as_ref()?)));
    if report.subjects.is_empty()
        && let Some((_, error)) = failures().find(|(name, _)| integrations.may_hide_subjects(name))
    {
        bail!("{error}");
    }
    for (name, error) in failures() {
        warn(&format!("the source {name} is down: {error}"));
    }
    Ok(())
}

/// A driver for an engine that has no live sources, and the sink through which the caller sends it updates.
pub fn without_sources(engine: Engine) -> (Driver, Sink) {
    let (sink, updates) = Sink::channel(Recorder::default());
    let (request_sender, _) = watch::channel(EvidenceRequests::default());
    (Driver::new(engine, updates, request_sender), sink)
}
