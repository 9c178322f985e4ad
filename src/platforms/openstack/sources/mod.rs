//! The OpenStack sources: one for each service of each cloud, so that a dead service costs only its own series.

mod poll;
pub mod readers;
mod servers;
mod tenants;

use std::sync::{Arc, RwLock};

use super::config::OpenStack;
use crate::clients::kube::Connection;
use crate::clients::openstack::cloud::Cloud;
use crate::clients::{Requests, Sink, Task};
use crate::core::engine::Status;
use crate::core::facts::store::Coverage;

/// What the tasks of this source share.
struct Context {
    config: OpenStack,
    sink: Sink,
    wants: Requests,
    /// Those of the configuration.
    clouds: Vec<Arc<Cloud>>,
    /// Those that clusters' own credentials have opened.
    tenants: RwLock<Vec<Arc<Cloud>>>,
}

/// Says that it is loading before it returns, so that the engine waits for it.
pub async fn start(config: &OpenStack, secrets: Connection, sink: &Sink, wants: Requests) -> Vec<Task> {
    let clouds =
        config.cloud_names().iter().map(|name| Arc::new(Cloud::configured(name, config.timing()))).collect();
    let context = Arc::new(Context {
        config: config.clone(),
        sink: sink.clone(),
        wants,
        clouds,
        tenants: RwLock::default(),
    });
    let mut tasks = vec![Task::spawn(servers::serve(context.clone()))];
    // Magnum clusters that the state file holds for any other cloud are dropped.
    sink.coverage(crate::platforms::magnum::kinds::MAGNUM_CLUSTER, "", Coverage::Complete).await;
    for cloud in &context.clouds {
        sink.health(&cloud.source(poll::KEYSTONE), "", Status::Loading).await;
        sink.coverage(crate::platforms::magnum::kinds::MAGNUM_CLUSTER, &cloud.name, Coverage::Stale).await;
        tasks.push(Task::spawn(poll::keystone(context.clone(), cloud.clone())));
    }
    if config.cluster_credentials.enabled {
        tasks.push(Task::spawn(tenants::serve(context, secrets)));
    }
    tasks
}
