//! The pages claim nothing that is not known, and find what is there. Those about outages are in `live` and `cloud`.

use serde_json::json;

use super::browser::Browser;
use super::site::Site;
use crate::support::saved_fleet::{self, Working};
use crate::support::stagewatch::Stagewatch;

#[test]
fn saved_files_are_called_that_and_one_that_was_skipped_withholds_the_all_clear() {
    let files = [
        ("fleet.json", saved_fleet::as_list(&[Working::new("fine")])),
        ("broken.yaml", "kind: Cluster\nitems: [".to_owned()),
    ];
    let (site, mut browser) = (Site::start(&["serve", "--from", "."], &files), Browser::start());
    browser.open(&site.url("/"));
    assert_eq!(browser.texts("h1"), ["No subject is known to need attention"]);
    browser.assert_shows("#saved li", "broken.yaml");

    site.write("broken.yaml", &saved_fleet::as_list(&[Working::new("fixed")]));
    browser.refresh_until("h1", "Nothing needs attention");
    assert_eq!(browser.texts("#saved"), ["This shows saved files, not a live site."]);
}

#[test]
fn search_finds_a_project_by_its_name_and_a_platform() {
    let (site, mut browser) = (Site::demo(), Browser::start());
    for (text, found) in [("astronomy", "magnum-system/telescope"), ("sunbeam", "edge-lab")] {
        browser.open(&site.url(&format!("/?q={text}")));
        assert_eq!(browser.texts(".who a"), [found]);
    }
}

#[test]
fn a_name_that_is_shared_lists_only_the_subjects_that_have_it() {
    let record = |number: u8, name: &str| {
        json!({"uuid": format!("{number}b6f3d52-8c1e-4a77-9d20-5e4c7a91f3b8"), "name": name, "stack_id": format!("kube-{number}"),
               "project_id": "p1", "status": "CREATE_FAILED", "status_reason": "no", "created_at": "2026-03-02T10:00:00Z"})
    };
    let records = json!([record(1, "twin"), record(2, "twin"), record(3, "twin-peaks")]);
    let (site, mut browser) =
        (Site::start(&["serve", "--from", "."], &[("magnum.json", records.to_string())]), Browser::start());
    browser.open(&site.url("/"));
    let namespace =
        browser.texts(".who .namespace").first().map_or("-".to_owned(), |text| text.replace('/', ""));
    browser.open(&site.url(&format!("/subjects/magnum/{namespace}/twin")));
    assert_eq!(browser.texts("h1"), ["2 subjects have this name"]);
    assert_eq!(
        browser.texts(".who small"),
        ["magnum · 1b6f3d52 · long stuck", "magnum · 2b6f3d52 · long stuck"]
    );
}

#[test]
fn reserved_quota_is_not_called_used() {
    let (site, mut browser) = (Site::demo(), Browser::start());
    browser.open(&site.url("/quotas?q=teaching"));
    browser.assert_shows(".meter", "floatingip neutron 2 used and 1 reserved of 5");
}

#[test]
fn a_fault_that_waiting_will_not_cure_is_not_said_to_heal_by_itself() {
    let stagewatch = Stagewatch::without_credentials(json!({"definite_after": "1h", "degraded_after": "1h"}));
    let server = saved_fleet::serve(&stagewatch, &[Working::new("a").losing_its_control_plane(5)]);
    let mut browser = Browser::start();
    browser.open(&format!("http://{}/subjects/capi/team-a/a", server.address));
    browser.assert_shows("#cause", "Waiting will not cure it");
    browser.assert_shows(".lead", "No alert yet: the fault has to last");
    assert!(!browser.texts("main")[0].contains("may recover by itself"));
}

#[test]
fn each_alert_that_is_about_no_subject_links_to_the_page_that_shows_its_trouble() {
    let (site, mut browser, pack) = (Site::demo(), Browser::start(), crate::alerts::pack::Pack::shipped());
    let project = regex::Regex::new(r#"project_id="(\w+)",project_name="genomics""#).unwrap();
    let project = project.captures(&site.get("/metrics").text().unwrap()).unwrap()[1].to_owned();
    for (alert, selector, shown) in [
        ("QuotaUsedUp", ".projects h2", "genomics"),
        ("StagewatchSourceDown", "#sources", "openstack/demo/nova"),
        ("ControllerUnavailable", "#controllers", "capo-controller-manager"),
    ] {
        let rule = pack.alert_rules().into_iter().find(|rule| rule["alert"] == alert).unwrap();
        let path = rule["annotations"]["status_url"].as_str().unwrap().replace("http://localhost:19473", "");
        browser.open(&site.url(&path.replace("{{ $labels.project_id | urlquery }}", &project)));
        assert_eq!(browser.texts(selector).len(), 1, "{alert}");
        browser.assert_shows(selector, shown);
    }
}
