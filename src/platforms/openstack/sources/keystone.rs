//! Polls a configured cloud's Keystone for its projects and its catalog, and keeps a poller running for each service
//! in that catalog.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;
use strum::VariantArray;
use tokio::time::{Instant, sleep_until};

use super::Context;
use super::poller::Poller;
use crate::clients::Task;
use crate::clients::openstack::cloud::Cloud;
use crate::clients::openstack::session::{CloudError, Session, Target};
use crate::core::engine::Status;
use crate::core::facts::quota::Project;
use crate::platforms::openstack::config::Projects;
use crate::platforms::openstack::facts::{self, Service};
use crate::platforms::openstack::kinds;

/// The last part of the source's name.
pub const SOURCE: &str = "keystone";

pub async fn poll(context: Arc<Context>, cloud: Arc<Cloud>) {
    let source = cloud.source(SOURCE);
    let mut keystone = Keystone { context, cloud, pollers: BTreeMap::new(), is_first_round: true };
    loop {
        let next_round = Instant::now() + keystone.context.config.interval.0;
        let status = match keystone.round().await {
            Ok(status) => status,
            Err(CloudError::Forbidden) => Status::Down(
                "listing projects is forbidden; openstack.projects needs the role admin".to_owned(),
            ),
            Err(error) => Status::Down(error.to_string()),
        };
        keystone.context.sink.health(&source, "", status).await;
        keystone.is_first_round = false;
        sleep_until(next_round).await;
    }
}

struct Keystone {
    context: Arc<Context>,
    cloud: Arc<Cloud>,
    /// Each service's task, or `None` for a service that was retired. Empty until a catalog has been read.
    pollers: BTreeMap<Service, Option<Task>>,
    is_first_round: bool,
}

impl Keystone {
    async fn round(&mut self) -> Result<Status, CloudError> {
        let session = self.cloud.session().await?;
        let projects = read_projects(&self.cloud, &session, &self.context.config.projects).await?;
        let status = status_of(&self.context.config.projects, &projects);
        let objects = projects.iter().map(facts::project_object).collect();
        self.context.sink.replace(kinds::PROJECT, &self.cloud.name, objects).await;
        self.cloud.projects.send_replace(Arc::new(projects));

        for &service in Service::VARIANTS {
            let is_in_catalog = session.catalog.url(service.spec()).is_some();
            let is_enabled = service != Service::Magnum || self.context.config.magnum;
            self.set_polling(service, is_in_catalog && is_enabled).await;
        }
        Ok(status)
    }

    /// Starts or retires a service's poller, unless that has been done.
    async fn set_polling(&mut self, service: Service, should_poll: bool) {
        if self.pollers.get(&service).is_some_and(|task| task.is_some() == should_poll) {
            return;
        }
        let mut poller = Poller::new(self.context.clone(), self.cloud.clone(), service, self.is_first_round);
        if let Some(Some(running)) = self.pollers.remove(&service) {
            running.stop().await;
            poller.withdraw_all_quotas().await;
        }
        let task = if should_poll {
            Some(poller.start().await)
        } else {
            poller.retire().await;
            None
        };
        self.pollers.insert(service, task);
    }
}

/// The projects whose quotas are to be read.
async fn read_projects(
    cloud: &Cloud,
    session: &Session,
    selection: &Projects,
) -> Result<Vec<Project>, CloudError> {
    let path = match selection {
        Projects::All => "/projects",
        Projects::Listed(_) if session.is_admin => "/projects",
        // Anyone may ask for their own projects, which also shows that Keystone is up.
        Projects::Listed(_) | Projects::Own => "/auth/projects",
    };
    let parse = |item: Value| Some(cloud.project(session, item["id"].as_str()?, item["name"].as_str()?));
    let mut visible = match cloud.list(Target::Keystone, path, "projects", parse).await {
        Err(CloudError::Forbidden) if *selection == Projects::Own => Vec::new(),
        outcome => outcome?,
    };
    match selection {
        Projects::All => Ok(visible),
        Projects::Listed(names) => {
            visible.retain(|project| names.iter().any(|name| has_id_or_name(project, name)));
            Ok(visible)
        }
        Projects::Own => match &session.project {
            Some((id, name)) => Ok(vec![cloud.project(session, id, name)]),
            None => Err(CloudError::SignIn(
                "the token has no project; give auth.project_name or auth.project_id".to_owned(),
            )),
        },
    }
}

/// The source is down while the configuration lists a project that was not found.
fn status_of(selection: &Projects, found: &[Project]) -> Status {
    let Projects::Listed(names) = selection else { return Status::Up };
    let is_unknown = |name: &&str| !found.iter().any(|project| has_id_or_name(project, name));
    let unknown: Vec<_> = names.iter().map(String::as_str).filter(is_unknown).collect();
    if unknown.is_empty() {
        Status::Up
    } else {
        Status::Down(format!("openstack.projects: this account sees no project `{}`", unknown.join("`, `")))
    }
}

fn has_id_or_name(project: &Project, id_or_name: &str) -> bool {
    project.id == id_or_name || project.name == id_or_name
}
