//! Turns the chosen finding into what a person reads. This is where outside text is redacted.

use crate::core::causes::{Catalogue, Code, Owner, Sharing, UNKNOWN, placeholders, redact};
use crate::core::judgement::{Assessment, Evidence, Finding, controllers};
use crate::core::report::{Diagnosis, Identity, NextStep, Observation};

const MAX_SYMPTOMS: usize = 12;

fn clean(observation: &Observation) -> Observation {
    Observation {
        object: redact::printable(&observation.object),
        message: redact::clean(&observation.message),
    }
}

pub fn redacted(evidence: Evidence) -> Evidence {
    Evidence {
        object: redact::printable(&evidence.object),
        detail: redact::label(&redact::clean(&evidence.detail)),
        message: redact::clean(&evidence.message),
        chain: evidence.chain.iter().map(clean).collect(),
        ..evidence
    }
}

pub fn printable(identity: Identity) -> Identity {
    let Identity { platform, namespace, name, id, project_id, version, resource_name } = identity;
    let [namespace, name, id, project_id, version, resource_name] =
        [namespace, name, id, project_id, version, resource_name].map(|text| {
            match text.bytes().all(|it| it.is_ascii_graphic()) {
                true => text,
                false => redact::printable(&text).into(),
            }
        });
    Identity { platform, namespace, name, id, project_id, version, resource_name }
}

pub fn diagnose(catalogue: &Catalogue, seen: &Assessment, root: Option<&Finding>) -> Diagnosis {
    let nothing = || Evidence { code: UNKNOWN, ..Evidence::default() };
    let evidence = redacted(root.map_or_else(nothing, |finding| finding.evidence.clone()));
    // A remembered code may be one that the site has since taken out of its catalogue.
    let cause = catalogue.get(evidence.code).or_else(|| catalogue.get(UNKNOWN));
    let mut values = seen.observations.values.clone();
    values.extend(evidence.values.clone());
    let templates = || {
        cause
            .into_iter()
            .flat_map(|cause| &cause.steps)
            .filter(|step| step.applies_to(&seen.identity.platform))
    };
    let steps: Vec<_> = templates()
        .filter_map(|step| step.render(&values))
        .map(|(text, command)| NextStep { text, command })
        .collect();
    values.retain(|name| {
        [placeholders::RESOURCE_NAME, placeholders::PROJECT_ID, placeholders::SERVER_ID]
            .iter()
            .any(|always| always.name == name)
            || templates().any(|step| step.placeholders().any(|used| used == name))
    });
    let line = |step: &NextStep| match &step.command {
        Some(command) => format!("{}: {command}", step.text),
        None => format!("{}.", step.text.trim_end_matches('.')),
    };
    Diagnosis {
        code: cause.map_or(UNKNOWN, |cause| cause.code),
        meaning: cause.map(|cause| cause.meaning.clone()).unwrap_or_default(),
        definite: cause.is_some_and(|cause| cause.definite),
        owner: cause.map_or(Owner::Operator, |cause| cause.owner),
        scope: scope(cause.map(|cause| cause.shared_through).unwrap_or_default(), &seen.identity, &evidence),
        object: evidence.object,
        detail: evidence.detail,
        message: evidence.message,
        since: evidence.since,
        chain: evidence.chain,
        next_steps: steps.iter().map(line).collect(),
        steps,
        values,
    }
}

/// What the cause is shared through, or the subject itself where that is not known.
fn scope(sharing: Sharing, subject: &Identity, evidence: &Evidence) -> String {
    let detail = Some(evidence.detail.as_str()).filter(|detail| !detail.is_empty());
    let shared = match sharing {
        _ if !evidence.scope.is_empty() => Some(evidence.scope.clone()),
        Sharing::Controller => {
            detail.filter(|_| evidence.values.get(placeholders::CONTROLLER).is_some()).map(controllers::scope)
        }
        Sharing::Cloud => detail.map(|cloud| format!("cloud/{cloud}")),
        Sharing::Project => {
            (!subject.project_id.is_empty()).then(|| format!("project/{}", subject.project_id))
        }
        Sharing::Subject => None,
    };
    let name = if subject.id.is_empty() { subject.title() } else { subject.id.to_string() };
    redact::printable(&shared.unwrap_or_else(|| format!("subject/{}/{name}", subject.platform)))
}

/// All else that is wrong, with one line for each kind of fault.
pub fn symptoms(seen: &Assessment, root: Option<&Finding>) -> Vec<Observation> {
    let mut told: Vec<Code> = root.map(|root| root.evidence.code).into_iter().collect();
    let mut symptoms = Vec::new();
    for Finding { evidence, .. } in seen.observations.findings.iter().filter(|finding| !finding.routine) {
        let same_object = root.is_some_and(|root| root.evidence.object == evidence.object);
        if !told.contains(&evidence.code) && !same_object {
            told.push(evidence.code);
            symptoms.push(Observation { object: evidence.object.clone(), message: evidence.message.clone() });
        }
    }
    for symptom in &seen.observations.symptoms {
        if symptoms.iter().all(|other| other.message != symptom.message) {
            symptoms.push(symptom.clone());
        }
    }
    symptoms.iter().take(MAX_SYMPTOMS).map(clean).collect()
}
