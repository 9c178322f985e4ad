//! Runs `gather`, and reads its bundle elsewhere: in an empty folder, with no configuration or credentials.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;

use flate2::read::GzDecoder;
use serde_json::Value;

use super::metrics::Metrics;
use super::process::Process;
use super::report::Report;

pub struct Bundle {
    /// What `explain --from` makes of it.
    pub report: Report,
    pub metrics: Metrics,
    /// All its files, one after another.
    pub text: String,
}

impl Bundle {
    /// Asserts that the bundle gives the subjects that `gather` itself saw.
    #[track_caller]
    pub fn gather(mut command: Command) -> Self {
        let elsewhere = tempfile::tempdir().unwrap();
        let path = elsewhere.path().join("bundle.tar.gz");
        let gathered = Process::spawn(command.arg("--out").arg(&path)).wait();
        assert!(gathered.code == Some(0) && !gathered.stderr.contains("another verdict"), "{gathered:#?}");
        // A way to look at a test's bundle, and to make the fixture of a new format.
        if let Some(folder) = std::env::var_os("KEEP_BUNDLES") {
            let test = std::thread::current().name().unwrap().replace("::", "-");
            let mut names = (1..).map(|number| Path::new(&folder).join(format!("{test}-{number}.tar.gz")));
            fs::copy(&path, names.find(|name| !name.exists()).unwrap()).unwrap();
        }
        let (mut text, mut live) = (String::new(), Value::Null);
        for entry in tar::Archive::new(GzDecoder::new(File::open(&path).unwrap())).entries().unwrap() {
            let (mut entry, start) = (entry.unwrap(), text.len());
            entry.read_to_string(&mut text).unwrap();
            if entry.path().unwrap().ends_with("verdicts.json") {
                live = serde_json::from_str(&text[start..]).unwrap();
            }
        }
        let explain = |form: &str| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_stagewatch"));
            command.env_clear().env("HOME", elsewhere.path()).current_dir(&elsewhere);
            let finished =
                Process::spawn(command.args(["explain", "-o", form, "--from", "bundle.tar.gz"])).wait();
            assert!(!finished.stdout.is_empty(), "{finished:#?}");
            finished.stdout
        };
        let report = Report::parse(&explain("json"));
        let (replayed, live) = (comparable(&report.0), comparable(&live));
        assert!(replayed == live, "the bundle gives\n{replayed:#}\nand not\n{live:#}");
        Self { report, metrics: Metrics::parse(explain("prometheus")), text }
    }

    #[track_caller]
    pub fn without(self, secret: &str) -> Self {
        let lines: Vec<_> = self.text.lines().filter(|line| line.contains(secret)).collect();
        assert_eq!(lines, [""; 0], "the bundle holds a secret");
        self
    }
}

/// Without the times, as a clock that no object dates begins at the moment of judgement.
pub fn comparable(report: &Value) -> Value {
    let of_subject = |subject: &Value| {
        let cause =
            ["code", "object", "detail", "message", "scope", "chain"].map(|key| &subject["cause"][key]);
        let stages =
            subject["stages"].as_array().unwrap().iter().map(|it| [&it["complete"], &it["budget_seconds"]]);
        let own =
            ["state", "stage", "alerting", "ignored", "project_id", "symptoms", "missing_evidence", "quotas"];
        let name = format!("{} {}/{}", subject["platform"], subject["namespace"], subject["name"]);
        (name, serde_json::json!([own.map(|key| &subject[key]), cause, stages.collect::<Vec<_>>()]))
    };
    report["subjects"].as_array().unwrap().iter().map(of_subject).collect()
}
