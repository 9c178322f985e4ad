//! A real API server for one test, run by `scripts/lab/kube`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use super::api::Api;
use super::crds;
use super::kubeconfig::Kubeconfig;
use super::locks::try_lock;
use super::paths::in_repository;
use super::ports::Ports;
use super::process::run;

/// More API servers than this starve each other on two cores.
const MOST_AT_ONCE: usize = 2;

pub struct Lab {
    /// Acts as the admin.
    pub api: Arc<Api>,
    pub kubeconfig: Kubeconfig,
    servers: Servers,
}

struct Servers {
    dir: TempDir,
    ports: Ports,
    _slot: File,
}

impl Lab {
    /// With no CRDs.
    pub fn start() -> Self {
        let slot = wait_for_slot();
        let servers = Servers { dir: tempfile::tempdir().unwrap(), ports: Ports::reserve(), _slot: slot };
        run(servers.script("up").arg(servers.ports.first.to_string()));

        let server = format!("https://127.0.0.1:{}", servers.ports.first);
        let authority = fs::read_to_string(servers.dir.path().join("certs/apiserver.crt")).unwrap();
        let token = token_in(&servers.dir.path().join("kubeconfig"));
        Self {
            api: Arc::new(Api::new(&server, &authority, &token)),
            kubeconfig: Kubeconfig::new(&server, &authority, &token),
            servers,
        }
    }

    /// With the CRDs of Cluster API `v1beta2`, CAPO and the addon provider.
    pub fn with_cluster_api() -> Self {
        let lab = Self::start();
        crds::install(&lab.api, &[crds::cluster_api("v1beta2"), crds::addons()].concat());
        lab
    }

    /// The admin's kubeconfig as the script wrote it, for other tools.
    pub fn kubeconfig_path(&self) -> PathBuf {
        self.servers.dir.path().join("kubeconfig")
    }

    /// Credentials of the service account `default/NAME`, which has no rights until it is given a role.
    pub fn user(&self, name: &str) -> Kubeconfig {
        let path = run(self.servers.script("user").arg(name));
        let mut kubeconfig = self.kubeconfig.clone();
        kubeconfig.user["token"] = token_in(Path::new(path.trim_end())).into();
        kubeconfig
    }

    pub fn kill_api_server(&self) {
        run(&mut self.servers.script("stop"));
    }

    pub fn restart_api_server(&self) {
        run(&mut self.servers.script("start"));
    }
}

impl Servers {
    fn script(&self, verb: &str) -> Command {
        let mut command = Command::new(in_repository("scripts/lab/kube"));
        command.arg(verb).arg(self.dir.path());
        command
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        let _ = self.script("down").status();
    }
}

fn wait_for_slot() -> File {
    loop {
        match (0..MOST_AT_ONCE).find_map(|slot| try_lock(&format!("lab-{slot}"))) {
            Some(slot) => return slot,
            None => sleep(Duration::from_millis(200)),
        }
    }
}

fn token_in(kubeconfig: &Path) -> String {
    let config: Value = serde_saphyr::from_str(&fs::read_to_string(kubeconfig).unwrap()).unwrap();
    config["users"][0]["user"]["token"].as_str().unwrap().into()
}
