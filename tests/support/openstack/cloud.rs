//! Real OpenStack services, run by `scripts/lab/openstack`.
//!
//! They take most of a minute to start, so the tests of one run share a cloud. The first test that needs it starts
//! it, and it is stopped when the run ends.

use std::fs::{self, File};
use std::ops::Deref;
use std::os::unix::process::{CommandExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::LazyLock;
use std::{env, thread};

use serde_json::Value;

use super::SERVICES;
use super::session::Session;
use crate::support::paths::in_repository;
use crate::support::ports::Ports;
use crate::support::process::run;

/// The folder of the cloud that this run's tests share.
static SHARED_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    // Under `cargo test`, which has no such variable, all the tests are in this process.
    let run_id = env::var("NEXTEST_RUN_ID").unwrap_or_else(|_| format!("{:x}", fastrand::u128(..)));
    env::temp_dir().join(format!("stagewatch-cloud-{run_id}"))
});

pub struct Cloud {
    pub admin: Session,
    dir: PathBuf,
    /// On the shared cloud, the lock that keeps other tests from taking it or its services away.
    _lock: Option<File>,
}

impl Cloud {
    /// The shared cloud, for a test that keeps to projects of its own.
    pub fn shared() -> Self {
        Self::join_shared(File::lock_shared)
    }

    /// The shared cloud, once no other test is using it.
    pub fn exclusive() -> Exclusive {
        Exclusive(Self::join_shared(File::lock))
    }

    /// A cloud for this test alone, with Keystone and these services.
    pub fn start(services: &[&str]) -> Self {
        let dir = tempfile::tempdir().unwrap().keep();
        start_services(&dir, services, process::id());
        Self::sign_in(dir, None)
    }

    fn join_shared(take_lock: fn(&File) -> std::io::Result<()>) -> Self {
        let dir = SHARED_FOLDER.clone();
        fs::create_dir_all(&dir).unwrap();
        // One test at a time passes this point. So only one starts the cloud, and a test that waits to have the
        // cloud to itself is not overtaken for ever by tests that share it.
        let queue = File::create(dir.join("queue.lock")).unwrap();
        queue.lock().unwrap();

        if File::create_new(dir.join("attempted")).is_ok() {
            start_services(&dir, &SERVICES, runner_id());
            File::create(dir.join("started")).unwrap();
        }
        assert!(dir.join("started").exists(), "the cloud failed to start in an earlier test");

        let lock = File::create(dir.join("use.lock")).unwrap();
        take_lock(&lock).unwrap();
        drop(queue);
        Self::sign_in(dir, Some(lock))
    }

    fn sign_in(dir: PathBuf, lock: Option<File>) -> Self {
        Self { admin: Session::open(&read_entry(&dir, "admin")), dir, _lock: lock }
    }

    /// From the lab's clouds.yaml: `admin`, `demo` or `demo-appcred`.
    pub fn entry(&self, name: &str) -> Value {
        read_entry(&self.dir, name)
    }

    /// A service's log, which has a line for each request.
    pub fn log(&self, service: &str) -> String {
        fs::read_to_string(self.dir.join(format!("{service}.log"))).unwrap()
    }

    /// Changes a service's records behind its back, for states that only a missing worker could reach.
    pub fn sql(&self, service: &str, statement: &str) {
        let database = self.dir.join(service).join("main.db");
        run(Command::new("sqlite3").args(["-cmd", ".timeout 20000"]).arg(database).arg(statement));
    }
}

/// The process that lasts as long as the whole run of tests.
fn runner_id() -> u32 {
    if env::var_os("NEXTEST_RUN_ID").is_some() { parent_id() } else { process::id() }
}

/// Starts the services in `dir`. They are stopped, and `dir` is deleted, when the process `owner_id` ends.
fn start_services(dir: &Path, services: &[&str], owner_id: u32) {
    // In a process group of its own, the janitor outlives a Ctrl-C.
    let mut janitor = Command::new("sh")
        .args(["-c", r#"tail --pid="$2" -f /dev/null; "$0" down "$1"; rm -rf "$1""#])
        .arg(script_path())
        .arg(dir)
        .arg(owner_id.to_string())
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .unwrap();
    thread::spawn(move || janitor.wait());

    // Once Keystone listens on the first port, `Ports` gives the block to nobody else.
    let ports = Ports::reserve();
    run(script("up", dir).arg(ports.first.to_string()).args(services));
}

fn script_path() -> PathBuf {
    in_repository("scripts/lab/openstack")
}

fn script(verb: &str, dir: &Path) -> Command {
    let mut command = Command::new(script_path());
    command.arg(verb).arg(dir);
    command
}

fn read_entry(dir: &Path, name: &str) -> Value {
    let clouds: Value =
        serde_saphyr::from_str(&fs::read_to_string(dir.join("clouds.yaml")).unwrap()).unwrap();
    clouds["clouds"][name].clone()
}

/// The shared cloud, while no other test can use it.
pub struct Exclusive(Cloud);

impl Exclusive {
    /// The service starts again when the outage is dropped, so a failing test spoils no other.
    pub fn kill(&self, service: &str) -> Outage {
        run(script("stop", &self.dir).arg(service));
        let mut restart = script("start", &self.dir);
        restart.arg(service);
        Outage { restart }
    }
}

impl Deref for Exclusive {
    type Target = Cloud;

    fn deref(&self) -> &Cloud {
        &self.0
    }
}

pub struct Outage {
    restart: Command,
}

impl Drop for Outage {
    fn drop(&mut self) {
        let _ = self.restart.status();
    }
}
