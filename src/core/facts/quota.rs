//! A project's quotas, which the report publishes beside the subjects.

use serde::{Deserialize, Serialize};

use super::{Body, Key, Object, Str, kinds};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Service {
    Nova,
    Cinder,
    Neutron,
    Octavia,
    Magnum,
}

impl Service {
    pub const ALL: [Service; 5] = [Self::Nova, Self::Cinder, Self::Neutron, Self::Octavia, Self::Magnum];

    pub fn name(self) -> &'static str {
        match self {
            Self::Nova => "nova",
            Self::Cinder => "cinder",
            Self::Neutron => "neutron",
            Self::Octavia => "octavia",
            Self::Magnum => "magnum",
        }
    }
}

/// A project as one cloud knows it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Project {
    pub cloud: Str,
    pub region: Str,
    pub id: Str,
    pub name: Str,
}

/// One service's quotas for one project.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Quotas {
    pub project: Project,
    pub service: Service,
    pub entries: Vec<Quota>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Quota {
    pub resource: Str,
    /// `None` is unlimited.
    pub limit: Option<i64>,
    /// `None` where the service does not count it.
    pub used: Option<i64>,
    pub reserved: i64,
}

impl Quota {
    pub fn new(resource: &str, limit: i64, used: Option<i64>) -> Self {
        Self { resource: resource.into(), limit: (limit >= 0).then_some(limit), used, reserved: 0 }
    }

    pub fn taken(&self) -> Option<i64> {
        Some(self.used?.saturating_add(self.reserved))
    }

    /// Negative if the limit was lowered below the usage.
    pub fn headroom(&self) -> Option<f64> {
        let taken = self.taken()?;
        Some(self.limit.map_or(f64::INFINITY, |limit| limit.saturating_sub(taken) as f64))
    }
}

impl Quotas {
    pub fn key(cloud: &str, project: &str, service: Service) -> Key {
        Key::new(kinds::QUOTA, cloud, &format!("{project}/{}", service.name()))
    }

    /// It is looked up by its project's id.
    pub fn into_object(self) -> Object {
        let (key, id) =
            (Self::key(&self.project.cloud, &self.project.id, self.service), self.project.id.clone());
        Object::outside(key, Some(id), self)
    }
}

impl Body for Quotas {}

impl Object {
    pub fn quotas(&self) -> Option<&Quotas> {
        self.body()
    }
}
