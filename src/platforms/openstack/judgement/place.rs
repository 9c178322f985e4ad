//! Which project a subject is made in, and what is known of that project.

use crate::core::facts::quota::{Quota, Quotas, Service};
use crate::core::facts::{Key, Object, Str};
use crate::core::judgement::{Draft, EvidenceRequest, OptionalEvidence, View};
use crate::platforms::openstack::facts::Flavor;
use crate::platforms::openstack::kinds;
use crate::platforms::openstack::requests::Credential;
use crate::platforms::openstack::settings::CloudSettings;

pub struct Place<'a> {
    pub project_id: Str,
    /// Of one cloud, and empty if that cannot be told.
    quotas: Vec<&'a Quotas>,
}

/// magnum-capi-helm names a namespace after its project, as Azimuth did before March 2024.
fn project_in_name(namespace: &str) -> Option<&str> {
    namespace
        .strip_prefix("magnum-")
        .or(namespace.strip_prefix("caas-"))
        .filter(|id| id.len() == 32 && id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

impl<'a> Place<'a> {
    /// One project can have quotas in several regions, and then `cloud` or `region` must say which.
    pub fn new(view: &View<'a>, project_id: &str, cloud: Option<&str>, region: &str) -> Self {
        let mut quotas: Vec<_> =
            view.members(kinds::QUOTA, project_id, None).into_iter().filter_map(Object::quotas).collect();
        if let Some(cloud) = cloud.filter(|cloud| quotas.iter().any(|it| it.project.cloud == cloud)) {
            quotas.retain(|it| it.project.cloud == cloud);
        }
        quotas.retain(|it| region.is_empty() || it.project.region == region);
        if let Some(first) = quotas.first().map(|it| &it.project) {
            let clear = quotas.iter().all(|it| it.project.region == first.region);
            quotas.retain(|it| clear && it.project.cloud == first.cloud);
        }
        Self { project_id: project_id.into(), quotas }
    }

    /// By the configuration, by what the namespace says, or by the subject's own credentials.
    pub fn of_namespace(
        view: &View<'a>,
        namespace: &str,
        credential: Option<Credential>,
        out: &mut Draft,
    ) -> Option<Self> {
        let region = credential.as_ref().map(|it| it.region.clone()).unwrap_or_default();
        if let Some(mapping) = CloudSettings::of(view.settings).projects.get(namespace) {
            let named = view.members(kinds::PROJECT, &mapping.project, mapping.cloud.as_deref());
            let id = match &named[..] {
                [first, rest @ ..] if rest.iter().all(|other| other.key.name == first.key.name) => {
                    first.key.name.as_str()
                }
                _ => &mapping.project,
            };
            return Some(Self::new(view, id, mapping.cloud.as_deref(), &region));
        }
        let said = view
            .get(&Key::new(kinds::NAMESPACE, "", namespace))
            .and_then(Object::namespace)
            .and_then(|it| it.project_id.as_deref());
        let known = said.or(project_in_name(namespace)).map(|id| Self::new(view, id, None, &region));
        Self::or_by_credential(view, known, credential, out)
    }

    /// Where no configured cloud has the project's quotas, the subject's own credentials may.
    pub fn or_by_credential(
        view: &View<'a>,
        known: Option<Self>,
        credential: Option<Credential>,
        out: &mut Draft,
    ) -> Option<Self> {
        let configured = |place: &Self| {
            place
                .quotas
                .first()
                .is_some_and(|it| CloudSettings::of(view.settings).clouds.contains(&it.project.cloud))
        };
        let Some(credential) = credential.filter(|_| {
            CloudSettings::of(view.settings).cluster_credentials && !known.as_ref().is_some_and(configured)
        }) else {
            return known;
        };
        let access = view.get(&credential.key()).and_then(Object::access);
        let missing =
            access.and_then(|access| access.as_ref().err()).map(|why| format!("the project's quotas: {why}"));
        out.observations.optional_evidence.push(OptionalEvidence {
            request: Some(EvidenceRequest::new(credential)),
            pending: access.is_none(),
            missing,
            always: true,
        });
        match access {
            Some(Ok(project)) => Some(Self::new(view, &project.id, Some(&project.cloud), &project.region)),
            _ => known,
        }
    }

    pub fn has_quotas(&self) -> bool {
        !self.quotas.is_empty()
    }

    pub fn quota(&self, service: Service, resource: &str) -> Option<(&'a Quotas, &'a Quota)> {
        let quotas = self.quotas.iter().find(|quotas| quotas.service == service)?;
        Some((quotas, quotas.entries.iter().find(|quota| quota.resource == resource)?))
    }

    /// By name or id. `None` also if several have the name.
    pub fn flavor(&self, view: &View<'a>, name: &str) -> Option<&'a Flavor> {
        let cloud = &self.quotas.first()?.project.cloud;
        let list = [self.project_id.as_str(), ""]
            .into_iter()
            .find_map(|whose| view.get(&Key::new(kinds::FLAVORS, cloud, whose)))?;
        let mut matches = list.flavors()?.iter().filter(|flavor| flavor.name == name || flavor.id == name);
        matches.next().filter(|_| matches.next().is_none())
    }
}
