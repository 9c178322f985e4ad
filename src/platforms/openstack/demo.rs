//! An invented cloud: a project for each namespace of the demo.

use serde_json::{Value, json};

use super::facts::{AddressPool, Flavor};
use super::{Demo, facts as cloud, kinds};
use crate::core::engine::{Status, Update};
use crate::core::facts::quota::{Project, Quotas, Service};
use crate::core::facts::{Fact, Key, Object};

const CLOUD: &str = "demo";
const REGION: &str = "RegionOne";

/// Each project's name, then the use and limit of its cores and of its security group rules.
const PROJECTS: &[(&str, [i64; 2], [i64; 2])] = &[
    ("genomics", [44, 96], [100, 100]),
    ("climate", [12, 64], [48, 200]),
    ("teaching", [20, 128], [35, 200]),
    ("imaging", [58, 64], [52, 100]),
    ("physics", [126, 128], [61, 500]),
    ("astronomy", [30, 32], [33, 100]),
];

pub fn project_id(name: &str) -> String {
    let seed = name.bytes().fold(7u128, |seed, byte| {
        (seed ^ u128::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)
    });
    format!("{seed:032x}")
}

pub fn add(demo: &mut Demo) {
    demo.files.document("demo", documents().into(), None);
    demo.updates.extend(updates());
}

fn documents() -> Vec<Value> {
    let namespace = |(name, ..): &(&str, _, _)| {
        let labels = json!({"stagewatch.io/project-id": project_id(name)});
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})
    };
    PROJECTS.iter().map(namespace).collect()
}

fn quotas((name, [cores, core_limit], [rules, rule_limit]): (&str, [i64; 2], [i64; 2])) -> Vec<Object> {
    let of = |used: i64, limit: i64| json!({"in_use": used, "limit": limit, "reserved": 0});
    let servers = cores / 4;
    let nova = json!({"cores": of(cores, core_limit), "instances": of(servers, 40), "ram": of(cores * 2048, core_limit * 4096)});
    let cinder = json!({"volumes": of(servers + 2, 60), "gigabytes": of(servers * 50 + 120, 2000)});
    let neutron = json!({"network": of(2, 10), "subnet": of(2, 10), "router": of(2, 10), "port": of(servers + 9, -1),
        "floatingip": of(2, 5), "security_group": of(5, 20), "security_group_rule": of(rules, rule_limit)});
    let project = Project {
        cloud: CLOUD.into(),
        region: REGION.into(),
        id: project_id(name).into(),
        name: name.into(),
    };
    let replies = [
        (Service::Nova, json!({"quota_set": nova})),
        (Service::Cinder, json!({"quota_set": cinder})),
        (Service::Neutron, json!({"quota": neutron})),
    ];
    let read = |(service, reply)| {
        Some(
            Quotas { project: project.clone(), service, entries: cloud::quotas(service, &reply)? }
                .into_object(),
        )
    };
    replies.into_iter().filter_map(read).collect()
}

pub fn updates() -> Vec<Update> {
    let flavor = Flavor { id: "3".into(), name: "general.medium".into(), vcpus: 4, ram: 8192 };
    let pool = AddressPool { region: REGION.into(), name: "public".into(), total: 253.0, used: 171.0 };
    let network = Key::new(kinds::ADDRESS_POOL, CLOUD, "c2a94e07-61bd-4f35-8e5a-3d7b90f1a6c4");
    let shared = [cloud::flavors(CLOUD, "", vec![flavor]), Object::outside(network, None, pool)];
    let objects = PROJECTS.iter().copied().flat_map(quotas).chain(shared);
    let up = |service| Update::Health {
        source: format!("openstack/{CLOUD}/{service}").into(),
        part: "".into(),
        status: Status::Up,
    };
    let facts = Update::Facts(objects.map(|object| Fact::Object(Box::new(object))).collect());
    ["keystone", "nova", "cinder", "neutron", "magnum"].into_iter().map(up).chain([facts]).collect()
}
