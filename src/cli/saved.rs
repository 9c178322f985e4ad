//! `--from`: saved files, a gathered bundle, or both.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::Inputs;
use crate::bundle::Bundle;
use crate::clients::files;
use crate::config::Config;
use crate::core::causes::{Catalogue, redact};
use crate::core::engine::Engine;
use crate::core::facts::Key;
use crate::core::settings::Mode;

pub struct Saved {
    /// It holds the facts, and has yet to judge.
    pub engine: Engine,
    pub config: Arc<Config>,
    pub catalogue: Arc<Catalogue>,
    /// When the bundle was gathered, if there is one.
    pub gathered: Option<Timestamp>,
    /// The latest time that the other files mention.
    pub newest: Option<Timestamp>,
    /// The objects in the other files.
    pub keys: BTreeSet<Key>,
    pub is_empty: bool,
    pub warned: bool,
}

/// A bundle is judged with the settings of the site that it comes from, unless `--config` gives others.
pub fn open(
    inputs: &Inputs,
    (mut config, mut catalogue): (Config, Catalogue),
    now: Timestamp,
    warn: fn(&str),
) -> Result<Saved> {
    let mut loader = files::load(config.integrations.file_readers(), &inputs.from, now)?;
    loader.warnings.iter().for_each(|warning| warn(warning));
    let mut folders = std::mem::take(&mut loader.gathered).0;
    ensure!(folders.len() < 2, "there are {} bundles; give one at a time", folders.len());
    let (folder, files) = folders.pop_first().unzip();
    let whose = || format!("the bundle in {} cannot be used", folder.as_deref().unwrap_or_default());
    let bundle = files.map(Bundle::open).transpose().with_context(whose)?;
    if let Some(bundle) = bundle.as_ref().filter(|_| inputs.config.is_none()) {
        config = bundle.config(config).with_context(whose)?;
        if bundle.has_causes() {
            catalogue = bundle.catalogue(catalogue.registry()).with_context(whose)?;
            warn("the bundle brings causes of its own site, so read its next steps before you run them");
        }
    }
    let (config, catalogue, mut skipped) = (Arc::new(config), Arc::new(catalogue), Vec::new());
    let mut engine = match &bundle {
        Some(bundle) => bundle.engine(&config, catalogue.clone(), &mut skipped).with_context(whose)?,
        None => Engine::new(config.settings(Mode::SavedFiles), catalogue.clone()),
    };
    skipped.iter().for_each(|warning| warn(&redact::printable(warning)));
    let (has_facts, newest, warned) = (loader.has_facts(), loader.newest(), !loader.warnings.is_empty());
    let updates = if has_facts || bundle.is_none() { loader.into_updates() } else { Vec::new() };
    let keys = files::follow::keys_of(&updates);
    updates.into_iter().for_each(|update| engine.apply(update, now));
    let gathered = bundle.map(|bundle| bundle.time());
    Ok(Saved {
        engine,
        config,
        catalogue,
        gathered,
        newest,
        keys,
        is_empty: !has_facts && gathered.is_none(),
        warned,
    })
}
