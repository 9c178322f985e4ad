//! `--from`: saved files, a gathered bundle, or both.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::Inputs;
use crate::bundle::Bundle;
use crate::clients::files::{self, Loader};
use crate::config::Config;
use crate::core::causes::{Catalogue, redact};
use crate::core::engine::Engine;
use crate::core::facts::Key;
use crate::core::settings::Mode;

pub struct SavedInput {
    /// An engine that holds the facts, and has yet to judge.
    pub engine: Engine,
    /// The configuration and catalogue to judge with, which a bundle may have changed.
    pub config: Config,
    pub catalogue: Arc<Catalogue>,
    /// When the bundle was gathered, if there is one.
    pub gathered_at: Option<Timestamp>,
    /// The latest time that the files outside a bundle mention.
    pub newest: Option<Timestamp>,
    /// The objects in the files outside a bundle.
    pub keys: BTreeSet<Key>,
    /// There is no bundle, and the files gave no fact.
    pub is_empty: bool,
    /// What could not be read in the files.
    pub skipped: Vec<String>,
}

/// Reads the paths of `--from`. The files of each install among them come in a loader of their own.
pub fn load(config: &Config, paths: &[PathBuf], now: Timestamp) -> Result<Vec<Loader>> {
    let readers = config.integrations.file_readers();
    let all = files::load(readers, paths, now)?;
    let names = all.installs.names();
    if names.len() < 2 {
        return Ok(vec![all]);
    }
    ensure!(
        paths.iter().all(|path| path.is_dir() || path.is_file()),
        "there are {} installs, and a pipe cannot be read once for each; give one at a time",
        names.len()
    );
    // A file that belongs to no one install is read once, with the first.
    let is_of = |name: &str, path: &str| all.installs.of_file(path).or(names.first().copied()) == Some(name);
    names.iter().map(|name| files::load_some(readers, paths, now, &|path| is_of(name, path))).collect()
}

/// A bundle is judged with the settings of the site that it comes from, unless `--config` gives others.
pub fn open(
    inputs: &Inputs,
    mut loader: Loader,
    mut config: Config,
    mut catalogue: Catalogue,
    warn: fn(&str),
) -> Result<SavedInput> {
    loader.warn_of_plain_texts(&catalogue);
    let (now, warnings) = (loader.now, loader.warnings());
    for warning in &warnings {
        warn(warning);
    }

    let mut bundles = std::mem::take(&mut loader.gathered).0;
    ensure!(bundles.len() < 2, "there are {} bundles; give one at a time", bundles.len());
    let (folder, bundle_files) = bundles.pop_first().unzip();
    let unusable = || format!("the bundle in {} cannot be used", folder.as_deref().unwrap_or_default());
    let bundle = bundle_files.map(Bundle::open).transpose().with_context(unusable)?;
    if let Some(bundle) = &bundle
        && inputs.config.is_none()
    {
        config = bundle.config(config).with_context(unusable)?;
        if bundle.has_causes() {
            catalogue = bundle.catalogue(catalogue.registry()).with_context(unusable)?;
            warn("the bundle brings causes of its own site, so read its next steps before you run them");
        }
    }

    let catalogue = Arc::new(catalogue);
    let mut skipped = Vec::new();
    let mut engine = match &bundle {
        Some(bundle) => bundle.engine(&config, catalogue.clone(), &mut skipped).with_context(unusable)?,
        None => Engine::new(config.settings(Mode::SavedFiles), catalogue.clone()),
    };
    for warning in &skipped {
        warn(&redact::printable(warning));
    }

    let has_facts = loader.has_facts();
    let newest = loader.newest();
    let skipped =
        warnings.into_iter().chain(skipped.iter().map(|warning| redact::printable(warning))).collect();
    // A bundle that comes alone keeps its own sources and coverage, with no source `files` beside them.
    let updates = if has_facts || bundle.is_none() { loader.into_updates() } else { Vec::new() };
    let keys = files::follow::keys_of(&updates);
    for update in updates {
        engine.apply(update, now);
    }
    let gathered_at = bundle.map(|bundle| bundle.time());
    let is_empty = !has_facts && gathered_at.is_none();
    Ok(SavedInput { engine, config, catalogue, gathered_at, newest, keys, is_empty, skipped })
}
