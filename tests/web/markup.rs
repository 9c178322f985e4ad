//! Text from outside stays text.

use url::form_urlencoded::byte_serialize;

use super::browser::Browser;
use super::site::{MARKUP, ODD_SUBJECT, Site};

#[track_caller]
fn assert_is_text_in(browser: &mut Browser, selectors: &[&str]) {
    assert_eq!(browser.eval("typeof planted"), "undefined");
    assert_eq!(browser.eval("document.scripts.length"), 1);
    for selector in selectors {
        browser.assert_shows(selector, MARKUP);
    }
}

#[test]
fn markup_in_a_name_an_error_or_a_cause_stays_text() {
    let (site, mut browser) = (Site::odd(), Browser::start());
    browser.open(&site.url("/"));
    assert_is_text_in(&mut browser, &[".who a", ".why small"]);
    browser.follow(".who a[href*=magnum]");
    assert_is_text_in(&mut browser, &["title", "h1"]);
    browser.open(&site.url(ODD_SUBJECT));
    assert_is_text_in(&mut browser, &[".meaning", ".chain blockquote", ".steps pre"]);
    for runbook in ["/runbooks/", "/runbooks/peculiar"] {
        browser.open(&site.url(runbook));
        assert_is_text_in(&mut browser, &["main"]);
    }
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn markup_in_a_filter_or_a_path_stays_text() {
    let (site, mut browser) = (Site::demo(), Browser::start());
    let encoded = byte_serialize(MARKUP.as_bytes()).collect::<String>().replace('+', "%20");
    for path in ["/quotas", "/"] {
        browser.open(
            &site.url(&format!("{path}?q={encoded}&state={encoded}&platform={encoded}&page={encoded}")),
        );
        assert_is_text_in(&mut browser, &[]);
        assert_eq!(browser.eval("document.querySelector('[name=q]').value"), MARKUP);
    }
    assert_is_text_in(&mut browser, &["option"]);
    browser.open(&site.url(&format!("/subjects/capi/-/{encoded}")));
    assert_is_text_in(&mut browser, &[".empty"]);
}

#[test]
fn the_policy_would_stop_a_script_that_got_into_the_page() {
    let (site, mut browser) = (Site::saved(), Browser::start());
    browser.open(&site.url("/"));
    browser
        .eval("document.body.append(Object.assign(document.createElement('script'), {text: 'planted = 1'}))");
    assert_eq!(browser.eval("typeof planted"), "undefined");
}
