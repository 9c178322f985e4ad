//! What an operator does: find a subject, read why it is stuck, and copy a command.

use serde_json::json;

use super::browser::Browser;
use super::site::Site;

const HEATH: &str = "/subjects/capi/team-a/heath";

fn without_javascript() -> Browser {
    let mut browser = Browser::start();
    browser.call("Emulation.setScriptExecutionDisabled", json!({"value": true}));
    browser
}

#[test]
fn the_fleet_is_listed_worst_first_and_filters_without_javascript() {
    let (site, mut browser) = (Site::saved(), without_javascript());
    browser.open(&site.url("/"));
    assert_eq!(browser.texts("h1"), ["3 subjects need attention"]);
    assert_eq!(browser.texts(".fleet .pill"), ["stuck", "stuck", "stuck", "paused", "ready"]);
    assert_eq!(browser.texts(".demo"), [""; 0]);

    browser.follow(".choices .stuck");
    assert_eq!(browser.texts(".who a"), ["team-a/birch", "team-b/moss", "team-a/heath"]);
    browser.fill("q", "TEAM-A");
    browser.follow("form button");
    assert_eq!(browser.texts(".who a"), ["team-a/birch", "team-a/heath"]);
    browser.fill("q", "team-a quota");
    browser.follow("form button");
    assert_eq!(browser.texts(".who a"), ["team-a/heath"]);
    browser.follow(".choices .stuck");
    browser.fill("q", "aurora");
    browser.follow("form button");
    browser.assert_shows("main", "No subject matches");
}

#[test]
fn a_subject_shows_its_stages_evidence_steps_and_runbook_without_javascript() {
    let (site, mut browser) = (Site::saved(), without_javascript());
    browser.open(&site.url("/?q=heath"));
    browser.follow(".who a");
    assert_eq!(browser.eval("location.pathname"), HEATH);
    browser.assert_shows(".stage.current", "of 15m");
    assert_eq!(browser.texts(".chain code"), ["Cluster/heath", "OpenStackCluster/heath"]);
    browser.assert_shows(".chain .root", "Quota exceeded for resources: ['security_group_rule']");
    browser.assert_shows("#steps pre", "openstack quota set --secgroup-rules NEW_LIMIT PROJECT");
    browser.assert_shows("#symptoms", "heath-autoscaler");
    browser.assert_shows("#missing", "the project's quotas");
    assert_eq!(browser.texts("pre button"), [""; 0]);

    browser.follow("#cause a");
    assert_eq!(browser.texts("article h2"), ["Meaning", "Impact", "Diagnosis", "Mitigation"]);
    browser.follow("article .more a");
    assert_eq!(browser.texts(".who a"), ["team-a/heath"]);
}

#[test]
fn the_demo_says_that_it_is_one_and_leads_from_a_shortfall_to_its_project() {
    let (site, mut browser) = (Site::demo(), Browser::start());
    browser.open(&site.url("/?q=quota_exceeded"));
    browser.assert_shows("header", "This is a demo");
    browser.fill("platform", "magnum");
    browser.follow("form button");
    assert_eq!(browser.texts(".who a").len(), 1);
    browser.follow(".who a");
    browser.assert_shows("#quotas .full", "30 of 32, needs");
    browser.follow("#quotas a");
    assert_eq!(browser.texts(".projects h2"), ["astronomy"]);
    browser.follow("header a[href$=sources]");
    browser.assert_shows("#sources .up", "openstack/demo/nova");
    browser.assert_shows("#controllers .up", "capo-controller-manager");
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn the_copy_button_copies_the_command_with_or_without_the_clipboard_api() {
    let (site, mut browser) = (Site::saved(), Browser::start());
    browser.open(&site.url(HEATH));
    browser.call(
        "Browser.grantPermissions",
        json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
    );
    browser.eval("document.querySelector('pre button').click()");
    browser.wait_for("navigator.clipboard.readText().then(text => text != '')");
    let copied = browser.eval("navigator.clipboard.readText()");
    assert_eq!(copied, "openstack quota set --secgroup-rules NEW_LIMIT PROJECT");

    // Over plain HTTP there is no clipboard API, and a command that wraps must still be one line.
    browser.resize(320);
    browser.eval(
        "window.board = navigator.clipboard; delete Navigator.prototype.clipboard; board.writeText('')",
    );
    browser.eval("document.querySelector('pre button').click()");
    browser.wait_for("board.readText().then(text => text != '')");
    assert_eq!(browser.eval("board.readText()"), copied);
}

#[test]
fn incidents_and_their_impact_come_before_the_subjects() {
    let (site, mut browser) = (Site::demo(), Browser::start());
    browser.open(&site.url("/"));
    browser.assert_shows("h1 + .lead", "11 incidents: 1 reduced, 10 blocked.");
    assert!(
        browser.texts(".incidents li")[0]
            .starts_with("reduced physics/lattice has lost 1 of 2 workers: server_missing")
    );
    assert_eq!(
        browser.texts(".incidents small a"),
        ["openshift-machine-api/rack2-u11", "openshift-machine-api/rack2-u12", "edge"]
    );
    browser.follow(".incidents a");
    browser.assert_shows("#impact", "Impact: reduced");
}

#[test]
fn the_history_filters_and_leads_to_the_timeline_of_a_subject_that_is_gone() {
    let (site, mut browser) = (Site::demo(), without_javascript());
    browser.open(&site.url("/"));
    browser.follow("header a[href$=history]");
    browser.fill("cause", "image_not_found");
    browser.follow(".choices .deleted");
    assert!(browser.texts(".fleet .pill").iter().all(|ending| ending == "deleted"));
    assert!(browser.texts(".why a").iter().all(|cause| cause == "image_not_found"));
    browser.follow(".who a");
    browser.assert_shows(".lead", "gone");
    browser.assert_shows("#timeline", "no images were found");
    browser.assert_shows("#timeline", "The create was abandoned in first_control_plane");

    browser.open(&site.url("/history?since=soon"));
    browser.assert_shows("main", "`soon` is neither a length of time");
    browser.open(&site.url("/subjects/capi/teaching/workshop"));
    browser.assert_shows(".lead", "The rest usually takes about");
}
