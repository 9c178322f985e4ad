//! The part of the configuration that verdicts depend on, which travels in a bundle.

use std::path::Path;

use anyhow::Result;
use config::{File, FileFormat};
use serde_json::{Value, json};

use super::{Config, file};

/// None of these can hold a secret or name anything to contact.
const KEYS: &[&[&str]] = &[
    &["budgets"],
    &["namespace_budgets"],
    &["definite_after"],
    &["degraded_after"],
    &["ignore"],
    &["alerts", "long_stuck_after"],
    &["openstack", "namespaces"],
];

fn pick(tree: &Value) -> Value {
    let mut picked = json!({});
    for path in KEYS {
        if let Some(value) = path.iter().try_fold(tree, |section, key| section.get(key)) {
            *path.iter().fold(&mut picked, |section, key| &mut section[key]) = value.clone();
        }
    }
    picked
}

impl Config {
    /// As the file and the variables give them.
    pub fn judging_keys(path: Option<&Path>) -> Result<Value> {
        Ok(pick(&Self::file_layer(path)?.add_source(Self::variables()).build()?.try_deserialize()?))
    }

    /// With those keys taken from `json`, and no others.
    pub fn judging_by(mut self, json: &str) -> Result<Self> {
        let tree = pick(&crate::facts::read(json.as_bytes()).map_err(anyhow::Error::msg)?);
        let layers =
            config::Config::builder().add_source(File::from_str(&tree.to_string(), FileFormat::Json));
        let site: Self = layers.build().and_then(config::Config::try_deserialize).map_err(file::complaint)?;
        site.check()?;
        (self.budgets, self.namespace_budgets, self.ignore) =
            (site.budgets, site.namespace_budgets, site.ignore);
        (self.definite_after, self.degraded_after) = (site.definite_after, site.degraded_after);
        self.alerts.long_stuck_after = site.alerts.long_stuck_after;
        self.openstack.namespaces = site.openstack.namespaces;
        Ok(self)
    }
}
