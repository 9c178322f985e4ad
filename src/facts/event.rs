//! Events, of the core group and of `events.k8s.io`.

use jiff::Timestamp;
use serde::Deserialize;

use super::{Key, Kind, Origin, Remark, Str, Tone, bounded, caas, wire};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    metadata: Meta,
    #[serde(alias = "regarding")]
    involved_object: Involved,
    r#type: Str,
    reason: Str,
    #[serde(alias = "note")]
    message: String,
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
struct Involved {
    api_version: Option<Str>,
    kind: Str,
    namespace: Option<Str>,
    name: Str,
    field_path: Str,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Series {
    last_observed_time: Option<Timestamp>,
}

pub(super) fn parse(json: &[u8]) -> Result<Option<Remark>, String> {
    let event: Event = wire::read(json)?;
    let involved = event.involved_object;
    let kind = match &involved.api_version {
        Some(version) => Kind::find(version, &involved.kind),
        None => Kind::named(&involved.kind),
    };
    let Some(mut kind) = kind else { return Ok(None) };
    // `Failedcreatevolume` and `MachineMarkedUnhealthy` have the type Normal.
    let bad_news = event.reason.starts_with("Failed") || event.reason == "MachineMarkedUnhealthy";
    let tone = if kind == Kind::BareMetalHost {
        let Some(tone) = super::metal::host::event_tone(&event.reason, &event.message) else {
            return Ok(None);
        };
        tone
    } else if event.r#type == "Warning" || bad_news {
        Tone::Error
    } else if kind.talks_to_cloud() && event.reason.starts_with("Successfulcreate") {
        Tone::Progress
    } else if kind == Kind::Pod
        && let Some(step) =
            caas::remarks::pod_step(&involved.name, &event.reason, &involved.field_path, &event.message)
    {
        kind = Kind::JobPod;
        step
    } else {
        return Ok(None);
    };
    let first = event.first_timestamp.or(event.event_time).or(event.metadata.creation_timestamp);
    Ok(Some(Remark {
        about: Key {
            kind,
            namespace: involved.namespace.unwrap_or(event.metadata.namespace),
            name: involved.name,
        },
        tone,
        origin: Origin::Event,
        text: bounded(&format!("{}: {}", event.reason, event.message)),
        first,
        last: event.series.last_observed_time.max(event.last_timestamp).or(first),
    }))
}
