//! The smallest platform: one kind, one cause and one metric. It exists only in tests, where it shows that a platform
//! needs nothing outside its folder, and it is the pattern for a new one.

mod tests;

use std::time::Duration;

use serde::Deserialize;

use super::integration::Integration;
use crate::core::causes::{CatalogueFile, ErrorSource, UNKNOWN, declare_codes, placeholders};
use crate::core::facts::kind::{BundleFields, Resource, declare_kinds};
use crate::core::facts::wire::{self, Wire};
use crate::core::facts::{Body, Condition, Conditions, Kind, Object};
use crate::core::judgement::{
    Assessment, Current, Finding, Observations, Platform, Progress, Rank, Root, Stage, StageProgress, View,
};
use crate::core::registry::{Declarations, WatchGroup};
use crate::core::report::metric::declare_metrics;
use crate::core::report::{Identity, Sample};

const NAME: &str = "toy";
const WINDING: Stage = Stage::new("winding");

declare_codes! {
    SPRING_JAMMED = "spring_jammed";
}

declare_kinds! {
    KINDS at 99;
    TOY = KindSpec {
        in_bundle: BundleFields::with_spec(&["turns"]),
        ..KindSpec::served("Toy", Resource::namespaced("toys.example.org", "toys", &["v1"]), parse)
    };
}

declare_metrics! {
    METRICS at 99;
    TURNS = "toy_turns", subject, [], "The turns of the key that the toy asks for.";
}

static DECLARATIONS: Declarations = Declarations {
    platforms: &[Platform {
        name: NAME,
        title: "a toy",
        ignore: "Ticking is not the cause.",
        roots: &[Root::new(TOY, assess)],
        stages: &[(WINDING, Duration::from_mins(10))],
        precedence: &[Rank::Cause(SPRING_JAMMED), Rank::Cause(UNKNOWN)],
    }],
    kinds: &[KINDS],
    watch_groups: &[WatchGroup { name: NAME, kinds: KINDS, requires: &[], needs: None }],
    metrics: &[METRICS],
    catalogue: &[CatalogueFile { position: 99, name: "toy/causes.yaml", text: include_str!("causes.yaml") }],
    codes: ALL,
    ..Declarations::NONE
};

struct Toys;

impl Integration for Toys {
    fn declarations(&self) -> &'static Declarations {
        &DECLARATIONS
    }
}

#[derive(Debug, Default, PartialEq, Deserialize)]
struct Toy {
    turns: u32,
}

impl Body for Toy {}

#[derive(Default, Deserialize)]
struct Status {
    conditions: Vec<Condition>,
}

fn parse(kind: Kind, json: &[u8]) -> Result<Option<Object>, String> {
    let Wire { metadata, spec, status } = wire::read::<Wire<Toy, Status>>(json)?;
    Ok(Some(metadata.into_object(kind, Conditions::new(status.conditions), spec)))
}

fn assess(view: &View, object: &Object) -> Option<Assessment> {
    let (toy, key) = (object.body::<Toy>()?, &object.key);
    let is_wound = object.conditions.when_true("Wound").is_some();
    let progress = Progress {
        stages: vec![StageProgress::untimed(WINDING, Some(is_wound))],
        current: if is_wound { None } else { Some(Current::new(WINDING, object.created)) },
        ..Progress::default()
    };
    let finding = object.conditions.when_false("Wound").map(|condition| {
        let known = view.catalogue.classify(condition.text(), ErrorSource::Platform(NAME));
        Finding::new(known.map_or(UNKNOWN, |(cause, _)| cause.code), key, condition.text())
            .with(placeholders::RESOURCE_NAMESPACE, &key.namespace)
            .since(condition.since())
    });
    Some(Assessment {
        identity: Identity {
            platform: NAME.into(),
            namespace: key.namespace.clone(),
            name: key.name.clone(),
            ..Identity::default()
        },
        progress,
        observations: Observations {
            findings: Vec::from_iter(finding),
            samples: vec![Sample::new(TURNS, [], toy.turns)],
            ..Observations::default()
        },
        ..Assessment::default()
    })
}
