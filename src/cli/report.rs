//! `report`: the figures of a period, from a running stagewatch or from its journal.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use jiff::Timestamp;

use super::{load_config, print, remote, warn};
use crate::clients::http::Server;
use crate::core::causes::redact;
use crate::core::settings::Mode;
use crate::history::report::{self, Budgets, Report};
use crate::history::{History, Location, USUAL_PERIOD, period_start};
use crate::output::history::formats;
use crate::output::json;

#[derive(Args)]
pub struct Arguments {
    /// How far to look back: a length of time, or a date such as 2026-03-01
    #[arg(long, value_name = "TIME", default_value = USUAL_PERIOD)]
    since: String,
    /// Ask the stagewatch that runs at this URL
    #[arg(long, value_name = "URL", conflicts_with = "config")]
    server: Option<String>,
    /// Read the journal beside the state file of this configuration
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The form of the report
    #[arg(long, short, default_value = "text")]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Text,
    Markdown,
    Json,
    Csv,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    let now = Timestamp::now();
    let since = period_start(&arguments.since, now).context("--since")?;
    let report: Report = match &arguments.server {
        Some(url) => {
            let server = Server::new(url).context("--server")?;
            remote::read(&server, "/api/v1/report", &[("since", &arguments.since)]).await?
        }
        None => read_journal(arguments.config.as_deref(), since, now)?,
    };
    if let Some(problem) = &report.journal_problem {
        warn(&format!("the history is not whole: the {}", redact::printable(problem)));
    }
    if report.is_empty() {
        let begins = report.history_begins.map(|begins| format!("; the journal begins at {begins:.0}"));
        bail!(
            "there is no history since {:.0}: no operation has ended, and there was no incident{}",
            report.since,
            begins.unwrap_or_default()
        );
    }
    print(&match arguments.output {
        Output::Text => formats::text(&report),
        Output::Markdown => formats::markdown(&report),
        Output::Json => json::pretty(&report),
        Output::Csv => formats::csv(&report)?,
    })
}

fn read_journal(config: Option<&Path>, since: Timestamp, now: Timestamp) -> Result<Report> {
    let (config, _) = load_config(config)?;
    let state_file = config.state_file.as_ref().context(
        "there is no history to read; give --server with the URL of a running stagewatch, or --config with a `state_file`",
    )?;
    let location = Location::beside(state_file);
    ensure!(location.may_exist(), "there is no history: `serve` has not written the {} yet", location.name());
    let settings = config.settings(Mode::Live);
    let mut budgets = Budgets::new();
    for platform in config.integrations.registry.platforms() {
        for (stage, _) in platform.stages {
            let seconds = settings.site_budget(platform, *stage).as_secs() as i64;
            budgets.insert((platform.name.into(), stage.name().into()), seconds);
        }
    }
    History::new(location).read(|journal| report::of(journal, &budgets, since, now))
}
