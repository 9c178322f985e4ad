//! What the alert of each cause must say. `rows/` has a file for each file of the catalogue.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use crate::support::paths::in_repository;

type Map = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    /// The platform of the file's subjects.
    platform: String,
    /// By platform. These three are pooled from all files.
    ignore: Map,
    evidence: Map,
    steps: Map,
    rows: Vec<Row>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub code: String,
    /// Its name, severity and owner.
    pub alert: (String, String, String),
    /// The catalogue sets its severity, so a degraded subject does not raise it.
    #[serde(default)]
    fixed_severity: bool,
    pub means: String,
    /// Each is the name of a pooled step, or `SENTENCE`, or `SENTENCE $ COMMAND`.
    steps: Vec<String>,
    /// Labels of the evidence, besides the pooled ones.
    #[serde(default)]
    pub evidence: Map,
    /// The file's, unless it is given.
    #[serde(default)]
    pub platform: String,
    #[serde(skip)]
    pub ignore: String,
}

impl Row {
    /// Whether the alert for a degraded subject is `SubjectDegraded`.
    pub fn escalates(&self) -> bool {
        self.alert.1 == "warning" && self.alert.2 == "operator" && !self.fixed_severity
    }

    pub fn next_steps(&self) -> String {
        let numbered = |(index, step): (usize, &String)| {
            format!("{}. {}\n", index + 1, step.replacen(" $ ", "\n   ", 1))
        };
        self.steps.iter().enumerate().map(numbered).collect()
    }
}

pub fn all() -> Vec<Row> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let path = entry.unwrap().path();
        let parsed = serde_saphyr::from_str(&fs::read_to_string(&path).unwrap());
        parsed.unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    };
    let files: Vec<File> = fs::read_dir(in_repository("tests/alerts/rows")).unwrap().map(read).collect();
    let pool = |part: fn(&File) -> &Map| -> Map {
        let mut pool = Map::new();
        for (name, value) in files.iter().flat_map(part) {
            assert!(
                pool.insert(name.clone(), value.clone()).is_none_or(|old| old == *value),
                "{name} has two values"
            );
        }
        pool
    };
    let (ignore, evidence, steps) = (pool(|it| &it.ignore), pool(|it| &it.evidence), pool(|it| &it.steps));
    let complete = |file: &File, row: &Row| {
        let platform = if row.platform.is_empty() { &file.platform } else { &row.platform };
        Row {
            platform: platform.clone(),
            ignore: ignore.get(platform).cloned().unwrap_or_default(),
            evidence: evidence.clone().into_iter().chain(row.evidence.clone()).collect(),
            steps: row.steps.iter().map(|step| steps.get(step).unwrap_or(step).clone()).collect(),
            ..row.clone()
        }
    };
    files.iter().flat_map(|file| file.rows.iter().map(|row| complete(file, row))).collect()
}
