//! Makes HTTP replies from the latest report, so that no reply waits for an upstream.

use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use http::StatusCode;
use jiff::Timestamp;
use tokio::sync::Semaphore;

use crate::core::report::Report;
use crate::history::History;

/// Each reply but a scrape is built whole in memory, so only a few are built at once.
const MAX_RENDERS: usize = 4;

#[derive(Clone)]
pub struct Renderer {
    latest_report: Arc<dyn Fn() -> Arc<Report> + Send + Sync>,
    pub history: History,
    slots: Arc<Semaphore>,
}

impl Renderer {
    pub fn new(latest_report: Box<dyn Fn() -> Arc<Report> + Send + Sync>, history: History) -> Self {
        Self { latest_report: latest_report.into(), history, slots: Arc::new(Semaphore::new(MAX_RENDERS)) }
    }

    /// One whose replies wait apart from these. A reply that reads the journal must not hold up a scrape.
    pub fn with_own_slots(&self) -> Self {
        Self { slots: Arc::new(Semaphore::new(MAX_RENDERS)), ..self.clone() }
    }

    /// Calls `render` with the latest report and the time. It runs on a blocking thread, so that a large page holds
    /// up no other connection.
    pub async fn reply<R: IntoResponse>(
        self,
        render: impl FnOnce(&Report, Timestamp) -> R + Send + 'static,
    ) -> Response {
        let Self { latest_report, slots, .. } = self;
        let _slot = slots.acquire().await;
        let rendering =
            tokio::task::spawn_blocking(move || render(&latest_report(), Timestamp::now()).into_response());
        rendering.await.unwrap_or_else(|_panic| internal_error())
    }

    /// Answers 503 while the sources load, because a program would take a part of the fleet for the whole.
    pub async fn reply_if_loaded<R: IntoResponse>(
        self,
        render: impl FnOnce(&Report, Timestamp) -> R + Send + 'static,
    ) -> Response {
        let render_or_refuse = move |report: &Report, now| {
            if report.loaded {
                Ok(render(report, now))
            } else {
                Err((StatusCode::SERVICE_UNAVAILABLE, "The sources are still loading.\n"))
            }
        };
        self.reply(render_or_refuse).await
    }
}

pub fn internal_error() -> Response {
    (StatusCode::INTERNAL_SERVER_ERROR, "Internal error.\n").into_response()
}
