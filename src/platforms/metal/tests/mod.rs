//! Bare-metal hosts and an OpenShift install that a test builds up, and the engine that watches them.

mod bootstrap;
mod hosts;
mod installer;
mod workers;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::kinds;
use crate::clients::files::Loader;
use crate::core::engine::{Engine, snapshot};
use crate::core::facts::Kind;
use crate::core::report::Subject;
use crate::platforms::capi::tests::scene::{condition, document, time, words};

const CLUSTER: &str = "edge";
const NO_BMC: &str = "Failed to get power state for node 1. Error: IPMI call failed: power status.";
const BAD_LOGIN: &str = "HTTP GET https://192.0.2.9/redfish/v1/Systems/1 returned code 401.";
const NO_DISK: &str = "Deploy step deploy.write_image failed: No suitable device was found for deployment";
const SILENT: &str = "Timeout reached while waiting for callback for node 1";

/// As with saved files, a kind counts as read only if there is an object or a list of it.
struct Rack {
    engine: Engine,
    files: BTreeMap<String, String>,
}

fn span(start: i64, end: Option<i64>) -> Value {
    json!({"start": time(start), "end": end.map(time)})
}

fn in_state(state: &str, history: Value) -> Value {
    json!({"operationalStatus": "OK", "provisioning": {"state": state}, "operationHistory": history})
}

fn with(mut value: Value, fields: Value) -> Value {
    value.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    value
}

fn failing(state: &str, error_type: &str, message: &str) -> Value {
    with(
        in_state(state, json!({})),
        json!({"errorType": error_type, "errorMessage": message, "errorCount": 3}),
    )
}

/// Its disk was written at minute 20.
fn deployed() -> Value {
    in_state("provisioned", json!({"provision": span(10, Some(20))}))
}

fn claimed_by(machine: &str) -> Value {
    let consumer = json!({"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine", "name": machine});
    json!({"online": true, "consumerRef": consumer})
}

impl Rack {
    fn new() -> Self {
        Self {
            engine: crate::platforms::testing::engine(json!({}), crate::core::settings::Mode::SavedFiles),
            files: BTreeMap::new(),
        }
    }

    fn file(&mut self, name: &str, text: impl ToString) {
        self.files.insert(name.to_owned(), text.to_string());
    }

    fn add(&mut self, kind: Kind, name: &str, minute: i64, fields: Value) {
        let mut object = document(kind, name, minute, fields);
        if kind.resource().is_some_and(|resource| resource.cluster_wide) {
            object["metadata"]["namespace"].take();
        }
        self.file(&format!("{kind:?}-{name}.json"), object);
    }

    fn none_of(&mut self, kind: &str) {
        self.file(
            &format!("{kind}.json"),
            json!({"apiVersion": "v1", "kind": format!("{kind}List"), "items": []}),
        );
    }

    fn host(&mut self, name: &str, spec: Value, status: Value) {
        self.add(kinds::BARE_METAL_HOST, name, 0, json!({"spec": spec, "status": status}));
    }

    fn machine(&mut self, name: &str, minute: i64, phase: &str, node: Option<&str>) {
        let status = json!({"phase": phase, "nodeRef": node.map(|name| json!({"name": name}))});
        self.add(kinds::OPENSHIFT_MACHINE, name, minute, json!({"status": status}));
    }

    fn node(&mut self, name: &str, role: &str, ready: &str, since: i64) {
        let labels = json!({format!("node-role.kubernetes.io/{role}"): ""});
        let status = json!({"conditions": [condition(&format!("Ready={ready}"), "", since)]});
        self.add(kinds::NODE, name, 25, json!({"metadata": {"labels": labels}, "status": status}));
    }

    fn event(&mut self, host: &str, reason: &str, message: &str, minute: i64) {
        let about = json!({"kind": "BareMetalHost", "name": host});
        let fields = json!({"involvedObject": about, "type": "Normal", "reason": reason, "message": message});
        self.add(kinds::EVENT, &format!("{host}-{minute}"), minute, fields);
    }

    /// Appends to the installer's log. A line is a minute, and a level before its message.
    fn log(&mut self, lines: &[(i64, &str)]) {
        let log = self.files.entry(".openshift_install.log".to_owned()).or_default();
        for (minute, line) in lines {
            let (level, message) = line.split_once(' ').unwrap();
            *log += &format!("time=\"{}\" level={level} msg={message:?}\n", time(*minute));
        }
    }

    /// The host flow, up to the installer's wait for the API at minute 2.
    fn begun() -> Self {
        let mut rack = Self::new();
        rack.log(&[
            (0, "debug OpenShift Installer 4.18.9"),
            (1, "info Creating infrastructure resources..."),
            (2, "info Waiting up to 20m0s for the Kubernetes API at https://api.edge.example:6443..."),
        ]);
        rack
    }

    /// The control plane is done at minute 30.
    fn bootstrapped() -> Self {
        let mut rack = Self::begun();
        rack.log(&[(5, "info API v1.31.7 up"), (30, "info Bootstrap status: complete")]);
        rack
    }

    fn subject(&mut self, name: &str, minute: i64) -> Option<Subject> {
        let mut loader = Loader::new(crate::platforms::built_in().file_readers(), time(minute));
        self.files.iter().for_each(|(name, text)| loader.add(name, text));
        assert_eq!(loader.warnings, [""; 0]);
        loader.into_updates().into_iter().for_each(|update| self.engine.apply(update, time(minute)));
        self.engine.judge(time(minute));
        let report = snapshot(&self.engine.report());
        report.subjects.values().map(|it| it.subject.clone()).find(|it| it.identity.name == name)
    }

    fn verdict(&mut self, name: &str, minute: i64) -> String {
        self.subject(name, minute).as_ref().map(words).unwrap_or_default()
    }
}
