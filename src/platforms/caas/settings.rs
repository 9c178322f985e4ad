//! Which of the optional evidence of CaaS is read.

use serde::{Deserialize, Serialize};

use crate::core::settings::Settings;

/// A bundle's index holds the names of these fields, so they must not change.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaasSettings {
    /// The logs of job pods are fetched.
    pub job_logs: bool,
    /// ARA is asked for playbooks.
    pub ara: bool,
}

impl CaasSettings {
    pub fn of(settings: &Settings) -> Self {
        settings.of_platforms.get().copied().unwrap_or_default()
    }
}
