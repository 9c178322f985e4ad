//! The binary, serving the demo or saved files.

use std::fs;
use std::process::Command;

use jiff::{SignedDuration, Timestamp};
use regex::Regex;
use reqwest::blocking::Response;
use serde_json::json;
use tempfile::TempDir;

use crate::support::http::plain_client;
use crate::support::paths::fixture;
use crate::support::poll::{eventually, until};
use crate::support::process::Process;

/// It would break out of an attribute, a title or an element.
pub const MARKUP: &str = r#""'></title><img id=planted src=x><script>window.planted=1</script>"#;
pub const ODD_SUBJECT: &str = "/subjects/capi/odd/wordy";

pub struct Site {
    address: String,
    _process: Process,
    home: TempDir,
}

impl Site {
    pub fn demo() -> Self {
        Self::start(&["demo"], &[])
    }

    /// The objects of `tests/fixtures/fleet`, moved to two days ago so that none is long stuck.
    pub fn saved() -> Self {
        let day = (Timestamp::now() - SignedDuration::from_hours(48)).strftime("%Y-%m-%d").to_string();
        let files = ["controllers.yaml", "events.yaml", "team-a.yaml", "team-b.yaml", "team-c.json"]
            .map(|name| (name, fixture(&format!("fleet/{name}")).replace("2026-03-02", &day)));
        Self::start(&["serve", "--from", "."], &files)
    }

    /// Markup and very long words in a name, an error and a site's own cause.
    pub fn odd() -> Self {
        let text = format!("{MARKUP} {}", "unbroken".repeat(20));
        let (metadata, created) = (json!({"name": "wordy", "namespace": "odd"}), "2026-03-02T10:00:00Z");
        let reference = json!({"kind": "OpenStackCluster", "name": "wordy", "namespace": "odd"});
        let condition =
            json!({"type": "InfrastructureReady", "status": "False", "reason": "No", "message": text});
        let objects = json!([
            {"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster",
             "metadata": {"name": "wordy", "namespace": "odd", "creationTimestamp": created},
             "spec": {"infrastructureRef": reference}, "status": {"conditions": [condition]}},
            {"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta1", "kind": "OpenStackCluster", "metadata": metadata,
             "status": {"failureReason": "CreateError", "failureMessage": format!("Peculiar: {text}")}},
            {"uuid": "0b6f3d52-8c1e-4a77-9d20-5e4c7a91f3b8", "name": text, "stack_id": "kube-odd", "project_id": "p1",
             "status": "CREATE_FAILED", "status_reason": text, "created_at": created},
        ]);
        let steps = json!([{"say": text, "run": format!("echo {text}")}]);
        let cause = json!({"code": "peculiar", "meaning": text, "owner": "tenant", "patterns": ["Peculiar"], "next_steps": steps});
        let files = [
            ("objects.json", objects.to_string()),
            ("causes.yaml", json!({"causes": [cause]}).to_string()),
            ("config.yaml", "causes: {extra_files: [causes.yaml]}".to_owned()),
        ];
        Self::start(&["serve", "--config", "config.yaml", "--from", "objects.json"], &files)
    }

    pub fn start(arguments: &[&str], files: &[(&str, String)]) -> Self {
        let home = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(home.path().join(name), text).unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_stagewatch"));
        command.env_clear().env("HOME", home.path()).current_dir(&home);
        let mut process =
            Process::spawn(command.args(arguments).args(["--web.listen-address", "127.0.0.1:0"]));
        let announcement = Regex::new(r"(http://127\.0\.0\.1:\d+)\D").unwrap();
        let address = eventually("the address to be printed", || {
            assert_eq!(process.exit_status(), None, "stagewatch has exited");
            let log = process.stderr();
            announcement.captures(&log).map(|found| found[1].to_owned()).ok_or(log.clone())
        });
        let site = Self { address, _process: process, home };
        until("it to be ready", || site.get("/readyz").status(), |status| status.is_success());
        site
    }

    /// Replaces one of the files that it serves.
    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.home.path().join(name), text).unwrap();
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.address)
    }

    pub fn get(&self, path: &str) -> Response {
        plain_client().get(self.url(path)).send().unwrap()
    }
}
