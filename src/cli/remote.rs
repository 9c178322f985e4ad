//! Asks a running stagewatch for its verdicts.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::clients::http::Server;
use crate::core::alerts::incidents::Incident;
use crate::core::causes::redact;
use crate::core::facts::{Key, kinds};
use crate::core::report::{Published, Report, SourceHealth, Subject};
use crate::history::past::Timeline;

/// Returns the report, and the moment that it is as of. `filters` are those of the API.
pub async fn report(server: &Server, filters: &[(&str, &str)]) -> Result<(Report, Timestamp)> {
    #[derive(Deserialize)]
    struct Document {
        now: Timestamp,
        subjects: Vec<Subject>,
        sources: Vec<SourceHealth>,
    }
    let Document { now, subjects, sources } = read(server, "/api/v1/subjects", filters).await?;
    let mut report = Report { loaded: true, sources, ..Report::default() };
    for (index, subject) in subjects.into_iter().enumerate() {
        // The top objects are not known here, so any key that is unique will do.
        let key = Key::new(kinds::CONTROLLER, "", &index.to_string());
        report.subjects.insert(key, Arc::new(Published::new(subject, &report.policy)));
    }
    Ok((report, now))
}

pub async fn incidents(server: &Server) -> Result<Vec<Incident>> {
    #[derive(Deserialize)]
    struct Document {
        incidents: Vec<Incident>,
    }
    read(server, "/api/v1/incidents", &[]).await.map(|document: Document| document.incidents)
}

pub async fn timelines(server: &Server, name: &str) -> Result<Vec<Timeline>> {
    #[derive(Deserialize)]
    struct Document {
        timelines: Vec<Timeline>,
    }
    read(server, "/api/v1/history", &[("subject", name)]).await.map(|document: Document| document.timelines)
}

pub async fn read<T: DeserializeOwned>(server: &Server, path: &str, query: &[(&str, &str)]) -> Result<T> {
    let mut document = server.json(path, query).await?;
    make_printable(&mut document);
    serde_json::from_value(document)
        .map_err(|_| anyhow!("{}{path} does not answer as stagewatch does", server.name()))
}

/// Whatever answers at the URL must not be able to steer the terminal.
fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) if !text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) => {
            *text = redact::printable(text);
        }
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        _ => {}
    }
}
