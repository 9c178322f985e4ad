//! Polls one service of a configured cloud: first what it lists for the whole cloud, then each project's quotas.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio::time::{Instant, sleep_until};

use super::{Context, quotas};
use crate::clients::Task;
use crate::clients::openstack::cloud::Cloud;
use crate::clients::openstack::session::CloudError;
use crate::core::engine::{Status, Update};
use crate::core::facts::quota::{Project, Quotas};
use crate::core::facts::store::Coverage;
use crate::core::facts::{Object, Str};
use crate::platforms::integration::listing::CloudListing;
use crate::platforms::openstack::facts::Service;
use crate::platforms::openstack::requests::QuotasRequest;

/// The first report waits no longer than this for the quotas of a large cloud.
const MAX_LOADING_TIME: Duration = Duration::from_secs(30);

pub struct Poller {
    context: Arc<Context>,
    cloud: Arc<Cloud>,
    service: Service,
    source: String,
    listings: Vec<&'static CloudListing>,
    /// The ids of the projects whose quotas are published.
    published: BTreeSet<Str>,
    /// Whether the first report waits for this poller. One that starts later reports no health until it has read its
    /// service, because a source that is loading counts as up.
    is_loading: bool,
}

impl Poller {
    pub fn new(context: Arc<Context>, cloud: Arc<Cloud>, service: Service, is_loading: bool) -> Self {
        let source = cloud.source(service.name());
        let mut listings = context.listings.clone();
        listings.retain(|listing| listing.service == service.name());
        Self { context, cloud, service, source, listings, published: BTreeSet::new(), is_loading }
    }

    pub async fn start(self) -> Task {
        if self.is_loading {
            self.report_health(Status::Loading).await;
        }
        Task::spawn(self.run())
    }

    /// A service that is switched off, or not in the catalog, is no source at all and lists nothing.
    pub async fn retire(self) {
        self.report_health(Status::Retired).await;
        for listing in &self.listings {
            self.publish_listing(listing, Vec::new()).await;
        }
    }

    /// Withdraws the quotas that an earlier poller of this service may have published.
    pub async fn withdraw_all_quotas(&mut self) {
        self.published = self.cloud.projects.borrow().iter().map(|project| project.id.clone()).collect();
        self.withdraw_quotas_except(&HashSet::new()).await;
    }

    async fn run(mut self) {
        let interval = self.context.config.interval.0;
        let mut has_warned = false;
        loop {
            let started = Instant::now();
            let status = match self.round().await {
                Ok(()) => Status::Up,
                Err(error) => Status::Down(self.describe(&error)),
            };
            // The warning comes only once: a round that takes about the interval would warn every other time.
            if status == Status::Up && started.elapsed() > interval && !has_warned {
                has_warned = true;
                let seconds = started.elapsed().as_secs();
                tracing::warn!(
                    source = self.source,
                    "a round took {seconds} s, longer than openstack.interval; raise that or openstack.concurrency"
                );
            }
            self.is_loading = false;
            self.report_health(status).await;
            sleep_until(started + interval).await;
        }
    }

    async fn report_health(&self, status: Status) {
        self.context.sink.health(&self.source, "", status).await;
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

    /// Returns the first error of the round.
    async fn round(&mut self) -> Result<(), CloudError> {
        let listed = self.read_listings().await;
        let mut read_projects = HashSet::new();
        let outcome = match listed {
            Err(error) if error.is_general() => Err(error),
            _ => {
                let quotas_read = self.read_quotas(&mut read_projects).await;
                listed.and(quotas_read)
            }
        };
        self.withdraw_quotas_except(&read_projects).await;
        outcome
    }

    async fn read_listings(&self) -> Result<(), CloudError> {
        let mut outcome = Ok(());
        for listing in &self.listings {
            match (listing.read)(&self.cloud, &self.context.sections).await {
                Ok(objects) => self.publish_listing(listing, objects).await,
                Err(error) => {
                    if listing.is_kept_on_error {
                        self.context.sink.coverage(listing.kind, &self.cloud.name, Coverage::Stale).await;
                    } else {
                        self.publish_listing(listing, Vec::new()).await;
                    }
                    outcome = outcome.and(Err(error));
                }
            }
        }
        outcome
    }

    async fn publish_listing(&self, listing: &CloudListing, objects: Vec<Object>) {
        self.context.sink.replace(listing.kind, &self.cloud.name, objects).await;
        self.context.sink.coverage(listing.kind, &self.cloud.name, Coverage::Complete).await;
    }

    /// Publishes each project's quotas as they arrive, and adds its id to `read_projects`. An error that concerns one
    /// project does not stop the others.
    async fn read_quotas(&mut self, read_projects: &mut HashSet<Str>) -> Result<(), CloudError> {
        let started = Instant::now();
        let (cloud, service) = (self.cloud.clone(), self.service);
        let projects = cloud.projects.borrow().clone();
        let mut waiting: BTreeMap<&Str, &Project> =
            projects.iter().map(|project| (&project.id, project)).collect();
        let mut running = FuturesUnordered::new();
        let mut outcome = Ok(());
        loop {
            while running.len() < self.context.config.concurrency
                && let Some(project) = self.take_next_project(&mut waiting)
            {
                let cloud = &cloud;
                running.push(async move { (project, quotas::read(cloud, service, project).await) });
            }
            match running.next().await {
                None => return outcome,
                Some((_, Err(error))) if error.is_general() => return Err(error),
                Some((_, Err(error))) => outcome = outcome.and(Err(error)),
                Some((project, Ok(object))) => {
                    read_projects.insert(project.id.clone());
                    self.published.insert(project.id.clone());
                    self.context.sink.send(Update::objects([object])).await;
                }
            }
            if self.is_loading && outcome.is_ok() && started.elapsed() > MAX_LOADING_TIME {
                self.is_loading = false;
                self.report_health(Status::Up).await;
            }
        }
    }

    /// Projects with a subject under way go first, also if the subject appears in the middle of a round.
    fn take_next_project<'a>(&self, waiting: &mut BTreeMap<&'a Str, &'a Project>) -> Option<&'a Project> {
        let requests = self.context.requests.borrow();
        let requested = requests.each::<QuotasRequest>().find_map(|request| waiting.remove(&request.project));
        requested.or_else(|| waiting.pop_first().map(|(_, project)| project))
    }

    /// A quota that could not be read is absent, not old.
    async fn withdraw_quotas_except(&mut self, kept_projects: &HashSet<Str>) {
        let withdrawn: Vec<_> = self.published.extract_if(.., |id| !kept_projects.contains(id)).collect();
        for project_id in withdrawn {
            let key = Quotas::key(&self.cloud.name, &project_id, self.service.name());
            self.context.sink.send(Update::Gone(key)).await;
        }
    }
}
