//! The status pages. `routes` chooses the page, and a module for each page turns the report into the values that its
//! template shows.

pub(super) mod filter;
mod fleet;
mod health;
mod history;
mod link;
mod query;
mod quotas;
mod routes;
mod runbooks;
mod subject;
#[cfg(test)]
pub mod tests;

use anyhow::Result;
use http::StatusCode;
use jiff::Timestamp;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};

use crate::core::report::Report;
use crate::pack::runbooks::Runbook;
pub(super) use query::Query;
pub(super) use routes::router;
use runbooks::Runbooks;
pub(super) use subject::{Address, find, may_be_hidden};

/// The policy allows no inline style, which is why bars are drawn as SVG.
pub const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Each template's name and source. A name must end in `.html`, which is what turns minijinja's escaping on.
const TEMPLATES: &[(&str, &str)] = &[
    ("layout.html", include_str!("templates/layout.html")),
    ("parts.html", include_str!("templates/parts.html")),
    ("fleet.html", include_str!("templates/fleet.html")),
    ("subject.html", include_str!("templates/subject.html")),
    ("quotas.html", include_str!("templates/quotas.html")),
    ("health.html", include_str!("templates/health.html")),
    ("history.html", include_str!("templates/history.html")),
    ("gone.html", include_str!("templates/gone.html")),
    ("namesakes.html", include_str!("templates/namesakes.html")),
    ("runbooks.html", include_str!("templates/runbooks.html")),
    ("runbook.html", include_str!("templates/runbook.html")),
    ("absent.html", include_str!("templates/absent.html")),
];

/// What the pages need besides the report.
pub struct Web {
    templates: Environment<'static>,
    runbooks: Runbooks,
    /// The share of a quota from which it counts as nearly used up.
    quota_warning: f64,
    demo: bool,
}

/// A page that has yet to be rendered.
struct Page {
    status: StatusCode,
    template: &'static str,
    /// What the template sees as `page`.
    content: Value,
}

impl Page {
    fn new(template: &'static str, content: Value) -> Self {
        Self { status: StatusCode::OK, template, content }
    }

    fn not_found() -> Self {
        let content = json!({"subject": null, "search": null});
        Self { status: StatusCode::NOT_FOUND, template: "absent.html", content }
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

    /// Renders a page as HTML. `root` is the relative link from that page to the site's root.
    fn render(&self, page: &Page, root: &str, report: &Report, now: Timestamp) -> Result<String> {
        let context = json!({
            "page": page.content,
            "root": root,
            "demo": self.demo,
            "loaded": report.loaded,
            "skipped_in_files": report.skipped_in_files,
            "down": health::outages(report),
            "now": format_time(now),
            "version": env!("CARGO_PKG_VERSION"),
        });
        Ok(self.templates.get_template(page.template)?.render(Serde(&context))?)
    }
}

fn format_time(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()
}

/// The width of a bar that shows a share between 0 and 1, in percent with one decimal.
fn bar_width(share: f64) -> f64 {
    (share.clamp(0.0, 1.0) * 1000.0).round() / 10.0
}
