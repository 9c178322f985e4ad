//! A real ansible-runner, recorded by a real ARA server.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::objects::*;
use super::saved::message;
use super::site::Site;
use crate::support::http::plain_client;
use crate::support::paths::in_repository;
use crate::support::poll::until;
use crate::support::ports::Ports;
use crate::support::process::{Process, run};
use crate::support::report::Report;
use crate::support::stagewatch::Stagewatch;

/// A program of the virtual environment that `scripts/install-tools` makes.
fn tool(name: &str, home: &Path) -> Command {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    let bin =
        cache.unwrap_or_else(|| env::home_dir().unwrap().join(".cache")).join("stagewatch/tools/ansible/bin");
    let mut command = Command::new(bin.join(name));
    command.env_clear().env("HOME", home).env("LANG", "C.UTF-8").current_dir(home);
    command.env("PATH", format!("{}:/usr/bin:/bin", bin.display()));
    command
}

/// Returns the log, as a job's container would write it.
fn run_playbook(home: &Path, ara: &str) -> String {
    let plugins = run(tool("python", home).args(["-m", "ara.setup.callback_plugins"]));
    let mut runner = tool("ansible-runner", home);
    runner
        .args(["run", ".", "-j", "-p", "site.yml", "--project-dir"])
        .arg(in_repository("tests/fixtures/appliance"));
    runner
        .env("ANSIBLE_CALLBACK_PLUGINS", plugins.trim())
        .env("ARA_API_CLIENT", "http")
        .env("ARA_API_SERVER", ara);
    // In a pod, ARA takes this from the host name.
    runner.env("ARA_RECORD_CONTROLLER_NAME", POD);
    let finished = Process::spawn(&mut runner).wait();
    assert_eq!(finished.code, Some(2), "{finished:#?}");
    finished.stdout
}

#[test]
fn a_real_run_gives_the_same_task_and_message_from_its_log_and_from_ara() {
    let (home, ports) = (tempfile::tempdir().unwrap(), Ports::reserve());
    let (home, address) = (home.path(), format!("127.0.0.1:{}", ports.first));
    let url = format!("http://{address}");
    run(tool("ara-manage", home).arg("migrate"));
    let _ara = Process::spawn(tool("ara-manage", home).args(["runserver", "--noreload", &address]));
    let status_of = |url: &str| plain_client().get(url).send().map(|reply| reply.status().as_u16()).ok();
    until("ARA to answer", || status_of(&format!("{url}/api/v1/playbooks")), |status| *status == Some(200));

    let site = Site::start();
    site.apply(cluster("desk", 0, "Failed"));
    site.apply(job(JOB, 0, JobIs::Failed));
    fs::create_dir(home.join("inventory")).unwrap();
    fs::write(
        home.join("inventory/hosts"),
        "login-0 ansible_connection=local\ncompute-0 ansible_connection=local",
    )
    .unwrap();
    site.start_pod(POD, PodIs::Ended(2), &run_playbook(home, &url));
    let diagnose = |config| {
        let stagewatch = Stagewatch::new(&site.lab.kubeconfig, config);
        assert_eq!(
            stagewatch.gather().without("hunter").report.verdict("desk"),
            "failed ansible quota_exceeded"
        );
        let finished = stagewatch.explain(&["--output", "json"]);
        assert!(!finished.stdout.contains("hunter"), "{finished:#?}");
        let report = Report::parse(&finished.stdout);
        assert_eq!(report.verdict("desk"), "failed ansible quota_exceeded", "{finished:#?}");
        report.subject("desk").clone()
    };

    let from_log = diagnose(json!({}));
    let expected =
        format!("Task 'Make the servers' failed on compute-0: non-zero return code: Error: {NO_CORES}");
    assert_eq!(message(&from_log), expected);

    site.delete_pod(POD);
    let from_ara = diagnose(json!({"caas": {"ara": {"url": url}}}));
    assert_eq!(message(&from_ara), expected);
    let link = format!("{url}/playbooks/1.html");
    assert!(from_ara["cause"]["next_steps"].to_string().contains(&link), "{from_ara:#}");
    assert_eq!(status_of(&link), Some(200));
}
