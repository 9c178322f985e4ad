//! Turns a bundle back into what the live sources sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;
use serde_json::Value;

use super::index::{Document, FORMAT, Holds, Index};
use super::sunbeam::Answers;
use super::{CONFIG, STATE, caas, cloud, kubernetes};
use crate::causes::Catalogue;
use crate::config::Config;
use crate::engine::Engine;
use crate::engine::state_file::Saved;
use crate::facts::caas::Run;
use crate::facts::sunbeam::Part;
use crate::facts::{self, Fact, Key, Kind, Object};
use crate::sources::files::{Loader, gathered::INDEX};
use crate::sources::{Status, Update};

pub struct Bundle {
    index: Index,
    files: BTreeMap<String, String>,
}

impl Bundle {
    /// `files` are by their paths inside it. One that lacks a document is refused: its lists would pass for complete.
    pub fn open(files: BTreeMap<String, String>) -> Result<Self> {
        let text = files.get(INDEX).with_context(|| format!("it has no {INDEX}"))?;
        let header: Value = facts::read(text.as_bytes()).map_err(|_| anyhow!("{INDEX} is not valid JSON"))?;
        if let Some(format) = header["stagewatch_bundle"].as_u64().filter(|format| *format > FORMAT) {
            bail!(
                "it is of the later format {format}; open it with the stagewatch that wrote it, or a newer one"
            );
        }
        let index: Index = facts::read(text.as_bytes()).map_err(|error| anyhow!("{INDEX}: {error}"))?;
        for Document { file, .. } in &index.documents {
            ensure!(
                files.contains_key(file),
                "it lacks {file}; get a whole copy, or take that out of {INDEX}"
            );
        }
        Ok(Self { index, files })
    }

    pub fn time(&self) -> Timestamp {
        self.index.time
    }

    fn documents(&self) -> impl Iterator<Item = (&Document, &str)> {
        self.index.documents.iter().filter_map(|it| Some((it, self.files.get(&it.file)?.as_str())))
    }

    pub fn has_causes(&self) -> bool {
        self.index.documents.iter().any(|it| matches!(it.holds, Holds::Causes))
    }

    /// `config` with the budgets and other settings of the site that it comes from.
    pub fn config(&self, config: Config) -> Result<Config> {
        config.judging_by(self.files.get(CONFIG).map_or("{}", String::as_str)).context(CONFIG)
    }

    pub fn catalogue(&self) -> Result<Catalogue> {
        let mut catalogue = Catalogue::load(&[])?;
        for (document, text) in self.documents().filter(|(it, _)| matches!(it.holds, Holds::Causes)) {
            catalogue.add_site_file(text).with_context(|| document.file.clone())?;
        }
        Ok(catalogue)
    }

    /// An engine that holds all that the gathering one held, and has yet to judge.
    pub fn engine(
        &self,
        config: Arc<Config>,
        catalogue: Arc<Catalogue>,
        warnings: &mut Vec<String>,
    ) -> Result<Engine> {
        let mut engine = Engine::new(config, catalogue, false);
        self.index.enabled.apply_to(engine.settings_mut());
        if let Some(text) = self.files.get(STATE) {
            engine.restore(Saved::parse(text.as_bytes()).map_err(|why| anyhow!("{STATE} {why}"))?);
        }
        let mut answers = Answers::default();
        for (document, text) in self.documents() {
            let update = self.update(document, text, &mut answers, warnings);
            let update =
                update.with_context(|| format!("{} is not what {INDEX} says it is", document.file))?;
            engine.apply(update, self.time());
        }
        if let Some(node) = &self.index.sunbeam {
            let parts = answers.into_parts(node, self.time());
            engine.apply(Update::objects(parts.into_iter().map(Part::into_object)), self.time());
        }
        for list in &self.index.lists {
            let (kind, namespace, coverage) = (list.kind, list.within.clone(), list.read.clone());
            engine.apply(Update::Coverage { kind, namespace, coverage }, self.time());
        }
        for source in &self.index.sources {
            let status = source.error.clone().map_or(Status::Up, Status::Down);
            let health = Update::Health { source: source.name.clone(), part: "".into(), status };
            engine.apply(health, source.last_success.unwrap_or(self.time()));
        }
        Ok(engine)
    }

    fn update(
        &self,
        document: &Document,
        text: &str,
        answers: &mut Answers,
        warnings: &mut Vec<String>,
    ) -> Option<Update> {
        let (json, error) = (|| serde_json::from_str::<Value>(text).ok(), document.error.clone());
        Some(match document.holds.clone() {
            Holds::Objects { kind } => Update::Facts(kubernetes::objects(text, Some(kind), warnings)?),
            Holds::WorkloadObjects { namespace, cluster } => Update::Workload {
                cluster: Key::new(Kind::Cluster, &namespace, &cluster),
                workload: kubernetes::workload(kubernetes::objects(text, None, warnings)?, error),
            },
            Holds::ControllerLog { controller } => {
                Update::Facts(kubernetes::log(text, &controller, self.time()))
            }
            Holds::JobLog { namespace, job, pod, container, ended } => {
                let run = Run { unreadable: error, ..caas::job_log(text, &pod, ended) };
                Update::objects([run.into_object(Run::log_key(&namespace, &pod, &container), &job)])
            }
            Holds::Playbook { namespace, job, link } => {
                let run = Run { unreadable: error, link, ..caas::playbook(&json()?) };
                Update::objects([run.into_object(Key::new(Kind::Playbook, &namespace, &job), &job)])
            }
            Holds::InstallFile { path, superseded } => {
                let mut loader = Loader::new(self.time());
                loader.add(&path, text);
                let is_old = |it: &Object| {
                    superseded && it.key.kind.resource().is_some() && it.key.kind != Kind::ConfigMap
                };
                let facts = loader.into_facts().into_iter();
                Update::Facts(facts.filter(|fact| !matches!(fact, Fact::Object(it) if is_old(it))).collect())
            }
            Holds::Sunbeam { question } => answers.add(&question, text).map(|()| Update::objects([]))?,
            Holds::Causes => Update::objects([]),
            of_cloud => Update::objects(cloud::read(of_cloud, &json()?, error)?),
        })
    }
}
