//! A folder of saved files, and what `explain` makes of it.

use std::fs;

use serde_json::{Value, json};

use super::objects::{JOB, JobIs, OPERATOR, POD, PodIs, cluster, deployment, job, pod};
use crate::support::report::Report;
use crate::support::stagewatch::Stagewatch;

pub struct Saved(Stagewatch);

impl Saved {
    /// Jobs and pods count as listed, and the operator runs unless the objects say otherwise.
    pub fn new(objects: impl Into<Vec<Value>>) -> Self {
        Self::configured(json!({}), objects)
    }

    pub fn configured(config: Value, objects: impl Into<Vec<Value>>) -> Self {
        let this = Self(Stagewatch::without_credentials(config));
        fs::create_dir(this.0.path("saved")).unwrap();
        let all = [vec![deployment(OPERATOR, 1)], objects.into()].concat();
        this.list("jobs.yaml", &[]).list("pods.yaml", &[]).list("the-rest.json", &all)
    }

    /// `desk`, whose Job failed when `run` exited with this code.
    pub fn failed(exit_code: i64, log: &str) -> Self {
        let objects = [
            cluster("desk", 30, "Failed"),
            job(JOB, 30, JobIs::Failed),
            pod(POD, 29, PodIs::Ended(exit_code)),
        ];
        Self::new(objects).run_log(POD, log)
    }

    pub fn file(self, name: &str, text: &str) -> Self {
        fs::write(self.0.path("saved").join(name), text).unwrap();
        self
    }

    pub fn without(self, name: &str) -> Self {
        fs::remove_file(self.0.path("saved").join(name)).unwrap();
        self
    }

    pub fn list(self, name: &str, items: &[Value]) -> Self {
        self.file(name, &json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string())
    }

    pub fn run_log(self, pod: &str, text: &str) -> Self {
        self.file(&format!("{pod}.run.log"), text)
    }

    /// Standard output, then standard error.
    pub fn printed(&self, form: &str) -> String {
        let finished = self.0.explain(&["--output", form, "--from", "saved"]);
        finished.stdout + &finished.stderr
    }

    pub fn report(&self) -> Report {
        Report::parse(&self.0.explain(&["--output", "json", "--from", "saved"]).stdout)
    }

    /// Checks the verdict on `desk`, and that its cause's message has these words. Returns the subject.
    #[track_caller]
    pub fn expect(&self, verdict: &str, words: &str) -> Value {
        let report = self.report();
        let subject = report.subject("desk");
        assert_eq!(report.verdict("desk"), verdict, "{subject:#}");
        assert!(message(subject).contains(words), "no `{words}` in {subject:#}");
        subject.clone()
    }
}

pub fn message(subject: &Value) -> &str {
    subject["cause"]["message"].as_str().unwrap_or_default()
}
