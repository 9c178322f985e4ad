//! `--web.config.file`, and clients that hold connections open.

use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use reqwest::blocking::{Client, ClientBuilder};
use reqwest::{Certificate, Identity as ClientIdentity};
use serde_json::{Value, json};

use crate::support::poll::until;
use crate::support::process::Process;
use crate::support::stagewatch::{Server, Stagewatch};
use crate::support::tls::{Identity, LOOPBACK};

fn protected(web: &Value) -> Stagewatch {
    let stagewatch = Stagewatch::without_credentials(json!({"web": {"config_file": "web.yaml"}}));
    fs::write(stagewatch.path("web.yaml"), web.to_string()).unwrap();
    stagewatch
}

fn hash(password: &str) -> String {
    bcrypt::hash(password, 4).unwrap()
}

fn trusting(identity: &Identity) -> ClientBuilder {
    Client::builder()
        .no_proxy()
        .tls_certs_only([Certificate::from_pem(identity.certificate.as_bytes()).unwrap()])
}

/// `None` if no connection came about.
fn status(client: ClientBuilder, server: &Server, scheme: &str) -> Option<u16> {
    let reply = client.build().unwrap().get(format!("{scheme}://{}/healthz", server.address)).send();
    reply.ok().map(|reply| reply.status().as_u16())
}

#[test]
fn a_password_guards_all_but_the_probes_and_can_be_changed_while_it_runs() {
    let stagewatch = protected(&json!({"basic_auth_users": {"prometheus": hash("first")}}));
    let server = stagewatch.serve();
    let with =
        |user, password| server.request("/metrics").basic_auth(user, Some(password)).send().unwrap().status();
    assert_eq!(
        ["/metrics", "/", "/api/v1/subjects", "/healthz", "/readyz"].map(|path| server.status(path)),
        [401, 401, 401, 200, 200]
    );
    assert_eq!(
        [with("prometheus", "first"), with("prometheus", "wrong"), with("other", "first")],
        [200, 401, 401]
    );

    fs::write(
        stagewatch.path("web.yaml"),
        json!({"basic_auth_users": {"prometheus": hash("second")}}).to_string(),
    )
    .unwrap();
    until("the new password", || with("prometheus", "second"), |status| *status == 200);
    assert_eq!(with("prometheus", "first"), 401);

    fs::write(stagewatch.path("web.yaml"), "").unwrap();
    until(
        "a warning",
        || (server.status("/metrics"), server.log()),
        |(status, log)| {
            assert_eq!(*status, 401, "an emptied file opened the port");
            log.contains("the last good settings stand")
        },
    );
}

#[test]
fn tls_serves_a_rotated_certificate_and_no_plain_http() {
    let stagewatch =
        protected(&json!({"tls_server_config": {"cert_file": "tls.crt", "key_file": "tls.key"}}));
    let install = |identity: &Identity| {
        fs::write(stagewatch.path("tls.crt"), &identity.certificate).unwrap();
        fs::write(stagewatch.path("tls.key"), &identity.key).unwrap();
    };
    install(&LOOPBACK);
    let server = stagewatch.start();
    assert_eq!(status(trusting(&LOOPBACK), &server, "https"), Some(200));
    assert_eq!(status(trusting(&LOOPBACK), &server, "http"), None);

    let renewed = Identity::generate();
    install(&renewed);
    until(
        "the new certificate",
        || status(trusting(&renewed), &server, "https"),
        |status| *status == Some(200),
    );
}

#[test]
fn only_a_client_certificate_of_the_named_authority_gets_in() {
    let (known, stranger) = (Identity::generate(), Identity::generate());
    let tls = json!({"cert": LOOPBACK.certificate, "key": LOOPBACK.key, "client_ca": known.certificate,
                     "client_auth_type": "RequireAndVerifyClientCert"});
    let stagewatch = protected(&json!({"tls_server_config": tls}));
    let server = stagewatch.start();
    let showing = |it: &Identity| {
        trusting(&LOOPBACK)
            .identity(ClientIdentity::from_pem((it.key.clone() + &it.certificate).as_bytes()).unwrap())
    };
    let statuses = [showing(&known), showing(&stranger), trusting(&LOOPBACK)]
        .map(|client| status(client, &server, "https"));
    assert_eq!(statuses, [Some(200), None, None]);
}

#[test]
fn what_is_not_implemented_or_would_not_protect_is_refused_without_quoting_secrets() {
    let tls = |key: &str, value: Value| json!({"tls_server_config": {"cert": LOOPBACK.certificate, "key": LOOPBACK.key, key: value}});
    for (web, expected) in [
        (json!({"rate_limit": {"burst": 5}}), "`rate_limit` is not implemented"),
        (
            tls("client_allowed_sans", json!(["a"])),
            "`tls_server_config.client_allowed_sans` is not implemented",
        ),
        (tls("client_auth_type", json!("RequireAnyClientCert")), "client_auth_type: only"),
        (tls("client_ca", json!(LOOPBACK.certificate)), "a client CA does nothing"),
        (tls("min_version", json!("TLS10")), "min_version: only"),
        (tls("key", json!(Identity::generate().key)), "the key is not the certificate's"),
        (json!({"basic_auth_users": {"me": "hunter2"}}), "basic_auth_users.me: not a bcrypt hash"),
        (json!({"basic_auth_users": "me:hunter2"}), "`basic_auth_users` has the wrong type"),
    ] {
        let stagewatch = protected(&web);
        let output =
            Process::spawn(stagewatch.command("serve").args(["--web.listen-address", "127.0.0.1:0"])).wait();
        let said = &output.stderr;
        assert_eq!(output.code, Some(2), "{said}");
        assert!(said.contains(expected) && said.contains("web.yaml"), "{said}");
        assert!(!said.contains("hunter2") && !said.contains("PRIVATE"), "{said}");
    }
}

/// The server waits 30 seconds for a request, so a scrape that had to queue behind these would not be in time.
#[test]
fn two_hundred_idle_or_slow_clients_do_not_hold_up_a_scrape() {
    let stagewatch = Stagewatch::without_credentials(json!({}));
    let server = stagewatch.serve();
    let openings =
        ["", "GET /metrics HTTP/1.1\r\nHost: a\r\nX-Slow: ", "GET /runbooks/ HTTP/1.1\r\nHost: a\r\n\r\n"];
    let connect = |opening: &&str| {
        let mut stream = TcpStream::connect(server.address.to_string()).unwrap();
        stream.write_all(opening.as_bytes()).unwrap();
        stream
    };
    let _clients: Vec<_> = openings.iter().cycle().take(200).map(connect).collect();
    let scrape = server.request("/metrics").timeout(Duration::from_secs(25)).send().unwrap();
    assert!(scrape.text().unwrap().contains("stagewatch_build_info"));
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_stagewatch"))
            .env_clear()
            .args(["completions", shell])
            .output()
            .unwrap();
        let script = String::from_utf8(output.stdout).unwrap();
        assert!(script.contains("check-config") && script.contains("web.config.file"), "{shell}");
    }
}
