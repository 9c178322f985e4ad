//! Asks Nova about the single servers that judgements request: for the fault of one in ERROR, or for the end of the
//! console log of one that never joined.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};

use serde_json::json;
use tokio::sync::Semaphore;

use super::Context;
use crate::clients::openstack::cloud::{Cloud, escape};
use crate::clients::openstack::session::CloudError;
use crate::clients::{Sink, Task};
use crate::core::engine::Update;
use crate::core::facts::Object;
use crate::platforms::openstack::bundle;
use crate::platforms::openstack::facts::{ServerReport, Service};
use crate::platforms::openstack::requests::ServerRequest;

const CONSOLE_LINES: u32 = 300;

/// Keeps a task running for each request, and withdraws a server's report when its request ends.
pub async fn serve(context: Arc<Context>) {
    let permits = Arc::new(Semaphore::new(context.config.concurrency));
    let mut requests = context.requests.clone();
    let mut tasks = BTreeMap::<ServerRequest, Task>::new();
    loop {
        let requested = requests.borrow_and_update().distinct::<ServerRequest>();
        let ended: Vec<_> = tasks.extract_if(.., |request, _| !requested.contains(request)).collect();
        for (request, task) in ended {
            task.stop().await;
            context.sink.send(Update::Gone(request.server)).await;
        }
        for request in requested {
            tasks
                .entry(request.clone())
                .or_insert_with(|| Task::spawn(poll(context.clone(), permits.clone(), request)));
        }
        if requests.changed().await.is_err() {
            return;
        }
    }
}

/// Publishes the server's report at each interval, until the report is final.
async fn poll(context: Arc<Context>, permits: Arc<Semaphore>, request: ServerRequest) {
    loop {
        let permit = permits.acquire().await;
        let report = match search_clouds(&context, &request).await {
            Ok(report) => report,
            Err(reason) => ServerReport { error: Some(reason), ..ServerReport::default() },
        };
        drop(permit);
        let is_final = report.is_final();
        context.sink.send(Update::objects([Object::outside(request.server.clone(), None, report)])).await;
        if is_final {
            return;
        }
        tokio::time::sleep(context.config.interval.0).await;
    }
}

/// Tries each cloud that can read the server's project. The error is that of the last one.
async fn search_clouds(context: &Context, request: &ServerRequest) -> Result<ServerReport, String> {
    let project_id = &request.server.namespace;
    let tenant_clouds = context.tenant_clouds.read().unwrap_or_else(PoisonError::into_inner).clone();
    let mut reason = "no configured cloud can read its project".to_owned();
    for cloud in context.configured_clouds.iter().chain(&tenant_clouds) {
        let can_read_project =
            cloud.has_project(project_id) || cloud.session().await.is_ok_and(|session| session.is_admin);
        if !can_read_project {
            continue;
        }
        reason = match read_server(cloud, &context.sink, request).await {
            Ok(Some(report)) => return Ok(report),
            Ok(None) | Err(CloudError::Status(404)) => {
                "Nova has no such server in the cluster's project".to_owned()
            }
            Err(error) => format!("Nova: {error}"),
        };
    }
    Err(reason)
}

/// `None` for a server of another project: a tenant can write any id into a status, and an admin's token would read
/// any server.
async fn read_server(
    cloud: &Cloud,
    sink: &Sink,
    request: &ServerRequest,
) -> Result<Option<ServerReport>, CloudError> {
    let key = &request.server;
    let path = format!("/servers/{}", escape(&key.name));
    let reply = cloud.get(Service::Nova, &path).await?;
    let server = &reply["server"];
    if server["tenant_id"] != key.namespace.as_str() {
        return Ok(None);
    }
    let console_log = if request.console && server["status"] == "ACTIVE" {
        Some(read_console_log(cloud, &path).await?)
    } else {
        None
    };
    sink.recorder.record(|recording| bundle::record_server(recording, key, server, console_log.as_deref()));
    Ok(Some(ServerReport::parse(server, console_log.as_deref())))
}

async fn read_console_log(cloud: &Cloud, server_path: &str) -> Result<String, CloudError> {
    let action = json!({"os-getConsoleOutput": {"length": CONSOLE_LINES}});
    let reply = cloud.request(Service::Nova.into(), &format!("{server_path}/action"), Some(&action)).await?;
    reply["output"].as_str().map(str::to_owned).ok_or(CloudError::Malformed)
}
