//! `serve` and `demo`.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use jiff::Timestamp;
use tokio::net::TcpListener;

use super::signals::termination;
use super::{Inputs, demo, load_config, logging, print, saved, sources};
use crate::clients::driver::Driver;
use crate::clients::{Task, files};
use crate::config::{Config, LogFormat, LogLevel};
use crate::core::causes::Catalogue;
use crate::core::engine::{self, Engine, Update};
use crate::core::settings::{Mode, listen_address};
use crate::history::{Location, Recorder, invented};
use crate::output::guard::Guard;
use crate::output::http::{self, Site};
use crate::output::web::Web;
use crate::pack::runbooks;
use crate::platforms;

const DEMO_CONFIG: &str = r#"{"history": {"objective": {"target": 0.75, "within": "1h"}}}"#;
/// The days of the demo's history, and the creates of each.
const DEMO_HISTORY: (u32, u32) = (30, 15);
/// Beyond this, the engine keeps only the last sighting of each subject until the history catches up.
const MAX_QUEUED_BEATS: usize = 32;
const LAST_WRITE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Args)]
pub struct Listening {
    /// Where to listen [default: 127.0.0.1:19473]
    #[arg(long = "web.listen-address", value_name = "ADDR")]
    address: Option<String>,
    /// TLS and passwords, in exporter-toolkit's format
    #[arg(long = "web.config.file", value_name = "FILE")]
    web_file: Option<PathBuf>,
    /// The least severe messages to log [default: info]
    #[arg(long = "log.level", value_name = "LEVEL")]
    level: Option<LogLevel>,
    /// The form of the log [default: text]
    #[arg(long = "log.format", value_name = "FORMAT")]
    format: Option<LogFormat>,
}

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    listening: Listening,
}

impl Listening {
    /// Starts the log and binds the port, with the flags over the configuration. Also returns the address as a URL.
    async fn start(self, config: &mut Config) -> Result<(TcpListener, Guard, String)> {
        config.log.level = self.level.unwrap_or(config.log.level);
        config.log.format = self.format.unwrap_or(config.log.format);
        logging::for_server(&config.log);
        let guard = Guard::new(self.web_file.as_deref().or(config.web.config_file.as_deref()))?;
        let address = listen_address(self.address.as_ref().unwrap_or(&config.web.listen_address))?;
        let listener = TcpListener::bind(&address).await;
        let listener = listener.with_context(|| {
            format!("cannot listen on {address} (choose another with --web.listen-address)")
        })?;
        let url = format!("{}://{}", guard.scheme(), listener.local_addr()?);
        Ok((listener, guard, url))
    }
}

pub async fn serve(Serve { inputs, listening }: Serve) -> Result<()> {
    let (mut config, catalogue) = load_config(inputs.config.as_deref())?;
    let stop = termination()?;
    let (listener, guard, url) = listening.start(&mut config).await?;
    let history = config.history.clone();
    let (driver, _sources, web, journal) = if inputs.from.is_empty() {
        let (driver, sources, web) = start_live(&config, catalogue).await?;
        (driver, sources, web, config.state_file.as_deref().map(Location::beside))
    } else {
        let (driver, sources, web) = start_saved(&inputs, config, catalogue)?;
        (driver, sources, web, None)
    };
    let recorder = Recorder::open(journal, &history, driver.engine().catalogue())?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "listening on {url}");
    run(driver, recorder, listener, (web, guard), stop).await;
    Ok(())
}

async fn start_live(config: &Config, catalogue: Catalogue) -> Result<(Driver, Vec<Task>, Web)> {
    let web = web(config, &catalogue, false)?;
    let engine = Engine::new(config.settings(Mode::Live), Arc::new(catalogue));
    let (mut driver, tasks) = sources::live(engine, config).await?;
    if let Some(path) = &config.state_file {
        driver.keep_state_in(path);
    }
    Ok((driver, tasks, web))
}

/// The state file is not used, as saved files say nothing of the live subjects that it is for.
fn start_saved(inputs: &Inputs, config: Config, catalogue: Catalogue) -> Result<(Driver, Vec<Task>, Web)> {
    let fingerprint = files::follow::fingerprint(&inputs.from);
    let loader = files::load(config.integrations.file_readers(), &inputs.from, Timestamp::now())?;
    let installs = loader.installs.names().len();
    ensure!(installs < 2, "the files are from {installs} installs; serve one at a time");
    let mut saved = saved::open(inputs, loader, config, catalogue, |warning| tracing::warn!("{warning}"))?;
    // A folder may be an install directory whose log has yet to begin.
    let may_fill = inputs.from.iter().any(|path| path.is_dir());
    ensure!(!saved.is_empty || may_fill, "the files hold nothing that stagewatch can read");
    let web = web(&saved.config, &saved.catalogue, false)?;
    saved.engine.apply(Update::SavedFiles { skipped: saved.skipped }, Timestamp::now());
    let (driver, sink) = sources::without_sources(saved.engine);
    let mut tasks = Vec::new();
    let is_bundle = saved.gathered_at.is_some();
    if !is_bundle {
        let readers = saved.config.integrations.file_readers();
        tasks.extend(files::follow::saved(readers, &inputs.from, fingerprint, saved.keys, sink));
    }
    Ok((driver, tasks, web))
}

pub async fn demo(listening: Listening) -> Result<()> {
    let mut config = Config::from_json(platforms::built_in(), DEMO_CONFIG)?;
    let stop = termination()?;
    let (listener, guard, url) = listening.start(&mut config).await?;
    let catalogue = Catalogue::load(&config.integrations.registry, &[])?;
    let web = web(&config, &catalogue, true)?;
    let began = Timestamp::now();
    let (mut driver, sink) = sources::without_sources(demo::engine(&config, catalogue, began));
    let _play = Task::spawn(demo::play(began, sink));
    driver.load(None).await;
    let engine = driver.engine();
    let mut recorder = Recorder::open(None, &config.history, engine.catalogue())?;
    invented::record(&mut recorder, &engine.snapshot(), engine.registry(), DEMO_HISTORY, began);
    print(&format!(
        "This is a demo: the fleet is invented, and nothing is contacted. Ctrl-C stops it.\n\n  \
         Status    {url}/\n  History   {url}/history\n  Metrics   {url}/metrics\n  JSON      {url}/api/v1/subjects\n\n"
    ))?;
    tracing::info!("listening on {url}");
    run(driver, recorder, listener, (web, guard), stop).await;
    Ok(())
}

fn web(config: &Config, catalogue: &Catalogue, is_demo: bool) -> Result<Web> {
    Web::new(runbooks::all(config, catalogue), config.alerts.quota_warning_ratio, is_demo)
}

/// Serves and judges until `stop`. The server has a task of its own, so that a long judgement delays no scrape, and
/// the history has a thread, so that a slow disk delays neither.
async fn run(
    mut driver: Driver,
    recorder: Recorder,
    listener: TcpListener,
    (web, guard): (Web, Guard),
    stop: impl Future<Output = ()> + Send + 'static,
) {
    let report = driver.engine().report();
    let site =
        Site { report: Box::new(move || engine::snapshot(&report)), history: recorder.history(), web, guard };
    let (sender, sightings) = mpsc::sync_channel(MAX_QUEUED_BEATS);
    driver.keep_history(sender, recorder.known_subjects());
    let recording = tokio::task::spawn_blocking(move || recorder.run(sightings));

    let server = tokio::spawn(http::serve(listener, site, stop));
    let engine = async {
        driver.load(None).await;
        driver.follow().await;
    };
    tokio::select! {
        _ = server => {}
        () = engine => {}
    }
    driver.save().await;
    drop(driver);
    let _ = tokio::time::timeout(LAST_WRITE_TIMEOUT, recording).await;
    tracing::info!("stopped");
}
