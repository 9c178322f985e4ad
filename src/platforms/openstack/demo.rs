//! An invented cloud, with a project for each namespace of the demo.

use serde_json::{Value, json};

use super::facts::{self, AddressPool, Flavor, FlavorList, Service};
use crate::core::engine::{Status, Update};
use crate::core::facts::Object;
use crate::core::facts::quota::{Project, Quotas};
use crate::platforms::integration::Demo;

const CLOUD: &str = "demo";
const REGION: &str = "RegionOne";
const EXTERNAL_NETWORK_ID: &str = "c2a94e07-61bd-4f35-8e5a-3d7b90f1a6c4";

/// A project, with the usage and the limit of two quotas. Its other quotas follow from its cores.
struct DemoProject {
    name: &'static str,
    cores: (i64, i64),
    security_group_rules: (i64, i64),
}

const PROJECTS: &[DemoProject] = &[
    DemoProject { name: "genomics", cores: (44, 96), security_group_rules: (100, 100) },
    DemoProject { name: "climate", cores: (12, 64), security_group_rules: (48, 200) },
    DemoProject { name: "teaching", cores: (20, 128), security_group_rules: (35, 200) },
    DemoProject { name: "imaging", cores: (58, 64), security_group_rules: (52, 100) },
    DemoProject { name: "physics", cores: (126, 128), security_group_rules: (61, 500) },
    DemoProject { name: "astronomy", cores: (30, 32), security_group_rules: (33, 100) },
];

/// An id that looks like Keystone's, and is the same in every run.
pub fn project_id(name: &str) -> String {
    let hash = name.bytes().fold(7u128, |hash, byte| {
        (hash ^ u128::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835)
    });
    format!("{hash:032x}")
}

pub fn add(demo: &mut Demo) {
    demo.files.document("demo", PROJECTS.iter().map(DemoProject::namespace).collect(), None);
    demo.updates.extend(["keystone", "nova", "cinder", "neutron", "magnum"].map(source_is_up));

    let flavor = Flavor { id: "3".into(), name: "general.medium".into(), vcpus: 4, ram: 8192 };
    let pool = AddressPool { region: REGION.into(), name: "public".into(), total: 253.0, used: 171.0 };
    let mut objects: Vec<_> = PROJECTS.iter().flat_map(DemoProject::quotas).collect();
    objects.push(FlavorList { flavors: vec![flavor] }.into_object(CLOUD, FlavorList::ANY_PROJECT));
    objects.push(pool.into_object(CLOUD, EXTERNAL_NETWORK_ID));
    demo.updates.push(Update::objects(objects));
}

fn source_is_up(service: &str) -> Update {
    Update::Health {
        source: format!("openstack/{CLOUD}/{service}").into(),
        part: "".into(),
        status: Status::Up,
    }
}

impl DemoProject {
    fn namespace(&self) -> Value {
        let labels = json!({"stagewatch.io/project-id": project_id(self.name)});
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.name, "labels": labels}})
    }

    /// What each service would answer when asked for the project's quotas.
    fn replies(&self) -> [(Service, Value); 3] {
        let quota = |used: i64, limit: i64| json!({"in_use": used, "limit": limit, "reserved": 0});
        let (cores, core_limit) = self.cores;
        let (rules, rule_limit) = self.security_group_rules;
        let servers = cores / 4;
        let nova = json!({
            "cores": quota(cores, core_limit),
            "instances": quota(servers, 40),
            "ram": quota(cores * 2048, core_limit * 4096),
        });
        let cinder = json!({"volumes": quota(servers + 2, 60), "gigabytes": quota(servers * 50 + 120, 2000)});
        let neutron = json!({
            "network": quota(2, 10),
            "subnet": quota(2, 10),
            "router": quota(2, 10),
            "port": quota(servers + 9, -1),
            "floatingip": {"in_use": 2, "limit": 5, "reserved": i64::from(self.name == "teaching")},
            "security_group": quota(5, 20),
            "security_group_rule": quota(rules, rule_limit),
        });
        [
            (Service::Nova, json!({"quota_set": nova})),
            (Service::Cinder, json!({"quota_set": cinder})),
            (Service::Neutron, json!({"quota": neutron})),
        ]
    }

    fn quotas(&self) -> Vec<Object> {
        let project = Project {
            cloud: CLOUD.into(),
            region: REGION.into(),
            id: project_id(self.name).into(),
            name: self.name.into(),
        };
        let parse = |(service, reply): (Service, Value)| {
            let entries = facts::parse_quotas(service, &reply)?;
            Some(Quotas { project: project.clone(), service: service.name(), entries }.into_object())
        };
        self.replies().into_iter().filter_map(parse).collect()
    }
}
