//! The logs of CaaS job pods, and ARA's playbooks.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::facts::Run;
use super::facts::run::RunParser;
use super::facts::task::{self, Failure};
use super::kinds;
use super::settings::CaasSettings;
use crate::core::engine::Update;
use crate::core::facts::{Key, Object, Str, bounded};
use crate::core::scrub;
use crate::platforms::integration::bundle::{BundlePart, Contents, Draft};

/// What a document is, as the index says it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "holds", rename_all = "snake_case")]
pub enum Holds {
    JobLog { namespace: Str, job: Str, pod: Str, container: Str, ended: bool },
    Playbook { namespace: Str, job: Str, link: Option<String> },
}

pub struct RunsPart;

impl BundlePart for RunsPart {
    fn write(&self, draft: &mut Draft) {
        draft.add_enabled(CaasSettings::of(draft.settings));
        write_runs(draft);
    }

    fn read(&self, contents: &mut Contents) -> Result<Vec<Update>> {
        contents.settings.of_platforms.insert(contents.enabled::<CaasSettings>()?);
        let mut objects = Vec::new();
        for taken in contents.take() {
            let unreadable = taken.document.error.clone();
            objects.push(match &taken.holds {
                Holds::JobLog { namespace, job, pod, container, ended } => {
                    let run = Run { unreadable, ..job_log(taken.text, pod, *ended) };
                    run.into_object(Run::log_key(namespace, pod, container), job)
                }
                Holds::Playbook { namespace, job, link } => {
                    let run = Run { unreadable, link: link.clone(), ..playbook(&taken.json()?) };
                    run.into_object(Key::new(kinds::PLAYBOOK, namespace, job), job)
                }
            });
        }
        Ok(vec![Update::objects(objects)])
    }
}

fn write_runs(draft: &mut Draft) {
    let runs = |kind| draft.store.of_kind(kind).filter_map(|it: &Object| Some((it, it.run()?)));
    let (logs, playbooks): (Vec<_>, Vec<_>) =
        (runs(kinds::JOB_LOG).collect(), runs(kinds::PLAYBOOK).collect());
    for (Object { key, member_of, .. }, run) in logs {
        let lines = draft.recording.logs.get(key).into_iter().flat_map(|log| &log.lines);
        let text = scrub::logs::text(lines.map(String::as_str), &draft.private_values(Some(&key.namespace)));
        let holds = Holds::JobLog {
            namespace: key.namespace.clone(),
            job: member_of.clone().unwrap_or_default(),
            pod: run.pod.clone(),
            container: key.name.rsplit('.').next().unwrap_or_default().into(),
            ended: run.complete,
        };
        draft.add(
            &format!("jobs/{}_{}.log", key.namespace, key.name),
            holds,
            text,
            run.unreadable.as_deref(),
        );
    }
    for (Object { key, .. }, run) in playbooks {
        let mut document = as_playbook(run);
        scrub::document(&mut document, &draft.private_values(Some(&key.namespace)));
        let holds = Holds::Playbook {
            namespace: key.namespace.clone(),
            job: key.name.clone(),
            link: run.link.clone(),
        };
        let name = format!("ara/{}_{}.json", key.namespace, key.name);
        draft.add(&name, holds, format!("{document:#}\n"), run.unreadable.as_deref());
    }
}

/// What was read of a playbook, its last task and its failed result, under ARA's names.
fn as_playbook(run: &Run) -> Value {
    let status = match (run.recapped, &run.failure) {
        (false, _) => "running",
        (true, Some(_)) => "failed",
        (true, None) => "completed",
    };
    let result = |failure: &Failure| {
        json!({
            "status": if failure.unreachable { "unreachable" } else { "failed" },
            "task": {"name": failure.task},
            "host": {"name": failure.host},
            "content": {"msg": failure.message},
        })
    };
    json!({
        "playbook": run.playing.then(|| json!({"controller": run.pod, "status": status, "started": run.began})),
        "task": run.task.as_ref().map(|name| json!({"name": name})),
        "result": run.failure.as_ref().map(result),
    })
}

pub fn playbook(document: &Value) -> Run {
    let name = |value: &Value| value.as_str().map(task::name);
    let (playbook, result) = (&document["playbook"], &document["result"]);
    Run {
        pod: name(&playbook["controller"]).unwrap_or_default(),
        playing: playbook.is_object(),
        began: playbook["started"].as_str().and_then(|time| time.parse().ok()),
        task: name(&document["task"]["name"]),
        failure: result.is_object().then(|| Failure {
            task: name(&result["task"]["name"]).unwrap_or_default(),
            host: name(&result["host"]["name"]).unwrap_or_default(),
            message: bounded(result["content"]["msg"].as_str().unwrap_or_default()),
            unreachable: result["status"] == "unreachable",
        }),
        recapped: playbook["status"] == "failed" || playbook["status"] == "completed",
        ..Run::default()
    }
}

pub fn job_log(text: &str, pod: &str, ended: bool) -> Run {
    let mut parser = RunParser::default();
    text.lines().for_each(|line| parser.line(line));
    parser.snapshot(pod, ended)
}
