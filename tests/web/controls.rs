//! Going back, choosing a state and the page's own refresh lose nothing that the reader has done.

use serde_json::json;

use super::browser::Browser;
use super::site::Site;

const FIELDS: &str = "[...document.querySelectorAll('select, [type=search]')].map(field => field.value)";

#[test]
fn after_back_the_controls_show_the_filter_that_is_applied() {
    let (site, mut browser) = (Site::saved(), Browser::start());
    browser.open(&site.url("/?q=team"));
    browser.fill("platform", "capi");
    browser.type_into("q", "heath ");
    browser.press_enter();
    assert_eq!(browser.texts(".who a"), ["team-a/heath"]);

    browser.eval("history.back()");
    browser.wait_for(&format!("location.search == '?q=team' && {FIELDS}.join() == ',team'"));
    assert_eq!(browser.texts(".who a").len(), 5);
}

#[test]
fn a_state_keeps_what_was_typed_and_enter_keeps_the_state() {
    let (site, mut browser) = (Site::saved(), Browser::start());
    browser.open(&site.url("/"));
    browser.type_into("q", "team-a");
    browser.follow(".choices .stuck");
    assert_eq!(browser.texts(".who a"), ["team-a/birch", "team-a/heath"]);

    browser.fill("q", "");
    browser.type_into("q", "team");
    browser.press_enter();
    assert_eq!(browser.texts(".fleet .pill"), ["stuck"; 3]);
}

#[test]
fn a_refresh_brings_the_news_and_keeps_the_fields_the_focus_and_what_is_unfolded() {
    let (site, mut browser) = (Site::saved(), Browser::start());
    browser.open(&site.url("/"));
    browser.fill("platform", "capi");
    browser.type_into("q", "hea");
    site.write("team-b.yaml", "items: [");
    browser.refresh_until("#saved", "team-b.yaml");
    browser.refresh_until("h1", "2 subjects need attention");
    assert_eq!(
        (browser.eval(FIELDS), browser.eval("document.activeElement.name")),
        (json!(["capi", "hea"]), json!("q"))
    );

    // What the refresh leaves is what a new load would show.
    let refreshed = browser.texts(".incidents a, .choices button, .who");
    browser.open(&site.url("/"));
    assert_eq!(browser.texts(".incidents a, .choices button, .who"), refreshed);

    browser.open(&site.url("/subjects/capi/team-a/heath"));
    browser.eval("window.button = document.querySelector('pre button'); button.focus(); document.querySelector('h1').append('old')");
    browser.eval("refresh()");
    assert_eq!(
        (browser.texts("h1"), browser.eval("document.activeElement == button")),
        (vec!["team-a/heath".to_owned()], json!(true))
    );

    let demo = Site::demo();
    browser.open(&demo.url("/quotas"));
    browser.eval("document.querySelector('summary').click(); refresh()");
    assert_eq!(browser.eval("document.querySelector('details').open"), true);
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn a_page_admits_when_it_cannot_refresh() {
    let (site, mut browser) = (Site::saved(), Browser::start());
    browser.open(&site.url("/"));
    browser.eval("refresh()");
    assert_eq!(browser.eval("document.getElementById('stale').checkVisibility()"), false);
    drop(site);
    browser.eval("refresh()");
    browser.assert_shows("#stale:not([hidden])", "does not answer");
}
