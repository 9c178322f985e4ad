//! Events, of the core group and of `events.k8s.io`.

use jiff::Timestamp;
use serde::Deserialize;

use super::{Key, Kind, Occurrence, Origin, Outcome, Str, bounded, wire};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Event {
    metadata: Meta,
    #[serde(alias = "regarding")]
    pub involved_object: Involved,
    r#type: Str,
    pub reason: Str,
    #[serde(alias = "note")]
    pub message: String,
    #[serde(alias = "deprecatedFirstTimestamp")]
    first_timestamp: Option<Timestamp>,
    #[serde(alias = "deprecatedLastTimestamp")]
    last_timestamp: Option<Timestamp>,
    event_time: Option<Timestamp>,
    series: Series,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    namespace: Str,
    creation_timestamp: Option<Timestamp>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Involved {
    api_version: Option<Str>,
    kind: Str,
    namespace: Option<Str>,
    pub name: Str,
    pub field_path: Str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Series {
    last_observed_time: Option<Timestamp>,
}

impl Event {
    /// What an Event means for most kinds. `Failedcreatevolume` and `MachineMarkedUnhealthy` have the type Normal.
    pub fn error_if_warning(&self) -> Option<Outcome> {
        let is_error = self.r#type == "Warning"
            || self.reason.starts_with("Failed")
            || self.reason == "MachineMarkedUnhealthy";
        is_error.then_some(Outcome::Error)
    }
}

pub(super) fn parse(json: &[u8]) -> Result<Option<Occurrence>, String> {
    let event: Event = wire::read(json)?;
    let kind = match &event.involved_object.api_version {
        Some(version) => Kind::find(version, &event.involved_object.kind),
        None => Kind::named(&event.involved_object.kind),
    };
    let Some(kind) = kind else { return Ok(None) };
    // An Event that means nothing for a Pod, say, may mean something for one kind of Pod.
    let read_as = |kind: Kind| Some((kind, (kind.spec().event_outcome)(&event)?));
    let Some((kind, outcome)) = read_as(kind).or_else(|| kind.subsets().into_iter().find_map(read_as)) else {
        return Ok(None);
    };
    let involved = event.involved_object;
    let first = event.first_timestamp.or(event.event_time).or(event.metadata.creation_timestamp);
    Ok(Some(Occurrence {
        about: Key {
            kind,
            namespace: involved.namespace.unwrap_or(event.metadata.namespace),
            name: involved.name,
        },
        outcome,
        origin: Origin::Event,
        text: bounded(&format!("{}: {}", event.reason, event.message)),
        first,
        last: event.series.last_observed_time.max(event.last_timestamp).or(first),
    }))
}
