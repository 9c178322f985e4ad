//! The `openstack` command, as the independent witness of what a cloud says.

use std::collections::BTreeMap;
use std::process::Command;
use std::{env, fs};

use regex::Regex;
use serde_json::{Deserializer, Value, json};

use super::session::text;
use super::{NAME, clouds_yaml};
use crate::support::process::Process;

/// Limit and usage, by service and the service's own name for a resource. -1 is unlimited.
pub type Quotas = BTreeMap<(String, String), (i64, Option<i64>)>;

/// The command's name for each resource that it does not call as the service does.
const RENAMED: [(&str, &str); 11] = [
    ("floating_ips", "floatingip"),
    ("networks", "network"),
    ("ports", "port"),
    ("rbac_policies", "rbac_policy"),
    ("routers", "router"),
    ("security_group_rules", "security_group_rule"),
    ("security_groups", "security_group"),
    ("subnet_pools", "subnetpool"),
    ("subnets", "subnet"),
    ("backup-gigabytes", "backup_gigabytes"),
    ("per-volume-gigabytes", "per_volume_gigabytes"),
];

/// Runs a shell command that has to succeed, signed in to the cloud, and returns what it printed.
#[track_caller]
pub fn shell(entry: &Value, command: &str, input: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("clouds.yaml"), clouds_yaml(json!({NAME: entry}))).unwrap();
    let mut shell = Command::new("sh");
    shell
        .env_clear()
        .env("PATH", env::var_os("PATH").unwrap())
        .env("HOME", home.path())
        .env("OS_CLOUD", NAME);
    let finished = Process::spawn_with_input(shell.current_dir(&home).args(["-c", command]), input).wait();
    assert_eq!(finished.code, Some(0), "{command}: {finished:#?}");
    finished.stdout
}

/// Those of the entry's own project.
pub fn quotas(entry: &Value, project: &str) -> Quotas {
    let lists = [
        &format!("quota list --detail --compute --project {project}"),
        &format!("quota list --detail --network --project {project}"),
        "quota show",
        "volume list --long",
        "volume snapshot list",
        &format!("loadbalancer quota show {project}"),
        "loadbalancer list",
        "loadbalancer listener list",
        "loadbalancer pool list",
        "loadbalancer healthmonitor list",
        "loadbalancer l7policy list",
    ];
    // One process runs them all, as starting it is what takes the time. Magnum's commands print only tables.
    let mut input = lists.map(|command| format!("{command} -f json\n")).concat();
    input +=
        &format!("coe quotas show --project-id {project} --resource Cluster\ncoe stats list {project}\n");
    let output = shell(entry, "openstack", &input);
    let documents: Vec<Value> = Deserializer::from_str(&output).into_iter().map_while(Result::ok).collect();
    let [nova, neutron, limits, volumes, snapshots, octavia, balancers, listeners, pools, monitors, policies] =
        &documents[..]
    else {
        panic!("a command failed:\n{output}");
    };
    assert_eq!(snapshots, &json!([]), "snapshots are not counted here");

    let mut quotas = Quotas::new();
    let mut add = |service: &str, resource: &str, limit: &Value, used: Option<i64>| {
        quotas.insert((service.into(), resource.into()), (limit.as_i64().unwrap(), used));
    };
    for row in rows(nova) {
        match text(&row["Resource"]).as_str() {
            counted @ ("cores" | "instances" | "ram" | "server_groups") => {
                add("nova", counted, &row["Limit"], row["In Use"].as_i64());
            }
            cap @ ("key_pairs" | "metadata_items" | "server_group_members") => {
                add("nova", cap, &row["Limit"], None)
            }
            // The rest left Nova with microversions 2.36 and 2.57.
            _ => {}
        }
    }
    for row in rows(neutron) {
        add("neutron", own_name(&text(&row["Resource"])), &row["Limit"], row["In Use"].as_i64());
    }
    for (name, limit) in limits.as_object().unwrap() {
        let (family, kind) = name.split_once('_').unwrap_or((name, ""));
        let of_kind = rows(volumes).iter().filter(|volume| kind.is_empty() || volume["Type"] == kind);
        let used = match family {
            "volumes" => Some(of_kind.count() as i64),
            "gigabytes" => of_kind.map(|volume| volume["Size"].as_i64()).sum(),
            "snapshots" | "backups" | "backup-gigabytes" | "groups" => Some(0),
            "per-volume-gigabytes" => None,
            _ => continue,
        };
        add("cinder", own_name(name), limit, used);
    }
    let count = |list| Some(rows(list).len() as i64);
    let members = rows(pools).iter().map(|pool| {
        shell(entry, &format!("openstack loadbalancer member list -f value {}", text(&pool["id"])), "")
            .lines()
            .count()
    });
    assert_eq!(policies, &json!([]), "rules are not counted here");
    for (resource, used) in [
        ("load_balancer", count(balancers)),
        ("listener", count(listeners)),
        ("pool", count(pools)),
        ("health_monitor", count(monitors)),
        ("member", Some(members.sum::<usize>() as i64)),
        ("l7policy", count(policies)),
        ("l7rule", Some(0)),
    ] {
        add("octavia", resource, &octavia[resource], used);
    }
    add("magnum", "Cluster", &cell(&output, "hard_limit").into(), Some(cell(&output, "clusters")));
    quotas
}

fn own_name(name: &str) -> &str {
    RENAMED.iter().find(|(shown, _)| *shown == name).map_or(name, |(_, own)| own)
}

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn cell(tables: &str, property: &str) -> i64 {
    let row = Regex::new(&format!(r"\| {property} +\| (-?\d+)")).unwrap();
    row.captures(tables).unwrap_or_else(|| panic!("no {property} in\n{tables}"))[1].parse().unwrap()
}
