//! `doctor`: follows an alert's way from the sources to its links, and says what to change. It only reads.

mod links;
mod matchers;
mod prometheus;
mod routing;

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use anyhow::{Context, Result};
use clap::Args;

use super::{explain, load_config, logging, print, remote};
use crate::clients::http::Server;
use crate::config::Config;
use crate::core::causes::{Catalogue, redact};
use crate::core::report::SourceHealth;

#[derive(Args)]
pub struct Doctor {
    /// The configuration: YAML, or TOML if its name ends in .toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Check that this Prometheus scrapes stagewatch, and evaluates its rules
    #[arg(long, value_name = "URL")]
    prometheus: Option<String>,
    /// Check where this Alertmanager would send each kind of alert
    #[arg(long, value_name = "URL")]
    alertmanager: Option<String>,
    /// Ask this running stagewatch about its sources, in place of reading them from here
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

/// What has been found so far, as it will be printed.
#[derive(Default)]
struct Checklist {
    text: String,
    problems: usize,
}

impl Checklist {
    fn heading(&mut self, title: &str) {
        let _ = writeln!(self.text, "{}{title}", if self.text.is_empty() { "" } else { "\n" });
    }

    fn line(&mut self, mark: &str, colour: AnsiColor, text: &str) {
        let style = colour.on_default();
        let _ =
            writeln!(self.text, "  {style}{mark:<8}{style:#} {}", redact::printable(&redact::secrets(text)));
    }

    fn ok(&mut self, text: &str) {
        self.line("ok", AnsiColor::Green, text);
    }

    /// For what was not checked, or may be meant.
    fn note(&mut self, text: &str) {
        self.line("note", AnsiColor::Yellow, text);
    }

    /// `remedy` is empty if the finding says what to do.
    fn problem(&mut self, finding: &str, remedy: &str) {
        self.problems += 1;
        self.line("PROBLEM", AnsiColor::Red, finding);
        if !remedy.is_empty() {
            self.line("", AnsiColor::Red, remedy);
        }
    }
}

/// Up to three names, and how many more there are.
fn some_of(names: &[impl AsRef<str>]) -> String {
    let shown = names.iter().take(3).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > 3 { format!("{shown} and {} more", names.len() - 3) } else { shown }
}

pub async fn run(arguments: Doctor) -> Result<ExitCode> {
    let (config, catalogue) = load_config(arguments.config.as_deref())?;
    let server =
        |url: &Option<String>, flag: &'static str| url.as_deref().map(Server::new).transpose().context(flag);
    let exporter = server(&arguments.server, "--server")?;
    let prometheus = server(&arguments.prometheus, "--prometheus")?;
    let alertmanager = server(&arguments.alertmanager, "--alertmanager")?;
    let mut list = Checklist::default();

    list.heading("Sources");
    match sources(exporter.as_ref(), &config, &catalogue).await {
        Ok(sources) => check_sources(&mut list, &sources),
        Err(error) => list.problem(&format!("{error:#}"), ""),
    }

    list.heading("Prometheus");
    let mut loaded = prometheus::Loaded::default();
    if let Some(prometheus) = &prometheus {
        match prometheus::check(&mut list, prometheus, &config, &catalogue).await {
            Ok(found) => loaded = found,
            Err(error) => list.problem(&format!("{error:#}"), "Check --prometheus."),
        }
    } else {
        list.note("not checked; give --prometheus URL");
    }

    list.heading("Alertmanager");
    if let Some(alertmanager) = &alertmanager {
        if let Err(error) = routing::check(&mut list, alertmanager, &config, &catalogue, &loaded).await {
            list.problem(&format!("{error:#}"), "Check --alertmanager.");
        }
    } else {
        list.note("not checked; give --alertmanager URL");
    }

    list.heading("Links");
    links::check(&mut list, &config, &loaded, arguments.config.is_some()).await;

    let verdict = match list.problems {
        0 => "No problem was found.".to_owned(),
        1 => "1 problem was found.".to_owned(),
        several => format!("{several} problems were found."),
    };
    print(&format!("{}\n{verdict}\n", list.text))?;
    Ok(if list.problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn sources(
    exporter: Option<&Server>,
    config: &Config,
    catalogue: &Catalogue,
) -> Result<Vec<SourceHealth>> {
    let (report, _) = match exporter {
        Some(exporter) => remote::report(exporter, &[]).await?,
        None => {
            logging::for_explain();
            explain::judge_live(config.clone(), catalogue.clone(), None).await?
        }
    };
    Ok(report.sources)
}

fn check_sources(list: &mut Checklist, sources: &[SourceHealth]) {
    if sources.is_empty() {
        list.note("no live source is read");
    }
    for source in sources {
        if source.up {
            list.ok(&source.name);
        } else {
            list.problem(
                &format!("{}: {}", source.name, source.error.as_deref().unwrap_or("it is down")),
                "",
            );
        }
    }
}
