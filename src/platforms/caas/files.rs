//! The saved files that only CaaS has: the logs of job pods, and evidence that its CRDs are missing.

use serde_json::Value;

use super::facts::Run;
use super::facts::job::{CLONE, INVENTORY, RUN};
use super::facts::run::RunParser;
use super::kinds;
use crate::clients::files::{FileReader, Loader, SavedFile, workload_of};
use crate::core::facts::head;
use crate::core::facts::logs::split_prefix;

/// What kubectl prints when it is asked for Clusters and their CRD is not installed.
const NO_SUCH_TYPE: &[&str] = &[
    r#"doesn't have a resource type "clusters"#,
    "could not find the requested resource (get clusters.caas.azimuth.stackhpc.com",
];
/// A key that every event of ansible-runner has.
const RUNNER_EVENT_KEY: &str = r#""runner_ident""#;

pub struct CaasFiles;

impl FileReader for CaasFiles {
    fn read_failure(&self, loader: &mut Loader, file: &SavedFile) -> bool {
        let error = head(file.text.trim(), 500);
        if workload_of(file.path).is_none() && NO_SUCH_TYPE.iter().any(|words| error.contains(words)) {
            loader.note_crd(kinds::CAAS_CLUSTER, false);
        }
        // The failed command is still worth the loader's warning.
        false
    }

    fn read_text(&self, loader: &mut Loader, file: &SavedFile) -> bool {
        if let Some((pod, container)) = pod_and_container(file.name) {
            let mut parser = RunParser::default();
            for line in file.text.lines() {
                let (_, text) = split_prefix(line);
                parser.line(text);
            }
            let job = pod.rsplit_once('-').map_or(pod, |(job, _)| job);
            loader.keep([parser.snapshot(pod, true).into_object(Run::log_key("", pod, container), job)]);
            return true;
        }
        let is_misnamed_job_log =
            file.name.ends_with(".log") && head(file.text, 1 << 16).contains(RUNNER_EVENT_KEY);
        if is_misnamed_job_log {
            loader.warn(
                file.path,
                "skipped, as its name does not say which pod it is from; name it POD.run.log",
            );
        }
        is_misnamed_job_log
    }

    fn note_list(&self, loader: &mut Loader, path: &str, items: &[Value], item_kind: &str) {
        let file_name = path.rsplit('/').next().unwrap_or(path);
        let holds_only =
            |kind: &str| items.iter().all(|item| item["kind"].as_str().unwrap_or(item_kind) == kind);

        // kubectl does not say what an empty list is of, and a list of pods may hold none of a Job. In both cases
        // only the file's name shows that the kind was listed.
        for (noun, kind) in [("job", kinds::JOB), ("pod", kinds::JOB_POD), ("lease", kinds::CAAS_LEASE)] {
            let items_may_not_show_kind = items.is_empty() || kind == kinds::JOB_POD;
            if items_may_not_show_kind && has_noun(file_name, noun) && holds_only(kind.name()) {
                loader.mark_listed(kind);
            }
        }

        if holds_only("CustomResourceDefinition") && (!items.is_empty() || file_name.contains("crd")) {
            let crd_name = kinds::CAAS_CLUSTER.qualified();
            let is_installed = items.iter().any(|item| item["metadata"]["name"] == crd_name);
            loader.note_crd(kinds::CAAS_CLUSTER, is_installed);
        }
    }
}

/// The two names in `POD.CONTAINER.log`, if the container is one that job pods have.
fn pod_and_container(file_name: &str) -> Option<(&str, &str)> {
    let names = file_name.strip_suffix(".log")?.rsplit_once('.');
    names.filter(|(_, container)| [INVENTORY, CLONE, RUN].contains(container))
}

/// Whether one of the words in a file's name is this noun or its plural.
fn has_noun(file_name: &str, noun: &str) -> bool {
    let mut words = file_name.split(|char: char| !char.is_ascii_alphabetic());
    words.any(|word| word.trim_end_matches('s') == noun)
}
