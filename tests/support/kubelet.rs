//! A stand-in for a kubelet's log endpoint, to which the real API server forwards requests for pod logs.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::{io, mem};

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::api::Api;
use super::mock::{Mock, Reply, Request};

pub const NODE: &str = "management-0";

type Line = (Timestamp, String);

#[derive(Default)]
struct Container {
    current: Vec<Line>,
    previous: Option<Vec<Line>>,
    restarts: u32,
}

/// By `NAMESPACE/POD/CONTAINER`.
type Containers = Mutex<BTreeMap<String, Container>>;

pub struct Kubelet {
    mock: Mock,
    containers: Arc<Containers>,
}

impl Kubelet {
    /// Also registers its Node.
    pub fn start(api: &Api) -> Self {
        let containers = Arc::new(Containers::default());
        let served = Arc::clone(&containers);
        let mock =
            Mock::start(move |request: &Request, reply: &mut Reply| serve_log(&served, request, reply));
        api.apply(&json!({
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {"name": NODE},
            "status": {
                "addresses": [{"type": "InternalIP", "address": mock.address.ip()}],
                "daemonEndpoints": {"kubeletEndpoint": {"Port": mock.address.port()}},
            },
        }));
        Self { mock, containers }
    }

    pub fn create(&self, container: &str) {
        self.containers.lock().unwrap().insert(container.into(), Container::default());
    }

    /// Adds lines to a container's log, dated now.
    pub fn write(&self, container: &str, text: &str) {
        let lines = text.lines().map(|line| (Timestamp::now(), line.to_owned()));
        self.containers.lock().unwrap().get_mut(container).unwrap().current.extend(lines);
    }

    /// Ends the streams that follow the log, which becomes the previous one. Returns the restart count.
    pub fn restart(&self, container: &str) -> u32 {
        let mut containers = self.containers.lock().unwrap();
        let container = containers.get_mut(container).unwrap();
        container.previous = Some(mem::take(&mut container.current));
        container.restarts += 1;
        container.restarts
    }

    pub fn remove(&self, container: &str) {
        self.containers.lock().unwrap().remove(container);
    }

    pub fn requests(&self, container: &str) -> Vec<Request> {
        self.mock.requests().into_iter().filter(|request| container_of(request) == container).collect()
    }
}

fn container_of(request: &Request) -> &str {
    request.path.trim_start_matches("/containerLogs/")
}

fn serve_log(containers: &Containers, request: &Request, reply: &mut Reply) -> io::Result<()> {
    let snapshot = || {
        let containers = containers.lock().unwrap();
        let container = containers.get(container_of(request))?;
        let lines = if request.flag("previous") { container.previous.as_ref()? } else { &container.current };
        Some((container.restarts, lines.clone()))
    };
    let Some((restarts, mut lines)) = snapshot() else {
        return reply.head(400, &[]).and_then(|()| reply.send("container not found"));
    };
    let since = since(request);
    let tail = request.query.get("tailLines").map_or(usize::MAX, |count| count.parse().unwrap());
    let mut sent = lines.len().saturating_sub(tail);

    reply.head(200, &[("Content-Type", "text/plain")])?;
    loop {
        for (time, text) in lines[sent..].iter().filter(|(time, _)| *time >= since) {
            let prefix = if request.flag("timestamps") { format!("{time:.9} ") } else { String::new() };
            reply.send(&format!("{prefix}{text}\n"))?;
        }
        sent = lines.len();
        if !request.flag("follow") || request.flag("previous") {
            return Ok(());
        }
        reply.pause()?;
        match snapshot() {
            Some((count, latest)) if count == restarts => lines = latest,
            _ => return Ok(()),
        }
    }
}

fn since(request: &Request) -> Timestamp {
    match (request.query.get("sinceTime"), request.query.get("sinceSeconds")) {
        (Some(time), _) => time.parse().unwrap(),
        (None, Some(seconds)) => Timestamp::now() - SignedDuration::from_secs(seconds.parse().unwrap()),
        (None, None) => Timestamp::MIN,
    }
}
