//! Runs a tool with no shell and no input, for a bounded time and a bounded output.

use std::io::ErrorKind;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{Child, Command};

use crate::clients::Sink;
use crate::platforms::sunbeam::config::Sunbeam;
use crate::platforms::sunbeam::question::Question;

const MAX_OUTPUT: usize = 16 << 20;
const MAX_ERROR: usize = 4096;
/// For sudo to pass SIGTERM on to a command that stagewatch may not signal itself.
const GRACE: Duration = Duration::from_millis(500);
const REFUSALS: [&str; 6] = [
    "a password is required",
    "not allowed to",
    "not in the sudoers",
    "ermission denied",
    "enough permissions",
    "nsufficient permissions",
];

pub struct Runner {
    tool: &'static str,
    prefix: Vec<String>,
    timeout: Duration,
    sink: Sink,
    /// One that outlived its signals. No other is started beside it, so they cannot pile up.
    survivor: Option<Child>,
}

/// Ends the whole group when dropped, so also when stagewatch stops in the middle of a command.
struct Group(Option<Pid>);

impl Group {
    fn of(child: &Child) -> Self {
        Self(child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)))
    }

    fn signal(&self, signal: Signal) {
        if let Some(group) = self.0 {
            let _ = kill_process_group(group, signal);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}

/// Reads to the end. `kept` holds what came first, also if this is cancelled.
async fn drain(
    pipe: Option<impl AsyncRead + Unpin>,
    kept: &mut Vec<u8>,
    limit: usize,
    stop_when_full: bool,
) -> Result<(), ()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    let mut chunk = vec![0; 16 << 10];
    while let Ok(length @ 1..) = pipe.read(&mut chunk).await {
        let room = limit - kept.len();
        kept.extend_from_slice(&chunk[..length.min(room)]);
        if length > room && stop_when_full {
            return Err(());
        }
    }
    Ok(())
}

impl Runner {
    pub fn new(config: &Sunbeam, tool: &'static str, sink: &Sink) -> Self {
        Self {
            tool,
            prefix: config.prefix(tool),
            timeout: config.timeout.0,
            sink: sink.clone(),
            survivor: None,
        }
    }

    fn spawn(&self, words: &[&str]) -> Result<Child, String> {
        let mut words = self.prefix.iter().map(String::as_str).chain(words.iter().copied());
        let program = words.next().unwrap_or_default();
        let mut command = Command::new(program);
        command.args(words).env("TZ", "UTC").env("LC_ALL", "C.UTF-8").env("NO_COLOR", "1");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        command.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => self.missing(program),
            _ => format!("`{program}` was refused: {error}"),
        })
    }

    fn missing(&self, program: &str) -> String {
        format!("`{program}` is missing; put /snap/bin in PATH, or add {} to sunbeam.skip", self.tool)
    }

    /// The error says which of missing, hung, refused or failed it was.
    pub async fn text(&mut self, words: &[&str]) -> Result<String, String> {
        let title = title(words);
        if self.survivor.as_mut().is_some_and(|child| matches!(child.try_wait(), Ok(None))) {
            return Err(format!("{title} did not answer within its time, and cannot be ended"));
        }
        let mut child = self.spawn(words)?;
        let mut group = Group::of(&child);
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let (mut output, mut errors) = (Vec::new(), Vec::new());
        let work = async {
            tokio::try_join!(
                drain(stdout, &mut output, MAX_OUTPUT, true),
                drain(stderr, &mut errors, MAX_ERROR, false)
            )?;
            Ok::<_, ()>(child.wait().await)
        };
        let outcome = tokio::time::timeout(self.timeout, work).await;
        let said = String::from_utf8_lossy(&errors).trim().to_owned();
        let Ok(Ok(status)) = outcome else {
            // The leader is not reaped until both signals are sent, so its id cannot pass to another process.
            group.signal(Signal::TERM);
            tokio::time::sleep(GRACE).await;
            drop(group);
            self.survivor = tokio::time::timeout(GRACE, child.wait()).await.is_err().then_some(child);
            let limit = humantime::format_duration(self.timeout);
            return Err(match outcome {
                Ok(_) => format!("{title} printed more than {} MiB, and was ended", MAX_OUTPUT >> 20),
                Err(_) => {
                    format!("{title} did not answer within {limit}, and was ended. {said}").trim().to_owned()
                }
            });
        };
        group.0 = None;
        match status {
            Ok(status) if status.success() => Ok(String::from_utf8_lossy(&output).into_owned()),
            _ if said.ends_with("command not found") => Err(self.missing(words.first().unwrap_or(&""))),
            _ if REFUSALS.iter().any(|words| said.contains(words)) => Err(format!(
                "{title} was refused: {said}. Allow it in sudoers, and set sunbeam.prefixes.{} to `sudo -n`",
                self.tool
            )),
            Ok(status) if said.is_empty() => Err(format!("{title} failed with {status}")),
            _ => Err(format!("{title} failed: {said}")),
        }
    }

    /// What is not understood is never quoted, as it may hold anything.
    pub async fn parsed<T>(
        &mut self,
        question: Question,
        words: &[&str],
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, String> {
        let answer = self.text(words).await?;
        let parsed = parse(&answer).inspect(|_| question.record(&self.sink, &answer));
        parsed.ok_or_else(|| format!("{} printed something that is not its usual output", title(words)))
    }

    pub async fn json<T>(
        &mut self,
        question: Question,
        words: &[&str],
        parse: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<T, String> {
        self.parsed(question, words, |text| parse(&serde_json::from_str(text).ok()?)).await
    }
}

fn title(words: &[&str]) -> String {
    format!("`{}`", words[..words.len().min(2)].join(" "))
}
