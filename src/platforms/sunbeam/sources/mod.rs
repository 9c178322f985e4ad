//! The sources of a Sunbeam node: a tool each, with its own health and interval.

pub mod clusterd;
pub mod command;
pub mod tools;

use std::collections::BTreeSet;
use std::time::Duration;

use tokio::sync::watch;

use super::config::Sunbeam;
use super::facts as sunbeam;
use super::facts::{Part, Slot, short_name};
use crate::clients::{Sink, Task};
use crate::core::engine::{Status, Update};
use crate::core::facts::{Key, Str};
use clusterd::Clusterd;
use command::Runner;
use tools::Reading;

/// This node's roles, as far as clusterd has told them.
#[derive(Clone, PartialEq)]
enum Roles {
    NotAsked,
    Unknown,
    Known(BTreeSet<Str>),
}

#[derive(Clone, Copy)]
struct Tool {
    name: &'static str,
    answers: &'static [Slot],
    /// It is installed only on nodes with this role.
    role: Option<&'static str>,
}

const CLUSTERD: Tool = Tool { name: "clusterd", answers: &[Slot::Members, Slot::Plans], role: None };
const COMMANDS: [Tool; 6] = [
    Tool { name: "juju", answers: &Slot::MODELS, role: None },
    Tool { name: "k8s", answers: &[Slot::Kubernetes], role: Some("control") },
    Tool { name: "pods", answers: &[Slot::Pods], role: Some("control") },
    Tool { name: "ceph", answers: &[Slot::Ceph], role: Some("storage") },
    Tool { name: "microceph", answers: &[Slot::MicroCeph], role: Some("storage") },
    Tool { name: "services", answers: &[Slot::Services], role: None },
];

/// The socket goes when clusterd stops, and its folder stays.
pub fn is_node(config: &Sunbeam) -> bool {
    config.enabled.unwrap_or_else(|| config.socket.parent().is_some_and(std::path::Path::exists))
}

fn node_name(config: &Sunbeam) -> Str {
    let kernels = || rustix::system::uname().nodename().to_string_lossy().into_owned();
    short_name(&config.node.clone().unwrap_or_else(kernels)).into()
}

fn active_deployment() -> Option<Part> {
    let path = std::env::home_dir()?.join(".local/share/openstack/deployments.yaml");
    sunbeam::active_deployment(&std::fs::read_to_string(path).ok()?)
}

/// Each source says that it is loading before this returns, so that the engine waits for it.
pub async fn start(config: &Sunbeam, sink: &Sink) -> Vec<Task> {
    let node = node_name(config);
    let known = [Part::Node(node.clone())].into_iter().chain(active_deployment());
    sink.send(Update::objects(known.map(Part::into_object))).await;
    let is_wanted = |tool: &Tool| !config.skip.iter().any(|skipped| skipped == tool.name);
    let (tell_roles, roles) =
        watch::channel(if is_wanted(&CLUSTERD) { Roles::NotAsked } else { Roles::Unknown });
    let mut tasks = Vec::new();
    for tool in COMMANDS.into_iter().filter(is_wanted) {
        let source = Source::new(tool, config, sink).await;
        tasks.push(Task::spawn(poll_command(source, Runner::new(config, tool.name, sink), roles.clone())));
    }
    if is_wanted(&CLUSTERD) {
        let source = Source::new(CLUSTERD, config, sink).await;
        tasks.push(Task::spawn(poll_clusterd(source, Clusterd::new(config, sink), node, tell_roles)));
    }
    tasks
}

struct Source {
    tool: Tool,
    interval: Duration,
    sink: Sink,
    /// What it delivered last.
    keys: BTreeSet<Key>,
}

impl Source {
    async fn new(tool: Tool, config: &Sunbeam, sink: &Sink) -> Self {
        let source =
            Self { tool, interval: config.interval(tool.name), sink: sink.clone(), keys: BTreeSet::new() };
        source.health(Status::Loading).await;
        source
    }

    async fn health(&self, status: Status) {
        self.sink.health(&format!("sunbeam/{}", self.tool.name), "", status).await;
    }

    async fn replace(&mut self, parts: Vec<Part>, status: Status) {
        let objects: Vec<_> = parts.into_iter().map(Part::into_object).collect();
        let earlier = std::mem::replace(&mut self.keys, objects.iter().map(|it| it.key.clone()).collect());
        self.sink.send(Update::objects(objects)).await;
        for key in earlier.difference(&self.keys) {
            self.sink.send(Update::Gone(key.clone())).await;
        }
        self.health(status).await;
    }

    async fn deliver(&mut self, reading: Reading) {
        match reading {
            Ok(parts) => self.replace(parts, Status::Up).await,
            Err(error) => {
                let failures = self.tool.answers.iter().map(|slot| Part::failure(*slot, &error)).collect();
                // A node that has yet to bootstrap or join is not broken.
                let status =
                    if clusterd::is_not_bootstrapped(&error) { Status::Up } else { Status::Down(error) };
                self.replace(failures, status).await;
            }
        }
    }
}

async fn poll_command(mut source: Source, mut runner: Runner, mut roles: watch::Receiver<Roles>) {
    if source.tool.role.is_some() {
        let _ = roles.wait_for(|roles| *roles != Roles::NotAsked).await;
    }
    loop {
        let is_elsewhere = match (source.tool.role, &*roles.borrow()) {
            (Some(role), Roles::Known(roles)) => !roles.contains(role),
            _ => false,
        };
        if is_elsewhere {
            source.replace(Vec::new(), Status::Retired).await;
        } else {
            let reading = match source.tool.answers {
                [Slot::Kubernetes] => tools::kubernetes(&mut runner).await,
                [Slot::Pods] => tools::pods(&mut runner).await,
                [Slot::Ceph] => tools::ceph(&mut runner).await,
                [Slot::MicroCeph] => tools::microceph(&mut runner).await,
                [Slot::Services] => tools::services(&mut runner).await,
                _ => tools::juju(&mut runner).await,
            };
            source.deliver(reading).await;
        }
        tokio::time::sleep(source.interval).await;
    }
}

async fn poll_clusterd(mut source: Source, mut clusterd: Clusterd, node: Str, roles: watch::Sender<Roles>) {
    loop {
        let members = clusterd.members().await;
        let own = members.iter().flatten().find(|member| short_name(&member.name) == node);
        let told = match (own, &members) {
            (Some(own), _) if !own.roles.is_empty() => Roles::Known(own.roles.keys().cloned().collect()),
            (_, Err(error)) if clusterd::is_not_bootstrapped(error) => Roles::Known(BTreeSet::new()),
            // A node keeps its roles while clusterd is down.
            (_, Err(_)) if *roles.borrow() != Roles::NotAsked => roles.borrow().clone(),
            _ => Roles::Unknown,
        };
        roles.send_replace(told);
        let reading = match members {
            Ok(members) => {
                clusterd.locks().await.map(|plans| vec![Part::Members(members), Part::Plans(plans)])
            }
            Err(error) => Err(error),
        };
        source.deliver(reading).await;
        tokio::time::sleep(source.interval).await;
    }
}
