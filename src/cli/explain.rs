//! `explain`: one diagnosis, for a person or a script.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use jiff::{SignedDuration, Timestamp};

use super::saved::{self, Saved};
use super::{COULD_NOT, Inputs, logging, sources, warn};
use crate::clients::recording::Recorder;
use crate::config::Config;
use crate::core::causes::Catalogue;
use crate::core::engine::{self, Engine};
use crate::core::report::{Report, State};
use crate::core::settings::Mode;
use crate::output::{json, metrics, terminal};

/// How far the times in saved files may be from the moment of judgement without remark.
const NEAR: SignedDuration = SignedDuration::from_hours(1);

#[derive(Args)]
pub struct Explain {
    /// Only the subject with this name, NAMESPACE/NAME or id
    name: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
    /// Judge as of this moment, such as when the files were saved: 2026-03-02T10:45:00Z
    #[arg(long, value_name = "RFC3339")]
    now: Option<Timestamp>,
    /// The form of the answer
    #[arg(long, short, default_value = "text")]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Text,
    Json,
    Prometheus,
}

pub async fn run(arguments: Explain) -> Result<ExitCode> {
    let site = Config::load(crate::platforms::built_in(), arguments.inputs.config.as_deref())?;
    let (mut report, now) = match arguments.inputs.from.is_empty() {
        true => live(site, arguments.now).await?,
        false => saved(site, &arguments)?,
    };
    if let Some(name) = &arguments.name {
        keep_named(&mut report, name)?;
    }
    super::print(&match arguments.output {
        Output::Text => terminal::render(&report, now),
        Output::Json => json::render(&report, now),
        Output::Prometheus => metrics::render(&report, now),
    })?;
    let states = || report.subjects.values().map(|published| published.subject.state);
    Ok(if states().any(State::is_alarming) {
        ExitCode::FAILURE
    } else if states().next().is_some() && states().all(|state| state == State::Unknown) {
        warn("there is too little evidence to judge any subject");
        ExitCode::from(COULD_NOT)
    } else {
        ExitCode::SUCCESS
    })
}

fn saved(site: (Config, Catalogue), arguments: &Explain) -> Result<(Report, Timestamp)> {
    let paths = &arguments.inputs.from;
    if let ([_, .., last], None) = (&paths[..], &arguments.name)
        && last.as_os_str() != "-"
        && last.extension().is_none()
        && !last.exists()
    {
        bail!("there is no {}; if it is the name of a subject, put it before --from", last.display());
    }
    let present = arguments.now.unwrap_or_else(Timestamp::now);
    let Saved { engine, gathered, newest, warned, .. } = saved::open(&arguments.inputs, site, present, warn)?;
    let now = arguments.now.or(gathered).unwrap_or(present);
    let report = engine.judge_once(Vec::new(), now);
    sources::report_failures(crate::platforms::built_in(), &report)?;
    if report.subjects.is_empty() {
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        bail!(
            "no subject is in {}; {}include its top object, such as `kubectl get clusters.cluster.x-k8s.io -A -o yaml`",
            names.join(", "),
            if warned { "mend what was skipped, or " } else { "" }
        );
    }
    let stuck = report.subjects.values().any(|published| published.subject.state == State::Stuck);
    match newest {
        Some(newest) if newest.duration_since(now) > NEAR => {
            warn(&format!("the files go on until {newest:.0}, but are judged as of {now:.0}; check --now"));
        }
        Some(newest)
            if stuck && arguments.now.or(gathered).is_none() && now.duration_since(newest) > NEAR =>
        {
            warn(&format!(
                "the files end at {newest:.0}, but clocks run to the present; if they are old, give the time of saving with --now"
            ))
        }
        _ => {}
    }
    Ok((report, now))
}

async fn live(
    (config, catalogue): (Config, Catalogue),
    now: Option<Timestamp>,
) -> Result<(Report, Timestamp)> {
    logging::for_explain();
    let config = Arc::new(config);
    let engine = Engine::new(config.settings(Mode::Live), Arc::new(catalogue));
    let report =
        engine::snapshot(&sources::once(engine, &config, Recorder::default(), now).await?.engine().report());
    sources::report_failures(crate::platforms::built_in(), &report)?;
    Ok((report, now.unwrap_or_else(Timestamp::now)))
}

fn keep_named(report: &mut Report, name: &str) -> Result<()> {
    const SHOWN: usize = 10;
    let known: Vec<_> = report.worst_first().iter().map(|subject| subject.identity.title()).collect();
    report.subjects.retain(|_, published| published.subject.identity.answers_to(name));
    match known.len() {
        _ if !report.subjects.is_empty() => Ok(()),
        0 => bail!("no subject is named `{name}`, and there are none"),
        1..=SHOWN => bail!("no subject is named `{name}`; there are: {}", known.join(", ")),
        count => bail!(
            "no subject is named `{name}`; there are: {} and {} more",
            known[..SHOWN].join(", "),
            count - SHOWN
        ),
    }
}
