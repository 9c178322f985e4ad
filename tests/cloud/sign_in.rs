//! Credentials are found as the `openstack` command finds them, and each way of being wrong has its own message.

use std::fs;

use serde_json::{Value, json};

use crate::support::metrics::Metrics;
use crate::support::openstack::project::Project;
use crate::support::openstack::session::text;
use crate::support::openstack::{
    Cloud, NAME, SERVICES, all_but, assert_only_read, clouds_yaml, merge, source, watching, write_clouds,
};
use crate::support::process::Process;
use crate::support::stagewatch::Stagewatch;

const WRONG: &str = "not-the-s3cret";

fn changed(entry: &Value, changes: Value) -> Value {
    let mut entry = entry.clone();
    merge(&mut entry, changes);
    entry
}

/// What `explain` exports with no `openstack` section, and these variables.
#[track_caller]
fn explained(stagewatch: &Stagewatch, variables: &[(&str, &str)]) -> Metrics {
    let mut command = stagewatch.command("explain");
    let finished =
        Process::spawn(command.args(["--output", "prometheus"]).envs(variables.iter().copied())).wait();
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
    Metrics::parse(finished.stdout)
}

fn unconfigured() -> Stagewatch {
    Stagewatch::without_credentials(json!({"kubernetes": {"enabled": false}}))
}

#[track_caller]
fn assert_signed_in(metrics: &Metrics, cloud: &str, project: &Project) {
    let labels = [("cloud", cloud), ("project_id", &project.id), ("resource", "cores")];
    assert_eq!(metrics.value("quota_limit", &labels), Some(20.0), "{metrics:?}");
}

#[test]
fn the_password_can_be_in_secure_yaml() {
    let cloud = Cloud::shared();
    let project = Project::create(&cloud, "secure");
    let mut public = project.entry.clone();
    let password = public["auth"].as_object_mut().unwrap().remove("password");
    let (public, secure) = (json!({NAME: public}), json!({NAME: {"auth": {"password": password}}}));

    let usual_place = unconfigured();
    write_clouds(&usual_place, "clouds.yaml", public.clone());
    write_clouds(&usual_place, "secure.yaml", secure.clone());
    assert_signed_in(&explained(&usual_place, &[("OS_CLOUD", NAME)]), NAME, &project);

    let elsewhere = unconfigured();
    fs::write(elsewhere.path("a.yaml"), clouds_yaml(public)).unwrap();
    fs::write(elsewhere.path("b.yaml"), clouds_yaml(secure)).unwrap();
    let variables =
        [("OS_CLOUD", NAME), ("OS_CLIENT_CONFIG_FILE", "a.yaml"), ("OS_CLIENT_SECURE_FILE", "b.yaml")];
    assert_signed_in(&explained(&elsewhere, &variables), NAME, &project);
}

#[test]
fn the_variables_of_an_openrc_file_are_enough() {
    let cloud = Cloud::shared();
    let project = Project::create(&cloud, "openrc");
    for entry in [project.entry.clone(), project.application_credential()] {
        let auth = entry["auth"].as_object().unwrap().iter();
        let auth: Vec<_> =
            auth.map(|(key, value)| (format!("OS_{}", key.to_uppercase()), text(value))).collect();
        let mut variables: Vec<_> =
            auth.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        variables.extend([("OS_REGION_NAME", "RegionOne"), ("OS_INTERFACE", "internal")]);
        assert_signed_in(&explained(&unconfigured(), &variables), "envvars", &project);
    }
}

#[test]
fn the_other_spellings_of_an_entry_sign_in_too() {
    let cloud = Cloud::shared();
    let project = Project::create(&cloud, "spellings");
    let (auth, user) = (&project.entry["auth"], &project.member.user_id);
    let (url, password) = (text(&auth["auth_url"]), &auth["password"]);
    let secret = project.application_credential()["auth"]["application_credential_secret"].take();
    let clouds = json!({
        "one-domain": {"endpoint_type": "publicURL", "auth": {
            "auth_url": url.trim_end_matches("v3"),
            "username": project.name,
            "password": password,
            "project_name": project.name,
            "domain_name": "Default",
        }},
        "ids": {"auth_type": "password", "auth": {
            "auth_url": format!("{url}/"), "user_id": user, "password": password, "project_id": project.id,
        }},
        "both-id-and-name": changed(&project.entry, json!({"auth": {"project_id": project.id}})),
        "credential-by-name": {"auth_type": "v3applicationcredential", "auth": {
            "auth_url": url,
            "username": project.name,
            "user_domain_name": "Default",
            "application_credential_name": "test",
            "application_credential_secret": secret,
        }},
    });
    let names: Vec<_> = clouds.as_object().unwrap().keys().cloned().collect();
    let stagewatch =
        watching(&project.entry, None, json!({"openstack": {"clouds": names, "interval": "1h"}}));
    write_clouds(&stagewatch, "clouds.yaml", clouds);

    let metrics = explained(&stagewatch, &[]);
    names.iter().for_each(|name| assert_signed_in(&metrics, name, &project));
}

/// `explain` cannot do its job, and `serve` stays up. Neither shows the secret.
#[track_caller]
fn assert_refused(stagewatch: &Stagewatch, cloud: &str, hint: &str) {
    let explained = stagewatch.explain(&[]);
    assert_eq!(explained.code, Some(2), "{explained:#?}");
    assert!(explained.stderr.contains(hint), "no {hint:?} in {explained:#?}");

    let server = stagewatch.serve();
    let (metrics, report, keystone) =
        (server.metrics(), server.report(), format!("openstack/{cloud}/keystone"));
    assert_eq!(metrics.source_up(&keystone), Some(false));
    assert_eq!(metrics.select("quota_limit", &[]).len(), 0);
    assert!(report.source(&keystone)["error"].to_string().contains(hint), "no {hint:?} in {report:#?}");
    assert!(!format!("{explained:?} {report:?} {metrics:?} {}", server.log()).contains(WRONG));
}

#[test]
fn a_wrong_password_is_reported_without_it_and_a_corrected_one_is_picked_up() {
    let cloud = Cloud::shared();
    let project = Project::create(&cloud, "password");
    let stagewatch =
        watching(&changed(&project.entry, json!({"auth": {"password": WRONG}})), None, json!({}));
    assert_refused(&stagewatch, NAME, "refuses the user name and password");

    let server = stagewatch.serve();
    write_clouds(&stagewatch, "clouds.yaml", json!({NAME: project.entry}));
    assert_signed_in(&server.wait_for_source(&source("nova"), true), NAME, &project);
}

#[test]
fn a_wrong_secret_and_an_unknown_application_credential_are_told_apart() {
    let cloud = Cloud::shared();
    let entry = cloud.entry("demo-appcred");
    let wrong = changed(&entry, json!({"auth": {"application_credential_secret": WRONG}}));
    assert_refused(&watching(&wrong, None, json!({})), NAME, "its secret is wrong");

    let unknown = changed(&wrong, json!({"auth": {"application_credential_id": "0123456789abcdef"}}));
    assert_refused(&watching(&unknown, None, json!({})), NAME, "does not know the application credential");
}

#[test]
fn an_unknown_cloud_is_reported_with_the_names_that_exist() {
    let entry = json!({"auth": {"password": WRONG}});
    let stagewatch = watching(&entry, None, json!({"openstack": {"clouds": ["prodution"]}}));
    assert_refused(&stagewatch, "prodution", &format!("has no cloud `prodution`; it has: {NAME}"));
}

#[test]
fn a_broken_clouds_yaml_is_reported_without_quoting_it() {
    let stagewatch = watching(&json!({}), None, json!({}));
    let broken = format!("clouds:\n  {NAME}:\n    auth:\n      password: \"{WRONG}\n   username: [");
    fs::write(stagewatch.path(".config/openstack/clouds.yaml"), broken).unwrap();
    assert_refused(&stagewatch, NAME, "clouds.yaml cannot be used");
}

#[test]
fn a_region_that_is_not_in_the_catalog_is_reported_by_name() {
    let cloud = Cloud::shared();
    let entry = changed(&cloud.entry("demo"), json!({"region_name": "RegionTwo"}));
    assert_refused(&watching(&entry, None, json!({})), NAME, "region `RegionTwo`");
}

#[test]
fn all_projects_without_the_admin_role_is_reported() {
    let cloud = Cloud::shared();
    let stagewatch = watching(&cloud.entry("demo"), None, json!({"openstack": {"projects": "all"}}));
    assert_refused(&stagewatch, NAME, "needs the role admin");
}

#[test]
fn a_missing_role_is_named_and_costs_only_the_service_that_wants_it() {
    let cloud = Cloud::shared();
    let project = Project::with_roles(&cloud, "reader", &["reader"]);
    let stagewatch = watching(&project.entry, None, json!({}));
    let server = stagewatch.serve();

    assert_only_read(&server.metrics(), &all_but("octavia"));
    let report = server.report();
    assert!(report.source(&source("octavia"))["error"].to_string().contains("load-balancer_"), "{report:#?}");

    let observer = cloud.admin.create("keystone/roles", "role", json!({"name": "load-balancer_observer"}));
    let grant = format!("keystone/projects/{}/users/{}/roles/{observer}", project.id, project.member.user_id);
    cloud.admin.put(&grant, Value::Null);
    // Octavia remembers a token's roles for five minutes, so this takes a new one.
    drop(server);
    assert_only_read(&stagewatch.serve().metrics(), &SERVICES);
}
