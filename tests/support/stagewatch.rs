//! Runs the binary under test, cut off from the developer's own clusters and clouds.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use regex::Regex;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::Value;
use tempfile::TempDir;

use super::bundle::Bundle;
use super::http::plain_client;
use super::kubeconfig::Kubeconfig;
use super::metrics::Metrics;
use super::poll::{eventually, until};
use super::process::{Finished, Process};
use super::report::Report;

const ANY_PORT: &str = "127.0.0.1:0";

/// A home folder with a configuration, from which the binary can be run any number of times.
pub struct Stagewatch {
    home: TempDir,
}

impl Stagewatch {
    pub fn new(kubeconfig: &Kubeconfig, config: Value) -> Self {
        let this = Self::without_credentials(config);
        fs::write(this.path("kubeconfig"), kubeconfig.text()).unwrap();
        this
    }

    /// `KUBECONFIG` names a file that does not exist.
    pub fn without_credentials(config: Value) -> Self {
        let this = Self { home: tempfile::tempdir().unwrap() };
        fs::write(this.path("config.yaml"), serde_saphyr::to_string(&config).unwrap()).unwrap();
        this
    }

    /// A file in the home folder, which is also the working directory.
    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn command(&self, subcommand: &str) -> Command {
        let mut command = self.bare_command();
        command.args([subcommand, "--config", "config.yaml"]);
        command
    }

    /// With no arguments yet.
    pub fn bare_command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stagewatch"));
        command.env_clear().env("HOME", self.home.path()).env("KUBECONFIG", self.path("kubeconfig"));
        command.current_dir(&self.home);
        command
    }

    /// For a server that has to be found at the same address after a restart.
    #[track_caller]
    pub fn serve_at(&self, address: &str) -> Server<'_> {
        self.start_at(self.command("serve"), address).once_ready()
    }

    #[track_caller]
    pub fn explain(&self, arguments: &[&str]) -> Finished {
        Process::spawn(self.command("explain").args(arguments)).wait()
    }

    #[track_caller]
    pub fn gather(&self) -> Bundle {
        Bundle::gather(self.command("gather"))
    }

    /// Returns once `/readyz` says so.
    #[track_caller]
    pub fn serve(&self) -> Server<'_> {
        self.serve_with(self.command("serve"))
    }

    /// For a test that changes the command's environment.
    #[track_caller]
    pub fn serve_with(&self, command: Command) -> Server<'_> {
        self.start_at(command, ANY_PORT).once_ready()
    }

    /// Returns once it listens.
    #[track_caller]
    pub fn start(&self) -> Server<'_> {
        self.start_at(self.command("serve"), ANY_PORT)
    }

    #[track_caller]
    fn start_at(&self, mut command: Command, address: &str) -> Server<'_> {
        let mut process = Process::spawn(command.args(["--web.listen-address", address]));
        // The character after the port shows that the port has been written whole.
        let announcement = Regex::new(r"https?://(127\.0\.0\.1:\d+)\D").unwrap();
        let address = eventually("serve to print its address", || {
            assert_eq!(process.exit_status(), None, "serve has exited");
            let log = process.stderr();
            announcement.captures(&log).map(|found| found[1].to_owned()).ok_or(log.clone())
        });
        Server { address, process, client: plain_client(), _home: self }
    }
}

/// A running `stagewatch serve`. Dropping it kills it.
pub struct Server<'a> {
    /// As `127.0.0.1:PORT`.
    pub address: String,
    pub process: Process,
    client: Client,
    _home: &'a Stagewatch,
}

impl Server<'_> {
    #[track_caller]
    fn once_ready(self) -> Self {
        until("serve to be ready", || self.status("/readyz"), |status| *status == 200);
        self
    }

    pub fn request(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("http://{}{path}", self.address))
    }

    pub fn status(&self, path: &str) -> u16 {
        self.request(path).send().unwrap().status().as_u16()
    }

    pub fn text(&self, path: &str) -> String {
        self.request(path).send().unwrap().error_for_status().unwrap().text().unwrap()
    }

    pub fn metrics(&self) -> Metrics {
        Metrics::parse(self.text("/metrics"))
    }

    pub fn report(&self) -> Report {
        Report::parse(&self.text("/api/v1/subjects"))
    }

    pub fn log(&self) -> String {
        self.process.stderr()
    }

    /// Returns the first scrape that is `wanted`.
    #[track_caller]
    pub fn wait_for(&self, what: &str, wanted: impl Fn(&Metrics) -> bool) -> Metrics {
        until(what, || self.metrics(), wanted)
    }

    /// Returns the first scrape whose `Metrics::verdict` on the subject is `verdict`.
    #[track_caller]
    pub fn wait_for_verdict(&self, subject: &str, verdict: &str) -> Metrics {
        eventually(&format!("{subject} to be {verdict:?}"), || {
            let metrics = self.metrics();
            match metrics.verdict(subject) {
                seen if seen == verdict => Ok(metrics),
                seen => Err(format!("{seen:?}, from {:#}", self.report().subject(subject))),
            }
        })
    }

    #[track_caller]
    pub fn wait_for_source(&self, source: &str, up: bool) -> Metrics {
        let what = format!("{source} to be {}", if up { "up" } else { "down" });
        self.wait_for(&what, |metrics| metrics.source_up(source) == Some(up))
    }

    /// Sends SIGTERM and waits for the exit.
    #[track_caller]
    pub fn stop(mut self) -> Finished {
        self.process.terminate();
        self.process.wait()
    }
}
