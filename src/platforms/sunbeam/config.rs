//! The section `sunbeam`: how the tools of a Sunbeam node are run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::core::settings::{List, Span};
use crate::platforms::integration::section::Section;

/// Each tool, with its default interval in seconds.
const TOOLS: [(&str, u64); 7] = [
    ("juju", 60),
    ("clusterd", 30),
    ("k8s", 60),
    ("pods", 60),
    ("ceph", 60),
    ("microceph", 300),
    ("services", 30),
];

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sunbeam {
    /// `None` is to look for the folder of clusterd's socket.
    pub enabled: Option<bool>,
    pub socket: PathBuf,
    pub node: Option<String>,
    pub timeout: Span,
    pub intervals: BTreeMap<String, Span>,
    pub prefixes: BTreeMap<String, String>,
    pub skip: List<String>,
}

impl Default for Sunbeam {
    fn default() -> Self {
        Self {
            enabled: None,
            socket: "/var/snap/openstack/common/state/control.socket".into(),
            node: None,
            timeout: Span::seconds(30),
            intervals: BTreeMap::new(),
            prefixes: BTreeMap::new(),
            skip: List::default(),
        }
    }
}

impl Sunbeam {
    pub fn interval(&self, tool: &str) -> Duration {
        let default = TOOLS.iter().find(|(name, _)| *name == tool).map_or(60, |(_, seconds)| *seconds);
        self.intervals.get(tool).map_or(Duration::from_secs(default), |span| span.0)
    }

    /// No shell is involved, so a word cannot be quoted.
    pub fn prefix(&self, tool: &str) -> Vec<String> {
        self.prefixes
            .get(tool)
            .into_iter()
            .flat_map(|prefix| prefix.split_whitespace())
            .map(str::to_owned)
            .collect()
    }
}

impl Section for Sunbeam {
    fn check(&self) -> Result<()> {
        let tools = TOOLS.map(|(name, _)| name);
        let named = (self.intervals.keys().map(|tool| ("intervals", tool)))
            .chain(self.prefixes.keys().map(|tool| ("prefixes", tool)))
            .chain(self.skip.iter().map(|tool| ("skip", tool)));
        for (key, tool) in named {
            if !tools.contains(&tool.as_str()) {
                bail!("sunbeam.{key}: `{tool}` is not a tool; these are: {}", tools.join(", "));
            }
        }
        if self.prefixes.contains_key("clusterd") {
            bail!(
                "sunbeam.prefixes.clusterd: its socket is read with no command; join the group snap_daemon"
            );
        }
        if let Some((tool, _)) =
            self.prefixes.iter().find(|(_, prefix)| prefix.contains(['"', '\'', '|', ';']))
        {
            bail!("sunbeam.prefixes.{tool}: no shell reads it, so give plain words such as `sudo -n`");
        }
        if let Some((tool, _)) = self.intervals.iter().find(|(_, span)| span.0.is_zero()) {
            bail!("sunbeam.intervals.{tool}: must be more than zero");
        }
        if self.timeout.0.is_zero() {
            bail!("sunbeam.timeout: must be more than zero");
        }
        Ok(())
    }
}
