//! Runs Helm and the other tools, cut off from the developer's own clusters.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::paths::{in_repository, with_tools};
use crate::support::process::run;

/// A home folder for tools. They see only the kubeconfig that is given to it.
pub struct Tools(TempDir);

impl Tools {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_kubeconfig(text: &str) -> Self {
        let tools = Self::new();
        fs::write(tools.home().join("kubeconfig"), text).unwrap();
        tools
    }

    pub fn home(&self) -> &Path {
        self.0.path()
    }

    /// It runs in the repository.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", with_tools()).env("HOME", self.home());
        command.env("KUBECONFIG", self.home().join("kubeconfig")).current_dir(in_repository(""));
        command
    }

    /// For the release `stagewatch`.
    pub fn helm(&self, verb: &str, namespace: &str, values: &Value) -> Command {
        let file = self.home().join("values.json");
        fs::write(&file, values.to_string()).unwrap();
        let mut command = self.command("helm");
        command.args([verb, "stagewatch", "deploy/helm/stagewatch", "-n", namespace, "-f"]).arg(file);
        command
    }
}

pub fn documents(yaml: &str) -> Vec<Value> {
    let all: Vec<Value> = serde_saphyr::from_multiple(yaml).unwrap();
    all.into_iter().filter(|document| !document.is_null()).collect()
}

pub fn read(path: impl AsRef<Path>) -> Value {
    documents(&fs::read_to_string(path).unwrap()).remove(0)
}

pub fn render(values: &Value) -> Vec<Value> {
    documents(&run(&mut Tools::new().helm("template", "watch", values)))
}

pub fn of_kind<'a>(objects: &'a [Value], kind: &str) -> Vec<&'a Value> {
    objects.iter().filter(|object| object["kind"] == kind).collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The configuration that the pod would read.
pub fn configuration(config_map: &Value) -> Value {
    documents(config_map["data"]["stagewatch.yaml"].as_str().unwrap()).remove(0)
}
