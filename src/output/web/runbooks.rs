//! The runbooks as HTML, so that an alert's link works without internet access.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use serde_json::{Value, json};

use super::{Page, link};
use crate::pack::runbooks::Runbook;

pub struct Runbooks(pub Vec<Runbook>);

impl Runbooks {
    /// By the alert's name, the name of its file, or its cause's code.
    fn find(&self, name: &str) -> Option<&Runbook> {
        let name = name.strip_suffix(".md").unwrap_or(name);
        self.0.iter().find(|it| it.name == name || it.cause.as_deref() == Some(name))
    }

    pub fn of_cause(&self, code: &str) -> Option<&str> {
        self.0.iter().find(|it| it.cause.as_deref() == Some(code)).map(|it| it.name.as_str())
    }

    pub fn index(&self) -> Page {
        let entry =
            |it: &Runbook| json!({"name": it.name, "cause": it.cause, "summary": self.html(&it.summary)});
        let mut all: Vec<_> = self.0.iter().collect();
        all.sort_by_key(|it| &it.name);
        Page::new("runbooks.html", json!({"runbooks": all.into_iter().map(entry).collect::<Value>()}))
    }

    pub fn page(&self, name: &str) -> Option<Page> {
        let runbook = self.find(name)?;
        let subjects = runbook.cause.as_ref().map(|code| link::query(&[("q", code)]));
        let content =
            json!({"name": runbook.name, "html": self.html(&runbook.markdown), "subjects": subjects});
        Some(Page::new("runbook.html", content))
    }

    /// A site's own causes are written into the Markdown, so its raw HTML stays text. An image, or a link to
    /// anything but the web or a runbook, is reduced to its words.
    fn html(&self, markdown: &str) -> String {
        let mut in_link = false;
        let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
            Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
            // A column's alignment would be written as an inline style.
            Event::Start(Tag::Table(_)) => Some(Event::Start(Tag::Table(Vec::new()))),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
            Event::Start(Tag::Link { ref dest_url, .. }) => {
                let on_web = ["https://", "http://"].iter().any(|scheme| dest_url.starts_with(scheme));
                in_link = on_web || dest_url.split('#').next().is_some_and(|name| self.find(name).is_some());
                in_link.then_some(event)
            }
            Event::End(TagEnd::Link) => std::mem::take(&mut in_link).then_some(event),
            other => Some(other),
        });
        let mut out = String::new();
        html::push_html(&mut out, events);
        out
    }
}
