//! `ceph -s`, as JSON or as text, and `microceph status`.

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use super::{entries, name, pattern, sentence, short_name, word};
use crate::core::facts::{Str, bounded};

/// The checks that mean an outage although they are mere warnings, worst first, with their words in the text form.
const OUTAGES: [(&str, &str); 4] = [
    ("PG_AVAILABILITY", "Reduced data availability"),
    ("OSD_DOWN", " osds down"),
    ("OSD_HOST_DOWN", " osds) down"),
    ("MON_DOWN", " mons down"),
];

static OSDS: Lazy<Regex> = Lazy::new(|| pattern(r"osd: +([0-9]+) osds: ([0-9]+) up[^,]*, ([0-9]+) in"));
static HOST: Lazy<Regex> = Lazy::new(|| pattern(r"(?m)^\s*- (\S+) \(.*\n.*Services:.*\n\s*Disks: ([0-9]+)"));

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub health: Str,
    /// Those that are not muted.
    pub checks: Vec<Check>,
    pub osds: Option<Osds>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// The text form gives none, so it is known there only for an outage.
    pub code: Str,
    pub is_error: bool,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Osds {
    pub total: u32,
    pub up: u32,
    pub placed: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    pub name: Str,
    pub disks: u32,
}

impl Status {
    pub fn parse(document: &Value) -> Option<Self> {
        let health = Some(word(&document["health"]["status"])).filter(|it| it.starts_with("HEALTH_"))?;
        let check = |(code, check): (&String, &Value)| Check {
            code: name(code),
            is_error: check["severity"] == "HEALTH_ERR",
            message: sentence(&check["summary"]["message"]),
        };
        let checks = entries(&document["health"]["checks"]).filter(|(_, check)| check["muted"] != true);
        // Before Octopus the map is nested in another.
        let map = document["osdmap"].get("osdmap").unwrap_or(&document["osdmap"]);
        let count = |key: &str| u32::try_from(map[key].as_u64()?).ok();
        let osds = || {
            Some(Osds { total: count("num_osds")?, up: count("num_up_osds")?, placed: count("num_in_osds")? })
        };
        Some(Self { health, checks: checks.map(check).collect(), osds: osds() })
    }

    pub(super) fn of_text(text: &str) -> Option<Self> {
        let mut lines = text.lines().map(str::trim);
        let health = lines.find_map(|line| {
            Some(line.strip_prefix("health:")?.trim()).filter(|it| it.starts_with("HEALTH_"))
        })?;
        let check = |line: &str| {
            let outage = OUTAGES.iter().find(|(_, words)| line.contains(words));
            Check { code: name(outage.map_or("", |(code, _)| code)), is_error: false, message: bounded(line) }
        };
        let said = lines.take_while(|line| !line.is_empty() && *line != "services:");
        let osds = OSDS.captures(text).and_then(|found| {
            Some(Osds {
                total: found[1].parse().ok()?,
                up: found[2].parse().ok()?,
                placed: found[3].parse().ok()?,
            })
        });
        let checks = said.filter(|line| !line.starts_with("(muted")).take(30).map(check).collect();
        Some(Self { health: name(health), checks, osds })
    }

    /// The word for what is worst, if Ceph cannot be relied on.
    pub fn fault(&self) -> Option<&str> {
        let has = |code: &&str| self.checks.iter().any(|check| check.code == *code);
        let no_osds = self.osds.is_some_and(|osds| osds.total == 0).then_some("no OSDs");
        let error = self.checks.iter().find(|check| check.is_error).map(|check| check.code.as_str());
        let outage = OUTAGES.map(|(code, _)| code).into_iter().find(has);
        no_osds.or(error).or(outage).or((self.health == "HEALTH_ERR").then_some("HEALTH_ERR"))
    }
}

pub fn hosts(text: &str) -> Option<Vec<Host>> {
    let (_, summary) = text.split_once("MicroCeph deployment summary:")?;
    let host = |found: regex::Captures| {
        Some(Host { name: name(short_name(&found[1])), disks: found[2].parse().ok()? })
    };
    Some(HOST.captures_iter(summary).filter_map(host).collect())
}
