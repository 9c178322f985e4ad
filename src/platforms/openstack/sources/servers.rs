//! Asks Nova about the single servers that a judgement wants: the fault of one in ERROR, or the end of the console
//! log of one that never joined.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::Context;
use crate::clients::openstack::cloud::{Cloud, escape};
use crate::clients::openstack::session::CloudError;
use crate::clients::{Sink, Task};
use crate::core::engine::Update;
use crate::core::facts::quota::Service;
use crate::core::facts::{Key, Object};
use crate::platforms::openstack::facts::{Boot, ServerReport};
use crate::platforms::openstack::requests::ServerRequest;

const CONSOLE_LINES: u32 = 300;

pub async fn serve(context: Arc<Context>) {
    let permits = Arc::new(Semaphore::new(context.config.concurrency));
    let (mut wants, mut running) = (context.wants.clone(), BTreeMap::<(Key, bool), Task>::new());
    loop {
        let requests = wants.borrow_and_update().distinct::<ServerRequest>();
        let wanted: Vec<_> = requests.into_iter().map(|request| (request.server, request.console)).collect();
        for ((key, _), task) in running.extract_if(.., |want, _| !wanted.contains(want)).collect::<Vec<_>>() {
            task.stop().await;
            context.sink.send(Update::Gone(key)).await;
        }
        for want in wanted {
            running
                .entry(want.clone())
                .or_insert_with(|| Task::spawn(poll(context.clone(), permits.clone(), want)));
        }
        if wants.changed().await.is_err() {
            return;
        }
    }
}

/// The key's namespace is the cluster's project, and its name the server's id.
async fn poll(context: Arc<Context>, permits: Arc<Semaphore>, (key, console): (Key, bool)) {
    loop {
        let permit = permits.acquire().await;
        let report = find(&context, &key, console)
            .await
            .unwrap_or_else(|error| ServerReport { error: Some(error), ..ServerReport::default() });
        drop(permit);
        let settled = report.fault.is_some() || matches!(report.boot, Some(Boot::Failed(_) | Boot::Finished));
        let object = Object::outside(key.clone(), None, report);
        context.sink.send(Update::objects([object])).await;
        if settled {
            return;
        }
        tokio::time::sleep(context.config.interval.0).await;
    }
}

async fn find(context: &Context, key: &Key, console: bool) -> Result<ServerReport, String> {
    let tenants = context.tenants.read().unwrap_or_else(|poisoned| poisoned.into_inner()).clone();
    let mut outcome = Err("no configured cloud can read its project".to_owned());
    for cloud in context.clouds.iter().chain(&tenants) {
        if cloud.has_project(&key.namespace) || cloud.session().await.is_ok_and(|session| session.is_admin) {
            outcome = match read(cloud, &context.sink, key, console).await {
                Ok(Some(report)) => return Ok(report),
                Ok(None) | Err(CloudError::Status(404)) => {
                    Err("Nova has no such server in the cluster's project".to_owned())
                }
                Err(error) => Err(format!("Nova: {error}")),
            };
        }
    }
    outcome
}

/// A tenant can write any id into a status, and an admin's token would read any server. `None` for one of
/// another project.
async fn read(
    cloud: &Cloud,
    sink: &Sink,
    key: &Key,
    console: bool,
) -> Result<Option<ServerReport>, CloudError> {
    let path = format!("/servers/{}", escape(&key.name));
    let reply = cloud.get(Service::Nova, &path).await?;
    let server = &reply["server"];
    if server["tenant_id"] != key.namespace.as_str() {
        return Ok(None);
    }
    let mut log = Value::Null;
    if console && server["status"] == "ACTIVE" {
        let action = json!({"os-getConsoleOutput": {"length": CONSOLE_LINES}});
        log = cloud.request(Some(Service::Nova), &format!("{path}/action"), Some(&action)).await?;
        log["output"].as_str().ok_or(CloudError::Malformed)?;
    }
    let console = log["output"].as_str();
    sink.recorder.record(|recording| {
        crate::platforms::openstack::bundle::record_server(recording, key, server, console)
    });
    Ok(Some(ServerReport::of(server, console)))
}
