//! A project's quotas, which the report publishes beside the subjects.

use serde::Serialize;

use super::{Body, Key, Object, Str, kinds};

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
    /// The service's name, such as `nova`.
    pub service: &'static str,
    pub entries: Vec<Quota>,
}

impl Body for Quotas {}

impl Quotas {
    pub fn key(cloud: &str, project_id: &str, service: &str) -> Key {
        Key::new(kinds::QUOTA, cloud, &format!("{project_id}/{service}"))
    }

    /// A judgement finds the object by its project's id.
    pub fn into_object(self) -> Object {
        let project_id = self.project.id.clone();
        let key = Self::key(&self.project.cloud, &project_id, self.service);
        Object::outside(key, Some(project_id), self)
    }
}

/// The limit and usage of one resource.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Quota {
    pub resource: Str,
    /// `None` is unlimited.
    pub limit: Option<i64>,
    /// `None` where the service does not count the usage.
    pub used: Option<i64>,
    pub reserved: i64,
}

impl Quota {
    /// A negative `limit` is unlimited, as in OpenStack's APIs.
    pub fn new(resource: &str, limit: i64, used: Option<i64>) -> Self {
        let limit = if limit < 0 { None } else { Some(limit) };
        Self { resource: resource.into(), limit, used, reserved: 0 }
    }

    /// What is used or reserved.
    pub fn taken(&self) -> Option<i64> {
        Some(self.used?.saturating_add(self.reserved))
    }

    /// Negative if the limit was lowered below the usage.
    pub fn headroom(&self) -> Option<f64> {
        let taken = self.taken()?;
        match self.limit {
            Some(limit) => Some(limit.saturating_sub(taken) as f64),
            None => Some(f64::INFINITY),
        }
    }
}
