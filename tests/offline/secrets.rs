//! Secrets that are planted in the input come out nowhere.

use super::workspace::{LOG, Workspace, assert_has, assert_refused};

const SECRET: &str = "hunter2";

fn planted() -> Workspace {
    let workspace = Workspace::new();
    workspace.replace("fleet/team-a.yaml", "security groups:", r#"groups with {"password": "hunter2"}:"#);
    workspace.replace("fleet/events.yaml", "https://", "https://admin:hunter2@");
    workspace.replace(LOG, "tags=[]", "tags=[] X-Auth-Token: hunter2");
    workspace.replace(LOG, "tags=[]\"", "tags=[] application_credential_secret=hunter2\"");
    let machine = "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata: {name: odd}";
    for (name, text) in [
        ("secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {value: hunter2}"),
        ("clouds.yaml", "clouds:\n  openstack:\n    auth: {password: hunter2}"),
        ("wrong-type.yaml", &format!("{machine}\nspec: {{replicas: hunter2}}")),
        ("broken.yaml", "kind: Secret\ndata: {hunter2: a, hunter2: b}"),
        ("broken.json", r#"{"kind": "Secret", "data": hunter2}"#),
        ("login.stderr", "error: the server refused --token hunter2"),
    ] {
        workspace.write(&format!("fleet/{name}"), text);
    }
    workspace
}

#[track_caller]
fn assert_redacted(text: &str) {
    assert_has(text, "[redacted]");
    assert!(!text.contains(SECRET), "{text}");
}

#[test]
fn explain_shows_no_secret_in_any_form_of_output_or_warning() {
    let workspace = planted();
    for arguments in [["-o", "text"], ["-o", "json"], ["-o", "prometheus"], ["birch", "-otext"]] {
        let finished = workspace.explain(&arguments);
        assert_redacted(&finished.stdout);
        assert_redacted(&finished.stderr);
    }
}

#[test]
fn serve_shows_no_secret_in_its_replies_or_its_log() {
    let workspace = planted();
    let server = workspace.listen(&["serve", "--log.level", "debug", "--from", "fleet"]);
    assert_redacted(&server.get_when_ready("/metrics"));
    assert_redacted(&server.get_when_ready("/api/v1/subjects"));
    assert!(!server.get_when_ready("/").contains(SECRET));
    assert_redacted(&server.process.stderr());
}

#[test]
fn an_error_in_the_configuration_does_not_quote_a_secret() {
    let workspace = Workspace::new();
    for (name, text) in [
        ("a.toml", "password = \"hunter2"),
        ("a.yaml", "password: \"hunter2"),
        ("a.yaml", "password: hunter2"),
        ("a.yaml", "kubernetes: hunter2"),
        ("a.yaml", "metrics: {message: hunter2}"),
        ("a.yaml", "log: {level: hunter2}"),
        ("a.yaml", "web: {listen_address: 'http://me:hunter2@localhost:80'}"),
    ] {
        workspace.write(name, text);
        let finished = workspace.run(&["check-config", name]);
        assert_refused(&finished, name);
        assert!(!finished.stderr.contains(SECRET), "{}", finished.stderr);
    }
}

#[test]
fn a_message_cannot_steer_the_terminal() {
    let workspace = Workspace::new().with_variable("CLICOLOR_FORCE", "1");
    workspace.replace(
        "fleet/events.yaml",
        "reason: Failedcreaterouter",
        r#"reason: "Failed\e]0;title\a\e[2J""#,
    );
    let text = workspace.explain(&["birch"]).stdout;
    assert_has(&text, "i/o timeout");
    assert!(["\x1b]", "\x07", "\x1b[2J"].iter().all(|code| !text.contains(code)), "{text:?}");
}
