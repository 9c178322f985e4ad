//! ARA behind a proxy, played by a mock: its password, its pages, and its bad days.

use std::fs;
use std::io;

use serde_json::{Value, json};

use super::objects::*;
use super::saved::message;
use super::site::Site;
use crate::support::mock::{Handler, Mock, Reply, Request};
use crate::support::report::Report;
use crate::support::stagewatch::Stagewatch;
use crate::support::tls::LOOPBACK;

/// `reader:hunter2`
const AUTHORIZATION: &str = "Basic cmVhZGVyOmh1bnRlcjI=";

/// Newer runs of a cluster whose name ends like ours fill the first page.
fn behind_a_proxy(request: &Request, reply: &mut Reply) -> io::Result<()> {
    if request.headers.get("authorization").is_none_or(|given| given != AUTHORIZATION) {
        return reply.json(401, &json!({}));
    }
    let playbook = |id, controller: &str| json!({"id": id, "status": "running", "controller": controller, "started": ago(0)});
    let all: Vec<Value> = match request.path.as_str() {
        "/api/v1/playbooks" => {
            (100..130).map(|id| playbook(id, &format!("my-{POD}"))).chain([playbook(7, POD)]).collect()
        }
        "/api/v1/tasks" if request.query["playbook"] == "7" => {
            vec![json!({"id": 1, "name": "desktop : Wait for it"})]
        }
        _ => return reply.json(404, &json!({})),
    };
    let number = |name: &str| request.query.get(name).map_or(0, |text| text.parse().unwrap());
    let page: Vec<_> = all.iter().skip(number("offset")).take(number("limit")).collect();
    reply.json(200, &json!({"count": all.len(), "next": "not an address", "results": page}))
}

/// What is printed in this form.
fn explain(site: &Site, handler: impl Handler, password: &str, form: &str) -> String {
    let ara = Mock::start(handler);
    let config = json!({"url": ara.url(), "public_url": "https://ara.example.org/", "timeout": "3s",
                        "username": "reader", "password_file": "password", "ca_file": "ca.pem"});
    let stagewatch = Stagewatch::new(&site.lab.kubeconfig, json!({"caas": {"ara": config}}));
    fs::write(stagewatch.path("password"), format!("{password}\n")).unwrap();
    fs::write(stagewatch.path("ca.pem"), &LOOPBACK.certificate).unwrap();
    let finished = stagewatch.explain(&["--output", form]);
    assert!(!format!("{finished:?}").contains("hunter"), "{finished:#?}");
    assert!(ara.requests().iter().all(|request| request.method == "GET"));
    finished.stdout
}

#[test]
fn ara_names_the_last_task_of_a_lost_pod_and_its_own_faults_only_add_to_missing_evidence() {
    let site = Site::start();
    site.apply(cluster("desk", 0, "Failed"));
    site.apply(job(JOB, 0, JobIs::TimedOut));

    let report = Report::parse(&explain(&site, behind_a_proxy, "hunter2", "json"));
    assert!(message(report.subject("desk")).contains("in the task 'Wait for it'"), "{report:#?}");
    let metrics = explain(&site, behind_a_proxy, "hunter2", "prometheus");
    assert!(metrics.contains(r#"link="https://ara.example.org/playbooks/7.html""#), "{metrics}");

    let expect_fault = |printed: String, words: &str| {
        let report = Report::parse(&printed);
        assert_eq!(report.verdict("desk"), "failed ansible job_timed_out");
        assert_eq!(report.source("ara")["up"], false);
        assert!(report.subject("desk")["missing_evidence"].to_string().contains(words), "{report:#?}");
    };
    expect_fault(explain(&site, behind_a_proxy, "hunter3", "json"), "refuses the request");
    let silent = |_: &Request, reply: &mut Reply| loop {
        reply.pause()?;
    };
    expect_fault(explain(&site, silent, "hunter2", "json"), "did not answer in time");
    let endless = |_: &Request, reply: &mut Reply| {
        reply.head(200, &[])?;
        loop {
            reply.send(&" ".repeat(1 << 16))?;
        }
    };
    expect_fault(explain(&site, endless, "hunter2", "json"), "too large");
    let moved = |_: &Request, reply: &mut Reply| reply.head(302, &[("Location", "/login")]);
    expect_fault(explain(&site, moved, "hunter2", "json"), "HTTP 302");
}

#[test]
fn credentials_in_aras_address_are_refused_without_being_shown() {
    let config = json!({"caas": {"ara": {"url": "http://reader:hunter2@127.0.0.1:1"}}});
    let finished = Stagewatch::without_credentials(config).explain(&["--from", "."]);
    assert!(finished.stderr.contains("caas.ara.url") && !finished.stderr.contains("hunter"), "{finished:#?}");
}
