//! OpenStack's answers, cut down to the fields that are read.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::facts::{AddressPool, Boot, ServerReport, Service};
use super::settings::CloudSettings;
use super::{facts as cloud, kinds};
use crate::clients::recording::Recording;
use crate::core::engine::Update;
use crate::core::facts::quota::{Project, Quota, Quotas};
use crate::core::facts::{Body, Key, Kind, Object, Str};
use crate::platforms::integration::bundle::{BundlePart, Contents, Draft, Taken};

/// What a document is, as the index says it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "holds", rename_all = "snake_case")]
pub enum Holds {
    Projects {
        cloud: Str,
    },
    Quotas {
        cloud: Str,
        region: Str,
        project_id: Str,
        project_name: Str,
        service: Service,
    },
    Flavors {
        cloud: Str,
        project_id: Str,
    },
    Addresses {
        cloud: Str,
        region: Str,
        network_id: Str,
    },
    Server {
        project_id: Str,
        server_id: Str,
    },
    /// `identity` is `SECRET/CLOUD/REGION`, as the cluster names them.
    Token {
        namespace: Str,
        identity: Str,
        cloud: Str,
        region: Str,
    },
}

pub struct CloudPart;

impl BundlePart for CloudPart {
    fn write(&self, draft: &mut Draft) {
        draft.add_enabled(CloudSettings::of(draft.settings));
        write_objects(draft);
    }

    fn read(&self, contents: &mut Contents) -> Result<Vec<Update>> {
        let configured = CloudSettings::of(&contents.settings).clone();
        let settings = CloudSettings {
            reads_magnum: configured.reads_magnum,
            projects: configured.projects,
            ..contents.enabled()?
        };
        contents.settings.of_platforms.insert(settings);
        let read = |taken: Taken<Holds>| {
            let (json, document) = (taken.json()?, taken.document);
            read_objects(taken.holds, &json, document.error.clone())
                .map(Update::objects)
                .ok_or_else(|| document.mismatch())
        };
        contents.take().into_iter().map(read).collect()
    }
}

/// Keeps the fields of Nova's `server` that are read. Of its console log only the lines that tell how it booted stay.
pub fn record_server(recording: &mut Recording, key: &Key, server: &Value, console: Option<&str>) {
    let mut document = json!({"server": {
        "id": server["id"], "tenant_id": server["tenant_id"], "status": server["status"],
        "fault": {"message": server["fault"]["message"]},
    }});
    if let Some(console) = console {
        document["output"] = Boot::telling_lines(console).into();
    }
    recording.answers.insert(key.clone(), document.to_string());
}

fn write_objects(draft: &mut Draft) {
    let (store, recording) = (draft.store, draft.recording);
    let by_cloud = |kind, item: fn(&Object) -> Option<Value>| {
        let mut lists = BTreeMap::<Str, Vec<Value>>::new();
        store
            .of_kind(kind)
            .for_each(|it| lists.entry(it.key.namespace.clone()).or_default().extend(item(it)));
        lists
    };
    for (cloud, list) in by_cloud(kinds::PROJECT, |it| Some(json!({"id": it.key.name, "name": it.member_of})))
    {
        let name = format!("openstack/{cloud}_projects.json");
        draft.add_json(&name, Holds::Projects { cloud }, json!({"projects": list}), None);
    }
    let kinds = [kinds::QUOTA, kinds::FLAVORS, kinds::ADDRESS_POOL, kinds::SERVER, kinds::CREDENTIAL];
    for object in kinds.into_iter().flat_map(|kind| store.of_kind(kind)) {
        let Some((what, holds, document, error)) = single(object, recording) else { continue };
        let name = format!("openstack/{}_{what}_{}.json", object.key.namespace, object.key.name);
        draft.add_json(&name, holds, document, error);
    }
}

/// Those that have a file each: a word for its name, what it is, its content, and why that is empty.
fn single<'a>(
    object: &'a Object,
    recording: &Recording,
) -> Option<(&'static str, Holds, Value, Option<&'a str>)> {
    let Key { namespace, name, .. } = object.key.clone();
    Some(match object {
        _ if let Some(quotas) = object.quotas() => {
            let Project { cloud, region, id: project_id, name: project_name } = quotas.project.clone();
            let holds = Holds::Quotas { cloud, region, project_id, project_name, service: quotas.service };
            ("quotas", holds, quotas.entries.iter().map(as_quota_row).collect(), None)
        }
        _ if let Some(flavors) = object.flavors() => (
            "flavors",
            Holds::Flavors { cloud: namespace, project_id: name },
            json!({"flavors": flavors}),
            None,
        ),
        _ if let Some(pool) = object.address_pool() => {
            let subnets = json!([{"ip_version": 4, "total_ips": pool.total, "used_ips": pool.used}]);
            let network = json!({"network_name": pool.name, "subnet_ip_availability": subnets});
            let holds = Holds::Addresses { cloud: namespace, region: pool.region.clone(), network_id: name };
            ("addresses", holds, json!({"network_ip_availability": network}), None)
        }
        _ if let Some(report) = object.server_report() => {
            let seen = recording.answers.get(&object.key).filter(|_| report.error.is_none());
            let holds = Holds::Server { project_id: namespace, server_id: name };
            (
                "server",
                holds,
                seen.and_then(|text| serde_json::from_str(text).ok()).unwrap_or(json!({})),
                report.error.as_deref(),
            )
        }
        _ if let Some(access) = object.access() => {
            let project = access.as_ref().ok();
            let (cloud, region) = project.map(|it| (it.cloud.clone(), it.region.clone())).unwrap_or_default();
            let token =
                json!({"token": project.map(|it| json!({"project": {"id": it.id, "name": it.name}}))});
            let error = access.as_ref().err().map(String::as_str);
            ("scope", Holds::Token { namespace, identity: name, cloud, region }, token, error)
        }
        _ => return None,
    })
}

/// A row of `openstack quota show --usage -f json`, which has one shape for all services.
fn as_quota_row(quota: &Quota) -> Value {
    let limit = quota.limit.unwrap_or(-1);
    json!({"Resource": quota.resource, "Limit": limit, "In Use": quota.used, "Reserved": quota.reserved})
}

fn quota_row(row: &Value) -> Option<Quota> {
    let quota = Quota::new(row["Resource"].as_str()?, row["Limit"].as_i64()?, row["In Use"].as_i64());
    Some(Quota { reserved: row["Reserved"].as_i64().unwrap_or(0), ..quota })
}

/// `None` if the document is not what `holds` says.
fn read_objects(holds: Holds, document: &Value, error: Option<String>) -> Option<Vec<Object>> {
    let each = |list: &str, parse: &dyn Fn(&Value) -> Option<Object>| {
        document[list].as_array()?.iter().map(parse).collect()
    };
    let project = |cloud: &Str, region: &str, item: &Value| {
        let (id, name) = (item["id"].as_str()?.into(), item["name"].as_str()?.into());
        Some(Project { cloud: cloud.clone(), region: region.into(), id, name })
    };
    fn one(kind: Kind, namespace: &str, name: &str, body: impl Body) -> Option<Vec<Object>> {
        Some(vec![Object::outside(Key::new(kind, namespace, name), None, body)])
    }
    match holds {
        Holds::Projects { cloud } => each("projects", &|it| Some(project(&cloud, "", it)?.into_object())),
        Holds::Quotas { cloud, region, project_id: id, project_name: name, service } => {
            let entries = document.as_array()?.iter().map(quota_row).collect::<Option<_>>()?;
            Some(vec![
                Quotas { project: Project { cloud, region, id, name }, service, entries }.into_object(),
            ])
        }
        Holds::Flavors { cloud, project_id } => {
            let flavors = serde_json::from_value(document["flavors"].clone()).ok()?;
            Some(vec![cloud::flavors(&cloud, &project_id, flavors)])
        }
        Holds::Addresses { cloud, region, network_id } => {
            let pool = AddressPool::parse(&region, document)?;
            one(kinds::ADDRESS_POOL, &cloud, &network_id, pool)
        }
        Holds::Server { project_id, server_id } => {
            let report =
                ServerReport { error, ..ServerReport::of(&document["server"], document["output"].as_str()) };
            one(kinds::SERVER, &project_id, &server_id, report)
        }
        Holds::Token { namespace, identity, cloud, region } => {
            let access = match error {
                Some(error) => Err(error),
                None => Ok(project(&cloud, &region, &document["token"]["project"])?),
            };
            one(kinds::CREDENTIAL, &namespace, &identity, access)
        }
    }
}
