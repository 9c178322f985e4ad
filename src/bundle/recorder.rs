//! Keeps what the sources show, less the fields that never enter a bundle.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};

use super::scrub::{ansible, objects};
use crate::facts::cloud::Boot;
use crate::facts::{self, Controller, Fact, Key, Kind};
use crate::sources::files::walk::MAX_LOG;
use crate::sources::{Question, Seen, Witness};

/// The end of a log, as much of it as `--from` reads.
#[derive(Default)]
pub struct Log {
    pub lines: VecDeque<String>,
    bytes: usize,
}

impl Log {
    fn push(&mut self, line: String) {
        self.bytes += line.len() + 1;
        self.lines.push_back(line);
        // Redaction can make a line a little longer.
        while self.bytes > MAX_LOG / 16 * 15
            && let Some(oldest) = self.lines.pop_front()
        {
            self.bytes -= oldest.len() + 1;
        }
    }
}

pub struct Recorded {
    /// Text, as a parsed document takes many times the memory.
    pub json: String,
    /// It is kept although it gave no object: an Event, or something malformed.
    pub stands_alone: bool,
}

/// Texts are redacted only when they are written, as that needs every cluster's private values.
#[derive(Default)]
pub struct Recording {
    pub objects: BTreeMap<Key, Recorded>,
    pub workloads: BTreeMap<Key, Vec<Value>>,
    pub controller_logs: BTreeMap<(Controller, Key), Log>,
    pub job_logs: BTreeMap<Key, Log>,
    pub servers: BTreeMap<Key, Value>,
    pub sunbeam: BTreeMap<Question, String>,
}

#[derive(Clone)]
pub struct Recorder(Arc<Mutex<Option<Recording>>>);

impl Recorder {
    pub fn start() -> Self {
        Self(Arc::new(Mutex::new(Some(Recording::default()))))
    }

    pub fn witness(&self) -> Witness {
        let shared = self.0.clone();
        Arc::new(move |seen| {
            if let Some(recording) = shared.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
                recording.add(seen);
            }
        })
    }

    pub fn stop(self) -> Recording {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default()
    }
}

/// The items of a built-in kind's list do not say what they are.
fn pruned(kind: Kind, version: &str, json: &str) -> Option<Value> {
    let mut object: Value = serde_json::from_str(json).ok()?;
    let group = kind.resource()?.group;
    let version = if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") };
    let fields = object.as_object_mut()?;
    fields.entry("apiVersion").or_insert(version.into());
    fields.entry("kind").or_insert(kind.name().into());
    objects::prune(&mut object);
    Some(object)
}

impl Recording {
    fn add(&mut self, seen: Seen) {
        match seen {
            Seen::Object { kind, version, json } => self.object(kind, version, json),
            Seen::Workload { cluster, objects } => {
                let objects = objects.iter().filter_map(|(kind, json)| pruned(*kind, "v1", json));
                self.workloads.insert(cluster.clone(), objects.collect());
            }
            Seen::ControllerLine { controller, pod, line } => {
                self.controller_logs.entry((controller, pod.clone())).or_default().push(line.to_owned());
            }
            Seen::JobLine { log, line } => {
                self.job_logs.entry(log.clone()).or_default().push(ansible::prune(line));
            }
            Seen::Server { key, server, console } => {
                let mut document = json!({"server": {
                    "id": server["id"], "tenant_id": server["tenant_id"], "status": server["status"],
                    "fault": {"message": server["fault"]["message"]},
                }});
                if let Some(console) = console {
                    document["output"] = Boot::telling_lines(console).into();
                }
                self.servers.insert(key.clone(), document);
            }
            Seen::Sunbeam { question, answer } => drop(self.sunbeam.insert(question, answer.to_owned())),
        }
    }

    fn object(&mut self, kind: Kind, version: &str, json: &str) {
        let stands_alone = match facts::parse(kind, json.as_bytes()) {
            Ok(Some(Fact::Object(_))) => false,
            Ok(Some(Fact::Remark(remark))) if remark.filed_under().is_some() => true,
            Ok(_) => return,
            Err(_) => true,
        };
        if let Some((key, object)) = facts::identify(kind, json.as_bytes()).zip(pruned(kind, version, json)) {
            self.objects.insert(key, Recorded { json: object.to_string(), stands_alone });
        }
    }
}
