//! `gather`: saves what the live sources see, and checks that it gives the same verdicts.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use jiff::Timestamp;

use super::{logging, sources, warn};
use crate::bundle::{Bundle, Destination, Gathering};
use crate::clients::recording::Recorder;
use crate::config::Config;
use crate::core::engine::state_file::Saved;
use crate::core::engine::{self, Engine};
use crate::core::facts::Key;
use crate::core::report::Report;
use crate::core::settings::Mode;

#[derive(Args)]
pub struct Gather {
    /// The configuration: YAML, or TOML if its name ends in .toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The archive to write, or - for standard output
    #[arg(long, value_name = "FILE.tar.gz")]
    out: PathBuf,
}

pub async fn run(Gather { config: path, out }: Gather) -> Result<()> {
    let (config, catalogue) = Config::load(crate::platforms::built_in(), path.as_deref())?;
    let destination = Destination::open(&out)?;
    logging::for_explain();
    let (config, recorder) = (Arc::new(config), Recorder::start());
    let mut engine = Engine::new(config.settings(Mode::Live), Arc::new(catalogue));
    let memory = memory(&config);
    engine.restore(memory.clone());
    let mut driver = sources::once(engine, &config, recorder.clone(), None).await?;
    let (recording, now) = (recorder.stop(), Timestamp::now());
    driver.judge(now);
    let live = engine::snapshot(&driver.engine().report());
    sources::report_failures(crate::platforms::built_in(), &live)?;

    let gathering = Gathering {
        engine: driver.engine(),
        recording,
        config: &config,
        config_path: path.as_deref(),
        memory,
        now,
    };
    let files = gathering.into_files()?;
    destination.write(&files, now)?;

    let replayed = replay(Bundle::open(files)?).context("the bundle was written, but cannot be read back")?;
    for title in differences(&live, &replayed) {
        warn(&format!(
            "the bundle gives {title} another verdict; it may have changed meanwhile, so gather again"
        ));
    }
    let (count, shown) = (live.subjects.len(), out.display());
    let _ = writeln!(
        std::io::stderr(),
        "Gathered {count} subject{} in {shown}. Read it with: stagewatch explain --from {shown}\n\
         Secrets are redacted by pattern, and names, addresses and errors are not: look inside before you share it.",
        if count == 1 { "" } else { "s" }
    );
    Ok(())
}

/// The state file is only read: a running `serve` owns it.
fn memory(config: &Config) -> Saved {
    let Some(path) = &config.state_file else { return Saved::default() };
    let read = std::fs::read(path).map_err(|error| format!("cannot be read ({error})"));
    let mut saved =
        read.and_then(|bytes| Saved::parse(&bytes, &config.integrations.registry)).unwrap_or_else(|why| {
            warn(&format!("state file {} {why}, so the bundle has no memory", path.display()));
            Saved::default()
        });
    saved.keep_namespaces(&config.kubernetes.namespaces);
    saved
}

fn replay(bundle: Bundle) -> Result<Report> {
    let config = bundle.config(Config::default())?;
    let catalogue = bundle.catalogue(&config.integrations.registry)?;
    let engine = bundle.engine(&config, Arc::new(catalogue), &mut Vec::new())?;
    Ok(engine.judge_once(Vec::new(), bundle.time()))
}

/// The subjects whose state, stage or cause is not the same in both.
fn differences(one: &Report, other: &Report) -> std::collections::BTreeSet<String> {
    let verdict = |report: &Report, key: &Key| {
        let subject = &report.subjects.get(key)?.subject;
        Some((subject.state, subject.stage.clone(), subject.cause.as_ref().map(|cause| cause.code)))
    };
    let all = one.subjects.iter().chain(&other.subjects);
    all.filter(|(key, _)| verdict(one, key) != verdict(other, key))
        .map(|(_, it)| it.subject.identity.title())
        .collect()
}
