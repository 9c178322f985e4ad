//! A real Prometheus and promtool's lint.

use std::fs;
use std::path::Path;
use std::process::Command;

use reqwest::blocking::Client;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::http::plain_client;
use super::poll::eventually;
use super::ports::Ports;
use super::process::Process;

pub struct Prometheus {
    _process: Process,
    client: Client,
    ports: Ports,
    _dir: TempDir,
}

impl Prometheus {
    /// Scrapes `target` every second as the job `stagewatch`, and sends what `rules` raise to `alertmanager`.
    pub fn alerting(target: &str, rules: &Path, alertmanager: &str) -> Self {
        Self::alerting_with(target, rules, alertmanager, |_| {})
    }

    /// The same, with a change to its configuration.
    pub fn alerting_with(
        target: &str,
        rules: &Path,
        alertmanager: &str,
        change: impl FnOnce(&mut Value),
    ) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let mut config = json!({
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [rules],
            "alerting": {"alertmanagers": [{"static_configs": [{"targets": [alertmanager]}]}]},
            "scrape_configs": [{"job_name": "stagewatch", "static_configs": [{"targets": [target]}]}],
        });
        change(&mut config);
        Self::start(dir, &config)
    }

    /// Runs these `scrape_configs` every second, and evaluates `rules` with no Alertmanager.
    pub fn with_rules(jobs: Value, rules: &Path) -> Self {
        let config =
            json!({"global": {"scrape_interval": "1s"}, "rule_files": [rules], "scrape_configs": jobs});
        Self::start(tempfile::tempdir().unwrap(), &config)
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.ports.first)
    }

    /// Runs these `scrape_configs` every second, with no rules.
    pub fn with_jobs(jobs: Value) -> Self {
        Self::start(
            tempfile::tempdir().unwrap(),
            &json!({"global": {"scrape_interval": "1s"}, "scrape_configs": jobs}),
        )
    }

    fn start(dir: TempDir, config: &Value) -> Self {
        let ports = Ports::reserve();
        fs::write(dir.path().join("prometheus.json"), config.to_string()).unwrap();

        let mut process = Process::spawn(
            Command::new("prometheus")
                .current_dir(&dir)
                .args(["--config.file=prometheus.json", "--storage.tsdb.path=data"])
                .arg(format!("--web.listen-address=127.0.0.1:{}", ports.first)),
        );
        let client = plain_client();
        eventually("Prometheus to be ready", || {
            assert_eq!(process.exit_status(), None, "Prometheus has exited");
            let response = client.get(format!("http://127.0.0.1:{}/-/ready", ports.first)).send();
            response.and_then(|response| response.error_for_status()).map_err(|error| error.to_string())
        });
        Self { _process: process, client, ports, _dir: dir }
    }

    /// Each has `labels` and `annotations`.
    pub fn firing(&self) -> Vec<Value> {
        self.list("alerts", "alerts").into_iter().filter(|alert| alert["state"] == "firing").collect()
    }

    /// Each has `name`, `health` and, after a failed evaluation, `lastError`.
    pub fn rules(&self) -> Vec<Value> {
        self.list("rules", "groups")
            .iter()
            .flat_map(|group| group["rules"].as_array().unwrap().clone())
            .collect()
    }

    /// The `data` of an answer from the HTTP API, which has to come without an error or a warning.
    #[track_caller]
    pub fn ask(&self, endpoint: &str, parameters: &[(&str, &str)]) -> Value {
        let url = format!("http://127.0.0.1:{}/api/v1/{endpoint}", self.ports.first);
        let url = url::Url::parse_with_params(&url, parameters).unwrap();
        let mut body: Value = self.client.get(url).send().unwrap().json().unwrap();
        assert!(body["status"] == "success" && body["warnings"].is_null(), "{parameters:?}: {body}");
        body["data"].take()
    }

    fn list(&self, endpoint: &str, key: &str) -> Vec<Value> {
        let url = format!("http://127.0.0.1:{}/api/v1/{endpoint}", self.ports.first);
        let body: Value = self.client.get(url).send().unwrap().json().unwrap();
        body["data"][key].as_array().unwrap_or_else(|| panic!("no {key} in {body}")).clone()
    }
}

#[track_caller]
pub fn assert_promtool_accepts(scrape: &str) {
    let lint = Process::spawn_with_input(Command::new("promtool").args(["check", "metrics"]), scrape).wait();
    assert_eq!(lint.code, Some(0), "promtool check metrics:\n{}{}", lint.stdout, lint.stderr);
}
