//! A folder with a copy of `tests/fixtures/fleet`, for a test to change and run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use regex::Regex;
use tempfile::TempDir;

use crate::support::http::plain_client;
use crate::support::metrics::Metrics;
use crate::support::paths::fixture;
use crate::support::poll::eventually;
use crate::support::process::{Finished, Process};
use crate::support::report::Report;

/// When the fleet was saved.
pub const NOW: &str = "2026-03-02T10:45:00Z";
pub const LOG: &str = "fleet/logs/capo-controller-manager.log";
pub const FILES: &[&str] = &[
    "fleet/controllers.yaml",
    "fleet/events.yaml",
    LOG,
    "fleet/team-a.yaml",
    "fleet/team-b.yaml",
    "fleet/team-c.json",
];

pub struct Workspace {
    home: TempDir,
    variables: Vec<(String, String)>,
    config: Option<String>,
}

impl Workspace {
    pub fn new() -> Self {
        let this = Self { home: tempfile::tempdir().unwrap(), variables: Vec::new(), config: None };
        FILES.iter().for_each(|name| this.write(name, fixture(name)));
        this
    }

    pub fn with_config(mut self, name: &str, text: &str) -> Self {
        self.write(name, text);
        self.config = Some(name.to_owned());
        self
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Changes the first `old` in a file.
    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert_has(&text, old);
        self.write(name, text.replacen(old, new, 1));
    }

    /// With no variables but the test's own, so that it finds no real credentials.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stagewatch"));
        command.env_clear().env("HOME", self.home.path()).envs(self.variables.clone());
        command.current_dir(&self.home).args(arguments);
        command.args(self.config.iter().flat_map(|name| ["--config", name]));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        Process::spawn(&mut self.command(arguments)).wait()
    }

    pub fn explain_from(&self, path: &str, arguments: &[&str]) -> Finished {
        self.run(&[&["explain"], arguments, &["--now", NOW, "--from", path]].concat())
    }

    pub fn explain(&self, arguments: &[&str]) -> Finished {
        self.explain_from("fleet", arguments)
    }

    #[track_caller]
    pub fn output(&self, form: &str) -> String {
        let finished = self.explain(&["--output", form]);
        assert!(matches!(finished.code, Some(0 | 1)), "{finished:#?}");
        finished.stdout
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        Report::parse(&self.output("json"))
    }

    #[track_caller]
    pub fn metrics(&self) -> Metrics {
        Metrics::parse(self.output("prometheus"))
    }

    /// Asserts that `path` gives the result of the untouched fleet, and returns the warnings.
    #[track_caller]
    pub fn assert_same_as_clean(&self, path: &str) -> String {
        let finished = self.explain_from(path, &["--output", "json"]);
        assert_eq!(finished.stdout, Self::new().output("json"), "{}", finished.stderr);
        finished.stderr
    }

    /// Starts `serve` or `demo` on a free port, and returns once it has printed its address.
    pub fn listen(&self, arguments: &[&str]) -> Listener {
        let process = Process::spawn(self.command(arguments).args(["--web.listen-address", "127.0.0.1:0"]));
        let announcement = Regex::new(r"(http://127\.0\.0\.1:\d+)\D").unwrap();
        let url = eventually("the address to be printed", || {
            let log = process.stderr();
            announcement.captures(&log).map(|found| found[1].to_owned()).ok_or(log.clone())
        });
        Listener { url, process }
    }
}

pub struct Listener {
    pub url: String,
    pub process: Process,
}

impl Listener {
    /// One attempt. The error is the status.
    pub fn get(&self, path: &str) -> Result<String, String> {
        let reply = plain_client().get(format!("{}{path}", self.url)).send().unwrap();
        if reply.status().is_success() { Ok(reply.text().unwrap()) } else { Err(reply.status().to_string()) }
    }

    pub fn get_when_ready(&self, path: &str) -> String {
        eventually(path, || self.get(path))
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// Exit status 2, no result, and an error that says `part`.
#[track_caller]
pub fn assert_refused(finished: &Finished, part: &str) {
    assert_eq!((finished.code, finished.stdout.as_str()), (Some(2), ""), "{finished:#?}");
    assert_has(&finished.stderr, part);
}
