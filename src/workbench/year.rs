//! A journal with a year of invented history, for the benchmark to read.

use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;

use crate::cli::demo;
use crate::config::Config;
use crate::core::causes::Catalogue;
use crate::core::settings::Span;
use crate::history::{Location, Recorder, invented};

/// Each create has its deletion, which makes 100 operations a day.
const DAYS_AND_CREATES: (u32, u32) = (365, 50);

pub fn write(state_file: &Path) -> Result<()> {
    let (mut config, now) = (Config::default(), Timestamp::now());
    config.history.retention = Span::minutes(400 * 24 * 60);
    let mut engine = demo::engine(&config, Catalogue::load(&config.integrations.registry, &[])?, now);
    engine.judge(now);
    let mut recorder =
        Recorder::open(Some(Location::beside(state_file)), &config.history, engine.catalogue())?;
    invented::record(&mut recorder, &engine.snapshot(), engine.registry(), DAYS_AND_CREATES, now);
    Ok(())
}
