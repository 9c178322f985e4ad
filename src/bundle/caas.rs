//! The logs of CaaS job pods, and ARA's playbooks.

use serde_json::{Value, json};

use super::index::Holds;
use super::recorder::Recording;
use super::{Draft, scrub};
use crate::facts::caas::Run;
use crate::facts::caas::run::RunParser;
use crate::facts::caas::task::{self, Failure};
use crate::facts::{Kind, Object, bounded};

pub fn write(draft: &mut Draft, recording: &Recording) {
    let runs = |kind| draft.store.of_kind(kind).filter_map(|it: &Object| Some((it, it.run()?)));
    let (logs, playbooks): (Vec<_>, Vec<_>) = (runs(Kind::JobLog).collect(), runs(Kind::Playbook).collect());
    for (Object { key, member_of, .. }, run) in logs {
        let lines = recording.job_logs.get(key).into_iter().flat_map(|log| &log.lines);
        let text = scrub::logs::text(lines.map(String::as_str), &draft.private(Some(&key.namespace)));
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
        scrub::document(&mut document, &draft.private(Some(&key.namespace)));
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
