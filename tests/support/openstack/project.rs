//! A project of the real cloud with a user of its own, so that tests do not disturb each other's usage.

use serde_json::{Value, json};

use super::Cloud;
use super::session::{Session, text};
use crate::support::poll::until;

pub struct Project<'a> {
    pub id: String,
    pub name: String,
    /// For clouds.yaml: its user, by password.
    pub entry: Value,
    pub member: Session,
    cloud: &'a Cloud,
}

impl<'a> Project<'a> {
    pub fn create(cloud: &'a Cloud, name: &str) -> Self {
        Self::with_roles(cloud, name, &["member", "load-balancer_member"])
    }

    pub fn with_roles(cloud: &'a Cloud, name: &str, roles: &[&str]) -> Self {
        let (admin, password) = (&cloud.admin, format!("{:x}", fastrand::u128(..)));
        let id = admin.create("keystone/projects", "project", json!({"name": name, "domain_id": "default"}));
        let fields = json!({"name": name, "domain_id": "default", "password": password});
        let user = admin.create("keystone/users", "user", fields);
        for role in roles {
            let role = text(&admin.get(&format!("keystone/roles?name={role}"))["roles"][0]["id"]);
            admin.put(&format!("keystone/projects/{id}/users/{user}/roles/{role}"), Value::Null);
        }
        let mut entry = cloud.entry("demo");
        super::merge(
            &mut entry,
            json!({"auth": {"username": name, "project_name": name, "password": password}}),
        );
        Self::of(cloud, entry)
    }

    /// The one that an entry with a password signs in to.
    pub fn of(cloud: &'a Cloud, entry: Value) -> Self {
        let member = Session::open(&entry);
        Self {
            id: member.project_id.clone(),
            name: text(&entry["auth"]["project_name"]),
            entry,
            member,
            cloud,
        }
    }

    /// An entry for clouds.yaml as CAPO's users write it, with no `auth_type`.
    pub fn application_credential(&self) -> Value {
        let target = format!("keystone/users/{}/application_credentials", self.member.user_id);
        let made = self.member.post(&target, json!({"application_credential": {"name": "test"}}));
        json!({"region_name": "RegionOne", "auth": {
            "auth_url": self.entry["auth"]["auth_url"],
            "application_credential_id": made["application_credential"]["id"],
            "application_credential_secret": made["application_credential"]["secret"],
        }})
    }

    /// Sets limits, even below the usage.
    pub fn limit(&self, service: &str, mut limits: Value) {
        let (admin, id) = (&self.cloud.admin, &self.id);
        match service {
            "nova" => {
                limits["force"] = true.into();
                admin.put(&format!("nova/os-quota-sets/{id}"), json!({"quota_set": limits}));
            }
            "cinder" => admin.put(&format!("cinder/os-quota-sets/{id}"), json!({"quota_set": limits})),
            "neutron" => admin.put(&format!("neutron/v2.0/quotas/{id}"), json!({"quota": limits})),
            "octavia" => admin.put(&format!("octavia/v2/lbaas/quotas/{id}"), json!({"quota": limits})),
            "magnum" => {
                let quota = json!({"project_id": id, "resource": "Cluster", "hard_limit": limits["Cluster"]});
                admin.post("magnum/quotas", quota);
            }
            other => panic!("{other} has no quotas"),
        }
    }

    /// Returns its id once it has the status `settled`.
    pub fn server(&self, flavor_id: &str, settled: &str) -> String {
        let image = self.member.get("glance/v2/images?name=tiny")["images"][0]["id"].take();
        let fields = json!({"name": "server", "flavorRef": flavor_id, "imageRef": image, "networks": "none"});
        let id = self.member.create("nova/servers", "server", fields);
        self.wait_for(&format!("nova/servers/{id}"), "/server/status", settled);
        id
    }

    pub fn volume(&self, gigabytes: u32, kind: &str) -> String {
        let id =
            self.member.create("cinder/volumes", "volume", json!({"size": gigabytes, "volume_type": kind}));
        self.wait_for(&format!("cinder/volumes/{id}"), "/volume/status", "available");
        id
    }

    pub fn public_network(&self) -> String {
        text(&self.member.get("neutron/v2.0/networks?name=public")["networks"][0]["id"])
    }

    /// Returns its UUID once the conductor, which has no driver that works, has given up on it.
    pub fn magnum_cluster(&self, name: &str) -> String {
        let fields = json!({"name": name, "cluster_template_id": "k8s"});
        let uuid = text(&self.member.post("magnum/clusters", fields)["uuid"]);
        // The conductor writes the record, a moment after the API has answered.
        until(
            "the cluster to be listed",
            || self.member.get("magnum/clusters").to_string(),
            |list| list.contains(&uuid),
        );
        self.wait_for(&format!("magnum/clusters/{uuid}"), "/status", "CREATE_FAILED");
        uuid
    }

    /// A Magnum cluster as a driver leaves it once it has made `stack_id`.
    pub fn magnum_cluster_under_way(&self, name: &str, stack_id: &str) -> String {
        let uuid = self.magnum_cluster(name);
        let changes = format!("stack_id = '{stack_id}', status = 'CREATE_IN_PROGRESS', status_reason = null");
        self.cloud.sql("magnum", &format!("update cluster set {changes} where uuid = '{uuid}'"));
        uuid
    }

    #[track_caller]
    pub fn wait_for(&self, target: &str, pointer: &str, wanted: &str) {
        let has_it = |seen: &Value| seen.pointer(pointer).is_some_and(|value| value == wanted);
        until(&format!("{target} to be {wanted}"), || self.member.get(target), has_it);
    }
}
