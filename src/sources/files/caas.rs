//! The saved files that only CaaS has: the logs of job pods, and evidence that its CRDs are missing.

use serde_json::Value;

use super::Loader;
use crate::facts::caas::Run;
use crate::facts::caas::job::{CLONE, INVENTORY, RUN};
use crate::facts::caas::run::RunParser;
use crate::facts::logs::split_prefix;
use crate::facts::{self, Fact, Kind, head};

const NO_SUCH_TYPE: &[&str] = &[
    r#"doesn't have a resource type "clusters"#,
    "could not find the requested resource (get clusters.caas.azimuth.stackhpc.com",
];

/// What the files say of the Cluster's CRD.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Crd {
    #[default]
    Unseen,
    Absent,
    Present,
}

impl Loader {
    /// Returns whether the file was `POD.CONTAINER.log` of a job pod.
    pub(super) fn job_log(&mut self, name: &str, file_name: &str, text: &str) -> bool {
        let named = file_name.strip_suffix(".log").and_then(|stem| stem.rsplit_once('.'));
        let Some((pod, container)) =
            named.filter(|(_, container)| [INVENTORY, CLONE, RUN].contains(container))
        else {
            let is_misnamed =
                file_name.ends_with(".log") && head(text, 1 << 16).contains(r#""runner_ident""#);
            if is_misnamed {
                self.warn(
                    name,
                    "skipped, as its name does not say which pod it is from; name it POD.run.log",
                );
            }
            return is_misnamed;
        };
        let mut parser = RunParser::default();
        text.lines().for_each(|line| parser.line(split_prefix(line).1));
        let job = pod.rsplit_once('-').map_or(pod, |(job, _)| job);
        let object = parser.snapshot(pod, true).into_object(Run::log_key("", pod, container), job);
        self.facts.push(Fact::Object(Box::new(object)));
        true
    }

    pub(super) fn note_failed_command(&mut self, said: &str) {
        if NO_SUCH_TYPE.iter().any(|words| said.contains(words)) {
            self.caas_crd = self.caas_crd.max(Crd::Absent);
        }
    }

    /// kubectl does not say what an empty list is of, and a list of pods may hold no job's. The file's name tells.
    pub(super) fn note_list(&mut self, name: &str, items: &[Value], item_kind: &str) {
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let all_are =
            |kind: &str| items.iter().all(|item| item["kind"].as_str().unwrap_or(item_kind) == kind);
        for (word, kind) in [("job", Kind::Job), ("pod", Kind::JobPod), ("lease", Kind::CaasLease)] {
            let is_named = file_name
                .split(|it: char| !it.is_ascii_alphabetic())
                .any(|it| it.trim_end_matches('s') == word);
            if is_named && all_are(kind.name()) && (items.is_empty() || kind == Kind::JobPod) {
                self.seen.insert(kind);
            }
        }
        if all_are("CustomResourceDefinition") && (!items.is_empty() || file_name.contains("crd")) {
            let is_there = items.iter().any(|item| item["metadata"]["name"] == Kind::CaasCluster.qualified());
            self.caas_crd = self.caas_crd.max(if is_there { Crd::Present } else { Crd::Absent });
        }
    }

    pub(super) fn lacks_caas_crd(&self) -> bool {
        self.caas_crd == Crd::Absent && !self.seen.contains(&Kind::CaasCluster)
    }
}

/// Live, a job's pod has a watch of its own. In a file it lies among the others.
pub fn narrowed(kind: Kind, json: &[u8]) -> Kind {
    let is_of_job = kind == Kind::Pod && matches!(facts::parse(Kind::JobPod, json), Ok(Some(_)));
    if is_of_job { Kind::JobPod } else { kind }
}
