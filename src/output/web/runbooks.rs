//! The runbooks as HTML, so that an alert's link works without internet access.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use serde_json::{Value, json};

use super::{Page, link};
use crate::pack::runbooks::Runbook;

pub struct Runbooks(pub Vec<Runbook>);

impl Runbooks {
    /// Finds a runbook by its alert's name, its file's name, or its cause's code.
    fn find(&self, name: &str) -> Option<&Runbook> {
        let name = name.strip_suffix(".md").unwrap_or(name);
        self.0.iter().find(|runbook| runbook.name == name || runbook.cause.as_deref() == Some(name))
    }

    /// The name of the runbook for the cause with this code.
    pub fn name_for_cause(&self, code: &str) -> Option<&str> {
        let runbook = self.0.iter().find(|runbook| runbook.cause.as_deref() == Some(code))?;
        Some(&runbook.name)
    }

    pub fn index(&self) -> Page {
        let mut runbooks: Vec<_> = self.0.iter().collect();
        runbooks.sort_by_key(|runbook| &runbook.name);
        let row = |runbook: &Runbook| {
            let summary = self.safe_html(&runbook.summary);
            json!({"name": runbook.name, "cause": runbook.cause.as_deref(), "summary": summary})
        };
        let rows: Value = runbooks.into_iter().map(row).collect();
        Page::new("runbooks.html", json!({"runbooks": rows}))
    }

    pub fn page(&self, name: &str) -> Option<Page> {
        let runbook = self.find(name)?;
        let content = json!({
            "name": runbook.name,
            "html": self.safe_html(&runbook.markdown),
            "subjects": runbook.cause.as_deref().map(link::search),
        });
        Some(Page::new("runbook.html", content))
    }

    /// Renders Markdown that is not trusted, since it holds the text of a site's own causes. Raw HTML stays text. An
    /// image, or a link to anything but the web or a runbook, is reduced to its words.
    fn safe_html(&self, markdown: &str) -> String {
        let mut is_link_kept = false;
        let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
            Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
            // A column's alignment would be written as an inline style, which the security policy forbids.
            Event::Start(Tag::Table(_)) => Some(Event::Start(Tag::Table(Vec::new()))),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                is_link_kept = self.is_safe_link(dest_url);
                if is_link_kept { Some(event) } else { None }
            }
            Event::End(TagEnd::Link) if !is_link_kept => None,
            other => Some(other),
        });
        let mut out = String::new();
        html::push_html(&mut out, events);
        out
    }

    fn is_safe_link(&self, url: &str) -> bool {
        let is_on_web = url.starts_with("https://") || url.starts_with("http://");
        let without_fragment = url.split_once('#').map_or(url, |(path, _)| path);
        is_on_web || self.find(without_fragment).is_some()
    }
}
