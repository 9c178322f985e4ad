//! The command line, and the wiring of sources, engine and outputs.

pub(crate) mod demo;
mod doctor;
mod explain;
mod gather;
mod logging;
mod remote;
mod report;
mod saved;
mod serve;
mod signals;
pub(crate) mod sources;
mod wait;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::config::{Config, WebFile};
use crate::core::causes::{Catalogue, redact};
use crate::{pack, platforms};

/// The exit status for an error, or for too little evidence. `explain` keeps 1 for "something is stuck".
const EXIT_ERROR: u8 = 2;

/// Says which stage a provisioning is in, for how long, why, and what to type next.
#[derive(Parser)]
#[command(name = "stagewatch", version, after_help = "To see it work with no cluster: stagewatch demo")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Watch continuously and serve metrics
    Serve(serve::Serve),
    /// Diagnose once, live or from saved files
    #[command(
        after_help = "Exit status: 0 if nothing is stuck, failed or degraded; 1 if something is; 2 if it could not tell.\n\
            With --wait: 0 once it is ready; 1 as soon as it is in trouble; 2 if the time runs out, or it is deleted."
    )]
    Explain(explain::Explain),
    /// Say how often provisioning worked, how long it took, and which causes cost the most
    #[command(after_help = "Exit status: 0 with a report; 2 if there is no history, or on an error.")]
    Report(report::Arguments),
    /// Save what the live sources see, redacted, for `explain --from` elsewhere
    Gather(gather::Gather),
    /// Check the sources, Prometheus, Alertmanager and the links of alerts, and say what to change. It only reads
    #[command(
        after_help = "Exit status: 0 if all that was checked is in order; 1 if something is not; 2 on an error."
    )]
    Doctor(doctor::Doctor),
    /// Serve an invented fleet, with no cluster, cloud or configuration
    Demo(serve::Listening),
    /// Write the alerts, Alertmanager's configuration, the runbooks and the dashboards
    Generate {
        /// The configuration: YAML, or TOML if its name ends in .toml
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
        /// The folder to write alerts/, dashboards/, deploy/ and docs/ in
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// Write only these parts
        #[arg(long, value_name = "PART", value_delimiter = ',')]
        only: Vec<pack::Part>,
    },
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
    /// Check a configuration file and the causes files that it names
    CheckConfig {
        /// YAML, or TOML if its name ends in .toml
        file: PathBuf,
    },
}

#[derive(Args)]
struct Inputs {
    /// The configuration: YAML, or TOML if its name ends in .toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read saved files, folders or archives (- for standard input), and touch no network
    #[arg(long, value_name = "PATH", num_args = 1..)]
    from: Vec<PathBuf>,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    // Fails only if a provider is installed already.
    let _ = rustls::crypto::aws_lc_rs::default_provider().install_default();
    run(cli.command).unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "error: {}", redact::printable(&format!("{error:#}")));
        ExitCode::from(EXIT_ERROR)
    })
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Serve(arguments) => block_on(serve::serve(arguments))?,
        Command::Demo(arguments) => block_on(serve::demo(arguments))?,
        Command::Explain(arguments) => return block_on(explain::run(arguments)),
        Command::Report(arguments) => block_on(report::run(arguments))?,
        Command::Gather(arguments) => block_on(gather::run(arguments))?,
        Command::Doctor(arguments) => return block_on(doctor::run(arguments)),
        Command::Generate { config, out, only } => {
            let (config, catalogue) = load_config(config.as_deref())?;
            let count = pack::write(&config, &catalogue, &only, &out)?;
            print(&format!("Wrote {count} files under {}\n", out.display()))?;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "stagewatch", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
        Command::CheckConfig { file } => {
            let (config, _) = load_config(Some(&file))?;
            if let Some(web_file) = &config.web.config_file {
                WebFile::load(web_file)?;
            }
            print(&format!("{} is valid.\n", file.display()))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn load_config(path: Option<&Path>) -> Result<(Config, Catalogue)> {
    Config::load(platforms::built_in(), path)
}

/// Runs a command. The engine has this thread, and the sources one more: with two, the sources would spend their time
/// waking each other.
fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let result = runtime.block_on(work);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    result
}

fn warn(text: &str) {
    let _ = writeln!(std::io::stderr(), "warning: {text}");
}

/// Writes to standard output. A reader that stops early, as `head` does, is no error.
fn print(text: &str) -> Result<()> {
    match anstream::stdout().lock().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the output"),
        _ => Ok(()),
    }
}
