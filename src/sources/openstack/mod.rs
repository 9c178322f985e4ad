//! The OpenStack sources: one for each service of each cloud, so that a dead service costs only its own series.

mod account;
mod catalog;
mod cloud;
pub mod ironic;
mod poll;
mod readers;
mod servers;
mod session;
mod tenants;

use std::sync::{Arc, RwLock};

use super::kube::Secrets;
use super::{Sink, Status, Task, Wants};
use crate::config::OpenStack;
use crate::facts::Kind;
use crate::facts::store::Coverage;
use cloud::Cloud;

/// What the tasks of this source share.
struct Context {
    config: OpenStack,
    sink: Sink,
    wants: Wants,
    /// Those of the configuration.
    clouds: Vec<Arc<Cloud>>,
    /// Those that clusters' own credentials have opened.
    tenants: RwLock<Vec<Arc<Cloud>>>,
}

/// Says that it is loading before it returns, so that the engine waits for it.
pub async fn start(config: &OpenStack, secrets: Secrets, sink: &Sink, wants: Wants) -> Vec<Task> {
    let clouds = config.cloud_names().iter().map(|name| Arc::new(Cloud::configured(name, config))).collect();
    let context = Arc::new(Context {
        config: config.clone(),
        sink: sink.clone(),
        wants,
        clouds,
        tenants: RwLock::default(),
    });
    let mut tasks = vec![Task::spawn(servers::serve(context.clone()))];
    // Magnum clusters that the state file holds for any other cloud are dropped.
    sink.coverage(Kind::MagnumCluster, "", Coverage::Complete).await;
    for cloud in &context.clouds {
        sink.health(&cloud.source(poll::KEYSTONE), "", Status::Loading).await;
        sink.coverage(Kind::MagnumCluster, &cloud.name, Coverage::Stale).await;
        tasks.push(Task::spawn(poll::keystone(context.clone(), cloud.clone())));
    }
    if config.cluster_credentials.enabled {
        tasks.push(Task::spawn(tenants::serve(context, secrets)));
    }
    tasks
}
