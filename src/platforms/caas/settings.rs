//! Which of the optional evidence of CaaS is read.

use serde::{Deserialize, Serialize};

use crate::core::settings::Settings;

/// A bundle's index holds these names.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaasSettings {
    pub job_logs: bool,
    pub ara: bool,
}

impl CaasSettings {
    pub fn of(settings: &Settings) -> Self {
        settings.of_platforms.get().copied().unwrap_or_default()
    }
}
