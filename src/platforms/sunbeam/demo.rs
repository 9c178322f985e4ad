//! A Sunbeam cloud whose keystone fails a hook, and leaves the other charms waiting.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value, json};

use super::Demo;
use super::facts::{Part, clusterd};
use crate::core::engine::Update;
use crate::core::facts::Fact;

pub const SERVICES: &str =
    "Id=snap.openstack.clusterd.service\nActiveState=active\nSubState=running\nUnitFileState=enabled\n";

const WAITING: &str = "(identity-service) integration incomplete";

/// An application's name, its unit's status and message, and how many minutes ago that was set.
type Row = (&'static str, &'static str, &'static str, i64);

const MACHINES: [Row; 3] =
    [("microceph", "active", "", 90), ("sunbeam-machine", "active", "", 104), ("k8s", "active", "Ready", 96)];
const CONTROL_PLANE: [Row; 9] = [
    ("mysql", "active", "Primary", 81),
    ("rabbitmq", "active", "", 80),
    ("traefik", "active", "Serving at 192.0.2.210", 82),
    ("keystone", "error", r#"hook failed: "identity-service-relation-changed""#, 2),
    ("cinder", "waiting", WAITING, 77),
    ("glance", "waiting", WAITING, 75),
    ("neutron", "waiting", WAITING, 75),
    ("nova", "waiting", WAITING, 74),
    ("placement", "waiting", WAITING, 76),
];

fn model(mut about: Value, age: i64, rows: &[Row], began: Timestamp) -> Value {
    let ago = |minutes| (began - SignedDuration::from_mins(minutes)).strftime("%F %TZ").to_string();
    let application = |&(name, status, message, minutes): &Row| {
        let workload = json!({"current": status, "message": message, "since": ago(minutes)});
        let unit = json!({"workload-status": workload, "juju-status": {"current": "idle"}});
        let units = Map::from_iter([(format!("{name}/0"), unit)]);
        (name.to_owned(), json!({"charm-channel": "2024.1/stable", "scale": 1, "units": units}))
    };
    about["model-status"] = json!({"current": "available", "since": ago(age)});
    json!({"model": about, "applications": rows.iter().map(application).collect::<Map<_, _>>()})
}

pub fn documents(began: Timestamp) -> Vec<Value> {
    let mut machines = model(
        json!({"name": "openstack-machines", "type": "iaas", "cloud": "edge-lab"}),
        107,
        &MACHINES,
        began,
    );
    machines["machines"] = json!({"0": {"hostname": "edge1", "juju-status": {"current": "started"}}});
    let enabled = json!({"enabled": true, "message": "enabled"});
    let status = json!({"cluster": "ONLINE", "machine": "running", "control": "active", "storage": "active"});
    vec![
        machines,
        model(
            json!({"name": "openstack", "type": "caas", "cloud": "edge-lab-k8s"}),
            86,
            &CONTROL_PLANE,
            began,
        ),
        json!({"openstack-machines": {"0": {"hostname": "edge1.example.net", "status": status}}}),
        json!({"health": {"status": "HEALTH_OK"}, "osdmap": {"num_osds": 3, "num_up_osds": 3, "num_in_osds": 3}}),
        json!({"ready": true, "datastore": {}, "network": enabled, "dns": enabled, "load-balancer": enabled}),
    ]
}

/// Somebody has run bootstrap again. Only clusterd's socket dates a lock, so this one is not read from a document.
pub fn lock(began: Timestamp) -> Update {
    let answer = json!({"Created": began - SignedDuration::from_mins(4), "Who": "ubuntu@edge1"});
    let plans = Part::Plans(vec![clusterd::served_lock("openstack-plan", &answer)]);
    Update::Facts(vec![Fact::Object(Box::new(plans.into_object()))])
}

pub fn log(began: Timestamp) -> String {
    format!(
        "{began:.3} [container-agent] ERROR juju-log httpx.ConnectError: [Errno 111] Connection refused\n"
    )
}

pub fn add(demo: &mut Demo) {
    demo.files.document("demo", documents(demo.began).into(), None);
    demo.files.add("keystone-0.charm.log", &log(demo.began));
    demo.files.add("services.txt", SERVICES);
    demo.updates.push(lock(demo.began));
}
