//! For tests that need a history.

use std::sync::Arc;

use super::{Location, Recorder};
use crate::config;
use crate::core::causes::Catalogue;
use crate::platforms;

pub fn recorder() -> Recorder {
    open(None, &config::History::default())
}

pub fn open(file: Option<Location>, settings: &config::History) -> Recorder {
    static CATALOGUE: std::sync::OnceLock<Arc<Catalogue>> = std::sync::OnceLock::new();
    let catalogue =
        CATALOGUE.get_or_init(|| Arc::new(Catalogue::load(&platforms::built_in().registry, &[]).unwrap()));
    Recorder::open(file, settings, catalogue.clone()).unwrap()
}
