//! The rounds of a configured cloud: Keystone for the projects, then each service on its own.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::time::{Instant, sleep_until};

use super::{Context, readers};
use crate::clients::Task;
use crate::clients::openstack::cloud::Cloud;
use crate::clients::openstack::session::CloudError;
use crate::core::engine::{Status, Update};
use crate::core::facts::quota::{Project, Quotas, Service};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Object, Str};
use crate::platforms::openstack::kinds;
use crate::platforms::openstack::requests::QuotasRequest;

pub const KEYSTONE: &str = "keystone";

/// The first report waits no longer than this for the quotas of a large cloud.
const FIRST_ROUND: Duration = Duration::from_secs(30);

pub async fn keystone(context: Arc<Context>, cloud: Arc<Cloud>) {
    let (sink, source) = (&context.sink, cloud.source(KEYSTONE));
    let mut services = BTreeMap::<Service, Option<Task>>::new();
    let mut at_start = true;
    loop {
        let next = Instant::now() + context.config.interval.0;
        let status = match identify(&context, &cloud).await {
            Ok((offered, unknown)) => {
                for service in Service::ALL {
                    let wanted =
                        offered.contains(&service) && (service != Service::Magnum || context.config.magnum);
                    if services.get(&service).map(Option::is_some) != Some(wanted) {
                        let earlier = services.remove(&service).flatten();
                        services.insert(
                            service,
                            Poller::new(&context, &cloud, service, at_start).restart(earlier, wanted).await,
                        );
                    }
                }
                match unknown.is_empty() {
                    true => Status::Up,
                    false => Status::Down(format!(
                        "openstack.projects: this account sees no project `{}`",
                        unknown.join("`, `")
                    )),
                }
            }
            Err(CloudError::Forbidden) => Status::Down(
                "listing projects is forbidden; openstack.projects needs the role admin".to_owned(),
            ),
            Err(error) => Status::Down(error.to_string()),
        };
        sink.health(&source, "", status).await;
        at_start = false;
        sleep_until(next).await;
    }
}

/// Returns the services in the catalog, and the configured projects that were not found.
async fn identify(context: &Context, cloud: &Cloud) -> Result<(Vec<Service>, Vec<String>), CloudError> {
    let session = cloud.session().await?;
    let (projects, unknown) = readers::projects(cloud, &session, &context.config.projects).await?;
    context
        .sink
        .replace(kinds::PROJECT, &cloud.name, projects.iter().cloned().map(Project::into_object).collect())
        .await;
    cloud.projects.send_replace(Arc::new(projects));
    Ok((session.endpoints.keys().copied().collect(), unknown))
}

struct Poller {
    context: Arc<Context>,
    cloud: Arc<Cloud>,
    service: Service,
    source: String,
    /// The projects whose quotas are published.
    published: BTreeSet<Str>,
    /// The first report waits for it. One that begins later says nothing until it has been read, as a source
    /// that is loading counts as up.
    loading: bool,
}

impl Poller {
    fn new(context: &Arc<Context>, cloud: &Arc<Cloud>, service: Service, loading: bool) -> Self {
        let source = cloud.source(service.name());
        Self {
            context: context.clone(),
            cloud: cloud.clone(),
            service,
            source,
            published: BTreeSet::new(),
            loading,
        }
    }

    /// A service that is not in the catalog is no source at all.
    async fn restart(mut self, earlier: Option<Task>, wanted: bool) -> Option<Task> {
        if let Some(task) = earlier {
            task.stop().await;
            self.published = self.cloud.projects.borrow().iter().map(|project| project.id.clone()).collect();
            self.withdraw_all_but(&HashSet::new()).await;
        }
        if !wanted {
            self.context.sink.health(&self.source, "", Status::Retired).await;
            self.publish_extras(Vec::new()).await;
        } else if self.loading {
            self.context.sink.health(&self.source, "", Status::Loading).await;
        }
        wanted.then(|| Task::spawn(self.run()))
    }

    async fn run(mut self) {
        let interval = self.context.config.interval.0;
        let mut warned = false;
        loop {
            let began = Instant::now();
            let status = self.round().await.map_or_else(Status::Down, |()| Status::Up);
            // Only once: a round that takes about the interval would warn every other time.
            if status == Status::Up && began.elapsed() > interval && !std::mem::replace(&mut warned, true) {
                let seconds = began.elapsed().as_secs();
                tracing::warn!(
                    source = self.source,
                    "a round took {seconds} s, longer than openstack.interval; raise that or openstack.concurrency"
                );
            }
            self.loading = false;
            self.context.sink.health(&self.source, "", status).await;
            sleep_until(began + interval).await;
        }
    }

    fn describe(&self, error: &CloudError) -> String {
        let roles = match self.service {
            Service::Octavia => "load-balancer_observer or load-balancer_member in the project",
            _ => "reader or member in the project",
        };
        match error {
            CloudError::Forbidden => {
                format!("{error}; the account needs the role {roles}, or admin for other projects")
            }
            other => other.to_string(),
        }
    }

    async fn round(&mut self) -> Result<(), String> {
        let extras = self.extras().await;
        let mut read = HashSet::new();
        let quotas = match &extras {
            Err(error) if error.is_general() => Ok(()),
            _ => self.quotas(&mut read).await,
        };
        self.withdraw_all_but(&read).await;
        extras.and(quotas).map_err(|error| self.describe(&error))
    }

    /// What the service gives beside quotas.
    async fn extras(&self) -> Result<(), CloudError> {
        let outcome = match self.service {
            Service::Nova => readers::flavors(&self.cloud, "").await,
            Service::Neutron => readers::address_pools(&self.cloud).await,
            Service::Magnum => readers::magnum_clusters(&self.cloud, &self.context.config.projects).await,
            Service::Cinder | Service::Octavia => Ok(Vec::new()),
        };
        match outcome {
            // Magnum's clusters keep their identity while it is down.
            Err(_) if self.service == Service::Magnum => {
                self.context
                    .sink
                    .coverage(
                        crate::platforms::magnum::kinds::MAGNUM_CLUSTER,
                        &self.cloud.name,
                        Coverage::Stale,
                    )
                    .await;
            }
            _ => self.publish_extras(outcome.clone().unwrap_or_default()).await,
        }
        outcome.map(drop)
    }

    async fn publish_extras(&self, objects: Vec<Object>) {
        let kind = match self.service {
            Service::Nova => kinds::FLAVORS,
            Service::Neutron => kinds::ADDRESS_POOL,
            Service::Magnum => crate::platforms::magnum::kinds::MAGNUM_CLUSTER,
            Service::Cinder | Service::Octavia => return,
        };
        self.context.sink.replace(kind, &self.cloud.name, objects).await;
        self.context.sink.coverage(kind, &self.cloud.name, Coverage::Complete).await;
    }

    /// Projects with a subject under way go first, also if that comes about in the middle of a round.
    async fn quotas(&mut self, read: &mut HashSet<Str>) -> Result<(), CloudError> {
        let (context, cloud, service, began) =
            (self.context.clone(), self.cloud.clone(), self.service, Instant::now());
        let projects = cloud.projects.borrow().clone();
        let mut queue: BTreeMap<&Str, &Project> =
            projects.iter().map(|project| (&project.id, project)).collect();
        let (mut running, mut outcome) = (FuturesUnordered::new(), Ok(()));
        loop {
            while running.len() < context.config.concurrency {
                let urgent = context
                    .wants
                    .borrow()
                    .each::<QuotasRequest>()
                    .find_map(|request| queue.remove(&request.project));
                let Some(project) = urgent.or_else(|| Some(queue.pop_first()?.1)) else { break };
                let cloud = &cloud;
                running.push(async move { (project, readers::quotas(cloud, service, project).await) });
            }
            match running.next().await {
                None => return outcome,
                Some((_, Err(error))) if error.is_general() => return Err(error),
                Some((_, Err(error))) => outcome = outcome.and(Err(error)),
                Some((project, Ok(object))) => {
                    read.insert(project.id.clone());
                    self.published.insert(project.id.clone());
                    context.sink.send(Update::objects([object])).await;
                }
            }
            if self.loading && outcome.is_ok() && began.elapsed() > FIRST_ROUND {
                self.loading = false;
                context.sink.health(&self.source, "", Status::Up).await;
            }
        }
    }

    /// A quota that could not be read is absent, not old.
    async fn withdraw_all_but(&mut self, read: &HashSet<Str>) {
        for id in self.published.extract_if(.., |id| !read.contains(id)).collect::<Vec<_>>() {
            self.context.sink.send(Update::Gone(Quotas::key(&self.cloud.name, &id, self.service))).await;
        }
    }
}
