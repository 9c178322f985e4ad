//! The sources of CaaS, beside the watches on its kinds: the logs of job pods, and ARA.

mod ara;
mod job_logs;

use super::{config, kinds};
use crate::clients::Task;
use crate::platforms::integration::SourceContext;

pub async fn start(context: &SourceContext) -> Vec<Task> {
    let Some(kubernetes) = &context.kubernetes else { return Vec::new() };
    let config = context.sections.get::<config::Caas>();
    let mut tasks = Vec::from_iter(ara::start(&config.ara, &context.sink, context.requests.clone()).await);
    if kubernetes.logs.enabled {
        tasks.push(start_job_logs(context, config.max_log_streams));
    }
    tasks
}

/// The source starts once the CaaS CRDs are served. It outlives them, so that it can drop what it has read.
fn start_job_logs(context: &SourceContext, max_streams: usize) -> Task {
    let connection = context.connection.clone();
    let (sink, requests) = (context.sink.clone(), context.requests.clone());
    Task::spawn(async move {
        if let Some(api) = connection.when_served(kinds::CAAS_CLUSTER).await {
            job_logs::serve(api, max_streams, sink, requests).await;
        }
    })
}
