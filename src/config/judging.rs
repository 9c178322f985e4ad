//! The part of the configuration that verdicts depend on, which travels in a bundle.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::Config;
use crate::platforms::integration::Integrations;

/// None of these can hold a secret or name anything to contact.
const KEYS: &[&[&str]] = &[
    &["budgets"],
    &["namespace_budgets"],
    &["definite_after"],
    &["degraded_after"],
    &["ignore"],
    &["alerts", "long_stuck_after"],
];

fn pick(integrations: &Integrations, tree: &Value) -> Value {
    let mut paths: Vec<Vec<&str>> = KEYS.iter().map(|path| path.to_vec()).collect();
    for section in integrations.sections() {
        paths.extend(section.bundled_keys.iter().map(|key| vec![section.key, key]));
    }
    let mut picked = json!({});
    for path in paths {
        if let Some(value) = path.iter().try_fold(tree, |section, key| section.get(key)) {
            *path.iter().fold(&mut picked, |section, key| &mut section[key]) = value.clone();
        }
    }
    picked
}

impl Config {
    /// As the file and the variables give them.
    pub fn judging_keys(&self, path: Option<&Path>) -> Result<Value> {
        Ok(pick(
            self.integrations,
            &Self::file_layer(path)?.add_source(Self::variables()).build()?.try_deserialize()?,
        ))
    }

    /// With those keys taken from `json`, and no others.
    pub fn judging_by(mut self, json: &str) -> Result<Self> {
        let tree =
            pick(self.integrations, &crate::core::facts::read(json.as_bytes()).map_err(anyhow::Error::msg)?);
        let site = Self::from_json(self.integrations, &tree.to_string())?;
        (self.budgets, self.namespace_budgets, self.ignore) =
            (site.budgets, site.namespace_budgets, site.ignore);
        (self.definite_after, self.degraded_after) = (site.definite_after, site.degraded_after);
        self.alerts.long_stuck_after = site.alerts.long_stuck_after;
        for section in self.integrations.sections() {
            if !section.bundled_keys.is_empty() {
                self.sections.adopt(section.key, &site.sections);
            }
        }
        Ok(self)
    }
}
