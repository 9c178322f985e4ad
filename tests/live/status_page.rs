//! The status page in Chromium, while the API server is dead.

use serde_json::json;

use crate::support::capi::{Cluster, Step};
use crate::support::controller::Capo;
use crate::support::lab::Lab;
use crate::support::stagewatch::Stagewatch;
use crate::web::browser::Browser;

#[test]
fn an_outage_shows_under_a_resting_cursor_and_nothing_is_called_up_or_deleted_meanwhile() {
    let lab = Lab::with_cluster_api();
    let _capo = Capo::deploy(&lab.api);
    Cluster::new("team-a", "fine").at(Step::Ready).apply(&lab.api);
    let stagewatch = Stagewatch::new(&lab.kubeconfig, json!({"state_file": "state.json"}));
    let (server, mut browser) = (stagewatch.serve(), Browser::start());
    browser.open(&format!("http://{}/sources", server.address));
    browser.assert_shows("#controllers .up", "capo-controller-manager");
    browser.open(&format!("http://{}/", server.address));
    assert_eq!(browser.texts("h1"), ["Nothing needs attention"]);

    browser.type_into("q", "");
    lab.kill_api_server();
    browser.refresh_until(".notice", "cannot be read");
    assert_eq!(browser.texts("h1"), ["No subject is known to need attention"]);
    assert_eq!(browser.eval("document.activeElement.name"), "q");
    browser.follow("header a[href$=sources]");
    browser.refresh_until("#controllers", "The controllers cannot be read now");
    assert_eq!(browser.texts("#controllers .up"), [""; 0]);

    server.stop();
    let server = stagewatch.serve();
    for (name, shown) in
        [("fine", "cannot be seen now, because its source"), ("other", "cannot tell whether other exists")]
    {
        browser.open(&format!("http://{}/subjects/capi/team-a/{name}", server.address));
        browser.assert_shows("main", shown);
        assert_eq!(server.status(&format!("/api/v1/subjects/capi/team-a/{name}")), 503);
    }

    lab.restart_api_server();
    browser.refresh_until("h1", "There is no such subject");
}
