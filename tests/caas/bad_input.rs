//! Secrets, huge and broken lines, and objects that only look like ours.

use serde_json::{Value, json};

use super::objects::*;
use super::saved::Saved;

const SECRETS: [&str; 5] = ["extra-hunter", "applied-hunter", "output-hunter", "git/hunter", "result-hunter"];

fn with_secrets(cluster: Value) -> Value {
    cluster
        .with("spec/extraVars", json!({"motd": SECRETS[0]}))
        .with("status/appliedExtraVars", json!({"nested": [{"word": SECRETS[1]}]}))
        .with("status/outputs", json!({"login": SECRETS[2]}))
        .with("status/clusterTypeSpec/gitUrl", format!("https://bot:{}@git.example.org/desk.git", SECRETS[3]))
}

#[track_caller]
fn assert_no_secret(saved: &Saved) {
    for form in ["text", "json", "prometheus"] {
        let printed = saved.printed(form);
        assert!(printed.contains("desk") && !printed.contains("hunter"), "{printed}");
    }
}

#[test]
fn extra_vars_and_outputs_are_not_shown_even_where_an_error_quotes_them() {
    let quoted = format!("cannot use {}", SECRETS[..3].join(" or "));
    let res =
        json!({"msg": quoted, "stdout": SECRETS[4], "invocation": {"module_args": {"word": SECRETS[4]}}});
    let log = Log::began(29).task(&format!("Set {}", SECRETS[0])).result(
        "runner_on_failed",
        "localhost",
        None,
        res,
    );
    let objects = [
        with_secrets(cluster("desk", 30, "Failed")),
        job(JOB, 30, JobIs::Failed),
        pod(POD, 29, PodIs::Ended(2)),
    ];
    let saved = Saved::new(objects).run_log(POD, &log.loses("localhost").text);
    saved.expect("failed ansible ansible_task_failed", "cannot use [redacted] or [redacted]");
    assert_no_secret(&saved);
}

#[test]
fn credentials_in_a_git_url_are_not_shown() {
    let url = format!("https://bot:{}@git.example.org/desk.git", SECRETS[3]);
    let log =
        format!("+ git clone {url} /runner/project\nfatal: unable to access '{url}': Could not resolve host");
    let objects = [
        with_secrets(cluster("desk", 30, "Creating")),
        job(JOB, 30, JobIs::Failed),
        pod(POD, 29, PodIs::CloneFailed),
    ];
    let saved = Saved::new(objects).file(&format!("{POD}.clone.log"), &log);
    saved.expect("failed job_init clone_failed", "Could not resolve host");
    assert_no_secret(&saved);
}

#[test]
fn an_exception_that_quotes_an_object_is_cut_short() {
    let error = "1 validation error for Cluster [type=missing, input_value={'word': 'hunter'}]";
    let saved = Saved::new([handling(cluster("desk", 9, ""), "create", 9, error)]);
    saved.expect("stuck job_scheduled job_not_scheduled", "validation error");
    assert_no_secret(&saved);
}

#[test]
fn huge_and_broken_lines_are_skipped() {
    let mut log = Log::began(29).task("Dump").event("runner_on_ok", &"é".repeat(3 << 20), json!({}));
    log.text += "{\"event\": \"runner_on_\n{\"event\": 7}\n{}\n\0\u{1b}[31m not JSON\n";
    log.text += &format!("{}\n", "{\"event_data\":[".repeat(50_000));
    let log = log.task(TERRAFORM).fails(NO_CORES).loses("localhost");
    Saved::failed(2, &log.text).expect("failed ansible quota_exceeded", TERRAFORM);
}

#[test]
fn a_failure_too_large_to_read_does_not_pass_the_blame_to_a_rescued_one() {
    let log = Log::began(29).task("Try").fails(NO_CORES).task("Copy").fails(&"x".repeat(3 << 20));
    Saved::failed(2, &log.loses("localhost").text)
        .expect("failed ansible ansible_task_failed", "Task 'Copy' failed");
}

#[test]
fn clusters_and_leases_of_other_groups_are_not_confused_with_these() {
    let of_group = |version: &str| cluster("desk", 60, "Failed").with("apiVersion", version);
    let saved = Saved::new([
        cluster("desk", 2, "").with("spec/leaseName", "caas-desk"),
        lease("Active"),
        lease("Error").with("apiVersion", "coordination.k8s.io/v1"),
        of_group("azimuth.stackhpc.com/v1alpha1"),
        of_group("cluster.x-k8s.io/v1beta1"),
    ]);
    let report = saved.report();
    let states = |platform: &str| {
        let subjects = report.subjects().iter().filter(|subject| subject["platform"] == platform);
        subjects.map(|subject| subject["state"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(states("caas"), ["progressing"]);
    assert_eq!((states("capi").len(), report.subjects().len()), (1, 2));
}

#[test]
fn a_log_that_does_not_name_its_pod_is_pointed_out() {
    let saved =
        Saved::new([cluster("desk", 2, "")]).file("job.log", r#"{"runner_ident": "a", "event": "verbose"}"#);
    assert!(saved.printed("text").contains("name it POD.run.log"));
}
