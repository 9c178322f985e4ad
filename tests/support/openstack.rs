//! A real OpenStack cloud, a stand-in for what it cannot be made to do, and the binary set to watch either.

pub mod cli;
mod cloud;
pub mod clusters;
pub mod project;
pub mod session;
pub mod stand_in;

use std::fs;

use serde_json::{Value, json};

pub use self::cloud::Cloud;
use super::kubeconfig::Kubeconfig;
use super::metrics::Metrics;
use super::stagewatch::Stagewatch;

/// The services that have quotas.
pub const SERVICES: [&str; 5] = ["nova", "cinder", "neutron", "octavia", "magnum"];

/// The name under which `watching` puts its cloud in clouds.yaml.
pub const NAME: &str = "lab";

/// The binary, set to poll one cloud every second. `config` adds to that, or overrides it.
pub fn watching(entry: &Value, kubeconfig: Option<&Kubeconfig>, config: Value) -> Stagewatch {
    let mut merged = json!({"definite_after": "1s", "openstack": {"clouds": [NAME], "interval": "1s"}});
    merge(&mut merged, config);
    let stagewatch = match kubeconfig {
        Some(kubeconfig) => Stagewatch::new(kubeconfig, merged),
        None => {
            merged["kubernetes"] = json!({"enabled": false});
            Stagewatch::without_credentials(merged)
        }
    };
    write_clouds(&stagewatch, "clouds.yaml", json!({NAME: entry}));
    stagewatch
}

/// Writes a file of the shape of clouds.yaml to `~/.config/openstack`.
pub fn write_clouds(stagewatch: &Stagewatch, file: &str, clouds: Value) {
    let folder = stagewatch.path(".config/openstack");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(file), clouds_yaml(clouds)).unwrap();
}

pub fn clouds_yaml(clouds: Value) -> String {
    serde_saphyr::to_string(&json!({"clouds": clouds})).unwrap()
}

/// Key by key, at every depth.
pub fn merge(base: &mut Value, over: Value) {
    match over {
        Value::Object(fields) if base.is_object() => {
            fields.into_iter().for_each(|(key, value)| merge(&mut base[key], value))
        }
        other => *base = other,
    }
}

pub fn source(service: &str) -> String {
    format!("openstack/{NAME}/{service}")
}

/// Asserts that these services are up and have quota series, and that the others have none.
#[track_caller]
pub fn assert_only_read(metrics: &Metrics, services: &[&str]) {
    for service in SERVICES {
        let expected = services.contains(&service);
        assert_eq!(metrics.source_up(&source(service)) == Some(true), expected, "{service} in\n{metrics:?}");
        for name in ["quota_limit", "quota_used", "quota_headroom"] {
            let series = metrics.select(name, &[("openstack_service", service)]);
            assert_eq!(!series.is_empty(), expected, "{name} of {service} in\n{metrics:?}");
        }
    }
}

pub fn all_but(service: &str) -> Vec<&'static str> {
    SERVICES.into_iter().filter(|other| *other != service).collect()
}
