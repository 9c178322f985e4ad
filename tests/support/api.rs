//! Writes objects to an API server, in the place of the controllers that the lab lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use reqwest::Method;
use reqwest::blocking::{Client, Response};
use serde_json::{Value, json};
use url::form_urlencoded;

use super::http;

const APPLY: &str = "application/apply-patch+yaml";
const MERGE: &str = "application/merge-patch+json";

pub struct Api {
    client: Client,
    server: String,
    token: String,
    namespaces: Mutex<BTreeSet<String>>,
}

impl Api {
    pub fn new(server: &str, authority_pem: &str, token: &str) -> Self {
        let client = http::client(authority_pem);
        Self { client, server: server.into(), token: token.into(), namespaces: Mutex::default() }
    }

    /// Creates or updates an object, its status and its namespace. Fields left out since the last time go.
    pub fn apply(&self, object: &Value) {
        if let Some(namespace) = object["metadata"]["namespace"].as_str()
            && self.namespaces.lock().unwrap().insert(namespace.into())
        {
            self.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}));
        }
        let (path, options) = (path_of(object), "fieldManager=test&force=true");
        self.call(Method::PATCH, &format!("{path}?{options}"), APPLY, object);
        if object.get("status").is_some() {
            self.call(Method::PATCH, &format!("{path}/status?{options}"), APPLY, object);
        }
    }

    pub fn apply_all(&self, objects: &[Value]) {
        objects.iter().for_each(|object| self.apply(object));
    }

    pub fn get(&self, object: &Value) -> Value {
        self.get_path(&path_of(object))
    }

    pub fn get_path(&self, path: &str) -> Value {
        self.call(Method::GET, path, "application/json", &Value::Null)
    }

    /// The reply as it comes, whatever its status.
    pub fn open(&self, path: &str, query: &BTreeMap<String, String>) -> reqwest::Result<Response> {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish();
        self.client.get(format!("{}{path}?{query}", self.server)).bearer_auth(&self.token).send()
    }

    /// With no grace period, as there is no kubelet to confirm that a pod has gone. Finalizers still hold.
    pub fn delete(&self, object: &Value) {
        self.call(Method::DELETE, &path_of(object), "application/json", &json!({"gracePeriodSeconds": 0}));
    }

    pub fn remove_finalizers(&self, object: &Value) {
        self.call(Method::PATCH, &path_of(object), MERGE, &json!({"metadata": {"finalizers": null}}));
    }

    fn call(&self, method: Method, path: &str, media_type: &str, body: &Value) -> Value {
        let mut request = self.client.request(method.clone(), format!("{}{path}", self.server));
        if !body.is_null() {
            request = request.header("Content-Type", media_type).body(body.to_string());
        }
        let response = request.bearer_auth(&self.token).send().unwrap();
        let (status, text) = (response.status(), response.text().unwrap());
        assert!(status.is_success(), "{method} {path}: {status} {text}");
        serde_json::from_str(&text).unwrap()
    }
}

pub fn plural(kind: &str) -> String {
    format!("{}s", kind.to_lowercase().trim_end_matches('s'))
}

fn path_of(object: &Value) -> String {
    let field = |pointer| object.pointer(pointer).and_then(Value::as_str);
    let version = field("/apiVersion").unwrap();
    let root = if version == "v1" { "api" } else { "apis" };
    let scope = field("/metadata/namespace").map(|name| format!("/namespaces/{name}")).unwrap_or_default();
    format!(
        "/{root}/{version}{scope}/{}/{}",
        plural(field("/kind").unwrap()),
        field("/metadata/name").unwrap()
    )
}
