//! Watches CaaS Jobs and their pods, and reads their logs, only while the CaaS CRDs are installed.

use std::sync::Arc;

use super::api::Api;
use super::watch::{self, Target};
use super::{OBJECTS, job_logs};
use crate::config::Config;
use crate::facts::store::Coverage;
use crate::facts::{Kind, Str};
use crate::sources::{Sink, Status, Task, Wants};

pub struct Jobs {
    /// `None` if no logs are read.
    max_streams: Option<usize>,
    watches: Vec<(Target, Task)>,
    /// It outlives the CRDs, so that it can drop what it has read.
    logs: Option<Task>,
}

impl Jobs {
    pub fn new(config: &Config) -> Self {
        let max_streams = config.kubernetes.logs.enabled.then_some(config.caas.max_log_streams);
        Self { max_streams, watches: Vec::new(), logs: None }
    }

    pub async fn start(&mut self, api: &Api, namespaces: &[Str], sink: &Sink, wants: &Wants) {
        if !self.watches.is_empty() {
            return;
        }
        for namespace in namespaces {
            for kind in [Kind::Job, Kind::JobPod] {
                let target = Target { source: OBJECTS, kind, version: "v1", namespace: namespace.clone() };
                self.watches.push((target.clone(), watch::start(api, target, sink, Arc::default()).await));
            }
        }
        if let Some(max_streams) = self.max_streams.filter(|_| self.logs.is_none()) {
            self.logs =
                Some(Task::spawn(job_logs::serve(api.clone(), max_streams, sink.clone(), wants.clone())));
        }
    }

    pub async fn stop(&mut self, sink: &Sink) {
        for (target, task) in self.watches.drain(..) {
            task.stop().await;
            sink.coverage(target.kind, &target.namespace, Coverage::Stale).await;
            sink.replace(target.kind, &target.namespace, Vec::new()).await;
            sink.health(OBJECTS, &target.part(), Status::Retired).await;
        }
    }
}
