//! The status page. Each module here turns the report into what one template shows.

mod fleet;
mod health;
mod link;
mod quotas;
mod runbooks;
mod subject;

use anyhow::Result;
use http::{StatusCode, Uri};
use jiff::Timestamp;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};

use crate::pack::runbooks::Runbook;
use crate::report::Report;
use link::Query;
use runbooks::Runbooks;

/// It allows no inline style, which is why bars are SVG.
pub const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// The ending `.html` is what turns escaping on.
const TEMPLATES: &[(&str, &str)] = &[
    ("layout.html", include_str!("templates/layout.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("fleet.html", include_str!("templates/fleet.html")),
    ("subject.html", include_str!("templates/subject.html")),
    ("quotas.html", include_str!("templates/quotas.html")),
    ("health.html", include_str!("templates/health.html")),
    ("runbooks.html", include_str!("templates/runbooks.html")),
    ("runbook.html", include_str!("templates/runbook.html")),
    ("absent.html", include_str!("templates/absent.html")),
];

pub struct Web {
    templates: Environment<'static>,
    runbooks: Runbooks,
    /// The share of a quota from which it is nearly used up.
    quota_warning: f64,
    demo: bool,
}

pub struct Document {
    pub status: StatusCode,
    pub content_type: &'static str,
    pub body: String,
}

struct Page {
    status: StatusCode,
    template: &'static str,
    content: Value,
}

impl Page {
    fn new(template: &'static str, content: Value) -> Self {
        Self { status: StatusCode::OK, template, content }
    }

    /// `subject` is the name that was asked for, if a subject was.
    fn absent(status: StatusCode, subject: Option<&str>) -> Self {
        let search = subject.map(|name| link::query(&[("q", name)]));
        Self { status, template: "absent.html", content: json!({"subject": subject, "search": search}) }
    }
}

impl Web {
    pub fn new(runbooks: Vec<Runbook>, quota_warning: f64, demo: bool) -> Result<Self> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        for (name, source) in TEMPLATES {
            templates.add_template(name, source)?;
        }
        Ok(Self { templates, runbooks: Runbooks(runbooks), quota_warning, demo })
    }

    pub fn get(&self, uri: &Uri, report: &Report, now: Timestamp) -> Result<Document> {
        if let Some((content_type, body)) = asset(uri.path()) {
            return Ok(Document { status: StatusCode::OK, content_type, body: body.to_owned() });
        }
        let page = self.page(uri, report, now);
        let context = json!({
            "page": page.content,
            "root": link::root(uri.path()),
            "demo": self.demo,
            "loaded": report.loaded,
            "down": health::down(report),
            "now": moment(now),
            "version": env!("CARGO_PKG_VERSION"),
        });
        let body = self.templates.get_template(page.template)?.render(Serde(&context))?;
        Ok(Document { status: page.status, content_type: "text/html; charset=utf-8", body })
    }

    fn page(&self, uri: &Uri, report: &Report, now: Timestamp) -> Page {
        let (segments, query) = (link::segments(uri.path()), Query::of(uri));
        let not_found = || Page::absent(StatusCode::NOT_FOUND, None);
        match *segments.iter().map(String::as_str).collect::<Vec<_>>() {
            [] => fleet::page(self, report, &query, now),
            ["subjects", platform, namespace, name] => {
                match *subject::find(report, platform, namespace, name) {
                    [] if report.loaded => Page::absent(StatusCode::NOT_FOUND, Some(name)),
                    [] => Page::absent(StatusCode::SERVICE_UNAVAILABLE, Some(name)),
                    [only] => subject::page(self, only, now),
                    [first, ..] => {
                        let namesakes = Query::from([("platform", platform), ("q", &first.identity.title())]);
                        fleet::page(self, report, &namesakes, now)
                    }
                }
            }
            ["quotas"] => quotas::page(self, report, &query),
            ["sources"] => health::page(report, now),
            ["runbooks"] => self.runbooks.index(),
            ["runbooks", name] => self.runbooks.page(name).unwrap_or_else(not_found),
            _ => not_found(),
        }
    }
}

fn asset(path: &str) -> Option<(&'static str, &'static str)> {
    match path {
        "/static/style.css" => Some(("text/css; charset=utf-8", include_str!("static/style.css"))),
        "/static/page.js" => Some(("text/javascript; charset=utf-8", include_str!("static/page.js"))),
        "/static/icon.svg" => Some(("image/svg+xml", include_str!("static/icon.svg"))),
        _ => None,
    }
}

fn moment(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
}

/// A share as the width of a bar, in percent.
fn width(share: f64) -> f64 {
    (share.clamp(0.0, 1.0) * 1000.0).round() / 10.0
}

#[cfg(test)]
mod tests;
