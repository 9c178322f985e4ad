//! The demo's Sunbeam cloud, whose keystone fails a hook and leaves the other charms waiting.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value, json};

use super::facts::{Part, clusterd};
use crate::core::engine::Update;
use crate::platforms::integration::Demo;

const SERVICES: &str =
    "Id=snap.openstack.clusterd.service\nActiveState=active\nSubState=running\nUnitFileState=enabled\n";
const WAITING_FOR_KEYSTONE: &str = "(identity-service) integration incomplete";

/// An application's name, its unit's status and message, and how many minutes before the demo that status was set.
type Application = (&'static str, &'static str, &'static str, i64);

const ON_MACHINES: [Application; 3] =
    [("microceph", "active", "", 90), ("sunbeam-machine", "active", "", 104), ("k8s", "active", "Ready", 96)];
const CONTROL_PLANE: [Application; 9] = [
    ("mysql", "active", "Primary", 81),
    ("rabbitmq", "active", "", 80),
    ("traefik", "active", "Serving at 192.0.2.210", 82),
    ("keystone", "error", r#"hook failed: "identity-service-relation-changed""#, 2),
    ("cinder", "waiting", WAITING_FOR_KEYSTONE, 77),
    ("glance", "waiting", WAITING_FOR_KEYSTONE, 75),
    ("neutron", "waiting", WAITING_FOR_KEYSTONE, 75),
    ("nova", "waiting", WAITING_FOR_KEYSTONE, 74),
    ("placement", "waiting", WAITING_FOR_KEYSTONE, 76),
];

pub fn add(demo: &mut Demo) {
    let began = demo.began;
    let documents = vec![machine_model(began), control_plane(began), members(), ceph_status(), k8s_status()];
    demo.files.document("demo", documents.into(), None);
    demo.files.add("keystone-0.charm.log", &charm_log(began));
    demo.files.add("services.txt", SERVICES);
    demo.updates.push(lock(began));
}

fn machine_model(began: Timestamp) -> Value {
    let header = json!({"name": "openstack-machines", "type": "iaas", "cloud": "edge-lab"});
    let mut status = juju_status(header, 107, &ON_MACHINES, began);
    status["machines"] = json!({"0": {"hostname": "edge1", "juju-status": {"current": "started"}}});
    status
}

fn control_plane(began: Timestamp) -> Value {
    let header = json!({"name": "openstack", "type": "caas", "cloud": "edge-lab-k8s"});
    juju_status(header, 86, &CONTROL_PLANE, began)
}

fn juju_status(
    mut header: Value,
    age_in_minutes: i64,
    applications: &[Application],
    began: Timestamp,
) -> Value {
    let ago = |minutes| (began - SignedDuration::from_mins(minutes)).strftime("%F %TZ").to_string();
    let to_entry = |&(name, status, message, minutes): &Application| {
        let workload = json!({"current": status, "message": message, "since": ago(minutes)});
        let unit = json!({"workload-status": workload, "juju-status": {"current": "idle"}});
        let units = Map::from_iter([(format!("{name}/0"), unit)]);
        (name.to_owned(), json!({"charm-channel": "2024.1/stable", "scale": 1, "units": units}))
    };
    let applications: Map<_, _> = applications.iter().map(to_entry).collect();
    header["model-status"] = json!({"current": "available", "since": ago(age_in_minutes)});
    json!({"model": header, "applications": applications})
}

fn members() -> Value {
    let status = json!({"cluster": "ONLINE", "machine": "running", "control": "active", "storage": "active"});
    json!({"openstack-machines": {"0": {"hostname": "edge1.example.net", "status": status}}})
}

fn ceph_status() -> Value {
    json!({"health": {"status": "HEALTH_OK"}, "osdmap": {"num_osds": 3, "num_up_osds": 3, "num_in_osds": 3}})
}

fn k8s_status() -> Value {
    let enabled = json!({"enabled": true, "message": "enabled"});
    json!({"ready": true, "datastore": {}, "network": enabled, "dns": enabled, "load-balancer": enabled})
}

fn charm_log(began: Timestamp) -> String {
    format!(
        "{began:.3} [container-agent] ERROR juju-log httpx.ConnectError: [Errno 111] Connection refused\n"
    )
}

/// Somebody has run bootstrap again. Only clusterd's socket gives the time of a lock, so no saved file could hold this.
fn lock(began: Timestamp) -> Update {
    let answer = json!({"Created": began - SignedDuration::from_mins(4), "Who": "ubuntu@edge1"});
    let plans = Part::Plans(vec![clusterd::lock_from_socket("openstack-plan", &answer)]);
    Update::objects([plans.into_object()])
}
