//! A Sunbeam node made of stand-ins: a script for each tool, and a socket for clusterd.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::symlink;
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use super::cloud::{Cloud, moment};
use crate::support::bundle::Bundle;
use crate::support::paths::in_repository;
use crate::support::poll::until;
use crate::support::report::Report;
use crate::support::stagewatch::{Server, Stagewatch};

const PROGRAMS: [&str; 8] =
    ["juju", "k8s", "microceph.ceph", "microceph", "systemctl", "journalctl", "sudo", "sunbeam"];
pub const TOOLS: [&str; 8] = ["juju", "clusterd", "k8s", "pods", "ceph", "microceph", "services", "logs"];
pub const MEMBERS_PATH: &str = "core/1.0/cluster";

#[derive(Default)]
pub struct Clusterd {
    /// The body for each path.
    pub answers: BTreeMap<String, String>,
    pub requests: Vec<String>,
    /// How long it takes to list the members, as it does when one of them hangs.
    pub member_delay: Duration,
}

pub struct Node {
    pub home: Stagewatch,
    pub clusterd: Arc<Mutex<Clusterd>>,
}

fn answer(mut stream: UnixStream, clusterd: &Mutex<Clusterd>) {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let Some(request) = head.first().map(|line| line.trim_end_matches(" HTTP/1.1")) else { return };
    let mut clusterd = clusterd.lock().unwrap();
    clusterd.requests.push(request.to_owned());
    if request.ends_with(MEMBERS_PATH) {
        std::thread::sleep(clusterd.member_delay);
    }
    let body = clusterd.answers.get(request.trim_start_matches("GET /").trim_start_matches("1.0/"));
    let (status, body) = body.map_or(("404 Not Found", "{}"), |body| ("200 OK", body));
    let _ = write!(stream, "HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
}

impl Node {
    pub fn new(cloud: &Cloud) -> Self {
        Self::with(cloud, |_| {})
    }

    /// Nothing says that Sunbeam is enabled: the folder of the socket must show it.
    pub fn with(cloud: &Cloud, configure: impl FnOnce(&mut Value)) -> Self {
        let intervals = BTreeMap::from(TOOLS.map(|tool| (tool, "300ms")));
        let sunbeam =
            json!({"socket": "state/control.socket", "node": "node1.example.net", "intervals": intervals});
        let mut config = json!({"sunbeam": sunbeam, "degraded_after": "0s", "definite_after": "0s"});
        configure(&mut config);
        let home = Stagewatch::without_credentials(config);
        ["bin", "answers", "state"].iter().for_each(|folder| fs::create_dir(home.path(folder)).unwrap());
        for program in PROGRAMS {
            symlink(in_repository("tests/fixtures/sunbeam/tool"), home.path("bin").join(program)).unwrap();
        }
        let listener = UnixListener::bind(home.path("state/control.socket")).unwrap();
        let node = Self { home, clusterd: Arc::default() };
        let clusterd = node.clusterd.clone();
        std::thread::spawn(move || {
            listener.incoming().flatten().for_each(|stream| answer(stream, &clusterd))
        });
        node.show(cloud);
        node
    }

    /// By renaming, so that no tool reads half an answer.
    pub fn put(&self, name: &str, text: &str) {
        fs::write(self.home.path("draft"), text).unwrap();
        fs::rename(self.home.path("draft"), self.home.path("answers").join(name)).unwrap();
    }

    /// Writes the log of a run of `sunbeam` that began at this time of day, as `HHMMSS`.
    pub fn log_run(&self, began: &str, arguments: &str, records: &str) {
        let folder = self.home.path("snap/openstack/common/logs");
        fs::create_dir_all(&folder).unwrap();
        let log = format!(
            "10:00:00,1 sunbeam.main DEBUG command: /snap/openstack/1/bin/sunbeam {arguments}\n{records}"
        );
        fs::write(folder.join(format!("sunbeam-20260301-{began}.000000.log")), log).unwrap();
    }

    /// The tool runs this script instead of answering.
    pub fn misbehave(&self, tool: &str, script: &str) {
        self.put(&format!("{tool}.sh"), script);
    }

    pub fn fail(&self, tool: &str, error: &str) {
        self.misbehave(tool, &format!("echo '{error}' >&2; exit 1"));
    }

    pub fn fix(&self, tool: &str) {
        fs::remove_file(self.home.path(&format!("answers/{tool}.sh"))).unwrap();
    }

    pub fn show(&self, cloud: &Cloud) {
        let mut models =
            vec![json!({"name": "admin/controller"}), json!({"name": "admin/openstack-machines"})];
        models
            .extend(cloud.control_plane.is_object().then(|| json!({"name": "node1.example.net/openstack"})));
        let controller =
            json!({"model": {"name": "controller", "type": "caas"}, "applications": {"controller": {}}});
        self.put("juju-controller", &controller.to_string());
        self.put("juju-openstack", &cloud.control_plane.to_string());
        self.put("juju-openstack-machines", &cloud.machines.to_string());
        self.put("juju", &json!({"models": models}).to_string());
        self.put("k8s", &cloud.k8s.to_string());
        self.put("pods", &cloud.pod_list());
        self.put("system-pods", r#"{"items": []}"#);
        self.put("microceph.ceph", &format!("\n{}", cloud.ceph));
        self.put(
            "microceph",
            "MicroCeph deployment summary:\n- node1 (192.0.2.11)\n  Services: mon, osd\n  Disks: 3\n",
        );
        self.put("systemctl", &cloud.systemd());

        let member = |(id, status)| json!({"name": format!("node{}.example.net", id + 1), "status": status, "role": cloud.roles});
        let members: Value = cloud.members.iter().enumerate().map(member).collect();
        let plans: Value = cloud.locks.iter().map(|(plan, _)| *plan).collect();
        let lock = |(plan, age): &(&str, i64)| {
            (
                format!("terraformlock/{plan}"),
                json!({"Created": moment(*age), "Who": "ubuntu@node1"}).to_string().into(),
            )
        };
        let lists = [(MEMBERS_PATH, members.clone()), ("nodes", members), ("terraformlock", plans)];
        let answers =
            lists.map(|(path, list)| (path.to_owned(), list)).into_iter().chain(cloud.locks.iter().map(lock));
        self.clusterd.lock().unwrap().answers = answers
            .map(|(path, metadata)| (path, json!({"type": "sync", "metadata": metadata}).to_string()))
            .collect();
    }

    /// Only the stand-ins can be found.
    fn command(&self, subcommand: &str) -> std::process::Command {
        let mut command = self.home.command(subcommand);
        command.env_remove("KUBECONFIG").env("PATH", self.home.path("bin"));
        command
    }

    pub fn serve(&self) -> Server<'_> {
        self.home.serve_with(self.command("serve"))
    }

    pub fn explain(&self) -> Report {
        let finished =
            crate::support::process::Process::spawn(self.command("explain").args(["-o", "json"])).wait();
        Report::parse(&finished.stdout)
    }

    #[track_caller]
    pub fn gather(&self) -> Bundle {
        Bundle::gather(self.command("gather"))
    }

    pub fn calls(&self) -> Vec<String> {
        fs::read_to_string(self.home.path("calls")).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// Returns once Juju has been asked often enough for its present answer to have been judged.
    pub fn wait_for_juju(&self) {
        let asked = || self.calls().iter().filter(|call| call.starts_with("juju models")).count();
        let before = asked();
        until("Juju to be asked again", asked, |now| *now >= before + 3);
    }
}
