//! The saved files that only CaaS has: the logs of job pods, and evidence that its CRDs are missing.

use serde_json::Value;

use super::facts::Run;
use super::facts::job::{CLONE, INVENTORY, RUN};
use super::facts::run::RunParser;
use super::kinds;
use crate::clients::files::{FileReader, Loader, SavedFile, workload_of};
use crate::core::facts::head;
use crate::core::facts::logs::split_prefix;

const NO_SUCH_TYPE: &[&str] = &[
    r#"doesn't have a resource type "clusters"#,
    "could not find the requested resource (get clusters.caas.azimuth.stackhpc.com",
];

pub struct CaasFiles;

impl FileReader for CaasFiles {
    /// The failure is still worth its warning, so it is never taken.
    fn read_failure(&self, loader: &mut Loader, file: &SavedFile) -> bool {
        if workload_of(file.path).is_none() {
            note_failed_command(loader, head(file.text.trim(), 500));
        }
        false
    }

    fn read_text(&self, loader: &mut Loader, file: &SavedFile) -> bool {
        job_log(loader, file.path, file.name, file.text)
    }

    fn note_list(&self, loader: &mut Loader, path: &str, items: &[Value], item_kind: &str) {
        note_list(loader, path, items, item_kind);
    }
}

/// Returns whether the file was `POD.CONTAINER.log` of a job pod.
fn job_log(loader: &mut Loader, name: &str, file_name: &str, text: &str) -> bool {
    let named = file_name.strip_suffix(".log").and_then(|stem| stem.rsplit_once('.'));
    let Some((pod, container)) = named.filter(|(_, container)| [INVENTORY, CLONE, RUN].contains(container))
    else {
        let is_misnamed = file_name.ends_with(".log") && head(text, 1 << 16).contains(r#""runner_ident""#);
        if is_misnamed {
            loader.warn(name, "skipped, as its name does not say which pod it is from; name it POD.run.log");
        }
        return is_misnamed;
    };
    let mut parser = RunParser::default();
    text.lines().for_each(|line| parser.line(split_prefix(line).1));
    let job = pod.rsplit_once('-').map_or(pod, |(job, _)| job);
    let object = parser.snapshot(pod, true).into_object(Run::log_key("", pod, container), job);
    loader.keep([object]);
    true
}

fn note_failed_command(loader: &mut Loader, said: &str) {
    if NO_SUCH_TYPE.iter().any(|words| said.contains(words)) {
        loader.note_crd(kinds::CAAS_CLUSTER, false);
    }
}

/// kubectl does not say what an empty list is of, and a list of pods may hold no job's. The file's name tells.
fn note_list(loader: &mut Loader, name: &str, items: &[Value], item_kind: &str) {
    let file_name = name.rsplit('/').next().unwrap_or(name);
    let all_are = |kind: &str| items.iter().all(|item| item["kind"].as_str().unwrap_or(item_kind) == kind);
    for (word, kind) in [("job", kinds::JOB), ("pod", kinds::JOB_POD), ("lease", kinds::CAAS_LEASE)] {
        let is_named =
            file_name.split(|it: char| !it.is_ascii_alphabetic()).any(|it| it.trim_end_matches('s') == word);
        if is_named && all_are(kind.name()) && (items.is_empty() || kind == kinds::JOB_POD) {
            loader.mark_listed(kind);
        }
    }
    if all_are("CustomResourceDefinition") && (!items.is_empty() || file_name.contains("crd")) {
        let is_there = items.iter().any(|item| item["metadata"]["name"] == kinds::CAAS_CLUSTER.qualified());
        loader.note_crd(kinds::CAAS_CLUSTER, is_there);
    }
}
