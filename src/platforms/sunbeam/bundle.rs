//! What the tools of a Sunbeam node answered.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::facts::clusterd::{self, Plan};
use super::facts::juju::Model;
use super::facts::{Part, Slot, ceph, k8s, logs, pods, systemd};
use super::kinds;
use super::question::Question;
use crate::core::causes::redact;
use crate::core::engine::Update;
use crate::core::facts::{Object, Str};
use crate::core::scrub;
use crate::platforms::integration::bundle::{BundlePart, Contents, Draft, Taken};

/// The key of a [`SunbeamNode`] in the index.
const NODE_KEY: &str = "sunbeam";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SunbeamNode {
    pub node: Str,
    pub deployment: Option<Str>,
    pub absent_models: Vec<Slot>,
    /// What a tool said instead of answering.
    pub failures: BTreeMap<Slot, String>,
}

/// What a document is, as the index says it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "holds", rename_all = "snake_case")]
pub enum Holds {
    Sunbeam { question: Question },
}

pub struct NodePart;

impl BundlePart for NodePart {
    fn write(&self, draft: &mut Draft) {
        write_answers(draft);
    }

    fn read(&self, contents: &mut Contents) -> Result<Vec<Update>> {
        let mut answers = Answers::default();
        for Taken { holds: Holds::Sunbeam { question }, document, text } in contents.take() {
            answers.add(&question, text).ok_or_else(|| document.mismatch())?;
        }
        let Some(node) = contents.note::<SunbeamNode>(NODE_KEY)? else { return Ok(Vec::new()) };
        let parts = answers.into_parts(&node, contents.time);
        Ok(vec![Update::objects(parts.into_iter().map(Part::into_object))])
    }
}

fn write_answers(draft: &mut Draft) {
    let kinds = [kinds::SUNBEAM_PART, kinds::SUNBEAM_DETAIL];
    let (mut node, mut models) = (SunbeamNode::default(), Vec::new());
    for part in kinds.into_iter().flat_map(|kind| draft.store.of_kind(kind)).filter_map(Object::sunbeam) {
        match part {
            Part::Node(name) => node.node = name.clone(),
            Part::Name(name) => node.deployment = Some(name.clone()),
            Part::NoModel(slot) => node.absent_models.push(*slot),
            Part::Failure(slot, said) => drop(node.failures.insert(*slot, redact::secrets(said))),
            Part::Model(model) => models.push(&model.name),
            _ => {}
        }
    }
    if !node.node.is_empty() {
        draft.listing.notes.insert(NODE_KEY.to_owned(), serde_json::json!(node));
    }
    for (question, answer) in &Question::recorded(draft.recording) {
        let name = match question {
            // These tell of models that are not Sunbeam's.
            Question::JujuModels => continue,
            Question::JujuStatus(model) if !models.contains(&model) => continue,
            Question::JujuStatus(model) => format!("juju-status_{model}.json"),
            Question::K8sStatus => "k8s-status.json".to_owned(),
            Question::Pods => "pods.json".to_owned(),
            Question::CephStatus => "ceph-status.json".to_owned(),
            Question::MicrocephStatus => "microceph-status.txt".to_owned(),
            Question::Services => "services.txt".to_owned(),
            Question::Journal(unit) => format!("{unit}.log"),
            Question::Clusterd(path) => format!("clusterd_{path}.json"),
        };
        let (name, holds) = (format!("sunbeam/{name}"), Holds::Sunbeam { question: question.clone() });
        match serde_json::from_str(answer) {
            Ok(mut document) => {
                if *question == Question::Pods {
                    scrub::objects::prune_kind(crate::core::facts::kinds::POD, &mut document);
                }
                draft.add_json(&name, holds, document, None);
            }
            Err(_) => draft.add(&name, holds, scrub::logs::text(answer.lines(), &[]), None),
        }
    }
}

/// Collects the answers, as clusterd's make sense only together.
#[derive(Default)]
pub struct Answers {
    parts: Vec<Part>,
    statuses: Value,
    nodes: Value,
    locks: Vec<Plan>,
}

impl Answers {
    /// `None` if it is not such an answer.
    pub fn add(&mut self, question: &Question, answer: &str) -> Option<()> {
        let json = || serde_json::from_str::<Value>(answer).ok();
        match question {
            Question::JujuModels => {}
            Question::JujuStatus(name) => {
                self.parts.push(Part::Model(Model { name: name.clone(), ..Model::parse(&json()?)? }));
            }
            Question::K8sStatus => self.parts.push(Part::Kubernetes(k8s::Status::parse(&json()?)?)),
            Question::Pods => self.parts.extend(pods::parse_list(&json()?)?),
            Question::CephStatus => self.parts.push(Part::Ceph(ceph::Status::parse(&json()?)?)),
            Question::MicrocephStatus => self.parts.push(Part::MicroCeph(ceph::hosts(answer)?)),
            Question::Services => self.parts.push(Part::Services(systemd::services(answer)?)),
            Question::Journal(unit) => self.parts.push(Part::Log(logs::journal(Some(unit), answer)?)),
            Question::Clusterd(path) => match path.split_once('/') {
                Some((_, plan)) => self.locks.push(clusterd::served_lock(plan, &json()?)),
                None if path == "status" => self.statuses = json()?,
                None if path == "nodes" => self.nodes = json()?,
                None => {}
            },
        }
        Some(())
    }

    /// Failures come last, and so replace any earlier answer to the same question.
    pub fn into_parts(mut self, node: &SunbeamNode, time: Timestamp) -> Vec<Part> {
        if let Some(members) = clusterd::served_members(&self.statuses, &self.nodes) {
            self.locks.iter_mut().for_each(|lock| lock.since = lock.since.or(Some(time)));
            self.parts.extend([Part::Members(members), Part::Plans(self.locks)]);
        }
        self.parts.push(Part::Node(node.node.clone()));
        self.parts.extend(node.deployment.clone().map(Part::Name));
        self.parts.extend(node.absent_models.iter().copied().map(Part::NoModel));
        self.parts.extend(node.failures.iter().map(|(slot, said)| Part::failure(*slot, said)));
        self.parts
    }
}
