//! Limits, usage and headroom, as the real services count them.

use serde_json::{Value, json};

use crate::support::metrics::Metrics;
use crate::support::openstack::cli::{self, Quotas};
use crate::support::openstack::project::Project;
use crate::support::openstack::{Cloud, NAME, SERVICES, assert_only_read, source, watching, write_clouds};
use crate::support::poll::{eventually, until};
use crate::support::prometheus::assert_promtool_accepts;
use crate::support::stagewatch::Server;

#[test]
fn every_limit_and_usage_is_what_the_openstack_command_reports() {
    let cloud = Cloud::shared();
    let (demo, credential) = (Project::of(&cloud, cloud.entry("demo")), cloud.entry("demo-appcred"));
    cloud.admin.create("cinder/types", "volume_type", json!({"name": "fast_ssd"}));
    let tenant = watching(&credential, None, json!({"openstack": {"interval": "3s"}}));
    let admin =
        watching(&cloud.entry("admin"), None, json!({"openstack": {"interval": "3s", "projects": ["demo"]}}));
    let servers = [tenant.serve(), admin.serve()];
    let compare = || {
        let reported = cli::quotas(&credential, &demo.id);
        servers.iter().for_each(|server| wait_until_exported(server, &demo, &reported));
        reported
    };
    let used = |quotas: &Quotas, service: &str, resource: &str| quotas[&(service.into(), resource.into())].1;

    let before = compare();
    assert_eq!(used(&before, "nova", "cores"), Some(0));

    demo.limit("cinder", json!({"gigabytes_fast_ssd": 40}));
    demo.limit("octavia", json!({"load_balancer": 3}));
    demo.limit("magnum", json!({"Cluster": 4}));
    let made = make_one_of_everything(&demo);
    let during = compare();
    for (service, resource, count) in [
        ("nova", "cores", 2),
        ("cinder", "gigabytes", 8),
        ("cinder", "gigabytes_fast_ssd", 5),
        ("neutron", "floatingip", 1),
        ("octavia", "member", 2),
        ("magnum", "Cluster", 1),
    ] {
        assert_eq!(used(&during, service, resource), Some(count), "{resource}");
    }
    assert_promtool_accepts(&servers[1].metrics().text);

    made.iter().rev().for_each(|target| demo.member.delete(target));
    // Nova, Cinder and Octavia delete in the background.
    let deleted = [("instances", 0.0), ("volumes", 0.0), ("load_balancer", 0.0)];
    servers[0].wait_for("the usage to fall", |metrics| {
        deleted
            .iter()
            .all(|(resource, left)| metrics.value("quota_used", &[("resource", resource)]) == Some(*left))
    });
    assert_eq!(used(&compare(), "neutron", "floatingip"), Some(0));
}

/// Returns the targets at which to delete them, last first.
fn make_one_of_everything(project: &Project) -> Vec<String> {
    let mut made = vec![
        format!("nova/servers/{}", project.server("1", "ACTIVE")),
        format!("cinder/volumes/{}", project.volume(3, "__DEFAULT__")),
        format!("cinder/volumes/{}", project.volume(5, "fast_ssd")),
    ];
    let mut create = |collection: &str, kind: &str, fields: Value| {
        let id = project.member.create(collection, kind, fields);
        made.push(format!("{collection}/{id}"));
        id
    };
    create("nova/os-server-groups", "server_group", json!({"name": "group", "policies": ["affinity"]}));
    let network = create("neutron/v2.0/networks", "network", json!({}));
    let range = json!({"network_id": network, "ip_version": 4, "cidr": "10.0.0.0/24"});
    let subnet = create("neutron/v2.0/subnets", "subnet", range);
    create("neutron/v2.0/ports", "port", json!({"network_id": network}));
    create("neutron/v2.0/routers", "router", json!({}));
    create("neutron/v2.0/security-groups", "security_group", json!({"name": "group"}));
    create(
        "neutron/v2.0/floatingips",
        "floatingip",
        json!({"floating_network_id": project.public_network()}),
    );

    let pool = json!({
        "name": "pool",
        "protocol": "TCP",
        "lb_algorithm": "ROUND_ROBIN",
        "healthmonitor": {"type": "TCP", "delay": 5, "timeout": 5, "max_retries": 3},
        "members": [{"address": "10.0.0.8", "protocol_port": 6443}, {"address": "10.0.0.9", "protocol_port": 6443}],
    });
    let listener = json!({"protocol": "TCP", "protocol_port": 6443, "default_pool": pool});
    let fields = json!({"vip_subnet_id": subnet, "listeners": [listener]});
    let balancer = project.member.create("octavia/v2/lbaas/loadbalancers", "loadbalancer", fields);
    let balancer = format!("octavia/v2/lbaas/loadbalancers/{balancer}");
    project.wait_for(&balancer, "/loadbalancer/provisioning_status", "ACTIVE");
    made.push(format!("{balancer}?cascade=true"));

    // It stays: deleting a cluster takes a driver.
    project.magnum_cluster("counted");
    made
}

#[track_caller]
fn wait_until_exported(server: &Server, project: &Project, reported: &Quotas) {
    eventually("the quotas to be those that the command reports", || {
        let exported = exported(&server.metrics(), project);
        let keys = exported.keys().chain(reported.keys());
        let differing: Vec<_> = keys
            .filter(|key| exported.get(key) != reported.get(key))
            .map(|key| format!("{key:?}: exported {:?}, reported {:?}", exported.get(key), reported.get(key)))
            .collect();
        if differing.is_empty() { Ok(()) } else { Err(differing.join("\n")) }
    });
}

fn exported(metrics: &Metrics, project: &Project) -> Quotas {
    let labels = [
        ("cloud", NAME),
        ("cloud_region", "RegionOne"),
        ("project_id", &project.id),
        ("project_name", &project.name),
    ];
    let limits = metrics.select("quota_limit", &labels);
    assert_eq!(limits.len(), metrics.select("quota_limit", &[]).len(), "another project is in\n{metrics:?}");
    let quotas = limits.into_iter().map(|limit| {
        let (service, resource) = (limit.label("openstack_service"), limit.label("resource"));
        let used = metrics.value("quota_used", &[("openstack_service", service), ("resource", resource)]);
        let limit = if limit.value == f64::INFINITY { -1 } else { limit.value as i64 };
        ((service.to_owned(), resource.to_owned()), (limit, used.map(|used| used as i64)))
    });
    quotas.collect()
}

#[test]
fn unlimited_zero_and_over_limit_quotas_have_the_right_headroom() {
    let cloud = Cloud::shared();
    let project = Project::create(&cloud, "edges");
    project.server("1", "ACTIVE");
    project.volume(3, "__DEFAULT__");
    for _ in 0..2 {
        project.member.create("neutron/v2.0/networks", "network", json!({}));
    }
    project.limit("nova", json!({"ram": -1, "server_groups": 0, "cores": 1}));
    project
        .limit("cinder", json!({"volumes": -1, "snapshots": 0, "gigabytes": 2, "per_volume_gigabytes": 8}));
    project.limit("neutron", json!({"port": -1, "router": 0, "network": 1}));
    project.limit("octavia", json!({"listener": -1, "load_balancer": 0}));
    project.limit("magnum", json!({"Cluster": 0}));

    let metrics = watching(&project.entry, None, json!({})).serve().metrics();
    let numbers = |resource| {
        ["quota_limit", "quota_used", "quota_headroom"]
            .map(|name| metrics.value(name, &[("resource", resource)]))
    };
    for (resource, used) in [("ram", 2048.0), ("volumes", 1.0), ("port", 0.0), ("listener", 0.0)] {
        assert_eq!(numbers(resource), [f64::INFINITY, used, f64::INFINITY].map(Some), "{resource}");
    }
    for resource in ["server_groups", "snapshots", "router", "load_balancer", "Cluster"] {
        assert_eq!(numbers(resource), [Some(0.0); 3], "{resource}");
    }
    for (resource, limit) in [("cores", 1.0), ("gigabytes", 2.0), ("network", 1.0)] {
        assert_eq!(numbers(resource), [limit, limit + 1.0, -1.0].map(Some), "{resource}");
    }
    assert_eq!(numbers("per_volume_gigabytes"), [Some(8.0), None, None]);
    assert_eq!(numbers("key_pairs"), [Some(100.0), None, None]);
}

#[test]
fn an_admin_reads_all_projects_and_the_free_addresses() {
    let cloud = Cloud::exclusive();
    let project = Project::create(&cloud, "floating");
    let public = project.public_network();
    project.member.create("neutron/v2.0/floatingips", "floatingip", json!({"floating_network_id": public}));

    let config = json!({"openstack": {"projects": "all", "interval": "1h"}});
    let stagewatch = watching(&cloud.entry("admin"), None, config);
    let projects = cloud.admin.get("keystone/projects")["projects"].take();
    let projects = projects.as_array().unwrap();
    let metrics = stagewatch.serve().wait_for("every project to be read", |metrics| {
        let read = |resource| metrics.select("quota_used", &[("resource", resource)]).len();
        ["cores", "volumes", "floatingip", "pool", "Cluster"].map(read) == [projects.len(); 5]
    });
    assert_only_read(&metrics, &SERVICES);
    for (name, used) in [("floating", 1.0), ("admin", 0.0)] {
        assert_eq!(
            metrics.value("quota_used", &[("project_name", name), ("resource", "floatingip")]),
            Some(used)
        );
    }

    let taken = cloud.admin.get("neutron/v2.0/floatingips")["floatingips"].as_array().unwrap().len();
    let network =
        [("network_id", public.as_str()), ("network_name", "public"), ("cloud_region", "RegionOne")];
    // A /27, less its network, gateway and broadcast addresses.
    assert_eq!(metrics.value("external_network_addresses", &network), Some(29.0));
    assert_eq!(metrics.value("external_network_addresses_free", &network), Some(29.0 - taken as f64));
}

#[test]
fn a_listed_project_that_does_not_exist_is_reported_and_gets_no_series() {
    let cloud = Cloud::shared();
    let project = Project::create(&cloud, "listed");
    // Neutron and Cinder would answer for it, with their defaults.
    let absent = "0123456789abcdef0123456789abcdef";
    let config = json!({"openstack": {"projects": [project.id, absent]}});
    let stagewatch = watching(&cloud.entry("admin"), None, config);
    let server = stagewatch.serve();

    let metrics = server.metrics();
    assert_only_read(&metrics, &SERVICES);
    assert!(metrics.select("quota_limit", &[]).iter().all(|sample| sample.label("project_name") == "listed"));
    let report = server.report();
    assert!(report.source(&source("keystone"))["error"].to_string().contains(absent), "{report:#?}");
}

#[test]
fn several_clouds_are_read_side_by_side_and_a_broken_one_spoils_no_other() {
    let cloud = Cloud::shared();
    let [east, west] = ["east", "west"].map(|name| Project::create(&cloud, name));
    west.limit("nova", json!({"cores": 7}));
    let stagewatch = watching(&east.entry, None, json!({"openstack": {"clouds": ["east", "west", "north"]}}));
    write_clouds(&stagewatch, "clouds.yaml", json!({"east": east.entry, "west": west.entry}));
    let server = stagewatch.serve();

    let cores = |name| server.metrics().value("quota_limit", &[("cloud", name), ("resource", "cores")]);
    until(
        "both clouds to be read",
        || ["east", "west"].map(cores),
        |cores| *cores == [Some(20.0), Some(7.0)],
    );
    let metrics = server.metrics();
    assert_eq!(metrics.source_up("openstack/north/keystone"), Some(false));
    assert_eq!(metrics.select("external_network_addresses", &[]).len(), 0, "only an admin is told");
}
