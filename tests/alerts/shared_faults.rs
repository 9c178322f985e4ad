//! One fault behind many subjects.

use serde_json::json;

use super::pack::Pack;
use super::story::{Scrape, Story, Subject};

pub const WIDESPREAD: &str = "CloudFaultWidespread";
const OWN: [&str; 3] = [
    "ProvisioningCredentialsInvalid a",
    "ProvisioningCredentialsInvalid b",
    "ProvisioningCredentialsInvalid c",
];

/// Its cause is published two minutes after its first evidence.
fn refused(name: &str, project: &str, published: f64) -> Subject {
    let subject = Subject::new(name, "credentials_invalid")
        .with("object", "OpenStackCluster/x")
        .with("message", "got 401");
    Subject { project: project.into(), since: published - 2.0, ..subject }
}

fn scrape(subjects: &[Subject], minute: f64) -> Scrape {
    subjects.iter().map(|it| it.failing_in(it.since + 2.0..=f64::MAX, minute)).collect()
}

#[test]
fn one_cloud_cause_in_three_projects_within_ten_minutes_is_one_critical_alert_for_the_operator() {
    let subjects =
        [refused("a", "1", 1.0), refused("b", "2", 4.0), refused("c", "3", 9.0), refused("d", "3", 21.0)];
    let labels = json!({
        "origin": "stagewatch", "severity": "critical", "owner": "operator", "platform": "openstack",
        "cause": "credentials_invalid", "scope": "cause/credentials_invalid",
    });
    let annotations = json!({
        "summary": "credentials_invalid in 3 projects at once: suspect the cloud",
        "description": "3 projects met credentials_invalid within minutes of each other, so the fault is probably the cloud's. \
            It holds up 4 subjects, such as team/a.\nEvidence: OpenStackCluster/x\nError: got 401",
        "next_steps": "1. See the error and the steps for one of them\n   stagewatch explain team/a\n\
            2. Check that you can sign in, and that the service which the error names answers\n   \
            openstack token issue -c expires && openstack catalog list\n\
            3. Look for what changed for everyone: a certificate, a policy, an image or flavor that was removed\n",
        "ignore": "What each subject's own steps say of its tenant's settings.",
        "runbook_url": "http://localhost:19473/runbooks/CloudFaultWidespread",
        "dashboard_url": "http://localhost:3000/d/stagewatch-fleet",
        "status_url": "http://localhost:19473/",
    });
    Story::lasting(23.0)
        .scraping(|minute| Some(scrape(&subjects, minute)))
        .firing(4.5..=8.5, &OWN[..2])
        .firing(9.5..=23.0, &[WIDESPREAD])
        .saying(23.0, WIDESPREAD, [(labels, annotations)])
        .check(&Pack::shipped());
}

#[test]
fn three_subjects_are_not_widespread_in_two_projects_or_over_more_than_ten_minutes() {
    let pack = Pack::shipped();
    for last in [refused("c", "2", 3.0), refused("c", "3", 12.0)] {
        let subjects = [refused("a", "1", 1.0), refused("b", "2", 2.0), last];
        Story::lasting(14.0)
            .scraping(|minute| Some(scrape(&subjects, minute)))
            .firing(12.5..=14.0, &OWN)
            .check(&pack);
    }
}

#[test]
fn a_cause_that_is_not_the_clouds_is_never_widespread() {
    let subjects =
        ["a", "b", "c"].map(|name| Subject { cause: "addon_failed".into(), ..refused(name, name, 0.0) });
    Story::lasting(2.0)
        .scraping(|minute| Some(scrape(&subjects, minute)))
        .firing(
            0.5..=2.0,
            &["ProvisioningAddonFailed a", "ProvisioningAddonFailed b", "ProvisioningAddonFailed c"],
        )
        .check(&Pack::shipped());
}

#[test]
fn a_namespace_stands_in_for_a_project_that_is_not_known() {
    let subjects = ["a", "b", "c"].map(|name| Subject { namespace: name.into(), ..refused(name, "", 0.0) });
    Story::lasting(2.0)
        .scraping(|minute| Some(scrape(&subjects, minute)))
        .firing(0.5..=2.0, &[WIDESPREAD])
        .check(&Pack::shipped());
}

#[test]
fn forty_old_failures_are_not_widespread_when_scraping_starts_even_if_a_scrape_then_fails() {
    let subjects: Vec<_> = (0..40).map(|it| refused(&format!("s{it}"), &it.to_string(), -120.0)).collect();
    let own: Vec<_> =
        subjects.iter().map(|it| format!("ProvisioningCredentialsInvalid {}", it.name)).collect();
    Story::lasting(5.0)
        .scraping(|minute| (minute != 2.0).then(|| scrape(&subjects, minute)))
        .firing(0.5..=5.0, &own.iter().map(String::as_str).collect::<Vec<_>>())
        .check(&Pack::shipped());
}

#[test]
fn the_widespread_alert_outlives_a_restart_and_a_second_replica_and_ends_with_the_last_project_but_one() {
    let subjects = [refused("a", "1", 0.0), refused("b", "2", 0.0), refused("c", "3", 0.0)];
    let mending = |minute: f64| {
        let until = subjects.iter().zip([f64::MAX, 15.0, 12.0]);
        Some(until.map(|(subject, end)| subject.failing_in(0.0..=end, minute)).collect())
    };
    Story::lasting(19.0)
        .replica("old", 0.0..=2.0, mending)
        .replica("new", 8.0..=19.0, mending)
        .replica("second", 9.0..=19.0, mending)
        .firing(0.5..=15.0, &[WIDESPREAD])
        .firing(17.0..=19.0, &OWN[..1])
        .check(&Pack::shipped());
}

#[test]
fn a_dead_controllers_alert_fires_before_those_of_its_subjects_and_counts_them() {
    let stuck = |name| Subject { scope: "controller/capo".into(), ..Subject::new(name, "controller_down") };
    let (subjects, down) =
        (["a", "b"].map(stuck), r#"controller_up{controller="capo",scope="controller/capo"} 0"#);
    let labels = json!({
        "origin": "stagewatch", "severity": "critical", "owner": "operator",
        "cause": "controller_down", "controller": "capo", "scope": "controller/capo",
    });
    let description = "capo has no available replica, so nothing that it drives can be made, changed, repaired or deleted. \
        Subjects that are overdue because of it: 2.";
    Story::lasting(4.0)
        .scraping(|minute| Some(scrape(&subjects, minute) + down))
        .firing(3.0..=3.0, &["ControllerUnavailable"])
        .saying(3.0, "ControllerUnavailable", [(labels, json!({"description": description}))])
        .firing(
            3.5..=4.0,
            &["ControllerUnavailable", "ProvisioningControllerDown a", "ProvisioningControllerDown b"],
        )
        .check(&Pack::shipped().keeping_annotations(&["description"]));
}
