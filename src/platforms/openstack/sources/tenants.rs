//! Reads a cluster's project and quotas with the cluster's own credentials, where that is switched on.
//!
//! A tenant's broken Secret is that cluster's missing evidence. It takes no source down.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures::StreamExt;
use tokio::time::Instant;

use super::{Context, readers};
use crate::clients::kube::{Connection, SecretError};
use crate::clients::openstack::account::Account;
use crate::clients::openstack::cloud::Cloud;
use crate::core::engine::{Status, Update};
use crate::core::facts::quota::{Project, Service};
use crate::core::facts::{Key, Object};
use crate::platforms::openstack::facts::Access;
use crate::platforms::openstack::requests::Credential;

const SOURCE: &str = "cluster_credentials";

/// The Secret's content, and the cloud that was made of it.
type Opened = (BTreeMap<String, Vec<u8>>, Arc<Cloud>);

struct Tenants {
    context: Arc<Context>,
    secrets: Connection,
    opened: BTreeMap<Credential, Option<Opened>>,
    published: BTreeSet<Key>,
}

pub async fn serve(context: Arc<Context>, secrets: Connection) {
    let (mut wants, interval) = (context.wants.clone(), context.config.interval.0);
    let mut tenants = Tenants { context, secrets, opened: BTreeMap::new(), published: BTreeSet::new() };
    let mut next = Instant::now();
    loop {
        let mut wanted = wants.borrow_and_update().distinct::<Credential>();
        let full = Instant::now() >= next;
        if full {
            next = Instant::now() + interval;
            tenants.opened.retain(|identity, _| wanted.contains(identity));
        } else {
            wanted.retain(|identity| !tenants.opened.contains_key(identity));
        }
        tenants.round(wanted, full).await;
        if let Ok(Err(_)) = tokio::time::timeout_at(next, wants.changed()).await {
            return;
        }
    }
}

impl Tenants {
    /// A full round also withdraws what it did not find.
    async fn round(&mut self, identities: BTreeSet<Credential>, full: bool) {
        let context = self.context.clone();
        let attempts: Vec<_> = identities.iter().map(|identity| self.open(identity)).collect();
        let outcomes: Vec<_> =
            futures::stream::iter(attempts).buffered(context.config.concurrency).collect().await;
        let (mut objects, mut projects, mut status) = (Vec::new(), BTreeMap::new(), Status::Up);
        for (identity, (opened, access)) in identities.into_iter().zip(outcomes) {
            if let Err(SecretError::Forbidden(why)) = &access {
                status = Status::Down(why.clone());
            }
            let access: Access = access.map_err(|error| error.to_string());
            if let (Some((_, cloud)), Ok(project)) = (&opened, &access)
                && !context.clouds.iter().any(|configured| configured.has_project(&project.id))
            {
                projects
                    .insert((project.cloud.clone(), project.id.clone()), (cloud.clone(), project.clone()));
            }
            objects.push(Object::outside(identity.key(), None, access));
            self.opened.insert(identity, opened);
        }
        let clouds = self.opened.values().flatten().map(|(_, cloud)| cloud.clone()).collect();
        *context.tenants.write().unwrap_or_else(|poisoned| poisoned.into_inner()) = clouds;

        let reads: Vec<_> = projects.into_values().map(|(cloud, project)| read(cloud, project)).collect();
        objects
            .extend(futures::stream::iter(reads).buffer_unordered(context.config.concurrency).concat().await);
        let keys: BTreeSet<_> = objects.iter().map(|object| object.key.clone()).collect();
        context.sink.send(Update::objects(objects)).await;
        if full {
            for key in self.published.extract_if(.., |key| !keys.contains(key)).collect::<Vec<_>>() {
                context.sink.send(Update::Gone(key)).await;
            }
        }
        if full || status != Status::Up {
            context.sink.health(SOURCE, "", status).await;
        }
        self.published.extend(keys);
    }

    /// Keeps the session of an unchanged Secret.
    async fn open(&self, identity: &Credential) -> (Option<Opened>, Result<Project, SecretError>) {
        let config = &self.context.config;
        let data = match self.secrets.secret(&identity.namespace, &identity.secret).await {
            Ok(data) => data,
            Err(error) => return (None, Err(error)),
        };
        let unusable =
            |why: String| SecretError::Other(format!("the Secret {} cannot be used: {why}", identity.secret));
        let cloud = match self
            .opened
            .get(identity)
            .and_then(Option::as_ref)
            .filter(|(earlier, _)| *earlier == data)
        {
            Some((_, cloud)) => cloud.clone(),
            None => {
                let yaml = data.get("clouds.yaml").map(Vec::as_slice).unwrap_or_default();
                let authorities = data.get("cacert").filter(|pem| !pem.is_empty()).cloned();
                match Account::of_tenant(
                    yaml,
                    &identity.cloud,
                    authorities,
                    &config.cluster_credentials.allowed_auth_urls,
                ) {
                    Ok(account) if identity.region.is_empty() => {
                        Arc::new(Cloud::of_tenant(account, config.timing()))
                    }
                    Ok(account) => Arc::new(Cloud::of_tenant(
                        Account { region: Some(identity.region.to_string()), ..account },
                        config.timing(),
                    )),
                    Err(why) => return (None, Err(unusable(why))),
                }
            }
        };
        let project = cloud.session().await.map_err(|error| error.to_string()).and_then(|session| {
            let (id, name) = session.project.as_ref().ok_or("its token has no project")?;
            Ok(cloud.project(&session, id, name))
        });
        cloud.projects.send_replace(Arc::new(project.iter().cloned().collect()));
        (Some((data, cloud)), project.map_err(unusable))
    }
}

async fn read(cloud: Arc<Cloud>, project: Project) -> Vec<Object> {
    let mut objects = readers::flavors(&cloud, &project.id).await.unwrap_or_default();
    for service in [Service::Nova, Service::Cinder, Service::Neutron, Service::Octavia] {
        objects.extend(readers::quotas(&cloud, service, &project).await);
    }
    objects
}
