//! Calls to the real cloud, to set it up. The `openstack` command takes seconds for each.

use reqwest::Method;
use reqwest::blocking::Client;
use serde_json::{Value, json};

use crate::support::http::plain_client;

/// A target is a service's name and a path below its endpoint, as in `nova/servers`.
pub struct Session {
    pub project_id: String,
    pub user_id: String,
    client: Client,
    token: String,
    catalog: Vec<Value>,
}

impl Session {
    /// From an entry of clouds.yaml that has a password.
    pub fn open(entry: &Value) -> Self {
        let (client, auth, domain) = (plain_client(), &entry["auth"], json!({"id": "default"}));
        let user = json!({"name": auth["username"], "password": auth["password"], "domain": domain});
        let request = json!({"auth": {
            "identity": {"methods": ["password"], "password": {"user": user}},
            "scope": {"project": {"name": auth["project_name"], "domain": domain}},
        }});
        let url = format!("{}/auth/tokens", text(&auth["auth_url"]));
        let response = client.post(url).json(&request).send().unwrap().error_for_status().unwrap();
        let token = response.headers()["X-Subject-Token"].to_str().unwrap().to_owned();
        let granted = response.json::<Value>().unwrap()["token"].take();
        Self {
            project_id: text(&granted["project"]["id"]),
            user_id: text(&granted["user"]["id"]),
            catalog: granted["catalog"].as_array().unwrap().clone(),
            client,
            token,
        }
    }

    #[track_caller]
    pub fn get(&self, target: &str) -> Value {
        self.call(Method::GET, target, Value::Null)
    }

    #[track_caller]
    pub fn post(&self, target: &str, body: Value) -> Value {
        self.call(Method::POST, target, body)
    }

    #[track_caller]
    pub fn put(&self, target: &str, body: Value) {
        self.call(Method::PUT, target, body);
    }

    #[track_caller]
    pub fn delete(&self, target: &str) {
        self.call(Method::DELETE, target, Value::Null);
    }

    /// Makes a resource in a collection such as `neutron/v2.0/networks`, and returns its id.
    #[track_caller]
    pub fn create(&self, collection: &str, kind: &str, fields: Value) -> String {
        text(&self.post(collection, json!({kind: fields}))[kind]["id"])
    }

    #[track_caller]
    fn call(&self, method: Method, target: &str, body: Value) -> Value {
        let (service, path) = target.split_once('/').unwrap();
        let entry = self.catalog.iter().find(|entry| entry["name"] == service).expect(service);
        let url = format!("{}/{path}", text(&entry["endpoints"][0]["url"]));
        let mut request = self.client.request(method.clone(), url).header("X-Auth-Token", &self.token);
        if service == "nova" {
            // The first with which a server may have no network.
            request = request.header("OpenStack-API-Version", "compute 2.37");
        }
        if !body.is_null() {
            request = request.json(&body);
        }
        let response = request.send().unwrap();
        let (status, reply) = (response.status(), response.text().unwrap());
        assert!(status.is_success(), "{method} {target}: {status} {reply}");
        serde_json::from_str(&reply).unwrap_or_default()
    }
}

#[track_caller]
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}")).to_owned()
}
