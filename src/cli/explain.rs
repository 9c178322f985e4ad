//! `explain`: one diagnosis, for a person or a script.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use jiff::{SignedDuration, Timestamp};
use tokio::time::Instant;

use super::saved::{self, SavedInput};
use super::wait::{Verdicts, Wait, Waited};
use super::{EXIT_ERROR, Inputs, load_config, logging, print, remote, sources, warn};
use crate::clients::driver::Driver;
use crate::clients::http::Server;
use crate::clients::recording::Recorder;
use crate::clients::{Task, kube};
use crate::config::Config;
use crate::core::alerts::incidents;
use crate::core::causes::Catalogue;
use crate::core::engine::Engine;
use crate::core::report::{Report, State, TextFinding};
use crate::core::settings::{List, Mode, Span};
use crate::history::past::Timeline;
use crate::output::{json, metrics, terminal};
use crate::platforms;

/// How far the times in saved files may be from the moment of judgement without a warning.
const MAX_TIME_GAP: SignedDuration = SignedDuration::from_hours(1);
/// The most names that the error for an unknown name lists.
const MAX_NAMES_SHOWN: usize = 10;

#[derive(Args)]
pub struct Explain {
    /// Only the subject with this name, NAMESPACE/NAME or id
    name: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
    /// Ask the stagewatch that runs at this URL, and so see what its alerts saw
    #[arg(long, value_name = "URL", conflicts_with_all = ["from", "config", "now", "kubeconfig", "context"])]
    server: Option<String>,
    /// The management cluster's kubeconfig [default: KUBECONFIG, else ~/.kube/config]
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    kubeconfig: Option<PathBuf>,
    /// The context of the kubeconfig to use
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    context: Option<String>,
    /// Only the subjects in this namespace
    #[arg(long, short, value_name = "NAMESPACE")]
    namespace: Option<String>,
    /// Show every subject in trouble in full, where many would be shown as a table of incidents
    #[arg(long)]
    full: bool,
    /// Judge as of this moment, such as when the files were saved: 2026-03-02T10:45:00Z
    #[arg(long, value_name = "RFC3339")]
    now: Option<Timestamp>,
    /// Follow the subject for up to this long, until it is ready or in trouble
    #[arg(long, value_name = "DURATION", requires = "name", conflicts_with_all = ["from", "now"])]
    wait: Option<Span>,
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
    let server = arguments.server.as_deref().map(Server::new).transpose().context("--server")?;
    let (mut report, now, is_timed_out) = if let (Some(limit), Some(name)) = (arguments.wait, &arguments.name)
    {
        let Waited { report, now, is_timed_out } = wait(&arguments, server.as_ref(), name, limit.0).await?;
        (Arc::unwrap_or_clone(report), now, is_timed_out)
    } else {
        let (report, now) = match &server {
            Some(server) => ask(server).await?,
            None => judge(&arguments).await?,
        };
        (report, now, false)
    };
    let timelines = timelines(&arguments, server.as_ref()).await;
    if let Err(absence) = narrow(&mut report, &arguments) {
        let Some(latest) = timelines.first().filter(|latest| latest.gone) else { return Err(absence) };
        report.subjects.clear();
        print(&match arguments.output {
            Output::Json => json::render_with_timelines(&report, &timelines, now),
            _ => terminal::timelines::render(&timelines),
        })?;
        warn(&format!("{} is gone, so there is nothing to judge", latest.about.identity.title()));
        return Ok(ExitCode::from(EXIT_ERROR));
    }
    let text = match (arguments.output, &server) {
        (Output::Text, _) if arguments.full => {
            terminal::render(&report, now) + &terminal::timelines::render(&timelines)
        }
        (Output::Text, _) => {
            as_text(&report, server.as_ref(), now).await? + &terminal::timelines::render(&timelines)
        }
        (Output::Json, _) => json::render_with_timelines(&report, &timelines, now),
        (Output::Prometheus, None) => metrics::render(&report, now),
        (Output::Prometheus, Some(server)) => bail!("its metrics are at {}/metrics", server.name()),
    };
    print(&text)?;

    let findings = &report.findings.list;
    if states(&report).any(State::is_alarming) || findings.iter().any(TextFinding::is_known) {
        Ok(ExitCode::FAILURE)
    } else if is_timed_out {
        warn("the time to wait is over, and the subject is neither ready nor known to be in trouble");
        Ok(ExitCode::from(EXIT_ERROR))
    } else if report.subjects.is_empty() && !findings.is_empty() {
        warn("there is no subject to judge, and no error has a known cause");
        Ok(ExitCode::from(EXIT_ERROR))
    } else if !report.subjects.is_empty() && states(&report).all(|state| state == State::Unknown) {
        warn("there is too little evidence to judge any subject");
        Ok(ExitCode::from(EXIT_ERROR))
    } else {
        Ok(ExitCode::SUCCESS)
    }
}

/// Drops the subjects that were not asked for, and fails if none is left.
fn narrow(report: &mut Report, arguments: &Explain) -> Result<()> {
    if let Some(namespace) = &arguments.namespace {
        report.subjects.retain(|_, published| published.subject.identity.namespace == namespace);
        ensure!(!report.subjects.is_empty(), "no subject is in the namespace `{namespace}`");
    }
    arguments.name.as_ref().map_or(Ok(()), |name| keep_named(report, name))
}

/// Only a server has a history, and only a subject that is named gets its timeline.
async fn timelines(arguments: &Explain, server: Option<&Server>) -> Vec<Timeline> {
    let (Some(server), Some(name)) = (server, &arguments.name) else { return Vec::new() };
    let mut timelines = remote::timelines(server, name).await.unwrap_or_else(|error| {
        warn(&format!("there is no timeline: {error}"));
        Vec::new()
    });
    if let Some(namespace) = &arguments.namespace {
        timelines.retain(|timeline| timeline.about.identity.namespace == namespace);
    }
    timelines
}

async fn wait(arguments: &Explain, server: Option<&Server>, name: &str, limit: Duration) -> Result<Waited> {
    let say = match arguments.output {
        Output::Text => print,
        // Standard output is then one document.
        _ => |line: &str| Ok(std::io::stderr().write_all(line.as_bytes())?),
    };
    let wait = Wait {
        name,
        namespace: arguments.namespace.as_deref(),
        limit,
        deadline: Instant::now() + limit,
        say,
    };
    if let Some(server) = server {
        let (report, now) = ask(server).await?;
        return wait.run(Verdicts::Server(server), (Arc::new(report), now)).await;
    }
    let (driver, sources) = load_live(arguments).await?;
    let first = (driver.engine().snapshot(), Timestamp::now());
    wait.run(Verdicts::Own { driver: Box::new(driver), _sources: sources }, first).await
}

fn states(report: &Report) -> impl Iterator<Item = State> {
    report.subjects.values().map(|published| published.subject.state)
}

async fn as_text(report: &Report, server: Option<&Server>, now: Timestamp) -> Result<String> {
    let mut incidents = incidents::of(report);
    if !terminal::incidents::are_many(&incidents) {
        return Ok(terminal::render(report, now));
    }
    // Only the server knows which of its subjects fail alike.
    if let Some(server) = server {
        let own = std::mem::replace(&mut incidents, remote::incidents(server).await?);
        incidents::keep_those_of(&mut incidents, own.iter().flat_map(|incident| &incident.subjects));
    }
    Ok(terminal::incidents::render(report, &incidents, now))
}

async fn ask(server: &Server) -> Result<(Report, Timestamp)> {
    let (report, now) = remote::report(server, &[]).await?;
    sources::report_failures(platforms::built_in(), &report)?;
    Ok((report, now))
}

async fn judge(arguments: &Explain) -> Result<(Report, Timestamp)> {
    if !arguments.inputs.from.is_empty() {
        let (config, catalogue) = load_config(arguments.inputs.config.as_deref())?;
        return judge_saved(config, catalogue, arguments);
    }
    let (driver, _) = load_live(arguments).await?;
    Ok((Arc::unwrap_or_clone(driver.engine().snapshot()), arguments.now.unwrap_or_else(Timestamp::now)))
}

/// Reads the live sources, and judges. With `--wait` they go on for as long as the tasks are kept.
async fn load_live(arguments: &Explain) -> Result<(Driver, Vec<Task>)> {
    let (mut config, catalogue) = load_config(arguments.inputs.config.as_deref())?;
    let kubernetes = &mut config.kubernetes;
    kubernetes.kubeconfig = arguments.kubeconfig.clone().or(kubernetes.kubeconfig.take());
    kubernetes.context = arguments.context.clone().or(kubernetes.context.take());
    logging::for_explain();
    let catalogue = Arc::new(catalogue);
    let load = async |config: &Config| {
        let engine = Engine::new(config.settings(Mode::Live), catalogue.clone());
        let is_one_shot = arguments.wait.is_none();
        let (mut driver, tasks) = sources::start(engine, config, Recorder::default(), is_one_shot).await?;
        driver.load(arguments.now).await;
        anyhow::Ok((driver, tasks))
    };
    let mut loaded = load(&config).await?;
    // The controllers are in other namespaces, so only an account that may not see those reads the one alone.
    let report = loaded.0.engine().snapshot();
    let is_refused = report.sources.iter().any(|source| source.name == kube::OBJECTS && !source.up);
    if let Some(namespace) = arguments.namespace.as_ref().filter(|_| is_refused && report.subjects.is_empty())
    {
        drop(loaded);
        config.kubernetes.namespaces = List(vec![namespace.clone()]);
        loaded = load(&config).await?;
    }
    sources::report_failures(config.integrations, &loaded.0.engine().snapshot())?;
    Ok(loaded)
}

/// Returns the report, and the moment that it is as of.
pub(super) async fn judge_live(
    config: Config,
    catalogue: Catalogue,
    now: Option<Timestamp>,
) -> Result<(Report, Timestamp)> {
    let engine = Engine::new(config.settings(Mode::Live), Arc::new(catalogue));
    let driver = sources::once(engine, &config, Recorder::default(), now).await?;
    let report = Arc::unwrap_or_clone(driver.engine().snapshot());
    Ok((report, now.unwrap_or_else(Timestamp::now)))
}

/// Returns the report, and the moment that it is as of.
fn judge_saved(config: Config, catalogue: Catalogue, arguments: &Explain) -> Result<(Report, Timestamp)> {
    refuse_name_after_from(arguments)?;
    let present = arguments.now.unwrap_or_else(Timestamp::now);
    let mut loaders = saved::load(&config, &arguments.inputs.from, present)?.into_iter();
    let first = loaders.next().context("no file was read")?;
    let SavedInput { engine, config, gathered_at, newest, skipped, .. } =
        saved::open(&arguments.inputs, first, config, catalogue, warn)?;
    let given_time = arguments.now.or(gathered_at);
    let now = given_time.unwrap_or(present);
    let mut report = engine.judge_once(Vec::new(), now);
    sources::report_failures(config.integrations, &report)?;
    for loader in loaders {
        ensure!(
            !matches!(arguments.output, Output::Prometheus),
            "the files are from several installs, whose hosts may share a series; give one at a time"
        );
        let (config, catalogue) = load_config(arguments.inputs.config.as_deref())?;
        let other = saved::open(&arguments.inputs, loader, config, catalogue, warn)?;
        report.add_other_site(other.engine.judge_once(Vec::new(), now));
    }
    if report.subjects.is_empty() && report.findings.list.is_empty() {
        let paths: Vec<_> = arguments.inputs.from.iter().map(|path| path.display().to_string()).collect();
        if let Some(hint) = &report.findings.hint {
            bail!("no subject and no error is in {}. {hint}", paths.join(", "));
        }
        bail!(
            "no subject is in {}; {}include its top object, such as `kubectl get clusters.cluster.x-k8s.io -A -o yaml`",
            paths.join(", "),
            if skipped.is_empty() { "" } else { "fix what was skipped, or " }
        );
    }
    if let Some(newest) = newest {
        let is_any_stuck = states(&report).any(|state| state == State::Stuck);
        if newest.duration_since(now) > MAX_TIME_GAP {
            warn(&format!("the files go on until {newest:.0}, but are judged as of {now:.0}; check --now"));
        } else if is_any_stuck && given_time.is_none() && now.duration_since(newest) > MAX_TIME_GAP {
            warn(&format!(
                "the files end at {newest:.0}, but clocks run to the present; if they are old, give the time of saving with --now"
            ));
        }
    }
    Ok((report, now))
}

/// `--from` takes many paths, so a subject's name that follows it is taken for one more.
fn refuse_name_after_from(arguments: &Explain) -> Result<()> {
    let [_, .., last] = &arguments.inputs.from[..] else { return Ok(()) };
    let looks_like_a_name = || last.as_os_str() != "-" && last.extension().is_none() && !last.exists();
    if arguments.name.is_none() && looks_like_a_name() {
        bail!("there is no {}; if it is the name of a subject, put it before --from", last.display());
    }
    Ok(())
}

/// Drops the subjects that do not answer to the name, and fails if none is left.
fn keep_named(report: &mut Report, name: &str) -> Result<()> {
    let known: Vec<_> = report.worst_first().iter().map(|subject| subject.identity.title()).collect();
    report.subjects.retain(|_, published| published.subject.identity.answers_to(name));
    if !report.subjects.is_empty() {
        report.findings.list.clear();
        return Ok(());
    }
    match known.len() {
        0 => bail!("no subject is named `{name}`, and there are none"),
        1..=MAX_NAMES_SHOWN => bail!("no subject is named `{name}`; there are: {}", known.join(", ")),
        count => bail!(
            "no subject is named `{name}`; there are: {} and {} more",
            known[..MAX_NAMES_SHOWN].join(", "),
            count - MAX_NAMES_SHOWN
        ),
    }
}
