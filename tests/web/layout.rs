//! The pages fit a phone, and can be read in light and dark.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::browser::Browser;
use super::site::{ODD_SUBJECT, Site};
use crate::support::paths::in_repository;

const DEMO_PAGES: &[&str] = &[
    "/",
    "/subjects/capi/genomics/sequencer",
    "/history",
    "/quotas",
    "/sources",
    "/runbooks/",
    "/runbooks/quota_exceeded",
];

const OVERFLOWING: &str = "[...document.querySelectorAll('html, body, header, main, .card, li, pre, form')]
    .filter(it => it.scrollWidth > it.clientWidth + 1).map(it => it.outerHTML.slice(0, 120))";

/// The text whose contrast is below 4.5, which is what WCAG asks at level AA.
const FAINT: &str = r"(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', {willReadFrequently: true});
    const luminance = colour => {
        canvas.fillStyle = colour;
        canvas.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(it => it / 255)
            .map(it => it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = it => {
        const colour = getComputedStyle(it).backgroundColor;
        return colour == 'rgba(0, 0, 0, 0)' ? behind(it.parentElement) : colour;
    };
    const contrast = it => Math.exp(Math.abs(Math.log(luminance(getComputedStyle(it).color) / luminance(behind(it)))));
    return [...document.querySelectorAll('body *')].filter(it => it.innerText && contrast(it) < 4.5)
        .map(it => it.outerHTML.slice(0, 120));
})()";

fn prefer(browser: &mut Browser, scheme: &str) {
    let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
    browser.call("Emulation.setEmulatedMedia", json!({"features": features}));
}

#[test]
fn nothing_overflows_on_a_phone_a_tablet_or_a_desktop() {
    let (demo, odd, mut browser) = (Site::demo(), Site::odd(), Browser::start());
    let odd_pages = ["/", ODD_SUBJECT, "/runbooks/peculiar"].map(|path| odd.url(path));
    for url in DEMO_PAGES.iter().map(|path| demo.url(path)).chain(odd_pages) {
        browser.open(&url);
        for width in [320, 390, 700, 920, 1280] {
            browser.resize(width);
            assert_eq!(browser.eval(OVERFLOWING), json!([]), "{url} at {width}px");
        }
    }
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn on_a_phone_the_navigation_keeps_its_words_whole_and_buttons_fit_a_finger() {
    let (site, mut browser) = (Site::demo(), Browser::start());
    browser.open(&site.url(DEMO_PAGES[1]));
    let lines = "link => { const range = new Range(); range.selectNodeContents(link); return range.getClientRects().length }";
    for width in [280, 320, 390] {
        browser.resize(width);
        assert_eq!(
            browser.eval(&format!("[...document.querySelectorAll('header nav a')].map({lines})")),
            json!([1, 1, 1, 1, 1])
        );
        assert_eq!(browser.eval("document.querySelector('pre button').offsetHeight"), 44);
    }
}

#[test]
fn all_text_has_enough_contrast_in_light_and_in_dark() {
    let (site, mut browser) = (Site::demo(), Browser::start());
    for path in DEMO_PAGES {
        browser.open(&site.url(path));
        let [light, dark] = ["light", "dark"].map(|scheme| {
            prefer(&mut browser, scheme);
            assert_eq!(browser.eval(FAINT), json!([]), "{path} in {scheme}");
            browser.eval("getComputedStyle(document.body).backgroundColor")
        });
        assert_ne!(light, dark);
    }
}

#[test]
#[ignore = "it rewrites docs/images"]
fn the_screenshots_in_the_manual_are_taken_from_the_demo() {
    let (site, mut browser) = (Site::demo(), Browser::start());
    browser.call("Emulation.setScrollbarsHidden", json!({"hidden": true}));
    for (name, path, scheme) in [("fleet", DEMO_PAGES[0], "light"), ("subject", DEMO_PAGES[1], "dark")] {
        prefer(&mut browser, scheme);
        browser.open(&site.url(path));
        browser.assert_shows("header", "This is a demo");
        let image = browser.call("Page.captureScreenshot", json!({}));
        let png = BASE64_STANDARD.decode(image["data"].as_str().unwrap()).unwrap();
        fs::write(in_repository(&format!("docs/images/{name}.png")), png).unwrap();
    }
}
