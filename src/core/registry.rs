//! What the platforms declare, gathered so that shared code can use it without naming them.
//!
//! Kinds, metrics, placeholders, catalogue files and dashboards each have a `position`, which orders them among those of all
//! platforms: lower comes first. It keeps scrapes and generated files in a stable order.

use once_cell::sync::Lazy;
use serde_json::Value;

use super::causes::{CatalogueFile, Code, Placeholder, Values, codes, placeholders};
use super::engine::Update;
use super::facts::discovered::ProviderKinds;
use super::facts::store::Store;
use super::facts::{Controller, Key, Kind, Object, kinds};
use super::grafana::{Dashboard, Rows};
use super::judgement::{Assessment, Platform, Root, View};
use super::report::{Metric, metrics};
use super::settings::Settings;
use super::texts::TextStyle;

/// The part of an integration that is plain data and pure functions.
pub struct Declarations {
    pub platforms: &'static [Platform],
    /// Whether the top object of another platform's subject is reported as a part of one of its own.
    pub claims: fn(&View, &Object) -> bool,
    pub parents: &'static [Parent],
    pub surveys: &'static [Survey],
    pub kinds: &'static [&'static [Kind]],
    /// How it reads the kinds that no platform declares.
    pub provider_kinds: Option<&'static ProviderKinds>,
    pub watch_groups: &'static [WatchGroup],
    pub controllers: &'static [Controller],
    pub metrics: &'static [&'static [Metric]],
    pub catalogue: &'static [CatalogueFile],
    /// The causes that its code names. The catalogue must have an entry for each.
    pub codes: &'static [Code],
    pub placeholders: &'static [Placeholder],
    pub stored_facts: &'static [StoredFacts],
    pub dashboards: &'static [Dashboard],
    pub dashboard_rows: &'static [Rows],
    pub partial_views: &'static [PartialView],
    pub text_styles: &'static [&'static Lazy<TextStyle>],
    /// The values for next steps that an error gives by itself. It takes the cause, its detail and the error.
    pub values_in_error: fn(Code, &str, &str) -> Values,
}

impl Declarations {
    pub const NONE: Self = Self {
        platforms: &[],
        claims: |_, _| false,
        parents: &[],
        surveys: &[],
        kinds: &[],
        provider_kinds: None,
        watch_groups: &[],
        controllers: &[],
        metrics: &[],
        catalogue: &[],
        codes: &[],
        placeholders: &[],
        stored_facts: &[],
        dashboards: &[],
        dashboard_rows: &[],
        partial_views: &[],
        text_styles: &[],
        values_in_error: |_, _, _| Values::default(),
    };
}

/// A kind whose operator makes the top object of another platform's subject, under the same namespace and name. The
/// two are one subject, which goes by the key of the top object and exists for as long as either object does.
pub struct Parent {
    pub kind: Kind,
    /// The kind of the top object that it makes.
    pub makes: Kind,
    /// Takes the top object's key and, if that object exists, its assessment. Returns the subject's.
    pub assess: fn(&View, &Key, Option<Assessment>) -> Option<Assessment>,
}

/// A conclusion about a whole site, which would cost too much if each subject drew it. It runs again when something
/// that it read has changed, and its updates are applied before any subject is judged.
pub type Survey = fn(&View) -> Vec<Update>;

/// Kinds that are watched together in the management cluster. The chart grants a group's kinds as one.
#[derive(Debug)]
pub struct WatchGroup {
    /// Its value in `kubernetes.platforms`.
    pub name: &'static str,
    pub kinds: &'static [Kind],
    /// None of the group is watched unless the API server has all of these.
    pub requires: &'static [Kind],
    /// Another group that must be switched on beside this one, and why.
    pub needs: Option<(&'static str, &'static str)>,
}

/// Facts that the state file keeps, because a restart may not be able to read them again.
pub struct StoredFacts {
    /// Their key at the top of the state file.
    pub key: &'static str,
    /// A change to an object of this kind has the state file written.
    pub kind: Kind,
    /// `None` leaves the key out.
    pub save: fn(&Store) -> Option<Value>,
    pub restore: fn(&Value, &Settings) -> serde_json::Result<Vec<Object>>,
    /// False for facts of which a bundle's documents hold a fresher copy.
    pub in_bundle_state: bool,
}

/// For the alerts of a platform whose exporters each see only a part of one subject.
pub struct PartialView {
    pub platform: &'static str,
    /// How deep a cause in a stage lies. The deepest that any exporter sees is the incident.
    pub depth: fn(Code, Option<&str>) -> u8,
    /// A pattern for the sources that a degraded subject takes down, which then get no alert of their own.
    pub silenced_sources: &'static str,
}

const SHARED: Declarations = Declarations {
    kinds: &[kinds::KUBERNETES, kinds::OTHERS],
    metrics: &[metrics::COMMON, metrics::ALERTS, metrics::QUOTAS, metrics::HISTORY],
    codes: codes::ALL,
    placeholders: placeholders::ALL,
    ..Declarations::NONE
};

pub struct Registry {
    declarations: Vec<&'static Declarations>,
    metrics: Vec<Metric>,
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_list().entries(self.platforms().map(|platform| platform.name)).finish()
    }
}

impl Registry {
    /// Also makes the kinds and controllers known by name to the parsers, for the rest of the process.
    pub fn new(integrations: impl IntoIterator<Item = &'static Declarations>) -> Self {
        let declarations: Vec<_> = [&SHARED].into_iter().chain(integrations).collect();
        let groups = declarations.iter().flat_map(|declared| declared.metrics);
        let mut metrics: Vec<Metric> = groups.flat_map(|group| group.iter().copied()).collect();
        metrics.sort();
        let registry = Self { declarations, metrics };
        registry.kinds().for_each(Kind::register);
        registry
            .declarations
            .iter()
            .filter_map(|declared| declared.provider_kinds)
            .for_each(ProviderKinds::declare);
        registry.controllers().for_each(Controller::register);
        registry
    }

    fn each<T: 'static>(&self, list: fn(&Declarations) -> &'static [T]) -> impl Iterator<Item = &'static T> {
        self.declarations.iter().flat_map(move |declared| list(declared))
    }

    pub fn platforms(&self) -> impl Iterator<Item = &'static Platform> {
        self.each(|declared| declared.platforms)
    }

    pub fn platform(&self, name: &str) -> Option<&'static Platform> {
        self.platforms().find(|platform| platform.name == name)
    }

    /// The platform whose subjects can have an object of this kind at their top.
    pub fn root(&self, kind: Kind) -> Option<(&'static Platform, &'static Root)> {
        self.platforms().find_map(|platform| {
            let root = platform.roots.iter().find(|root| root.kind == kind)?;
            Some((platform, root))
        })
    }

    /// Whether a platform that builds on the object's own reports it under another name.
    pub fn is_claimed(&self, view: &View, object: &Object) -> bool {
        self.declarations.iter().any(|declared| (declared.claims)(view, object))
    }

    pub fn parents(&self) -> impl Iterator<Item = &'static Parent> {
        self.each(|declared| declared.parents)
    }

    pub fn surveys(&self) -> impl Iterator<Item = Survey> {
        self.each(|declared| declared.surveys).copied()
    }

    /// The declared kinds. [`Kind::all`] also has those that were registered at run time.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.each(|declared| declared.kinds).flat_map(|group| group.iter().copied())
    }

    pub fn watch_groups(&self) -> impl Iterator<Item = &'static WatchGroup> {
        self.each(|declared| declared.watch_groups)
    }

    /// The declared controllers, and those of the site's configuration.
    pub fn controllers(&self) -> impl Iterator<Item = Controller> {
        let mut configured = Controller::all();
        configured.retain(|controller| controller.spec().configured);
        let mut declared: Vec<_> = self.each(|declared| declared.controllers).copied().collect();
        declared.retain(|controller| !configured.contains(controller));
        declared.into_iter().chain(configured)
    }

    /// In the order of a scrape.
    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    /// In the order in which their patterns are tried.
    pub fn catalogue_files(&self) -> Vec<&'static CatalogueFile> {
        let mut files: Vec<_> = self.each(|declared| declared.catalogue).collect();
        files.sort_by_key(|file| file.position);
        files
    }

    pub fn codes(&self) -> impl Iterator<Item = Code> {
        self.each(|declared| declared.codes).copied()
    }

    /// In the order of the manual's table.
    pub fn placeholders(&self) -> Vec<Placeholder> {
        let mut all: Vec<_> = self.each(|declared| declared.placeholders).copied().collect();
        all.sort_by_key(|placeholder| placeholder.position);
        all
    }

    pub fn dashboards(&self) -> impl Iterator<Item = &'static Dashboard> {
        self.each(|declared| declared.dashboards)
    }

    pub fn partial_views(&self) -> impl Iterator<Item = &'static PartialView> {
        self.each(|declared| declared.partial_views)
    }

    pub fn text_styles(&self) -> impl Iterator<Item = &'static TextStyle> {
        self.each(|declared| declared.text_styles).map(|style| Lazy::force(style))
    }

    pub fn values_in_error(&self, code: Code, detail: &str, error: &str) -> Values {
        let mut values = Values::default();
        for declared in &self.declarations {
            values.extend((declared.values_in_error)(code, detail, error));
        }
        values
    }

    pub fn dashboard_rows(&self) -> impl Iterator<Item = &'static Rows> {
        self.each(|declared| declared.dashboard_rows)
    }

    pub fn stored_facts(&self) -> impl Iterator<Item = &'static StoredFacts> {
        self.each(|declared| declared.stored_facts)
    }
}
