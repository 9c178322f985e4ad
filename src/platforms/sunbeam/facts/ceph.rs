//! `ceph -s`, as JSON or as text, and `microceph status`.

use once_cell::sync::Lazy;
use regex::{Captures, Regex};
use serde_json::Value;

use super::fields::{bounded_name, entries, message_field, name_field};
use super::short_name;
use crate::core::facts::{Str, bounded};
use crate::core::text::pattern;

/// The health checks that mean an outage although Ceph only warns of them, the worst first. Each has its code, and the
/// phrase that shows it in the text form.
const OUTAGE_CHECKS: [(&str, &str); 4] = [
    ("PG_AVAILABILITY", "Reduced data availability"),
    ("OSD_DOWN", " osds down"),
    ("OSD_HOST_DOWN", " osds) down"),
    ("MON_DOWN", " mons down"),
];
/// The most health checks that are read from the text form, whose end a paste may not show.
const MAX_TEXT_CHECKS: usize = 30;

static OSDS: Lazy<Regex> = Lazy::new(|| pattern(r"osd: +([0-9]+) osds: ([0-9]+) up[^,]*, ([0-9]+) in"));
static HOST: Lazy<Regex> = Lazy::new(|| pattern(r"(?m)^\s*- (\S+) \(.*\n.*Services:.*\n\s*Disks: ([0-9]+)"));

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub health: Str,
    /// The failing health checks that are not muted.
    pub checks: Vec<HealthCheck>,
    pub osds: Option<OsdCounts>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HealthCheck {
    /// The text form gives no code, so there it is empty unless the check is an outage.
    pub code: Str,
    pub is_error: bool,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OsdCounts {
    pub total: u32,
    pub up: u32,
    /// The OSDs that are `in`, which are those that Ceph places data on.
    pub in_cluster: u32,
}

/// A node of MicroCeph.
#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    pub name: Str,
    pub disks: u32,
}

impl Status {
    pub fn parse(document: &Value) -> Option<Self> {
        let health = name_field(&document["health"]["status"]);
        if !health.starts_with("HEALTH_") {
            return None;
        }
        let checks = entries(&document["health"]["checks"])
            .filter(|(_, check)| check["muted"] != true)
            .map(|(code, check)| HealthCheck::parse(code, check))
            .collect();
        Some(Self { health, checks, osds: OsdCounts::parse(&document["osdmap"]) })
    }

    pub(super) fn from_text(text: &str) -> Option<Self> {
        let mut lines = text.lines().map(str::trim);
        let health = lines
            .by_ref()
            .filter_map(|line| line.strip_prefix("health:"))
            .map(str::trim)
            .find(|health| health.starts_with("HEALTH_"))?;
        let checks = lines
            .take_while(|line| !line.is_empty() && *line != "services:")
            .filter(|line| !line.starts_with("(muted"))
            .take(MAX_TEXT_CHECKS)
            .map(HealthCheck::from_line)
            .collect();
        Some(Self { health: bounded_name(health), checks, osds: OsdCounts::from_text(text) })
    }

    /// A short name for the worst fault. `None` while Ceph can be relied on.
    pub fn worst_fault(&self) -> Option<&str> {
        if self.osds.is_some_and(|osds| osds.total == 0) {
            return Some("no OSDs");
        }
        if let Some(error) = self.checks.iter().find(|check| check.is_error) {
            return Some(&error.code);
        }
        for (outage, _) in OUTAGE_CHECKS {
            if self.checks.iter().any(|check| check.code == outage) {
                return Some(outage);
            }
        }
        if self.health == "HEALTH_ERR" { Some(&self.health) } else { None }
    }
}

impl HealthCheck {
    fn parse(code: &str, check: &Value) -> Self {
        Self {
            code: bounded_name(code),
            is_error: check["severity"] == "HEALTH_ERR",
            message: message_field(&check["summary"]["message"]),
        }
    }

    fn from_line(line: &str) -> Self {
        let outage = OUTAGE_CHECKS.into_iter().find(|(_, phrase)| line.contains(phrase));
        let code = outage.map_or("", |(code, _)| code);
        Self { code: code.into(), is_error: false, message: bounded(line) }
    }
}

impl OsdCounts {
    fn parse(osdmap: &Value) -> Option<Self> {
        // Before Octopus the map is nested in another.
        let osdmap = osdmap.get("osdmap").unwrap_or(osdmap);
        let count = |key: &str| u32::try_from(osdmap[key].as_u64()?).ok();
        Some(Self { total: count("num_osds")?, up: count("num_up_osds")?, in_cluster: count("num_in_osds")? })
    }

    fn from_text(text: &str) -> Option<Self> {
        let (_, [total, up, in_cluster]) = OSDS.captures(text)?.extract();
        Some(Self { total: total.parse().ok()?, up: up.parse().ok()?, in_cluster: in_cluster.parse().ok()? })
    }
}

/// The nodes in the output of `microceph status`.
pub fn hosts(text: &str) -> Option<Vec<Host>> {
    let (_, summary) = text.split_once("MicroCeph deployment summary:")?;
    let to_host = |captures: Captures| {
        let (_, [name, disks]) = captures.extract();
        Some(Host { name: bounded_name(short_name(name)), disks: disks.parse().ok()? })
    };
    Some(HOST.captures_iter(summary).filter_map(to_host).collect())
}
