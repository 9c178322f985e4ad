//! Addresses that others rely on: those in alerts, and those behind a proxy.

use std::collections::BTreeSet;

use regex::Regex;
use url::Url;

use super::site::Site;

#[test]
fn every_link_leads_somewhere_and_stays_below_a_path_prefix() {
    let (site, link) = (Site::demo(), Regex::new(r#" (?:href|src|action)="([^"]*)""#).unwrap());
    let prefix = site.url("/behind/a/proxy");
    let mut waiting = ["/", "/runbooks", "/quotas/"].map(str::to_owned).to_vec();
    let mut seen = BTreeSet::new();
    while let Some(path) = waiting.pop() {
        let reply = site.get(&path);
        assert_eq!(reply.status(), 200, "{path}");
        let base = Url::parse(&format!("{prefix}{path}")).unwrap();
        for found in link.captures_iter(&reply.text().unwrap()) {
            let target = base.join(&found[1].replace("&#x2f;", "/").replace("&amp;", "&")).unwrap();
            // A runbook may cite the web. Nothing else may leave the site.
            if path.starts_with("/runbooks/") && found[0].starts_with(" href=\"https://") {
                continue;
            }
            let below =
                target.as_str().strip_prefix(&prefix).unwrap_or_else(|| panic!("{path} leads to {target}"));
            // Filters combine without end, and lead to no new page.
            let below = below.split(['?', '#']).next().unwrap().to_owned();
            waiting.extend(seen.insert(below.clone()).then_some(below));
        }
    }
    for path in ["/subjects/capi/genomics/sequencer", "/sources", "/static/style.css", "/metrics"] {
        assert!(seen.contains(path), "{path} is not in {seen:#?}");
    }
}

#[test]
fn a_runbook_is_found_by_its_alert_its_file_and_its_cause() {
    let site = Site::saved();
    let heading = |name: &str| {
        let page = site.get(&format!("/runbooks/{name}")).error_for_status().unwrap().text().unwrap();
        Regex::new("<h1>(.*)</h1>").unwrap().captures(&page).unwrap()[1].to_owned()
    };
    let alert = heading("quota_exceeded");
    assert!(alert.ends_with("QuotaExceeded"), "{alert}");
    assert_eq!([heading(&alert), heading(&format!("{alert}.md"))], [alert.as_str(); 2]);
}

#[test]
fn what_does_not_exist_is_404() {
    let site = Site::saved();
    for path in ["/runbooks/NoSuch", "/subjects/capi/team-b/heath", "/static/none.css", "/favicon.ico"] {
        assert_eq!(site.get(path).status(), 404, "{path}");
    }
}
