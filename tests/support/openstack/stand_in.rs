//! A small cloud over HTTPS, with one project, whose answers a test can replace with faults.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::support::mock::{Handler, Mock, Reply, Request};
use crate::support::tls::LOOPBACK;

pub const PROJECT: &str = "5f1e0c3a9b7d4e2f8a6c0b1d3e5f7a90";
pub const PASSWORD: &str = "password-of-the-stand-in";
pub const SIGN_IN: &str = "/keystone/v3/auth/tokens";

#[derive(Default)]
struct State {
    replaced: Mutex<BTreeMap<String, Arc<dyn Handler>>>,
    tokens_issued: AtomicUsize,
    tokens_revoked: AtomicUsize,
}

pub struct StandIn {
    pub mock: Mock,
    state: Arc<State>,
    authority: NamedTempFile,
}

impl StandIn {
    pub fn start() -> Self {
        let (state, mut authority) = (Arc::new(State::default()), NamedTempFile::new().unwrap());
        authority.write_all(LOOPBACK.certificate.as_bytes()).unwrap();
        let shared = Arc::clone(&state);
        let mock = Mock::start(move |request: &Request, reply: &mut Reply| shared.answer(request, reply));
        Self { mock, state, authority }
    }

    /// For clouds.yaml.
    pub fn entry(&self) -> Value {
        json!({"cacert": self.authority.path(), "region_name": "RegionOne", "auth": {
            "auth_url": format!("{}/keystone/v3", self.mock.url()),
            "username": "tenant",
            "password": PASSWORD,
            "project_id": PROJECT,
            "user_domain_name": "Default",
        }})
    }

    /// Takes over the paths that start with `prefix`, such as `/cinder`.
    pub fn replace(&self, prefix: &str, handler: impl Handler) {
        self.state.replaced.lock().unwrap().insert(prefix.into(), Arc::new(handler));
    }

    pub fn restore(&self, prefix: &str) {
        self.state.replaced.lock().unwrap().remove(prefix);
    }

    pub fn revoke_tokens(&self) {
        self.state.tokens_revoked.store(self.state.tokens_issued.load(SeqCst), SeqCst);
    }

    pub fn requests(&self, prefix: &str) -> Vec<Request> {
        self.mock.requests().into_iter().filter(|request| request.path.starts_with(prefix)).collect()
    }
}

impl State {
    fn answer(&self, request: &Request, reply: &mut Reply) -> io::Result<()> {
        let replaced = self.replaced.lock().unwrap().clone();
        if let Some((_, handler)) = replaced.iter().rfind(|(prefix, _)| request.path.starts_with(*prefix)) {
            return handler(request, reply);
        }
        let base = format!("https://{}", request.headers["host"]);
        let refusal =
            json!({"error": {"code": 401, "message": "The request you have made requires authentication."}});
        match request.path.trim_end_matches('/') {
            "/keystone/v3" => {
                let links = json!([{"rel": "self", "href": format!("{base}/keystone/v3/")}]);
                reply.json(200, &json!({"version": {"id": "v3.14", "status": "stable", "links": links}}))
            }
            SIGN_IN if !request.body.contains(PASSWORD) => reply.json(401, &refusal),
            SIGN_IN => {
                let id = format!("token-{}", self.tokens_issued.fetch_add(1, SeqCst));
                reply.head(201, &[("Content-Type", "application/json"), ("X-Subject-Token", &id)])?;
                reply.send(&token(&base).to_string())
            }
            _ if !self.accepts(request) => reply.json(401, &refusal),
            path => match usual_answer(path) {
                Some(body) => reply.json(200, &body),
                None => reply.json(404, &json!({"itemNotFound": {"code": 404, "message": "Not found."}})),
            },
        }
    }

    fn accepts(&self, request: &Request) -> bool {
        let number =
            request.headers.get("x-auth-token").and_then(|id| id.strip_prefix("token-")?.parse().ok());
        number.is_some_and(|number: usize| number >= self.tokens_revoked.load(SeqCst))
    }
}

/// The body of Keystone's answer to a sign-in.
pub fn token(base: &str) -> Value {
    let services = [
        ("identity", "keystone", "/v3".to_owned()),
        ("compute", "nova", "/v2.1".to_owned()),
        ("volumev3", "cinder", format!("/v3/{PROJECT}")),
        ("network", "neutron", String::new()),
        ("load-balancer", "octavia", String::new()),
        ("container-infra", "magnum", "/v1".to_owned()),
    ];
    let catalog = services.map(|(kind, name, path)| {
        let url = format!("{base}/{name}{path}");
        let endpoint =
            json!({"id": name, "interface": "public", "region": "RegionOne", "region_id": "RegionOne", "url": url});
        json!({"id": name, "type": kind, "name": name, "endpoints": [endpoint]})
    });
    let (now, domain) = (Timestamp::now(), json!({"id": "default", "name": "Default"}));
    json!({"token": {
        "methods": ["password"],
        "issued_at": format!("{now:.6}"),
        "expires_at": format!("{:.6}", now + SignedDuration::from_hours(1)),
        "user": {"id": "user", "name": "tenant", "domain": domain},
        "project": {"id": PROJECT, "name": "tenant", "domain": domain},
        "roles": [{"id": "member", "name": "member"}],
        "catalog": catalog,
    }})
}

fn usual_answer(path: &str) -> Option<Value> {
    let in_use = |limit: u32| json!({"limit": limit, "in_use": 2, "reserved": 1});
    let parts: Vec<_> = path.split('/').skip(1).collect();
    Some(match parts[..] {
        ["keystone", "v3", "auth", "projects"] => json!({"projects": [{"id": PROJECT, "name": "tenant"}]}),
        ["nova", "v2.1", "os-quota-sets", PROJECT, "detail"] => {
            json!({"quota_set": {"id": PROJECT, "cores": in_use(20), "instances": in_use(10), "ram": in_use(51200)}})
        }
        ["nova", "v2.1", "flavors", "detail"] => {
            json!({"flavors": [{"id": "1", "name": "m1.small", "vcpus": 2, "ram": 2048, "disk": 10}]})
        }
        ["cinder", "v3", PROJECT, "os-quota-sets", PROJECT] => {
            json!({"quota_set": {"id": PROJECT, "volumes": in_use(10), "gigabytes": in_use(1000)}})
        }
        ["neutron", "v2.0", "quotas", PROJECT, "details"] => {
            json!({"quota": {"network": {"limit": 100, "used": 2, "reserved": 1}}})
        }
        ["octavia", "v2", "lbaas", "quotas", PROJECT] => json!({"quota": {"load_balancer": 5000}}),
        ["octavia", "v2", "lbaas", list] => json!({list: [], format!("{list}_links"): []}),
        ["magnum", "v1", "clusters", "detail"] => json!({"clusters": []}),
        ["magnum", "v1", "quotas", PROJECT, "Cluster"] => json!({"resource": "Cluster", "hard_limit": 20}),
        ["magnum", "v1", "stats"] => json!({"clusters": 0, "nodes": 0}),
        _ => return None,
    })
}
