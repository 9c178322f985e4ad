//! Reads a cluster's project and quotas with the cluster's own credentials, where that is switched on.
//!
//! A tenant's broken Secret is that cluster's missing evidence. It takes no source down.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, PoisonError};

use futures::{StreamExt, stream};
use tokio::time::{Instant, timeout_at};

use super::{Context, listings, quotas};
use crate::clients::kube::{Connection, SecretError};
use crate::clients::openstack::account::Account;
use crate::clients::openstack::cloud::Cloud;
use crate::core::engine::{Status, Update};
use crate::core::facts::quota::Project;
use crate::core::facts::{Key, Object};
use crate::platforms::openstack::facts::{CredentialScope, Service};
use crate::platforms::openstack::requests::Credential;
use crate::platforms::openstack::services;

const SOURCE: &str = "cluster_credentials";

type SecretData = BTreeMap<String, Vec<u8>>;

/// Reads all requested credentials at each interval, and a new one as soon as it is requested.
pub async fn serve(context: Arc<Context>, kubernetes: Connection) {
    let mut requests = context.requests.clone();
    let interval = context.config.interval.0;
    let mut tenants = Tenants { context, kubernetes, clouds: BTreeMap::new(), published: BTreeSet::new() };
    let mut next_full_round = Instant::now();
    loop {
        let mut credentials = requests.borrow_and_update().distinct::<Credential>();
        let is_full_round = Instant::now() >= next_full_round;
        if is_full_round {
            next_full_round = Instant::now() + interval;
            tenants.clouds.retain(|credential, _| credentials.contains(credential));
        } else {
            credentials.retain(|credential| !tenants.clouds.contains_key(credential));
        }
        tenants.round(credentials, is_full_round).await;
        if let Ok(Err(_engine_stopped)) = timeout_at(next_full_round, requests.changed()).await {
            return;
        }
    }
}

struct Tenants {
    context: Arc<Context>,
    kubernetes: Connection,
    /// Each credential that has been tried. `None` if its Secret gave no account.
    clouds: BTreeMap<Credential, Option<TenantCloud>>,
    /// The keys of the objects that this source has published.
    published: BTreeSet<Key>,
}

/// A cloud, with the content of the Secret that it was opened with.
struct TenantCloud {
    secret: SecretData,
    cloud: Arc<Cloud>,
}

/// What came of trying one credential.
struct SignIn {
    /// It is kept also if Keystone refused it, so that it waits before it tries again.
    tenant: Option<TenantCloud>,
    project: Result<Project, SecretError>,
}

impl Tenants {
    /// A full round also withdraws what it did not find.
    async fn round(&mut self, credentials: BTreeSet<Credential>, is_full_round: bool) {
        let context = self.context.clone();
        let concurrency = context.config.concurrency;
        let attempts: Vec<_> = credentials.iter().map(|credential| self.sign_in(credential)).collect();
        let sign_ins: Vec<_> = stream::iter(attempts).buffered(concurrency).collect().await;

        let mut objects = Vec::new();
        let mut projects_to_read = BTreeMap::new();
        let mut status = Status::Up;
        for (credential, SignIn { tenant, project }) in credentials.into_iter().zip(sign_ins) {
            // A Secret that may not be read is the fault of stagewatch's own RBAC, not of a tenant.
            if let Err(SecretError::Forbidden(reason)) = &project {
                status = Status::Down(reason.clone());
            }
            if let (Some(tenant), Ok(project)) = (&tenant, &project)
                && !context.configured_clouds.iter().any(|cloud| cloud.has_project(&project.id))
            {
                let cloud_and_id = (project.cloud.clone(), project.id.clone());
                projects_to_read.insert(cloud_and_id, (tenant.cloud.clone(), project.clone()));
            }
            let scope = CredentialScope { project: project.map_err(|error| error.to_string()) };
            objects.push(Object::outside(credential.key(), None, scope));
            self.clouds.insert(credential, tenant);
        }
        let clouds = self.clouds.values().flatten().map(|tenant| tenant.cloud.clone()).collect();
        *context.tenant_clouds.write().unwrap_or_else(PoisonError::into_inner) = clouds;

        let reads: Vec<_> =
            projects_to_read.into_values().map(|(cloud, project)| read_project(cloud, project)).collect();
        objects.extend(stream::iter(reads).buffer_unordered(concurrency).concat().await);
        self.publish(objects, is_full_round).await;
        // A round of only the new credentials cannot show that the others are readable.
        if is_full_round || status != Status::Up {
            context.sink.health(SOURCE, "", status).await;
        }
    }

    async fn publish(&mut self, objects: Vec<Object>, is_full_round: bool) {
        let keys: BTreeSet<_> = objects.iter().map(|object| object.key.clone()).collect();
        self.context.sink.send(Update::objects(objects)).await;
        if is_full_round {
            let withdrawn: Vec<_> = self.published.extract_if(.., |key| !keys.contains(key)).collect();
            for key in withdrawn {
                self.context.sink.send(Update::Gone(key)).await;
            }
        }
        self.published.extend(keys);
    }

    async fn sign_in(&self, credential: &Credential) -> SignIn {
        let secret = match self.kubernetes.secret(&credential.namespace, &credential.secret).await {
            Ok(secret) => secret,
            Err(error) => return SignIn { tenant: None, project: Err(error) },
        };
        let unusable = |reason: String| {
            SecretError::Other(format!("the Secret {} cannot be used: {reason}", credential.secret))
        };
        let cloud = match self.open_cloud(credential, &secret) {
            Ok(cloud) => cloud,
            Err(reason) => return SignIn { tenant: None, project: Err(unusable(reason)) },
        };
        let project = project_of_token(&cloud).await;
        cloud.projects.send_replace(Arc::new(project.iter().cloned().collect()));
        SignIn { tenant: Some(TenantCloud { secret, cloud }), project: project.map_err(unusable) }
    }

    /// The cloud of an unchanged Secret is used again, with its session.
    fn open_cloud(&self, credential: &Credential, secret: &SecretData) -> Result<Arc<Cloud>, String> {
        if let Some(Some(earlier)) = self.clouds.get(credential)
            && earlier.secret == *secret
        {
            return Ok(earlier.cloud.clone());
        }
        let config = &self.context.config;
        let clouds_yaml = secret.get("clouds.yaml").map(Vec::as_slice).unwrap_or_default();
        let authorities = secret.get("cacert").filter(|pem| !pem.is_empty()).cloned();
        let allowed_urls = &config.cluster_credentials.allowed_auth_urls;
        let mut account = Account::of_tenant(clouds_yaml, &credential.cloud, authorities, allowed_urls)?;
        if !credential.region.is_empty() {
            account.region = Some(credential.region.to_string());
        }
        Ok(Arc::new(Cloud::of_tenant(account, config.timing()).with_services(services::ALL)))
    }
}

async fn project_of_token(cloud: &Cloud) -> Result<Project, String> {
    let session = cloud.session().await.map_err(|error| error.to_string())?;
    let (id, name) = session.project.as_ref().ok_or("its token has no project")?;
    Ok(cloud.project(&session, id, name))
}

/// A project's flavors and quotas. What cannot be read is left out.
async fn read_project(cloud: Arc<Cloud>, project: Project) -> Vec<Object> {
    let mut objects = Vec::from_iter(listings::flavors(&cloud, &project.id).await.ok());
    for service in [Service::Nova, Service::Cinder, Service::Neutron, Service::Octavia] {
        objects.extend(quotas::read(&cloud, service, &project).await.ok());
    }
    objects
}
