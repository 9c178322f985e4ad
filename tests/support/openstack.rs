//! Real OpenStack services, run by `scripts/lab/openstack`, and a stand-in for what they cannot be made to do.

pub mod cli;
pub mod clusters;
pub mod project;
pub mod session;
pub mod stand_in;

use std::fs;
use std::ops::Deref;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use serde_json::{Value, json};

use self::session::Session;
use super::kubeconfig::Kubeconfig;
use super::metrics::Metrics;
use super::paths::in_repository;
use super::ports::Ports;
use super::process::run;
use super::stagewatch::Stagewatch;

const SCRIPT: &str = "scripts/lab/openstack";

/// The services that have quotas.
pub const SERVICES: [&str; 5] = ["nova", "cinder", "neutron", "octavia", "magnum"];

/// It takes most of a minute to start, so a test binary has only one.
static CLOUD: LazyLock<RwLock<Cloud>> = LazyLock::new(|| RwLock::new(Cloud::start(&SERVICES)));

pub struct Cloud {
    pub admin: Session,
    dir: PathBuf,
    _ports: Ports,
    _janitor: Child,
}

impl Cloud {
    /// For a test that keeps to projects of its own.
    pub fn shared() -> RwLockReadGuard<'static, Self> {
        CLOUD.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until no other test is using the cloud.
    pub fn exclusive() -> Exclusive {
        Exclusive(CLOUD.write().unwrap_or_else(PoisonError::into_inner))
    }

    /// A cloud of its own, with Keystone and these services.
    pub fn start(services: &[&str]) -> Self {
        let (dir, ports) = (tempfile::tempdir().unwrap().keep(), Ports::reserve());
        // A static is never dropped, but this pipe closes however the tests end. In a process group of its own,
        // the janitor outlives a Ctrl-C.
        let janitor = Command::new("sh")
            .args(["-c", r#"read -r _; "$0" down "$1"; rm -rf "$1""#])
            .args([&in_repository(SCRIPT), &dir])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .unwrap();
        let mut up = Command::new(in_repository(SCRIPT));
        let clouds = run(up.arg("up").arg(&dir).arg(ports.first.to_string()).args(services));
        let admin = Session::open(&read_entry(clouds.trim_end().into(), "admin"));
        Self { admin, dir, _ports: ports, _janitor: janitor }
    }

    /// From the lab's clouds.yaml: `admin`, `demo` or `demo-appcred`.
    pub fn entry(&self, name: &str) -> Value {
        read_entry(self.dir.join("clouds.yaml"), name)
    }

    /// It has a line for each request.
    pub fn log(&self, service: &str) -> String {
        fs::read_to_string(self.dir.join(format!("{service}.log"))).unwrap()
    }

    /// Changes a service's records behind its back, for states that only a missing worker could reach.
    pub fn sql(&self, service: &str, statement: &str) {
        let database = self.dir.join(service).join("main.db");
        run(Command::new("sqlite3").args(["-cmd", ".timeout 20000"]).arg(database).arg(statement));
    }

    fn script(&self, verb: &str, service: &str) -> Command {
        let mut command = Command::new(in_repository(SCRIPT));
        command.arg(verb).arg(&self.dir).arg(service);
        command
    }
}

fn read_entry(clouds: PathBuf, name: &str) -> Value {
    let clouds: Value = serde_saphyr::from_str(&fs::read_to_string(clouds).unwrap()).unwrap();
    clouds["clouds"][name].clone()
}

pub struct Exclusive(RwLockWriteGuard<'static, Cloud>);

impl Exclusive {
    /// The service starts again when the outage is dropped, so a failing test spoils no other.
    pub fn kill(&self, service: &str) -> Outage {
        run(&mut self.script("stop", service));
        Outage(self.script("start", service))
    }
}

impl Deref for Exclusive {
    type Target = Cloud;

    fn deref(&self) -> &Cloud {
        &self.0
    }
}

pub struct Outage(Command);

impl Drop for Outage {
    fn drop(&mut self) {
        let _ = self.0.status();
    }
}

/// The name under which `watching` puts its cloud in clouds.yaml.
pub const NAME: &str = "lab";

/// The binary, set to poll one cloud every second. `config` adds to that, or overrides it.
pub fn watching(entry: &Value, kubeconfig: Option<&Kubeconfig>, config: Value) -> Stagewatch {
    let mut merged = json!({"definite_after": "1s", "openstack": {"clouds": [NAME], "interval": "1s"}});
    merge(&mut merged, config);
    let stagewatch = match kubeconfig {
        Some(kubeconfig) => Stagewatch::new(kubeconfig, merged),
        None => {
            merged["kubernetes"] = json!({"enabled": false});
            Stagewatch::without_credentials(merged)
        }
    };
    write_clouds(&stagewatch, "clouds.yaml", json!({NAME: entry}));
    stagewatch
}

/// Writes a file of the shape of clouds.yaml to `~/.config/openstack`.
pub fn write_clouds(stagewatch: &Stagewatch, file: &str, clouds: Value) {
    let folder = stagewatch.path(".config/openstack");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(file), clouds_yaml(clouds)).unwrap();
}

pub fn clouds_yaml(clouds: Value) -> String {
    serde_saphyr::to_string(&json!({"clouds": clouds})).unwrap()
}

/// Key by key, at every depth.
pub fn merge(base: &mut Value, over: Value) {
    match over {
        Value::Object(fields) if base.is_object() => {
            fields.into_iter().for_each(|(key, value)| merge(&mut base[key], value))
        }
        other => *base = other,
    }
}

pub fn source(service: &str) -> String {
    format!("openstack/{NAME}/{service}")
}

/// Asserts that these services are up and have quota series, and that the others have none.
#[track_caller]
pub fn assert_only_read(metrics: &Metrics, services: &[&str]) {
    for service in SERVICES {
        let expected = services.contains(&service);
        assert_eq!(metrics.source_up(&source(service)) == Some(true), expected, "{service} in\n{metrics:?}");
        for name in ["quota_limit", "quota_used", "quota_headroom"] {
            let series = metrics.select(name, &[("openstack_service", service)]);
            assert_eq!(!series.is_empty(), expected, "{name} of {service} in\n{metrics:?}");
        }
    }
}

pub fn all_but(service: &str) -> Vec<&'static str> {
    SERVICES.into_iter().filter(|other| *other != service).collect()
}
