//! A workload cluster's kubeconfig and its server are the tenant's, so neither is trusted.

use std::fs;
use std::net::Ipv4Addr;

use serde_json::{Value, json};

use super::workload::{STALLED, config, empty_cluster};
use crate::support::capi::{Cluster, Step};
use crate::support::kubeconfig::{Kubeconfig, MOCK_TOKEN};
use crate::support::lab::Lab;
use crate::support::mock::{Mock, Reply, Request};
use crate::support::poll::until;
use crate::support::stagewatch::{Server, Stagewatch};
use crate::support::tls::LOOPBACK;

const PRIVATE: &str = "text-from-a-private-service";

#[test]
fn a_kubeconfig_that_does_more_than_name_an_allowed_server_and_inline_credentials_is_refused() {
    let lab = Lab::with_cluster_api();
    let stagewatch = Stagewatch::new(&lab.kubeconfig, config());
    let bystander = Mock::start(empty_cluster);
    let outsider = Mock::start_on(Ipv4Addr::new(127, 0, 0, 2), empty_cluster);

    // The files are valid, so only a guard keeps them from working.
    let file = |name: &str, text: &str| {
        fs::write(stagewatch.path(name), text).unwrap();
        stagewatch.path(name)
    };
    let (certificate, key) = (file("tls.crt", &LOOPBACK.certificate), file("tls.key", &LOOPBACK.key));
    let marker = stagewatch.path("the-command-ran");
    let exec = json!({
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "/bin/sh",
        "args": ["-c", ": >\"$0\"", marker],
        "interactiveMode": "Never",
    });
    let provider =
        json!({"name": "oidc", "config": {"idp-issuer-url": bystander.url(), "id-token": MOCK_TOKEN}});

    let good = Kubeconfig::for_mock(&bystander.url());
    let with_user = |user: Value| Kubeconfig { user, ..good.clone() };
    let mut proxied = good.clone();
    proxied.cluster["proxy-url"] = json!(format!("http://{}", bystander.address));
    let authority_file = json!({"server": bystander.url(), "certificate-authority": certificate});
    let cases = [
        ("exec", with_user(json!({"exec": exec}))),
        ("auth-provider", with_user(json!({"auth-provider": provider}))),
        ("proxy-url", proxied),
        ("tokenFile", with_user(json!({"tokenFile": file("token", MOCK_TOKEN)}))),
        ("client-certificate", with_user(json!({"client-certificate": certificate, "client-key": key}))),
        ("certificate-authority", Kubeconfig { cluster: authority_file, ..good.clone() }),
        ("allowed_networks", Kubeconfig::for_mock(&outsider.url())),
    ];

    let server = expect_refusals(&lab, &stagewatch, &cases);
    assert_eq!((bystander.connections(), outsider.connections()), (0, 0));
    assert!(!marker.exists());
    assert_never_shown(&server, MOCK_TOKEN);
}

#[test]
fn a_server_that_redirects_floods_stalls_or_fails_is_dropped_and_never_quoted() {
    let lab = Lab::with_cluster_api();
    let mut config = config();
    config["kubernetes"]["workload"]["timeout"] = json!("5s");
    config["kubernetes"]["workload"]["interval"] = json!("1m");
    let stagewatch = Stagewatch::new(&lab.kubeconfig, config);

    let bystander = Mock::start(empty_cluster);
    let elsewhere = bystander.url();
    let redirecting = Mock::start(move |request: &Request, reply: &mut Reply| {
        reply.head(307, &[("Location", &format!("{elsewhere}{}", request.path))])
    });
    let flooding = Mock::start(|_: &Request, reply: &mut Reply| {
        // A valid list, with 256 MiB of blanks in it.
        reply.head(200, &[("Content-Type", "application/json")])?;
        reply.send(r#"{"apiVersion": "v1", "kind": "List", "metadata": {}, "items": ["#)?;
        let blanks = " ".repeat(1 << 20);
        (0..256).try_for_each(|_| reply.send(&blanks))?;
        reply.send("]}")
    });
    let stalling = Mock::start(|_: &Request, reply: &mut Reply| {
        reply.head(200, &[("Content-Type", "application/json")])?;
        loop {
            reply.send(" ")?;
            reply.pause()?;
        }
    });
    let failing = Mock::start(|_: &Request, reply: &mut Reply| {
        let status = json!({
            "apiVersion": "v1", "kind": "Status", "status": "Failure",
            "code": 500, "reason": PRIVATE, "message": PRIVATE,
        });
        reply.json(500, &status)
    });
    // A parser's error tends to quote what it did not expect.
    let garbling = Mock::start(|_: &Request, reply: &mut Reply| reply.json(200, &json!({"items": PRIVATE})));
    let cases = [
        ("redirect", &redirecting),
        ("too large", &flooding),
        ("in time", &stalling),
        ("500", &failing),
        ("not what a Kubernetes API server sends", &garbling),
    ];

    let cases = cases.map(|(reason, mock)| (reason, Kubeconfig::for_mock(&mock.url())));
    let server = expect_refusals(&lab, &stagewatch, &cases);
    assert_eq!(bystander.connections(), 0);
    assert_never_shown(&server, PRIVATE);
}

/// Gives each kubeconfig to an overdue cluster, and waits for its reason in `missing_evidence`.
#[track_caller]
fn expect_refusals<'a>(lab: &Lab, stagewatch: &'a Stagewatch, cases: &[(&str, Kubeconfig)]) -> Server<'a> {
    let add = |name: &str, kubeconfig: &Kubeconfig| {
        let cluster = Cluster::new("tenant", name).at(Step::RemainingAddons).apply(&lab.api);
        lab.api.apply(&cluster.kubeconfig_secret(kubeconfig));
    };
    for (number, (_, kubeconfig)) in cases.iter().enumerate() {
        add(&format!("case-{number}"), kubeconfig);
    }
    let honest = Mock::start(empty_cluster);
    add("honest", &Kubeconfig::for_mock(&honest.url()));

    let server = stagewatch.serve();
    let missing = |name: &str| server.report().subject(name)["missing_evidence"].to_string();
    for (number, (reason, _)) in cases.iter().enumerate() {
        let name = format!("case-{number}");
        until(&format!("{reason:?} to be named"), || missing(&name), |missing| missing.contains(reason));
        assert_eq!(server.metrics().verdict(&name), STALLED);
    }
    let is_read = |missing: &String| honest.connections() > 0 && !missing.contains("workload");
    until("the honest cluster to be read", || missing("honest"), is_read);
    server
}

#[track_caller]
fn assert_never_shown(server: &Server, text: &str) {
    for output in [server.text("/metrics"), server.text("/api/v1/subjects"), server.log()] {
        assert!(!output.contains(text), "{text} is in:\n{output}");
    }
}
